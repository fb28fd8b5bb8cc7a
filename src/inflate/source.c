#include "inflate/source.h"

#include <errno.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pipeline/io.h"

void clz_source_from_memory(struct clz_source *source, const void *data, size_t size)
{
    *source = (struct clz_source){
        .data = size ? data : "",
        .capacity = SIZE_MAX,
        .loaded = size,
        .ended = true,
        .fd = -1,
    };
}

void clz_source_from_fd(struct clz_source *source, int fd)
{
    *source = (struct clz_source){.fd = fd, .limit = UINT64_MAX};
    struct stat info;
    const off_t position = lseek(fd, 0, SEEK_CUR);
    if (position >= 0 && fstat(fd, &info) == 0 && S_ISREG(info.st_mode)) {
        source->is_file = true;
        source->file_offset = (uint64_t)position;
        source->file_bytes = (uint64_t)MAX(info.st_size - position, 0);
    }
}

bool clz_source_grow(struct clz_source *source, size_t capacity)
{
    if (!clz_block_reserve(source->ring, capacity, (size_t)source->loaded))
        return false;
    source->data = source->ring->data;
    source->capacity = MAX(source->capacity, capacity);
    return true;
}

static void run_load(void *owner)
{
    struct clz_load *load = owner;
    load->result = clz_pread_all(load->fd, load->to, load->bytes, load->file_offset);
    load->error = errno;
}

static void take(struct clz_source *source, ssize_t result, int error, bool is_last)
{
    if (result < 0)
        source->error = error;
    else
        source->loaded += (uint64_t)result;
    source->ended = result < 0 || is_last || source->loaded == source->limit;
}

static void take_load(struct clz_source *source, const struct clz_load *load)
{
    take(source, load->result, load->error, (size_t)load->result < load->bytes);
}

/* Describes the next read, unless there is no call or no room for one. */
static bool next_load(struct clz_source *source, uint64_t keep, uint64_t want,
                      struct clz_load *load)
{
    const uint64_t at = source->requested;
    if (source->ended || at >= want || at >= source->limit)
        return false;
    const size_t index = (size_t)(at % source->capacity);
    const size_t bytes = MIN(source->block_bytes, source->capacity - index);
    load->bytes = (size_t)MIN(bytes, source->limit - at);
    load->to = source->ring->data + index;
    load->fd = source->fd;
    load->file_offset = source->file_offset + at;
    source->full = at + load->bytes > keep + source->capacity;
    return !source->full;
}

static void pull_with_jobs(struct clz_source *source, uint64_t keep, uint64_t want)
{
    while (!source->ended && source->load_count &&
           clz_job_idle(&source->loads[source->first_load].job)) {
        take_load(source, &source->loads[source->first_load]);
        source->first_load = (source->first_load + 1) % CLZ_SOURCE_LOADS;
        source->load_count--;
    }
    while (source->load_count < CLZ_SOURCE_LOADS) {
        struct clz_load *load =
            &source->loads[(source->first_load + source->load_count) % CLZ_SOURCE_LOADS];
        if (!next_load(source, keep, want, load))
            return;
        source->requested += load->bytes;
        source->load_count++;
        clz_jobs_submit(source->jobs, &load->job, run_load, load, true);
    }
}

void clz_source_pull(struct clz_source *source, uint64_t keep, uint64_t want)
{
    source->full = false;
    if (source->is_file && source->jobs) {
        pull_with_jobs(source, keep, want);
        return;
    }
    struct clz_load *load = &source->loads[0];
    if (!next_load(source, keep, want, load))
        return;
    if (source->is_file) {
        run_load(load);
        take_load(source, load);
    } else if (clz_wait_readable(source->fd, 0)) {
        const ssize_t result = clz_read_some(source->fd, load->to, load->bytes);
        take(source, result, errno, result == 0);
    }
    source->requested = source->loaded;
}

bool clz_source_wait(struct clz_source *source, int timeout_ms)
{
    if (source->ended)
        return true;
    if (source->load_count)
        clz_jobs_finish(source->jobs, &source->loads[source->first_load].job);
    return source->is_file || clz_wait_readable(source->fd, timeout_ms);
}

const uint8_t *clz_source_view(const struct clz_source *source, uint64_t from, uint64_t to,
                               size_t *bytes)
{
    const size_t index = (size_t)(from % source->capacity);
    *bytes = (size_t)MIN(to - from, source->capacity - index);
    return source->data + index;
}

void clz_source_copy(const struct clz_source *source, uint64_t from, uint64_t to, uint8_t *out)
{
    for (size_t bytes; from < to; from += bytes, out += bytes) {
        const uint8_t *view = clz_source_view(source, from, to, &bytes);
        memcpy(out, view, bytes);
    }
}

#include "inflate/sink.h"

#include <errno.h>
#include <sys/param.h>

#include "pipeline/io.h"

void clz_sink_to_memory(struct clz_sink *sink, void *memory, size_t capacity)
{
    *sink = (struct clz_sink){.is_memory = true, .memory = memory, .capacity = capacity, .fd = -1};
}

void clz_sink_to_fd(struct clz_sink *sink, int fd)
{
    *sink = (struct clz_sink){.fd = fd, .limit = UINT64_MAX};
}

static void run_transfer(void *owner)
{
    struct clz_transfer *transfer = owner;
    if (transfer->to)
        memcpy(transfer->to, transfer->from, transfer->bytes);
    else if (!clz_write_all(transfer->fd, transfer->from, transfer->bytes))
        transfer->error = errno;
}

static void finish_writing(struct clz_sink *sink)
{
    clz_jobs_finish(sink->jobs, &sink->writing.job);
    if (sink->writing.error && sink->status == CLZIP_OK) {
        sink->status = CLZIP_ERROR_WRITE;
        sink->error = sink->writing.error;
    }
}

static void write_out(struct clz_sink *sink, const uint8_t *data, size_t bytes, bool in_background)
{
    finish_writing(sink);
    const size_t skipped = (size_t)MIN(sink->skip, bytes);
    bytes = (size_t)MIN(sink->limit, bytes - skipped);
    sink->skip -= skipped;
    sink->limit -= bytes;
    if (!bytes || sink->fd < 0 || sink->status != CLZIP_OK)
        return;
    struct clz_transfer *writing = &sink->writing;
    writing->from = data + skipped;
    writing->bytes = bytes;
    writing->fd = sink->fd;
    if (in_background) {
        clz_jobs_submit(sink->jobs, &writing->job, run_transfer, writing, true);
    } else {
        run_transfer(writing);
        finish_writing(sink);
    }
}

static void write_slab(struct clz_sink *sink, bool in_background)
{
    if (!sink->filled)
        return;
    write_out(sink, sink->slabs[sink->slab].data, sink->filled, in_background);
    sink->filled = sink->first_slab_bytes = 0;
    sink->slab ^= in_background;
}

void clz_sink_settle(struct clz_sink *sink, struct clz_transfer *later)
{
    const size_t bytes = sink->lent_bytes;
    sink->lent_bytes = 0;
    if (!bytes)
        return;
    if (!sink->is_memory) {
        write_out(sink, sink->lent, bytes, false);
        return;
    }
    uint8_t *to = sink->memory + sink->accepted - bytes;
    if (later) {
        *later = (struct clz_transfer){.from = sink->lent, .bytes = bytes, .to = to};
        clz_jobs_submit(sink->jobs, &later->job, run_transfer, later, true);
    } else {
        memcpy(to, sink->lent, bytes);
    }
}

void clz_sink_flush(struct clz_sink *sink)
{
    clz_sink_settle(sink, NULL);
    write_slab(sink, false);
    finish_writing(sink);
}

void clz_sink_room(struct clz_sink *sink, clzip_cursor *cursor)
{
    clz_sink_settle(sink, NULL);
    if (sink->is_memory) {
        const size_t left = sink->capacity - (size_t)sink->accepted;
        cursor->out = left ? sink->memory + sink->accepted : &sink->spare;
        cursor->out_size = left ? left : 1;
        return;
    }
    if (sink->filled >= sink->slab_bytes)
        write_slab(sink, sink->jobs->max_workers > 0);
    struct clz_block *slab = &sink->slabs[sink->slab];
    size_t size = MAX(sink->first_slab_bytes, sink->slab_bytes);
    if (!clz_block_reserve(slab, size, sink->filled)) {
        sink->first_slab_bytes = 0;
        size = sink->slab_bytes;
    }
    if (!clz_block_reserve(slab, size, 0)) {
        sink->status = CLZIP_ERROR_MEMORY;
        return;
    }
    cursor->out = slab->data + sink->filled;
    cursor->out_size = size - sink->filled;
}

bool clz_sink_fits(const struct clz_sink *sink, uint64_t bytes)
{
    return !sink->is_memory || bytes <= sink->capacity - sink->accepted;
}

void clz_sink_commit(struct clz_sink *sink, size_t bytes)
{
    if (!clz_sink_fits(sink, bytes)) {
        sink->status = CLZIP_ERROR_OUTPUT_FULL;
        return;
    }
    sink->accepted += bytes;
    if (!sink->is_memory)
        sink->filled += bytes;
}

void clz_sink_lend(struct clz_sink *sink, const uint8_t *data, size_t bytes)
{
    write_slab(sink, false);
    if (sink->lent_bytes && sink->lent + sink->lent_bytes != data)
        clz_sink_settle(sink, NULL);
    if (!sink->lent_bytes)
        sink->lent = data;
    sink->lent_bytes += bytes;
    sink->accepted += bytes;
}

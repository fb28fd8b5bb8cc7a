/*
 * Fits the means to the input. Small input gets no thread and no look at the system's limits.
 * A single member of moderate size gets buffers that let libdeflate do it in one go.
 */
#include <sys/param.h>

#include "inflate/drive.h"
#include "pipeline/io.h"

enum {
    /* Text that is not deflate data shows it within a few hundred bytes. */
    ZLIB_PROBE_BYTES = 65536,
    /* Room for a stream that does not give its size. Pages that are not reached cost nothing. */
    GUESSED_RATIO = 16,
    MAX_DEFLATE_RATIO = 1032,
};

/* Reads the start of the input. Only if `insist` does that wait for a slow pipe. */
static clzip_status load_start(struct clz_drive *drive, uint64_t bytes, bool insist)
{
    struct clz_source *source = &drive->source;
    clzip_status status = CLZIP_OK;
    while (status == CLZIP_OK) {
        clz_source_pull(source, 0, bytes);
        if (source->ended || source->loaded >= bytes ||
            (!insist && clz_drive_out_of_patience(drive)))
            break;
        status = clz_drive_await_input(drive);
    }
    drive->waiting_since_ns = 0;
    return status;
}

/* Plain data must pass through even if it starts like zlib, so see whether it goes on like it. */
static clzip_status probe_zlib(struct clz_drive *drive)
{
    const struct clz_source *source = &drive->source;
    const size_t probe_bytes = MIN(ZLIB_PROBE_BYTES, drive->sizes.small_in);
    clzip_status status = load_start(drive, 2, true);
    if (status != CLZIP_OK || source->loaded < 2 || !clz_is_zlib_header(source->data))
        return status;
    status = load_start(drive, probe_bytes, true);
    if (status != CLZIP_OK)
        return status;

    uint8_t scratch[4096];
    clzip_cursor cursor = {.in = source->data, .in_size = (size_t)MIN(source->loaded, probe_bytes)};
    const bool input_ends = source->ended && cursor.in_size == source->loaded;
    do {
        cursor.out = scratch;
        cursor.out_size = sizeof scratch;
        status = clz_serial_step(drive->serial, &cursor, input_ends);
    } while (status == CLZIP_OK && !clz_serial_done(drive->serial) &&
             (cursor.in_size || input_ends));
    if (status == CLZIP_ERROR_MEMORY)
        return status;
    drive->rules.no_zlib = status != CLZIP_OK;
    clz_serial_start(drive->serial, &drive->rules);
    return CLZIP_OK;
}

/* What the input will come to if it is one member, or 0 if that cannot be. */
static uint64_t expected_output(const struct clz_drive *drive, uint64_t in_bytes)
{
    const struct clz_source *source = &drive->source;
    uint32_t size;
    if (source->loaded < 2 + sizeof size || memcmp(source->data, "\x1f\x8b", 2) != 0)
        return in_bytes * GUESSED_RATIO;
    if (source->ended)
        memcpy(&size, source->data + in_bytes - sizeof size, sizeof size);
    else if (clz_pread_all(source->fd, &size, sizeof size,
                           source->file_offset + in_bytes - sizeof size) != sizeof size)
        return 0;
    size = le32toh(size);
    return size >= in_bytes / 2 && size / MAX_DEFLATE_RATIO <= in_bytes ? size : 0;
}

static bool is_small(const struct clz_drive *drive)
{
    const struct clz_source *source = &drive->source;
    if (!source->ended || source->loaded > drive->sizes.small_in)
        return false;
    if (drive->sink.is_memory && drive->sink.capacity <= drive->sizes.small_out)
        return true;
    return expected_output(drive, source->loaded) <= drive->sizes.small_out;
}

void clz_drive_try_whole(struct clz_drive *drive)
{
    struct clz_source *source = &drive->source;
    const struct clz_sizes *sizes = &drive->sizes;
    if (drive->sink.is_memory || drive->serial->frame.members || source->jobs ||
        source->loaded > source->capacity || !(source->ended || source->is_file))
        return;
    const uint64_t in_bytes = source->ended ? source->loaded : source->file_bytes;
    if (in_bytes < source->loaded || (!source->ended && in_bytes > sizes->whole_in))
        return;
    const uint64_t out_bytes = expected_output(drive, in_bytes);
    if (!out_bytes || out_bytes > MAX(sizes->whole_out, sizes->tasks ? 0 : sizes->small_out))
        return;
    /* One byte more, and a block for it, lets the end of the file be seen. */
    if (!source->ended && (!clz_source_grow(source, (size_t)in_bytes + 1 + sizes->block) ||
                           load_start(drive, in_bytes + 1, true) != CLZIP_OK))
        return;
    drive->sink.first_slab_bytes = (size_t)out_bytes;
}

static clzip_status prepare_source(struct clz_drive *drive)
{
    struct clz_source *source = &drive->source;
    source->ring = &drive->inflater->ring;
    source->block_bytes = drive->sizes.block;
    if (!clz_source_grow(source, drive->sizes.small_in + drive->sizes.block))
        return CLZIP_ERROR_MEMORY;
    if (!source->is_file)
        clz_enlarge_pipe(source->fd);
    const clzip_status status = load_start(drive, drive->sizes.small_in, false);
    if (status == CLZIP_OK && drive->rules.pass_through && !drive->rules.raw)
        return probe_zlib(drive);
    return status;
}

clzip_status clz_drive_prepare(struct clz_drive *drive)
{
    struct clz_inflater *inflater = drive->inflater;
    struct clz_source *source = &drive->source;
    drive->sizes = clz_inflater_sizes(inflater);
    drive->sink.jobs = &drive->jobs;
    drive->sink.slabs = inflater->slabs;
    drive->sink.slab_bytes = drive->sizes.slab;

    const clzip_status status = source->fd < 0 ? CLZIP_OK : prepare_source(drive);
    if (status != CLZIP_OK || is_small(drive))
        return status;

    clz_inflater_budget(inflater, drive->ctx, &drive->sizes);
    if (!source->ended && !clz_source_grow(source, drive->sizes.ring))
        return CLZIP_ERROR_MEMORY;
    if (drive->sink.fd >= 0)
        clz_enlarge_pipe(drive->sink.fd);
    drive->jobs.pool = inflater->pool;
    drive->jobs.max_workers = drive->sizes.workers;
    /* One thread does best to decode straight into the caller's buffer. */
    if (drive->sink.is_memory && (!drive->sizes.workers || drive->sizes.tasks == 1))
        return CLZIP_OK;
    drive->plan = (struct clz_plan){
        .sizes = &drive->sizes,
        .source = source,
        .serial = drive->serial,
        .jobs = &drive->jobs,
        .tasks = inflater->tasks,
    };
    return CLZIP_OK;
}

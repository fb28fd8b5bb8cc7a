#include "inflate/inflater.h"

#include <sys/param.h>

enum {
    UNIT_BYTES = 256 << 10,
    /* Holds the 4 MiB between two of our restarts, even if they are stored. */
    PIECE_UNITS = 17,
    /* Input read ahead, for each task beyond the first. */
    RING_UNITS_PER_TASK = 8,
    /* One being decoded, and one waiting either to start or to be written. */
    TASKS_PER_THREAD = 2,
    /* Beyond this the one thread that scans and writes is the limit. */
    MAX_TASKS = 128,
    WHOLE_IN_UNITS = 128,
    WHOLE_OUT_UNITS = 512,
};

static void release_buffers(struct clz_inflater *inflater)
{
    clz_block_release(&inflater->ring);
    clz_block_release(&inflater->slabs[0]);
    clz_block_release(&inflater->slabs[1]);
    for (unsigned i = 0; i < inflater->task_count; i++)
        clz_task_release(&inflater->tasks[i]);
    free(inflater->tasks);
    inflater->tasks = NULL;
    inflater->task_count = 0;
}

static void release(void *state)
{
    struct clz_inflater *inflater = state;
    clz_pool_free(inflater->pool);
    release_buffers(inflater);
    clz_serial_release(&inflater->serial);
    free(inflater);
}

struct clz_inflater *clz_inflater_of(clzip_context *ctx)
{
    struct clz_inflater *inflater = ctx->inflate.state;
    if (!inflater) {
        inflater = calloc(1, sizeof *inflater);
        if (!inflater)
            return NULL;
        inflater->unit = UNIT_BYTES;
        ctx->inflate = (struct clz_cache){inflater, release};
    }
    if (inflater->threads_option != ctx->option[CLZIP_OPTION_THREADS] ||
        inflater->memory_option != ctx->option[CLZIP_OPTION_MEMORY])
        release_buffers(inflater);
    inflater->threads_option = ctx->option[CLZIP_OPTION_THREADS];
    inflater->memory_option = ctx->option[CLZIP_OPTION_MEMORY];
    return inflater;
}

struct clz_sizes clz_inflater_sizes(const struct clz_inflater *inflater)
{
    const size_t unit = inflater->unit;
    return (struct clz_sizes){
        .block = 2 * unit,
        .slab = 4 * unit,
        .small_in = 2 * unit,
        .small_out = 16 * unit,
        .least_in = unit / 128,
        .group_in = 2 * unit,
        .group_out = 4 * unit,
        .task_in = PIECE_UNITS * unit,
        .task_out = PIECE_UNITS * unit,
    };
}

void clz_inflater_budget(struct clz_inflater *inflater, clzip_context *ctx, struct clz_sizes *sizes)
{
    const unsigned threads = clz_context_threads(ctx);
    const size_t ring_share = RING_UNITS_PER_TASK * inflater->unit;
    const size_t task_bytes = sizes->task_in + sizes->task_out;

    /* The least is one task, which with the real unit just fits the lowest cap, of 16 MiB. */
    sizes->ring = sizes->task_in + 2 * sizes->block;
    uint64_t left = clz_context_memory(ctx);
    left -= MIN(left, sizes->ring + 2 * sizes->slab + task_bytes);

    const unsigned wanted = threads > 1 ? MIN(TASKS_PER_THREAD * threads, MAX_TASKS) : 1;
    const unsigned more = (unsigned)MIN(wanted - 1, left / (task_bytes + ring_share));
    left -= more * (task_bytes + ring_share);
    sizes->tasks = 1 + more;
    sizes->ring += more * ring_share;
    if (left / sizes->tasks >= sizes->task_out) {
        left -= sizes->tasks * sizes->task_out;
        sizes->task_out *= 2;
    }
    sizes->whole_in = (size_t)MIN(left / 5, WHOLE_IN_UNITS * inflater->unit);
    sizes->whole_out = (size_t)MIN(left - left / 5, WHOLE_OUT_UNITS * inflater->unit);

    if (threads > 1 && !inflater->pool)
        inflater->pool = clz_pool_new();
    sizes->workers = threads > 1 && inflater->pool ? MIN(threads, sizes->tasks) : 0;
    if (!inflater->tasks && (inflater->tasks = calloc(sizes->tasks, sizeof *inflater->tasks)))
        inflater->task_count = sizes->tasks;
}

void clz_inflater_trim(struct clz_inflater *inflater, const struct clz_sizes *sizes)
{
    if (sizes->ring && inflater->ring.size > sizes->ring)
        clz_block_release(&inflater->ring);
    if (inflater->slabs[0].size > sizes->slab)
        clz_block_release(&inflater->slabs[0]);
}

struct clz_frame_rules clz_inflate_rules(const clzip_context *ctx)
{
    return (struct clz_frame_rules){
        .raw = ctx->option[CLZIP_OPTION_FORMAT] == CLZIP_FORMAT_RAW,
        .dictionary = ctx->dictionary_size ? ctx->dictionary : NULL,
        .dictionary_bytes = ctx->dictionary_size,
    };
}

/*
 * Batches are sized, counted against the memory budget and reused here, so that a warm context
 * allocates nothing and touches no fresh page. The reader waits here when it is too far ahead.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "lz77/levels.h"
#include "pipeline/clock.h"
#include "pipeline/state.h"

enum {
    /* Enough for the slots of two devices, and for a few batches on either side of them. */
    MAX_DEVICE_BATCHES = 20,
    /* A batch leaves room in the budget for this many, or nothing would overlap. */
    MIN_DEVICE_BATCHES = 4,
    MIN_RAMP_BYTES = 2 << 20,
};

size_t clz_batch_footprint(size_t capacity)
{
    /* The input once; the output with its slack and the tables, for the smallest chunks, 4/3. */
    return capacity / 3 * 7;
}

static uint64_t remaining_bytes(const struct clz_reader *reader)
{
    if (reader->total_bytes == CLZ_UNKNOWN_SIZE || reader->total_bytes < reader->dispatched_bytes)
        return CLZ_UNKNOWN_BYTES;
    return reader->total_bytes - reader->dispatched_bytes;
}

/* The most that the next batch should hold for a device, or 0 if it is for the CPU. */
static size_t device_capacity(struct clz_pipeline *pipeline)
{
    if (pipeline->device == CLZ_DEVICE_CPU)
        return 0;
    const struct clz_reader *reader = &pipeline->reader;
    const uint64_t expected = pipeline->ctx->option[CLZIP_OPTION_EXPECTED_BYTES];
    const uint64_t remaining = remaining_bytes(reader);
    const uint64_t this_call =
        remaining == CLZ_UNKNOWN_BYTES ? reader->dispatched_bytes : reader->total_bytes;
    struct clz_workload work = {
        .done_bytes = reader->dispatched_bytes,
        .remaining_bytes = remaining,
        .expected_bytes = expected - MIN(expected, this_call),
    };
    pthread_mutex_lock(&pipeline->lock);
    work.cpu_bytes = pipeline->tally.stat[CLZIP_STAT_CPU_BYTES];
    work.cpu_ns = pipeline->tally.stat[CLZIP_STAT_CPU_LZ77_NS];
    pthread_mutex_unlock(&pipeline->lock);

    const size_t planned = clz_offload_plan(pipeline->offload, &work);
    size_t affordable = planned;
    while (clz_batch_footprint(affordable) > pipeline->budget.batch_bytes / MIN_DEVICE_BATCHES)
        affordable -= affordable / 8 + 1;
    return planned ? MAX(affordable, clz_span_weight(CLZ_CHUNK_BYTES, CLZ_WINDOW)) : 0;
}

/* Nothing overlaps the first batch's load or the last one's encoding, so those are kept short. */
static size_t ramp(const struct clz_reader *reader, size_t capacity)
{
    const uint64_t least = MAX(capacity / 4, MIN_RAMP_BYTES);
    const uint64_t steady = MIN(least + reader->device_bytes, remaining_bytes(reader) / 2);
    return (size_t)MIN(capacity, MAX(least, steady));
}

static void free_batch(struct clz_batch *batch)
{
    free(batch->spans);
    free(batch->chunks);
    free(batch->own);
    free(batch->out);
    free(batch);
}

static struct clz_batch *new_batch(struct clz_pipeline *pipeline, size_t reserved, bool for_device)
{
    const size_t most_chunks = reserved / clz_span_weight(0, 0);
    struct clz_batch *batch = malloc(sizeof *batch);
    if (!batch)
        return NULL;
    *batch = (struct clz_batch){
        .reserved = reserved,
        .spans = malloc(most_chunks * sizeof *batch->spans),
        .chunks = malloc(most_chunks * sizeof *batch->chunks),
        .for_device = for_device,
    };
    if (!batch->spans || !batch->chunks) {
        free_batch(batch);
        return NULL;
    }
    pipeline->held_bytes += clz_batch_footprint(reserved);
    return batch;
}

static void drop_idle(struct clz_pipeline *pipeline, struct clz_batch **link)
{
    struct clz_batch *batch = *link;
    *link = batch->next;
    pipeline->held_bytes -= clz_batch_footprint(batch->reserved);
    free_batch(batch);
}

void clz_batch_free_idle(struct clz_pipeline *pipeline)
{
    while (pipeline->idle)
        drop_idle(pipeline, &pipeline->idle);
}

/* Work that waits for the CPU engine is kept short, as a device that comes up cannot pass it. */
static bool queue_is_full(const struct clz_pipeline *pipeline, bool for_device)
{
    unsigned alike = 0;
    size_t unclaimed = 0;
    for (const struct clz_batch *batch = pipeline->queue; batch; batch = batch->next) {
        alike += batch->for_device == for_device;
        if (!batch->for_device && batch->stage == CLZ_ENCODE)
            unclaimed += atomic_load(&batch->claimed) == 0;
    }
    if (for_device)
        return alike >= MAX_DEVICE_BATCHES;
    const bool slow_level = pipeline->level && clz_level(pipeline->level)->passes;
    return alike >= pipeline->budget.cpu_batches ||
           unclaimed >= (slow_level ? 2 : 2 + pipeline->threads / 4);
}

/* An idle batch that is large enough. Smaller ones of its kind are dropped on the way. */
static struct clz_batch *reuse(struct clz_pipeline *pipeline, size_t capacity, bool for_device)
{
    for (struct clz_batch **link = &pipeline->idle; *link;) {
        struct clz_batch *batch = *link;
        if (batch->for_device != for_device) {
            link = &batch->next;
        } else if (batch->reserved < capacity) {
            drop_idle(pipeline, link);
        } else {
            *link = batch->next;
            return batch;
        }
    }
    return NULL;
}

static struct clz_batch *obtain(struct clz_pipeline *pipeline, size_t capacity, size_t reserved,
                                bool for_device)
{
    for (;; pthread_cond_wait(&pipeline->reader_wake, &pipeline->lock)) {
        if (pipeline->queue && queue_is_full(pipeline, for_device))
            continue;
        struct clz_batch *batch = reuse(pipeline, capacity, for_device);
        if (batch)
            return batch;
        const size_t footprint = clz_batch_footprint(reserved);
        while (pipeline->idle && pipeline->held_bytes + footprint > pipeline->budget.batch_bytes)
            drop_idle(pipeline, &pipeline->idle);
        if (!pipeline->queue || pipeline->held_bytes + footprint <= pipeline->budget.batch_bytes)
            return new_batch(pipeline, reserved, for_device);
    }
}

struct clz_batch *clz_batch_open(struct clz_pipeline *pipeline)
{
    const size_t planned = device_capacity(pipeline);
    const size_t capacity = planned ? ramp(&pipeline->reader, planned) : CLZ_CPU_CAPACITY;

    const uint64_t start_ns = clz_now_ns();
    pthread_mutex_lock(&pipeline->lock);
    pipeline->spare_cores =
        pipeline->device == CLZ_DEVICE_AUTO ? clz_offload_spare_cores(pipeline->offload) : 0;
    struct clz_batch *batch = obtain(pipeline, capacity, MAX(capacity, planned), planned != 0);
    pthread_mutex_unlock(&pipeline->lock);
    pipeline->reader.waited_ns += clz_now_ns() - start_ns;
    if (!batch)
        return NULL;
    *batch = (struct clz_batch){
        .pipeline = pipeline,
        .reserved = batch->reserved,
        .spans = batch->spans,
        .chunks = batch->chunks,
        .own = batch->own,
        .out = batch->out,
        .out_capacity = batch->out_capacity,
        .for_device = batch->for_device,
        .capacity = capacity,
    };
    return batch;
}

bool clz_batch_need_own(struct clz_batch *batch)
{
    if (!batch->own)
        batch->own = malloc(batch->reserved);
    return batch->own != NULL;
}

bool clz_batch_need_out(struct clz_batch *batch)
{
    if (batch->out_need > batch->out_capacity) {
        const size_t capacity = MAX(batch->out_need, batch->reserved);
        free(batch->out);
        batch->out = malloc(capacity);
        batch->out_capacity = batch->out ? capacity : 0;
    }
    return batch->out != NULL;
}

void clz_batch_retire(struct clz_batch *batch)
{
    struct clz_pipeline *pipeline = batch->pipeline;
    for (struct clz_batch **link = &pipeline->queue; *link; link = &(*link)->next) {
        if (*link == batch) {
            *link = batch->next;
            break;
        }
    }
    batch->next = pipeline->idle;
    pipeline->idle = batch;
    pthread_cond_signal(&pipeline->reader_wake);
}

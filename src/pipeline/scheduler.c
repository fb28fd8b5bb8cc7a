/*
 * Moves batches from stage to stage.
 *
 * A worker takes the lock to join a batch's stage and to leave it; in between it claims chunks
 * with an atomic counter. The last one to leave moves the batch on. Loads come first, since they
 * keep the device fed, and otherwise the oldest batch does. A stage wakes only as many workers as
 * it has work for, and each of them wakes two more, so that nobody pays for all the wake-ups.
 *
 * A batch that threads would not speed up, or for which none can be started, runs on the caller.
 */
#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "pipeline/clock.h"
#include "pipeline/pool.h"
#include "pipeline/state.h"

/* The bytes that repay waking a worker: in each case 50 to 100 microseconds of work. */
enum {
    LOAD_GRAIN = 1 << 20,
    PACK_GRAIN = 256 << 10,
    PARSE_GRAIN = 16 << 10,
    COPY_GRAIN = 512 << 10,
};

static void run_worker(void *argument);

/* The functions from here to run_inline are entered and left with the lock held. */

static void add_tally(struct clz_pipeline *pipeline, struct clz_tally *tally)
{
    for (size_t i = 0; i < sizeof tally->stat / sizeof *tally->stat; i++)
        pipeline->tally.stat[i] += tally->stat[i];
    memset(tally, 0, sizeof *tally);
}

static bool add_worker(struct clz_pipeline *pipeline)
{
    if (pipeline->workers >= pipeline->threads ||
        !clz_pool_spawn(pipeline->pool, run_worker, pipeline))
        return false;
    pipeline->workers++;
    return true;
}

static void wake_workers(struct clz_pipeline *pipeline)
{
    for (int i = 0; i < 2 && pipeline->demand; i++) {
        pipeline->demand--;
        if (pipeline->sleepers) {
            pipeline->sleepers--;
            pipeline->wakeups++;
            pthread_cond_signal(&pipeline->worker_wake);
        } else if (!add_worker(pipeline)) {
            pipeline->demand = 0;
        }
    }
}

static size_t workers_for(const struct clz_batch *batch, enum clz_stage stage)
{
    size_t grains = batch->in_bytes / (batch->on_device ? PACK_GRAIN : PARSE_GRAIN);
    if (stage == CLZ_LOAD)
        grains = batch->in_bytes / LOAD_GRAIN;
    else if (stage == CLZ_COPY)
        grains = batch->copy_bytes / COPY_GRAIN;
    return MIN(grains + 1, batch->count);
}

static void start_stage(struct clz_batch *batch, enum clz_stage stage)
{
    struct clz_pipeline *pipeline = batch->pipeline;
    batch->stage = stage;
    atomic_store(&batch->claimed, 0);
    if (!batch->queued) {
        pthread_cond_signal(&pipeline->reader_wake);
        return;
    }
    pipeline->demand =
        (unsigned)MIN(pipeline->demand + workers_for(batch, stage), pipeline->threads);
    wake_workers(pipeline);
}

/* Runs on the driver's thread, without the lock. */
static void device_done(void *user, const struct clz_batch_times *times)
{
    struct clz_batch *batch = user;
    struct clz_pipeline *pipeline = batch->pipeline;
    const char *name = clz_ticket_device(batch->ticket);
    pthread_mutex_lock(&pipeline->lock);
    if (--pipeline->device_batches == 0)
        pipeline->device_ns += clz_now_ns() - pipeline->device_since_ns;
    if (times) {
        uint64_t *stat = pipeline->tally.stat;
        stat[CLZIP_STAT_UPLOAD_NS] += times->upload_ns;
        stat[CLZIP_STAT_LINK_NS] += times->link_ns;
        stat[CLZIP_STAT_MATCH_NS] += times->match_ns;
        stat[CLZIP_STAT_PARSE_NS] += times->parse_ns;
        stat[CLZIP_STAT_DOWNLOAD_NS] += times->download_ns;
        clz_usage_add_device(&pipeline->usage, name);
    }
    batch->on_device = times != NULL;
    start_stage(batch, CLZ_ENCODE);
    pthread_mutex_unlock(&pipeline->lock);
}

static void end_load(struct clz_batch *batch)
{
    struct clz_pipeline *pipeline = batch->pipeline;
    pthread_cond_signal(&pipeline->reader_wake);
    if (!batch->ticket || clz_failure_status(&pipeline->failure)) {
        start_stage(batch, CLZ_ENCODE);
        return;
    }
    batch->stage = CLZ_DEVICE;
    if (pipeline->device_batches++ == 0)
        pipeline->device_since_ns = clz_now_ns();
    pthread_mutex_unlock(&pipeline->lock);
    clz_ticket_submit(batch->ticket, batch->spans, batch->count, device_done, batch);
    pthread_mutex_lock(&pipeline->lock);
}

/* The slot goes back before the batch is written, so that a device never waits on a sink. */
static void end_encode(struct clz_batch *batch)
{
    struct clz_pipeline *pipeline = batch->pipeline;
    if (batch->ticket) {
        pthread_mutex_unlock(&pipeline->lock);
        clz_ticket_release(batch->ticket);
        pthread_mutex_lock(&pipeline->lock);
    }
    batch->stage = CLZ_WRITE;
    if (batch->queued)
        pthread_cond_signal(&pipeline->writer_wake);
}

/* Works on the batch's stage until all its chunks are claimed, or a device waits for a load. */
static void visit(struct clz_batch *batch, struct clz_workspace *workspace)
{
    struct clz_pipeline *pipeline = batch->pipeline;
    const enum clz_stage stage = batch->stage;
    const unsigned device_loads = pipeline->device_loads;
    size_t index = atomic_fetch_add(&batch->claimed, 1);
    batch->visitors++;
    if (stage == CLZ_ENCODE && index == 0 && !batch->for_device)
        pthread_cond_signal(&pipeline->reader_wake); /* it may be waiting for the queue to shrink */
    pthread_mutex_unlock(&pipeline->lock);
    for (; index < batch->count; index = atomic_fetch_add(&batch->claimed, 1)) {
        clz_chunk_run(batch, stage, index, workspace);
        if (stage != CLZ_LOAD && pipeline->device_loads != device_loads)
            break;
    }
    pthread_mutex_lock(&pipeline->lock);
    add_tally(pipeline, &workspace->tally);
    if (--batch->visitors || atomic_load(&batch->claimed) < batch->count)
        return;
    if (stage == CLZ_LOAD)
        end_load(batch);
    else if (stage == CLZ_ENCODE)
        end_encode(batch);
    else
        clz_batch_retire(batch);
}

static struct clz_batch *find_work(const struct clz_pipeline *pipeline)
{
    struct clz_batch *oldest = NULL;
    for (struct clz_batch *batch = pipeline->queue; batch; batch = batch->next) {
        if (batch->stage == CLZ_DEVICE || batch->stage == CLZ_WRITE ||
            atomic_load(&batch->claimed) >= batch->count)
            continue;
        if (batch->stage == CLZ_LOAD)
            return batch;
        oldest = oldest ? oldest : batch;
    }
    return oldest;
}

static void write_batch(struct clz_batch *batch)
{
    struct clz_pipeline *pipeline = batch->pipeline;
    struct clz_tally tally = {0};
    pthread_mutex_unlock(&pipeline->lock);
    clz_write_batch(batch, &tally);
    pthread_mutex_lock(&pipeline->lock);
    pipeline->usage.output_ns += tally.stat[CLZIP_STAT_WRITE_NS];
    add_tally(pipeline, &tally);
    if (batch->copy_bytes)
        start_stage(batch, CLZ_COPY);
    else
        clz_batch_retire(batch);
}

static void run_inline(struct clz_batch *batch)
{
    struct clz_pipeline *pipeline = batch->pipeline;
    struct clz_workspace *workspace = &pipeline->reader.workspace;
    if (batch->loads)
        visit(batch, workspace);
    while (batch->stage == CLZ_DEVICE)
        pthread_cond_wait(&pipeline->reader_wake, &pipeline->lock);
    visit(batch, workspace);
    write_batch(batch);
    if (batch->copy_bytes)
        visit(batch, workspace);
}

static void run_worker(void *argument)
{
    struct clz_pipeline *pipeline = argument;
    struct clz_workspace workspace = {0};
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->ending) {
        const unsigned awake = pipeline->workers - pipeline->sleepers - pipeline->wakeups;
        const bool spare =
            pipeline->spare_cores && awake + pipeline->spare_cores > pipeline->threads;
        struct clz_batch *batch = spare ? NULL : find_work(pipeline);
        if (batch) {
            wake_workers(pipeline);
            visit(batch, &workspace);
            continue;
        }
        pipeline->demand = 0;
        pipeline->sleepers++;
        while (!pipeline->wakeups && !pipeline->ending)
            pthread_cond_wait(&pipeline->worker_wake, &pipeline->lock);
        pipeline->wakeups -= pipeline->wakeups > 0;
    }
    pthread_mutex_unlock(&pipeline->lock);
    clz_workspace_free(&workspace);
}

static void run_writer(void *argument)
{
    struct clz_pipeline *pipeline = argument;
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->ending) {
        struct clz_batch *batch = pipeline->queue;
        while (batch && batch->stage == CLZ_COPY)
            batch = batch->next;
        if (batch && batch->stage == CLZ_WRITE)
            write_batch(batch);
        else
            pthread_cond_wait(&pipeline->writer_wake, &pipeline->lock);
    }
    pthread_mutex_unlock(&pipeline->lock);
}

/* A queue needs the writer and one worker. More workers are welcome, but never needed. */
static bool start_threads(struct clz_pipeline *pipeline)
{
    if (!pipeline->has_writer)
        pipeline->has_writer = clz_pool_spawn(pipeline->pool, run_writer, pipeline);
    return pipeline->has_writer && (pipeline->workers || add_worker(pipeline));
}

void clz_dispatch(struct clz_batch *batch, bool draining)
{
    struct clz_pipeline *pipeline = batch->pipeline;
    struct clz_reader *reader = &pipeline->reader;
    const uint64_t start_ns = clz_now_ns();
    const bool brief = draining && (batch->count == 1 || batch->in_bytes < PARSE_GRAIN);

    if (!clz_batch_need_out(batch))
        clz_fail(&pipeline->failure, CLZIP_ERROR_MEMORY, ENOMEM);
    if (batch->for_device && batch->in_bytes && !clz_failure_status(&pipeline->failure) &&
        !(brief && pipeline->device == CLZ_DEVICE_AUTO))
        batch->ticket = clz_offload_acquire(pipeline->offload, batch->weight);
    batch->staged = batch->ticket ? clz_ticket_input(batch->ticket) : batch->own;
    batch->loads |= batch->ticket != NULL;
    reader->dispatched_bytes += batch->in_bytes;
    reader->device_bytes += batch->ticket ? batch->in_bytes : 0;

    pthread_mutex_lock(&pipeline->lock);
    const bool alone = brief || (pipeline->threads == 1 && !batch->ticket);
    batch->queued = pipeline->queue || (!alone && start_threads(pipeline));
    if (batch->queued) {
        struct clz_batch **link = &pipeline->queue;
        while (*link)
            link = &(*link)->next;
        *link = batch;
        pipeline->device_loads += batch->ticket != NULL;
    }
    start_stage(batch, batch->loads ? CLZ_LOAD : CLZ_ENCODE);
    if (!batch->queued)
        run_inline(batch);
    pthread_mutex_unlock(&pipeline->lock);
    reader->waited_ns += clz_now_ns() - start_ns;
}

void clz_wait_past(struct clz_pipeline *pipeline, enum clz_stage stage)
{
    const uint64_t start_ns = clz_now_ns();
    pthread_mutex_lock(&pipeline->lock);
    for (const struct clz_batch *batch = pipeline->queue; batch;) {
        if (batch->stage > stage) {
            batch = batch->next;
        } else {
            pthread_cond_wait(&pipeline->reader_wake, &pipeline->lock);
            batch = pipeline->queue;
        }
    }
    pthread_mutex_unlock(&pipeline->lock);
    pipeline->reader.waited_ns += clz_now_ns() - start_ns;
}

void clz_stop_threads(struct clz_pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    pipeline->ending = true;
    pthread_cond_broadcast(&pipeline->worker_wake);
    pthread_cond_signal(&pipeline->writer_wake);
    pthread_mutex_unlock(&pipeline->lock);
    clz_pool_wait(pipeline->pool);
    pipeline->workers = pipeline->sleepers = pipeline->wakeups = pipeline->demand = 0;
    pipeline->has_writer = pipeline->ending = false;
}

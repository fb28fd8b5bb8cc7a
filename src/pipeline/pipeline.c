/*
 * A pipeline lives in its context, and keeps its threads and buffers from call to call. Opening it
 * settles the device, and divides the memory among threads, batches and a device's pinned buffers.
 */
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "deflate/encode.h"
#include "lz77/lz77.h"
#include "pipeline/clock.h"
#include "pipeline/pool.h"
#include "pipeline/state.h"
#include "pipeline/verify.h"

enum {
    CARRY_BYTES = CLZ_WINDOW + CLZ_CHUNK_BYTES + 1,
    /* Six batches of 64 MiB. Of a file, only the output is ever touched. */
    DEVICE_BATCHES_BYTES = 896 << 20,
    /* A call this small is over before it could use a second thread. */
    TINY_CALL_BYTES = 16 << 10,
    SPARE_CPU_BATCHES = 4,
};

/* Also for the child of a fork, in which the threads are gone and may have left a lock taken. */
static void start_without_threads(struct clz_pipeline *pipeline)
{
    pipeline->pid = getpid();
    pthread_mutex_init(&pipeline->lock, NULL);
    pthread_mutex_init(&pipeline->callback_lock, NULL);
    pthread_cond_init(&pipeline->reader_wake, NULL);
    pthread_cond_init(&pipeline->worker_wake, NULL);
    pthread_cond_init(&pipeline->writer_wake, NULL);
    pipeline->workers = pipeline->sleepers = pipeline->wakeups = pipeline->demand = 0;
    pipeline->has_writer = false;
}

static void free_pipeline(void *state)
{
    struct clz_pipeline *pipeline = state;
    if (pipeline->pid != getpid()) {
        if (pipeline->open)
            return; /* caught in mid-work by a fork: nothing in it can be trusted */
        start_without_threads(pipeline);
    }
    if (pipeline->has_writer)
        clz_stop_threads(pipeline);
    clz_pool_free(pipeline->pool);
    clz_offload_free(pipeline->offload);
    clz_batch_free_idle(pipeline);
    clz_workspace_free(&pipeline->reader.workspace);
    free(pipeline->reader.carry);
    free(pipeline);
}

static struct clz_pipeline *pipeline_of(clzip_context *ctx)
{
    struct clz_pipeline *pipeline = ctx->deflate.state;
    if (pipeline)
        return pipeline;
    pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline)
        return NULL;
    start_without_threads(pipeline);
    pipeline->ctx = ctx;
    pipeline->pool = clz_pool_new();
    pipeline->offload = clz_offload_new();
    pipeline->reader.carry = malloc(CARRY_BYTES);
    if (!pipeline->pool || !pipeline->offload || !pipeline->reader.carry) {
        free_pipeline(pipeline);
        return NULL;
    }
    ctx->deflate = (struct clz_cache){pipeline, free_pipeline};
    return pipeline;
}

/* The CPU engine is served first, unless a device was named; devices share what is left. */
static struct clz_budget divide_memory(clzip_context *ctx, int level, enum clz_device_kind device)
{
    const bool limited = clz_context_memory(ctx) < SIZE_MAX;
    const size_t memory = (size_t)MIN(clz_context_memory(ctx), SIZE_MAX) - CARRY_BYTES;
    const size_t batch = clz_batch_footprint(CLZ_CPU_CAPACITY);
    const size_t engine =
        clz_lz77_bytes(level) + clz_encode_scratch_bytes(level) + CLZ_VERIFIER_BYTES;
    const size_t share =
        device == CLZ_DEVICE_GPU || device == CLZ_DEVICE_LIST ? memory / 2 : memory;

    /* Besides the workers, the caller has an engine and a batch. Alone, it does all the work. */
    const size_t fit = share / (engine + batch);
    const unsigned threads = fit > 2 ? (unsigned)MIN(fit - 1, clz_context_threads(ctx)) : 1;
    const size_t left = memory - MIN(memory, (threads + (fit > 1)) * engine);
    const size_t cpu_bytes = MIN(left, (threads + SPARE_CPU_BATCHES) * batch);
    const size_t spare = left - MIN(left, (threads + 1) * batch);
    return (struct clz_budget){
        .threads = threads,
        .cpu_batches = (unsigned)MAX(cpu_bytes / batch, 1),
        .batch_bytes = device == CLZ_DEVICE_CPU
                           ? cpu_bytes
                           : MIN(left - spare / 2, cpu_bytes + DEVICE_BATCHES_BYTES),
        .pinned_bytes = spare / 2,
        .level = limited ? level : 0,
    };
}

/* What an earlier call kept is dropped if it could exceed this call's budget. */
static void set_budget(struct clz_pipeline *pipeline, struct clz_budget budget)
{
    const struct clz_budget *old = &pipeline->budget;
    const bool engines_shrink = budget.level < old->level || (budget.level && !old->level);
    if (pipeline->has_writer && (budget.threads < pipeline->workers || engines_shrink))
        clz_stop_threads(pipeline);
    if (engines_shrink)
        clz_workspace_free(&pipeline->reader.workspace);
    if (pipeline->held_bytes > budget.batch_bytes)
        clz_batch_free_idle(pipeline);
    pipeline->budget = budget;
}

static void relay_log(void *user, clzip_severity severity, const char *message)
{
    struct clz_pipeline *pipeline = user;
    pthread_mutex_lock(&pipeline->callback_lock);
    pipeline->ctx->log(pipeline->ctx->log_user, severity, message);
    pthread_mutex_unlock(&pipeline->callback_lock);
}

static clzip_status choose_engines(struct clz_pipeline *pipeline, uint64_t total_bytes)
{
    clzip_context *ctx = pipeline->ctx;
    const char *text = ctx->device ? ctx->device : getenv("CLZIP_DEVICE");
    struct clz_device_choice choice = {.kind = CLZ_DEVICE_AUTO};
    if (text && *text && !clz_device_choice_parse(text, &choice))
        return clz_context_fail(ctx, CLZIP_ERROR_ARGUMENT,
                                "CLZIP_DEVICE is '%s', not auto, cpu, gpu or a list of indices",
                                text);

    const bool named = choice.kind == CLZ_DEVICE_GPU || choice.kind == CLZ_DEVICE_LIST;
    pipeline->device = CLZ_DEVICE_CPU;
    pipeline->threads = 1;
    if (!named && total_bytes < TINY_CALL_BYTES)
        return CLZIP_OK;
    set_budget(pipeline, divide_memory(ctx, pipeline->level, choice.kind));
    pipeline->threads = pipeline->budget.threads;
    if (!named && (choice.kind == CLZ_DEVICE_CPU || total_bytes <= CLZ_CHUNK_BYTES))
        return CLZIP_OK;

    const struct clz_offload_call call = {
        .choice = choice,
        .level = pipeline->level,
        .threads = pipeline->threads,
        .batch_bytes = (size_t)MIN(ctx->option[CLZIP_OPTION_BATCH_SIZE], SIZE_MAX),
        .pinned_bytes = pipeline->budget.pinned_bytes,
        .timeout_ms = ctx->option[CLZIP_OPTION_DEVICE_TIMEOUT],
        .log = ctx->log ? relay_log : NULL,
        .user = pipeline,
    };
    char error[1024];
    const clzip_status status = clz_offload_begin(pipeline->offload, &call, error, sizeof error);
    if (status)
        return clz_context_fail(ctx, status, "%s", error);
    pipeline->device = choice.kind;
    return CLZIP_OK;
}

clzip_status clz_pipeline_open(clzip_context *ctx, uint64_t total_bytes, bool progress,
                               struct clz_pipeline **opened)
{
    struct clz_pipeline *pipeline = pipeline_of(ctx);
    if (!pipeline)
        return CLZIP_ERROR_MEMORY;
    if (pipeline->open)
        return clz_context_fail(ctx, CLZIP_ERROR_ARGUMENT, "the context is in use");
    if (pipeline->pid != getpid())
        start_without_threads(pipeline);

    pipeline->level = (int)ctx->option[CLZIP_OPTION_LEVEL];
    pipeline->verify = ctx->option[CLZIP_OPTION_VERIFY];
    pipeline->progress = progress && ctx->progress;
    const clzip_status status = choose_engines(pipeline, total_bytes);
    if (status)
        return status;

    pipeline->reader = (struct clz_reader){
        .carry = pipeline->reader.carry,
        .workspace = pipeline->reader.workspace,
        .total_bytes = total_bytes,
    };
    pipeline->failure.packed = 0;
    pipeline->in_bytes = pipeline->out_bytes = 0;
    pipeline->on_device = false;
    pipeline->device_ns = 0;
    pipeline->tally = (struct clz_tally){0};
    if (!ctx->text[CLZIP_TEXT_LIMIT]) /* the statistics were reset */
        pipeline->usage = (struct clz_usage){0};
    pipeline->opened_ns = clz_now_ns();
    pipeline->open = true;
    *opened = pipeline;
    return CLZIP_OK;
}

void clz_pipeline_cancel(struct clz_pipeline *pipeline)
{
    clz_fail(&pipeline->failure, CLZIP_ERROR_CANCELLED, 0);
}

bool clz_pipeline_inherited(const struct clz_pipeline *pipeline)
{
    return pipeline->pid != getpid();
}

clzip_status clz_pipeline_close(struct clz_pipeline *pipeline)
{
    struct clz_reader *reader = &pipeline->reader;
    clzip_context *ctx = pipeline->ctx;
    if (clz_pipeline_inherited(pipeline)) {
        ctx->deflate = (struct clz_cache){0}; /* it is beyond repair, and even beyond freeing */
        return CLZIP_ERROR_CANCELLED;
    }
    if (reader->member)
        clz_pipeline_cancel(pipeline);
    clz_pipeline_drain(pipeline);
    if (reader->member)
        clz_finish_member(pipeline, reader->member);
    if (pipeline->device != CLZ_DEVICE_CPU)
        clz_offload_end(pipeline->offload);

    pthread_mutex_lock(&pipeline->lock);
    if (reader->batch)
        clz_batch_retire(reader->batch);
    clz_usage_publish(pipeline);
    pthread_mutex_unlock(&pipeline->lock);

    free(ctx->index);
    ctx->index = pipeline->index.data;
    ctx->index_size = pipeline->index.size;
    pipeline->index = (struct clz_gzi){0};
    pipeline->open = false;
    return clz_failure_raise(&pipeline->failure);
}

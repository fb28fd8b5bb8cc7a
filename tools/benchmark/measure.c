/*
 * One row of the benchmark. A first pass over the file alone gives the size and the hash, and says
 * how many copies of the file fit the row's time. Those are compressed once to warm the context
 * and the output's pages, and then timed. The outputs of both sizes are decoded and compared.
 */
#include <err.h>
#include <libdeflate.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench.h"

struct job {
    const struct options *options;
    const struct contestant *who;
    int level;
    clzip_item *items; /* each is written by the one thread that took its index */
    size_t count;
    size_t in_bytes;
};

/* Memory that is kept between rows, because faulting in gigabytes takes longer than a row. */
struct arena {
    uint8_t *data;
    size_t size;
};

static struct arena packed, unpacked;

static uint8_t *reserve(struct arena *arena, size_t size)
{
    if (size > arena->size) {
        free(arena->data);
        *arena = (struct arena){allocated(malloc(size)), size};
    }
    return arena->data;
}

static double seconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool is_one_stream(const struct job *job)
{
    const enum mode mode = job->options->mode;
    return !job->who->peer && (mode == MODE_STREAM || mode == MODE_CLIFF);
}

static void cut(struct job *job, const uint8_t *in, size_t in_bytes)
{
    const size_t piece = is_one_stream(job) ? in_bytes : job->options->piece_bytes;
    const size_t room =
        job->who->peer ? piece + piece / 8 + 1024 : clzip_compress_bound(job->who->ctx, piece);

    free(job->items);
    job->in_bytes = in_bytes;
    job->count = (in_bytes - 1) / piece + 1;
    job->items = allocated(calloc(job->count, sizeof *job->items));
    uint8_t *out = reserve(&packed, job->count * room);
    for (size_t i = 0; i < job->count; i++)
        job->items[i] = (clzip_item){.in = in + i * piece,
                                     .in_size = smaller(piece, in_bytes - i * piece),
                                     .out = out + i * room,
                                     .out_capacity = room};
}

static void compress_with_peer(struct queue *queue, void *argument)
{
    const struct job *job = argument;
    const struct peer *peer = job->who->peer;
    void *state = allocated(peer->open(job->level));

    for (size_t i; queue_take(queue, &i);)
        job->items[i].out_size =
            peer->compress(state, job->level, job->options->format, &job->items[i]);
    peer->close(state);
}

static void compress_with_clzip(const struct job *job)
{
    clzip_context *ctx = job->who->ctx;
    clzip_status status = CLZIP_OK;

    if (job->options->mode == MODE_BATCH)
        status = clzip_compress_batch(ctx, job->items, job->count);
    else
        for (clzip_item *item = job->items; !status && item < job->items + job->count; item++)
            status = clzip_compress_buffer(ctx, item->in, item->in_size, item->out,
                                           item->out_capacity, &item->out_size);
    if (status)
        errx(1, "%s, level %d: %s: %s", job->who->name, job->level, clzip_status_string(status),
             clzip_get_text(ctx, CLZIP_TEXT_ERROR));
}

static double timed_run(struct job *job)
{
    const size_t threads = job->options->mode == MODE_SMALL ? 1 : job->options->threads;
    const double start = seconds(CLOCK_MONOTONIC);

    if (job->who->peer)
        run_parallel(threads, job->count, compress_with_peer, job);
    else
        compress_with_clzip(job);
    return seconds(CLOCK_MONOTONIC) - start;
}

static void require(const struct job *job, bool round_trip_holds)
{
    if (!round_trip_holds)
        errx(1, "%s, level %d: THE ROUND TRIP FAILED", job->who->name, job->level);
}

static void check_pieces(struct queue *queue, void *argument)
{
    const struct job *job = argument;
    struct libdeflate_decompressor *decoder = allocated(libdeflate_alloc_decompressor());
    uint8_t *plain = allocated(malloc(job->options->piece_bytes));

    for (size_t i; queue_take(queue, &i);) {
        const clzip_item *item = &job->items[i];
        const enum libdeflate_result status =
            (job->options->format == CLZIP_FORMAT_ZLIB ? libdeflate_zlib_decompress
                                                       : libdeflate_gzip_decompress)(
                decoder, item->out, item->out_size, plain, item->in_size, NULL);
        require(job, status == LIBDEFLATE_SUCCESS && !memcmp(plain, item->in, item->in_size));
    }
    free(plain);
    libdeflate_free_decompressor(decoder);
}

enum { COMPARE_BYTES = 4 << 20 };

static void compare_stream(struct queue *queue, void *argument)
{
    const struct job *job = argument;
    const uint8_t *in = job->items->in;

    for (size_t i; queue_take(queue, &i);) {
        const size_t at = i * COMPARE_BYTES;
        require(job,
                !memcmp(unpacked.data + at, in + at, smaller(COMPARE_BYTES, job->in_bytes - at)));
    }
}

static void check(struct job *job)
{
    if (!is_one_stream(job)) {
        run_parallel(job->options->threads, job->count, check_pieces, job);
        return;
    }
    size_t size;
    const clzip_status status =
        clzip_decompress_buffer(job->who->ctx, job->items->out, job->items->out_size,
                                reserve(&unpacked, job->in_bytes), job->in_bytes, &size);
    require(job, status == CLZIP_OK && size == job->in_bytes);
    run_parallel(job->options->threads, (size - 1) / COMPARE_BYTES + 1, compare_stream, job);
}

static int by_value(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void note_stages(const clzip_context *ctx, double gigabytes, struct result *result)
{
    for (int i = 0; i < STAGE_COUNT; i++)
        result->stage_ms_per_gb[i] =
            (double)clzip_get_stat(ctx, (clzip_stat)(CLZIP_STAT_READ_NS + i)) / 1e6 / gigabytes;
    snprintf(result->device, sizeof result->device, "%s", clzip_get_text(ctx, CLZIP_TEXT_DEVICE));
    snprintf(result->limit, sizeof result->limit, "%s", clzip_get_text(ctx, CLZIP_TEXT_LIMIT));
    if (clzip_get_stat(ctx, CLZIP_STAT_REDONE_BYTES))
        errx(1, "%s, level %d: the device failed, and the CPU redid its work", result->who->name,
             result->level);
}

/* Times the job at least once, and until it has had its runs or `budget_s`. */
static void time_runs(struct job *job, double budget_s, struct result *result)
{
    double *times = allocated(calloc(job->options->runs, sizeof *times));
    const double cpu_start = seconds(CLOCK_PROCESS_CPUTIME_ID);
    size_t runs = 0;

    clzip_reset_stats(job->who->ctx);
    do {
        times[runs] = timed_run(job);
        budget_s -= times[runs++];
    } while (runs < job->options->runs && budget_s > 0);

    const double gigabytes = (double)job->in_bytes * (double)runs / 1e9;
    result->cpu_s_per_gb = (seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_start) / gigabytes;
    qsort(times, runs, sizeof *times, by_value);
    const double median = (times[(runs - 1) / 2] + times[runs / 2]) / 2;
    result->timed_bytes = job->in_bytes;
    result->runs = runs;
    result->mb_per_s = (double)job->in_bytes / 1e6 / median;
    result->spread = (times[runs - 1] - times[0]) / median;
    if (!job->who->peer)
        note_stages(job->who->ctx, gigabytes, result);
    free(times);
}

/* Whole copies of the file, so that the mix of data stays the same. */
static size_t bytes_to_time(const struct job *job, const struct input *input, double file_s)
{
    const double copies = job->options->budget_s / (double)(job->options->runs + 1) / file_s;

    if (job->who->on_device || copies * (double)input->file_bytes >= (double)input->full_bytes)
        return input->full_bytes;
    return copies < 1 ? input->file_bytes : (size_t)copies * input->file_bytes;
}

struct result measure(const struct options *options, const struct input *input,
                      const struct contestant *who, int level)
{
    struct job job = {.options = options, .who = who, .level = level};
    struct result result = {
        .who = who, .level = level, .file = input->name, .file_bytes = input->file_bytes};

    if (!who->peer && clzip_set_option(who->ctx, CLZIP_OPTION_LEVEL, (uint64_t)level))
        errx(2, "there is no level %d", level);
    cut(&job, input->data, input->file_bytes);
    /* A pass that takes the whole budget dwarfs its own warming up, and is the only one. */
    time_runs(&job, 0, &result);
    const double file_s = (double)input->file_bytes / 1e6 / result.mb_per_s;
    for (size_t i = 0; i < job.count; i++) {
        result.out_bytes += job.items[i].out_size;
        result.hash = libdeflate_crc32(result.hash, job.items[i].out, job.items[i].out_size);
    }
    check(&job);

    if (who->on_device || file_s < options->budget_s) {
        const size_t timed_bytes = bytes_to_time(&job, input, file_s);
        if (timed_bytes != job.in_bytes) {
            cut(&job, input->data, timed_bytes);
            timed_run(&job);
        }
        time_runs(&job, who->on_device ? INFINITY : options->budget_s, &result);
        check(&job);
    }
    free(job.items);
    return result;
}

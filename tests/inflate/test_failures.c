/*
 * The threads and memory that decoding takes, and what it does when the system lets it down. The
 * linker sends allocations, reads and thread creation through the counters here.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

#include "checks.h"
#include "pipeline/io.h"

enum { UNIT = 1024 };

static atomic_long threads_started, allocations, allocated_bytes;
static atomic_long thread_limit = CLZIP_MAX_THREADS;
static atomic_long failing_allocation = -1; /* the one with this number fails */
static atomic_long bad_sector = LONG_MAX;   /* reading from this offset on fails */

static bool may_allocate(size_t size)
{
    allocated_bytes += (long)size;
    return allocations++ != failing_allocation;
}

#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size)
{
    return may_allocate(size) ? __real_malloc(size) : NULL;
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return may_allocate(count * size) ? __real_calloc(count, size) : NULL;
}

WRAP(void *, realloc, void *old, size_t size)
{
    return may_allocate(size) ? __real_realloc(old, size) : NULL;
}

WRAP(void *, libdeflate_alloc_decompressor, void)
{
    return may_allocate(0) ? __real_libdeflate_alloc_decompressor() : NULL;
}

WRAP(int, inflateInit2_, z_stream *zlib, int bits, const char *version, int size)
{
    return may_allocate(0) ? __real_inflateInit2_(zlib, bits, version, size) : Z_MEM_ERROR;
}

WRAP(int, pthread_create, pthread_t *id, const pthread_attr_t *attr, void *(*run)(void *),
     void *arg)
{
    return threads_started++ < thread_limit ? __real_pthread_create(id, attr, run, arg) : EAGAIN;
}

WRAP(ssize_t, clz_pread_all, int fd, void *buffer, size_t size, uint64_t offset)
{
    if ((long)offset < bad_sector)
        return __real_clz_pread_all(fd, buffer, size, offset);
    errno = EIO;
    return -1;
}

/* One stream with restarts, one that is decoded in one go, and one that is too long for that. */
enum { RESTARTED, WHOLE, LONG, SAMPLES };
static struct sample {
    struct blob data, in;
} samples[SAMPLES];

static int make_samples(void **state)
{
    (void)state;
    for (int i = 0; i < SAMPLES; i++) {
        samples[i].data = blob_new(i, DATA_TEXT, (i == LONG ? 600 : 200) * UNIT);
        struct blob *in = &samples[i].in;
        const struct blob plain =
            packed(AS_GZIP, 1, samples[i].data, i == RESTARTED ? 4 * UNIT : 0);
        put_text(in, "\x1f\x8b\x08\x08\0\0\0\0\0\3name\0");
        put(in, plain.data + 10, plain.size - 10);
        free(plain.data);
    }
    return 0;
}

static int free_samples(void **state)
{
    (void)state;
    for (int i = 0; i < SAMPLES; i++) {
        free(samples[i].data.data);
        free(samples[i].in.data);
    }
    return 0;
}

/* Returns whether the call got as far as the allocation that fails. */
static bool decode_failing(const struct sample *sample, enum way way, long allocation)
{
    clzip_context *ctx = decoding_context(3, UNIT);
    const int in_fd = memory_file(sample->in.data, sample->in.size);
    const int out_fd = memory_file(NULL, 0);
    struct outcome got = {.out = {support_alloc(sample->data.size), 0, 0}};
    allocations = 0;
    failing_allocation = allocation;
    got.status = way == BY_FILE
                     ? clzip_decompress_fd(ctx, in_fd, out_fd)
                     : clzip_decompress_buffer(ctx, sample->in.data, sample->in.size, got.out.data,
                                               sample->data.size, &got.out.size);
    failing_allocation = -1;
    const bool reached = allocations > allocation;
    const struct blob written = file_contents(out_fd);
    free(way == BY_FILE ? got.out.data : written.data);
    got.out = way == BY_FILE ? written : got.out;
    if (got.status == CLZIP_OK)
        assert_outcome(got, CLZIP_OK, sample->data);
    else
        assert_outcome(got, CLZIP_ERROR_MEMORY, blob_of(sample->data.data, got.out.size));
    assert_outcome(decode_by(way, ctx, sample->in, sample->data.size, 0), CLZIP_OK, sample->data);
    close(in_fd);
    clzip_context_free(ctx);
    return reached;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    for (int i = 0; i < SAMPLES; i++) {
        for (enum way way = BY_BUFFER; way <= BY_FILE; way++) {
            long allocation = 0;
            while (decode_failing(&samples[i], way, allocation))
                allocation++;
            assert_true(allocation > 2);
        }
    }
    clzip_decoder *decoder;
    allocations = failing_allocation = 0;
    assert_int_equal(clzip_decoder_new(NULL, &decoder), CLZIP_ERROR_MEMORY);
    failing_allocation = -1;
}

static void threads_are_optional(void **state)
{
    (void)state;
    for (int i = 0; i < 2 * SAMPLES; i++) {
        const struct sample *sample = &samples[i / 2];
        clzip_context *ctx = decoding_context(4, UNIT);
        threads_started = 0;
        thread_limit = i % 2;
        for (enum way way = BY_BUFFER; way <= BY_FILE; way++)
            assert_outcome(decode_by(way, ctx, sample->in, sample->data.size, 0), CLZIP_OK,
                           sample->data);
        thread_limit = CLZIP_MAX_THREADS;
        assert_int_equal(threads_started > 0, i / 2 != WHOLE);
        clzip_context_free(ctx);
    }
}

static void small_input_needs_no_thread_and_no_zlib(void **state)
{
    (void)state;
    clzip_context *ctx = decoding_context(8, 0);
    threads_started = 0;
    for (int i = 0; i < SAMPLES; i++)
        for (enum way way = BY_BUFFER; way <= BY_FILE; way++)
            assert_outcome(decode_by(way, ctx, samples[i].in, MIB, 0), CLZIP_OK, samples[i].data);
    assert_int_equal(threads_started, 0);
    assert_false(clz_inflater_of(ctx)->serial.zlib_made);
    clzip_context_free(ctx);
}

static void memory_stays_under_the_cap(void **state)
{
    (void)state;
    struct blob zeros = {support_alloc(RESTART), RESTART, 0};
    memset(zeros.data, 0, zeros.size);
    for (int restarts = 0; restarts < 2; restarts++) {
        /* Ten times as much as the first cap, from one piece that is repeated. */
        struct blob in = {0};
        struct blob piece = {0};
        z_stream zlib = {0};
        assert_ok(deflateInit2(&zlib, 1, Z_DEFLATED, AS_RAW, 8, 0));
        put_deflated(&piece, &zlib, zeros.data, zeros.size, Z_SYNC_FLUSH);
        deflateEnd(&zlib);
        if (restarts)
            put_stored(&piece, NULL, 0, false);
        for (int i = 0; i < 40; i++)
            put(&in, piece.data, piece.size);
        put_stored(&in, NULL, 0, true);

        for (uint64_t cap = 16 * MIB; cap <= 48 * MIB; cap += 32 * MIB) {
            clzip_context *ctx = decoding_context(16, 0);
            set_option(ctx, MEMORY, cap);
            set_option(ctx, FORMAT, CLZIP_FORMAT_RAW);
            const int fd = memory_file(in.data, in.size);
            allocated_bytes = 0;
            assert_ok(clzip_decompress_fd(ctx, fd, -1));
            assert_between(allocated_bytes, 1, cap);
            assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_OUT_BYTES), 40 * RESTART);
            assert_int_equal(adopted_bytes(ctx), restarts ? 40 * RESTART : 0);
            close(fd);
            clzip_context_free(ctx);
        }
        free(in.data);
        free(piece.data);
    }
    free(zeros.data);
}

static void write_errors_keep_their_cause(void **state)
{
    (void)state;
    int ends[2];
    assert_ok(pipe(ends));
    close(ends[0]);
    const int full = open("/dev/full", O_WRONLY);
    clzip_context *ctx = decoding_context(3, UNIT);
    for (int i = 0; i < 2 * SAMPLES; i++) {
        const int fd = memory_file(samples[i / 2].in.data, samples[i / 2].in.size);
        assert_int_equal(clzip_decompress_fd(ctx, fd, i % 2 ? full : ends[1]), CLZIP_ERROR_WRITE);
        assert_int_equal(errno, i % 2 ? ENOSPC : EPIPE);
        close(fd);
    }
    assert_int_equal(clzip_decompress_fd(ctx, full, -1), CLZIP_ERROR_READ);
    assert_int_equal(errno, EBADF);
    clzip_context_free(ctx);
    close(full);
    close(ends[1]);
}

static void a_read_error_leaves_what_came_before(void **state)
{
    (void)state;
    clzip_context *ctx = decoding_context(3, UNIT);
    for (int i = 0; i < SAMPLES; i++) {
        const int in_fd = memory_file(samples[i].in.data, samples[i].in.size);
        const int out_fd = memory_file(NULL, 0);
        bad_sector = (long)samples[i].in.size / 2;
        const clzip_status status = clzip_decompress_fd(ctx, in_fd, out_fd);
        bad_sector = LONG_MAX;
        assert_int_equal(errno, EIO);
        const struct outcome got = {status, file_contents(out_fd)};
        assert_between(got.out.size, samples[i].data.size * 2 / 5, samples[i].data.size * 3 / 5);
        assert_outcome(got, CLZIP_ERROR_READ, blob_of(samples[i].data.data, got.out.size));
        close(in_fd);
    }
    clzip_context_free(ctx);
}

struct watch {
    uint64_t in_bytes, out_bytes, cancel_at;
    unsigned calls, idle_calls;
    bool went_back;
};

/* Cancels on the third call that has seen cancel_at bytes. */
static int watch(void *user, uint64_t in_bytes, uint64_t out_bytes, int on_device)
{
    struct watch *seen = user;
    seen->went_back |= on_device || in_bytes < seen->in_bytes || out_bytes < seen->out_bytes;
    seen->in_bytes = in_bytes;
    seen->out_bytes = out_bytes;
    seen->calls++;
    return out_bytes >= seen->cancel_at && ++seen->idle_calls == 3;
}

static void progress_is_reported_and_can_cancel(void **state)
{
    (void)state;
    clzip_context *ctx = decoding_context(3, UNIT);
    for (int i = RESTARTED; i <= LONG; i += LONG) {
        struct watch seen = {.cancel_at = UINT64_MAX};
        assert_ok(clzip_set_progress(ctx, watch, &seen));
        assert_outcome(decode_by(BY_FILE, ctx, samples[i].in, 0, 0), CLZIP_OK, samples[i].data);
        assert_true(seen.calls > 10 && !seen.went_back);
        assert_int_equal(seen.in_bytes, samples[i].in.size);
        assert_int_equal(seen.out_bytes, samples[i].data.size);

        seen = (struct watch){.cancel_at = 20 * UNIT};
        const struct outcome got = decode_by(BY_FILE, ctx, samples[i].in, 0, 0);
        assert_between(got.out.size, 1, 50 * UNIT);
        assert_outcome(got, CLZIP_ERROR_CANCELLED, blob_of(samples[i].data.data, got.out.size));
    }
    clzip_context_free(ctx);
}

/* As with a log that is still being written. The pipe is never closed. */
static void stalled_input_is_decoded_as_far_as_it_goes(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        const struct sample *sample = &samples[i % 2];
        const struct blob start = blob_of(sample->in.data, 15 * UNIT);
        const struct verdict verdict = ask_zlib(start, false, MIB);
        clzip_context *ctx = decoding_context(3, i < 2 ? UNIT : 0);
        struct watch seen = {.cancel_at = verdict.out.size};
        assert_ok(clzip_set_progress(ctx, watch, &seen));
        int ends[2];
        assert_ok(pipe2(ends, O_NONBLOCK));
        assert_true(clz_write_all(ends[1], start.data, start.size));
        const int out_fd = memory_file(NULL, 0);
        const clzip_status status = clzip_decompress_fd(ctx, ends[0], out_fd);
        assert_outcome((struct outcome){status, file_contents(out_fd)}, CLZIP_ERROR_CANCELLED,
                       verdict.out);
        close(ends[0]);
        close(ends[1]);
        free(verdict.out.data);
        clzip_context_free(ctx);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(threads_are_optional),
        cmocka_unit_test(small_input_needs_no_thread_and_no_zlib),
        cmocka_unit_test(memory_stays_under_the_cap),
        cmocka_unit_test(write_errors_keep_their_cause),
        cmocka_unit_test(a_read_error_leaves_what_came_before),
        cmocka_unit_test(progress_is_reported_and_can_cancel),
        cmocka_unit_test(stalled_input_is_decoded_as_far_as_it_goes),
    };
    return cmocka_run_group_tests(tests, make_samples, free_samples);
}

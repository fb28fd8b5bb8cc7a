/* Descriptors: progress and cancelling, stalls, errors, and files that change as they are read. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "common.h"
#include "pipeline/io.h"
#include "pipeline/pipeline.h"

/* More than two threads can have in flight. */
#define LONG (12 * MIB)

/* Progress callbacks may run on any thread, so they only take notes. */
struct run {
    clzip_context *ctx;
    struct bytes in;
    int in_fd, out_fd;
    unsigned calls;
    uint64_t in_bytes, out_bytes;
    bool backwards;
};

static int note(void *user, uint64_t in_bytes, uint64_t out_bytes, int on_device)
{
    struct run *run = user;
    run->backwards |= in_bytes < run->in_bytes || out_bytes < run->out_bytes;
    run->in_bytes = in_bytes;
    run->out_bytes = out_bytes;
    run->calls++;
    return on_device;
}

static clzip_status compress_with(struct run *run, clzip_progress_fn progress)
{
    assert_ok(clzip_set_progress(run->ctx, progress, run));
    return clzip_compress_fd(run->ctx, run->in_fd, run->out_fd);
}

static void assert_output_is(struct run *run, const uint8_t *data, size_t size)
{
    const struct bytes out = file_take(dup(run->out_fd));
    assert_round_trip("output", CLZIP_FORMAT_GZIP, out.data, out.size, data, size);
    free(out.data);
}

static void replace(int *fd, int other)
{
    assert_true(other >= 0);
    close(*fd);
    *fd = other;
}

static void reads_from_the_position_and_reports_progress(void **state)
{
    struct run *run = *state;
    lseek(run->in_fd, 12345, SEEK_SET);
    assert_ok(compress_with(run, note));
    assert_int_equal(lseek(run->in_fd, 0, SEEK_CUR), LONG);
    assert_true(run->calls > 2);
    assert_false(run->backwards);
    assert_int_equal(run->in_bytes, LONG - 12345);
    assert_int_equal(run->out_bytes, lseek(run->out_fd, 0, SEEK_CUR));
    assert_int_equal(run->out_bytes, clzip_get_stat(run->ctx, CLZIP_STAT_OUT_BYTES));
    assert_output_is(run, run->in.data + 12345, LONG - 12345);
}

static int cancel_after_output(void *user, uint64_t in_bytes, uint64_t out_bytes, int on_device)
{
    note(user, in_bytes, out_bytes, on_device);
    return out_bytes > 0;
}

static void cancelling_stops_at_once(void **state)
{
    struct run *run = *state;
    assert_int_equal(compress_with(run, cancel_after_output), CLZIP_ERROR_CANCELLED);
    assert_int_equal(run->calls, 1);
    assert_int_equal(lseek(run->out_fd, 0, SEEK_CUR), run->out_bytes);
    assert_true(run->in_bytes < LONG);

    lseek(run->in_fd, LONG - 100, SEEK_SET);
    replace(&run->out_fd, file_with((struct bytes){0}));
    assert_ok(compress_with(run, NULL));
    assert_output_is(run, run->in.data + LONG - 100, 100);
}

/* Makes the input a pipe that holds a chunk and a bit, and returns its other end. */
static int stall_input(struct run *run)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    set_option(run->ctx, BLOCK_SIZE, 32 * KIB);
    assert_true(clz_write_all(ends[1], run->in.data, 40 * KIB));
    replace(&run->in_fd, ends[0]);
    return ends[1];
}

static void a_stalled_pipe_gives_whole_chunks_and_can_be_cancelled(void **state)
{
    struct run *run = *state;
    const int other_end = stall_input(run);
    assert_int_equal(compress_with(run, cancel_after_output), CLZIP_ERROR_CANCELLED);
    assert_int_equal(run->in_bytes, 32 * KIB);
    assert_string_equal(clzip_get_text(run->ctx, CLZIP_TEXT_LIMIT), "input");
    close(other_end);
}

static void *trickle(void *argument)
{
    const int *fd = argument;
    for (int i = 0; i < 3000 && clz_write_all(*fd, "x", 1); i++)
        usleep(10000);
    close(*fd);
    return NULL;
}

static void a_pipe_that_trickles_is_treated_alike(void **state)
{
    struct run *run = *state;
    int other_end = stall_input(run);
    pthread_t feeder;
    assert_int_equal(pthread_create(&feeder, NULL, trickle, &other_end), 0);
    assert_int_equal(compress_with(run, cancel_after_output), CLZIP_ERROR_CANCELLED);
    assert_int_equal(run->in_bytes, 32 * KIB);
    replace(&run->in_fd, file_with((struct bytes){0}));
    pthread_join(feeder, NULL);
}

static void a_write_error_is_noticed_during_a_stall(void **state)
{
    struct run *run = *state;
    const int other_end = stall_input(run);
    replace(&run->out_fd, open("/dev/full", O_WRONLY));
    assert_int_equal(compress_with(run, NULL), CLZIP_ERROR_WRITE);
    assert_int_equal(errno, ENOSPC);
    assert_non_null(strstr(clzip_get_text(run->ctx, CLZIP_TEXT_ERROR), strerror(ENOSPC)));
    close(other_end);
}

static void a_closed_pipe_gives_epipe_and_no_signal(void **state)
{
    struct run *run = *state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    replace(&run->out_fd, ends[1]);
    signal(SIGPIPE, SIG_DFL);
    for (int small = 0; small < 2; small++) { /* on the writer's thread, then on this one */
        lseek(run->in_fd, small ? LONG - 100 : 0, SEEK_SET);
        errno = 0;
        assert_int_equal(clzip_compress_fd(small ? NULL : run->ctx, run->in_fd, run->out_fd),
                         CLZIP_ERROR_WRITE);
        assert_int_equal(errno, EPIPE);
    }
}

static void *copy_slowly(void *argument)
{
    const int *fds = argument;
    uint8_t buffer[5000];
    for (ssize_t size; (size = clz_read_some(fds[0], buffer, sizeof buffer)) > 0;)
        clz_write_all(fds[1], buffer, (size_t)size);
    return NULL;
}

static void output_may_be_non_blocking(void **state)
{
    struct run *run = *state;
    int ends[2];
    pthread_t copier;
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    int fds[] = {ends[0], run->out_fd};
    assert_int_equal(pthread_create(&copier, NULL, copy_slowly, fds), 0);
    assert_ok(clzip_compress_fd(run->ctx, run->in_fd, ends[1]));
    close(ends[1]);
    pthread_join(copier, NULL);
    close(ends[0]);
    assert_output_is(run, run->in.data, LONG);
}

static int write_only_twin(int fd)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return open(path, O_WRONLY);
}

static void read_errors_keep_their_errno(void **state)
{
    struct run *run = *state;
    replace(&run->in_fd, write_only_twin(run->in_fd));
    assert_int_equal(compress_with(run, NULL), CLZIP_ERROR_READ);
    assert_int_equal(errno, EBADF);
    replace(&run->in_fd, open("/", O_RDONLY));
    assert_int_equal(compress_with(run, NULL), CLZIP_ERROR_READ);
    assert_int_equal(errno, EISDIR);
    assert_int_equal(lseek(run->out_fd, 0, SEEK_END), 0);
    assert_int_equal(clzip_compress_fd(run->ctx, -1, run->out_fd), CLZIP_ERROR_ARGUMENT);
    assert_int_equal(clzip_compress_fd(run->ctx, run->in_fd, -1), CLZIP_ERROR_ARGUMENT);
}

static int shrink(void *user, uint64_t in_bytes, uint64_t out_bytes, int on_device)
{
    const struct run *run = user;
    note(user, in_bytes, out_bytes, on_device);
    return run->calls == 1 && ftruncate(run->in_fd, (off_t)run->in.size) != 0;
}

static void a_file_that_shrinks_is_an_error(void **state)
{
    struct run *run = *state;
    for (int i = 0; i < 3; i++) { /* seen by a worker, by the reader, and with no shared reads */
        replace(&run->in_fd, file_with((struct bytes){run->in.data, LONG}));
        set_option(run->ctx, RSYNCABLE, i == 2);
        run->in.size = i ? LONG - 1 : LONG - 2 * CHUNK;
        run->calls = 0;
        assert_int_equal(compress_with(run, shrink), CLZIP_ERROR_INPUT_CHANGED);
    }
}

static int grow(void *user, uint64_t in_bytes, uint64_t out_bytes, int on_device)
{
    const struct run *run = user;
    note(user, in_bytes, out_bytes, on_device);
    return run->calls == 1 && pwrite(run->in_fd, run->in.data + LONG - MIB, MIB, LONG - MIB) != MIB;
}

static void a_file_that_grows_is_read_to_its_end(void **state)
{
    struct run *run = *state;
    assert_int_equal(ftruncate(run->in_fd, LONG - MIB), 0);
    assert_ok(compress_with(run, grow));
    assert_output_is(run, run->in.data, LONG);
}

static int overwrite(void *user, uint64_t in_bytes, uint64_t out_bytes, int on_device)
{
    const struct run *run = user;
    note(user, in_bytes, out_bytes, on_device);
    return pwrite(run->in_fd, run->in.data + run->calls, 3 * MIB, 0) != 3 * MIB;
}

/* If two batches saw other bytes where they meet, matches would decode to the wrong data. */
static void a_file_that_is_overwritten_gives_a_valid_stream(void **state)
{
    struct run *run = *state;
    set_option(run->ctx, LEVEL, 1);
    set_option(run->ctx, THREADS, 1);
    assert_int_equal(ftruncate(run->in_fd, 3 * MIB), 0);
    assert_ok(compress_with(run, overwrite));
    lseek(run->out_fd, 0, SEEK_SET);
    gzFile file = gzdopen(dup(run->out_fd), "rb");
    assert_int_equal(gzread(file, run->in.data, LONG), 3 * MIB);
    assert_int_equal(gzclose(file), Z_OK);
}

static void a_file_without_a_size_is_read_whole(void **state)
{
    struct run *run = *state;
    uint8_t expected[4096];
    replace(&run->in_fd, open("/proc/self/cmdline", O_RDONLY));
    const ssize_t size = clz_pread_all(run->in_fd, expected, sizeof expected, 0);
    assert_in_range(size, 1, sizeof expected - 1);
    assert_ok(compress_with(run, NULL));
    assert_output_is(run, expected, (size_t)size);
}

static clzip_status keep_result(void *user, const struct clz_member_result *result)
{
    *(struct clz_member_result *)user = *result;
    return CLZIP_OK;
}

/* As in a zip archive: each descriptor is closed at once, and one of them cannot be read. */
static void members_are_done_with_their_files_and_fail_alone(void **state)
{
    static const size_t sizes[] = {2 * MIB, 0, 3 * MIB, 100, 6 * MIB};
    const struct run *run = *state;
    struct clz_member_result results[COUNT(sizes)];
    struct clz_sink sinks[COUNT(sizes)];
    struct clz_pipeline *pipeline = NULL;
    assert_ok(clz_pipeline_open(run->ctx, CLZ_UNKNOWN_SIZE, false, &pipeline));
    for (size_t i = 0; i < COUNT(sizes); i++) {
        int fd = file_with((struct bytes){run->in.data, sizes[i]});
        if (i == 2)
            replace(&fd, write_only_twin(fd));
        sinks[i] = (struct clz_sink){NULL, support_alloc(LONG), LONG, keep_result, &results[i]};
        const struct clz_stream stream = {.format = CLZIP_FORMAT_RAW, .crc = true};
        assert_ok(clz_pipeline_begin(pipeline, &stream, &sinks[i]));
        assert_int_equal(clz_pipeline_end_with_fd(pipeline, fd, false),
                         i == 2 ? CLZIP_ERROR_READ : CLZIP_OK);
        close(fd);
    }
    assert_ok(clz_pipeline_close(pipeline));
    for (size_t i = 0; i < COUNT(sizes); i++) {
        assert_int_equal(results[i].status, i == 2 ? CLZIP_ERROR_READ : CLZIP_OK);
        if (i != 2) {
            assert_int_equal(results[i].check, crc32(0, run->in.data, sizes[i]));
            assert_round_trip("member", CLZIP_FORMAT_RAW, sinks[i].buffer, results[i].out_bytes,
                              run->in.data, sizes[i]);
        }
        free(sinks[i].buffer);
    }
}

static int set_up(void **state)
{
    static struct run run;
    run = (struct run){.ctx = context_new(0, CLZIP_FORMAT_GZIP, 2),
                       .in = {support_alloc(LONG), LONG}};
    data_fill(&(struct rng){1}, DATA_TEXT, run.in.data, 100003);
    for (size_t size = 100003; size < LONG; size *= 2)
        memcpy(run.in.data + size, run.in.data, size < LONG - size ? size : LONG - size);
    run.in_fd = file_with(run.in);
    run.out_fd = file_with((struct bytes){0});
    *state = &run;
    return 0;
}

static int tear_down(void **state)
{
    struct run *run = *state;
    close(run->in_fd);
    close(run->out_fd);
    free(run->in.data);
    clzip_context_free(run->ctx);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(reads_from_the_position_and_reports_progress),
        TEST(cancelling_stops_at_once),
        TEST(a_stalled_pipe_gives_whole_chunks_and_can_be_cancelled),
        TEST(a_pipe_that_trickles_is_treated_alike),
        TEST(a_write_error_is_noticed_during_a_stall),
        TEST(a_closed_pipe_gives_epipe_and_no_signal),
        TEST(output_may_be_non_blocking),
        TEST(read_errors_keep_their_errno),
        TEST(a_file_that_shrinks_is_an_error),
        TEST(a_file_that_grows_is_read_to_its_end),
        TEST(a_file_that_is_overwritten_gives_a_valid_stream),
        TEST(a_file_without_a_size_is_read_whole),
        TEST(members_are_done_with_their_files_and_fail_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

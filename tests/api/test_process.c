/* What takes a whole process to see, and is beyond sanitizers: fork, peak memory, and 4 GiB. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include "common.h"

/* Returns the child's peak memory. A child that hangs is killed by its alarm. */
static size_t assert_child_succeeds(pid_t child)
{
    int status = -1;
    struct rusage usage;
    assert_int_equal(wait4(child, &status, 0, &usage), child);
    assert_int_equal(status, 0);
    return (size_t)usage.ru_maxrss * KIB;
}

static pid_t start_child(void)
{
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1); /* or a failure would go on to the next test */
        alarm(120);
    }
    return child;
}

static size_t peak_memory(int in_fd, int level, unsigned threads, size_t cap)
{
    const pid_t child = start_child();
    if (child == 0) {
        clzip_context *ctx = context_new(level, CLZIP_FORMAT_GZIP, threads);
        set_option(ctx, MEMORY, cap);
        set_option(ctx, VERIFY, 1);
        lseek(in_fd, 0, SEEK_SET);
        _exit(clzip_compress_fd(ctx, in_fd, open("/dev/null", O_WRONLY)));
    }
    return assert_child_succeeds(child);
}

static void memory_stays_within_its_cap(void **state)
{
    (void)state;
    const int fd = file_with((struct bytes){0});
    const size_t idle = peak_memory(fd, 0, 1, 0);
    const struct bytes piece = bytes_new(1, DATA_MIXED, MIB);
    for (int i = 0; i < 40; i++)
        assert_int_equal(write(fd, piece.data, MIB), MIB);
    free(piece.data);

    assert_in_range(peak_memory(fd, 1, 64, 16 * MIB), 0, idle + 16 * MIB);
    assert_in_range(peak_memory(fd, 1, 64, 40 * MIB), 0, idle + 40 * MIB);
    assert_int_equal(ftruncate(fd, 3 * MIB), 0);
    assert_in_range(peak_memory(fd, 10, 64, 16 * MIB), 0, idle + 16 * MIB);
    assert_in_range(peak_memory(fd, 10, 64, 48 * MIB), 0, idle + 48 * MIB);
    assert_in_range(peak_memory(fd, 10, 4, 0), 0, idle + (32 + 4 * 16) * MIB);
    close(fd);
}

static void a_child_can_use_what_it_inherits(void **state)
{
    (void)state;
    const struct bytes in = bytes_new(2, DATA_TEXT, 3 * MIB);
    clzip_context *ctx = context_new(1, CLZIP_FORMAT_GZIP, 3);
    clzip_context *only_freed = context_new(1, CLZIP_FORMAT_GZIP, 3);
    const struct bytes expected = pack_memory(ctx, in);
    assert_same_bytes("parent", expected, pack_memory(only_freed, in));
    clzip_encoder *encoder = NULL;
    struct bytes streamed = {0};
    assert_ok(clzip_encoder_new(ctx, &encoder));
    encode(encoder, in, CLZIP_FLUSH_NONE, MIB, &streamed);

    const pid_t child = start_child();
    if (child == 0) {
        clzip_context_free(only_freed);
        assert_same_bytes("child", expected, pack_memory(ctx, in));
        assert_true(process_status("Threads:") > 1);
        clzip_context_free(ctx);

        /* The stream that was under way is lost to the child, but the encoder is not. */
        int done = 0;
        assert_int_equal(clzip_encoder_run(encoder, &(clzip_cursor){0}, CLZIP_FLUSH_FINISH, &done),
                         CLZIP_ERROR_ARGUMENT);
        assert_ok(clzip_encoder_reset(encoder));
        streamed.size = 0;
        encode(encoder, in, CLZIP_FLUSH_FINISH, MIB, &streamed);
        assert_same_bytes("child's encoder", expected, streamed);
        clzip_encoder_free(encoder);
        _exit(0);
    }
    assert_child_succeeds(child);
    encode(encoder, (struct bytes){0}, CLZIP_FLUSH_FINISH, MIB, &streamed);
    assert_same_bytes("parent's encoder", expected, streamed);
    clzip_encoder_free(encoder);
    clzip_context_free(only_freed);
    clzip_context_free(ctx);
    assert_int_equal(process_status("Threads:"), 1);
    free(expected.data);
    free(in.data);
}

/* Input and output both pass 4 GiB. zlib checks the CRC and the length, and the marks the rest. */
static void a_stream_past_4_gib(void **state)
{
    (void)state;
    const uint64_t size = ((uint64_t)4 << 30) + 5 * MIB + 3;
    const uint64_t marks[] = {3, ((uint64_t)4 << 30) - 1, ((uint64_t)4 << 30) + 2 * MIB, size - 1};
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t child = start_child();
    if (child == 0) {
        const int fd = fileno(tmpfile()); /* sparse, so it takes no space */
        for (size_t i = 0; i < COUNT(marks); i++)
            assert_int_equal(pwrite(fd, "x", 1, (off_t)marks[i]), 1);
        clzip_context *ctx = context_new(0, CLZIP_FORMAT_GZIP, 2);
        assert_ok(clzip_compress_fd(ctx, fd, ends[1]));
        assert_true(clzip_get_stat(ctx, CLZIP_STAT_IN_BYTES) == size);
        assert_true(clzip_get_stat(ctx, CLZIP_STAT_OUT_BYTES) > size);
        _exit(0);
    }
    close(ends[1]);
    gzFile file = gzdopen(ends[0], "rb");
    gzbuffer(file, CHUNK / 2);
    uint8_t *buffer = support_alloc(CHUNK);
    uint64_t total = 0;
    size_t found = 0;
    for (int got; (got = gzread(file, buffer, CHUNK)) > 0; total += (uint64_t)got) {
        const uint8_t *mark = memchr(buffer, 'x', (size_t)got);
        if (mark)
            assert_true(found < COUNT(marks) && total + (mark - buffer) == marks[found++]);
    }
    int error = Z_OK;
    gzerror(file, &error);
    assert_int_equal(error, Z_OK);
    assert_int_equal(gzclose(file), Z_OK);
    assert_true(total == size);
    assert_int_equal(found, COUNT(marks));
    assert_in_range(assert_child_succeeds(child), 0, 128 * MIB);
    free(buffer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_stays_within_its_cap),
        cmocka_unit_test(a_child_can_use_what_it_inherits),
        cmocka_unit_test(a_stream_past_4_gib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

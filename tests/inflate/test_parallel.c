/* Tasks must do the work where they can, and must never change the result where they cannot. */
#include <libdeflate.h>
#include <spawn.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "checks.h"

enum { UNIT = 1024, SENTINEL_BYTES = 325 };

/* The input that libdeflate was offered, by way of the linker. */
static atomic_size_t offered_bytes;
__typeof__(libdeflate_deflate_decompress_ex) __real_libdeflate_deflate_decompress_ex,
    __wrap_libdeflate_deflate_decompress_ex;

enum libdeflate_result __wrap_libdeflate_deflate_decompress_ex(struct libdeflate_decompressor *d,
                                                               const void *in, size_t in_size,
                                                               void *out, size_t room, size_t *used,
                                                               size_t *made)
{
    offered_bytes += in_size;
    return __real_libdeflate_deflate_decompress_ex(d, in, in_size, out, room, used, made);
}

/* Decodes in every way, and requires that tasks gave at least `percent` of a buffer and a file.
 * A pipe's share depends on how fast it is fed. */
static void assert_shared(size_t unit, struct blob in, struct blob want, unsigned percent)
{
    for (unsigned threads = 1; threads <= 4; threads += 3) {
        clzip_context *ctx = decoding_context(threads, unit);
        for (enum way way = threads > 1 ? BY_BUFFER : BY_FILE; way <= BY_PIPE; way++) {
            const uint64_t before = adopted_bytes(ctx);
            assert_outcome(decode_by(way, ctx, in, want.size, 30011), CLZIP_OK, want);
            if (way != BY_PIPE && 100 * (adopted_bytes(ctx) - before) < percent * want.size)
                fail_msg("way %d, %u threads: tasks gave %zu of %zu bytes", way, threads,
                         (size_t)(adopted_bytes(ctx) - before), want.size);
        }
        clzip_context_free(ctx);
    }
}

static struct blob gzip_around(struct blob body, struct blob data)
{
    struct blob made = {0};
    put_text(&made, "\x1f\x8b\x08\0\0\0\0\0\0\3");
    put(&made, body.data, body.size);
    put_number(&made, crc32(0, data.data, (uInt)data.size), 4);
    put_number(&made, data.size, 4);
    return made;
}

static void restarts_are_decoded_by_tasks(void **state)
{
    (void)state;
    for (enum data_kind kind = 0; kind < DATA_KINDS; kind++) {
        const struct blob data = blob_new(kind, kind, 400 * UNIT + 1);
        for (size_t piece = UNIT / 4; piece <= 16 * UNIT; piece *= 8) {
            const struct blob in = packed(kind % 2 ? AS_ZLIB : AS_GZIP, 1, data, piece);
            assert_shared(UNIT, in, data, 100);
            free(in.data);
        }
        free(data.data);
    }
}

static void small_members_are_decoded_by_tasks(void **state)
{
    (void)state;
    const struct blob data = blob_new(1, DATA_MIXED, 500 * UNIT);
    struct rng rng = {1};
    struct blob in = {0};
    for (size_t at = 0, size; at < data.size; at += size) {
        size = rng_below(&rng, 4) ? rng_below(&rng, 3 * UNIT) : 0;
        size = size < data.size - at ? size : data.size - at;
        put_stream(&in, AS_GZIP, 1, data.data + at, size, rng_below(&rng, 2) * UNIT);
    }
    assert_shared(UNIT, in, data, 90);
    free(in.data);
    free(data.data);
}

static void our_own_output_is_decoded_by_tasks(void **state)
{
    (void)state;
    struct blob data = blob_new(2, DATA_MIXED, 2 * RESTART + 100 * KIB);
    data_fill(&(struct rng){3}, DATA_NOISE, data.data + RESTART, RESTART);
    for (int variant = 0; variant < 4; variant++) {
        clzip_context *ctx =
            context_new(1, variant == 3 ? CLZIP_FORMAT_BGZF : CLZIP_FORMAT_GZIP, 2);
        set_option(ctx, INDEPENDENT, variant == 1);
        set_option(ctx, BLOCK_SIZE, variant == 1 ? 32 * KIB : 0);
        set_option(ctx, RSYNCABLE, variant == 2);
        const struct bytes in = pack_memory(ctx, (struct bytes){data.data, data.size});
        assert_shared(0, blob_of(in.data, in.size), data, 99);
        free(in.data);
        clzip_context_free(ctx);
    }
    free(data.data);
}

/* What a shell command makes of this input. */
static struct blob filtered(const char *command, struct blob in)
{
    const int in_fd = memory_file(in.data, in.size);
    const int out_fd = memory_file(NULL, 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in_fd, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out_fd, STDOUT_FILENO);
    char *const arguments[] = {"bash", "-o", "pipefail", "-c", (char *)command, NULL};
    pid_t child;
    int status;
    assert_ok(posix_spawnp(&child, "bash", &actions, NULL, arguments, environ));
    assert_int_equal(waitpid(child, &status, 0), child);
    posix_spawn_file_actions_destroy(&actions);
    close(in_fd);
    const struct blob out = file_contents(out_fd);
    assert_true(WIFEXITED(status));
    if (WEXITSTATUS(status) == 127 && !getenv("CI")) {
        free(out.data);
        return (struct blob){0};
    }
    assert_int_equal(WEXITSTATUS(status), 0);
    return out;
}

struct tool {
    const char *command;
    unsigned percent;
};

static void another_programs_output_is_read(void **state)
{
    const struct tool *tool = *state;
    const struct blob data = blob_new(4, DATA_TEXT, 2 * MIB);
    const struct blob in = filtered(tool->command, data);
    if (in.data)
        assert_shared(16 * KIB, in, data, tool->percent);
    free(data.data);
    if (!in.size)
        skip();
    free(in.data);
}

/* Two sync flushes look like a restart, but what follows them still refers back. */
static void pieces_that_need_history_get_it(void **state)
{
    (void)state;
    const struct blob data = blob_new(5, DATA_TEXT, 600 * UNIT);
    struct rng rng = {5};
    struct blob in = {0};
    z_stream zlib = {0};
    assert_ok(deflateInit2(&zlib, 6, Z_DEFLATED, AS_GZIP, 8, 0));
    for (size_t at = 0; at < data.size; at += 5 * UNIT) {
        const int flush = rng_below(&rng, 3) ? Z_FULL_FLUSH : Z_SYNC_FLUSH;
        put_deflated(&in, &zlib, data.data + at, 5 * UNIT, flush);
        put_stored(&in, NULL, 0, false);
    }
    put_deflated(&in, &zlib, NULL, 0, Z_FINISH);
    deflateEnd(&zlib);
    assert_shared(UNIT, in, data, 40);
    free(in.data);
    free(data.data);
}

static void tasks_resume_after_an_oversized_piece(void **state)
{
    (void)state;
    for (int expands = 0; expands < 2; expands++) {
        const struct blob data = blob_new(6, DATA_NOISE, 1000 * UNIT);
        memset(data.data + 200 * UNIT, 0, expands ? 200 * UNIT : 0);
        struct blob in = {0};
        z_stream zlib = {0};
        assert_ok(deflateInit2(&zlib, 1, Z_DEFLATED, AS_ZLIB, 8, 0));
        for (size_t at = 0, size; at < data.size; at += size) {
            size = at == 200 * UNIT ? 200 * UNIT : 8 * UNIT;
            put_deflated(&in, &zlib, data.data + at, size, Z_FULL_FLUSH);
            put_stored(&in, NULL, 0, false);
        }
        put_deflated(&in, &zlib, NULL, 0, Z_FINISH);
        deflateEnd(&zlib);
        assert_shared(UNIT, in, data, 80);
        free(in.data);
        free(data.data);
    }
}

/* A marker in a stored block, which ends at every distance up to and past the end of what a task
 * appends. Raw deflate has no checksum to catch a mistake. */
static void a_stored_block_cannot_swallow_the_sentinel(void **state)
{
    (void)state;
    clzip_context *ctx = decoding_context(2, 64);
    set_option(ctx, FORMAT, CLZIP_FORMAT_RAW);
    const struct blob data = blob_new(7, DATA_NOISE, 600);
    memcpy(data.data + 200, MARKER, MARKER_BYTES);
    for (int final = 0; final < 2; final++) {
        for (size_t after = 0; after < SENTINEL_BYTES + 10; after++) {
            const struct blob want = blob_of(data.data, 200 + MARKER_BYTES + after);
            struct blob in = {0};
            put_stored(&in, want.data, want.size, final);
            if (!final)
                put_stored(&in, NULL, 0, true);
            assert_outcome(decode_by(BY_FILE, ctx, in, 0, 0), CLZIP_OK, want);
            free(in.data);
        }
    }
    free(data.data);
    clzip_context_free(ctx);
}

/* Stored data that is itself a valid stream: tasks succeed on it, and must be ignored. */
static void streams_inside_stored_data_do_not_mislead(void **state)
{
    (void)state;
    const struct blob text = blob_new(8, DATA_TEXT, 300 * UNIT);
    struct blob inner = packed(AS_GZIP, 1, text, 2 * UNIT);
    for (size_t at = 0; at < text.size; at += UNIT)
        put_stream(&inner, AS_GZIP, 1, text.data + at, UNIT, 0);

    struct blob in = packed(AS_GZIP, 0, inner, 0);
    assert_shared(UNIT, in, inner, 0);
    in.size = 0;
    put_stream(&in, AS_GZIP, 0, inner.data, inner.size, 16 * UNIT);
    assert_shared(UNIT, in, inner, 0);
    in.size = 0;
    for (size_t at = 0, size = 3 * UNIT; at < inner.size; at += size)
        put_stream(&in, AS_GZIP, 0, inner.data + at,
                   at + size < inner.size ? size : inner.size - at, 0);
    assert_shared(UNIT, in, inner, 0);
    free(in.data);
    free(inner.data);
    free(text.data);
}

/* As in a tar of .gz files, whose headers must not break up the real pieces. */
static void headers_inside_one_member_cost_nothing(void **state)
{
    (void)state;
    const struct blob noise = blob_new(9, DATA_NOISE, 300 * UNIT);
    struct blob inner = {0};
    for (size_t at = 0; at < noise.size; at += UNIT)
        put_stream(&inner, AS_GZIP, 1, noise.data + at, UNIT, 0);
    const struct blob in = packed(AS_GZIP, 0, inner, 16 * UNIT);
    assert_shared(UNIT, in, inner, 100);
    free(in.data);
    free(inner.data);
    free(noise.data);
}

static void false_markers_cost_linear_work(void **state)
{
    (void)state;
    /* Each is followed by the start of a stored block that runs far on. */
    struct blob data = {0};
    while (data.size < 2 * MIB)
        put_text(&data, MARKER "\0\xf0\xff\x0f\0");
    struct blob body = {0};
    for (size_t at = 0; at < data.size; at += 50000)
        put_stored(&body, data.data + at, at + 50000 < data.size ? 50000 : data.size - at, false);
    put_stored(&body, NULL, 0, true);
    const struct blob in = gzip_around(body, data);

    clzip_context *ctx = decoding_context(3, 0);
    for (enum way way = BY_BUFFER; way <= BY_FILE; way++) {
        offered_bytes = 0;
        assert_outcome(decode_by(way, ctx, in, data.size, 0), CLZIP_OK, data);
        assert_between(offered_bytes, 1, 2 * in.size);
    }
    clzip_context_free(ctx);
    free(in.data);
    free(body.data);
    free(data.data);
}

static void damage_anywhere_is_judged_as_by_zlib(void **state)
{
    (void)state;
    const struct blob data = blob_new(10, DATA_MIXED, 60 * KIB);
    struct blob in = packed(AS_GZIP, 1, blob_of(data.data, 30 * KIB), KIB);
    for (size_t at = 30 * KIB; at < data.size; at += KIB)
        put_stream(&in, AS_GZIP, 1, data.data + at, KIB, 0);
    clzip_context *ctx = decoding_context(3, 128);
    struct rng rng = {10};
    for (int round = 0; round < 150; round++) {
        const size_t at = rng_below(&rng, in.size);
        const uint8_t flip = (uint8_t)(1 << rng_below(&rng, 8));
        const struct blob damaged = blob_of(in.data, round % 4 ? in.size : at);
        in.data[at] ^= flip;
        const struct verdict verdict = ask_zlib(damaged, false, MIB);
        const struct outcome got = decode_by(round % 3, ctx, damaged, MIB, 500);
        const char *complaint = disagreement(&verdict, &got);
        if (complaint || (verdict.kind == UNDECIDED && got.status == CLZIP_OK))
            fail_msg("round %d: %s", round, complaint ? complaint : "accepted");
        in.data[at] ^= flip;
        free(got.out.data);
        free(verdict.out.data);
    }
    clzip_context_free(ctx);
    free(in.data);
    free(data.data);
}

static void a_full_buffer_stops_the_tasks(void **state)
{
    (void)state;
    const struct blob data = blob_new(11, DATA_TEXT, 200 * UNIT);
    const struct blob in = packed(AS_GZIP, 1, data, 4 * UNIT);
    clzip_context *ctx = decoding_context(4, UNIT);
    const size_t capacities[] = {0, 40 * UNIT - 1, 40 * UNIT, 40 * UNIT + 1, data.size - 1};
    for (size_t i = 0; i < COUNT(capacities); i++)
        assert_outcome(decode_by(BY_BUFFER, ctx, in, capacities[i], 0), CLZIP_ERROR_OUTPUT_FULL,
                       blob_of(data.data, capacities[i]));
    clzip_context_free(ctx);
    free(in.data);
    free(data.data);
}

/* Up to one slab, one whole member, and several laps of the ring. */
static void ordinary_streams_of_every_size_are_read(void **state)
{
    (void)state;
    for (size_t size = 1; size < 2000 * UNIT; size = size * 5 / 2 + 1) {
        const struct blob data = blob_new(size, DATA_MIXED, size);
        const struct blob in = packed(size % 2 ? AS_GZIP : AS_ZLIB, 1, data, 0);
        assert_shared(UNIT, in, data, 0);
        free(in.data);
        free(data.data);
    }
}

#define TOOL(command, percent)                                                                     \
    {                                                                                              \
        .name = (command), .test_func = another_programs_output_is_read,                           \
        .initial_state = &(struct tool)                                                            \
        {                                                                                          \
            command, percent                                                                       \
        }                                                                                          \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(restarts_are_decoded_by_tasks),
        cmocka_unit_test(small_members_are_decoded_by_tasks),
        cmocka_unit_test(our_own_output_is_decoded_by_tasks),
        cmocka_unit_test(pieces_that_need_history_get_it),
        cmocka_unit_test(tasks_resume_after_an_oversized_piece),
        cmocka_unit_test(a_stored_block_cannot_swallow_the_sentinel),
        cmocka_unit_test(streams_inside_stored_data_do_not_mislead),
        cmocka_unit_test(headers_inside_one_member_cost_nothing),
        cmocka_unit_test(false_markers_cost_linear_work),
        cmocka_unit_test(damage_anywhere_is_judged_as_by_zlib),
        cmocka_unit_test(a_full_buffer_stops_the_tasks),
        cmocka_unit_test(ordinary_streams_of_every_size_are_read),
        TOOL("gzip -1", 0),
        TOOL("pigz -1", 0),
        TOOL("pigz -1 -i", 100),
        TOOL("pigz -1 -i -b 32 --zlib", 100),
        TOOL("pigz -1 -i --zip", 100),
        TOOL("bgzip -l 1", 95),
        TOOL("zip -1q - -", 0),
        TOOL("zip -1q - - | cat", 0),
        TOOL("zip -0q - /dev/stdin | cat", 0),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

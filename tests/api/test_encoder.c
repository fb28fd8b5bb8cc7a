/* The streaming encoder: slices, flushes, resets and calls out of order. */
#include <string.h>

#include "common.h"

static const struct bytes nothing;

/* The context is freed at once, as an encoder must not need it. */
static clzip_encoder *encoder_from(clzip_context *ctx)
{
    clzip_encoder *encoder = NULL;
    assert_ok(clzip_encoder_new(ctx, &encoder));
    clzip_context_free(ctx);
    return encoder;
}

static void one_byte_at_a_time(void **state)
{
    const struct bytes in = {*state, 5000};
    const struct bytes expected = pack_memory(NULL, in);
    assert_same_bytes("bytewise", expected, pack_encoder(NULL, in, 1));
    free(expected.data);
}

static void flushes_make_all_input_decodable(void **state)
{
    static const size_t steps[] = {0, 1, 100, 0, CHUNK - 101, CHUNK, 40000, 3 * CHUNK + 5, 7};
    uint8_t *data = *state;
    for (int rsyncable = 0; rsyncable < 2; rsyncable++) {
        clzip_context *ctx = context_new(1, CLZIP_FORMAT_RAW, 3);
        set_option(ctx, RSYNCABLE, rsyncable);
        set_option(ctx, VERIFY, 1);
        clzip_encoder *encoder = encoder_from(ctx);
        struct bytes out = {0};
        size_t done = 0;
        for (size_t i = 0; i < COUNT(steps); done += steps[i++]) {
            const clzip_flush flush = i % 3 == 2 ? CLZIP_FLUSH_FULL : CLZIP_FLUSH_SYNC;
            encode(encoder, (struct bytes){data + done, steps[i]}, flush, 3000, &out);
            assert_memory_equal(out.data + out.size - 4, "\0\0\xff\xff", 4);
            assert_inflates_to(out, nothing, (struct bytes){data, done + steps[i]});
        }
        encode(encoder, nothing, CLZIP_FLUSH_FINISH, 3, &out);
        assert_round_trip("flushed", CLZIP_FORMAT_RAW, out.data, out.size, data, done);
        free(out.data);
        clzip_encoder_free(encoder);
    }
}

static void only_a_full_flush_drops_history(void **state)
{
    (void)state;
    const struct bytes noise = bytes_new(1, DATA_NOISE, 5000);
    clzip_encoder *encoder = encoder_from(context_new(6, CLZIP_FORMAT_RAW, 1));
    struct bytes out = {0};
    encode(encoder, noise, CLZIP_FLUSH_SYNC, 100, &out);
    const size_t first = out.size;
    encode(encoder, nothing, CLZIP_FLUSH_SYNC, 100, &out);
    assert_int_equal(out.size, first);
    encode(encoder, noise, CLZIP_FLUSH_SYNC, 100, &out);
    assert_true(out.size < first + 100);

    encode(encoder, nothing, CLZIP_FLUSH_FULL, 100, &out);
    const size_t restart = out.size;
    encode(encoder, noise, CLZIP_FLUSH_FINISH, 100, &out);
    assert_inflates_to((struct bytes){out.data + restart, out.size - restart}, nothing, noise);
    free(out.data);
    free(noise.data);
    clzip_encoder_free(encoder);
}

static void a_flush_ends_a_bgzf_block(void **state)
{
    uint8_t *data = *state;
    clzip_encoder *encoder = encoder_from(context_new(1, CLZIP_FORMAT_BGZF, 2));
    struct bytes out = {0};
    encode(encoder, nothing, CLZIP_FLUSH_SYNC, 100, &out);
    assert_int_equal(out.size, 0);
    encode(encoder, (struct bytes){data, 1000}, CLZIP_FLUSH_SYNC, 100, &out);
    assert_round_trip("first block", CLZIP_FORMAT_GZIP, out.data, out.size, data, 1000);
    encode(encoder, (struct bytes){data + 1000, 99000}, CLZIP_FLUSH_FULL, 1000, &out);
    const size_t blocks = out.size;
    encode(encoder, nothing, CLZIP_FLUSH_FINISH, 100, &out);
    assert_int_equal(out.size, blocks + 28);
    assert_round_trip("all blocks", CLZIP_FORMAT_BGZF, out.data, out.size, data, 100000);
    free(out.data);
    clzip_encoder_free(encoder);
}

static void reset_drops_pending_work_and_keeps_the_dictionary(void **state)
{
    uint8_t *data = *state;
    const struct bytes dictionary = {data + 500, 20000};
    const struct bytes in = {data, 30000};
    clzip_context *ctx = context_new(1, CLZIP_FORMAT_RAW, 3);
    assert_ok(clzip_set_dictionary(ctx, dictionary.data, dictionary.size));
    const struct bytes expected = pack_memory(ctx, in);
    assert_inflates_to(expected, dictionary, in);

    clzip_encoder *encoder = encoder_from(ctx);
    clzip_cursor unread = {.in = data, .in_size = 2 * MIB};
    int done = 0;
    assert_ok(clzip_encoder_run(encoder, &unread, CLZIP_FLUSH_NONE, &done));
    for (int i = 0; i < 2; i++) {
        struct bytes out = {0};
        assert_ok(clzip_encoder_reset(encoder));
        encode(encoder, in, CLZIP_FLUSH_FINISH, 1000, &out);
        assert_same_bytes("after a reset", expected, out);
    }
    assert_ok(clzip_encoder_reset(encoder));
    unread = (clzip_cursor){.in = data, .in_size = 2 * MIB};
    assert_ok(clzip_encoder_run(encoder, &unread, CLZIP_FLUSH_NONE, &done));
    clzip_encoder_free(encoder);
    free(expected.data);
}

static void input_waits_for_room(void **state)
{
    clzip_encoder *encoder = encoder_from(context_new(0, CLZIP_FORMAT_GZIP, 2));
    int done = 1;
    int calls = 0;
    for (; done && calls < 32; calls++) {
        clzip_cursor cursor = {.in = *state, .in_size = MIB};
        assert_ok(clzip_encoder_run(encoder, &cursor, CLZIP_FLUSH_NONE, &done));
        assert_int_equal(done, cursor.in_size == 0);
    }
    assert_false(done);
    clzip_encoder_free(encoder);
}

static void misuse_gets_a_status(void **state)
{
    const clzip_status bad = CLZIP_ERROR_ARGUMENT;
    uint8_t out[100];
    clzip_cursor cursor = {0};
    int done = 0;
    clzip_encoder *encoder = encoder_from(NULL);
    assert_int_equal(clzip_encoder_new(NULL, NULL), bad);
    assert_int_equal(clzip_encoder_reset(NULL), bad);
    assert_int_equal(clzip_encoder_run(NULL, &cursor, CLZIP_FLUSH_NONE, &done), bad);
    assert_int_equal(clzip_encoder_run(encoder, NULL, CLZIP_FLUSH_NONE, &done), bad);
    assert_int_equal(clzip_encoder_run(encoder, &cursor, CLZIP_FLUSH_NONE, NULL), bad);
    assert_int_equal(clzip_encoder_run(encoder, &cursor, (clzip_flush)4, &done), bad);
    assert_int_equal(clzip_encoder_run(encoder, &(clzip_cursor){.in_size = 1}, 0, &done), bad);
    assert_int_equal(clzip_encoder_run(encoder, &(clzip_cursor){.out_size = 1}, 0, &done), bad);

    /* Once finishing has begun there is no more input, and once it is done no more calls. */
    assert_ok(clzip_encoder_run(encoder, &cursor, CLZIP_FLUSH_FINISH, &done));
    assert_false(done);
    cursor = (clzip_cursor){*state, 1, out, sizeof out};
    assert_int_equal(clzip_encoder_run(encoder, &cursor, CLZIP_FLUSH_FINISH, &done), bad);
    cursor.in_size = 0;
    assert_ok(clzip_encoder_run(encoder, &cursor, CLZIP_FLUSH_FINISH, &done));
    assert_true(done);
    assert_round_trip("empty", CLZIP_FORMAT_GZIP, out, sizeof out - cursor.out_size, "", 0);
    assert_int_equal(clzip_encoder_run(encoder, &cursor, CLZIP_FLUSH_FINISH, &done), bad);
    clzip_encoder_free(encoder);
    clzip_encoder_free(NULL);
}

static int set_up(void **state)
{
    *state = data_new(1, DATA_MIXED, 2 * MIB);
    return 0;
}

static int tear_down(void **state)
{
    free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_byte_at_a_time),
        cmocka_unit_test(flushes_make_all_input_decodable),
        cmocka_unit_test(only_a_full_flush_drops_history),
        cmocka_unit_test(a_flush_ends_a_bgzf_block),
        cmocka_unit_test(reset_drops_pending_work_and_keeps_the_dictionary),
        cmocka_unit_test(input_waits_for_room),
        cmocka_unit_test(misuse_gets_a_status),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

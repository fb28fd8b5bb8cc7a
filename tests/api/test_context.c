/* Options, bad arguments, the statuses of a batch, statistics, and the verifier. */
#include <string.h>

#include "common.h"
#include "pipeline/verify.h"

#define assert_refused(status) assert_int_equal(status, CLZIP_ERROR_ARGUMENT)

static void options_keep_to_their_ranges(void **state)
{
    static const struct {
        clzip_option option;
        uint64_t initial, good, bad;
    } cases[] = {
        {CLZIP_OPTION_LEVEL, 6, 12, 13},
        {CLZIP_OPTION_FORMAT, CLZIP_FORMAT_GZIP, CLZIP_FORMAT_BGZF, 4},
        {CLZIP_OPTION_THREADS, 0, 1024, 1025},
        {CLZIP_OPTION_MEMORY, 0, 16 * MIB, 16 * MIB - 1},
        {CLZIP_OPTION_BLOCK_SIZE, 0, 32 * KIB, 32 * KIB - 1},
        {CLZIP_OPTION_BLOCK_SIZE, 0, 1024 * MIB, 1024 * MIB + 1},
        {CLZIP_OPTION_INDEPENDENT, 0, 1, 2},
        {CLZIP_OPTION_RSYNCABLE, 0, 1, 2},
        {CLZIP_OPTION_VERIFY, 0, 1, 2},
        {CLZIP_OPTION_MTIME, 0, UINT32_MAX, (uint64_t)1 << 32},
        {CLZIP_OPTION_BATCH_SIZE, 0, CHUNK, CHUNK - 1},
        {CLZIP_OPTION_DEVICE_TIMEOUT, 60000, 1, 0},
        {CLZIP_OPTION_BGZF_INDEX, 0, 1, 2},
        {CLZIP_OPTION_PASS_THROUGH, 0, 1, 2},
    };
    clzip_context *ctx = *state;
    uint64_t value = 0;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_ok(clzip_get_option(NULL, cases[i].option, &value));
        assert_int_equal(value, cases[i].initial);
        assert_ok(clzip_set_option(ctx, cases[i].option, cases[i].good));
        assert_refused(clzip_set_option(ctx, cases[i].option, cases[i].bad));
        assert_ok(clzip_get_option(ctx, cases[i].option, &value));
        assert_int_equal(value, cases[i].good);
        assert_ok(clzip_set_option(ctx, cases[i].option, cases[i].initial));
    }
    assert_refused(clzip_set_option(ctx, (clzip_option)1000, 0));
    assert_refused(clzip_get_option(ctx, (clzip_option)-1, &value));
    assert_refused(clzip_get_option(ctx, CLZIP_OPTION_LEVEL, NULL));
}

static void bad_arguments_get_a_status(void **state)
{
    clzip_context *ctx = *state;
    uint8_t out[64];
    size_t size = 1;
    assert_refused(clzip_set_option(NULL, CLZIP_OPTION_LEVEL, 1));
    assert_refused(clzip_set_device(NULL, "cpu"));
    assert_refused(clzip_set_device(ctx, "fast"));
    assert_refused(clzip_set_name(NULL, "a"));
    assert_refused(clzip_set_comment(NULL, "a"));
    assert_refused(clzip_set_dictionary(ctx, NULL, 1));
    assert_refused(clzip_set_progress(NULL, NULL, NULL));
    assert_refused(clzip_set_log(NULL, NULL, NULL));
    assert_refused(clzip_compress_buffer(ctx, NULL, 1, out, sizeof out, &size));
    assert_int_equal(size, 0);
    assert_refused(clzip_compress_buffer(ctx, "a", 1, NULL, sizeof out, &size));
    assert_refused(clzip_compress_buffer(ctx, "a", 1, out, sizeof out, NULL));
    assert_refused(clzip_compress_batch(ctx, NULL, 1));
    assert_ok(clzip_compress_batch(ctx, NULL, 0));
    assert_refused(clzip_bgzf_index(NULL, NULL, NULL));
    assert_string_equal(clzip_get_text(NULL, CLZIP_TEXT_ERROR), "");
    assert_string_equal(clzip_get_text(ctx, (clzip_text)99), "");
    assert_int_equal(clzip_get_stat(ctx, (clzip_stat)999), 0);
    assert_string_equal(clzip_status_string((clzip_status)-1), "unknown status");
    for (int status = 0; status <= CLZIP_ERROR_UNSUPPORTED; status++)
        assert_string_not_equal(clzip_status_string(status), "unknown status");

    char *name = support_alloc(64 * KIB + 1);
    memset(name, 'a', 64 * KIB);
    name[64 * KIB] = '\0';
    assert_refused(clzip_set_name(ctx, name));
    assert_ok(clzip_set_name(ctx, name + 1));
    const struct bytes named = pack_memory(ctx, (struct bytes){0});
    assert_round_trip("long name", CLZIP_FORMAT_GZIP, named.data, named.size, "", 0);
    free(named.data);
    free(name);
}

static void contradictions_are_explained(void **state)
{
    clzip_context *ctx = *state;
    clzip_encoder *encoder = NULL;
    uint8_t out[64];
    size_t size = 0;
    assert_ok(clzip_set_dictionary(ctx, "abc", 3));
    assert_refused(clzip_encoder_new(ctx, &encoder));
    assert_refused(clzip_compress_buffer(ctx, "a", 1, out, sizeof out, &size));
    assert_non_null(strstr(clzip_get_text(ctx, CLZIP_TEXT_ERROR), "dictionary"));
    assert_ok(clzip_set_dictionary(ctx, NULL, 0));

    setenv("CLZIP_DEVICE", "fast", 1);
    assert_ok(clzip_compress_buffer(ctx, "a", 1, out, sizeof out, &size));
    assert_string_equal(clzip_get_text(ctx, CLZIP_TEXT_ERROR), "");
    assert_ok(clzip_set_device(ctx, NULL));
    assert_refused(clzip_compress_buffer(ctx, "a", 1, out, sizeof out, &size));
    assert_non_null(strstr(clzip_get_text(ctx, CLZIP_TEXT_ERROR), "CLZIP_DEVICE"));
    unsetenv("CLZIP_DEVICE");
}

static void each_item_has_its_own_status_and_header(void **state)
{
    clzip_context *ctx = *state;
    const struct bytes in = bytes_new(1, DATA_TEXT, 6 * CHUNK);
    clzip_item items[5];
    for (size_t i = 0; i < COUNT(items); i++)
        items[i] = (clzip_item){
            .in = in.data,
            .in_size = i == 1 ? in.size : 50000,
            .out = support_alloc(CHUNK / 4),
            .out_capacity = CHUNK / 4,
            .out_size = 1,
        };
    items[2].name = "third";
    items[2].mtime = 3;
    items[3].in = NULL;
    set_option(ctx, MTIME, 9);
    assert_ok(clzip_set_name(ctx, "all"));
    assert_int_equal(clzip_compress_batch(ctx, items, COUNT(items)), CLZIP_ERROR_OUTPUT_FULL);
    assert_int_equal(items[1].status, CLZIP_ERROR_OUTPUT_FULL);
    assert_refused(items[3].status);
    for (size_t i = 0; i < COUNT(items); i++) {
        const uint8_t *out = items[i].out;
        if (i % 2) {
            assert_int_equal(items[i].out_size, 0);
        } else {
            assert_ok(items[i].status);
            assert_round_trip("item", CLZIP_FORMAT_GZIP, out, items[i].out_size, in.data, 50000);
            assert_int_equal(out[4], i == 2 ? 3 : 9);
            assert_string_equal((const char *)out + 10, i == 2 ? "third" : "all");
        }
        free(items[i].out);
    }
    free(in.data);
}

static void statistics_add_up_until_they_are_reset(void **state)
{
    static const clzip_stat times[] = {
        CLZIP_STAT_WALL_NS,   CLZIP_STAT_READ_NS,   CLZIP_STAT_CPU_LZ77_NS,
        CLZIP_STAT_ENCODE_NS, CLZIP_STAT_VERIFY_NS, CLZIP_STAT_WRITE_NS,
    };
    clzip_context *ctx = *state;
    const struct bytes in = bytes_new(2, DATA_TEXT, 3 * CHUNK);
    uint64_t expected = 0;
    set_option(ctx, VERIFY, 1);
    set_option(ctx, EXPECTED_BYTES, 5 * CHUNK);
    for (size_t calls = 1; calls <= 2; calls++) {
        const struct bytes out = pack_memory(ctx, in);
        assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_CPU_BYTES), calls * in.size);
        assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_IN_BYTES), in.size);
        assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_OUT_BYTES), out.size);
        assert_ok(clzip_get_option(ctx, CLZIP_OPTION_EXPECTED_BYTES, &expected));
        assert_int_equal(expected, calls == 1 ? 2 * CHUNK : 0);
        free(out.data);
    }
    for (size_t i = 0; i < COUNT(times); i++)
        assert_true(clzip_get_stat(ctx, times[i]) > 0);
    assert_string_not_equal(clzip_get_text(ctx, CLZIP_TEXT_LIMIT), "");
    clzip_reset_stats(ctx);
    for (clzip_stat stat = 0; stat <= CLZIP_STAT_WRITE_NS; stat++)
        assert_int_equal(clzip_get_stat(ctx, stat), 0);
    assert_string_equal(clzip_get_text(ctx, CLZIP_TEXT_LIMIT), "");
    free(in.data);
}

static void the_verifier_accepts_only_the_right_data(void **state)
{
    clzip_context *ctx = *state;
    const struct bytes text = bytes_new(3, DATA_TEXT, 3000);
    struct clz_input input = {text.data + 2000, 1000, 2000};
    struct clz_verifier *verifier = clz_verifier_new();
    set_option(ctx, FORMAT, CLZIP_FORMAT_RAW);
    assert_ok(clzip_set_dictionary(ctx, text.data, 2000));
    const struct bytes out = pack_memory(ctx, (struct bytes){text.data + 2000, 1000});

    assert_true(clz_verify(verifier, input, CLZ_END_FINAL, out.data, out.size));
    assert_false(clz_verify(verifier, input, CLZ_END_ALIGNED, out.data, out.size));
    assert_false(clz_verify(verifier, input, CLZ_END_FINAL, out.data, out.size / 2));
    input.history = 0;
    assert_false(clz_verify(verifier, input, CLZ_END_FINAL, out.data, out.size));
    input.history = 2000;
    text.data[2999] ^= 1;
    assert_false(clz_verify(verifier, input, CLZ_END_FINAL, out.data, out.size));
    clz_verifier_free(verifier);
    free(out.data);
    free(text.data);
}

static int set_up(void **state)
{
    *state = context_new(1, CLZIP_FORMAT_GZIP, 2);
    return 0;
}

static int tear_down(void **state)
{
    clzip_context_free(*state);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(options_keep_to_their_ranges),
        TEST(bad_arguments_get_a_status),
        TEST(contradictions_are_explained),
        TEST(each_item_has_its_own_status_and_header),
        TEST(statistics_add_up_until_they_are_reset),
        TEST(the_verifier_accepts_only_the_right_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

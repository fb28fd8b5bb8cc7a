/* Whatever goes in, zlib and libdeflate get it back, and it fits the bound. */
#include <string.h>

#include "common.h"

enum { FORMATS = 4 };

static void round_trip(clzip_context *ctx, const char *what, struct bytes in)
{
    uint64_t format = 0;
    assert_ok(clzip_get_option(ctx, CLZIP_OPTION_FORMAT, &format));
    const struct bytes out = pack_memory(ctx, in);
    assert_round_trip(what, (clzip_format)format, out.data, out.size, in.data, in.size);
    free(out.data);
}

static void at_every_level(const char *name, const uint8_t *data, size_t size, void *ctx)
{
    for (int level = 0; level <= CLZIP_MAX_LEVEL; level++) {
        for (int format = 0; format < FORMATS; format++) {
            /* The format does not reach the parser, so one of them has the whole file. */
            const size_t part = format == level % FORMATS || size < 8 * KIB ? size : 8 * KIB;
            set_option(ctx, LEVEL, level);
            set_option(ctx, FORMAT, format);
            round_trip(ctx, name, (struct bytes){(uint8_t *)data, part});
        }
    }
}

static void samples_at_every_level_and_format(void **state)
{
    corpus_each(CORPUS_SAMPLES, "*", SIZE_MAX, at_every_level, *state);
}

/* Levels and formats take turns. The slow levels leave large inputs to the fast ones. */
static void at_the_next_levels(const char *name, const uint8_t *data, size_t size, void *ctx)
{
    static unsigned turn;
    const int turns = size <= 4 * KIB ? CLZIP_MAX_LEVEL + 1 : 1;
    for (int i = 0; i < turns; i++, turn++) {
        set_option(ctx, LEVEL, turn % (size <= 300 * KIB ? CLZIP_MAX_LEVEL + 1 : 7));
        set_option(ctx, FORMAT, turn % FORMATS);
        round_trip(ctx, name, (struct bytes){(uint8_t *)data, size});
    }
}

static void hard_inputs(void **state)
{
    corpus_each(CORPUS_HARD, "*", SIZE_MAX, at_the_next_levels, *state);
}

static void random_inputs_and_options(void **state)
{
    clzip_context *ctx = *state;
    struct rng rng = {1};
    for (int i = 0; i < 120; i++) {
        const size_t size = rng_below(&rng, (size_t)2 << rng_below(&rng, 21));
        const struct bytes in = bytes_new(rng_next(&rng), rng_below(&rng, DATA_KINDS), size);
        set_option(ctx, LEVEL, rng_below(&rng, size < 64 * KIB ? CLZIP_MAX_LEVEL + 1 : 7));
        set_option(ctx, FORMAT, rng_below(&rng, FORMATS));
        set_option(ctx, THREADS, 1 + rng_below(&rng, 5));
        set_option(ctx, BLOCK_SIZE, rng_below(&rng, 2) * (32 * KIB + rng_below(&rng, 500 * KIB)));
        set_option(ctx, INDEPENDENT, rng_below(&rng, 3) == 0);
        set_option(ctx, RSYNCABLE, rng_below(&rng, 3) == 0);
        set_option(ctx, VERIFY, rng_below(&rng, 2));
        round_trip(ctx, "random", in);
        free(in.data);
    }
}

/* The exact size is enough, one byte less is not, and nothing is written past either. */
static void assert_needs_its_size(clzip_context *ctx, struct bytes in)
{
    enum { GUARD = 64 };
    const struct bytes expected = pack_memory(ctx, in);
    uint8_t *out = support_alloc(expected.size + GUARD);
    const size_t capacities[] = {0, expected.size / 2, expected.size - 1, expected.size};
    for (size_t i = 0; i < COUNT(capacities); i++) {
        const bool fits = capacities[i] == expected.size;
        size_t size = 1;
        memset(out, 0xa5, expected.size + GUARD);
        assert_int_equal(clzip_compress_buffer(ctx, in.data, in.size, out, capacities[i], &size),
                         fits ? CLZIP_OK : CLZIP_ERROR_OUTPUT_FULL);
        assert_int_equal(size, fits ? expected.size : 0);
        unsigned changed = 0;
        for (size_t at = capacities[i]; at < expected.size + GUARD; at++)
            changed |= out[at] ^ 0xa5;
        assert_int_equal(changed, 0);
    }
    assert_same_bytes("exact fit", expected, (struct bytes){out, expected.size});
    free(expected.data);
}

static void bound_holds_from_zero_up(void **state)
{
    static const size_t large[] = {65279, 65280, 65281, 65535, 65536, CHUNK, CHUNK + 1, 5 * CHUNK};
    clzip_context *ctx = *state;
    struct bytes noise = bytes_new(2, DATA_NOISE, 5 * CHUNK);
    assert_ok(clzip_set_name(ctx, "a name"));
    assert_ok(clzip_set_comment(ctx, "a comment"));
    for (int format = 0; format < FORMATS; format++) {
        set_option(ctx, FORMAT, format);
        for (size_t i = 0; i < 200 + COUNT(large); i++) {
            noise.size = i < 200 ? i : large[i - 200];
            set_option(ctx, LEVEL, (i + format) % (i < 200 ? CLZIP_MAX_LEVEL + 1 : 2));
            assert_needs_its_size(ctx, noise);
        }
    }
    free(noise.data);
}

static void bound_is_close_however_the_input_is_cut(void **state)
{
    static const size_t blocks[] = {0, 32 * KIB, 65536, CHUNK + 1, 3 * MIB};
    clzip_context *ctx = *state;
    const struct bytes noise = bytes_new(3, DATA_NOISE, RESTART + CHUNK + 1);
    set_option(ctx, LEVEL, 0);
    for (size_t i = 0; i < 4 * COUNT(blocks); i++) {
        set_option(ctx, BLOCK_SIZE, blocks[i / 4]);
        set_option(ctx, INDEPENDENT, i & 1);
        set_option(ctx, RSYNCABLE, i >> 1 & 1);
        round_trip(ctx, "stored", noise);
        assert_true(clzip_compress_bound(ctx, noise.size) < noise.size + noise.size / 250);
    }
    assert_int_equal(clzip_compress_bound(ctx, SIZE_MAX), 0);
    assert_int_equal(clzip_compress_bound(NULL, SIZE_MAX - 100), 0);
    free(noise.data);
}

static int set_up(void **state)
{
    *state = context_new(6, CLZIP_FORMAT_GZIP, 2);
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
        TEST(samples_at_every_level_and_format),
        TEST(hard_inputs),
        TEST(random_inputs_and_options),
        TEST(bound_holds_from_zero_up),
        TEST(bound_is_close_however_the_input_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

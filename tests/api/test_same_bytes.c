/*
 * Output depends on input and options alone. Each case is compressed by one thread from memory,
 * and then in every other way. With the argument "device", those other ways use OpenCL.
 */
#include <string.h>

#include "common.h"

static const char *device = "cpu";

static void assert_engine_did_it_all(clzip_context *ctx, uint64_t bytes)
{
    const bool cpu = strcmp(device, "cpu") == 0;
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_CPU_BYTES), cpu ? bytes : 0);
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_DEVICE_BYTES), cpu ? 0 : bytes);
    assert_int_equal(*clzip_get_text(ctx, CLZIP_TEXT_DEVICE) != '\0', !cpu && bytes);
}

static struct bytes pack_reference(clzip_context *ctx, struct bytes in)
{
    assert_ok(clzip_set_device(ctx, "cpu"));
    set_option(ctx, THREADS, 1);
    const struct bytes expected = pack_memory(ctx, in);
    assert_ok(clzip_set_device(ctx, device));
    clzip_reset_stats(ctx);
    return expected;
}

static void vary_resources(clzip_context *ctx)
{
    static const unsigned threads[] = {2, 1, 7, 3, 16};
    static const size_t batches[] = {0, CHUNK, 3 * MIB};
    static size_t turn;
    set_option(ctx, THREADS, threads[turn % COUNT(threads)]);
    set_option(ctx, BATCH_SIZE, batches[turn % COUNT(batches)]);
    set_option(ctx, VERIFY, turn % 7 == 0);
    turn++;
}

static void assert_all_ways_agree(clzip_context *ctx, struct bytes in)
{
    const struct bytes expected = pack_reference(ctx, in);
    vary_resources(ctx);
    assert_same_bytes("memory", expected, pack_memory(ctx, in));
    vary_resources(ctx);
    assert_same_bytes("file", expected, pack_file(ctx, in));
    vary_resources(ctx);
    assert_same_bytes("pipe", expected, pack_pipe(ctx, in, 1 + in.size / 30));
    assert_engine_did_it_all(ctx, 3 * in.size);
    vary_resources(ctx);
    assert_same_bytes("encoder", expected, pack_encoder(ctx, in, 1 + in.size / 5));
    free(expected.data);
}

static void sizes_around_chunks_and_restarts(void **state)
{
    static const size_t sizes[] = {
        0, 1, 1000, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK, 5 * CHUNK, RESTART, RESTART + 1,
    };
    clzip_context *ctx = context_new(1, CLZIP_FORMAT_GZIP, 1);
    for (size_t i = 0; i < COUNT(sizes); i++)
        assert_all_ways_agree(ctx, (struct bytes){*state, sizes[i]});
    clzip_context_free(ctx);
}

static void every_way_to_cut(void **state)
{
    static const struct {
        clzip_format format;
        bool independent, rsyncable;
        size_t block, dictionary, size;
    } cases[] = {
        {CLZIP_FORMAT_BGZF, .size = 20 * (size_t)65280},
        {CLZIP_FORMAT_GZIP, .block = 32 * KIB, .size = 5 * CHUNK},
        {CLZIP_FORMAT_GZIP, .block = CHUNK + 100, .size = 7 * CHUNK},
        {CLZIP_FORMAT_ZLIB, .independent = true, .block = 100 * KIB, .size = 1200 * KIB},
        {CLZIP_FORMAT_GZIP, .rsyncable = true, .size = 5 * CHUNK},
        {CLZIP_FORMAT_ZLIB, .dictionary = 100, .size = 5 * CHUNK + 1},
        {CLZIP_FORMAT_RAW, .dictionary = 50000, .size = 100},
        {CLZIP_FORMAT_RAW, .rsyncable = true, .block = 32 * KIB, .dictionary = 9999, .size = CHUNK},
    };
    uint8_t *data = *state;
    clzip_context *ctx = context_new(1, CLZIP_FORMAT_GZIP, 1);
    for (size_t i = 0; i < COUNT(cases); i++) {
        set_option(ctx, FORMAT, cases[i].format);
        set_option(ctx, INDEPENDENT, cases[i].independent);
        set_option(ctx, RSYNCABLE, cases[i].rsyncable);
        set_option(ctx, BLOCK_SIZE, cases[i].block);
        assert_ok(clzip_set_dictionary(ctx, data + 7, cases[i].dictionary));
        assert_all_ways_agree(ctx, (struct bytes){data, cases[i].size});
    }
    clzip_context_free(ctx);
}

/* From memory to memory, such chunks are stored straight into the output. */
static void chunks_of_noise_among_others(void **state)
{
    const struct bytes in = bytes_new(6, DATA_NOISE, RESTART + CHUNK + 100);
    memcpy(in.data + 2 * CHUNK, *state, CHUNK + CHUNK / 2);
    clzip_context *ctx = context_new(1, CLZIP_FORMAT_GZIP, 1);
    assert_all_ways_agree(ctx, in);
    clzip_context_free(ctx);
    free(in.data);
}

static void every_level(void **state)
{
    const struct bytes in = {*state, 70 * KIB};
    clzip_context *ctx = context_new(1, CLZIP_FORMAT_GZIP, 1);
    set_option(ctx, BLOCK_SIZE, 32 * KIB);
    for (int level = 0; level <= CLZIP_MAX_LEVEL; level++) {
        set_option(ctx, LEVEL, level);
        const struct bytes expected = pack_reference(ctx, in);
        vary_resources(ctx);
        assert_same_bytes("level", expected, pack_memory(ctx, in));
        if (level)
            assert_engine_did_it_all(ctx, in.size);
        free(expected.data);
    }
    clzip_context_free(ctx);
}

static void items_of_a_batch(void **state)
{
    clzip_item items[200];
    struct bytes expected[COUNT(items)];
    struct rng rng = {5};
    uint64_t total = 0;
    clzip_context *ctx = context_new(2, CLZIP_FORMAT_ZLIB, 1);
    for (size_t i = 0; i < COUNT(items); i++) {
        const size_t size = i % 50 == 7 ? CHUNK + i : rng_below(&rng, (size_t)1 << i % 16);
        const struct bytes in = {(uint8_t *)*state + rng_below(&rng, MIB), size};
        expected[i] = pack_reference(ctx, in);
        items[i] = (clzip_item){
            .in = in.data,
            .in_size = in.size,
            .out = support_alloc(expected[i].size),
            .out_capacity = expected[i].size,
        };
        total += size;
    }
    set_option(ctx, THREADS, 4);
    assert_ok(clzip_compress_batch(ctx, items, COUNT(items)));
    assert_engine_did_it_all(ctx, total);
    for (size_t i = 0; i < COUNT(items); i++) {
        assert_same_bytes("item", expected[i], (struct bytes){items[i].out, items[i].out_size});
        free(expected[i].data);
    }
    clzip_context_free(ctx);
}

static int set_up(void **state)
{
    *state = data_new(4, DATA_MIXED, RESTART + 1);
    return 0;
}

static int tear_down(void **state)
{
    free(*state);
    return 0;
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_around_chunks_and_restarts),
        cmocka_unit_test(every_way_to_cut),
        cmocka_unit_test(chunks_of_noise_among_others),
        cmocka_unit_test(every_level),
        cmocka_unit_test(items_of_a_batch),
    };
    if (argc > 1 && strcmp(argv[1], "device") == 0)
        device = support_device();
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

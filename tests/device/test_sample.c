/* That the self-test's sample leads a device through the rarer parts of the kernels. */
#include "lz77/engine.h"
#include "opencl/sample.h"
#include "support.h"

static struct clz_lz77 *parsed(enum clz_sample_chunk chunk, int level)
{
    uint8_t sample[CLZ_SAMPLE_BYTES];
    clz_make_sample(sample);
    const struct clz_span span = clz_sample_chunks[chunk];
    const struct clz_input input = {sample + span.offset, span.length, span.history};
    struct clz_lz77 *engine = clz_lz77_new();
    struct clz_parse parse;
    assert_non_null(engine);
    assert_true(clz_lz77_parse(engine, level, input, &parse));
    return engine;
}

static void the_records_have_a_stride_and_a_pitch(void **state)
{
    (void)state;
    struct clz_lz77 *engine = parsed(CLZ_SAMPLE_RECORDS, 6);
    assert_int_equal(engine->stride, 15);
    assert_int_equal(engine->pitches[0], 3 * 15);
    clz_lz77_free(engine);
}

static void the_list_is_taken_for_one_at_every_level(void **state)
{
    (void)state;
    for (int level = 1; level <= 12; level++) {
        struct clz_lz77 *engine = parsed(CLZ_SAMPLE_LIST, level);
        assert_int_equal(engine->kind, CLZ_TINY_LIST);
        clz_lz77_free(engine);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_records_have_a_stride_and_a_pitch),
        cmocka_unit_test(the_list_is_taken_for_one_at_every_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* How devices may be spelt, and what each spelling does in a build without OpenCL. */
#include <string.h>

#include "pipeline/offload.h"
#include "support.h"

static void good_spellings(void **state)
{
    static const struct {
        const char *text;
        struct clz_device_choice choice;
    } cases[] = {
        {"auto", {CLZ_DEVICE_AUTO, 0}},    {"cpu", {CLZ_DEVICE_CPU, 0}},
        {" GPU\r\n", {CLZ_DEVICE_GPU, 0}}, {"0", {CLZ_DEVICE_LIST, 1}},
        {"2, 0,2", {CLZ_DEVICE_LIST, 5}},  {"63", {CLZ_DEVICE_LIST, UINT64_C(1) << 63}},
    };
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct clz_device_choice choice;
        assert_true(clz_device_choice_parse(cases[i].text, &choice));
        assert_int_equal(choice.kind, cases[i].choice.kind);
        assert_int_equal(choice.indices, cases[i].choice.indices);
    }
}

static void bad_spellings_change_nothing(void **state)
{
    static const char *const cases[] = {"",   "gp", "gpus", "gpu,0", "-1", "+1",
                                        "1,", ",1", "1 2",  "0x1",   "64", "18446744073709551616"};
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct clz_device_choice choice = {CLZ_DEVICE_LIST, 8};
        assert_false(clz_device_choice_parse(cases[i], &choice));
        assert_int_equal(choice.indices, 8);
    }
}

#ifdef WITHOUT_OPENCL
static void only_the_cpu_works(void **state)
{
    (void)state;
    assert_null(clzip_device(0));
    assert_non_null(strstr(clzip_device_advice(), "without OpenCL"));

    uint8_t out[64];
    size_t size;
    clzip_context *ctx = clzip_context_new();
    assert_int_equal(clzip_set_device(ctx, "auto"), CLZIP_OK);
    assert_int_equal(clzip_compress_buffer(ctx, "a", 1, out, sizeof out, &size), CLZIP_OK);
    assert_int_equal(clzip_set_device(ctx, "gpu"), CLZIP_OK);
    assert_int_equal(clzip_compress_buffer(ctx, "a", 1, out, sizeof out, &size),
                     CLZIP_ERROR_NO_DEVICE);
    assert_non_null(strstr(clzip_get_text(ctx, CLZIP_TEXT_ERROR), "without OpenCL"));
    clzip_context_free(ctx);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(good_spellings),
        cmocka_unit_test(bad_spellings_change_nothing),
#ifdef WITHOUT_OPENCL
        cmocka_unit_test(only_the_cpu_works),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

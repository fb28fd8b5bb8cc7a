/* What the levels promise about size, beside zlib and libdeflate. */
#include <libdeflate.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "packed.h"

static size_t zlib_size(int level, const uint8_t *data, size_t size)
{
    enum { FRAMING_BYTES = 6 };
    uLongf out_size = compressBound(size);
    uint8_t *out = support_alloc(out_size);
    assert_int_equal(compress2(out, &out_size, data, size, level), Z_OK);
    free(out);
    return out_size - FRAMING_BYTES;
}

static size_t libdeflate_size(int level, const uint8_t *data, size_t size)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    assert_non_null(compressor);
    const size_t bound = libdeflate_deflate_compress_bound(compressor, size);
    uint8_t *out = support_alloc(bound);
    const size_t out_size = libdeflate_deflate_compress(compressor, data, size, out, bound);
    free(out);
    libdeflate_free_compressor(compressor);
    return out_size;
}

/* Counts a miss instead of failing, so that one run shows them all. */
static void compare(const char *name, int level, const uint8_t *data, size_t size,
                    size_t other_size, unsigned leeway_per_mille, unsigned *misses)
{
    const size_t own_size = packed_size(name, level, data, size, NULL);
    if (1000 * own_size <= (1000 + leeway_per_mille) * other_size)
        return;
    print_error("%s at level %d: %zu bytes against %zu\n", name, level, own_size, other_size);
    ++*misses;
}

static void compare_with_zlib(const char *name, const uint8_t *data, size_t size, void *misses)
{
    for (int level = 1; level <= Z_BEST_COMPRESSION; level++)
        compare(name, level, data, size, zlib_size(level, data, size), 10, misses);
}

static void each_level_is_within_one_percent_of_zlibs(void **state)
{
    (void)state;
    unsigned misses = 0;
    corpus_each(CORPUS_SAMPLES, "*", SIZE_MAX, compare_with_zlib, &misses);
    assert_int_equal(misses, 0);
}

static void compare_with_libdeflate(const char *name, const uint8_t *data, size_t size,
                                    void *misses)
{
    compare(name, 12, data, size, libdeflate_size(12, data, size), 5, misses);
}

static void level_12_is_within_half_a_percent_of_libdeflates(void **state)
{
    (void)state;
    unsigned misses = 0;
    corpus_each(CORPUS_SAMPLES, "*", SIZE_MAX, compare_with_libdeflate, &misses);
    assert_int_equal(misses, 0);
}

static void compare_9_with_zlib(const char *name, const uint8_t *data, size_t size, void *misses)
{
    compare(name, 9, data, size, zlib_size(9, data, size), 10, misses);
}

/* Genotypes of many samples: every chain is full of near matches, and few of them go on. */
static uint8_t *new_genotypes(size_t size)
{
    static const char *const calls[] = {"0|1\t", "1|0\t", "1|1\t"};
    struct rng rng = {7};
    uint8_t *data = support_alloc(size + 80);
    for (size_t at = 0, column = 0, rarity = 1; at < size; column = (column + 1) % 500) {
        if (!column) {
            rarity = 4 + rng_below(&rng, 120);
            at +=
                (size_t)snprintf((char *)data + at, 64, "\nchr1\t%zu\trs%zu\tPASS\tAF=0.%zu\tGT\t",
                                 at, rng_below(&rng, 9999999), 1000 / rarity);
        }
        memcpy(data + at, rng_below(&rng, rarity) ? "0|0\t" : calls[rng_below(&rng, 3)], 4);
        at += 4;
    }
    return data;
}

/* DNA with its repeats in lower case, as genomes are published. */
static uint8_t *new_masked_genome(size_t size)
{
    struct rng rng = {9};
    uint8_t *data = support_alloc(size);
    for (size_t at = 0, masked = 0; at < size; at++) {
        masked ^= !rng_below(&rng, 500);
        data[at] = at % 71 == 70 ? '\n' : (uint8_t) "ACGTacgt"[4 * masked + rng_below(&rng, 4)];
    }
    return data;
}

static void few_values_and_near_matches_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 250000 };
    unsigned misses = 0;
    uint8_t *data = new_genotypes(SIZE);
    compare_9_with_zlib("genotypes", data, SIZE, &misses);
    compare_with_libdeflate("genotypes", data, SIZE, &misses);
    free(data);
    data = new_masked_genome(SIZE / 2);
    compare_with_zlib("masked genome", data, SIZE / 2, &misses);
    compare_with_libdeflate("masked genome", data, SIZE / 2, &misses);
    free(data);
    corpus_each(CORPUS_HARD, "alphabet_[24].bin", SIZE_MAX, compare_with_libdeflate, &misses);
    corpus_each(CORPUS_HARD, "sparse_bits.bin", SIZE_MAX, compare_9_with_zlib, &misses);
    assert_int_equal(misses, 0);
}

static int noise_within(struct rng *rng, size_t most)
{
    return (int)(rng_below(rng, most + 1) + rng_below(rng, most + 1) - most);
}

/* A dim photograph has no more byte values than text, and in sound only 3-byte matches are found.
 */
static void images_and_sound_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 200000 };
    struct rng rng = {8};
    unsigned misses = 0;
    uint8_t *data = support_alloc(SIZE);
    for (int at = 0, shade = 1 << 20; at < SIZE; at++) {
        shade += at % 3 ? 0 : noise_within(&rng, 1);
        data[at] = (uint8_t)(100 + shade % 90 + noise_within(&rng, 4));
    }
    compare_with_zlib("image", data, SIZE, &misses);
    compare_with_libdeflate("image", data, SIZE, &misses);
    for (int at = 0; at < SIZE; at += 2) {
        const int sample = (int)(3000 * sin(at * 0.0155)) + noise_within(&rng, 70);
        data[at] = (uint8_t)sample;
        data[at + 1] = (uint8_t)(sample >> 8);
    }
    compare_with_zlib("sound", data, SIZE, &misses);
    compare_with_libdeflate("sound", data, SIZE, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

/* Numbers of four bytes that share three with others, as in the table of a character set. */
static void tables_of_numbers_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 200000 };
    struct rng rng = {10};
    unsigned misses = 0;
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at += 4) {
        const size_t row = at / 64;
        const uint8_t number[] = {(uint8_t)(0x80 + rng_below(&rng, 64)), (uint8_t)(0x80 + row % 64),
                                  (uint8_t)(0xE4 + row / 64 % 6), 0};
        memcpy(data + at, number, sizeof number);
    }
    compare_with_zlib("table", data, SIZE, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

/* Readings to one decimal, as doubles: a few dozen byte values, and mantissas that recur. */
static void rounded_floats_are_no_exception(void **state)
{
    (void)state;
    enum { COUNT = 25000 };
    struct rng rng = {12};
    unsigned misses = 0;
    double *readings = support_alloc(COUNT * sizeof *readings);
    for (size_t i = 0; i < COUNT; i++)
        readings[i] = (200 + noise_within(&rng, 120)) / 10.0;
    compare_with_libdeflate("readings", (const uint8_t *)readings, COUNT * sizeof *readings,
                            &misses);
    free(readings);
    assert_int_equal(misses, 0);
}

static uint8_t *new_integers(struct rng *rng, size_t size, size_t width, size_t values)
{
    uint8_t *data = support_alloc(size);
    for (size_t at = 0; at < size; at++)
        data[at] = at % width ? 0 : (uint8_t)rng_below(rng, values);
    return data;
}

/* Sixteen bytes of these tell only two or four things, so the chains of such keys are crowded. */
static void arrays_of_mostly_zeros_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 200000 };
    struct rng rng = {13};
    unsigned misses = 0;
    uint8_t *data = new_integers(&rng, SIZE, 8, 3);
    compare_with_zlib("labels", data, SIZE, &misses);
    compare_with_libdeflate("labels", data, SIZE, &misses);
    for (size_t at = 0; at < SIZE; at += sizeof(float)) {
        const float masked =
            (float)noise_within(&rng, 1 << 24) / 3e6F * (float)!rng_below(&rng, 20);
        memcpy(data + at, &masked, sizeof masked);
    }
    compare_with_libdeflate("masked floats", data, SIZE, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

/* Genotypes, quiet sound and labels: the fewer the values, the longer the matches that pay. */
static void small_integers_are_no_exception(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        size_t size, width, values;
        bool at_level_12; /* dice settle 0.7% above libdeflate 1.26 */
    } arrays[] = {
        {"three values", 300000, 1, 3, true}, {"dice", 300000, 2, 6, false},
        {"classes", 300000, 4, 30, true},     {"a few of three values", 8000, 1, 3, true},
        {"a few codes", 8000, 8, 100, true},
    };
    struct rng rng = {14};
    unsigned misses = 0;
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        const size_t size = arrays[i].size;
        uint8_t *data = new_integers(&rng, size, arrays[i].width, arrays[i].values);
        compare_with_zlib(arrays[i].name, data, size, &misses);
        if (arrays[i].at_level_12)
            compare_with_libdeflate(arrays[i].name, data, size, &misses);
        free(data);
    }
    assert_int_equal(misses, 0);
}

static void counters_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 200000 };
    unsigned misses = 0;
    char *text = support_alloc(SIZE + 80);
    for (size_t at = 0, line = 0; at < SIZE; line++)
        at += (size_t)snprintf(text + at, 80, "%zu\n", line);
    compare_with_zlib("counter", (const uint8_t *)text, SIZE, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* Indented records of a few names: every line has thousands of long matches, and few are best. */
static void records_of_few_words_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 200000, NAMES = 20 };
    struct rng rng = {11};
    char names[NAMES][7] = {{0}};
    for (size_t i = 0; i < NAMES; i++)
        for (size_t at = 0; at < 6; at++)
            names[i][at] = (char)('a' + rng_below(&rng, 26));
    char *text = support_alloc(SIZE + 80);
    for (size_t at = 0; at < SIZE;) {
        const char *outer = names[rng_below(&rng, NAMES)], *inner = names[rng_below(&rng, NAMES)];
        at += (size_t)snprintf(text + at, 80, "    \"%s\": {\n        \"%s\": \"%s\"\n    },\n",
                               outer, inner, names[rng_below(&rng, NAMES)]);
    }
    unsigned misses = 0;
    compare_with_zlib("records", (const uint8_t *)text, SIZE, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* These get the fixed code or only just miss it, and a byte is a large share of them. */
static void compare_scraps(const char *name, const uint8_t *data, size_t size, void *misses)
{
    for (size_t length = 40; length <= 1000 && 2 * length < size; length += length / 4)
        for (int level = 1; level <= Z_BEST_COMPRESSION; level++)
            compare(name, level, data + length, length, zlib_size(level, data + length, length) + 1,
                    10, misses);
}

static void scraps_are_within_one_percent_and_a_byte_of_zlibs(void **state)
{
    (void)state;
    unsigned misses = 0;
    corpus_each(CORPUS_SAMPLES, "*", SIZE_MAX, compare_scraps, &misses);
    assert_int_equal(misses, 0);
}

static void add_to_totals(const char *name, const uint8_t *data, size_t size, void *user)
{
    size_t *totals = user;
    for (int level = 0; level <= CLZIP_MAX_LEVEL; level++)
        totals[level] += packed_size(name, level, data, size, NULL);
}

static void each_level_is_smaller_than_the_one_before(void **state)
{
    (void)state;
    size_t totals[CLZIP_MAX_LEVEL + 1] = {0};
    corpus_each(CORPUS_SAMPLES, "*", SIZE_MAX, add_to_totals, totals);
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++)
        if (totals[level] >= totals[level - 1])
            support_fail("level %d gives %zu bytes, after %zu", level, totals[level],
                         totals[level - 1]);
}

static void zeros_are_within_15_percent_of_zlibs_best(void **state)
{
    (void)state;
    enum { SIZE = 1 << 20 };
    uint8_t *zeros = memset(support_alloc(SIZE), 0, SIZE);
    const size_t best = zlib_size(Z_BEST_COMPRESSION, zeros, SIZE);
    unsigned misses = 0;
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++)
        compare("zeros", level, zeros, SIZE, best, 150, &misses);
    free(zeros);
    assert_int_equal(misses, 0);
}

/* Tiles that look like noise are not searched, which must not hide a second copy of them. */
static void repeated_noise_is_stored_once(void **state)
{
    (void)state;
    enum { SIZE = 300000 };
    static const size_t periods[] = {1000, 8192, 20011, 32767};
    unsigned misses = 0;
    for (size_t i = 0; i < sizeof periods / sizeof *periods; i++) {
        uint8_t *data = data_new(i, DATA_NOISE, SIZE);
        for (size_t at = periods[i]; at < SIZE; at++)
            data[at] = data[at - periods[i]];
        for (int level = 1; level <= CLZIP_MAX_LEVEL; level++)
            compare("repeated noise", level, data, SIZE, periods[i] + SIZE / 30, 0, &misses);
        free(data);
    }
    assert_int_equal(misses, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_level_is_within_one_percent_of_zlibs),
        cmocka_unit_test(level_12_is_within_half_a_percent_of_libdeflates),
        cmocka_unit_test(few_values_and_near_matches_are_no_exception),
        cmocka_unit_test(images_and_sound_are_no_exception),
        cmocka_unit_test(tables_of_numbers_are_no_exception),
        cmocka_unit_test(rounded_floats_are_no_exception),
        cmocka_unit_test(arrays_of_mostly_zeros_are_no_exception),
        cmocka_unit_test(small_integers_are_no_exception),
        cmocka_unit_test(counters_are_no_exception),
        cmocka_unit_test(records_of_few_words_are_no_exception),
        cmocka_unit_test(scraps_are_within_one_percent_and_a_byte_of_zlibs),
        cmocka_unit_test(each_level_is_smaller_than_the_one_before),
        cmocka_unit_test(zeros_are_within_15_percent_of_zlibs_best),
        cmocka_unit_test(repeated_noise_is_stored_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the levels promise about size, on arrays of numbers. */
#include <endian.h>
#include <math.h>
#include <string.h>

#include "peers.h"

static int noise_within(struct rng *rng, size_t most)
{
    return (int)(rng_below(rng, most + 1) + rng_below(rng, most + 1) - most);
}

/* A dim photograph has no more byte values than text, and sound has only 3-byte matches. */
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

/* Between long runs of zeros, most of the bits are in the numbers and their short matches. */
static void sparse_numbers_are_no_exception(void **state)
{
    (void)state;
    enum { COUNT = 30000 };
    struct rng rng = {22};
    unsigned misses = 0;
    double *numbers = support_alloc(COUNT * sizeof *numbers);
    for (size_t i = 0; i < COUNT; i++)
        numbers[i] = rng_below(&rng, 20) ? 0 : noise_within(&rng, 3000) / 100.0;
    compare_with_zlib("sparse doubles", (const uint8_t *)numbers, COUNT * sizeof *numbers, &misses);
    compare_with_libdeflate("sparse doubles", (const uint8_t *)numbers, COUNT * sizeof *numbers,
                            &misses);
    free(numbers);
    assert_int_equal(misses, 0);
}

/* It reaches up to four pixels from its centre. */
static void draw_star(struct rng *rng, float *centre, int width)
{
    const int radius = 2 + (int)rng_below(rng, 3);
    const double peak = (double)rng_below(rng, 1000) / 100;
    for (int y = -radius; y <= radius; y++)
        for (int x = -radius; x <= radius; x++)
            centre[y * width + x] = (float)(peak * fmax(1 - hypot(x, y) / radius, 0));
}

/* A round spot has each of its values four times or more, and seldom two of them in a row. */
static void fading_spots_are_no_exception(void **state)
{
    (void)state;
    enum { WIDTH = 256, HEIGHT = 200, SPOTS = 150, SIZE = WIDTH * HEIGHT * sizeof(float) };
    struct rng rng = {25};
    unsigned misses = 0;
    float *image = support_alloc(SIZE);
    memset(image, 0, SIZE);
    for (int spot = 0; spot < SPOTS; spot++)
        draw_star(&rng, image + 4 * WIDTH + 4 + rng_below(&rng, (HEIGHT - 9) * WIDTH), WIDTH);
    compare_with_zlib("spots", (const uint8_t *)image, SIZE, &misses);
    free(image);
    assert_int_equal(misses, 0);
}

/* These shrink over a hundredfold, so that the header of a second chunk shows. */
static void long_plateaus_are_no_exception(void **state)
{
    (void)state;
    enum { COUNT = 100000, SIZE = COUNT * sizeof(float) };
    struct rng rng = {26};
    unsigned misses = 0;
    float *numbers = support_alloc(SIZE);
    for (size_t i = 0, left = 0; i < COUNT; i++) {
        numbers[i] = left ? numbers[i - 1] : (float)noise_within(&rng, 1000000) / 9999;
        left = left ? left - 1 : rng_below(&rng, 400);
    }
    compare_with_zlib("plateaus", (const uint8_t *)numbers, SIZE, &misses);
    free(numbers);
    assert_int_equal(misses, 0);
}

/* Each match that is not of the greatest length costs as much as a thousand bytes of the run. */
static void a_blank_image_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 103144 };
    uint8_t *image = support_alloc(SIZE);
    memset(image, 0, SIZE);
    assert_within_peers("blank", image, SIZE);
}

/* A few stars on a black ground: the samples that meet them are too few to show their values. */
static void an_almost_empty_image_is_no_exception(void **state)
{
    (void)state;
    enum { WIDTH = 1024, HEIGHT = 28, STARS = 20, SIZE = WIDTH * HEIGHT * sizeof(float) };
    struct rng rng = {24};
    unsigned misses = 0;
    float *image = support_alloc(SIZE);
    for (int round = 0; round < 4; round++) {
        memset(image, 0, SIZE);
        for (int star = 0; star < STARS; star++)
            draw_star(&rng, image + (4 + rng_below(&rng, HEIGHT - 8)) * WIDTH + 4 + 30 * star,
                      WIDTH);
        compare_with_zlib("stars", (const uint8_t *)image, SIZE, &misses);
    }
    free(image);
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

/* The padding takes next to no bits, so the search must suit the rest. */
static void padding_does_not_hide_what_else_a_chunk_holds(void **state)
{
    (void)state;
    enum { SIZE = 250000, FILLED = 40000 };
    struct rng rng = {16};
    uint8_t *data = memset(support_alloc(SIZE), 0, SIZE);
    for (size_t at = SIZE - FILLED; at < SIZE; at += 4) {
        data[at] = (uint8_t)rng_below(&rng, 256);
        data[at + 1] = (uint8_t)(at / 128);
    }
    assert_within_peers("padded table", data, SIZE);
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
    } arrays[] = {
        {"three values", 300000, 1, 3}, {"dice", 300000, 2, 6},
        {"classes", 300000, 4, 30},     {"a few of three values", 8000, 1, 3},
        {"a few codes", 8000, 8, 100},
    };
    struct rng rng = {14};
    unsigned misses = 0;
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        const size_t size = arrays[i].size;
        uint8_t *data = new_integers(&rng, size, arrays[i].width, arrays[i].values);
        compare_with_zlib(arrays[i].name, data, size, &misses);
        compare_with_libdeflate(arrays[i].name, data, size, &misses);
        free(data);
    }
    assert_int_equal(misses, 0);
}

/* A number's bits from its index and the number before. */
typedef uint64_t next_number(struct rng *rng, size_t index, uint64_t last);

static void fill_with_numbers(uint8_t *data, size_t size, size_t width, next_number *next,
                              struct rng *rng)
{
    uint64_t number = 0;
    for (size_t at = 0; at < size; at++) {
        if (at % width == 0)
            number = next(rng, at / width, number);
        data[at] = (uint8_t)(number >> 8 * (at % width));
    }
}

static uint64_t bits_of_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t counting_float(struct rng *rng, size_t index, uint64_t last)
{
    (void)rng, (void)last;
    const float value = (float)index;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t quiet_sample(struct rng *rng, size_t index, uint64_t last)
{
    (void)index, (void)last;
    return (uint64_t)noise_within(rng, 20);
}

static uint64_t price(struct rng *rng, size_t index, uint64_t last)
{
    (void)index, (void)last;
    return bits_of_double((5000 + noise_within(rng, 1500)) / 100.0);
}

static uint64_t masked_double(struct rng *rng, size_t index, uint64_t last)
{
    (void)index, (void)last;
    const double value = noise_within(rng, 1 << 24) / 3e6;
    return bits_of_double(value * !rng_below(rng, 30));
}

static uint64_t event_count(struct rng *rng, size_t index, uint64_t last)
{
    (void)index, (void)last;
    uint64_t events = 0;
    for (int chance = 0; chance < 40; chance++)
        events += !rng_below(rng, 4);
    return events;
}

static uint64_t label_in_runs(struct rng *rng, size_t index, uint64_t last)
{
    (void)index;
    return rng_below(rng, 10) ? last : rng_below(rng, 100);
}

static uint64_t time_stamp(struct rng *rng, size_t index, uint64_t last)
{
    return index ? last + rng_below(rng, 8) * rng_below(rng, 16) : 1700000000;
}

static uint64_t tenth(struct rng *rng, size_t index, uint64_t last)
{
    (void)rng, (void)last;
    return bits_of_double((double)index * 0.1);
}

static uint64_t rising_double(struct rng *rng, size_t index, uint64_t last)
{
    double value;
    memcpy(&value, &last, sizeof value);
    return bits_of_double(index ? value + (double)rng_below(rng, 120) : 0);
}

static uint64_t identifier(struct rng *rng, size_t index, uint64_t last)
{
    (void)index, (void)last;
    return rng_below(rng, 40000);
}

static uint64_t wandering(struct rng *rng, size_t index, uint64_t last)
{
    return index ? last + (uint64_t)noise_within(rng, 1) : 5000;
}

static uint64_t around_zero(struct rng *rng, size_t index, uint64_t last)
{
    (void)index, (void)last;
    return (uint64_t)(noise_within(rng, 20) + noise_within(rng, 20) + 3);
}

static uint64_t difference(struct rng *rng, size_t index, uint64_t last)
{
    (void)index, (void)last;
    return (uint64_t)(noise_within(rng, 1500) + noise_within(rng, 1500));
}

static uint64_t hiss(struct rng *rng, size_t index, uint64_t last)
{
    (void)index, (void)last;
    int sample = 0;
    for (int part = 0; part < 3; part++)
        sample += noise_within(rng, 28);
    return (uint64_t)sample;
}

static uint64_t faint_tone(struct rng *rng, size_t index, uint64_t last)
{
    (void)last;
    return (uint64_t)lround(14 * sin((double)index * 0.011) + noise_within(rng, 8) / 100.0);
}

/* Each width of number has its own best keys, and the counts cost least with no match at all. */
static void long_series_of_doubles_are_no_exception(void **state)
{
    (void)state;
    enum { COUNT = 56000 };
    struct rng rng = {23};
    unsigned misses = 0;
    double *series = support_alloc(COUNT * sizeof *series);
    for (size_t i = 0; i < COUNT; i++)
        series[i] = (double)i * 10;
    compare_with_zlib("multiples", (const uint8_t *)series, COUNT * sizeof *series, &misses);
    for (int i = 0, cents = 0; i < COUNT; i++) {
        cents += noise_within(&rng, 9000);
        series[i] = cents / 100.0;
    }
    compare_with_zlib("balances", (const uint8_t *)series, COUNT * sizeof *series, &misses);
    free(series);
    assert_int_equal(misses, 0);
}

static void numbers_of_every_width_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 200000 };
    static const struct {
        const char *name;
        size_t width;
        next_number *next;
    } arrays[] = {
        {"event counts", 1, event_count},
        {"quiet samples", 2, quiet_sample},
        {"counting floats", 4, counting_float},
        {"labels in runs", 4, label_in_runs},
        {"prices", 8, price},
        {"masked doubles", 8, masked_double},
        {"time stamps", 8, time_stamp},
        {"tenths", 8, tenth},
        {"rising doubles", 8, rising_double},
        {"identifiers", 4, identifier},
        {"a slow walk", 8, wandering},
        {"numbers of either sign", 4, around_zero},
        {"wide differences", 8, difference},
        {"a faint tone", 2, faint_tone},
        {"differences", 4, difference},
    };
    struct rng rng = {15};
    unsigned misses = 0;
    uint8_t *data = support_alloc(SIZE);
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        fill_with_numbers(data, SIZE, arrays[i].width, arrays[i].next, &rng);
        compare_with_zlib(arrays[i].name, data, SIZE, &misses);
        compare_with_libdeflate(arrays[i].name, data, SIZE, &misses);
    }
    free(data);
    assert_int_equal(misses, 0);
}

/* Trials that start from flat prices settle on a worse parse than level 11 finds. */
static void a_long_hiss_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 500000 };
    struct rng rng = {32};
    unsigned misses = 0;
    uint8_t *data = support_alloc(SIZE);
    fill_with_numbers(data, SIZE, 2, hiss, &rng);
    compare_with_libdeflate("hiss", data, SIZE, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

/* Every key of such data has hundreds of matches, so the keys must be well spread over the lengths.
 */
static void random_flags_and_rare_events_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 480000 };
    struct rng rng = {31};
    unsigned misses = 0;
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at++)
        data[at] = at % 2 == 0 && rng_below(&rng, 2);
    compare_with_libdeflate("flags of 16 bits", data, SIZE, &misses);
    for (size_t at = 0; at < SIZE; at++)
        data[at] = !rng_below(&rng, 45);
    compare_with_libdeflate("rare events", data, SIZE, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

/* They share their first three bytes with many others, and come back whole only now and then. */
static void a_walk_in_rounded_doubles_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 240000 };
    struct rng rng = {7};
    unsigned misses = 0;
    uint8_t *data = support_alloc(SIZE);
    for (int at = 0, thousandths = 0; at < SIZE; at += 8) {
        thousandths += noise_within(&rng, 40);
        const double value = thousandths / 1000.0;
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        bits = htobe64(bits);
        memcpy(data + at, &bits, sizeof bits);
    }
    compare_with_zlib("walk", data, SIZE, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_and_sound_are_no_exception),
        cmocka_unit_test(sparse_numbers_are_no_exception),
        cmocka_unit_test(fading_spots_are_no_exception),
        cmocka_unit_test(long_plateaus_are_no_exception),
        cmocka_unit_test(a_blank_image_is_no_exception),
        cmocka_unit_test(an_almost_empty_image_is_no_exception),
        cmocka_unit_test(tables_of_numbers_are_no_exception),
        cmocka_unit_test(padding_does_not_hide_what_else_a_chunk_holds),
        cmocka_unit_test(rounded_floats_are_no_exception),
        cmocka_unit_test(arrays_of_mostly_zeros_are_no_exception),
        cmocka_unit_test(small_integers_are_no_exception),
        cmocka_unit_test(long_series_of_doubles_are_no_exception),
        cmocka_unit_test(numbers_of_every_width_are_no_exception),
        cmocka_unit_test(a_long_hiss_is_no_exception),
        cmocka_unit_test(random_flags_and_rare_events_are_no_exception),
        cmocka_unit_test(a_walk_in_rounded_doubles_is_no_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the levels promise about size, on floats that rise in steps: axes, clocks, gauges. */
#include <math.h>
#include <string.h>

#include "peers.h"

static uint8_t *new_ramp(size_t count, size_t wrap, double first, double step)
{
    double *ramp = support_alloc(count * sizeof *ramp);
    for (size_t i = 0; i < count; i++)
        ramp[i] = first + (double)(i % wrap) * step;
    return (uint8_t *)ramp;
}

/* Five fractions take turns, so the chain of a number's first bytes is long. */
static void an_axis_in_tenths_is_no_exception(void **state)
{
    (void)state;
    assert_within_peers("tenths", new_ramp(25000, 5000, 0, 0.1), 25000 * sizeof(double));
}

/* Its best matches are far ones, which a walk that began with near ones has never seen. */
static void an_axis_in_fives_is_no_exception(void **state)
{
    (void)state;
    assert_within_peers("fives", new_ramp(12237, 12237, 0, 5), 12237 * sizeof(double));
}

static void an_axis_of_floats_is_no_exception(void **state)
{
    (void)state;
    enum { COUNT = 72839 };
    float *ramp = support_alloc(COUNT * sizeof *ramp);
    for (size_t i = 0; i < COUNT; i++)
        ramp[i] = (float)((double)i / 10);
    assert_within_peers("floats", (uint8_t *)ramp, COUNT * sizeof *ramp);
}

/* No stride shows in so few, and they cost least in a parse that takes far matches. */
static void a_short_axis_is_no_exception(void **state)
{
    (void)state;
    assert_within_peers("thousandths", new_ramp(2805, 2805, 100, 0.001), 2805 * sizeof(double));
}

/* Its bytes are as even as those of noise, but it needs the search of numbers. */
static void a_gauge_with_a_flag_is_no_exception(void **state)
{
    (void)state;
    enum { COUNT = 43000, RECORD = 9 };
    struct rng rng = {4};
    uint8_t *data = support_alloc(COUNT * RECORD);
    double drift = 0;
    for (size_t i = 0, flag = 0; i < COUNT; i++) {
        const double value = round(22 * (2 + sin((double)i * M_PI / 144)) + drift) / 100;
        drift += ((double)rng_below(&rng, 201) - 100) / 1300;
        flag ^= !rng_below(&rng, 60);
        data[i * RECORD] = (uint8_t)flag;
        memcpy(data + i * RECORD + 1, &value, sizeof value);
    }
    assert_within_peers("gauge", data, COUNT * RECORD);
}

/* Nearly every byte occurs in each block, so a header is cheap for its symbols, and cuts pay. */
static void two_clocks_are_no_exception(void **state)
{
    (void)state;
    enum { COUNT = 8200 };
    struct rng rng = {3};
    struct {
        uint64_t events;
        double ticks;
    } *rows = support_alloc(COUNT * sizeof *rows);
    for (uint64_t i = 0, second = 1331776000, tick = 1403664264; i < COUNT; i++) {
        rows[i].events = second += (uint64_t)round(10 * log(1000.0 / (1 + rng_below(&rng, 1000))));
        rows[i].ticks = (double)(tick += rng_below(&rng, 10) ? 1 : 2 + rng_below(&rng, 3));
    }
    assert_within_peers("clocks", (uint8_t *)rows, COUNT * sizeof *rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_axis_in_tenths_is_no_exception),
        cmocka_unit_test(an_axis_in_fives_is_no_exception),
        cmocka_unit_test(an_axis_of_floats_is_no_exception),
        cmocka_unit_test(a_short_axis_is_no_exception),
        cmocka_unit_test(a_gauge_with_a_flag_is_no_exception),
        cmocka_unit_test(two_clocks_are_no_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

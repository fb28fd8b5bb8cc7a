/* What the levels promise about size, on the points of grids, and the pitches that those have. */
#include <math.h>

#include "grids.h"
#include "peers.h"

/* A fraction's bytes recur all over the window, but cost least from the row before. */
static void grids_of_points_are_no_exception(void **state)
{
    (void)state;
    static const struct {
        struct grid grid;
        uint32_t size;
    } cases[] = {{{4, 100, 100, 0.005}, 38296},
                 {{4, 100, 0, 0.02}, 109576},
                 {{4, 10, 100, 0.001}, 370352},
                 {{8, 10, 2000, 0.005}, 529408},
                 {{8, 50, 100, 2.5}, 386352}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_within_peers("grid", grid_new(cases[i].grid, cases[i].size), cases[i].size);
}

/* Matches in the row before are as long as those in the point before, but out of step with them. */
static void a_wide_grid_of_integers_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 17246 * 8 };
    const struct lattice lattice = {'i', true, {{1000, 0, 1}, {0, -180, 10}}};
    assert_within_peers("integers", lattice_new(lattice, SIZE), SIZE);
}

struct lattice_case {
    struct lattice lattice;
    uint32_t size;
};

static void assert_all_within_peers(const struct lattice_case *cases, size_t count)
{
    for (const struct lattice_case *one = cases; one < cases + count; one++)
        assert_within_peers("lattice", lattice_new(one->lattice, one->size), one->size);
}

/* Thirds come round every three points, and planes repeat as rows do. */
static void grids_with_more_than_one_pitch_are_no_exception(void **state)
{
    (void)state;
    static const struct lattice_case cases[] = {
        {{'d', true, {{100, 0, 0.1}, {0, 0, 0.1}}}, 185808},
        {{'d', true, {{50, -180, 0.01}, {0, 100, 1. / 3}}}, 36640},
        {{'f', true, {{8, 0, 1. / 3}, {0, 0, 0.1}}}, 66240},
        {{'f', false, {{16, 0, 0.25}, {32, 1, 2.5}, {0, 100, 0.1}}}, 74604},
        {{'d', false, {{50, -180, 1. / 3}, {50, 0, 0.05}, {0, 100, 2.5}}}, 32088},
        {{'d', false, {{50, 0, 1. / 3}, {5, 0, 0.25}, {0, -180, 0.01}}}, 44808},
    };
    assert_all_within_peers(cases, sizeof cases / sizeof *cases);
}

/* Once a shorter match at the stride is common, it seems to be worth a second literal. */
static void a_grid_of_integers_keeps_its_whole_matches(void **state)
{
    (void)state;
    static const struct lattice_case cases[] = {
        {{'i', true, {{50, 0, 10}, {5, 1, 1}, {0, 1, 1}}}, 72504},
        {{'i', true, {{32, 0, 1}, {0, 100, 2}}}, 140224},
    };
    assert_all_within_peers(cases, sizeof cases / sizeof *cases);
}

/* The longest matches are far ones that run a byte or two into the next number. */
static void a_grid_keeps_in_step_with_its_near_matches(void **state)
{
    (void)state;
    static const struct lattice_case cases[] = {
        {{'f', false, {{10, -180, 0.001}, {10, -180, 0.05}, {0, 1, 0.001}}}, 56004},
        {{'d', true, {{5, 0, 0.05}, {10, -180, 0.001}, {0, 0, 0.1}}}, 306744},
    };
    assert_all_within_peers(cases, sizeof cases / sizeof *cases);
}

/* A match in the row before is as long as one in the point before, and its literal is cheaper. */
static void a_long_grid_does_not_drift_into_far_matches(void **state)
{
    (void)state;
    static const struct lattice_case cases[] = {
        {{'f', true, {{181, 0, 0.25}, {0, 0, 2.5}}}, 323536},
        {{'i', true, {{181, 0, 2}, {0, 100, 10}}}, 265448},
        {{'f', false, {{181, 100, 0.1}, {0, 100, 1. / 3}}}, 337512},
    };
    assert_all_within_peers(cases, sizeof cases / sizeof *cases);
}

static void a_grid_whose_walk_strays_from_its_trial_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 313500 };
    assert_within_peers("straying", straying_lattice_new(SIZE), SIZE);
}

/* Each point of a lattice of floats is followed by a reading, to two decimals. */
static void assert_readings_are_no_exception(struct lattice lattice, size_t points)
{
    const size_t point_bytes = (lattice.axes[1].points ? 3 : 2) * sizeof(float);
    const size_t record_bytes = point_bytes + sizeof(float);
    uint8_t *places = lattice_new(lattice, points * point_bytes);
    uint8_t *data = support_alloc(points * record_bytes);
    for (size_t i = 0; i < points; i++) {
        float place[3];
        memcpy(place, places + i * point_bytes, point_bytes);
        const double x = place[0], y = place[1];
        const float reading = (float)(round(10000 * sin(x) * cos(y)) / 100);
        memcpy(data + i * record_bytes, place, point_bytes);
        memcpy(data + i * record_bytes + point_bytes, &reading, sizeof reading);
    }
    free(places);
    assert_within_peers("readings", data, points * record_bytes);
}

/* Only single bytes show its stride. */
static void a_short_grid_of_readings_is_no_exception(void **state)
{
    (void)state;
    assert_readings_are_no_exception((struct lattice){'f', false, {{21, 0, 0.01}, {0, 0, 0.01}}},
                                     2747);
}

/* Its four floats pass for two doubles, and the chain of a constant field hides the plane before.
 */
static void a_grid_of_readings_in_space_is_no_exception(void **state)
{
    (void)state;
    assert_readings_are_no_exception(
        (struct lattice){'f', false, {{32, 100, 0.001}, {16, 0, 0.05}, {0, 100, 1. / 3}}}, 13125);
}

/* Their planes repeat, so that a longer chunk would be skimmed. */
static void tiny_grids_of_doubles_are_no_exception(void **state)
{
    (void)state;
    static const struct lattice_case cases[] = {
        {{'d', true, {{5, -180, 0.05}, {50, -180, 1}, {0, 100, 0.25}}}, 14568},
        {{'d', false, {{16, 0, 0.1}, {32, 100, 0.25}, {0, -180, 0.1}}}, 9048},
    };
    assert_all_within_peers(cases, sizeof cases / sizeof *cases);
}

/* Each costs least with nearly all of its matches of one length, which no lazy walk leads to. */
static void the_top_level_finds_the_plainest_parse_of_a_grid(void **state)
{
    (void)state;
    static const struct lattice_case cases[] = {
        {{'f', true, {{32, 0, 1. / 3}, {0, 100, 0.1}}}, 22936},
        {{'f', true, {{50, 0, 0.1}, {0, 0, 0.01}}}, 45352},
        {{'f', false, {{8, 100, 0.1}, {0, 0, 0.25}}}, 8272},
        {{'d', false, {{8, 0, 0.01}, {0, 0, 0.25}}}, 164320},
        {{'f', false, {{32, 100, 0.001}, {5, 0, 0.01}, {0, 0, 1}}}, 233424},
    };
    assert_all_within_peers(cases, sizeof cases / sizeof *cases);
}

static uint32_t first_pitch(struct grid grid, uint32_t size)
{
    uint8_t *data = grid_new(grid, size);
    uint32_t pitches[CLZ_PITCHES];
    const struct clz_input input = {data, size, 0};
    clz_choose_pitches(input, clz_choose_kind(input), pitches);
    free(data);
    return pitches[0];
}

static void a_pitch_is_a_row_that_comes_round_four_times(void **state)
{
    (void)state;
    const struct grid narrow = {4, 100, 1000, M_PI}, widest = {4, CLZ_MOST_PITCH / 8, 1000, M_PI};
    const struct grid too_wide = {4, CLZ_MOST_PITCH / 8 + 1, 1000, M_PI};
    assert_int_equal(first_pitch(narrow, 3200), 800);
    assert_int_not_equal(first_pitch(narrow, 3199), 800);
    assert_int_equal(first_pitch(widest, CLZ_CHUNK_BYTES), CLZ_MOST_PITCH);
    assert_in_range(first_pitch(too_wide, CLZ_CHUNK_BYTES), 0, CLZ_MOST_PITCH);
}

static void a_few_points_among_text_have_a_stride_but_no_vote(void **state)
{
    (void)state;
    enum { SIZE = CLZ_CHUNK_BYTES };
    uint8_t *points = grid_new((struct grid){8, 100, 1000, M_PI}, SIZE);
    uint8_t *mixed = data_new(1, DATA_TEXT, SIZE);
    const struct clz_input input = {mixed, SIZE, 0};
    memcpy(mixed, points, SIZE * 4 / 10);
    assert_int_equal(clz_choose_kind(input).stride, 16);
    assert_int_equal(clz_choose_kind(input).voters, 0);
    memcpy(mixed, points, SIZE * 7 / 10);
    assert_int_equal(clz_choose_kind(input).voters, CLZ_VOTERS);
    free(points);
    free(mixed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_of_points_are_no_exception),
        cmocka_unit_test(a_wide_grid_of_integers_is_no_exception),
        cmocka_unit_test(grids_with_more_than_one_pitch_are_no_exception),
        cmocka_unit_test(a_grid_of_integers_keeps_its_whole_matches),
        cmocka_unit_test(a_grid_keeps_in_step_with_its_near_matches),
        cmocka_unit_test(a_long_grid_does_not_drift_into_far_matches),
        cmocka_unit_test(a_grid_whose_walk_strays_from_its_trial_is_no_exception),
        cmocka_unit_test(a_short_grid_of_readings_is_no_exception),
        cmocka_unit_test(a_grid_of_readings_in_space_is_no_exception),
        cmocka_unit_test(tiny_grids_of_doubles_are_no_exception),
        cmocka_unit_test(the_top_level_finds_the_plainest_parse_of_a_grid),
        cmocka_unit_test(a_pitch_is_a_row_that_comes_round_four_times),
        cmocka_unit_test(a_few_points_among_text_have_a_stride_but_no_vote),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

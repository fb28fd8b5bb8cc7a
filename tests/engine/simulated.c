/*
 * Usage: simulated [CASES TO SKIP | --long]
 * Batches that are small enough for a simulator, compared with the C engine. test_oclgrind.py runs
 * this. Each batch has a new slot, so that an access past a buffer's end is past its allocation.
 */
#include <string.h>

#include "grids.h"
#include "lz77/engine.h"
#include "lz77/levels.h"
#include "rig.h"

/* Words, noise and a run longer than the longest match, as two chunks, then an empty one. */
static void add_varied(size_t size)
{
    uint8_t *data = data_new(1, DATA_TEXT, size);
    data_fill(&(struct rng){1}, DATA_NOISE, data + size / 4, 20);
    memcpy(data + size - 60, data + 5, 50);
    memset(data + size - 340, 'z', 270);
    rig_add("varied", (struct clz_input){data, 41, 0}, 1);
    rig_add("varied", (struct clz_input){data + 41, size - 41, 41}, 2);
    rig_add("empty", (struct clz_input){data, 0, 0}, 0);
    free(data);
}

static void compare_afresh(int level)
{
    rig_renew_slot();
    rig_compare(level);
    rig_clear();
}

static void the_lazy_parse_with_several_keys(void **state)
{
    (void)state;
    assert_true(clz_level(6)->keys > 1 && !clz_level(6)->passes);
    add_varied(700);
    compare_afresh(6);
}

static void an_audition(void **state)
{
    (void)state;
    enum { SIZE = 1100 };
    uint8_t *data = data_new(4, DATA_NOISE, SIZE);
    data_fill(&(struct rng){4}, DATA_TEXT, data, 300);
    const struct clz_input input = {data, SIZE, 0};
    const uint32_t moods = clz_taste(clz_level(1), clz_choose_kind(input).kind, 0, 0, false).moods;
    assert_true(__builtin_popcount(moods) > 1);
    rig_add("several moods", input, 0);
    compare_afresh(1);
    free(data);
}

static void near_matches(void **state)
{
    (void)state;
    enum { SIZE = 333, STRIDE = 9 };
    uint8_t data[SIZE];
    for (size_t at = 0; at < SIZE; at++)
        data[at] = (uint8_t)(at % STRIDE ? 'a' + at % STRIDE : at / STRIDE % 20);
    const struct clz_input input = {data, SIZE, 0};
    assert_int_equal(clz_choose_kind(input).stride, STRIDE);
    rig_add("records", input, 0);
    compare_afresh(1);
}

static void pitches(void **state)
{
    (void)state;
    enum { SIZE = 453 };
    uint8_t *data =
        lattice_new((struct lattice){'f', true, {{4, 0, 1. / 3}, {2, 1, 0.1}, {0, 0, 0.01}}}, SIZE);
    const struct clz_input input = {data, SIZE, 0};
    assert_has_all_pitches(input);
    rig_add("grid", input, 0);
    compare_afresh(1);
    free(data);
}

/* The last run repeats one that began the chunk, and ends it. */
static void a_leap(void **state)
{
    (void)state;
    enum { SIZE = 360, PIXEL = 4, RUN = 120 };
    uint8_t data[SIZE];
    for (size_t at = 0; at < SIZE; at++)
        data[at] = (uint8_t)(at / RUN % 2 * 100 + at % PIXEL);
    const struct clz_input input = {data, SIZE, 0};
    assert_int_equal(clz_choose_kind(input).stride, PIXEL);
    assert_true(rig_tactics(1, input).leaps);
    rig_add("runs", input, 0);
    compare_afresh(1);
}

/* Noise is the cheapest to simulate. A match crosses the end of the tile. */
static void past_the_end_of_a_tile(void **state)
{
    (void)state;
    enum { SIZE = CLZ_TILE + 300 };
    uint8_t *data = data_new(2, DATA_NOISE, SIZE);
    data_fill(&(struct rng){2}, DATA_TEXT, data + CLZ_TILE - 300, 600);
    memcpy(data + CLZ_TILE - 20, data + 100, 40);
    assert_true(clz_level(2)->lazy_length && !clz_level(2)->passes);
    rig_add_stream("two tiles", data, SIZE, SIZE);
    compare_afresh(2);
    free(data);
}

/* At the first level that has trials, and passes over some lengths and over all. */
static void the_cheapest_path(void **state)
{
    (void)state;
    for (int number = 1; number <= CLZIP_MAX_LEVEL; number++) {
        const struct clz_level *level = clz_level(number);
        if (level->judges) {
            add_varied(500);
            compare_afresh(number);
            return;
        }
    }
    support_fail("no level has every sort of pass");
}

/* Records whose letters change with each piece. Four teams share the blocks, so one takes two. */
static void compare_five_blocks(int level)
{
    enum { BLOCKS = 5, SIZE = (BLOCKS - 1) * CLZ_PIECE + 600, STRIDE = 8, LETTERS = 48 };
    struct rng rng = {7};
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at++)
        data[at] = (uint8_t)(at / CLZ_PIECE * LETTERS +
                             (at % STRIDE < 4 ? at % STRIDE : rng_below(&rng, LETTERS)));
    const struct clz_input input = {data, SIZE, 0};
    struct clz_lz77 *engine = clz_lz77_new();
    struct clz_parse parse;
    assert_true(engine && clz_lz77_parse(engine, level, input, &parse));
    assert_int_equal(engine->stride, STRIDE);
    assert_int_equal(parse.block_count, BLOCKS);
    clz_lz77_free(engine);
    rig_add("five blocks", input, 0);
    compare_afresh(level);
    free(data);
}

static void more_blocks_than_teams(void **state)
{
    (void)state;
    compare_five_blocks(7);
}

/* The second piece is unlike the first, and so gets a block and prices of its own. */
static void several_segments_and_blocks(void **state)
{
    (void)state;
    enum { SIZE = CLZ_PIECE + 300 };
    uint8_t *data = data_new(3, DATA_NOISE, SIZE);
    data_fill(&(struct rng){3}, DATA_TEXT, data + CLZ_SEGMENT - 100, 200);
    data_fill(&(struct rng){3}, DATA_TEXT, data + CLZ_PIECE - 100, 400);
    int level = 1;
    while (level < CLZIP_MAX_LEVEL && (!clz_level(level)->passes || clz_level(level)->grain > 1))
        level++;
    rig_add_stream("two pieces", data, SIZE, SIZE);
    compare_afresh(level);
    free(data);
}

/* The last tile has a few positions, and ends in mid-row. Without its history it would be tiny. */
static void a_skim(void **state)
{
    (void)state;
    enum { HISTORY = CLZ_WINDOW - CLZ_TILE, SIZE = CLZ_WINDOW + 43, PERIOD = 100, LEVEL = 7 };
    uint8_t *data = data_new(5, DATA_NOISE, SIZE);
    for (size_t at = PERIOD; at < SIZE; at++)
        data[at] = at % 1000 ? data[at - PERIOD] : data[at];
    const struct clz_input input = {data + HISTORY, SIZE - HISTORY, HISTORY};
    assert_true(rig_tactics(LEVEL, input).skims);
    rig_add("skimmed", input, 0);
    compare_afresh(LEVEL);
    free(data);
}

/* Only a whole chunk has them. Words cross the ends of its first and last sketched tiles. */
static void sketches(void **state)
{
    (void)state;
    enum { WORDS = 1200 };
    static const size_t ends[] = {3 * CLZ_TILE, CLZ_CHUNK_BYTES - CLZ_TILE};
    uint8_t *data = data_new(6, DATA_NOISE, CLZ_CHUNK_BYTES);
    for (size_t i = 0; i < 2; i++) {
        assert_true(clz_is_parsed(ends[i] - 1, CLZ_SKETCH_SCALE));
        data_fill(&(struct rng){i}, DATA_TEXT, data + ends[i] - WORDS / 2, WORDS);
    }
    rig_add("sketched", (struct clz_input){data, CLZ_CHUNK_BYTES, 0}, 0);
    compare_afresh(CLZIP_MAX_LEVEL);
    free(data);
}

static void more_blocks_than_teams_in_trials(void **state)
{
    (void)state;
    compare_five_blocks(CLZIP_MAX_LEVEL);
}

/* The shortest chunk whose trials leave tiles out. */
static void an_audition_of_spaced_tiles(void **state)
{
    (void)state;
    enum { SIZE = 7 * CLZ_TILE, LEVEL = 4 };
    const struct grid grid = {4, 100, 100, 0.005};
    uint8_t *data = grid_new(grid, SIZE);
    const struct clz_input input = {data, SIZE, 0};
    assert_grid_is_found(grid, input);
    assert_true(clz_first_walk(CLZ_FOR_RECORDS, SIZE).spacing > 1);
    rig_add("long grid", input, 0);
    compare_afresh(LEVEL);
    free(data);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest long_tests[] = {
        cmocka_unit_test(sketches),
        cmocka_unit_test(more_blocks_than_teams_in_trials),
        cmocka_unit_test(an_audition_of_spaced_tiles),
    };
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lazy_parse_with_several_keys),
        cmocka_unit_test(an_audition),
        cmocka_unit_test(near_matches),
        cmocka_unit_test(pitches),
        cmocka_unit_test(a_leap),
        cmocka_unit_test(past_the_end_of_a_tile),
        cmocka_unit_test(the_cheapest_path),
        cmocka_unit_test(several_segments_and_blocks),
        cmocka_unit_test(more_blocks_than_teams),
        cmocka_unit_test(a_skim),
    };
    if (argc > 1)
        cmocka_set_skip_filter(argv[1]);
    rig_open(0, ITEMS_UNFORCED);
    const int failed = argc > 1 && !strcmp(argv[1], "--long")
                           ? cmocka_run_group_tests(long_tests, NULL, NULL)
                           : cmocka_run_group_tests(tests, NULL, NULL);
    rig_close();
    return failed;
}

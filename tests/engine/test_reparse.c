/* What the encoder makes of a chunk with very few tokens, which it may parse again. */
#include <string.h>
#include <sys/param.h>

#include "craft.h"
#include "deflate/reparse.h"
#include "encoded.h"
#include "peers.h"

static uint32_t matches_written(int level, const struct craft *craft)
{
    const struct encoded *encoded = encode_crafted(level, craft);
    uint32_t matches = 0;
    for (size_t i = 0; i < encoded->block_count; i++)
        for (uint32_t symbol = CLZ_FIRST_DISTANCE; symbol < CLZ_SYMBOLS; symbol++)
            matches += encoded->blocks[i].count[symbol];
    return matches;
}

static void a_run_is_cut_into_the_fewest_matches(void **state)
{
    (void)state;
    for (uint32_t rest = 0; rest < CLZ_MAX_MATCH; rest++) {
        struct craft *craft = craft_start(36);
        craft_match(craft, 10, 36);
        craft_match(craft, CLZ_MAX_MATCH, 36);
        craft_match(craft, 100 + rest / 2, 36);
        craft_match(craft, 48 + rest - rest / 2, 36);
        craft_match(craft, 100, 36);
        assert_in_range(matches_written(1, craft), 2, rest ? 3 : 2);
    }
}

/* Its length would be the only use of a symbol, and so cost more in the header than it saves. */
static void the_short_end_of_a_run_is_spelled_out(void **state)
{
    (void)state;
    enum { WHOLES = 46 };
    struct craft *craft = craft_start(0);
    craft_literals(craft, 0, CLZ_ALONE);
    for (int i = 0; i < WHOLES; i++)
        craft_match(craft, CLZ_MAX_MATCH, 1);
    craft_match(craft, CLZ_MIN_MATCH, 1);
    assert_int_equal(matches_written(1, craft), WHOLES);
}

/* The rows are alike, but the parse has found that only for every other one. */
static void a_run_takes_a_distance_from_elsewhere(void **state)
{
    (void)state;
    enum { ROW = 43, ROWS = 30 };
    struct craft *craft = craft_start(0);
    for (int row = 0; row < ROWS; row += 2) {
        craft_literals(craft, 'a', CLZ_ALONE);
        craft_match(craft, ROW - 2, 1);
        craft_literals(craft, 'b', CLZ_ALONE);
        craft_match(craft, ROW, ROW);
    }
    assert_int_equal(matches_written(1, craft), 1 + (ROW * (ROWS - 1) + 257) / CLZ_MAX_MATCH);
}

static void level_12_takes_short_tokens_too(void **state)
{
    (void)state;
    enum { RUNS = 120 };
    struct craft *craft = craft_start(0);
    for (uint32_t run = 0; run < RUNS; run++) {
        craft_literals(craft, run, CLZ_ALONE);
        craft_match(craft, 9, 1);
        craft_match(craft, 9, 1);
    }
    assert_int_equal(matches_written(11, craft), 2 * RUNS);
    assert_int_equal(matches_written(12, craft), RUNS);
}

/* The noise before the history would match, were it in reach. */
static void no_run_reaches_before_the_history(void **state)
{
    (void)state;
    enum { FAR = 100 };
    for (uint32_t history = FAR - 9; history <= FAR; history++) {
        struct craft *craft = craft_start(history);
        for (int at = 0; at < 8; at += 2)
            craft_literals(craft, craft->input.data[at - FAR], craft->input.data[at + 1 - FAR]);
        craft_literals(craft, craft->input.data[8 - FAR], CLZ_ALONE);
        craft_match(craft, 200, FAR);
        assert_int_equal(matches_written(1, craft), 1);
    }
}

/* Sparse ones give every distance many runs, and so the route more stops than it has room for. */
static void seeded_parses_stay_faithful(void **state)
{
    (void)state;
    struct rng rng = {9};
    for (uint32_t round = 0; round < 600; round++) {
        struct craft *craft = craft_start(0);
        const uint32_t tokens = round % 2 ? CLZ_REPARSED_TOKENS : rng_below(&rng, 200);
        craft_literals(craft, 1, 0);
        craft_match(craft, CLZ_MAX_MATCH, 1);
        while (craft->parse.token_count < tokens) {
            if (round % 5 == 0 && !rng_below(&rng, 50))
                craft_next_block(craft);
            if (rng_below(&rng, 2 + round % 7))
                craft_match(craft, CLZ_MIN_MATCH + rng_below(&rng, 64 << round % 3),
                            1 + rng_below(&rng, MIN(craft->input.length, 8U << round % 11)));
            else
                craft_literals(craft, rng_below(&rng, 2), rng_below(&rng, 2));
        }
        matches_written(12, craft);
    }
}

/* Level 1's few links end in the runs, short of the row above. */
static void a_small_picture_of_stripes_is_no_exception(void **state)
{
    (void)state;
    static const char header[] = "P6\n32 32\n255\n";
    enum { HEADER = sizeof header - 1, PIXELS = 32 * 32 * 3 };
    static const uint8_t colours[2][4][3] = {
        {{0, 255, 0}, {0, 0, 255}, {0, 0, 0}, {255, 0, 0}},
        {{0, 255, 0}, {0, 0, 255}, {0, 0, 0}, {255, 255, 255}},
    };
    uint8_t *data = memcpy(support_alloc(HEADER + PIXELS), header, HEADER);
    for (size_t at = 0; at < PIXELS; at += 3)
        memcpy(data + HEADER + at, colours[2 * at >= PIXELS][at / 24 % 4], 3);
    assert_within_peers("stripes", data, HEADER + PIXELS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_is_cut_into_the_fewest_matches),
        cmocka_unit_test(the_short_end_of_a_run_is_spelled_out),
        cmocka_unit_test(a_run_takes_a_distance_from_elsewhere),
        cmocka_unit_test(level_12_takes_short_tokens_too),
        cmocka_unit_test(no_run_reaches_before_the_history),
        cmocka_unit_test(seeded_parses_stay_faithful),
        cmocka_unit_test(a_small_picture_of_stripes_is_no_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

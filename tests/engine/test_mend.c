/* What the encoder makes of a long repeat that its parse keeps losing. */
#include <string.h>

#include "cl/rules.h"
#include "craft.h"
#include "encoded.h"
#include "name_lists.h"
#include "peers.h"

/* So many matches are more than the encoder parses again. */
enum { PERIOD = 5000, MATCHES = 300, FULL = 285 };

/* Literals that a match at `distance` would give too. */
static void spell_out(struct craft *craft, uint32_t bytes, uint32_t distance)
{
    for (; bytes; bytes--)
        craft_literals(craft, *(craft->input.data + craft->input.length - distance), CLZ_ALONE);
}

static void add_broken_repeat(struct craft *craft)
{
    for (uint32_t i = 0; i < MATCHES; i++) {
        craft_match(craft, CLZ_MAX_MATCH, PERIOD);
        spell_out(craft, 3, PERIOD);
    }
}

static uint32_t literals_in(const struct block *block)
{
    uint32_t literals = 0;
    for (uint32_t literal = 0; literal < CLZ_MATCH; literal++)
        literals += block->count[literal];
    return literals;
}

/* One or two bytes are too few for a match, so then the last full one is shortened. */
static void a_repeat_of_any_length_is_written_whole(void **state)
{
    (void)state;
    for (uint32_t more = 0; more < CLZ_MAX_MATCH; more++) {
        struct craft *craft = craft_start(PERIOD);
        spell_out(craft, more, PERIOD);
        add_broken_repeat(craft);
        const uint32_t rest = craft->input.length % CLZ_MAX_MATCH;
        const struct block *block = encode_crafted(1 + (int)more % 6, craft)->blocks;
        assert_int_equal(literals_in(block), 0);
        assert_int_equal(block->count[FULL],
                         craft->input.length / CLZ_MAX_MATCH - (rest == 1 || rest == 2));
    }
}

/* What lies before the history would match, were it in reach. */
static void no_match_reaches_before_the_history(void **state)
{
    (void)state;
    for (uint32_t lacking = 0; lacking <= 10; lacking++) {
        struct craft *craft = craft_start(PERIOD - lacking);
        spell_out(craft, 10, PERIOD);
        add_broken_repeat(craft);
        assert_int_equal(literals_in(encode_crafted(1, craft)->blocks), lacking);
    }
}

static void a_repeat_stops_on_both_sides_of_a_changed_byte(void **state)
{
    (void)state;
    struct craft *craft = craft_start(PERIOD);
    add_broken_repeat(craft);
    craft_literals(craft, *(craft->input.data + craft->input.length - PERIOD) ^ 1, CLZ_ALONE);
    spell_out(craft, 20, PERIOD);
    add_broken_repeat(craft);
    assert_int_equal(literals_in(encode_crafted(1, craft)->blocks), 1);
}

/* The far distance takes 13 extra bits, and would replace runs that take none. */
static void near_matches_stay_if_they_are_cheaper(void **state)
{
    (void)state;
    enum { FAR = 30000, RUNS = 100 };
    struct craft *craft = craft_start(FAR);
    for (uint32_t round = 0; round < 3; round++) {
        craft_match(craft, 200, FAR);
        for (uint32_t run = 0; run < RUNS; run++)
            craft_match(craft, CLZ_MAX_MATCH, 1);
        for (uint32_t left = FAR - 200 - RUNS * CLZ_MAX_MATCH; left; left -= 200)
            craft_match(craft, 200, 1);
    }
    assert_in_range(encode_crafted(1, craft)->blocks->count[CLZ_FIRST_DISTANCE], 3 * RUNS,
                    UINT32_MAX);
}

static void a_false_count_of_a_dropped_literal_is_refused(void **state)
{
    (void)state;
    struct craft *craft = craft_start(PERIOD);
    add_broken_repeat(craft);
    craft->blocks[0].count[craft->input.data[CLZ_MAX_MATCH]]--;
    assert_null(encode_checked("a false count", 1, craft->input, &craft->parse, CLZ_END_FINAL));
}

static void seeded_repeats_stay_faithful(void **state)
{
    (void)state;
    struct rng rng = {5};
    uint32_t mended = 0;
    for (uint32_t round = 0; round < 200; round++) {
        const uint32_t period = 1 + (uint32_t)rng_below(&rng, 2U << round % 14);
        struct craft *craft = craft_start(2 * period);
        uint32_t spelled = 0;
        for (uint32_t i = 0; i < 2 * MATCHES; i++) {
            const uint32_t length = i % 2 ? CLZ_MIN_MATCH + rng_below(&rng, 256) : CLZ_MAX_MATCH;
            const uint32_t gap = rng_below(&rng, 4);
            craft_match(craft, length, period << !rng_below(&rng, 10));
            spell_out(craft, gap, rng_below(&rng, 20) ? period : 1);
            spelled += gap;
        }
        mended += 2 * literals_in(encode_crafted(1, craft)->blocks) < spelled;
    }
    assert_in_range(mended, 180, 200);
}

/* Each line has near matches, which use up a search's links. */
static void copies_of_a_list_cost_little_more_than_their_matches(void **state)
{
    (void)state;
    enum { COPY = 13000, COPIES = 38, MATCH_BYTES = 3 };
    uint8_t *data = name_list_new((struct name_list){PAIRS, 11, 1, 1, 2}, (size_t)COPIES * COPY);
    for (size_t copy = 1; copy < COPIES; copy++)
        memcpy(data + copy * COPY, data, COPY);
    unsigned misses = 0;
    const size_t matches = (size_t)(COPIES - 1) * COPY / CLZ_MAX_MATCH;
    for (int level = 1; level <= 6; level++)
        compare_size("copies", level, data, (size_t)COPIES * COPY,
                     zlib_size(level, data, COPY) + MATCH_BYTES * matches, 0, &misses);
    assert_int_equal(misses, 0);
    free(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeat_of_any_length_is_written_whole),
        cmocka_unit_test(no_match_reaches_before_the_history),
        cmocka_unit_test(a_repeat_stops_on_both_sides_of_a_changed_byte),
        cmocka_unit_test(near_matches_stay_if_they_are_cheaper),
        cmocka_unit_test(a_false_count_of_a_dropped_literal_is_refused),
        cmocka_unit_test(seeded_repeats_stay_faithful),
        cmocka_unit_test(copies_of_a_list_cost_little_more_than_their_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

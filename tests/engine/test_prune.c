/* What the encoder makes of a block in which a few matches have distances of their own. */
#include <stdio.h>
#include <string.h>

#include "cl/rules.h"
#include "craft.h"
#include "deflate/prune.h"
#include "encoded.h"
#include "peers.h"

enum { NEAR = 12, FAR = 24, STRAY = 3000 };

static void add_records(struct craft *craft, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        craft_literals(craft, i % 16, CLZ_ALONE);
        craft_match(craft, 5, i % 2 ? NEAR : FAR);
    }
}

static uint32_t symbol_of(uint32_t distance)
{
    return clz_distance_index(clz_match_token(CLZ_MIN_MATCH, distance));
}

static void two_distances_take_a_bit_each_wherever_the_stray_is(void **state)
{
    (void)state;
    enum { RECORDS = 600 };
    for (uint32_t before = 0; before <= RECORDS; before += RECORDS / 8) {
        struct craft *craft = craft_start(STRAY);
        add_records(craft, before);
        craft_match(craft, 4, STRAY);
        add_records(craft, RECORDS - before);
        const struct block *block = encode_crafted(1, craft)->blocks;
        assert_int_equal(block->length[symbol_of(NEAR)], 1);
        assert_int_equal(block->length[symbol_of(FAR)], 1);
    }
}

/* As literals, the run would cost more than the stray's code does. */
static void a_stray_becomes_a_match_at_a_common_distance(void **state)
{
    (void)state;
    struct craft *craft = craft_start(FAR);
    add_records(craft, 600);
    craft_match(craft, CLZ_MAX_MATCH, 1);
    add_records(craft, 600);
    const struct block *block = encode_crafted(1, craft)->blocks;
    assert_int_equal(block->count[symbol_of(1)], 0);
    assert_int_equal(block->count[symbol_of(NEAR)] + block->count[symbol_of(FAR)], 1201);
}

/* The first is dearer as literals, and the others need more stand-ins than there is room for. */
static void long_strays_stay(void **state)
{
    (void)state;
    static const uint32_t counts[] = {1, CLZ_STAND_INS / CLZ_MAX_MATCH + 1};
    for (size_t i = 0; i < 2; i++) {
        struct craft *craft = craft_start(STRAY);
        for (uint32_t stray = 0; stray < counts[i]; stray++)
            craft_match(craft, CLZ_MAX_MATCH, STRAY);
        add_records(craft, i ? 42000 : 1000);
        assert_int_equal(encode_crafted(1, craft)->blocks->count[symbol_of(STRAY)], counts[i]);
    }
}

static void only_so_many_strays_go(void **state)
{
    (void)state;
    for (uint32_t strays = CLZ_MOST_STRAYS; strays <= CLZ_MOST_STRAYS + 1; strays++) {
        struct craft *craft = craft_start(STRAY);
        for (uint32_t i = 0; i < strays; i++) {
            craft_match(craft, CLZ_MIN_MATCH, STRAY);
            add_records(craft, 100);
        }
        assert_int_equal(encode_crafted(1, craft)->blocks->count[symbol_of(STRAY)],
                         strays > CLZ_MOST_STRAYS ? strays : 0);
    }
}

/* What lies before the history would match, were it in reach. */
static void no_stand_in_reaches_before_the_history(void **state)
{
    (void)state;
    for (uint32_t history = 0; history <= FAR; history++) {
        struct craft *craft = craft_start(history);
        memset(craft->text + CLZ_WINDOW - FAR, 'a', FAR);
        craft_literals(craft, 'a', CLZ_ALONE);
        craft_match(craft, 2 * FAR, 1);
        add_records(craft, 600);
        assert_int_equal(encode_crafted(1, craft)->blocks->count[symbol_of(1)], 0);
    }
}

static void seeded_strays_stay_faithful(void **state)
{
    (void)state;
    struct rng rng = {3};
    uint32_t pruned = 0;
    for (uint32_t round = 0; round < 200; round++) {
        struct craft *craft = craft_start(FAR);
        for (size_t strays = 1 + rng_below(&rng, 6); strays; strays--) {
            craft_match(craft, CLZ_MIN_MATCH + rng_below(&rng, 2U << round % 8),
                        1 + rng_below(&rng, round % 2 ? 8 : FAR + craft->input.length));
            add_records(craft, rng_below(&rng, 600));
        }
        uint32_t distances = 0;
        const struct block *block = encode_crafted(round % 3 ? 1 : CLZIP_MAX_LEVEL, craft)->blocks;
        for (uint32_t symbol = CLZ_FIRST_DISTANCE; symbol < CLZ_SYMBOLS; symbol++)
            distances += block->count[symbol] != 0;
        pruned += distances == 2;
    }
    assert_in_range(pruned, 100, 199);
}

/* The run of zeros in the first line is the stray. */
static void a_column_of_addresses_is_no_exception(void **state)
{
    (void)state;
    enum { LINE = 16, LINES = 560 };
    char *text = support_alloc(LINE * LINES + 1);
    for (size_t i = 0; i < LINES; i++)
        (void)snprintf(text + LINE * i, LINE + 1, "    0x%08zx\r\n", 1000 + 4 * i);
    assert_within_peers("addresses", (uint8_t *)text, LINE * LINES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_distances_take_a_bit_each_wherever_the_stray_is),
        cmocka_unit_test(a_stray_becomes_a_match_at_a_common_distance),
        cmocka_unit_test(long_strays_stay),
        cmocka_unit_test(only_so_many_strays_go),
        cmocka_unit_test(no_stand_in_reaches_before_the_history),
        cmocka_unit_test(seeded_strays_stay_faithful),
        cmocka_unit_test(a_column_of_addresses_is_no_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the encoder makes of matches that overlap, so that the seam between them can move. */
#include <string.h>

#include "craft.h"
#include "deflate/seams.h"
#include "encoded.h"
#include "peers.h"

enum { LEVEL = CLZIP_MAX_LEVEL, SOURCE = 4000 };

static uint32_t uses(const struct encoded *encoded, uint32_t length)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < encoded->block_count; i++)
        sum += encoded->blocks[i].count[clz_length_symbol(length)];
    return sum;
}

static void add_match_from(struct craft *craft, uint32_t length, uint32_t source)
{
    craft_match(craft, length, craft->input.length + craft->input.history - source);
}

/*
 * Half the lines are split 14 + 83, and could be split 15 + 82 as the others must be. Each length
 * has a symbol of its own, so a line that changed alone would gain nothing.
 */
static struct craft *lines_split_two_ways(uint32_t lines)
{
    struct craft *craft = craft_start(SOURCE);
    uint8_t *source = craft->text + CLZ_WINDOW - SOURCE;
    source[100 + 14] = source[200];
    for (uint32_t line = 0; line < lines; line++) {
        craft_literals(craft, line % 16, CLZ_ALONE);
        add_match_from(craft, line % 2 ? 14 : 15, line % 2 ? 100 : 300);
        add_match_from(craft, line % 2 ? 83 : 82, line % 2 ? 200 : 400);
    }
    return craft;
}

static void all_lines_come_to_share_their_lengths(void **state)
{
    (void)state;
    enum { LINES = 280, FIXED_SEAMS = 3 * LINES / CLZ_SEAM_RUN };
    const struct encoded *encoded = encode_crafted(LEVEL, lines_split_two_ways(LINES));
    assert_in_range(uses(encoded, 15), LINES - FIXED_SEAMS, LINES);
    assert_in_range(uses(encoded, 82), LINES - FIXED_SEAMS, LINES);
    assert_int_equal(uses(encode_crafted(LEVEL - 1, lines_split_two_ways(LINES)), 15), LINES / 2);
}

/*
 * In a run, every seam can move as far as it likes. The lengths are near both limits, and some
 * matches start at the first byte that there is.
 */
static void no_match_leaves_its_limits(void **state)
{
    (void)state;
    static const uint32_t lengths[] = {3, 4, 5, 11, 19, 40, 227, 250, 257, CLZ_MAX_MATCH};
    unsigned changed = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        struct rng rng = {seed};
        const uint32_t history = 1 + (uint32_t)rng_below(&rng, 40);
        const size_t shortest = rng_below(&rng, 9), choices = 2 + rng_below(&rng, 9 - shortest);
        struct craft *craft = craft_start(history);
        memset(craft->text, 'z', CLZ_WINDOW);
        while (craft->parse.token_count < 1000) {
            const uint32_t reach = clz_min(history + craft->input.length, CLZ_WINDOW);
            craft_match(craft, lengths[shortest + rng_below(&rng, choices)],
                        rng_below(&rng, 3) ? reach : 1);
        }
        const struct encoded *encoded = encode_crafted(LEVEL, craft);
        changed += uses(encoded, lengths[shortest + 1]) <
                   craft->blocks->count[clz_length_symbol(lengths[shortest + 1])] / 2;
    }
    assert_true(changed > 20);
}

/* The most tokens that have their seams moved, and one more. */
static void a_whole_chunk_of_short_matches_fits(void **state)
{
    (void)state;
    static const uint32_t lengths[] = {6, 10, 7, 9};
    for (uint32_t excess = 0; excess < 2; excess++) {
        struct craft *craft = craft_start(1);
        for (uint32_t i = 0; i < 2 * excess; i++)
            craft_match(craft, lengths[0] / 2, 1);
        for (uint32_t i = excess; i < CLZ_SEAMED_TOKENS; i++)
            craft_match(craft, lengths[i % 4], 1);
        assert_int_equal(craft->input.length, CLZ_CHUNK_BYTES);
        assert_int_equal(uses(encode_crafted(LEVEL, craft), lengths[3]) == CLZ_SEAMED_TOKENS / 4,
                         excess);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_lines_come_to_share_their_lengths),
        cmocka_unit_test(no_match_leaves_its_limits),
        cmocka_unit_test(a_whole_chunk_of_short_matches_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

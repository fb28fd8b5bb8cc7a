/* The arithmetic that both engines share, and what their code takes for granted of every level. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "blocks.h"
#include "cl/audition.h"
#include "cl/passes.h"
#include "deflate/code.h"
#include "lz77/engine.h"
#include "lz77/levels.h"

static void log2_is_accurate(void **state)
{
    (void)state;
    for (uint64_t x = 1; x <= UINT32_MAX; x += 1 + (x >> 20) * 97)
        if (fabs(clz_log2((uint32_t)x) / 65536.0 - log2((double)x)) > 0.0006)
            support_fail("clz_log2(%u) is %u", (uint32_t)x, clz_log2((uint32_t)x));
    for (uint32_t bit = 0; bit < 32; bit++)
        assert_int_equal(clz_log2(1U << bit), bit << 16);
}

/* A price subtracts two logarithms, unsigned, and rounds by half a step. */
static void a_price_never_wraps(void **state)
{
    (void)state;
    for (uint32_t total = 0; total <= 2 * CLZ_CHUNK_BYTES; total++) {
        assert_in_range(clz_price('a', total, total, 15 * CLZ_BIT), CLZ_BIT, CLZ_BIT);
        assert_in_range(clz_price('a', 0, total, 15 * CLZ_BIT), CLZ_BIT, 15 * CLZ_BIT);
    }
    assert_int_equal(clz_price('a', 1000, 8000, 15 * CLZ_BIT), 3 * CLZ_BIT);
    assert_int_equal(clz_price(284, 1000, 8000, 15 * CLZ_BIT), (3 + 5) * CLZ_BIT);
}

static void symbols_are_those_of_the_format(void **state)
{
    (void)state;
    for (uint32_t symbol = 0; symbol < CLZ_FIRST_DISTANCE + CLZ_DISTANCE_SYMBOLS; symbol++)
        assert_int_equal(clz_extra_bits(symbol), symbol_extra_bits(symbol));
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        assert_int_equal(clz_fixed_length(symbol), fixed_length(symbol));
    for (uint32_t length = CLZ_MIN_MATCH, symbol = 257; length <= CLZ_MAX_MATCH; length++) {
        symbol += length == symbol_base(symbol + 1);
        assert_int_equal(clz_length_symbol(length), symbol);
        assert_int_equal(clz_match_length(clz_match_token(length, CLZ_WINDOW)), length);
        assert_int_equal(clz_shortened(clz_match_token(CLZ_MAX_MATCH, 77), length),
                         clz_match_token(length, 77));
    }
    for (uint32_t distance = 1; distance <= CLZ_WINDOW; distance++) {
        const uint32_t token = clz_match_token(CLZ_MIN_MATCH, distance);
        const uint32_t symbol = clz_distance_index(token);
        assert_in_range(symbol, CLZ_FIRST_DISTANCE, CLZ_FIRST_DISTANCE + CLZ_DISTANCE_SYMBOLS - 1);
        assert_int_equal(symbol_base(symbol) + clz_extra_field(token), distance);
        assert_int_equal(clz_extra_field(token) >> symbol_extra_bits(symbol), 0);
        assert_int_equal(clz_match_distance(token), distance);
    }
}

static uint32_t symbol_pair(uint32_t distance)
{
    return (clz_distance_index(clz_match_token(CLZ_MIN_MATCH, distance)) - CLZ_FIRST_DISTANCE) / 2;
}

static void a_match_supersedes_those_whose_distances_are_as_wide(void **state)
{
    (void)state;
    for (uint32_t distance = 1; distance <= CLZ_WINDOW; distance++) {
        assert_true(clz_supersedes(distance, 0));
        for (uint32_t edge = 1; edge < CLZ_WINDOW; edge *= 2)
            for (uint32_t kept = edge; kept <= edge + 1; kept++)
                assert_int_equal(clz_supersedes(distance, kept),
                                 symbol_pair(distance) <= symbol_pair(kept));
    }
}

static void samples_lie_within_what_they_sample(void **state)
{
    (void)state;
    for (uint32_t length = 1; length <= CLZ_CHUNK_BYTES; length++)
        assert_true(clz_kind_offset(CLZ_KIND_SAMPLES - 1, length) < length);
    for (uint32_t sample = 0; sample < CLZ_PROBE_SAMPLES; sample++)
        assert_true(clz_probe_offset(sample) < CLZ_TILE);
}

static void a_short_chunk_has_as_many_grains_as_a_whole_one(void **state)
{
    (void)state;
    for (int number = 1; number <= CLZIP_MAX_LEVEL; number++) {
        const uint32_t whole = clz_level(number)->grain;
        assert_int_equal(clz_grain(whole, CLZ_MAX_PIECES), whole);
        for (uint32_t pieces = 1; pieces <= CLZ_MAX_PIECES; pieces++)
            assert_in_range(pieces / clz_grain(whole, pieces),
                            clz_min(pieces, CLZ_MAX_PIECES / whole), 2 * CLZ_MAX_PIECES / whole);
    }
}

static void assert_chains_can_run(struct clz_chains chains, uint32_t most_keys)
{
    assert_in_range(clz_keys(chains), 1, most_keys);
    for (uint32_t key = 0; key < clz_keys(chains); key++) {
        const uint32_t shortest = key ? chains.key_bytes[key - 1] + 1 : CLZ_MIN_MATCH;
        assert_in_range(chains.key_bytes[key], shortest, CLZ_MAX_MATCH);
        assert_true(chains.key_bytes[key] <= CLZ_PLAIN_KEY || chains.key_bytes[key] % 8 == 0);
        assert_true(chains.depth[key] >= 1);
    }
    assert_in_range(chains.moves_at, CLZ_MIN_MATCH, CLZ_MAX_MATCH);
    assert_in_range(chains.nice_length, CLZ_MIN_MATCH, CLZ_MAX_MATCH);
}

static void levels_are_ones_that_the_engines_can_run(void **state)
{
    (void)state;
    for (int number = 1; number <= CLZIP_MAX_LEVEL; number++) {
        const struct clz_level *level = clz_level(number);
        assert_in_range(level->keys, 1, CLZ_MAX_KEYS);
        for (uint32_t phrase = 0; phrase <= CLZ_PHRASES; phrase++) {
            struct clz_crowding crowding = {CLZ_KIND_SAMPLES, {0}};
            if (phrase < CLZ_PHRASES)
                crowding.repeats[phrase] = CLZ_KIND_SAMPLES;
            for (uint32_t kind = 0; kind < CLZ_KINDS; kind++)
                for (uint32_t stride = 0; stride <= CLZ_STRIDES; stride++)
                    assert_chains_can_run(clz_chains(level, kind, clz_long_key(crowding), stride),
                                          level->keys);
        }
        assert_in_range(level->nice_length, CLZ_MIN_MATCH, CLZ_MAX_MATCH);
        assert_in_range(level->lazy_length, level->least_lazy, level->nice_length);
        assert_true(level->passes || !level->judges);
        assert_in_range(level->grain, 1, CLZ_MAX_PIECES);
    }
}

/* A row left out would be all zeros. */
static void every_kind_has_a_taste(void **state)
{
    (void)state;
    for (uint32_t kind = 0; kind < CLZ_KINDS; kind++) {
        assert_int_not_equal(clz_tastes[clz_kind_row(kind)].first_match, 0);
        for (uint32_t stride = 0; stride < 2; stride++)
            assert_int_not_equal(clz_moods(clz_level(1), kind, 0, stride, false) & ~CLZ_PRACTISED,
                                 0);
        for (uint32_t rest = clz_moods(clz_level(1), kind, 0, 0, false); rest; rest &= rest - 1)
            assert_int_equal(clz_manner(rest & -rest).nears, 0);
    }
}

/* The judge takes the first trial unseen, and an unknown letter would pass for a plain one. */
static void plans_are_ones_that_the_engines_can_run(void **state)
{
    (void)state;
    static const char letters[] = {
        CLZ_PLAIN,    CLZ_AFFORDABLE, CLZ_HURRIED, CLZ_CHEAPER,  CLZ_HALVED,  CLZ_DEARER,
        CLZ_NEAR,     CLZ_ODD,        CLZ_TOPS,    CLZ_FAR_TOPS, CLZ_FLAT,    CLZ_FLAT_ODD,
        CLZ_LITERALS, CLZ_CODED,      CLZ_POOLED,  CLZ_RARE,     CLZ_FIXED,   CLZ_LAST,
        CLZ_BANNED,   CLZ_RUNS,       CLZ_EAGER,   CLZ_SPARING,  CLZ_SWAPPED, CLZ_SPREAD,
        CLZ_NEUTRAL,  CLZ_STEEP,      CLZ_ASTRAY,  CLZ_WHOLE,    CLZ_BRIEF,   CLZ_BARE};
    const struct clz_level *level = clz_level(CLZIP_MAX_LEVEL);
    size_t longest = 0;
    for (uint32_t i = 0; i < 2 * (CLZ_KINDS + CLZ_TINY_FEW); i++) {
        const bool whole = i / 2 >= CLZ_KINDS; /* which no tiny chunk is */
        const struct clz_plan plan =
            clz_plan(level, i / 2 % CLZ_KINDS, 0, 0, i % 2, CLZ_CHUNK_BYTES - !whole);
        assert_in_range(plan.passes, level->passes, CLZ_MOST_PASSES);
        assert_int_equal(plan.passes, strnlen(clz_plans[plan.row][!whole], sizeof **clz_plans));
        assert_int_equal(plan.sketches > 0, whole);
        assert_true(!whole || clz_ends_trial(level, plan, plan.sketches - 1));
        for (uint32_t pass = 0; pass < plan.passes; pass++) {
            if (clz_is_unrivalled(plan, pass))
                assert_true(clz_ends_trial(level, plan, pass) &&
                            !clz_ends_trial(level, plan, pass - 1));
            assert_non_null(memchr(letters, (int)clz_pricing(level, plan, pass), sizeof letters));
        }
        longest = plan.passes > longest ? plan.passes : longest;
    }
    assert_int_equal(longest, CLZ_MOST_PASSES);
}

static void lengths_borrow_from_their_neighbours_alone(void **state)
{
    (void)state;
    uint16_t plain[CLZ_SYMBOLS];
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        const bool common = symbol == CLZ_END_OF_BLOCK || symbol == 264 || symbol == 290;
        plain[symbol] = (uint16_t)(CLZ_BIT * ((common ? 2 : 6) + clz_extra_bits(symbol)));
    }
    static const struct {
        uint32_t symbol, swapped_bits, spread_bits;
    } cases[] = {{257, 6, 6}, {263, 2, 2}, {264, 6, 2}, {265, 3, 3},
                 {285, 6, 6}, {289, 6, 6}, {290, 2, 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(clz_pass_price(CLZ_SWAPPED, cases[i].symbol, 1, plain),
                         CLZ_BIT * cases[i].swapped_bits);
        assert_int_equal(clz_pass_price(CLZ_SPREAD, cases[i].symbol, 1, plain),
                         CLZ_BIT * cases[i].spread_bits);
    }
}

/* Entropy is far too low for these, and too high once no price may be under a bit. */
static void a_trial_is_priced_as_its_code_would_be(void **state)
{
    (void)state;
    static const struct {
        uint32_t count[5], bits;
    } cases[] = {{{CLZ_AUDITION}, CLZ_AUDITION},
                 {{9000, 1000}, 10000},
                 {{9000, 250, 250, 250, 250}, 12000},
                 {{7000, 1500, 1500}, 13000},
                 {{4000, 2000, 1000, 500, 500}, 15000}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint32_t total = 0, price = 0;
        for (size_t symbol = 0; symbol < 5; symbol++)
            total += cases[i].count[symbol];
        for (uint32_t symbol = 0; symbol < 5; symbol++)
            price += clz_seen_price(symbol, cases[i].count[symbol], total);
        assert_in_range(price / CLZ_BIT, cases[i].bits, cases[i].bits * 102 / 100);
    }
}

/* Goes through a chunk's walks, with a price for each, and writes their moods and ends. */
static void assert_walks(uint32_t moods, uint32_t length, const uint32_t *prices,
                         const char *expected)
{
    char walks[100] = "";
    for (struct clz_audition due = clz_first_walk(moods, length); due.end;
         due = clz_next_walk(due, *prices++, length))
        (void)snprintf(walks + strlen(walks), sizeof walks - strlen(walks), "%u:%u ", due.mood,
                       due.end);
    assert_string_equal(walks, expected);
}

static void the_cheapest_mood_walks_the_whole_chunk_last(void **state)
{
    (void)state;
    const uint32_t moods = CLZ_USUAL | CLZ_GREEDY | CLZ_PATIENT;
    const uint32_t practised = CLZ_USUAL | CLZ_PRACTISED, loyal = CLZ_USUAL | CLZ_LOYAL;
    assert_walks(CLZ_USUAL, 99999, (uint32_t[]){0}, "2:99999 ");
    assert_walks(CLZ_WARY, 500, (uint32_t[]){0}, "64:500 ");
    assert_walks(moods, 500, (uint32_t[]){7, 7, 7}, "16:500 4:500 2:500 ");
    assert_walks(moods, 500, (uint32_t[]){6, 7, 7, 0}, "16:500 4:500 2:500 16:500 ");
    assert_walks(moods, 99999, (uint32_t[]){990, 950, 1000, 0},
                 "16:81920 4:81920 2:81920 4:99999 ");
    assert_walks(moods, 99999, (uint32_t[]){990, 980, 1000, 0},
                 "16:81920 4:81920 2:81920 16:99999 ");
    assert_walks(CLZ_WARY | CLZ_PATIENT, 99999, (uint32_t[]){995, 1000, 0},
                 "64:81920 16:81920 16:99999 ");
    assert_walks(moods, 500, (uint32_t[]){990, 980, 1000, 0}, "16:500 4:500 2:500 4:500 ");
    assert_walks(moods, 99999, (uint32_t[]){998, 998, 1000, 0},
                 "16:81920 4:81920 2:81920 2:99999 ");
    assert_walks(practised, 500, (uint32_t[]){7, 6}, "2:500 3:500 ");
    assert_walks(practised, 40000, (uint32_t[]){7, 8, 0}, "2:32768 3:32768 2:40000 ");
    assert_walks(loyal, 20000, (uint32_t[]){998, 1000, 0}, "512:20000 2:20000 512:20000 ");
    assert_walks(loyal, 99999, (uint32_t[]){990, 1000, 0}, "512:81920 2:81920 512:99999 ");
    assert_walks(CLZ_FRUGAL | CLZ_THRIFTY, 99999, (uint32_t[]){998, 1000, 0},
                 "1024:81920 8:81920 8:99999 ");
    /* These trials end where the chunk does, but have left tiles out. */
    assert_walks(loyal, 57344, (uint32_t[]){1000, 990, 0}, "512:57344 2:57344 2:57344 ");
}

static void the_runner_up_takes_over_once_from_a_walk_that_strays(void **state)
{
    (void)state;
    const uint32_t moods = CLZ_THRIFTY | CLZ_PATIENT | CLZ_CHOOSY;
    assert_walks(moods, 99999, (uint32_t[]){3200, 3300, 3100, 3300},
                 "32:81920 16:81920 8:81920 8:99999 ");
    assert_walks(moods, 99999, (uint32_t[]){3200, 3300, 3100, 3301, 9999},
                 "32:81920 16:81920 8:81920 8:99999 32:99999 ");
    assert_walks(moods, 99999, (uint32_t[]){3100, 3300, 3200, 3301, 9999},
                 "32:81920 16:81920 8:81920 32:99999 8:99999 ");
    assert_walks(moods, CLZ_AUDITION, (uint32_t[]){3100, 3300, 3200, 9999},
                 "32:32768 16:32768 8:32768 32:32768 ");
    assert_walks(CLZ_USUAL, 99999, (uint32_t[]){9999}, "2:99999 ");
}

static void a_trial_takes_four_whole_tiles_of_any_long_chunk(void **state)
{
    (void)state;
    for (uint32_t length = CLZ_AUDITION + 1; length <= CLZ_CHUNK_BYTES; length++) {
        const struct clz_audition trial = clz_first_walk(CLZ_USUAL | CLZ_WARY, length);
        assert_int_equal(trial.end, (3 * trial.spacing + 1) * CLZ_TILE);
        assert_in_range(trial.end, length / 2, length);
    }
}

/* Each byte is `step` above or below the third before it. */
static bool is_smooth(int step, size_t line_bytes)
{
    enum { SIZE = 2 * CLZ_WINDOW };
    uint8_t data[SIZE];
    for (size_t at = 0; at < SIZE; at++)
        data[at] = (at + 1) % line_bytes ? (uint8_t)('1' + at % 3 * 2 + at / 3 % 2 * step) : '\n';
    return clz_choose_kind((struct clz_input){data, SIZE, 0}).is_smooth;
}

static void a_smooth_chunk_has_small_steps_and_no_lines(void **state)
{
    (void)state;
    assert_true(is_smooth(7, SIZE_MAX));
    assert_false(is_smooth(8, SIZE_MAX));
    assert_false(is_smooth(7, 80));
}

static void two_letters_among_a_little_noise_are_not_smooth(void **state)
{
    (void)state;
    enum { SIZE = CLZ_CHUNK_BYTES, LETTERS = 250, LINE = LETTERS + 6 };
    uint8_t *data = data_new(1, DATA_NOISE, SIZE);
    for (size_t at = 0; at < SIZE; at++)
        if (at % LINE >= LETTERS)
            data[at] = 'A' + data[at] % 26;
        else
            data[at] = at < LINE ? 'a' + data[at] % 2 : data[at - LINE];
    const struct clz_character character = clz_choose_kind((struct clz_input){data, SIZE, 0});
    assert_int_equal(clz_kind_at(clz_level(CLZIP_MAX_LEVEL), character), CLZ_RECORDS);
    free(data);
}

static void a_stream_of_one_short_chunk_is_searched_deeper(void **state)
{
    (void)state;
    enum { WHOLE = CLZ_CHUNK_BYTES };
    static const struct {
        uint32_t history, length, kind;
    } cases[] = {{0, WHOLE - 1, CLZ_SMALL + CLZ_EVEN},
                 {0, WHOLE, CLZ_EVEN},
                 {CLZ_WINDOW, CLZ_WINDOW, CLZ_SMALL + CLZ_EVEN},
                 {CLZ_WINDOW, CLZ_WINDOW + 1, CLZ_EVEN}};
    uint8_t *data = data_new(1, DATA_NOISE, WHOLE);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct clz_input input = {data + cases[i].history, cases[i].length, cases[i].history};
        assert_int_equal(clz_choose_kind(input).kind, cases[i].kind);
    }
    free(data);
}

static void a_stride_gets_the_plan_for_numbers(void **state)
{
    (void)state;
    enum { STRIDE = 24 };
    assert_int_equal(clz_plan_row(CLZ_BINARY, 0, 0, false), CLZ_BINARY);
    assert_int_equal(clz_plan_row(CLZ_BINARY, 0, STRIDE, false), CLZ_WORDS);
    assert_int_equal(clz_plan_row(CLZ_SMALL + CLZ_BINARY, 0, STRIDE, false), CLZ_WORDS);
    assert_int_equal(clz_plan_row(CLZ_DOUBLES, 0, 0, false), CLZ_DOUBLES);
    assert_int_equal(clz_plan_row(CLZ_TABLE, 0, 0, false), CLZ_TABLE);
    assert_int_equal(clz_plan_row(CLZ_FEW, 0, 0, false), CLZ_FEW - CLZ_SMALL);
}

static void numbers_with_pitches_get_the_plan_for_grids(void **state)
{
    (void)state;
    enum { STRIDE = 24 };
    assert_int_equal(clz_plan_row(CLZ_BINARY, 0, STRIDE, true), CLZ_GRID_ROW);
    assert_int_equal(clz_plan_row(CLZ_SMALL + CLZ_RECURRING, 0, STRIDE, true), CLZ_GRID_ROW);
    assert_int_equal(clz_plan_row(CLZ_TINY_DOUBLES, 0, STRIDE, true), CLZ_GRID_ROW);
    assert_int_equal(clz_plan_row(CLZ_TABLE, 0, STRIDE, true), CLZ_NARROW);
    assert_int_equal(clz_plan_row(CLZ_SCRAP, 0, STRIDE, true), CLZ_SCRAP - CLZ_SMALL);
}

static void only_a_whole_chunk_is_sketched_and_never_last(void **state)
{
    (void)state;
    for (int number = 1; number <= CLZIP_MAX_LEVEL; number++) {
        const struct clz_level *level = clz_level(number);
        const struct clz_plan whole = clz_plan(level, CLZ_TEXT, 0, 0, false, CLZ_CHUNK_BYTES);
        const struct clz_plan shorter = clz_plan(level, CLZ_TEXT, 0, 0, false, CLZ_CHUNK_BYTES - 1);
        assert_int_equal(whole.passes, clz_usual_passes(level));
        assert_int_equal(clz_scale(whole, 0), level->judges ? CLZ_SKETCH_SCALE : 1);
        assert_int_equal(clz_scale(whole, whole.passes - 1), 1);
        assert_int_equal(clz_scale(whole, CLZ_NO_PASS), 1);
        assert_int_equal(clz_scale(shorter, 0), 1);
    }
}

/* Scattered symbols make a header of more than half the block, which decides for or against it. */
static void the_judge_weighs_a_block_as_the_encoder_does(void **state)
{
    (void)state;
    for (uint32_t stride = 2; stride < 30; stride++) {
        struct clz_block block = {
            .count = {[0] = 20 * stride, [285] = 6, [CLZ_FIRST_DISTANCE] = 6}};
        for (uint32_t literal = 1; literal < 256; literal += 1 + literal * 7 % stride)
            block.count[literal] = 1 + literal % 3;
        struct clz_code code;
        clz_choose_code(block.count, (struct clz_effort){0}, &code);
        assert_in_range(clz_weigh_block(&block), code.bits * 96 / 100, code.bits * 104 / 100);
    }
}

static bool has_script(uint32_t first_byte, uint32_t firsts, uint32_t followers)
{
    uint32_t count[CLZ_KIND_COUNTS] = {0};
    count[first_byte] = firsts;
    count[0x80] = count[0xBF] = followers / 2;
    return clz_has_script(count);
}

static void a_script_needs_a_common_first_byte_and_its_followers(void **state)
{
    (void)state;
    assert_true(has_script(0xD0, 64, 128));
    assert_true(has_script(0xEF, 64, 128));
    assert_false(has_script(0xD0, 63, 128));
    assert_false(has_script(0xD0, 300, 126));
    assert_false(has_script(0xC0, 64, 128)); /* floats, and never UTF-8 */
    assert_false(has_script(0xFF, 64, 128)); /* negative numbers */
}

static void a_loyal_walk_gives_up_a_few_bytes_but_not_a_row(void **state)
{
    (void)state;
    const struct clz_taste loyal =
        clz_in_mood(clz_taste(clz_level(6), CLZ_LONGS, 0, 1, false), CLZ_LOYAL);
    assert_true(clz_near_is_better(4, 8 * CLZ_BIT, 12, 9 * CLZ_BIT, loyal));
    assert_false(clz_near_is_better(4, 8 * CLZ_BIT, CLZ_MAX_MATCH, 14 * CLZ_BIT, loyal));
}

static void a_loyal_walk_leaves_the_stride_only_for_a_whole_record(void **state)
{
    (void)state;
    const struct clz_taste loyal =
        clz_in_mood(clz_taste(clz_level(6), CLZ_LONGS, 0, 12, false), CLZ_LOYAL);
    assert_true(clz_near_is_better(7, 12 * CLZ_BIT, 11, 8 * CLZ_BIT, loyal));
    assert_false(clz_near_is_better(7, 12 * CLZ_BIT, 12, 8 * CLZ_BIT, loyal));
}

static void a_hasty_walk_picks_the_cheapest_and_a_roving_one_the_longest(void **state)
{
    (void)state;
    const struct clz_taste taste = clz_taste(clz_level(6), CLZ_WORDS, 0, 12, true);
    const struct clz_taste hasty = clz_in_mood(taste, CLZ_HASTY);
    const struct clz_taste roving = clz_in_mood(taste, CLZ_ROVING);
    const uint32_t cheap = 4 * CLZ_BIT, dear = 37 * CLZ_BIT;
    assert_true(clz_pick(1, 4, cheap, hasty) > clz_pick(0, 8, dear, hasty));
    assert_true(clz_pick(0, 7, cheap, roving) < clz_pick(3, 8, dear, roving));
    assert_true(clz_pick(1, 8, dear, roving) > clz_pick(2, 8, dear, roving));
    assert_false(clz_is_near_match(clz_pick(0, CLZ_MIN_MATCH - 1, cheap, roving)));
    assert_false(clz_is_near_match(clz_pick(0, CLZ_NEAR_LIMIT, cheap, roving)));
    for (uint32_t near = 0; near < CLZ_NEARS; near++) {
        const uint32_t pick = clz_pick(near, CLZ_NEAR_LIMIT - 1, dear, hasty);
        assert_true(clz_is_near_match(pick));
        assert_int_equal(clz_picked_near(pick), near);
        assert_int_equal(clz_picked_length(pick), CLZ_NEAR_LIMIT - 1);
    }
}

/* Casts so many votes for each of the distances 100, 200, 300 and 400. */
static void assert_elected(const uint32_t *counts, const uint32_t *expected)
{
    uint32_t votes[CLZ_VOTERS], tallies[CLZ_VOTERS], pitches[CLZ_PITCHES], voter = 0;
    for (uint32_t i = 0; i < 4; i++)
        for (uint32_t vote = 0; vote < counts[i]; vote++)
            votes[voter++] = 100 * (i + 1);
    while (voter < CLZ_VOTERS)
        votes[voter++] = CLZ_NO_VOTE;
    for (voter = 0; voter < CLZ_VOTERS; voter++)
        tallies[voter] = clz_tally(votes, voter);
    clz_elect(tallies, CLZ_VOTERS, pitches);
    assert_memory_equal(pitches, expected, sizeof pitches);
}

static void pitches_rank_by_votes_and_then_by_distance(void **state)
{
    (void)state;
    assert_elected((uint32_t[]){2, 9, 30, 9}, (uint32_t[]){300, 200, 400});
    assert_elected((uint32_t[]){1, 2, 1, 4}, (uint32_t[]){400, 200, 0});
    assert_elected((uint32_t[]){3, 3, 3, 3}, (uint32_t[]){0, 0, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(log2_is_accurate),
        cmocka_unit_test(a_price_never_wraps),
        cmocka_unit_test(symbols_are_those_of_the_format),
        cmocka_unit_test(a_match_supersedes_those_whose_distances_are_as_wide),
        cmocka_unit_test(samples_lie_within_what_they_sample),
        cmocka_unit_test(a_short_chunk_has_as_many_grains_as_a_whole_one),
        cmocka_unit_test(levels_are_ones_that_the_engines_can_run),
        cmocka_unit_test(every_kind_has_a_taste),
        cmocka_unit_test(plans_are_ones_that_the_engines_can_run),
        cmocka_unit_test(lengths_borrow_from_their_neighbours_alone),
        cmocka_unit_test(a_trial_is_priced_as_its_code_would_be),
        cmocka_unit_test(the_cheapest_mood_walks_the_whole_chunk_last),
        cmocka_unit_test(the_runner_up_takes_over_once_from_a_walk_that_strays),
        cmocka_unit_test(a_trial_takes_four_whole_tiles_of_any_long_chunk),
        cmocka_unit_test(a_smooth_chunk_has_small_steps_and_no_lines),
        cmocka_unit_test(two_letters_among_a_little_noise_are_not_smooth),
        cmocka_unit_test(a_stream_of_one_short_chunk_is_searched_deeper),
        cmocka_unit_test(a_stride_gets_the_plan_for_numbers),
        cmocka_unit_test(numbers_with_pitches_get_the_plan_for_grids),
        cmocka_unit_test(only_a_whole_chunk_is_sketched_and_never_last),
        cmocka_unit_test(the_judge_weighs_a_block_as_the_encoder_does),
        cmocka_unit_test(a_script_needs_a_common_first_byte_and_its_followers),
        cmocka_unit_test(a_loyal_walk_gives_up_a_few_bytes_but_not_a_row),
        cmocka_unit_test(a_loyal_walk_leaves_the_stride_only_for_a_whole_record),
        cmocka_unit_test(a_hasty_walk_picks_the_cheapest_and_a_roving_one_the_longest),
        cmocka_unit_test(pitches_rank_by_votes_and_then_by_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

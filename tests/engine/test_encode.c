/* What the encoder makes of sound parses: strict codes, the smallest type of block, its bound. */
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "costs.h"
#include "craft.h"
#include "deflate/pad.h"
#include "deflate/recut.h"
#include "encoded.h"
#include "lz77/levels.h"
#include "lz77/lz77.h"

static struct clz_lz77 *engine;

/* Blocks that were read since the test began, by type, and those whose code a limit shaped. */
static struct seen {
    size_t type[BLOCK_TYPES];
    size_t limited_litlens, limited_distances, limited_precodes;
} seen;

static bool is_limited(const uint32_t *count, const uint8_t *length, unsigned symbols,
                       unsigned longest)
{
    return memchr(length, (int)longest, symbols) &&
           optimal_cost(count, symbols, longest) > optimal_cost(count, symbols, NO_LIMIT);
}

static void note_block(const struct block *block)
{
    seen.type[block->type]++;
    if (block->type != DYNAMIC)
        return;
    seen.limited_litlens +=
        is_limited(block->count, block->length, CLZ_LITLEN_SYMBOLS, LONGEST_CODE);
    seen.limited_distances +=
        is_limited(block->count + CLZ_FIRST_DISTANCE, block->length + CLZ_FIRST_DISTANCE,
                   CLZ_DISTANCE_SYMBOLS, LONGEST_CODE);
    seen.limited_precodes +=
        is_limited(block->precode_count, block->precode_length, PRECODE_SYMBOLS, LONGEST_PRECODE);
}

/* Dynamic codes get some leeway, as equally good ones differ in what their headers cost. */
static uint64_t smallest_cost(size_t first_bit, const struct clz_block *block)
{
    const uint64_t dynamic = dynamic_cost(block->count);
    return MIN(MIN(stored_cost(first_bit, block->bytes), fixed_cost(block->count)),
               dynamic + 16 + dynamic / 1000);
}

/* The most that a block's header may have been padded by. */
static uint64_t padding(const struct encoded *encoded, const struct block *block)
{
    const bool last = block == &encoded->blocks[encoded->block_count - 1];
    const bool padded = last && block->type == DYNAMIC && encoded->ending == CLZ_END_ALIGNED;
    return padded ? CLZ_MOST_PAD_BITS : 0;
}

/* The blocks that were written, where the host chose its own. */
static void assert_recut_smallest(const char *what, const struct encoded *encoded)
{
    for (size_t i = 0; i < encoded->block_count; i++) {
        const struct block *written = &encoded->blocks[i];
        struct clz_block block = {.bytes = (uint32_t)written->bytes};
        memcpy(block.count, written->count, sizeof block.count);
        block.count[CLZ_END_OF_BLOCK] = 0;
        if (written->type != STORED &&
            written->bits > smallest_cost(written->first_bit, &block) + padding(encoded, written))
            support_fail("%s: block %zu takes %zu bits", what, i, written->bits);
    }
}

static void assert_smallest(const char *what, const struct clz_parse *parse,
                            const struct encoded *encoded, bool has_its_blocks)
{
    uint64_t whole_bits = 0;
    const struct block *next = encoded->blocks;
    for (uint32_t i = 0; i < parse->block_count; i++) {
        whole_bits += smallest_cost(whole_bits, &parse->blocks[i]);
        if (!has_its_blocks)
            continue;
        const uint64_t most_bits = smallest_cost(next->first_bit, &parse->blocks[i]);
        size_t bits = 0, bytes = 0;
        for (; bytes < parse->blocks[i].bytes; next++) {
            bits += next->bits;
            bytes += next->bytes;
        }
        if (bytes != parse->blocks[i].bytes || bits > most_bits + padding(encoded, next - 1))
            support_fail("%s: block %u takes %zu bits, not %zu", what, i, bits, (size_t)most_bits);
    }
    /* A chunk is stored whole or cut anew only to save bytes, such as the five that would align it.
     */
    const struct block *last = &encoded->blocks[encoded->block_count - 1];
    if (last->first_bit + last->bits > roundup(whole_bits + 3, 8) + 32)
        support_fail("%s: %zu bits would do", what, (size_t)whole_bits);
}

static const struct encoded *check_parse(const char *name, int level, struct clz_input input,
                                         const struct clz_parse *parse, enum clz_ending ending)
{
    char what[200];
    snprintf(what, sizeof what, "%s, %u bytes after %u, level %d, ending %d", name, input.length,
             input.history, level, ending);
    const struct encoded *encoded = encode_checked(what, level, input, parse, ending);
    if (!encoded || !encoded->faithful)
        support_fail("%s: %s", what, encoded ? "decodes to other bytes" : "refused");
    bool all_stored = true;
    for (size_t i = 0; i < encoded->block_count; i++) {
        note_block(&encoded->blocks[i]);
        all_stored &= encoded->blocks[i].type == STORED;
    }
    if (!level || !input.length)
        return encoded;
    const bool recut = clz_recuts(clz_level(level), parse, input);
    assert_smallest(what, parse, encoded, !all_stored && !recut);
    if (recut)
        assert_recut_smallest(what, encoded);
    return encoded;
}

static void check_chunk(const char *name, int level, struct clz_input input, enum clz_ending ending)
{
    struct clz_parse parse;
    assert_true(clz_lz77_parse(engine, level, input, &parse));
    check_parse(name, level, input, &parse, ending);
}

static void check_every_ending(const char *name, int level, struct clz_input input)
{
    struct clz_parse parse;
    assert_true(clz_lz77_parse(engine, level, input, &parse));
    for (int ending = 0; ending < ENDINGS; ending++)
        check_parse(name, level, input, &parse, ending);
}

struct pass {
    int level;
    size_t most_bytes; /* of each file, from its end */
};

static void check_file(const char *name, const uint8_t *data, size_t size, void *user)
{
    const struct pass *pass = user;
    const size_t length = MIN(size, pass->most_bytes), start = size - length;
    check_chunk(name, pass->level, (struct clz_input){data + start, length, MIN(start, CLZ_WINDOW)},
                (size + pass->level) % ENDINGS);
}

static void samples_at_every_level(void **state)
{
    (void)state;
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++)
        corpus_each(CORPUS_SAMPLES, "*", SIZE_MAX, check_file,
                    &(struct pass){level, CLZ_CHUNK_BYTES});
    assert_true(seen.type[DYNAMIC] > 0);
}

static void hard_inputs(void **state)
{
    (void)state;
    struct pass passes[] = {{1, CLZ_CHUNK_BYTES}, {6, 70000}, {9, 17000}, {12, 5000}};
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
        corpus_each(CORPUS_HARD, "*", SIZE_MAX, check_file, &passes[i]);
    assert_true(seen.type[STORED] && seen.type[FIXED] && seen.type[DYNAMIC]);
}

static void seeded_data(void **state)
{
    (void)state;
    struct rng rng = {2};
    for (unsigned round = 0; round < 240; round++) {
        const uint32_t length = rng_below(&rng, (size_t)2 << rng_below(&rng, 17));
        const uint32_t history = rng_below(&rng, 1 + (1 << rng_below(&rng, 16)));
        uint8_t *data = data_new(round, rng_below(&rng, DATA_KINDS), history + length);
        check_chunk("seeded", 1 + (int)round % CLZIP_MAX_LEVEL,
                    (struct clz_input){data + history, length, history}, rng_below(&rng, ENDINGS));
        free(data);
    }
}

/* As one block of literals, since the engines may split these files. */
static void check_as_literals(const char *name, const uint8_t *data, size_t size, void *user)
{
    struct clz_block block = {.bytes = size};
    for (size_t i = 0; i < size; i++)
        block.count[data[i]]++;
    const size_t *limited = user, before = *limited;
    /* After a whole window, so that level 1 does not smooth its code. */
    uint8_t *text = memset(support_alloc(CLZ_WINDOW + size), 0, CLZ_WINDOW);
    const struct clz_input input = {memcpy(text + CLZ_WINDOW, data, size), size, CLZ_WINDOW};
    check_parse(name, 1, input, &(struct clz_parse){&block, NULL, 1, 0}, CLZ_END_FINAL);
    assert_int_equal(*limited, before + 1);
    check_parse(name, CLZIP_MAX_LEVEL, input, &(struct clz_parse){&block, NULL, 1, 0},
                CLZ_END_FINAL);
    free(text);
}

static void deep_literal_codes_and_precodes_meet_their_limits(void **state)
{
    (void)state;
    corpus_each(CORPUS_HARD, "huff_limit15*", CLZ_CHUNK_BYTES, check_as_literals,
                &seen.limited_litlens);
    corpus_each(CORPUS_HARD, "huff_fib*", SIZE_MAX, check_file, &(struct pass){1, CLZ_CHUNK_BYTES});
    corpus_each(CORPUS_HARD, "huff_limit7*", CLZ_CHUNK_BYTES, check_as_literals,
                &seen.limited_precodes);
}

/* The rarest symbols are those with the most extra bits, which makes a token of 48 bits. */
static void deep_length_and_distance_codes_meet_their_limits(void **state)
{
    (void)state;
    for (unsigned shift = 0; shift < 8; shift++) {
        struct craft *craft = craft_start(CLZ_WINDOW);
        for (unsigned i = 0; i < shift; i++)
            craft_match(craft, 3, symbol_base(CLZ_FIRST_DISTANCE + 10));
        for (unsigned rank = 0, count = 1, before = 1; rank < 20; rank++) {
            const unsigned length = rank ? symbol_base(276 - rank) : 257;
            const unsigned distance =
                rank ? symbol_base(CLZ_FIRST_DISTANCE + 29 - rank) : CLZ_WINDOW;
            for (unsigned i = 0; i < count; i++)
                craft_match(craft, length, distance);
            count += before;
            before = count - before;
        }
        const struct block *block =
            check_parse("deep", 1, craft->input, &craft->parse, CLZ_END_FINAL)->blocks;
        assert_int_equal(block->length[284], LONGEST_CODE);
        assert_int_equal(block->length[CLZ_FIRST_DISTANCE + 29], LONGEST_CODE);
    }
    assert_int_equal(seen.limited_litlens, 8);
    assert_int_equal(seen.limited_distances, 8);
}

static void every_length_and_distance(void **state)
{
    (void)state;
    struct craft *craft = craft_start(CLZ_WINDOW);
    for (uint32_t length = CLZ_MIN_MATCH; length <= CLZ_MAX_MATCH; length++) {
        craft_match(craft, length, 100 * length);
        craft_literals(craft, length - CLZ_MIN_MATCH, length % 2 ? CLZ_ALONE : 258 - length);
    }
    for (uint32_t distance = CLZ_WINDOW; distance > 0; distance--)
        craft_match(craft, 5, distance);
    check_parse("every symbol", 6, craft->input, &craft->parse, CLZ_END_FINAL);
    assert_int_equal(seen.type[DYNAMIC], 1);
}

static void a_lone_distance_code_gets_a_partner(void **state)
{
    (void)state;
    for (unsigned symbol = 0; symbol < CLZ_DISTANCE_SYMBOLS; symbol++) {
        struct craft *craft = craft_start(CLZ_WINDOW);
        for (int i = 0; i < 100; i++)
            craft_match(craft, CLZ_MAX_MATCH, symbol_base(CLZ_FIRST_DISTANCE + symbol));
        check_parse("one distance", 1, craft->input, &craft->parse, CLZ_END_FINAL);
        check_parse("one distance", CLZIP_MAX_LEVEL, craft->input, &craft->parse, CLZ_END_FINAL);
    }
    assert_int_equal(seen.type[DYNAMIC], 2 * CLZ_DISTANCE_SYMBOLS);
}

/* Pairs of literals from 16 values, which start at `first_value`. */
static void add_stretch(struct craft *craft, struct rng *rng, uint32_t first_value, uint32_t tokens)
{
    while (tokens--)
        craft_literals(craft, first_value + rng_below(rng, 16), first_value + rng_below(rng, 16));
}

static void a_cut_slides_to_where_the_data_changes(void **state)
{
    (void)state;
    struct rng rng = {4};
    for (uint32_t tokens = 3000; tokens <= 60000; tokens *= 20) {
        for (int late = 0; late < 2; late++) {
            struct craft *craft = craft_start(0);
            add_stretch(craft, &rng, 'A', tokens);
            add_stretch(craft, &rng, 'a', late * 777);
            craft_next_block(craft);
            add_stretch(craft, &rng, 'A', !late * 777);
            add_stretch(craft, &rng, 'a', tokens);
            const struct encoded *encoded =
                check_parse("two halves", 12, craft->input, &craft->parse, CLZ_END_FINAL);
            assert_int_equal(encoded->block_count, 2);
            assert_int_equal(encoded->blocks[0].bytes, 2 * (tokens + !late * 777));
        }
    }
}

static size_t first_block_bytes(int level, uint32_t history)
{
    struct rng rng = {4};
    struct craft *craft = craft_start(history);
    add_stretch(craft, &rng, 'A', 3000);
    add_stretch(craft, &rng, 'a', 500);
    craft_next_block(craft);
    add_stretch(craft, &rng, 'a', 3000);
    return check_parse("a late cut", level, craft->input, &craft->parse, CLZ_END_FINAL)
        ->blocks[0]
        .bytes;
}

static void a_tiny_chunks_cut_slides_from_level_4(void **state)
{
    (void)state;
    assert_int_equal(first_block_bytes(4, 0), 6000);
    assert_int_equal(first_block_bytes(3, 0), 7000);
    assert_int_equal(first_block_bytes(4, CLZ_WINDOW), 7000);
}

static void a_scrap_gets_a_better_code_from_level_4(void **state)
{
    (void)state;
    enum { SIZE = 400, SCRAPS = 20 };
    size_t saved = 0;
    for (uint64_t seed = 0; seed < SCRAPS; seed++) {
        uint8_t *data = data_new(seed, DATA_TEXT, SIZE);
        const struct clz_input input = {data, SIZE, 0};
        struct clz_parse parse;
        assert_true(clz_lz77_parse(engine, 4, input, &parse));
        saved += check_parse("a scrap", 3, input, &parse, CLZ_END_FINAL)->size;
        saved -= check_parse("a scrap", 4, input, &parse, CLZ_END_FINAL)->size;
        free(data);
    }
    assert_in_range(saved, SCRAPS / 2, SCRAPS * 10);
}

static void a_short_chunks_blocks_are_joined_and_divided(void **state)
{
    (void)state;
    struct rng rng = {5};
    struct craft *craft = craft_start(0);
    add_stretch(craft, &rng, 'A', 1000);
    craft_next_block(craft);
    add_stretch(craft, &rng, 'A', 1000);
    assert_int_equal(
        check_parse("alike", 12, craft->input, &craft->parse, CLZ_END_FINAL)->block_count, 1);

    craft = craft_start(0);
    add_stretch(craft, &rng, 'A', 1001);
    add_stretch(craft, &rng, 'a', 503);
    add_stretch(craft, &rng, '0', 700);
    const struct encoded *encoded =
        check_parse("unlike", 12, craft->input, &craft->parse, CLZ_END_FINAL);
    assert_int_equal(encoded->block_count, 3);
    assert_int_equal(encoded->blocks[0].bytes, 2 * 1001);
    assert_int_equal(encoded->blocks[1].bytes, 2 * 503);
}

/* Each of these blocks costs a few bytes more than its data, and together they pass the bound. */
static void many_blocks_of_noise_hold_the_bound(void **state)
{
    (void)state;
    struct rng rng = {3};
    for (uint32_t pairs = 1; pairs <= CLZ_PIECE / 2; pairs *= 2) {
        struct craft *craft = craft_start(0);
        for (uint32_t i = 0; i < CLZ_MAX_PIECES * pairs; i++) {
            if (i && i % pairs == 0)
                craft_next_block(craft);
            craft_literals(craft, rng_below(&rng, 256), rng_below(&rng, 256));
        }
        for (int ending = 0; ending < ENDINGS; ending++)
            check_parse("noise", 6, craft->input, &craft->parse, ending);
    }
    assert_int_equal(seen.type[FIXED] + seen.type[DYNAMIC], 0);
}

static void every_ending_and_the_bound_from_no_bytes_up(void **state)
{
    (void)state;
    for (uint32_t length = 0; length <= 150; length++) {
        for (int kind = 0; kind < DATA_KINDS; kind++) {
            uint8_t *data = data_new(length, kind, length);
            for (int level = 0; level <= CLZIP_MAX_LEVEL; level += 6)
                check_every_ending("short", level, (struct clz_input){data, length, 0});
            free(data);
        }
    }
    assert_true(seen.type[STORED] && seen.type[FIXED] && seen.type[DYNAMIC]);
}

/* Flat data has the fewest items to pad a header with, and the most to gain. */
static void a_dynamic_block_ends_its_chunk_without_a_stored_one(void **state)
{
    (void)state;
    enum { SIZE = 40000, LENGTHS = 32 };
    uint8_t *text = data_new(7, DATA_TEXT, SIZE), *flat = calloc(SIZE, 1);
    const uint8_t *const inputs[] = {text, flat};
    size_t saved = 0;
    for (size_t i = 0; i < 2 * LENGTHS; i++) {
        const struct clz_input input = {inputs[i % 2] + 1, SIZE - 1 - 259 * (i / 2), 1};
        struct clz_parse parse;
        assert_true(clz_lz77_parse(engine, 6, input, &parse));
        const size_t synced = check_parse("synced", 6, input, &parse, CLZ_END_SYNC)->size;
        const struct encoded *padded = check_parse("padded", 6, input, &parse, CLZ_END_ALIGNED);
        const struct block *last = &padded->blocks[padded->block_count - 1];
        assert_true(i % 2 ? (last->first_bit + last->bits) % 2 == 0
                          : last->first_bit + last->bits == 8 * padded->size);
        assert_true(padded->size <= synced);
        saved += synced - padded->size;
    }
    assert_true(saved > 2 * LENGTHS * 5 / 2);
    free(flat);
    free(text);
}

static void the_bound_around_whole_stored_blocks(void **state)
{
    (void)state;
    uint8_t *data = data_new(4, DATA_NOISE, CLZ_CHUNK_BYTES);
    for (uint32_t edge = MOST_STORED; edge < CLZ_CHUNK_BYTES; edge += MOST_STORED)
        for (uint32_t length = edge - 1; length <= edge + 1; length++)
            for (int level = 0; level <= 1; level++)
                check_every_ending("noise", level, (struct clz_input){data, length, 0});
    for (int ending = 0; ending < ENDINGS; ending++)
        assert_int_equal(
            check_parse("no parse", 0, (struct clz_input){data, CLZ_CHUNK_BYTES, 0}, NULL, ending)
                ->size,
            clz_encode_bound(CLZ_CHUNK_BYTES, ending));
    free(data);
}

static int set_up(void **state)
{
    (void)state;
    seen = (struct seen){{0}, 0, 0, 0};
    engine = clz_lz77_new();
    return !engine;
}

static int tear_down(void **state)
{
    (void)state;
    clz_lz77_free(engine);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(samples_at_every_level),
        TEST(hard_inputs),
        TEST(seeded_data),
        TEST(deep_literal_codes_and_precodes_meet_their_limits),
        TEST(deep_length_and_distance_codes_meet_their_limits),
        TEST(every_length_and_distance),
        TEST(a_lone_distance_code_gets_a_partner),
        TEST(a_cut_slides_to_where_the_data_changes),
        TEST(a_tiny_chunks_cut_slides_from_level_4),
        TEST(a_scrap_gets_a_better_code_from_level_4),
        TEST(a_short_chunks_blocks_are_joined_and_divided),
        TEST(many_blocks_of_noise_hold_the_bound),
        TEST(every_ending_and_the_bound_from_no_bytes_up),
        TEST(a_dynamic_block_ends_its_chunk_without_a_stored_one),
        TEST(the_bound_around_whole_stored_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

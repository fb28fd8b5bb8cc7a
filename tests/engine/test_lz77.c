/* The C engine's parse depends on its input alone, and has the shape that its readers expect. */
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "cl/rules.h"
#include "lz77/lz77.h"
#include "support.h"

static struct clz_lz77 *new_engine(void)
{
    struct clz_lz77 *engine = clz_lz77_new();
    assert_non_null(engine);
    return engine;
}

static struct clz_parse parse_with(struct clz_lz77 *engine, int level, struct clz_input input)
{
    struct clz_parse parse;
    assert_true(clz_lz77_parse(engine, level, input, &parse));
    return parse;
}

static uint32_t any_size(struct rng *rng, unsigned bits)
{
    return (uint32_t)rng_below(rng, 1 + ((size_t)2 << rng_below(rng, bits)));
}

/* The worst leftovers are those of the same data with more on either side: they would match. */
static void earlier_chunks_leave_no_trace(void **state)
{
    (void)state;
    enum { MARGIN = 600 };
    struct clz_lz77 *used = new_engine();
    struct rng rng = {1};
    for (unsigned round = 0; round < 20 * CLZIP_MAX_LEVEL; round++) {
        const int level = 1 + (int)round % CLZIP_MAX_LEVEL;
        const uint32_t length = any_size(&rng, 15),
                       history = round % 5 ? any_size(&rng, 15) : CLZ_WINDOW;
        uint8_t *data = data_new(round, rng_below(&rng, DATA_KINDS), history + length + 2 * MARGIN);
        const struct clz_input input = {data + MARGIN + history, length, history};
        parse_with(
            used, round % 7 < 4 ? level : 1 + (int)rng_below(&rng, CLZIP_MAX_LEVEL),
            (struct clz_input){input.data, length + MARGIN, MIN(history + MARGIN, CLZ_WINDOW)});
        struct clz_lz77 *fresh = new_engine();
        const struct clz_parse found = parse_with(used, level, input);
        const struct clz_parse expected = parse_with(fresh, level, input);
        if (!clz_parse_equal(&expected, &found))
            support_fail("round %u: %u bytes after %u at level %d", round, length, history, level);
        clz_lz77_free(fresh);
        free(data);
    }
    clz_lz77_free(used);
}

/* The input lies against a page that cannot be read, first at its start and then at its end. */
static void bytes_outside_the_input_are_not_touched(void **state)
{
    (void)state;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), room = roundup(2 * CLZ_WINDOW, page);
    uint8_t *map = mmap(NULL, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(map != MAP_FAILED);
    assert_int_equal(mprotect(map + page, room, PROT_READ | PROT_WRITE), 0);
    struct clz_lz77 *engines[] = {new_engine(), new_engine()};
    struct rng rng = {2};
    for (unsigned round = 0; round < 20 * CLZIP_MAX_LEVEL; round++) {
        const uint32_t length = round % 5 ? any_size(&rng, 14) : CLZ_TILE;
        const uint32_t history = round % 7 ? any_size(&rng, 15) : CLZ_WINDOW;
        const enum data_kind kind = rng_below(&rng, DATA_KINDS);
        struct clz_parse parses[2];
        for (int side = 0; side < 2; side++) {
            uint8_t *start = map + page + (side ? room - history - length : 0);
            memset(map + page, side ? 0 : 0xFF, room);
            data_fill(&(struct rng){round}, kind, start, history + length);
            parses[side] = parse_with(engines[side], 1 + (int)round % CLZIP_MAX_LEVEL,
                                      (struct clz_input){start + history, length, history});
        }
        assert_true(clz_parse_equal(&parses[0], &parses[1]));
    }
    clz_lz77_free(engines[0]);
    clz_lz77_free(engines[1]);
    munmap(map, room + 2 * page);
}

static void assert_exact_counts(const struct clz_block *block, const uint32_t *tokens,
                                const uint8_t *bytes)
{
    uint32_t count[CLZ_SYMBOLS] = {0}, matches = 0;
    for (uint32_t i = 0; !block->tokens && i < block->bytes; i++)
        count[bytes[i]]++;
    for (const uint32_t *token = tokens; token < tokens + block->tokens; token++) {
        if (clz_first_field(*token) >= CLZ_MATCH) {
            count[clz_length_symbol(clz_match_length(*token))]++;
            count[clz_distance_index(*token)]++;
            matches++;
        } else {
            count[clz_first_field(*token)]++;
            count[clz_second_field(*token)] += clz_second_field(*token) != CLZ_ALONE;
        }
    }
    assert_memory_equal(count, block->count, sizeof count);
    assert_int_equal(matches > 0, block->tokens > 0);
}

/* Short matches between lone literals come closest to the room that tokens have. */
static void counts_are_exact_and_tokens_fit_their_room(void **state)
{
    (void)state;
    enum { LENGTH = 70001 };
    struct clz_lz77 *engine = new_engine();
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++) {
        for (int crowded = 0; crowded < 2; crowded++) {
            uint8_t *data = data_new(level, crowded ? DATA_NOISE : DATA_MIXED, LENGTH);
            for (size_t i = 0; crowded && i < LENGTH; i++)
                data[i] = i % 4 ? (uint8_t)(i % 256) : data[i];
            const struct clz_parse parse =
                parse_with(engine, level, (struct clz_input){data, LENGTH, 0});
            assert_in_range(parse.token_count, 1, CLZ_MAX_TOKENS(LENGTH));
            uint32_t token = 0, position = 0;
            for (const struct clz_block *block = parse.blocks;
                 block < parse.blocks + parse.block_count; block++) {
                assert_exact_counts(block, parse.tokens + token, data + position);
                token += block->tokens;
                position += block->bytes;
            }
            assert_int_equal(token, parse.token_count);
            assert_int_equal(position, LENGTH);
            free(data);
        }
    }
    clz_lz77_free(engine);
}

/* A repeat of four bytes that a sample meets by chance gives a few chunks a match, and so tokens.
 */
static void noise_seldom_returns_tokens(void **state)
{
    (void)state;
    enum { CHUNKS = 4 };
    struct clz_lz77 *engine = new_engine();
    unsigned all_bare = 0;
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++) {
        unsigned bare = 0;
        for (int i = 0; i < CHUNKS; i++) {
            uint8_t *data = data_new(CHUNKS * level + i, DATA_NOISE, CLZ_WINDOW + CLZ_CHUNK_BYTES);
            const struct clz_input input = {data + CLZ_WINDOW, CLZ_CHUNK_BYTES, CLZ_WINDOW};
            const struct clz_parse parse = parse_with(engine, level, input);
            bare += parse.block_count == 1 && parse.token_count == 0;
            free(data);
        }
        assert_true(bare > 0);
        all_bare += bare;
    }
    assert_true(all_bare >= CHUNKS * CLZIP_MAX_LEVEL * 4 / 5);
    clz_lz77_free(engine);
}

/*
 * Each line has a run of zeros and then a tail, and the last is like the first. From the start of
 * its run, a search gains one byte with each link, and ends long before it gets to the tail.
 */
static void a_match_is_stretched_back_to_where_it_starts(void **state)
{
    (void)state;
    enum { LINE = 128, LINES = 40, RUN = 56, SIZE = LINE * LINES };
    uint8_t *data = data_new(5, DATA_NOISE, CLZ_WINDOW + SIZE), *lines = data + CLZ_WINDOW;
    for (size_t line = 0; line < LINES; line++)
        memset(lines + line * LINE, 0, RUN);
    memcpy(lines + SIZE - LINE, lines, LINE);
    struct clz_lz77 *engine = new_engine();
    for (int level = 7; level <= 9; level++) {
        const struct clz_parse parse =
            parse_with(engine, level, (struct clz_input){lines, SIZE, CLZ_WINDOW});
        assert_int_equal(parse.tokens[parse.token_count - 1], clz_match_token(LINE, SIZE - LINE));
    }
    clz_lz77_free(engine);
    free(data);
}

static void equality_sees_every_word(void **state)
{
    (void)state;
    struct clz_block blocks[2][2] = {{{0}}};
    uint32_t tokens[2][3] = {{0}};
    const struct clz_parse a = {blocks[0], tokens[0], 2, 3}, b = {blocks[1], tokens[1], 2, 3};
    assert_true(clz_parse_equal(&a, &b));
    assert_false(clz_parse_equal(&a, &(struct clz_parse){blocks[1], tokens[1], 1, 3}));
    assert_false(clz_parse_equal(&a, &(struct clz_parse){blocks[1], tokens[1], 2, 2}));
    uint32_t *words[] = {&blocks[1][0].bytes, &blocks[1][1].count[CLZ_SYMBOLS - 1], &tokens[1][0],
                         &tokens[1][2]};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        *words[i] = 1U << 31;
        assert_false(clz_parse_equal(&a, &b));
        *words[i] = 0;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(earlier_chunks_leave_no_trace),
        cmocka_unit_test(bytes_outside_the_input_are_not_touched),
        cmocka_unit_test(counts_are_exact_and_tokens_fit_their_room),
        cmocka_unit_test(noise_seldom_returns_tokens),
        cmocka_unit_test(a_match_is_stretched_back_to_where_it_starts),
        cmocka_unit_test(equality_sees_every_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

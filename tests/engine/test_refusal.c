/*
 * A faulty device may return any parse. The encoder must refuse one that would make invalid deflate
 * data, and never stray outside its buffers.
 */
#include <string.h>

#include "cl/rules.h"
#include "craft.h"
#include "encoded.h"
#include "lz77/lz77.h"

/* More than an unrolled loop over the widest vectors takes at once, so every lane and tail is met.
 */
enum { MOST_TOKENS = 70, PARSE_LEVEL = 6 };

/* The encoder's: one that writes the parse's blocks, then one that cuts them anew. */
static int level;

static void *exact_copy(const void *data, size_t size)
{
    return memcpy(support_alloc(size), data, size);
}

/* Works on copies of the exact size, so that a sanitizer sees a read past any of them. */
static bool is_accepted(struct clz_input input, struct clz_parse parse)
{
    uint8_t *text = exact_copy(input.data - input.history, input.history + input.length);
    void *blocks = exact_copy(parse.blocks, parse.block_count * sizeof *parse.blocks);
    void *tokens = exact_copy(parse.tokens, parse.token_count * sizeof *parse.tokens);
    input.data = text + input.history;
    parse.blocks = blocks;
    parse.tokens = tokens;
    const bool accepted =
        encode_checked("a doubtful parse", level, input, &parse, input.length % ENDINGS);
    free(tokens);
    free(blocks);
    free(text);
    return accepted;
}

#define assert_accepted(craft) assert_true(is_accepted((craft)->input, (craft)->parse))
#define assert_refused(craft) assert_false(is_accepted((craft)->input, (craft)->parse))

/* Tokens of all three sorts, which any history of a byte or more allows. */
static void add_filler(struct craft *craft, uint32_t tokens)
{
    for (uint32_t i = 0; i < tokens; i++) {
        if (i % 3)
            craft_literals(craft, 'a', i % 3 == 1 ? 'b' : CLZ_ALONE);
        else
            craft_match(craft, 9, 1);
    }
}

static uint32_t token_of(uint32_t first, uint32_t second, uint32_t extra)
{
    return first | second << CLZ_FIELD_BITS | extra << 2 * CLZ_FIELD_BITS;
}

static void add_noise(struct craft *craft, uint32_t tokens)
{
    for (uint32_t i = 0; i < tokens; i++)
        craft_literals(craft, 2 * i & 255, (2 * i + 1) & 255);
}

static void refuse_in_place_of(struct craft *craft, uint32_t bytes, uint32_t distance, uint32_t bad,
                               void (*add_rest)(struct craft *, uint32_t), uint32_t rest)
{
    const uint32_t place = craft->parse.token_count;
    if (distance)
        craft_match(craft, bytes, distance);
    else
        craft_literals(craft, 'a', bytes == 2 ? 'b' : CLZ_ALONE);
    add_rest(craft, rest);
    assert_accepted(craft);
    craft->tokens[place] = bad;
    assert_refused(craft);
}

/*
 * In place of a sound token of as many bytes: at each place of a long block, last in each, in a
 * block that is stored, and in a chunk that is stored whole because of its blocks' headers.
 */
static void refuse_everywhere(uint32_t bytes, uint32_t distance, uint32_t bad)
{
    enum { NOISE_TOKENS = 512 };
    for (uint32_t round = 0; round < 2 * MOST_TOKENS; round++) {
        const uint32_t place = round / 2;
        struct craft *craft = craft_start(CLZ_WINDOW);
        add_filler(craft, place);
        refuse_in_place_of(craft, bytes, distance, bad, add_filler,
                           round % 2 * (MOST_TOKENS - 1 - place));
    }
    for (uint32_t place = 0; place <= NOISE_TOKENS; place += 73) {
        struct craft *craft = craft_start(CLZ_WINDOW);
        add_noise(craft, place);
        refuse_in_place_of(craft, bytes, distance, bad, add_noise, NOISE_TOKENS - place);
    }
    struct craft *craft = craft_start(CLZ_WINDOW);
    for (int block = 1; block < CLZ_MAX_PIECES; block++) {
        craft_literals(craft, 'a', CLZ_ALONE);
        craft_next_block(craft);
    }
    refuse_in_place_of(craft, bytes, distance, bad, add_filler, 1);
}

static void fields_out_of_range(void **state)
{
    (void)state;
    const uint32_t length_9 = CLZ_MATCH + 9 - CLZ_MIN_MATCH;
    refuse_everywhere(9, 1, token_of(length_9, 0, 0));
    refuse_everywhere(9, 1, token_of(length_9, 255, 0));
    refuse_everywhere(9, 1, token_of(length_9, CLZ_ALONE, 0));
    refuse_everywhere(9, 1, token_of(length_9, CLZ_ALONE + 1, 0));
    refuse_everywhere(9, 1, token_of(length_9, CLZ_MATCH + 32, 0));
    refuse_everywhere(9, 1, token_of(length_9, CLZ_FIELD_MASK, 0));
    refuse_everywhere(1, 0, token_of('a', CLZ_MATCH, 0));
    refuse_everywhere(1, 0, token_of('a', CLZ_ALONE - 1, 0));
    refuse_everywhere(1, 0, token_of('a', CLZ_ALONE + 1, 0));
    refuse_everywhere(1, 0, token_of('a', CLZ_FIELD_MASK, 0));
}

static void extra_bits_that_do_not_belong(void **state)
{
    (void)state;
    for (uint32_t bit = 0; bit < 14; bit += 13) {
        refuse_everywhere(1, 0, token_of('a', CLZ_ALONE, 1U << bit));
        refuse_everywhere(2, 0, token_of('a', 'b', 1U << bit));
        refuse_everywhere(2, 0, token_of('a', 29, 1U << bit));
    }
    for (uint32_t symbol = CLZ_FIRST_DISTANCE; symbol < CLZ_FIRST_DISTANCE + 30; symbol++) {
        const uint32_t distance = symbol_base(symbol), surplus = 1U << symbol_extra_bits(symbol);
        refuse_everywhere(9, distance, clz_match_token(9, distance) | token_of(0, 0, surplus));
    }
}

static void tokens_that_cover_too_much_or_too_little(void **state)
{
    (void)state;
    refuse_everywhere(9, 1, clz_match_token(8, 1));
    refuse_everywhere(9, 1, clz_match_token(10, 1));
    refuse_everywhere(12, 1, clz_match_token(11, 1)); /* the same symbol */
    refuse_everywhere(11, 1, clz_match_token(12, 1));
    refuse_everywhere(1, 0, clz_literal_token('a', 'b'));
    refuse_everywhere(2, 0, clz_literal_token('a', CLZ_ALONE));
}

static void a_match_from_before_the_history(void **state)
{
    (void)state;
    static const uint32_t histories[] = {1, 2, 100, 4000, CLZ_WINDOW - 600, CLZ_WINDOW - 1};
    for (size_t i = 0; i < sizeof histories / sizeof *histories; i++) {
        for (uint32_t round = 0; round < 8 * MOST_TOKENS; round++) {
            const uint32_t place = round / 8, beyond = round & 1;
            struct craft *craft = craft_start(histories[i]);
            add_filler(craft, place / 2);
            if (round & 2 && place / 2)
                craft_next_block(craft);
            add_filler(craft, place - place / 2);
            const uint32_t distance = histories[i] + craft->input.length + beyond;
            if (distance > CLZ_WINDOW)
                break;
            craft_match(craft, 9, distance);
            add_filler(craft, round & 4 ? MOST_TOKENS : 0);
            assert_int_equal(is_accepted(craft->input, craft->parse), !beyond);
        }
    }
    struct craft *craft = craft_start(0);
    craft_match(craft, 9, 1);
    assert_refused(craft);
}

/* Two blocks that take dynamic codes. */
static struct craft *two_blocks(void)
{
    struct craft *craft = craft_start(1);
    add_filler(craft, 900);
    craft_next_block(craft);
    add_filler(craft, 600);
    assert_accepted(craft);
    return craft;
}

#define REFUSE(...)                                                                                \
    do {                                                                                           \
        struct craft *craft = two_blocks();                                                        \
        __VA_ARGS__;                                                                               \
        assert_refused(craft);                                                                     \
    } while (0)

static void blocks_that_do_not_cover_the_chunk(void **state)
{
    (void)state;
    REFUSE(craft->input.length++);
    REFUSE(craft->input.length--);
    REFUSE(craft->parse.block_count = 0, craft->parse.token_count = 0);
    REFUSE(craft->parse.block_count = 1, craft->parse.token_count = 900);
    REFUSE(craft->parse.token_count++);
    REFUSE(craft->parse.token_count--);
    REFUSE(craft_next_block(craft));
    REFUSE(craft->blocks[0].bytes++, craft->blocks[1].bytes--);
    REFUSE(craft->blocks[0].tokens++, craft->blocks[1].tokens--);
    REFUSE(craft->blocks[1].tokens = 0);
    /* The sums are right, modulo 2^32. */
    REFUSE(craft->blocks[0].bytes += 1U << 31, craft->blocks[1].bytes += 1U << 31);
    REFUSE(craft->blocks[0].tokens += 1U << 31, craft->blocks[1].tokens += 1U << 31);
}

static void counts_that_lie(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 2; i++) {
        for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
            REFUSE(craft->blocks[i].count[symbol]++);
            REFUSE(craft->blocks[i].count[symbol]--);
        }
        REFUSE(memset(craft->blocks[i].count, 0, sizeof craft->blocks[i].count));
        REFUSE(craft->blocks[i].count['x'] = craft->blocks[i].count['y'] = 1U << 31);
        REFUSE(craft->blocks[i].count['y'] = craft->blocks[i].count['a'],
               craft->blocks[i].count['a'] = 0);
    }
}

static void tokens_missing_from_the_counts(void **state)
{
    (void)state;
    const uint32_t strangers[][3] = {
        {clz_match_token(9, 4), clz_literal_token('x', 'b'), clz_literal_token('x', CLZ_ALONE)},
        {clz_match_token(9, 3), clz_literal_token('a', 'x'), clz_literal_token(0, CLZ_ALONE)},
    };
    for (uint32_t place = 3; place < 1500; place++)
        REFUSE(craft->tokens[place] = strangers[place % 2][place % 3]);
    REFUSE(craft->tokens[3] = clz_match_token(8, 1), craft->tokens[6] = clz_match_token(10, 1));
}

/* The encoder would write this block without its first match, and so never pack that. */
static void a_stray_match_that_is_wrong(void **state)
{
    (void)state;
    const uint32_t stray = clz_match_token(4, 100);
    const uint32_t tokens[] = {stray, stray | token_of(0, 0, 1 << 12), clz_match_token(4, 200),
                               clz_match_token(5, 100)};
    for (size_t i = 0; i < sizeof tokens / sizeof *tokens; i++) {
        struct craft *craft = craft_start(CLZ_WINDOW);
        craft_match(craft, 4, 100);
        for (uint32_t match = 0; match < 600; match++)
            craft_match(craft, 9, 1 + match % 2);
        craft->tokens[0] = tokens[i];
        assert_int_equal(is_accepted(craft->input, craft->parse), i == 0);
    }
}

static void more_strays_than_the_counts_have(void **state)
{
    (void)state;
    struct craft *craft = craft_start(CLZ_WINDOW);
    craft_match(craft, 9, 100);
    for (uint32_t match = 0; match < 20000; match++)
        craft_match(craft, 9, 1 + match % 2);
    assert_accepted(craft);
    for (uint32_t i = 1; i < craft->parse.token_count; i += 2)
        craft->tokens[i] = craft->tokens[0];
    assert_refused(craft);
}

static void literals_missing_from_the_counts(void **state)
{
    (void)state;
    uint8_t text[600];
    for (uint32_t length = sizeof text - 4; length < sizeof text; length++) {
        struct clz_block block = {.bytes = length, .count['a'] = length};
        const struct clz_parse parse = {&block, block.count, 1, 0};
        for (uint32_t place = 0; place <= length; place++) {
            memset(text, 'a', sizeof text);
            text[place] = 'x';
            assert_int_equal(is_accepted((struct clz_input){text, length, 0}, parse),
                             place == length);
        }
    }
}

/* The counts promise a small block, and the tokens take twice the bytes that they stand for. */
static void long_codes_do_not_overrun_the_room(void **state)
{
    (void)state;
    for (uint32_t noise = 0; noise <= 100000; noise += 100000) {
        struct rng rng = {1};
        struct craft *craft = craft_start(CLZ_WINDOW);
        for (uint32_t i = 0; i <= noise; i++)
            craft_literals(craft, rng_below(&rng, 256), rng_below(&rng, 256));
        craft_next_block(craft);
        for (int i = 0; i < 6000; i++)
            craft_match(craft, CLZ_MIN_MATCH, CLZ_WINDOW);
        uint32_t *count = craft->blocks[1].count;
        count[257] = count[CLZ_FIRST_DISTANCE + 29] = 1;
        for (uint32_t i = 0; i < 16; i++)
            count[i] = count[CLZ_FIRST_DISTANCE + i] = i < 2 ? i + 1 : count[i - 1] + count[i - 2];
        assert_refused(craft);
    }
}

static void corrupt(struct rng *rng, uint32_t *words, size_t count)
{
    if (!count)
        return;
    uint32_t *word = &words[rng_below(rng, rng_below(rng, 8) || count < 2 ? count : 2)];
    const uint32_t values[] = {*word ^ 1U << rng_below(rng, 32),
                               *word + 1,
                               *word - 1,
                               0,
                               UINT32_MAX,
                               (uint32_t)rng_next(rng),
                               words[rng_below(rng, count)]};
    *word = values[rng_below(rng, sizeof values / sizeof *values)];
}

/* Tokens that are merely wrong may pass, but encode_checked then requires valid deflate data. */
static void seeded_corruption(void **state)
{
    (void)state;
    enum { PARSES = 60, ROUNDS = 60 };
    struct clz_lz77 *engine = clz_lz77_new();
    struct rng rng = {5};
    unsigned accepted = 0;
    assert_non_null(engine);
    for (unsigned seed = 0; seed < PARSES; seed++) {
        const uint32_t length = 1 + rng_below(&rng, seed % 4 ? 2000 : 40000);
        const uint32_t history = seed % 3 ? rng_below(&rng, 1000) : CLZ_WINDOW;
        uint8_t *data = data_new(seed, seed % 5 ? DATA_MIXED : DATA_TEXT, history + length);
        const struct clz_input input = {data + history, length, history};
        struct clz_parse parse;
        assert_true(clz_lz77_parse(engine, PARSE_LEVEL, input, &parse));
        for (unsigned round = 0; round < ROUNDS; round++) {
            void *blocks = exact_copy(parse.blocks, parse.block_count * sizeof *parse.blocks);
            void *tokens = exact_copy(parse.tokens, parse.token_count * sizeof *parse.tokens);
            for (size_t faults = 1 + rng_below(&rng, 3); faults; faults--) {
                if (rng_below(&rng, 2))
                    corrupt(&rng, tokens, parse.token_count);
                else
                    corrupt(&rng, blocks, parse.block_count * CLZ_BLOCK_WORDS);
            }
            accepted += is_accepted(
                input, (struct clz_parse){blocks, tokens, parse.block_count, parse.token_count});
            free(tokens);
            free(blocks);
        }
        free(data);
    }
    assert_in_range(accepted, 1, PARSES * ROUNDS / 2);
    clz_lz77_free(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_out_of_range),
        cmocka_unit_test(extra_bits_that_do_not_belong),
        cmocka_unit_test(tokens_that_cover_too_much_or_too_little),
        cmocka_unit_test(a_match_from_before_the_history),
        cmocka_unit_test(blocks_that_do_not_cover_the_chunk),
        cmocka_unit_test(counts_that_lie),
        cmocka_unit_test(tokens_missing_from_the_counts),
        cmocka_unit_test(a_stray_match_that_is_wrong),
        cmocka_unit_test(more_strays_than_the_counts_have),
        cmocka_unit_test(literals_missing_from_the_counts),
        cmocka_unit_test(long_codes_do_not_overrun_the_room),
        cmocka_unit_test(seeded_corruption),
    };
    int failures = 0;
    for (level = 6; level <= 10; level += 4)
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    return failures;
}

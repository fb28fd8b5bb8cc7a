/* Codes that are fitted to their headers: sound, true to their size, and smaller than Huffman's. */
#include <string.h>

#include "costs.h"
#include "deflate/code.h"
#include "deflate/huffman.h"
#include "deflate/refit.h"

static const struct clz_effort plain = {0, 0}, thorough = {0, CLZ_MOST_REFITS};

/* Has the strict reader take the header, followed by an empty block. */
static void assert_reads_back(const uint32_t *count, const struct clz_code *code)
{
    uint8_t stream[1024] = {0};
    struct clz_bits bits = {stream, 0, 0};
    clz_put_header(&bits, code, true);
    const size_t header_bits = 8 * (size_t)(bits.next - stream) + bits.count;
    uint16_t words[CLZ_FIRST_DISTANCE];
    clz_huffman_codes(code->length, CLZ_FIRST_DISTANCE, words);
    clz_put_bits(&bits, words[CLZ_END_OF_BLOCK], code->length[CLZ_END_OF_BLOCK]);

    struct reader reader = {.what = "a refitted code", .in = stream, .in_size = sizeof stream};
    struct block block;
    read_block(&reader, &block);
    assert_memory_equal(block.length, code->length, CLZ_SYMBOLS);
    size_t body_bits = block.length[CLZ_END_OF_BLOCK];
    for (unsigned symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        assert_true(block.length[symbol] || !count[symbol]);
        body_bits += (size_t)count[symbol] * (block.length[symbol] + symbol_extra_bits(symbol));
    }
    assert_int_equal(header_bits + body_bits, code->bits);
}

/* Clusters of symbols between gaps of any length. Counts are flat, steep, or far apart. */
static void draw_counts(struct rng *rng, uint32_t *count)
{
    const size_t longest_gap = (size_t)1 << rng_below(rng, 10), steepest = 1 + rng_below(rng, 13);
    memset(count, 0, CLZ_SYMBOLS * sizeof *count);
    for (size_t symbol = rng_below(rng, longest_gap); symbol < CLZ_SYMBOLS;
         symbol += 1 + (rng_below(rng, 6) ? 0 : rng_below(rng, longest_gap)))
        count[symbol] = 1 + (uint32_t)rng_below(rng, (size_t)1 << rng_below(rng, steepest));
    count[CLZ_END_OF_BLOCK] = count[286] = count[287] = count[318] = count[319] = 0;
}

static void seeded_counts_get_sound_codes_that_are_no_larger(void **state)
{
    (void)state;
    struct rng rng = {3};
    unsigned dynamic = 0, smaller = 0;
    for (int round = 0; round < 1500; round++) {
        uint32_t count[CLZ_SYMBOLS];
        draw_counts(&rng, count);
        struct clz_code huffman, code;
        clz_choose_code(count, plain, &huffman);
        clz_choose_code(count, thorough, &code);
        assert_in_range(code.bits, 0, huffman.bits);
        if (code.fixed)
            continue;
        assert_reads_back(count, &code);
        dynamic++;
        smaller += code.bits < huffman.bits;
    }
    assert_in_range(smaller, dynamic / 2 + 1, dynamic);
}

/* Huffman gives every third symbol a short code, to save it one bit. */
static void lengths_that_cost_the_symbols_little_are_put_in_runs(void **state)
{
    (void)state;
    uint32_t count[CLZ_SYMBOLS] = {0};
    for (unsigned symbol = 0; symbol < 48; symbol++)
        count['A' + symbol] = 40 + (symbol % 3 == 0);
    struct clz_code huffman, code;
    clz_choose_code(count, plain, &huffman);
    clz_choose_code(count, thorough, &code);
    assert_reads_back(count, &code);
    assert_in_range(huffman.header.items, 48, CLZ_SYMBOLS);
    assert_in_range(code.header.items, 1, 24);
}

/* Every item at its highest price, and none that can be saved, gives the highest cost there is. */
static void the_dearest_header_still_has_a_path(void **state)
{
    (void)state;
    uint32_t count[CLZ_LITLEN_SYMBOLS], price[CLZ_PRECODE_SYMBOLS];
    for (unsigned symbol = 0; symbol < CLZ_LITLEN_SYMBOLS; symbol++)
        count[symbol] = symbol % 2 ? 4000 : 1000;
    for (unsigned item = 0; item < CLZ_PRECODE_SYMBOLS; item++)
        price[item] = 24 * CLZ_REFIT_BIT;
    uint8_t huffman[CLZ_LITLEN_SYMBOLS], length[CLZ_LITLEN_SYMBOLS];
    optimal_lengths(count, CLZ_LITLEN_SYMBOLS, LONGEST_CODE, huffman);
    memcpy(length, huffman, sizeof length);
    struct clz_header header = {0};
    clz_refit(count, CLZ_LITLEN_SYMBOLS, price, length, &header);
    assert_memory_equal(length, huffman, sizeof length);
    assert_int_equal(header.items, CLZ_LITLEN_SYMBOLS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeded_counts_get_sound_codes_that_are_no_larger),
        cmocka_unit_test(lengths_that_cost_the_symbols_little_are_put_in_runs),
        cmocka_unit_test(the_dearest_header_still_has_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The length-limited codes, against the optimum that package-merge finds. */
#include <string.h>
#include <sys/param.h>

#include "costs.h"
#include "deflate/huffman.h"

static const struct alphabet {
    unsigned symbols, longest;
    uint32_t most_total;       /* of the counts in one block */
    unsigned excess_per_mille; /* over the optimum, where the limit bites */
} alphabets[] = {
    {CLZ_LITLEN_SYMBOLS, LONGEST_CODE, CLZ_CHUNK_BYTES, 5},
    {CLZ_DISTANCE_SYMBOLS, LONGEST_CODE, CLZ_CHUNK_BYTES / CLZ_MIN_MATCH, 5},
    {PRECODE_SYMBOLS, LONGEST_PRECODE, CLZ_LITLEN_SYMBOLS + CLZ_DISTANCE_SYMBOLS, 50},
};
#define ALPHABETS_END (alphabets + sizeof alphabets / sizeof *alphabets)

/* Each code, read from its lowest bit, must be the next number at its length. */
static void assert_canonical(const uint8_t *length, unsigned symbols)
{
    uint16_t code[CLZ_FIRST_DISTANCE];
    clz_huffman_codes(length, symbols, code);
    unsigned next = 0;
    for (unsigned bits = 1; bits <= LONGEST_CODE; bits++) {
        next *= 2;
        for (unsigned symbol = 0; symbol < symbols; symbol++) {
            if (length[symbol] != bits)
                continue;
            unsigned reversed = 0;
            for (unsigned i = 0; i < bits; i++)
                reversed = 2 * reversed + (next >> i & 1);
            assert_int_equal(code[symbol], reversed);
            next++;
        }
    }
    assert_int_equal(next, 1 << LONGEST_CODE); /* the code is complete */
}

/* Returns whether the limit cost anything. */
static bool check_code(const struct alphabet *alphabet, const uint32_t *count)
{
    const unsigned symbols = alphabet->symbols;
    uint8_t *length = support_alloc(symbols);
    memset(length, 0xFF, symbols);
    clz_huffman_lengths(count, symbols, alphabet->longest, length);
    unsigned used = 0, coded = 0, longest = 0;
    for (unsigned symbol = 0; symbol < symbols; symbol++) {
        assert_in_range(length[symbol], count[symbol] > 0, alphabet->longest);
        used += count[symbol] > 0;
        coded += length[symbol] > 0;
        longest = MAX(longest, length[symbol]);
    }
    assert_int_equal(coded, MAX(used, 2));
    assert_canonical(length, symbols);

    const uint64_t best = optimal_cost(count, symbols, alphabet->longest);
    const uint64_t excess =
        longest == alphabet->longest ? best * alphabet->excess_per_mille / 1000 : 0;
    assert_in_range(code_cost(count, length, symbols), best, best + excess);
    free(length);
    return best > optimal_cost(count, symbols, NO_LIMIT);
}

static void the_reference_knows_small_cases(void **state)
{
    (void)state;
    const uint32_t count[] = {8, 1, 0, 4, 1, 2};
    uint8_t length[6];
    optimal_lengths(count, 6, NO_LIMIT, length);
    assert_memory_equal(length, "\1\4\0\2\4\3", 6);
    optimal_lengths(count, 6, 3, length);
    assert_memory_equal(length, "\1\3\0\3\3\3", 6);
}

static void fewer_than_two_symbols_still_make_a_complete_code(void **state)
{
    (void)state;
    for (const struct alphabet *alphabet = alphabets; alphabet < ALPHABETS_END; alphabet++) {
        for (unsigned symbol = 0; symbol <= alphabet->symbols; symbol++) {
            uint32_t count[CLZ_FIRST_DISTANCE] = {0};
            count[symbol] = 1 + symbol % 2 * 100;
            check_code(alphabet, count);
        }
    }
}

static void equal_counts_up_to_the_largest(void **state)
{
    (void)state;
    for (const struct alphabet *alphabet = alphabets; alphabet < ALPHABETS_END; alphabet++) {
        uint32_t ones[CLZ_FIRST_DISTANCE] = {0}, largest[CLZ_FIRST_DISTANCE] = {0};
        for (unsigned symbol = 0; symbol < alphabet->symbols; symbol++) {
            ones[symbol] = 1;
            largest[symbol] = (1 << 22) - 1;
            check_code(alphabet, ones);
            check_code(alphabet, largest);
        }
    }
}

static void fibonacci_counts_are_limited_at_little_cost(void **state)
{
    (void)state;
    for (const struct alphabet *alphabet = alphabets; alphabet < ALPHABETS_END; alphabet++) {
        uint32_t count[CLZ_FIRST_DISTANCE] = {1, 1};
        unsigned limited = 0;
        for (uint32_t used = 2, total = 2; total < alphabet->most_total / 2; used++) {
            total += count[used] = count[used - 1] + count[used - 2];
            limited += check_code(alphabet, count);
        }
        assert_true(limited >= 3);
    }
}

static void seeded_counts(void **state)
{
    (void)state;
    struct rng rng = {1};
    for (const struct alphabet *alphabet = alphabets; alphabet < ALPHABETS_END; alphabet++) {
        unsigned limited = 0;
        for (unsigned round = 0; round < 1500; round++) {
            uint32_t count[CLZ_FIRST_DISTANCE] = {0}, left = alphabet->most_total;
            /* Each draw takes a share of what is left: large shares make deep trees. */
            const size_t parts = 1 + rng_below(&rng, round % 2 ? 2 : alphabet->symbols / 4);
            while (left) {
                const uint32_t share = 1 + (uint32_t)rng_below(&rng, 1 + (left - 1) / (parts + 1));
                count[rng_below(&rng, alphabet->symbols)] += share;
                left -= share;
            }
            limited += check_code(alphabet, count);
        }
        assert_true(limited >= 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_knows_small_cases),
        cmocka_unit_test(fewer_than_two_symbols_still_make_a_complete_code),
        cmocka_unit_test(equal_counts_up_to_the_largest),
        cmocka_unit_test(fibonacci_counts_are_limited_at_little_cost),
        cmocka_unit_test(seeded_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

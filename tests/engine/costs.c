#include "costs.h"

#include <string.h>
#include <sys/param.h>

struct leaf {
    uint32_t count, symbol;
};

static int by_count(const void *left, const void *right)
{
    const struct leaf *a = left, *b = right;
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return (int)a->symbol - (int)b->symbol;
}

/*
 * Each depth has a list, by weight, of the leaves and of pairs from the list below. The code takes
 * the top list's first 2n - 2 entries, and a leaf is as long as the number of lists it is taken
 * from.
 */
void optimal_lengths(const uint32_t *count, unsigned symbols, unsigned longest, uint8_t *length)
{
    struct leaf leaves[CLZ_FIRST_DISTANCE];
    unsigned used = 0;
    for (unsigned symbol = 0; symbol < symbols; symbol++)
        if (count[symbol])
            leaves[used++] = (struct leaf){count[symbol], symbol};
    qsort(leaves, used, sizeof *leaves, by_count);
    memset(length, 0, symbols);
    if (used == 1)
        length[leaves[0].symbol] = 1;
    if (used < 2)
        return;

    bool is_leaf[NO_LIMIT][2 * CLZ_FIRST_DISTANCE] = {{false}};
    uint64_t pairs[CLZ_FIRST_DISTANCE], list[2 * CLZ_FIRST_DISTANCE];
    for (unsigned depth = longest, pair_count = 0; depth-- > 0;) {
        const unsigned size = used + pair_count;
        for (unsigned i = 0, leaf = 0, pair = 0; i < size; i++) {
            is_leaf[depth][i] =
                pair == pair_count || (leaf < used && leaves[leaf].count <= pairs[pair]);
            list[i] = is_leaf[depth][i] ? leaves[leaf++].count : pairs[pair++];
        }
        for (pair_count = 0; pair_count < size / 2; pair_count++)
            pairs[pair_count] = list[2 * pair_count] + list[2 * pair_count + 1];
    }
    for (unsigned depth = 0, taken = 2 * used - 2; depth < longest; depth++) {
        unsigned leaf = 0;
        for (unsigned i = 0; i < taken; i++)
            if (is_leaf[depth][i])
                length[leaves[leaf++].symbol]++;
        taken = 2 * (taken - leaf);
    }
}

uint64_t code_cost(const uint32_t *count, const uint8_t *length, unsigned symbols)
{
    uint64_t bits = 0;
    for (unsigned symbol = 0; symbol < symbols; symbol++)
        bits += (uint64_t)count[symbol] * length[symbol];
    return bits;
}

uint64_t optimal_cost(const uint32_t *count, unsigned symbols, unsigned longest)
{
    uint8_t length[CLZ_FIRST_DISTANCE];
    optimal_lengths(count, symbols, longest, length);
    return code_cost(count, length, symbols);
}

uint64_t stored_cost(size_t first_bit, size_t bytes)
{
    uint64_t bit = first_bit;
    for (size_t done = 0; done < bytes; done += MOST_STORED)
        bit = roundup(bit + 3, 8) + 32 + 8 * MIN(bytes - done, MOST_STORED);
    return bit - first_bit;
}

static uint64_t body_cost(const uint32_t *count, const uint8_t *length)
{
    uint64_t bits = length[CLZ_END_OF_BLOCK] + code_cost(count, length, CLZ_SYMBOLS);
    for (unsigned symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        bits += (uint64_t)count[symbol] * symbol_extra_bits(symbol);
    return bits;
}

uint64_t fixed_cost(const uint32_t *count)
{
    uint8_t length[CLZ_SYMBOLS];
    for (unsigned symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        length[symbol] = (uint8_t)fixed_length(symbol);
    return 3 + body_cost(count, length);
}

/* Takes the longest repeat at every point. */
static uint64_t header_cost(const uint8_t *lengths, unsigned size)
{
    uint32_t count[PRECODE_SYMBOLS] = {0};
    for (unsigned at = 0, run; at < size; at += run) {
        const unsigned length = lengths[at];
        for (run = 1; run < (length ? 6 : 138) && at + run < size && lengths[at + run] == length;)
            run++;
        if (run < 3 || (length && (at == 0 || lengths[at - 1] != length)))
            run = 1;
        const unsigned zeros = run < 11 ? 17 : 18, repeat = length ? 16 : zeros;
        count[run == 1 ? length : repeat]++;
    }
    unsigned precodes = PRECODE_SYMBOLS;
    while (precodes > 4 && !count[precode_order[precodes - 1]])
        precodes--;
    return 3 + 14 + 3 * precodes + optimal_cost(count, PRECODE_SYMBOLS, LONGEST_PRECODE) +
           2 * count[16] + 3 * count[17] + 7 * count[18];
}

uint64_t dynamic_cost(const uint32_t *count)
{
    uint32_t weight[CLZ_SYMBOLS];
    memcpy(weight, count, sizeof weight);
    weight[CLZ_END_OF_BLOCK] = 1;
    uint32_t *distance_weight = weight + CLZ_FIRST_DISTANCE;
    unsigned used = 0, litlens = 286, distances = 30;
    for (unsigned symbol = 0; symbol < distances; symbol++)
        used += distance_weight[symbol] > 0;
    for (unsigned symbol = 0; used < 2; symbol++)
        if (!distance_weight[symbol])
            distance_weight[symbol] = 1, used++;
    while (!weight[litlens - 1])
        litlens--;
    while (!distance_weight[distances - 1])
        distances--;

    uint8_t length[CLZ_SYMBOLS] = {0}, declared[CLZ_SYMBOLS];
    optimal_lengths(weight, litlens, LONGEST_CODE, length);
    optimal_lengths(distance_weight, distances, LONGEST_CODE, length + CLZ_FIRST_DISTANCE);
    memcpy(declared, length, litlens);
    memcpy(declared + litlens, length + CLZ_FIRST_DISTANCE, distances);
    return header_cost(declared, litlens + distances) + body_cost(count, length);
}

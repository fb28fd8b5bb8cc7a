/* Sorts symbols by count, hands them the depths that cl/tree.h finds, and numbers the codes. */
#include "deflate/huffman.h"

#include <string.h>

#include "cl/tree.h"
#include "cl/types.h"

enum { RADIX_BITS = 6 };

/* Sorts entries of count << CLZ_SYMBOL_BITS | symbol by count, stably, into one of the two arrays.
 */
static const uint32_t *sort_by_count(uint32_t *entries, uint32_t *spare, uint32_t size)
{
    uint32_t all = 0;
    for (uint32_t i = 0; i < size; i++)
        all |= entries[i];
    for (uint32_t shift = CLZ_SYMBOL_BITS; shift < 32 && all >> shift; shift += RADIX_BITS) {
        const uint32_t mask = (1 << RADIX_BITS) - 1;
        uint16_t place[(1 << RADIX_BITS) + 1] = {0};
        for (uint32_t i = 0; i < size; i++)
            place[(entries[i] >> shift & mask) + 1]++;
        for (uint32_t digit = 0; digit < mask; digit++)
            place[digit + 1] += place[digit];
        for (uint32_t i = 0; i < size; i++)
            spare[place[entries[i] >> shift & mask]++] = entries[i];
        uint32_t *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}

void clz_huffman_lengths(const uint32_t *count, uint32_t symbols, uint32_t longest, uint8_t *length)
{
    uint32_t entries[CLZ_TREE_SYMBOLS], spare[CLZ_TREE_SYMBOLS], size = 0;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        entries[size] = count[symbol] << CLZ_SYMBOL_BITS | symbol;
        size += count[symbol] != 0;
    }
    for (uint32_t symbol = 0; size < 2; symbol++)
        if (!count[symbol])
            entries[size++] = symbol;
    const uint32_t *sorted = sort_by_count(entries, spare, size);

    struct clz_tree tree;
    clz_count_leaves(&tree, sorted, size, longest);
    uint32_t *leaves = tree.leaves;
    memset(length, 0, symbols);
    for (uint32_t i = 0, depth = longest; i < size; i++) {
        while (!leaves[depth])
            depth--;
        leaves[depth]--;
        length[sorted[i] & ((1 << CLZ_SYMBOL_BITS) - 1)] = (uint8_t)depth;
    }
}

void clz_huffman_block_lengths(const uint32_t *count, uint8_t *length)
{
    clz_huffman_lengths(count, CLZ_LITLEN_SYMBOLS, CLZ_LONGEST_CODE, length);
    clz_huffman_lengths(count + CLZ_FIRST_DISTANCE, CLZ_DISTANCE_SYMBOLS, CLZ_LONGEST_CODE,
                        length + CLZ_FIRST_DISTANCE);
}

void clz_huffman_codes(const uint8_t *length, uint32_t symbols, uint16_t *code)
{
    uint32_t leaves[CLZ_LONGEST_CODE + 1] = {0}, next[CLZ_LONGEST_CODE + 1] = {0};
    for (uint32_t symbol = 0; symbol < symbols; symbol++)
        leaves[length[symbol]]++;
    for (uint32_t depth = 2; depth <= CLZ_LONGEST_CODE; depth++)
        next[depth] = (next[depth - 1] + leaves[depth - 1]) << 1;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        uint32_t bits = next[length[symbol]]++;
        bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
        bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
        bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F);
        bits = (bits & 0x00FF) << 8 | bits >> 8;
        code[symbol] = (uint16_t)(bits >> (16 - length[symbol]));
    }
}

/*
 * With the symbols sorted by count, a Huffman tree needs only two queues, and only the number of
 * leaves at each depth matters: the rarest symbols take the deepest ones.
 */
#include "deflate/huffman.h"

#include <string.h>

enum { MOST_SYMBOLS = 288, LONGEST = 15, SYMBOL_BITS = 9, RADIX_BITS = 6 };

/* Sorts entries of count << SYMBOL_BITS | symbol by count, stably, into one of the two arrays. */
static const uint32_t *sort_by_count(uint32_t *entries, uint32_t *spare, uint32_t size)
{
    uint32_t all = 0;
    for (uint32_t i = 0; i < size; i++)
        all |= entries[i];
    for (uint32_t shift = SYMBOL_BITS; shift < 32 && all >> shift; shift += RADIX_BITS) {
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

/* Counts the leaves at each depth of a Huffman tree, those below `longest` as being there. */
static void count_leaves(const uint32_t *sorted, uint32_t size, uint32_t longest, uint32_t *leaves)
{
    uint32_t weight[MOST_SYMBOLS];
    uint16_t parent[MOST_SYMBOLS], depth[MOST_SYMBOLS];
    uint8_t leaf_children[MOST_SYMBOLS];
    uint32_t leaf = 0, node = 0;
    for (uint32_t made = 0; made < size - 1; made++) {
        const uint32_t first_leaf = leaf;
        uint32_t sum = 0;
        for (int child = 0; child < 2; child++) {
            if (leaf < size && (node == made || sorted[leaf] >> SYMBOL_BITS <= weight[node])) {
                sum += sorted[leaf++] >> SYMBOL_BITS;
            } else {
                sum += weight[node];
                parent[node++] = (uint16_t)made;
            }
        }
        weight[made] = sum;
        leaf_children[made] = (uint8_t)(leaf - first_leaf);
    }
    for (node = size - 1; node-- > 0;) {
        depth[node] = node == size - 2 ? 1 : depth[parent[node]] + 1;
        leaves[depth[node] < longest ? depth[node] : longest] += leaf_children[node];
    }
}

/* Lifting leaves overfills the code. Each repair hangs one of them beside the deepest other leaf.
 */
static void make_complete(uint32_t *leaves, uint32_t longest)
{
    uint32_t filled = 0;
    for (uint32_t depth = 1; depth <= longest; depth++)
        filled += leaves[depth] << (longest - depth);
    for (; filled > 1U << longest; filled--) {
        uint32_t depth = longest - 1;
        while (!leaves[depth])
            depth--;
        leaves[depth]--;
        leaves[depth + 1] += 2;
        leaves[longest]--;
    }
}

void clz_huffman_lengths(const uint32_t *count, uint32_t symbols, uint32_t longest, uint8_t *length)
{
    uint32_t entries[MOST_SYMBOLS], spare[MOST_SYMBOLS], size = 0;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        entries[size] = count[symbol] << SYMBOL_BITS | symbol;
        size += count[symbol] != 0;
    }
    for (uint32_t symbol = 0; size < 2; symbol++)
        if (!count[symbol])
            entries[size++] = symbol;
    const uint32_t *sorted = sort_by_count(entries, spare, size);

    uint32_t leaves[LONGEST + 1] = {0};
    count_leaves(sorted, size, longest, leaves);
    make_complete(leaves, longest);
    memset(length, 0, symbols);
    for (uint32_t i = 0, depth = longest; i < size; i++) {
        while (!leaves[depth])
            depth--;
        leaves[depth]--;
        length[sorted[i] & ((1 << SYMBOL_BITS) - 1)] = (uint8_t)depth;
    }
}

void clz_huffman_codes(const uint8_t *length, uint32_t symbols, uint16_t *code)
{
    uint32_t leaves[LONGEST + 1] = {0}, next[LONGEST + 1] = {0};
    for (uint32_t symbol = 0; symbol < symbols; symbol++)
        leaves[length[symbol]]++;
    for (uint32_t depth = 2; depth <= LONGEST; depth++)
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

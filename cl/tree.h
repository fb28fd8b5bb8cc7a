/*
 * The shape of a length-limited Huffman tree, for the encoder's codes and for the prices that
 * predict them. With the symbols sorted by count, building it needs only two queues, and only the
 * number of leaves at each depth matters: the rarest symbols take the deepest ones.
 * It is both C11 and OpenCL C 1.2.
 */
#ifndef CLZ_TREE_H
#define CLZ_TREE_H

#ifdef __OPENCL_VERSION__
#define CLZ_SCRATCH local
#else
#include <stdint.h>
#define CLZ_SCRATCH
#endif

#define CLZ_TREE_SYMBOLS 288
#define CLZ_LONGEST_CODE 15
#define CLZ_SYMBOL_BITS 9

struct clz_tree {
    uint32_t leaves[CLZ_LONGEST_CODE + 1]; /* at each depth */
    /* An inner node's weight until it is joined, then its parent, and at last its depth. */
    uint32_t inner[CLZ_TREE_SYMBOLS];
    uint8_t leaf_children[CLZ_TREE_SYMBOLS];
};

static inline void clz_join_nodes(CLZ_SCRATCH struct clz_tree *tree,
                                  CLZ_SCRATCH const uint32_t *sorted, uint32_t size)
{
    uint32_t leaf = 0, node = 0;
    for (uint32_t made = 0; made < size - 1; made++) {
        const uint32_t first_leaf = leaf;
        uint32_t sum = 0;
        for (int child = 0; child < 2; child++) {
            if (leaf < size &&
                (node == made || sorted[leaf] >> CLZ_SYMBOL_BITS <= tree->inner[node])) {
                sum += sorted[leaf++] >> CLZ_SYMBOL_BITS;
            } else {
                sum += tree->inner[node];
                tree->inner[node++] = made;
            }
        }
        tree->inner[made] = sum;
        tree->leaf_children[made] = (uint8_t)(leaf - first_leaf);
    }
}

/*
 * Fills tree->leaves for two or more entries of count << CLZ_SYMBOL_BITS | symbol, in rising order.
 * Leaves below `longest` are lifted to it, which overfills the code; each repair then hangs one of
 * them beside the deepest other leaf.
 */
static inline void clz_count_leaves(CLZ_SCRATCH struct clz_tree *tree,
                                    CLZ_SCRATCH const uint32_t *sorted, uint32_t size,
                                    uint32_t longest)
{
    clz_join_nodes(tree, sorted, size);
    for (uint32_t depth = 0; depth <= CLZ_LONGEST_CODE; depth++)
        tree->leaves[depth] = 0;
    uint32_t filled = 0;
    for (uint32_t node = size - 1; node-- > 0;) {
        const uint32_t depth = node == size - 2 ? 1 : tree->inner[tree->inner[node]] + 1;
        const uint32_t lifted = depth < longest ? depth : longest;
        tree->inner[node] = depth;
        tree->leaves[lifted] += tree->leaf_children[node];
        filled += (uint32_t)tree->leaf_children[node] << (longest - lifted);
    }
    for (; filled > 1U << longest; filled--) {
        uint32_t depth = longest - 1;
        while (!tree->leaves[depth])
            depth--;
        tree->leaves[depth]--;
        tree->leaves[depth + 1] += 2;
        tree->leaves[longest]--;
    }
}

#endif

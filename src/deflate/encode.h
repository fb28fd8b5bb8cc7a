/* Turns a chunk's blocks and tokens into deflate data that ends on a byte boundary. */
#ifndef CLZ_ENCODE_H
#define CLZ_ENCODE_H

#include <stdbool.h>
#include <stddef.h>

#include "lz77/parse.h"

enum clz_ending {
    CLZ_END_ALIGNED, /* more follows: a padded header or empty blocks, as alignment needs */
    CLZ_END_SYNC,    /* a flush: always an empty stored block */
    CLZ_END_RESTART, /* the next chunk has no history: two empty stored blocks */
    CLZ_END_FINAL,   /* the last block is marked final */
};

/* Bytes past the bound that clz_encode may scribble on. */
enum { CLZ_ENCODE_SLACK = 2048 };

/* The most that a chunk becomes, and what clz_store makes of one that is not empty. */
static inline size_t clz_encode_bound(size_t length, enum clz_ending ending)
{
    const size_t stored_blocks = length ? (length + 65534) / 65535 : 1;
    const size_t markers = ending == CLZ_END_RESTART ? 2 : ending == CLZ_END_SYNC ? 1 : 0;
    return length + 5 * (stored_blocks + markers);
}

enum clz_outcome {
    CLZ_WRITTEN,
    CLZ_TO_STORE, /* the chunk is best stored whole, which is left to clz_store */
    CLZ_REFUSED,
};

/* The size of a level's `scratch`. It is 0, or the same for every level that needs any. */
size_t clz_encode_scratch_bytes(int level);

/*
 * `out` has room for the bound plus CLZ_ENCODE_SLACK. At level 0, and for an empty chunk, `parse`
 * is not read. It cannot fail for want of memory, and uses about 104 KiB of stack.
 *
 * The parse is not trusted. It is refused if a token is out of range, reaches before the history
 * or has no code, if the counts give a wrong size, or if the blocks do not cover the chunk exactly.
 */
enum clz_outcome clz_encode(int level, struct clz_input input, const struct clz_parse *parse,
                            enum clz_ending ending, void *scratch, uint8_t *out, size_t *out_bytes);

/* Writes the chunk as stored blocks, and returns their size. It needs no slack. */
size_t clz_store(struct clz_input input, enum clz_ending ending, uint8_t *out);

#endif

/* A dynamic block's header (RFC 1951, 3.2.7): the lengths of its codes, as items in a precode. */
#ifndef CLZ_HEADER_H
#define CLZ_HEADER_H

#include "cl/types.h"
#include "deflate/bits.h"

enum { CLZ_PRECODE_SYMBOLS = 19, CLZ_MOST_REPEATS = 6, CLZ_MOST_ZEROS = 138 };

struct clz_header {
    uint32_t litlens, distances, precodes, items;
    uint8_t precode_length[CLZ_PRECODE_SYMBOLS];
    uint16_t item[CLZ_SYMBOLS]; /* a precode symbol, and above its low byte a repeat count */
};

/* The bits that follow an item. */
static inline uint32_t clz_repeat_bits(uint32_t item)
{
    return item == CLZ_REPEAT_LAST ? 2 : item == CLZ_FEW_ZEROS ? 3 : item == CLZ_MANY_ZEROS ? 7 : 0;
}

/* The lengths that an item stands for when those bits are 0. */
static inline uint32_t clz_least_run(uint32_t item)
{
    return item == CLZ_MANY_ZEROS ? 11 : item >= CLZ_REPEAT_LAST ? 3 : 1;
}

/* Adds the items for a run of one length, with repeat codes wherever they fit. */
void clz_add_run(struct clz_header *header, uint32_t length, uint32_t run);

/* Fills count[CLZ_PRECODE_SYMBOLS]. */
void clz_count_items(const struct clz_header *header, uint32_t *count);

/* Makes the precode for the items. Returns the header's bits, those of the block's type included.
 */
uint32_t clz_finish_header(struct clz_header *header);

/* Makes the whole header for length[CLZ_SYMBOLS], and returns the same. */
uint32_t clz_describe(const uint8_t *length, struct clz_header *header);

/* Writes what follows the block's type. */
void clz_put_lengths(struct clz_bits *bits, const struct clz_header *header);

#endif

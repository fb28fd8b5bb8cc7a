/* A writer of bits, lowest first. Each put stores eight bytes, so the buffer needs that slack. */
#ifndef CLZ_BITS_H
#define CLZ_BITS_H

#include "lz77/machine.h"

struct clz_bits {
    uint8_t *next;
    uint64_t pending;
    uint32_t count; /* of pending bits, below 8 */
};

enum { CLZ_MOST_PUT = 56 };

/* `value` has `count` bits, at most CLZ_MOST_PUT. */
CLZ_INLINE void clz_put_bits(struct clz_bits *bits, uint64_t value, uint32_t count)
{
    bits->pending |= value << bits->count;
    bits->count += count;
    clz_store64(bits->next, bits->pending);
    bits->next += bits->count / 8;
    bits->pending >>= bits->count & 56;
    bits->count &= 7;
}

CLZ_INLINE void clz_align_bits(struct clz_bits *bits)
{
    clz_put_bits(bits, 0, -bits->count & 7);
}

#endif

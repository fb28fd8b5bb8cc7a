/* A buffer that is made when first needed, and kept for the next use. */
#ifndef CLZ_INFLATE_BLOCK_H
#define CLZ_INFLATE_BLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CLZ_HUGE_PAGE_BYTES = 2 << 20 };

struct clz_block {
    uint8_t *data;
    size_t size;
};

static inline void clz_block_release(struct clz_block *block)
{
    free(block->data);
    *block = (struct clz_block){0};
}

/* Makes it hold at least `size` bytes, the first `kept` as they were. A failure changes nothing. */
static inline bool clz_block_reserve(struct clz_block *block, size_t size, size_t kept)
{
    if (block->size >= size)
        return true;
    uint8_t *data = malloc(size);
    if (!data)
        return false;
    /* Faulting small pages in would cost a third as much as decoding into them. */
    if (size >= 2 * CLZ_HUGE_PAGE_BYTES) {
        const size_t lead = -(uintptr_t)data % CLZ_HUGE_PAGE_BYTES;
        madvise(data + lead, (size - lead) & -(size_t)CLZ_HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    }
    if (kept)
        memcpy(data, block->data, kept);
    free(block->data);
    *block = (struct clz_block){data, size};
    return true;
}

#endif

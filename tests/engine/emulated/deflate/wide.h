/* Takes the place of src/deflate/wide.h, so that the wide packer runs without AVX-512. */
#ifndef CLZ_WIDE_H
#define CLZ_WIDE_H

#include "lz77/machine.h"

#define CLZ_WIDE

/* Inlined, these give wrong results under GCC 12 at -O3, unless with -fstack-reuse=none. */
#define EMULATED static __attribute__((noinline, unused))

static inline bool clz_wide(void)
{
    return true;
}

typedef uint32_t clz_words __attribute__((vector_size(64)));
typedef uint64_t clz_longs __attribute__((vector_size(64)));

EMULATED clz_words clz_wide_load_shorts(const uint8_t *bytes)
{
    clz_words shorts;
    for (size_t i = 0; i < 16; i++)
        shorts[i] = bytes[2 * i] | bytes[2 * i + 1] << 8;
    return shorts;
}

EMULATED clz_words clz_wide_look_up(const uint32_t *table, clz_words index)
{
    for (int i = 0; i < 16; i++)
        index[i] = table[index[i]];
    return index;
}

EMULATED clz_longs clz_wide_pick(clz_longs low, clz_longs high, clz_longs lane)
{
    for (int i = 0; i < 8; i++)
        lane[i] = lane[i] < 8 ? low[lane[i]] : high[lane[i] - 8];
    return lane;
}

EMULATED bool clz_wide_any_above(clz_longs values, clz_longs bounds)
{
    bool any = false;
    for (int i = 0; i < 8; i++)
        any |= values[i] > bounds[i];
    return any;
}

EMULATED size_t clz_wide_store_bytes(uint8_t *at, clz_longs values, clz_longs bits)
{
    size_t count = 0;
    memset(at, 0xA5, 64);
    for (int i = 0; i < 8; i++)
        for (uint64_t byte = 0; byte < bits[i] / 8; byte++)
            at[count++] = (uint8_t)(values[i] >> 8 * byte);
    return count;
}

#endif

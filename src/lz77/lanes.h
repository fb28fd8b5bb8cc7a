/* Eight 32-bit lanes with C's operators, for CLZ_TUNED code. A comparison gives -1 where it holds.
 */
#ifndef CLZ_LANES_H
#define CLZ_LANES_H

#include "lz77/machine.h"

#ifdef CLZ_X86
#include <immintrin.h>

#define CLZ_LANEWISE CLZ_TUNED CLZ_INLINE

enum { CLZ_LANES = 8 };
typedef int32_t clz_lanes __attribute__((vector_size(4 * CLZ_LANES)));

#define CLZ_LANE_NUMBERS ((clz_lanes){0, 1, 2, 3, 4, 5, 6, 7})

CLZ_LANEWISE clz_lanes clz_lanes_all(uint32_t value)
{
    return (clz_lanes)_mm256_set1_epi32((int32_t)value);
}

CLZ_LANEWISE clz_lanes clz_lanes_load(const uint32_t *at)
{
    return (clz_lanes)_mm256_loadu_si256((const __m256i *)at);
}

CLZ_LANEWISE void clz_lanes_store(uint32_t *at, clz_lanes values)
{
    _mm256_storeu_si256((__m256i *)at, (__m256i)values);
}

CLZ_LANEWISE clz_lanes clz_lanes_min(clz_lanes a, clz_lanes b)
{
    return (clz_lanes)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

CLZ_LANEWISE clz_lanes clz_lanes_max(clz_lanes a, clz_lanes b)
{
    return (clz_lanes)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

/* The least of all lanes. */
CLZ_LANEWISE uint32_t clz_lanes_least(clz_lanes values)
{
    __m128i least = _mm_min_epi32(_mm256_castsi256_si128((__m256i)values),
                                  _mm256_extracti128_si256((__m256i)values, 1));
    least = _mm_min_epi32(least, _mm_shuffle_epi32(least, 0x4E));
    return (uint32_t)_mm_cvtsi128_si32(_mm_min_epi32(least, _mm_shuffle_epi32(least, 0xB1)));
}

/* table[index % 8] in each lane. */
CLZ_LANEWISE clz_lanes clz_lanes_pick(clz_lanes table, clz_lanes index)
{
    return (clz_lanes)_mm256_permutevar8x32_epi32((__m256i)table, (__m256i)index);
}

/* The four bytes at `base + offset` in the lanes where `wanted` holds, and 0 in the others. */
CLZ_LANEWISE clz_lanes clz_lanes_gather(const void *base, clz_lanes offset, clz_lanes wanted)
{
    return (clz_lanes)_mm256_mask_i32gather_epi32(_mm256_setzero_si256(), base, (__m256i)offset,
                                                  (__m256i)wanted, 1);
}

/* A bit for each lane where `condition` holds. */
CLZ_LANEWISE uint32_t clz_lanes_bits(clz_lanes condition)
{
    return (uint32_t)_mm256_movemask_ps((__m256)condition);
}

#endif
#endif

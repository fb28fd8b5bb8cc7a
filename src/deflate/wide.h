/*
 * What the wide packer needs of AVX-512 beyond C's operators. tests/engine/emulated/ has the same
 * in plain C, so that any processor can test the packer.
 */
#ifndef CLZ_WIDE_H
#define CLZ_WIDE_H

#include "lz77/machine.h"

#ifdef CLZ_X86
#include <immintrin.h>

#define CLZ_WIDE __attribute__((target("avx512f,avx512bw,avx512vbmi2,popcnt")))

static inline bool clz_wide(void)
{
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2");
}

typedef uint32_t clz_words __attribute__((vector_size(64)));
typedef uint64_t clz_longs __attribute__((vector_size(64)));

/* Two bytes to a lane, the first lowest. */
CLZ_WIDE CLZ_INLINE clz_words clz_wide_load_shorts(const uint8_t *bytes)
{
    return (clz_words)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)bytes));
}

CLZ_WIDE CLZ_INLINE clz_words clz_wide_look_up(const uint32_t *table, clz_words index)
{
    return (clz_words)_mm512_i32gather_epi32((__m512i)index, table, sizeof *table);
}

/* Lanes 0 to 7 are those of `low`, and 8 to 15 those of `high`. */
CLZ_WIDE CLZ_INLINE clz_longs clz_wide_pick(clz_longs low, clz_longs high, clz_longs lane)
{
    return (clz_longs)_mm512_permutex2var_epi64((__m512i)low, (__m512i)lane, (__m512i)high);
}

CLZ_WIDE CLZ_INLINE bool clz_wide_any_above(clz_longs values, clz_longs bounds)
{
    return _mm512_cmpgt_epu64_mask((__m512i)values, (__m512i)bounds) != 0;
}

/*
 * Stores the whole bytes among each lane's lowest `bits`, which are fewer than 64, end to end, and
 * returns how many. It scribbles on the rest of 64 bytes.
 */
CLZ_WIDE CLZ_INLINE size_t clz_wide_store_bytes(uint8_t *at, clz_longs values, clz_longs bits)
{
    const __m512i lowest_byte = _mm512_set4_epi64(0x0808080808080808, 0, 0x0808080808080808, 0);
    const __mmask64 whole = _mm512_cmpge_epu8_mask(_mm512_shuffle_epi8((__m512i)bits, lowest_byte),
                                                   _mm512_set1_epi64(0x4038302820181008));
    _mm512_storeu_si512(at, _mm512_maskz_compress_epi8(whole, (__m512i)values));
    return (size_t)__builtin_popcountll(whole);
}

#endif
#endif

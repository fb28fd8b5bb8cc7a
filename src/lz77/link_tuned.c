/* Links keys of up to 8 bytes with AVX2: 4% of level 1's time on a Xeon, with the same links. */
#include "lz77/engine.h"
#include "lz77/lanes.h"

#ifdef CLZ_X86

enum { ROW = 256 };

/*
 * clz_hash at eight positions, from the upper half of each product. The factor's lower half is 0
 * unless the key is `wide`, which is over 4 bytes.
 */
CLZ_TUNED CLZ_INLINE __m256i hash_lanes(const uint8_t *text, __m256i factor_low,
                                        __m256i factor_high, bool wide)
{
    const __m256i bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)text));
    const __m256i words = _mm256_setr_epi32(0x03020100, 0x04030201, 0x05040302, 0x06050403,
                                            0x07060504, 0x08070605, 0x09080706, 0x0A090807);
    const __m256i low = _mm256_shuffle_epi8(bytes, words);
    __m256i upper = _mm256_mullo_epi32(low, factor_high);
    if (wide) {
        const __m256i high =
            _mm256_shuffle_epi8(bytes, _mm256_add_epi8(words, _mm256_set1_epi8(4)));
        const __m256i even = _mm256_srli_epi64(_mm256_mul_epu32(low, factor_low), 32);
        const __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64(low, 32), factor_low);
        upper = _mm256_add_epi32(_mm256_add_epi32(upper, _mm256_blend_epi32(even, odd, 0xAA)),
                                 _mm256_mullo_epi32(high, factor_low));
    }
    return _mm256_srli_epi32(upper, 32 - CLZ_HASH_BITS);
}

CLZ_TUNED CLZ_INLINE void hash_row(const uint8_t *text, uint64_t factor, bool wide, uint32_t *hash)
{
    const __m256i low = _mm256_set1_epi32((int)factor),
                  high = _mm256_set1_epi32((int)(factor >> 32));
    for (size_t i = 0; i < ROW; i += CLZ_LANES)
        _mm256_storeu_si256((__m256i *)(hash + i), hash_lanes(text + i, low, high, wide));
}

/* Reads all the hashes first, so that no load waits for the address of a store. */
CLZ_TUNED CLZ_INLINE void link_lanes(const uint32_t *hashes, uint16_t *restrict head,
                                     uint16_t *restrict prev, uint32_t stamp)
{
    uint32_t hash[CLZ_LANES];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < CLZ_LANES; i++)
        hash[i] = hashes[i];
    uint16_t __attribute__((vector_size(16))) found = {0};
#pragma GCC unroll 8
    for (uint32_t i = 0; i < CLZ_LANES; i++) {
        found[i] = head[hash[i]];
        head[hash[i]] = (uint16_t)(stamp + i);
    }
    const __m128i stamps =
        _mm_add_epi16(_mm_set1_epi16((short)stamp), _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7));
    _mm_storeu_si128((__m128i *)prev, _mm_sub_epi16(stamps, (__m128i)found));
}

CLZ_TUNED uint32_t clz_link_rows(const uint8_t *text, uint16_t *head, uint16_t *prev,
                                 uint32_t count, uint32_t key_bytes)
{
    const uint64_t factor = clz_hash_factor(key_bytes, 0);
    uint32_t first = 0;
    for (; first + ROW <= count; first += ROW) {
        uint32_t hash[ROW];
        if (key_bytes > 4)
            hash_row(text + first, factor, true, hash);
        else
            hash_row(text + first, factor, false, hash);
        for (size_t i = 0; i < ROW; i += CLZ_LANES)
            link_lanes(hash + i, head, prev + first + i, CLZ_WINDOW + first + (uint32_t)i);
    }
    return first;
}
#endif

/* How far the text at two positions agrees. Loads may overrun the chunk, into its padding. */
#ifndef CLZ_COMPARE_H
#define CLZ_COMPARE_H

#include "lz77/engine.h"

#ifdef CLZ_X86
#include <immintrin.h>
#endif

/* The bytes that one comparison covers. */
enum { CLZ_GLANCE = 32 };

#ifdef CLZ_X86
CLZ_TUNED static inline uint32_t clz_glance_tuned(const uint8_t *here, const uint8_t *there)
{
    const __m256i same = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)here),
                                           _mm256_loadu_si256((const __m256i *)there));
    return _tzcnt_u32(~(uint32_t)_mm256_movemask_epi8(same));
}
#endif

/* How many bytes agree, up to CLZ_GLANCE. `tuned` is a constant: whether the caller is. */
CLZ_INLINE uint32_t clz_glance(bool tuned, const uint8_t *here, const uint8_t *there)
{
#ifdef CLZ_X86
    if (tuned)
        return clz_glance_tuned(here, there);
#endif
    (void)tuned;
    for (uint32_t length = 0; length < CLZ_GLANCE; length += 8) {
        const uint64_t difference = clz_load64(here + length) ^ clz_load64(there + length);
        if (difference)
            return length + (uint32_t)__builtin_ctzll(difference) / 8;
    }
    return CLZ_GLANCE;
}

/* How many bytes agree, up to `limit`. */
CLZ_INLINE uint32_t clz_common_length(bool tuned, const uint8_t *here, const uint8_t *there,
                                      uint32_t limit)
{
    uint32_t length = clz_glance(tuned, here, there);
    if (__builtin_expect(length >= CLZ_GLANCE, 0)) {
        size_t seen = 0; /* not `length`, or each load would wait for the comparison before it */
        do {
            seen += CLZ_GLANCE;
            length = clz_glance(tuned, here + seen, there + seen);
        } while (length == CLZ_GLANCE && seen + CLZ_GLANCE < limit);
        return clz_min(length + (uint32_t)seen, limit);
    }
    return clz_min(length, limit);
}

/*
 * Whether the three bytes that end at offset `last` agree. A match that beats the best so far
 * passes this check at any spot up to the best's length, so the choice of spot only affects speed.
 */
CLZ_INLINE bool clz_spot_agrees(const uint8_t *here, const uint8_t *there, size_t last)
{
    return (clz_load32(here + last - 2) ^ clz_load32(there + last - 2)) << 8 == 0;
}

/* Whether the byte at a linked position is a surprise, as cl/rules.h has it. */
CLZ_INLINE bool clz_is_surprise(const struct clz_lz77 *engine, uint32_t position)
{
    const uint32_t key = CLZ_SURPRISE_KEY(engine->tactics.keys);
    const uint32_t key_bytes = engine->chains.key_bytes[key];
    if (engine->history + position < key_bytes)
        return false;
    const uint8_t *here = clz_text(engine) + position;
    const uint16_t *prev = clz_prev(engine, key) + position - key_bytes;
    size_t distance = 0;
    for (int step = 0; step < CLZ_SURPRISE_DEPTH; step++) {
        distance += *(prev - distance);
        if (distance >= CLZ_WINDOW || *here != *(here - distance))
            return true;
    }
    return false;
}

#endif

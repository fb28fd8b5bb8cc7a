/*
 * Stretches matches backwards: the twin of cl/stretch.cl.
 *
 * A search of fixed depth often finds a long match only some bytes into it, where its key is rarer.
 * So a position takes the next one's longest match for its own, if that holds a byte earlier and is
 * then longer. A match is handed on in this way, but never out of its row (CLZ_STRETCH_ROW).
 */
#include "lz77/engine.h"
#include "lz77/lanes.h"

/* Returns whether `position` took the next one's match. */
CLZ_INLINE bool stretch_to(struct clz_lz77 *engine, uint32_t position)
{
    const uint8_t *here = clz_text(engine) + position;
    uint32_t *own = engine->matches[position];
    const uint32_t next = engine->matches[position + 1][0], distance = clz_match_distance(next);
    if (!clz_gains_by_stretching(*own, next) || distance > engine->history + position ||
        *here != *(here - distance))
        return false;
    *own = clz_stretched(next);
    return true;
}

#ifdef CLZ_X86
_Static_assert(CLZ_STRETCH_ROW == 64, "a row has a word, with a bit for each position");

CLZ_LANEWISE clz_lanes longest_matches(const uint32_t *matches)
{
    __m256 pair[4];
    for (size_t i = 0; i < 4; i++)
        pair[i] = _mm256_set_m128(_mm_loadu_ps((const float *)matches + (i + 4) * CLZ_KEPT),
                                  _mm_loadu_ps((const float *)matches + i * CLZ_KEPT));
    return (clz_lanes)_mm256_shuffle_ps(_mm256_unpacklo_ps(pair[0], pair[1]),
                                        _mm256_unpacklo_ps(pair[2], pair[3]), 0x44);
}

/* The positions of a whole row that gain from what the search found at the next. They are few. */
CLZ_LANEWISE uint64_t first_takers(const struct clz_lz77 *engine, uint32_t row)
{
    const uint8_t *text = clz_text(engine);
    clz_lanes after = {0};
    uint64_t takers = 0;
    for (uint32_t first = row + CLZ_STRETCH_ROW; first > row;) {
        first -= CLZ_LANES;
        const clz_lanes own = longest_matches(engine->matches[first]);
        const clz_lanes next = clz_lanes_pick(
            (clz_lanes)_mm256_blend_epi32((__m256i)own, (__m256i)after, 1), CLZ_LANE_NUMBERS + 1);
        const clz_lanes symbol = next >> CLZ_FIELD_BITS & 31;
        const clz_lanes extra_bits = clz_lanes_max(symbol >> 1, clz_lanes_all(1)) - 1;
        const clz_lanes there = (int32_t)first - 1 + CLZ_LANE_NUMBERS -
                                ((symbol - 2 * extra_bits) << extra_bits) -
                                (next >> 2 * CLZ_FIELD_BITS);
        const clz_lanes gains = (next > 0) & (there >= -(int32_t)engine->history) &
                                (clz_lanes_min(next & 255, clz_lanes_all(254)) >= (own & 255));
        const clz_lanes here =
            (clz_lanes)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(text + first)));
        const clz_lanes agrees = (clz_lanes_gather(text, there, gains) & 255) == here;
        takers = takers << CLZ_LANES | clz_lanes_bits(gains & agrees);
        after = own;
    }
    return takers;
}

/* Returns the end of the whole rows, which it has done. */
CLZ_TUNED static uint32_t stretch_rows_tuned(struct clz_lz77 *engine, uint32_t row, uint32_t end)
{
    for (; row + CLZ_STRETCH_ROW <= end; row += CLZ_STRETCH_ROW) {
        for (uint64_t takers = first_takers(engine, row); takers;) {
            uint32_t at = 63 - (uint32_t)__builtin_clzll(takers);
            while (stretch_to(engine, row + at) && at)
                at--;
            takers = _bzhi_u64(takers, at);
        }
    }
    return row;
}
#endif

void clz_stretch(struct clz_lz77 *engine, uint32_t start, uint32_t end)
{
#ifdef CLZ_X86
    if (clz_tuned())
        start = stretch_rows_tuned(engine, start, end);
#endif
    for (uint32_t next = end - 1; next > start; next--)
        if (next % CLZ_STRETCH_ROW)
            stretch_to(engine, next - 1);
}

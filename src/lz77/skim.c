/*
 * Skims the tiles of a repetitive chunk: the twin of cl/skim.cl.
 *
 * Where a byte is the one that its context predicts, the matches from the position before go on,
 * and a search would take long only to find them again. So only the marked positions are searched,
 * and the others inherit the matches before them, a byte shorter.
 */
#include "lz77/compare.h"
#include "lz77/lanes.h"

/* A bit for each of the `count` positions from `row` on. */
static uint32_t surprises(const struct clz_lz77 *engine, uint32_t row, uint32_t count)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found |= (uint32_t)clz_is_surprise(engine, row + i) << i;
    return found;
}

#ifdef CLZ_X86
_Static_assert(CLZ_SKIM_ROW == CLZ_LANES, "a lane for each position of a row");

/* Marks whole rows whose keys are within the history, and returns their end. */
CLZ_TUNED static uint32_t mark_rows_tuned(struct clz_lz77 *engine, uint32_t row, uint32_t end)
{
    const uint32_t key = CLZ_SURPRISE_KEY(engine->tactics.keys);
    for (; row + CLZ_SKIM_ROW <= end; row += CLZ_SKIM_ROW) {
        const uint8_t *text = clz_text(engine) + row;
        const uint16_t *prev = clz_prev(engine, key) + row - engine->chains.key_bytes[key];
        const clz_lanes here =
            (clz_lanes)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)text));
        clz_lanes distance =
            (clz_lanes)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)prev));
        clz_lanes linked = distance < CLZ_WINDOW, predicted = linked;
        for (int step = 0; step < CLZ_SURPRISE_DEPTH; step++) {
            if (step) {
                distance +=
                    clz_lanes_gather(prev, 2 * (CLZ_LANE_NUMBERS - distance), linked) & 0xFFFF;
                linked = distance < CLZ_WINDOW;
            }
            predicted &=
                linked &
                ((clz_lanes_gather(text, CLZ_LANE_NUMBERS - distance, linked) & 255) == here);
        }
        engine->marks[row % CLZ_TILE / CLZ_SKIM_ROW] =
            (uint8_t)clz_skim_marks(~clz_lanes_bits(predicted));
    }
    return row;
}
#endif

void clz_mark_tile(struct clz_lz77 *engine, uint32_t start, uint32_t end)
{
    memset(engine->marks, 255, sizeof engine->marks);
    if (!engine->tactics.skims)
        return;
    for (uint32_t row = start; row < end; row += CLZ_SKIM_ROW) {
#ifdef CLZ_X86
        if (engine->history + row >= engine->chains.key_bytes[engine->tactics.keys - 1] &&
            clz_tuned())
            row = mark_rows_tuned(engine, row, end);
#endif
        if (row < end)
            engine->marks[(row - start) / CLZ_SKIM_ROW] =
                (uint8_t)clz_skim_marks(surprises(engine, row, clz_min(end - row, CLZ_SKIM_ROW)));
    }
}

static void inherit(struct clz_lz77 *engine, uint32_t position)
{
    uint32_t kept[CLZ_KEPT];
    const uint32_t *before = engine->matches[position - 1], longest = before[0];
    for (int i = 0; i < CLZ_KEPT; i++)
        kept[i] = clz_inherited(before[i], 1);
    memcpy(engine->matches[position], kept, sizeof kept);
    if (clz_may_go_on(longest, engine->length - position)) {
        const uint8_t *end = clz_text(engine) + position + CLZ_MAX_MATCH - 1;
        if (*end == *(end - clz_match_distance(longest)))
            engine->matches[position][0] = longest;
    }
}

void clz_inherit(struct clz_lz77 *engine, uint32_t start, uint32_t end)
{
    for (uint32_t first = start; first < end; first += 64) {
        uint64_t heirs = ~clz_load64(engine->marks + (first - start) / CLZ_SKIM_ROW);
        if (end - first < 64)
            heirs &= ((uint64_t)1 << (end - first)) - 1;
        for (; heirs; heirs &= heirs - 1)
            inherit(engine, first + (uint32_t)__builtin_ctzll(heirs));
    }
}

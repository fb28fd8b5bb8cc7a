/* The probe, and the search for several matches a position: the twins of cl/match.cl. */
#include "lz77/compare.h"

bool clz_probe(const struct clz_lz77 *engine, uint32_t start)
{
    uint32_t score =
        clz_probe_start(engine->tactics, engine->length - start, engine->history + start);
    for (uint32_t sample = 0; sample < CLZ_PROBE_SAMPLES && score < CLZ_PROBE_PASS; sample++) {
        const uint32_t position = start + clz_probe_offset(sample);
        const uint8_t *here = clz_text(engine) + position;
        const uint16_t *prev = clz_prev(engine, 0) + position;
        size_t distance = 0;
        for (int step = 0; step < CLZ_PROBE_DEPTH && position + 4 <= engine->length; step++) {
            distance += *(prev - distance);
            if (distance >= CLZ_WINDOW)
                break;
            score += clz_probe_score(clz_load32(here) ^ clz_load32(here - distance));
        }
    }
    return score >= CLZ_PROBE_PASS;
}

/* A place in a key's chain. */
struct cursor {
    const uint16_t *prev;
    size_t distance;
};

/*
 * Where to look for a match that beats the best. It must agree in the key at `tail`, which ends
 * just past the best, and in all before it. In sparse data and in wide tables that key is as common
 * as any, so the one with the longest link is taken for the rarest. The best match is in the chain
 * of each key inside it, and the search goes on from there; the tail's chain starts afresh.
 */
static struct cursor move(const uint16_t *own, uint32_t tail, size_t best_distance)
{
    uint32_t rarest = tail;
    for (uint32_t offset = tail; offset && own[rarest] < best_distance;) {
        offset -= clz_min(offset, CLZ_KEY_STEP);
        rarest = own[offset] > own[rarest] ? offset : rarest;
    }
    return (struct cursor){own + rarest, rarest == tail ? 0 : best_distance};
}

/*
 * Shorter keys go first, so that each match kept is the nearest of its length. A chain that has
 * been followed to its end leaves nothing for a longer key to find.
 */
static void match_several(const struct clz_lz77 *engine, uint32_t position, uint32_t *kept)
{
    const struct clz_chains *chains = &engine->chains;
    const uint8_t *here = clz_text(engine) + position;
    const uint32_t limit = clz_min(CLZ_MAX_MATCH, engine->length - position);
    const uint32_t reach = clz_min(CLZ_WINDOW, engine->history + position + 1);
    uint32_t best = CLZ_MIN_MATCH - 1;
    size_t best_distance = 0;
    memset(kept, 0, CLZ_KEPT * sizeof *kept);
    for (uint32_t key = 0; key < engine->tactics.keys; key++) {
        const uint32_t enough =
            clz_min(limit, key + 1 < engine->tactics.keys ? chains->key_bytes[key + 1] - 1
                                                          : chains->nice_length);
        const uint16_t *own = clz_prev(engine, key) + position;
        struct cursor at = {own, 0};
        uint32_t moved_at = chains->key_bytes[key] - 1;
        const uint32_t deep_steps =
            key + 1 == engine->tactics.keys ? engine->tactics.deep_steps : 0;
        for (uint32_t steps = chains->depth[key] + deep_steps; steps && best < enough; steps--) {
            if (steps == deep_steps &&
                (best < engine->tactics.deep_length || !clz_is_surprise(engine, position)))
                return;
            if (best > moved_at) {
                at = move(own, best + 1 - chains->key_bytes[key], best_distance);
                moved_at = best;
            }
            at.distance += *(at.prev - at.distance);
            if (at.distance >= reach)
                return;
            const uint8_t *there = here - at.distance;
            if (!clz_spot_agrees(here, there, best))
                continue;
            const uint32_t length = clz_common_length(false, here, there, limit);
            if (length <= best)
                continue;
            if (!clz_supersedes((uint32_t)at.distance, (uint32_t)best_distance))
                for (int i = CLZ_KEPT - 1 - (kept[CLZ_KEPT - 1] != 0); i > 0; i--)
                    kept[i] = kept[i - 1];
            best = length;
            best_distance = at.distance;
            kept[0] = clz_match_token(length, (uint32_t)at.distance);
        }
    }
}

void clz_match_tile(struct clz_lz77 *engine, uint32_t start, uint32_t end)
{
#ifdef CLZ_X86
    if (clz_tuned()) {
        clz_sweep_tile(engine, start, end);
        return;
    }
#endif
    for (uint32_t position = start; position < end; position++)
        if (engine->marks[(position - start) / CLZ_SKIM_ROW] >> position % CLZ_SKIM_ROW & 1)
            match_several(engine, position, engine->matches[position]);
}

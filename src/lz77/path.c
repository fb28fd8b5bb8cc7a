/*
 * The cheapest path through each segment, under its block's prices: the twin of cl/path.cl.
 *
 * It runs backwards, so every position learns its best first step, and the walk may enter a segment
 * anywhere. An offer is a cost with the step's length in its low bits, so that one minimum picks
 * both; among equal costs the shorter step wins, as in libdeflate. Passes then tend to settle where
 * its own do, which matters where such parses are percents apart.
 */
#include "lz77/path.h"

static void make_offers(const struct clz_lz77 *engine, uint32_t pass, const struct clz_block *block,
                        struct clz_offers *offers)
{
    clz_price_block(engine, pass, block, offers->symbol);
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        offers->symbol[symbol] <<= CLZ_OFFER_BITS;
    for (uint32_t length = CLZ_MIN_MATCH; length <= CLZ_MAX_MATCH; length++)
        offers->length[length] = offers->symbol[clz_length_symbol(length)] + length;
}

/* Returns the best offer at one position, whose costs ahead are cost[1] on, and sets its match. */
CLZ_INLINE uint32_t best_offer(const struct clz_offers *offers, const uint32_t *cost, uint32_t byte,
                               const uint32_t *matches, bool full, uint32_t *chosen)
{
    uint32_t best = cost[1] + offers->symbol[byte] + 1;
    *chosen = 0;
    if (!matches[0])
        return best;
    /* In a run, every position has the longest match there is, and cutting it gains nothing. */
    const uint32_t longest = clz_match_length(matches[0]);
    const uint32_t bound = full && longest < CLZ_MAX_MATCH ? CLZ_MAX_MATCH : CLZ_TRIED_LENGTHS;
    uint32_t cheapest = UINT32_MAX, tried = CLZ_MIN_MATCH;
    for (int i = !!matches[1] + !!matches[2] + !!matches[3]; i >= 0; i--) {
        const uint32_t length = clz_match_length(matches[i]), last = clz_min(length, bound);
        for (size_t step = tried; step <= last; step++)
            cheapest = clz_min(cheapest, cost[step] + offers->length[step]);
        tried = last + 1;
        if (!i && length > CLZ_TRIED_LENGTHS) {
            const uint32_t cut = clz_cut_length(length);
            cheapest = clz_min(cheapest, cost[cut] + offers->length[cut]);
        }
        const uint32_t offer = clz_min(cheapest, cost[length] + offers->length[length]) +
                               offers->symbol[clz_distance_index(matches[i])];
        *chosen = offer < best ? matches[i] : *chosen;
        best = clz_min(offer, best);
    }
    return best;
}

static void path_segment(struct clz_lz77 *engine, const struct clz_offers *offers, uint32_t start,
                         bool full)
{
#ifdef CLZ_X86
    if (clz_tuned()) {
        clz_path_segment_tuned(engine, offers, start, full);
        return;
    }
#endif
    const uint32_t size = clz_path_bytes(engine, start), segment = clz_segment_bytes(engine);
    uint32_t costs[CLZ_SEGMENT + CLZ_HORIZON + CLZ_MAX_MATCH];
    for (uint32_t past = 0; past < CLZ_MAX_MATCH; past++)
        costs[size + past] = clz_cost_beyond(past);
    for (uint32_t at = size; at-- > 0;) {
        uint32_t match;
        const uint32_t best = best_offer(offers, costs + at, clz_text(engine)[start + at],
                                         engine->matches[start + at], full, &match);
        costs[at] = best & ~CLZ_OFFER_MASK;
        if (at < segment)
            engine->choices[start + at] = match ? clz_shortened(match, best & CLZ_OFFER_MASK) : 0;
    }
}

void clz_path(struct clz_lz77 *engine, uint32_t pass)
{
    const bool full = clz_tries_every_length(engine->level, engine->plan, pass);
    for (uint32_t block = 0; block < engine->draft.block_count; block++) {
        struct clz_offers offers;
        make_offers(engine, pass, &engine->draft.blocks[block], &offers);
        const struct clz_extent extent = engine->draft.extents[block];
        const uint32_t end = clz_min(extent.end_piece * CLZ_PIECE, engine->length);
        for (uint32_t start = extent.first_piece * CLZ_PIECE; start < end;
             start += clz_segment_bytes(engine))
            if (engine->searched[start / CLZ_TILE] && clz_is_parsed(start, engine->scale))
                path_segment(engine, &offers, start, full);
    }
}

/*
 * The cheapest path through each segment, under its block's prices: the twin of cl/path.cl.
 *
 * It runs backwards, so every position learns its best first step, and the walk may enter a segment
 * anywhere. An offer is a cost with the step's length in its low bits, so that one minimum picks
 * both; among equal costs the longer step wins.
 */
#include "lz77/engine.h"

struct offers {
    uint32_t symbol[CLZ_SYMBOLS];
    uint32_t length[CLZ_MAX_MATCH + 1];
};

static void price_block(const struct clz_block *block, struct offers *offers)
{
    uint32_t total[2] = {0, 0};
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        total[symbol >= CLZ_FIRST_DISTANCE] += block->count[symbol];
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        offers->symbol[symbol] =
            clz_path_price(symbol, block->count[symbol], total[symbol >= CLZ_FIRST_DISTANCE])
            << CLZ_OFFER_BITS;
    for (uint32_t length = CLZ_MIN_MATCH; length <= CLZ_MAX_MATCH; length++)
        offers->length[length] =
            offers->symbol[clz_length_symbol(length)] + CLZ_OFFER_MASK - length;
}

CLZ_INLINE void path_segment(struct clz_lz77 *engine, const struct offers *offers, uint32_t start)
{
    const uint32_t size = clz_min(CLZ_SEGMENT + CLZ_HORIZON, engine->length - start);
    uint32_t costs[CLZ_SEGMENT + CLZ_HORIZON + CLZ_MAX_MATCH];
    memset(costs + size, 0, CLZ_MAX_MATCH * sizeof *costs);
    for (uint32_t at = size; at-- > 0;) {
        const uint32_t *cost = costs + at, *matches = engine->matches[start + at];
        uint32_t best = cost[1] + offers->symbol[clz_text(engine)[start + at]] + CLZ_OFFER_MASK - 1;
        uint32_t choice = 0, cheapest = UINT32_MAX, tried = CLZ_MIN_MATCH;
        for (int i = CLZ_KEPT - 1; i >= 0; i--) {
            if (!matches[i])
                continue;
            const uint32_t length = clz_match_length(matches[i]);
            for (; tried <= clz_min(length, CLZ_TRIED_LENGTHS); tried++)
                cheapest = clz_min(cheapest, cost[tried] + offers->length[tried]);
            const uint32_t offer =
                clz_min(cheapest,
                        i < CLZ_KEPT_WHOLE ? cost[length] + offers->length[length] : UINT32_MAX) +
                offers->symbol[clz_distance_index(matches[i])];
            if (offer < best) {
                best = offer;
                choice = matches[i];
            }
        }
        costs[at] = best & ~CLZ_OFFER_MASK;
        if (at < CLZ_SEGMENT)
            engine->choices[start + at] =
                choice ? clz_shortened(choice, ~best & CLZ_OFFER_MASK) : 0;
    }
}

void clz_path(struct clz_lz77 *engine)
{
    for (uint32_t block = 0; block < engine->block_count; block++) {
        struct offers offers;
        price_block(&engine->blocks[block], &offers);
        const uint32_t end = clz_min(engine->block_piece[block + 1] * CLZ_PIECE, engine->length);
        for (uint32_t start = engine->block_piece[block] * CLZ_PIECE; start < end;
             start += CLZ_SEGMENT)
            path_segment(engine, &offers, start);
    }
}

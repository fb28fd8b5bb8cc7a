/* What the cheapest path offers for lengths whose costs are too far ahead to stay in registers. */
#define TRIED CLZ_TRIED_LENGTHS
#define RING 256       /* costs kept for matches longer than TRIED */
#define TURN MATCH_RUN /* positions whose loads are made together */

/* An item's prices. */
struct tariff {
    local const ushort *price;
    local const ushort *length_symbol;
};

static inline uint length_offer(struct tariff tariff, uint length)
{
    return ((uint)tariff.price[tariff.length_symbol[length]] << CLZ_OFFER_BITS) + length;
}

/*
 * Lengths past TRIED find their costs in a ring. Each entry also tells of the cheapest among the
 * SPAN positions from its own, since from FIRST_SPAN on, SPAN lengths in a row share a price:
 *
 *   bits 14-31  the position's cost; its low bits are enough to compare it with a near one
 *   bits 3-13   how much less the cheapest costs
 *   bits 0-2    how far the cheapest is from the span's start
 */
#define SPAN 8
#define FIRST_SPAN 35
#define SPANS_AT_ONCE 2
#define LONGEST_LOOKED_UP (CLZ_MAX_MATCH + SPANS_AT_ONCE * SPAN)

/* The ring as seen from position `at`, near which a path costs `near_cost`. */
struct view {
    const uint *ring;
    struct tariff tariff;
    uint at, near_cost;
};

static inline uint ring_entry(const uint *cost)
{
    uint least = UINT_MAX;
#pragma unroll
    for (uint i = 0; i < SPAN; i++)
        least = min(least, cost[i] + i);
    const uint saving = (cost[0] >> CLZ_OFFER_BITS) - (least >> CLZ_OFFER_BITS);
    return cost[0] << (14 - CLZ_OFFER_BITS) | saving << 3 | least % SPAN;
}

/* Fills the ring for a path whose first turn is at the horizon. */
static inline void start_ring(uint *ring, uint horizon)
{
#pragma unroll
    for (uint past = TURN; past < TURN + RING; past++) {
        uint cost[SPAN];
#pragma unroll
        for (uint i = 0; i < SPAN; i++)
            cost[i] = clz_cost_beyond(past + i);
        ring[(horizon + past) % RING] = ring_entry(cost);
    }
}

/* An entry that is not `wanted` is 0, and is not loaded. */
static inline uint entry_ahead(struct view view, uint length, bool wanted)
{
    return wanted ? view.ring[(view.at + length) % RING] : 0;
}

static inline uint entry_offer(struct view view, uint entry, uint length)
{
    const int difference = (int)(entry - (view.near_cost << (14 - CLZ_OFFER_BITS))) >> 14;
    return view.near_cost + ((uint)difference << CLZ_OFFER_BITS) +
           length_offer(view.tariff, length);
}

static inline uint span_offer(struct view view, uint entry, uint first)
{
    const uint saving = (entry >> 3 & 2047) << CLZ_OFFER_BITS;
    return entry_offer(view, entry, first) - saving + entry % SPAN;
}

/* Makes an offer to the matches that have at least this length. */
static inline void offer_from(uint length, uint best, const uint *lengths, uint *offer)
{
#pragma unroll
    for (uint k = 0; k < CLZ_KEPT; k++)
        offer[k] = length <= lengths[k] ? min(offer[k], best) : offer[k];
}

/* A turn's lengths to try. Its positions go together, so that their loads do. */
struct lengths {
    uint length[TURN][CLZ_KEPT];
    uint longest[CLZ_KEPT];
};

/* These three take the view from the turn's first position. */
static inline void offer_before_spans(struct view view, const struct lengths *tried,
                                      uint (*offer)[CLZ_KEPT])
{
    enum { ENTRIES = TURN - 1 + FIRST_SPAN - (TRIED + 1) };
    uint entry[ENTRIES];
#pragma unroll
    for (uint i = 0; i < ENTRIES; i++)
        entry[i] = entry_ahead(view, TRIED + 1 + i, true);
#pragma unroll
    for (uint i = 0; i < TURN; i++)
#pragma unroll
        for (uint length = TRIED + 1; length < FIRST_SPAN; length++)
            offer_from(length, entry_offer(view, entry[i + length - (TRIED + 1)], length),
                       tried->length[i], offer[i]);
}

static inline void offer_spans(struct view view, const struct lengths *tried,
                               uint (*offer)[CLZ_KEPT])
{
    for (uint base = FIRST_SPAN; base + SPAN - 1 <= tried->longest[0];
         base += SPANS_AT_ONCE * SPAN) {
        uint entry[TURN][SPANS_AT_ONCE];
#pragma unroll
        for (uint i = 0; i < TURN; i++)
#pragma unroll
            for (uint j = 0; j < SPANS_AT_ONCE; j++)
                entry[i][j] = entry_ahead(view, i + base + j * SPAN,
                                          base + j * SPAN + SPAN - 1 <= tried->length[i][0]);
#pragma unroll
        for (uint i = 0; i < TURN; i++)
#pragma unroll
            for (uint j = 0; j < SPANS_AT_ONCE; j++)
                offer_from(base + j * SPAN + SPAN - 1,
                           span_offer(view, entry[i][j], base + j * SPAN), tried->length[i],
                           offer[i]);
    }
}

/* The lengths between the last span of each position's match `k` and its whole length. */
static inline void offer_after_spans(struct view view, const struct lengths *tried, uint k,
                                     uint (*offer)[CLZ_KEPT])
{
    uint entry[TURN][SPAN - 2], first[TURN];
#pragma unroll
    for (uint i = 0; i < TURN; i++) {
        first[i] = FIRST_SPAN + sub_sat(tried->length[i][k] + 1, (uint)FIRST_SPAN) / SPAN * SPAN;
#pragma unroll
        for (uint j = 0; j < SPAN - 2; j++)
            entry[i][j] = entry_ahead(view, i + first[i] + j, first[i] + j < tried->length[i][k]);
    }
#pragma unroll
    for (uint i = 0; i < TURN; i++) {
#pragma unroll
        for (uint j = 0; j < SPAN - 2; j++) {
            const uint own = entry_offer(view, entry[i][j], first[i]) + j; /* at the same price */
            offer[i][k] = first[i] + j < tried->length[i][k] ? min(offer[i][k], own) : offer[i][k];
        }
    }
}

/* Lowers each match's offer to the best among all of its lengths past TRIED, except in a run. */
static inline void offer_every_length(struct view view, const uint (*match)[CLZ_KEPT],
                                      uint (*offer)[CLZ_KEPT])
{
    struct lengths tried = {{{0}}, {0}};
#pragma unroll
    for (uint i = 0; i < TURN; i++) {
        const bool in_run = clz_match_length(match[i][0]) == CLZ_MAX_MATCH;
#pragma unroll
        for (uint k = 0; k < CLZ_KEPT; k++) {
            tried.length[i][k] = in_run ? 0 : clz_match_length(match[i][k]);
            tried.longest[k] = max(tried.longest[k], tried.length[i][k]);
        }
    }
    if (tried.longest[0] <= TRIED)
        return;
    offer_before_spans(view, &tried, offer);
    offer_spans(view, &tried, offer);
#pragma unroll
    for (uint k = 0; k < CLZ_KEPT; k++)
        if (tried.longest[k] > FIRST_SPAN)
            offer_after_spans(view, &tried, k, offer);
}

/* UINT_MAX unless the length is past TRIED. Without a branch, many look-ups overlap. */
static inline uint whole_offer(struct view view, uint entry, uint length)
{
    const uint offer = entry_offer(view, entry, max(length, (uint)CLZ_MIN_MATCH));
    return offer | -(length <= TRIED);
}

/* Every pass tries these lengths past TRIED: the matches' own, and then the longest one's cut. */
#define LONG_ENDS (CLZ_KEPT + 1)

static inline uint long_end(const uint *match, uint end)
{
    return end < CLZ_KEPT ? clz_match_length(match[end])
                          : clz_cut_length(clz_match_length(match[0]));
}

static inline void load_entries(struct view view, const uint *match, uint *entry)
{
#pragma unroll
    for (uint end = 0; end < LONG_ENDS; end++)
        entry[end] = entry_ahead(view, long_end(match, end), long_end(match, end) > TRIED);
}

static inline void offer_long_ends(struct view view, const uint *match, const uint *entry,
                                   uint *offer)
{
#pragma unroll
    for (uint k = 0; k < CLZ_KEPT; k++)
        offer[k] = whole_offer(view, entry[k], long_end(match, k));
    offer[0] = min(offer[0], whole_offer(view, entry[CLZ_KEPT], long_end(match, CLZ_KEPT)));
}

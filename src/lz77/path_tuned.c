/*
 * The cheapest path through one segment, with AVX2: the same choices as path.c makes.
 *
 * A lane holds the offer for one length, so a position tries its first 32 lengths without a branch.
 * A length is served by every match that is at least as long, and matches are kept longest first:
 * if n of them reach it, its distance is the cheapest among the first n. Two more bits below each
 * offer say which match that is, and give ties to the shorter one.
 */
#include "lz77/lanes.h"
#include "lz77/path.h"

#ifdef CLZ_X86

enum {
    TAG_BITS = 2,
    LAST_TAG = CLZ_KEPT - 1, /* match i has tag LAST_TAG - i */
    STEP_MASK = (CLZ_OFFER_MASK + 1) * CLZ_KEPT - 1,
    /* Dearer than a longest match's bytes as literals. With a whole path's cost it fits 31 bits. */
    NEVER = 1 << 28,
    SPAN = CLZ_SEGMENT + CLZ_HORIZON,
    LENGTHS = CLZ_MAX_MATCH + CLZ_LANES,
    BATCH = 64,
    LONG_GROUPS = 3, /* of lanes in a turn: fewer turns end in fewer mispredictions */
};

_Static_assert(CLZ_KEPT == 1 << TAG_BITS && CLZ_TRIED_LENGTHS <= 2 + 4 * CLZ_LANES &&
                   CLZ_TRIED_LENGTHS >= 2 + LONG_GROUPS * CLZ_LANES,
               "the lanes are laid out for these");

/* What does not depend on the costs ahead, for each kept match of a batch of positions. */
struct menu {
    uint32_t distance[BATCH * CLZ_KEPT];             /* its tagged offer, or NEVER */
    uint32_t cheapest[BATCH * CLZ_KEPT + CLZ_LANES]; /* the least of those up to it */
    uint32_t tried[BATCH * CLZ_KEPT];                /* how many lengths, in every byte */
};

CLZ_LANEWISE void write_menu(struct menu *menu, const struct clz_offers *offers,
                             const uint32_t *matches, size_t positions)
{
    const uint32_t *table = offers->symbol + CLZ_FIRST_DISTANCE;
    for (size_t i = 0; i < positions * CLZ_KEPT; i += CLZ_LANES) {
        const clz_lanes match = clz_lanes_load(matches + i), symbol = match >> CLZ_FIELD_BITS;
        __m256 part[4]; /* the 32 prices are looked up eight at a time */
        for (size_t k = 0; k < 4; k++)
            part[k] = (__m256)clz_lanes_pick(clz_lanes_load(table + k * CLZ_LANES), symbol);
        const __m256 odd = (__m256)((match & 8 << CLZ_FIELD_BITS) << (28 - CLZ_FIELD_BITS));
        const __m256 upper = (__m256)((match & 16 << CLZ_FIELD_BITS) << (27 - CLZ_FIELD_BITS));
        const clz_lanes price =
            (clz_lanes)_mm256_blendv_ps(_mm256_blendv_ps(part[0], part[1], odd),
                                        _mm256_blendv_ps(part[2], part[3], odd), upper);
        const clz_lanes offer =
            price << TAG_BITS | (~CLZ_LANE_NUMBERS & LAST_TAG) | ((match == 0) & NEVER);
        /* Each half of the lanes is a position, and takes its own running minimum. */
        clz_lanes cheapest =
            clz_lanes_min(offer, (clz_lanes)_mm256_shuffle_epi32((__m256i)offer, 0x90));
        cheapest =
            clz_lanes_min(cheapest, (clz_lanes)_mm256_shuffle_epi32((__m256i)cheapest, 0x44));
        const clz_lanes tried =
            clz_lanes_min((match & 255) + 1, clz_lanes_all(CLZ_TRIED_LENGTHS - 2));
        clz_lanes_store(menu->distance + i, offer);
        clz_lanes_store(menu->cheapest + i, cheapest);
        clz_lanes_store(menu->tried + i, tried * 0x01010101);
    }
}

/* Lane -n % 8 is the distance's offer for a length that n matches reach. */
CLZ_LANEWISE clz_lanes by_reach(const uint32_t *cheapest)
{
    const __m256i both = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)cheapest));
    return (clz_lanes)_mm256_blend_epi32(_mm256_shuffle_epi32(both, 0x1B), _mm256_set1_epi32(NEVER),
                                         0x0F);
}

/* The offers for the lengths up to CLZ_TRIED_LENGTHS. `near` is cost[3] to cost[10]. */
CLZ_LANEWISE clz_lanes offer_short(const uint32_t *tried, clz_lanes distances,
                                   const uint32_t *lengths, const uint32_t *cost, clz_lanes near)
{
    /* Byte k of a lane counts for the lane's length in the k-th group of eight. */
    const __m256i number = (__m256i)(CLZ_LANE_NUMBERS * 0x01010101 + 0x18100800);
    __m256i reach = _mm256_setzero_si256();
    for (int i = 0; i < CLZ_KEPT; i++)
        reach = _mm256_add_epi8(reach, _mm256_cmpgt_epi8((__m256i)clz_lanes_all(tried[i]), number));
    clz_lanes best = near + clz_lanes_load(lengths + CLZ_MIN_MATCH) +
                     clz_lanes_pick(distances, (clz_lanes)reach);
    for (int k = 1; k < 4; k++) {
        const int step = CLZ_MIN_MATCH + k * CLZ_LANES;
        best = clz_lanes_min(best, clz_lanes_load(cost + step) + clz_lanes_load(lengths + step) +
                                       clz_lanes_pick(distances, (clz_lanes)reach >> 8 * k));
    }
    return best;
}

/*
 * The offers for every longer length. Each match takes those that the next is too short for, at the
 * `cheapest` distance so far. Its last turn may overlap shorter lengths, which have better offers.
 */
CLZ_LANEWISE clz_lanes offer_long(const uint32_t *matches, const uint32_t *cheapest,
                                  const uint32_t *lengths, const uint32_t *cost)
{
    clz_lanes best = clz_lanes_all(INT32_MAX);
    ptrdiff_t length = clz_match_length(matches[0]);
    for (int i = 0; length > CLZ_TRIED_LENGTHS; i++) {
        const ptrdiff_t next = i < LAST_TAG ? clz_match_length(matches[i + 1]) : 0;
        const ptrdiff_t floor = next > CLZ_TRIED_LENGTHS ? next : CLZ_TRIED_LENGTHS;
        clz_lanes least = clz_lanes_all(INT32_MAX);
        do {
            for (int group = 0; group < LONG_GROUPS; group++) {
                length -= CLZ_LANES;
                least = clz_lanes_min(least, clz_lanes_load(cost + length + 1) +
                                                 clz_lanes_load(lengths + length + 1));
            }
        } while (length > floor);
        best = clz_lanes_min(best, least + (int32_t)cheapest[i]);
        length = next;
    }
    return best;
}

/* The best offer for a whole match, or for the cut of the longest. Short ones have had theirs. */
CLZ_INLINE uint32_t offer_whole(const uint32_t *matches, const uint32_t *distance,
                                const uint32_t *lengths, const uint32_t *cost)
{
    const uint32_t longest = clz_match_length(matches[0]), cut = clz_cut_length(longest);
    uint32_t best =
        clz_min(cost[cut] + lengths[cut], cost[longest] + lengths[longest]) + distance[0];
    if (clz_match_length(matches[1]) <= CLZ_TRIED_LENGTHS)
        return best;
    for (int i = 1; i < CLZ_KEPT; i++) {
        const uint32_t length = clz_match_length(matches[i]);
        best = clz_min(best, cost[length] + lengths[length] + distance[i]);
    }
    return best;
}

CLZ_TUNED void clz_path_segment_tuned(struct clz_lz77 *engine, const struct clz_offers *offers,
                                      uint32_t start, bool full)
{
    const size_t size = clz_path_bytes(engine, start),
                 own = clz_min(size, clz_segment_bytes(engine));
    const uint8_t *text = clz_text(engine) + start;
    const uint32_t *kept = engine->matches[start];
    uint32_t *choices = engine->choices + start;
    uint32_t lengths[LENGTHS] = {0}, costs[SPAN + LENGTHS], steps[SPAN];
    for (size_t length = CLZ_MIN_MATCH; length <= CLZ_MAX_MATCH; length++)
        lengths[length] = offers->length[length] << TAG_BITS;
    for (uint32_t past = 0; past < LENGTHS; past++)
        costs[size + past] = clz_cost_beyond(past) << TAG_BITS;

    /* The nearest costs stay in registers: a wide load would wait for their narrow stores. */
    clz_lanes near = clz_lanes_load(costs + size + CLZ_MIN_MATCH - 1);
    uint32_t next = costs[size];
    for (size_t end = size, first; end; end = first) {
        struct menu menu;
        first = (end - 1) / BATCH * BATCH;
        const size_t ahead = first ? BATCH * CLZ_KEPT : 0; /* to the next menu's matches */
        write_menu(&menu, offers, kept + first * CLZ_KEPT, end - first);
        for (size_t at = end; at-- > first;) {
            const uint32_t *matches = kept + at * CLZ_KEPT, *cost = costs + at;
            __builtin_prefetch(matches - ahead);
            const size_t row = (at - first) * CLZ_KEPT;
            uint32_t best = next + ((offers->symbol[text[at]] + 1) << TAG_BITS);
            const clz_lanes distances = by_reach(menu.cheapest + row);
            clz_lanes offer = offer_short(menu.tried + row, distances, lengths, cost, near);
            const uint32_t longest = clz_match_length(matches[0]);
            if (longest > CLZ_TRIED_LENGTHS) {
                if (full && longest < CLZ_MAX_MATCH)
                    offer = clz_lanes_min(offer,
                                          offer_long(matches, menu.cheapest + row, lengths, cost));
                else
                    best = clz_min(best, offer_whole(matches, menu.distance + row, lengths, cost));
            }
            best = clz_min(best, clz_lanes_least(offer));
            near =
                (clz_lanes)_mm256_blend_epi32((__m256i)clz_lanes_pick(near, CLZ_LANE_NUMBERS - 1),
                                              (__m256i)clz_lanes_all(cost[2]), 1);
            costs[at] = next = best & ~(uint32_t)STEP_MASK;
            steps[at] = best;
        }
    }
    /* An offer ends in its length and its match's tag. */
    for (size_t at = 0; at < own; at++) {
        const uint32_t length = steps[at] >> TAG_BITS & CLZ_OFFER_MASK;
        choices[at] = clz_shortened(kept[at * CLZ_KEPT + (~steps[at] & LAST_TAG)], length) &
                      -(uint32_t)(length > 1);
    }
}

#endif

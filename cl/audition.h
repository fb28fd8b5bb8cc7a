/*
 * How both engines pick the mood of a chunk's lazy walk, by trying each on four of its tiles. Those
 * are spread over the chunk: a mood that suits the vertices of a mesh may cost 10% on its faces.
 *
 * The walk of the whole chunk learns from other tiles than its trial did, and in a grid those may
 * lead it to a parse that is 30% larger. So it is priced on the trial's tiles too, and if the
 * runner-up did clearly better there, that walks the chunk instead.
 */
#ifndef CLZ_AUDITION_H
#define CLZ_AUDITION_H

#ifndef __OPENCL_VERSION__
#include "cl/rules.h"
#endif

#define CLZ_TRIAL_TILES (CLZ_AUDITION / CLZ_TILE)

/* A trial takes every so many tiles, from the first. */
CLZ_RULE uint32_t clz_trial_spacing(uint32_t length)
{
    return clz_max(length / CLZ_TILE * 2 / 7, 1);
}

CLZ_RULE uint32_t clz_trial_end(uint32_t length)
{
    return clz_min(length, (clz_trial_spacing(length) * (CLZ_TRIAL_TILES - 1) + 1) * CLZ_TILE);
}

/* A mood, or 0, and the price of its trial. */
struct clz_rank {
    uint32_t mood, price;
};

/* The walks of one chunk: a trial for each of several moods, the highest first, then the whole. */
struct clz_audition {
    uint32_t mood, end; /* of the walk that is due; there is none if `end` is 0 */
    uint32_t spacing;   /* it takes every so many tiles, from the first */
    uint32_t untried;   /* moods, that one included */
    struct clz_rank best, runner_up;
};

CLZ_RULE struct clz_audition clz_first_walk(uint32_t moods, uint32_t length)
{
    const uint32_t mood = 1U << CLZ_TOP_BIT(moods), untried = moods == mood ? 0 : moods;
    const struct clz_audition audition = {
        mood,
        untried ? clz_trial_end(length) : length,
        untried ? clz_trial_spacing(length) : 1,
        untried,
        {0, ~0U},
        {0, ~0U},
    };
    return audition;
}

/* Whether the next walk depends on the price of the one that is due. */
CLZ_RULE bool clz_is_priced(struct clz_audition due)
{
    return due.untried || due.runner_up.mood;
}

/*
 * Whether the counts up to the tile at `start` add to a trial's price. In a long chunk they fade,
 * so each tile's do, but for the first, which has learnt nothing yet.
 */
CLZ_RULE bool clz_prices_trial(uint32_t start, uint32_t length)
{
    return clz_outlasts_trial(length) ? start != 0 : start + CLZ_TILE >= length;
}

/*
 * What a common symbol adds to the size of its alphabet's code, in 65536ths of a bit. Its own code
 * is of whole bits, and the other symbols share the room that this leaves instead of their due. By
 * entropy alone, records may get a mood that is 3% worse.
 */
CLZ_RULE uint64_t clz_common_share(uint32_t count, uint32_t total, uint32_t bits)
{
    const uint64_t others = total - count;
    return ((uint64_t)count * bits << 16) + others * clz_log2(clz_max(total - count, 1) << bits) -
           others * clz_log2((total << bits) - total);
}

/* A symbol's share of a trial's size, and of a header. */
CLZ_RULE uint32_t clz_seen_price(uint32_t symbol, uint32_t count, uint32_t total)
{
    if (!count)
        return 0;
    const uint32_t ideal = clz_log2(total) - clz_log2(count);
    const uint64_t share = 16 * count > total
                               ? clz_common_share(count, total, clz_max((ideal + 32768) >> 16, 1))
                               : (uint64_t)count * ideal;
    return (uint32_t)(share / (65536 / CLZ_BIT)) + (count * clz_extra_bits(symbol) + 4) * CLZ_BIT;
}

/* Takes the sum of those shares, and the trial's price in the fixed code, which has no header. */
CLZ_RULE uint32_t clz_trial_price(uint32_t seen_price, uint32_t fixed_price)
{
    return clz_min(seen_price + 130 * CLZ_BIT, fixed_price);
}

/* A trial of the whole chunk that wins last is its walk, and one that won earlier is repeated. */
CLZ_RULE struct clz_audition clz_after_trial(struct clz_audition audition, uint32_t price,
                                             uint32_t length)
{
    const struct clz_rank rank = {audition.mood, price};
    if (price <= audition.best.price) {
        audition.runner_up = audition.best;
        audition.best = rank;
    } else if (price <= audition.runner_up.price) {
        audition.runner_up = rank;
    }
    audition.untried &= ~audition.mood;
    if (audition.untried) {
        audition.mood = 1U << CLZ_TOP_BIT(audition.untried);
        audition.mood |= audition.mood == CLZ_PRACTISED ? audition.best.mood : 0;
        return audition;
    }
    const bool was_whole = !clz_outlasts_trial(length);
    audition.end = audition.mood == audition.best.mood && was_whole ? 0 : length;
    audition.spacing = 1;
    audition.mood = audition.best.mood;
    audition.runner_up.mood = was_whole ? 0 : audition.runner_up.mood;
    return audition;
}

/* `price` is that of the last walk, if it was priced. At a 32nd, one grid in 170 is walked again.
 */
CLZ_RULE struct clz_audition clz_next_walk(struct clz_audition audition, uint32_t price,
                                           uint32_t length)
{
    if (clz_outlasts_trial(length))
        price += price / 256 * (uint32_t)clz_manner(audition.mood).handicap;
    if (audition.untried)
        return clz_after_trial(audition, price, length);
    const struct clz_rank rival = audition.runner_up;
    audition.end = rival.mood && price > rival.price + rival.price / 32 ? length : 0;
    audition.mood = rival.mood;
    audition.runner_up.mood = 0;
    return audition;
}

#endif

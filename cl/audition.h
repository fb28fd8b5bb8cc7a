/* How both engines pick the mood of a chunk's lazy walk, by trying each on its first tiles. */
#ifndef CLZ_AUDITION_H
#define CLZ_AUDITION_H

#ifndef __OPENCL_VERSION__
#include "cl/rules.h"
#endif

/* The walks of one chunk: a trial for each of several moods, the highest first, then the whole. */
struct clz_audition {
    uint32_t mood, end; /* of the walk that is due; there is none if `end` is 0 */
    uint32_t untried;   /* moods, that one included */
    uint32_t best, least_price;
};

CLZ_RULE struct clz_audition clz_first_walk(uint32_t moods, uint32_t length)
{
    const uint32_t mood = 1U << CLZ_TOP_BIT(moods), untried = moods == mood ? 0 : moods;
    const struct clz_audition audition = {mood, untried ? clz_min(length, CLZ_AUDITION) : length,
                                          untried, mood, ~0U};
    return audition;
}

/* A symbol's share of a trial's entropy, and of a header. */
CLZ_RULE uint32_t clz_seen_price(uint32_t symbol, uint32_t count, uint32_t total)
{
    return count ? count * clz_price(symbol, count, total, 15 * CLZ_BIT) + 4 * CLZ_BIT : 0;
}

/* Takes the sum of those shares, and the trial's price in the fixed code, which has no header. */
CLZ_RULE uint32_t clz_trial_price(uint32_t seen_price, uint32_t fixed_price)
{
    return clz_min(seen_price + 130 * CLZ_BIT, fixed_price);
}

/* `price` is that of the last walk, if it was a trial. */
CLZ_RULE struct clz_audition clz_next_walk(struct clz_audition audition, uint32_t price,
                                           uint32_t length)
{
    /* A mood that barely leads the usual one has not shown what it does differently. */
    if (audition.mood == CLZ_USUAL && clz_outlasts_trial(length))
        price -= price / 256;
    /* A greedy one must lead by far, since it learns nothing where the data changes. */
    if (audition.mood == CLZ_GREEDY && clz_outlasts_trial(length))
        price += price / 32;
    if (audition.untried && price <= audition.least_price) {
        audition.best = audition.mood;
        audition.least_price = price;
    }
    audition.untried &= ~audition.mood;
    if (audition.untried) {
        audition.mood = 1U << CLZ_TOP_BIT(audition.untried);
    } else {
        audition.end = audition.mood == audition.best && audition.end == length ? 0 : length;
        audition.mood = audition.best;
    }
    return audition;
}

#endif

/*
 * The search at one position: the twin of match_longest in cl/match.cl. Its result depends on the
 * position alone, so a device searches everywhere and the C engine only where its parse goes.
 *
 * Moving to another chain. A match that beats the best so far agrees in every key inside it, and
 * so in the one that ends a byte past the best. In repetitive data the position's own chain is full
 * of matches that all stop at the same byte, while that key's chain holds only those that go on. So
 * from `moves_at` bytes, each gain restarts the search on that chain, with the steps left. The
 * distance between two such keys is also the distance of the match. Where that key is the more
 * common of the two, as indentation is, the search stays on its own chain or goes back to it.
 *
 * Long matches have the most to gain, so the first earns CLZ_LONG_STEPS more steps, and at a
 * surprise the deep steps too.
 */
#ifndef CLZ_MATCH_H
#define CLZ_MATCH_H

#include "lz77/compare.h"

/* A length of 0 is no match. */
struct clz_match {
    uint32_t length;
    uint32_t distance;
};

/*
 * What a search reads, copied to a local so that the stores of its caller cannot alias it. Fields
 * that the caller sets to constants specialise the search.
 */
struct clz_search {
    const struct clz_lz77 *engine;
    bool tuned;
    bool inner;     /* the chunk's end is too far away to cut a match short */
    bool two_links; /* there is one key, and its depth is 2 */
    struct clz_chains chains;
    struct clz_tactics tactics;
    uint32_t length;
    uint32_t history;
};

/*
 * Where to go on in the own chain, after a match that stops inside a run of `period` bytes. Each
 * link within the earlier run would gain only that many, so if it is as long as the position's own,
 * the search leaps to where both end together. Returns the distance of the link that leads there.
 */
CLZ_INLINE size_t clz_leap(const struct clz_search *search, const uint8_t *here,
                           const uint16_t *own, struct clz_match found, uint32_t period,
                           uint32_t limit, size_t reach)
{
    if (!search->tactics.leaps || !clz_ends_in_run(found.length, period, *(own - found.distance)))
        return found.distance;
    const uint8_t *end = here + found.length;
    const uint32_t rest = clz_common_length(search->tuned, end, end - period, limit - found.length);
    const size_t leap = found.distance + rest / period * period;
    const bool lands = rest >= period && leap < reach && *(own - leap + period) == period &&
                       clz_load32(here - leap) == clz_load32(here);
    return lands ? leap - period : found.distance;
}

/* For a nearsighted search, and a match that is longer and further than the `best`. */
CLZ_INLINE bool clz_passes_over(const struct clz_search *search, uint32_t position,
                                struct clz_match best, uint32_t length, uint32_t distance,
                                size_t reach, uint32_t limit)
{
    const uint32_t next_link = clz_prev(search->engine, 0)[position + best.length];
    const uint8_t *end = clz_text(search->engine) + position + length - 2;
    const bool compares = clz_may_be_overtaken(length, distance, best.length, best.distance,
                                               next_link, (uint32_t)reach, limit);
    const uint32_t back = next_link & -(uint32_t)compares; /* a branch costs level 1 over 1% */
    const bool too_far = clz_is_too_far(length, distance, best.length, best.distance, next_link,
                                        search->tactics.nearsighted);
    const bool agrees = clz_load32(end) == clz_load32(end - back);
    return too_far | (compares & agrees);
}

/* Goes on from the first match that is long enough to move the search, with `steps` left. */
CLZ_INLINE struct clz_match clz_search_on(const struct clz_search *search, uint32_t key,
                                          uint32_t position, struct clz_match found, uint32_t steps,
                                          uint32_t enough, uint32_t limit)
{
    const uint8_t *here = clz_text(search->engine) + position;
    const uint16_t *own = clz_prev(search->engine, key) + position;
    const size_t reach = clz_min(CLZ_WINDOW, search->history + position + 1);
    uint32_t deep_steps = search->tactics.deep_steps;
    steps += CLZ_LONG_STEPS;
    while (found.length < enough) {
        const uint16_t *tail = own + found.length + 1 - search->chains.key_bytes[key];
        const bool stays = *tail < *own;
        const uint16_t *prev = stays ? own : tail;
        const size_t spot = stays ? found.length : 2; /* each chain vouches for one end */
        size_t distance = stays ? clz_leap(search, here, own, found, *tail, limit, reach) : 0;
        uint32_t length;
        do {
            distance += *(prev - distance);
            if (distance >= reach)
                return found;
            if (!steps--) {
                if (!deep_steps || found.length < search->tactics.deep_length ||
                    !clz_is_surprise(search->engine, position))
                    return found;
                steps = deep_steps - 1;
                deep_steps = 0;
            }
            length = clz_spot_agrees(here, here - distance, spot)
                         ? clz_common_length(search->tuned, here, here - distance, limit)
                         : 0;
        } while (length <= found.length || (search->tactics.nearsighted &&
                                            clz_passes_over(search, position, found, length,
                                                            (uint32_t)distance, reach, limit)));
        found = (struct clz_match){length, (uint32_t)distance};
    }
    return found;
}

/* The longest match of more than `best` bytes in one key's chain. Ties go to the nearer match. */
CLZ_INLINE struct clz_match clz_search_chain(const struct clz_search *search, uint32_t key,
                                             uint32_t position, size_t best, uint32_t enough,
                                             uint32_t limit)
{
    const uint8_t *here = clz_text(search->engine) + position;
    const uint16_t *prev = clz_prev(search->engine, key) + position;
    struct clz_match found = {0, 0};
    size_t distance = *prev; /* a position's own chain never leads out of the history */
    for (uint32_t steps = search->chains.depth[key]; distance < CLZ_WINDOW;) {
        const uint8_t *there = here - distance;
        if (clz_spot_agrees(here, there, best)) {
            const uint32_t length = clz_common_length(search->tuned, here, there, limit);
            if (length > best) {
                best = length;
                found = (struct clz_match){length, (uint32_t)distance};
                if (length >= search->chains.moves_at)
                    return clz_search_on(search, key, position, found, steps - 1, enough, limit);
                if (length >= enough)
                    break;
            }
        }
        if (!--steps)
            break;
        distance += *(prev - distance);
    }
    return found;
}

/* The same for a depth of 2, with fewer branches that are hard to predict. */
CLZ_INLINE struct clz_match clz_search_two_links(const struct clz_search *search, uint32_t key,
                                                 uint32_t position, uint32_t best, uint32_t enough,
                                                 uint32_t limit)
{
    const uint8_t *here = clz_text(search->engine) + position;
    const uint16_t *prev = clz_prev(search->engine, key) + position;
    const size_t near = *prev;
    if (near >= CLZ_WINDOW)
        return (struct clz_match){0, 0};
    size_t far = near + *(prev - near);
    uint32_t length = clz_common_length(search->tuned, here, here - near, limit);
    struct clz_match found = {length > best ? length : 0, (uint32_t)near};
    uint32_t steps = 1;
    if (length < search->chains.moves_at) {
        best = clz_max(best, length);
        /* A link out of reach gives way to the first, which fails the check or gains nothing. */
        far -= (far - near) & -(size_t)(far >= CLZ_WINDOW);
        if (__builtin_expect(!clz_spot_agrees(here, here - far, best), 1))
            return found;
        length = clz_common_length(search->tuned, here, here - far, limit);
        if (length <= best)
            return found;
        found = (struct clz_match){length, (uint32_t)far};
        steps = 0;
    }
    if (length < search->chains.moves_at || length >= enough)
        return found;
    return clz_search_on(search, key, position, found, steps, enough, limit);
}

/*
 * False only if an inner position has no match of `length` bytes. Most matches end at a byte that
 * makes their last key new, and then that key's chain shows in a few links that none goes on.
 */
CLZ_INLINE bool clz_may_match(const struct clz_search *search, uint32_t position, uint32_t length)
{
    enum { MOST_LINKS = 6 };
    const uint32_t key = search->tactics.keys - 1, key_bytes = search->chains.key_bytes[key];
    if (!search->inner || search->two_links || length <= clz_max(key_bytes, CLZ_MIN_MATCH))
        return true;
    const uint8_t *first = clz_text(search->engine) + position, *last = first + length - 4;
    const uint16_t *prev = clz_prev(search->engine, key) + position + length - key_bytes;
    const size_t reach = clz_min(CLZ_WINDOW, search->history + position + 1);
    for (size_t distance = *prev, links = 0; distance < reach; distance += *(prev - distance))
        if (links++ == MOST_LINKS || !((clz_load32(first - distance) ^ clz_load32(first)) |
                                       (clz_load32(last - distance) ^ clz_load32(last))))
            return true;
    return false;
}

/*
 * The longest match at `position`, if it has `shortest` bytes or more. Longer keys go first, and a
 * shorter key only serves the lengths below the next.
 *
 * Starting from `shortest` skips matches that the caller has no use for. That changes nothing as
 * long as they would not have moved the search to another chain, so the start is capped at the
 * length that does. Otherwise the result would depend on who asks, and differ from a device's.
 */
CLZ_INLINE struct clz_match clz_longest_match(const struct clz_search *search, uint32_t position,
                                              uint32_t shortest)
{
    uint32_t limit =
        search->inner ? CLZ_MAX_MATCH : clz_min(CLZ_MAX_MATCH, search->length - position);
    uint32_t enough = clz_min(search->chains.nice_length, limit);
#pragma GCC unroll 4
    for (uint32_t key = search->tactics.keys; key-- > 0;) {
        const uint32_t key_bytes = search->chains.key_bytes[key];
        const uint32_t best = clz_max(key_bytes, clz_min(shortest, search->chains.moves_at)) - 1;
        if (best >= limit)
            continue;
        const struct clz_match found =
            search->two_links ? clz_search_two_links(search, key, position, best, enough, limit)
                              : clz_search_chain(search, key, position, best, enough, limit);
        if (found.length >= shortest)
            return found;
        if (found.length || shortest >= key_bytes)
            break;
        limit = enough = clz_min(limit, key_bytes - 1);
    }
    return (struct clz_match){0, 0};
}

#endif

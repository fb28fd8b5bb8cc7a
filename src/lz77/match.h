/*
 * The search at one position: the twin of match_longest in cl/match.cl. Its result depends on the
 * position alone, so a device searches everywhere and the C engine only where its parse goes.
 */
#ifndef CLZ_MATCH_H
#define CLZ_MATCH_H

#include "lz77/engine.h"

/* How many bytes agree at `here` and `there`, up to `limit`. */
CLZ_INLINE uint32_t clz_common_length(const uint8_t *here, const uint8_t *there, uint32_t limit)
{
    for (uint32_t length = 0; length < limit; length += 8) {
        const uint64_t difference = clz_load64(here + length) ^ clz_load64(there + length);
        if (difference)
            return clz_min(length + (uint32_t)__builtin_ctzll(difference) / 8, limit);
    }
    return limit;
}

/*
 * The longest match at `position`, or 0 if it is shorter than `shortest`. Longer keys go first,
 * and a shorter key only serves the lengths below the next. Ties go to the nearer match.
 */
CLZ_INLINE uint32_t clz_longest_match(const struct clz_lz77 *engine, const struct clz_level *level,
                                      uint32_t position, uint32_t shortest)
{
    const uint8_t *here = clz_text(engine) + position;
    uint32_t limit = clz_min(CLZ_MAX_MATCH, engine->length - position);
    const uint32_t reach = clz_min(CLZ_WINDOW, engine->history + position + 1);
    uint32_t enough = clz_min(level->nice_length, limit);
#pragma GCC unroll 4
    for (uint32_t key = level->keys; key-- > 0;) {
        const uint16_t *prev = clz_prev(engine, key) + position;
        uint32_t best = clz_max(engine->chains->key_bytes[key],
                                clz_min(shortest, CLZ_LONGEST_MOVES_AT)) -
                        1,
                 best_distance = 0;
        if (best >= limit)
            continue;
        size_t distance = *prev;
        for (uint32_t steps = engine->chains->depth[key]; distance < reach;) {
            const uint8_t *there = here - distance;
            if (there[best] == here[best]) {
                const uint32_t length = clz_common_length(here, there, limit);
                if (length > best) {
                    best = length;
                    best_distance = (uint32_t)distance;
                    if (best >= enough)
                        break;
                    if (best >= CLZ_LONGEST_MOVES_AT) {
                        prev = clz_prev(engine, key) + position + best + 1 -
                               engine->chains->key_bytes[key];
                        distance = 0;
                    }
                }
            }
            if (!--steps)
                break;
            distance += *(prev - distance);
        }
        if (best_distance)
            return best >= shortest ? clz_match_token(best, best_distance) : 0;
        if (shortest >= engine->chains->key_bytes[key])
            break;
        limit = enough = clz_min(limit, engine->chains->key_bytes[key] - 1);
    }
    return 0;
}

#endif

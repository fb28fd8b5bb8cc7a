/*
 * Hash chains: the twin of cl/link.cl. It links a window's worth of positions at a time, so that
 * the search finds them in the cache. `head` holds 16-bit stamps, which are CLZ_WINDOW and up in
 * the present stretch and age by CLZ_WINDOW after it; an empty entry thus gives a link too long to
 * follow, with no test.
 */
#include "lz77/engine.h"

enum { GROUP = 8 };

CLZ_INLINE uint32_t hash_key(const uint8_t *key, uint64_t low_factor, uint64_t high_factor,
                             size_t folded_bytes)
{
    uint64_t low = clz_load64(key);
    for (size_t done = 8; done < folded_bytes; done += 8)
        low = clz_fold(low, clz_load64(key + done));
    return clz_hash(low, low_factor, clz_load64(key + 8), high_factor);
}

/*
 * Hashes a group of positions before it touches the table, and writes their links last. That keeps
 * loads from waiting behind stores, and nearly doubles the speed on a virtual AMD Zen 3.
 */
CLZ_INLINE void link_group(const uint8_t *restrict text, uint16_t *restrict head,
                           uint16_t *restrict prev, size_t first, size_t count, uint64_t low_factor,
                           uint64_t high_factor, size_t folded_bytes)
{
    uint16_t *entry[GROUP], link[GROUP];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        entry[i] = head + hash_key(text + first + i, low_factor, high_factor, folded_bytes);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        const uint16_t stamp = (uint16_t)(CLZ_WINDOW + first + i);
        link[i] = (uint16_t)(stamp - *entry[i]);
        *entry[i] = stamp;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        prev[first + i] = link[i];
}

CLZ_INLINE void link_positions(const uint8_t *text, uint16_t *head, uint16_t *prev, size_t first,
                               size_t count, uint64_t low_factor, uint64_t high_factor,
                               size_t folded_bytes)
{
    for (; first + GROUP <= count; first += GROUP)
        link_group(text, head, prev, first, GROUP, low_factor, high_factor, folded_bytes);
    for (; first < count; first++)
        link_group(text, head, prev, first, 1, low_factor, high_factor, folded_bytes);
}

static void link_stretch(struct clz_lz77 *engine, uint32_t key, uint32_t count)
{
    const uint32_t key_bytes = engine->chains.key_bytes[key];
    const uint32_t left = engine->history + engine->length - engine->linked;
    const uint32_t whole_keys = left < key_bytes ? 0 : clz_min(count, left - key_bytes + 1);
    const size_t start = CLZ_WINDOW - engine->history + engine->linked;
    uint16_t *head = engine->head[key], *prev = engine->prev[key] + start;

    if (engine->linked)
        for (size_t i = 0; i < 1 << CLZ_HASH_BITS; i++)
            head[i] = head[i] & CLZ_WINDOW ? head[i] & (CLZ_WINDOW - 1) : 0;
    else
        memset(head, 0, sizeof engine->head[key]);

    const uint64_t low_factor = clz_hash_factor(key_bytes, 0);
    const uint64_t high_factor = clz_hash_factor(key_bytes, 1);
    uint32_t first = 0;
#ifdef CLZ_X86
    if (key_bytes <= 8 && clz_tuned())
        first = clz_link_rows(engine->text + start, head, prev, whole_keys, key_bytes);
#endif
    if (key_bytes <= 8)
        link_positions(engine->text + start, head, prev, first, whole_keys, low_factor, 0, 0);
    else if (key_bytes <= CLZ_PLAIN_KEY)
        link_positions(engine->text + start, head, prev, first, whole_keys, low_factor, high_factor,
                       0);
    else
        link_positions(engine->text + start, head, prev, first, whole_keys, low_factor, 0,
                       key_bytes);
    for (uint32_t i = whole_keys; i < count; i++)
        prev[i] = CLZ_WINDOW;
}

void clz_link(struct clz_lz77 *engine, uint32_t end)
{
    end = clz_min(end + CLZ_MAX_MATCH, engine->length);
    while (engine->linked < engine->history + end) {
        const uint32_t count =
            clz_min(CLZ_WINDOW, engine->history + engine->length - engine->linked);
        for (uint32_t key = 0; key < engine->tactics.keys; key++)
            link_stretch(engine, key, count);
        engine->linked += count;
    }
}

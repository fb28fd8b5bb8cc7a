/* What suits each kind of chunk, at every level. Prices are in sixteenths of a bit. */
#ifndef CLZ_TASTES_H
#define CLZ_TASTES_H

#ifndef __OPENCL_VERSION__
#include "cl/moods.h"
#endif

/* A kind that multiplies the level's deep steps gets this many even where the level has none. */
#define CLZ_LEAST_DEEP_STEPS 8
/* In a small chunk of a nearsighted kind, a shorter match may always yield: 0.4% at level 1. */
#define CLZ_SMALL_LAZY_LENGTH 32

struct clz_taste {
    /* Added to the level's. Small numbers cost least in a parse that keeps in step with them. */
    int patience;
    /* At most, a price off 3-byte matches. In 16-bit data they only pay all together. */
    uint32_t favour;
    /*
     * Added to a literal's price. Codes for few values are far longer than their entropy, and
     * without this the parse settles on hardly any matches: 4% on three values.
     */
    uint32_t toll;
    /*
     * In the first tile, the least price of a literal: in numbers, the commonest bytes mostly end
     * up in matches. Then the price of a length or a distance, which decides the sort of parse
     * that the walk settles on.
     */
    uint32_t first_literal, first_match;
    /*
     * Bounded by the level, except with a stride, where it costs no time. In numbers, two short
     * matches may beat a literal and a long one.
     */
    uint32_t lazy_length;
    /* A shorter match gets no deep steps. In padded tables those are mostly blanks. */
    uint32_t deep_length;
    /*
     * Times the level's: where a long match holds few surprises, hundreds are nearly as long. Not
     * for the cheapest path, which has the C engine search everywhere, so that it would be a cliff.
     */
    uint32_t deep_steps;
    /*
     * Unless 0, distances start dearer, and a far match must be longer. It is the least likelihood
     * in clz_is_too_far.
     */
    uint32_t nearsighted;
    uint32_t moods;           /* the chunk's, or in a walk the one that it is in */
    uint32_t stride;          /* the chunk's, or 0 */
    struct clz_manner manner; /* in a walk */
};

// clang-format off
static CLZ_CONSTANT struct clz_taste clz_tastes[CLZ_KIND_ROWS] = {
    [CLZ_BINARY]                   = { 24, 48,  0,  0, 32, 258,  0, 1, 0, 0, 0, {0}},
    [CLZ_TEXT]                     = {  0,  0,  0,  0, 32, 258,  8, 1, 1, 0, 0, {0}},
    [CLZ_NARROW]                   = {  0,  0,  0,  0, 64, 258,  0, 4, 0, 0, 0, {0}},
    [CLZ_ROUND]                    = {  0,  0,  0, 48, 64, 258,  0, 4, 0, 0, 0, {0}},
    [CLZ_EVEN]                     = {  0,  8,  0,  0, 56, 258,  0, 1, 0, 0, 0, {0}},
    [CLZ_SPARSE]                   = {  0, 48,  0, 48, 32, 258,  0, 4, 0, 0, 0, {0}},
    [CLZ_RECURRING]                = {  0, 48,  0, 48, 32, 258,  0, 1, 0, 0, 0, {0}},
    [CLZ_SHORTS]                   = {  0, 48,  0, 48, 32,   0,  8, 1, 0, 0, 0, {0}},
    [CLZ_NARROW_SHORTS]            = {-40, 48,  0, 48, 32, 258,  0, 3, 0, 0, 0, {0}},
    [CLZ_LONGS]                    = { 24, 48,  0, 48, 32, 258,  9, 4, 0, 0, 0, {0}},
    [CLZ_WORDS]                    = { 24, 48,  0, 48, 64,  32,  0, 4, 0, 0, 0, {0}},
    [CLZ_DOUBLES]                  = { 24,  0,  0, 48, 32,   0,  0, 1, 0, 0, 0, {0}},
    [CLZ_RECORDS]                  = {  0,  0,  0,  0, 64, 258, 12, 4, 1, 0, 0, {0}},
    [CLZ_TABLE]                    = { 24,  0,  0,  0, 32, 258,  8, 1, 1, 0, 0, {0}},
    [CLZ_LIST]                     = {-24,  0,  0,  0, 32, 258,  0, 4, 18, 0, 0, {0}},
    [CLZ_FEW - CLZ_SMALL]          = {  0,  0,  6,  0, 80, 258,  0, 1, 0, 0, 0, {0}},
    [CLZ_SCARCE - CLZ_SMALL]       = {-64,  0,  6,  0, 64, 258,  0, 1, 0, 0, 0, {0}},
    [CLZ_DIGITS - CLZ_SMALL]       = {  0,  0,  0,  0, 64, 258,  0, 1, 0, 0, 0, {0}},
    [CLZ_THIN - CLZ_SMALL]         = { 24,  0,  6,  0, 64, 258,  0, 8, 0, 0, 0, {0}},
    [CLZ_PADDED - CLZ_SMALL]       = { 24,  0,  0,  0, 64,  32, 10, 1, 0, 0, 0, {0}},
    [CLZ_TINY_FEW - CLZ_SMALL]     = {  0,  0,  6,  0, 64, 258,  0, 1, 1, 0, 0, {0}},
    [CLZ_TINY_TEXT - CLZ_SMALL]    = { 16,  0,  0,  0, 32, 258,  0, 1, 1, 0, 0, {0}},
    [CLZ_TINY_TABLE - CLZ_SMALL]   = {  0,  0,  0,  0, 32, 258,  0, 1, 1, 0, 0, {0}},
    [CLZ_TINY_LIST - CLZ_SMALL]    = { 16,  0,  0,  0, 32, 258,  0, 1, 16, 0, 0, {0}},
    [CLZ_TINY - CLZ_SMALL]         = {-24, 48,  6, 48, 64, 258,  0, 2, 0, 0, 0, {0}},
    [CLZ_TINY_SHORTS - CLZ_SMALL]  = {-64, 48,  0, 48, 32, 258,  0, 1, 1, 0, 0, {0}},
    [CLZ_TINY_LONGS - CLZ_SMALL]   = {  0, 48,  0, 48, 32, 258,  0, 1, 1, 0, 0, {0}},
    [CLZ_TINY_WORDS - CLZ_SMALL]   = { 24,  0,  0, 80, 16, 258,  0, 1, 0, 0, 0, {0}},
    [CLZ_TINY_DOUBLES - CLZ_SMALL] = { 24, 48,  0, 48, 32, 258,  0, 1, 0, 0, 0, {0}},
    [CLZ_SCRAP - CLZ_SMALL]        = { 24, 48,  0, 48, 16, 258,  0, 1, 0, 0, 0, {0}},
};
// clang-format on

/*
 * A chunk's taste at one level. A level that judges tries cheap matches by itself. Loud 16-bit
 * sound hides its width, and so is even. With a level's whole favour it gains 1.5%, but base64 may
 * lose 1.3%, which only the levels with one key can afford beside gzip's.
 */
CLZ_RULE struct clz_taste clz_taste(CLZ_CONSTANT struct clz_level *level, uint32_t kind,
                                    uint32_t long_key, uint32_t stride, bool pitched)
{
    struct clz_taste taste = clz_tastes[clz_kind_row(kind)];
    taste.stride = stride;
    taste.moods = clz_moods(level, kind, long_key, stride, pitched);
    taste.patience += (int)level->patience;
    const bool sound = clz_kind_row(kind) == CLZ_EVEN && level->keys == 1;
    taste.favour = sound ? level->favour : clz_min(taste.favour, level->favour);
    taste.toll = level->judges ? 0 : taste.toll;
    const uint32_t own_lazy = kind >= CLZ_SMALL && taste.nearsighted ? CLZ_SMALL_LAZY_LENGTH : 0;
    const uint32_t most_lazy = stride ? CLZ_MAX_MATCH : clz_max(level->lazy_length, own_lazy);
    if (clz_kind_row(kind) == CLZ_SHORTS && long_key) /* pixels, and not a signal */
        taste.lazy_length = CLZ_MAX_MATCH;
    taste.lazy_length = clz_max(clz_min(taste.lazy_length, most_lazy), level->least_lazy);
    const uint32_t times = level->passes ? 1 : taste.deep_steps;
    taste.deep_steps = clz_max(level->deep_steps * times, times > 1 ? CLZ_LEAST_DEEP_STEPS : 0);
    return taste;
}

/* Takes the chunk's taste. */
CLZ_RULE struct clz_taste clz_in_mood(struct clz_taste taste, uint32_t mood)
{
    const bool pitched = taste.moods & CLZ_ROVING;
    taste.moods = mood;
    taste.manner = clz_manner(mood);
    switch (mood & ~CLZ_PRACTISED) {
    case CLZ_GREEDY:
        taste.favour = 3 * CLZ_BIT; /* enough for the farthest */
        taste.first_match = taste.lazy_length = 0;
        break;
    case CLZ_STUBBORN:
        taste.favour = taste.first_match = 0;
        taste.patience = 64 * CLZ_BIT;
        taste.lazy_length = CLZ_MAX_MATCH;
        break;
    case CLZ_THRIFTY:
        taste.patience = -4 * CLZ_BIT;
        taste.first_literal = 0;
        taste.first_match = CLZ_BIT;
        taste.lazy_length = CLZ_MAX_MATCH;
        break;
    case CLZ_PATIENT:
        taste.patience = 6 * CLZ_BIT;
        taste.lazy_length = CLZ_MAX_MATCH;
        break;
    case CLZ_CHOOSY:
        taste.favour = 0;
        taste.first_match = 6 * CLZ_BIT;
        break;
    case CLZ_ROVING:
        taste.first_literal = 5 * CLZ_BIT;
        /* fall through */
    case CLZ_LOYAL: /* with patience they would shed a byte of each record, for good */
        taste.patience = mood & CLZ_ROVING ? -3 * CLZ_BIT : 0;
        taste.first_match = CLZ_BIT;
        taste.lazy_length = CLZ_MAX_MATCH;
        break;
    case CLZ_FRUGAL: /* a cheap pitch would draw it out of step after its trial: up to 25% */
        if (pitched)
            taste.manner.distance_bits = clz_manner(CLZ_USUAL).distance_bits;
        taste.patience -= 3 * CLZ_BIT;
        taste.lazy_length = CLZ_MAX_MATCH;
        break;
    case CLZ_HASTY:
        taste.first_match = CLZ_BIT;
        taste.lazy_length = 0;
        break;
    case CLZ_NIMBLE:
        taste.patience += 2 * CLZ_BIT;
        /* fall through */
    case CLZ_STEADY:
        taste.first_literal = 5 * CLZ_BIT;
        taste.first_match = 6 * CLZ_BIT;
        taste.lazy_length = CLZ_MAX_MATCH;
        break;
    default:
        break;
    }
    return taste;
}

#endif

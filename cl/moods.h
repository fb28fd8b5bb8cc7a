/*
 * Moods of the lazy walk. Its prices follow its own choices, so it stays with the sort of parse
 * that it began with, and in numbers two such parses may be 20% apart. So a kind may have several
 * moods. Each walks a few of the chunk's tiles (cl/audition.h), and the best walks it all.
 */
#ifndef CLZ_MOODS_H
#define CLZ_MOODS_H

#ifndef __OPENCL_VERSION__
#include "cl/kinds.h"
#endif

/* A bit each. A tiny chunk is over before it has learnt any prices, so it gains from practice. */
#define CLZ_PRACTISED 1U /* joins the best of the others, and starts from its last prices */
#define CLZ_USUAL 2U
#define CLZ_GREEDY 4U   /* takes every match at once, whatever it has seen */
#define CLZ_THRIFTY 8U  /* pays a literal for a nearer match that ends at the same place */
#define CLZ_PATIENT 16U /* yields to nearly any longer match */
#define CLZ_CHOOSY 32U  /* starts with dear matches */
#define CLZ_WARY 64U    /* keeps a match if the one after it covers what yielding would gain */
#define CLZ_STEADY 128U /* starts with dear matches, but is thrifty */
#define CLZ_NIMBLE 256U /* the same, and readier to yield */
/* Only in a chunk with a stride (cl/strides.h): */
#define CLZ_LOYAL 512U   /* takes a near match that is cheaper than the longest; is thrifty too */
#define CLZ_FRUGAL 1024U /* the same, unless the longest's further bytes are worth more */
/* And if it has pitches too (cl/pitches.h), and so several near matches: */
#define CLZ_HASTY 2048U  /* is loyal to the cheapest of them, and has no lazy rule */
#define CLZ_ROVING 4096U /* is loyal to the longest of them, and thrifty */
/* At levels with one key, where gzip's are greedy, a tiny chunk is that instead: */
#define CLZ_STUBBORN 8192U /* as greedy, but yields to any longer match, which is gzip's rule */
#define CLZ_MOODS 14
#define CLZ_UNLEARNING (CLZ_GREEDY | CLZ_STUBBORN)

/* How a mood walks, whatever the kind. Prices are in sixteenths of a bit. */
struct clz_manner {
    int least_gain; /* the next match must be so much longer for one to yield to it */
    /*
     * No distance costs more bits, less its extra ones. A walk that takes near matches seldom sees
     * a far one. At its full price that would never get the chance to become common, and some ramps
     * of doubles come out a tenth larger.
     */
    uint32_t distance_bits;
    /*
     * In 256ths, on the price of a long chunk's trial. A mood that barely leads the usual one has
     * not shown what it does differently. Others may yet drift into far matches, or learn nothing.
     * The roving one drifts least, but winning ties would make a ramp of doubles a cliff.
     */
    int handicap;
    uint32_t nears; /* the distances that it weighs near matches at: the stride, then pitches */
    uint32_t near_worth, far_worth; /* of a byte: among near matches, and beside the longest */
    uint32_t waits;                 /* see clz_may_wait */
};

#define CLZ_NEARS (1 + CLZ_PITCHES)

// clang-format off
static CLZ_CONSTANT struct clz_manner clz_manners[CLZ_MOODS] = {
    /* gain, bits, handicap, nears, worths, waits; in the order of the moods' bits */
    { 0,  7,  0,         0,    0,  0, 0}, /* practised, which is never alone */
    { 0,  7, -1,         0,    0,  0, 0}, /* usual */
    { 0,  7,  4,         0,    0,  0, 0}, /* greedy */
    {-1,  7,  0,         0,    0,  0, 0}, /* thrifty */
    { 0,  7,  0,         0,    0,  0, 0}, /* patient */
    { 0,  7,  0,         0,    0,  0, 0}, /* choosy */
    { 0,  7,  2,         0,    0,  0, 0}, /* wary */
    {-1,  5,  0,         0,    0,  0, 0}, /* steady */
    {-1,  7,  0,         0,    0,  0, 0}, /* nimble */
    {-1,  7,  0,         1,    0,  1, 1}, /* loyal */
    { 0,  4,  1,         1,    0, 64, 1}, /* frugal */
    { 0,  7,  0,         3,   16,  1, 0}, /* hasty */
    {-1, 11,  0, CLZ_NEARS, 1024,  1, 1}, /* roving */
    { 1,  7,  0,         0,    0,  0, 0}, /* stubborn */
};
// clang-format on

CLZ_RULE struct clz_manner clz_manner(uint32_t mood)
{
    return clz_manners[CLZ_TOP_BIT(mood)];
}

/* The most that a trial walks. Its prices need a few tiles to settle. */
#define CLZ_AUDITION (4 * CLZ_TILE)

#define CLZ_FOR_LINES (CLZ_PATIENT | CLZ_WARY | CLZ_NIMBLE | CLZ_LOYAL | CLZ_STUBBORN)
#define CLZ_FOR_FIELDS (CLZ_WARY | CLZ_LOYAL | CLZ_FRUGAL | CLZ_STUBBORN)
#define CLZ_FOR_RECORDS (CLZ_FOR_FIELDS | CLZ_USUAL | CLZ_THRIFTY)
#define CLZ_FOR_TINY_RECORDS (CLZ_FOR_FIELDS | CLZ_PRACTISED | CLZ_CHOOSY | CLZ_NIMBLE)

/*
 * The moods of each kind, without a stride and with one. The commonest kinds have time for only
 * one, though text would gain 0.5% by two. The others have those that gained most together.
 */
// clang-format off
static CLZ_CONSTANT uint16_t clz_moods_by_kind[CLZ_KIND_ROWS][2] = {
    [CLZ_BINARY]                   = {CLZ_USUAL, CLZ_FOR_RECORDS},
    [CLZ_TEXT]                     = {CLZ_USUAL, CLZ_FOR_LINES},
    [CLZ_NARROW]                   = {CLZ_USUAL, CLZ_FOR_LINES},
    [CLZ_ROUND]                    = {CLZ_USUAL | CLZ_STEADY, CLZ_FOR_RECORDS},
    [CLZ_EVEN]                     = {CLZ_USUAL, CLZ_FOR_RECORDS},
    [CLZ_SPARSE]                   = {CLZ_USUAL | CLZ_THRIFTY, CLZ_FOR_RECORDS},
    [CLZ_RECURRING]                = {CLZ_USUAL, CLZ_FOR_RECORDS},
    [CLZ_SHORTS]                   = {CLZ_USUAL, CLZ_FOR_RECORDS},
    [CLZ_NARROW_SHORTS]            = {CLZ_USUAL | CLZ_THRIFTY, CLZ_FOR_RECORDS},
    [CLZ_LONGS]                    = {CLZ_USUAL | CLZ_THRIFTY, CLZ_FOR_RECORDS},
    [CLZ_WORDS]                    = {CLZ_CHOOSY | CLZ_WARY | CLZ_STEADY | CLZ_STUBBORN,
                                      CLZ_FOR_RECORDS},
    [CLZ_DOUBLES]                  = {CLZ_USUAL | CLZ_PATIENT | CLZ_STEADY | CLZ_STUBBORN,
                                      CLZ_FOR_RECORDS | CLZ_PATIENT},
    [CLZ_RECORDS]                  = {CLZ_USUAL, CLZ_FOR_LINES},
    [CLZ_TABLE]                    = {CLZ_USUAL, CLZ_FOR_LINES},
    [CLZ_LIST]                     = {CLZ_WARY, CLZ_FOR_LINES},
    [CLZ_FEW - CLZ_SMALL]          = {CLZ_USUAL, CLZ_FOR_RECORDS},
    [CLZ_SCARCE - CLZ_SMALL]       = {CLZ_USUAL, CLZ_FOR_RECORDS},
    [CLZ_DIGITS - CLZ_SMALL]       = {CLZ_USUAL | CLZ_PATIENT, CLZ_FOR_LINES},
    [CLZ_THIN - CLZ_SMALL]         = {CLZ_USUAL, CLZ_FOR_RECORDS},
    [CLZ_PADDED - CLZ_SMALL]       = {CLZ_USUAL, CLZ_FOR_LINES},
    [CLZ_TINY_FEW - CLZ_SMALL]     = {CLZ_PRACTISED | CLZ_USUAL | CLZ_THRIFTY | CLZ_CHOOSY,
                                      CLZ_FOR_TINY_RECORDS},
    [CLZ_TINY_TEXT - CLZ_SMALL]    = {CLZ_WARY, CLZ_FOR_LINES | CLZ_FRUGAL},
    [CLZ_TINY_TABLE - CLZ_SMALL]   = {CLZ_PRACTISED | CLZ_PATIENT | CLZ_WARY | CLZ_NIMBLE,
                                      CLZ_FOR_LINES | CLZ_PRACTISED},
    [CLZ_TINY_LIST - CLZ_SMALL]    = {CLZ_PRACTISED | CLZ_GREEDY | CLZ_PATIENT | CLZ_WARY,
                                      CLZ_FOR_LINES | CLZ_FRUGAL},
    [CLZ_TINY - CLZ_SMALL]         = {CLZ_PRACTISED | CLZ_USUAL | CLZ_GREEDY | CLZ_PATIENT |
                                      CLZ_CHOOSY, CLZ_FOR_TINY_RECORDS},
    [CLZ_TINY_SHORTS - CLZ_SMALL]  = {CLZ_PRACTISED | CLZ_USUAL | CLZ_THRIFTY | CLZ_CHOOSY,
                                      CLZ_FOR_TINY_RECORDS},
    [CLZ_TINY_LONGS - CLZ_SMALL]   = {CLZ_USUAL | CLZ_THRIFTY, CLZ_FOR_RECORDS},
    [CLZ_TINY_WORDS - CLZ_SMALL]   = {CLZ_PRACTISED | CLZ_USUAL | CLZ_GREEDY | CLZ_THRIFTY,
                                      CLZ_FOR_TINY_RECORDS},
    [CLZ_TINY_DOUBLES - CLZ_SMALL] = {CLZ_PRACTISED | CLZ_USUAL | CLZ_THRIFTY | CLZ_PATIENT,
                                      CLZ_FOR_TINY_RECORDS},
    [CLZ_SCRAP - CLZ_SMALL]        = {CLZ_USUAL | CLZ_STEADY, CLZ_FOR_RECORDS},
};
// clang-format on

/*
 * Generated text is mostly long matches, and its parses may be 10% apart. So lists try several
 * moods, and where the lazy parse is the last, so does text that repeats itself. A level with one
 * key is far enough ahead of gzip's without, and long records are too common to spare the time.
 */
CLZ_RULE uint32_t clz_moods_without_stride(CLZ_CONSTANT struct clz_level *level, uint32_t kind,
                                           uint32_t long_key)
{
    const uint32_t row = clz_kind_row(kind);
    const bool tries = level->keys > 1 && !level->passes;
    const bool text = row == CLZ_TEXT || kind == CLZ_TINY_TEXT;
    if (level->keys > 1 && row == CLZ_LIST)
        return CLZ_GREEDY | CLZ_PATIENT | CLZ_WARY;
    if (long_key && ((tries && text) || kind == CLZ_SMALL + CLZ_RECORDS))
        return CLZ_WARY | CLZ_NIMBLE;
    return clz_moods_by_kind[row][0];
}

/*
 * A small chunk of even values can afford another. Tiny binary data often gets the fixed code,
 * which gzip's rule suits, but passes do worse for starting from that. With pitches, the roving
 * mood does what the thrifty one would.
 */
CLZ_RULE uint32_t clz_moods(CLZ_CONSTANT struct clz_level *level, uint32_t kind, uint32_t long_key,
                            uint32_t stride, bool pitched)
{
    uint32_t moods = stride ? clz_moods_by_kind[clz_kind_row(kind)][1]
                            : clz_moods_without_stride(level, kind, long_key);
    moods |= kind == CLZ_SMALL + CLZ_EVEN ? CLZ_STUBBORN : 0;
    moods |= kind == CLZ_TINY && !level->passes ? CLZ_STUBBORN : 0;
    const bool never_stubborn = level->keys == 1 && (moods & CLZ_STUBBORN);
    moods |= kind >= CLZ_TINY_FEW && (stride || never_stubborn) ? CLZ_GREEDY : 0;
    moods &= never_stubborn ? ~CLZ_STUBBORN : ~0U;
    return pitched ? (moods & ~CLZ_THRIFTY) | CLZ_HASTY | CLZ_ROVING : moods;
}

#endif

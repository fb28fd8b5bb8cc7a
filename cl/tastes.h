/* What suits each kind of chunk, at every level. Prices are in sixteenths of a bit. */
#ifndef CLZ_TASTES_H
#define CLZ_TASTES_H

#ifndef __OPENCL_VERSION__
#include "cl/kinds.h"
#endif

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
     * up in matches. Then the price of a length or a distance, which is low where there is no time
     * to learn and the fixed code may win.
     */
    uint32_t first_literal, first_match;
    uint32_t lazy_length; /* at most */
    /* A shorter match gets no deep steps. In padded tables those are mostly blanks. */
    uint32_t deep_length;
};

// clang-format off
static CLZ_CONSTANT struct clz_taste clz_tastes[CLZ_KIND_ROWS] = {
    [CLZ_BINARY]                   = { 24, 48, 0,  0, 32, 258,  0},
    [CLZ_TEXT]                     = {  0,  0, 0,  0, 64, 258,  0},
    [CLZ_NARROW]                   = {  0,  0, 0,  0, 64, 258,  0},
    [CLZ_ROUND]                    = {-48,  0, 0, 48, 64, 258,  0},
    [CLZ_EVEN]                     = { 24, 48, 0,  0, 32, 258,  0},
    [CLZ_SPARSE]                   = {  0, 48, 0, 48, 32, 258,  0},
    [CLZ_RECURRING]                = {  0, 48, 0, 48, 32, 258,  0},
    [CLZ_SHORTS]                   = {-64, 48, 0, 48, 32, 258,  0},
    [CLZ_NARROW_SHORTS]            = {-64, 48, 0, 48, 32, 258,  0},
    [CLZ_LONGS]                    = { 24, 48, 0, 48, 32, 258,  0},
    [CLZ_WORDS]                    = { 24, 48, 0, 48, 32, 258,  0},
    [CLZ_DOUBLES]                  = { 24, 24, 0, 48, 32, 258,  0},
    [CLZ_RECORDS]                  = {  0,  0, 0,  0, 64, 258,  0},
    [CLZ_FEW - CLZ_SMALL]          = {  0,  0, 6,  0, 64, 258,  0},
    [CLZ_SCARCE - CLZ_SMALL]       = {  0,  0, 6,  0, 64, 258,  0},
    [CLZ_DIGITS - CLZ_SMALL]       = {  0,  0, 0,  0, 64, 258,  0},
    [CLZ_THIN - CLZ_SMALL]         = {  0,  0, 6,  0, 64, 258,  0},
    [CLZ_PADDED - CLZ_SMALL]       = {  0,  0, 0,  0, 64,  32, 12},
    [CLZ_TINY_TEXT - CLZ_SMALL]    = { 24,  0, 0,  0, 64, 258,  0},
    [CLZ_TINY - CLZ_SMALL]         = { 24, 48, 0, 48, 16, 258,  0},
    [CLZ_TINY_SHORTS - CLZ_SMALL]  = {-64, 48, 0, 48, 32, 258,  0},
    [CLZ_TINY_LONGS - CLZ_SMALL]   = {  0, 48, 0, 48, 32, 258,  0},
    [CLZ_TINY_WORDS - CLZ_SMALL]   = { 24,  0, 0, 48, 32, 258,  0},
    [CLZ_TINY_DOUBLES - CLZ_SMALL] = { 24, 48, 0, 48, 32, 258,  0},
};
// clang-format on

/* A kind's taste at one level. A level with starts tries cheap matches by itself. */
CLZ_RULE struct clz_taste clz_taste(CLZ_CONSTANT struct clz_level *level, uint32_t kind)
{
    struct clz_taste taste = clz_tastes[clz_kind_row(kind)];
    taste.patience += (int)level->patience;
    taste.favour = clz_min(taste.favour, level->favour);
    taste.toll = level->starts ? 0 : taste.toll;
    taste.lazy_length = clz_min(taste.lazy_length, level->lazy_length);
    return taste;
}

#endif

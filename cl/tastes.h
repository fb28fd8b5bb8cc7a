/* How each kind of chunk is best parsed, at every level. Prices are in sixteenths of a bit. */
#ifndef CLZ_TASTES_H
#define CLZ_TASTES_H

#ifndef __OPENCL_VERSION__
#include "cl/twins.h"
#endif

/* What steers the lazy parse. */
struct clz_habits {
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
};

/* The prices that passes may start from. */
#define CLZ_NO_START 0
#define CLZ_CHEAPER 1  /* those of the best parse so far, with cheaper matches */
#define CLZ_HALVED 2   /* likewise, at half price */
#define CLZ_FLAT 3     /* the same for all literals, and for all lengths and distances */
#define CLZ_LITERALS 4 /* flat, with cheap literals */
#define CLZ_DEARER 5   /* its literals, and dear matches */
#define CLZ_ODD 6      /* cheap odd lengths, which start at the top byte of the number before */

struct clz_taste {
    struct clz_habits habits;
    /* A shorter match gets no deep steps. In padded tables those are mostly blanks. */
    uint32_t deep_length;
    uint32_t starts[CLZ_MOST_STARTS];
};

/* In the order of the kinds. A small chunk has the taste of a whole one. */
// clang-format off
static CLZ_CONSTANT struct clz_taste clz_tastes[CLZ_KINDS - CLZ_SMALL] = {
    /* binary        */ {{ 24, 48, 0,  0, 32, 258},  0, {CLZ_HALVED, CLZ_FLAT}},
    /* text          */ {{  0,  0, 0,  0, 64, 258},  0, {CLZ_CHEAPER, CLZ_FLAT}},
    /* narrow        */ {{  0,  0, 0,  0, 64, 258},  0, {CLZ_CHEAPER, CLZ_FLAT}},
    /* round         */ {{-48,  0, 0, 48, 64, 258},  0, {CLZ_CHEAPER, CLZ_FLAT, CLZ_ODD, CLZ_DEARER}},
    /* even          */ {{ 24, 48, 0,  0, 32, 258},  0, {CLZ_HALVED, CLZ_FLAT}},
    /* sparse        */ {{  0, 48, 0, 48, 32, 258},  0, {CLZ_HALVED, CLZ_FLAT, CLZ_LITERALS}},
    /* recurring     */ {{  0, 48, 0, 48, 32, 258},  0, {CLZ_CHEAPER, CLZ_FLAT, CLZ_ODD}},
    /* shorts        */ {{-64, 48, 0, 48, 32, 258},  0, {CLZ_HALVED, CLZ_FLAT, CLZ_ODD}},
    /* narrow shorts */ {{-64, 48, 0, 48, 32, 258},  0, {CLZ_HALVED, CLZ_FLAT, CLZ_ODD}},
    /* longs         */ {{ 24, 48, 0, 48, 32, 258},  0, {CLZ_HALVED, CLZ_FLAT, CLZ_ODD}},
    /* words         */ {{ 24, 48, 0, 48, 32, 258},  0, {CLZ_HALVED, CLZ_FLAT, CLZ_ODD, CLZ_DEARER}},
    /* doubles       */ {{ 24, 24, 0, 48, 32, 258},  0, {CLZ_HALVED, CLZ_FLAT, CLZ_ODD, CLZ_CHEAPER}},
    /* records       */ {{  0,  0, 0,  0, 64, 258},  0, {CLZ_CHEAPER, CLZ_FLAT, CLZ_HALVED}},
    /* few           */ {{  0,  0, 6,  0, 64, 258},  0, {CLZ_CHEAPER, CLZ_FLAT}},
    /* scarce        */ {{  0,  0, 6,  0, 64, 258},  0, {CLZ_LITERALS, CLZ_FLAT, CLZ_ODD}},
    /* digits        */ {{  0,  0, 0,  0, 64, 258},  0, {CLZ_CHEAPER, CLZ_FLAT}},
    /* thin          */ {{  0,  0, 6,  0, 64, 258},  0, {CLZ_LITERALS, CLZ_FLAT}},
    /* padded        */ {{  0,  0, 0,  0, 64,  32}, 12, {CLZ_CHEAPER, CLZ_FLAT}},
    /* tiny text     */ {{ 24,  0, 0,  0, 64, 258},  0, {CLZ_CHEAPER, CLZ_FLAT, CLZ_HALVED, CLZ_DEARER}},
    /* tiny          */ {{ 24, 48, 0, 48, 16, 258},  0, {CLZ_HALVED, CLZ_DEARER, CLZ_FLAT, CLZ_LITERALS}},
    /* tiny shorts   */ {{-64, 48, 0, 48, 32, 258},  0, {CLZ_HALVED, CLZ_DEARER, CLZ_ODD, CLZ_LITERALS}},
    /* tiny longs    */ {{  0, 48, 0, 48, 32, 258},  0, {CLZ_HALVED, CLZ_DEARER, CLZ_ODD, CLZ_LITERALS}},
    /* tiny words    */ {{ 24,  0, 0, 48, 32, 258},  0, {CLZ_HALVED, CLZ_DEARER, CLZ_FLAT, CLZ_CHEAPER}},
    /* tiny doubles  */ {{ 24, 48, 0, 48, 32, 258},  0, {CLZ_HALVED, CLZ_DEARER, CLZ_ODD, CLZ_LITERALS}},
};
// clang-format on

CLZ_RULE CLZ_CONSTANT struct clz_taste *clz_taste(uint32_t kind)
{
    return &clz_tastes[kind < CLZ_SMALL ? kind : kind - CLZ_SMALL];
}

/* A kind's habits at one level. A level with starts tries cheap matches by itself. */
CLZ_RULE struct clz_habits clz_habits(CLZ_CONSTANT struct clz_level *level, uint32_t kind)
{
    struct clz_habits habits = clz_taste(kind)->habits;
    habits.patience += (int)level->patience;
    habits.favour = clz_min(habits.favour, level->favour);
    habits.toll = level->starts ? 0 : habits.toll;
    habits.lazy_length = clz_min(habits.lazy_length, level->lazy_length);
    return habits;
}

#endif

/*
 * What each pass of cheapest path does. Passes settle on the nearest parse whose prices agree with
 * it, which may be several percent from the best. So a level may first try unlike starts, for two
 * passes each, and go on from the one that is judged best. Passes count from 0, these included.
 */
#ifndef CLZ_PASSES_H
#define CLZ_PASSES_H

#ifndef __OPENCL_VERSION__
#include "cl/rules.h"
#endif

/* The lazy parse, where a pass is asked for. */
#define CLZ_NO_PASS 0xFFFFU

/* The prices that passes may start from. */
#define CLZ_NO_START 0
#define CLZ_CHEAPER 1  /* those of the best parse so far, with cheaper matches */
#define CLZ_HALVED 2   /* likewise, at half price */
#define CLZ_FLAT 3     /* the same for all literals, and for all lengths and distances */
#define CLZ_LITERALS 4 /* flat, with cheap literals */
#define CLZ_DEARER 5   /* its literals, and dear matches */
#define CLZ_ODD 6      /* cheap odd lengths, which start at the top byte of the number before */

// clang-format off
static CLZ_CONSTANT uint32_t clz_starts[CLZ_KIND_ROWS][CLZ_MOST_STARTS] = {
    [CLZ_BINARY]                   = {CLZ_HALVED, CLZ_FLAT},
    [CLZ_TEXT]                     = {CLZ_CHEAPER, CLZ_FLAT},
    [CLZ_NARROW]                   = {CLZ_CHEAPER, CLZ_FLAT},
    [CLZ_ROUND]                    = {CLZ_CHEAPER, CLZ_FLAT, CLZ_ODD, CLZ_DEARER},
    [CLZ_EVEN]                     = {CLZ_HALVED, CLZ_FLAT},
    [CLZ_SPARSE]                   = {CLZ_HALVED, CLZ_FLAT, CLZ_LITERALS},
    [CLZ_RECURRING]                = {CLZ_CHEAPER, CLZ_FLAT, CLZ_ODD},
    [CLZ_SHORTS]                   = {CLZ_HALVED, CLZ_FLAT, CLZ_ODD},
    [CLZ_NARROW_SHORTS]            = {CLZ_HALVED, CLZ_FLAT, CLZ_ODD},
    [CLZ_LONGS]                    = {CLZ_HALVED, CLZ_FLAT, CLZ_ODD},
    [CLZ_WORDS]                    = {CLZ_HALVED, CLZ_FLAT, CLZ_ODD, CLZ_DEARER},
    [CLZ_DOUBLES]                  = {CLZ_HALVED, CLZ_FLAT, CLZ_ODD, CLZ_CHEAPER},
    [CLZ_RECORDS]                  = {CLZ_CHEAPER, CLZ_FLAT, CLZ_HALVED},
    [CLZ_FEW - CLZ_SMALL]          = {CLZ_CHEAPER, CLZ_FLAT},
    [CLZ_SCARCE - CLZ_SMALL]       = {CLZ_LITERALS, CLZ_FLAT, CLZ_ODD},
    [CLZ_DIGITS - CLZ_SMALL]       = {CLZ_CHEAPER, CLZ_FLAT},
    [CLZ_THIN - CLZ_SMALL]         = {CLZ_LITERALS, CLZ_FLAT},
    [CLZ_PADDED - CLZ_SMALL]       = {CLZ_CHEAPER, CLZ_FLAT},
    [CLZ_TINY_TEXT - CLZ_SMALL]    = {CLZ_CHEAPER, CLZ_FLAT, CLZ_HALVED, CLZ_DEARER},
    [CLZ_TINY - CLZ_SMALL]         = {CLZ_HALVED, CLZ_DEARER, CLZ_FLAT, CLZ_LITERALS},
    [CLZ_TINY_SHORTS - CLZ_SMALL]  = {CLZ_HALVED, CLZ_DEARER, CLZ_ODD, CLZ_LITERALS},
    [CLZ_TINY_LONGS - CLZ_SMALL]   = {CLZ_HALVED, CLZ_DEARER, CLZ_ODD, CLZ_LITERALS},
    [CLZ_TINY_WORDS - CLZ_SMALL]   = {CLZ_HALVED, CLZ_DEARER, CLZ_FLAT, CLZ_CHEAPER},
    [CLZ_TINY_DOUBLES - CLZ_SMALL] = {CLZ_HALVED, CLZ_DEARER, CLZ_ODD, CLZ_LITERALS},
};
// clang-format on

CLZ_RULE uint32_t clz_passes(CLZ_CONSTANT struct clz_level *level)
{
    return 2 * level->starts + level->passes;
}

/* Whether a pass is one of the level's `last`. */
CLZ_RULE bool clz_is_among_last(CLZ_CONSTANT struct clz_level *level, uint32_t pass, uint32_t last)
{
    return pass + last >= clz_passes(level);
}

CLZ_RULE bool clz_ends_start(CLZ_CONSTANT struct clz_level *level, uint32_t pass)
{
    return pass < 2 * level->starts && pass % 2;
}

/* A kind with fewer starts than the level sits the others out. */
CLZ_RULE bool clz_sits_out(CLZ_CONSTANT struct clz_level *level, uint32_t pass, uint32_t kind)
{
    return pass < 2 * level->starts && clz_starts[clz_kind_row(kind)][pass / 2] == CLZ_NO_START;
}

/* The last pass does, and all do for few values, whose codes are far from their entropy. */
CLZ_RULE bool clz_prices_by_code(CLZ_CONSTANT struct clz_level *level, uint32_t pass, uint32_t kind)
{
    return clz_has_few_values(kind) || clz_is_among_last(level, pass, 1);
}

/*
 * Whether the last pass prices by the fixed code, given the sum of clz_fixed_excess. In doubt it
 * does: a parse for the fixed code suits a dynamic one far better than the other way round.
 */
CLZ_RULE bool clz_prices_fixed(CLZ_CONSTANT struct clz_level *level, uint32_t pass, int excess)
{
    return clz_is_among_last(level, pass, 1) && excess < 220 * CLZ_BIT;
}

/* `price` is the symbol's in the best parse so far. Neither it nor the result has extra bits. */
CLZ_RULE uint32_t clz_start_price(uint32_t start, uint32_t symbol, uint32_t price)
{
    const bool literal = symbol < CLZ_MATCH;
    switch (start) {
    case CLZ_CHEAPER:
        return literal ? price : price * 5 / 8;
    case CLZ_HALVED:
        return literal ? price : price / 2;
    case CLZ_DEARER:
        return literal ? price : 6 * CLZ_BIT;
    case CLZ_FLAT:
        return literal ? 4 * CLZ_BIT : 5 * CLZ_BIT;
    case CLZ_LITERALS:
        return literal ? 5 * CLZ_BIT / 2 : 5 * CLZ_BIT;
    default: /* CLZ_ODD: the lengths from 3 to 10 are the symbols from 257 */
        return literal ? 8 * CLZ_BIT : symbol < 265 && symbol % 2 ? 2 * CLZ_BIT : 5 * CLZ_BIT;
    }
}

/*
 * Hurries a start towards its parse. No length or distance is out of reach, and common lengths get
 * cheaper and rare ones dearer: arrays of numbers cost least with very few lengths.
 */
CLZ_RULE uint32_t clz_hurried_price(uint32_t symbol, uint32_t price)
{
    const uint32_t capped = clz_min(price, 8 * CLZ_BIT);
    if (symbol >= CLZ_FIRST_DISTANCE)
        return capped;
    return clz_max(3 * capped / 2, 3 * CLZ_BIT) - 5 * CLZ_BIT / 2;
}

/* What a symbol costs in a pass, given what it did in the last. */
CLZ_RULE uint32_t clz_pass_price(CLZ_CONSTANT struct clz_level *level, uint32_t pass, uint32_t kind,
                                 uint32_t symbol, uint32_t price)
{
    const uint32_t extra = CLZ_BIT * clz_extra_bits(symbol);
    if (!level->starts || pass > 2 * level->starts)
        return price;
    if (pass < 2 * level->starts && pass % 2 == 0)
        return clz_start_price(clz_starts[clz_kind_row(kind)][pass / 2], symbol, price - extra) +
               extra;
    const bool hurried = symbol > CLZ_END_OF_BLOCK && kind != CLZ_TINY_TEXT;
    return hurried ? clz_hurried_price(symbol, price - extra) + extra : price;
}

/*
 * The bits of the symbols from `first` to `end`, with their share of a header. Entropy flatters a
 * symbol that is about half of all or more: it gets a 1-bit code, and the rest share the other.
 */
CLZ_RULE uint32_t clz_alphabet_bits(CLZ_GLOBAL const uint32_t *count, uint32_t first, uint32_t end)
{
    uint64_t sum_n_log_n = 0;
    uint32_t total = 0, most = 0, bits = 0;
    for (uint32_t symbol = first; symbol < end; symbol++) {
        const uint32_t n = count[symbol];
        total += n;
        most = clz_max(most, n);
        sum_n_log_n += clz_n_log_n(n);
        bits += n ? n * clz_extra_bits(symbol) + 3 : 0;
    }
    const uint64_t whole = 5 * most > 2 * total ? ((uint64_t)total << 16) +
                                                      clz_n_log_n(total - most) + clz_n_log_n(most)
                                                : clz_n_log_n(total);
    return bits + (uint32_t)((whole - sum_n_log_n) >> 16);
}

/* What a start is judged by. */
CLZ_RULE uint32_t clz_judged_bits(CLZ_GLOBAL const struct clz_block *block)
{
    return 160 + clz_alphabet_bits(block->count, 0, CLZ_FIRST_DISTANCE) +
           clz_alphabet_bits(block->count, CLZ_FIRST_DISTANCE, CLZ_SYMBOLS);
}

#endif

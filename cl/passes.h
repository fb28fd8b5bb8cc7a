/*
 * What each pass of cheapest path does. Passes settle on the nearest parse whose prices agree with
 * it, which may be several percent from the best. So a level may make several trials, each from
 * prices that are bent another way, and keep the parse that is judged best.
 *
 * Most passes serve only to price the next, or to compare trials, and a sample does nearly as well
 * for that. So in a whole chunk they are sketches, which parse and count only every fourth tile.
 * Their segments are as much shorter, so that a device has as many work-items, and each ends four
 * times as soon.
 */
#ifndef CLZ_PASSES_H
#define CLZ_PASSES_H

#ifndef __OPENCL_VERSION__
#include "cl/rules.h"
#endif

/* The lazy parse, where a pass is asked for. */
#define CLZ_NO_PASS 0xFFFFU

/* How a pass prices symbols, from the blocks before it. First, by entropy: */
#define CLZ_PLAIN 'p'
#define CLZ_AFFORDABLE 'a' /* no symbol is out of reach */
#define CLZ_HURRIED 'h'    /* nor any match; common lengths get cheaper and rare ones dearer */
/* With other prices for matches: */
#define CLZ_CHEAPER 'c'
#define CLZ_HALVED 'v'
#define CLZ_DEARER 'd'
#define CLZ_NEAR 'n'     /* cheap short matches from close by */
#define CLZ_ODD 'o'      /* cheap odd lengths, which start at the top byte of the number before */
#define CLZ_TOPS 't'     /* cheap lengths just below those that take one more extra bit */
#define CLZ_FAR_TOPS 'u' /* and cheap distances, for a parse that has few matches so far */
#define CLZ_BANNED 'b'   /* the commonest lengths are the dearest */
#define CLZ_RUNS 'w'     /* cheap runs of one byte, and cheaper literals to start them */
#define CLZ_EAGER 'e'    /* no length is dear, and literals are */
#define CLZ_SPARING 'q'  /* cheap literals, and only a few lengths that are not dear */
#define CLZ_STEEP 's'    /* far matches are dear and literals are not: lines copy the one before */
#define CLZ_SWAPPED 'm'  /* each length at the price of the cheaper one beside it: out of step */
#define CLZ_SPREAD 'g'   /* the same, unless its own is cheaper still */
#define CLZ_ASTRAY '#'   /* the commonest distances are the dearest */
#define CLZ_WHOLE '4'    /* cheap lengths that are whole words, and dear literals */
/* Whatever the blocks hold: */
#define CLZ_FLAT 'f'
#define CLZ_FLAT_ODD 'i' /* with dear literals and cheap odd lengths */
#define CLZ_LITERALS 'l' /* with cheap literals */
#define CLZ_NEUTRAL 'j'  /* with middling literals, and it tries every length */
#define CLZ_BRIEF '<'    /* the shorter a match, the cheaper */
#define CLZ_BARE '='     /* with cheap matches and the dearest literals */
/* By the code that will be written. At a level that judges, these try every length. */
#define CLZ_CODED 'k'
#define CLZ_POOLED 'y' /* one code for the chunk, since blocks may only differ in their parses */
#define CLZ_RARE 'r'   /* each symbol also pays for its place in the header */
#define CLZ_FIXED 'x'
#define CLZ_LAST 'z' /* coded, or fixed if that is likely to win */

/*
 * The passes of a level that judges, for a whole chunk and for a shorter one. A capital or a sign
 * starts a trial, from the best parse so far. The commonest kinds get the fewest, and the others
 * those that gained most against libdeflate, as far as a slow search leaves time. Many have one
 * long trial from neutral prices through pooled codes, which mostly ends where libdeflate does. All
 * but the last few of a whole chunk's are sketches. A batch waits for each pass that is none, so
 * those plans come in few lengths. Tables and sparse numbers end with one more trial in full: their
 * sketches' coarse blocks may leave parts of the chunk in a worse parse, which costs up to 2.5%. So
 * do lists, since in one that comes round nearly all the cost is in tiles that no sketch takes.
 * Where the fixed code often wins, it is tried last: trials that start from its parse stay near it.
 * Tiny binary data starts plainly, since no other trial may find the parse of its best mood again.
 * Numbers with pitches may be parsed in many ways that each keep to a few symbols, and are up to 9%
 * apart. So their trials start as far from each other as they can.
 */
#define CLZ_GRID_ROW CLZ_KIND_ROWS
#define CLZ_USUAL_PASSES 9
#define CLZ_MOST_PASSES 25
#define CLZ_MOST_SKETCHES 18
#define CLZ_FINAL_PASSES 3
// clang-format off
static CLZ_CONSTANT char clz_plans[CLZ_GRID_ROW + 1][2][CLZ_MOST_PASSES + 1] = {
    [CLZ_BINARY]                   = {"FvIgDhPpZ",                 "FvIgHpzBhOhYkAk"},
    [CLZ_TEXT]                     = {"Ch=hYkPpZ",                 "SpFh=yyJyyHzAk"},
    [CLZ_NARROW]                   = {"ChFhTkSpOhNhDhGhYkPkJyyyk", "ChFhIhAkNkJyyyyOhBhThYkR"},
    [CLZ_ROUND]                    = {"ChFyyyDhUkMhNhBhYkPkJyyyk", "ChJyyyyyDhUkAhkOhWhVyYkK"},
    [CLZ_EVEN]                     = {"VhMhHpPpZ",                 "VhHpzJyyyYk"},
    [CLZ_SPARSE]                   = {"VhFrNrLhOhUhAhkYkrPkJyyyk", "VhSpOhUhAhkJyyyYkKr"},
    [CLZ_RECURRING]                = {"ChFhIhGhDhNhBhOhYkPkK",     "ChFhIhGhkYkR"},
    [CLZ_SHORTS]                   = {"WwIhDyPpZ",                 "WwIhVhJyyHpzTkAk"},
    [CLZ_NARROW_SHORTS]            = {"VhFhIhOhTkAkMkBhYkPkK",     "VhFhIhOhTkAkMkYkK"},
    [CLZ_LONGS]                    = {"VhFhIhNkHpGhDhBhYkPkK",     "VhFhIhHpkDyyyYkK"},
    [CLZ_WORDS]                    = {"VhFhIhJyyyBhNhThYkPkK",     "VhFhIhJyyyVhNhBhYkR"},
    [CLZ_DOUBLES]                  = {"VhFhIhOhMhDhBhEhYkPkK",     "VhIhOhMhJyyyBhEhNhYkR"},
    [CLZ_RECORDS]                  = {"SpGhUpBrJyyyPkK",           "SpChRUpkBrJyyyYk"},
    [CLZ_TABLE]                    = {"OhFhLkNpMhBhTkHpYkPkJyyyk", "OhFhNpHpzJyyyMhThVyYkK"},
    [CLZ_LIST]                     = {"Ch=h<yyJyyMyyBhYkkPk=yyyk", "Sp=yyUyyMyyJyyYkK"},
    [CLZ_FEW - CLZ_SMALL]          = {"ChFhTkCkAkrYkThBhRPkK",     "ChFhTkDyyyAkrYkR"},
    [CLZ_SCARCE - CLZ_SMALL]       = {"QkUkEhJyyyHkKkR",           "UkEhWkJyyyQyMyHkR"},
    [CLZ_DIGITS - CLZ_SMALL]       = {"ChFhOhThAkHkDhEhYkPkDyk",   "ChFhOhThAkHkDhEhVyYkRr"},
    [CLZ_THIN - CLZ_SMALL]         = {"FhTkBkKrR",                 "FhTkDyyCyHrKr"},
    [CLZ_PADDED - CLZ_SMALL]       = {"ChFhHpPpZ",                 "ChHpz"},
    [CLZ_TINY_FEW - CLZ_SMALL]     = {"",                          "LhFhDhHhTkHkrOhCrXR"},
    [CLZ_TINY_TEXT - CLZ_SMALL]    = {"",                          "CpFhJyyyNhGpVkPpzR"},
    [CLZ_TINY_TABLE - CLZ_SMALL]   = {"",                          "FhVpJyyyNhGpMkCyDhkSpPpzR"},
    [CLZ_TINY_LIST - CLZ_SMALL]    = {"",                          "CpFhJyyyNhGpVkPpzR"},
    [CLZ_TINY - CLZ_SMALL]         = {"",                          "PhLhJyyyWkRCrMkEhOyVyHpkX"},
    [CLZ_TINY_SHORTS - CLZ_SMALL]  = {"",                          "DhIhFyyyHpkCkXWkGhkR"},
    [CLZ_TINY_LONGS - CLZ_SMALL]   = {"",                          "VhDhIhLkCkWyHpkXTkR"},
    [CLZ_TINY_WORDS - CLZ_SMALL]   = {"",                          "VhDhFhDyyyCkNhAkXR"},
    [CLZ_TINY_DOUBLES - CLZ_SMALL] = {"",                          "VhDhIhLhAhAkXPr"},
    [CLZ_SCRAP - CLZ_SMALL]        = {"",                          "VhDhFhLhHpkXR"},
    [CLZ_GRID_ROW]                 = {"Hy<y#yJyyMyBy4yyYkPkK",     "PyDyy<yy#yyJyy4yy=hyYkZR"},
};
// clang-format on

/* Monotonous text is a table of records, and whatever has a stride holds numbers. */
CLZ_RULE uint32_t clz_plan_row(uint32_t kind, uint32_t long_key, uint32_t stride, bool pitched)
{
    const uint32_t row = clz_kind_row(kind);
    const bool text = row == CLZ_TEXT || row == CLZ_TABLE;
    if ((text || kind == CLZ_PADDED) && clz_is_monotonous(long_key))
        return CLZ_RECORDS;
    if (text && stride)
        return CLZ_NARROW;
    const bool words = row == CLZ_WORDS || (row == CLZ_BINARY && stride);
    const bool tiny = kind == CLZ_TINY || (kind >= CLZ_TINY_LONGS && kind <= CLZ_TINY_DOUBLES);
    if (pitched && (words || tiny || row == CLZ_LONGS || clz_holds_doubles(kind)))
        return CLZ_GRID_ROW;
    return words ? CLZ_WORDS : row;
}

/*
 * A sketch whose horizon is nearer than its matches are long ranks trials wrongly, by up to 4%. The
 * commonest kinds have no time for a whole one, and nor have those of few values. A counter's high
 * bytes drift, so records get finer blocks, at the levels whose own are coarse.
 */
CLZ_RULE struct clz_plan clz_plan(CLZ_CONSTANT struct clz_level *level, uint32_t kind,
                                  uint32_t long_key, uint32_t stride, bool pitched, uint32_t length)
{
    const bool whole = level->judges && length == CLZ_CHUNK_BYTES;
    struct clz_plan plan = {clz_plan_row(kind, long_key, stride, pitched), level->passes, 0, 0, 0};
    while (level->judges && clz_plans[plan.row][!whole][plan.passes])
        plan.passes++;
    plan.sketches = whole ? clz_min(plan.passes - CLZ_FINAL_PASSES, CLZ_MOST_SKETCHES) : 0;
    const bool long_matches =
        long_key && plan.passes > CLZ_USUAL_PASSES && !clz_has_few_values(kind);
    plan.horizon = CLZ_HORIZON / (long_matches ? 1 : CLZ_SKETCH_SCALE);
    plan.grain = stride && !level->passes ? level->grain / 2 : level->grain;
    return plan;
}

/* The most that any chunk makes. */
CLZ_RULE uint32_t clz_passes(CLZ_CONSTANT struct clz_level *level)
{
    return level->judges ? CLZ_MOST_PASSES : level->passes;
}

/* As many as a whole chunk of the commonest kinds makes. */
CLZ_RULE uint32_t clz_usual_passes(CLZ_CONSTANT struct clz_level *level)
{
    return level->judges ? CLZ_USUAL_PASSES : level->passes;
}

CLZ_RULE uint32_t clz_next_pass(uint32_t pass)
{
    return pass == CLZ_NO_PASS ? 0 : pass + 1;
}

CLZ_RULE uint32_t clz_scale(struct clz_plan plan, uint32_t pass)
{
    return pass < plan.sketches ? CLZ_SKETCH_SCALE : 1;
}

/* From a segment's start to its horizon. */
CLZ_RULE uint32_t clz_path_span(struct clz_plan plan, uint32_t scale)
{
    return CLZ_SEGMENT / scale + (scale > 1 ? plan.horizon : CLZ_HORIZON);
}

/* A sketch takes the middle tiles, since a file's first has its header and no window. */
CLZ_RULE uint32_t clz_first_tile(uint32_t scale)
{
    return scale / 2;
}

CLZ_RULE bool clz_is_parsed(uint32_t position, uint32_t scale)
{
    return (position / CLZ_TILE & (scale - 1)) == clz_first_tile(scale);
}

/* A pass's letter, or 0 once the plan is done. */
CLZ_RULE uint32_t clz_planned(CLZ_CONSTANT struct clz_level *level, struct clz_plan plan,
                              uint32_t pass)
{
    if (pass >= plan.passes)
        return 0;
    if (level->judges)
        return (uint32_t)clz_plans[plan.row][!plan.sketches][pass];
    return pass + 1 < plan.passes ? CLZ_PLAIN : CLZ_LAST;
}

CLZ_RULE bool clz_ends_trial(CLZ_CONSTANT struct clz_level *level, struct clz_plan plan,
                             uint32_t pass)
{
    return level->judges && pass < plan.passes && clz_planned(level, plan, pass + 1) < 'a';
}

/* The first trial has two passes, and no rival. So has the first after the sketches. */
CLZ_RULE bool clz_is_unrivalled(struct clz_plan plan, uint32_t pass)
{
    return pass == 1 || pass == plan.sketches + 1;
}

CLZ_RULE uint32_t clz_pricing(CLZ_CONSTANT struct clz_level *level, struct clz_plan plan,
                              uint32_t pass)
{
    return clz_planned(level, plan, pass) | ('a' - 'A');
}

CLZ_RULE bool clz_fits_code(uint32_t pricing)
{
    return pricing == CLZ_CODED || pricing == CLZ_POOLED || pricing == CLZ_RARE ||
           pricing == CLZ_FIXED || pricing == CLZ_LAST;
}

/* For the blocks after one parse. A sketch has one for each of its tiles. */
CLZ_RULE uint32_t clz_grain_after(struct clz_plan plan, uint32_t pass)
{
    return pass < plan.sketches ? CLZ_SKETCH_SCALE * CLZ_TILE / CLZ_PIECE : plan.grain;
}

/* With few values all passes do, since their codes are far from their entropy. */
CLZ_RULE bool clz_prices_by_code(uint32_t pricing, uint32_t kind)
{
    return clz_has_few_values(kind) || clz_fits_code(pricing);
}

CLZ_RULE bool clz_tries_every_length(CLZ_CONSTANT struct clz_level *level, struct clz_plan plan,
                                     uint32_t pass)
{
    const uint32_t pricing = clz_pricing(level, plan, pass);
    return level->judges && (clz_fits_code(pricing) || pricing == CLZ_NEUTRAL);
}

/*
 * Takes the sum of clz_fixed_excess. In doubt the last pass prices by the fixed code: a parse for
 * that suits a dynamic one far better than the other way round.
 */
CLZ_RULE bool clz_prices_fixed(uint32_t pricing, int excess)
{
    return pricing == CLZ_FIXED || (pricing == CLZ_LAST && excess < 190 * CLZ_BIT);
}

#define CLZ_AFFORDABLE_PRICE (8 * CLZ_BIT)

CLZ_RULE uint32_t clz_within_reach(uint32_t symbol)
{
    return CLZ_AFFORDABLE_PRICE + CLZ_BIT * clz_extra_bits(symbol);
}

CLZ_RULE uint32_t clz_stride_symbol(uint32_t stride)
{
    return clz_distance_index(clz_match_token(CLZ_MIN_MATCH, clz_max(stride, 1)));
}

/*
 * The most that a symbol costs in a pass. In records, a length or a distance that the lazy parse
 * never used may suit a whole field, so a level without trials first keeps them all within reach.
 * If nearly all of a block's `matches` are `near` ones, at the stride's symbol, half the code is
 * free for other distances. That gains up to 6% on a column of counters.
 */
CLZ_RULE uint32_t clz_dearest(CLZ_CONSTANT struct clz_level *level, uint32_t pass, uint32_t stride,
                              uint32_t near, uint32_t matches, uint32_t symbol)
{
    if (!stride || pass || level->judges || symbol < CLZ_MATCH)
        return ~0U;
    const bool roomy = symbol >= CLZ_FIRST_DISTANCE && 10 * near > 9 * matches;
    return roomy ? CLZ_BIT * (3 + clz_extra_bits(symbol)) : clz_within_reach(symbol);
}

/* For a length or a distance. Neither `price` nor the result has extra bits. */
CLZ_RULE uint32_t clz_bent_match_price(uint32_t pricing, uint32_t symbol, uint32_t price)
{
    const uint32_t affordable = clz_min(price, CLZ_AFFORDABLE_PRICE);
    const bool distance = symbol >= CLZ_FIRST_DISTANCE;
    const bool odd = symbol < 265 && symbol % 2; /* lengths 3 to 10 are the symbols from 257 */
    const bool top = symbol >= 264 && symbol % 4 == 0;
    const bool words = symbol == 258 || symbol == 262 || symbol == 265 || symbol == 267;
    const bool common = price < 5 * CLZ_BIT / 2;
    switch (pricing) {
    case CLZ_HURRIED: /* arrays of numbers cost least with very few lengths */
        return distance ? affordable : clz_max(3 * affordable / 2, 3 * CLZ_BIT) - 5 * CLZ_BIT / 2;
    case CLZ_CHEAPER:
        return price * 5 / 8;
    case CLZ_HALVED:
        return price / 2;
    case CLZ_DEARER:
        return 6 * CLZ_BIT;
    case CLZ_NEAR:
        return distance ? CLZ_BIT + CLZ_BIT / 2 * clz_extra_bits(symbol)
                        : (symbol < 259 ? 2 : 5) * CLZ_BIT;
    case CLZ_STEEP:
        return (distance ? 2 * clz_extra_bits(symbol) : 4) * CLZ_BIT;
    case CLZ_ODD:
        return distance ? affordable : (odd ? 2 : 5) * CLZ_BIT;
    case CLZ_TOPS:
        return distance ? affordable : (top ? 2 : 6) * CLZ_BIT;
    case CLZ_FAR_TOPS:
        return (distance ? 4 : top ? 2 : 6) * CLZ_BIT;
    case CLZ_BANNED:
        if (distance)
            return affordable;
        return common ? 7 * CLZ_BIT : affordable / 2;
    case CLZ_ASTRAY:
        if (!distance)
            return affordable;
        return common ? 6 * CLZ_BIT : affordable / 2;
    case CLZ_WHOLE:
        return distance ? clz_min(price, 4 * CLZ_BIT) : (words ? 1 : 6) * CLZ_BIT;
    case CLZ_BRIEF:
        return (distance ? 3 : 1 + clz_min(symbol - 257, 8) / 2) * CLZ_BIT;
    case CLZ_BARE:
        return 3 * CLZ_BIT;
    case CLZ_RUNS:
        return symbol == CLZ_FIRST_DISTANCE ? 0 : affordable + distance * CLZ_BIT;
    case CLZ_EAGER:
        return distance ? affordable : clz_min(price, 3 * CLZ_BIT);
    case CLZ_SPARING: /* lengths 10 and 15 to 18, about where a match of two or three values pays */
        if (distance)
            return affordable;
        return (symbol == 264 || symbol == 267 || symbol == 268 ? 3 : 8) * CLZ_BIT;
    case CLZ_FLAT_ODD:
        return (odd ? 2 : 5) * CLZ_BIT;
    case CLZ_FLAT:
    case CLZ_LITERALS:
    case CLZ_NEUTRAL:
        return 5 * CLZ_BIT;
    default:
        return price;
    }
}

/* For a length or a distance, and without extra bits. */
CLZ_RULE uint32_t clz_borrowed_price(uint32_t pricing, uint32_t symbol,
                                     CLZ_LOCAL const uint16_t *plain)
{
    const bool distance = symbol >= CLZ_FIRST_DISTANCE;
    uint32_t least = CLZ_AFFORDABLE_PRICE;
    for (uint32_t other = symbol - 1; other <= symbol + 1; other++) {
        const bool is_length = other > CLZ_END_OF_BLOCK && other < CLZ_LITLEN_SYMBOLS;
        if (other == symbol ? distance || pricing == CLZ_SPREAD : is_length)
            least = clz_min(least, plain[other] - CLZ_BIT * clz_extra_bits(other));
    }
    return least;
}

/* What a symbol costs in a pass, given its count and all prices in the block before. */
CLZ_RULE uint32_t clz_pass_price(uint32_t pricing, uint32_t symbol, uint32_t count,
                                 CLZ_LOCAL const uint16_t *plain)
{
    const uint32_t price = plain[symbol], extra = CLZ_BIT * clz_extra_bits(symbol);
    if (pricing == CLZ_AFFORDABLE)
        return clz_min(price, clz_within_reach(symbol));
    if (pricing == CLZ_RARE)
        return clz_min(price + 6 * CLZ_BIT / clz_max(count, 1), 15 * CLZ_BIT + extra);
    if (symbol >= CLZ_MATCH && (pricing == CLZ_SWAPPED || pricing == CLZ_SPREAD))
        return clz_borrowed_price(pricing, symbol, plain) + extra;
    if (symbol >= CLZ_MATCH)
        return clz_bent_match_price(pricing, symbol, price - extra) + extra;
    switch (pricing) {
    case CLZ_RUNS:
        return price * 3 / 4;
    case CLZ_EAGER:
        return price + 2 * CLZ_BIT;
    case CLZ_SPARING:
        return clz_max(price / 2, CLZ_BIT);
    case CLZ_STEEP:
        return clz_min(price, 4 * CLZ_BIT);
    case CLZ_FLAT:
        return 4 * CLZ_BIT;
    case CLZ_FLAT_ODD:
    case CLZ_WHOLE:
        return 8 * CLZ_BIT;
    case CLZ_ASTRAY:
        return clz_min(price, CLZ_AFFORDABLE_PRICE);
    case CLZ_BRIEF:
        return 7 * CLZ_BIT;
    case CLZ_BARE:
        return 10 * CLZ_BIT;
    case CLZ_LITERALS:
        return 5 * CLZ_BIT / 2;
    case CLZ_NEUTRAL:
        return 6 * CLZ_BIT;
    default:
        return price;
    }
}

/* ---- The judge: entropy flatters few values, so it weighs each block in its real code ---- */

/*
 * Sums over a block's symbols. The first count the items of its header, but for
 * repeats of a length. The last two are its bits in either code, less those items.
 */
#define CLZ_DYNAMIC_BITS 19
#define CLZ_FIXED_BITS 20
#define CLZ_WEIGHTS 21

/* What a symbol that is used adds to the sums, beside an item for its length. */
struct clz_weight {
    uint32_t gap_item, gap_items; /* for the unused symbols before it */
    uint32_t dynamic_bits, fixed_bits;
};

CLZ_RULE struct clz_weight clz_weight(CLZ_GLOBAL const uint32_t *count, uint32_t symbol,
                                      uint32_t code_bits)
{
    const uint32_t first = symbol >= CLZ_FIRST_DISTANCE ? CLZ_FIRST_DISTANCE
                           : symbol >= CLZ_MATCH        ? CLZ_END_OF_BLOCK + 1
                                                        : 0;
    uint32_t gap = 0;
    while (gap < 11 && symbol - gap > first && !count[symbol - gap - 1])
        gap++;
    const bool repeats = gap >= 3;
    const uint32_t repeat_item = gap < 11 ? CLZ_FEW_ZEROS : CLZ_MANY_ZEROS;
    const uint32_t repeat_bits = gap < 11 ? 3 : 7;
    const struct clz_weight weight = {
        repeats ? repeat_item : 0,
        repeats ? 1 : gap,
        count[symbol] * (code_bits + clz_extra_bits(symbol)) + (repeats ? repeat_bits : 0),
        count[symbol] * clz_fixed_price(symbol) / CLZ_BIT,
    };
    return weight;
}

/* A header's fixed part and the end of the block take about 80 bits more than the fixed code's. */
CLZ_RULE uint32_t clz_weighed_bits(CLZ_LOCAL const uint32_t *sum)
{
    uint64_t sum_n_log_n = 0;
    uint32_t items = 0;
    for (uint32_t item = 0; item <= CLZ_MANY_ZEROS; item++) {
        items += sum[item];
        sum_n_log_n += clz_n_log_n(sum[item]);
    }
    const uint32_t header = 80 + (uint32_t)((clz_n_log_n(items) - sum_n_log_n) >> 16);
    return clz_min(header + sum[CLZ_DYNAMIC_BITS], sum[CLZ_FIXED_BITS]);
}

#endif

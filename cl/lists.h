/*
 * Lists whose lines each have a name twice, as links, macros and entities do. The second time it
 * has a match in its own line, which takes a few bits. A byte later there is often a longer one far
 * back, where another name ended alike, but all that it adds is what every line has anyway. So such
 * text needs short keys and a walk that does not yield, which would only slow other text down.
 */
#ifndef CLZ_LISTS_H
#define CLZ_LISTS_H

#ifndef __OPENCL_VERSION__
#include "cl/strides.h"
#endif

/* Each sample of the beats looks as far for the end of its line, and for its own four bytes. */
#define CLZ_NOT_FOUND 255

CLZ_RULE bool clz_recurs(CLZ_GLOBAL const uint8_t *sample, CLZ_GLOBAL const uint8_t *later)
{
    return clz_beats(sample, later) & (sample[3] == later[3]);
}

/* In JSON and CSS without white space, a brace is all that ends an entry. */
CLZ_RULE bool clz_ends_line(uint8_t byte)
{
    return (byte == '\n') | (byte == '}');
}

/* Takes the distance to the first of each. A repeat that overlaps the sample is only a run. */
CLZ_RULE bool clz_stutters(uint32_t repeat, uint32_t line_end)
{
    return repeat >= 4 && repeat < line_end && line_end != CLZ_NOT_FOUND;
}

/*
 * In prose, source code and XML, up to 20 samples stutter, but only a whole chunk of those need be
 * spared the slower search. More do by chance in short reads of DNA, and where letters have several
 * bytes. In a table of numbers it is the numbers that come again.
 */
CLZ_RULE uint32_t clz_list_kind(uint32_t kind, struct clz_mix mix, uint32_t stutters)
{
    const uint32_t row = clz_kind_row(kind);
    const bool by_chance = mix.halves < 18 || 4 * mix.high >= CLZ_KIND_SAMPLES;
    if (stutters < (kind < CLZ_SMALL ? 21 : 16) || by_chance)
        return kind;
    const bool named = (row == CLZ_TABLE || row == CLZ_NARROW) && mix.letters > 3 * mix.numerals;
    if (row == CLZ_TEXT || row == CLZ_RECORDS || named)
        return kind - row + CLZ_LIST;
    return kind == CLZ_TINY_TEXT ? CLZ_TINY_LIST : kind;
}

#endif

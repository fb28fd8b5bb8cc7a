/*
 * Lists whose lines each have a name twice, as links, macros and entities do. The second time it
 * has a match in its own line, which takes a few bits. A byte later there is often a longer one far
 * back, where another name ended alike, but all that it adds is what every line has anyway. So such
 * text needs short keys, a search that keeps near and a wary walk, which would slow other text.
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
 * Whether a chunk's stutters count. They come by chance in short reads of DNA, and where letters
 * have several bytes. In a table of numbers it is the numbers that come again.
 */
CLZ_RULE bool clz_may_list_names(uint32_t kind, struct clz_mix mix)
{
    const uint32_t row = clz_kind_row(kind);
    const bool by_chance = mix.halves < 18 || 4 * mix.high >= CLZ_KIND_SAMPLES;
    const bool named = (row == CLZ_TABLE || row == CLZ_NARROW) && mix.letters > 3 * mix.numerals;
    return !by_chance && (row == CLZ_TEXT || row == CLZ_RECORDS || kind == CLZ_TINY_TEXT || named);
}

/*
 * The stutters that make a list. A chunk of XML seldom has over 20. If one in 300 were taken for a
 * list, its further trials would slow a level that judges by 5%, since a batch waits for them. Text
 * with a stride mostly makes as many anyway.
 */
CLZ_RULE uint32_t clz_least_stutters(CLZ_CONSTANT struct clz_level *level, uint32_t kind,
                                     uint32_t stride)
{
    return kind >= CLZ_SMALL ? 16 : level->judges && !stride ? 26 : 21;
}

/*
 * How nearsighted a list's search is, at `most`. With fewer stutters, more of its lines is other
 * text, whose longer matches pay however far they are.
 */
CLZ_RULE uint32_t clz_list_nearsightedness(uint32_t stutters, uint32_t most)
{
    return clz_min(stutters * 2 / 5, most);
}

#endif

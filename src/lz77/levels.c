#include "lz77/levels.h"

// clang-format off
/* How deep to search each key's chain in binary, text, narrow and tiny chunks, for each set of
 * keys. Small chunks are searched `x` times as deep, but for narrow ones under two keys, whose
 * crowded chains make depth dear. */
#define ONE(x, b, t, n)  {{3}, {(x) * (b)}}, {{5}, {(x) * (t)}}, {{6}, {(x) * (n)}}
#define ONE_KEY(b, t, n, tiny)  1, {ONE(1, b, t, n), ONE(2, b, t, n), {{3}, {tiny}}}

#define TWO(x, b3, b5, t4, t7, n5, n12)                                                            \
    {{3, 5}, {(x) * (b3), (x) * (b5)}}, {{4, 7}, {(x) * (t4), (x) * (t7)}},                        \
    {{5, 12}, {(n5) + (x) - 1, (n12) + 3 * ((x) - 1)}}
#define TWO_KEYS(tiny3, tiny5, ...)                                                                \
    2, {TWO(1, __VA_ARGS__), TWO(2, __VA_ARGS__), {{3, 5}, {tiny3, tiny5}}}

#define FOUR(x, d3, d4, d7, d16, n16)                                                              \
    {{3, 4, 7, 16}, {(x) * (d3), (x) * (d4), (x) * (d7), (x) * (d16)}},                            \
    {{3, 4, 7, 16}, {(x) * (d3), (x) * (d4), (x) * (d7), (x) * (d16)}},                            \
    {{3, 4, 7, 16}, {1, (x) * (d4), (x) * (d7), (x) * (n16)}}
#define FOUR_KEYS(d3, d4, d7, d16, n16)                                                            \
    4, {FOUR(1, d3, d4, d7, d16, n16), FOUR(2, d3, d4, d7, d16, n16),                              \
        {{3, 4, 7, 16}, {2 * (d3), 2 * (d4), 2 * (d7), 2 * (n16)}}}

static const struct clz_level levels[] = {
    /*        binary text narrow tiny          nice lazy  passes coded full  grain */
    {ONE_KEY(     2,   2,     2,   8),           32,   0,      0,    0,   0,     8},
    {ONE_KEY(     3,   2,     2,  12),           32,  16,      0,    0,   0,     8},
    {ONE_KEY(     6,   4,     4,  32),           64,  32,      0,    0,   0,     8},
    /*        tiny    binary  text   narrow */
    {TWO_KEYS(4, 16,  1,  4,  2, 4,  2,  4),     64,  32,      0,    0,   0,     4},
    {TWO_KEYS(4, 24,  2,  6,  3, 6,  3,  6),    128,  64,      0,    0,   0,     4},
    {TWO_KEYS(8, 48,  2, 10,  4, 9,  5, 10),    258,  64,      0,    0,   0,     4},
    /*         3   4   7   16  16 if narrow */
    {FOUR_KEYS(1,  2,  3,   4,    6),           128,  64,      1,    1,   0,     2},
    {FOUR_KEYS(1,  2,  4,   8,   10),           258,  64,      1,    1,   0,     2},
    {FOUR_KEYS(1,  3,  4,  12,   16),           258,  64,      1,    1,   0,     2},
    {FOUR_KEYS(2,  8,  8,  32,   48),           258,  64,      2,    1,   0,     1},
    {FOUR_KEYS(4, 16, 16,  64,   96),           258,  64,      3,    2,   1,     1},
    {FOUR_KEYS(16, 48, 48, 192, 512),           258,  64,      6,    3,   1,     1},
};
// clang-format on

const struct clz_level *clz_level(int level)
{
    return &levels[level - 1];
}

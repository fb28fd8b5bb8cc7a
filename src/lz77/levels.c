/*
 * The depths are the least at which each level is no larger than gzip's, give or take 1%, on a mix
 * of prose, source code, logs, tables, executables, genomics, images, sound and numeric arrays.
 */
#include "lz77/levels.h"

// clang-format off
/* Each macro takes depths, and gives the keys and the chains for every kind of chunk. A small
 * chunk is searched deeper, and a scarce one only so deep that it is no cliff. */
#define SAME(depth) (depth)
#define MORE(depth) ((depth) * 3 / 2)
#define DOUBLE(depth) ((depth) * 2)
#define TRIPLE(depth) ((depth) * 3)
#define BOTH_NARROW(...) __VA_ARGS__, __VA_ARGS__
#define BOTH_TINY(...) [CLZ_TINY] = __VA_ARGS__, [CLZ_TINY_TEXT] = __VA_ARGS__

#define ONE(f, b, t, n, e)                                                                         \
    {{3}, {f(b)}}, {{5}, {f(t)}}, {{6}, {f(n)}}, {{5}, {f(e)}}, {{3}, {f(e)}}, {{5}, {f(b)}}
#define ONE_KEY(tiny, b, t, n, e)                                                                  \
    1, {ONE(SAME, b, t, n, e), ONE(MORE, b, t, n, e), BOTH_TINY({{3}, {tiny}}),                    \
        [CLZ_FEW] = {{6}, {n}}, [CLZ_SCARCE] = {{9}, {2}}, [CLZ_DIGITS] = {{4}, {b}}}

#define TWO(f, b3, b5, t4, t7, n5, n12, e4)                                                        \
    {{3, 5}, {f(b3), f(b5)}}, {{4, 7}, {f(t4), f(t7)}}, BOTH_NARROW({{5, 12}, {f(n5), f(n12)}}),   \
        {{3, 4}, {2, f(e4)}}, {{3, 6}, {f(b3), f(e4)}}
#define TWO_KEYS(tiny3, tiny5, b3, b5, t4, t7, n5, n12, e4)                                        \
    2, {TWO(SAME, b3, b5, t4, t7, n5, n12, e4), TWO(DOUBLE, b3, b5, t4, t7, n5, n12, e4),          \
        BOTH_TINY({{3, 5}, {tiny3, tiny5}}), [CLZ_FEW] = {{6, 12}, {n5, n12}},                     \
        [CLZ_SCARCE] = {{9, 14}, {3, n12}}, [CLZ_DIGITS] = {{4, 8}, {t4, t7}}}

#define THREE(f, d0, d1, d2, n16)                                                                  \
    {{3, 4, 6}, {f(d0), f(d1), f(d2)}}, {{4, 7, 16}, {f(d0), f(d1), f(d2)}},                       \
        BOTH_NARROW({{4, 7, 16}, {1, f(d1), f(n16)}}), {{3, 4, 8}, {f(d0), f(d1), f(d2)}},         \
        {{3, 6, 12}, {f(d0), f(d1), f(d2)}}
#define THREE_KEYS(tiny3, tiny4, tiny8, d0, d1, d2, n16)                                           \
    3, {THREE(SAME, d0, d1, d2, n16), THREE(MORE, d0, d1, d2, n16),                                \
        BOTH_TINY({{3, 4, 8}, {tiny3, tiny4, tiny8}}), [CLZ_FEW] = {{4, 7, 16}, {1, d1, n16}},     \
        [CLZ_SCARCE] = {{7, 14, CLZ_LONG_KEY}, {3, 6, 5}},                                         \
        [CLZ_DIGITS] = {{4, 7, 16}, {d0, d1, d2}}}

#define WIDE(f, d3, d4, d7, d16) {{3, 4, 7, 16}, {f(d3), f(d4), f(d7), f(d16)}}
#define FOUR(f, d3, d4, d7, d16, n16)                                                              \
    {{3, 4, 6, 12}, {f(d3), f(d4), f(d7), f(d16)}}, WIDE(f, d3, d4, d7, d16),                      \
        WIDE(f, 1, d4, d7, n16), WIDE(f, 1, d4, n16, n16), WIDE(f, d3, d4, d7, d16),               \
        {{3, 7, 11, CLZ_LONG_KEY}, {f(d3), f(d4), f(d16), f(d16)}}
#define FOUR_KEYS(d3, d4, d7, d16, n16, few4, few6, few10, few16)                                  \
    4, {FOUR(SAME, d3, d4, d7, d16, n16), FOUR(MORE, d3, d4, d7, d16, n16),                        \
        BOTH_TINY({{3, 4, 8, 16}, {TRIPLE(d3), TRIPLE(d4), TRIPLE(d7) + 32, TRIPLE(n16)}}),        \
        [CLZ_FEW] = {{4, 6, 10, 16}, {few4, few6, few10, few16}},                                  \
        [CLZ_SCARCE] = {{4, 8, 16, CLZ_LONG_KEY}, {few4, few10, (few16) * 2 / 3, few16}},          \
        [CLZ_DIGITS] = {{4, 6, 10, 16}, {few4, few6, few10, few16}}}

static const struct clz_level levels[] = {
    /*        tiny  binary    text  narrow even     then the rest of struct clz_level */
    {ONE_KEY(   12,      2,      2,      2,   4),      12,  0,  64,  4,  0, 48, 0, 0, 0, 0, 8},
    {ONE_KEY(   16,      4,      3,      3,   6),      12, 12,  64, 16,  0, 48, 0, 0, 0, 0, 8},
    {ONE_KEY(   32,      8,      4,      4,  10),       8, 16,  64, 24,  0, 48, 0, 0, 0, 0, 8},
    {TWO_KEYS( 8,  32,  2,  3,  2,  3,  2, 2,   4),     5, 16,  64, 64,  0, 32, 0, 0, 0, 0, 4},
    {TWO_KEYS(16,  64,  2,  4,  2,  4,  2, 3,   6),     5, 20, 128, 64,  0, 32, 0, 0, 0, 0, 4},
    {TWO_KEYS(32, 128,  2,  6,  2,  6,  3, 3,  10),     5, 40, 128, 64,  0, 32, 0, 0, 0, 0, 4},
    {TWO_KEYS(32, 128,  2,  4,  3,  4,  2, 3,   6),     5, 24, 258, 64, 16, 32, 1, 0, 0, 0, 4},
    /*            tiny       others   narrow */
    {THREE_KEYS(4, 16, 64,   2, 4, 4,   5),             5, 48, 258, 64, 16, 32, 1, 0, 0, 0, 2},
    /*           most kinds    narrow  few values */
    {FOUR_KEYS( 1,  4,  5,   8,  12,  1,  2,  3,  12),  5, 48, 258, 64, 16, 32, 1, 0, 0, 1, 2},
    {FOUR_KEYS( 2,  8,  8,  24,  32,  2,  6,  6,  16), 16, 48, 258, 64, 16,  0, 2, 0, 0, 1, 1},
    {FOUR_KEYS( 4, 16, 16,  48,  64,  4, 12, 12,  28), 16, 48, 258, 64, 16,  0, 3, 1, 0, 1, 1},
    {FOUR_KEYS(24, 64, 64, 192, 512,  8, 16, 32, 104), 16,  0, 258, 64, 48,  0, 7, 1, 1, 1, 1},
};
// clang-format on

const struct clz_level *clz_level(int level)
{
    return &levels[level - 1];
}

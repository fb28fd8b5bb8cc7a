/*
 * The depths are the least at which each level is no larger than gzip's, give or take 1%, on a mix
 * of prose, source code, logs, tables, executables, genomics, images, sound and numeric arrays.
 */
#include "lz77/levels.h"

// clang-format off
/* Each macro takes depths, and gives the keys and the chains for every kind of chunk. A small
 * chunk is searched half as deep again, and a scarce one only so deep that it is no cliff. */
#define SAME(depth) (depth)
#define MORE(depth) ((depth) * 3 / 2)
#define BOTH_TINY(...) [CLZ_TINY] = __VA_ARGS__, [CLZ_TINY_BINARY] = __VA_ARGS__

#define ONE(f, b, t, n) {{3}, {f(b)}}, {{5}, {f(t)}}, {{6}, {f(n)}}
#define ONE_KEY(tiny, b, t, n, records_key, records)                                               \
    1, {ONE(SAME, b, t, n), ONE(MORE, b, t, n), BOTH_TINY({{3}, {tiny}}),                          \
        [CLZ_RECORDS] = {{records_key}, {records}},                                                \
        [CLZ_FEW] = {{6}, {n}}, [CLZ_SCARCE] = {{12}, {2}}}

#define TWO(f, b3, b4, t4, t8, n5, n12)                                                            \
    {{3, 4}, {f(b3), f(b4)}}, {{4, 8}, {f(t4), f(t8)}}, {{5, 12}, {f(n5), f(n12)}}
#define TWO_KEYS(tiny3, tiny5, b3, b4, t4, t8, n5, n12)                                            \
    2, {TWO(SAME, b3, b4, t4, t8, n5, n12), TWO(MORE, b3, b4, t4, t8, n5, n12),                    \
        BOTH_TINY({{3, 5}, {tiny3, tiny5}}), [CLZ_RECORDS] = {{3, 5}, {b3, b4}},                   \
        [CLZ_FEW] = {{6, 12}, {n5, n12}}, [CLZ_SCARCE] = {{8, 12}, {1, n12}}}

#define THREE(f, d0, d1, d2, n16)                                                                  \
    {{3, 4, 8}, {f(d0), f(d1), f(d2)}}, {{4, 7, 16}, {f(d0), f(d1), f(d2)}},                       \
        {{4, 7, 16}, {1, f(d1), f(n16)}}
#define THREE_KEYS(tiny3, tiny4, tiny8, d0, d1, d2, n16)                                           \
    3, {THREE(SAME, d0, d1, d2, n16), THREE(MORE, d0, d1, d2, n16),                                \
        BOTH_TINY({{3, 4, 8}, {tiny3, tiny4, tiny8}}), [CLZ_RECORDS] = {{3, 5, 12}, {d0, d1, d2}}, \
        [CLZ_FEW] = {{4, 7, 16}, {1, d1, n16}}, [CLZ_SCARCE] = {{6, 10, 16}, {2, 4, 6}}}

#define WIDE(f, d3, d4, d7, d16) {{3, 4, 7, 16}, {f(d3), f(d4), f(d7), f(d16)}}
#define FOUR(f, d3, d4, d7, d16, n16)                                                              \
    WIDE(f, d3, d4, d7, d16), WIDE(f, d3, d4, d7, d16), WIDE(f, 1, d4, d7, n16)
#define FOUR_KEYS(d3, d4, d7, d16, n16, ...)                                                       \
    4, {FOUR(SAME, d3, d4, d7, d16, n16), FOUR(MORE, d3, d4, d7, d16, n16),                        \
        BOTH_TINY(WIDE(MORE, d3, d4, d7, n16)), [CLZ_RECORDS] = WIDE(SAME, d3, d4, d7, d16),       \
        [CLZ_FEW] = {{4, 6, 10, 16}, {__VA_ARGS__}}, [CLZ_SCARCE] = {{4, 6, 10, 16}, {__VA_ARGS__}}}

static const struct clz_level levels[] = {
    /*          tiny    binary   text    narrow records; then the rest of struct clz_level */
    {ONE_KEY(      8,       4,      2,      2,  5,  2), 32,   4,  0, 48,     0, 0, 0,     8},
    {ONE_KEY(     12,       6,      3,      3,  5,  3), 32,  16,  0, 48,     0, 0, 0,     8},
    {ONE_KEY(     32,      14,      5,      4,  3, 16), 64,  32,  0, 32,     0, 0, 0,     8},
    {TWO_KEYS( 4, 16,   2,  5,  3,  4,  2,  4),         64,  64,  0,  0,     0, 0, 0,     4},
    {TWO_KEYS(12, 24,   3,  8,  4,  7,  3,  6),        128,  64,  0,  0,     0, 0, 0,     4},
    {TWO_KEYS(24, 64,   3, 12,  5, 18,  4,  9),        258, 258,  0,  0,     0, 0, 0,     4},
    {TWO_KEYS(12, 32,   2,  6,  3,  5,  2,  6),        128,  64, 16,  0,     1, 0, 0,     4},
    /*            tiny       others   narrow */
    {THREE_KEYS(2, 8, 24,   2, 3, 5,     8),           258,  64, 16,  0,     1, 0, 0,     2},
    /*           most kinds    narrow  few, scarce */
    {FOUR_KEYS( 1,  3,  4,  12,  20,  1,  3,  4,  10), 258,  64, 16,  0,     1, 0, 0,     2},
    {FOUR_KEYS( 2,  8,  8,  32,  48,  2,  8,  8,  20), 258,  64, 16,  0,     2, 0, 0,     1},
    {FOUR_KEYS( 4, 16, 16,  64,  96,  4, 16, 16,  36), 258,  64, 16,  0,     3, 1, 0,     1},
    {FOUR_KEYS(24, 64, 64, 192, 512,  8, 16, 32, 104), 258,  64, 48,  0,     7, 1, 1,     1},
};
// clang-format on

const struct clz_level *clz_level(int level)
{
    return &levels[level - 1];
}

/*
 * The depths are the least at which each level is no larger than gzip's, give or take 1%, on a mix
 * of prose, source code, logs, tables, executables, genomics, images, sound and numeric arrays.
 */
#include "lz77/levels.h"

// clang-format off
/* Each macro takes depths, and gives the keys and the chains for every kind of chunk. A small
 * chunk is searched deeper, and a scarce one only so deep that it is no cliff. Where moving to
 * other chains finds as much as a second key would, a kind has one. */
#define SAME(depth) (depth)
#define MORE(depth) ((depth) * 3 / 2)
#define DOUBLE(depth) ((depth) * 2)
#define TRIPLE(depth) ((depth) * 3)
#define LESS(depth) ((depth) * 2 / 3)

#define ONE(size, f, b, t, n, e, w, r)                                                             \
    [(size) + CLZ_BINARY]        = {{3}, {f(b)}},                                                  \
    [(size) + CLZ_TEXT]          = {{5}, {f(t)}},                                                  \
    [(size) + CLZ_NARROW]        = {{5}, {f(n)}},                                                  \
    [(size) + CLZ_ROUND]         = {{5}, {f(w)}},                                                  \
    [(size) + CLZ_EVEN]          = {{3}, {f(e)}},                                                  \
    [(size) + CLZ_SPARSE]        = {{5}, {f(e)}},                                                  \
    [(size) + CLZ_RECURRING]     = {{5}, {f(w)}},                                                  \
    [(size) + CLZ_SHORTS]        = {{3}, {f(e)}},                                                  \
    [(size) + CLZ_NARROW_SHORTS] = {{5}, {f(w)}},                                                  \
    [(size) + CLZ_LONGS]         = {{3}, {f(DOUBLE(w))}},                                          \
    [(size) + CLZ_WORDS]         = {{3}, {f(w)}},                                                  \
    [(size) + CLZ_DOUBLES]       = {{3}, {f(w)}},                                                  \
    [(size) + CLZ_RECORDS]       = {{6}, {f(r)}}
#define ONE_KEY(tiny, b, t, n, e, w, r)                                                            \
    1, {ONE(0, SAME, b, t, n, e, w, r), ONE(CLZ_SMALL, MORE, b, t, n, e, w, r),                    \
    [CLZ_FEW]          = {{6}, {n}},                                                               \
    [CLZ_SCARCE]       = {{9}, {2}},                                                               \
    [CLZ_DIGITS]       = {{4}, {b}},                                                               \
    [CLZ_THIN]         = {{10}, {2}},                                                              \
    [CLZ_PADDED]       = {{6}, {n}},                                                               \
    [CLZ_TINY_TEXT]    = {{3}, {tiny}},                                                            \
    [CLZ_TINY]         = {{3}, {tiny}},                                                            \
    [CLZ_TINY_SHORTS]  = {{3}, {tiny}},                                                            \
    [CLZ_TINY_LONGS]   = {{3}, {DOUBLE(tiny)}},                                                    \
    [CLZ_TINY_WORDS]   = {{3}, {tiny}},                                                            \
    [CLZ_TINY_DOUBLES] = {{3}, {tiny}}}

#define TWO(size, f, b, t4, t6, n, e)                                                              \
    [(size) + CLZ_BINARY]        = {{3, 5},  {f(b), f(b)}},                                        \
    [(size) + CLZ_TEXT]          = {{4, 6},  {f(t4), f(t6)}},                                      \
    [(size) + CLZ_NARROW]        = {{4, 6},  {f(2), f(e)}},                                        \
    [(size) + CLZ_ROUND]         = {{3, 6},  {f(b), f(e)}},                                        \
    [(size) + CLZ_EVEN]          = {{3},     {f(b)}},                                              \
    [(size) + CLZ_SPARSE]        = {{3, 6},  {f(2), f(e)}},                                        \
    [(size) + CLZ_RECURRING]     = {{4, 6},  {f(2), f(b)}},                                        \
    [(size) + CLZ_SHORTS]        = {{3, 5},  {f(2), f(b)}},                                        \
    [(size) + CLZ_NARROW_SHORTS] = {{4, 5},  {f(2), f(e)}},                                        \
    [(size) + CLZ_LONGS]         = {{3, 6},  {f(2), f(DOUBLE(e))}},                                \
    [(size) + CLZ_WORDS]         = {{3, 5},  {f(b), f(e)}},                                        \
    [(size) + CLZ_DOUBLES]       = {{3, 4},  {f(2), f(e)}},                                        \
    [(size) + CLZ_RECORDS]       = {{5, 12}, {f(b), f(b)}}
#define TWO_KEYS(tiny3, tiny5, b, t4, t6, n, e)                                                    \
    2, {TWO(0, SAME, b, t4, t6, n, e), TWO(CLZ_SMALL, DOUBLE, b, t4, t6, n, e),                    \
    [CLZ_FEW]          = {{6, 12},  {n, n}},                                                       \
    [CLZ_SCARCE]       = {{9, 24},  {3, n}},                                                       \
    [CLZ_DIGITS]       = {{5},      {b}},                                                          \
    [CLZ_THIN]         = {{9, 32},  {3, n}},                                                       \
    [CLZ_PADDED]       = {{7},      {n}},                                                          \
    [CLZ_TINY_TEXT]    = {{3, 5},   {tiny3, tiny5}},                                               \
    [CLZ_TINY]         = {{3, 6},   {tiny3, tiny5}},                                               \
    [CLZ_TINY_SHORTS]  = {{3, 5},   {tiny3, tiny5}},                                               \
    [CLZ_TINY_LONGS]   = {{3, 8},   {DOUBLE(tiny3), tiny5}},                                       \
    [CLZ_TINY_WORDS]   = {{3, 5},   {tiny3, tiny5}},                                               \
    [CLZ_TINY_DOUBLES] = {{3, 7},   {tiny3, tiny5}}}

#define THREE(size, f, d0, d1, d2, n16)                                                            \
    [(size) + CLZ_BINARY]        = {{3, 4, 6},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_TEXT]          = {{4, 7, 16}, {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_NARROW]        = {{4, 6, 16}, {1, f(d1), f(n16)}},                               \
    [(size) + CLZ_ROUND]         = {{3, 7, 16}, {1, f(d1), f(n16)}},                               \
    [(size) + CLZ_EVEN]          = {{3, 4, 7},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_SPARSE]        = {{3, 6, 12}, {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_RECURRING]     = {{3, 4, 6},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_SHORTS]        = {{3, 4, 6},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_NARROW_SHORTS] = {{4, 6, 9},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_LONGS]         = {{3, 7, 14}, {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_WORDS]         = {{3, 4, 6},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_DOUBLES]       = {{3, 4, 6},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_RECORDS]       = {{4, 7, 16}, {1, f(d1), f(n16)}}
#define THREE_KEYS(tiny3, tiny4, tiny8, d0, d1, d2, n16)                                           \
    3, {THREE(0, SAME, d0, d1, d2, n16), THREE(CLZ_SMALL, MORE, d0, d1, d2, n16),                  \
    [CLZ_FEW]          = {{4, 7, 16},   {1, d1, n16}},                                             \
    [CLZ_SCARCE]       = {{7, 15, 32},  {3, 6, 8}},                                                \
    [CLZ_DIGITS]       = {{4, 7, 16},   {d0, d1, d2}},                                             \
    [CLZ_THIN]         = {{10, 24, 48}, {2, 4, 3}},                                                \
    [CLZ_PADDED]       = {{4, 7, 16},   {1, d1, n16}},                                             \
    [CLZ_TINY_TEXT]    = {{3, 4, 8},    {tiny3, tiny4, tiny8}},                                    \
    [CLZ_TINY]         = {{3, 4, 8},    {tiny3, tiny4, tiny8}},                                    \
    [CLZ_TINY_SHORTS]  = {{3, 4, 8},    {tiny3, tiny4, tiny8}},                                    \
    [CLZ_TINY_LONGS]   = {{3, 7, 14},   {tiny3, tiny4, tiny8}},                                    \
    [CLZ_TINY_WORDS]   = {{3, 4, 8},    {tiny3, tiny4, tiny8}},                                    \
    [CLZ_TINY_DOUBLES] = {{3, 4, 8},    {tiny3, tiny4, tiny8}}}

#define FOUR(size, f, d3, d4, d7, d16, b6, n16)                                                    \
    [(size) + CLZ_BINARY]        = {{3, 4, 6, 12},  {f(d3), f(d4), f(b6), f(d16)}},                \
    [(size) + CLZ_TEXT]          = {{3, 4, 7, 16},  {f(d3), f(d4), f(d7), f(d16)}},                \
    [(size) + CLZ_NARROW]        = {{3, 4, 7, 16},  {1, f(d4), f(d7), f(n16)}},                    \
    [(size) + CLZ_ROUND]         = {{3, 6, 11, 16}, {1, f(d4), f(d16), f(d16)}},                   \
    [(size) + CLZ_EVEN]          = {{3, 4, 7, 32},  {f(d3), f(d4), f(d7), f(d16)}},                \
    [(size) + CLZ_SPARSE]        = {{3, 7, 11, 24}, {f(d3), f(d4), f(d16), f(d16)}},               \
    [(size) + CLZ_RECURRING]     = {{3, 5, 8, 11},  {f(d3), f(d4), f(d7), f(d16)}},                \
    [(size) + CLZ_SHORTS]        = {{3, 4, 6, 12},  {f(d3), f(d4), f(d7), f(d16)}},                \
    [(size) + CLZ_NARROW_SHORTS] = {{3, 4, 6, 9},   {f(d3), f(d4), f(d16), f(d16)}},               \
    [(size) + CLZ_LONGS]         = {{3, 7, 15, 32}, {f(d3), f(d4), f(d16), f(d7)}},                \
    [(size) + CLZ_WORDS]         = {{3, 4, 6, 12},  {f(d3), f(d4), f(b6), f(d16)}},                \
    [(size) + CLZ_DOUBLES]       = {{3, 4, 6, 12},  {f(d3), f(d4), f(b6), f(d16)}},                \
    [(size) + CLZ_RECORDS]       = {{3, 4, 7, 16},  {1, f(d4), f(d7), f(n16)}}
#define FOUR_KEYS(d3, d4, d7, d16, b6, n16, few4, few6, few10, few16)                              \
    4, {FOUR(0, SAME, d3, d4, d7, d16, b6, n16), FOUR(CLZ_SMALL, MORE, d3, d4, d7, d16, b6, n16),  \
    [CLZ_FEW]          = {{4, 6, 10, 16},  {few4, few6, few10, few16}},                            \
    [CLZ_SCARCE]       = {{4, 8, 16, 32},  {TRIPLE(few4), MORE(few10), LESS(few16), few16}},       \
    [CLZ_DIGITS]       = {{4, 6, 10, 16},  {few4, few6, few10, few16}},                            \
    [CLZ_THIN]         = {{8, 16, 32, 64}, {DOUBLE(few4), few10, LESS(few16), LESS(few16)}},       \
    [CLZ_PADDED]       = {{3, 4, 7, 16},   {1, d4, d7, n16}},                                      \
    [CLZ_TINY_TEXT]    = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_TINY]         = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_TINY_SHORTS]  = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_TINY_LONGS]   = {{3, 7, 15, 32},  TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_TINY_WORDS]   = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_TINY_DOUBLES] = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)}}
#define TINY_FOUR(d3, d4, d7, n16) {TRIPLE(d3), TRIPLE(d4), TRIPLE(d7) + 32, TRIPLE(n16)}

static const struct clz_level levels[] = {
    /*        tiny binary text narrow even numbers records  then the rest of struct clz_level */
    {ONE_KEY(   12,     2,   2,     2,   4,      4,  2),  12,  0,  64,   4,  0, 48, 0, 0, 0, 0, 8},
    {ONE_KEY(   16,     4,   3,     3,   6,      6,  6),  12, 12,  64,  16,  0, 48, 0, 0, 0, 0, 8},
    {ONE_KEY(   32,     2,   2,     2,   4,      8,  3),   3,  8,  64,  24,  0, 48, 0, 0, 0, 0, 8},
    /*           tiny  binary   text  narrow numbers */
    {TWO_KEYS( 8,  32,      4,  2, 3,      2,      4),     3, 16, 128, 128,  0, 32, 0, 0, 0, 0, 4},
    {TWO_KEYS(16,  64,      5,  2, 4,      3,      6),     3, 20, 128, 128,  0, 32, 0, 0, 0, 0, 4},
    {TWO_KEYS(32, 128,      6,  2, 5,      3,     10),     3, 32, 128, 128,  0, 32, 0, 0, 0, 0, 4},
    {TWO_KEYS(32, 128,      6,  3, 4,      3,      6),     3, 24, 258,  64, 16, 32, 1, 0, 0, 0, 4},
    /*            tiny       others   narrow */
    {THREE_KEYS(4, 16, 64,   2, 3, 4,   5),                5, 48, 258,  64, 16, 32, 1, 0, 0, 0, 2},
    /*           most kinds  binary narrow  few values */
    {FOUR_KEYS( 1,  2,  4,   8,  8,  12,  1,  2,  3,  12), 5, 48, 258,  64, 16, 32, 1, 0, 0, 1, 2},
    {FOUR_KEYS( 2,  8,  8,  24, 12,  32,  2,  6,  6,  16), 16, 48, 258, 64, 16,  0, 2, 0, 0, 1, 1},
    {FOUR_KEYS( 4, 16, 16,  48, 16,  64,  4, 12, 12,  28), 16, 48, 258, 64, 16,  0, 3, 1, 0, 1, 1},
    {FOUR_KEYS(24, 64, 64, 192, 64, 512,  8, 16, 32,  84), 16,  0, 258, 64, 48,  0, 3, 1, 4, 1, 1},
};
// clang-format on

const struct clz_level *clz_level(int level)
{
    return &levels[level - 1];
}

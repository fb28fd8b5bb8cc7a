/*
 * The depths are the least at which each level is no larger than gzip's, give or take 1%, on a mix
 * of prose, source code, logs, tables, executables, genomics, images, sound and numeric arrays.
 */
#include "lz77/levels.h"

#include <sys/param.h>

/* Chains that leave `moves_at` out move as soon as they can. All leave `nice_length` out. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

// clang-format off
/*
 * Each macro gives the keys and the chains for every kind of chunk, from depths or from the columns
 * that `at` picks. A small chunk is searched deeper, and a scarce one only so deep that it is no
 * cliff. Where moving to other chains finds as much as a second key would, a kind has one.
 * From level 4, the count of keys leaves room for the one that very repetitive chunks add.
 */
#define SAME(depth) (depth)
#define MORE(depth) ((depth) * 3 / 2)
#define DOUBLE(depth) ((depth) * 2)
#define TRIPLE(depth) ((depth) * 3)
#define THIRD(depth) (((depth) + 2) / 3)
#define MOST(depth) ((depth) * 3 / 4)
#define LESS(depth) ((depth) * 2 / 3)

#define L1(a, b, c) (a)
#define L2(a, b, c) (b)
#define L3(a, b, c) (c)
#define ONE(size, f, at)                                                                           \
    [(size) + CLZ_BINARY]        = {{3},  {f(at( 2,  4,  2))}, at(32,  6,  3)},                    \
    [(size) + CLZ_TEXT]          = {{(size) ? at(5, 5, 4) : 5},                                    \
                                          {f(at( 2,  3,  2))}, at(12, 12,  3)},                    \
    [(size) + CLZ_TABLE]         = {{5},  {f(at( 2,  3,  2))}, at(12, 12,  3)},                    \
    [(size) + CLZ_NARROW]        = {{4},  {f(at( 2,  3,  4))}, at(12, 12,  3)},                    \
    [(size) + CLZ_ROUND]         = {{4},  {f(at( 4,  8,  8))}, at(12, 12,  3)},                    \
    [(size) + CLZ_EVEN]          = {{3},  {f(at( 4,  8,  8))}, at(32, 12,  3)},                    \
    [(size) + CLZ_SPARSE]        = {{4},  {f(at( 4,  6,  4))}, at(12,  3,  3)},                    \
    [(size) + CLZ_RECURRING]     = {{5},  {f(at( 4,  6,  8))}, at(12, 12,  3)},                    \
    [(size) + CLZ_SHORTS]        = {{3},  {f(at( 6,  8, 12))}, at(32, 12,  3)},                    \
    [(size) + CLZ_NARROW_SHORTS] = {{5},  {f(at( 4,  6,  8))}, at(12, 12,  3)},                    \
    [(size) + CLZ_LONGS]         = {{3},  {f(at( 8, 12, 16))}, at( 3,  3,  3)},                    \
    [(size) + CLZ_WORDS]         = {{3},  {f(at( 4,  8, 16))}, at(12, 12,  4)},                    \
    [(size) + CLZ_DOUBLES]       = {{3},  {f(at( 4,  6, 32))}, at(12, 12,  6)},                    \
    [(size) + CLZ_RECORDS]       = {{6},  {f(at( 2,  4,  8))}, at(12, 12,  3)}
#define ONE_KEY(at)                                                                                \
    1, {ONE(0, SAME, at), ONE(CLZ_SMALL, MORE, at),                                                \
    [CLZ_FEW]                    = {{6},  {at( 2,  3,  2)}, at(12, 12,  3)},                       \
    [CLZ_SCARCE]                 = {{9},  {at( 2,  2,  3)}, at(12, 12,  3)},                       \
    [CLZ_DIGITS]                 = {{5},  {at( 2,  4,  2)}, at(12, 12,  3)},                       \
    [CLZ_THIN]                   = {{10}, {at( 2,  2,  2)}, at(12, 12,  3)},                       \
    [CLZ_PADDED]                 = {{7},  {at( 2,  3,  2)}, at(64, 12,  3)},                       \
    [CLZ_TINY_FEW]               = {{6},  {at( 6,  8, 12)}, at(12, 12,  3)},                       \
    [CLZ_TINY_TEXT]              = {{3},  {at(12, 16, 32)}, at(12, 12,  3)},                       \
    [CLZ_TINY_TABLE]             = {{3},  {at(12, 16, 64)}, at(12, 12,  3)},                       \
    [CLZ_TINY]                   = {{3},  {at(12, 16, 32)}, at(12, 12,  3)},                       \
    [CLZ_TINY_SHORTS]            = {{3},  {at(12, 16, 32)}, at(12, 12,  3)},                       \
    [CLZ_TINY_LONGS]             = {{3},  {at(24, 32, 64)}, at( 3,  3,  3)},                       \
    [CLZ_TINY_WORDS]             = {{3},  {at(12, 16, 32)}, at( 3,  3,  3)},                       \
    [CLZ_TINY_DOUBLES]           = {{3},  {at(12, 16, 32)}, at(12, 12, 12)},                       \
    [CLZ_SCRAP]                  = {{3},  {at(12, 16, 32)}, at(12, 12,  3)}}

#define L4(a, b, c, d) (a)
#define L5(a, b, c, d) (b)
#define L6(a, b, c, d) (c)
#define L7(a, b, c, d) (d)
#define TWO(size, f, at)                                                                           \
    [(size) + CLZ_BINARY]        = {{3, 4},  {f(at( 4,  6,  6,  6)), f(at(  4,   5,   6,   6))}},  \
    [(size) + CLZ_TEXT]          = {{(size) ? 3 : 4, 6},                                           \
                                   {(size) ? 8 : at( 2,  2,  2,  3), f(at(  3,   4,  10,   4))}},  \
    [(size) + CLZ_TABLE]         = {{4, 6},  {f(at( 2,  2,  2,  3)), f(at(  3,   4,  10,   4))}},  \
    [(size) + CLZ_NARROW]        = {{4, 6},  {f(at( 2,  2,  2,  2)), f(at(  4,   6,  10,   6))}},  \
    [(size) + CLZ_ROUND]         = {{3, 5},  {f(at( 4,  5,  6,  6)), f(at(  4,   6,  10,   6))}},  \
    [(size) + CLZ_EVEN]          = {{3},     {f(at( 8, 12, 20,  6))}},                             \
    [(size) + CLZ_SPARSE]        = {{3, 6},  {f(at( 2,  2,  2,  2)), f(at(  4,   6,  16,   6))}},  \
    [(size) + CLZ_RECURRING]     = {{3, 6},  {f(at( 2,  2,  2,  2)), f(at(  4,   5,   6,   6))}},  \
    [(size) + CLZ_SHORTS]        = {{3, 5},  {f(at( 3,  3,  3,  2)), f(at(  4,   8,  14,   6))}},  \
    [(size) + CLZ_NARROW_SHORTS] = {{4, 5},  {f(at( 2,  2,  2,  2)), f(at(  4,   6,  10,   6))}},  \
    [(size) + CLZ_LONGS]         = {{3, at(9, 9, 6, 6)},                                           \
                                             {f(at(16, 32, 32,  8)), f(at(  8,  12,  20,  12))}},  \
    [(size) + CLZ_WORDS]         = {{3, 5},  {f(at( 6, 12, 16,  6)), f(at(  6,   6,  10,   6))}},  \
    [(size) + CLZ_DOUBLES]       = {{3, 5},  {f(at( 2,  4, 10,  2)), f(at(  4,   6,  10,   6))}},  \
    [(size) + CLZ_RECORDS]       = {{5, 10}, {f(at( 4,  6,  6,  6)), f(at(  4,   5,   6,   6))}}
#define TWO_KEYS(at)                                                                               \
    3, {TWO(0, SAME, at), TWO(CLZ_SMALL, DOUBLE, at),                                              \
    [CLZ_FEW]                    = {{6, 12}, {at( 2,  3,  3,  3), at(  2,   3,   3,   3)}},        \
    [CLZ_SCARCE]                 = {{9, 15}, {at( 3,  3,  5,  3), at(  2,   3,   3,   3)}},        \
    [CLZ_DIGITS]                 = {{at(5, 5, 5, 4)},                                              \
                                             {at( 4,  5,  6,  6)}},                                \
    [CLZ_THIN]                   = {{4, 24}, {at( 3,  4,  4,  4), at(  6,   7,   8,   4)}},        \
    [CLZ_PADDED]                 = {{7},     {at( 2,  2,  2,  3)}},                                \
    [CLZ_TINY_FEW]               = {{4, 10}, {at( 8, 12, 16,  8), at( 12,  24,  48,  24)}},        \
    [CLZ_TINY_TEXT]              = {{3, 5},  {at( 8, 16, 32, 32), at( 32,  64, 128, 128)}},        \
    [CLZ_TINY_TABLE]             = {{3, 5},  {at( 8, 16, 32, 32), at( 32,  64, 128, 128)}},        \
    [CLZ_TINY]                   = {{3, 6},  {at(16, 32, 64, 32), at( 32,  96, 192, 128)}},        \
    [CLZ_TINY_SHORTS]            = {{3, 5},  {at(16, 32, 64, 32), at( 32,  96, 192, 128)}},        \
    [CLZ_TINY_LONGS]             = {{3, 8},  {at(32, 64, 160, 160), at(32, 64, 128, 128)}},        \
    [CLZ_TINY_WORDS]             = {{3, 5},  {at( 8, 16, 32, 32), at( 32,  64, 128, 128)}},        \
    [CLZ_TINY_DOUBLES]           = {{3, 6},  {at( 8, 16, 32, 32), at( 32,  64, 128, 128)}},        \
    [CLZ_SCRAP]                  = {{3, 6},  {at( 8, 16, 32, 32), at( 32,  64, 128, 128)}}}

#define THREE(size, f, d0, d1, d2, n16)                                                            \
    [(size) + CLZ_BINARY]        = {{3, 4, 6},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_TEXT]          = {{4, 7, 16}, {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_TABLE]         = {{4, 7, 16}, {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_NARROW]        = {{4, 6, 16}, {1, f(d1), f(n16)}},                               \
    [(size) + CLZ_ROUND]         = {{3, 5, 12}, {1, f(d1), f(n16)}},                               \
    [(size) + CLZ_EVEN]          = {{3, 4, 7},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_SPARSE]        = {{3, 6, 10}, {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_RECURRING]     = {{3, 4, 6},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_SHORTS]        = {{3, 4, 6},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_NARROW_SHORTS] = {{4, 6, 9},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_LONGS]         = {{3, 6, 14}, {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_WORDS]         = {{3, 4, 6},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_DOUBLES]       = {{3, 4, 6},  {f(d0), f(d1), f(d2)}},                            \
    [(size) + CLZ_RECORDS]       = {{4, 7, 16}, {1, f(d1), f(n16)}}
#define THREE_KEYS(tiny3, tiny4, tiny8, d0, d1, d2, n16)                                           \
    4, {THREE(0, SAME, d0, d1, d2, n16), THREE(CLZ_SMALL, MORE, d0, d1, d2, n16),                  \
    [CLZ_FEW]          = {{4, 7, 16},   {1, d1, n16}},                                             \
    [CLZ_SCARCE]       = {{7, 15, 32},  {2, 4, 5}},                                                \
    [CLZ_DIGITS]       = {{3, 5, 16},   {d0, d1, d2}},                                             \
    [CLZ_THIN]         = {{8, 15, 40},  {2, 3, 4}},                                                \
    [CLZ_PADDED]       = {{4, 7, 16},   {1, d1, n16}},                                             \
    [CLZ_TINY_FEW]     = {{4, 7, 16},   {tiny3, tiny4, tiny4}},                                    \
    [CLZ_TINY_TEXT]    = {{3, 4, 8},    {tiny3, tiny4, tiny8}},                                    \
    [CLZ_TINY_TABLE]   = {{3, 4, 8},    {tiny3, tiny4, tiny8}},                                    \
    [CLZ_TINY]         = {{3, 4, 8},    {tiny3, tiny4, tiny8}},                                    \
    [CLZ_TINY_SHORTS]  = {{3, 4, 8},    {tiny3, tiny4, tiny8}},                                    \
    [CLZ_TINY_LONGS]   = {{3, 7, 14},   {tiny3, tiny4, tiny8}},                                    \
    [CLZ_TINY_WORDS]   = {{3, 4, 8},    {tiny3, tiny4, tiny8}},                                    \
    [CLZ_TINY_DOUBLES] = {{3, 4, 8},    {tiny3, tiny4, tiny8}},                                    \
    [CLZ_SCRAP]        = {{3, 4, 8},    {tiny3, tiny4, tiny8}}}

#define FOUR(size, f, d3, d4, d7, d16, b6, n16)                                                    \
    [(size) + CLZ_BINARY]        = {{3, 4, 6, 12},  {f(d3), f(d4), f(b6), f(d16)}},                \
    [(size) + CLZ_TEXT]          = {{3, 4, 7, 16},  {f(d3), f(d4), f(d7), f(d16)}},                \
    [(size) + CLZ_TABLE]         = {{3, 4, 7, 16},  {f(d3), f(d4), f(d7), f(d16)}},                \
    [(size) + CLZ_NARROW]        = {{3, 4, 7, 16},  {1, f(d4), f(d7), f(n16)}},                    \
    [(size) + CLZ_ROUND]         = {{3, 5, 9, 16},  {f(THIRD(d3)), f(d4), f(d16), f(d16)}},        \
    [(size) + CLZ_EVEN]          = {{3, 4, 7, 32},  {f(MAX(d3, 3)), f(d4), f(d7), f(d16)}},        \
    [(size) + CLZ_SPARSE]        = {{3, 7, 11, 24}, {f(d3), f(d4), f(d16), f(d16)}},               \
    [(size) + CLZ_RECURRING]     = {{3, 5, 8, 11},  {f(d3), f(d4), f(d7), f(d16)}},                \
    [(size) + CLZ_SHORTS]        = {{3, 4, 6, 12},  {f(d3), f(d4), f(d7), f(MIN(d16, 64))}},       \
    [(size) + CLZ_NARROW_SHORTS] = {{3, 5, 8, 16},  {f(d3), f(d4), f(d16), f(d16)}},               \
    [(size) + CLZ_LONGS]         = {{3, 6, 15, 32}, {f(d3), f(d4), f(d16), f(d7)}},                \
    [(size) + CLZ_WORDS]         = {{3, 4, 6, 12},  {f(d3), f(d4), f(b6), f(d16)}},                \
    [(size) + CLZ_DOUBLES]       = {{3, 4, 6, 12},  {f(d3), f(d4), f(b6), f(d16)}},                \
    [(size) + CLZ_RECORDS]       = {{3, 4, 7, 16},  {1, f(d4), f(d7), f(n16)}}
#define FOUR_KEYS(d3, d4, d7, d16, b6, n16, few4, few6, few10, few16, thin72)                      \
    4, {FOUR(0, SAME, d3, d4, d7, d16, b6, n16), FOUR(CLZ_SMALL, MORE, d3, d4, d7, d16, b6, n16),  \
    [CLZ_FEW]          = {{4, 7, 12, 24},  {few4, few6, few10, few16}},                            \
    [CLZ_SCARCE]       = {{7, 13, 24, 48}, {6 * (few4), MIN(MORE(few10), 32),                      \
                                            MIN(MORE(few10), 24), MIN(MOST(few16), 32)}},          \
    [CLZ_DIGITS]       = {{3, 5, 10, 16},  {few4, d4, few10, few16}},                              \
    [CLZ_THIN]         = {{4, 12, 32, 72}, {DOUBLE(few4), MORE(few10), LESS(few16), thin72}},      \
    [CLZ_PADDED]       = {{3, 4, 7, 16},   {1, d4, d7, (d16) + 4}},                                \
    [CLZ_TINY_FEW]     = {{3, 6, 12, 32},  TINY_FOUR(d3, d4, d7, d16)},                            \
    [CLZ_TINY_TEXT]    = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_TINY_TABLE]   = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_TINY]         = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_TINY_SHORTS]  = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_TINY_LONGS]   = {{3, 7, 15, 32},  TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_TINY_WORDS]   = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_TINY_DOUBLES] = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)},                            \
    [CLZ_SCRAP]        = {{3, 4, 8, 16},   TINY_FOUR(d3, d4, d7, n16)}}
#define TINY_FOUR(d3, d4, d7, n16)                                                                 \
    {TRIPLE(d3) + 1, TRIPLE(d4) + 16, TRIPLE(d7) + 64, TRIPLE(n16) + 64}

static const struct clz_level levels[] = {
    /*             then the rest of struct clz_level */
    {ONE_KEY(L1),  { 0, 12},  0,  64,  0,   4,  0, 64, 0, 0, 0, 0, 0, 8},
    {ONE_KEY(L2),  { 0, 12}, 12,  64,  0,  16,  0, 64, 0, 0, 0, 0, 0, 8},
    {ONE_KEY(L3),  { 0, 14},  8,  64,  0,  24,  0, 64, 0, 0, 0, 0, 0, 8},
    {TWO_KEYS(L4), { 8,  8}, 16, 258, 32, 258,  0, 32, 0, 0, 0, 0, 0, 4},
    {TWO_KEYS(L5), {16,  8}, 20, 258, 32, 258,  0, 32, 0, 0, 0, 0, 0, 4},
    {TWO_KEYS(L6), {32, 12}, 32, 258, 32, 258,  0, 32, 0, 0, 0, 0, 0, 4},
    {TWO_KEYS(L7), {32, 32}, 24, 258,  0,  64, 16, 32, 1, 1, 0, 0, 0, 4},
    /*            tiny       others   narrow */
    {THREE_KEYS(4, 16, 96,   2, 3, 4,   5),                   {40,  96}, 48, 258, 0, 64, 16, 32, 1, 1, 0, 0, 0, 2},
    /*           most kinds  binary narrow  few values  thin */
    {FOUR_KEYS( 1,  2,  4,   8,  8,  12, 1,  2,  3, 12,   8), {48, 128}, 48, 258, 0, 64, 16, 32, 1, 1, 0, 1, 0, 2},
    {FOUR_KEYS( 2,  8,  8,  24, 12,  32, 2,  6,  6, 16,  16), {56, 128}, 48, 258, 0, 64, 16,  0, 2, 1, 0, 1, 2, 1},
    {FOUR_KEYS( 4, 16, 16,  48, 16,  64, 4, 12, 12, 28,  28), {64, 160}, 48, 258, 0, 64, 16,  0, 3, 1, 0, 1, 3, 1},
    {FOUR_KEYS(24, 64, 64, 192, 64, 512, 8, 16, 32, 84, 160), {84,  84},  0, 258, 0, 64, 48,  0, 5, 0, 1, 1, 4, 1},
};
// clang-format on

const struct clz_level *clz_level(int level)
{
    return &levels[level - 1];
}

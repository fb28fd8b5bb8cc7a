/*
 * The depths are the least at which each level is no larger than gzip's, give or take 1%, on a mix
 * of prose, source code, logs, tables, executables, genomics, images, sound and numeric arrays.
 */
#include "lz77/levels.h"

/* Chains that leave `moves_at` out move as soon as they can. All leave `nice_length` out. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

// clang-format off
/*
 * Each macro gives the keys and the chains for every kind of chunk, from the columns that `at`
 * picks. A small chunk is searched deeper, and a scarce one only so deep that it is no cliff.
 * Where moving to other chains finds as much as a second key would, a kind has one. A key of 0 is
 * none. From level 4, the count of keys leaves room for the one that very repetitive chunks add.
 */
#define SAME(depth) (depth)
#define MORE(depth) ((depth) * 3 / 2)
#define DOUBLE(depth) ((depth) * 2)
#define BY(n, d0, d1, d2) {(n) * (d0), (n) * (d1), (n) * (d2)}

#define FIRST(a, b, c) (a)
#define SECOND(a, b, c) (b)
#define THIRD(a, b, c) (c)

#define ONE(size, f, at)                                                                           \
    [(size) + CLZ_BINARY]        = {{3},  {f(at( 2,  3,  2))}, at(32,  4,  3)},                    \
    [(size) + CLZ_TEXT]          = {{(size) ? at(5, 5, 4) : 5},                                    \
                                          {f(at( 2,  3,  2))}, at(12, 12,  3)},                    \
    [(size) + CLZ_TABLE]         = {{5},  {f(at( 2,  3,  3))}, at(12, 12,  3)},                    \
    [(size) + CLZ_LIST]          = {{3},  {f(at( 4,  6,  8))}, at( 3,  3,  3)},                    \
    [(size) + CLZ_NARROW]        = {{4},  {f(at( 2,  3,  6))}, at(12, 12,  3)},                    \
    [(size) + CLZ_ROUND]         = {{4},  {f(at( 4,  8,  8))}, at( 3,  3,  3)},                    \
    [(size) + CLZ_EVEN]          = {{3},  {f(at( 3,  8,  8))}, at(32, 12,  3)},                    \
    [(size) + CLZ_SPARSE]        = {{3},  {f(at( 8, 10, 12))}, at(12,  3,  3)},                    \
    [(size) + CLZ_RECURRING]     = {{5},  {f(at( 4,  6,  8))}, at(12, 12,  3)},                    \
    [(size) + CLZ_SHORTS]        = {{3},  {f(at( 4,  8, 12))}, at(32, 12,  3)},                    \
    [(size) + CLZ_NARROW_SHORTS] = {{5},  {f(at( 4,  6,  8))}, at(12, 12,  3)},                    \
    [(size) + CLZ_LONGS]         = {{3},  {f(at(12, 12, 16))}, at( 3,  3,  3)},                    \
    [(size) + CLZ_WORDS]         = {{3},  {f(at( 4,  8, 16))}, at(12, 12,  4)},                    \
    [(size) + CLZ_DOUBLES]       = {{3},  {f(at( 6, 12, 32))}, at(12, 12,  6)},                    \
    [(size) + CLZ_RECORDS]       = {{6},  {f(at( 2,  4,  8))}, at(12, 12,  3)}
#define ONE_KEY(at)                                                                                \
    1, {ONE(0, SAME, at), ONE(CLZ_SMALL, DOUBLE, at),                                              \
    [CLZ_FEW]                    = {{6},  {at( 2,  3,  4)}, at(12, 12,  3)},                       \
    [CLZ_SCARCE]                 = {{9},  {at( 2,  2,  3)}, at(12, 12,  3)},                       \
    [CLZ_DIGITS]                 = {{5},  {at( 2,  4,  4)}, at(12, 12,  3)},                       \
    [CLZ_THIN]                   = {{10}, {at( 2,  2,  2)}, at(12, 12,  3)},                       \
    [CLZ_PADDED]                 = {{7},  {at( 2,  3,  2)}, at(64, 12,  3)},                       \
    [CLZ_TINY_FEW]               = {{6},  {at( 6,  8, 12)}, at(12, 12,  3)},                       \
    [CLZ_TINY_TEXT]              = {{3},  {at(12, 16, 32)}, at( 3,  3,  3)},                       \
    [CLZ_TINY_TABLE]             = {{3},  {at(12, 16, 64)}, at(12, 12,  3)},                       \
    [CLZ_TINY_LIST]              = {{3},  {at(12, 16, 32)}, at( 3,  3,  5)},                       \
    [CLZ_TINY]                   = {{3},  {at(12, 16, 32)}, at(12, 12,  3)},                       \
    [CLZ_TINY_SHORTS]            = {{3},  {at(12, 16, 32)}, at(12, 12,  3)},                       \
    [CLZ_TINY_LONGS]             = {{3},  {at(24, 32, 64)}, at( 3,  3,  3)},                       \
    [CLZ_TINY_WORDS]             = {{3},  {at(12, 16, 32)}, at( 3,  3,  3)},                       \
    [CLZ_TINY_DOUBLES]           = {{3},  {at(32, 48, 64)}, at(12, 12, 12)},                       \
    [CLZ_SCRAP]                  = {{3},  {at(12, 16, 32)}, at(12, 12,  3)}}

#define TWO(size, f, at)                                                                           \
    [(size) + CLZ_BINARY]        = {{3, 4},  {f(at( 4,  6,  6)), f(at( 4,  5,   6))}},             \
    [(size) + CLZ_TEXT]          = {{(size) ? 3 : 4, 6},                                           \
                                             {(size) ? 8 : 2,    f(at( 3,  4,  10))}},             \
    [(size) + CLZ_TABLE]         = {{4, 6},  {f(at( 2,  2,  2)), f(at( 3,  4,  10))}},             \
    [(size) + CLZ_LIST]          = {{3, 4},  {f(at( 4,  4,  4)), f(at(20, 24,  28))}},             \
    [(size) + CLZ_NARROW]        = {{4, 6},  {f(at( 2,  2,  2)), f(at( 4,  6,  10))}},             \
    [(size) + CLZ_ROUND]         = {{3, 5},  {f(at( 4,  5,  6)), f(at( 4,  6,  10))}},             \
    [(size) + CLZ_EVEN]          = {{3},     {f(at( 8, 12, 20))}},                                 \
    [(size) + CLZ_SPARSE]        = {{3, 6},  {f(at( 2,  2,  2)), f(at( 4,  6,  16))}},             \
    [(size) + CLZ_RECURRING]     = {{3, 6},  {f(at( 2,  2,  2)), f(at( 4,  5,   6))}},             \
    [(size) + CLZ_SHORTS]        = {{3, 5},  {f(at( 3,  3,  6)), f(at( 4,  8,  14))}},             \
    [(size) + CLZ_NARROW_SHORTS] = {{4, 5},  {f(at( 2,  2,  2)), f(at( 4,  6,  10))}},             \
    [(size) + CLZ_LONGS]         = {{3, at(9, 9, 6)},                                              \
                                             {f(at(16, 32, 32)), f(at( 8, 12,  20))}},             \
    [(size) + CLZ_WORDS]         = {{3, 5},  {f(at( 6, 12, 16)), f(at( 6,  6,  10))}},             \
    [(size) + CLZ_DOUBLES]       = {{3, 5},  {f(at( 2,  4, 10)), f(at( 4,  6,  10))}},             \
    [(size) + CLZ_RECORDS]       = {{5, 10}, {f(at( 4,  6,  6)), f(at( 4,  5,   6))}}
#define TWO_KEYS(at)                                                                               \
    3, {TWO(0, SAME, at), TWO(CLZ_SMALL, DOUBLE, at),                                              \
    [CLZ_FEW]                    = {{6, 12}, {at( 2,  3,   3),   at( 2,  3,   3)}},                \
    [CLZ_SCARCE]                 = {{9, 15}, {at( 3,  3,   5),   at( 2,  3,   3)}},                \
    [CLZ_DIGITS]                 = {{5},     {at( 4,  5,   6)}},                                   \
    [CLZ_THIN]                   = {{4, 24}, {at( 3,  4,   4),   at( 6,  7,   8)}},                \
    [CLZ_PADDED]                 = {{7},     {at( 2,  2,   2)}},                                   \
    [CLZ_TINY_FEW]               = {{3, 10}, {at( 8, 12,  16),   at(12, 24,  48)}},                \
    [CLZ_TINY_TEXT]              = {{3, 5},  {at( 8, 16,  32),   at(32, 64, 128)}},                \
    [CLZ_TINY_TABLE]             = {{3, 5},  {at( 8, 16,  32),   128}},                            \
    [CLZ_TINY_LIST]              = {{3, 6},  {at( 8, 16,  32),   at(32, 64, 128)}},                \
    [CLZ_TINY]                   = {{3, 6},  {at(16, 32,  64),   at(32, 96, 192)}},                \
    [CLZ_TINY_SHORTS]            = {{3, 5},  {at(16, 32,  64),   at(32, 96, 192)}},                \
    [CLZ_TINY_LONGS]             = {{3, 12}, {at(64, 96, 160),   at(32, 64, 128)}},                \
    [CLZ_TINY_WORDS]             = {{3, 5},  {at( 8, 16,  32),   at(32, 64, 128)}},                \
    [CLZ_TINY_DOUBLES]           = {{3, 6},  {at(32, 64, 128),   at(32, 64, 128)}},                \
    [CLZ_SCRAP]                  = {{3, 6},  {at( 8, 16,  32),   at(32, 64, 128)}}}

/* For the cheapest path, two deep chains mostly find more than four shallow ones, and sooner. */
#define THREE(size, n, at)                                                                         \
    [(size) + CLZ_BINARY]        = {{3, 4},                BY(n, at(3, 4, 6), at(2, 4, 10), 0)},   \
    [(size) + CLZ_TEXT]          = {{3, 5},                BY(n, at(2, 3, 4), at(4, 6, 10), 0)},   \
    [(size) + CLZ_TABLE]         = {{4, 7},                BY(n, at(3, 4, 6), at(3, 5,  8), 0)},   \
    [(size) + CLZ_LIST]          = {{3, 6},                BY(n, at(3, 4, 6), at(4, 6, 10), 0)},   \
    [(size) + CLZ_NARROW]        = {{3, 6, at(0,  0, 10)}, BY(n, at(2, 2, 2), at(4, 6,  6), 6)},   \
    [(size) + CLZ_ROUND]         = {{3, 5, at(0,  0, 10)}, BY(n, at(2, 3, 3), at(5, 8,  8), 6)},   \
    [(size) + CLZ_EVEN]          = {{3, at(0, 4, 4)},      BY(n, at(4, 4, 6), at(0, 3,  6), 0)},   \
    [(size) + CLZ_SPARSE]        = {{3, 6, at(0, 12, 12)}, BY(n, at(2, 2, 3), at(6, 4,  6), 8)},   \
    [(size) + CLZ_RECURRING]     = {{3, 5},                BY(n, at(2, 4, 4), at(3, 4,  8), 0)},   \
    [(size) + CLZ_SHORTS]        = {{3, 5},                BY(n, at(3, 5, 8), at(4, 6,  8), 0)},   \
    [(size) + CLZ_NARROW_SHORTS] = {{4, 6, at(0,  0,  9)}, BY(n, at(1, 2, 3), at(5, 8,  4), 8)},   \
    [(size) + CLZ_LONGS]         = {{3, 6, at(0, 14, 14)}, BY(n, at(4, 4, 6), at(8, 6,  8), 8)},   \
    [(size) + CLZ_WORDS]         = {{3, 5},                BY(n, at(4, 6, 8), at(4, 6, 12), 0)},   \
    [(size) + CLZ_DOUBLES]       = {{3, 5},                BY(n, at(2, 3, 6), at(3, 5,  8), 0)},   \
    [(size) + CLZ_RECORDS]       = {{4, 7, at(0,  0, 16)}, BY(n, at(2, 3, 3), at(5, 7,  7), 8)}
#define THREE_KEYS(n, at)                                                                          \
    4, {THREE(0, n, at), THREE(CLZ_SMALL, 2 * (n), at),                                            \
    [CLZ_FEW]          = {{6, 12, at(0,  0, 24)}, BY(n, at(3,  6,  6), at( 3,  6,   6), 8)},       \
    [CLZ_SCARCE]       = {{9, 15, at(0, 32, 32)}, BY(n, at(3, 4, 8), at(3, 4, 6), at(0, 4, 8))},   \
    [CLZ_DIGITS]       = {{3,  5, at(0, 16, 16)}, BY(n, at(1, 2, 2), at(5, 6, 10), at(0, 4, 8))},  \
    [CLZ_THIN]         = {{8, 24, at(0, 40, 72)}, BY(n, at(4, 4, 6), at(4, 4, 8), at(0, 4, 8))},   \
    [CLZ_PADDED]       = {{at(7, 4, 4), at(0, 7, 7), at(0, 16, 16)},                               \
                                                  BY(n, at(3, 1, 2), at(0, 3, 4), at(0, 5, 10))},  \
    [CLZ_TINY_FEW]     = {{3,  7, 16},                                                             \
                         BY(n, at(4, 8, 16), at(8, 16, 48), at(16, 24, 96))},                      \
    [CLZ_TINY_TEXT]    = {{3,  5},                TINY_DEPTHS(n, at)},                             \
    [CLZ_TINY_TABLE]   = {{3,  5},                TINY_DEPTHS(n, at)},                             \
    [CLZ_TINY_LIST]    = {{3,  5},                TINY_DEPTHS(n, at)},                             \
    [CLZ_TINY]         = {{3,  6},                TINY_DEPTHS(n, at)},                             \
    [CLZ_TINY_SHORTS]  = {{3,  5},                TINY_DEPTHS(n, at)},                             \
    [CLZ_TINY_LONGS]   = {{3,  7, 15},                                                             \
                         BY(n, at(32, 32, 48), at(48, 64, 96), at(64, 128, 192))},                 \
    [CLZ_TINY_WORDS]   = {{3,  5},                TINY_DEPTHS(n, at)},                             \
    [CLZ_TINY_DOUBLES] = {{3,  6},                TINY_DEPTHS(n, at)},                             \
    [CLZ_SCRAP]        = {{3,  6},                TINY_DEPTHS(n, at)}}
#define TINY_DEPTHS(n, at) BY(n, at(16, 32, 48), at(64, 128, 192), 0)

#define FOUR(size, f)                                                                              \
    [(size) + CLZ_BINARY]        = {{3,  4,  6, 12}, {f(24), f(64), f( 64), f(192)}},              \
    [(size) + CLZ_TEXT]          = {{3,  4,  7, 16}, {f(24), f(64), f( 64), f(192)}},              \
    [(size) + CLZ_TABLE]         = {{3,  4,  7, 16}, {f(24), f(64), f( 64), f(192)}},              \
    [(size) + CLZ_LIST]          = {{3,  4,  7, 16}, {f(24), f(64), f( 64), f(192)}},              \
    [(size) + CLZ_NARROW]        = {{3,  4,  7, 16}, {    1, f(64), f( 64), f(512)}},              \
    [(size) + CLZ_ROUND]         = {{3,  5,  9, 16}, {f( 8), f(64), f(192), f(192)}},              \
    [(size) + CLZ_EVEN]          = {{3,  4,  7, 32}, {f(24), f(64), f( 64), f(192)}},              \
    [(size) + CLZ_SPARSE]        = {{3,  7, 11, 24}, {f(24), f(64), f(192), f(192)}},              \
    [(size) + CLZ_RECURRING]     = {{3,  5,  8, 11}, {f(24), f(64), f( 64), f(192)}},              \
    [(size) + CLZ_SHORTS]        = {{3,  4,  6, 12}, {f(24), f(64), f( 64), f( 64)}},              \
    [(size) + CLZ_NARROW_SHORTS] = {{3,  5,  8, 16}, {f(24), f(64), f(192), f(192)}},              \
    [(size) + CLZ_LONGS]         = {{3,  6, 15, 32}, {f(24), f(64), f(192), f( 64)}},              \
    [(size) + CLZ_WORDS]         = {{3,  4,  6, 12}, {f(24), f(64), f( 64), f(192)}},              \
    [(size) + CLZ_DOUBLES]       = {{3,  4,  6, 12}, {f(24), f(64), f( 64), f(192)}},              \
    [(size) + CLZ_RECORDS]       = {{3,  4,  7, 16}, {    1, f(64), f( 64), f(512)}}
#define FOUR_KEYS                                                                                  \
    4, {FOUR(0, SAME), FOUR(CLZ_SMALL, MORE),                                                      \
    [CLZ_FEW]                    = {{4,  7, 12, 24}, { 8,  16,  32,   84}},                        \
    [CLZ_SCARCE]                 = {{7, 13, 24, 48}, {48,  32,  24,   32}},                        \
    [CLZ_DIGITS]                 = {{3,  5, 10, 16}, { 8,  64,  32,   84}},                        \
    [CLZ_THIN]                   = {{4, 12, 32, 72}, {16,  48,  56,  160}},                        \
    [CLZ_PADDED]                 = {{3,  4,  7, 16}, { 1,  64,  64,  196}},                        \
    [CLZ_TINY_FEW]               = {{3,  6, 12, 32}, {73, 208, 256,  640}},                        \
    [CLZ_TINY_TEXT]              = {{3,  4,  8, 16}, {73, 208, 256, 1600}},                        \
    [CLZ_TINY_TABLE]             = {{3,  4,  8, 16}, {73, 208, 256, 1600}},                        \
    [CLZ_TINY_LIST]              = {{3,  4,  8, 16}, {73, 208, 256, 1600}},                        \
    [CLZ_TINY]                   = {{3,  4,  8, 16}, {73, 208, 256, 1600}},                        \
    [CLZ_TINY_SHORTS]            = {{3,  4,  8, 16}, {73, 208, 256, 1600}},                        \
    [CLZ_TINY_LONGS]             = {{3,  7, 15, 32}, {73, 208, 256, 1600}},                        \
    [CLZ_TINY_WORDS]             = {{3,  4,  8, 16}, {73, 208, 256, 1600}},                        \
    [CLZ_TINY_DOUBLES]           = {{3,  4,  8, 16}, {73, 208, 256, 1600}},                        \
    [CLZ_SCRAP]                  = {{3,  4,  8, 16}, {73, 208, 256, 1600}}}

static const struct clz_level levels[] = {
    /*                       then the rest of struct clz_level */
    {ONE_KEY(FIRST),         { 4,  12},  0,  64,  0,   4,  0, 64, 0, 0, 0, 0, 0, 0, 8},
    {ONE_KEY(SECOND),        { 4,  12}, 12,  64,  0,  16,  0, 64, 0, 0, 0, 0, 0, 0, 8},
    {ONE_KEY(THIRD),         { 4,  14}, 12,  64,  0,  24,  0, 64, 0, 0, 0, 0, 0, 0, 8},
    {TWO_KEYS(FIRST),        { 8,   8}, 16, 258, 32, 258,  0, 32, 0, 0, 0, 1, 0, 0, 4},
    {TWO_KEYS(SECOND),       {16,   8}, 20, 258, 32, 258,  0, 32, 0, 0, 0, 1, 0, 0, 4},
    {TWO_KEYS(THIRD),        {32,  12}, 32, 258, 32, 258,  0, 32, 0, 0, 0, 1, 0, 0, 4},
    {THREE_KEYS(1, FIRST),   {32,  32}, 24, 258,  0,  64, 16, 32, 1, 1, 0, 1, 0, 0, 4},
    {THREE_KEYS(1, SECOND),  {40,  96}, 48, 258,  0,  64, 16, 32, 1, 1, 0, 1, 0, 0, 2},
    {THREE_KEYS(1, THIRD),   {48, 128}, 48, 258,  0,  64, 16, 32, 1, 1, 0, 1, 1, 0, 2},
    {THREE_KEYS(2, THIRD),   {56, 128}, 48, 258,  0,  64, 16,  0, 2, 1, 0, 1, 1, 2, 1},
    {THREE_KEYS(4, THIRD),   {64, 160}, 48, 258,  0,  64, 16,  0, 3, 1, 0, 1, 1, 3, 1},
    {FOUR_KEYS,              {84,  84},  0, 258,  0,  64, 48,  0, 5, 0, 1, 1, 1, 4, 1},
};
// clang-format on

const struct clz_level *clz_level(int level)
{
    return &levels[level - 1];
}

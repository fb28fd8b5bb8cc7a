/* Points on a grid, row by row. */
#ifndef CLZIP_TESTS_GRIDS_H
#define CLZIP_TESTS_GRIDS_H

#include <string.h>

#include "lz77/engine.h"
#include "support.h"

struct lattice {
    char type;      /* of each coordinate: 'i' for 32-bit integers, 'f' or 'd' */
    bool backwards; /* the first axis changes fastest, and comes last in a point */
    struct axis {
        size_t points; /* 0 in the last, which has no end */
        double first, step;
    } axes[3];
};

static inline uint8_t *lattice_new(struct lattice lattice, size_t size)
{
    const size_t dimensions = lattice.axes[1].points ? 3 : 2, bytes = lattice.type == 'd' ? 8 : 4;
    uint8_t *data = support_alloc(size + bytes);
    for (size_t i = 0; i * bytes < size; i++) {
        const size_t which = lattice.backwards ? dimensions - 1 - i % dimensions : i % dimensions;
        const struct axis axis = lattice.axes[which];
        size_t index = i / dimensions;
        for (size_t faster = 0; faster < which; faster++)
            index /= lattice.axes[faster].points;
        const double wide =
            axis.first + (double)(axis.points ? index % axis.points : index) * axis.step;
        const float narrow = (float)wide;
        const int32_t whole = (int32_t)wide;
        const void *number = lattice.type == 'f' ? (const void *)&narrow : &whole;
        memcpy(data + i * bytes, lattice.type == 'd' ? &wide : number, bytes);
    }
    return data;
}

/* At level 6, the mood that wins its trials strays from its sixth tile on, and loses 40%. */
static inline uint8_t *straying_lattice_new(size_t size)
{
    return lattice_new((struct lattice){'i', false, {{32, 100, 1}, {50, 1, 2}, {0, 0, 1}}}, size);
}

/* A lattice of two floats or two doubles, with one step. */
struct grid {
    size_t number_bytes, width;
    double first_y, step;
};

static inline uint8_t *grid_new(struct grid grid, size_t size)
{
    const struct lattice lattice = {grid.number_bytes == 8 ? 'd' : 'f',
                                    true,
                                    {{grid.width, 0, grid.step}, {0, grid.first_y, grid.step}}};
    return lattice_new(lattice, size);
}

/* A short row may be the stride, and then a point is the first pitch. */
static inline void assert_grid_is_found(struct grid grid, struct clz_input input)
{
    const struct clz_character character = clz_choose_kind(input);
    const uint32_t stride = character.stride;
    uint32_t pitches[CLZ_PITCHES];
    clz_choose_pitches(input, character, pitches);
    assert_int_equal(clz_min(stride, pitches[0]), 2 * grid.number_bytes);
    assert_int_equal(clz_max(stride, pitches[0]), 2 * grid.number_bytes * grid.width);
}

/* Such a chunk has near matches at every distance that a walk can weigh. */
static inline void assert_has_all_pitches(struct clz_input input)
{
    uint32_t pitches[CLZ_PITCHES];
    clz_choose_pitches(input, clz_choose_kind(input), pitches);
    assert_int_not_equal(pitches[CLZ_PITCHES - 1], 0);
}

#endif

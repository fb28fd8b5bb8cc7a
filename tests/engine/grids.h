/* Points on a grid, row by row, as two floats or two doubles each. */
#ifndef CLZIP_TESTS_GRIDS_H
#define CLZIP_TESTS_GRIDS_H

#include <string.h>

#include "lz77/engine.h"
#include "support.h"

struct grid {
    size_t number_bytes, width;
    double first_y, step;
};

static inline uint8_t *grid_new(struct grid grid, size_t size)
{
    uint8_t *data = support_alloc(size + grid.number_bytes);
    for (size_t i = 0; i * grid.number_bytes < size; i++) {
        const size_t row = i / 2 / grid.width, column = i / 2 % grid.width;
        const double wide =
            i % 2 ? (double)column * grid.step : grid.first_y + (double)row * grid.step;
        const float narrow = (float)wide;
        memcpy(data + i * grid.number_bytes,
               grid.number_bytes == sizeof wide ? (const void *)&wide : &narrow, grid.number_bytes);
    }
    return data;
}

/* A short row may be the stride, and then a point is the pitch. */
static inline void assert_grid_is_found(struct grid grid, struct clz_input input)
{
    const uint32_t stride = clz_choose_kind(input).stride, pitch = clz_choose_pitch(input, stride);
    assert_int_equal(clz_min(stride, pitch), 2 * grid.number_bytes);
    assert_int_equal(clz_max(stride, pitch), 2 * grid.number_bytes * grid.width);
}

#endif

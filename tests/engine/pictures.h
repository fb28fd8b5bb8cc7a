/* Grainy pictures, enlarged by repeating their pixels, whose values could be those of text. */
#ifndef CLZIP_TESTS_PICTURES_H
#define CLZIP_TESTS_PICTURES_H

#include <string.h>
#include <sys/param.h>

#include "support.h"

enum { PICTURE_SIDE = 240, PICTURE_BYTES = PICTURE_SIDE * PICTURE_SIDE };

/* Of one byte a pixel, and more often dark than light. `scale` divides the side. */
static inline uint8_t *new_enlarged_picture(size_t scale, size_t darkest, size_t shades)
{
    struct rng rng = {48};
    uint8_t *data = support_alloc(PICTURE_BYTES);
    for (size_t y = 0; y < PICTURE_SIDE; y += scale)
        for (size_t x = 0; x < PICTURE_SIDE; x += scale) {
            const size_t first = rng_below(&rng, shades), second = rng_below(&rng, shades);
            const int shade = (int)(darkest + (first < second ? first : second));
            for (size_t row = y; row < y + scale; row++)
                memset(data + row * PICTURE_SIDE + x, shade, scale);
        }
    return data;
}

/* Yellowish pixels of three bytes, each twice. Most of each row is one grey. */
static inline uint8_t *new_dull_colours(void)
{
    enum { ROW_BYTES = 3 * PICTURE_SIDE, GROUND_BYTES = ROW_BYTES * 3 / 4 };
    struct rng rng = {49};
    uint8_t *data = support_alloc(PICTURE_BYTES);
    memset(data, 94, PICTURE_BYTES);
    for (size_t row = 0; row < PICTURE_BYTES; row += ROW_BYTES)
        for (size_t at = row + GROUND_BYTES; at < row + ROW_BYTES; at += 6) {
            const uint8_t red = (uint8_t)(110 + rng_below(&rng, 24));
            const uint8_t pixel[] = {red, red, (uint8_t)(80 + rng_below(&rng, 30))};
            memcpy(data + at, pixel, sizeof pixel);
            memcpy(data + at + sizeof pixel, pixel, sizeof pixel);
        }
    return data;
}

/* Nearly grey pixels of three bytes that drift along each row, every row and pixel `scale` times.
 */
static inline uint8_t *new_smooth_picture(size_t scale, size_t darkest, size_t shades, size_t tints)
{
    enum { ROW_BYTES = 3 * PICTURE_SIDE };
    struct rng rng = {51};
    uint8_t *data = support_alloc(PICTURE_BYTES);
    size_t shade = 0;
    for (size_t at = 0; at < PICTURE_BYTES; at += 3) {
        if (at / ROW_BYTES % scale || at / 3 % scale) {
            memcpy(data + at, data + at - (at / 3 % scale ? 3 : ROW_BYTES), 3);
            continue;
        }
        const size_t step = rng_below(&rng, 4);
        shade = rng_below(&rng, shades + 8) > shade + 8 ? shade + step : shade - MIN(step, shade);
        for (size_t i = 0; i < 3; i++)
            data[at + i] = (uint8_t)(darkest + shade + rng_below(&rng, tints));
    }
    return data;
}

#endif

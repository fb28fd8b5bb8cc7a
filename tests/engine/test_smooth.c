/*
 * What the levels promise about size, on smooth signals and images in bytes. Their steps are runs,
 * which fill a short key's chain, while the whole shape repeats further back.
 */
#include <math.h>

#include "peers.h"

enum { SIZE = 100000 };

typedef uint8_t shape(int at, double scale);

static uint8_t staircase(int at, double run)
{
    return (uint8_t)lround(at / run);
}

static uint8_t wave(int at, double period)
{
    return (uint8_t)lround(128 + 127 * sin(at / period));
}

static uint8_t rings(int at, double slope)
{
    enum { WIDTH = 320, MIDDLE_COLUMN = WIDTH / 2, MIDDLE_ROW = SIZE / WIDTH / 2 };
    const int row = at / WIDTH;
    return (uint8_t)(int)(slope * hypot(at % WIDTH - MIDDLE_COLUMN, row - MIDDLE_ROW));
}

static void compare_shapes(const char *name, shape *draw, const double *scales)
{
    unsigned misses = 0;
    uint8_t *data = support_alloc(SIZE);
    for (; *scales > 0; scales++) {
        for (int at = 0; at < SIZE; at++)
            data[at] = draw(at, *scales);
        compare_with_zlib(name, data, SIZE, &misses);
        compare_with_libdeflate(name, data, SIZE, &misses);
    }
    free(data);
    assert_int_equal(misses, 0);
}

static void staircases_are_no_exception(void **state)
{
    (void)state;
    compare_shapes("a staircase", staircase,
                   (const double[]){4, 6, 8, 10, 10.58, 12, 14, 16, 25, 32, 0});
}

static void waves_are_no_exception(void **state)
{
    (void)state;
    compare_shapes("a wave", wave, (const double[]){300, 889, 2134, 0});
}

static void round_gradients_are_no_exception(void **state)
{
    (void)state;
    compare_shapes("rings", rings, (const double[]){0.25, 0.35, 0.45, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(staircases_are_no_exception),
        cmocka_unit_test(waves_are_no_exception),
        cmocka_unit_test(round_gradients_are_no_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

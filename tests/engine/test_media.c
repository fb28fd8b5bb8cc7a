/* What the levels promise about size, on pictures, sound and the resources of programs. */
#include <math.h>
#include <string.h>

#include "cl/rules.h"
#include "peers.h"
#include "pictures.h"

/* Neighbouring samples share no byte, so nothing tells their width. */
static void loud_sound_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 80000 };
    struct rng rng = {40};
    uint8_t *data = support_alloc(SIZE);
    for (int at = 0; at < SIZE; at += 4) {
        const int left = (int)(6000 * sin(at * 0.0913)) + (int)rng_below(&rng, 1500);
        const int16_t frame[] = {(int16_t)left, (int16_t)((int)rng_below(&rng, 60) - left)};
        memcpy(data + at, frame, sizeof frame);
    }
    assert_within_peers("loud sound", data, SIZE);
}

/* Samples of 8 bits or fewer, stored in 16. Matches of 3, 4 and 5 bytes all nearly pay. */
static void widened_sound_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 240000, TERMS = 4 };
    for (int swing = 24; swing <= 40; swing += 16) {
        struct rng rng = {41};
        uint8_t *data = support_alloc(SIZE);
        for (int at = 0; at < SIZE; at += 2) {
            int sum = 0;
            for (int i = 0; i < TERMS; i++)
                sum += (int)rng_below(&rng, 2 * (size_t)swing + 1) - swing;
            const int16_t sample = (int16_t)(64 * sum);
            memcpy(data + at, &sample, sizeof sample);
        }
        assert_within_peers("widened sound", data, SIZE);
    }
}

static uint8_t *new_greys(size_t size, int darkest, size_t shades, int ground)
{
    struct rng rng = {41};
    uint8_t *data = support_alloc(size);
    for (size_t at = 0; at < size; at += 3) {
        const bool edge = at / 48 % 8 == 0 || !rng_below(&rng, 3);
        memset(data + at, edge ? darkest + (int)rng_below(&rng, shades) : ground, 3);
    }
    return data;
}

/* Their greys are as few as the letters of a text, and none of them is a control byte. */
static void pictures_in_greys_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 96000 };
    assert_within_peers("light greys", new_greys(SIZE, 100, 120, 230), SIZE);
    assert_within_peers("dark greys", new_greys(SIZE, 40, 80, 70), SIZE);
}

/* The same in colours that are all letters, on a ground that is no run of one byte. */
static void a_picture_in_few_colours_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 96000, COLOURS = 300 };
    struct rng rng = {44};
    uint8_t *data = support_alloc(SIZE), palette[COLOURS][3];
    for (size_t i = 0; i < sizeof palette; i++)
        palette[i / 3][i % 3] = (uint8_t)(' ' + rng_below(&rng, 90));
    for (size_t at = 0; at < SIZE; at += 3)
        memcpy(data + at, palette[rng_below(&rng, 4) ? 0 : rng_below(&rng, COLOURS)], 3);
    assert_within_peers("colours", data, SIZE);
}

/* Stripes of two flat colours, with a few pixels of other shades between them. */
static void assert_stripes_are_no_exception(const uint8_t (*grounds)[3], size_t edge, bool tinted)
{
    enum { SIZE = 196608, WIDTH = 64 };
    struct rng rng = {46};
    uint8_t *data = support_alloc(SIZE);
    for (size_t pixel = 0; pixel < SIZE / 3; pixel++) {
        const size_t shade =
            tinted ? rng_below(&rng, 256) : 255 - 3 * rng_below(&rng, 1 + rng_below(&rng, 60));
        for (size_t i = 0; i < 3; i++)
            data[3 * pixel + i] = pixel % WIDTH >= edge
                                      ? grounds[pixel / WIDTH % 2][i]
                                      : (uint8_t)(tinted ? shade * (i + 1) / 3 : shade);
    }
    assert_within_peers("stripes", data, SIZE);
}

/* Its bytes are as few as those of small numbers, but each pixel of an edge is a match. */
static void a_logo_with_soft_edges_is_no_exception(void **state)
{
    (void)state;
    static const uint8_t grounds[][3] = {{29, 30, 31}, {255, 255, 255}};
    assert_stripes_are_no_exception(grounds, 3, false);
}

/* The same, where one of the grounds is a run of zeros. */
static void a_logo_on_black_is_no_exception(void **state)
{
    (void)state;
    static const uint8_t grounds[][3] = {{0, 0, 0}, {255, 255, 255}};
    assert_stripes_are_no_exception(grounds, 3, false);
}

/* Link by link, a search would get no further than a few pixels into the stripe before. */
static void long_runs_of_one_colour_are_no_exception(void **state)
{
    (void)state;
    static const uint8_t grounds[][3] = {{85, 170, 255}, {0, 0, 0}};
    assert_stripes_are_no_exception(grounds, 6, true);
}

/* Strokes of a few greys on black: mostly zeros, but each pixel of a stroke is a match. */
static void a_sheet_of_glyphs_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 96000 };
    struct rng rng = {47};
    uint8_t *data = memset(support_alloc(SIZE), 0, SIZE);
    for (size_t at = 0; at + 12 <= SIZE; at += 3 * (4 + rng_below(&rng, 16)))
        for (size_t pixels = 1 + rng_below(&rng, 4); pixels; pixels--, at += 3)
            memset(data + at, (int)rng_below(&rng, 256), 3);
    assert_within_peers("glyphs", data, SIZE);
}

/* A sample in a mark leads into a run, and so is idle: all the others are zeros. */
static void short_marks_on_black_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 196608, WIDTH = 64, SHADES = 60 };
    struct rng rng = {48};
    uint8_t *data = support_alloc(SIZE);
    for (size_t pixel = 0; pixel < SIZE / 3; pixel++) {
        const size_t shade = pixel % WIDTH < 2 ? rng_below(&rng, SHADES) : 0;
        for (size_t i = 0; i < 3; i++)
            data[3 * pixel + i] = (uint8_t)(shade * (i + 1));
    }
    assert_within_peers("marks", data, SIZE);
}

/* A cell is shorter than the long key, and each link of a shorter one gains only a pixel. */
static void cells_of_flat_colours_are_no_exception(void **state)
{
    (void)state;
    enum { CELL = 20 * 3, LINE = 14 * CELL, BAND = 8 * LINE, SIZE = 40 * BAND, COLOURS = 12 };
    struct rng rng = {49};
    uint8_t *data = support_alloc(SIZE), *palette = data_new(49, DATA_NOISE, 3 * COLOURS);
    for (size_t at = 0, colour = 0; at < SIZE; at++) {
        colour = at % CELL ? colour : rng_below(&rng, COLOURS);
        data[at] = at % BAND < LINE ? palette[3 * colour + at % 3] : data[at - LINE];
    }
    free(palette);
    assert_within_peers("cells", data, SIZE);
}

/* Each frame nearly repeats the one before, and wholly one of the cycle before. zlib needs level 6.
 */
static void the_lowest_levels_find_a_cycle_of_sprites(void **state)
{
    (void)state;
    enum { ROW = 20, FRAME = ROW * ROW, CYCLE = 10 * FRAME, SIZE = 5 * CYCLE };
    struct rng rng = {50};
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < CYCLE; at++)
        data[at] = (uint8_t)(200 * (rng_below(&rng, 25) ? at % ROW / 10 : rng_below(&rng, 2)));
    for (size_t at = CYCLE; at < SIZE; at++)
        data[at] = data[at - CYCLE];
    unsigned misses = 0;
    for (int level = 1; level <= 3; level++)
        compare_size("sprites", level, data, SIZE, zlib_size(6, data, SIZE), 10, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

/* Every match is of one pixel, and its link is often a false one. */
static void a_grainy_grey_picture_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 96000 };
    struct rng rng = {45};
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at += 3)
        memset(data + at, (int)rng_below(&rng, 256), 3);
    assert_within_peers("grain", data, SIZE);
}

/* Noise, but for fields of zeros between the probe's first `samples` in one tile. */
static void assert_hidden_fields_are_no_exception(size_t tile, uint32_t samples)
{
    enum { SIZE = 18000, FIELD_BYTES = 24 };
    uint8_t *data = data_new(42, DATA_NOISE, SIZE);
    for (uint32_t sample = 0; sample < samples; sample++)
        if (clz_probe_offset(sample + 1) > clz_probe_offset(sample) + 4 + FIELD_BYTES)
            memset(data + tile * CLZ_TILE + clz_probe_offset(sample) + 4, 0, FIELD_BYTES);
    assert_within_peers("packed picture", data, SIZE);
}

/* The pixels are packed already, so only the header gains, and the probe meets none of that. */
static void the_header_of_a_packed_picture_is_searched(void **state)
{
    (void)state;
    assert_hidden_fields_are_no_exception(0, 16);
}

/* The same in its second tile, which no level but the last can afford to search. */
static void all_of_a_short_packed_picture_is_searched(void **state)
{
    (void)state;
    assert_hidden_fields_are_no_exception(1, 11);
}

/* Translations behind an index of numbers and offsets, which is an eighth of the file. */
static void an_index_before_text_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 250000, ENTRIES = 5000, ENTRY_BYTES = 6 };
    struct rng rng = {43};
    uint8_t *data = data_new(43, DATA_TEXT, SIZE);
    for (size_t i = 0, offset = 0x10000; i < ENTRIES; i++, offset += 2 + rng_below(&rng, 30)) {
        const uint16_t entry[] = {(uint16_t)(0x400 + i), (uint16_t)offset,
                                  (uint16_t)(offset >> 16)};
        memcpy(data + ENTRY_BYTES * i, entry, ENTRY_BYTES);
    }
    assert_within_peers("translations", data, SIZE);
}

/* No pixel is like the one before, and their bytes are as few as the letters of a text. */
static void a_grainy_picture_in_pale_colours_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 39000, COLOURS = 4000 };
    struct rng rng = {47};
    uint8_t palette[COLOURS][3], *data = support_alloc(SIZE);
    for (size_t i = 0; i < sizeof palette; i++)
        palette[i / 3][i % 3] = (uint8_t)(160 + 30 * (i % 3) + rng_below(&rng, 8));
    for (size_t at = 0; at < SIZE; at += 3)
        memcpy(data + at, palette[rng_below(&rng, 1 + rng_below(&rng, COLOURS))], 3);
    assert_within_peers("pale colours", data, SIZE);
}

/* Their shades are those of prose, of a table, of a few letters, and of a handful. */
static void enlarged_dull_pictures_are_no_exception(void **state)
{
    (void)state;
    assert_within_peers("like prose", new_enlarged_picture(2, 'A', 44), PICTURE_BYTES);
    assert_within_peers("like a table", new_enlarged_picture(3, '#', 44), PICTURE_BYTES);
    assert_within_peers("like records", new_enlarged_picture(2, 'A', 20), PICTURE_BYTES);
    assert_within_peers("six shades", new_enlarged_picture(3, 'A', 6), PICTURE_BYTES);
}

/* It has the values of letters, and neither runs nor a stride. */
static void a_smooth_dull_picture_is_no_exception(void **state)
{
    (void)state;
    assert_within_peers("smooth", new_smooth_picture(1, 50, 120, 4), PICTURE_BYTES);
}

/* A far match that runs a byte into the next pixel costs more than it covers. */
static void enlarged_smooth_pictures_are_no_exception(void **state)
{
    (void)state;
    assert_within_peers("doubled", new_smooth_picture(2, 65, 30, 3), PICTURE_BYTES);
    assert_within_peers("tripled", new_smooth_picture(3, 65, 60, 2), PICTURE_BYTES);
}

/* No stride shows beside the ground, and under a quarter of the bytes are light. */
static void dull_colours_on_a_grey_ground_are_no_exception(void **state)
{
    (void)state;
    assert_within_peers("dull colours", new_dull_colours(), PICTURE_BYTES);
}

/* It has as few values as padded text, and repeats as much, but its matches are of two pixels. */
static void specks_on_a_dull_ground_are_no_exception(void **state)
{
    (void)state;
    enum { PAIR = 6, SIZE = 48000 * PAIR };
    struct rng rng = {50};
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at += PAIR) {
        const size_t light = at / 600 % 4 || rng_below(&rng, 3) ? 0 : rng_below(&rng, 30);
        for (size_t i = 0; i < PAIR; i++)
            data[at + i] = (uint8_t)('3' + (light ? light + (i % 3 == at / PAIR % 4) : i % 3));
    }
    assert_within_peers("specks", data, SIZE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loud_sound_is_no_exception),
        cmocka_unit_test(widened_sound_is_no_exception),
        cmocka_unit_test(pictures_in_greys_are_no_exception),
        cmocka_unit_test(a_picture_in_few_colours_is_no_exception),
        cmocka_unit_test(a_logo_with_soft_edges_is_no_exception),
        cmocka_unit_test(a_logo_on_black_is_no_exception),
        cmocka_unit_test(long_runs_of_one_colour_are_no_exception),
        cmocka_unit_test(a_sheet_of_glyphs_is_no_exception),
        cmocka_unit_test(short_marks_on_black_are_no_exception),
        cmocka_unit_test(cells_of_flat_colours_are_no_exception),
        cmocka_unit_test(the_lowest_levels_find_a_cycle_of_sprites),
        cmocka_unit_test(a_grainy_grey_picture_is_no_exception),
        cmocka_unit_test(the_header_of_a_packed_picture_is_searched),
        cmocka_unit_test(all_of_a_short_packed_picture_is_searched),
        cmocka_unit_test(an_index_before_text_is_no_exception),
        cmocka_unit_test(a_grainy_picture_in_pale_colours_is_no_exception),
        cmocka_unit_test(enlarged_dull_pictures_are_no_exception),
        cmocka_unit_test(a_smooth_dull_picture_is_no_exception),
        cmocka_unit_test(enlarged_smooth_pictures_are_no_exception),
        cmocka_unit_test(dull_colours_on_a_grey_ground_are_no_exception),
        cmocka_unit_test(specks_on_a_dull_ground_are_no_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

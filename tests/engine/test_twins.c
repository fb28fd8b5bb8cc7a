/*
 * The kernels against the C engine, at every level. Usage: test_twins KIB [rising | falling]. KIB
 * is the local memory to build for, or 0 for a GPU's own limits and extensions. One slot runs
 * nearly all batches, so each finds the leftovers of others. A GPU gets every case at every level,
 * unless the order of its items is forced (disorder.h), and a slower device a share.
 */
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "craft.h"
#include "grids.h"
#include "lz77/engine.h"
#include "lz77/levels.h"
#include "name_lists.h"
#include "pictures.h"
#include "rig.h"

enum { SKIPPED = 77, FULL_BATCH = 16 << 20 };

static bool thorough;

/* Whether a level gets the case with this number. Each case gets a low, a middle and a high one. */
static bool is_turn(size_t number, int level)
{
    return thorough || (number + level) % 4 == 0;
}

static void compare_at_every_level(void)
{
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++)
        rig_compare(level);
}

static void add_seeded(struct rng *rng, enum data_kind kind, uint32_t length, uint32_t history)
{
    uint8_t *data = data_new(rng_next(rng), kind, history + length);
    rig_add("seeded", (struct clz_input){data + history, length, history}, rng_below(rng, 8));
    free(data);
}

static void empty_and_tiny_chunks(void **state)
{
    (void)state;
    struct rng rng = {1};
    rig_clear();
    add_seeded(&rng, DATA_TEXT, 0, 0);
    compare_at_every_level();
    add_seeded(&rng, DATA_TEXT, 0, 100);
    compare_at_every_level();
    for (uint32_t length = 1; length <= 20; length++) {
        add_seeded(&rng, DATA_RUNS, length, 0);
        add_seeded(&rng, length % 2 ? DATA_RUNS : DATA_TEXT, length, 21 - length);
    }
    add_seeded(&rng, DATA_RUNS, 1, CLZ_WINDOW);
    add_seeded(&rng, DATA_TEXT, 0, 0);
    compare_at_every_level();
}

static void lengths_around_every_edge(void **state)
{
    (void)state;
    static const uint32_t edges[] = {CLZ_GROUP,    CLZ_MAX_MATCH,
                                     CLZ_SEGMENT,  CLZ_SEGMENT + CLZ_HORIZON,
                                     CLZ_PIECE,    CLZ_PIECE + CLZ_MAX_MATCH,
                                     CLZ_TILE,     CLZ_TILE + CLZ_MAX_MATCH,
                                     2 * CLZ_TILE, CLZ_WINDOW};
    static const uint32_t histories[] = {
        0, 0, 0, 1, 2, 3, 15, 257, CLZ_TILE - 1, CLZ_TILE, CLZ_WINDOW - 1, CLZ_WINDOW};
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++) {
        struct rng rng = {level};
        rig_clear();
        for (size_t i = 0; i < sizeof edges / sizeof *edges; i++)
            for (uint32_t step = 0; step < 4; step++)
                for (int kind = 0; kind < DATA_KINDS; kind++)
                    if (thorough ||
                        (kind == (int)(i + step + level / 2) % DATA_KINDS && (step + level) % 2))
                        add_seeded(
                            &rng, kind, edges[i] + step - 1,
                            histories[rng_below(&rng, sizeof histories / sizeof *histories)]);
        rig_compare(level);
    }
}

/* Of each `record` bytes the first few have so many values, and the rest are padding. */
struct shape {
    uint32_t values, first_few, record;
    uint8_t padding;
};

/* Adds stretches of words, and returns their kind. 11 values are digits; 14 or 45, letters. */
static uint32_t add_shape(struct rng *rng, struct shape shape, uint32_t length, uint32_t history)
{
    uint8_t *data = data_new(rng_next(rng), DATA_TEXT, history + length);
    const uint32_t first = shape.values == 11                         ? '0'
                           : shape.values == 14 || shape.values == 45 ? 'A'
                                                                      : ' ';
    for (uint32_t i = 0; i < history + length; i++)
        data[i] = i % shape.record >= shape.first_few
                      ? shape.padding
                      : (uint8_t)(first + (data[i] + i / 300 * 23) % shape.values);
    const struct clz_input input = {data + history, length, history};
    rig_add("few or many values", input, shape.values % 4);
    const uint32_t kind = clz_choose_kind(input).kind;
    free(data);
    return kind;
}

static uint32_t add_list(uint32_t length, uint32_t history)
{
    uint8_t *data = name_list_new((struct name_list){ENTITIES, 200, 5, 4, 2}, history + length);
    const struct clz_input input = {data + history, length, history};
    rig_add("names", input, length % 7);
    const uint32_t kind = clz_kind_at(clz_level(1), clz_choose_kind(input));
    free(data);
    return kind;
}

static void every_kind_of_chunk(void **state)
{
    (void)state;
    static const struct shape shapes[] = {
        {3, 1, 1, 0},   {10, 1, 1, 0},     {11, 1, 1, 0},   {13, 1, 1, 0},    {14, 1, 1, 0},
        {20, 1, 1, 0},  {41, 1, 1, 0},     {95, 1, 1, 0},   {256, 1, 1, 0},   {256, 1, 3, 1},
        {90, 1, 3, 1},  {20, 1, 3, 1},     {90, 1, 7, 1},   {20, 1, 2, 1},    {90, 1, 2, 1},
        {90, 1, 8, 1},  {90, 4, 8, 1},     {9, 1, 29, 0},   {256, 2, 4, 1},   {256, 4, 8, 1},
        {256, 1, 3, 0}, {256, 99, 300, 0}, {26, 1, 2, ' '}, {26, 1, 16, ' '}, {45, 1, 2, ' '},
    };
    struct rng rng = {2};
    uint64_t kinds = 0;
    rig_clear();
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        kinds |= UINT64_C(1) << add_shape(&rng, shapes[i], 3000, 100);
        kinds |= UINT64_C(1) << add_shape(&rng, shapes[i], 6000, CLZ_WINDOW - 6000);
        kinds |= UINT64_C(1) << add_shape(&rng, shapes[i], CLZ_WINDOW + 1, CLZ_WINDOW);
    }
    kinds |= UINT64_C(1) << add_shape(&rng, shapes[0], 1023, 0);
    kinds |= UINT64_C(1) << add_shape(&rng, (struct shape){26, 1, 16, ' '}, CLZ_CHUNK_BYTES, 0);
    for (uint32_t length = 3000; length < 2 * CLZ_WINDOW; length += length)
        kinds |= UINT64_C(1) << add_list(length, length > 6000 ? CLZ_WINDOW : 7);
    assert_int_equal(kinds, (UINT64_C(1) << CLZ_KINDS) - 1);
    compare_at_every_level();
}

/* Such text tries several moods, and overtaking depends on how far back a match can reach. */
static void combinations_of_names(void **state)
{
    (void)state;
    enum { SIZE = CLZ_WINDOW + 5 * CLZ_TILE, LAST_NAMES = 13 };
    char *text = support_alloc(SIZE + 3 * LINE_BYTES), first[NAME_BYTES] = "a",
         last[NAME_BYTES] = "_";
    for (size_t at = 0, line = 0; at < SIZE; line++) {
        put_stem(LAST_NAMES + line / LAST_NAMES, first);
        put_stem(line % LAST_NAMES, last);
        at += (size_t)snprintf(text + at, 3 * LINE_BYTES,
                               "export { default as %s%s } from \"./%s%s\";\n", first, last, first,
                               last);
    }
    rig_clear();
    for (uint32_t history = 0; history <= CLZ_WINDOW; history += CLZ_WINDOW) {
        const struct clz_input input = {(uint8_t *)text + history, SIZE - CLZ_WINDOW, history};
        const struct clz_character character = clz_choose_kind(input);
        assert_int_equal(clz_kind_row(clz_kind_at(clz_level(6), character)), CLZ_TEXT);
        assert_int_equal(character.long_key, 16);
        assert_int_equal(character.stride, 0);
        rig_add("exports", input, 1);
    }
    free(text);
    compare_at_every_level();
}

/* Rows of a few patterns: the longer the row, the longer the key that tells them apart. */
static void every_long_key(void **state)
{
    (void)state;
    enum { SIZE = 3 * CLZ_TILE, PATTERNS = 4 };
    static const struct {
        uint32_t row_bytes, long_key;
    } cases[] = {{3, 0}, {7, 16}, {14, 40}, {40, 64}};
    static const enum data_kind fills[] = {DATA_TEXT, DATA_NOISE};
    struct rng rng = {5};
    rig_clear();
    for (size_t i = 0; i < sizeof cases / sizeof *cases * 2; i++) {
        const size_t row = cases[i / 2].row_bytes;
        uint8_t *patterns = data_new(i, fills[i % 2], PATTERNS * row);
        uint8_t *data = support_alloc(CLZ_WINDOW + SIZE + row);
        for (size_t at = 0; at < CLZ_WINDOW + SIZE; at += row)
            memcpy(data + at, patterns + row * rng_below(&rng, PATTERNS), row);
        const struct clz_input input = {data + CLZ_WINDOW, SIZE, CLZ_WINDOW};
        assert_int_equal(clz_choose_kind(input).long_key, cases[i / 2].long_key);
        rig_add("rows", input, i);
        free(data);
        free(patterns);
    }
    compare_at_every_level();
}

/* Numbers whose range changes with every tile make a block of each, which their plan pools. */
static void mixed_numbers(void **state)
{
    (void)state;
    enum { SIZE = 12 * CLZ_TILE };
    uint8_t *data = data_new(4, DATA_NOISE, SIZE);
    for (size_t at = 0; at < SIZE; at++)
        data[at] = (uint8_t)(at / CLZ_TILE * 20 + (at % 4 < 2 ? data[at] % 8 : 8 + at % 4));
    const struct clz_input input = {data, SIZE, 0};
    const uint32_t kind = clz_choose_kind(input).kind;
    assert_non_null(strchr(clz_plans[clz_plan_row(kind, 0, 0, false)][1], toupper(CLZ_POOLED)));
    rig_clear();
    rig_add("mixed numbers", input, 0);
    rig_compare(CLZIP_MAX_LEVEL);
    free(data);
}

/* A few lines in any order follow the plan for records. */
static void monotonous_text(void **state)
{
    (void)state;
    enum { LINE = 128, LINES = 6, SIZE = 3 * CLZ_TILE };
    struct rng rng = {6};
    uint8_t *lines = data_new(6, DATA_TEXT, LINE * LINES), *data = support_alloc(CLZ_WINDOW + SIZE);
    for (size_t at = 0; at < LINE * LINES; at += 8)
        lines[at] = (uint8_t)('0' + rng_below(&rng, 43));
    for (size_t at = 0; at < CLZ_WINDOW + SIZE; at += LINE)
        memcpy(data + at, lines + LINE * rng_below(&rng, LINES), LINE);
    const struct clz_input input = {data + CLZ_WINDOW, SIZE, CLZ_WINDOW};
    const struct clz_character character = clz_choose_kind(input);
    assert_int_equal(clz_kind_row(character.kind), CLZ_TEXT);
    assert_int_equal(clz_plan_row(character.kind, character.long_key, 0, false), CLZ_RECORDS);
    rig_clear();
    rig_add("monotonous text", input, 0);
    rig_compare(CLZIP_MAX_LEVEL);
    free(data);
    free(lines);
}

/* A period with a few flaws has matches of every length, up to an end in mid-row. */
static void skimmed_chunks_with_ragged_ends(void **state)
{
    (void)state;
    enum { PERIOD = 37, LEVEL = 9 };
    static const uint32_t excess[] = {0, 1, 7, 9, 31, 33, 63, 257, 259, 517};
    static const uint32_t histories[] = {0, 3, 70, CLZ_WINDOW};
    struct rng rng = {7};
    rig_clear();
    for (size_t i = 0; i < sizeof excess / sizeof *excess; i++) {
        const uint32_t history = histories[i % 4], length = CLZ_WINDOW + excess[i];
        uint8_t *data = data_new(i, i % 3 ? DATA_TEXT : DATA_NOISE, history + length);
        for (size_t at = PERIOD; at < history + length; at++)
            data[at] = rng_below(&rng, 300) ? data[at - PERIOD] : data[at];
        const struct clz_input input = {data + history, length, history};
        assert_true(rig_tactics(LEVEL, input).skims);
        rig_add("flawed period", input, i);
        free(data);
    }
    compare_at_every_level();
}

/* Rows that are shorter and longer than any stride, up to the longest, with a few flaws. */
static void grids_of_every_pitch(void **state)
{
    (void)state;
    static const struct {
        struct grid grid;
        uint32_t length, history;
    } cases[] = {{{4, 7, 100, 0.31}, 1501, 0},
                 {{4, 100, 100, 0.005}, CLZ_TILE + 6, CLZ_WINDOW},
                 {{8, 51, 2000, 2.5}, 5 * CLZ_TILE + 35, 3},
                 {{4, CLZ_MOST_PITCH / 8, 1000, 0.317}, 9 * CLZ_TILE, 0}};
    struct rng rng = {9};
    rig_clear();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const uint32_t size = cases[i].history + cases[i].length;
        uint8_t *data = grid_new(cases[i].grid, size);
        for (uint32_t flaw = 0; flaw < size / 500; flaw++)
            data[rng_below(&rng, size)]++;
        const struct clz_input input = {data + cases[i].history, cases[i].length, cases[i].history};
        assert_grid_is_found(cases[i].grid, input);
        rig_add("grid", input, i);
        free(data);
    }
    compare_at_every_level();
}

static void grids_with_all_pitches(void **state)
{
    (void)state;
    static const struct {
        struct lattice lattice;
        uint32_t length;
    } cases[] = {
        {{'f', true, {{5, 0, 1. / 3}, {5, 1, 0.1}, {0, 0, 0.01}}}, 2003},
        {{'d', false, {{50, -180, 1. / 3}, {50, 0, 0.05}, {0, 100, 2.5}}}, 2 * CLZ_TILE + 9},
        {{'f', false, {{16, 0, 0.1}, {5, 1, 1. / 3}, {0, 100, 0.1}}}, 5 * CLZ_TILE + 2}};
    rig_clear();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint8_t *data = lattice_new(cases[i].lattice, cases[i].length);
        const struct clz_input input = {data, cases[i].length, 0};
        assert_has_all_pitches(input);
        rig_add("lattice", input, i);
        free(data);
    }
    compare_at_every_level();
}

static void a_walk_that_strays(void **state)
{
    (void)state;
    uint8_t *data = straying_lattice_new(CLZ_CHUNK_BYTES);
    rig_clear();
    rig_add("straying", (struct clz_input){data, CLZ_CHUNK_BYTES, 0}, 0);
    rig_compare(6);
    free(data);
}

/* Records of one or two counters and a little noise. A third tile is all noise. */
static void records_of_every_size(void **state)
{
    (void)state;
    static const uint32_t strides[] = {5, 8, 12, 23, 33, 35, 40, CLZ_STRIDES};
    static const uint32_t lengths[] = {
        700,          CLZ_PIECE + 1,    2 * CLZ_TILE + 2, CLZ_AUDITION, 5 * CLZ_TILE + 35,
        7 * CLZ_TILE, 11 * CLZ_TILE + 1};
    struct rng rng = {8};
    rig_clear();
    for (size_t i = 0; i < sizeof strides / sizeof *strides * 2; i++) {
        const uint32_t stride = strides[i / 2], length = lengths[i % 7];
        const uint32_t history = i % 3 ? 0 : CLZ_WINDOW, size = history + length;
        uint8_t *data = data_new(i, DATA_NOISE, size);
        for (uint32_t at = 0; at < size; at++) {
            const uint32_t row = at / stride, field = at % stride;
            const bool noise = at >= history + 2 * CLZ_TILE && at < history + 3 * CLZ_TILE;
            if (!noise && rng_below(&rng, 200))
                data[at] = (uint8_t)(field < 2              ? row * 3 >> 8 * field
                                     : field == 12 && i % 2 ? row % 50
                                                            : 90 + field);
        }
        const struct clz_input input = {data + history, length, history};
        assert_int_equal(clz_choose_kind(input).stride, stride);
        rig_add("records", input, i);
        free(data);
    }
    char lines[3 * CLZ_TILE + 8]; /* these wait for a near match after each carry */
    for (size_t at = 0; at < 3 * CLZ_TILE; at += 7)
        (void)snprintf(lines + at, 8, "%zu\n", 100000 + at / 7);
    rig_add("a count", (struct clz_input){(uint8_t *)lines, 3 * CLZ_TILE - 3, 0}, 1);
    uint8_t steps[5 * CLZ_TILE]; /* runs, whose stride is 1 */
    for (size_t at = 0; at < sizeof steps; at++)
        steps[at] = (uint8_t)(at * 7 / 74);
    const struct clz_input staircase = {steps, sizeof steps, 0};
    assert_int_equal(clz_choose_kind(staircase).stride, 1);
    rig_add("a staircase", staircase, 2);
    uint8_t hours[6 * CLZ_TILE]; /* these wait two bytes, once their low ones have come round */
    for (size_t at = 0, second = 0; at < sizeof hours; at++) {
        second += at % 8 ? 0 : 3600 * (1 + !rng_below(&rng, 8));
        hours[at] = (uint8_t)((uint64_t)(1710810000 + second) >> 8 * (7 - at % 8));
    }
    rig_add("hours", (struct clz_input){hours + CLZ_WINDOW, 2 * CLZ_TILE, CLZ_WINDOW}, 3);
    compare_at_every_level();
}

/* A leap may land in a run, before one that is too short, out of reach or at the chunk's end. */
static void runs_of_pixels(void **state)
{
    (void)state;
    static const uint32_t periods[] = {1, 3, 4, 12, CLZ_RUN_PERIOD};
    struct rng rng = {11};
    rig_clear();
    for (size_t i = 0; i < sizeof periods / sizeof *periods; i++) {
        const uint32_t period = periods[i], history = i % 2 ? 0 : CLZ_WINDOW;
        const uint32_t size = history + 2 * CLZ_TILE + 101;
        uint8_t *data = data_new(i, DATA_NOISE, size);
        for (uint32_t at = 40 * period; at < size;) {
            const uint32_t colour = rng_below(&rng, 40), pixels = 1 + rng_below(&rng, 60);
            for (uint32_t byte = 0; byte < pixels * period && at < size; byte++)
                data[at++] = data[colour * period + byte % period];
        }
        const struct clz_input input = {data + history, size - history, history};
        assert_int_equal(clz_choose_kind(input).stride, period);
        rig_add("runs", input, i);
        free(data);
    }
    compare_at_every_level();
}

static void add_picture(uint8_t *data, uint32_t kind)
{
    const struct clz_input input = {data, PICTURE_BYTES, 0};
    assert_int_equal(clz_kind_at(clz_level(7), clz_choose_kind(input)), kind);
    rig_add("dull picture", input, 0);
    free(data);
}

/* Their values alone would give them the kinds of text, or of scarce values. */
static void dull_pictures(void **state)
{
    (void)state;
    rig_clear();
    add_picture(new_enlarged_picture(2, 'A', 44), CLZ_SMALL + CLZ_EVEN);
    add_picture(new_enlarged_picture(2, 'A', 20), CLZ_SMALL + CLZ_ROUND);
    add_picture(new_enlarged_picture(3, 'A', 5), CLZ_FEW);
    add_picture(new_dull_colours(), CLZ_SMALL + CLZ_BINARY);
    add_picture(new_smooth_picture(1, 50, 120, 4), CLZ_SMALL + CLZ_WORDS);
    compare_at_every_level();
}

static void compare_binary_with_fields(const char *name, struct clz_input input)
{
    const struct clz_character character = clz_choose_kind(input);
    assert_int_equal(clz_kind_row(character.kind), CLZ_BINARY);
    assert_true(character.has_fields);
    rig_clear();
    rig_add(name, input, 0);
    compare_at_every_level();
}

/* Noise with a few constant bytes in each row, too few for a stride, is taken for records. */
static void a_faint_rhythm(void **state)
{
    (void)state;
    enum { SIZE = 5 * CLZ_TILE, ROW = 24 };
    struct rng rng = {9};
    uint8_t *data = data_new(9, DATA_NOISE, SIZE);
    for (size_t at = 0; at + ROW <= SIZE; at += ROW) {
        memcpy(data + at, "\1\0\7\0", 4);
        for (size_t i = 4; i < ROW; i++)
            data[at + i] >>= rng_below(&rng, 6);
    }
    const struct clz_input input = {data, SIZE, 0};
    assert_int_equal(clz_choose_kind(input).stride, 0);
    compare_binary_with_fields("a faint rhythm", input);
    free(data);
}

/* Among noise, one constant byte in each row is enough, or a range of values for each channel. */
static void a_stride_of_single_bytes(void **state)
{
    (void)state;
    enum { ROW = 5 };
    rig_clear();
    for (uint32_t size = CLZ_TILE + 3; size < 6 * CLZ_TILE; size += 4 * CLZ_TILE) {
        uint8_t *data = data_new(size, DATA_NOISE, size);
        for (size_t at = 0; at < size; at += ROW)
            data[at] = 1;
        const struct clz_input input = {data, size, 0};
        assert_int_equal(clz_choose_kind(input).stride, ROW);
        rig_add("single bytes", input, 0);
        for (size_t at = 0; at < size; at++)
            data[at] = (uint8_t)('0' + at % 3 * 24 + data[at] % 16);
        assert_int_equal(clz_choose_kind(input).stride, size > CLZ_WINDOW ? 3 : 0);
        rig_add("triples", input, 0);
        free(data);
    }
    compare_at_every_level();
}

/* Binary data in which much is UTF-8 is taken for records too. */
static void a_script_in_binary_data(void **state)
{
    (void)state;
    enum { SIZE = 5 * CLZ_TILE };
    struct rng rng = {10};
    uint8_t *data = data_new(10, DATA_NOISE, SIZE);
    for (size_t at = 0; at + 2 <= SIZE; at += 2 + rng_below(&rng, 3)) {
        data[at] = rng_below(&rng, 3) ? 0xD0 : 0;
        data[at + 1] = 0xB0 + data[at + 1] % 16;
    }
    compare_binary_with_fields("a script", (struct clz_input){data, SIZE, 0});
    free(data);
}

/* Whole chunks fill every group of a launch, and take positions past 16 bits. */
static void long_chunks_beside_short_ones(void **state)
{
    (void)state;
    static const uint32_t lengths[] = {CLZ_CHUNK_BYTES, CLZ_CHUNK_BYTES - 1,
                                       CLZ_PATH_GROUP * CLZ_SEGMENT + 1, 65537};
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++) {
        struct rng rng = {100 + level};
        rig_clear();
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
            add_seeded(&rng, DATA_TEXT, rng_below(&rng, 300), 0);
            if (is_turn(i, level))
                add_seeded(&rng, DATA_MIXED, lengths[i], i % 2 ? 0 : CLZ_WINDOW);
        }
        rig_compare(level);
    }
}

/* A group prices and weighs a few blocks at a time, or pools them all. */
static void any_number_of_blocks(void **state)
{
    (void)state;
    static const uint32_t counts[] = {2, 3, 4, 5, 8, 9, CLZ_MAX_PIECES};
    struct clz_lz77 *engine = clz_lz77_new();
    uint8_t *data = craft_changing_letters();
    rig_clear();
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        const struct clz_input input = {data, counts[i] * CLZ_PIECE - 1, 0};
        struct clz_parse parse;
        assert_true(clz_lz77_parse(engine, CLZIP_MAX_LEVEL, input, &parse));
        assert_int_equal(parse.block_count, counts[i]);
        rig_add("a block to each piece", input, 0);
    }
    assert_non_null(strchr(clz_plans[engine->plan.row][1], toupper(CLZ_POOLED)));
    rig_compare(CLZIP_MAX_LEVEL - 2);
    rig_compare(CLZIP_MAX_LEVEL);
    free(data);
    clz_lz77_free(engine);
}

/* With a stride, prices depend on a block's totals too, which a team's next block replaces. */
static void records_in_many_blocks(void **state)
{
    (void)state;
    enum { BLOCKS = 12, SIZE = BLOCKS * CLZ_PIECE, STRIDE = 8, LETTERS = 12, LEVEL = 9 };
    struct rng rng = {12};
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at++)
        data[at] = (uint8_t)(at / CLZ_PIECE * 20 +
                             (at % STRIDE < 4 ? at % STRIDE : rng_below(&rng, LETTERS)));
    const struct clz_input input = {data, SIZE, 0};
    struct clz_lz77 *engine = clz_lz77_new();
    struct clz_parse parse;
    assert_true(engine && clz_lz77_parse(engine, LEVEL, input, &parse));
    assert_int_equal(engine->stride, STRIDE);
    assert_int_equal(parse.block_count, BLOCKS);
    rig_clear();
    rig_add("records in many blocks", input, 0);
    compare_at_every_level();
    clz_lz77_free(engine);
    free(data);
}

/* Few whole chunks go through a slow device otherwise. One plan is short, and the other long. */
static void sketches(void **state)
{
    (void)state;
    const struct clz_level *level = clz_level(CLZIP_MAX_LEVEL);
    struct rng rng = {9};
    uint8_t *text = data_new(9, DATA_TEXT, CLZ_CHUNK_BYTES), *runs = support_alloc(CLZ_CHUNK_BYTES);
    data_fill(&rng, DATA_NOISE, text + 5 * CLZ_TILE, 3 * CLZ_TILE);
    for (size_t at = 0, period = 1; at < CLZ_CHUNK_BYTES; at++) {
        period = rng_below(&rng, 400) ? period : 1 + rng_below(&rng, 300);
        runs[at] = at >= period && rng_below(&rng, 200) ? runs[at - period] : rng_below(&rng, 5);
    }
    uint8_t *lines = support_alloc(CLZ_CHUNK_BYTES);
    for (size_t at = 0; at < CLZ_CHUNK_BYTES; at++)
        lines[at] = at >= 71 && at % 71 > 1 ? lines[at - 71] : '0' + rng_below(&rng, 16);
    const uint8_t *data[] = {text, runs, lines};
    rig_clear();
    for (size_t i = 0; i < 3; i++) {
        const struct clz_input input = {data[i], CLZ_CHUNK_BYTES, 0};
        const struct clz_character character = clz_choose_kind(input);
        const struct clz_plan plan =
            clz_plan(level, clz_kind_at(level, character), character.long_key, character.stride,
                     false, input.length);
        assert_true(plan.sketches && (plan.passes > CLZ_USUAL_PASSES) == (i > 0));
        assert_int_equal(plan.horizon == CLZ_HORIZON && plan.sketches == CLZ_MOST_SKETCHES &&
                             plan.passes > CLZ_MOST_SKETCHES + CLZ_FINAL_PASSES,
                         data[i] == lines);
        rig_add("sketched", input, i);
        add_seeded(&rng, DATA_TEXT, 3000, 0);
    }
    rig_compare(CLZIP_MAX_LEVEL);
    free(text);
    free(runs);
    free(lines);
}

struct pass {
    int level;
    size_t files;
};

static void add_file(const char *name, const uint8_t *data, size_t size, void *user)
{
    struct pass *pass = user;
    if (thorough) {
        rig_add_stream(name, data, size, CLZ_CHUNK_BYTES);
    } else if (strncmp(name, "size_", 5) != 0 && is_turn(pass->files++, pass->level)) {
        const size_t length = MIN(size, 2 * CLZ_TILE + 1000), start = size - length;
        rig_add(name, (struct clz_input){data + start, length, MIN(start, CLZ_WINDOW)}, 0);
    }
    if (rig_weight() >= FULL_BATCH) {
        rig_compare(pass->level);
        rig_clear();
    }
}

static void the_corpus(void **state)
{
    (void)state;
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++) {
        struct pass pass = {level, 0};
        rig_clear();
        corpus_each(CORPUS_ALL, "*", SIZE_MAX, add_file, &pass);
        rig_add_stream("the last", (const uint8_t *)"abcabcabc", 9, 5);
        rig_compare(level);
    }
}

/* The worst leftovers are those of the same data with more on either side: they would match. */
static void a_batch_leaves_no_trace(void **state)
{
    (void)state;
    enum { SIZE = 12000, MARGIN = 700 };
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++) {
        uint8_t *data = data_new(level, level % 3 ? DATA_RUNS : DATA_TEXT, SIZE);
        rig_renew_slot();
        for (uint32_t cut = 0; cut < 3; cut++) {
            rig_clear();
            rig_add("cut",
                    (struct clz_input){data + 2 * MARGIN, SIZE - (2 + cut) * MARGIN - cut,
                                       (2 - cut) * MARGIN},
                    cut * MARGIN);
            rig_compare(level);
        }
        free(data);
    }
}

/* An empty chunk is not walked, so its row of pieces is an earlier batch's. */
static void an_empty_chunk_leaves_its_neighbours_alone(void **state)
{
    (void)state;
    struct rng rng = {5};
    rig_clear();
    add_seeded(&rng, DATA_TEXT, CLZ_CHUNK_BYTES, 0);
    rig_compare(CLZIP_MAX_LEVEL);
    rig_clear();
    for (int i = 0; i < 12; i++) {
        add_seeded(&rng, DATA_TEXT, i % 2 ? 5000 : 900, i % 2 ? CLZ_WINDOW : 0);
        add_seeded(&rng, DATA_TEXT, 0, 0);
    }
    rig_compare(CLZIP_MAX_LEVEL);
}

/* A lone literal and a match for every four bytes need the most room, in a slot with none spare. */
static void the_most_tokens(void **state)
{
    (void)state;
    enum { SIZE = 3 * CLZ_TILE - 1 };
    uint8_t *data = data_new(3, DATA_NOISE, SIZE);
    for (size_t i = 0; i < SIZE; i++)
        data[i] = i % 4 ? (uint8_t)i : data[i];
    rig_clear();
    rig_add_stream("crowded", data, SIZE, SIZE);
    rig_add_stream("crowded", data, CLZ_TILE - 1, SIZE);
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++) {
        rig_renew_slot();
        rig_compare(level);
    }
    free(data);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_chunk),
        cmocka_unit_test(combinations_of_names),
        cmocka_unit_test(every_long_key),
        cmocka_unit_test(mixed_numbers),
        cmocka_unit_test(monotonous_text),
        cmocka_unit_test(skimmed_chunks_with_ragged_ends),
        cmocka_unit_test(records_of_every_size),
        cmocka_unit_test(grids_of_every_pitch),
        cmocka_unit_test(grids_with_all_pitches),
        cmocka_unit_test(a_walk_that_strays),
        cmocka_unit_test(runs_of_pixels),
        cmocka_unit_test(dull_pictures),
        cmocka_unit_test(a_faint_rhythm),
        cmocka_unit_test(a_stride_of_single_bytes),
        cmocka_unit_test(a_script_in_binary_data),
        cmocka_unit_test(empty_and_tiny_chunks),
        cmocka_unit_test(long_chunks_beside_short_ones),
        cmocka_unit_test(any_number_of_blocks),
        cmocka_unit_test(records_in_many_blocks),
        cmocka_unit_test(sketches),
        cmocka_unit_test(the_corpus),
        cmocka_unit_test(lengths_around_every_edge),
        cmocka_unit_test(a_batch_leaves_no_trace),
        cmocka_unit_test(an_empty_chunk_leaves_its_neighbours_alone),
        cmocka_unit_test(the_most_tokens),
    };
    const size_t local_kib = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    const enum item_order order = argc < 3                     ? ITEMS_UNFORCED
                                  : !strcmp(argv[2], "rising") ? ITEMS_RISING
                                                               : ITEMS_FALLING;
    thorough = rig_is_gpu() && order == ITEMS_UNFORCED;
    if (!rig_open(local_kib, order))
        return SKIPPED;
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    rig_close();
    return failed;
}

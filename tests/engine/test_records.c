/* What the levels promise about size, on records of one size: the stride of cl/strides.h. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "letters.h"
#include "lz77/engine.h"
#include "packed.h"
#include "peers.h"

enum { SIZE = 200000, ROOM = 80 };

static void assert_no_exception(const char *name, uint8_t *data, size_t size)
{
    unsigned misses = 0;
    compare_with_zlib(name, data, size, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

static uint32_t stride_of(const uint8_t *data)
{
    return clz_choose_kind((struct clz_input){data, SIZE, 0}).stride;
}

struct counter {
    size_t bytes;
    bool top_first;
    uint64_t first, step;
};

static uint8_t *new_counters(const struct counter *fields)
{
    uint8_t *data = support_alloc(SIZE + ROOM);
    for (size_t at = 0, row = 0; at < SIZE; row++)
        for (const struct counter *field = fields; field->bytes; field++)
            for (size_t i = 0; i < field->bytes; i++)
                data[at++] = (uint8_t)((field->first + row * field->step) >>
                                       8 * (field->top_first ? field->bytes - 1 - i : i));
    return data;
}

/* Their longest matches are where the low byte was last the same, at several times the price. */
static void binary_counters_are_no_exception(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        uint32_t stride;
        struct counter fields[3];
    } tables[] = {
        {"minutes", 8, {{8, true, 1262500000, 60}}},
        {"row numbers", 6, {{6, false, 1000, 1}}},
        {"two short counters", 8, {{4, false, 0x39383000, 10}, {4, false, 0x2F2C9000, 1}}},
        {"two long counters",
         16,
         {{8, true, 1424560000, 1}, {8, true, 0x41D2417000000000, 15 << 24}}},
    };
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        uint8_t *data = new_counters(tables[i].fields);
        assert_int_equal(stride_of(data), tables[i].stride);
        assert_no_exception(tables[i].name, data, SIZE);
    }
}

/* The match that is a byte longer lies four records back in one, and 128 back in the other. */
static void short_tables_of_counters_are_no_exception(void **state)
{
    (void)state;
    static const struct counter seconds[] = {{8, false, 0x41DA8B3ED1800000, 1 << 22},
                                             {8, false, 0, 1},
                                             {8, false, 0x0F032028D7, 0},
                                             {0}};
    static const struct counter minutes[] = {{8, false, 0x41CF89EF76000000, 30 << 24}, {0}};
    assert_no_exception("seconds", new_counters(seconds), 12000);
    assert_no_exception("minutes", new_counters(minutes), 8000);
}

/* The second copy of each key has a near match, which a long hash key would pass over. */
static void a_short_table_of_repeated_keys_is_no_exception(void **state)
{
    (void)state;
    static const struct counter keys[] = {
        {2, false, 0, 0}, {8, false, 0, 1}, {8, false, 0, 1}, {0}};
    const size_t rows = 400, record = 18;
    uint8_t *data = new_counters(keys);
    for (size_t row = 0; row < rows; row++) {
        const size_t value = row * row * 389 % 997;
        data[row * record] = (uint8_t)value;
        data[row * record + 1] = (uint8_t)(value >> 8);
    }
    assert_no_exception("keys", data, rows * record);
}

/* Trials from bent prices all end 7% above the lazy parse, and so above level 9. */
static void level_12_keeps_the_parse_of_the_best_mood(void **state)
{
    (void)state;
    static const struct counter readings[] = {{4, false, 0, 10}, {5, false, 0, 0}, {0}};
    const size_t rows = 3000, record = 9;
    uint8_t *data = new_counters(readings);
    for (size_t row = 0; row < rows; row++) {
        data[row * record + 4] = (uint8_t)(row * row * 389 % 9973 % 100);
        data[row * record + 8] = (uint8_t)(row / 150 % 3);
    }
    assert_in_range(packed_size("readings", 12, data, rows * record, NULL), 1,
                    packed_size("readings", 9, data, rows * record, NULL));
    assert_within_peers("readings", data, rows * record);
}

/* Each label has a long match in the line before, and a far longer one a cycle back. */
static void a_cycle_of_padded_labels_is_no_exception(void **state)
{
    (void)state;
    enum { LINE = 16 };
    static const char *const labels[] = {"GET", "POST", "PUT", "DELETE"};
    char *text = support_alloc(SIZE + ROOM);
    for (size_t at = 0; at < SIZE; at += LINE)
        (void)snprintf(text + at, ROOM, "%14s\r\n", labels[at / LINE / 5 % 4]);
    assert_no_exception("labels", (uint8_t *)text, SIZE / 4);
}

/* Lines differ in two digits, so that a match of several needs a longer key than a padded table. */
static void a_padded_column_of_readings_is_no_exception(void **state)
{
    (void)state;
    enum { LINE = 15, WHOLE = CLZ_CHUNK_BYTES };
    struct rng rng = {7};
    char *text = support_alloc(WHOLE + ROOM);
    double reading = 0.4;
    for (size_t at = 0; at < WHOLE; at += LINE) {
        reading += ((double)rng_below(&rng, 1001) - 500) / 20000 + (0.4 - reading) / 50;
        (void)snprintf(text + at, ROOM, "%14.2f\n", reading);
    }
    assert_no_exception("column", (uint8_t *)text, WHOLE);
}

/* The day before matches as far as the line before does, but from another place in the line. */
static void quarters_of_an_hour_are_no_exception(void **state)
{
    (void)state;
    char *text = support_alloc(SIZE + ROOM);
    time_t second = 1534000500;
    for (size_t at = 0; at < SIZE; second += 900)
        at += strftime(text + at, ROOM, "%d/%b/%Y:%T\t0\r\n", gmtime(&second));
    assert_int_equal(stride_of((uint8_t *)text), 24);
    assert_no_exception("quarters", (uint8_t *)text, SIZE);
}

/* A literal and a near match take about 8 bits a line, and a far match twice that. */
static void a_carry_does_not_lead_to_far_matches(void **state)
{
    (void)state;
    enum { LINE = 11 };
    char *text = support_alloc(SIZE + ROOM);
    for (size_t at = 0; at < SIZE; at += LINE)
        (void)snprintf(text + at, ROOM, "%zu\n", 1000000000 + at / LINE);
    unsigned misses = 0;
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++)
        compare_size("a count", level, (uint8_t *)text, SIZE, SIZE / LINE * 10 / 8, 0, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* Each step begins with six bytes of an earlier one, whose own repeats crowd the shortest key. */
static void slowly_rising_readings_are_no_exception(void **state)
{
    (void)state;
    double *readings = support_alloc(SIZE);
    for (size_t i = 0; i < SIZE / sizeof *readings; i++)
        readings[i] = round(1000 * sin((double)i / 8000)) / 1000;
    assert_no_exception("readings", (uint8_t *)readings, SIZE);
}

/* Runs of zeros crowd the shortest key, and the matches that pay are barely longer than it. */
static void hours_with_gaps_are_no_exception(void **state)
{
    (void)state;
    enum { ROW = 12 };
    struct rng rng = {5};
    uint8_t *data = support_alloc(SIZE + ROOM);
    uint64_t hour = 0;
    for (size_t at = 0; at < SIZE; at += ROW) {
        hour += 1 + !rng_below(&rng, 10);
        const uint64_t second = 1336800000 + 3600 * hour;
        for (size_t i = 0; i < ROW; i++)
            data[at + i] = (uint8_t)(i < 4 ? hour >> 8 * i : second >> 8 * (i - 4));
    }
    assert_no_exception("hours", data, SIZE);
}

/* Each period has a long match just behind it, and a longer one a period back. */
static void a_sawtooth_is_no_exception(void **state)
{
    (void)state;
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at++)
        data[at] = (uint8_t)(at % 360 * 2);
    assert_no_exception("sawtooth", data, SIZE);
}

/* Few of the records share three bytes with the one before. */
static void flagged_floats_are_no_exception(void **state)
{
    (void)state;
    enum { RECORD = 5 };
    for (size_t noise = 2000; noise >= 200; noise /= 10) {
        struct rng rng = {4};
        uint8_t *data = support_alloc(SIZE);
        for (size_t at = 0; at < SIZE; at += RECORD) {
            const double wave = round(250000 * sin((double)at * M_PI / 144 / RECORD));
            const float reading = (float)((800000 + wave + (double)rng_below(&rng, noise)) / 1000);
            data[at] = !rng_below(&rng, 10);
            memcpy(data + at + 1, &reading, sizeof reading);
        }
        assert_int_equal(stride_of(data), RECORD);
        assert_int_equal(clz_choose_kind((struct clz_input){data, SIZE / 10, 0}).kind,
                         CLZ_TINY_WORDS);
        assert_no_exception("flagged floats", data, noise * (SIZE / 2000));
    }
}

/* Readings to two decimals come back whole, but seldom in the next record. */
static void labelled_readings_have_a_stride(void **state)
{
    (void)state;
    enum { RECORD = 10 };
    struct rng rng = {5};
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at += RECORD) {
        const uint16_t label = (uint16_t)rng_below(&rng, 6);
        const double reading = (double)(2000 + rng_below(&rng, 3000)) / 100;
        memcpy(data + at, &label, sizeof label);
        memcpy(data + at + sizeof label, &reading, sizeof reading);
    }
    assert_int_equal(stride_of(data), RECORD);
    assert_no_exception("labelled readings", data, SIZE);
}

/* A match some records back is a byte longer than the one in the last record, and pays. */
static void times_as_doubles_are_no_exception(void **state)
{
    (void)state;
    enum { RECORD = 10 };
    struct rng rng = {6};
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at += RECORD) {
        const double time = 1436646975 + (double)at / 2;
        const uint16_t label = rng_below(&rng, 6) ? 0 : (uint16_t)(1 + rng_below(&rng, 4));
        memcpy(data + at, &time, sizeof time);
        memcpy(data + at + sizeof time, &label, sizeof label);
    }
    assert_no_exception("times", data, SIZE);
}

/* The lazy parse may use no distance but the last line's, which makes the carries dear. */
static void a_column_of_counters_shrinks_with_the_level(void **state)
{
    (void)state;
    enum { LINE = 9, BYTES = 5700 * LINE };
    char *text = support_alloc(BYTES + ROOM);
    for (size_t at = 0; at < BYTES; at += LINE)
        (void)snprintf(text + at, ROOM, "%08zu\n", 1000 + at / LINE);
    const size_t lazy_size = packed_size("counters", 6, (uint8_t *)text, BYTES, NULL);
    unsigned misses = 0;
    for (int level = 7; level <= 12; level++)
        compare_size("counters", level, (uint8_t *)text, BYTES, lazy_size, 10, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

static void other_data_has_no_stride(void **state)
{
    (void)state;
    static const enum data_kind kinds[] = {DATA_TEXT, DATA_NOISE};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        uint8_t *data = data_new(i, kinds[i], SIZE);
        assert_int_equal(stride_of(data), 0);
        free(data);
    }
}

/* Lines of about eight bytes, much of them high, but no array of numbers. */
static void a_table_of_syllables_is_no_exception(void **state)
{
    (void)state;
    static const char keys[] = "rsefaqtdwczxvg", vowels[] = "kijuhynbmlop";
    struct rng rng = {3};
    char *text = support_alloc(SIZE + ROOM);
    for (size_t at = 0, row = 0; at < SIZE / 2; row++) {
        at += (size_t)snprintf(text + at, ROOM, "%c%c%.*s\t%s\n", keys[row / 588 % 14],
                               vowels[row / 28 % 12], rng_below(&rng, 5) ? 1 : 2, keys + row % 13,
                               put_letter(0xAC00 + row, (char[4]){0}));
    }
    assert_no_exception("syllables", (uint8_t *)text, SIZE / 2);
}

/* Each run matches itself to its end, and the same run of the cycle before for far longer. */
static void a_cycle_of_long_runs_is_no_exception(void **state)
{
    (void)state;
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at++)
        data[at] = (uint8_t)(' ' + at / 100 % 90);
    assert_no_exception("runs", data, SIZE);
}

/* The same in numbers of four bytes, whose runs are not all of one length. */
static void a_slow_ramp_that_wraps_is_no_exception(void **state)
{
    (void)state;
    enum { COUNT = 12000 };
    uint32_t *numbers = support_alloc(COUNT * sizeof *numbers);
    for (size_t i = 0; i < COUNT; i++)
        numbers[i] = (uint32_t)lround((double)(i % 360) * 0.1);
    assert_no_exception("ramp", (uint8_t *)numbers, COUNT * sizeof *numbers);
}

/* Their zeros recur eight bytes on, as those of doubles do. */
static void records_of_ten_bytes_are_no_exception(void **state)
{
    (void)state;
    enum { RECORD = 10, BYTES = 7300 * RECORD };
    uint8_t *data = support_alloc(BYTES);
    for (size_t row = 0; row < BYTES / RECORD; row++) {
        const uint64_t seconds = 1330508966 + row;
        const uint16_t month = (uint16_t)(row % 12);
        memcpy(data + row * RECORD, &seconds, sizeof seconds);
        memcpy(data + row * RECORD + sizeof seconds, &month, sizeof month);
    }
    assert_no_exception("seconds and months", data, BYTES);
}

/* A far match from a byte later spans two fields, each of which has a near one. */
static void headings_with_binary_numbers_beat_zlib(void **state)
{
    (void)state;
    enum { BYTES = 100000, PAGE = 30 };
    struct rng rng = {34};
    uint8_t *data = support_alloc(BYTES + ROOM);
    for (uint32_t at = 0, row = 0; at < BYTES; row++) {
        const uint32_t place[] = {row / PAGE, row % PAGE}, letters = 4 + rng_below(&rng, 8);
        for (uint32_t i = 0; i < letters; i++)
            data[at++] = (uint8_t)('A' + (i < 2 ? row / (i ? 9 : 234) % 26 : rng_below(&rng, 26)));
        data[at] = data[at + 2 + sizeof place] = '\r';
        data[at + 1] = data[at + 3 + sizeof place] = '\n';
        memcpy(data + at + 2, place, sizeof place);
        at += 4 + sizeof place;
    }
    unsigned misses = 0;
    for (int level = 4; level <= 6; level++)
        compare_size("headings", level, data, BYTES, zlib_size(level, data, BYTES) * 96 / 100, 0,
                     &misses);
    free(data);
    assert_int_equal(misses, 0);
}

/* A date and nothing else, for each of a day's events. */
static void a_column_of_repeated_dates_is_no_exception(void **state)
{
    (void)state;
    enum { LINE = 11, BYTES = 11550 * LINE };
    char *text = support_alloc(BYTES + ROOM);
    struct rng rng = {33};
    time_t time = 1147132800;
    for (size_t at = 0; at < BYTES; at += LINE, time += (time_t)rng_below(&rng, 14400)) {
        struct tm date;
        (void)strftime(text + at, ROOM, "%Y-%m-%d\n", gmtime_r(&time, &date));
    }
    assert_no_exception("dates", (uint8_t *)text, BYTES);
}

/* Atoms on a coarse lattice. Few share a coordinate with the last, so long matches are far ones. */
static void points_with_a_weak_stride_beat_zlib(void **state)
{
    (void)state;
    enum { NUMBERS = 33000, BYTES = NUMBERS * sizeof(float), VALUES = 60 };
    struct rng rng = {34};
    float *numbers = support_alloc(BYTES);
    for (size_t i = 0; i < NUMBERS; i++)
        numbers[i] = i >= 3 && rng_below(&rng, 100) < 6
                         ? numbers[i - 3]
                         : (float)(i % 3 * 25 + 40 + rng_below(&rng, VALUES)) / 10;
    const struct clz_character character =
        clz_choose_kind((struct clz_input){(uint8_t *)numbers, BYTES, 0});
    assert_int_equal(character.stride, 12);
    assert_false(character.is_firm);
    assert_in_range(packed_size("atoms", 6, (uint8_t *)numbers, BYTES, NULL), 1,
                    zlib_size(6, (uint8_t *)numbers, BYTES));
    assert_no_exception("atoms", (uint8_t *)numbers, BYTES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_counters_are_no_exception),
        cmocka_unit_test(short_tables_of_counters_are_no_exception),
        cmocka_unit_test(a_short_table_of_repeated_keys_is_no_exception),
        cmocka_unit_test(level_12_keeps_the_parse_of_the_best_mood),
        cmocka_unit_test(a_cycle_of_padded_labels_is_no_exception),
        cmocka_unit_test(a_padded_column_of_readings_is_no_exception),
        cmocka_unit_test(quarters_of_an_hour_are_no_exception),
        cmocka_unit_test(a_carry_does_not_lead_to_far_matches),
        cmocka_unit_test(slowly_rising_readings_are_no_exception),
        cmocka_unit_test(hours_with_gaps_are_no_exception),
        cmocka_unit_test(a_sawtooth_is_no_exception),
        cmocka_unit_test(a_table_of_syllables_is_no_exception),
        cmocka_unit_test(a_cycle_of_long_runs_is_no_exception),
        cmocka_unit_test(a_slow_ramp_that_wraps_is_no_exception),
        cmocka_unit_test(records_of_ten_bytes_are_no_exception),
        cmocka_unit_test(headings_with_binary_numbers_beat_zlib),
        cmocka_unit_test(a_column_of_repeated_dates_is_no_exception),
        cmocka_unit_test(flagged_floats_are_no_exception),
        cmocka_unit_test(labelled_readings_have_a_stride),
        cmocka_unit_test(times_as_doubles_are_no_exception),
        cmocka_unit_test(a_column_of_counters_shrinks_with_the_level),
        cmocka_unit_test(points_with_a_weak_stride_beat_zlib),
        cmocka_unit_test(other_data_has_no_stride),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

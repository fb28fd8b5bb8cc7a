/* What the levels promise about size, on files that a program wrote from a template or a list. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "entries.h"
#include "letters.h"
#include "lz77/engine.h"
#include "peers.h"

/* Real files of its sort are harder, so level 12 may take only so many thousandths. */
static void assert_beats_libdeflate(const char *name, size_t size, write_entry *write,
                                    size_t per_mille)
{
    uint8_t *data = new_entries(&size, write);
    unsigned misses = 0;
    compare_size(name, 12, data, size, libdeflate_size(12, data, size) * per_mille / 1000, 0,
                 &misses);
    free(data);
    assert_int_equal(misses, 0);
}

/* Levels 1 to 9 may take so many thousandths of zlib's size. */
static void assert_no_exception(const char *name, size_t size, write_entry *write, size_t per_mille)
{
    uint8_t *data = new_entries(&size, write);
    unsigned misses = 0;
    for (int level = 1; level <= 9; level++)
        compare_size(name, level, data, size, zlib_size(level, data, size) * per_mille / 1000, 0,
                     &misses);
    compare_with_libdeflate(name, data, size, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

static size_t write_weight(struct rng *rng, size_t index, char *at)
{
    const unsigned code = 0x4E00 + (index / 20 * 7919 + index * 150 + rng_below(rng, 150)) % 0x5200;
    const unsigned uses = rng_below(rng, 3) ? 0 : rng_below(rng, 1U << rng_below(rng, 12));
    return (size_t)snprintf(at, ROOM, "<U%04X> <U%04X>;IGNORE;IGNORE;IGNORE\t#%s%u\n", code, code,
                            put_letter(code, (char[4]){0}), uses);
}

/* A far match that spans two fields costs more than the near match that each of them has. */
static void a_collation_table_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("weights", 200000, write_weight, 1000);
}

static size_t write_rule(struct rng *rng, size_t index, char *at)
{
    (void)index;
    static const char *const words[] = {"Tidy",  "Module", "Core",   "Index", "Format", "Tooling",
                                        "Check", "Static", "Daemon", "Move",  "Query",  "Syntax",
                                        "Edit",  "Driver", "Parse",  "Front", "",       ""};
    const char *word[3];
    for (size_t i = 0; i < 3; i++)
        word[i] = words[rng_below(rng, sizeof words / sizeof *words)];
    char name[40];
    (void)snprintf(name, sizeof name, "part%s%s%s", word[0], word[1], word[2]);
    return (size_t)snprintf(
        at, ROOM,
        "# The rule that installs \"%s\" in the \"Optimised\" variant\n"
        "declare_library(NAME %s VARIANTS_THAT_ARE_BUILT OPTIMISED STATIC)\n"
        "describe_library(%s WITH\n"
        "  LANGUAGE_OF_THE_LINKER_WHEN_OPTIMISED \"C\"\n"
        "  PLACE_WHEN_OPTIMISED \"${THE_PREFIX}/lib/lib%s.a\"\n  )\n\n"
        "append(_libraries_to_be_checked %s )\n"
        "append(_files_to_be_checked_for_%s \"${THE_PREFIX}/lib/lib%s.a\" )\n\n",
        name, name, name, name, name, name, name);
}

/* Far entries match a byte or two more than the last one, which the next match covers anyway. */
static void a_build_script_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("rules", 12000, write_rule, 1010);
}

static size_t write_time(struct rng *rng, size_t index, char *at)
{
    return (size_t)snprintf(at, ROOM, "%10zu:%02zu:%02zu%8u\n", index / 3600, index / 60 % 60,
                            index % 60, (unsigned)rng_below(rng, 1000));
}

/* Mostly blanks, as a padded table is, but what pays is the short match of each field. */
static void aligned_columns_of_numbers_are_no_exception(void **state)
{
    (void)state;
    assert_no_exception("times", 200000, write_time, 1000);
}

static size_t write_base64(struct rng *rng, size_t index, char *at)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    *at = index % 77 == 76 ? '\n' : digits[rng_below(rng, 64)];
    return 1;
}

/* Matches of three bytes are everywhere, and never pay. */
static void base64_of_noise_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("base64", 200000, write_base64, 995);
}

static size_t write_combination(struct rng *rng, size_t index, char *at)
{
    static const char *const labels[2][2] = {{"true", "0"}, {"<38", ">38"}};
    int size = snprintf(at, ROOM, "%zu", index + 1);
    for (int factor = 0; factor < 8; factor++)
        size += snprintf(at + size, 8, ",%s", labels[factor == 1][index >> factor & 1]);
    const unsigned count = rng_below(rng, 1U << rng_below(rng, 8));
    return (size_t)size + (size_t)snprintf(at + size, 8, ",%u\n", count);
}

/* The longest match is a hundred rows back, and a parse that starts to follow it never stops. */
static void a_small_table_of_combinations_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("combinations", 8500, write_combination, 1010);
}

static size_t write_flags(struct rng *rng, size_t index, char *at)
{
    static const char *const parts[] = {"ka", "ri", "mo", "te", "su", "la", "no", "p", ""};
    int size = snprintf(at, ROOM, "%zu", index);
    for (int column = 0; column < 12; column++) {
        const char *first = parts[rng_below(rng, 9)];
        size += snprintf(at + size, 8, ",%s%s", first, parts[rng_below(rng, 9)]);
    }
    for (int column = 0; column < 400; column++)
        size += snprintf(at + size, 3, ",%d", !rng_below(rng, 100));
    at[size] = '\n';
    return (size_t)size + 1;
}

/* Mostly one pair of bytes, as a padded table is, but its first columns need short matches. */
static void a_wide_table_of_flags_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("flags", 140000, write_flags, 950);
}

static double change_on(size_t day)
{
    struct rng rng = {day};
    return ((double)rng_below(&rng, 2500) + rng_below(&rng, 2500) - 2500) / 1000;
}

static size_t write_day(struct rng *rng, size_t index, char *at)
{
    int size = snprintf(at, ROOM, "  {\n    \"rownames\":%zu,\n    \"Year\":%zu,\n", index,
                        2001 + index / 250);
    for (size_t lag = 1; lag <= 5; lag++)
        size += snprintf(at + size, 40, "    \"Lag%zu\":%g,\n", lag, change_on(index + 5 - lag));
    const double today = change_on(index + 5);
    size += snprintf(at + size, 120,
                     "    \"Volume\":1.%u,\n    \"Today\":%g,\n    \"Direction\":\"%s\"\n  },\n",
                     (unsigned)rng_below(rng, 60000), today, today < 0 ? "Down" : "Up");
    return (size_t)size;
}

/* Each value moves on by a field in every record, so that there are many ways to cut them up. */
static void lagged_values_in_json_are_no_exception(void **state)
{
    (void)state;
    assert_no_exception("lags", 250000, write_day, 1000);
}

static size_t write_atom(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    const size_t cell = index / 4, corner = index % 4, column = cell / 10 % 18, row = cell % 10;
    const double x = 2.476832654823494 * ((double)column + (corner == 1 || corner == 2) * 0.5);
    const size_t rise = corner + corner / 2 + (corner > 2);
    const double y = 4.29 * (double)row + 0.715 * (double)rise;
    const size_t layer = cell / 180;
    return (size_t)snprintf(at, ROOM, "%11zu%10zu%10zu%20.15f%20.15f%20.15f%20.15f\n", index + 1,
                            layer + 1, layer + 1 + (layer ? 0 : corner % 2), 0.0, x, y,
                            3.33 * (double)layer);
}

/* The blocks of the lazy parse settle on unlike ways to cut up the same lines. */
static void a_crystal_lattice_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("lattice", 160000, write_atom, 1000);
}

static size_t write_serial(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    return (size_t)snprintf(at, ROOM, "%8zu%7d    UNK  Ar   1%14.6f%14.4f%12d\n", index + 1, 0, 0.0,
                            39.0, 0);
}

/* Lines differ only in their number, whose every digit has a parse that follows it. */
static void a_padded_list_of_serial_numbers_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("serials", 284000, write_serial, 1000);
}

static size_t write_numeral(struct rng *rng, size_t index, char *at)
{
    static const char *const hundreds[] = {"", "cento", "duecento", "trecento", "mille", "duemila"};
    static const char *const tens[] = {"cinquanta", "novanta",  "ottanta", "quaranta",
                                       "sessanta",  "settanta", "trenta",  "venti"};
    static const char *const units[] = {"",        "cinque", "due",   "nove",
                                        "quattro", "sei",    "sette", "tre"};
    char word[40];
    (void)snprintf(word, sizeof word, "%s%s%s", hundreds[index / 32 % 6], tens[index / 4 % 8],
                   units[index % 4 * 2 + rng_below(rng, 2)]);
    return (size_t)snprintf(at, ROOM, "  \"%s\": \"%s\",\n", word, word);
}

/* A far match that starts a letter later is longer, but the near one ends where another starts. */
static void a_small_dictionary_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("numerals", 4000, write_numeral, 1000);
}

static size_t write_setting(struct rng *rng, size_t index, char *at)
{
    enum { SETTINGS = 48 };
    static const char *const owners[] = {"left", "right", "upper", "lower"};
    static const char *const parts[] = {"border", "caption", "shadow font", "shadow"};
    static const char *const traits[] = {"width 1",   "colour 12",    "style PLAIN", "margin 0.250",
                                         "shown YES", "angle 0.0000", "order 3",     "anchor AUTO",
                                         "gap 2.500", "clipped NO",   "weight 400",  "fill NONE"};
    const size_t setting = index % SETTINGS;
    return (size_t)snprintf(at, ROOM, "    %s  %s %s%s\n", owners[index / SETTINGS % 4],
                            parts[setting / 12], traits[(setting * 5 + setting / 12) % 12],
                            rng_below(rng, 200) ? "" : "0");
}

/* Dozens of lines start alike, and the one that goes on for many more is behind them all. */
static void a_list_of_settings_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("settings", 270000, write_setting, 1000);
}

static size_t write_grid_point(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    return (size_t)snprintf(at, ROOM, "%d %d %d 20 0\n", (int)(index / 10 % 10) * 150 - 675,
                            (int)(index % 10) * 150 - 675, (int)(index / 100) * 150 - 675);
}

/* The point in the layer before matches a digit more than the one in the row before. */
static void a_small_grid_of_points_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("points", 17900, write_grid_point, 1010);
}

static size_t write_score(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    enum { ORDER = 20 };
    const size_t row = index / (ORDER + 2), place = index % (ORDER + 2);
    if (place && place <= ORDER)
        return (size_t)snprintf(at, ROOM, "%4d", place == row + 1 ? 5 : -12);
    *at = (char)(place ? '\n' : 'A' + row);
    return 1;
}

/* Each row before has a longer run of the same score, but only the match four bytes back pays. */
static void a_diagonal_matrix_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("scores", 1640, write_score, 1000);
}

static size_t write_slot(struct rng *rng, size_t index, char *at)
{
    const uint32_t value = rng_below(rng, 20) ? 0xDA6E : (uint32_t)index / 12;
    memcpy(at, &value, sizeof value);
    return sizeof value;
}

/* Three byte values fill it, as they might a sequence, but its entries need short matches. */
static void a_hash_table_with_few_entries_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("slots", 250000, write_slot, 1005);
}

static size_t write_header(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    static const char
        tags[] = "\x30\x80\x30\x80\xA0\x80\x1A",
        body[] =
            "\xA1\x80\x30\x80\xAA\x80\x30\x80\xA0\x80\x1A\tROW_INDEX\0\0\xA1\x80\xA0\x80\x02\x02";
    memset(at, 0, 100);
    size_t size = (size_t)snprintf(at, ROOM, "%s\5gene_%zu", tags, index + 1) + 2;
    memcpy(at + size, body, sizeof body);
    size += sizeof body - 1;
    at[size] = (char)(index >> 8);
    at[size + 1] = (char)index;
    memcpy(at + size + 14, "\xA2\x80\x02\x01", 5);
    return size + 26;
}

/* The runs of zeros in each record fill a short chain before it gets to the record before. */
static void numbered_binary_headers_are_no_exception(void **state)
{
    (void)state;
    assert_no_exception("headers", 190000, write_header, 1010);
}

static size_t write_letters(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    const int low = 'A' + (int)(index % 26), middle = 'A' + (int)(index / 26 % 26);
    return (size_t)snprintf(at, ROOM, "%c%c%c,%c%c%c\n", low, middle, 'A' + (int)(index / 676 % 13),
                            low, middle, 'N' + (int)(index / 676 % 13));
}

/* Each carry has a match of three bytes, which only pays if every carry takes it. */
static void counters_in_letters_are_no_exception(void **state)
{
    (void)state;
    assert_no_exception("letters", 70000, write_letters, 1010);
}

static size_t write_reading(struct rng *rng, size_t index, char *at)
{
    static const char *const starts[] = {"B", "Ch", "D", "F", "G",  "H", "J", "K", "L", "M",
                                         "N", "P",  "Q", "S", "Sh", "T", "X", "Y", "Z", "Zh"};
    static const char *const ends[] = {"a",  "an",  "ang", "ao", "e", "eng", "i",  "ian", "iao",
                                       "in", "ing", "ong", "ou", "u", "uan", "ui", "un",  "uo"};
    const char *start = starts[rng_below(rng, sizeof starts / sizeof *starts)];
    return (size_t)snprintf(at, ROOM, "%04zX\t%s%s \n", 0x4E00 + index, start,
                            ends[rng_below(rng, sizeof ends / sizeof *ends)]);
}

/* The end of a line may go with either the word before it or the number after it. */
static void readings_of_code_points_are_no_exception(void **state)
{
    (void)state;
    assert_no_exception("readings", 340000, write_reading, 1010);
}

static size_t write_read(struct rng *rng, size_t index, char *at)
{
    (void)index;
    enum { REPEAT = 300 };
    const size_t place = rng_below(rng, 9000000), length = 34 + rng_below(rng, 40);
    size_t size = (size_t)snprintf(at, ROOM, ">X-%zu..%zu\n", place, place + length);
    for (size_t i = rng_below(rng, REPEAT), end = i + length; i < end; i++) {
        struct rng genome = {i};
        at[size++] = "ACGT"[rng_below(rng_below(rng, 30) ? &genome : rng, 4)];
    }
    at[size] = '\n';
    return size + 1;
}

/* Copies of one repeat, each with a few bases changed. */
static void short_reads_with_places_are_no_exception(void **state)
{
    (void)state;
    assert_beats_libdeflate("reads", 115000, write_read, 1000);
}

static size_t write_genome_line(struct rng *rng, size_t index, char *at)
{
    enum { FEATURE_LINES = 700, WIDTH = 60 };
    static const char *const notes[] = {"inference=\"ab initio prediction\"", "codon_start=1",
                                        "product=\"hypothetical protein\"", "locus_tag=\"Kp5\""};
    const bool feature = index < FEATURE_LINES;
    if (feature && index % 16 < 10)
        return (size_t)snprintf(at, ROOM, "FT%20s%s\n", "/", notes[rng_below(rng, 4)]);
    size_t size = (size_t)snprintf(at, ROOM, feature ? "FT%19s" : "%4s", "");
    for (size_t i = 0; i < WIDTH; i++) {
        if (!feature && i % 10 == 0)
            at[size++] = ' ';
        at[size++] = (char)(feature ? "ACDEFGHIKLMNPQRSTVWY"[rng_below(rng, 20)]
                                    : "acgt"[rng_below(rng, 4)]);
    }
    return size + (size_t)(feature ? snprintf(at + size, 2, "\n")
                                   : snprintf(at + size, 20, "%10zu\n",
                                              WIDTH * (index + 1 - FEATURE_LINES)));
}

/* It is taken for text, but its bases cost least as literals. */
static void an_annotated_genome_is_no_exception(void **state)
{
    (void)state;
    assert_beats_libdeflate("genome", 139000, write_genome_line, 960);
}

static size_t write_tiles(struct rng *rng, size_t index, char *at)
{
    (void)index;
    const size_t count = 1 + rng_below(rng, 1 + rng_below(rng, 12)), gap = rng_below(rng, 3) == 0;
    const bool empty = rng_below(rng, 2);
    const uint16_t tile = empty ? 0 : (uint16_t)(rng_below(rng, 9) | 2 * rng_below(rng, 6) << 8);
    for (size_t i = 0; i < count; i++) {
        const uint16_t cell = gap && i % 2 ? 0 : tile;
        memcpy(at + 2 * i, &cell, sizeof cell);
    }
    return 2 * count;
}

/* As few common values as a sequence has, but in short runs. */
static void a_map_of_tiles_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("tiles", 34000, write_tiles, 1010);
}

static size_t write_masses(struct rng *rng, size_t index, char *at)
{
    (void)index;
    static const int steps[] = {570215,  710371,  870320,  970528,  990684,  1010477, 1130841,
                                1140429, 1150269, 1280586, 1290426, 1310405, 1370589, 1470684};
    double row[48] = {0};
    const size_t count = 8 + rng_below(rng, 32),
                 size = (count + 1 + rng_below(rng, 5)) * sizeof *row;
    int sum = 1301128 + 10000 * (int)rng_below(rng, 50);
    for (size_t i = 0; i < count; i++, sum += steps[rng_below(rng, sizeof steps / sizeof *steps)])
        row[i] = sum / 1e4;
    memcpy(at, row, size);
    return size;
}

/* Learnt prices come to favour far matches of three bytes, which hide the start of longer ones. */
static void sums_to_four_decimals_are_no_exception(void **state)
{
    (void)state;
    assert_no_exception("masses", 250000, write_masses, 1000);
}

static size_t write_hour(struct rng *rng, size_t index, char *at)
{
    const uint64_t second = 1710810000 + 3600 * index;
    const size_t size = rng_below(rng, 8) ? sizeof second : 0;
    for (size_t i = 0; i < size; i++)
        at[i] = (char)(second >> 8 * (size - 1 - i));
    return size;
}

/* Both low bytes change, and a far match that covers them starts two bytes before the near one. */
static void hours_with_the_top_byte_first_are_no_exception(void **state)
{
    (void)state;
    assert_no_exception("hours", 200000, write_hour, 1000);
}

static size_t write_event(struct rng *rng, size_t index, char *at)
{
    struct rng spell = {index / 4};
    const uint32_t fields[] = {(uint32_t)(463968650 + 10 * index), 0, (uint32_t)rng_below(rng, 6),
                               (uint32_t)rng_below(&spell, 20)};
    memcpy(at, fields, sizeof fields);
    return sizeof fields;
}

/* Short trials all settle on parses that are over 5% larger. */
static void timed_events_are_no_exception(void **state)
{
    (void)state;
    assert_beats_libdeflate("events", 10000, write_event, 1005);
    assert_beats_libdeflate("events", 20000, write_event, 1005);
}

static size_t write_stamp(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    const size_t second = 13 * 3600 + 137 + index;
    return (size_t)snprintf(at, ROOM,
                            "  {\n    \"time\": \"11/Jul/2025:%02zu:%02zu:%02zu\"\n  },\n",
                            second / 3600, second / 60 % 60, second % 60);
}

/* Each minute has digits of its own, and so a block, yet the best parse takes trials to find. */
static void times_in_many_blocks_are_no_exception(void **state)
{
    (void)state;
    assert_beats_libdeflate("stamps", CLZ_CHUNK_BYTES, write_stamp, 1005);
}

static size_t write_spot(struct rng *rng, size_t index, char *at)
{
    const size_t row = index / 128 * 2 + index % 2, column = index % 128;
    for (size_t i = 0; i < 16; i++)
        at[i] = "ACGT"[rng_below(rng, 4)];
    return 16 + (size_t)snprintf(at + 16, 60, "-1,%d,%zu,%zu,%zu,%zu\n", row > 8 && column > 30,
                                 row, column, 1487 + 120 * row, 1480 + 689 * column / 10);
}

/* Mostly letters, as sequences are, but each number needs a short match. */
static void a_table_of_barcodes_is_no_exception(void **state)
{
    (void)state;
    size_t size = 185000;
    uint8_t *data = new_entries(&size, write_spot);
    const struct clz_input input = {data, (uint32_t)size, 0};
    assert_int_equal(clz_choose_kind(input).kind, CLZ_SMALL + CLZ_NARROW);
    assert_within_peers("spots", data, size);
}

static size_t write_index_or_code(struct rng *rng, size_t index, char *at)
{
    enum { ENTRIES = 13000 };
    if (index < ENTRIES) {
        const uint64_t entry[] = {16 * ENTRIES + 5 * index, 5};
        memcpy(at, entry, sizeof entry);
        return sizeof entry;
    }
    const size_t code = index - ENTRIES;
    memset(at, 0, 5);
    at[1] = (char)(0xA4 + code / 157);
    at[2] = (char)(0x40 + code % 157 + !rng_below(rng, 50));
    return 5;
}

/* The trials see only the index. Each code has a far match that starts a byte before a near one. */
static void an_index_and_its_codes_are_no_exception(void **state)
{
    (void)state;
    assert_no_exception("codes", 277000, write_index_or_code, 1000);
}

static size_t write_sample(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    const uint32_t row = (uint32_t)index;
    const uint32_t fields[] = {0x59E13760 + 3600 * row, 0, 0x62C75571 + row, 0, 0x38A235B7 + row};
    memcpy(at, fields, sizeof fields);
    return sizeof fields;
}

/* Every record matches three bytes of the hour, and only each sixteenth a fourth. */
static void hours_beside_counters_are_no_exception(void **state)
{
    (void)state;
    assert_no_exception("samples", 66000, write_sample, 1010);
}

static size_t write_key(struct rng *rng, size_t index, char *at)
{
    const uint64_t sign = rng_below(rng, 2) ? 0x1200 + index % 256 : 0xB0A1 + rng_below(rng, 15000);
    const uint64_t fields[] = {0x0A000000 + 64 * (40 * index + rng_below(rng, 40)), 0,
                               sign | (index / 3 + rng_below(rng, 3)) << 16};
    memcpy(at, fields, sizeof fields);
    return sizeof fields;
}

/* They pass for doubles, whose far matches pay. */
static void sorted_keys_are_no_exception(void **state)
{
    (void)state;
    assert_no_exception("keys", 250000, write_key, 1005);
}

static size_t write_dot(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    const size_t x = index / 320 * 4 + index % 4, y = index / 4 % 20 * 4 + index / 80 % 4;
    return (size_t)snprintf(at, ROOM,
                            "%16s<circle r=\"0.35277777910232544\" cx=\"%.1f\" cy=\"%.1f\"/>\n", "",
                            2.5 * (double)x, 2.5 * (double)y - 200);
}

/* A whole chunk, so it is sketched, of lines that are longer than a sketch's usual horizon. */
static void a_drawing_of_a_grid_is_no_exception(void **state)
{
    (void)state;
    assert_beats_libdeflate("dots", 360000, write_dot, 1005);
}

static size_t write_state(struct rng *rng, size_t index, char *at)
{
    (void)index;
    static const char *const states[] = {"pending",   "paid",     "shipped",
                                         "delivered", "returned", "cancelled"};
    const size_t state = rng_below(rng, 1 + rng_below(rng, sizeof states / sizeof *states));
    return (size_t)snprintf(at, ROOM, "time=%s\n", states[state]);
}

/* Its long matches may be cut anywhere, and only a few of the lengths are worth a code. */
static void a_column_of_labels_is_no_exception(void **state)
{
    (void)state;
    assert_beats_libdeflate("labels", 530000, write_state, 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collation_table_is_no_exception),
        cmocka_unit_test(a_build_script_is_no_exception),
        cmocka_unit_test(aligned_columns_of_numbers_are_no_exception),
        cmocka_unit_test(base64_of_noise_is_no_exception),
        cmocka_unit_test(a_small_table_of_combinations_is_no_exception),
        cmocka_unit_test(a_wide_table_of_flags_is_no_exception),
        cmocka_unit_test(lagged_values_in_json_are_no_exception),
        cmocka_unit_test(a_crystal_lattice_is_no_exception),
        cmocka_unit_test(a_padded_list_of_serial_numbers_is_no_exception),
        cmocka_unit_test(a_small_dictionary_is_no_exception),
        cmocka_unit_test(a_list_of_settings_is_no_exception),
        cmocka_unit_test(a_small_grid_of_points_is_no_exception),
        cmocka_unit_test(a_diagonal_matrix_is_no_exception),
        cmocka_unit_test(a_hash_table_with_few_entries_is_no_exception),
        cmocka_unit_test(numbered_binary_headers_are_no_exception),
        cmocka_unit_test(counters_in_letters_are_no_exception),
        cmocka_unit_test(readings_of_code_points_are_no_exception),
        cmocka_unit_test(short_reads_with_places_are_no_exception),
        cmocka_unit_test(an_annotated_genome_is_no_exception),
        cmocka_unit_test(a_map_of_tiles_is_no_exception),
        cmocka_unit_test(sums_to_four_decimals_are_no_exception),
        cmocka_unit_test(hours_with_the_top_byte_first_are_no_exception),
        cmocka_unit_test(timed_events_are_no_exception),
        cmocka_unit_test(times_in_many_blocks_are_no_exception),
        cmocka_unit_test(a_table_of_barcodes_is_no_exception),
        cmocka_unit_test(an_index_and_its_codes_are_no_exception),
        cmocka_unit_test(hours_beside_counters_are_no_exception),
        cmocka_unit_test(sorted_keys_are_no_exception),
        cmocka_unit_test(a_column_of_labels_is_no_exception),
        cmocka_unit_test(a_drawing_of_a_grid_is_no_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

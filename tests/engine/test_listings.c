/*
 * What the levels promise about size, on lines that a program printed for each step of a count or
 * combination of some names. A near match and a slightly longer far one compete in most lines.
 */
#include <stdio.h>
#include <sys/param.h>
#include <time.h>

#include "entries.h"
#include "letters.h"
#include "lz77/parse.h"
#include "packed.h"
#include "peers.h"

enum { NAMES = 1000, NAME_ROOM = 12 };

static char names[NAMES][NAME_ROOM];

static int make_names(void **state)
{
    (void)state;
    static const char *const syllables[] = {"con", "de", "re", "pro", "in",  "st", "ma",  "ing",
                                            "er",  "al", "ti", "sub", "com", "ly", "per", "ed"};
    struct rng rng = {4};
    for (size_t name = 0; name < NAMES; name++)
        for (size_t left = 2 + rng_below(&rng, 2), at = 0; left; left--)
            at += (size_t)snprintf(names[name] + at, NAME_ROOM - at, "%s",
                                   syllables[rng_below(&rng, 16)]);
    return 0;
}

static void assert_listing_within_peers(const char *name, size_t size, write_entry *write)
{
    size_t written = size;
    assert_within_peers(name, new_entries(&written, write), size);
}

static size_t write_file_size(struct rng *rng, size_t index, char *at)
{
    return (size_t)snprintf(at, ROOM, "/data/%s/%.2f.parquet %zu\n", names[index / 7 % NAMES],
                            0.25 * (double)(index % 7), rng_below(rng, 1000));
}

/* The far match's further byte is a digit, which would otherwise be a literal. */
static void paths_with_numbers_are_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("paths", 160000, write_file_size);
}

static size_t write_function(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    const char *operation = names[index / 12 % NAMES], *type = names[index % 12];
    return (size_t)snprintf(at, ROOM,
                            "static inline %.4s_t %s_%.4s(%.4s_t a, %.4s_t b) {\n"
                            "  return __%s_%.4s(a, b);\n}\n\n",
                            type, operation, type, type, type, operation, type);
}

/* The further bytes start a name, which the line before has in full. */
static void a_header_of_intrinsics_is_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("intrinsics", 100000, write_function);
}

/* Every combination of three names, the last changing fastest. */
static void put_combination(size_t index, size_t lasts, char joint, char *name)
{
    (void)snprintf(name, 3 * NAME_ROOM, "%s%c%s%c%s", names[100 + index / lasts / 9 % 900], joint,
                   names[50 + index / lasts % 9], joint, names[index % lasts]);
}

static size_t write_getter(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    char name[3 * NAME_ROOM];
    put_combination(index, 4, '_', name);
    return (size_t)snprintf(at, ROOM, "def get_%s(self):\n    return self._%s\n\n", name, name);
}

static size_t write_host(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    char name[3 * NAME_ROOM];
    put_combination(index, 4, '-', name);
    return (size_t)snprintf(at, ROOM, "0.0.0.0 %s.example\n", name);
}

static size_t write_member(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    char name[3 * NAME_ROOM];
    put_combination(index, 14, '-', name);
    return (size_t)snprintf(at, ROOM, "\"%s\":{\"id\":%zu,\"name\":\"%s\"},", name, 17000 + index,
                            name);
}

static size_t last_names; /* of the exports */

static size_t write_export(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    const char *first = names[100 + index / last_names % 900], *last = names[index % last_names];
    const int most = 2 + (int)(index % last_names % 7);
    return (size_t)snprintf(at, ROOM, "export { default as %s_%.*s } from \"./%s_%.*s\";\n", first,
                            most, last, first, most, last);
}

/* A far match that goes on into the next entry is longer than a near one, but saves no match. */
static void combinations_of_names_are_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("getters", 120000, write_getter);
    assert_listing_within_peers("hosts", 300000, write_host);
    assert_listing_within_peers("members", 120000, write_member);
    static const size_t counts[] = {26, 30, 34, 40, 56};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        last_names = counts[i];
        assert_listing_within_peers("exports", 60000, write_export);
    }
    last_names = 56;
    assert_listing_within_peers("more exports", 300000, write_export);
}

static size_t write_page(struct rng *rng, size_t index, char *at)
{
    (void)index;
    const char *name = names[rng_below(rng, 36)];
    const int capital = name[0] - 'a' + 'A';
    return (size_t)snprintf(at, ROOM,
                            "export { default as %c%s } from \"./%c%s\";\n"
                            "<li><a href=\"pages/%s.html\">%c%s</a></li>\n",
                            capital, name + 1, capital, name + 1, name, capital, name + 1);
}

/* Every entry has come before, but behind several that only start alike. */
static void entries_that_come_again_at_random_are_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("pages", 300000, write_page);
}

/* An index of folders, and then a section for each. */
static size_t write_folder(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    enum { TOPICS = 7, FOLDERS = 5 * TOPICS };
    static const int sizes[] = {16, 22, 24, 32, 48};
    const int size = sizes[index % FOLDERS / TOPICS];
    const char *topic = names[index % TOPICS];
    if (index < FOLDERS)
        return (size_t)snprintf(at, ROOM, "%dx%d/%s,", size, size, topic);
    return (size_t)snprintf(at, ROOM, "\n[%dx%d/%s]\nSize=%d\nContext=%c%s\nType=Fixed\n", size,
                            size, topic, size, topic[0] - 'a' + 'A', topic + 1);
}

/* The index has each heading whole, and so near that two matches would cost more. */
static void a_theme_of_icons_is_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("theme", 2500, write_folder);
}

static size_t write_cell(struct rng *rng, size_t index, char *at)
{
    return (size_t)snprintf(at, ROOM,
                            "<rect x=\"%zu\" y=\"%zu\" width=\"10\" height=\"10\" fill=\"%zu\"/>\n",
                            index % 20 * 10, index / 20 * 10, rng_below(rng, 100));
}

/* The best parse copies only from the line before, and spells out every number. */
static void a_heat_map_is_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("heat map", 140000, write_cell);
}

static size_t write_session(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    const time_t midnight = (time_t)(7305 + index / 5 * 7 + index % 5) * 86400;
    struct tm day;
    gmtime_r(&midnight, &day);
    if (day.tm_mon >= 3 && day.tm_mon <= 9)
        return strftime(at, ROOM, "%FT00:00:00Z,%FT07:00:00Z,%FT15:30:00Z,,\n", &day);
    return strftime(at, ROOM, "%FT00:00:00Z,%FT08:00:00Z,%FT16:30:00Z,,\n", &day);
}

/* Where the tens of the day change, two matches overlap, and all such lines must split alike. */
static void a_calendar_is_smaller_than_libdeflates_by_a_percent(void **state)
{
    (void)state;
    size_t size = 480000;
    uint8_t *data = new_entries(&size, write_session);
    assert_in_range(packed_size("calendar", 12, data, size, NULL), 1,
                    libdeflate_size(12, data, size) * 99 / 100);
    assert_within_peers("calendar", data, size);
}

static size_t write_quote(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    const size_t weekday = 3 + index + index / 27;
    const time_t midnight = (time_t)(16069 + weekday / 5 * 7 + weekday % 5) * 86400;
    struct tm day;
    const size_t date = strftime(at, ROOM, "%F 00:00:00+00:00", gmtime_r(&midnight, &day));
    const size_t low = 10001 + index;
    return date + (size_t)snprintf(at + date, ROOM - date, ",%zu,%zu,%zu,%zu,%zu,0\n", low + 1000,
                                   low + 3000, low, low + 2000, low);
}

/* Near matches pay, but the file is over before a walk has learnt their prices. */
static void a_year_of_rising_quotes_is_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("quotes", 17400, write_quote);
}

static size_t write_word(struct rng *rng, size_t index, char *at)
{
    (void)index;
    char hiragana[20] = "", katakana[20] = "";
    for (size_t i = 0, letters = 3 + rng_below(rng, 4); i < letters; i++) {
        const size_t sound = rng_below(rng, 20);
        put_letter(0x3042 + sound, hiragana + 3 * i);
        put_letter(0x30A2 + sound, katakana + 3 * i);
    }
    return (size_t)snprintf(
        at, ROOM, "(種類 (名詞 普通)) ((書き方 (%s %d)) (読み %s) (音声 %s) )\n", hiragana,
        rng_below(rng, 4) ? 1000 : (int)rng_below(rng, 3000), katakana, katakana);
}

/* Its letters share their first bytes, which crowd the chains that suit other text. */
static void a_japanese_dictionary_is_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("dictionary", 350000, write_word);
}

static size_t write_letter(struct rng *rng, size_t index, char *at)
{
    char letter[4] = "";
    put_letter(0x4E00 + index + (rng_below(rng, 20) ? 0 : rng_below(rng, 500)), letter);
    return (size_t)snprintf(at, ROOM, "%zu\t%s\n", index, letter);
}

/* Its lines are too short for the key of other tables. */
static void a_numbered_list_of_chinese_letters_is_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("letters", 190000, write_letter);
}

static size_t write_colour(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    const size_t cyan = MIN(index * 115 / 100, 255);
    return (size_t)snprintf(at, ROOM, "%zu,%zu,%zu\n", index / 4, cyan, cyan);
}

/* Only digits and separators, but too few of them for long keys. */
static void a_colour_map_is_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("colours", 2584, write_colour);
}

static size_t write_bin(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    size_t chromosome = 1;
    for (; index >= 130 - 5 * chromosome; chromosome++)
        index -= 130 - 5 * chromosome;
    return (size_t)snprintf(at, ROOM, "chr%zu\t%zu\t%zu\n", chromosome, index * 2000000,
                            (index + 1) * 2000000);
}

/* Each long match starts with zeros, whose chain hides it until its second byte. */
static void the_bins_of_a_genome_are_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("bins", 37000, write_bin);
    assert_listing_within_peers("fewer bins", 20000, write_bin);
}

static size_t write_entity(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    static const char *const accents[] = {"acute", "breve", "caron", "cedil", "circ", "dot",
                                          "macr",  "ogon",  "ring",  "strok", "tilde"};
    const size_t pair = index / 2;
    char name[NAME_ROOM];
    (void)snprintf(name, sizeof name, "%c%s", (int)((index % 2 ? 'A' : 'a') + pair / 3 % 26),
                   accents[(5 * pair + pair / 3) % 11]);
    return (size_t)snprintf(at, ROOM, "[%-6s]\t{%s}\n", name, name);
}

static size_t put_link(char *at, size_t initial, const char *stem, int most)
{
    return (size_t)snprintf(at, ROOM, "<a href=\"%c%.*s\">%c%.*s</a>\n", (int)initial, most, stem,
                            (int)initial, most, stem);
}

static size_t write_link(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    return put_link(at, 'a' + index / 4 % 26, names[(3 * index + index / 4) % 200], NAME_ROOM);
}

static size_t write_link_in_either_case(struct rng *rng, size_t index, char *at)
{
    (void)rng;
    const size_t name = index / 2 * 2 % 200;
    return put_link(at, (index % 2 ? 'A' : 'a') + index / 2 % 26, names[name], 2 + (int)name % 7);
}

/* A far match starts a byte into the second name, but the first name is nearer and does as well. */
static void lines_that_repeat_a_name_are_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("entities", 2500, write_entity);
    assert_listing_within_peers("links", 60000, write_link);
}

/* A far match that takes each initial along beats a literal, but only if all lines have one. */
static void links_whose_initials_come_round_are_no_exception(void **state)
{
    (void)state;
    assert_listing_within_peers("links", 60000, write_link_in_either_case);
}

/* Four bytes of it are two digits, whose chain is too long to lead to the same key's last row. */
static void a_utf16_table_of_hex_keys_is_no_exception(void **state)
{
    (void)state;
    enum { BYTES = 2 * CLZ_CHUNK_BYTES, KEYS = 200, ROW_ROOM = 64 };
    struct rng rng = {40};
    uint8_t *data = support_alloc(BYTES + 2 * ROW_ROOM);
    for (size_t at = 0, address = 0x33000; at < BYTES; address += 4) {
        struct rng key = {rng_below(&rng, KEYS)};
        const unsigned long long high = rng_next(&key), low = rng_next(&key);
        char row[ROW_ROOM];
        (void)snprintf(row, ROW_ROOM, "\"0x%08zx\";\"%08llx-%04llx-%04llx-%04llx-%012llx\"\r\n",
                       address, high >> 32, high >> 16 & 0xFFFF, high & 0xFFFF, low >> 48,
                       low << 16 >> 16);
        for (const char *letter = row; *letter; letter++) {
            data[at++] = (uint8_t)*letter;
            data[at++] = 0;
        }
    }
    unsigned misses = 0;
    compare_with_zlib("hex keys", data, BYTES, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_with_numbers_are_no_exception),
        cmocka_unit_test(a_header_of_intrinsics_is_no_exception),
        cmocka_unit_test(combinations_of_names_are_no_exception),
        cmocka_unit_test(entries_that_come_again_at_random_are_no_exception),
        cmocka_unit_test(a_theme_of_icons_is_no_exception),
        cmocka_unit_test(a_heat_map_is_no_exception),
        cmocka_unit_test(a_calendar_is_smaller_than_libdeflates_by_a_percent),
        cmocka_unit_test(a_year_of_rising_quotes_is_no_exception),
        cmocka_unit_test(a_japanese_dictionary_is_no_exception),
        cmocka_unit_test(a_numbered_list_of_chinese_letters_is_no_exception),
        cmocka_unit_test(a_utf16_table_of_hex_keys_is_no_exception),
        cmocka_unit_test(a_colour_map_is_no_exception),
        cmocka_unit_test(the_bins_of_a_genome_are_no_exception),
        cmocka_unit_test(lines_that_repeat_a_name_are_no_exception),
        cmocka_unit_test(links_whose_initials_come_round_are_no_exception),
    };
    return cmocka_run_group_tests(tests, make_names, NULL);
}

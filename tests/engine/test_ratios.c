/* What the levels promise about size, beside zlib and libdeflate. */
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <zlib.h>

#include "craft.h"
#include "lz77/engine.h"
#include "lz77/levels.h"
#include "packed.h"
#include "peers.h"

static void each_level_is_within_one_percent_of_zlibs(void **state)
{
    (void)state;
    unsigned misses = 0;
    corpus_each(CORPUS_SAMPLES, "*", SIZE_MAX, compare_with_zlib, &misses);
    assert_int_equal(misses, 0);
}

static void level_12_is_within_half_a_percent_of_libdeflates(void **state)
{
    (void)state;
    unsigned misses = 0;
    corpus_each(CORPUS_SAMPLES, "*", SIZE_MAX, compare_with_libdeflate, &misses);
    assert_int_equal(misses, 0);
}

static void compare_9_with_zlib(const char *name, const uint8_t *data, size_t size, void *misses)
{
    compare_size(name, 9, data, size, zlib_size(9, data, size), 10, misses);
}

/* Genotypes of many samples: every chain is full of near matches, and few of them go on. */
static uint8_t *new_genotypes(size_t size)
{
    static const char *const calls[] = {"0|1\t", "1|0\t", "1|1\t"};
    struct rng rng = {7};
    uint8_t *data = support_alloc(size + 80);
    for (size_t at = 0, column = 0, rarity = 1; at < size; column = (column + 1) % 500) {
        if (!column) {
            rarity = 4 + rng_below(&rng, 120);
            at +=
                (size_t)snprintf((char *)data + at, 64, "\nchr1\t%zu\trs%zu\tPASS\tAF=0.%zu\tGT\t",
                                 at, rng_below(&rng, 9999999), 1000 / rarity);
        }
        memcpy(data + at, rng_below(&rng, rarity) ? "0|0\t" : calls[rng_below(&rng, 3)], 4);
        at += 4;
    }
    return data;
}

/* DNA with its repeats in lower case, as genomes are published. */
static uint8_t *new_masked_genome(size_t size)
{
    struct rng rng = {9};
    uint8_t *data = support_alloc(size);
    for (size_t at = 0, masked = 0; at < size; at++) {
        masked ^= !rng_below(&rng, 500);
        data[at] = at % 71 == 70 ? '\n' : (uint8_t) "ACGTacgt"[4 * masked + rng_below(&rng, 4)];
    }
    return data;
}

static void few_values_and_near_matches_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 250000 };
    unsigned misses = 0;
    uint8_t *data = new_genotypes(SIZE);
    compare_9_with_zlib("genotypes", data, SIZE, &misses);
    compare_with_libdeflate("genotypes", data, SIZE, &misses);
    free(data);
    data = new_masked_genome(SIZE / 2);
    compare_with_zlib("masked genome", data, SIZE / 2, &misses);
    compare_with_libdeflate("masked genome", data, SIZE / 2, &misses);
    free(data);
    corpus_each(CORPUS_HARD, "alphabet_[24].bin", SIZE_MAX, compare_with_libdeflate, &misses);
    corpus_each(CORPUS_HARD, "sparse_bits.bin", SIZE_MAX, compare_9_with_zlib, &misses);
    assert_int_equal(misses, 0);
}

static void counters_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 200000 };
    unsigned misses = 0;
    char *text = support_alloc(SIZE + 80);
    for (size_t at = 0, line = 0; at < SIZE; line++)
        at += (size_t)snprintf(text + at, 80, "%zu\n", line);
    compare_with_zlib("counter", (const uint8_t *)text, SIZE, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* Digits match by chance everywhere, and seldom for long. */
static void tables_of_digits_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 200000 };
    struct rng rng = {17};
    unsigned misses = 0;
    char *text = support_alloc(SIZE + 80);
    for (size_t at = 0, cell = 1; at < SIZE; cell++)
        at += (size_t)snprintf(text + at, 80, "0x%02zx,%c", rng_below(&rng, 256),
                               cell % 16 ? ' ' : '\n');
    compare_with_zlib("bytes in C", (const uint8_t *)text, SIZE, &misses);
    for (size_t at = 0, cell = 1; at < SIZE; cell++)
        at += (size_t)snprintf(text + at, 80, "%8.3f%c", (double)rng_below(&rng, 40000) / 1000 - 20,
                               cell % 9 ? ' ' : '\n');
    compare_with_zlib("matrix", (const uint8_t *)text, SIZE, &misses);
    for (size_t at = 0; at < SIZE;)
        at += (size_t)snprintf(text + at, 80, "%zu,", rng_below(&rng, 10));
    compare_with_zlib("list", (const uint8_t *)text, SIZE, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* Indented records of a few names: every line has thousands of long matches, and few are best. */
static void records_of_few_words_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 200000, NAMES = 20 };
    struct rng rng = {11};
    char names[NAMES][7] = {{0}};
    for (size_t i = 0; i < NAMES; i++)
        for (size_t at = 0; at < 6; at++)
            names[i][at] = (char)('a' + rng_below(&rng, 26));
    char *text = support_alloc(SIZE + 80);
    for (size_t at = 0; at < SIZE;) {
        const char *outer = names[rng_below(&rng, NAMES)], *inner = names[rng_below(&rng, NAMES)];
        at += (size_t)snprintf(text + at, 80, "    \"%s\": {\n        \"%s\": \"%s\"\n    },\n",
                               outer, inner, names[rng_below(&rng, NAMES)]);
    }
    unsigned misses = 0;
    compare_with_zlib("records", (const uint8_t *)text, SIZE, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* Scores of whole records are alike, so the best match is far down any chain. */
static void records_of_flags_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 170000 };
    struct rng rng = {18};
    char *text = support_alloc(SIZE + 80);
    for (size_t at = 0; at < SIZE;) {
        const size_t flags = rng_below(&rng, 4);
        at += (size_t)snprintf(text + at, 80,
                               "<row>\n  <seen>%zu</seen>\n  <sent>%zu</sent>\n</row>\n", flags / 2,
                               flags % 2);
    }
    unsigned misses = 0;
    compare_with_zlib("flags", (const uint8_t *)text, SIZE, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* Short rows of a few words, and long ones that are mostly the same. */
static void rows_of_few_choices_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 250000 };
    static const char *const words[] = {"pending", "shipped", "lost", "returned",
                                        "WARSAW",  "QUITO",   "KYIV", "JOHANNESBURG"};
    static const char *const around[][3] = {
        {"", "\t", "\n"}, {"INSERT INTO orders (state, city) VALUES ('", "', '", "');\n"}};
    struct rng rng = {20};
    unsigned misses = 0;
    char *text = support_alloc(SIZE + 80);
    for (size_t form = 0; form < sizeof around / sizeof *around; form++) {
        for (size_t at = 0; at < SIZE;) {
            const size_t choice = rng_below(&rng, 16);
            at += (size_t)snprintf(text + at, 80, "%s%s%s%s%s", around[form][0], words[choice % 4],
                                   around[form][1], words[4 + choice / 4], around[form][2]);
        }
        compare_with_zlib("rows", (const uint8_t *)text, SIZE, &misses);
    }
    free(text);
    assert_int_equal(misses, 0);
}

/* Lines differ in one bit, so the best of the longest matches is far down even a long key's chain.
 */
static void rows_of_one_flag_are_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 250000 };
    struct rng rng = {21};
    char *text = support_alloc(SIZE + 80);
    for (size_t at = 0; at < SIZE;)
        at += (size_t)snprintf(text + at, 80, "{\"seen\": %s, \"sent\": null}\n",
                               rng_below(&rng, 2) ? "true" : "false");
    assert_within_peers("one flag", (uint8_t *)text, SIZE);
}

/* A match takes three or four lines, so a key must reach into the second. */
static void a_column_of_labels_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 250000 };
    static const char *const labels[] = {"red",   "blue", "mauve", "tan",
                                         "olive", "gold", "ivy",   "jet"};
    struct rng rng = {22};
    char *text = support_alloc(SIZE + 80);
    for (size_t at = 0; at < SIZE;)
        at += (size_t)snprintf(text + at, 80, "colour,%s\r\n", labels[rng_below(&rng, 8)]);
    unsigned misses = 0;
    compare_with_zlib("labels", (const uint8_t *)text, SIZE, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* The few names of its records must not cost a FASTA file the long keys that bare bases get. */
static void named_sequences_are_searched_as_bases(void **state)
{
    (void)state;
    enum { SIZE = 200000, RECORD = 400, NAME = 8 };
    struct rng rng = {35};
    char *text = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at++)
        text[at] = "ACGT"[rng_below(&rng, 4)];
    for (size_t at = 0; at < SIZE; at += RECORD) {
        (void)snprintf(text + at, NAME + 1, "\n>r%04zu\n", at / RECORD % 10000);
        text[at + NAME] = 'N';
    }
    const struct clz_input input = {(const uint8_t *)text, SIZE, 0};
    const struct clz_character character = clz_choose_kind(input);
    assert_true(character.has_bases);
    assert_int_equal(clz_kind_at(clz_level(6), character), CLZ_SCARCE);
    assert_within_peers("sequences", (uint8_t *)text, SIZE);
}

/* Short reads have so many names that the short matches among those count. */
static void numbered_reads_are_not_searched_as_bases(void **state)
{
    (void)state;
    enum { SIZE = 200000, READ = 100, ROOM = 16 };
    struct rng rng = {38};
    char *text = support_alloc(SIZE + READ + ROOM);
    for (size_t at = 0, read = 0; at < SIZE; read++) {
        at += (size_t)snprintf(text + at, ROOM, "\n>%zu 2\n", read);
        for (size_t base = 0; base < READ; base++)
            text[at++] = "ACGT"[rng_below(&rng, 4)];
    }
    unsigned misses = 0;
    const size_t limit = zlib_size(6, (uint8_t *)text, SIZE) * 97 / 100;
    compare_size("short reads", 6, (uint8_t *)text, SIZE, limit, 0, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* Between the bases of a SAM file's long reads are their alignments, which need short matches. */
static void aligned_reads_are_not_searched_as_bases(void **state)
{
    (void)state;
    enum { SIZE = 200000, RECORD = 2700, ALIGNMENT = 700, ROOM = 8 };
    struct rng rng = {37};
    char *text = support_alloc(SIZE + ROOM);
    for (size_t at = 0; at < SIZE;) {
        const unsigned matched = 1 + rng_below(&rng, 1 + rng_below(&rng, 30));
        if (at % RECORD < ALIGNMENT)
            at += (size_t)snprintf(text + at, ROOM, "%uM%d%c", matched, 1 + !rng_below(&rng, 3),
                                   "ID"[rng_below(&rng, 2)]);
        else
            text[at++] = "ACGT"[rng_below(&rng, 4)];
    }
    unsigned misses = 0;
    compare_with_zlib("reads", (uint8_t *)text, SIZE, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* Each word begins as the one before does, but for fewer bytes than a key of records has. */
static void a_list_of_words_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 100000, ROOM = 16 };
    static const char letters[] = "eeeeeaaaiiisssttnnrroollcdupmgh";
    struct rng rng = {34};
    unsigned misses = 0;
    char *text = support_alloc(SIZE + ROOM), word[ROOM] = "aardvark";
    for (size_t at = 0; at < SIZE;) {
        const size_t kept = rng_below(&rng, 30) ? 3 + rng_below(&rng, 2) : 0;
        const size_t length = 5 + rng_below(&rng, 3);
        for (size_t i = kept; i < length; i++)
            word[i] = letters[rng_below(&rng, sizeof letters - 1)];
        at += (size_t)snprintf(text + at, ROOM, "%.*s\n", (int)length, word);
    }
    const struct clz_input input = {(const uint8_t *)text, SIZE, 0};
    assert_int_equal(clz_choose_kind(input).kind, CLZ_SMALL + CLZ_NARROW);
    compare_with_zlib("words", (const uint8_t *)text, SIZE, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* The same day of the year before matches as well as the line before does, but costs more. */
static void a_column_of_dates_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 150000, DAY = 86400 };
    char *text = support_alloc(SIZE + 80);
    time_t second = 1577836800;
    for (size_t at = 0; at < SIZE; second += DAY)
        at += strftime(text + at, 80, "%F %T\n", gmtime(&second));
    unsigned misses = 0;
    compare_with_libdeflate("dates", (const uint8_t *)text, SIZE, &misses);
    free(text);
    assert_int_equal(misses, 0);
}

/* Constants, a counter, a flag and one of two codes: binary, but nothing like machine code. */
static void packed_records_are_no_exception(void **state)
{
    (void)state;
    enum { RECORD = 11, RECORDS = 22000 };
    static const uint8_t forms[2][RECORD] = {{0, 0, 60, 71, 0, 0, 229, 219, 0, 118, 143},
                                             {0, 0, 60, 71, 0, 0, 229, 219, 0, 3, 206}};
    struct rng rng = {23};
    uint8_t *data = support_alloc(RECORD * RECORDS);
    for (size_t i = 0; i < RECORDS; i++) {
        uint8_t *record = memcpy(data + RECORD * i, forms[rng_below(&rng, 2)], RECORD);
        record[4] = (uint8_t)(4 * i);
        record[5] = (uint8_t)(4 * i >> 8);
        record[8] = (uint8_t)rng_below(&rng, 2);
    }
    unsigned misses = 0;
    compare_with_zlib("packed records", data, RECORD * RECORDS, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

/* Its first period looks like a block of its own, until that is weighed with its header. */
static void a_repeated_staircase_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 150000 };
    uint8_t *data = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at++)
        data[at] = (uint8_t)(at / 10 % 16);
    unsigned misses = 0;
    for (int level = 4; level <= Z_BEST_COMPRESSION; level++)
        compare_size("staircase", level, data, SIZE, zlib_size(level, data, SIZE), 10, &misses);
    compare_with_libdeflate("staircase", data, SIZE, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

/* A few KiB of small counts: too few bytes for the long keys that more of them would want. */
static void a_short_table_of_counts_is_no_exception(void **state)
{
    (void)state;
    enum { SIZE = 6000 };
    struct rng rng = {19};
    uint8_t *text = support_alloc(SIZE);
    for (size_t at = 0; at < SIZE; at += 2) {
        text[at] = '0';
        for (int chance = 0; chance < 10; chance++)
            text[at] += !rng_below(&rng, 7);
        text[at + 1] = at % 80 == 78 ? '\n' : ',';
    }
    assert_within_peers("counts", text, SIZE);
}

/* These get the fixed code or only just miss it, and a byte is a large share of them. */
static void compare_scraps(const char *name, const uint8_t *data, size_t size, void *misses)
{
    for (size_t length = 40; length <= 1000 && 2 * length < size; length += length / 4)
        for (int level = 1; level <= Z_BEST_COMPRESSION; level++)
            compare_size(name, level, data + length, length,
                         zlib_size(level, data + length, length) + 1, 10, misses);
}

static void scraps_are_within_one_percent_and_a_byte_of_zlibs(void **state)
{
    (void)state;
    unsigned misses = 0;
    corpus_each(CORPUS_SAMPLES, "*", SIZE_MAX, compare_scraps, &misses);
    assert_int_equal(misses, 0);
}

static void add_to_totals(const char *name, const uint8_t *data, size_t size, void *user)
{
    size_t *totals = user;
    for (int level = 0; level <= CLZIP_MAX_LEVEL; level++)
        totals[level] += packed_size(name, level, data, size, NULL);
}

static void assert_each_is_smaller(const size_t *totals, int last_level)
{
    for (int level = 1; level <= last_level; level++)
        if (totals[level] >= totals[level - 1])
            support_fail("level %d gives %zu bytes, after %zu", level, totals[level],
                         totals[level - 1]);
}

static void each_level_is_smaller_than_the_one_before(void **state)
{
    (void)state;
    size_t totals[CLZIP_MAX_LEVEL + 1] = {0};
    corpus_each(CORPUS_SAMPLES, "*", SIZE_MAX, add_to_totals, totals);
    assert_each_is_smaller(totals, CLZIP_MAX_LEVEL);
}

/* The best match of a few labels is far down a chain, so a level that searches less shows. */
static void each_level_up_to_7_is_smaller_on_a_column_of_labels(void **state)
{
    (void)state;
    enum { SIZE = 100000, ROOM = 16 };
    static const char *const labels[] = {"GET", "GET", "GET", "POST", "PUT", "DELETE"};
    struct rng rng = {1};
    char *text = support_alloc(SIZE + ROOM);
    for (size_t at = 0; at < SIZE;)
        at += (size_t)snprintf(text + at, ROOM, "\"%s\"\n",
                               labels[rng_below(&rng, sizeof labels / sizeof *labels)]);
    size_t sizes[8] = {SIZE};
    for (int level = 1; level <= 7; level++)
        sizes[level] = packed_size("labels", level, (uint8_t *)text, SIZE, NULL);
    free(text);
    assert_each_is_smaller(sizes, 7);
}

static void zeros_are_within_15_percent_of_zlibs_best(void **state)
{
    (void)state;
    enum { SIZE = 1 << 20 };
    uint8_t *zeros = memset(support_alloc(SIZE), 0, SIZE);
    const size_t best = zlib_size(Z_BEST_COMPRESSION, zeros, SIZE);
    unsigned misses = 0;
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++)
        compare_size("zeros", level, zeros, SIZE, best, 150, &misses);
    free(zeros);
    assert_int_equal(misses, 0);
}

/* Tiles that look like noise are not searched, which must not hide a second copy of them. */
static void repeated_noise_is_stored_once(void **state)
{
    (void)state;
    enum { SIZE = 300000 };
    static const size_t periods[] = {1000, 8192, 20011, 32767};
    unsigned misses = 0;
    for (size_t i = 0; i < sizeof periods / sizeof *periods; i++) {
        uint8_t *data = data_new(i, DATA_NOISE, SIZE);
        for (size_t at = periods[i]; at < SIZE; at++)
            data[at] = data[at - periods[i]];
        for (int level = 1; level <= CLZIP_MAX_LEVEL; level++)
            compare_size("repeated noise", level, data, SIZE, periods[i] + SIZE / 30, 0, &misses);
        free(data);
    }
    assert_int_equal(misses, 0);
}

/* Prices that span several blocks overrate matches here. Only level 12's sketches do that. */
static void passes_follow_letters_that_change_in_every_piece(void **state)
{
    (void)state;
    enum { SIZE = CLZ_CHUNK_BYTES };
    uint8_t *data = craft_changing_letters();
    const size_t bound = libdeflate_size(12, data, SIZE) * 97 / 100;
    unsigned misses = 0;
    for (int level = 10; level < CLZIP_MAX_LEVEL; level++)
        compare_size("changing letters", level, data, SIZE, bound, 0, &misses);
    compare_with_libdeflate("changing letters", data, SIZE, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_level_is_within_one_percent_of_zlibs),
        cmocka_unit_test(level_12_is_within_half_a_percent_of_libdeflates),
        cmocka_unit_test(few_values_and_near_matches_are_no_exception),
        cmocka_unit_test(counters_are_no_exception),
        cmocka_unit_test(tables_of_digits_are_no_exception),
        cmocka_unit_test(records_of_few_words_are_no_exception),
        cmocka_unit_test(records_of_flags_are_no_exception),
        cmocka_unit_test(rows_of_few_choices_are_no_exception),
        cmocka_unit_test(rows_of_one_flag_are_no_exception),
        cmocka_unit_test(a_column_of_labels_is_no_exception),
        cmocka_unit_test(named_sequences_are_searched_as_bases),
        cmocka_unit_test(numbered_reads_are_not_searched_as_bases),
        cmocka_unit_test(aligned_reads_are_not_searched_as_bases),
        cmocka_unit_test(a_list_of_words_is_no_exception),
        cmocka_unit_test(a_column_of_dates_is_no_exception),
        cmocka_unit_test(packed_records_are_no_exception),
        cmocka_unit_test(a_repeated_staircase_is_no_exception),
        cmocka_unit_test(a_short_table_of_counts_is_no_exception),
        cmocka_unit_test(scraps_are_within_one_percent_and_a_byte_of_zlibs),
        cmocka_unit_test(each_level_is_smaller_than_the_one_before),
        cmocka_unit_test(each_level_up_to_7_is_smaller_on_a_column_of_labels),
        cmocka_unit_test(zeros_are_within_15_percent_of_zlibs_best),
        cmocka_unit_test(repeated_noise_is_stored_once),
        cmocka_unit_test(passes_follow_letters_that_change_in_every_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

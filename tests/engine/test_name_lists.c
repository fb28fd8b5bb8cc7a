/* Lists whose every line has a name twice: that they are told from other text, and their sizes. */
#include <string.h>

#include "lz77/engine.h"
#include "lz77/levels.h"
#include "name_lists.h"
#include "packed.h"
#include "peers.h"

static uint32_t kind_of(uint8_t *data, uint32_t size)
{
    const uint32_t kind =
        clz_kind_at(clz_level(6), clz_choose_kind((struct clz_input){data, size, 0}));
    free(data);
    return kind;
}

static void a_list_of_any_form_and_size_is_found(void **state)
{
    (void)state;
    for (enum line_form form = ENTITIES; form <= PAIRS; form++) {
        const struct name_list list = {form, 2000, 1, 1, 1};
        assert_int_equal(kind_of(name_list_new(list, 5000), 5000), CLZ_TINY_LIST);
        assert_int_equal(kind_of(name_list_new(list, 50000), 50000), CLZ_SMALL + CLZ_LIST);
        assert_int_equal(kind_of(name_list_new(list, CLZ_CHUNK_BYTES), CLZ_CHUNK_BYTES), CLZ_LIST);
    }
}

enum { SIZE = 60000 };

/* The same names, once in each line and then all in one line. */
static void a_name_must_come_again_in_its_own_short_line(void **state)
{
    (void)state;
    static const struct {
        enum line_form form;
        uint8_t from, to;
        uint32_t row;
    } swaps[] = {
        {ENTITIES, '\t', '\n', CLZ_TEXT},
        {MACROS, '"', '\n', CLZ_NARROW},
        {MACROS, '\n', ' ', CLZ_RECORDS},
    };
    for (size_t i = 0; i < sizeof swaps / sizeof *swaps; i++) {
        uint8_t *data = name_list_new((struct name_list){swaps[i].form, 2000, 1, 1, 1}, SIZE);
        for (size_t at = 0; at < SIZE; at++)
            data[at] = data[at] == swaps[i].from ? swaps[i].to : data[at];
        assert_int_equal(kind_of(data, SIZE), CLZ_SMALL + swaps[i].row);
    }
}

/* With so many commas and digits it would be a table. */
static void json_without_white_space_is_a_list_of_its_members(void **state)
{
    (void)state;
    char *text = support_alloc(SIZE + 2 * LINE_BYTES), name[NAME_BYTES] = "n";
    for (size_t at = 0, id = 10000; at < SIZE; id++) {
        put_stem(id, name);
        at += (size_t)snprintf(text + at, 2 * LINE_BYTES, "\"%s\":{\"id\":%zu,\"name\":\"%s\"},",
                               name, id, name);
    }
    assert_int_equal(kind_of((uint8_t *)text, SIZE), CLZ_SMALL + CLZ_LIST);
}

static void reads_that_repeat_by_chance_are_no_list(void **state)
{
    (void)state;
    enum { BASES = 60 };
    struct rng rng = {1};
    char *text = support_alloc(SIZE + 3 * BASES);
    for (size_t at = 0, line = 0; at < SIZE; line++) {
        at += (size_t)snprintf(text + at, BASES, line % 2 ? "+\n" : "@SRR123.%zu\n", line / 2);
        for (size_t i = 0; i < BASES; i++)
            text[at++] = (line % 2 ? "FFFF:," : "ACGT")[rng_below(&rng, line % 2 ? 6 : 4)];
        text[at++] = '\n';
    }
    assert_int_equal(kind_of((uint8_t *)text, SIZE), CLZ_SMALL + CLZ_RECORDS);
}

static void assert_list_within_peers(const char *name, struct name_list list, size_t size)
{
    assert_within_peers(name, name_list_new(list, size), size);
}

/* Between two names there are only three or four bytes, which the key for prose does not find. */
static void short_entities_are_no_exception(void **state)
{
    (void)state;
    assert_list_within_peers("entities", (struct name_list){ENTITIES, 200, 5, 4, 2}, 60000);
    assert_list_within_peers("more entities", (struct name_list){ENTITIES, 200, 2, 5, 2}, 300000);
}

/* A key of six bytes would find the brackets with the next name's start, and only far back. */
static void entities_with_many_initials_are_no_exception(void **state)
{
    (void)state;
    assert_list_within_peers("entities", (struct name_list){ENTITIES, 200, 3, 5, 1}, 60000);
    assert_list_within_peers("more entities", (struct name_list){ENTITIES, 200, 3, 5, 1}, 300000);
}

/* zlib's level 4 hardly ever yields a match, and so takes each second name from its own line. */
static void long_lists_are_no_exception(void **state)
{
    (void)state;
    assert_list_within_peers("macros", (struct name_list){MACROS, 200, 5, 3, 2}, 300000);
    assert_list_within_peers("links", (struct name_list){LINKS, 200, 3, 5, 1}, 300000);
    assert_list_within_peers("pairs", (struct name_list){PAIRS, 200, 5, 4, 2}, 300000);
}

/* Nearly all that it costs is in its first round. */
static void a_list_that_comes_round_is_no_exception(void **state)
{
    (void)state;
    assert_list_within_peers("macros", (struct name_list){MACROS, 11, 4, 1, 2}, 300000);
}

/* So few of their samples come again that, but for their stride, level 12 would see no list. */
static void weak_lists_with_a_stride_are_no_exception(void **state)
{
    (void)state;
    assert_list_within_peers("links", (struct name_list){LINKS, 14, 3, 1, 2}, 300000);
    assert_list_within_peers("more links", (struct name_list){LINKS, 21, 2, 1, 2}, 300000);
}

/* Only the headings are a list. In the bases between them, each further byte of a match pays. */
static void short_sequences_with_headings_are_no_exception(void **state)
{
    (void)state;
    enum { BYTES = 200000, BASES = 22 };
    struct rng rng = {2};
    char *text = support_alloc(BYTES + 2 * LINE_BYTES);
    for (size_t at = 0; at < BYTES;) {
        const unsigned number = rng_below(&rng, 7000), arm = 3 + 2 * rng_below(&rng, 2);
        at += (size_t)snprintf(text + at, LINE_BYTES,
                               ">mmu-miR-%u-%up ID00%05u Mus musculus miR-%u-%up\n", number, arm,
                               (unsigned)rng_below(&rng, 30000), number, arm);
        for (size_t i = 0; i < BASES; i++)
            text[at++] = "ACGT"[rng_below(&rng, 4)];
        text[at++] = '\n';
    }
    const struct clz_input input = {(uint8_t *)text, BYTES, 0};
    assert_int_equal(clz_kind_at(clz_level(6), clz_choose_kind(input)), CLZ_SMALL + CLZ_LIST);
    assert_within_peers("sequences", (uint8_t *)text, BYTES);
}

/* A single pass stays near the lazy parse that prices it, so that must be in the best mood. */
static void passes_lose_under_a_percent_to_the_lazy_parse(void **state)
{
    (void)state;
    enum { BYTES = 300000 };
    unsigned misses = 0;
    for (enum line_form form = ENTITIES; form <= PAIRS; form++) {
        uint8_t *data = name_list_new((struct name_list){form, 200, 5, 4, 2}, BYTES);
        const size_t lazy_size = packed_size("list", 6, data, BYTES, NULL);
        for (int level = 7; level <= 9; level++)
            compare_size("list", level, data, BYTES, lazy_size, 10, &misses);
        free(data);
    }
    assert_int_equal(misses, 0);
}

static void tiny_lists_are_no_exception(void **state)
{
    (void)state;
    assert_list_within_peers("entities", (struct name_list){ENTITIES, 11, 3, 1, 1}, 6000);
    assert_list_within_peers("pairs", (struct name_list){PAIRS, 200, 5, 3, 1}, 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_of_any_form_and_size_is_found),
        cmocka_unit_test(a_name_must_come_again_in_its_own_short_line),
        cmocka_unit_test(json_without_white_space_is_a_list_of_its_members),
        cmocka_unit_test(reads_that_repeat_by_chance_are_no_list),
        cmocka_unit_test(short_entities_are_no_exception),
        cmocka_unit_test(entities_with_many_initials_are_no_exception),
        cmocka_unit_test(long_lists_are_no_exception),
        cmocka_unit_test(a_list_that_comes_round_is_no_exception),
        cmocka_unit_test(weak_lists_with_a_stride_are_no_exception),
        cmocka_unit_test(short_sequences_with_headings_are_no_exception),
        cmocka_unit_test(passes_lose_under_a_percent_to_the_lazy_parse),
        cmocka_unit_test(tiny_lists_are_no_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

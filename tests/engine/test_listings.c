/*
 * What the levels promise about size, on lines that a program printed for each combination of some
 * names. A near match and a slightly longer far one compete in every line.
 */
#include <stdio.h>

#include "entries.h"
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_with_numbers_are_no_exception),
        cmocka_unit_test(a_header_of_intrinsics_is_no_exception),
        cmocka_unit_test(a_heat_map_is_no_exception),
    };
    return cmocka_run_group_tests(tests, make_names, NULL);
}

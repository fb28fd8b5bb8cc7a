/* What the levels promise about size, on files that a program wrote from a template or a list. */
#include <stdio.h>

#include "peers.h"

enum { ROOM = 1000 };

/* Writes one entry, of under ROOM bytes, and returns its size. */
typedef size_t write_entry(struct rng *rng, size_t index, char *at);

static void assert_no_exception(const char *name, size_t least_size, write_entry *write,
                                unsigned leeway_per_mille)
{
    struct rng rng = {1};
    char *data = support_alloc(least_size + ROOM);
    size_t size = 0;
    for (size_t index = 0; size < least_size; index++)
        size += write(&rng, index, data + size);
    unsigned misses = 0;
    for (int level = 1; level <= 9; level++)
        compare_size(name, level, (uint8_t *)data, size, zlib_size(level, (uint8_t *)data, size),
                     leeway_per_mille, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

static size_t write_weight(struct rng *rng, size_t index, char *at)
{
    const unsigned code = 0x4E00 + (index / 20 * 7919 + index * 150 + rng_below(rng, 150)) % 0x5200;
    const unsigned uses = rng_below(rng, 3) ? 0 : rng_below(rng, 1U << rng_below(rng, 12));
    return (size_t)snprintf(at, ROOM, "<U%04X> <U%04X>;IGNORE;IGNORE;IGNORE\t#%c%c%c%u\n", code,
                            code, 0xE0 | code >> 12, 0x80 | (code >> 6 & 63), 0x80 | (code & 63),
                            uses);
}

/* A far match that spans two fields costs more than the near match that each of them has. */
static void a_collation_table_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("weights", 200000, write_weight, 0);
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

/* Far entries match a byte or two more than the last one does, which the next match covers anyway.
 */
static void a_build_script_is_no_exception(void **state)
{
    (void)state;
    assert_no_exception("rules", 12000, write_rule, 10);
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
    assert_no_exception("times", 200000, write_time, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collation_table_is_no_exception),
        cmocka_unit_test(a_build_script_is_no_exception),
        cmocka_unit_test(aligned_columns_of_numbers_are_no_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

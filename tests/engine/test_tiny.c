/* What the levels promise about size, on files of a few KB, where the fixed code may win. */
#include <stdio.h>
#include <string.h>

#include "peers.h"

enum { NAME_BYTES = 256, ROOM = 300 };

/* Small numbers, flags and padded names, as a program saves its settings. */
static uint8_t *new_settings(uint64_t seed, size_t size, int padding)
{
    struct rng rng = {seed};
    uint8_t *data = memset(support_alloc(size + ROOM), padding, size + ROOM);
    for (size_t at = 0; at < size;) {
        if (!rng_below(&rng, 6)) {
            for (size_t i = rng_below(&rng, 2) * 6; i; i--)
                data[at + i - 1] = (uint8_t)('a' + rng_below(&rng, 26));
            at += NAME_BYTES;
        } else if (!rng_below(&rng, 8)) {
            data[at] = (uint8_t)rng_below(&rng, 2);
            at += 4;
        } else {
            memset(data + at, 0, 4);
            data[at] = (uint8_t)rng_below(&rng, 1 + rng_below(&rng, 200));
            at += 4;
        }
    }
    return data;
}

/* They shrink to about a hundred bytes, so only a case that is over by more than one counts. */
static unsigned count_misses(const char *name, size_t size, int padding)
{
    unsigned misses = 0;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        uint8_t *data = new_settings(seed, size, padding);
        for (int level = 1; level <= 9; level++)
            compare_size(name, level, data, size, zlib_size(level, data, size) + 1, 0, &misses);
        free(data);
    }
    return misses;
}

/* Their zeros are cheap in a dynamic code, but matches of three are cheaper in the fixed one. */
static void saved_settings_seldom_miss(void **state)
{
    (void)state;
    assert_in_range(count_misses("settings", 1200, 0xCC), 0, 5); /* of 1,800 */
}

/* A sample shows only a few values among the zeros. */
static void settings_among_zeros_are_no_exception(void **state)
{
    (void)state;
    assert_int_equal(count_misses("settings among zeros", 2200, 0), 0);
}

/* Bases and four qualities, whose codes are longer than their entropy. */
static void a_few_reads_are_no_exception(void **state)
{
    (void)state;
    enum { BASES = 75, SIZE = 3800 };
    unsigned misses = 0;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        struct rng rng = {seed};
        char text[SIZE + ROOM], bases[BASES + 1] = "", qualities[BASES + 1] = "";
        for (size_t at = 0, read = 0; at < SIZE; read++) {
            for (size_t i = 0; i < BASES; i++) {
                bases[i] = "ACGT"[rng_below(&rng, 4)];
                qualities[i] = "F:,#"[rng_below(&rng, 4)];
            }
            at +=
                (size_t)snprintf(text + at, ROOM, "@read%zu\n%s\n+\n%s\n", read, bases, qualities);
        }
        compare_with_zlib("reads", (const uint8_t *)text, SIZE, &misses);
    }
    assert_int_equal(misses, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_settings_seldom_miss),
        cmocka_unit_test(settings_among_zeros_are_no_exception),
        cmocka_unit_test(a_few_reads_are_no_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/*
 * What the C tests share: cmocka, seeded data, the corpus and two independent decoders.
 *
 * These functions fail the running test instead of returning an error, so call them only from the
 * thread that cmocka runs it on. Buffers have exactly the size asked for, which lets a sanitizer
 * see an overrun of one byte, and are released with free().
 */
#ifndef CLZIP_TESTS_SUPPORT_H
#define CLZIP_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* cmocka 2 deprecates assert_in_range for names that cmocka 1 lacks. */
#undef CMOCKA_DEPRECATION_WARNING
#define CMOCKA_DEPRECATION_WARNING(message)

#include "clzip.h"

/* fail_msg, in a form that compilers and analysers know not to return. */
#define support_fail(...)                                                                          \
    do {                                                                                           \
        fail_msg(__VA_ARGS__);                                                                     \
        abort();                                                                                   \
    } while (0)

/* Never NULL, even for size 0. */
void *support_alloc(size_t size) __attribute__((returns_nonnull));

/* The device that tests use, as clzip_set_device takes it: $CLZIP_TEST_DEVICE, or "0". */
static inline const char *support_device(void)
{
    const char *device = getenv("CLZIP_TEST_DEVICE");
    return device && *device ? device : "0";
}

/* ---- Seeded data, the same on every platform ---- */

/* Any seed will do: struct rng rng = {42}; */
struct rng {
    uint64_t state;
};

uint64_t rng_next(struct rng *rng);

/* From 0 to limit - 1. */
size_t rng_below(struct rng *rng, size_t limit);

enum data_kind {
    DATA_TEXT,  /* lines of words, a few of them very common */
    DATA_NOISE, /* incompressible */
    DATA_RUNS,  /* runs of one byte, and short periods */
    DATA_MIXED, /* stretches of the others, and copies from near and far */
    DATA_KINDS
};

void data_fill(struct rng *rng, enum data_kind kind, uint8_t *out, size_t size);
uint8_t *data_new(uint64_t seed, enum data_kind kind, size_t size) __attribute__((returns_nonnull));

/* ---- The corpus ---- */

enum corpus_set { CORPUS_SAMPLES = 1, CORPUS_HARD = 2, CORPUS_ALL = 3 };

typedef void (*corpus_fn)(const char *name, const uint8_t *data, size_t size, void *user);

/* Visits, in order of name, the files of `sets` whose names match a glob ("*" for all) and that
 * have at most max_size bytes. Fails if there are none. */
void corpus_each(enum corpus_set sets, const char *pattern, size_t max_size, corpus_fn visit,
                 void *user);

uint8_t *support_read_file(const char *path, size_t *size) __attribute__((returns_nonnull));

/* ---- Round trips ---- */

/* Both zlib and libdeflate must take every byte of `packed` and give exactly `original`. gzip and
 * zlib are one stream; BGZF is any number of members. `what` names the case in a failure. */
void assert_round_trip(const char *what, clzip_format format, const void *packed,
                       size_t packed_size, const void *original, size_t original_size);

#endif

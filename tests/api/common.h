/* Every way to compress one input, so that tests can compare them. All fail the test on error. */
#ifndef CLZIP_TESTS_API_COMMON_H
#define CLZIP_TESTS_API_COMMON_H

#include <pthread.h>
#include <stdbool.h>

#include "tests/support/support.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define KIB ((size_t)1024)
#define MIB (KIB * KIB)
#define CHUNK (256 * KIB)
#define RESTART (4 * MIB)

#define assert_ok(status) assert_int_equal(status, CLZIP_OK)
#define set_option(ctx, name, value) assert_ok(clzip_set_option(ctx, CLZIP_OPTION_##name, value))

struct bytes {
    uint8_t *data;
    size_t size;
};

struct bytes bytes_new(uint64_t seed, enum data_kind kind, size_t size);

/* Compares two results, and frees the second. */
void assert_same_bytes(const char *what, struct bytes expected, struct bytes got);

/* A context for the CPU engine. */
clzip_context *context_new(int level, clzip_format format, unsigned threads);

struct bytes pack_memory(clzip_context *ctx, struct bytes in);
struct bytes pack_file(clzip_context *ctx, struct bytes in);

/* These feed the input, and the encoder takes its output, in random pieces of up to `most` bytes.
 */
struct bytes pack_pipe(clzip_context *ctx, struct bytes in, size_t most);
struct bytes pack_encoder(const clzip_context *ctx, struct bytes in, size_t most);

/* Runs an encoder until it is done, appending to `out` with up to `most` bytes of room a call. */
void encode(clzip_encoder *encoder, struct bytes in, clzip_flush flush, size_t most,
            struct bytes *out);

/* An anonymous file with this content, positioned at its start. */
int file_with(struct bytes content);

/* Reads a whole file, and closes it. */
struct bytes file_take(int fd);

/* Inflates raw deflate data with zlib, after a dictionary that may be empty. The data need not be
 * finished, but must be valid, and must give exactly `expected`. */
void assert_inflates_to(struct bytes packed, struct bytes dictionary, struct bytes expected);

/* The number after a key of /proc/self/status, such as "Threads:". */
long process_status(const char *key);

#endif

/* Assertions about decoding, for the cmocka tests. */
#ifndef CLZIP_TESTS_INFLATE_CHECKS_H
#define CLZIP_TESTS_INFLATE_CHECKS_H

#include "harness.h"
#include "tests/api/common.h"

static inline struct blob blob_of(const void *data, size_t size)
{
    return (struct blob){(uint8_t *)data, size, 0};
}
#define TEXT(literal) blob_of(literal, sizeof(literal) - 1)

#define assert_between(value, low, high)                                                           \
    assert_true((uint64_t)(value) >= (low) && (uint64_t)(value) <= (high))

static inline struct blob blob_new(uint64_t seed, enum data_kind kind, size_t size)
{
    return (struct blob){data_new(seed, kind, size), size, size};
}

static inline struct blob packed(enum wrapping wrapping, int level, struct blob data, size_t piece)
{
    struct blob stream = {0};
    put_stream(&stream, wrapping, level, data.data, data.size, piece);
    return stream;
}

static inline uint64_t adopted_bytes(clzip_context *ctx)
{
    return clz_inflater_of(ctx)->adopted_bytes;
}

/* Frees the outcome. */
static inline void assert_outcome(struct outcome got, clzip_status status, struct blob want)
{
    assert_int_equal(got.status, status);
    assert_int_equal(got.out.size, want.size);
    assert_true(!want.size || memcmp(got.out.data, want.data, want.size) == 0);
    free(got.out.data);
}

/* Every way gives this status and this data. Small input is also taken a byte at a time. */
static inline void assert_decodes(clzip_context *ctx, struct blob in, clzip_status status,
                                  struct blob want)
{
    for (enum way way = 0; way < WAYS; way++)
        assert_outcome(decode_by(way, ctx, in, want.size, in.size < 1000 ? 1 : 40009), status,
                       want);
}

static inline void assert_error_says(const clzip_context *ctx, const char *words)
{
    const char *error = clzip_get_text(ctx, CLZIP_TEXT_ERROR);
    if (!strstr(error, words))
        fail_msg("'%s' lacks '%s'", error, words);
}

#endif

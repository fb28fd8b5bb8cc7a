#include "peers.h"

#include <libdeflate.h>
#include <sys/param.h>
#include <zlib.h>

#include "cl/kinds.h"
#include "encoded.h"
#include "lz77/lz77.h"
#include "packed.h"

size_t zlib_size(int level, const uint8_t *data, size_t size)
{
    enum { FRAMING_BYTES = 6 };
    uLongf out_size = compressBound(size);
    uint8_t *out = support_alloc(out_size);
    assert_int_equal(compress2(out, &out_size, data, size, level), Z_OK);
    free(out);
    return out_size - FRAMING_BYTES;
}

size_t libdeflate_size(int level, const uint8_t *data, size_t size)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    assert_non_null(compressor);
    const size_t bound = libdeflate_deflate_compress_bound(compressor, size);
    uint8_t *out = support_alloc(bound);
    const size_t out_size = libdeflate_deflate_compress(compressor, data, size, out, bound);
    free(out);
    libdeflate_free_compressor(compressor);
    return out_size;
}

/* With its first byte as history, an input gets the search of a chunk inside a long stream. */
static size_t size_within_stream(const char *name, int level, const uint8_t *data, size_t size)
{
    const struct clz_input input = {data + 1, (uint32_t)size - 1, 1};
    struct clz_lz77 *engine = clz_lz77_new();
    struct clz_parse parse;
    assert_non_null(engine);
    assert_true(clz_lz77_parse(engine, level, input, &parse));
    const struct encoded *encoded = encode_checked(name, level, input, &parse, CLZ_END_FINAL);
    clz_lz77_free(engine);
    assert_true(encoded && encoded->faithful);
    return encoded->size;
}

void compare_size(const char *name, int level, const uint8_t *data, size_t size, size_t other_size,
                  unsigned leeway_per_mille, unsigned *misses)
{
    size_t own_size = packed_size(name, level, data, size, NULL);
    if (clz_is_small(0, (uint32_t)size) && !clz_is_small(1, (uint32_t)size - 1))
        own_size = MAX(own_size, size_within_stream(name, level, data, size));
    if (1000 * own_size <= (1000 + leeway_per_mille) * other_size)
        return;
    print_error("%s at level %d: %zu bytes against %zu\n", name, level, own_size, other_size);
    ++*misses;
}

void compare_with_zlib(const char *name, const uint8_t *data, size_t size, void *misses)
{
    for (int level = 1; level <= Z_BEST_COMPRESSION; level++)
        compare_size(name, level, data, size, zlib_size(level, data, size), 10, misses);
}

void compare_with_libdeflate(const char *name, const uint8_t *data, size_t size, void *misses)
{
    compare_size(name, 12, data, size, libdeflate_size(12, data, size), 5, misses);
}

void assert_within_peers(const char *name, uint8_t *data, size_t size)
{
    unsigned misses = 0;
    compare_with_zlib(name, data, size, &misses);
    compare_with_libdeflate(name, data, size, &misses);
    free(data);
    assert_int_equal(misses, 0);
}

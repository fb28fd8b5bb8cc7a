#include "packed.h"

#include <libdeflate.h>

size_t packed_size(const char *name, int level, const uint8_t *data, size_t size, uint32_t *crc)
{
    static clzip_context *ctx;
    if (!ctx)
        ctx = clzip_context_new();
    assert_int_equal(clzip_set_device(ctx, "cpu"), CLZIP_OK);
    assert_int_equal(clzip_set_option(ctx, CLZIP_OPTION_THREADS, 1), CLZIP_OK);
    assert_int_equal(clzip_set_option(ctx, CLZIP_OPTION_FORMAT, CLZIP_FORMAT_RAW), CLZIP_OK);
    assert_int_equal(clzip_set_option(ctx, CLZIP_OPTION_LEVEL, level), CLZIP_OK);
    size_t out_size = clzip_compress_bound(ctx, size);
    uint8_t *out = support_alloc(out_size);
    assert_int_equal(clzip_compress_buffer(ctx, data, size, out, out_size, &out_size), CLZIP_OK);
    assert_round_trip(name, CLZIP_FORMAT_RAW, out, out_size, data, size);
    if (crc)
        *crc = libdeflate_crc32(*crc, out, out_size);
    free(out);
    return out_size;
}

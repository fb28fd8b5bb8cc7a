/* zlib, libdeflate and ISA-L, each called in the fastest way that it offers for whole buffers. */
#include <libdeflate.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>
#endif

#include "bench.h"

static void *zlib_open(int level)
{
    z_stream *stream = allocated(calloc(1, sizeof *stream));
    if (deflateInit2(stream, level, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK)
        return stream;
    free(stream);
    return NULL;
}

static void zlib_close(void *state)
{
    deflateEnd(state);
    free(state);
}

static size_t zlib_compress(void *state, int level, clzip_format format, const clzip_item *item)
{
    if (format == CLZIP_FORMAT_ZLIB) {
        uLongf size = item->out_capacity;
        return compress2(item->out, &size, item->in, item->in_size, level) == Z_OK ? size : 0;
    }
    z_stream *stream = state;
    deflateReset(stream);
    stream->next_in = item->in;
    stream->avail_in = (uInt)item->in_size;
    stream->next_out = item->out;
    stream->avail_out = (uInt)item->out_capacity;
    return deflate(stream, Z_FINISH) == Z_STREAM_END ? stream->total_out : 0;
}

static void *libdeflate_open(int level)
{
    return libdeflate_alloc_compressor(level);
}

static void libdeflate_close(void *state)
{
    libdeflate_free_compressor(state);
}

static size_t libdeflate_compress(void *state, int level, clzip_format format,
                                  const clzip_item *item)
{
    (void)level;
    return (format == CLZIP_FORMAT_ZLIB ? libdeflate_zlib_compress : libdeflate_gzip_compress)(
        state, item->in, item->in_size, item->out, item->out_capacity);
}

#ifdef HAVE_ISAL
static void *isal_open(int level)
{
    (void)level;
    return malloc(ISAL_DEF_LVL1_DEFAULT);
}

static size_t isal_compress(void *state, int level, clzip_format format, const clzip_item *item)
{
    struct isal_zstream stream;

    isal_deflate_stateless_init(&stream);
    stream.level = (uint32_t)level;
    stream.level_buf = state;
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.gzip_flag = format == CLZIP_FORMAT_ZLIB ? IGZIP_ZLIB : IGZIP_GZIP;
    stream.end_of_stream = 1;
    stream.next_in = (uint8_t *)item->in;
    stream.avail_in = (uint32_t)item->in_size;
    stream.next_out = item->out;
    stream.avail_out = (uint32_t)item->out_capacity;
    return isal_deflate_stateless(&stream) == COMP_OK ? stream.total_out : 0;
}
#endif

const struct peer peers[] = {
    {"zlib", 9, zlib_open, zlib_close, zlib_compress},
    {"libdeflate", 12, libdeflate_open, libdeflate_close, libdeflate_compress},
#ifdef HAVE_ISAL
    {"isal", 1, isal_open, free, isal_compress},
#endif
};

const size_t peer_count = sizeof peers / sizeof *peers;

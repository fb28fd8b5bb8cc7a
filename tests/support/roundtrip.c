/*
 * Judges compressed bytes by two decoders that share no code with the encoder or each other.
 * Each gets one spare byte of room, so that output that is too long shows as such.
 */
#include "support.h"

#include <libdeflate.h>
#include <limits.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

/* Decodes one stream, moves the cursor, and returns NULL or what went wrong. */
typedef const char *(*decode_fn)(clzip_format format, clzip_cursor *cursor);

static void advance(clzip_cursor *cursor, size_t in_bytes, size_t out_bytes)
{
    cursor->in += in_bytes;
    cursor->in_size -= in_bytes;
    cursor->out += out_bytes;
    cursor->out_size -= out_bytes;
}

static const char *decode_with_zlib(clzip_format format, clzip_cursor *cursor)
{
    int window_bits = format == CLZIP_FORMAT_RAW ? -15 : format == CLZIP_FORMAT_ZLIB ? 15 : 31;
    z_stream stream = {.next_in = cursor->in, .next_out = cursor->out};
    int result = inflateInit2(&stream, window_bits);

    while (result == Z_OK) {
        stream.avail_in = cursor->in_size < UINT_MAX ? (uInt)cursor->in_size : UINT_MAX;
        stream.avail_out = cursor->out_size < UINT_MAX ? (uInt)cursor->out_size : UINT_MAX;
        result = inflate(&stream, Z_NO_FLUSH);
        advance(cursor, (size_t)(stream.next_in - cursor->in),
                (size_t)(stream.next_out - cursor->out));
    }
    const char *problem = stream.msg ? stream.msg : "the stream is cut short, or too long";
    inflateEnd(&stream);
    return result == Z_STREAM_END ? NULL : problem;
}

static const char *decode_with_libdeflate(clzip_format format, clzip_cursor *cursor)
{
    struct libdeflate_decompressor *decoder = libdeflate_alloc_decompressor();
    size_t in_bytes, out_bytes;

    if (!decoder)
        return "out of memory";
    enum libdeflate_result result = (format == CLZIP_FORMAT_RAW ? libdeflate_deflate_decompress_ex
                                     : format == CLZIP_FORMAT_ZLIB ? libdeflate_zlib_decompress_ex
                                                                   : libdeflate_gzip_decompress_ex)(
        decoder, cursor->in, cursor->in_size, cursor->out, cursor->out_size, &in_bytes, &out_bytes);
    libdeflate_free_decompressor(decoder);
    if (result != LIBDEFLATE_SUCCESS)
        return result == LIBDEFLATE_BAD_DATA ? "bad data" : "the output is too long";
    advance(cursor, in_bytes, out_bytes);
    return NULL;
}

void assert_round_trip(const char *what, clzip_format format, const void *packed,
                       size_t packed_size, const void *original, size_t original_size)
{
    static const struct {
        const char *name;
        decode_fn decode;
    } decoders[] = {{"zlib", decode_with_zlib}, {"libdeflate", decode_with_libdeflate}};

    for (size_t i = 0; i < sizeof decoders / sizeof *decoders; i++) {
        uint8_t *out = support_alloc(original_size + 1);
        clzip_cursor cursor = {packed, packed_size, out, original_size + 1};
        const char *problem;

        do
            problem = decoders[i].decode(format, &cursor);
        while (!problem && format == CLZIP_FORMAT_BGZF && cursor.in_size);
        if (!problem && cursor.in_size)
            problem = "bytes follow the stream";
        if (!problem && cursor.out_size != 1)
            problem = "the output has the wrong length";
        if (!problem && original_size && memcmp(out, original, original_size) != 0)
            problem = "the output differs";
        free(out);
        if (problem)
            support_fail("%s: %s: %s (%zu bytes packed to %zu, format %d)", what, decoders[i].name,
                         problem, original_size, packed_size, (int)format);
    }
}

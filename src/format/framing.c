/* Headers and trailers, byte by byte. */
#include "format/framing.h"

#include <stdlib.h>
#include <string.h>

enum {
    GZIP_FIXED_BYTES = 10,
    GZIP_EXTRA = 4,
    GZIP_NAME = 8,
    GZIP_COMMENT = 16,
    GZIP_SLOWEST = 2,
    GZIP_FASTEST = 4,
    GZIP_OS_UNIX = 3,
    GZIP_OS_UNKNOWN = 255,
    ZLIB_DEFLATE_32K = 0x78,
    ZLIB_DICTIONARY = 0x20,
};

static void put_little(uint8_t *out, uint64_t value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        out[i] = (uint8_t)(value >> 8 * i);
}

static void put_big32(uint8_t *out, uint32_t value)
{
    put_little(out, __builtin_bswap32(value), 4);
}

static size_t text_bytes(const char *text)
{
    return text ? strlen(text) + 1 : 0;
}

size_t clz_header_bytes(const struct clz_stream *stream)
{
    if (stream->format == CLZIP_FORMAT_GZIP)
        return GZIP_FIXED_BYTES + text_bytes(stream->name) + text_bytes(stream->comment);
    if (stream->format == CLZIP_FORMAT_ZLIB)
        return stream->dictionary_size ? 6 : 2;
    return 0;
}

static void write_gzip_header(const struct clz_stream *stream, int level, uint8_t *out)
{
    out[0] = 0x1f;
    out[1] = 0x8b;
    out[2] = 8;
    out[3] = (stream->name ? GZIP_NAME : 0) | (stream->comment ? GZIP_COMMENT : 0);
    put_little(out + 4, stream->mtime, 4);
    out[8] = (level == 1 ? GZIP_FASTEST : 0) | (level >= 9 ? GZIP_SLOWEST : 0);
    out[9] = GZIP_OS_UNIX;
    out += GZIP_FIXED_BYTES;
    if (stream->name)
        out = mempcpy(out, stream->name, text_bytes(stream->name));
    if (stream->comment)
        memcpy(out, stream->comment, text_bytes(stream->comment));
}

static void write_zlib_header(const struct clz_stream *stream, int level, uint8_t *out)
{
    const int effort = (level >= 2) + (level >= 6) + (level >= 7);
    const int flags = effort << 6 | (stream->dictionary_size ? ZLIB_DICTIONARY : 0);
    out[0] = ZLIB_DEFLATE_32K;
    out[1] = (uint8_t)(flags + (31 - (ZLIB_DEFLATE_32K << 8 | flags) % 31) % 31);
    if (stream->dictionary_size)
        put_big32(out + 2, stream->dictionary_id);
}

void clz_header_write(const struct clz_stream *stream, int level, uint8_t *out)
{
    if (stream->format == CLZIP_FORMAT_GZIP)
        write_gzip_header(stream, level, out);
    else if (stream->format == CLZIP_FORMAT_ZLIB)
        write_zlib_header(stream, level, out);
}

size_t clz_trailer_bytes(clzip_format format)
{
    static const uint8_t bytes[] = {
        [CLZIP_FORMAT_GZIP] = 8,
        [CLZIP_FORMAT_ZLIB] = 4,
        [CLZIP_FORMAT_RAW] = 0,
        [CLZIP_FORMAT_BGZF] = CLZ_TRAILER_MAX_BYTES,
    };
    return bytes[format];
}

static void write_gzip_trailer(uint32_t crc, uint64_t in_bytes, uint8_t *out)
{
    put_little(out, crc, 4);
    put_little(out + 4, in_bytes, 4);
}

void clz_trailer_write(clzip_format format, uint32_t check, uint64_t in_bytes, uint8_t *out)
{
    if (format == CLZIP_FORMAT_GZIP) {
        write_gzip_trailer(check, in_bytes, out);
    } else if (format == CLZIP_FORMAT_ZLIB) {
        put_big32(out, check);
    } else if (format == CLZIP_FORMAT_BGZF) {
        put_little(out + CLZ_BGZF_HEAD_BYTES, 3, 2); /* an empty final block with fixed codes */
        clz_bgzf_frame(out, 2, 0, 0);
    }
}

size_t clz_bgzf_frame(uint8_t *block, size_t deflate_bytes, uint32_t crc, uint32_t in_bytes)
{
    static const uint8_t head[] = {
        0x1f, 0x8b, 8, GZIP_EXTRA, 0, 0, 0, 0, 0, GZIP_OS_UNKNOWN, 6, 0, 'B', 'C', 2, 0,
    };
    const size_t size = deflate_bytes + CLZ_BGZF_FRAME_BYTES;
    memcpy(block, head, sizeof head);
    put_little(block + sizeof head, size - 1, 2);
    write_gzip_trailer(crc, in_bytes, block + CLZ_BGZF_HEAD_BYTES + deflate_bytes);
    return size;
}

bool clz_gzi_add(struct clz_gzi *index, uint64_t out_offset, uint64_t in_offset)
{
    if (index->size + 16 > index->capacity) {
        const size_t capacity = index->capacity ? 2 * index->capacity : 256;
        uint8_t *data = realloc(index->data, capacity);
        if (!data)
            return false;
        index->data = data;
        index->capacity = capacity;
    }
    if (index->size) {
        put_little(index->data + index->size, out_offset, 8);
        put_little(index->data + index->size + 8, in_offset, 8);
    }
    index->size += index->size ? 16 : 8;
    put_little(index->data, index->size / 16, 8);
    return true;
}

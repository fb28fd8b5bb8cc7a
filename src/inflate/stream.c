#include "inflate/stream.h"

#include <libdeflate.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>

/* zlib's data_type when it waits for a block's header with no bits left over. */
enum { ZLIB_BETWEEN_BLOCKS = 128 };

static uint32_t extend_check(enum clz_wrapper wrapper, uint32_t check, const uint8_t *data,
                             size_t bytes)
{
    if (wrapper == CLZ_WRAP_RAW || !bytes)
        return check;
    return wrapper == CLZ_WRAP_ZLIB ? libdeflate_adler32(check, data, bytes)
                                    : libdeflate_crc32(check, data, bytes);
}

uint32_t clz_body_check(enum clz_wrapper wrapper, const uint8_t *data, size_t bytes)
{
    return extend_check(wrapper, wrapper == CLZ_WRAP_ZLIB ? 1 : 0, data, bytes);
}

static void remember(struct clz_stream *stream, const uint8_t *data, size_t bytes)
{
    const size_t fresh = MIN(bytes, sizeof stream->history);
    const size_t kept = MIN(stream->history_bytes, sizeof stream->history - fresh);
    memmove(stream->history, stream->history + stream->history_bytes - kept, kept);
    memcpy(stream->history + kept, data + bytes - fresh, fresh);
    stream->history_bytes = kept + fresh;
}

static void start_body(struct clz_stream *stream)
{
    const struct clz_frame *frame = &stream->frame;
    stream->body = (struct clz_body){.check = clz_body_check(frame->wrapper, NULL, 0)};
    stream->between_blocks = true;
    stream->zlib_current = false;
    stream->history_bytes = 0;
    if (frame->uses_dictionary)
        remember(stream, frame->rules.dictionary, frame->rules.dictionary_bytes);
}

void clz_stream_start(struct clz_stream *stream, const struct clz_frame_rules *rules)
{
    clz_frame_release(&stream->frame);
    clz_frame_start(&stream->frame, rules);
    stream->in_bytes = stream->out_bytes = 0;
    stream->has_it_all = false;
    start_body(stream);
}

void clz_stream_release(struct clz_stream *stream)
{
    clz_frame_release(&stream->frame);
    if (stream->libdeflate)
        libdeflate_free_decompressor(stream->libdeflate);
    if (stream->zlib_made)
        inflateEnd(&stream->zlib);
}

static void count(struct clz_stream *stream, uint64_t in_bytes, uint64_t out_bytes)
{
    stream->in_bytes += in_bytes;
    stream->out_bytes += out_bytes;
    stream->body.in_bytes += in_bytes;
    stream->body.out_bytes += out_bytes;
}

/* Accounts for data that has just been put at cursor->out. */
static void advance(struct clz_stream *stream, clzip_cursor *cursor, size_t used, size_t made)
{
    count(stream, used, made);
    stream->body.check = extend_check(stream->frame.wrapper, stream->body.check, cursor->out, made);
    if (used) {
        cursor->in += used;
        cursor->in_size -= used;
    }
    if (made) {
        cursor->out += made;
        cursor->out_size -= made;
    }
}

static clzip_status truncated(struct clz_stream *stream)
{
    return clz_frame_fail(&stream->frame, CLZIP_ERROR_TRUNCATED, "unexpected end of file");
}

/*
 * libdeflate is about three times as fast as zlib, but cannot be resumed. It gets a try if the
 * last member would have fitted, so a miss wastes a fraction of the time that zlib then takes.
 */
static bool inflate_whole(struct clz_stream *stream, clzip_cursor *cursor)
{
    const struct clz_body *last = &stream->frame.body;
    const bool likely = last->in_bytes <= cursor->in_size && last->out_bytes <= cursor->out_size;
    if (stream->body.in_bytes || stream->history_bytes || !cursor->in_size || !cursor->out ||
        !(likely || stream->has_it_all))
        return false;
    if (!stream->libdeflate)
        stream->libdeflate = libdeflate_alloc_decompressor();
    size_t used;
    size_t made;
    if (!stream->libdeflate || libdeflate_deflate_decompress_ex(
                                   stream->libdeflate, cursor->in, cursor->in_size, cursor->out,
                                   cursor->out_size, &used, &made) != LIBDEFLATE_SUCCESS)
        return false;
    advance(stream, cursor, used, made);
    clz_frame_end_body(&stream->frame, &stream->body);
    return true;
}

static int resume_zlib(struct clz_stream *stream)
{
    z_stream *zlib = &stream->zlib;
    int result = stream->zlib_made ? inflateReset(zlib) : inflateInit2(zlib, -MAX_WBITS);
    stream->zlib_made |= result == Z_OK;
    if (result == Z_OK && stream->history_bytes)
        result = inflateSetDictionary(zlib, stream->history, (uInt)stream->history_bytes);
    stream->zlib_current = result == Z_OK;
    return result;
}

static clzip_status zlib_failure(struct clz_stream *stream, int result)
{
    struct clz_frame *frame = &stream->frame;
    if (result != Z_DATA_ERROR)
        return clz_frame_fail(frame, CLZIP_ERROR_MEMORY, "out of memory");
    /* Two bytes are weak evidence of zlib. */
    const bool doubtful = frame->wrapper == CLZ_WRAP_ZLIB && stream->body.in_bytes < 256;
    return clz_frame_fail(frame, CLZIP_ERROR_CORRUPT, "%s--format violated (%s)",
                          doubtful ? "not in gzip format, or invalid zlib data"
                                   : "invalid compressed data",
                          stream->zlib.msg);
}

static clzip_status inflate_part(struct clz_stream *stream, clzip_cursor *cursor, bool input_ends)
{
    z_stream *zlib = &stream->zlib;
    uint8_t nowhere;
    int result = stream->zlib_current ? Z_OK : resume_zlib(stream);
    while (result == Z_OK) { /* Z_BUF_ERROR ends it, once nothing moves */
        const uInt offered = (uInt)MIN(cursor->in_size, UINT_MAX);
        const uInt room = (uInt)MIN(cursor->out_size, UINT_MAX);
        zlib->next_in = cursor->in;
        zlib->avail_in = offered;
        zlib->next_out = room ? cursor->out : &nowhere;
        zlib->avail_out = room;
        result = inflate(zlib, Z_NO_FLUSH);
        advance(stream, cursor, offered - zlib->avail_in, room - zlib->avail_out);
        if (result == Z_OK)
            stream->between_blocks = zlib->data_type == ZLIB_BETWEEN_BLOCKS;
    }
    zlib->next_out = NULL;
    if (result == Z_STREAM_END) {
        clz_frame_end_body(&stream->frame, &stream->body);
        return CLZIP_OK;
    }
    if (result != Z_BUF_ERROR)
        return zlib_failure(stream, result);
    return input_ends && cursor->out_size ? truncated(stream) : CLZIP_OK;
}

static void copy(struct clz_stream *stream, clzip_cursor *cursor, uint64_t most)
{
    const size_t bytes = (size_t)MIN(most, MIN(cursor->in_size, cursor->out_size));
    if (bytes)
        memcpy(cursor->out, cursor->in, bytes);
    advance(stream, cursor, bytes, bytes);
}

static clzip_status copy_stored(struct clz_stream *stream, clzip_cursor *cursor, bool input_ends)
{
    const uint64_t total = stream->frame.zip.packed_bytes;
    copy(stream, cursor, total - stream->body.in_bytes);
    if (stream->body.in_bytes == total)
        clz_frame_end_body(&stream->frame, &stream->body);
    else if (input_ends && !cursor->in_size)
        return truncated(stream);
    return CLZIP_OK;
}

static void copy_plain(struct clz_stream *stream, clzip_cursor *cursor, bool input_ends)
{
    struct clz_frame *frame = &stream->frame;
    const size_t held = MIN(frame->have, cursor->out_size);
    if (held) {
        memcpy(cursor->out, frame->field, held);
        frame->have -= held;
        memmove(frame->field, frame->field + held, frame->have);
        advance(stream, cursor, 0, held);
    }
    copy(stream, cursor, UINT64_MAX);
    if (input_ends && !cursor->in_size && !frame->have)
        frame->state = CLZ_FRAME_DONE;
}

clzip_status clz_stream_step(struct clz_stream *stream, clzip_cursor *cursor, bool input_ends)
{
    struct clz_frame *frame = &stream->frame;
    if (clz_frame_wants_input(frame)) {
        const size_t offered = cursor->in_size;
        const clzip_status status = clz_frame_parse(frame, cursor, input_ends);
        stream->in_bytes += offered - cursor->in_size;
        start_body(stream);
        return status;
    }
    if (frame->state == CLZ_FRAME_DEFLATE && !inflate_whole(stream, cursor))
        return inflate_part(stream, cursor, input_ends);
    if (frame->state == CLZ_FRAME_STORED)
        return copy_stored(stream, cursor, input_ends);
    if (frame->state == CLZ_FRAME_PLAIN)
        copy_plain(stream, cursor, input_ends);
    return CLZIP_OK;
}

bool clz_stream_adopt(struct clz_stream *stream, const struct clz_run *run)
{
    struct clz_frame *frame = &stream->frame;
    struct clz_body *body = &stream->body;
    if (frame->state != CLZ_FRAME_DEFLATE || !stream->between_blocks ||
        run->start != stream->in_bytes)
        return false;

    const z_off_t length = (z_off_t)run->body.out_bytes;
    if (!body->out_bytes)
        body->check = run->body.check;
    else if (frame->wrapper == CLZ_WRAP_ZLIB)
        body->check = (uint32_t)adler32_combine(body->check, run->body.check, length);
    else
        body->check = (uint32_t)crc32_combine(body->check, run->body.check, length);
    count(stream, run->body.in_bytes, run->body.out_bytes);

    if (run->final) {
        clz_frame_end_body(frame, body);
        return true;
    }
    if (stream->zlib_current) {
        uInt bytes = 0;
        inflateGetDictionary(&stream->zlib, stream->history, &bytes);
        stream->history_bytes = bytes;
        stream->zlib_current = false;
    }
    remember(stream, run->data, (size_t)length);
    return true;
}

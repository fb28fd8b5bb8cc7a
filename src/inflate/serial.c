#include "inflate/serial.h"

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

static void remember(struct clz_serial *serial, const uint8_t *data, size_t bytes)
{
    const size_t fresh = MIN(bytes, sizeof serial->history);
    const size_t kept = MIN(serial->history_bytes, sizeof serial->history - fresh);
    memmove(serial->history, serial->history + serial->history_bytes - kept, kept);
    memcpy(serial->history + kept, data + bytes - fresh, fresh);
    serial->history_bytes = kept + fresh;
}

static void start_body(struct clz_serial *serial)
{
    const struct clz_frame *frame = &serial->frame;
    serial->body = (struct clz_body){.check = clz_body_check(frame->wrapper, NULL, 0)};
    serial->between_blocks = true;
    serial->zlib_current = false;
    serial->history_bytes = 0;
    if (frame->uses_dictionary)
        remember(serial, frame->rules.dictionary, frame->rules.dictionary_bytes);
}

void clz_serial_start(struct clz_serial *serial, const struct clz_frame_rules *rules)
{
    clz_frame_release(&serial->frame);
    clz_frame_start(&serial->frame, rules);
    serial->in_bytes = serial->out_bytes = 0;
    serial->has_it_all = false;
    start_body(serial);
}

void clz_serial_release(struct clz_serial *serial)
{
    clz_frame_release(&serial->frame);
    if (serial->libdeflate)
        libdeflate_free_decompressor(serial->libdeflate);
    if (serial->zlib_made)
        inflateEnd(&serial->zlib);
}

static void count(struct clz_serial *serial, uint64_t in_bytes, uint64_t out_bytes)
{
    serial->in_bytes += in_bytes;
    serial->out_bytes += out_bytes;
    serial->body.in_bytes += in_bytes;
    serial->body.out_bytes += out_bytes;
}

/* Accounts for data that has just been put at cursor->out. */
static void advance(struct clz_serial *serial, clzip_cursor *cursor, size_t used, size_t made)
{
    count(serial, used, made);
    serial->body.check = extend_check(serial->frame.wrapper, serial->body.check, cursor->out, made);
    if (used) {
        cursor->in += used;
        cursor->in_size -= used;
    }
    if (made) {
        cursor->out += made;
        cursor->out_size -= made;
    }
}

static clzip_status truncated(struct clz_serial *serial)
{
    return clz_frame_fail(&serial->frame, CLZIP_ERROR_TRUNCATED, "unexpected end of file");
}

/*
 * libdeflate is about three times as fast as zlib, but cannot be resumed. It gets a try if the
 * last member would have fitted, so a miss wastes a fraction of the time that zlib then takes.
 */
static bool inflate_whole(struct clz_serial *serial, clzip_cursor *cursor)
{
    const struct clz_body *last = &serial->frame.body;
    const bool likely = last->in_bytes <= cursor->in_size && last->out_bytes <= cursor->out_size;
    if (serial->body.in_bytes || serial->history_bytes || !cursor->in_size || !cursor->out ||
        !(likely || serial->has_it_all))
        return false;
    if (!serial->libdeflate)
        serial->libdeflate = libdeflate_alloc_decompressor();
    size_t used;
    size_t made;
    if (!serial->libdeflate || libdeflate_deflate_decompress_ex(
                                   serial->libdeflate, cursor->in, cursor->in_size, cursor->out,
                                   cursor->out_size, &used, &made) != LIBDEFLATE_SUCCESS)
        return false;
    advance(serial, cursor, used, made);
    clz_frame_end_body(&serial->frame, &serial->body);
    return true;
}

static int resume_zlib(struct clz_serial *serial)
{
    z_stream *zlib = &serial->zlib;
    int result = serial->zlib_made ? inflateReset(zlib) : inflateInit2(zlib, -MAX_WBITS);
    serial->zlib_made |= result == Z_OK;
    if (result == Z_OK && serial->history_bytes)
        result = inflateSetDictionary(zlib, serial->history, (uInt)serial->history_bytes);
    serial->zlib_current = result == Z_OK;
    return result;
}

static clzip_status zlib_failure(struct clz_serial *serial, int result)
{
    struct clz_frame *frame = &serial->frame;
    if (result != Z_DATA_ERROR)
        return clz_frame_fail(frame, CLZIP_ERROR_MEMORY, "out of memory");
    /* Two bytes are weak evidence of zlib. */
    const bool doubtful = frame->wrapper == CLZ_WRAP_ZLIB && serial->body.in_bytes < 256;
    return clz_frame_fail(frame, CLZIP_ERROR_CORRUPT, "%s--format violated (%s)",
                          doubtful ? "not in gzip format, or invalid zlib data"
                                   : "invalid compressed data",
                          serial->zlib.msg);
}

static clzip_status inflate_part(struct clz_serial *serial, clzip_cursor *cursor, bool input_ends)
{
    z_stream *zlib = &serial->zlib;
    uint8_t nowhere;
    int result = serial->zlib_current ? Z_OK : resume_zlib(serial);
    while (result == Z_OK) { /* Z_BUF_ERROR ends it, once nothing moves */
        const uInt offered = (uInt)MIN(cursor->in_size, UINT_MAX);
        const uInt room = (uInt)MIN(cursor->out_size, UINT_MAX);
        zlib->next_in = cursor->in;
        zlib->avail_in = offered;
        zlib->next_out = room ? cursor->out : &nowhere;
        zlib->avail_out = room;
        result = inflate(zlib, Z_NO_FLUSH);
        advance(serial, cursor, offered - zlib->avail_in, room - zlib->avail_out);
        if (result == Z_OK)
            serial->between_blocks = zlib->data_type == ZLIB_BETWEEN_BLOCKS;
    }
    zlib->next_out = NULL;
    if (result == Z_STREAM_END) {
        clz_frame_end_body(&serial->frame, &serial->body);
        return CLZIP_OK;
    }
    if (result != Z_BUF_ERROR)
        return zlib_failure(serial, result);
    return input_ends && cursor->out_size ? truncated(serial) : CLZIP_OK;
}

static void copy(struct clz_serial *serial, clzip_cursor *cursor, uint64_t most)
{
    const size_t bytes = (size_t)MIN(most, MIN(cursor->in_size, cursor->out_size));
    if (bytes)
        memcpy(cursor->out, cursor->in, bytes);
    advance(serial, cursor, bytes, bytes);
}

static clzip_status copy_stored(struct clz_serial *serial, clzip_cursor *cursor, bool input_ends)
{
    const uint64_t total = serial->frame.zip.packed_bytes;
    copy(serial, cursor, total - serial->body.in_bytes);
    if (serial->body.in_bytes == total)
        clz_frame_end_body(&serial->frame, &serial->body);
    else if (input_ends && !cursor->in_size)
        return truncated(serial);
    return CLZIP_OK;
}

static void copy_plain(struct clz_serial *serial, clzip_cursor *cursor, bool input_ends)
{
    struct clz_frame *frame = &serial->frame;
    const size_t held = MIN(frame->have, cursor->out_size);
    if (held) {
        memcpy(cursor->out, frame->field, held);
        frame->have -= held;
        memmove(frame->field, frame->field + held, frame->have);
        advance(serial, cursor, 0, held);
    }
    copy(serial, cursor, UINT64_MAX);
    if (input_ends && !cursor->in_size && !frame->have)
        frame->state = CLZ_FRAME_DONE;
}

clzip_status clz_serial_step(struct clz_serial *serial, clzip_cursor *cursor, bool input_ends)
{
    struct clz_frame *frame = &serial->frame;
    if (clz_frame_wants_input(frame)) {
        const size_t offered = cursor->in_size;
        const clzip_status status = clz_frame_parse(frame, cursor, input_ends);
        serial->in_bytes += offered - cursor->in_size;
        start_body(serial);
        return status;
    }
    if (frame->state == CLZ_FRAME_DEFLATE && !inflate_whole(serial, cursor))
        return inflate_part(serial, cursor, input_ends);
    if (frame->state == CLZ_FRAME_STORED)
        return copy_stored(serial, cursor, input_ends);
    if (frame->state == CLZ_FRAME_PLAIN)
        copy_plain(serial, cursor, input_ends);
    return CLZIP_OK;
}

bool clz_serial_adopt(struct clz_serial *serial, const struct clz_run *run)
{
    struct clz_frame *frame = &serial->frame;
    struct clz_body *body = &serial->body;
    if (frame->state != CLZ_FRAME_DEFLATE || !serial->between_blocks ||
        run->start != serial->in_bytes)
        return false;

    const z_off_t length = (z_off_t)run->body.out_bytes;
    if (!body->out_bytes)
        body->check = run->body.check;
    else if (frame->wrapper == CLZ_WRAP_ZLIB)
        body->check = (uint32_t)adler32_combine(body->check, run->body.check, length);
    else
        body->check = (uint32_t)crc32_combine(body->check, run->body.check, length);
    count(serial, run->body.in_bytes, run->body.out_bytes);

    if (run->final) {
        clz_frame_end_body(frame, body);
        return true;
    }
    if (serial->zlib_current) {
        uInt bytes = 0;
        inflateGetDictionary(&serial->zlib, serial->history, &bytes);
        serial->history_bytes = bytes;
        serial->zlib_current = false;
    }
    remember(serial, run->data, (size_t)length);
    return true;
}

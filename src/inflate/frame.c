/* The framing parser's engine, format detection, gzip (RFC 1952) and zlib (RFC 1950). */
#include "inflate/frame.h"

#include <libdeflate.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    METHOD_DEFLATE = 8,
    GZIP_HEADER_CRC = 0x02,
    GZIP_EXTRA = 0x04,
    GZIP_NAME = 0x08,
    GZIP_COMMENT = 0x10,
    GZIP_RESERVED = 0xe0,
    ZLIB_DICTIONARY = 0x20,
    LONGEST_MAGIC = 6,
};

clzip_status clz_frame_fail(struct clz_frame *frame, clzip_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(frame->error, sizeof frame->error, format, arguments);
    va_end(arguments);
    return status;
}

clzip_status clz_frame_extend(struct clz_frame *frame, size_t bytes, clz_frame_handler *handler)
{
    frame->state = CLZ_FRAME_FIELD;
    frame->need = bytes;
    frame->handler = handler;
    frame->at_end = NULL;
    return CLZIP_OK;
}

clzip_status clz_frame_expect(struct clz_frame *frame, uint64_t skip, size_t bytes,
                              clz_frame_handler *handler)
{
    frame->skip = skip;
    frame->capture = NULL;
    frame->have = 0;
    return clz_frame_extend(frame, bytes, handler);
}

uint64_t clz_frame_number(const struct clz_frame *frame, size_t offset, size_t bytes)
{
    uint64_t value = 0;
    while (bytes--)
        value = value << 8 | frame->field[offset + bytes];
    return value;
}

static bool starts_with(const struct clz_frame *frame, const char *magic)
{
    const size_t length = strlen(magic);
    return frame->have >= length && memcmp(frame->field, magic, length) == 0;
}

static clzip_status enter(struct clz_frame *frame, enum clz_frame_state state)
{
    frame->state = state;
    return CLZIP_OK;
}

static clzip_status truncated(struct clz_frame *frame)
{
    return clz_frame_fail(frame, CLZIP_ERROR_TRUNCATED, "unexpected end of file");
}

static clzip_status garbage(struct clz_frame *frame)
{
    return clz_frame_fail(frame, CLZIP_ERROR_TRAILING,
                          "decompression OK, trailing garbage ignored");
}

clzip_status clz_frame_finish(struct clz_frame *frame)
{
    frame->have = 0;
    return enter(frame, frame->rules.pass_through ? CLZ_FRAME_PLAIN : CLZ_FRAME_PADDING);
}

clzip_status clz_frame_check_crc(struct clz_frame *frame, uint32_t stored)
{
    frame->stored_check = stored;
    if (stored != frame->body.check)
        return clz_frame_fail(frame, CLZIP_ERROR_CHECKSUM, "invalid compressed data--crc error");
    return CLZIP_OK;
}

/* ---- gzip ---- */

static clz_frame_handler gzip_options;

static clzip_status gzip_extra_length(struct clz_frame *frame)
{
    return clz_frame_expect(frame, clz_frame_number(frame, 0, 2), 0, gzip_options);
}

static clzip_status gzip_header_crc(struct clz_frame *frame)
{
    if (clz_frame_number(frame, 0, 2) != (frame->gzip.header_crc & 0xffff))
        return clz_frame_fail(frame, CLZIP_ERROR_CORRUPT, "the header's checksum does not match");
    return enter(frame, CLZ_FRAME_DEFLATE);
}

static bool take_flag(struct clz_frame *frame, uint8_t flag)
{
    const bool set = frame->gzip.flags & flag;
    frame->gzip.flags &= (uint8_t)~flag;
    return set;
}

static clzip_status gzip_text(struct clz_frame *frame, struct clz_frame_text *text)
{
    frame->handler = gzip_options;
    frame->capture = frame->members ? NULL : text;
    return enter(frame, CLZ_FRAME_TEXT);
}

static clzip_status gzip_options(struct clz_frame *frame)
{
    if (take_flag(frame, GZIP_EXTRA))
        return clz_frame_expect(frame, 0, 2, gzip_extra_length);
    if (take_flag(frame, GZIP_NAME))
        return gzip_text(frame, &frame->name);
    if (take_flag(frame, GZIP_COMMENT))
        return gzip_text(frame, &frame->comment);
    if (take_flag(frame, GZIP_HEADER_CRC))
        return clz_frame_expect(frame, 0, 2, gzip_header_crc);
    return enter(frame, CLZ_FRAME_DEFLATE);
}

static clzip_status gzip_header(struct clz_frame *frame)
{
    const uint8_t method = frame->field[2];
    const uint8_t flags = frame->field[3];
    if (method != METHOD_DEFLATE)
        return clz_frame_fail(frame, CLZIP_ERROR_CORRUPT, "unknown method %u -- not supported",
                              method);
    if (flags & GZIP_RESERVED)
        return clz_frame_fail(frame, CLZIP_ERROR_CORRUPT, "has flags 0x%x -- not supported", flags);
    if (!frame->members)
        frame->mtime = clz_frame_number(frame, 4, 4);
    frame->gzip.flags = flags;
    frame->gzip.header_crc = libdeflate_crc32(0, frame->field, frame->have);
    return gzip_options(frame);
}

/* Gets up to two bytes, and decides as GNU gzip does. */
static clzip_status gzip_after_member(struct clz_frame *frame)
{
    if (starts_with(frame, "\x1f\x8b"))
        return clz_frame_extend(frame, 10, gzip_header);
    if (frame->rules.pass_through)
        return enter(frame, CLZ_FRAME_PLAIN);
    if (clz_frame_number(frame, 0, frame->have) == 0)
        return clz_frame_finish(frame);
    if (frame->have == 1)
        return clz_frame_fail(frame, CLZIP_ERROR_TRUNCATED,
                              "unexpected end of file: a lone byte follows the last member");
    return garbage(frame);
}

static clzip_status gzip_trailer(struct clz_frame *frame)
{
    clzip_status status = clz_frame_check_crc(frame, (uint32_t)clz_frame_number(frame, 0, 4));
    if (status != CLZIP_OK)
        return status;
    if (clz_frame_number(frame, 4, 4) != (uint32_t)frame->body.out_bytes)
        return clz_frame_fail(frame, CLZIP_ERROR_CHECKSUM, "invalid compressed data--length error");
    status = clz_frame_expect(frame, 0, 2, gzip_after_member);
    frame->at_end = gzip_after_member;
    return status;
}

/* ---- zlib ---- */

bool clz_is_zlib_header(const uint8_t *bytes)
{
    return (bytes[0] & 0x8f) == METHOD_DEFLATE && (bytes[0] << 8 | bytes[1]) % 31 == 0;
}

static uint32_t zlib_number(const struct clz_frame *frame)
{
    return __builtin_bswap32((uint32_t)clz_frame_number(frame, 0, 4));
}

static clzip_status zlib_dictionary(struct clz_frame *frame)
{
    const struct clz_frame_rules *rules = &frame->rules;
    if (!rules->dictionary)
        return clz_frame_fail(frame, CLZIP_ERROR_DICTIONARY,
                              "not in gzip format; if it is zlib, it needs a preset dictionary");
    if (libdeflate_adler32(1, rules->dictionary, rules->dictionary_bytes) != zlib_number(frame))
        return clz_frame_fail(frame, CLZIP_ERROR_DICTIONARY,
                              "needs another dictionary, whose Adler-32 is %08x",
                              zlib_number(frame));
    frame->uses_dictionary = true;
    return enter(frame, CLZ_FRAME_DEFLATE);
}

static clzip_status zlib_trailer(struct clz_frame *frame)
{
    frame->stored_check = zlib_number(frame);
    if (frame->stored_check != frame->body.check)
        return clz_frame_fail(frame, CLZIP_ERROR_CHECKSUM,
                              "invalid compressed data--Adler-32 checksum error");
    return clz_frame_finish(frame);
}

/* ---- Detection ---- */

/* Gets LONGEST_MAGIC bytes, or as many as there are. */
static clzip_status detect_other(struct clz_frame *frame)
{
    static const struct {
        const char *magic, *format, *program;
    } foreign[] = {
        {"\xfd\x37zXZ", "xz", "xz -d"},        {"\x28\xb5\x2f\xfd", "zstd", "zstd -d"},
        {"BZh", "bzip2", "bzip2 -d"},          {"LZIP", "lzip", "lzip -d"},
        {"\x04\x22\x4d\x18", "lz4", "lz4 -d"}, {"\x1f\x9d", "compress (.Z)", "uncompress"},
    };
    if (starts_with(frame, "PK\3\4"))
        return clz_unzip_start(frame);
    /* gzip would decode a .Z file, so nobody expects its bytes to be passed on. */
    if (frame->rules.pass_through && !starts_with(frame, "\x1f\x9d"))
        return enter(frame, CLZ_FRAME_PLAIN);
    if (starts_with(frame, "PK\5\6"))
        return clz_frame_fail(frame, CLZIP_ERROR_UNSUPPORTED, "the zip archive has no entry");
    if (frame->have == 0 || (frame->have == 1 && frame->field[0] == 0x1f))
        return truncated(frame);
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++)
        if (starts_with(frame, foreign[i].magic))
            return clz_frame_fail(frame, CLZIP_ERROR_FORMAT,
                                  "not in gzip format: this is %s data, use %s", foreign[i].format,
                                  foreign[i].program);
    return clz_frame_fail(frame, CLZIP_ERROR_FORMAT, "not in gzip format");
}

static clzip_status detect(struct clz_frame *frame)
{
    if (starts_with(frame, "\x1f\x8b")) {
        frame->wrapper = CLZ_WRAP_GZIP;
        return clz_frame_extend(frame, 10, gzip_header);
    }
    if (clz_is_zlib_header(frame->field) && !frame->rules.no_zlib) {
        frame->wrapper = CLZ_WRAP_ZLIB;
        if (frame->field[1] & ZLIB_DICTIONARY)
            return clz_frame_expect(frame, 0, 4, zlib_dictionary);
        return enter(frame, CLZ_FRAME_DEFLATE);
    }
    frame->need = LONGEST_MAGIC;
    frame->handler = detect_other;
    return CLZIP_OK;
}

/* ---- The engine ---- */

void clz_frame_start(struct clz_frame *frame, const struct clz_frame_rules *rules)
{
    *frame = (struct clz_frame){
        .rules = *rules,
        .state = rules->raw ? CLZ_FRAME_DEFLATE : CLZ_FRAME_FIELD,
        .wrapper = rules->raw ? CLZ_WRAP_RAW : CLZ_WRAP_UNKNOWN,
        .uses_dictionary = rules->raw && rules->dictionary,
        .need = 2,
        .handler = detect,
        .at_end = detect_other,
    };
}

void clz_frame_release(struct clz_frame *frame)
{
    free(frame->name.text);
    free(frame->comment.text);
    frame->name = frame->comment = (struct clz_frame_text){0};
}

void clz_frame_end_body(struct clz_frame *frame, const struct clz_body *body)
{
    frame->body = *body;
    frame->members++;
    if (frame->wrapper == CLZ_WRAP_GZIP)
        (void)clz_frame_expect(frame, 0, CLZ_GZIP_TRAILER_BYTES, gzip_trailer);
    else if (frame->wrapper == CLZ_WRAP_ZLIB)
        (void)clz_frame_expect(frame, 0, 4, zlib_trailer);
    else if (frame->wrapper == CLZ_WRAP_ZIP)
        (void)clz_frame_expect(frame, 0, 0, clz_unzip_end_body);
    else
        (void)clz_frame_finish(frame);
}

static size_t at_most(uint64_t wanted, size_t available)
{
    return wanted < available ? (size_t)wanted : available;
}

static void advance(struct clz_frame *frame, clzip_cursor *cursor, size_t bytes)
{
    if (frame->gzip.flags & GZIP_HEADER_CRC)
        frame->gzip.header_crc = libdeflate_crc32(frame->gzip.header_crc, cursor->in, bytes);
    const bool first_member = frame->members == 0 || frame->wrapper != CLZ_WRAP_GZIP ||
                              (frame->members == 1 && frame->handler == gzip_trailer);
    if (first_member && frame->state != CLZ_FRAME_PADDING)
        frame->framing_bytes += bytes;
    cursor->in += bytes;
    cursor->in_size -= bytes;
}

/* A text may be of any length, but only its start is kept. */
static clzip_status capture(struct clz_frame *frame, const uint8_t *bytes, size_t count)
{
    struct clz_frame_text *kept = frame->capture;
    if (!kept || !frame->rules.keep_texts)
        return CLZIP_OK;
    count = at_most(count, CLZ_FRAME_TEXT_BYTES - kept->length);
    char *text = realloc(kept->text, kept->length + count + 1);
    if (!text)
        return clz_frame_fail(frame, CLZIP_ERROR_MEMORY, "out of memory");
    memcpy(text + kept->length, bytes, count);
    kept->text = text;
    kept->length += count;
    text[kept->length] = '\0';
    return CLZIP_OK;
}

static clzip_status take_text(struct clz_frame *frame, clzip_cursor *cursor)
{
    const uint8_t *end = memchr(cursor->in, 0, cursor->in_size);
    const size_t length = end ? (size_t)(end - cursor->in) : cursor->in_size;
    const clzip_status status = capture(frame, cursor->in, length);
    advance(frame, cursor, length + (end != NULL));
    return status == CLZIP_OK && end ? frame->handler(frame) : status;
}

static clzip_status take_padding(struct clz_frame *frame, clzip_cursor *cursor)
{
    size_t zeros = 0;
    while (zeros < cursor->in_size && cursor->in[zeros] == 0)
        zeros++;
    advance(frame, cursor, zeros);
    return cursor->in_size ? garbage(frame) : CLZIP_OK;
}

static clzip_status take_field(struct clz_frame *frame, clzip_cursor *cursor)
{
    clzip_status status = CLZIP_OK;
    size_t count;
    if (frame->skip) {
        count = at_most(frame->skip, cursor->in_size);
        status = capture(frame, cursor->in, count);
        frame->skip -= count;
    } else {
        count = at_most(frame->need - frame->have, cursor->in_size);
        memcpy(frame->field + frame->have, cursor->in, count);
        frame->have += count;
    }
    advance(frame, cursor, count);
    return status;
}

static clzip_status end_input(struct clz_frame *frame)
{
    if (frame->state == CLZ_FRAME_PADDING)
        return enter(frame, CLZ_FRAME_DONE);
    return frame->at_end ? frame->at_end(frame) : truncated(frame);
}

clzip_status clz_frame_parse(struct clz_frame *frame, clzip_cursor *cursor, bool input_ends)
{
    clzip_status status = CLZIP_OK;
    while (status == CLZIP_OK && clz_frame_wants_input(frame)) {
        if (frame->state == CLZ_FRAME_FIELD && !frame->skip && frame->have == frame->need)
            status = frame->handler(frame);
        else if (!cursor->in_size && !input_ends)
            break;
        else if (!cursor->in_size)
            status = end_input(frame);
        else if (frame->state == CLZ_FRAME_FIELD)
            status = take_field(frame, cursor);
        else if (frame->state == CLZ_FRAME_TEXT)
            status = take_text(frame, cursor);
        else
            status = take_padding(frame, cursor);
    }
    if (frame->wrapper == CLZ_WRAP_UNKNOWN && frame->state == CLZ_FRAME_PLAIN)
        frame->framing_bytes = 0;
    return status;
}

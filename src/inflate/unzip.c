/*
 * The records of a zip archive with one entry, read front to back so that pipes work
 * (PKWARE's APPNOTE, section 4.3). The central directory is only walked, to see that the archive
 * is whole and has no second entry.
 */
#include <string.h>
#include <time.h>

#include "inflate/frame.h"

enum {
    SIGNATURE_BYTES = 4,
    LOCAL_HEADER = 0x04034b50,
    DESCRIPTOR = 0x08074b50,
    CENTRAL_HEADER = 0x02014b50,
    ZIP64_END = 0x06064b50,
    ZIP64_LOCATOR = 0x07064b50,
    END = 0x06054b50,
    FLAG_ENCRYPTED = 0x01,
    FLAG_DESCRIPTOR = 0x08,
    METHOD_STORED = 0,
    METHOD_DEFLATE = 8,
    TAG_ZIP64 = 0x0001,
    TAG_TIMESTAMP = 0x5455,
    TAG_BYTES_READ = 16,
    LONGEST_DESCRIPTOR = 24,
};

/* ---- After the data ---- */

static clz_frame_handler record;

static clzip_status central_header(struct clz_frame *frame)
{
    const uint64_t variable_bytes = clz_frame_number(frame, 28, 2) +
                                    clz_frame_number(frame, 30, 2) + clz_frame_number(frame, 32, 2);
    frame->zip.in_directory = true;
    return clz_frame_expect(frame, variable_bytes, SIGNATURE_BYTES, record);
}

static clzip_status zip64_end(struct clz_frame *frame)
{
    return clz_frame_expect(frame, clz_frame_number(frame, 4, 8), SIGNATURE_BYTES, record);
}

static clzip_status end_record(struct clz_frame *frame)
{
    return clz_frame_expect(frame, clz_frame_number(frame, 20, 2), 0, clz_frame_finish);
}

/* The field starts with a record's signature. It holds more of it only for a central header. */
static clzip_status record(struct clz_frame *frame)
{
    const uint64_t signature = clz_frame_number(frame, 0, SIGNATURE_BYTES);
    const bool in_directory = frame->zip.in_directory;
    if (signature == LOCAL_HEADER || (signature == CENTRAL_HEADER && in_directory))
        return clz_frame_fail(frame, CLZIP_ERROR_UNSUPPORTED,
                              "the zip archive has more than one entry -- use unzip");
    if (signature == CENTRAL_HEADER)
        return clz_frame_extend(frame, 46, central_header);
    if (signature == ZIP64_END && in_directory)
        return clz_frame_extend(frame, 12, zip64_end);
    if (signature == ZIP64_LOCATOR && in_directory)
        return clz_frame_expect(frame, 16, SIGNATURE_BYTES, record);
    if (signature == END && in_directory)
        return clz_frame_extend(frame, 22, end_record);
    return clz_frame_fail(frame, CLZIP_ERROR_CORRUPT, "the zip archive's directory is damaged");
}

static clzip_status wrong_length(struct clz_frame *frame)
{
    if (frame->zip.stored && frame->zip.has_descriptor && !frame->body.in_bytes)
        return clz_frame_fail(frame, CLZIP_ERROR_UNSUPPORTED,
                              "the zip entry is stored without its size -- use unzip");
    return clz_frame_fail(frame, CLZIP_ERROR_CHECKSUM, "invalid compressed data--length error");
}

/* Whether the field has the body's two sizes at `offset`, and then the next record. */
static bool sizes_match(const struct clz_frame *frame, size_t offset, size_t width)
{
    const uint64_t mask = width == 8 ? UINT64_MAX : UINT32_MAX;
    return clz_frame_number(frame, offset, width) == (frame->body.in_bytes & mask) &&
           clz_frame_number(frame, offset + width, width) == (frame->body.out_bytes & mask) &&
           memcmp(frame->field + offset + 2 * width, "PK", 2) == 0;
}

/*
 * The signature is optional, and writers disagree on when the sizes are 8 bytes wide. So this gets
 * the longest form and the signature after it, and takes the form that fits the data.
 */
static clzip_status descriptor(struct clz_frame *frame)
{
    const bool may_be_signed = clz_frame_number(frame, 0, SIGNATURE_BYTES) == DESCRIPTOR;
    for (int is_signed = may_be_signed; is_signed >= 0; is_signed--) {
        const size_t crc_at = is_signed ? SIGNATURE_BYTES : 0;
        for (size_t width = 4; width <= 8; width += 4) {
            if (!sizes_match(frame, crc_at + 4, width))
                continue;
            const uint32_t crc = (uint32_t)clz_frame_number(frame, crc_at, 4);
            const size_t length = crc_at + 4 + 2 * width;
            frame->have -= length;
            memmove(frame->field, frame->field + length, frame->have);
            const clzip_status status = clz_frame_check_crc(frame, crc);
            return status == CLZIP_OK ? record(frame) : status;
        }
    }
    return wrong_length(frame);
}

clzip_status clz_unzip_end_body(struct clz_frame *frame)
{
    if (frame->zip.has_descriptor)
        return clz_frame_expect(frame, 0, LONGEST_DESCRIPTOR + SIGNATURE_BYTES, descriptor);
    const clzip_status status = clz_frame_check_crc(frame, frame->zip.crc);
    if (status != CLZIP_OK)
        return status;
    if (frame->zip.packed_bytes != frame->body.in_bytes ||
        frame->zip.plain_bytes != frame->body.out_bytes)
        return wrong_length(frame);
    return clz_frame_expect(frame, 0, SIGNATURE_BYTES, record);
}

/* ---- Before the data ---- */

static clz_frame_handler next_tag;

static clzip_status start_data(struct clz_frame *frame)
{
    /* On a pipe, Info-ZIP gives only the uncompressed size of a stored entry. */
    if (frame->zip.stored && frame->zip.has_descriptor && !frame->zip.packed_bytes)
        frame->zip.packed_bytes = frame->zip.plain_bytes;
    frame->state = frame->zip.stored ? CLZ_FRAME_STORED : CLZ_FRAME_DEFLATE;
    return CLZIP_OK;
}

static clzip_status tag_data(struct clz_frame *frame)
{
    if (frame->zip.tag == TAG_ZIP64) {
        size_t at = 0;
        if (frame->zip.plain_bytes == UINT32_MAX && frame->have >= 8) {
            frame->zip.plain_bytes = clz_frame_number(frame, 0, 8);
            at = 8;
        }
        if (frame->have == 16) /* both sizes, even if only the second overflowed */
            at = 8;
        if (frame->zip.packed_bytes == UINT32_MAX && frame->have >= at + 8)
            frame->zip.packed_bytes = clz_frame_number(frame, at, 8);
    }
    if (frame->zip.tag == TAG_TIMESTAMP && frame->have >= 5 && (frame->field[0] & 1))
        frame->mtime = clz_frame_number(frame, 1, 4);
    return clz_frame_expect(frame, frame->zip.tag_bytes - frame->have, 0, next_tag);
}

static clzip_status tag_header(struct clz_frame *frame)
{
    uint16_t bytes = (uint16_t)clz_frame_number(frame, 2, 2);
    frame->zip.extra_left -= 4;
    if (bytes > frame->zip.extra_left) /* tools that align the data pad with anything */
        bytes = frame->zip.extra_left;
    frame->zip.extra_left -= bytes;
    frame->zip.tag = (uint16_t)clz_frame_number(frame, 0, 2);
    frame->zip.tag_bytes = bytes;
    return clz_frame_expect(frame, 0, bytes < TAG_BYTES_READ ? bytes : TAG_BYTES_READ, tag_data);
}

static clzip_status next_tag(struct clz_frame *frame)
{
    if (frame->zip.extra_left < 4)
        return clz_frame_expect(frame, frame->zip.extra_left, 0, start_data);
    return clz_frame_expect(frame, 0, 4, tag_header);
}

/* MS-DOS time is local time. */
static uint64_t from_dos_time(uint32_t dos)
{
    struct tm parts = {
        .tm_year = (int)(dos >> 25) + 80,
        .tm_mon = (int)(dos >> 21 & 15) - 1,
        .tm_mday = (int)(dos >> 16 & 31),
        .tm_hour = (int)(dos >> 11 & 31),
        .tm_min = (int)(dos >> 5 & 63),
        .tm_sec = (int)(dos & 31) * 2,
        .tm_isdst = -1,
    };
    const time_t seconds = dos ? mktime(&parts) : 0;
    return seconds > 0 ? (uint64_t)seconds : 0;
}

static clzip_status local_header(struct clz_frame *frame)
{
    const uint64_t flags = clz_frame_number(frame, 6, 2);
    const unsigned method = (unsigned)clz_frame_number(frame, 8, 2);
    if (flags & FLAG_ENCRYPTED)
        return clz_frame_fail(frame, CLZIP_ERROR_UNSUPPORTED,
                              "the zip entry is encrypted -- use unzip");
    if (method != METHOD_STORED && method != METHOD_DEFLATE)
        return clz_frame_fail(frame, CLZIP_ERROR_UNSUPPORTED,
                              "the zip entry has method %u, not deflate -- use unzip", method);
    frame->zip.stored = method == METHOD_STORED;
    frame->zip.has_descriptor = flags & FLAG_DESCRIPTOR;
    frame->mtime = from_dos_time((uint32_t)clz_frame_number(frame, 10, 4));
    frame->zip.crc = (uint32_t)clz_frame_number(frame, 14, 4);
    frame->zip.packed_bytes = clz_frame_number(frame, 18, 4);
    frame->zip.plain_bytes = clz_frame_number(frame, 22, 4);
    frame->zip.extra_left = (uint16_t)clz_frame_number(frame, 28, 2);
    const uint64_t name_bytes = clz_frame_number(frame, 26, 2);
    const clzip_status status = clz_frame_expect(frame, name_bytes, 0, next_tag);
    frame->capture = &frame->name;
    return status;
}

clzip_status clz_unzip_start(struct clz_frame *frame)
{
    frame->wrapper = CLZ_WRAP_ZIP;
    return clz_frame_extend(frame, 30, local_header);
}

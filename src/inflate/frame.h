/*
 * Everything around the deflate data: which format this is, headers, trailers and what follows.
 *
 * The parser takes bytes in pieces of any size. It is a chain of handlers: each asks for a field
 * of fixed size, perhaps after a stretch to skip or a text, and names the handler that gets it.
 * frame.c drives the chain and knows gzip and zlib; unzip.c knows zip.
 */
#ifndef CLZ_INFLATE_FRAME_H
#define CLZ_INFLATE_FRAME_H

#include <stdbool.h>

#include "clzip.h"

enum { CLZ_GZIP_TRAILER_BYTES = 8, CLZ_FRAME_FIELD_BYTES = 48, CLZ_FRAME_TEXT_BYTES = 65535 };

enum clz_wrapper { CLZ_WRAP_UNKNOWN, CLZ_WRAP_GZIP, CLZ_WRAP_ZLIB, CLZ_WRAP_RAW, CLZ_WRAP_ZIP };

/* What the next input byte is. */
enum clz_frame_state {
    CLZ_FRAME_FIELD,
    CLZ_FRAME_TEXT,
    CLZ_FRAME_PADDING,
    /* The rest are the caller's to deal with. */
    CLZ_FRAME_DEFLATE, /* until clz_frame_end_body */
    CLZ_FRAME_STORED,  /* `zip.packed_bytes` of data, then clz_frame_end_body */
    CLZ_FRAME_PLAIN,   /* not compressed: field[0..have), then all further input, is output */
    CLZ_FRAME_DONE,
};

struct clz_frame_rules {
    bool raw;
    bool pass_through;
    bool no_zlib; /* what looks like a zlib header is known not to be one */
    bool keep_texts;
    const uint8_t *dictionary; /* borrowed; NULL for none */
    size_t dictionary_bytes;
};

/* The body of a member, as it was decoded. */
struct clz_body {
    uint64_t in_bytes;
    uint64_t out_bytes;
    uint32_t check;
};

struct clz_frame_text {
    char *text; /* NULL while empty */
    size_t length;
};

struct clz_frame;
typedef clzip_status clz_frame_handler(struct clz_frame *frame);

struct clz_frame {
    struct clz_frame_rules rules;
    enum clz_frame_state state;
    enum clz_wrapper wrapper;
    bool uses_dictionary;
    uint64_t members;     /* whose bodies have ended */
    struct clz_body body; /* the last of those */

    /* About the first member, but for the check, which is the last one's. */
    struct clz_frame_text name, comment;
    uint64_t mtime;
    uint64_t framing_bytes;
    uint32_t stored_check;

    clz_frame_handler *handler;
    clz_frame_handler *at_end; /* if the input ends first; NULL if that is a truncation */
    uint64_t skip;
    struct clz_frame_text *capture; /* gets the text, or the bytes skipped; may be NULL */
    uint8_t field[CLZ_FRAME_FIELD_BYTES];
    size_t have, need;

    struct {
        uint8_t flags; /* the optional fields that are still to come */
        uint32_t header_crc;
    } gzip;
    struct {
        uint64_t packed_bytes, plain_bytes;
        uint32_t crc;
        uint16_t extra_left, tag, tag_bytes;
        bool stored, has_descriptor, in_directory;
    } zip;

    char error[160];
};

/* `frame` holds nothing that needs freeing. */
void clz_frame_start(struct clz_frame *frame, const struct clz_frame_rules *rules);
void clz_frame_release(struct clz_frame *frame);

static inline bool clz_frame_wants_input(const struct clz_frame *frame)
{
    return frame->state < CLZ_FRAME_DEFLATE;
}

/* Takes input for as long as there is some and clz_frame_wants_input. */
clzip_status clz_frame_parse(struct clz_frame *frame, clzip_cursor *cursor, bool input_ends);

void clz_frame_end_body(struct clz_frame *frame, const struct clz_body *body);

/* Whether a stream with these first two bytes could be zlib. One text in 500 qualifies. */
bool clz_is_zlib_header(const uint8_t *bytes);

/* ---- For handlers. All but the first return CLZIP_OK. ---- */

clzip_status clz_frame_fail(struct clz_frame *frame, clzip_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Skips `skip` bytes, then gathers a new field of `bytes`, which may be 0. */
clzip_status clz_frame_expect(struct clz_frame *frame, uint64_t skip, size_t bytes,
                              clz_frame_handler *handler);

/* Lengthens the present field to `bytes`. */
clzip_status clz_frame_extend(struct clz_frame *frame, size_t bytes, clz_frame_handler *handler);

/* The stream is complete, and only zeros may follow. */
clz_frame_handler clz_frame_finish;

/* The little-endian number of `bytes` at this offset in the field. */
uint64_t clz_frame_number(const struct clz_frame *frame, size_t offset, size_t bytes);

/* Compares a trailer's CRC-32 with the body's. */
clzip_status clz_frame_check_crc(struct clz_frame *frame, uint32_t stored);

/* unzip.c: gets the signature of a local header, and the end of that entry's data. */
clz_frame_handler clz_unzip_start, clz_unzip_end_body;

#endif

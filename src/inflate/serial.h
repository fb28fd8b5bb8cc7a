/*
 * The serial decoder, which every way of decoding goes through, and which alone judges the input.
 *
 * A body that lies wholly in the cursor goes to libdeflate, and any other to zlib. Between deflate
 * blocks the caller may instead hand over a run that was decoded elsewhere.
 */
#ifndef CLZ_INFLATE_SERIAL_H
#define CLZ_INFLATE_SERIAL_H

#define ZLIB_CONST
#include <zlib.h>

#include "inflate/frame.h"

enum { CLZ_INFLATE_WINDOW_BYTES = 32768 };

/* Whole deflate blocks that start on a byte boundary and need no history, and their data. */
struct clz_run {
    uint64_t start; /* in the input */
    struct clz_body body;
    const uint8_t *data;
    bool final; /* it ends the member's body; if not, it ends on a byte boundary between blocks */
};

/* Zeroed memory is an idle decoder. */
struct clz_serial {
    struct clz_frame frame;
    uint64_t in_bytes, out_bytes;
    struct clz_body body; /* of the present member, so far */
    bool between_blocks;  /* and on a byte boundary */
    bool has_it_all;      /* the caller's promise: each cursor has all the input and all the room */

    struct libdeflate_decompressor *libdeflate;
    z_stream zlib;
    bool zlib_made;
    bool zlib_current; /* zlib has this body's history; otherwise `history` has */
    size_t history_bytes;
    uint8_t history[CLZ_INFLATE_WINDOW_BYTES];
};

/* Starts on new input, and keeps the decoders that earlier input needed. */
void clz_serial_start(struct clz_serial *serial, const struct clz_frame_rules *rules);
void clz_serial_release(struct clz_serial *serial);

/*
 * Goes on until the input or the room runs out, or framing gives way to data or data to framing.
 * Framing needs no room. An error's text is in serial->frame.error.
 */
clzip_status clz_serial_step(struct clz_serial *serial, clzip_cursor *cursor, bool input_ends);

static inline bool clz_serial_done(const struct clz_serial *serial)
{
    return serial->frame.state == CLZ_FRAME_DONE;
}

static inline bool clz_serial_at_body_start(const struct clz_serial *serial)
{
    return serial->frame.state == CLZ_FRAME_DEFLATE && serial->body.in_bytes == 0;
}

/* Takes the run as its own work, if decoding stands exactly at its start. */
bool clz_serial_adopt(struct clz_serial *serial, const struct clz_run *run);

/* The wrapper's checksum of `bytes` alone. */
uint32_t clz_body_check(enum clz_wrapper wrapper, const uint8_t *data, size_t bytes);

#endif

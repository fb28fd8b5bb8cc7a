/* What surrounds deflate data in gzip (RFC 1952), zlib (RFC 1950) and BGZF (the SAM format). */
#ifndef CLZ_FRAMING_H
#define CLZ_FRAMING_H

#include <stdbool.h>

#include "clzip.h"

/* How to frame and cut a member. All zeros but for the format is a plain stream. */
struct clz_stream {
    clzip_format format;
    const char *name, *comment; /* gzip */
    uint32_t mtime;             /* gzip */
    const uint8_t *dictionary;  /* zlib and raw */
    size_t dictionary_size;
    uint32_t dictionary_id;
    uint32_t block_bytes; /* 0 for the default */
    bool independent, rsyncable;
    bool crc;   /* raw: compute a CRC-32 all the same */
    bool index; /* BGZF: leave the index in the context */
};

enum {
    CLZ_BGZF_INPUT_BYTES = 65280, /* as bgzip's: a block fits 64 KiB even when it is stored */
    CLZ_BGZF_HEAD_BYTES = 18,
    CLZ_BGZF_FRAME_BYTES = CLZ_BGZF_HEAD_BYTES + 8,
    CLZ_TRAILER_MAX_BYTES = 28,
};

/* BGZF has no header of its own, and its trailer is the end marker. */
size_t clz_header_bytes(const struct clz_stream *stream);
void clz_header_write(const struct clz_stream *stream, int level, uint8_t *out);
size_t clz_trailer_bytes(clzip_format format);
void clz_trailer_write(clzip_format format, uint32_t check, uint64_t in_bytes, uint8_t *out);

/* Frames the deflate data at block + CLZ_BGZF_HEAD_BYTES, and returns the block's size. */
size_t clz_bgzf_frame(uint8_t *block, size_t deflate_bytes, uint32_t crc, uint32_t in_bytes);

/* A .gzi index: a count, then where each block but the first starts. It begins as all zeros. */
struct clz_gzi {
    uint8_t *data; /* from malloc */
    size_t size, capacity;
};

/* Notes a block, the first one too. Returns false if memory ran out. */
bool clz_gzi_add(struct clz_gzi *index, uint64_t out_offset, uint64_t in_offset);

#endif

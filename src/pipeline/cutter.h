/*
 * Where a stream's chunks and restarts fall. This depends on content, options and flushes alone,
 * which is what keeps the output the same however the input arrives and whoever compresses it.
 */
#ifndef CLZ_CUTTER_H
#define CLZ_CUTTER_H

#include "deflate/encode.h"
#include "format/framing.h"

struct clz_cutter {
    uint64_t total_bytes; /* cut so far */
    uint32_t history;     /* of the next chunk */
    uint32_t block_bytes, into_block, since_restart;
    bool bgzf, independent, rsyncable;
};

struct clz_cut {
    uint32_t length, history;
    enum clz_ending ending;
    bool flushed; /* it took all that there was, and carried out the flush */
};

struct clz_cutter clz_cutter_start(const struct clz_stream *stream);

/* The longest that the next chunk can be. */
uint32_t clz_cutter_limit(const struct clz_cutter *cutter);

/*
 * Cuts the next chunk from `available` bytes. Without a flush there must be more than the limit,
 * as a chunk's ending depends on whether anything follows. Only rsyncable streams read `data`.
 */
struct clz_cut clz_cutter_next(struct clz_cutter *cutter, const uint8_t *data, uint64_t available,
                               clzip_flush flush);

#endif

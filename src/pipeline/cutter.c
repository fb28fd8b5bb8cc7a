/*
 * Chunks lie on a grid within blocks. In a rsyncable stream they end instead where a hash of the
 * last 64 bytes has its top bits clear, and restart where six more are, so that both fall in the
 * same places again soon after an edit.
 */
#include "pipeline/cutter.h"

#include <pthread.h>
#include <sys/param.h>

#include "pipeline/pipeline.h"

enum {
    RESTART_BYTES = 4 << 20,
    /* With a least length of an eighth of this and a cut every quarter, chunks average 47 KiB. */
    RSYNC_MAX_BYTES = 128 << 10,
    RSYNC_WINDOW = 64,
    RSYNC_RESTART_BITS = 6,
    RSYNC_RESTART_MIN_BYTES = 1 << 20,
    RSYNC_RESTART_MAX_BYTES = 8 << 20,
};

static uint64_t gear[256];
static pthread_once_t gear_once = PTHREAD_ONCE_INIT;

static void fill_gear(void)
{
    uint64_t state = 0;
    for (size_t i = 0; i < 256; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        gear[i] = (state ^ state >> 32) * 0x9e3779b97f4a7c15U;
    }
}

struct clz_cutter clz_cutter_start(const struct clz_stream *stream)
{
    if (stream->format == CLZIP_FORMAT_BGZF)
        return (struct clz_cutter){.block_bytes = CLZ_BGZF_INPUT_BYTES, .bgzf = true};
    return (struct clz_cutter){
        .history = (uint32_t)MIN(stream->dictionary_size, CLZ_WINDOW),
        .block_bytes = stream->block_bytes ? stream->block_bytes : CLZ_CHUNK_BYTES,
        .independent = stream->independent,
        .rsyncable = stream->rsyncable,
    };
}

uint32_t clz_cutter_limit(const struct clz_cutter *cutter)
{
    if (cutter->rsyncable)
        return MIN(cutter->block_bytes, RSYNC_MAX_BYTES);
    return MIN(cutter->block_bytes - cutter->into_block,
               CLZ_CHUNK_BYTES - cutter->into_block % CLZ_CHUNK_BYTES);
}

/* The hash calls for a cut every 2^this bytes. The first half of that is never searched. */
static int rsync_bits(const struct clz_cutter *cutter)
{
    return 31 - __builtin_clz(clz_cutter_limit(cutter)) - 2;
}

/* Shortens *length to the first cut by content. Returns whether that cut asks for a restart. */
static bool cut_by_content(const uint8_t *data, int bits, uint32_t *length)
{
    const size_t least = (size_t)1 << (bits - 1);
    const size_t most = *length;
    const uint64_t threshold = (uint64_t)1 << (64 - bits);
    if (most <= least)
        return false;
    pthread_once(&gear_once, fill_gear);
    uint64_t hash = 0;
    for (size_t i = least - RSYNC_WINDOW; i < least; i++)
        hash = 2 * hash + gear[data[i]];
#pragma GCC unroll 8
    for (size_t i = least; i < most; i++) {
        hash = 2 * hash + gear[data[i]];
        if (hash < threshold) {
            *length = (uint32_t)i + 1;
            return hash < threshold >> RSYNC_RESTART_BITS;
        }
    }
    return false;
}

/* Settles the chunk's length, and returns whether a restart is due after it. */
static bool measure(struct clz_cutter *cutter, const uint8_t *data, uint32_t *length)
{
    if (cutter->rsyncable) {
        const bool marked = cut_by_content(data, rsync_bits(cutter), length);
        cutter->since_restart += *length;
        return cutter->independent || cutter->since_restart >= (marked ? RSYNC_RESTART_MIN_BYTES
                                                                       : RSYNC_RESTART_MAX_BYTES);
    }
    cutter->since_restart += *length;
    cutter->into_block = (cutter->into_block + *length) % cutter->block_bytes;
    return (cutter->independent && cutter->into_block == 0) ||
           cutter->since_restart >= RESTART_BYTES;
}

struct clz_cut clz_cutter_next(struct clz_cutter *cutter, const uint8_t *data, uint64_t available,
                               clzip_flush flush)
{
    struct clz_cut cut = {
        .length = (uint32_t)MIN(available, clz_cutter_limit(cutter)),
        .history = cutter->history,
    };
    const bool restart = !cutter->bgzf && measure(cutter, data, &cut.length);
    cutter->total_bytes += cut.length;
    cut.flushed = cut.length == available;

    if (cutter->bgzf || (cut.flushed && flush == CLZIP_FLUSH_FINISH))
        cut.ending = CLZ_END_FINAL;
    else if (restart || (cut.flushed && flush == CLZIP_FLUSH_FULL))
        cut.ending = CLZ_END_RESTART;
    else
        cut.ending = cut.flushed ? CLZ_END_SYNC : CLZ_END_ALIGNED;

    cutter->history = MIN(cutter->history + cut.length, CLZ_WINDOW);
    if (cut.ending == CLZ_END_FINAL || cut.ending == CLZ_END_RESTART)
        cutter->history = cutter->since_restart = 0;
    return cut;
}

uint64_t clz_stream_bound(const struct clz_stream *stream, uint64_t in_bytes)
{
    const struct clz_cutter cutter = clz_cutter_start(stream);
    const uint64_t stored_header = clz_encode_bound(0, CLZ_END_ALIGNED);
    const uint64_t marker = clz_encode_bound(0, CLZ_END_RESTART) - stored_header;

    uint64_t chunks = 1 + in_bytes / cutter.block_bytes;
    if (cutter.rsyncable)
        chunks = 1 + (in_bytes >> (rsync_bits(&cutter) - 1));
    else if (cutter.block_bytes > CLZ_CHUNK_BYTES)
        chunks += in_bytes / CLZ_CHUNK_BYTES;
    uint64_t restarts = in_bytes / (cutter.rsyncable ? RSYNC_RESTART_MIN_BYTES : RESTART_BYTES);
    if (cutter.independent)
        restarts = chunks - 1;

    uint64_t overhead = clz_header_bytes(stream) + clz_trailer_bytes(stream->format);
    if (cutter.bgzf)
        overhead += chunks * (stored_header + CLZ_BGZF_FRAME_BYTES);
    else
        overhead += (chunks + in_bytes / UINT16_MAX) * stored_header + restarts * marker;
    return overhead <= UINT64_MAX - in_bytes ? in_bytes + overhead : 0;
}

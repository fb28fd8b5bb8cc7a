/*
 * The compression pipeline. The calling thread is its reader: it appends streams, called members,
 * one after another, and they are cut into chunks that share batches. Workers and devices compress
 * the chunks, and a writer hands each member's output to its sink, in order.
 *
 *     open  { begin  ( { write | flush } end  |  end_with_memory  |  end_with_fd ) }  close
 *
 * A member can fail alone: its input cannot be read, or its buffer is full. Any other failure is
 * the pipeline's, and every later call returns it.
 */
#ifndef CLZ_PIPELINE_H
#define CLZ_PIPELINE_H

#include <stdbool.h>
#include <sys/uio.h>

#include "format/framing.h"

#define CLZ_UNKNOWN_SIZE UINT64_MAX

struct clz_member_result {
    clzip_status status;
    int error;      /* the errno that goes with it */
    uint32_t check; /* Adler-32 for zlib, nothing for BGZF or raw without `crc`, else CRC-32 */
    uint64_t in_bytes, out_bytes;
};

/* The callbacks run one at a time and in order, on the writer's thread or the caller's. */
struct clz_sink {
    /* Takes output, and may change the vectors. A failure, with errno set, is the pipeline's. */
    clzip_status (*write)(void *user, struct iovec *vectors, size_t count);
    /* Without `write`, output goes here. It is all in place only once the pipeline is drained. */
    uint8_t *buffer;
    size_t capacity;
    /* Optional. Runs exactly once for each member that began, after its last write, even if it
     * failed or was dropped. A failure, with errno set, is the pipeline's. */
    clzip_status (*done)(void *user, const struct clz_member_result *result);
    void *user;
};

/* The most that a member can become without flushes; 0 if that overflows. */
uint64_t clz_stream_bound(const struct clz_stream *stream, uint64_t in_bytes);

struct clz_pipeline;

/*
 * Takes the context's pipeline, with its level, device and resources, until clz_pipeline_close.
 * `total_bytes` is the input of all members, or CLZ_UNKNOWN_SIZE; it only guides scheduling. With
 * `progress`, the context's callback runs. Sets the context's error text on failure.
 */
clzip_status clz_pipeline_open(clzip_context *ctx, uint64_t total_bytes, bool progress,
                               struct clz_pipeline **opened);

/* Starts a member, and is done with its arguments on return. On failure it has not begun. */
clzip_status clz_pipeline_begin(struct clz_pipeline *pipeline, const struct clz_stream *stream,
                                const struct clz_sink *sink);

/* Appends a copy of the bytes. */
clzip_status clz_pipeline_write(struct clz_pipeline *pipeline, const void *data, size_t size);

/* Ends a chunk here, with CLZIP_FLUSH_SYNC or _FULL, or the member, with _FINISH. */
clzip_status clz_pipeline_flush(struct clz_pipeline *pipeline, clzip_flush flush);

/* Ends the member. The same as CLZIP_FLUSH_FINISH. */
clzip_status clz_pipeline_end(struct clz_pipeline *pipeline);

/* Gives a member that just began all its input, which is borrowed until the next drain. */
clzip_status clz_pipeline_end_with_memory(struct clz_pipeline *pipeline, const void *data,
                                          size_t size);

/*
 * Gives a member that just began the rest of `fd`. Returns the member's own CLZIP_ERROR_READ, with
 * errno, or _INPUT_CHANGED too; some of its output may have been written by then. With `borrow`,
 * the descriptor is in use until the next drain, and only `done` may learn of such a failure.
 */
clzip_status clz_pipeline_end_with_fd(struct clz_pipeline *pipeline, int fd, bool borrow);

/* Waits until the sinks have everything up to the last flush or end. */
clzip_status clz_pipeline_drain(struct clz_pipeline *pipeline);

/* Fails the pipeline with CLZIP_ERROR_CANCELLED, so that closing drops what is pending. */
void clz_pipeline_cancel(struct clz_pipeline *pipeline);

/* Whether the process forked since the pipeline was opened. It can then only be closed, which
 * runs no callback. */
bool clz_pipeline_inherited(const struct clz_pipeline *pipeline);

/*
 * Drains, and gives the pipeline back. Updates the context's statistics and texts (all but
 * WALL_NS and FRAMING_BYTES), and returns the pipeline's status with its errno.
 */
clzip_status clz_pipeline_close(struct clz_pipeline *pipeline);

#endif

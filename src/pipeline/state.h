/*
 * What the pipeline's files share.
 *
 * A batch is a table of chunks over one layout: each chunk has an offset, and its history lies just
 * before it. The layout exists in the batch's own buffer, a device's pinned buffer, or neither, if
 * the CPU reads borrowed memory. A batch goes through these stages:
 *
 *     FILL    reader.c     the caller cuts input into chunks
 *     LOAD    chunk.c      workers read and stage them, and take checksums; often not needed
 *     DEVICE  offload.h    a device parses them, if one takes the batch
 *     ENCODE  chunk.c      workers parse what no device has, and pack the bits
 *     WRITE   writer.c     the writer frames them, in order
 *     COPY    chunk.c      workers copy them to buffers, at the places that the writer chose
 *
 * A batch belongs to whoever runs its stage, and changes hands under the pipeline's lock. After a
 * failure batches still go through every stage, with the work left out.
 */
#ifndef CLZ_PIPELINE_STATE_H
#define CLZ_PIPELINE_STATE_H

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "api/context.h"
#include "pipeline/cutter.h"
#include "pipeline/offload.h"
#include "pipeline/pipeline.h"

/* The first failure, with its errno. Any thread may set it or read it. */
struct clz_failure {
    atomic_uint packed;
};

static inline clzip_status clz_failure_status(const struct clz_failure *failure)
{
    return (clzip_status)(atomic_load(&failure->packed) & 0xff);
}

static inline int clz_failure_errno(const struct clz_failure *failure)
{
    return (int)(atomic_load(&failure->packed) >> 8);
}

/* The status, with errno set if it is a failure. */
static inline clzip_status clz_failure_raise(const struct clz_failure *failure)
{
    const clzip_status status = clz_failure_status(failure);
    if (status)
        errno = clz_failure_errno(failure);
    return status;
}

/* Returns the first failure, which may be an earlier one. CLZIP_OK changes nothing. */
static inline clzip_status clz_fail(struct clz_failure *failure, clzip_status status, int error)
{
    unsigned none = 0;
    if (status)
        atomic_compare_exchange_strong(&failure->packed, &none, status | (unsigned)error << 8);
    return clz_failure_status(failure);
}

enum clz_check { CLZ_CHECK_NONE, CLZ_CHECK_CRC32, CLZ_CHECK_ADLER32 };

/* The reader makes a member, and the writer frees it after its last chunk. */
struct clz_member {
    struct clz_failure failure;
    /* Constant once the first chunk is cut. */
    struct clz_sink sink;
    clzip_format format;
    enum clz_check check;
    bool index;
    int fd;
    /* The writer's. */
    struct clz_member_result result;
    size_t header_bytes; /* 0 once it is written */
    uint8_t header[];
};

/* A chunk as the host sees it. Its place in the layout is the span with the same index. */
struct clz_row {
    /* From the reader. */
    struct clz_member *member;
    const uint8_t *borrowed; /* the chunk in the caller's memory, or NULL for the own buffer */
    uint64_t file_offset;
    uint32_t file_bytes; /* this much of its start is still to be read from the member's file */
    uint32_t lead;       /* history that no earlier chunk of the batch brings into the layout */
    uint32_t out_offset;
    enum clz_ending ending;
    bool last;
    /* From the workers. */
    uint32_t check;
    uint32_t out_bytes;
    bool stores_late; /* COPY stores it straight from the caller's memory, which spares a copy */
    /* From the writer: where COPY puts the output, or NULL. */
    uint8_t *target;
};

enum clz_stage { CLZ_FILL, CLZ_LOAD, CLZ_DEVICE, CLZ_ENCODE, CLZ_WRITE, CLZ_COPY };

struct clz_batch {
    struct clz_pipeline *pipeline;
    struct clz_batch *next; /* in the queue or among the idle; under the lock */
    /* Kept from one use to the next. */
    size_t reserved; /* the capacity that the buffers are sized for */
    struct clz_span *spans;
    struct clz_row *chunks;
    uint8_t *own, *out; /* allocated on first use */
    size_t out_capacity;
    bool for_device; /* sized for a device, which need not mean that one takes it */

    size_t capacity, weight; /* in clz_span_weight's units */
    size_t count, in_bytes, out_need, copy_bytes;
    size_t end; /* of the layout */
    struct clz_ticket *ticket;
    uint8_t *staged; /* the layout: the ticket's buffer, or the own one */
    bool loads;      /* it has a LOAD stage */
    bool on_device;  /* the device returned results */
    bool queued;     /* threads run its stages, and not the caller */

    enum clz_stage stage;  /* under the lock */
    unsigned visitors;     /* workers in this stage; under the lock */
    atomic_size_t claimed; /* chunks that they have taken */
};

/* The sums among the statistics. */
struct clz_tally {
    uint64_t stat[CLZIP_STAT_WRITE_NS + 1];
};

/* What one thread needs to encode chunks. It starts as all zeros, and grows on first use. */
struct clz_workspace {
    struct clz_lz77 *engine;
    struct clz_verifier *verifier;
    void *scratch;          /* for clz_encode */
    struct clz_tally tally; /* not yet added to the pipeline's */
};

/* The calling thread's alone. */
struct clz_reader {
    struct clz_member *member;
    struct clz_cutter cutter;
    struct clz_batch *batch; /* being filled, or NULL */
    /* The next chunk's history, and after it the bytes that are not yet cut, lie at the end of the
     * batch's layout if `attached`, and in `carry` if not. */
    bool attached;
    size_t pending;
    uint8_t *carry;
    clzip_flush flushed; /* the strongest flush since the last byte */
    uint64_t total_bytes, dispatched_bytes, device_bytes;
    uint64_t sent_ns;   /* when it last had a batch to send, or looked for one */
    uint64_t waited_ns; /* this call's time on anything but input */
    struct clz_workspace workspace;
};

/* What threads and buffers are sized by. */
struct clz_budget {
    unsigned threads;
    unsigned cpu_batches;
    size_t batch_bytes; /* for all batches' buffers, */
    size_t pinned_bytes;
    int level; /* if memory is limited, as engines grow with it; else 0 */
};

/* The time that each part was busy, since the statistics were reset. */
struct clz_usage {
    uint64_t wall_ns, input_ns, device_ns, encoding_ns, output_ns;
    const char *devices[CLZ_MAX_DEVICES];
    size_t device_count;
};

struct clz_pipeline {
    /* The caller sets these while no batch is under way. */
    clzip_context *ctx;
    pid_t pid;
    struct clz_pool *pool;
    struct clz_offload *offload;
    struct clz_budget budget;
    bool open, verify, progress;
    enum clz_device_kind device; /* CLZ_DEVICE_CPU if this call does not use `offload` */
    int level;
    unsigned threads; /* for this call: the budget's, or 1 */
    uint64_t opened_ns;

    struct clz_reader reader;
    struct clz_failure failure;
    atomic_uint device_loads; /* the reader counts them as they are queued; workers watch it */

    /* The writer's; the reader also reads the totals, for progress. */
    _Atomic uint64_t in_bytes, out_bytes;
    atomic_bool on_device;
    struct clz_gzi index;

    pthread_mutex_t callback_lock; /* held while the user's log or progress callback runs */

    pthread_mutex_t lock; /* for all that follows */
    pthread_cond_t reader_wake, worker_wake, writer_wake;
    struct clz_batch *queue; /* oldest first */
    struct clz_batch *idle;  /* last used first, so that few buffers are ever touched */
    size_t held_bytes;       /* by all batches */
    unsigned workers, sleepers;
    unsigned spare_cores; /* so many of `threads` take no work; set by the reader */
    unsigned wakeups;     /* sleepers that were told to wake, and have not yet */
    unsigned demand;      /* more workers that the queue could use */
    bool has_writer, ending;
    unsigned device_batches;
    uint64_t device_since_ns, device_ns;
    struct clz_tally tally;
    struct clz_usage usage;
};

/* ---- batch.c ---- */

/* The most memory that a batch of this capacity takes. */
size_t clz_batch_footprint(size_t capacity);

/* Four whole chunks: small enough for little memory, and for a stream to start on many cores. */
#define CLZ_CPU_CAPACITY (4 * clz_span_weight(CLZ_CHUNK_BYTES, CLZ_WINDOW))

/* An empty batch for whichever engine is likely to take it. Waits for room. NULL without memory. */
struct clz_batch *clz_batch_open(struct clz_pipeline *pipeline);

/* Allocate a buffer unless the batch has it. They return false if memory ran out. */
bool clz_batch_need_own(struct clz_batch *batch);
bool clz_batch_need_out(struct clz_batch *batch);

/* Takes a batch out of the queue, if it is there, and keeps it for reuse. Under the lock. */
void clz_batch_retire(struct clz_batch *batch);
void clz_batch_free_idle(struct clz_pipeline *pipeline);

/* ---- scheduler.c ---- */

/* Chooses the batch's engine and sends it on its way. `draining`: the caller waits for it next. */
void clz_dispatch(struct clz_batch *batch, bool draining);

/* Waits until every batch in the queue is past this stage. */
void clz_wait_past(struct clz_pipeline *pipeline, enum clz_stage stage);

/* Ends all threads' jobs, once the queue is empty. They start again when they are needed. */
void clz_stop_threads(struct clz_pipeline *pipeline);

/* ---- chunk.c ---- */

/* Reads the last `bytes` that a chunk still has in its file into the layout at `staged`. */
void clz_chunk_read(struct clz_batch *batch, size_t index, uint32_t bytes, uint8_t *staged);

/* Does one chunk's part of LOAD, ENCODE or COPY. */
void clz_chunk_run(struct clz_batch *batch, enum clz_stage stage, size_t index,
                   struct clz_workspace *workspace);
void clz_workspace_free(struct clz_workspace *workspace);

/* ---- writer.c ---- */

/* The WRITE stage. Leaves the size of the COPY stage in `copy_bytes`. */
void clz_write_batch(struct clz_batch *batch, struct clz_tally *tally);

/* Tells the sink how the member ended, and frees it. */
void clz_finish_member(struct clz_pipeline *pipeline, struct clz_member *member);

/* Runs the progress callback, if there is one, and cancels if it says so. */
void clz_report_progress(struct clz_pipeline *pipeline);

/* ---- usage.c ---- */

/* Notes that a device did work. Under the lock. */
void clz_usage_add_device(struct clz_usage *usage, const char *name);

/* Adds a finished call to the context's statistics and texts. */
void clz_usage_publish(struct clz_pipeline *pipeline);

#endif

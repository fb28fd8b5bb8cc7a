/*
 * A worker's guess at a stretch of input: it is decoded as if it began between two deflate blocks
 * with no history, or at a gzip header. The result is a list of runs, one for each member that
 * the stretch touches. Nothing is believed until the serial decoder arrives at a run's start.
 */
#ifndef CLZ_INFLATE_TASK_H
#define CLZ_INFLATE_TASK_H

#include "inflate/serial.h"
#include "inflate/sink.h"
#include "inflate/source.h"

enum { CLZ_TASK_RUNS = 256 };

/* The planner fills in the request; the job, the result. */
struct clz_task {
    struct clz_job job;
    struct clz_transfer delivery; /* of the result, after the task has been retired */

    const struct clz_source *source;
    enum clz_wrapper wrapper;
    uint64_t start, end;
    bool at_header;
    unsigned pieces;
    size_t max_in_bytes, max_out_bytes;

    struct clz_run runs[CLZ_TASK_RUNS];
    unsigned run_count;
    unsigned next_run; /* the first that the serial decoder has not passed */

    struct clz_block buffer;
    struct libdeflate_decompressor *libdeflate;
};

/* The job. Whatever goes wrong, a lack of memory included, only leaves it with fewer runs. */
void clz_task_run(void *owner);

void clz_task_release(struct clz_task *task);

#endif

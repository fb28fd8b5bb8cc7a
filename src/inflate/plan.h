/*
 * Runs ahead of the serial decoder, and deals the input out as tasks from one cut to a later one.
 *
 * Tasks never overlap, and each has a bounded buffer. So however many cuts are false, each byte
 * is scanned at most twice, tried by one task and decoded once more serially.
 */
#ifndef CLZ_INFLATE_PLAN_H
#define CLZ_INFLATE_PLAN_H

#include "inflate/cuts.h"
#include "inflate/inflater.h"

/* The calling thread's alone. */
struct clz_plan {
    const struct clz_sizes *sizes;
    const struct clz_source *source;
    const struct clz_serial *serial;
    struct clz_jobs *jobs;

    struct clz_task *tasks; /* a ring of sizes->tasks; NULL if all is to be decoded serially */
    unsigned oldest, count;

    bool begun;
    bool by_members; /* members are small, so their headers are cuts too */
    uint64_t scan;
    bool hungry; /* it could make a task if it had more input */

    /* The next task, if `open`: `pieces` of it, from `start` to `end`, are known. */
    bool open;
    bool seen_cut;
    struct clz_cut start, end;
    unsigned pieces;

    uint64_t piece_out_bytes; /* about the most that recent pieces came to */
};

/* Submits as many tasks as the input and the free buffers allow. */
void clz_plan_advance(struct clz_plan *plan);

/* Stops waiting for the open task's end: submits the whole pieces, or else abandons it. */
void clz_plan_close(struct clz_plan *plan);

/* The task that comes next in the input, or NULL. */
struct clz_task *clz_plan_oldest(const struct clz_plan *plan);

/* The decoder has passed that task, whose input came to out_bytes. */
void clz_plan_retire(struct clz_plan *plan, uint64_t out_bytes);

#endif

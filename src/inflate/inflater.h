/* What a context keeps for decompression between calls, and how large a call's buffers may be. */
#ifndef CLZ_INFLATE_INFLATER_H
#define CLZ_INFLATE_INFLATER_H

#include "api/context.h"
#include "inflate/task.h"

struct clz_sizes {
    size_t block; /* one read */
    size_t slab;  /* one write of serial output */
    /* Input and output that are at most this long are not worth planning for. */
    size_t small_in, small_out;
    /* A task has at least least_in, and gathers pieces until it has group_in or group_out. */
    size_t least_in, group_in, group_out;
    size_t task_in, task_out; /* and at most this */

    /* Set by clz_inflater_budget. */
    unsigned tasks, workers;
    size_t ring;
    size_t whole_in, whole_out; /* for a member that is decoded in one go */
};

struct clz_inflater {
    /* Every size is a multiple of this. Tests shrink it, to reach each path with little data. */
    size_t unit;
    struct clz_serial serial;
    struct clz_pool *pool;
    struct clz_block ring, slabs[2];
    struct clz_task *tasks;
    unsigned task_count;
    uint64_t threads_option, memory_option; /* that the buffers were made under */
    uint64_t adopted_bytes; /* of output that came from tasks, over the context's life */
};

/* The context's, made if need be; NULL if memory ran out. */
struct clz_inflater *clz_inflater_of(clzip_context *ctx);

/* The sizes that depend on neither threads nor memory. */
struct clz_sizes clz_inflater_sizes(const struct clz_inflater *inflater);

/* Completes the sizes. Makes the pool and the tasks, or leaves them NULL for lack of memory. */
void clz_inflater_budget(struct clz_inflater *inflater, clzip_context *ctx,
                         struct clz_sizes *sizes);

/* After a call: frees what was enlarged for one whole member. */
void clz_inflater_trim(struct clz_inflater *inflater, const struct clz_sizes *sizes);

/* How input is to be read under the context's options. Borrows the dictionary. */
struct clz_frame_rules clz_inflate_rules(const clzip_context *ctx);

#endif

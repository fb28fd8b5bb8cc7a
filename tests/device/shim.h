/*
 * Faults and disguises, put between clzip and the system by the linker's --wrap. The product has no
 * hooks for them. Set the plain fields before the first call that they affect.
 */
#ifndef CLZIP_TESTS_SHIM_H
#define CLZIP_TESTS_SHIM_H

#include <CL/cl.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "lz77/parse.h"

/* ---- shim_opencl.c ---- */

struct shim_opencl {
    /* If not 0, the list is this many copies of the test device. Each is a fresh device to clzip,
     * so one process can spoil many. They share one context and one build, which is quicker. */
    unsigned copies;
    /* What clGetDeviceInfo answers to one query, for every device. */
    cl_device_info lie_about;
    const void *lie;
    size_t lie_size;
    cl_device_type type;      /* if not 0 */
    cl_uint units;            /* if not 0 */
    cl_int bad_platform_code; /* if not 0, a platform that answers so comes first */
    const char *source;       /* compiled in place of the kernels */
    const char *const *files; /* all that access() finds, ending in NULL */
    void (*on_listing)(void);

    atomic_long calls;             /* of every kind */
    atomic_long polls;             /* of a batch */
    atomic_long compiles;          /* programs made from source */
    atomic_long batches;           /* submitted, self-tests included */
    atomic_long waits;             /* of a batch for the search of another */
    atomic_long most_bytes;        /* the most that buffers on the device have come to */
    atomic_long most_pinned_bytes; /* the same for pinned buffers on the host */
    atomic_bool building;

    /* The call that takes this to 0 fails. Polls that find nothing do not count. */
    atomic_long countdown;
    const char *_Atomic failed_call;

    /* The launch of that kernel which takes this to 0 never runs. Watched ones do not count. */
    atomic_long launches_to_loss;
    const char *lost_kernel;

    atomic_bool hold_build; /* a build that starts meanwhile goes on 0.3 s after this is cleared */
    atomic_long hang_from;  /* if not 0: from this many batches on, no event completes */
    atomic_long delay_ms;   /* each batch takes this long, one after another */
    atomic_long spoil_from; /* if not 0: from this many batches on, `spoil` gets each result */
    void (*spoil)(struct clz_parse *parse);
};

extern struct shim_opencl shim;

/* ---- shim_host.c ---- */

/* The allocation, or the thread creation, that takes its count to 0 fails. */
extern atomic_long shim_allocations_left, shim_threads_left;

/* Allocations less frees, by clzip and the test. */
extern atomic_long shim_live_blocks;

/* Counts one down, unless it is 0 already. True if that made it 0. */
static inline bool shim_expires(atomic_long *countdown)
{
    long left = *countdown;
    while (left > 0 && !atomic_compare_exchange_weak(countdown, &left, left - 1)) {
    }
    return left == 1;
}

#endif

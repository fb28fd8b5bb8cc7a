/* One decompression call, from a source to a sink. */
#ifndef CLZ_INFLATE_DRIVE_H
#define CLZ_INFLATE_DRIVE_H

#include "inflate/plan.h"

/* The calling thread's alone. */
struct clz_drive {
    /* The caller sets these up, and zeroes the rest. */
    clzip_context *ctx;
    struct clz_frame_rules rules;
    struct clz_source source;
    struct clz_sink sink;

    struct clz_inflater *inflater;
    struct clz_serial *serial;
    struct clz_sizes sizes;
    struct clz_jobs jobs;
    struct clz_plan plan;
    uint64_t out_before_task; /* the output that precedes the oldest task */
    uint64_t waiting_since_ns;
    uint64_t reported_bytes, reported_ns;
};

/* Decodes all of the source. Sets the context's statistics and texts, and errno for READ or WRITE.
 */
clzip_status clz_drive_run(struct clz_drive *drive);

/* prepare.c: looks at the start of the input, and sets up the buffers and threads that it merits.
 */
clzip_status clz_drive_prepare(struct clz_drive *drive);

/* prepare.c: if the first member's body is next and all of it fits, makes room for one go. */
void clz_drive_try_whole(struct clz_drive *drive);

/* Waits a little for input, and tells the progress callback. Gives OK or CANCELLED. */
clzip_status clz_drive_await_input(struct clz_drive *drive);

/* Whether input has been awaited for so long that what there is should be decoded. */
bool clz_drive_out_of_patience(struct clz_drive *drive);

#endif

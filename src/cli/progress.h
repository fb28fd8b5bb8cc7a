/*
 * The run's totals, and the line that shows them. For the main thread, and for the library's
 * callback while the main thread is inside a call.
 */
#ifndef CLZIP_CLI_PROGRESS_H
#define CLZIP_CLI_PROGRESS_H

#include "cli/session.h"

struct progress_totals {
    uint64_t in_bytes;
    uint64_t out_bytes;
    double seconds;
};

/* Starts the clock, and hooks into the session's context if progress is to be shown. */
void progress_start(const struct session *session);

/* This much input is known to be left. */
void progress_expect(uint64_t in_bytes);

/* A file has been dealt with. */
void progress_add(uint64_t in_bytes, uint64_t out_bytes);

/* For work that does not run the library's callback. */
void progress_set_engine(bool on_device);

/* Takes the line away; under --progress, leaves the final figures. */
struct progress_totals progress_finish(void);

#endif

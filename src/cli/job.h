/*
 * One input on its way to its output, in stages, so that a group can take many files through each
 * stage together. A stage that returns false has reported why, and ends the job.
 */
#ifndef CLZIP_CLI_JOB_H
#define CLZIP_CLI_JOB_H

#include "cli/input.h"
#include "cli/session.h"
#include "cli/sync.h"

/* One thread at a time works on a job; the end of a parallel loop hands it over. */
struct job {
    struct input input;
    bool in_place;  /* else the result, if any, goes to the sink */
    char *out_path; /* if in place; also the name that -l shows */
    bool replace;
    bool replace_index;
    bool may_ask;                /* runs on the main thread, with its messages shown at once */
    bool keep_input;             /* it holds something that the output lacks */
    bool done;                   /* the output is complete */
    struct temporary *unsettled; /* the output, for as long as a signal would take it back */

    uint64_t in_bytes;
    uint64_t out_bytes;
    uint64_t framing_bytes;
    uint32_t check;
    struct timespec mtime; /* for the output */
};

/* Opens the input and claims the output's name. Returns a descriptor for input_close, or -1. */
int job_open(struct job *job, struct session *session);

/* What a gzip header should hold for an open job; NULL and 0 for nothing. */
const char *job_header_name(const struct job *job, const struct options *options);
uint32_t job_header_time(const struct job *job, const struct options *options);

/* Checks that the input has stayed the same, now that it has been read. */
bool job_check_input(const struct job *job, const struct session *session, int in_fd);

/* Opens a job and takes it to a complete output, through `ctx`. */
void job_convert(struct job *job, struct session *session, clzip_context *ctx,
                 struct sync_plan *plan);

/* Writes a result that is in memory as the job's output. */
void job_store(struct job *job, struct session *session, const void *data, size_t size,
               struct sync_plan *plan);

/* Removes the input of a job that is done, given what sync_finish returned. */
void job_settle(struct job *job, const struct options *options, int sync_error);

/* Tells of a settled job, on the main thread, and frees what it holds. */
void job_close(struct job *job, struct session *session);

/* All of the stages, for one file by itself. */
void job_run(struct job *job, struct session *session);

#endif

/*
 * Many files taken through the stages of a job together, on several threads, with their messages
 * shown in order afterwards. No file of a group may be another's input or output.
 */
#ifndef CLZIP_CLI_GROUP_H
#define CLZIP_CLI_GROUP_H

#include "cli/job.h"

struct group_member {
    struct job job;
    size_t size; /* of the input, when it was surveyed */

    /* The rest starts as zeros and belongs to the group. */
    char *transcript;
    size_t in_offset;
    clzip_item *item; /* NULL unless the input has been loaded */
    bool put_off;     /* did not have the size that was surveyed, so runs by itself */
};

/* Buffers and contexts that one group leaves for the next. Starts as zeros. */
struct group_store {
    uint8_t *in;
    size_t in_capacity;
    uint8_t *out;
    size_t out_capacity;
    clzip_context **contexts;
    unsigned context_count;
};

/* Runs and closes every job. */
void group_run(struct session *session, struct group_store *store, struct group_member *members,
               size_t count);

#endif

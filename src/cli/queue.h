/* The inputs that wait their turn. The outcome is that of taking them one by one, in order. */
#ifndef CLZIP_CLI_QUEUE_H
#define CLZIP_CLI_QUEUE_H

#include "cli/group.h"

/* Starts as zeros but for the session. For the main thread only. */
struct queue {
    struct session *session;
    struct group_store store;
    struct queue_entry *entries;
    size_t count;
    size_t capacity;
};

/* Takes over the allocated path of `input`. May work off the queue to make room. */
void queue_add(struct queue *queue, struct input input);

/* Works off all that has been added. */
void queue_drain(struct queue *queue);

#endif

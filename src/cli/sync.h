/*
 * Getting outputs onto the disk before their inputs go. A few files are synced one by one. Many
 * are synced together, with one call for each file system, which costs about as much as one file.
 */
#ifndef CLZIP_CLI_SYNC_H
#define CLZIP_CLI_SYNC_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "cli/options.h"

struct sync_volume {
    dev_t device;
    int fd;
};

struct sync_plan {
    enum { SYNC_NEVER, SYNC_EACH, SYNC_TOGETHER } when;
    pthread_mutex_t lock; /* for the next two, to which each writing thread adds */
    struct sync_volume *volumes;
    size_t volume_count;
};

/* Plans for this many outputs. Every plan ends with sync_finish. */
void sync_start(struct sync_plan *plan, const struct options *options, size_t file_count);

/* These return 0 or an errno. Call the first before a file gets its name, and the second after. */
int sync_file(struct sync_plan *plan, int fd);
int sync_directory(const struct sync_plan *plan, const char *directory);

/* Syncs what was put off. Only if this gives 0 are the outputs safe. */
int sync_finish(struct sync_plan *plan);

#endif

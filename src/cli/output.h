/*
 * An output file that has its name only once it is complete. Functions that return a bool have
 * reported the cause when they return false.
 */
#ifndef CLZIP_CLI_OUTPUT_H
#define CLZIP_CLI_OUTPUT_H

#include <stdbool.h>
#include <sys/stat.h>

#include "cli/options.h"
#include "cli/sync.h"

struct output {
    int fd;
    char *directory;
    struct temporary *temporary; /* NULL while the file has no name at all */
};

/* Whether the user can be asked before a file is overwritten. */
bool output_can_ask(const struct options *options);

/*
 * Decides whether `path` may be written, asking if `may_ask`, and sets *replace if that means
 * overwriting a file.
 */
bool output_claim(const struct options *options, const char *path, bool may_ask, bool *replace);

/* Starts a file in the directory of `path`. If `private`, only its owner can read it for now. */
bool output_create(struct output *output, const char *path, bool private);

/* Writes all of a buffer to any descriptor. */
bool output_write(int fd, const char *path, const void *data, size_t size);

/* Gives the file the owner, mode and times in `source`, as far as it may. Comes after writing. */
void output_set_attributes(const struct output *output, const char *path,
                           const struct stat *source);

/* Syncs, names and closes the file; or, on failure, leaves nothing of it. */
bool output_publish(struct output *output, const char *path, bool replace, struct sync_plan *plan);

/* Closes the file and leaves nothing of it. */
void output_discard(struct output *output);

#endif

/* The destination that inputs share when they are not worked on in place: stdout, or -o's file. */
#ifndef CLZIP_CLI_SINK_H
#define CLZIP_CLI_SINK_H

#include "cli/options.h"
#include "cli/output.h"

struct sink {
    int fd;
    const char *name;
    struct stat info;
    bool used; /* a job has written all of its output here; for the main thread only */

    /* The rest is for a file that -o creates, as opposed to a device or pipe that it opens. */
    char *path; /* NULL if there is none; symbolic links are resolved */
    struct output output;
    bool replace;
    bool replace_index;
    struct stat replaced;
    bool has_source;
    struct stat source; /* of the only input, whose attributes the file gets */
};

/* Returns false after saying why the destination cannot be had. */
bool sink_open(struct sink *sink, const struct options *options);

/* Whether this file is the destination, or the one that it will replace. */
bool sink_is(const struct sink *sink, const struct stat *file);

/* Reports an error and returns true if compressed data would go to a terminal without -f. */
bool sink_refuses_terminal(const struct sink *sink, const struct options *options);

/* Keeps or drops a file that -o has created. Under --index, writes that of the context too. */
void sink_close(struct sink *sink, const struct options *options, const clzip_context *ctx,
                bool keep);

#endif

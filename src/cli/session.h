/* What one run of the program shares among its files, and the library contexts that it works in. */
#ifndef CLZIP_CLI_SESSION_H
#define CLZIP_CLI_SESSION_H

#include <stdatomic.h>

#include "cli/options.h"
#include "cli/sink.h"
#include "clzip.h"

/* The main thread writes all fields but `stopped`, and only while no other thread works on files.
 */
struct session {
    const struct options *options;
    struct sink sink;
    clzip_context *ctx;
    unsigned threads;      /* for work on files; within the limit on descriptors */
    uint64_t memory_bytes; /* --memory or its default; 0 for no cap */
    size_t group_bytes;    /* the most input that is held in memory for one batch */
    atomic_bool stopped; /* set by any thread, on a failure that every later file would meet too */
};

/* Sets up everything but the sink, or exits. */
void session_start(struct session *session, const struct options *options);

/* A context with the session's options, and its share of the resources if `sharers` work at once.
 */
clzip_context *session_new_context(const struct session *session, unsigned sharers);

/* How many contexts can decompress at once. */
unsigned session_most_sharers(const struct session *session);

/* Reports the failure of a call on `ctx`, while errno is as that call left it. */
void session_report(struct session *session, const clzip_context *ctx, clzip_status status,
                    const char *in_name, const char *out_name);

#endif

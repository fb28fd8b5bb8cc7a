/* The one library call that turns a job's input descriptor into its output. */
#ifndef CLZIP_CLI_CODEC_H
#define CLZIP_CLI_CODEC_H

#include "cli/job.h"

/* Records the sizes in the job. Returns whether the output is complete; if not, it has said why. */
bool codec_run(struct job *job, struct session *session, clzip_context *ctx, int in_fd, int out_fd);

/* The bytes of one header and one trailer, for a stream that the session's context would write. */
uint64_t codec_framing_bytes(const struct options *options, const char *header_name);

#endif

/* What the one-shot calls and the encoder share. */
#ifndef CLZ_API_COMPRESS_H
#define CLZ_API_COMPRESS_H

#include "api/context.h"
#include "pipeline/pipeline.h"

/* The stream that the options ask for. It borrows from the context. */
struct clz_stream clz_stream_of(const clzip_context *ctx);

/* Gives CLZIP_ERROR_ARGUMENT, with its text, if the options contradict each other. */
clzip_status clz_check_stream(clzip_context *ctx);

#endif

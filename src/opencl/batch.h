/* A batch as a device sees it: a table of chunks over one buffer. Free of OpenCL types. */
#ifndef CLZ_OPENCL_BATCH_H
#define CLZ_OPENCL_BATCH_H

#include <stddef.h>

#include "lz77/parse.h"

/* The history is the bytes just before `offset`, often the chunk before. No alignment is needed. */
struct clz_span {
    uint32_t offset;
    uint32_t length; /* may be 0 */
    uint32_t history;
};

/*
 * What a chunk takes of a batch's capacity. A batch fits a slot if its weights add up to no more
 * than the capacity, and its last chunk ends within that many bytes.
 */
static inline size_t clz_span_weight(size_t length, size_t history)
{
    return ((length + history) / CLZ_TILE + 1) * CLZ_TILE;
}

/* Device time of one batch. */
struct clz_batch_times {
    uint64_t upload_ns, link_ns, match_ns, parse_ns, download_ns;
    uint64_t longest_launch_ns;
};

enum clz_batch_state { CLZ_BATCH_RUNNING, CLZ_BATCH_DONE, CLZ_BATCH_FAILED };

#endif

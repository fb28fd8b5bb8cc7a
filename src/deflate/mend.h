/* Whole matches for a long repeat that a shallow search found only in parts. */
#ifndef CLZ_MEND_H
#define CLZ_MEND_H

#include <stdbool.h>

#include "deflate/code.h"
#include "lz77/parse.h"

/* To a token, at least. The host has no time to go over other blocks. */
enum { CLZ_MENDED_BYTES = 8 };

struct clz_mended {
    struct clz_block block;
    uint32_t tokens[CLZ_CHUNK_BYTES / CLZ_MENDED_BYTES];
};

/*
 * Takes one block, as `input` with its history, and its tokens, whose reach is checked. If longer
 * matches take fewer bits than `code`, fills `mended`, replaces `code` and returns true.
 */
bool clz_mend(struct clz_input input, const struct clz_block *block, const uint32_t *tokens,
              struct clz_effort effort, struct clz_code *code, struct clz_mended *mended);

#endif

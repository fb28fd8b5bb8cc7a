/* Better tokens for a block that has very few. */
#ifndef CLZ_REPARSE_H
#define CLZ_REPARSE_H

#include <stdbool.h>

#include "deflate/code.h"
#include "lz77/parse.h"

enum { CLZ_REPARSED_TOKENS = 512 };

struct clz_reparsed {
    struct clz_block block;
    uint32_t tokens[CLZ_REPARSED_TOKENS];
};

/* Whether a chunk has so few tokens that each matters, and the level has the time for them. */
bool clz_reparses(const struct clz_level *level, const struct clz_parse *parse, uint32_t length);

/*
 * Takes one block of such a chunk, as `input` with its history, and its checked tokens. If other
 * tokens take fewer bits than `code`, fills `better`, replaces `code` and returns true.
 */
bool clz_reparse(struct clz_input input, const struct clz_block *block, const uint32_t *tokens,
                 struct clz_effort effort, struct clz_code *code, struct clz_reparsed *better);

#endif

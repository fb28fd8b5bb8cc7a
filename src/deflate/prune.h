/* Whether a block is smaller without its rarest distances. */
#ifndef CLZ_PRUNE_H
#define CLZ_PRUNE_H

#include "deflate/pack.h"
#include "lz77/parse.h"

enum { CLZ_MOST_STRAYS = 256, CLZ_STAND_INS = 1024 };

/* The spans are the old tokens between the strays, and the stand-ins for each stray. */
struct clz_pruned {
    struct clz_block block;
    struct clz_token_span spans[2 * CLZ_MOST_STRAYS + 1];
    uint32_t stand_ins[CLZ_STAND_INS];
};

/*
 * Takes one block, as `input` with its history, and its tokens, whose reach is checked. If it takes
 * fewer bits than `code` without some matches, fills `pruned`, replaces `code` and returns true.
 */
bool clz_prune(struct clz_input input, const struct clz_block *block, const uint32_t *tokens,
               struct clz_effort effort, struct clz_code *code, struct clz_pruned *pruned);

#endif

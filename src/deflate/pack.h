/* Writes a block's tokens in its code. This is the host's hottest loop. */
#ifndef CLZ_PACK_H
#define CLZ_PACK_H

#include "deflate/code.h"

/* Some of a block's tokens. */
struct clz_token_span {
    const uint32_t *tokens;
    uint32_t count;
};

/*
 * Writes the spans, which add up to its tokens, or without any the block's bytes as literals, then
 * the end of the block. Returns false if a token is malformed or has no code, if they do not cover
 * the block's bytes, or once the output has passed `limit`, which it may do by CLZ_ENCODE_SLACK.
 */
bool clz_pack(struct clz_bits *bits, const uint8_t *limit, const struct clz_code *code,
              const struct clz_block *block, const struct clz_token_span *spans,
              const uint8_t *bytes);

#endif

/* Better blocks for the same tokens, at the levels that ask for them. */
#ifndef CLZ_RECUT_H
#define CLZ_RECUT_H

#include <stdbool.h>

#include "lz77/parse.h"

/*
 * Hands `take` the new blocks of a chunk of `length` bytes, in order. The parse has passed
 * clz_check_parse. Returns false, perhaps after some blocks, if a token is malformed or the counts
 * are not those of the tokens.
 */
bool clz_recut(const struct clz_parse *parse, uint32_t length,
               void (*take)(void *user, const struct clz_block *block), void *user);

#endif

/* Better blocks for the same tokens. */
#ifndef CLZ_RECUT_H
#define CLZ_RECUT_H

#include <stdbool.h>

#include "lz77/parse.h"

/* Whether a chunk of `length` bytes shrinks so far that its headers are much of what is left. */
bool clz_has_few_tokens(const struct clz_parse *parse, uint32_t length);

/* Whether a chunk and its history do not fill a window. A header is a large part of it. */
bool clz_is_tiny(struct clz_input input);

/*
 * Whether the level asks for them, or the chunk has few cuts and is quick to go over, or it is to
 * be parsed again, for which clz_recut checks its tokens.
 */
bool clz_recuts(const struct clz_level *level, const struct clz_parse *parse,
                struct clz_input input);

/*
 * Hands `take` the new blocks of a chunk of `length` bytes, in order. The parse has passed
 * clz_check_parse. Returns false, perhaps after some blocks, if a token is malformed or the counts
 * are not those of the tokens. Only a level that asks for them has blocks divided.
 */
bool clz_recut(const struct clz_level *level, const struct clz_parse *parse, uint32_t length,
               void (*take)(void *user, const struct clz_block *block), void *user);

#endif

/* The check that every parse passes before it is encoded. */
#ifndef CLZ_CHECK_H
#define CLZ_CHECK_H

#include <stdbool.h>

#include "lz77/parse.h"

/* Whether the blocks cover the chunk exactly, with sound counts and matches in reach. */
bool clz_check_parse(struct clz_input input, const struct clz_parse *parse);

/*
 * Whether a block's tokens are well formed and cover it, for those that no packer has seen. Even if
 * nothing is written from them, a device that gets them wrong is not to be trusted with others.
 */
bool clz_check_form(const struct clz_block *block, const uint32_t *tokens);

#endif

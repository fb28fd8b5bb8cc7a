/* Whether a block is smaller without its matches. */
#ifndef CLZ_PLAIN_H
#define CLZ_PLAIN_H

#include <stdbool.h>

#include "cl/types.h"

/*
 * Fills `plain` with the block's `data` as literals alone. Returns false at once if that is
 * unlikely to take noticeably fewer than `bits`.
 */
bool clz_make_plain(const struct clz_block *block, const uint8_t *data, uint32_t bits,
                    struct clz_block *plain);

#endif

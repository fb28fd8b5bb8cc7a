#ifndef CLZ_REFIT_H
#define CLZ_REFIT_H

#include "deflate/header.h"

/*
 * Replaces the lengths of a complete code, in which every symbol with a count has one, with near
 * ones of which the same holds. It picks those for which the symbols and the header cost the least
 * together, and adds their items to `header`. An item's price includes its repeat bits.
 */
void clz_refit(const uint32_t *count, uint32_t symbols, const uint32_t *item_price, uint8_t *length,
               struct clz_header *header);

/* The unit of those prices, none of which may be over 24 bits. */
enum { CLZ_REFIT_BIT = 4 };

#endif

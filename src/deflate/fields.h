/* The symbols of tokens, for the parts of the host that change a block's tokens or its ends. */
#ifndef CLZ_FIELDS_H
#define CLZ_FIELDS_H

#include "cl/types.h"

/* Stands for the lack of a second literal. Deflate does not use it. */
enum { CLZ_NO_SYMBOL = CLZ_FIRST_DISTANCE + CLZ_DISTANCE_SYMBOLS };

struct clz_field {
    uint16_t symbol, bytes;
};

/* What each value of a token's fields stands for, so that the loops over tokens have no branch. */
struct clz_fields {
    struct clz_field first[CLZ_FIELD_MASK + 1], second[CLZ_ALONE + 1];
};

const struct clz_fields *clz_fields(void);

/* Adds well-formed tokens to a block's counts and sizes. */
void clz_add_tokens(struct clz_block *block, const uint32_t *tokens, uint32_t count);

#endif

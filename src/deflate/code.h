/* A block's code: the cheapest of the fixed code and dynamic ones, with its header. */
#ifndef CLZ_CODE_H
#define CLZ_CODE_H

#include "cl/types.h"
#include "deflate/bits.h"

enum { CLZ_PRECODE_SYMBOLS = 19 };

struct clz_code {
    bool fixed;
    uint32_t bits; /* of the whole block: header, symbols, extra bits and end */
    uint8_t length[CLZ_SYMBOLS];

    /* A dynamic header (RFC 1951, 3.2.7). */
    uint32_t litlens, distances, precodes, items;
    uint8_t precode_length[CLZ_PRECODE_SYMBOLS];
    uint16_t item[CLZ_SYMBOLS]; /* a precode symbol, and above its low byte a repeat count */
};

/* `count` lacks the end of the block. Up to `smoothings` codes with cheaper headers are tried too.
 */
void clz_choose_code(const uint32_t *count, uint32_t smoothings, struct clz_code *code);

void clz_put_header(struct clz_bits *bits, const struct clz_code *code, bool final);

#endif

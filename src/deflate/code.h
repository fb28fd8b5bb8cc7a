/* A block's code: the cheapest of the fixed code and dynamic ones, with its header. */
#ifndef CLZ_CODE_H
#define CLZ_CODE_H

#include "cl/rules.h"
#include "deflate/header.h"

struct clz_code {
    bool fixed;
    uint32_t bits; /* of the whole block: header, symbols, extra bits and end */
    uint8_t length[CLZ_SYMBOLS];
    struct clz_header header; /* unless fixed */
};

/* What one more use of a symbol costs in a code's lengths, with a guess for one that it lacks. */
static inline uint32_t clz_symbol_bits(const uint8_t *length, uint32_t symbol)
{
    enum { UNUSED_BITS = 12 };
    return (length[symbol] ? length[symbol] : UNUSED_BITS) + clz_extra_bits(symbol);
}

static inline uint32_t clz_match_bits(const uint8_t *code_length, uint32_t length,
                                      uint32_t distance)
{
    return clz_symbol_bits(code_length, clz_length_symbol(length)) +
           clz_symbol_bits(code_length, clz_distance_index(clz_match_token(length, distance)));
}

/* How many codes with cheaper headers are tried beside Huffman's, the quick and the thorough. */
struct clz_effort {
    uint32_t smoothings, refits;
};

enum { CLZ_MOST_SMOOTHINGS = 5, CLZ_MOST_REFITS = 4 };

/* `count` lacks the end of the block. */
void clz_choose_code(const uint32_t *count, struct clz_effort effort, struct clz_code *code);

/* Replaces `code`, and returns true, if the code for `count` takes fewer bits. */
bool clz_improve_code(const uint32_t *count, struct clz_effort effort, struct clz_code *code);

void clz_put_header(struct clz_bits *bits, const struct clz_code *code, bool final);

#endif

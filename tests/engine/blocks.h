/* A strict reader of deflate blocks, written from RFC 1951 alone, that reports how each is coded.
 */
#ifndef CLZIP_TESTS_BLOCKS_H
#define CLZIP_TESTS_BLOCKS_H

#include <stdbool.h>

#include "cl/types.h"
#include "support.h"

enum block_type { STORED, FIXED, DYNAMIC, BLOCK_TYPES };
enum { PRECODE_SYMBOLS = 19, LONGEST_CODE = 15, LONGEST_PRECODE = 7, MOST_STORED = 65535 };

extern const uint8_t precode_order[PRECODE_SYMBOLS];

/* Symbols are numbered as in a clz_block's counts. A base is the least length or distance. */
unsigned symbol_extra_bits(unsigned symbol);
unsigned symbol_base(unsigned symbol);
unsigned fixed_length(unsigned symbol);

struct block {
    enum block_type type;
    bool final;
    size_t first_bit, bits, bytes;
    uint8_t length[CLZ_SYMBOLS];
    uint32_t count[CLZ_SYMBOLS]; /* with the end of the block */
    uint8_t precode_length[PRECODE_SYMBOLS];
    uint32_t precode_count[PRECODE_SYMBOLS];
};

struct reader {
    const char *what; /* names the case in a failure */
    const uint8_t *in;
    size_t in_size, bit;
    uint8_t *out; /* starts with the history, which `out_size` counts */
    size_t out_size, out_capacity;
};

/*
 * Decodes the next block. Fails the test on invalid deflate, and on a dynamic block that only some
 * decoders take: one with an incomplete code, or with more than 286 or 30 codes declared.
 */
void read_block(struct reader *reader, struct block *block);

#endif

/* What either engine is given for one chunk, and what it returns. */
#ifndef CLZ_PARSE_H
#define CLZ_PARSE_H

#include "cl/types.h"

/* data[-history .. length) is readable, and nothing outside it is touched. */
struct clz_input {
    const uint8_t *data;
    uint32_t length;  /* up to CLZ_CHUNK_BYTES */
    uint32_t history; /* up to CLZ_WINDOW */
};

/* The blocks of a chunk in order, and their tokens back to back. The engine owns the memory. */
struct clz_parse {
    const struct clz_block *blocks;
    const uint32_t *tokens;
    uint32_t block_count;
    uint32_t token_count;
};

#endif

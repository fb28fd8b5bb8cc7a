/* Builds data for a known parse: token by token, together with that parse, or block by block. */
#ifndef CLZIP_TESTS_CRAFT_H
#define CLZIP_TESTS_CRAFT_H

#include "lz77/parse.h"

struct craft {
    struct clz_input input;
    struct clz_parse parse;
    uint8_t text[CLZ_WINDOW + CLZ_CHUNK_BYTES];
    uint32_t tokens[CLZ_CHUNK_BYTES];
    struct clz_block blocks[CLZ_MAX_PIECES];
};

/* An empty chunk after `history` bytes of noise, with its first block open. There is one craft,
 * which each call starts afresh. */
struct craft *craft_start(uint32_t history);

void craft_next_block(struct craft *craft);

/* `second` may be CLZ_ALONE. */
void craft_literals(struct craft *craft, uint32_t first, uint32_t second);

/* A match may reach before the history, into more noise. */
void craft_match(struct craft *craft, uint32_t length, uint32_t distance);

/* A whole chunk of noise in four letters, which change with every piece. The caller frees it. */
uint8_t *craft_changing_letters(void);

#endif

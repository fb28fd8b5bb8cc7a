/* Better lengths for matches that follow each other. */
#ifndef CLZ_SEAMS_H
#define CLZ_SEAMS_H

#include <stdbool.h>

#include "deflate/code.h"
#include "lz77/parse.h"

enum {
    CLZ_SEAMED_BYTES = 8, /* to a token, at least; other blocks gain too little for the time */
    CLZ_SEAMED_TOKENS = CLZ_CHUNK_BYTES / CLZ_SEAMED_BYTES,
    CLZ_SEAM_RUN = 128, /* tokens, after which a seam stays where it is */
    CLZ_SEAM_PLACES = 32,
};

/* The end of a match that starts or ends at a seam that can move. */
struct clz_seam {
    uint16_t token;
    int16_t length; /* of the match, if this seam and the one before are at their first places */
    uint8_t places;
    uint8_t place; /* the one chosen */
};

struct clz_seams {
    struct clz_block block;
    uint32_t tokens[CLZ_SEAMED_TOKENS];
    /* The rest is scratch. */
    struct clz_seam seam[CLZ_SEAMED_TOKENS];
    int32_t offers[CLZ_SEAM_RUN][CLZ_SEAM_PLACES];
};

/*
 * Takes one block, as `input` with its history, and its checked tokens. If it takes fewer bits than
 * `code` with other seams, fills the block and tokens of `moved`, replaces `code` and returns true.
 */
bool clz_move_seams(struct clz_input input, const struct clz_block *block, const uint32_t *tokens,
                    struct clz_effort effort, struct clz_code *code, struct clz_seams *moved);

#endif

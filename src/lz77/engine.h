/* The C engine's state, and its stages. Each stage has a twin of the same name in cl/. */
#ifndef CLZ_ENGINE_H
#define CLZ_ENGINE_H

#include "cl/audition.h"
#include "cl/chains.h"
#include "cl/passes.h"
#include "cl/pitches.h"
#include "cl/strides.h"
#include "lz77/lz77.h"
#include "lz77/machine.h"

enum {
    CLZ_TEXT_BYTES = CLZ_WINDOW + CLZ_CHUNK_BYTES,
    CLZ_TEXT_PADDING = 64, /* zeros after the chunk, for loads that overrun it */
    CLZ_TOKEN_PADDING = 8, /* for stores that overrun the last token */
};

#define CLZ_UNSEARCHED UINT32_MAX

/* A parse, still with the tokens of blocks that have no match. */
struct clz_lz77_draft {
    uint32_t block_count, token_count;
    struct clz_block blocks[CLZ_MAX_PIECES];
    struct clz_extent extents[CLZ_MAX_PIECES];
    uint32_t tokens[CLZ_MAX_TOKENS(CLZ_CHUNK_BYTES) + CLZ_TOKEN_PADDING];
};

/* Positions count from the chunk's start, so those of the history are negative. */
struct clz_lz77 {
    const struct clz_level *level;
    struct clz_chains chains;
    struct clz_tactics tactics;
    struct clz_plan plan;
    uint32_t kind, long_key, stride, pitches[CLZ_PITCHES];
    uint32_t scale; /* of the parse under way: CLZ_SKETCH_SCALE for a sketch, or 1 */
    uint32_t length;
    uint32_t history;
    uint32_t linked;   /* positions linked so far, those of the history included */
    uint32_t prepared; /* the end of the tiles probed so far */

    uint8_t text[CLZ_TEXT_BYTES + CLZ_TEXT_PADDING];
    uint16_t head[CLZ_MAX_KEYS][1 << CLZ_HASH_BITS];
    uint16_t prev[CLZ_MAX_KEYS][CLZ_TEXT_BYTES];
    bool searched[CLZ_CHUNK_BYTES / CLZ_TILE]; /* the probe's verdict on each tile */

    /* An audition walks its tiles several times. Tuned, it searches each position once. */
    bool remembers;                 /* the walk that is due is of the tiles in `memory` */
    uint32_t memory[CLZ_AUDITION];  /* the longest match, 0, or CLZ_UNSEARCHED */
    uint32_t practice[CLZ_SYMBOLS]; /* the counts of the best trial so far */

    struct clz_lz77_draft draft;
    struct clz_piece pieces[CLZ_MAX_PIECES + 1]; /* the one after the last has no counts */
    uint32_t counts_before[CLZ_MAX_PIECES + 1][CLZ_SYMBOLS];

    /* Only for levels with passes, and only in searched tiles. */
    uint32_t (*matches)[CLZ_KEPT]; /* longest first */
    uint32_t *choices;             /* a match, or 0 for a literal */
    struct clz_lz77_draft *best;   /* of the trials so far */
    uint32_t best_bits;
    uint8_t marks[CLZ_TILE / CLZ_SKIM_ROW]; /* a bit for each position to search, in one tile */
};

static inline const uint8_t *clz_text(const struct clz_lz77 *engine)
{
    return engine->text + CLZ_WINDOW;
}

/* The distance to the nearest earlier position with the same hash; CLZ_WINDOW or more for none. */
static inline const uint16_t *clz_prev(const struct clz_lz77 *engine, uint32_t key)
{
    return engine->prev[key] + CLZ_WINDOW;
}

static inline uint32_t clz_piece_count(const struct clz_lz77 *engine)
{
    return (engine->length + CLZ_PIECE - 1) / CLZ_PIECE;
}

/* For a chunk that is not empty. */
struct clz_character clz_choose_kind(struct clz_input input);

/* Fills CLZ_PITCHES of them. */
void clz_choose_pitches(struct clz_input input, struct clz_character character, uint32_t *pitches);

/* Sets `kind`, `chains`, `plan`, and what follows from them. */
void clz_choose_chains(struct clz_lz77 *engine);

/* Fills `prev` up to a longest match past position `end`, going on from the last call. */
void clz_link(struct clz_lz77 *engine, uint32_t end);

/* Its tuned part, for keys of up to 8 bytes. Returns how many of `count` positions it linked. */
uint32_t clz_link_rows(const uint8_t *text, uint16_t *head, uint16_t *prev, uint32_t count,
                       uint32_t key_bytes);

/* Whether the linked tile at `start` is worth searching. */
bool clz_probe(const struct clz_lz77 *engine, uint32_t start);

/* Fills `marks` for a linked tile: with all of its positions, unless the chunk is skimmed. */
void clz_mark_tile(struct clz_lz77 *engine, uint32_t start, uint32_t end);

/* Fills the `matches` of the marked positions. clz_sweep_tile is its tuned form. */
void clz_match_tile(struct clz_lz77 *engine, uint32_t start, uint32_t end);
void clz_sweep_tile(struct clz_lz77 *engine, uint32_t start, uint32_t end);

/* Fills those of the others. */
void clz_inherit(struct clz_lz77 *engine, uint32_t start, uint32_t end);

/* Lengthens the `matches` of a tile by those that the search found only further in. */
void clz_stretch(struct clz_lz77 *engine, uint32_t start, uint32_t end);

/*
 * Both fill `tokens` and `pieces`: by the lazy rule, and by following `choices`. The lazy walk
 * links, probes and matches each tile when it first comes to it, so that it finds the results in
 * the cache. A trial or a sketch leaves other tiles' pieces be.
 */
void clz_walk_lazily(struct clz_lz77 *engine, struct clz_taste taste, struct clz_audition due);
void clz_walk_choices(struct clz_lz77 *engine);

/* Walks the whole chunk lazily, after an audition if its kind has several moods. */
void clz_walk_in_best_mood(struct clz_lz77 *engine);

/* Fills the blocks from the `pieces` of one parse. After a sketch, only their counts hold. */
void clz_split(struct clz_lz77 *engine, uint32_t pass);

/* Fills code_bits[CLZ_SYMBOLS] with the lengths of the block's Huffman code. */
void clz_code_block(const struct clz_block *block, uint8_t *code_bits);

/* Fills price[CLZ_SYMBOLS] for a pass. */
void clz_price_block(const struct clz_lz77 *engine, uint32_t pass, const struct clz_block *block,
                     uint32_t *price);

/* About how many bits a block takes in the better of the fixed code and its own. */
uint32_t clz_weigh_block(const struct clz_block *block);

/* Puts a trial's parse aside if it is the best so far, and otherwise brings that one back. */
void clz_judge(struct clz_lz77 *engine, uint32_t pass);

/* Fills `choices` in the tiles to parse: the cheapest path under the present blocks' prices. */
void clz_path(struct clz_lz77 *engine, uint32_t pass);

#endif

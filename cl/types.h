/* Types and constants that the kernels and the host share. It is both C11 and OpenCL C 1.2. */
#ifndef CLZ_TYPES_H
#define CLZ_TYPES_H

#ifdef __OPENCL_VERSION__
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
#else
#include <stdint.h>
#endif

#define CLZ_WINDOW 32768
#define CLZ_CHUNK_BYTES 262144
#define CLZ_MIN_MATCH 3
#define CLZ_MAX_MATCH 258

/* A tile is searched or skipped as a whole, and the lazy parse learns new prices after each. */
#define CLZ_TILE 8192
/* Symbols are counted by the piece, and a block is a run of pieces. */
#define CLZ_PIECE 4096
#define CLZ_MAX_PIECES (CLZ_CHUNK_BYTES / CLZ_PIECE)
/* On a device, a work-item walks a row of this many positions. */
#define CLZ_WALK_ROW 32
/* A cheapest path is worked out for each segment alone, looking this far past its end. */
#define CLZ_SEGMENT 1024
#define CLZ_HORIZON 256
/* A sketch takes one tile in this many, and divides segments by as much. */
#define CLZ_SKETCH_SCALE 4
/* The cheapest path tries every length up to this one, and beyond it whole matches and a cut. */
#define CLZ_TRIED_LENGTHS 32
/*
 * Matches kept for each position at the levels that look for the cheapest path: the nearest and the
 * three longest, less those that are superseded (clz_supersedes). In runs of one number, many far
 * matches are each a little longer than the last.
 */
#define CLZ_KEPT 4
/* The longest of them is stretched backwards within rows of this many positions. */
#define CLZ_STRETCH_ROW 64
/* In a chunk that is skimmed, they are handed forwards within rows of this many. */
#define CLZ_SKIM_ROW 8

/* An offer is a path's cost above these bits, and its first step's length in them. */
#define CLZ_OFFER_BITS 9
#define CLZ_OFFER_MASK 511U

#define CLZ_HASH_BITS 14
#define CLZ_MAX_KEYS 4
/* A longer key is whole words, folded into one. */
#define CLZ_PLAIN_KEY 16
/* Links beyond its depth that the search for the longest match gets for its first long one. */
#define CLZ_LONG_STEPS 2
/* The search for the longest match leaps through runs of numbers or pixels up to this wide. */
#define CLZ_RUN_PERIOD 16
/* The search for several matches also weighs the keys inside the best, this many bytes apart. */
#define CLZ_KEY_STEP 16

/* Counts and prices have deflate's literal and length symbols first, then its distance symbols. */
#define CLZ_END_OF_BLOCK 256
#define CLZ_LITLEN_SYMBOLS 286
#define CLZ_FIRST_DISTANCE 288
#define CLZ_DISTANCE_SYMBOLS 30
#define CLZ_SYMBOLS 320

/* Items of a dynamic block's header, after those for the lengths 0 to 15 (RFC 1951, 3.2.7). */
#define CLZ_REPEAT_LAST 16
#define CLZ_FEW_ZEROS 17
#define CLZ_MANY_ZEROS 18

/* Prices are in sixteenths of a bit. */
#define CLZ_BIT 16

/*
 * A token is a match, two literals or one, laid out so that packing it takes two table look-ups
 * and no branch. Pairing also keeps the tokens to about one for every two bytes.
 *
 *   bits 0-8    a literal, or CLZ_MATCH + length - 3
 *   bits 9-17   a second literal, CLZ_ALONE, or CLZ_MATCH + the distance symbol
 *   bits 18-30  the distance's extra bits
 *
 * The search gives its matches as tokens too, with 0 for none. A device adds CLZ_CATCHES_UP to
 * those that also hold a byte earlier (clz_may_catch_up).
 */
#define CLZ_CATCHES_UP 0x80000000U
#define CLZ_MATCH 256
#define CLZ_ALONE (CLZ_MATCH + CLZ_DISTANCE_SYMBOLS)
#define CLZ_FIELD_BITS 9
#define CLZ_FIELD_MASK 511
#define CLZ_MAX_TOKENS(bytes) ((bytes) / 2 + (bytes) / CLZ_PIECE + 2)

/* The tokens that start in one piece. */
struct clz_piece {
    uint32_t start; /* the position of the first, or the chunk's length */
    uint32_t first_token;
    uint16_t count[CLZ_SYMBOLS];
};

/* A block without a match has no tokens: its literals are the input itself. */
struct clz_block {
    uint32_t bytes;
    uint32_t tokens;
    uint32_t count[CLZ_SYMBOLS]; /* without the end of the block */
};

/*
 * Kinds of chunk, by the byte values that they use and the width of their numbers. The fewer the
 * values, the cheaper a literal and the more crowded a short key's chain, so the longer the best
 * keys. A small chunk, such as a BGZF block or a short file, is searched deeper, and a tiny one
 * needs all of its few matches.
 */
#define CLZ_BINARY 0
#define CLZ_TEXT 1
#define CLZ_NARROW 2        /* text of few values: tables and dumps */
#define CLZ_ROUND 3         /* narrow, but no text: small integers and rounded floats */
#define CLZ_EVEN 4          /* many values, about equally common: images, sound, base64 */
#define CLZ_SPARSE 5        /* mostly one value, and the rest no text */
#define CLZ_RECURRING 6     /* numbers that come back whole, such as readings to two decimals */
#define CLZ_SHORTS 7        /* numbers of 16 bits */
#define CLZ_NARROW_SHORTS 8 /* the same, and small */
#define CLZ_LONGS 9         /* numbers of 64 bits, each much like the one before; short runs */
#define CLZ_WORDS 10        /* numbers of 32 bits, and instructions of that size */
#define CLZ_DOUBLES 11      /* other numbers of 64 bits */
#define CLZ_RECORDS 12      /* narrow, but letters and not digits: JSON, FASTQ */
#define CLZ_TABLE 13        /* other text with many digits and separators: CSV, JSON */
#define CLZ_LIST 14         /* text whose short lines each repeat a name: links, macros */
#define CLZ_SMALL 15        /* added to one of the above */
#define CLZ_FEW 30          /* up to a dozen values */
#define CLZ_SCARCE 31       /* of which so few are common that every chain is walked to its depth */
#define CLZ_DIGITS 32       /* of which ten are the digits: counters repeat only a few at a time */
#define CLZ_THIN 33         /* a few values among zeros, so that even 32 bytes tell little */
#define CLZ_PADDED 34       /* narrow, repetitive, and mostly blanks or zeros */
#define CLZ_TINY_FEW 35     /* few values, and too few bytes for long keys to recur */
#define CLZ_TINY_TEXT 36    /* ASCII, and enough of it for a dynamic code */
#define CLZ_TINY_TABLE 37   /* or text of very few common values */
#define CLZ_TINY_LIST 38
#define CLZ_TINY 39 /* this and the rest may get the fixed code */
#define CLZ_TINY_SHORTS 40
#define CLZ_TINY_LONGS 41
#define CLZ_TINY_WORDS 42
#define CLZ_TINY_DOUBLES 43
#define CLZ_SCRAP 44 /* mostly does get it, so that learnt prices do not pay */
#define CLZ_KINDS 45

#define CLZ_BLOCK_WORDS (2 + CLZ_SYMBOLS)

/* The hash chains for one kind of chunk. */
struct clz_chains {
    uint32_t key_bytes[CLZ_MAX_KEYS]; /* rising, from 3; then 0 */
    uint32_t depth[CLZ_MAX_KEYS];     /* links followed in each key's chain */
    uint32_t moves_at, nice_length;   /* see clz_chains */
};

/* The rest of how a chunk is searched. */
struct clz_tactics {
    uint32_t keys;
    uint32_t deep_length, deep_steps, nearsighted; /* see struct clz_taste */
    uint32_t probes, leaps, skims;
};

/* The passes that one chunk makes. See cl/passes.h. */
struct clz_plan {
    uint32_t row;      /* of clz_plans */
    uint32_t passes;   /* all of them */
    uint32_t sketches; /* so many of the first */
    uint32_t horizon;  /* of those */
    uint32_t grain;    /* as the level's */
};

/* A row of the level table. */
struct clz_level {
    uint32_t keys; /* the most that a chunk has */
    struct clz_chains chains[CLZ_KINDS];
    /* In the key that very repetitive chunks add; then in monotonous ones. See clz_chains. */
    uint32_t long_depth[2];
    uint32_t deep_steps;  /* more links for a long match that starts at a surprise */
    uint32_t nice_length; /* a match this long ends the search in most chunks */
    uint32_t least_lazy;  /* a shorter match may yield to one that starts later, in any kind */
    uint32_t lazy_length; /* and up to this length, if that is to the kind's taste */
    uint32_t patience;    /* a price off the later match */
    uint32_t favour;      /* see struct clz_taste */
    uint32_t passes;      /* rounds of cheapest path after the lazy parse, that every kind makes */
    uint32_t skims;       /* 1: a chunk with a long key is searched only around its surprises */
    uint32_t judges;      /* 1: each kind has a plan of trials, and the best one is kept */
    uint32_t polishes;    /* 1: the host takes more trouble over a tiny chunk's cuts and codes */
    uint32_t recuts;      /* 1: the host moves the ends of any chunk's blocks to the best token */
    uint32_t refits;      /* tries at a code that suits its header too */
    uint32_t grain;       /* in a whole chunk, blocks start at multiples of this many pieces */
};

/* Work-items in a group of most kernels, and of the cheapest path. */
#define CLZ_GROUP 256
#define CLZ_PATH_GROUP 64
/* Where a whole hash table does not fit in local memory, two groups link half the hashes each. */
#define CLZ_LINK_PARTS(local_bytes) ((local_bytes) >= 41 * 1024 ? 1 : 2)

/* The most distances beside its stride at which a chunk repeats. See cl/pitches.h. */
#define CLZ_PITCHES 3

/* A row of a batch's chunk table. */
struct clz_chunk {
    uint32_t offset; /* in the input buffer */
    uint32_t length;
    uint32_t history;
    uint32_t work;     /* where its part of every work array starts, in positions; whole tiles */
    uint32_t kind;     /* set by the device, as is the rest */
    uint32_t long_key; /* see clz_long_key */
    uint32_t stride;   /* see clz_rhythm */
    uint32_t pitches[CLZ_PITCHES]; /* see clz_elect */
    struct clz_chains chains;
    struct clz_tactics tactics;
    struct clz_plan plan;
};

/* A block's pieces, and where its tokens start. */
struct clz_extent {
    uint32_t first_piece;
    uint32_t end_piece;
    uint32_t first_token;
};

/* A block of the best trial so far. The first of a chunk's also has its totals. */
struct clz_draft {
    uint32_t bits, blocks, tokens, kept_tokens;
    struct clz_extent extent;
    struct clz_block block;
};

/* Room for the tokens of chunks that take this many positions of the work arrays. */
#define CLZ_TOKEN_ROOM(work) ((work) / 16 * 9)

/* Where a chunk's blocks, followed by its tokens, are in a batch's result. */
struct clz_result {
    uint32_t offset_words;
    uint32_t blocks;
    uint32_t tokens;
    uint32_t passes_left; /* of its plan; the rest is final only at 0 */
};

#endif

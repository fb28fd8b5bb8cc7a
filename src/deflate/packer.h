/*
 * What the plain, the tuned and the wide packer share. Tokens come from a device, so every value of
 * a field has an entry, and each packer checks the tokens with the entries that it has looked up.
 */
#ifndef CLZ_PACKER_H
#define CLZ_PACKER_H

#include "cl/rules.h"
#include "deflate/bits.h"

/*
 * The entry for a value of a token's first or second field:
 *
 *   bits 0-5    how many bits the field writes, extra bits included
 *   bit 6       it belongs in a match; a token's two entries must agree in this
 *   bit 7       it has no code
 *   bits 8-     first field: the bits to write
 *   bits 8-13   second field: the length of its code
 *   bits 14-15  second field: the bytes that its token covers at least
 *   bits 16-    second field: its code
 */
enum { CLZ_ENTRY_SIZE = 63, CLZ_ENTRY_MATCH = 64, CLZ_ENTRY_NO_CODE = 128 };

/* These serve for one token and for a vector of them. The tail is the second field's bits. */
#define CLZ_TAIL(token, second)                                                                    \
    ((second) >> 16 | (token) >> 2 * CLZ_FIELD_BITS << ((second) >> 8 & CLZ_ENTRY_SIZE))
#define CLZ_TOKEN_SIZE(first, second) (((first) + (second)) & CLZ_ENTRY_SIZE)
/* `WIDEN` takes 32-bit values, or half of a vector of them, to 64 bits. */
#define CLZ_TOKEN_BITS(WIDEN, first, tail)                                                         \
    (WIDEN((first) >> 8) | WIDEN(tail) << WIDEN((first)&CLZ_ENTRY_SIZE))
#define CLZ_TOKEN_BYTES(token, second) (((second) >> 14 & 3) + (-((token) >> 8 & 1) & (token)&255))
#define CLZ_FAULTS(first, second, tail)                                                            \
    ((((first) | (second)) & CLZ_ENTRY_NO_CODE) | (((first) + (second)) & CLZ_ENTRY_MATCH) |       \
     (tail) >> ((second)&CLZ_ENTRY_SIZE))

/* Tokens between two looks at the output's limit. Each takes at most six bytes. */
enum { CLZ_PACK_STRIDE = 256 };

/* A device's tokens are in no cache, so the packers ask for them this many ahead. */
enum { CLZ_PACK_AHEAD = 512 };

struct clz_packer {
    uint32_t first[CLZ_FIELD_MASK + 1];
    uint32_t second[CLZ_FIELD_MASK + 1];
    struct clz_bits bits;
    uint32_t faults; /* not 0 once a token was malformed or had no code */
    uint32_t bytes;  /* that the tokens cover */
};

/* Each packs as many of up to CLZ_PACK_STRIDE tokens as fill its vectors, and returns how many. */
uint32_t clz_pack_tuned(struct clz_packer *packer, const uint32_t *tokens, uint32_t count);
uint32_t clz_pack_wide(struct clz_packer *packer, const uint32_t *tokens, uint32_t count);

/* The same for a block without tokens. Its caller counts the bytes. */
uint32_t clz_pack_wide_literals(struct clz_packer *packer, const uint8_t *bytes, uint32_t count);

#endif

/*
 * Packing with AVX-512, sixteen tokens or pairs of literals at a time, joined in pairs.
 *
 * Eight puts are made at once. A running sum of their sizes says at which bit of a byte each
 * starts. Shifted there, a lane is some whole bytes and a rest, which goes into the lane after it.
 * One instruction then squeezes the whole bytes together.
 */
#include "deflate/packer.h"
#include "deflate/wide.h"

#ifdef CLZ_WIDE

enum { TOKENS = sizeof(clz_words) / sizeof(uint32_t) };

#define EVEN(words) ((clz_longs)(words)&UINT32_MAX)
#define ODD(words) ((clz_longs)(words) >> 32)
#define LANES ((clz_longs){0, 1, 2, 3, 4, 5, 6, 7})
#define NONE ((clz_longs){0})

struct writer {
    uint8_t *next;
    clz_longs pending; /* in its last lane */
    clz_longs count;   /* of pending bits, in every lane */
};

/* Moves lanes up by `steps`, and fills the first ones with the last of `before`. */
CLZ_WIDE CLZ_INLINE clz_longs move_up(clz_longs before, clz_longs values, uint64_t steps)
{
    return clz_wide_pick(before, values, LANES + (8 - steps));
}

/* clz_put_bits for each lane in turn. */
CLZ_WIDE CLZ_INLINE void put(struct writer *writer, clz_longs values, clz_longs sizes)
{
    clz_longs ends = sizes + move_up(NONE, sizes, 1);
    ends += move_up(NONE, ends, 2);
    ends += move_up(NONE, ends, 4) + writer->count;
    const clz_longs start = (ends - sizes) & 7, bits = start + sizes, shifted = values << start;

    /* A lane without a whole byte passes on what it was given, which takes another round. */
    clz_longs rest = shifted >> (bits & 56), earlier_rest, filled;
    do {
        earlier_rest = rest;
        filled = shifted | move_up(writer->pending, rest, 1);
        rest = filled >> (bits & 56);
    } while (clz_wide_any_above(rest, earlier_rest));

    writer->next += clz_wide_store_bytes(writer->next, filled, bits);
    writer->pending = rest;
    writer->count = clz_wide_pick(ends, ends, NONE + 7) & 7;
}

/* Puts sixteen values, which `even` and `odd` have by turns. */
CLZ_WIDE CLZ_INLINE void put_in_pairs(struct writer *writer, clz_longs even, clz_longs odd,
                                      clz_words size)
{
    const clz_longs pair_size = EVEN(size) + ODD(size);
    if (!clz_wide_any_above(pair_size, NONE + CLZ_MOST_PUT)) {
        put(writer, even | odd << EVEN(size), pair_size);
        return;
    }
    for (uint64_t half = 0; half < 8; half += 4) {
        const clz_longs order = half + LANES / 2 + LANES % 2 * 8;
        put(writer, clz_wide_pick(even, odd, order), clz_wide_pick(EVEN(size), ODD(size), order));
    }
}

CLZ_WIDE CLZ_INLINE struct writer open_writer(struct clz_bits bits)
{
    return (struct writer){bits.next, NONE + bits.pending, NONE + bits.count};
}

CLZ_WIDE CLZ_INLINE void close_writer(const struct writer *writer, clz_words faults,
                                      struct clz_packer *packer)
{
    packer->bits = (struct clz_bits){writer->next, writer->pending[7], (uint32_t)writer->count[0]};
    packer->faults |= clz_wide_any_above((clz_longs)faults, NONE);
}

CLZ_WIDE uint32_t clz_pack_wide(struct clz_packer *packer, const uint32_t *tokens, uint32_t count)
{
    struct writer writer = open_writer(packer->bits);
    clz_words faults = {0}, bytes = {0};
    count -= count % TOKENS;
    for (const uint32_t *end = tokens + count; tokens < end; tokens += TOKENS) {
        clz_words token;
        __builtin_prefetch(tokens + CLZ_PACK_AHEAD);
        memcpy(&token, tokens, sizeof token);
        const clz_words field = token & CLZ_FIELD_MASK;
        const clz_words first = clz_wide_look_up(packer->first, field);
        const clz_words second =
            clz_wide_look_up(packer->second, token >> CLZ_FIELD_BITS & CLZ_FIELD_MASK);
        const clz_words tail = CLZ_TAIL(token, second);
        faults |= CLZ_FAULTS(first, second, tail);
        bytes += CLZ_TOKEN_BYTES(token, second);
        put_in_pairs(&writer, CLZ_TOKEN_BITS(EVEN, first, tail), CLZ_TOKEN_BITS(ODD, first, tail),
                     CLZ_TOKEN_SIZE(first, second));
    }
    close_writer(&writer, faults, packer);
    uint32_t all_bytes = 0;
    for (int lane = 0; lane < TOKENS; lane++)
        all_bytes += bytes[lane];
    packer->bytes += all_bytes;
    return count;
}

CLZ_WIDE uint32_t clz_pack_wide_literals(struct clz_packer *packer, const uint8_t *bytes,
                                         uint32_t count)
{
    struct writer writer = open_writer(packer->bits);
    clz_words seen = {0};
    count -= count % (2 * TOKENS);
    for (const uint8_t *end = bytes + count; bytes < end; bytes += 2 * TOKENS) {
        __builtin_prefetch(bytes + CLZ_PACK_AHEAD * sizeof(uint32_t));
        const clz_words two = clz_wide_load_shorts(bytes);
        const clz_words first = clz_wide_look_up(packer->first, two & 255);
        const clz_words second = clz_wide_look_up(packer->first, two >> 8);
        const clz_words pair = first >> 8 | second >> 8 << (first & CLZ_ENTRY_SIZE);
        seen |= first | second;
        put_in_pairs(&writer, EVEN(pair), ODD(pair), CLZ_TOKEN_SIZE(first, second));
    }
    close_writer(&writer, seen & CLZ_ENTRY_NO_CODE, packer);
    return count;
}

#endif

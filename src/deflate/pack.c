#include "deflate/pack.h"

#include "cl/rules.h"
#include "deflate/huffman.h"

/* Tokens between two looks at the output's limit. Each takes at most six bytes. */
enum { STRIDE = 256 };

/* No branch and no look-up, so that the compiler checks a vector of tokens at a time. */
CLZ_INLINE bool check_form(const uint32_t *tokens, uint32_t count, uint32_t bytes)
{
    uint32_t faults = 0, covered = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = clz_first_field(tokens[i]), second = clz_second_field(tokens[i]);
        const uint32_t is_match = first >= CLZ_MATCH;
        const uint32_t has_distance = second - CLZ_MATCH < CLZ_DISTANCE_SYMBOLS;
        const uint32_t extra_bits = clz_distance_extra_bits(second & 31 & -is_match);
        faults |= (is_match ^ has_distance) | (second > CLZ_ALONE) |
                  clz_extra_field(tokens[i]) >> extra_bits;
        covered += is_match ? clz_match_length(first) : 1 + (second < CLZ_MATCH);
    }
    return !faults && covered == bytes;
}

CLZ_TUNED static bool check_form_tuned(const uint32_t *tokens, uint32_t count, uint32_t bytes)
{
    return check_form(tokens, count, bytes);
}

/* Once a whole window lies behind, every distance is in reach. */
static bool check_reach(const uint32_t *tokens, uint32_t count, uint32_t behind)
{
    uint32_t faults = 0;
    for (uint32_t i = 0; i < count && behind < CLZ_WINDOW; i++) {
        const uint32_t second = clz_second_field(tokens[i]), symbol = second & 31;
        const uint32_t match_mask = -(clz_first_field(tokens[i]) / CLZ_MATCH);
        const uint32_t extra_bits = clz_distance_extra_bits(symbol);
        const uint32_t distance =
            ((symbol - 2 * extra_bits) << extra_bits) + clz_extra_field(tokens[i]) + 1;
        faults |= (distance & match_mask) > behind;
        behind +=
            (clz_match_length(tokens[i]) & match_mask) | ((2 - second / CLZ_MATCH) & ~match_mask);
    }
    return !faults;
}

bool clz_check_tokens(const uint32_t *tokens, uint32_t count, uint32_t bytes, uint32_t history)
{
    return count <= bytes &&
           (clz_tuned() ? check_form_tuned(tokens, count, bytes)
                        : check_form(tokens, count, bytes)) &&
           check_reach(tokens, count, history);
}

/*
 * An entry for each value of a token's two fields:
 *
 *   bits 0-5    how many bits the field writes, extra bits included
 *   bit 6       NO_CODE
 *   bits 8-     first field: those bits
 *   bits 8-11   second field: the length of its code; and from bit 16, the code
 */
enum { SIZE_MASK = 63, NO_CODE = 64 };

struct tables {
    uint32_t first[CLZ_FIELD_MASK + 1];
    uint32_t second[CLZ_ALONE + 1];
};

static uint32_t entry_size(const struct clz_code *code, uint32_t symbol, uint32_t extra_bits)
{
    return code->length[symbol] ? code->length[symbol] + extra_bits : NO_CODE;
}

CLZ_INLINE void fill_tables(const struct clz_code *code, const uint16_t *word,
                            struct tables *tables)
{
    for (uint32_t byte = 0; byte < CLZ_MATCH; byte++) {
        const uint32_t size = entry_size(code, byte, 0);
        tables->first[byte] = (uint32_t)word[byte] << 8 | size;
        tables->second[byte] = (uint32_t)word[byte] << 16 | size;
    }
    for (uint32_t above = 0; above <= CLZ_MAX_MATCH - CLZ_MIN_MATCH; above++) {
        const uint32_t symbol = clz_length_symbol(above + CLZ_MIN_MATCH);
        const uint32_t extra_bits = clz_extra_bits(symbol),
                       extra = above & ((1U << extra_bits) - 1);
        tables->first[CLZ_MATCH + above] = (word[symbol] | extra << code->length[symbol]) << 8 |
                                           entry_size(code, symbol, extra_bits);
    }
    for (uint32_t i = 0; i < CLZ_DISTANCE_SYMBOLS; i++) {
        const uint32_t symbol = CLZ_FIRST_DISTANCE + i;
        tables->second[CLZ_MATCH + i] = (uint32_t)word[symbol] << 16 | code->length[symbol] << 8 |
                                        entry_size(code, symbol, clz_extra_bits(symbol));
    }
    tables->second[CLZ_ALONE] = 0;
}

/* These return the entries ORed together. */
CLZ_INLINE uint32_t pack_tokens(struct clz_bits *bits, const struct tables *tables,
                                const uint32_t *tokens, uint32_t count)
{
    uint32_t seen = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = tables->first[clz_first_field(tokens[i])];
        const uint32_t second = tables->second[clz_second_field(tokens[i])];
        const uint64_t tail = second >> 16 | clz_extra_field(tokens[i]) << (second >> 8 & 31);
        seen |= first | second;
        clz_put_bits(bits, first >> 8 | tail << (first & SIZE_MASK), (first + second) & SIZE_MASK);
    }
    return seen;
}

CLZ_INLINE uint32_t pack_literals(struct clz_bits *bits, const struct tables *tables,
                                  const uint8_t *bytes, uint32_t count)
{
    uint32_t seen = 0, i = 0;
    for (; i + 3 <= count; i += 3) {
        const uint32_t a = tables->first[bytes[i]], b = tables->first[bytes[i + 1]];
        const uint32_t c = tables->first[bytes[i + 2]];
        const uint64_t tail = b >> 8 | (uint64_t)(c >> 8) << (b & SIZE_MASK);
        seen |= a | b | c;
        clz_put_bits(bits, a >> 8 | tail << (a & SIZE_MASK), (a + b + c) & SIZE_MASK);
    }
    for (; i < count; i++) {
        const uint32_t entry = tables->first[bytes[i]];
        seen |= entry;
        clz_put_bits(bits, entry >> 8, entry & SIZE_MASK);
    }
    return seen;
}

CLZ_INLINE bool pack(struct clz_bits *shared_bits, const uint8_t *limit,
                     const struct clz_code *code, const struct clz_block *block,
                     const uint32_t *tokens, const uint8_t *bytes)
{
    uint16_t word[CLZ_SYMBOLS];
    clz_huffman_codes(code->length, CLZ_FIRST_DISTANCE, word);
    clz_huffman_codes(code->length + CLZ_FIRST_DISTANCE, CLZ_DISTANCE_SYMBOLS,
                      word + CLZ_FIRST_DISTANCE);
    struct tables tables;
    fill_tables(code, word, &tables);

    struct clz_bits bits = *shared_bits; /* a copy that the byte stores cannot alias */
    const uint32_t count = block->tokens ? block->tokens : block->bytes;
    for (uint32_t done = 0; done < count; done += STRIDE) {
        const uint32_t now = clz_min(STRIDE, count - done);
        const uint32_t seen = block->tokens ? pack_tokens(&bits, &tables, tokens + done, now)
                                            : pack_literals(&bits, &tables, bytes + done, now);
        if (seen & NO_CODE || bits.next > limit)
            return false;
    }
    clz_put_bits(&bits, word[CLZ_END_OF_BLOCK], code->length[CLZ_END_OF_BLOCK]);
    *shared_bits = bits;
    return true;
}

CLZ_TUNED static bool pack_tuned(struct clz_bits *bits, const uint8_t *limit,
                                 const struct clz_code *code, const struct clz_block *block,
                                 const uint32_t *tokens, const uint8_t *bytes)
{
    return pack(bits, limit, code, block, tokens, bytes);
}

bool clz_pack(struct clz_bits *bits, const uint8_t *limit, const struct clz_code *code,
              const struct clz_block *block, const uint32_t *tokens, const uint8_t *bytes)
{
    return clz_tuned() ? pack_tuned(bits, limit, code, block, tokens, bytes)
                       : pack(bits, limit, code, block, tokens, bytes);
}

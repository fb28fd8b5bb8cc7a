#include "deflate/pack.h"

#include "cl/rules.h"
#include "deflate/huffman.h"

#ifdef CLZ_X86
#include <immintrin.h>
#endif

/* Tokens between two looks at the output's limit. Each takes at most six bytes. */
enum { STRIDE = 256 };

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

#ifdef CLZ_X86
/* The odd and the even 32-bit lanes, as 64-bit ones. */
#define ODD(lanes) _mm256_srli_epi64(lanes, 32)
#define EVEN(lanes) _mm256_and_si256(lanes, _mm256_set1_epi64x(UINT32_MAX))

/*
 * Works out the bits of eight tokens at a time, and joins them in pairs, which nearly always fit
 * one put. Only the puts are left to do one by one.
 */
CLZ_TUNED static uint32_t pack_token_vectors(struct clz_bits *shared_bits,
                                             const struct tables *tables, const uint32_t *tokens,
                                             uint32_t count)
{
    uint64_t values[STRIDE], sizes[STRIDE];
    size_t puts = 0;
    const __m256i field_mask = _mm256_set1_epi32(CLZ_FIELD_MASK);
    const __m256i size_mask = _mm256_set1_epi32(SIZE_MASK);
    __m256i seen = _mm256_setzero_si256();
    for (; count >= 8; count -= 8, tokens += 8) {
        const __m256i token = _mm256_loadu_si256((const __m256i *)tokens);
        const __m256i first =
            _mm256_i32gather_epi32((const int *)tables->first, token & field_mask, 4);
        const __m256i second = _mm256_i32gather_epi32(
            (const int *)tables->second, _mm256_srli_epi32(token, CLZ_FIELD_BITS) & field_mask, 4);
        seen |= first | second;
        const __m256i head = _mm256_srli_epi32(first, 8), head_size = first & size_mask;
        const __m256i tail = _mm256_srli_epi32(second, 16) |
                             _mm256_sllv_epi32(_mm256_srli_epi32(token, 2 * CLZ_FIELD_BITS),
                                               _mm256_srli_epi32(second, 8) & size_mask);
        const __m256i size = _mm256_add_epi32(first, second) & size_mask;
        const __m256i even = EVEN(head) | _mm256_sllv_epi64(EVEN(tail), EVEN(head_size));
        const __m256i odd = ODD(head) | _mm256_sllv_epi64(ODD(tail), ODD(head_size));
        const __m256i pair_size = _mm256_add_epi64(EVEN(size), ODD(size));
        if (!_mm256_movemask_epi8(_mm256_cmpgt_epi32(pair_size, _mm256_set1_epi32(56)))) {
            _mm256_storeu_si256((__m256i *)(values + puts),
                                even | _mm256_sllv_epi64(odd, EVEN(size)));
            _mm256_storeu_si256((__m256i *)(sizes + puts), pair_size);
            puts += 4;
            continue;
        }
        for (int lane = 0; lane < 4; lane++, puts += 2) {
            values[puts] = (uint64_t)even[lane];
            values[puts + 1] = (uint64_t)odd[lane];
            sizes[puts] = (uint32_t)size[lane];
            sizes[puts + 1] = (uint64_t)size[lane] >> 32;
        }
    }
    struct clz_bits bits = *shared_bits;
    for (size_t put = 0; put < puts; put += 4)
        for (size_t i = 0; i < 4; i++)
            clz_put_bits(&bits, values[put + i], (uint32_t)sizes[put + i]);
    const uint32_t rest = pack_tokens(&bits, tables, tokens, count);
    *shared_bits = bits;
    return rest | (_mm256_testz_si256(seen, _mm256_set1_epi32(NO_CODE)) ? 0 : NO_CODE);
}
#else
static uint32_t pack_token_vectors(struct clz_bits *bits, const struct tables *tables,
                                   const uint32_t *tokens, uint32_t count)
{
    return pack_tokens(bits, tables, tokens, count);
}
#endif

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

CLZ_INLINE bool pack(bool tuned, struct clz_bits *shared_bits, const uint8_t *limit,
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
        const uint32_t seen = !block->tokens ? pack_literals(&bits, &tables, bytes + done, now)
                              : tuned ? pack_token_vectors(&bits, &tables, tokens + done, now)
                                      : pack_tokens(&bits, &tables, tokens + done, now);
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
    return pack(true, bits, limit, code, block, tokens, bytes);
}

bool clz_pack(struct clz_bits *bits, const uint8_t *limit, const struct clz_code *code,
              const struct clz_block *block, const uint32_t *tokens, const uint8_t *bytes)
{
    return clz_tuned() ? pack_tuned(bits, limit, code, block, tokens, bytes)
                       : pack(false, bits, limit, code, block, tokens, bytes);
}

#include "deflate/pack.h"

#include "deflate/huffman.h"
#include "deflate/packer.h"
#include "deflate/wide.h"

static uint32_t entry_size(uint32_t code_bits, uint32_t extra_bits)
{
    return code_bits ? code_bits + extra_bits : CLZ_ENTRY_NO_CODE;
}

static uint32_t second_entry(uint32_t word, uint32_t code_bits, uint32_t extra_bits,
                             uint32_t least_bytes)
{
    return word << 16 | least_bytes << 14 | code_bits << 8 | entry_size(code_bits, extra_bits);
}

CLZ_INLINE void fill_tables(const uint8_t *length, const uint16_t *word, struct clz_packer *packer)
{
    for (uint32_t byte = 0; byte < CLZ_MATCH; byte++) {
        packer->first[byte] = (uint32_t)word[byte] << 8 | entry_size(length[byte], 0);
        packer->second[byte] = second_entry(word[byte], length[byte], 0, 2);
        packer->second[CLZ_MATCH + byte] = CLZ_ENTRY_NO_CODE;
    }
    uint32_t *entry = packer->first + CLZ_MATCH;
    for (uint32_t symbol = CLZ_END_OF_BLOCK + 1; symbol < CLZ_LITLEN_SYMBOLS; symbol++) {
        const uint32_t extra_bits = clz_extra_bits(symbol), step = 256U << length[symbol];
        const uint32_t base =
            (uint32_t)word[symbol] << 8 | CLZ_ENTRY_MATCH | entry_size(length[symbol], extra_bits);
        entry -= symbol == CLZ_LITLEN_SYMBOLS - 1; /* 258 has a symbol of its own */
        for (uint32_t extra = 0; extra < 1U << extra_bits; extra++)
            *entry++ = base + extra * step;
    }
    for (uint32_t i = 0; i < CLZ_DISTANCE_SYMBOLS; i++) {
        const uint32_t symbol = CLZ_FIRST_DISTANCE + i;
        packer->second[CLZ_MATCH + i] =
            CLZ_ENTRY_MATCH |
            second_entry(word[symbol], length[symbol], clz_extra_bits(symbol), CLZ_MIN_MATCH);
    }
    packer->second[CLZ_ALONE] = 1 << 14;
}

CLZ_INLINE void pack_tokens(bool tuned, struct clz_packer *packer, const uint32_t *tokens,
                            uint32_t count)
{
    uint32_t done = 0;
#ifdef CLZ_WIDE
    if (clz_wide())
        done = clz_pack_wide(packer, tokens, count);
#endif
#ifdef CLZ_X86
    if (tuned && !done)
        done = clz_pack_tuned(packer, tokens, count);
#endif
    (void)tuned;
    struct clz_bits bits = packer->bits; /* a copy that the byte stores cannot alias */
    uint32_t faults = 0, bytes = 0;
    for (; done < count; done++) {
        const uint32_t token = tokens[done], field = clz_first_field(token);
        const uint32_t first = packer->first[field];
        const uint32_t second = packer->second[clz_second_field(token)];
        const uint32_t tail = CLZ_TAIL(token, second);
        faults |= CLZ_FAULTS(first, second, tail);
        bytes += CLZ_TOKEN_BYTES(token, second);
        clz_put_bits(&bits, CLZ_TOKEN_BITS((uint64_t), first, tail), CLZ_TOKEN_SIZE(first, second));
    }
    packer->bits = bits;
    packer->faults |= faults;
    packer->bytes += bytes;
}

CLZ_INLINE void pack_literals(struct clz_packer *packer, const uint8_t *bytes, uint32_t count)
{
    uint32_t seen = 0, i = 0;
#ifdef CLZ_WIDE
    if (clz_wide())
        i = clz_pack_wide_literals(packer, bytes, count);
#endif
    struct clz_bits bits = packer->bits;
    for (; i + 3 <= count; i += 3) {
        const uint32_t a = packer->first[bytes[i]], b = packer->first[bytes[i + 1]];
        const uint32_t c = packer->first[bytes[i + 2]];
        const uint64_t tail = b >> 8 | (uint64_t)(c >> 8) << (b & CLZ_ENTRY_SIZE);
        seen |= a | b | c;
        clz_put_bits(&bits, a >> 8 | tail << (a & CLZ_ENTRY_SIZE), (a + b + c) & CLZ_ENTRY_SIZE);
    }
    for (; i < count; i++) {
        const uint32_t entry = packer->first[bytes[i]];
        seen |= entry;
        clz_put_bits(&bits, entry >> 8, entry & CLZ_ENTRY_SIZE);
    }
    packer->bits = bits;
    packer->faults |= seen & CLZ_ENTRY_NO_CODE;
    packer->bytes += count;
}

CLZ_INLINE bool pack(bool tuned, struct clz_bits *bits, const uint8_t *limit,
                     const struct clz_code *code, const struct clz_block *block,
                     const struct clz_token_span *spans, const uint8_t *bytes)
{
    uint16_t word[CLZ_SYMBOLS];
    clz_huffman_codes(code->length, CLZ_FIRST_DISTANCE, word);
    clz_huffman_codes(code->length + CLZ_FIRST_DISTANCE, CLZ_DISTANCE_SYMBOLS,
                      word + CLZ_FIRST_DISTANCE);
    struct clz_packer packer;
    fill_tables(code->length, word, &packer);
    packer.bits = *bits;
    packer.faults = packer.bytes = 0;

    for (uint32_t left = block->tokens ? block->tokens : block->bytes; left; spans++) {
        const uint32_t count = block->tokens ? spans->count : left;
        for (uint32_t done = 0; done < count; done += CLZ_PACK_STRIDE) {
            const uint32_t now = clz_min(CLZ_PACK_STRIDE, count - done);
            if (block->tokens)
                pack_tokens(tuned, &packer, spans->tokens + done, now);
            else
                pack_literals(&packer, bytes + done, now);
            if (packer.faults || packer.bits.next > limit)
                return false;
        }
        left -= count;
    }
    *bits = packer.bits;
    clz_put_bits(bits, word[CLZ_END_OF_BLOCK], code->length[CLZ_END_OF_BLOCK]);
    return packer.bytes == block->bytes;
}

CLZ_TUNED static bool pack_tuned(struct clz_bits *bits, const uint8_t *limit,
                                 const struct clz_code *code, const struct clz_block *block,
                                 const struct clz_token_span *spans, const uint8_t *bytes)
{
    return pack(true, bits, limit, code, block, spans, bytes);
}

bool clz_pack(struct clz_bits *bits, const uint8_t *limit, const struct clz_code *code,
              const struct clz_block *block, const struct clz_token_span *spans,
              const uint8_t *bytes)
{
    return clz_tuned() ? pack_tuned(bits, limit, code, block, spans, bytes)
                       : pack(false, bits, limit, code, block, spans, bytes);
}

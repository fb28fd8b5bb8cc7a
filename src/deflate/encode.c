/*
 * Writes each block as the smallest of stored, fixed and dynamic. Sizes are known from the counts
 * before a bit is written, so a chunk that would pass its bound is stored whole instead.
 */
#include "deflate/encode.h"

#include "cl/rules.h"
#include "deflate/pack.h"
#include "lz77/levels.h"

enum { MOST_STORED = 65535 };

static void put_stored(struct clz_bits *bits, const uint8_t *data, uint32_t size, bool final)
{
    do {
        const uint32_t now = clz_min(size, MOST_STORED);
        size -= now;
        clz_put_bits(bits, final && !size, 3);
        clz_align_bits(bits);
        clz_put_bits(bits, now | ~now << 16, 32);
        if (now) {
            memcpy(bits->next, data, now);
            bits->next += now;
            data += now;
        }
    } while (size);
}

static uint32_t stored_bits(const struct clz_bits *bits, uint32_t size)
{
    const uint32_t first_header = 3 + (-(bits->count + 3) & 7) + 32;
    return first_header + 40 * ((size - 1) / MOST_STORED) + 8 * size;
}

static void put_ending(struct clz_bits *bits, enum clz_ending ending)
{
    if (ending == CLZ_END_FINAL)
        clz_align_bits(bits);
    else if (ending != CLZ_END_ALIGNED || bits->count)
        put_stored(bits, NULL, 0, false);
    if (ending == CLZ_END_RESTART)
        put_stored(bits, NULL, 0, false);
}

/* Counts that pass keep every sum within 32 bits, and name no symbol that deflate lacks. */
static bool check_counts(const struct clz_block *block)
{
    uint64_t total = 0;
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        total += block->count[symbol];
    const uint32_t *count = block->count;
    return total <= block->bytes &&
           !(count[CLZ_END_OF_BLOCK] | count[CLZ_LITLEN_SYMBOLS] | count[CLZ_LITLEN_SYMBOLS + 1] |
             count[CLZ_SYMBOLS - 2] | count[CLZ_SYMBOLS - 1]);
}

static bool check_parse(struct clz_input input, const struct clz_parse *parse)
{
    uint32_t position = 0, token = 0;
    for (uint32_t i = 0; i < parse->block_count; i++) {
        const struct clz_block *block = &parse->blocks[i];
        if (block->bytes > input.length - position || block->tokens > parse->token_count - token ||
            !block->bytes || !check_counts(block))
            return false;
        if (block->tokens && !clz_check_tokens(parse->tokens + token, block->tokens, block->bytes,
                                               input.history + position))
            return false;
        position += block->bytes;
        token += block->tokens;
    }
    return position == input.length && token == parse->token_count;
}

enum outcome { WRITTEN, TOO_LARGE, WRONG_COUNTS };

static enum outcome put_blocks(struct clz_bits *bits, const uint8_t *limit, int level,
                               const uint8_t *data, const struct clz_parse *parse, bool final)
{
    const uint32_t *tokens = parse->tokens;
    for (uint32_t i = 0; i < parse->block_count; i++) {
        const struct clz_block *block = &parse->blocks[i];
        const bool last = final && i + 1 == parse->block_count;
        struct clz_code code;
        clz_choose_code(block->count, clz_level(level)->passes, &code);
        const uint32_t size_bits = clz_min(code.bits, stored_bits(bits, block->bytes));
        const uint32_t end_bits = bits->count + size_bits;
        if (end_bits / 8 > limit - bits->next)
            return TOO_LARGE;
        const uint8_t *end = bits->next + end_bits / 8;
        if (size_bits < code.bits) {
            put_stored(bits, data, block->bytes, last);
        } else {
            clz_put_header(bits, &code, last);
            if (!clz_pack(bits, end, &code, block, tokens, data) || bits->next != end ||
                bits->count != end_bits % 8)
                return WRONG_COUNTS;
        }
        data += block->bytes;
        tokens += block->tokens;
    }
    return WRITTEN;
}

bool clz_encode(int level, struct clz_input input, const struct clz_parse *parse,
                enum clz_ending ending, uint8_t *out, size_t *out_bytes)
{
    const bool final = ending == CLZ_END_FINAL;
    const uint8_t *limit = out + clz_encode_bound(input.length, ending);
    struct clz_bits bits = {out, 0, 0};
    enum outcome outcome = level ? WRITTEN : TOO_LARGE;
    if (level && input.length) {
        if (!check_parse(input, parse))
            return false;
        outcome = put_blocks(&bits, limit, level, input.data, parse, final);
    } else if (level && final) {
        clz_put_bits(&bits, 3, 10); /* a final fixed block that ends at once */
    }
    if (outcome == WRONG_COUNTS)
        return false;
    put_ending(&bits, ending);
    if (outcome == TOO_LARGE || bits.next > limit) {
        bits = (struct clz_bits){out, 0, 0};
        if (input.length || final)
            put_stored(&bits, input.data, input.length, final);
        put_ending(&bits, ending);
    }
    *out_bytes = (size_t)(bits.next - out);
    return true;
}

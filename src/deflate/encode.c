/*
 * Writes each block as the smallest of stored, fixed and dynamic. Sizes are known from the counts
 * before a bit is written, so a chunk that would pass its bound is stored whole instead.
 */
#include "deflate/encode.h"

#include "cl/rules.h"
#include "deflate/check.h"
#include "deflate/copy.h"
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
            clz_copy_away(bits->next, data, now);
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

enum outcome { WRITTEN, TOO_LARGE, REFUSED };

static enum outcome put_block(struct clz_bits *bits, const uint8_t *limit, int level,
                              const uint8_t *data, const struct clz_block *block,
                              const uint32_t *tokens, bool final)
{
    struct clz_code code;
    clz_choose_code(block->count, clz_level(level)->passes, &code);
    const uint32_t size_bits = clz_min(code.bits, stored_bits(bits, block->bytes));
    const uint32_t end_bits = bits->count + size_bits;
    if (end_bits / 8 > limit - bits->next)
        return TOO_LARGE;
    if (size_bits < code.bits) {
        put_stored(bits, data, block->bytes, final);
        return clz_check_unpacked(block, tokens) ? WRITTEN : REFUSED;
    }
    const uint8_t *end = bits->next + end_bits / 8;
    clz_put_header(bits, &code, final);
    const bool packed = clz_pack(bits, end, &code, block, tokens, data);
    return packed && bits->next == end && bits->count == end_bits % 8 ? WRITTEN : REFUSED;
}

static enum outcome put_blocks(struct clz_bits *bits, const uint8_t *limit, int level,
                               const uint8_t *data, const struct clz_parse *parse, bool final)
{
    const uint32_t *tokens = parse->tokens;
    enum outcome outcome = WRITTEN;
    for (uint32_t i = 0; i < parse->block_count && outcome != REFUSED; i++) {
        const struct clz_block *block = &parse->blocks[i];
        if (outcome == WRITTEN)
            outcome = put_block(bits, limit, level, data, block, tokens,
                                final && i + 1 == parse->block_count);
        if (outcome == TOO_LARGE && !clz_check_unpacked(block, tokens))
            outcome = REFUSED;
        data += block->bytes;
        tokens += block->tokens;
    }
    return outcome;
}

bool clz_encode(int level, struct clz_input input, const struct clz_parse *parse,
                enum clz_ending ending, uint8_t *out, size_t *out_bytes)
{
    const bool final = ending == CLZ_END_FINAL;
    const uint8_t *limit = out + clz_encode_bound(input.length, ending);
    struct clz_bits bits = {out, 0, 0};
    enum outcome outcome = level ? WRITTEN : TOO_LARGE;
    if (level && input.length) {
        if (!clz_check_parse(input, parse))
            return false;
        outcome = put_blocks(&bits, limit, level, input.data, parse, final);
    } else if (level && final) {
        clz_put_bits(&bits, 3, 10); /* a final fixed block that ends at once */
    }
    if (outcome == REFUSED)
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

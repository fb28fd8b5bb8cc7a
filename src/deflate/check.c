/* Tokens come from a device, so they are checked before any of them indexes a table. */
#include "deflate/check.h"

#include "cl/rules.h"
#include "lz77/machine.h"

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

static bool check_tokens(const uint32_t *tokens, uint32_t count, uint32_t bytes, uint32_t history)
{
    return count <= bytes &&
           (clz_tuned() ? check_form_tuned(tokens, count, bytes)
                        : check_form(tokens, count, bytes)) &&
           check_reach(tokens, count, history);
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

bool clz_check_parse(struct clz_input input, const struct clz_parse *parse)
{
    uint32_t position = 0, token = 0;
    for (uint32_t i = 0; i < parse->block_count; i++) {
        const struct clz_block *block = &parse->blocks[i];
        if (block->bytes > input.length - position || block->tokens > parse->token_count - token ||
            !block->bytes || !check_counts(block))
            return false;
        if (block->tokens && !check_tokens(parse->tokens + token, block->tokens, block->bytes,
                                           input.history + position))
            return false;
        position += block->bytes;
        token += block->tokens;
    }
    return position == input.length && token == parse->token_count;
}

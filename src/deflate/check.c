/* A parse comes from a device, so it is checked. A packer checks the form of what it packs. */
#include "deflate/check.h"

#include "cl/rules.h"
#include "lz77/machine.h"

/* How far back a well-formed token reaches. */
CLZ_INLINE uint32_t token_distance(uint32_t token)
{
    return clz_match_distance(token) & -(clz_first_field(token) / CLZ_MATCH);
}

/*
 * Once a whole window lies behind, every distance is in reach. Before that, most groups of tokens
 * reach no farther than what lies behind the first of them, which a vector loop can tell.
 */
CLZ_INLINE bool check_reach(const uint32_t *tokens, uint32_t count, uint32_t behind)
{
    enum { GROUP = 32 };
    for (uint32_t done = 0; done < count && behind < CLZ_WINDOW; done += GROUP) {
        const uint32_t *group = tokens + done, size = clz_min(GROUP, count - done);
        uint32_t farthest = 0, covered = 0;
        for (size_t i = 0; i < size; i++) {
            farthest = clz_max(farthest, token_distance(group[i]));
            covered += clz_token_bytes(group[i]);
        }
        for (uint32_t i = 0, reach = behind; farthest > behind && i < size; i++) {
            if (token_distance(group[i]) > reach)
                return false;
            reach += clz_token_bytes(group[i]);
        }
        behind += covered;
    }
    return true;
}

CLZ_TUNED static bool check_reach_tuned(const uint32_t *tokens, uint32_t count, uint32_t behind)
{
    return check_reach(tokens, count, behind);
}

static bool check_tokens(const uint32_t *tokens, uint32_t count, uint32_t bytes, uint32_t behind)
{
    return count <= bytes && (clz_tuned() ? check_reach_tuned(tokens, count, behind)
                                          : check_reach(tokens, count, behind));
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

CLZ_INLINE bool check_form(const uint32_t *tokens, uint32_t count, uint32_t bytes)
{
    uint32_t faults = 0, covered = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t token = tokens[i], second = clz_second_field(token);
        const uint32_t is_match = clz_first_field(token) / CLZ_MATCH;
        const uint32_t is_distance = second - CLZ_MATCH < CLZ_DISTANCE_SYMBOLS;
        faults |= (is_match ^ is_distance) | (second > CLZ_ALONE) |
                  clz_extra_field(token) >> (clz_distance_extra_bits(second & 31) & -is_match);
        covered += clz_token_bytes(token);
    }
    return !faults && covered == bytes;
}

CLZ_TUNED static bool check_form_tuned(const uint32_t *tokens, uint32_t count, uint32_t bytes)
{
    return check_form(tokens, count, bytes);
}

bool clz_check_form(const struct clz_block *block, const uint32_t *tokens)
{
    return !block->tokens || (clz_tuned() ? check_form_tuned(tokens, block->tokens, block->bytes)
                                          : check_form(tokens, block->tokens, block->bytes));
}

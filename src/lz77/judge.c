/* Keeps the parse of the best trial so far: the twin of cl/judge.cl. */
#include "lz77/engine.h"

uint32_t clz_weigh_block(const struct clz_block *block)
{
    uint8_t code_bits[CLZ_SYMBOLS] = {0};
    clz_code_block(block, code_bits);
    uint32_t sum[CLZ_WEIGHTS] = {0};
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        if (!block->count[symbol])
            continue;
        const struct clz_weight weight = clz_weight(block->count, symbol, code_bits[symbol]);
        sum[code_bits[symbol]]++;
        sum[weight.gap_item] += weight.gap_items;
        sum[CLZ_DYNAMIC_BITS] += weight.dynamic_bits;
        sum[CLZ_FIXED_BITS] += weight.fixed_bits;
    }
    return clz_weighed_bits(sum);
}

static void copy_draft(struct clz_lz77_draft *to, const struct clz_lz77_draft *from)
{
    to->block_count = from->block_count;
    to->token_count = from->token_count;
    memcpy(to->blocks, from->blocks, from->block_count * sizeof *from->blocks);
    memcpy(to->extents, from->extents, from->block_count * sizeof *from->extents);
    memcpy(to->tokens, from->tokens, from->token_count * sizeof *from->tokens);
}

void clz_judge(struct clz_lz77 *engine, uint32_t pass)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < engine->draft.block_count; i++)
        bits += clz_weigh_block(&engine->draft.blocks[i]);

    if (clz_is_unrivalled(engine->plan, pass) || bits < engine->best_bits) {
        engine->best_bits = bits;
        copy_draft(engine->best, &engine->draft);
    } else {
        copy_draft(&engine->draft, engine->best);
    }
}

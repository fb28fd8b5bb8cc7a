/* What each symbol costs in a block, for the next cheapest path: the twin of cl/price.cl. */
#include "deflate/huffman.h"
#include "lz77/engine.h"

void clz_code_block(const struct clz_block *block, uint8_t *code_bits)
{
    uint32_t weight[CLZ_SYMBOLS];
    memcpy(weight, block->count, sizeof weight);
    weight[CLZ_END_OF_BLOCK] = 1;
    clz_huffman_block_lengths(weight, code_bits);
}

static void pool_counts(const struct clz_lz77_draft *draft, struct clz_block *pool)
{
    *pool = (struct clz_block){0};
    for (uint32_t i = 0; i < draft->block_count; i++)
        for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
            pool->count[symbol] += draft->blocks[i].count[symbol];
}

void clz_price_block(const struct clz_lz77 *engine, uint32_t pass, const struct clz_block *block,
                     uint32_t *price)
{
    const uint32_t pricing = clz_pricing(engine->level, engine->plan, pass);
    struct clz_block pool;
    if (pricing == CLZ_POOLED) {
        pool_counts(&engine->draft, &pool);
        block = &pool;
    }
    uint8_t code_bits[CLZ_SYMBOLS] = {0};
    if (clz_prices_by_code(pricing, engine->kind))
        clz_code_block(block, code_bits);
    uint32_t total[2] = {0, 0};
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        total[symbol >= CLZ_FIRST_DISTANCE] += block->count[symbol];
    uint16_t plain[CLZ_SYMBOLS];
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        plain[symbol] = (uint16_t)clz_path_price(
            symbol, block->count[symbol], total[symbol >= CLZ_FIRST_DISTANCE], code_bits[symbol]);
    int excess = 0;
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        excess += clz_fixed_excess(symbol, block->count[symbol], plain[symbol]);
    const uint32_t near = block->count[clz_stride_symbol(engine->stride)];
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        price[symbol] =
            clz_prices_fixed(pricing, excess)
                ? clz_fixed_price(symbol)
                : clz_min(clz_pass_price(pricing, symbol, block->count[symbol], plain),
                          clz_dearest(engine->level, pass, engine->stride, near, total[1], symbol));
}

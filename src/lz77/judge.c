/* Keeps the blocks of the better of two starts: the twin of cl/judge.cl. */
#include "lz77/engine.h"

static uint32_t block_bits(const struct clz_block *block)
{
    uint32_t total[2] = {0, 0}, used = 0, extra_bits = 0;
    uint64_t sum = 0;
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        const uint32_t n = block->count[symbol];
        sum += clz_n_log_n(n);
        total[symbol >= CLZ_FIRST_DISTANCE] += n;
        used += n != 0;
        extra_bits += n * clz_extra_bits(symbol);
    }
    return clz_block_bits(total[0], total[1], sum, used) + extra_bits;
}

void clz_judge(struct clz_lz77 *engine, uint32_t pass)
{
    struct clz_draft *drafts = engine->drafts;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < engine->block_count; i++)
        bits += block_bits(&engine->blocks[i]);

    if (pass < CLZ_SECOND_START) {
        drafts->bits = bits;
        drafts->blocks = engine->block_count;
        for (uint32_t i = 0; i < engine->block_count; i++) {
            memcpy(drafts[i].count, engine->blocks[i].count, sizeof drafts->count);
            drafts[i].extent.end_piece = engine->block_piece[i + 1];
        }
    } else if (drafts->bits <= bits) {
        engine->block_count = drafts->blocks;
        for (uint32_t i = 0; i < engine->block_count; i++) {
            memcpy(engine->blocks[i].count, drafts[i].count, sizeof drafts->count);
            engine->block_piece[i + 1] = drafts[i].extent.end_piece;
        }
    }
}

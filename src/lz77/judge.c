/* Keeps the blocks of the best start so far: the twin of cl/judge.cl. */
#include "lz77/engine.h"

void clz_judge(struct clz_lz77 *engine, uint32_t pass)
{
    struct clz_draft *drafts = engine->drafts;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < engine->block_count; i++)
        bits += clz_judged_bits(&engine->blocks[i]);

    if (pass == 1 || bits < drafts->bits) {
        drafts->bits = bits;
        drafts->blocks = engine->block_count;
        for (uint32_t i = 0; i < engine->block_count; i++) {
            memcpy(drafts[i].count, engine->blocks[i].count, sizeof drafts->count);
            drafts[i].extent.end_piece = engine->block_piece[i + 1];
        }
    } else {
        engine->block_count = drafts->blocks;
        for (uint32_t i = 0; i < engine->block_count; i++) {
            memcpy(engine->blocks[i].count, drafts[i].count, sizeof drafts->count);
            engine->block_piece[i + 1] = drafts[i].extent.end_piece;
        }
    }
}

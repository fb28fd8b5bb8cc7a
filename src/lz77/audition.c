/* Picks the mood of the lazy walk by trying each: the twin of the loop in cl/walk.cl's kernel. */
#include "lz77/engine.h"

/* What the symbols that the walk has seen up to `end` cost, as it would count them there. */
static uint32_t audition_price(const struct clz_lz77 *engine, uint32_t end)
{
    uint32_t seen[CLZ_SYMBOLS] = {0}, total[2] = {0, 0}, price = 0;
    for (uint32_t start = 0; start < end; start += CLZ_PIECE)
        for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
            seen[symbol] = (start % CLZ_TILE ? seen[symbol] : clz_faded(seen[symbol])) +
                           engine->pieces[start / CLZ_PIECE].count[symbol];
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        total[symbol >= CLZ_FIRST_DISTANCE] += seen[symbol];
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        price += clz_seen_price(symbol, seen[symbol], total[symbol >= CLZ_FIRST_DISTANCE]);
    return price;
}

void clz_walk_in_best_mood(struct clz_lz77 *engine)
{
    const struct clz_taste taste = clz_taste(engine->level, engine->kind);
    struct clz_audition walk = clz_first_walk(taste.moods, engine->length);
    while (walk.end) {
        clz_walk_lazily(engine, clz_in_mood(taste, walk.mood), walk.end);
        const uint32_t price = walk.untried ? audition_price(engine, walk.end) : 0;
        walk = clz_next_walk(walk, price, engine->length);
    }
}

/* Picks the mood of the lazy walk by trying each: the twin of cl/audition.cl. */
#include "lz77/engine.h"

/* Adds the tile at `start` to the fading counts, as a device does. */
static void count_tile(const struct clz_lz77 *engine, uint32_t start, uint32_t *seen)
{
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        seen[symbol] = clz_faded(seen[symbol], engine->length);
    for (uint32_t at = start; at < clz_min(start + CLZ_TILE, engine->length); at += CLZ_PIECE)
        for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
            seen[symbol] += engine->pieces[at / CLZ_PIECE].count[symbol];
}

/* Prices the last walk on a trial's tiles, and leaves in `seen` the counts that those end with. */
static uint32_t trial_price(const struct clz_lz77 *engine, uint32_t *seen)
{
    const uint32_t end = clz_trial_end(engine->length), spacing = clz_trial_spacing(engine->length);
    uint32_t seen_price = 0, fixed_price = 0;
    memset(seen, 0, CLZ_SYMBOLS * sizeof *seen);
    for (uint32_t start = 0; start < end; start += spacing * CLZ_TILE) {
        count_tile(engine, start, seen);
        if (!clz_prices_trial(start, engine->length))
            continue;
        uint32_t total[2] = {0, 0};
        for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
            total[symbol >= CLZ_FIRST_DISTANCE] += seen[symbol];
        for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
            seen_price += clz_seen_price(symbol, seen[symbol], total[symbol >= CLZ_FIRST_DISTANCE]);
            fixed_price += seen[symbol] * clz_fixed_price(symbol);
        }
    }
    return clz_trial_price(seen_price, fixed_price);
}

void clz_walk_in_best_mood(struct clz_lz77 *engine)
{
    const struct clz_taste taste = clz_taste(engine->level, engine->kind, engine->long_key,
                                             engine->stride, engine->pitches[0]);
    struct clz_audition due = clz_first_walk(taste.moods, engine->length);
    engine->remembers = due.untried && !engine->level->passes;
    if (engine->remembers)
        memset(engine->memory, CLZ_UNSEARCHED & 255,
               clz_min(engine->length, CLZ_AUDITION) * sizeof *engine->memory);
    while (due.end) {
        const uint32_t trial = due.untried ? due.mood : 0;
        uint32_t seen[CLZ_SYMBOLS];
        engine->remembers &= trial || !clz_outlasts_trial(engine->length);
        clz_walk_lazily(engine, clz_in_mood(taste, due.mood), due);
        const uint32_t price = clz_is_priced(due) ? trial_price(engine, seen) : 0;
        due = clz_next_walk(due, price, engine->length);
        if (trial && due.best.mood == trial)
            memcpy(engine->practice, seen, sizeof seen);
    }
}

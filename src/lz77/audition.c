/* Picks the mood of the lazy walk by trying each: the twin of the loop in cl/walk.cl's kernel. */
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

/* Leaves in `seen` the counts that the trial ended with. */
static uint32_t trial_price(const struct clz_lz77 *engine, struct clz_audition trial,
                            uint32_t *seen)
{
    uint32_t seen_price = 0, fixed_price = 0;
    memset(seen, 0, CLZ_SYMBOLS * sizeof *seen);
    for (uint32_t start = 0; start < trial.end; start += trial.spacing * CLZ_TILE) {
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
    while (due.untried) {
        const uint32_t mood = due.mood;
        uint32_t seen[CLZ_SYMBOLS];
        clz_walk_lazily(engine, clz_in_mood(taste, mood), due);
        due = clz_next_walk(due, trial_price(engine, due, seen), engine->length);
        if (due.best == mood)
            memcpy(engine->practice, seen, sizeof seen);
    }
    engine->remembers &= !clz_outlasts_trial(engine->length);
    if (due.end)
        clz_walk_lazily(engine, clz_in_mood(taste, due.mood), due);
}

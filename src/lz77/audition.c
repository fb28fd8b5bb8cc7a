/* Picks the mood of the lazy walk by trying each: the twin of the loop in cl/walk.cl's kernel. */
#include "cl/audition.h"

#include "lz77/engine.h"

/* Counts the symbols that the walk has seen up to `end`, as a device does. */
static void count_trial(const struct clz_lz77 *engine, uint32_t end, uint32_t *seen)
{
    memset(seen, 0, CLZ_SYMBOLS * sizeof *seen);
    for (uint32_t start = 0; start < end; start += CLZ_PIECE) {
        const bool fades = start % CLZ_TILE == 0;
        for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
            seen[symbol] = (fades ? clz_faded(seen[symbol], engine->length) : seen[symbol]) +
                           engine->pieces[start / CLZ_PIECE].count[symbol];
    }
}

static uint32_t trial_price(const uint32_t *seen)
{
    uint32_t total[2] = {0, 0}, seen_price = 0, fixed_price = 0;
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        total[symbol >= CLZ_FIRST_DISTANCE] += seen[symbol];
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        seen_price += clz_seen_price(symbol, seen[symbol], total[symbol >= CLZ_FIRST_DISTANCE]);
        fixed_price += seen[symbol] * clz_fixed_price(symbol);
    }
    return clz_trial_price(seen_price, fixed_price);
}

void clz_walk_in_best_mood(struct clz_lz77 *engine)
{
    const struct clz_taste taste =
        clz_taste(engine->level, engine->kind, engine->long_key, engine->stride);
    struct clz_audition due = clz_first_walk(taste.moods, engine->length);
    engine->remembered = due.untried && !engine->level->passes ? due.end : 0;
    memset(engine->memory, CLZ_UNSEARCHED & 255, engine->remembered * sizeof *engine->memory);
    while (due.untried) {
        const uint32_t mood = due.mood;
        uint32_t seen[CLZ_SYMBOLS];
        clz_walk_lazily(engine, clz_in_mood(taste, mood), due.end);
        count_trial(engine, due.end, seen);
        due = clz_next_walk(due, trial_price(seen), engine->length);
        if (due.best == mood)
            memcpy(engine->practice, seen, sizeof seen);
    }
    if (due.end)
        clz_walk_lazily(engine, clz_in_mood(taste, due.mood), due.end);
}

/*
 * Huffman's lengths are the best for the symbols, but not for the header that lists them. This is a
 * cheapest path through the alphabet, whose steps are the header's runs of one length. Its state is
 * the drift: how many of the deepest leaves the steps so far take beyond Huffman's. A path that
 * ends without drift is a complete code, and Huffman's own is always one of them.
 */
#include "deflate/refit.h"

#include <stdlib.h>

#include "cl/tree.h"
#include "cl/twins.h"
#include "lz77/machine.h"

enum {
    DRIFTS = 48,     /* 64 gain 0.01% on small files, and take more stack */
    STEP_DRIFT = 16, /* the most of one step */
    ROW = STEP_DRIFT + DRIFTS,
    MOST_RUN = 1 + 3 * CLZ_MOST_REPEATS,
    MOST_FILLED = 3, /* unused symbols at either end of a gap that may get a code */
    MOST_STEPS = 3 * MOST_RUN + MOST_FILLED + 2,
    /* These keep costs within 16 bits. */
    DEAREST_SYMBOLS = 128 * CLZ_REFIT_BIT,
    NO_PATH = 30000,
};

struct step {
    int cost, drift;
    uint32_t length, run;
};

struct fit {
    const uint32_t *count, *price;
    const uint8_t *huffman;
    uint32_t symbols, longest;
    int leaves[CLZ_LONGEST_CODE + 1];     /* that each length takes */
    int leaf_worth;                       /* what the others gain from 16 spare ones */
    uint16_t gap[CLZ_LITLEN_SYMBOLS + 1]; /* the unused symbols from each on */
    bool stop[CLZ_LITLEN_SYMBOLS + 1];    /* no step starts or ends deep within a gap */
    /* The cost from each stop to the end, by drift. A step reads a row shifted, into padding. */
    int16_t rest[(CLZ_LITLEN_SYMBOLS + 1) * ROW + STEP_DRIFT];
};

/* Where a stop's cost without drift is in `rest`. */
CLZ_INLINE int place(uint32_t stop)
{
    return (int)stop * ROW + STEP_DRIFT + DRIFTS / 2;
}

static void survey(struct fit *fit)
{
    uint32_t total = 0;
    fit->longest = fit->gap[fit->symbols] = 0;
    for (uint32_t symbol = fit->symbols; symbol-- > 0;) {
        fit->longest = clz_max(fit->longest, fit->huffman[symbol]);
        fit->gap[symbol] = fit->huffman[symbol] ? 0 : fit->gap[symbol + 1] + 1;
        total += fit->count[symbol];
    }
    for (uint32_t symbol = 0, behind = 0; symbol <= fit->symbols; symbol++) {
        fit->stop[symbol] = clz_min(behind, fit->gap[symbol]) <= MOST_FILLED;
        behind = fit->gap[symbol] ? behind + 1 : 0;
    }
    for (uint32_t length = 0; length <= fit->longest; length++)
        fit->leaves[length] = length ? 1 << (fit->longest - length) : 0;
    fit->leaf_worth = (int)(23 * CLZ_REFIT_BIT * total >> fit->longest); /* 16 / ln 2 */
}

/* For 3 or more. */
CLZ_INLINE int zeros_price(const uint32_t *price, uint32_t run)
{
    const uint32_t last = run > CLZ_MOST_ZEROS ? run - CLZ_MOST_ZEROS : run;
    return (int)(price[last < 11 ? CLZ_FEW_ZEROS : CLZ_MANY_ZEROS] +
                 (last < run ? price[CLZ_MANY_ZEROS] : 0));
}

/* Adds the runs of one length, while they cost the symbols less than a header could save. */
CLZ_INLINE struct step *add_runs(const struct fit *fit, uint32_t start, uint32_t length,
                                 struct step *step)
{
    const uint32_t most_run = clz_min(MOST_RUN, fit->symbols - start);
    int cost = 0, drift = 0;
    for (uint32_t run = 1; run <= most_run && fit->stop[start + run]; run++) {
        const int huffman = fit->huffman[start + run - 1];
        cost += CLZ_REFIT_BIT * (int)fit->count[start + run - 1] * ((int)length - huffman);
        drift += fit->leaves[length] - fit->leaves[huffman];
        if (abs(drift) > STEP_DRIFT || abs(cost) > DEAREST_SYMBOLS ||
            cost + drift * fit->leaf_worth / 16 > CLZ_REFIT_BIT * (2 * (int)run + 3))
            break;
        const uint32_t repeats = (run + CLZ_MOST_REPEATS - 2) / CLZ_MOST_REPEATS;
        const uint32_t items = fit->price[length] + repeats * fit->price[CLZ_REPEAT_LAST];
        *step = (struct step){cost + (int)items, drift, length, run};
        step += run == 1 || run > 3;
    }
    return step;
}

/* Returns the end of the steps from a stop. */
CLZ_INLINE struct step *list_steps(const struct fit *fit, uint32_t start, struct step *step)
{
    const uint32_t gap = fit->gap[start], own = gap ? fit->longest : fit->huffman[start];
    if (gap && fit->stop[start + 1])
        *step++ = (struct step){(int)fit->price[0], 0, 0, 1};
    for (uint32_t run = clz_max(gap, MOST_FILLED + 3) - MOST_FILLED; run <= gap; run++)
        *step++ = (struct step){zeros_price(fit->price, run), 0, 0, run};
    for (uint32_t length = clz_max(own - 1, 1); length <= clz_min(own + 1, fit->longest); length++)
        step = add_runs(fit, start, length, step);
    return step;
}

CLZ_INLINE void cost_stop(struct fit *fit, uint32_t start)
{
    int16_t least[DRIFTS];
    for (int i = 0; i < DRIFTS; i++)
        least[i] = NO_PATH;
    struct step steps[MOST_STEPS + 1];
    /* If the steps were counted, GCC 12 would fuse two at a time into a scalar loop. */
    list_steps(fit, start, steps)->run = 0;
    for (const struct step *step = steps; step->run; step++) {
        const int16_t *rest = fit->rest + place(start + step->run) + step->drift - DRIFTS / 2;
        for (int i = 0; i < DRIFTS; i++) {
            const int16_t cost = (int16_t)(rest[i] + step->cost);
            least[i] = (int16_t)(cost < least[i] ? cost : least[i]);
        }
    }
    for (int i = 0; i < DRIFTS; i++)
        fit->rest[place(start) - DRIFTS / 2 + i] =
            (int16_t)(abs(least[i]) < NO_PATH - DEAREST_SYMBOLS ? least[i] : NO_PATH);
}

CLZ_INLINE void cost_stops(struct fit *fit)
{
    for (uint32_t start = fit->symbols + 1; start-- > 0;) {
        if (!fit->stop[start])
            continue;
        for (int i = 0; i < ROW + STEP_DRIFT; i++)
            fit->rest[(int)start * ROW + i] = NO_PATH;
        if (start < fit->symbols)
            cost_stop(fit, start);
        else
            fit->rest[place(start)] = 0;
    }
}

CLZ_TUNED static void cost_stops_tuned(struct fit *fit)
{
    cost_stops(fit);
}

void clz_refit(const uint32_t *count, uint32_t symbols, const uint32_t *item_price, uint8_t *length,
               struct clz_header *header)
{
    struct fit fit;
    fit.count = count;
    fit.price = item_price;
    fit.huffman = length;
    fit.symbols = symbols;
    survey(&fit);
    if (clz_tuned())
        cost_stops_tuned(&fit);
    else
        cost_stops(&fit);

    struct step steps[MOST_STEPS] = {{0}};
    int drift = 0;
    for (uint32_t start = 0; start < symbols;) {
        list_steps(&fit, start, steps);
        const struct step *step = steps;
        while (fit.rest[place(start + step->run) + drift + step->drift] + step->cost !=
               fit.rest[place(start) + drift])
            step++;
        clz_add_run(header, step->length, step->run);
        memset(length + start, (int)step->length, step->run);
        start += step->run;
        drift += step->drift;
    }
}

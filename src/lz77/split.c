/*
 * Cuts a chunk into the blocks whose estimated sizes add up to the least: the twin of cl/split.cl.
 * Every run of grains is estimated, and a shortest path picks among them.
 */
#include "lz77/engine.h"
#include "lz77/entropy.h"

/* The symbols that occur in the chunk; those from `litlens` on are distances. */
struct alphabet {
    uint16_t symbol[CLZ_SYMBOLS];
    uint32_t litlens;
    uint32_t size;
    const struct clz_entropy *entropy;
};

static uint32_t estimate_bits(const struct alphabet *alphabet, const uint32_t *before,
                              const uint32_t *after)
{
    struct clz_estimate estimate = {0, 0, 0, 0};
    uint32_t i = 0;
    for (int half = 0; half < 2; half++) {
        for (; i < (half ? alphabet->size : alphabet->litlens); i++) {
            const uint32_t n = after[alphabet->symbol[i]] - before[alphabet->symbol[i]];
            estimate = clz_with_symbol(estimate, half, n, clz_quick_n_log_n(alphabet->entropy, n));
        }
    }
    return clz_estimated_bits(estimate);
}

/* Sets from[end] to where the last block of the best split of the first `end` grains starts. */
static void find_cuts(const struct clz_lz77 *engine, uint32_t grains, uint32_t *from)
{
    struct alphabet alphabet = {.entropy = clz_entropy()};
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        if (symbol == CLZ_FIRST_DISTANCE)
            alphabet.litlens = alphabet.size;
        if (engine->counts_before[grains][symbol])
            alphabet.symbol[alphabet.size++] = (uint16_t)symbol;
    }

    uint32_t least[CLZ_MAX_PIECES + 1] = {0};
    for (uint32_t end = 1; end <= grains; end++) {
        least[end] = UINT32_MAX;
        for (uint32_t start = 0; start < end; start++) {
            const uint32_t bits =
                least[start] +
                estimate_bits(&alphabet, engine->counts_before[start], engine->counts_before[end]);
            if (bits < least[end]) {
                least[end] = bits;
                from[end] = start;
            }
        }
    }
}

void clz_split(struct clz_lz77 *engine, uint32_t pass)
{
    const uint32_t pieces = clz_piece_count(engine),
                   grain = clz_grain(clz_grain_after(engine->plan, pass), pieces);
    const uint32_t grains = (pieces + grain - 1) / grain;
    uint32_t running[CLZ_SYMBOLS] = {0};
    memcpy(engine->counts_before[0], running, sizeof running);
    for (uint32_t piece = 0; piece < pieces; piece++) {
        if (clz_is_parsed(piece * CLZ_PIECE, engine->scale))
            for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
                running[symbol] += engine->pieces[piece].count[symbol];
        if ((piece + 1) % grain == 0 || piece + 1 == pieces)
            memcpy(engine->counts_before[piece / grain + 1], running, sizeof running);
    }

    uint32_t from[CLZ_MAX_PIECES + 1] = {0};
    if (grains > 1)
        find_cuts(engine, grains, from);
    engine->draft.block_count = 0;
    for (uint32_t end = grains; end; end = from[end])
        engine->draft.block_count++;

    uint32_t index = engine->draft.block_count;
    engine->draft.token_count = engine->pieces[pieces].first_token;
    for (uint32_t end = grains; index-- > 0; end = from[end]) {
        const uint32_t first_piece = from[end] * grain, end_piece = clz_min(end * grain, pieces);
        const struct clz_piece *first = &engine->pieces[first_piece],
                               *next = &engine->pieces[end_piece];
        engine->draft.extents[index] =
            (struct clz_extent){first_piece, end_piece, first->first_token};
        struct clz_block *block = &engine->draft.blocks[index];
        uint32_t matches = 0;
        for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
            block->count[symbol] =
                engine->counts_before[end][symbol] - engine->counts_before[from[end]][symbol];
            matches += symbol >= CLZ_FIRST_DISTANCE ? block->count[symbol] : 0;
        }
        block->bytes = next->start - first->start;
        block->tokens = matches ? next->first_token - first->first_token : 0;
    }
}

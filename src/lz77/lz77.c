/* Runs the C engine's stages over one chunk, in the order in which a device runs the kernels. */
#include <stdlib.h>

#include "lz77/engine.h"
#include "lz77/levels.h"

static const size_t path_bytes =
    sizeof(uint32_t) * CLZ_CHUNK_BYTES * (CLZ_KEPT + 1) + sizeof(struct clz_lz77_draft);

struct clz_lz77 *clz_lz77_new(void)
{
    struct clz_lz77 *engine = malloc(sizeof *engine);
    if (engine)
        engine->matches = NULL;
    return engine;
}

void clz_lz77_free(struct clz_lz77 *engine)
{
    if (engine)
        free(engine->matches);
    free(engine);
}

size_t clz_lz77_bytes(int level)
{
    return sizeof(struct clz_lz77) + (level && clz_level(level)->passes ? path_bytes : 0);
}

/* Drops the tokens of blocks that have no match, and returns how many are left. */
static uint32_t gather(struct clz_lz77 *engine)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < engine->draft.block_count; i++) {
        const uint32_t first = engine->draft.extents[i].first_token;
        if (first != kept)
            memmove(engine->draft.tokens + kept, engine->draft.tokens + first,
                    engine->draft.blocks[i].tokens * sizeof(uint32_t));
        kept += engine->draft.blocks[i].tokens;
    }
    return kept;
}

static bool run_stages(struct clz_lz77 *engine, const struct clz_level *level,
                       struct clz_input input, struct clz_parse *parse)
{
    if (level->passes && !engine->matches) {
        engine->matches = malloc(path_bytes);
        if (!engine->matches)
            return false;
        engine->choices = (uint32_t *)(engine->matches + CLZ_CHUNK_BYTES);
        engine->best = (struct clz_lz77_draft *)(engine->choices + CLZ_CHUNK_BYTES);
    }
    engine->level = level;
    engine->length = input.length;
    engine->history = input.history;
    engine->linked = engine->prepared = 0;
    /* A match from the first byte is compared a byte earlier too, though that never counts. */
    engine->text[CLZ_WINDOW - clz_min(input.history + 1, CLZ_WINDOW)] = 0;
    memcpy(engine->text + CLZ_WINDOW - input.history, input.data - input.history,
           input.history + input.length);
    memset(engine->text + CLZ_WINDOW + input.length, 0, CLZ_TEXT_PADDING);

    engine->scale = 1;
    clz_choose_chains(engine);
    clz_walk_in_best_mood(engine);
    clz_split(engine, CLZ_NO_PASS);
    for (uint32_t pass = 0; pass < engine->plan.passes; pass++) {
        engine->scale = clz_scale(engine->plan, pass);
        clz_path(engine, pass);
        clz_walk_choices(engine);
        clz_split(engine, pass);
        if (clz_ends_trial(level, engine->plan, pass))
            clz_judge(engine, pass);
    }
    *parse = (struct clz_parse){engine->draft.blocks, engine->draft.tokens,
                                engine->draft.block_count, gather(engine)};
    return true;
}

bool clz_lz77_parse(struct clz_lz77 *engine, int level, struct clz_input input,
                    struct clz_parse *parse)
{
    *parse = (struct clz_parse){engine->draft.blocks, engine->draft.tokens, 0, 0};
    return !level || !input.length || run_stages(engine, clz_level(level), input, parse);
}

bool clz_parse_equal(const struct clz_parse *a, const struct clz_parse *b)
{
    return a->block_count == b->block_count && a->token_count == b->token_count &&
           (!a->block_count || !memcmp(a->blocks, b->blocks, a->block_count * sizeof *a->blocks)) &&
           (!a->token_count || !memcmp(a->tokens, b->tokens, a->token_count * sizeof *a->tokens));
}

/*
 * A code has no room to spare, so even a distance that is used once takes half the room of another.
 * Where records take turns at two distances, one stray match so adds a bit to every other match:
 * up to 8% of the block. No price shows that to a parse. So the strays are written as literals and
 * matches at the other distances, if the counts say that this may pay.
 */
#include "deflate/prune.h"

#include "cl/rules.h"
#include "deflate/check.h"
#include "deflate/fields.h"

enum {
    STRAY_BITS = 4,    /* the least that stand-ins mostly cost more */
    WORTHWHILE = 1024, /* the gain must be one in so many of the block's bits */
};

/*
 * The symbols that are used up to `most` times free a bit for each use of the next rarest. Returns
 * the `most` that gains the most by that, or 0.
 */
static uint32_t most_uses(const uint32_t *count, uint32_t block_bits)
{
    uint32_t best = 0, best_gain = block_bits / WORTHWHILE;
    for (uint32_t most = 0, strays = 0; strays <= CLZ_MOST_STRAYS;) {
        uint32_t next = UINT32_MAX;
        for (uint32_t i = 0; i < CLZ_DISTANCE_SYMBOLS; i++)
            next = clz_min(next, count[i] > most ? count[i] : UINT32_MAX);
        if (next == UINT32_MAX)
            break;
        if (most && next > best_gain + STRAY_BITS * strays) {
            best = most;
            best_gain = next - STRAY_BITS * strays;
        }
        most = next;
        for (uint32_t i = 0; i < CLZ_DISTANCE_SYMBOLS; i++)
            strays += count[i] == most ? most : 0;
    }
    return best;
}

struct pruner {
    struct clz_input input;
    const uint8_t *code_length;
    uint32_t lanes[CLZ_DISTANCE_SYMBOLS]; /* a distance of each symbol that stays, or 0 */
    uint32_t stray_count, stand_in_count;
    struct stray {
        uint32_t token, position;
    } strays[CLZ_MOST_STRAYS];
    struct clz_pruned *out;
};

/* Takes the strays out of the counts. Returns false if those are not the tokens' counts. */
static bool find_strays(struct pruner *pruner, const struct clz_block *block,
                        const uint32_t *tokens, uint32_t most)
{
    uint32_t *count = pruner->out->block.count;
    for (uint32_t i = 0, position = 0; i < block->tokens;
         position += clz_token_bytes(tokens[i++])) {
        if (clz_first_field(tokens[i]) < CLZ_MATCH)
            continue;
        const uint32_t symbol = clz_distance_index(tokens[i]);
        if (block->count[symbol] > most)
            pruner->lanes[symbol - CLZ_FIRST_DISTANCE] = clz_match_distance(tokens[i]);
        else if (count[symbol]-- && count[clz_length_symbol(clz_match_length(tokens[i]))]--)
            pruner->strays[pruner->stray_count++] = (struct stray){i, position};
        else
            return false;
    }
    return true;
}

/* The match in any lane that saves most on its literals, or else a literal. */
static uint32_t best_token(const struct pruner *pruner, uint32_t position, uint32_t end)
{
    const uint8_t *here = pruner->input.data + position;
    uint32_t best = clz_literal_token(*here, CLZ_ALONE), best_saving = 0;
    for (uint32_t lane = 0; lane < CLZ_DISTANCE_SYMBOLS; lane++) {
        const uint32_t distance = pruner->lanes[lane];
        if (!distance || distance > pruner->input.history + position)
            continue;
        uint32_t length = 0, literal_bits = 0;
        for (const uint8_t *there = here - distance;
             position + length < end && here[length] == there[length]; length++)
            literal_bits += clz_symbol_bits(pruner->code_length, here[length]);
        if (length < CLZ_MIN_MATCH)
            continue;
        const uint32_t bits = clz_match_bits(pruner->code_length, length, distance);
        if (literal_bits > bits + best_saving) {
            best = clz_match_token(length, distance);
            best_saving = literal_bits - bits;
        }
    }
    return best;
}

/* Returns whether the stand-ins for these bytes fit. */
static bool stand_in(struct pruner *pruner, uint32_t position, uint32_t end)
{
    while (position < end && pruner->stand_in_count < CLZ_STAND_INS) {
        const uint32_t token = best_token(pruner, position, end);
        pruner->out->stand_ins[pruner->stand_in_count++] = token;
        position += clz_token_bytes(token);
    }
    return position == end;
}

static bool replace_strays(struct pruner *pruner, const uint32_t *tokens)
{
    struct clz_pruned *out = pruner->out;
    struct clz_token_span *span = out->spans;
    uint32_t done = 0;
    for (uint32_t i = 0; i < pruner->stray_count; i++) {
        const struct stray stray = pruner->strays[i];
        const uint32_t first = pruner->stand_in_count, bytes = clz_token_bytes(tokens[stray.token]);
        if (!stand_in(pruner, stray.position, stray.position + bytes))
            return false;
        *span++ = (struct clz_token_span){tokens + done, stray.token - done};
        *span++ = (struct clz_token_span){out->stand_ins + first, pruner->stand_in_count - first};
        out->block.bytes -= bytes;
        done = stray.token + 1;
    }
    *span = (struct clz_token_span){tokens + done, out->block.tokens - done};
    out->block.tokens -= pruner->stray_count;
    clz_add_tokens(&out->block, out->stand_ins, pruner->stand_in_count);
    return true;
}

bool clz_prune(struct clz_input input, const struct clz_block *block, const uint32_t *tokens,
               struct clz_effort effort, struct clz_code *code, struct clz_pruned *pruned)
{
    const uint32_t most = most_uses(block->count + CLZ_FIRST_DISTANCE, code->bits);
    if (!most || code->fixed || !clz_check_form(block, tokens))
        return false;
    struct pruner pruner = {.input = input, .code_length = code->length, .out = pruned};
    pruned->block = *block;
    if (!find_strays(&pruner, block, tokens, most) || !replace_strays(&pruner, tokens))
        return false;
    return clz_improve_code(pruned->block.count, effort, code);
}

/*
 * The split stage cuts only between pieces, but tables, strings and code change over at any byte.
 * So each cut slides to the token where the next block's prices become the cheaper. A chunk that is
 * short or has few tokens, where a header matters, also has its blocks joined and divided, as their
 * real codes decide. A block without tokens stays as it is.
 */
#include "deflate/recut.h"

#include <string.h>

#include "deflate/check.h"
#include "deflate/code.h"
#include "deflate/fields.h"
#include "deflate/reparse.h"
#include "lz77/entropy.h"

enum {
    SLIDE_TOKENS = CLZ_PIECE / 2, /* how far a cut may move each way */
    SHORT_CHUNK = CLZ_CHUNK_BYTES / 2,
    TOKEN_BYTES = 64, /* with so many to a token, a few blocks are recut at any level */
    FEW_BLOCKS = 4,
    FEW_TOKENS = CLZ_CHUNK_BYTES / TOKEN_BYTES,
    MOST_PARTS = 16,
    LEAST_PART_TOKENS = 64,
    BOLDNESS_BITS = 60, /* off the estimate of a part, since its cuts have yet to slide */
};

/* `sign` is 1 or -1. */
static void add_block(struct clz_block *block, const struct clz_block *other, int sign)
{
    block->bytes += (uint32_t)sign * other->bytes;
    block->tokens += (uint32_t)sign * other->tokens;
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        block->count[symbol] += (uint32_t)sign * other->count[symbol];
}

static bool is_true(const struct clz_block *block, const uint32_t *tokens)
{
    if (!clz_check_form(block, tokens))
        return false;
    struct clz_block counted = {0};
    clz_add_tokens(&counted, tokens, block->tokens);
    return !block->tokens || !memcmp(counted.count, block->count, sizeof counted.count);
}

/* Without extra bits, which are the same wherever the cuts are. */
static uint32_t estimated_bits(const struct clz_block *block)
{
    const struct clz_entropy *table = clz_entropy();
    struct clz_estimate estimate = {0, 0, 0, 0};
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        const uint32_t n = block->count[symbol];
        estimate =
            clz_with_symbol(estimate, symbol >= CLZ_FIRST_DISTANCE, n, clz_quick_n_log_n(table, n));
    }
    return clz_estimated_bits(estimate);
}

static uint32_t real_bits(const struct clz_block *block)
{
    struct clz_code code;
    clz_choose_code(block->count, (struct clz_effort){.smoothings = 1}, &code);
    return clz_min(code.bits, 8 * (block->bytes + 5));
}

/* Prices one alphabet without extra bits, which are the same on both sides of a cut. */
static void add_prices(int *price, const struct clz_block *block, uint32_t first, uint32_t end,
                       int sign)
{
    uint32_t total = 0;
    for (uint32_t symbol = first; symbol < end; symbol++)
        total += block->count[symbol];
    for (uint32_t symbol = first; symbol < end; symbol++)
        price[symbol] += sign * (int)clz_path_price(0, block->count[symbol], total, 0);
}

static bool slide_once(struct clz_block *left, struct clz_block *right, const uint32_t *tokens)
{
    const struct clz_fields *fields = clz_fields();
    int dearer_left[CLZ_SYMBOLS] = {0};
    add_prices(dearer_left, left, 0, CLZ_LITLEN_SYMBOLS, 1);
    add_prices(dearer_left, right, 0, CLZ_LITLEN_SYMBOLS, -1);
    add_prices(dearer_left, left, CLZ_FIRST_DISTANCE, CLZ_NO_SYMBOL, 1);
    add_prices(dearer_left, right, CLZ_FIRST_DISTANCE, CLZ_NO_SYMBOL, -1);
    const uint32_t cut = left->tokens, end = cut + clz_min(right->tokens - 1, SLIDE_TOKENS);
    uint32_t best = cut - clz_min(cut - 1, SLIDE_TOKENS);
    int sum = 0, least = 0;
    for (uint32_t i = best; i < end; i++) {
        sum += dearer_left[fields->first[clz_first_field(tokens[i])].symbol] +
               dearer_left[fields->second[clz_second_field(tokens[i])].symbol];
        best = sum < least ? i + 1 : best;
        least = sum < least ? sum : least;
    }
    if (best == cut)
        return false;

    struct clz_block moved = {0}, new_left = *left, new_right = *right;
    clz_add_tokens(&moved, tokens + clz_min(best, cut), clz_max(best, cut) - clz_min(best, cut));
    add_block(&new_left, &moved, best > cut ? 1 : -1);
    add_block(&new_right, &moved, best > cut ? -1 : 1);
    if (estimated_bits(&new_left) + estimated_bits(&new_right) >=
        estimated_bits(left) + estimated_bits(right))
        return false;
    *left = new_left;
    *right = new_right;
    return true;
}

/*
 * Moves the cut between two blocks, and again at the purer prices that this gives. `tokens` are the
 * first block's, and the second's follow.
 */
static void slide(struct clz_block *left, struct clz_block *right, const uint32_t *tokens)
{
    if (slide_once(left, right, tokens))
        slide_once(left, right, tokens);
}

/* Returns whether `right` now has both. */
static bool join(const struct clz_block *left, struct clz_block *right)
{
    struct clz_block both = *left;
    add_block(&both, right, 1);
    if (real_bits(&both) > real_bits(left) + real_bits(right))
        return false;
    *right = both;
    return true;
}

/* The symbols that a part uses, and their totals. */
struct census {
    uint32_t size, litlens, distances;
    uint16_t symbol[CLZ_SYMBOLS];
};

static void take_census(const struct clz_block *part, struct census *census)
{
    uint32_t size = 0, all = 0, distances = 0;
    for (uint32_t symbol = 0; symbol < CLZ_NO_SYMBOL; symbol++) {
        census->symbol[size] = (uint16_t)symbol;
        size += part->count[symbol] != 0;
        all += part->count[symbol];
    }
    for (uint32_t symbol = CLZ_FIRST_DISTANCE; symbol < CLZ_NO_SYMBOL; symbol++)
        distances += part->count[symbol];
    census->size = size;
    census->litlens = all - distances;
    census->distances = distances;
}

/* Adds a part to the `count` of a run. A short part uses few symbols, and only theirs change. */
static struct clz_estimate with_part(struct clz_estimate estimate, uint32_t *count,
                                     const struct clz_block *part, const struct census *census)
{
    const struct clz_entropy *table = clz_entropy();
    for (uint32_t i = 0; i < census->size; i++) {
        const uint32_t symbol = census->symbol[i], before = count[symbol];
        count[symbol] += part->count[symbol];
        estimate.sum_n_log_n +=
            clz_quick_n_log_n(table, count[symbol]) - clz_quick_n_log_n(table, before);
        estimate.symbols_used += !before;
    }
    estimate.litlens += census->litlens;
    estimate.distances += census->distances;
    return estimate;
}

/* Joins runs of `parts` as their estimates decide. Returns how many are left. */
static uint32_t group(struct clz_block *parts, uint32_t count)
{
    /* For the parts from each one on: their least size, and where their first run ends. */
    uint32_t least[MOST_PARTS + 1] = {0}, to[MOST_PARTS];
    struct census census[MOST_PARTS];
    for (uint32_t start = count; start-- > 0;) {
        uint32_t run[CLZ_SYMBOLS] = {0};
        struct clz_estimate estimate = {0, 0, 0, 0};
        take_census(&parts[start], &census[start]);
        least[start] = UINT32_MAX;
        for (uint32_t end = start + 1; end <= count; end++) {
            estimate = with_part(estimate, run, &parts[end - 1], &census[end - 1]);
            const uint32_t bits = clz_estimated_bits(estimate) - BOLDNESS_BITS + least[end];
            if (bits <= least[start]) {
                least[start] = bits;
                to[start] = end;
            }
        }
    }
    uint32_t runs = 0;
    for (uint32_t start = 0; start < count; start = to[start], runs++) {
        parts[runs] = parts[start];
        for (uint32_t i = start + 1; i < to[start]; i++)
            add_block(&parts[runs], &parts[i], 1);
    }
    return runs;
}

/* Returns how many `parts` take fewer bits than the block, or 0 if it found none that do. */
static uint32_t divide(const struct clz_block *block, const uint32_t *tokens,
                       struct clz_block *parts)
{
    const uint32_t even_parts = clz_min(block->tokens / LEAST_PART_TOKENS, MOST_PARTS);
    memset(parts, 0, even_parts * sizeof *parts);
    for (uint32_t i = 0, start = 0; i < even_parts; start += parts[i++].tokens)
        clz_add_tokens(&parts[i], tokens + start, block->tokens * (i + 1) / even_parts - start);
    const uint32_t count = group(parts, even_parts);
    if (count < 2)
        return 0;
    uint32_t kept = 0, bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count) {
            slide(&parts[i], &parts[i + 1], tokens);
            if (join(&parts[i], &parts[i + 1]))
                continue;
        }
        bits += real_bits(&parts[i]);
        tokens += parts[i].tokens;
        parts[kept++] = parts[i];
    }
    return bits < real_bits(block) ? kept : 0;
}

bool clz_has_few_tokens(const struct clz_parse *parse, uint32_t length)
{
    return parse->token_count && parse->token_count <= length / TOKEN_BYTES;
}

bool clz_is_tiny(struct clz_input input)
{
    return input.history + input.length < CLZ_WINDOW;
}

/* Files of 4 to 32 KiB gain 0.16% for 7% of level 6's time, and a few of them 1.5%. */
bool clz_recuts(const struct clz_level *level, const struct clz_parse *parse,
                struct clz_input input)
{
    const bool few_cuts = parse->block_count > 1 && parse->block_count <= FEW_BLOCKS;
    const bool quick =
        clz_has_few_tokens(parse, input.length) || (level->polishes && clz_is_tiny(input));
    return level->recuts || (few_cuts && quick) || clz_reparses(level, parse, input.length);
}

bool clz_recut(const struct clz_level *level, const struct clz_parse *parse, uint32_t length,
               void (*take)(void *user, const struct clz_block *block), void *user)
{
    const uint32_t *tokens = parse->tokens;
    struct clz_block next = parse->blocks[0], parts[MOST_PARTS];
    const bool regroups = length <= SHORT_CHUNK || parse->token_count <= FEW_TOKENS;
    if (!is_true(&next, tokens))
        return false;
    for (uint32_t i = 1; i <= parse->block_count; i++) {
        struct clz_block block = next;
        next = i < parse->block_count ? parse->blocks[i] : (struct clz_block){0};
        if (!is_true(&next, tokens + block.tokens))
            return false;
        if (block.tokens && next.tokens) {
            slide(&block, &next, tokens);
            if (regroups && join(&block, &next))
                continue;
        }
        const uint32_t count = regroups && level->recuts ? divide(&block, tokens, parts) : 0;
        for (uint32_t part = 0; part < count; part++)
            take(user, &parts[part]);
        if (!count)
            take(user, &block);
        tokens += block.tokens;
    }
    return true;
}

/*
 * Walks a chunk from match to match, writing tokens and counting symbols: the twin of cl/walk.cl.
 * The lazy walk judges matches by prices that it learns from the tiles behind it.
 */
#include "lz77/match.h"

struct walk {
    uint32_t position;
    uint32_t *token;
    uint32_t seen[CLZ_SYMBOLS]; /* fading counts */
    uint16_t price[CLZ_SYMBOLS];
};

enum source { FROM_SEARCH, FROM_MATCHES, FROM_CHOICES };

static void guess_prices(const struct clz_lz77 *engine, struct walk *walk)
{
    const uint32_t bytes = clz_min(engine->length, CLZ_TILE);
    uint16_t count[CLZ_SYMBOLS] = {0};
    for (uint32_t i = 0; i < bytes; i++)
        count[clz_text(engine)[i]]++;
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        walk->price[symbol] = (uint16_t)clz_first_price(symbol, count[symbol], bytes);
        walk->seen[symbol] = 0;
    }
}

CLZ_INLINE void learn_prices(const struct clz_piece *tile, struct walk *walk)
{
    uint32_t total[2] = {0, 0};
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        walk->seen[symbol] = clz_faded(walk->seen[symbol]);
        for (int piece = 0; piece < CLZ_TILE / CLZ_PIECE; piece++)
            walk->seen[symbol] += tile[piece].count[symbol];
    }
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        total[symbol >= CLZ_FIRST_DISTANCE] += walk->seen[symbol];
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        walk->price[symbol] = (uint16_t)clz_lazy_price(symbol, walk->seen[symbol],
                                                       total[symbol >= CLZ_FIRST_DISTANCE]);
}

CLZ_INLINE uint32_t match_price(const uint16_t *price, uint32_t match)
{
    return price[clz_length_symbol(clz_match_length(match))] + price[clz_distance_index(match)];
}

CLZ_INLINE uint32_t match_at(const struct clz_lz77 *engine, enum source source,
                             const struct clz_level *level, uint32_t position, uint32_t shortest)
{
    if (source == FROM_SEARCH)
        return clz_longest_match(engine, level, position, shortest);
    const uint32_t match = engine->matches[position][0];
    return clz_match_length(match) >= shortest ? match : 0;
}

/* Writes the literals from `start` to `end` in pairs. */
CLZ_INLINE uint32_t *put_literals(uint32_t *token, uint16_t *count, const uint8_t *start,
                                  const uint8_t *end)
{
    for (; start + 1 < end; start += 2) {
        *token++ = clz_literal_token(start[0], start[1]);
        count[start[0]]++;
        count[start[1]]++;
    }
    if (start < end) {
        *token++ = clz_literal_token(*start, CLZ_ALONE);
        count[*start]++;
    }
    return token;
}

/* Walks until it is at or past `end`. The lazy rule does not look past a piece's end. */
CLZ_INLINE void walk_piece(const struct clz_lz77 *engine, enum source source,
                           const struct clz_level *level, struct walk *walk, uint16_t *count,
                           uint32_t end)
{
    const uint8_t *text = clz_text(engine);
    const uint16_t *price = walk->price;
    uint32_t position = walk->position, literals = position, *token = walk->token;
    while (position < end) {
        uint32_t match = source == FROM_CHOICES
                             ? engine->choices[position]
                             : match_at(engine, source, level, position, CLZ_MIN_MATCH);
        while (source != FROM_CHOICES && match) {
            const uint8_t *here = text + position;
            const uint32_t length = clz_match_length(match), cost = match_price(price, match);
            if (!clz_match_pays(length, cost, price[here[0]] + price[here[1]] + price[here[2]],
                                price[here[3]])) {
                match = 0;
                break;
            }
            if (length >= level->lazy_length || position + 1 == end)
                break;
            const uint32_t next = match_at(engine, source, level, position + 1, length);
            if (!next || !clz_next_is_better(length, cost, price[here[0]], clz_match_length(next),
                                             match_price(price, next)))
                break;
            match = next;
            position++;
        }
        if (!match) {
            position++;
            continue;
        }
        token = put_literals(token, count, text + literals, text + position);
        *token++ = match;
        count[clz_length_symbol(clz_match_length(match))]++;
        count[clz_distance_index(match)]++;
        literals = position += clz_match_length(match);
    }
    walk->token = put_literals(token, count, text + literals, text + position);
    walk->position = position;
}

CLZ_INLINE void walk_chunk(struct clz_lz77 *engine, enum source source,
                           const struct clz_level *level)
{
    struct walk walk;
    walk.position = 0;
    walk.token = engine->tokens;
    struct clz_piece *piece = engine->pieces;
    bool searched = true;
    for (uint32_t start = 0; start < engine->length; start += CLZ_PIECE, piece++) {
        const uint32_t end = clz_min(start + CLZ_PIECE, engine->length);
        if (source != FROM_CHOICES && start % CLZ_TILE == 0) {
            if (start)
                learn_prices(piece - CLZ_TILE / CLZ_PIECE, &walk);
            else
                guess_prices(engine, &walk);
        }
        if (source == FROM_SEARCH && start % CLZ_TILE == 0) {
            clz_link(engine, clz_min(start + CLZ_TILE, engine->length));
            searched = clz_probe(engine, start);
        }
        piece->start = walk.position;
        piece->first_token = (uint32_t)(walk.token - engine->tokens);
        memset(piece->count, 0, sizeof piece->count);
        if (searched) {
            walk_piece(engine, source, level, &walk, piece->count, end);
        } else {
            walk.token = put_literals(walk.token, piece->count, clz_text(engine) + walk.position,
                                      clz_text(engine) + end);
            walk.position = end;
        }
    }
    piece->start = engine->length;
    piece->first_token = (uint32_t)(walk.token - engine->tokens);
}

CLZ_TUNED static void walk_searching_tuned(struct clz_lz77 *engine)
{
    const struct clz_level level = *engine->level;
    walk_chunk(engine, FROM_SEARCH, &level);
}

void clz_walk_lazily(struct clz_lz77 *engine)
{
    if (engine->level->passes)
        walk_chunk(engine, FROM_MATCHES, engine->level);
    else if (clz_tuned())
        walk_searching_tuned(engine);
    else
        walk_chunk(engine, FROM_SEARCH, engine->level);
}

void clz_walk_choices(struct clz_lz77 *engine)
{
    walk_chunk(engine, FROM_CHOICES, engine->level);
}

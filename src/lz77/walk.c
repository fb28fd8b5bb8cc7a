/*
 * Walks a chunk from match to match, writing tokens and counting symbols: the twin of cl/walk.cl.
 * The lazy walk judges matches by prices that it learns from the tiles behind it.
 */
#include "lz77/match.h"

struct walk {
    struct clz_taste taste;
    uint32_t position;
    uint32_t *token;
    uint32_t *memory; /* the engine's, for the tile */
    uint32_t nears, near_distance[CLZ_NEARS];
    uint32_t near_index[CLZ_NEARS]; /* into `price` */
    uint32_t seen[CLZ_SYMBOLS];     /* fading counts */
    uint16_t price[CLZ_SYMBOLS];
    uint16_t length_symbol[CLZ_MAX_MATCH + 1]; /* clz_length_symbol, as a table */
};

enum source { FROM_SEARCH, FROM_MEMORY, FROM_MATCHES, FROM_CHOICES };

/* Moods that look at more than the longest matches here and next have a loop each. */
enum loop { ORDINARY, STRIDING, WARY };

static enum loop loop_of(struct clz_taste taste)
{
    return taste.manner.nears ? STRIDING : taste.moods & CLZ_WARY ? WARY : ORDINARY;
}

static void guess_prices(const struct clz_lz77 *engine, struct walk *walk)
{
    const uint32_t bytes = clz_min(engine->length, CLZ_TILE);
    const uint8_t *text = clz_text(engine);
    uint16_t count[2][CLZ_MATCH] = {{0}}; /* two, so that a repeated byte waits half as long */
    uint32_t at = 0;
    for (; at + 8 <= bytes; at += 8) {
        const uint64_t group = clz_load64(text + at);
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            count[i % 2][group >> 8 * i & 255]++;
    }
    for (; at < bytes; at++)
        count[0][text[at]]++;
    const uint32_t unseen = clz_first_price(0, 0, bytes, walk->taste);
    for (uint32_t literal = 0; literal < CLZ_MATCH; literal++) {
        const uint32_t seen = count[0][literal] + count[1][literal];
        walk->price[literal] =
            (uint16_t)(seen ? clz_first_price(literal, seen, bytes, walk->taste) : unseen);
    }
    for (uint32_t symbol = CLZ_MATCH; symbol < CLZ_SYMBOLS; symbol++)
        walk->price[symbol] = (uint16_t)clz_first_price(symbol, 0, bytes, walk->taste);
}

CLZ_INLINE void price_by_counts(const uint32_t *seen, struct walk *walk)
{
    uint32_t litlens = 0, distances = 0;
    for (uint32_t symbol = 0; symbol < CLZ_FIRST_DISTANCE; symbol++)
        litlens += seen[symbol];
    for (uint32_t symbol = CLZ_FIRST_DISTANCE; symbol < CLZ_SYMBOLS; symbol++)
        distances += seen[symbol];
    const uint32_t unseen = clz_lazy_price(0, 0, litlens);
    for (uint32_t symbol = 0; symbol < CLZ_MATCH; symbol++)
        walk->price[symbol] =
            (uint16_t)(walk->taste.toll +
                       (seen[symbol] ? clz_lazy_price(symbol, seen[symbol], litlens) : unseen));
    for (uint32_t symbol = CLZ_MATCH; symbol < CLZ_FIRST_DISTANCE; symbol++)
        walk->price[symbol] = (uint16_t)clz_lazy_price(symbol, seen[symbol], litlens);
    for (uint32_t symbol = CLZ_FIRST_DISTANCE; symbol < CLZ_SYMBOLS; symbol++)
        walk->price[symbol] =
            (uint16_t)clz_distance_price(symbol, seen[symbol], distances, walk->taste);
}

CLZ_INLINE void learn_prices(const struct clz_piece *tile, uint32_t length, struct walk *walk)
{
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        walk->seen[symbol] = clz_faded(walk->seen[symbol], length);
        for (int piece = 0; piece < CLZ_TILE / CLZ_PIECE; piece++)
            walk->seen[symbol] += tile[piece].count[symbol];
    }
    price_by_counts(walk->seen, walk);
}

CLZ_INLINE void first_prices(const struct clz_lz77 *engine, struct walk *walk)
{
    memset(walk->seen, 0, sizeof walk->seen);
    if (walk->taste.moods & CLZ_PRACTISED)
        price_by_counts(engine->practice, walk);
    else
        guess_prices(engine, walk);
}

/* A match and its token; a length of 0 is no match. */
struct step {
    uint32_t length, distance;
    uint32_t token;
};

CLZ_INLINE uint32_t step_price(const struct walk *walk, struct step step)
{
    return walk->price[walk->length_symbol[step.length]] +
           walk->price[clz_distance_index(step.token)];
}

_Static_assert(CLZ_NEAR_LIMIT == CLZ_GLANCE, "one glance measures a near match");

/* Whether `position` has a match of `shortest` bytes or more. */
CLZ_INLINE bool find_step(const struct clz_search *search, enum source source, uint32_t *memory,
                          uint32_t position, uint32_t shortest, struct step *step)
{
    if (source == FROM_SEARCH) {
        if (!clz_may_match(search, position, shortest))
            return false;
        const struct clz_match match = clz_longest_match(search, position, shortest);
        if (match.length)
            *step = (struct step){match.length, match.distance,
                                  clz_match_token(match.length, match.distance)};
        return match.length;
    }
    if (source == FROM_MEMORY && memory[position % CLZ_TILE] == CLZ_UNSEARCHED) {
        const struct clz_match match = clz_longest_match(search, position, CLZ_MIN_MATCH);
        memory[position % CLZ_TILE] =
            match.length ? clz_match_token(match.length, match.distance) : 0;
    }
    const uint32_t token = source == FROM_MEMORY    ? memory[position % CLZ_TILE]
                           : source == FROM_CHOICES ? search->engine->choices[position]
                                                    : search->engine->matches[position][0];
    *step = (struct step){clz_match_length(token), clz_match_distance(token), token};
    return token && step->length >= shortest;
}

CLZ_INLINE uint32_t near_length(const struct clz_search *search, uint32_t distance,
                                uint32_t position)
{
    const uint8_t *here = clz_text(search->engine) + position;
    if (position < clz_near_start(distance))
        return 0;
    return clz_min(clz_glance(search->tuned, here, here - distance),
                   search->engine->length - position);
}

/*
 * As find_step, in a mood that weighs near matches. A longest match below `shortest` need not be
 * found: it loses to any near match that counts.
 */
CLZ_INLINE bool find_striding_step(const struct clz_search *search, enum source source,
                                   const struct walk *walk, uint32_t position, uint32_t shortest,
                                   struct step *step)
{
    const uint32_t stride = walk->taste.stride;
    uint32_t pick = 0, beside = 0;
    for (uint32_t near = walk->nears; near--;) {
        beside = near_length(search, walk->near_distance[near], position);
        const uint32_t price =
            walk->price[walk->length_symbol[beside]] + walk->price[walk->near_index[near]];
        pick = clz_max(pick, clz_pick(near, beside, price, walk->taste));
    }
    const bool found = search->engine->searched[position / CLZ_TILE] &&
                       find_step(search, source, walk->memory, position, shortest, step);
    const uint32_t wait = clz_wait(beside);
    if (found && !pick && clz_may_wait(beside, walk->taste))
        return !clz_is_worth_waiting(wait, near_length(search, stride, position + wait),
                                     step->length);
    if (!clz_is_near_match(pick))
        return found;
    const uint32_t length = clz_picked_length(pick);
    const uint32_t distance = walk->near_distance[clz_picked_near(pick)];
    const struct step near = {length, distance, clz_match_token(length, distance)};
    if (!found || clz_near_is_better(length, step_price(walk, near), step->length,
                                     step_price(walk, *step), walk->taste))
        *step = near;
    return step->length >= shortest;
}

CLZ_INLINE bool next_step(const struct clz_search *search, enum source source, enum loop loop,
                          const struct walk *walk, uint32_t position, uint32_t shortest,
                          struct step *step)
{
    return loop == STRIDING ? find_striding_step(search, source, walk, position, shortest, step)
                            : find_step(search, source, walk->memory, position, shortest, step);
}

/*
 * Writes `count` literals in pairs. Runs are short and of any length, so it writes whole groups and
 * an odd last literal whether they are needed or not: the next tokens overwrite the excess.
 */
CLZ_INLINE uint32_t *put_literals(uint32_t *token, const uint8_t *literals, size_t count)
{
    size_t done = 0;
    do {
#ifdef CLZ_X86
        const __m128i zero = _mm_setzero_si128();
        const __m128i bytes = _mm_loadu_si128((const __m128i *)(literals + done));
        const __m128i weights = _mm_set1_epi32(1 | 1 << CLZ_FIELD_BITS << 16);
        __m128i *group = (__m128i *)(token + done / 2);
        _mm_storeu_si128(group, _mm_madd_epi16(_mm_unpacklo_epi8(bytes, zero), weights));
        _mm_storeu_si128(group + 1, _mm_madd_epi16(_mm_unpackhi_epi8(bytes, zero), weights));
#else
        for (size_t i = done; i < done + 2 * CLZ_TOKEN_PADDING; i += 2)
            token[i / 2] = clz_literal_token(literals[i], literals[i + 1]);
#endif
        done += 2 * CLZ_TOKEN_PADDING;
    } while (done < count);
    token[count / 2] = clz_literal_token(literals[count & ~(size_t)1], CLZ_ALONE);
    return token + (count + 1) / 2;
}

CLZ_INLINE bool step_pays(const struct walk *walk, const uint8_t *here, struct step step)
{
    const uint16_t *price = walk->price;
    return clz_match_pays(step.length, step_price(walk, step),
                          price[here[0]] + price[here[1]] + price[here[2]], price[here[3]],
                          walk->taste);
}

/* Whether `step` at `position` and the match after it beat a literal and `next`. */
CLZ_INLINE bool two_are_better(const struct clz_search *search, enum source source,
                               const struct walk *walk, uint32_t position, uint32_t end,
                               struct step step, struct step next)
{
    struct step after;
    return position + step.length < end &&
           find_step(search, source, walk->memory, position + step.length, CLZ_MIN_MATCH, &after) &&
           clz_two_are_better(step.length + after.length,
                              step_price(walk, step) + step_price(walk, after),
                              walk->price[clz_text(search->engine)[position]], next.length,
                              step_price(walk, next));
}

/* Whether `step` is to take the last of the `literals`. One branch, which is easy to predict. */
CLZ_INLINE bool catches_up(const struct clz_search *search, uint32_t literals, uint32_t position,
                           struct step step)
{
    const uint8_t *before = clz_text(search->engine) + position - 1;
    const bool holds = !((*before ^ *(before - step.distance)) | (literals == position));
    return __builtin_expect_with_probability(holds, 0, 0.99) &&
           clz_may_catch_up(position, step.length, step.distance, search->history + position);
}

/* Walks until it is at or past `end`. The lazy rule does not look past a piece's end. */
CLZ_INLINE void walk_piece(const struct clz_search *search, enum source source, enum loop loop,
                           uint32_t lazy_length, struct walk *walk, uint32_t end)
{
    const uint8_t *text = clz_text(search->engine);
    uint32_t position = walk->position, literals = position, *token = walk->token;
    while (position < end) {
        struct step step = {0}, next = {0};
        if (!next_step(search, source, loop, walk, position, CLZ_MIN_MATCH, &step) ||
            (source != FROM_CHOICES && !step_pays(walk, text + position, step))) {
            position++;
            continue;
        }
        bool pays = true;
        while (pays && step.length < lazy_length && position + 1 < end &&
               next_step(search, source, loop, walk, position + 1,
                         clz_shortest_next(step.length, walk->taste), &next) &&
               clz_next_is_better(step.length, step_price(walk, step), walk->price[text[position]],
                                  next.length, step_price(walk, next), walk->taste) &&
               !(loop == WARY && two_are_better(search, source, walk, position, end, step, next))) {
            position++;
            step = next;
            pays = step_pays(walk, text + position, step);
        }
        if (!pays) {
            position++;
            continue;
        }
        if ((source == FROM_SEARCH || source == FROM_MEMORY) && loop != STRIDING &&
            catches_up(search, literals, position, step)) {
            position--;
            step.length++;
            step.token = clz_stretched(step.token);
        }
        token = put_literals(token, text + literals, position - literals);
        *token++ = step.token;
        literals = position += step.length;
    }
    walk->token = put_literals(token, text + literals, position - literals);
    walk->position = position;
}

CLZ_INLINE void walk_in_own_loop(const struct clz_search *search, enum source source,
                                 struct walk *walk, uint32_t end)
{
    const enum loop loop = loop_of(walk->taste);
    if (loop == STRIDING)
        walk_piece(search, source, STRIDING, walk->taste.lazy_length, walk, end);
    else if (loop == WARY)
        walk_piece(search, source, WARY, walk->taste.lazy_length, walk, end);
    else
        walk_piece(search, source, ORDINARY, walk->taste.lazy_length, walk, end);
}

/* Takes the rest of a piece as literals. */
static void skip_piece(const uint8_t *text, struct walk *walk, uint32_t end)
{
    walk->token = put_literals(walk->token, text + walk->position, end - walk->position);
    walk->position = end;
}

/*
 * Counts the symbols of the tokens from `token` on, by way of their fields. Counting during the
 * walk would put stores to late-known addresses in the way of the search's loads.
 */
CLZ_INLINE void count_symbols(const struct walk *walk, const uint32_t *token, uint16_t *count)
{
    uint16_t first[CLZ_FIELD_MASK + 1] = {0}, second[CLZ_ALONE + 2] = {0};
    for (; token + 4 <= walk->token; token += 4) {
        const uint32_t group[4] = {token[0], token[1], token[2], token[3]};
        for (int i = 0; i < 4; i++) {
            first[clz_first_field(group[i])]++;
            second[clz_second_field(group[i])]++;
        }
    }
    for (; token < walk->token; token++) {
        first[clz_first_field(*token)]++;
        second[clz_second_field(*token)]++;
    }
    for (uint32_t literal = 0; literal < CLZ_MATCH; literal++)
        count[literal] = first[literal] + second[literal];
    memset(count + CLZ_MATCH, 0, (CLZ_SYMBOLS - CLZ_MATCH) * sizeof *count);
    memcpy(count + CLZ_FIRST_DISTANCE, second + CLZ_MATCH, CLZ_DISTANCE_SYMBOLS * sizeof *count);
#pragma GCC unroll 256
    for (uint32_t length = CLZ_MIN_MATCH; length <= CLZ_MAX_MATCH; length++)
        count[clz_length_symbol(length)] += first[CLZ_MATCH + length - CLZ_MIN_MATCH];
}

/* Gives the common shapes of search a loop each, with their constants folded in. */
CLZ_INLINE void search_piece(const struct clz_lz77 *engine, enum source source, bool tuned,
                             struct walk *walk, uint32_t end)
{
    struct clz_search search = {
        .engine = engine,
        .tuned = tuned,
        .chains = engine->chains,
        .tactics = engine->tactics,
        .length = engine->length,
        .history = engine->history,
    };
    if (!tuned || source == FROM_MEMORY || loop_of(walk->taste) != ORDINARY ||
        end + CLZ_MAX_MATCH > engine->length) {
        walk_in_own_loop(&search, source, walk, end);
        return;
    }
    search.inner = true;
    if (engine->tactics.keys == 1 && search.chains.depth[0] == 2) {
        search.tactics.keys = 1;
        search.two_links = true;
        if (walk->taste.lazy_length > search.chains.key_bytes[0]) /* or no match is short enough */
            walk_piece(&search, FROM_SEARCH, ORDINARY, walk->taste.lazy_length, walk, end);
        else
            walk_piece(&search, FROM_SEARCH, ORDINARY, 0, walk, end);
    } else if (engine->tactics.keys == 1) {
        search.tactics.keys = 1;
        walk_piece(&search, FROM_SEARCH, ORDINARY, walk->taste.lazy_length, walk, end);
    } else if (engine->tactics.keys == 2) {
        search.tactics.keys = 2;
        walk_piece(&search, FROM_SEARCH, ORDINARY, walk->taste.lazy_length, walk, end);
    } else {
        walk_piece(&search, FROM_SEARCH, ORDINARY, walk->taste.lazy_length, walk, end);
    }
}

static void prepare_tile(struct clz_lz77 *engine, uint32_t start)
{
    const uint32_t end = clz_min(start + CLZ_TILE, engine->length);
    if (end <= engine->prepared)
        return;
    engine->prepared = end;
    clz_link(engine, end);
    engine->searched[start / CLZ_TILE] = clz_probe(engine, start);
    if (!engine->level->passes)
        return;
    if (engine->searched[start / CLZ_TILE]) {
        clz_mark_tile(engine, start, end);
        clz_match_tile(engine, start, end);
        clz_inherit(engine, start, end);
        clz_stretch(engine, start, end);
    } else { /* The cheapest path of the tile before looks this far. */
        memset(engine->matches + start, 0, CLZ_HORIZON * sizeof *engine->matches);
    }
}

static void list_nears(const struct clz_lz77 *engine, struct walk *walk)
{
    const uint32_t nears = clz_list_nears(engine->stride, engine->pitches, walk->near_distance);
    walk->nears = clz_min(nears, walk->taste.manner.nears);
    for (uint32_t near = 0; near < nears; near++)
        walk->near_index[near] = clz_stride_symbol(walk->near_distance[near]);
}

CLZ_INLINE void walk_chunk(struct clz_lz77 *engine, enum source source, bool tuned,
                           struct clz_taste taste, uint32_t spacing, uint32_t length)
{
    const struct clz_search stored = {.engine = engine};
    struct walk walk;
    walk.taste = taste;
    walk.position = 0;
    walk.token = engine->draft.tokens;
    walk.memory = NULL;
    list_nears(engine, &walk);
    for (uint32_t step = 0; step <= CLZ_MAX_MATCH; step++)
        walk.length_symbol[step] = (uint16_t)clz_length_symbol(clz_max(step, CLZ_MIN_MATCH));
    struct clz_piece *piece = engine->pieces;
    for (uint32_t start = 0; start < length; start += CLZ_PIECE, piece++) {
        const uint32_t end = clz_min(start + CLZ_PIECE, length);
        const bool starts_tile = source != FROM_CHOICES && start % CLZ_TILE == 0;
        if (starts_tile)
            prepare_tile(engine, start);
        if (source == FROM_CHOICES ? !clz_is_parsed(start, engine->scale)
                                   : start / CLZ_TILE % spacing) {
            walk.position = end;
            continue;
        }
        if (starts_tile) {
            if (source == FROM_MEMORY)
                walk.memory = engine->memory + start / spacing;
            if (!start)
                first_prices(engine, &walk);
            else if (clz_learns(taste))
                learn_prices(piece - spacing * CLZ_TILE / CLZ_PIECE, engine->length, &walk);
        }
        piece->start = walk.position;
        piece->first_token = (uint32_t)(walk.token - engine->draft.tokens);
        if (!engine->searched[start / CLZ_TILE] && !taste.manner.nears)
            skip_piece(clz_text(engine), &walk, end);
        else if (source == FROM_SEARCH || source == FROM_MEMORY)
            search_piece(engine, source, tuned, &walk, end);
        else if (source == FROM_MATCHES)
            walk_in_own_loop(&stored, source, &walk, end);
        else
            walk_piece(&stored, source, ORDINARY, 0, &walk, end);
        count_symbols(&walk, engine->draft.tokens + piece->first_token, piece->count);
    }
    piece->start = length;
    piece->first_token = (uint32_t)(walk.token - engine->draft.tokens);
}

/* Never a trial, so it takes every tile. */
CLZ_TUNED static void walk_searching_tuned(struct clz_lz77 *engine, struct clz_taste taste)
{
    walk_chunk(engine, FROM_SEARCH, true, taste, 1, engine->length);
}

CLZ_TUNED static void walk_remembering_tuned(struct clz_lz77 *engine, struct clz_taste taste,
                                             struct clz_audition due)
{
    walk_chunk(engine, FROM_MEMORY, true, taste, due.spacing, due.end);
}

void clz_walk_lazily(struct clz_lz77 *engine, struct clz_taste taste, struct clz_audition due)
{
    if (engine->level->passes)
        walk_chunk(engine, FROM_MATCHES, false, taste, due.spacing, due.end);
    else if (clz_tuned() && engine->remembers)
        walk_remembering_tuned(engine, taste, due);
    else if (clz_tuned())
        walk_searching_tuned(engine, taste);
    else
        walk_chunk(engine, FROM_SEARCH, false, taste, due.spacing, due.end);
}

void clz_walk_choices(struct clz_lz77 *engine)
{
    walk_chunk(engine, FROM_CHOICES, false, (struct clz_taste){0}, 1, engine->length);
}

/*
 * match_several for many positions at once, with AVX2.
 *
 * One position's search is a string of cache misses, and of branches that no processor can predict.
 * Searches do not depend on each other, though. So a list holds all that are under way in a batch
 * of positions, and a sweep takes each of them one link further, without a branch. Searches that
 * end drop out of the list, which keeps the lanes full.
 *
 * A link is only measured if it passes a spot check: three bytes that any longer match must have.
 * Which three does not affect the result, so they are those most likely to differ. At first that is
 * the end of the best match. The tail's chain vouches for the end, so there it is the start, and
 * after a link has passed in vain, it is where that link differed.
 *
 * Each loop does one thing, so that many of its rounds overlap.
 */
#include <pthread.h>

#include "lz77/compare.h"
#include "lz77/lanes.h"

#ifdef CLZ_X86

enum {
    /* A state has three fields: the position in the batch, the spot's offset, the key's. */
    FIELD_BITS = 9,
    FIELD_MASK = (1 << FIELD_BITS) - 1,
    BATCH = 1 << FIELD_BITS,
    ROOM = BATCH + CLZ_LANES,
};

/* Searches under way, as columns. */
struct list {
    uint32_t state[ROOM];
    uint32_t distance[ROOM]; /* reached in the chain */
    uint32_t spot[ROOM];     /* the position's own bytes there */
};

/* Eight rows of a list. */
struct rows {
    clz_lanes state, distance, spot;
};

struct batch {
    const uint8_t *text; /* these three are at the batch's first position */
    const uint16_t *prev;
    uint32_t (*matches)[CLZ_KEPT];
    int32_t behind; /* bytes before that position, and from it on */
    int32_t ahead;
    int32_t key_bytes;
    uint32_t enough; /* the length that ends a search in this key's chain */

    uint32_t found[BATCH]; /* by position: the best match's length, and above it the distance */
    struct list searches;
    uint8_t in_reach[ROOM / CLZ_LANES]; /* a bit for each search */
    uint8_t passed[ROOM / CLZ_LANES];
    /* The searches whose link passed the spot check, and then those of them that gained. */
    uint32_t state[ROOM];
    uint32_t distance[ROOM];
    uint32_t length[ROOM];
    uint32_t best[ROOM];
    uint32_t gain_place[ROOM]; /* the position, and above it the distance */
    uint32_t gain_token[ROOM];
    /* The positions whose searches must choose another chain before they go on. */
    uint32_t movers[ROOM];
    size_t mover_count;
};

/* For each set of lanes, their numbers. */
static uint8_t lanes_in[1 << CLZ_LANES][CLZ_LANES];
static pthread_once_t tabulate_once = PTHREAD_ONCE_INIT;

static void tabulate(void)
{
    for (int set = 0; set < 1 << CLZ_LANES; set++)
        for (int lane = 0, count = 0; lane < CLZ_LANES; lane++)
            if (set >> lane & 1)
                lanes_in[set][count++] = (uint8_t)lane;
}

/* Stores the lanes in `set` side by side, and junk after them. */
CLZ_LANEWISE void store_some(uint32_t *at, clz_lanes values, uint32_t set)
{
    const __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)lanes_in[set]));
    clz_lanes_store(at, clz_lanes_pick(values, (clz_lanes)order));
}

CLZ_LANEWISE size_t size_of(uint32_t set)
{
    return (size_t)__builtin_popcount(set);
}

CLZ_LANEWISE struct rows load_rows(const struct list *list, size_t first)
{
    return (struct rows){clz_lanes_load(list->state + first),
                         clz_lanes_load(list->distance + first),
                         clz_lanes_load(list->spot + first)};
}

CLZ_LANEWISE clz_lanes position_of(clz_lanes state)
{
    return state & FIELD_MASK;
}

/* The spot's position in the batch. */
CLZ_LANEWISE clz_lanes spot_of(clz_lanes state)
{
    return position_of(state) + (state >> FIELD_BITS & FIELD_MASK);
}

CLZ_LANEWISE clz_lanes key_offset_of(clz_lanes state)
{
    return state >> 2 * FIELD_BITS;
}

CLZ_LANEWISE clz_lanes is_long(const struct batch *batch, clz_lanes best)
{
    return best > batch->key_bytes - 1;
}

/* The spot ends at offset `last`, unless that is too near the start. */
CLZ_LANEWISE clz_lanes make_state(clz_lanes position, clz_lanes last, clz_lanes key_offset)
{
    const clz_lanes offset = clz_lanes_max(last - 2, clz_lanes_all(0));
    return position | offset << FIELD_BITS | key_offset << 2 * FIELD_BITS;
}

/* Fills a list's last lanes with searches that are over. */
CLZ_LANEWISE void pad(uint32_t *state, uint32_t *distance)
{
    clz_lanes_store(state, clz_lanes_all(0));
    clz_lanes_store(distance, clz_lanes_all(CLZ_WINDOW));
}

CLZ_LANEWISE void add_movers(struct batch *batch, clz_lanes position, uint32_t set)
{
    store_some(batch->movers + batch->mover_count, position, set);
    batch->mover_count += size_of(set);
}

CLZ_LANEWISE uint32_t wanting_more(const struct batch *batch, clz_lanes position, clz_lanes best)
{
    return clz_lanes_bits(best <
                          clz_lanes_min(clz_lanes_all(batch->enough), batch->ahead - position));
}

/* clz_match_token. A float's exponent and first bit of mantissa make the distance symbol. */
CLZ_LANEWISE clz_lanes match_tokens(clz_lanes length, clz_lanes distance)
{
    const clz_lanes above = distance - 1;
    const clz_lanes top = ((clz_lanes)_mm256_cvtepi32_ps((__m256i)above) >> 22) - 2 * 127;
    const clz_lanes symbol = clz_lanes_max(top, clz_lanes_min(above, clz_lanes_all(1)));
    const clz_lanes extra_bits = clz_lanes_max(symbol >> 1, clz_lanes_all(1)) - 1;
    return (CLZ_MATCH - CLZ_MIN_MATCH + length) | (CLZ_MATCH + symbol) << CLZ_FIELD_BITS |
           (above & ((1 << extra_bits) - 1)) << 2 * CLZ_FIELD_BITS;
}

/* Puts the `count` searches and the movers back in their own chains, and returns how many. */
CLZ_LANEWISE size_t recall(struct batch *batch, size_t count)
{
    uint32_t *state = batch->searches.state;
    memcpy(state + count, batch->movers, batch->mover_count * sizeof *state);
    count += batch->mover_count;
    batch->mover_count = 0;
    pad(state + count, batch->searches.distance + count);
    for (size_t i = 0; i < count; i += CLZ_LANES) {
        const clz_lanes position = position_of(clz_lanes_load(state + i));
        const clz_lanes found =
            clz_lanes_gather(batch->found, 4 * position, clz_lanes_all(UINT32_MAX));
        clz_lanes_store(state + i, make_state(position, found & FIELD_MASK, clz_lanes_all(0)));
    }
    return count;
}

/*
 * Lists the searches for a new key, and returns how many: those that the last key left unfinished,
 * and those that it had served with `served` bytes or more.
 */
CLZ_LANEWISE size_t start_searches(struct batch *batch, size_t count, int32_t served)
{
    count = recall(batch, count);
    for (int32_t first = 0; first < BATCH && first < batch->ahead; first += CLZ_LANES) {
        const clz_lanes position = first + CLZ_LANE_NUMBERS;
        const clz_lanes best = clz_lanes_load(batch->found + first) & FIELD_MASK;
        const uint32_t set = wanting_more(batch, position, best) & ~clz_lanes_bits(best < served);
        const uint32_t moving = clz_lanes_bits(is_long(batch, best));
        store_some(batch->searches.state + count, make_state(position, best, clz_lanes_all(0)),
                   set & ~moving);
        count += size_of(set & ~moving);
        add_movers(batch, position, set & moving);
    }
    memset(batch->searches.distance, 0, count * sizeof(uint32_t));
    return count;
}

/* A key's link and offset as one number, so that a maximum picks both. */
CLZ_LANEWISE clz_lanes rarity(const struct batch *batch, clz_lanes position, clz_lanes offset,
                              clz_lanes wanted)
{
    const clz_lanes link = clz_lanes_gather(batch->prev, 2 * (position + offset), wanted) & 0xFFFF;
    return link << FIELD_BITS | offset;
}

/* move() in match.c. Lists the movers after the `count` searches, and returns how many are then. */
CLZ_LANEWISE size_t move(struct batch *batch, size_t count)
{
    const size_t movers = batch->mover_count;
    for (size_t i = 0; i < movers; i += CLZ_LANES) {
        const clz_lanes listed = CLZ_LANE_NUMBERS < (int32_t)(movers - i);
        const clz_lanes position = clz_lanes_load(batch->movers + i) & listed;
        const clz_lanes found = clz_lanes_gather(batch->found, 4 * position, listed);
        const clz_lanes best = found & FIELD_MASK, distance = found >> FIELD_BITS;
        const clz_lanes tail = (best + (1 - batch->key_bytes)) & listed;
        clz_lanes rarest = rarity(batch, position, tail, listed);
        clz_lanes offset = tail & (rarest >> FIELD_BITS < distance);
        for (clz_lanes wanted = offset > 0; clz_lanes_bits(wanted); wanted = offset > 0) {
            offset = clz_lanes_max(offset - CLZ_KEY_STEP, clz_lanes_all(0));
            rarest = clz_lanes_max(rarest, rarity(batch, position, offset, wanted));
        }
        const clz_lanes key_offset = rarest & FIELD_MASK, inside = key_offset != tail;
        clz_lanes_store(batch->searches.state + count + i,
                        make_state(position, best & inside, key_offset));
        clz_lanes_store(batch->searches.distance + count + i, distance & inside);
    }
    batch->mover_count = 0;
    return count + movers;
}

/* Reads the spots of the searches from `first` on. */
CLZ_LANEWISE void read_spots(struct batch *batch, size_t first, size_t count)
{
    struct list *searches = &batch->searches;
    pad(searches->state + count, searches->distance + count);
    for (size_t i = first; i < count; i += CLZ_LANES) {
        const clz_lanes spot = spot_of(clz_lanes_load(searches->state + i));
        clz_lanes_store(searches->spot + i,
                        clz_lanes_gather(batch->text, spot, clz_lanes_all(UINT32_MAX)));
    }
}

CLZ_LANEWISE void follow_links(struct batch *batch, size_t count)
{
    const uint16_t *prev = batch->prev;
    for (size_t i = 0; i < count; i += CLZ_LANES) {
        const struct rows rows = load_rows(&batch->searches, i);
        const clz_lanes key = position_of(rows.state) + key_offset_of(rows.state);
        const clz_lanes link =
            clz_lanes_gather(prev, 2 * (key - rows.distance), rows.distance < CLZ_WINDOW);
        clz_lanes_store(batch->searches.distance + i, rows.distance + (link & 0xFFFF));
    }
}

CLZ_LANEWISE void check_spots(struct batch *batch, size_t count)
{
    const uint8_t *text = batch->text;
    const int32_t behind = batch->behind;
    for (size_t i = 0; i < count; i += CLZ_LANES) {
        const struct rows rows = load_rows(&batch->searches, i);
        const clz_lanes in_reach =
            rows.distance <
            clz_lanes_min(clz_lanes_all(CLZ_WINDOW), position_of(rows.state) + (behind + 1));
        const clz_lanes there =
            clz_lanes_gather(text, spot_of(rows.state) - rows.distance, in_reach);
        batch->in_reach[i / CLZ_LANES] = (uint8_t)clz_lanes_bits(in_reach);
        batch->passed[i / CLZ_LANES] =
            (uint8_t)clz_lanes_bits(in_reach & (((there ^ rows.spot) & 0xFFFFFF) == 0));
    }
}

/* Takes out the searches that passed, counting them in `passes`, and those that ran out of links.
 */
CLZ_LANEWISE size_t sort_out(struct batch *batch, size_t count, size_t *passes)
{
    struct list *searches = &batch->searches;
    size_t left = 0;
    for (size_t i = 0; i < count; i += CLZ_LANES) {
        const struct rows rows = load_rows(searches, i);
        const uint32_t passed = batch->passed[i / CLZ_LANES];
        const uint32_t failed = batch->in_reach[i / CLZ_LANES] & ~passed;
        store_some(batch->state + *passes, rows.state, passed);
        store_some(batch->distance + *passes, rows.distance, passed);
        store_some(searches->state + left, rows.state, failed);
        store_some(searches->distance + left, rows.distance, failed);
        store_some(searches->spot + left, rows.spot, failed);
        *passes += size_of(passed);
        left += size_of(failed);
    }
    return left;
}

/* The lengths may run into the padding; `judge` cuts them. */
CLZ_LANEWISE void measure(struct batch *batch, size_t passes)
{
    const uint8_t *text = batch->text;
    const uint32_t ahead = (uint32_t)batch->ahead;
    for (size_t i = 0; i < passes; i++) {
        const uint32_t position = batch->state[i] & FIELD_MASK;
        const uint8_t *here = text + position, *there = here - batch->distance[i];
        batch->best[i] = batch->found[position] & FIELD_MASK;
        batch->length[i] = clz_glance_tuned(here, there);
        if (__builtin_expect(batch->length[i] == CLZ_GLANCE, 0))
            batch->length[i] =
                clz_common_length(true, here, there, clz_min(CLZ_MAX_MATCH, ahead - position));
    }
    clz_lanes_store(batch->length + passes, clz_lanes_all(0));
    clz_lanes_store(batch->best + passes, clz_lanes_all(CLZ_MAX_MATCH));
    pad(batch->state + passes, batch->distance + passes);
}

/* Notes the gains, counting them in `gains`. Searches that go on move, or go back after `left`. */
CLZ_LANEWISE size_t judge(struct batch *batch, size_t passes, size_t left, size_t *gains)
{
    for (size_t i = 0; i < passes; i += CLZ_LANES) {
        const clz_lanes state = clz_lanes_load(batch->state + i), position = position_of(state);
        const clz_lanes distance = clz_lanes_load(batch->distance + i);
        const clz_lanes length =
            clz_lanes_min(clz_lanes_load(batch->length + i), batch->ahead - position);
        const clz_lanes before = clz_lanes_load(batch->best + i);
        const uint32_t gainers = clz_lanes_bits(length > before);
        const uint32_t going_on = wanting_more(batch, position, clz_lanes_max(length, before));
        const uint32_t moving = gainers & clz_lanes_bits(is_long(batch, length));
        store_some(batch->gain_place + *gains, position | distance << FIELD_BITS, gainers);
        store_some(batch->gain_token + *gains, match_tokens(length, distance), gainers);
        store_some(batch->searches.state + left, make_state(position, length, key_offset_of(state)),
                   going_on & ~moving);
        store_some(batch->searches.distance + left, distance, going_on & ~moving);
        add_movers(batch, position, going_on & moving);
        *gains += size_of(gainers);
        left += size_of(going_on & ~moving);
    }
    return left;
}

/*
 * A gain moves the shorter matches along, unless it supersedes the longest. The last place stays
 * with the first to reach it.
 */
CLZ_LANEWISE void keep_gains(struct batch *batch, size_t gains)
{
    __m128i *matches = (__m128i *)batch->matches;
    const __m128i stays_above[] = {_mm_setr_epi32(INT32_MAX, INT32_MAX, INT32_MAX, 0),
                                   _mm_setr_epi32(INT32_MAX, -1, -1, -1)};
#pragma GCC unroll 4
    for (size_t i = 0; i < gains; i++) {
        const uint32_t place = batch->gain_place[i], position = place & FIELD_MASK;
        const __m128i token = _mm_set1_epi32((int32_t)batch->gain_token[i]);
        const __m128i kept = _mm_loadu_si128(matches + position);
        const bool supersedes =
            clz_supersedes(place >> FIELD_BITS, batch->found[position] >> FIELD_BITS);
        const __m128i stays = _mm_cmpgt_epi32(kept, stays_above[supersedes]);
        _mm_storeu_si128(matches + position,
                         _mm_blendv_epi8(_mm_alignr_epi8(kept, token, 12), kept, stays));
        batch->found[position] = place - position + clz_match_length(batch->gain_token[i]);
    }
}

/* Returns how many searches are left unfinished. */
CLZ_LANEWISE size_t search_chains(struct batch *batch, size_t count, uint32_t depth)
{
    size_t unchanged = 0;
    for (uint32_t step = 0; step < depth && count + batch->mover_count; step++) {
        size_t passes = 0, gains = 0;
        count = move(batch, count);
        read_spots(batch, unchanged, count);
        follow_links(batch, count);
        check_spots(batch, count);
        unchanged = sort_out(batch, count, &passes);
        measure(batch, passes);
        count = judge(batch, passes, unchanged, &gains);
        keep_gains(batch, gains);
    }
    return count;
}

CLZ_LANEWISE bool goes_deeper(const struct batch *batch, const struct clz_lz77 *engine,
                              uint32_t start, uint32_t position)
{
    return (batch->found[position] & FIELD_MASK) >= engine->tactics.deep_length &&
           clz_is_surprise(engine, start + position);
}

/* Of the searches left unfinished, keeps those that get deep steps. Returns how many are listed. */
CLZ_LANEWISE size_t keep_surprises(struct batch *batch, size_t count, const struct clz_lz77 *engine,
                                   uint32_t start)
{
    struct list *searches = &batch->searches;
    size_t kept = 0, movers = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t position = searches->state[i] & FIELD_MASK;
        searches->state[kept] = searches->state[i];
        searches->distance[kept] = searches->distance[i];
        kept += goes_deeper(batch, engine, start, position);
    }
    for (size_t i = 0; i < batch->mover_count; i++) {
        batch->movers[movers] = batch->movers[i];
        movers += goes_deeper(batch, engine, start, batch->movers[i]);
    }
    batch->mover_count = movers;
    return kept;
}

/* A position that is not marked passes for one that has the longest match there is. */
CLZ_LANEWISE void start_batch(struct batch *batch, const uint8_t *marks)
{
    for (size_t row = 0; row < BATCH / CLZ_LANES; row++) {
        const clz_lanes skipped = (clz_lanes_all(marks[row]) >> CLZ_LANE_NUMBERS & 1) == 0;
        clz_lanes_store(batch->found + row * CLZ_LANES,
                        (skipped & CLZ_MAX_MATCH) | (CLZ_MIN_MATCH - 1));
    }
    memset(batch->matches, 0, BATCH * sizeof *batch->matches);
    batch->mover_count = batch->enough = 0;
}

CLZ_TUNED void clz_sweep_tile(struct clz_lz77 *engine, uint32_t start, uint32_t end)
{
    const struct clz_chains *chains = &engine->chains;
    struct batch batch;
    pthread_once(&tabulate_once, tabulate);
    for (; start < end; start += BATCH) {
        batch.text = clz_text(engine) + start;
        batch.matches = engine->matches + start;
        batch.behind = (int32_t)(engine->history + start);
        batch.ahead = (int32_t)(engine->length - start);
        start_batch(&batch, engine->marks + start % CLZ_TILE / CLZ_SKIM_ROW);
        size_t count = 0;
        for (uint32_t key = 0; key < engine->tactics.keys; key++) {
            const int32_t served = (int32_t)batch.enough;
            batch.prev = clz_prev(engine, key) + start;
            batch.key_bytes = (int32_t)chains->key_bytes[key];
            batch.enough = clz_min(CLZ_MAX_MATCH, key + 1 < engine->tactics.keys
                                                      ? chains->key_bytes[key + 1] - 1
                                                      : engine->chains.nice_length);
            count =
                search_chains(&batch, start_searches(&batch, count, served), chains->depth[key]);
        }
        if (engine->tactics.deep_steps)
            search_chains(&batch, keep_surprises(&batch, count, engine, start),
                          engine->tactics.deep_steps);
    }
}

#endif

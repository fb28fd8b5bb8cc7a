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
 * the end of the best match. After a move the chain vouches for the end, so it is the start, and
 * after a link has passed in vain, it is where that link differed.
 *
 * Each loop does one thing, so that many of its rounds overlap.
 */
#include <pthread.h>

#include "lz77/compare.h"
#include "lz77/lanes.h"

#ifdef CLZ_X86

enum {
    /* A state has three fields: the position in the batch, the spot's offset, the best length. */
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

    uint32_t best[BATCH]; /* by position */
    struct list searches;
    uint8_t in_reach[ROOM / CLZ_LANES]; /* a bit for each search */
    uint8_t passed[ROOM / CLZ_LANES];
    /* The searches whose link passed the spot check, and then those of them that gained. */
    uint32_t state[ROOM];
    uint32_t distance[ROOM];
    uint32_t length[ROOM];
    uint32_t gain_state[ROOM];
    uint32_t gain_token[ROOM];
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

CLZ_LANEWISE clz_lanes best_of(clz_lanes state)
{
    return state >> 2 * FIELD_BITS;
}

CLZ_LANEWISE clz_lanes has_moved(clz_lanes best)
{
    return best > CLZ_SEVERAL_MOVES_AT - 1;
}

/* The spot ends at offset `last`, or is the start in the lanes of `at_start`. */
CLZ_LANEWISE clz_lanes make_state(clz_lanes position, clz_lanes best, clz_lanes last,
                                  clz_lanes at_start)
{
    const clz_lanes offset = clz_lanes_max(last - 2, clz_lanes_all(0)) & ~at_start;
    return position | offset << FIELD_BITS | best << 2 * FIELD_BITS;
}

/* Fills a list's last lanes with searches that are over, and can gain nothing. */
CLZ_LANEWISE void pad(uint32_t *state, uint32_t *distance)
{
    clz_lanes_store(state, clz_lanes_all(CLZ_MAX_MATCH << 2 * FIELD_BITS));
    clz_lanes_store(distance, clz_lanes_all(CLZ_WINDOW));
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

/* Lists the positions that the present key may still serve, and returns how many. */
CLZ_LANEWISE size_t start_searches(struct batch *batch)
{
    size_t count = 0;
    for (int32_t first = 0; first < BATCH && first < batch->ahead; first += CLZ_LANES) {
        const clz_lanes position = first + CLZ_LANE_NUMBERS;
        const clz_lanes best = clz_lanes_load(batch->best + first);
        const uint32_t set = wanting_more(batch, position, best);
        store_some(batch->searches.state + count, make_state(position, best, best, has_moved(best)),
                   set);
        count += size_of(set);
    }
    memset(batch->searches.distance, 0, count * sizeof(uint32_t));
    return count;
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
    const int32_t key_bytes = batch->key_bytes;
    for (size_t i = 0; i < count; i += CLZ_LANES) {
        const struct rows rows = load_rows(&batch->searches, i);
        const clz_lanes best = best_of(rows.state);
        const clz_lanes key =
            position_of(rows.state) + ((best + (1 - key_bytes)) & has_moved(best));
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
        batch->length[i] = clz_glance_tuned(here, there);
        if (__builtin_expect(batch->length[i] == CLZ_GLANCE, 0))
            batch->length[i] =
                clz_common_length(true, here, there, clz_min(CLZ_MAX_MATCH, ahead - position));
    }
    clz_lanes_store(batch->length + passes, clz_lanes_all(0));
    pad(batch->state + passes, batch->distance + passes);
}

/* Notes the gains, counting them in `gains`, and puts the searches that go on back after `left`. */
CLZ_LANEWISE size_t judge(struct batch *batch, size_t passes, size_t left, size_t *gains)
{
    for (size_t i = 0; i < passes; i += CLZ_LANES) {
        const clz_lanes before = clz_lanes_load(batch->state + i), position = position_of(before);
        const clz_lanes distance = clz_lanes_load(batch->distance + i);
        const clz_lanes length =
            clz_lanes_min(clz_lanes_load(batch->length + i), batch->ahead - position);
        const clz_lanes best = clz_lanes_max(length, best_of(before));
        const clz_lanes gained = length > best_of(before), moves = gained & has_moved(best);
        const clz_lanes state = make_state(position, best, length, moves);
        const uint32_t gainers = clz_lanes_bits(gained),
                       going_on = wanting_more(batch, position, best);
        store_some(batch->gain_state + *gains, state, gainers);
        store_some(batch->gain_token + *gains, match_tokens(length, distance), gainers);
        store_some(batch->searches.state + left, state, going_on);
        store_some(batch->searches.distance + left, distance & ~moves, going_on);
        *gains += size_of(gainers);
        left += size_of(going_on);
    }
    return left;
}

CLZ_LANEWISE void keep_gains(struct batch *batch, size_t gains)
{
    __m128i *matches = (__m128i *)batch->matches;
#pragma GCC unroll 4
    for (size_t i = 0; i < gains; i++) {
        const uint32_t state = batch->gain_state[i], position = state & FIELD_MASK;
        const __m128i token = _mm_set1_epi32((int32_t)batch->gain_token[i]);
        _mm_storeu_si128(matches + position,
                         _mm_alignr_epi8(_mm_loadu_si128(matches + position), token, 12));
        batch->best[position] = state >> 2 * FIELD_BITS;
    }
}

CLZ_LANEWISE void search_chains(struct batch *batch, uint32_t depth)
{
    size_t count = start_searches(batch), unchanged = 0;
    for (uint32_t step = 0; step < depth && count; step++) {
        size_t passes = 0, gains = 0;
        read_spots(batch, unchanged, count);
        follow_links(batch, count);
        check_spots(batch, count);
        unchanged = sort_out(batch, count, &passes);
        measure(batch, passes);
        count = judge(batch, passes, unchanged, &gains);
        keep_gains(batch, gains);
    }
}

CLZ_TUNED void clz_sweep_tile(struct clz_lz77 *engine, uint32_t start, uint32_t end)
{
    const struct clz_level *level = engine->level;
    const struct clz_chains *chains = engine->chains;
    struct batch batch;
    pthread_once(&tabulate_once, tabulate);
    for (; start < end; start += BATCH) {
        batch.text = clz_text(engine) + start;
        batch.matches = engine->matches + start;
        batch.behind = (int32_t)(engine->history + start);
        batch.ahead = (int32_t)(engine->length - start);
        memset(batch.matches, 0, BATCH * sizeof *batch.matches);
        for (size_t i = 0; i < BATCH; i++)
            batch.best[i] = CLZ_MIN_MATCH - 1;
        for (uint32_t key = 0; key < level->keys; key++) {
            batch.prev = clz_prev(engine, key) + start;
            batch.key_bytes = (int32_t)chains->key_bytes[key];
            batch.enough =
                clz_min(CLZ_MAX_MATCH, key + 1 < level->keys ? chains->key_bytes[key + 1] - 1
                                                             : level->nice_length);
            search_chains(&batch, chains->depth[key]);
        }
    }
}

#endif

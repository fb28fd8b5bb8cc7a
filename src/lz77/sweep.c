/*
 * match_several for many positions at once, with AVX2.
 *
 * One position's search is a chain of cache misses and of branches that no processor can predict.
 * Searches do not depend on each other, though. So a list holds all that are under way in a batch
 * of positions, and a sweep takes each of them one link further, without a branch. Searches that
 * end drop out of the list, which keeps the lanes full.
 *
 * Loops that load from far away are kept apart from those that store where a result says, for the
 * reason given in link.c.
 */
#include <pthread.h>

#include "lz77/compare.h"
#include "lz77/lanes.h"

#ifdef CLZ_X86

enum { BATCH = 512, ROOM = BATCH + CLZ_LANES };

/* Searches under way, as columns. */
struct list {
    uint32_t state[ROOM];    /* the position in the batch, and above 16 bits the best length */
    uint32_t distance[ROOM]; /* reached in the chain */
    uint32_t ending[ROOM];   /* the four bytes that a longer match has at best - 2 */
};

struct batch {
    const uint8_t *text; /* these three are at the batch's first position */
    const uint16_t *prev;
    uint32_t (*matches)[CLZ_KEPT];
    uint32_t behind; /* bytes before that position, and from it on */
    uint32_t ahead;
    uint32_t key_bytes;
    uint32_t enough; /* the length that ends a search in this key's chain */

    uint32_t best[ROOM]; /* by position */
    struct list searches;
    struct list hopefuls;            /* those whose present link passed the quick test */
    uint32_t length[ROOM];           /* of each hopeful */
    uint8_t alive[ROOM / CLZ_LANES]; /* a bit for each search */
    uint8_t hopeful[ROOM / CLZ_LANES];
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

/* Eight rows of a list. */
struct rows {
    clz_lanes state, distance, ending;
};

CLZ_LANEWISE struct rows load_rows(const struct list *list, size_t first)
{
    return (struct rows){clz_lanes_load(list->state + first),
                         clz_lanes_load(list->distance + first),
                         clz_lanes_load(list->ending + first)};
}

/* Appends the rows in `set` to a list of `count`, and returns the new count. */
CLZ_LANEWISE size_t append(struct list *list, size_t count, struct rows rows, uint32_t set)
{
    store_some(list->state + count, rows.state, set);
    store_some(list->distance + count, rows.distance, set);
    store_some(list->ending + count, rows.ending, set);
    return count + (size_t)__builtin_popcount(set);
}

/* Fills the last lanes with searches that are over, and can gain nothing. */
CLZ_LANEWISE void pad(struct list *list, size_t count)
{
    clz_lanes_store(list->state + count, clz_lanes_all(CLZ_MAX_MATCH << 16));
    clz_lanes_store(list->distance + count, clz_lanes_all(CLZ_WINDOW));
}

CLZ_LANEWISE clz_lanes wants_more(const struct batch *batch, clz_lanes position, clz_lanes best)
{
    return best < clz_lanes_min(clz_lanes_all(batch->enough), (int32_t)batch->ahead - position);
}

/* clz_match_token. A float holds the top two bits of a distance as its symbol does. */
CLZ_LANEWISE clz_lanes match_tokens(clz_lanes length, clz_lanes distance)
{
    const clz_lanes above = distance - 1;
    const clz_lanes top = ((clz_lanes)_mm256_cvtepi32_ps((__m256i)above) >> 22) - 2 * 127;
    const clz_lanes symbol = clz_lanes_max(top, clz_lanes_min(above, clz_lanes_all(1)));
    const clz_lanes extra_bits = clz_lanes_max(symbol >> 1, clz_lanes_all(1)) - 1;
    return (CLZ_MATCH - CLZ_MIN_MATCH + length) | (CLZ_MATCH + symbol) << CLZ_FIELD_BITS |
           (above & ((1 << extra_bits) - 1)) << 2 * CLZ_FIELD_BITS;
}

/* Lists the positions that this key may still serve. */
CLZ_LANEWISE size_t start_searches(struct batch *batch, uint32_t positions)
{
    size_t count = 0;
    for (uint32_t first = 0; first < positions; first += CLZ_LANES) {
        const clz_lanes position = (int32_t)first + CLZ_LANE_NUMBERS;
        const clz_lanes best = clz_lanes_load(batch->best + first);
        const uint32_t set = clz_lanes_bits(wants_more(batch, position, best));
        store_some(batch->searches.state + count, position | best << 16, set);
        count += (size_t)__builtin_popcount(set);
    }
    memset(batch->searches.distance, 0, count * sizeof(uint32_t));
    return count;
}

/* Reads the endings of the searches from `first` on. */
CLZ_LANEWISE void read_endings(struct batch *batch, size_t first, size_t count)
{
    pad(&batch->searches, count);
    for (size_t i = first; i < count; i += CLZ_LANES) {
        const clz_lanes state = clz_lanes_load(batch->searches.state + i), best = state >> 16;
        clz_lanes_store(
            batch->searches.ending + i,
            clz_lanes_gather(batch->text - 2, (state & 0xFFFF) + best, best < CLZ_MAX_MATCH));
    }
}

/* Takes every search to its next link, and makes the test of clz_could_beat there. */
CLZ_LANEWISE void follow_links(struct batch *batch, size_t count)
{
    const uint8_t *text = batch->text;
    const uint16_t *prev = batch->prev;
    const int32_t behind = (int32_t)batch->behind, key_bytes = (int32_t)batch->key_bytes;
    for (size_t i = 0; i < count; i += CLZ_LANES) {
        const struct rows rows = load_rows(&batch->searches, i);
        const clz_lanes position = rows.state & 0xFFFF, best = rows.state >> 16;
        const clz_lanes chain =
            position + ((best + 1 - key_bytes) & (best >= CLZ_SEVERAL_MOVES_AT));
        const clz_lanes link =
            clz_lanes_gather(prev, 2 * (chain - rows.distance), rows.distance < CLZ_WINDOW);
        const clz_lanes distance = rows.distance + (link & 0xFFFF);
        const clz_lanes alive =
            distance < clz_lanes_min(clz_lanes_all(CLZ_WINDOW), position + behind + 1);
        const clz_lanes ending = clz_lanes_gather(text - 2, position + best - distance, alive);
        clz_lanes_store(batch->searches.distance + i, distance);
        batch->alive[i / CLZ_LANES] = (uint8_t)clz_lanes_bits(alive);
        batch->hopeful[i / CLZ_LANES] =
            (uint8_t)clz_lanes_bits(alive & (((ending ^ rows.ending) & 0xFFFFFF) == 0));
    }
}

CLZ_LANEWISE void measure_hopefuls(struct batch *batch, size_t count)
{
    const uint8_t *text = batch->text;
    const uint32_t ahead = batch->ahead;
    for (size_t i = 0; i < count; i++) {
        const uint32_t position = batch->hopefuls.state[i] & 0xFFFF;
        const uint8_t *here = text + position;
        batch->length[i] = clz_common_length(true, here, here - batch->hopefuls.distance[i],
                                             clz_min(CLZ_MAX_MATCH, ahead - position));
    }
    clz_lanes_store(batch->length + count, clz_lanes_all(0));
    pad(&batch->hopefuls, count);
}

CLZ_LANEWISE void keep_gains(struct batch *batch, size_t count)
{
    __m128i *matches = (__m128i *)batch->matches;
    for (size_t i = 0; i < count; i++) {
        const uint32_t state = batch->gain_state[i], position = state & 0xFFFF;
        const __m128i kept = _mm_alignr_epi8(_mm_loadu_si128(matches + position),
                                             _mm_set1_epi32((int32_t)batch->gain_token[i]), 12);
        _mm_storeu_si128(matches + position, kept);
        batch->best[position] = state >> 16;
    }
}

/* Takes `count` searches one link further, and returns how many go on. */
CLZ_LANEWISE size_t sweep(struct batch *batch, size_t count, bool last)
{
    follow_links(batch, count);

    size_t left = 0, hopefuls = 0, gains = 0;
    for (size_t i = 0; i < count; i += CLZ_LANES) {
        const struct rows rows = load_rows(&batch->searches, i);
        const uint32_t alive = batch->alive[i / CLZ_LANES], hopeful = batch->hopeful[i / CLZ_LANES];
        hopefuls = append(&batch->hopefuls, hopefuls, rows, hopeful);
        left = append(&batch->searches, left, rows, alive & ~hopeful);
    }
    measure_hopefuls(batch, hopefuls);

    const size_t unchanged = left;
    for (size_t i = 0; i < hopefuls; i += CLZ_LANES) {
        struct rows rows = load_rows(&batch->hopefuls, i);
        const clz_lanes position = rows.state & 0xFFFF, length = clz_lanes_load(batch->length + i);
        const clz_lanes gained = length > rows.state >> 16,
                        best = clz_lanes_max(length, rows.state >> 16);
        rows.state = position | best << 16;
        const uint32_t set = clz_lanes_bits(gained);
        store_some(batch->gain_state + gains, rows.state, set);
        store_some(batch->gain_token + gains, match_tokens(length, rows.distance), set);
        gains += (size_t)__builtin_popcount(set);
        rows.distance &= ~(gained & (best >= CLZ_SEVERAL_MOVES_AT));
        left =
            append(&batch->searches, left, rows, clz_lanes_bits(wants_more(batch, position, best)));
    }
    keep_gains(batch, gains);
    if (last)
        return 0;
    read_endings(batch, unchanged, left);
    return left;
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
        batch.behind = engine->history + start;
        batch.ahead = engine->length - start;
        for (size_t i = 0; i < BATCH; i++)
            batch.best[i] = CLZ_MIN_MATCH - 1;
        for (uint32_t key = 0; key < level->keys; key++) {
            batch.prev = clz_prev(engine, key) + start;
            batch.key_bytes = chains->key_bytes[key];
            batch.enough =
                clz_min(CLZ_MAX_MATCH, key + 1 < level->keys ? chains->key_bytes[key + 1] - 1
                                                             : level->nice_length);
            size_t count = start_searches(&batch, clz_min(BATCH, end - start));
            read_endings(&batch, 0, count);
            for (uint32_t steps = chains->depth[key]; steps && count; steps--)
                count = sweep(&batch, count, steps == 1);
        }
    }
}

#endif

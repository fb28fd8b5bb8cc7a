/*
 * match_longest, match_several: search at every position of a chunk, unless it is skimmed.
 * Work split: one work-group per tile; item i of n takes positions i, i + n, ... Those that go
 *             deeper join a backlog, which the group shares out and searches afresh: these few long
 *             searches then run side by side, and do not each hold up their neighbours.
 * Reads:      the tile and its window, from local memory if they fit, and the finished chains.
 * Writes:     a token or 0 for each position, from one item in each round.
 * Invariants: a match ends within the chunk and starts within its history. Ties go to the nearer
 *             match. A tile that fails the probe has none.
 * C twins:    clz_longest_match() and clz_match_tile().
 */

/* How many bytes agree at `here`, whose first eight are `opening`, and `there`, up to `limit`. */
static inline uint common_length(TEXT const uint *text, uint here, uint2 opening, uint there,
                                 uint limit)
{
    uint low = opening.x ^ LOAD32(text, there), high = opening.y ^ LOAD32(text + 1, there);
    uint length = 0;
    if (!(low | high)) {
        const uint skipped = 8 - here % 8; /* to where one side is aligned */
        there += skipped;
        TEXT const uint2 *first = (TEXT const uint2 *)text + here / 8 + 1, *a = first;
        TEXT const uint *b = text + there / 4;
        TEXT const uchar *end = (TEXT const uchar *)text + here + limit;
        uint4 difference;
        uint carried = b[0];
        do {
            difference = (uint4)(a[0], a[1]) ^
                         (uint4)(join_words(carried, b[1], there), join_words(b[1], b[2], there),
                                 join_words(b[2], b[3], there), join_words(b[3], b[4], there));
            carried = b[4];
            a += 2, b += 4;
        } while (!(difference.x | difference.y | difference.z | difference.w) &&
                 (int)(end - (TEXT const uchar *)a) > 0);
        length = skipped + (uint)((TEXT const uchar *)a - (TEXT const uchar *)first) - 16;
        low = difference.x, high = difference.y;
        if (!(low | high))
            low = difference.z, high = difference.w, length += 8;
    }
    return min(length + (low ? 0 : 4) + agreeing_bytes(low ? low : high), limit);
}

/* One position's search. */
struct search {
    uint here;
    uint2 opening;
    uint reach; /* distances are below this */
    uint moves_at;
    global const ushort *shortest; /* the position's link in the shortest key */
    uint long_steps;               /* for the first match of that length */
    bool nearsighted, leaps;
    uint least_likelihood;
    uint best;
    uint4 kept; /* length << 16 | distance, longest first */
};

static inline struct search start_search(struct tile tile, uint offset, uint long_steps,
                                         bool nearsighted, bool leaps)
{
    const uint here = tile.at + offset;
    const uint2 opening = (uint2)(LOAD32(tile.text, here), LOAD32(tile.text + 1, here));
    const struct search search = {
        .here = here,
        .opening = opening,
        .reach = min(tile.behind + offset + 1, (uint)CLZ_WINDOW),
        .moves_at = tile.moves_at,
        .shortest = tile.prev + (tile.keys[0].link + offset),
        .long_steps = long_steps,
        .nearsighted = nearsighted,
        .leaps = leaps,
        .least_likelihood = tile.tactics.nearsighted,
        .best = CLZ_MIN_MATCH - 1,
        .kept = (uint4)0,
    };
    return search;
}

/* A key's chain, by the link of the key itself, and the distance to try next. */
struct cursor {
    global const ushort *prev;
    uint distance;
};

static inline struct cursor after(global const ushort *prev, uint distance)
{
    const struct cursor cursor = {prev, distance + prev[-(long)(int)distance]};
    return cursor;
}

/* As clz_leap(), from the best match so far. */
static inline struct cursor leap(const struct search *search, TEXT const uint *text,
                                 global const ushort *own, uint period, uint limit)
{
    const uint distance = search->kept.x & 0xFFFF, end = search->here + search->best;
    struct cursor at = after(own, distance);
    if (search->leaps && clz_ends_in_run(search->best, period, at.distance - distance)) {
        const uint2 opening = (uint2)(LOAD32(text, end), LOAD32(text + 1, end));
        const uint rest = common_length(text, end, opening, end - period, limit - search->best);
        const uint far = distance + rest / period * period;
        if (rest >= period && far < search->reach && after(own, far - period).distance == far &&
            LOAD32(text, search->here - far) == search->opening.x)
            at.distance = far;
    }
    return at;
}

/*
 * Where to go on once the best match is long: with the rarer of the key at `tail` and the first, or
 * if `several` the rarest up to there.
 */
static inline struct cursor move(const struct search *search, TEXT const uint *text,
                                 global const ushort *own, uint own_link, uint key_bytes,
                                 uint limit, bool several)
{
    const uint tail = search->best + 1 - key_bytes, best_distance = search->kept.x & 0xFFFF;
    struct cursor at = {own + tail, own[tail]};
    if (several && at.distance < best_distance) {
        uint rarest = at.distance << 16 | tail;
        for (int offset = tail; offset;) {
            offset = max(offset - CLZ_KEY_STEP, 0);
            rarest = max(rarest, (uint)own[(uint)offset] << 16 | offset);
        }
        if ((rarest & 0xFFFF) != tail)
            at = after(own + (rarest & 0xFFFF), best_distance);
    }
    if (!several && at.distance < own_link)
        at = leap(search, text, own, at.distance, limit);
    return at;
}

/* A byte of the position's text, which a longer match must have too. */
struct spot {
    TEXT const uchar *at;
    uint byte;
};

static inline struct spot spot_at(TEXT const uint *text, uint at)
{
    const struct spot spot = {(TEXT const uchar *)text + at, byte_at(text, at)};
    return spot;
}

static inline bool agrees(struct spot spot, uint distance)
{
    return *(spot.at - distance) == spot.byte;
}

/* Whether a longer match must show that it is worth its distance. */
static inline bool weighs_distance(const struct search *search)
{
    return search->nearsighted && search->kept.x >> 16 >= search->moves_at;
}

static inline bool is_too_far(const struct search *search, uint length, uint distance)
{
    const uint best = search->kept.x >> 16;
    return weighs_distance(search) &&
           clz_is_too_far(length, distance, best, search->kept.x & 0xFFFF, search->shortest[best],
                          search->least_likelihood);
}

/* Unlike being too far, this says nothing of shorter matches. */
static inline bool is_overtaken(const struct search *search, TEXT const uint *text, uint length,
                                uint distance, uint limit)
{
    if (!weighs_distance(search))
        return false;
    const uint best = search->kept.x >> 16, end = search->here + length - 2;
    const uint next_link = search->shortest[best];
    return clz_may_be_overtaken(length, distance, best, search->kept.x & 0xFFFF, next_link,
                                search->reach, limit) &&
           LOAD32(text, end) == LOAD32(text, end - next_link);
}

static inline uint take_link(struct cursor *at, uint *steps)
{
    const uint distance = at->distance;
    *at = after(at->prev, distance);
    --*steps;
    return distance;
}

/*
 * Follows `steps` links from `own`, the position's, while `best` is below `enough`. Returns false
 * if the chain ended first. A link is only measured if it agrees just past the best match, and
 * where the last that was measured in vain did not. Neighbouring items measure together, so each
 * may pass over one link first: 4% at level 9 on an H200. Waiting until all have one loses 10%.
 */
static inline bool follow_chain(struct search *search, TEXT const uint *text,
                                global const ushort *own, uint key_bytes, uint steps, uint enough,
                                uint limit, bool several)
{
    if (search->best >= enough)
        return true;
    const uint here = search->here, own_link = *own;
    struct cursor at = {own, own_link};
    if (several && search->best >= search->moves_at)
        at = move(search, text, own, own_link, key_bytes, limit, several);
    struct spot end = spot_at(text, here + search->best), flaw = spot_at(text, here);
    while ((steps != 0) & (at.distance < search->reach)) {
        uint distance = take_link(&at, &steps);
        bool promising = agrees(end, distance) & agrees(flaw, distance);
        if (!promising & (steps != 0) & (at.distance < search->reach)) {
            distance = take_link(&at, &steps);
            promising = agrees(end, distance) & agrees(flaw, distance);
        }
        if (promising) {
            const uint length = common_length(text, here, search->opening, here - distance, limit);
            if (length <= search->best || is_too_far(search, length, distance)) {
                flaw = spot_at(text, here + length);
            } else if (!is_overtaken(search, text, length, distance, limit)) {
                if (!several && search->kept.x >> 16 < search->moves_at &&
                    length >= search->moves_at)
                    steps += search->long_steps;
                search->best = length;
                const uint4 kept = search->kept;
                if (several && !clz_supersedes(distance, kept.x & 0xFFFF))
                    search->kept.yzw = (uint3)(kept.xy, kept.w ? kept.w : kept.z);
                search->kept.x = length << 16 | distance;
                end = spot_at(text, here + length);
                if (length >= enough)
                    steps = 0;
                if (length >= search->moves_at && steps)
                    at = move(search, text, own, own_link, key_bytes, limit, several);
            }
        }
    }
    return !steps;
}

static inline uint as_token(uint kept)
{
    return kept ? clz_match_token(kept >> 16, kept & 0xFFFF) : 0;
}

static inline bool catches_up(struct tile tile, uint offset, uint kept)
{
    const uint before = tile.at + offset - 1, distance = kept & 0xFFFF;
    return kept && clz_may_catch_up(offset, kept >> 16, distance, tile.behind + offset) &&
           byte_at(tile.text, before) == byte_at(tile.text, before - distance);
}

/* Whether a search that has used up its steps gets deep ones. */
static inline bool goes_deeper(struct tile tile, uint offset, uint best)
{
    return tile.tactics.deep_steps && best >= tile.tactics.deep_length &&
           best < min(tile.keys[CLZ_MAX_KEYS - 1].enough, tile.left - offset) &&
           is_surprise(tile, offset);
}

/* Sets `unfinished` unless the chain that it followed last ended. */
static inline uint longest_match(struct tile tile, uint offset, uint deep_steps, bool nearsighted,
                                 bool leaps, bool *unfinished)
{
    struct search search =
        start_search(tile, offset, CLZ_LONG_STEPS + deep_steps, nearsighted, leaps);
    uint limit = min(tile.left - offset, (uint)CLZ_MAX_MATCH);
    for (uint index = tile.tactics.keys; index-- > 0 && !search.kept.x;) {
        const struct key key = tile.keys[index];
        search.best = key.bytes - 1;
        *unfinished = follow_chain(&search, tile.text, tile.prev + (key.link + offset), key.bytes,
                                   key.depth, min(key.enough, limit), limit, false);
        limit = min(limit, key.bytes - 1);
    }
    return search.kept.x;
}

/* A copy of the search for each taste saves 5% on an H100. */
static inline uint longest_for_taste(struct tile tile, uint offset, uint deep_steps,
                                     bool *unfinished)
{
    if (tile.tactics.nearsighted)
        return longest_match(tile, offset, deep_steps, true, false, unfinished);
    if (tile.tactics.leaps)
        return longest_match(tile, offset, deep_steps, false, true, unfinished);
    return longest_match(tile, offset, deep_steps, false, false, unfinished);
}

/* Sets `unfinished` unless a chain ended. */
static inline uint4 several_matches(struct tile tile, uint offset, uint deep_steps,
                                    bool *unfinished)
{
    struct search search = start_search(tile, offset, 0, false, false);
    const uint limit = min(tile.left - offset, (uint)CLZ_MAX_MATCH);
    *unfinished = true;
    for (uint index = 0; index < tile.tactics.keys && *unfinished; index++) {
        const struct key key = tile.keys[index];
        const uint steps = key.depth + (index + 1 == tile.tactics.keys ? deep_steps : 0);
        search.moves_at = key.bytes;
        *unfinished = follow_chain(&search, tile.text, tile.prev + (key.link + offset), key.bytes,
                                   steps, min(key.enough, limit), limit, true);
    }
    return search.kept;
}

/* Returns false if the backlog is full. Its order has no bearing on any result. */
static inline bool put_off(local struct shared *shared, uint offset)
{
    const uint slot = atomic_inc(&shared->waiting);
    if (slot < BACKLOG)
        shared->backlog[slot] = offset;
    return slot < BACKLOG;
}

/*
 * The whole group calls this. Both rounds share one loop, since a copy of the search for each
 * would take more registers, and so leave room for fewer groups.
 */
static inline void match_tile(global const uint *in, global const struct clz_chunk *chunk,
                              global const ushort *prev, uint key_stride, global uint *choices,
                              global uint4 *matches, local struct shared *shared, bool several)
{
    const struct tile tile = open_tile(in, chunk, key_stride, prev, shared);
    const uint listed = several ? mark_tile(tile, shared, choices + tile.work) : 0;
#pragma unroll 1
    for (uint round_steps = 0, count = listed ? listed : tile.size;;) {
        for (uint i = get_local_id(0), steps = round_steps; i < count;) {
            const uint offset = round_steps ? shared->backlog[i]
                                : listed    ? choices[tile.work + i]
                                            : i;
            bool unfinished = false;
            uint4 kept = 0;
            if (tile.searched && several)
                kept = several_matches(tile, offset, steps, &unfinished);
            else if (tile.searched)
                kept.x = longest_for_taste(tile, offset, steps, &unfinished);
            if (!listed)
                choices[tile.work + offset] =
                    as_token(kept.x) |
                    (!several && catches_up(tile, offset, kept.x) ? CLZ_CATCHES_UP : 0);
            if (several)
                matches[tile.work + match_index(offset)] =
                    (uint4)(as_token(kept.x), as_token(kept.y), as_token(kept.z), as_token(kept.w));
            const bool again = !steps && unfinished && goes_deeper(tile, offset, kept.x >> 16) &&
                               !put_off(shared, offset);
            steps = again ? tile.tactics.deep_steps : round_steps;
            i += again ? 0 : CLZ_MATCH_GROUP;
        }
        if (round_steps == tile.tactics.deep_steps)
            break;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        round_steps = tile.tactics.deep_steps;
        count = min(shared->waiting, (uint)BACKLOG);
    }
    if (several) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        inherit_tile(tile, shared, choices + tile.work, matches + tile.work);
        barrier(CLK_GLOBAL_MEM_FENCE);
        stretch_tile(tile, choices + tile.work, (global uint *)(matches + tile.work));
    }
}

LEAN(CLZ_MATCH_GROUP)
kernel void match_longest(global const uint *in, global const struct clz_chunk *chunks,
                          global const ushort *prev, uint key_stride, global uint *choices)
{
    local struct shared shared;
    match_tile(in, &chunks[get_group_id(1)], prev, key_stride, choices, 0, &shared, false);
}

/* Keeps CLZ_KEPT matches, and offers the longest to the lazy walk. */
LEAN(CLZ_MATCH_GROUP)
kernel void match_several(global const uint *in, global const struct clz_chunk *chunks,
                          global const ushort *prev, uint key_stride, global uint *choices,
                          global uint4 *matches)
{
    local struct shared shared;
    match_tile(in, &chunks[get_group_id(1)], prev, key_stride, choices, matches, &shared, true);
}

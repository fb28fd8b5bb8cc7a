/*
 * walk_tiles: follows a chunk from match to match, writing tokens and counting symbols.
 * Work split: one work-group per chunk, a tile at a time. Each item has a row of 32 positions.
 * Method:     whether a position gives a literal or its match depends on that position and the
 *             tile's prices, so all are decided at once. Each item then works out where a walk
 *             leaves its row from every position in it. One item hops from row to row, and each
 *             row that it entered is walked by its own item.
 * Reads:      `choices`: final ones, or before any pass the longest matches, for the lazy rule.
 * Writes:     the chunk's tokens, back to back, and its pieces; in a sketch, those of its tiles.
 * C twins:    clz_walk_lazily() and clz_walk_choices().
 */
#define ROW CLZ_WALK_ROW
#define TILE_PIECES (CLZ_TILE / CLZ_PIECE)
#define NOT_ENTERED ROW
/* A step is the bytes that a token takes, up to ROW and less one, plus one of these. */
#define LITERAL_STEP 0
#define EARLY_STEP ROW      /* a match that may catch up */
#define CAUGHT_UP (2 * ROW) /* the literal before one that does */
#define NEAR_STEP (4 * ROW) /* a near match (cl/strides.h); ROW more for each later distance */

/* Rows are padded to an odd number of words, so that items do not meet in a memory bank. */
#define EXIT_INDEX(offset) ((offset) + (offset) / ROW * 2)
#define STEP_INDEX(offset) ((offset) + (offset) / ROW * 4)

#if CLZ_NEAR_LIMIT > ROW || NEAR_STEP + CLZ_NEARS * ROW > 256
#error "a near match must fit a step"
#endif

struct walk {
    ushort exit[EXIT_INDEX(CLZ_TILE)]; /* where the walk leaves the row; then each token's start */
    uchar step[STEP_INDEX(CLZ_TILE) + 4];
    uchar entry[CLZ_GROUP];
    uchar row_tokens[CLZ_GROUP];
    ushort band_tokens[CLZ_GROUP / 16];
    ushort price[CLZ_SYMBOLS];
    ushort practice[CLZ_SYMBOLS]; /* the prices that the best trial so far ended with */
    ushort length_symbol[CLZ_MAX_MATCH + 1];
    uint count[TILE_PIECES][CLZ_SYMBOLS];
    uint total[2];
    uint next_offset; /* where the walk leaves the tile */
    /* Item 0 writes these before each walk. They are here to spare every item its registers. */
    struct clz_taste taste; /* in the mood of the walk */
    uint near_distance[CLZ_NEARS], nears;
};

static inline void first_prices(local struct walk *walk, global const uchar *text, uint length,
                                struct clz_taste taste)
{
    const uint id = get_local_id(0), bytes = min(length, (uint)CLZ_TILE);
    for (uint i = id; i < bytes; i += CLZ_GROUP)
        atomic_inc(&walk->count[0][text[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint symbol = id; symbol < CLZ_SYMBOLS; symbol += CLZ_GROUP) {
        walk->price[symbol] = taste.moods & CLZ_PRACTISED
                                  ? walk->practice[symbol]
                                  : clz_first_price(symbol, walk->count[0][symbol], bytes, taste);
        walk->count[0][symbol] = 0;
    }
}

/* Positions that an item decides together, since neighbours share most of their prices. */
#define QUAD 4

static inline uint match_price(local const struct walk *walk, uint match)
{
    return walk->price[walk->length_symbol[clz_match_length(match)]] +
           walk->price[clz_distance_index(match)];
}

/*
 * Counts the bytes that agree with those `distance` back, up to the limit, at two quads of
 * positions from `at`. That is `position` in its chunk, and `left` bytes from its end.
 */
static inline void measure_near(global const uint *in, uint at, uint distance, uint position,
                                uint left, uint *agreed)
{
    const uint start = clz_near_start(distance);
    const uint most =
        position + QUAD < start ? 0 : min(sub_sat(left, 2U * QUAD), (uint)CLZ_NEAR_LIMIT);
    uint run = 0;
    for (uint agreeing = 4; agreeing == 4 && run < most; run += agreeing) {
        const uint here = at + 2 * QUAD + run;
        agreeing = agreeing_bytes(LOAD32(in, here) ^ LOAD32(in, here - distance));
    }
    run = min(run, most);
#pragma unroll
    for (int first = QUAD; first >= 0; first -= QUAD) {
        const uint difference = position + first < start
                                    ? UINT_MAX
                                    : LOAD32(in, at + first) ^ LOAD32(in, at + first - distance);
#pragma unroll
        for (int i = QUAD - 1; i >= 0; i--) {
            run = first + i < left && !(difference >> 8 * i & 255) ? run + 1 : 0;
            agreed[first + i] = min(run, (uint)CLZ_NEAR_LIMIT);
        }
    }
}

/* Picks a near match at each of a quad's positions and the next. Leaves the stride's counts. */
static inline void pick_near_matches(local const struct walk *walk, struct clz_taste taste,
                                     global const uint *in, uint at, uint position, uint left,
                                     uint *agreed, uint *pick)
{
#pragma unroll 1
    for (uint near = walk->nears; near--;) {
        const uint distance = walk->near_distance[near];
        const uint distance_price = walk->price[clz_stride_symbol(distance)];
        measure_near(in, at, distance, position, left, agreed);
#pragma unroll
        for (uint i = 0; i <= QUAD; i++) {
            const uint price =
                walk->price[walk->length_symbol[max(agreed[i], (uint)CLZ_MIN_MATCH)]];
            pick[i] = max(pick[i], clz_pick(near, agreed[i], price + distance_price, taste));
        }
    }
}

/*
 * Takes the picks that are better, and waits for other near matches, at the first `count`
 * positions. Returns a byte for each of the quad's, to add to the step of its match.
 */
static inline uint weigh_near_matches(local const struct walk *walk, struct clz_taste taste,
                                      const uint *agreed, const uint *pick, uint count, uint *match)
{
    uint marks = 0;
#pragma unroll
    for (uint i = 0; i <= QUAD; i++) {
        const uint length = clz_match_length(match[i]), wait = clz_wait(agreed[i]);
        if (!pick[i] && clz_may_wait(agreed[i], taste) &&
            clz_is_worth_waiting(wait, wait == 2 ? agreed[i + 2] : agreed[i + 3], length))
            match[i] = 0;
        const uint near = clz_picked_near(pick[i]), own_length = clz_picked_length(pick[i]);
        const uint own = clz_match_token(own_length, walk->near_distance[near]);
        if (i < count && clz_is_near_match(pick[i]) &&
            (!match[i] || clz_near_is_better(own_length, match_price(walk, own), length,
                                             match_price(walk, match[i]), taste))) {
            match[i] = own;
            marks |= i < QUAD ? (NEAR_STEP + near * ROW) << 8 * i : 0;
        }
    }
    return marks;
}

/*
 * Drops the matches that the lazy rule does not take. The last is the next position's, or 0. They
 * start at `choices`, which is `room` positions from the end of its piece. Unless the walk is wary
 * it has no branch, so that the look-ups overlap.
 */
static inline void choose(local const struct walk *walk, struct clz_taste taste,
                          global const uint *in, uint at, global const uint *choices, uint room,
                          uint *match)
{
    const uint bytes[2] = {LOAD32(in, at), LOAD32(in + 1, at)};
    uint literal[QUAD + 3], length[QUAD + 1], price[QUAD + 1];
#pragma unroll
    for (uint i = 0; i < QUAD + 3; i++)
        literal[i] = walk->price[bytes[i / 4] >> i % 4 * 8 & 255];
#pragma unroll
    for (uint i = 0; i <= QUAD; i++) {
        length[i] = clz_match_length(match[i]);
        price[i] = match_price(walk, match[i]);
    }
    uint kept = 0; /* a bit each */
    if (taste.moods & CLZ_WARY) {
#pragma unroll
        for (uint i = 0; i < QUAD; i++) {
            const uint after = i + length[i] < room ? choices[i + length[i]] : 0;
            const bool keeps = after && clz_two_are_better(length[i] + clz_match_length(after),
                                                           price[i] + match_price(walk, after),
                                                           literal[i], length[i + 1], price[i + 1]);
            kept |= (uint)keeps << i;
        }
    }
#pragma unroll
    for (uint i = 0; i < QUAD; i++) {
        const bool yields =
            !(kept >> i & 1) & (length[i] < taste.lazy_length) & (match[i + 1] != 0) &
            (length[i + 1] >= clz_shortest_next(length[i], taste)) &
            clz_next_is_better(length[i], price[i], literal[i], length[i + 1], price[i + 1], taste);
        const uint three = literal[i] + literal[i + 1] + literal[i + 2];
        const bool pays = clz_match_pays(length[i], price[i], three, literal[i + 3], taste);
        match[i] = (pays & !yields) ? match[i] : 0;
    }
}

static inline void decide(local struct walk *walk, global const uint *in, struct clz_chunk chunk,
                          uint start, global const uint *choices, uint size, bool lazily,
                          bool striding)
{
    const struct clz_taste taste = walk->taste;
    const uint at = chunk.offset + start;
#pragma unroll 1
    for (uint base = QUAD * get_local_id(0); base < size; base += QUAD * CLZ_GROUP) {
        uint agreed[2 * QUAD] = {0}, pick[QUAD + 1] = {0}, marks = 0;
        if (striding)
            pick_near_matches(walk, taste, in, at + base, start + base, chunk.length - start - base,
                              agreed, pick);
        const uint4 quad = *(global const uint4 *)(choices + base);
        const bool looks_ahead = lazily && base + QUAD < size && (base + QUAD) % CLZ_PIECE;
        uint match[QUAD + 1] = {quad.x, base + 1 < size ? quad.y : 0, base + 2 < size ? quad.z : 0,
                                base + 3 < size ? quad.w : 0,
                                looks_ahead ? choices[base + QUAD] : 0};
        if (striding)
            marks = weigh_near_matches(walk, taste, agreed, pick, QUAD + looks_ahead, match);
        if (lazily)
            choose(walk, taste, in, at + base, choices + base,
                   min(size - base, CLZ_PIECE - base % CLZ_PIECE), match);
        local ushort *exit = walk->exit + EXIT_INDEX(base);
        local uchar *steps = walk->step + STEP_INDEX(base);
#pragma unroll
        for (uint i = 0; i < QUAD; i++) {
            const uint step = match[i] ? clz_match_length(match[i]) : 1;
            exit[i] = base + i + step;
            const uint near = match[i] ? marks >> 8 * i : 0;
            const uint early = match[i] >= CLZ_CATCHES_UP ? EARLY_STEP : 0;
            steps[i] = min(step, (uint)ROW) - 1 + (striding ? near : early);
        }
    }
}

/* Whether the literal at `offset` shares its token with the next. */
static inline bool pairs(local const struct walk *walk, uint offset, uint size)
{
    return offset + 1 < size && (offset + 1) % CLZ_PIECE &&
           walk->step[STEP_INDEX(offset + 1)] == LITERAL_STEP;
}

/* Returns a bit for each position of the row that starts a pair of literals. */
static inline uint find_exits(local struct walk *walk, uint row_start, uint size)
{
    const uint row_size = min(sub_sat(size, row_start), (uint)ROW);
    local ushort *exit = walk->exit + EXIT_INDEX(row_start);
    bool literal_follows = row_size && pairs(walk, row_start + row_size - 1, size);
    uint paired = 0;
    for (uint i = row_size; i-- > 0;) {
        const uint step = exit[i] - row_start - i, pair = step == 1 && literal_follows;
        const uint next = i + step + pair;
        exit[i] = next < row_size ? exit[next] : row_start + next;
        paired |= pair << i;
        literal_follows = step == 1;
    }
    return paired;
}

static inline void hop(local struct walk *walk, uint offset, uint size)
{
    for (; offset < size; offset = walk->exit[EXIT_INDEX(offset)])
        walk->entry[offset / ROW] = offset % ROW;
    walk->next_offset = offset;
}

/* Returns a bit for each position of the row that starts a token. */
static inline uint walk_row(local struct walk *walk, uint row_start, uint size, uint paired)
{
    const uint row_size = min(sub_sat(size, row_start), (uint)ROW);
    uint starts = 0;
    local uchar *steps = walk->step + STEP_INDEX(row_start);
    for (uint i = walk->entry[row_start / ROW], step_before = CAUGHT_UP; i < row_size;) {
        const uint step = steps[i], early = step - EARLY_STEP < ROW && step_before == LITERAL_STEP;
        if (early)
            steps[i - 1] = CAUGHT_UP;
        starts |= 1U << (i - early);
        step_before = step;
        i += step % ROW + 1 + (paired >> i & 1);
    }
    return starts;
}

/* The whole group calls this. Returns the tokens in earlier rows, and in all. */
static inline uint2 count_tokens(local struct walk *walk, uint own)
{
    const uint id = get_local_id(0);
    walk->row_tokens[id] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = 0, all = 0;
#pragma unroll
    for (uint i = 0; i < 15; i++)
        before += i < id % 16 ? walk->row_tokens[id / 16 * 16 + i] : 0;
    if (id % 16 == 15)
        walk->band_tokens[id / 16] = before + own;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint band = 0; band < CLZ_GROUP / 16; band++) {
        before += band < id / 16 ? walk->band_tokens[band] : 0;
        all += walk->band_tokens[band];
    }
    return (uint2)(before, all);
}

static inline void put_tokens(local struct walk *walk, global const uchar *text,
                              global const uint *choices, uint size, global uint *tokens,
                              uint count)
{
    const bool striding = walk->nears;
    for (uint i = get_local_id(0); i < count; i += CLZ_GROUP) {
        const uint offset = walk->exit[i], first = text[offset], second = text[offset + 1];
        local uint *counts = walk->count[offset / CLZ_PIECE];
        const uint step = walk->step[STEP_INDEX(offset)], early = step == CAUGHT_UP;
        uint token = choices[offset + early] % CLZ_CATCHES_UP + early, one = first, other = second;
        bool has_two = true;
        if (striding && step >= NEAR_STEP)
            token = clz_match_token(step % ROW + 1, walk->near_distance[(step - NEAR_STEP) / ROW]);
        if (step == LITERAL_STEP) {
            has_two = pairs(walk, offset, size);
            token = clz_literal_token(first, has_two ? second : CLZ_ALONE);
        } else {
            one = walk->length_symbol[clz_match_length(token)];
            other = clz_distance_index(token);
        }
        tokens[i] = token;
        atomic_inc(&counts[one]);
        if (has_two)
            atomic_inc(&counts[other]);
    }
}

/* Moves one symbol's counts to the tile's pieces, and returns their sum. */
static inline uint take_counts(local struct walk *walk, uint symbol,
                               global struct clz_piece *pieces, uint size)
{
    uint sum = 0;
    for (uint piece = 0; piece * CLZ_PIECE < size; piece++) {
        sum += walk->count[piece][symbol];
        pieces[piece].count[symbol] = walk->count[piece][symbol];
        walk->count[piece][symbol] = 0;
    }
    return sum;
}

/* The whole group calls this. A lazy walk leaves its last prices. */
static inline void walk_tiles(local struct walk *walk, global const uint *in,
                              struct clz_chunk chunk, global const uint *choices,
                              global uint *tokens, global struct clz_piece *pieces, bool lazily,
                              uint first_tile, uint spacing, uint end)
{
    const uint id = get_local_id(0), row_start = id * ROW, upper_symbol = CLZ_GROUP + id;
    global const uchar *text = (global const uchar *)in + chunk.offset;
    for (uint i = id; i < TILE_PIECES * CLZ_SYMBOLS; i += CLZ_GROUP)
        walk->count[i / CLZ_SYMBOLS][i % CLZ_SYMBOLS] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    first_prices(walk, text, lazily ? end : 0, walk->taste);

    uint entry = 0, written = 0, seen = 0, upper_seen = 0;
    for (uint start = first_tile * CLZ_TILE; start < end; start += spacing * CLZ_TILE) {
        const uint size = min(end - start, (uint)CLZ_TILE);
        global struct clz_piece *tile_pieces = pieces + start / CLZ_PIECE;
        barrier(CLK_LOCAL_MEM_FENCE);
        /* Held to few registers, a loop for each case spills less. PoCL 3.1 miscompiles them. */
        if (CLZ_NVIDIA && !lazily)
            decide(walk, in, chunk, start, choices + start, size, false, false);
        else if (CLZ_NVIDIA && !walk->nears)
            decide(walk, in, chunk, start, choices + start, size, true, false);
        else
            decide(walk, in, chunk, start, choices + start, size, lazily, walk->nears);
        walk->entry[id] = NOT_ENTERED;
        if (id < 2)
            walk->total[id] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint paired = find_exits(walk, row_start, size);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id == 0)
            hop(walk, entry, size);
        barrier(CLK_LOCAL_MEM_FENCE);
        entry = spacing == 1 ? walk->next_offset - size : 0;
        uint starts = walk_row(walk, row_start, size, paired);
        const uint2 counted = count_tokens(walk, popcount(starts));
        for (uint i = counted.x; starts; starts &= starts - 1)
            walk->exit[i++] = row_start + CLZ_TOP_BIT(starts & -starts);
        barrier(CLK_LOCAL_MEM_FENCE);

        if (row_start % CLZ_PIECE == 0 && row_start < size) {
            global struct clz_piece *piece = &tile_pieces[row_start / CLZ_PIECE];
            piece->start = start + (counted.x < counted.y ? walk->exit[counted.x] : size);
            piece->first_token = written + counted.x;
        }
        put_tokens(walk, text + start, choices + start, size, tokens + written, counted.y);
        written += counted.y;
        barrier(CLK_LOCAL_MEM_FENCE);

        seen = clz_faded(seen, chunk.length) + take_counts(walk, id, tile_pieces, size);
        atomic_add(&walk->total[0], seen);
        if (upper_symbol < CLZ_SYMBOLS) {
            upper_seen = clz_faded(upper_seen, chunk.length) +
                         take_counts(walk, upper_symbol, tile_pieces, size);
            atomic_add(&walk->total[upper_symbol >= CLZ_FIRST_DISTANCE], upper_seen);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const bool learns = lazily && (clz_learns(walk->taste) || start + size == end);
        if (learns)
            walk->price[id] = clz_lazy_price(id, seen, walk->total[0]) + walk->taste.toll;
        if (learns && upper_symbol < CLZ_SYMBOLS)
            walk->price[upper_symbol] =
                upper_symbol >= CLZ_FIRST_DISTANCE
                    ? clz_distance_price(upper_symbol, upper_seen, walk->total[1], walk->taste)
                    : clz_lazy_price(upper_symbol, upper_seen, walk->total[0]);
    }
    if (id == 0) {
        pieces[piece_count(chunk)].start = chunk.length;
        pieces[piece_count(chunk)].first_token = written;
    }
}

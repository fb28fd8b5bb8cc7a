/*
 * walk_chunk: walks a chunk once, or if it is lazy and has several moods, as cl/audition.h says.
 * Work split: one work-group per chunk. To price a walk, each item takes one or two symbols, and
 *             reads the counts that it wrote to the pieces itself.
 * C twin:     clz_walk_in_best_mood().
 */
struct audition {
    struct walk walk;
    uint total[CLZ_TRIAL_TILES][2]; /* of each alphabet's fading counts, up to each tile */
    uint seen_price, fixed_price;
    /* Item 0 writes these before each walk, to spare every item its registers. */
    struct clz_taste taste;
    struct clz_audition due;
    uint nears;
};

/* Adds the tile at `start` to a symbol's fading count. */
static inline uint count_tile(global const struct clz_piece *pieces, uint length, uint start,
                              uint symbol, uint seen)
{
    seen = clz_faded(seen, length);
    for (uint at = start; at < min(start + CLZ_TILE, length); at += CLZ_PIECE)
        seen += pieces[at / CLZ_PIECE].count[symbol];
    return seen;
}

/* The whole group calls this. Prices the last walk on a trial's tiles; a `length` of 0 has none. */
static inline uint trial_price(local struct audition *audition,
                               global const struct clz_piece *pieces, uint length)
{
    const uint end = clz_trial_end(length), step = clz_trial_spacing(length) * CLZ_TILE;
    for (uint symbol = get_local_id(0); symbol < CLZ_SYMBOLS; symbol += CLZ_GROUP)
        for (uint tile = 0, seen = 0; tile * step < end; tile++) {
            seen = count_tile(pieces, length, tile * step, symbol, seen);
            atomic_add(&audition->total[tile][symbol >= CLZ_FIRST_DISTANCE], seen);
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint symbol = get_local_id(0); symbol < CLZ_SYMBOLS; symbol += CLZ_GROUP)
        for (uint tile = 0, seen = 0; tile * step < end; tile++) {
            seen = count_tile(pieces, length, tile * step, symbol, seen);
            if (!seen || !clz_prices_trial(tile * step, length))
                continue;
            const uint total = audition->total[tile][symbol >= CLZ_FIRST_DISTANCE];
            atomic_add(&audition->seen_price, clz_seen_price(symbol, seen, total));
            atomic_add(&audition->fixed_price, seen * clz_fixed_price(symbol));
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    return clz_trial_price(audition->seen_price, audition->fixed_price);
}

/* The whole group calls this, with the chunk's own parts of the arrays. */
static inline void walk_chunk(local struct audition *audition, global const uint *in,
                              struct clz_chunk chunk, struct clz_taste taste, bool lazily,
                              uint scale, global const uint *choices, global uint *tokens,
                              global struct clz_piece *pieces)
{
    local struct walk *walk = &audition->walk;
    const uint id = get_local_id(0);
    tabulate_length_symbols(walk->length_symbol, CLZ_MAX_MATCH, CLZ_GROUP);
    struct clz_audition due = clz_first_walk(lazily ? taste.moods : CLZ_USUAL, chunk.length);
    if (id == 0) {
        audition->taste = taste;
        audition->nears = clz_list_nears(chunk.stride, chunk.pitches, walk->near_distance);
    }
    do {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (id < 2 * CLZ_TRIAL_TILES)
            audition->total[id / 2][id % 2] = 0;
        if (id == 0) {
            audition->seen_price = audition->fixed_price = 0;
            audition->due = due;
            walk->taste = clz_in_mood(audition->taste, due.mood);
            walk->nears = min(audition->nears, walk->taste.manner.nears);
        }
        walk_tiles(walk, in, chunk, choices, tokens, pieces, lazily, clz_first_tile(scale),
                   scale * due.spacing, due.end);
        const uint price =
            trial_price(audition, pieces, clz_is_priced(audition->due) ? chunk.length : 0);
        due = audition->due;
        const uint trial = due.untried ? due.mood : 0;
        due = clz_next_walk(due, price, chunk.length);
        for (uint i = id; trial && due.best.mood == trial && i < CLZ_SYMBOLS; i += CLZ_GROUP)
            walk->practice[i] = walk->price[i];
    } while (due.end);
}

/*
 * split_chunk: cuts a chunk into the blocks whose estimated sizes add up to the least.
 * Work split: one work-group per chunk. Items share out the runs of grains to estimate, and one
 *             item finds the shortest path through them.
 * Writes:     the blocks and their extents. In a sketch's, only the counts and the pieces hold.
 * Scratch:    `sums` has, symbol by symbol, the counts before each grain.
 * C twin:     clz_split().
 */
#define RUN_INDEX(start, end) ((end) * ((end)-1) / 2 + (start))
#define AT_ONCE 8 /* loads that go together */

struct split {
    uint run_bits[RUN_INDEX(0, CLZ_MAX_PIECES + 1)];
    uint least[CLZ_MAX_PIECES + 1];
    uint matches[CLZ_MAX_PIECES]; /* in each block */
    uchar from[CLZ_MAX_PIECES + 1];
    uchar cut[CLZ_MAX_PIECES + 1]; /* each block's first grain, then the number of grains */
    ushort used[CLZ_SYMBOLS]; /* for each alphabet, its symbols' rows in `sums`, in any order */
    uint used_count[2];
    uint blocks, tokens;
};

static inline uint estimate_bits(local const struct split *split, global const uint *sums,
                                 uint start, uint end)
{
    struct clz_estimate estimate = {0, 0, 0, 0};
#pragma unroll
    for (uint alphabet = 0; alphabet < 2; alphabet++) {
#pragma unroll 8
        for (uint i = 0; i < split->used_count[alphabet]; i++) {
            const uint row = split->used[alphabet * CLZ_FIRST_DISTANCE + i];
            const uint n = sums[row + end] - sums[row + start];
            estimate = clz_with_symbol(estimate, alphabet, n, clz_n_log_n(n));
        }
    }
    return clz_estimated_bits(estimate);
}

static inline void find_cuts(local struct split *split, uint grains)
{
    split->least[0] = 0;
    for (uint end = 1; end <= grains; end++) {
        uint least = UINT_MAX, from = 0;
        for (uint start = 0; start < end; start++) {
            const uint bits = split->least[start] + split->run_bits[RUN_INDEX(start, end)];
            from = bits < least ? start : from;
            least = min(bits, least);
        }
        split->least[end] = least;
        split->from[end] = from;
    }
    uint blocks = 0;
    for (uint end = grains; end; end = split->from[end])
        blocks++;
    split->blocks = blocks;
    split->cut[blocks] = grains;
    for (uint end = grains; end; end = split->from[end])
        split->cut[--blocks] = split->from[end];
}

/* The whole group calls this, with the chunk's own parts of the arrays. */
static inline void split_chunk(local struct split *split, struct clz_chunk chunk, uint whole_grain,
                               uint scale, global const struct clz_piece *pieces, global uint *sums,
                               global struct clz_block *blocks, global struct clz_extent *extents)
{
    const uint id = get_local_id(0), count = piece_count(chunk);
    const uint grain = clz_grain(whole_grain, count);
    const uint grains = (count + grain - 1) / grain, stride = grains + 1;
    if (id < 2)
        split->used_count[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint symbol = id; symbol < CLZ_SYMBOLS; symbol += CLZ_GROUP) {
        uint running = sums[symbol * stride] = 0;
        for (uint first = 0, end = 1, left = grain; first < count; first += AT_ONCE) {
            uint n[AT_ONCE];
#pragma unroll
            for (uint i = 0; i < AT_ONCE; i++)
                n[i] = first + i < count && clz_is_parsed((first + i) * CLZ_PIECE, scale)
                           ? pieces[first + i].count[symbol]
                           : 0;
#pragma unroll
            for (uint i = 0; i < AT_ONCE; i++) {
                running += n[i];
                if (!--left && end < grains) {
                    sums[symbol * stride + end++] = running;
                    left = grain;
                }
            }
        }
        sums[symbol * stride + grains] = running;
        const uint alphabet = symbol >= CLZ_FIRST_DISTANCE;
        if (running)
            split->used[alphabet * CLZ_FIRST_DISTANCE + atomic_inc(&split->used_count[alphabet])] =
                symbol * stride;
    }
    if (id < CLZ_MAX_PIECES)
        split->matches[id] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);

    for (uint run = id, end = 1; run < RUN_INDEX(0, grains + 1); run += CLZ_GROUP) {
        while (RUN_INDEX(0, end + 1) <= run)
            end++;
        split->run_bits[run] = estimate_bits(split, sums, run - RUN_INDEX(0, end), end);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        find_cuts(split, grains);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = id; i < split->blocks * CLZ_SYMBOLS; i += CLZ_GROUP) {
        const uint block = i / CLZ_SYMBOLS, symbol = i % CLZ_SYMBOLS;
        global const uint *before = sums + symbol * stride;
        const uint n = before[split->cut[block + 1]] - before[split->cut[block]];
        blocks[block].count[symbol] = n;
        if (n && symbol >= CLZ_FIRST_DISTANCE)
            atomic_add(&split->matches[block], n);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (id == 0) {
        uint kept = 0;
        for (uint block = 0; block < split->blocks; block++) {
            const uint first = split->cut[block] * grain,
                       end = min(split->cut[block + 1] * grain, count);
            const struct clz_extent extent = {first, end, pieces[first].first_token};
            const uint tokens =
                split->matches[block] ? pieces[end].first_token - extent.first_token : 0;
            blocks[block].bytes = pieces[end].start - pieces[first].start;
            blocks[block].tokens = tokens;
            extents[block] = extent;
            kept += tokens;
        }
        split->tokens = kept;
    }
}

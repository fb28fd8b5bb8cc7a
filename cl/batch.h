/*
 * How the kernels find their way around a batch. Build macros:
 *   CLZ_LOCAL_BYTES  local memory that a work-group may use, 32 KiB or more
 *   CLZ_MATCH_GROUP  work-items in a group of either search
 *   CLZ_NVIDIA       1 to use inline PTX, and to leave lean kernels unsized
 */

/*
 * NVIDIA's compiler holds a kernel to -cl-nv-maxrregcount only if it states no size of group. Those
 * that wait more than they compute are lean, so that more groups share a compute unit.
 */
#define SIZED(items) __attribute__((reqd_work_group_size(items, 1, 1)))
#if CLZ_NVIDIA
#define LEAN(items)
#else
#define LEAN(items) SIZED(items)
#endif

/* The row of a chunk's first piece in the per-piece arrays; each chunk has one to spare. */
static inline uint first_piece_row(struct clz_chunk chunk, uint index)
{
    return chunk.work / CLZ_PIECE + index;
}

/*
 * Where a position's matches are kept. A tile's segments are interleaved in runs, so that the
 * neighbouring items of the cheapest path, which have a segment each, share their cache lines.
 */
#define MATCH_RUN 4

static inline uint match_index(uint position)
{
    const uint segments = CLZ_TILE / CLZ_SEGMENT, segment = position / CLZ_SEGMENT % segments;
    const uint run = position % CLZ_SEGMENT / MATCH_RUN * segments + segment;
    return position / CLZ_TILE * CLZ_TILE + run * MATCH_RUN + position % MATCH_RUN;
}

static inline uint piece_count(struct clz_chunk chunk)
{
    return (chunk.length + CLZ_PIECE - 1) / CLZ_PIECE;
}

/* The four bytes that start `at % 4` bytes into `low`. */
static inline uint join_words(uint low, uint high, uint at)
{
#if CLZ_NVIDIA
    uint joined;
    asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(joined) : "r"(low), "r"(high), "r"(at * 8));
    return joined;
#else
    return (uint)(upsample(high, low) >> at % 4 * 8);
#endif
}

/* Four bytes from any byte offset of an array of words, in any address space. */
#define LOAD32(words, at) join_words((words)[(at) / 4], (words)[(at) / 4 + 1], at)

/* How many bytes two words start with in common, from 0 to 4, given their XOR. */
static inline uint agreeing_bytes(uint difference)
{
    return popcount(~difference & (difference - 1)) / 8;
}

/* The whole group calls this. Looking a length's symbol up is cheaper than working it out. */
static inline void tabulate_length_symbols(local ushort *table, uint longest, uint items)
{
    for (uint length = CLZ_MIN_MATCH + get_local_id(0); length <= longest; length += items)
        table[length] = clz_length_symbol(min(length, (uint)CLZ_MAX_MATCH));
}

/* The whole group calls this. */
static inline void copy_words(global void *restrict to, global const void *restrict from,
                              uint words)
{
#pragma unroll 8
    for (uint i = get_local_id(0); i < words; i += CLZ_GROUP)
        ((global uint *)to)[i] = ((global const uint *)from)[i];
}

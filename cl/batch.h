/*
 * How the kernels find their way around a batch. Build macros:
 *   CLZ_LOCAL_BYTES  local memory that a work-group may use, 32 KiB or more
 *   CLZ_MATCH_GROUP  work-items in a group of either search
 *   CLZ_NVIDIA       1 to use inline PTX
 */

/* The row of a chunk's first piece in the per-piece arrays; each chunk has one to spare. */
static inline uint first_piece_row(struct clz_chunk chunk, uint index)
{
    return chunk.work / CLZ_PIECE + index;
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

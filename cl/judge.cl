/*
 * judge: puts the first start's blocks aside, and after the second brings them back unless that one
 *        is smaller. The next pass needs nothing of a parse but its blocks.
 * Work split: one work-group per chunk; an item estimates each block.
 * C twin:     clz_judge().
 */
static inline uint block_bits(global const struct clz_block *block)
{
    uint litlens = 0, distances = 0, used = 0, extra_bits = 0;
    ulong sum = 0;
#pragma unroll 8
    for (uint symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        const uint n = block->count[symbol];
        sum += clz_n_log_n(n);
        litlens += symbol < CLZ_FIRST_DISTANCE ? n : 0;
        distances += symbol < CLZ_FIRST_DISTANCE ? 0 : n;
        used += n != 0;
        extra_bits += n * clz_extra_bits(symbol);
    }
    return clz_block_bits(litlens, distances, sum, used) + extra_bits;
}

kernel __attribute__((reqd_work_group_size(CLZ_GROUP, 1, 1))) void
judge(global const struct clz_chunk *chunks, global struct clz_block *blocks,
      global struct clz_extent *extents, global struct clz_result *results,
      global struct clz_draft *drafts, uint pass)
{
    local uint bits;
    const uint id = get_local_id(0), index = get_group_id(1),
               row = first_piece_row(chunks[index], index);
    const uint count = results[index].blocks;
    blocks += row;
    extents += row;
    drafts += row;
    if (id == 0)
        bits = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < count)
        atomic_add(&bits, block_bits(&blocks[id]));
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    if (pass < CLZ_SECOND_START) {
        for (uint i = id; i < count * CLZ_SYMBOLS; i += CLZ_GROUP)
            drafts[i / CLZ_SYMBOLS].count[i % CLZ_SYMBOLS] =
                blocks[i / CLZ_SYMBOLS].count[i % CLZ_SYMBOLS];
        if (id < count)
            drafts[id].extent = extents[id];
        if (id == 0)
            drafts->bits = bits, drafts->blocks = count;
    } else if (drafts->bits <= bits) {
        for (uint i = id; i < drafts->blocks * CLZ_SYMBOLS; i += CLZ_GROUP)
            blocks[i / CLZ_SYMBOLS].count[i % CLZ_SYMBOLS] =
                drafts[i / CLZ_SYMBOLS].count[i % CLZ_SYMBOLS];
        if (id < drafts->blocks)
            extents[id] = drafts[id].extent;
        if (id == 0)
            results[index].blocks = drafts->blocks;
    }
}

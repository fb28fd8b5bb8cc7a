/*
 * judge: puts a start's blocks aside if they are the best so far, and otherwise brings those back.
 *        The next pass needs nothing of a parse but its blocks. A chunk that sat the start out
 *        still has the best ones, so nothing changes for it.
 * Work split: one work-group per chunk; an item estimates each block.
 * C twin:     clz_judge().
 */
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
        atomic_add(&bits, clz_judged_bits(&blocks[id]));
    const uint best_bits = pass == 1 ? UINT_MAX : drafts->bits;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    if (bits < best_bits) {
        for (uint i = id; i < count * CLZ_SYMBOLS; i += CLZ_GROUP)
            drafts[i / CLZ_SYMBOLS].count[i % CLZ_SYMBOLS] =
                blocks[i / CLZ_SYMBOLS].count[i % CLZ_SYMBOLS];
        if (id < count)
            drafts[id].extent = extents[id];
        if (id == 0)
            drafts->bits = bits, drafts->blocks = count;
    } else {
        for (uint i = id; i < drafts->blocks * CLZ_SYMBOLS; i += CLZ_GROUP)
            blocks[i / CLZ_SYMBOLS].count[i % CLZ_SYMBOLS] =
                drafts[i / CLZ_SYMBOLS].count[i % CLZ_SYMBOLS];
        if (id < drafts->blocks)
            extents[id] = drafts[id].extent;
        if (id == 0)
            results[index].blocks = drafts->blocks;
    }
}

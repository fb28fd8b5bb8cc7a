/*
 * judge: puts the first start's blocks aside, and after the second brings them back unless that one
 *        is smaller. The next pass needs nothing of a parse but its blocks.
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
        atomic_add(&bits, clz_judged_bits(&blocks[id], chunks[index].kind));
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

/*
 * gather: lays every chunk's blocks and tokens end to end, so that one transfer fetches them.
 * Work split: one work-group per chunk, which adds up the sizes of the chunks before it.
 * Writes:     its own stretch of `out`, and its result's offset. While any chunk has passes left it
 *             copies nothing, since `out` is where the choices are.
 * C twin:     gather() in lz77.c.
 */
SIZED(CLZ_GROUP)
kernel void gather(global const struct clz_chunk *chunks, global const struct clz_block *blocks,
                   global const struct clz_extent *extents, global const uint *restrict tokens,
                   global struct clz_result *results, global uint *restrict out)
{
    local uint offset_words, passes_left;
    const uint id = get_local_id(0), index = get_group_id(1);
    if (id == 0)
        offset_words = passes_left = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = 0, left = 0;
    for (uint other = id; other < get_num_groups(1); other += CLZ_GROUP) {
        before +=
            other < index ? results[other].blocks * CLZ_BLOCK_WORDS + results[other].tokens : 0;
        left |= results[other].passes_left;
    }
    atomic_add(&offset_words, before);
    atomic_or(&passes_left, left);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        results[index].offset_words = offset_words;

    const uint row = first_piece_row(chunks[index], index);
    const uint block_count = passes_left ? 0 : results[index].blocks;
    out += offset_words;
    copy_words(out, blocks + row, block_count * CLZ_BLOCK_WORDS);
    out += block_count * CLZ_BLOCK_WORDS;
    tokens += CLZ_TOKEN_ROOM(chunks[index].work);
    for (uint block = row; block < row + block_count; block++) {
        copy_words(out, tokens + extents[block].first_token, blocks[block].tokens);
        out += blocks[block].tokens;
    }
}

/*
 * parse: walks a chunk and splits it. They share a kernel because a launch that is ready may wait
 *        for milliseconds behind the searches of other batches.
 * Work split: one work-group per chunk.
 * Writes:     what those two do, and the chunk's result but for its offset; after the lazy walk,
 *             also the kind that the passes take it for.
 */
LEAN(CLZ_GROUP)
kernel void parse(global const uint *in, global struct clz_chunk *chunks,
                  constant struct clz_level *level, global const uint *choices, global uint *tokens,
                  global struct clz_piece *pieces, global uint *sums,
                  global struct clz_block *blocks, global struct clz_extent *extents,
                  global struct clz_result *results, uint pass)
{
    local union {
        struct walk walk;
        struct split split;
    } shared;
    const uint index = get_group_id(1);
    struct clz_chunk chunk = chunks[index];
    /* A chunk that sits out passes for an empty one. PoCL 3.1 miscompiles a return here. */
    const bool sits_out = clz_sits_out(level, pass, chunk.kind);
    chunk.length = sits_out ? 0 : chunk.length;
    const uint row = first_piece_row(chunk, index);
    const struct clz_taste taste = clz_taste(level, chunk.kind, chunk.stride);
    walk_chunk(&shared.walk, in, chunk, taste, pass == CLZ_NO_PASS, choices + chunk.work,
               tokens + CLZ_TOKEN_ROOM(chunk.work), pieces + row);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    split_chunk(&shared.split, chunk, level->grain, pieces + row, sums + (size_t)row * CLZ_SYMBOLS,
                blocks + row, extents + row);
    if (get_local_id(0) == 0 && !sits_out) {
        results[index].blocks = shared.split.blocks;
        results[index].tokens = shared.split.tokens;
        if (pass == CLZ_NO_PASS)
            chunks[index].kind =
                clz_kind_for_passes(chunk.kind, chunks[index].long_key, chunks[index].stride,
                                    chunk.length, shared.split.blocks);
    }
}

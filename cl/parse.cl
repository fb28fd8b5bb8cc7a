/*
 * parse: all that comes between a search or a cheapest path and the next path. It walks a chunk and
 *        splits it, judges a trial that ends here, and prices the blocks. They share a kernel
 *        because each launch costs the host, and may wait for milliseconds behind the searches of
 *        other batches.
 * Work split: one work-group per chunk.
 * Writes:     what those stages do, and the chunk's result but for its offset.
 * Scratch:    `drafts`, and as much room again behind the tokens of a batch of `capacity`.
 * Method:     a stage that is not due gets no bytes or no blocks. PoCL 3.1 miscompiles a return
 *             here.
 */
LEAN(CLZ_GROUP)
kernel void parse(global const uint *in, global const struct clz_chunk *chunks,
                  constant struct clz_level *level, global const uint *choices, global uint *tokens,
                  uint capacity, global struct clz_piece *pieces, global uint *sums,
                  global struct clz_block *blocks, global struct clz_extent *extents,
                  global struct clz_result *results, global struct clz_draft *drafts,
                  global ushort *prices, uint pass)
{
    local union {
        struct audition audition;
        struct split split;
        struct scales scales;
        struct pricer pricers[CODE_TEAMS];
    } shared;
    const uint index = get_group_id(1);
    struct clz_chunk chunk = chunks[index];
    const bool lazily = pass == CLZ_NO_PASS, sits_out = !lazily && pass >= chunk.plan.passes;
    const uint scale = clz_scale(chunk.plan, pass);
    chunk.length = sits_out ? 0 : chunk.length;
    const uint row = first_piece_row(chunk, index);
    const struct parse own = {tokens + CLZ_TOKEN_ROOM(chunk.work), pieces + row, blocks + row,
                              extents + row, results + index};

    walk_chunk(&shared.audition, in, chunk,
               clz_taste(level, chunk.kind, chunk.long_key, chunk.stride, chunk.pitches[0]), lazily,
               scale, choices + chunk.work, own.tokens, own.pieces);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    split_chunk(&shared.split, chunk, clz_grain_after(chunk.plan, pass), scale, own.pieces,
                sums + (size_t)row * CLZ_SYMBOLS, own.blocks, own.extents);
    if (get_local_id(0) == 0 && !sits_out) {
        own.result->blocks = shared.split.blocks;
        own.result->tokens = shared.split.tokens;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    const struct clz_plan plan = chunks[index].plan; /* afresh, to spare the walk its registers */
    const bool judged = clz_ends_trial(level, plan, pass);
    const uint bits = weigh_blocks(&shared.scales, own.blocks, judged ? own.result->blocks : 0);
    const bool best = judged && (clz_is_unrivalled(plan, pass) || bits < drafts[row].bits);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (best)
        put_aside(own, piece_count(chunk), bits, own.tokens + CLZ_TOKEN_ROOM(capacity),
                  drafts + row);
    else if (judged)
        bring_back(own, own.tokens + CLZ_TOKEN_ROOM(capacity), drafts + row);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    const uint next = clz_next_pass(pass);
    if (get_local_id(0) == 0 && !sits_out)
        own.result->passes_left = lazily ? plan.passes : own.result->passes_left - 1;
    price_blocks(shared.pricers, level, plan, next, chunk.kind, chunk.stride, own.blocks,
                 own.extents, next < plan.passes ? own.result->blocks : 0,
                 prices + (size_t)row * CLZ_SYMBOLS);
}

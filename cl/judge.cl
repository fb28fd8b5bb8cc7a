/*
 * weigh_blocks, judge: put a trial's parse aside if it is the best so far, and otherwise bring that
 *                      one back.
 * Work split: one work-group per block to weigh it, and then one per chunk.
 * Scratch:    `drafts`, and as much room again behind the tokens of a batch of `capacity`.
 * C twin:     clz_judge().
 */
SIZED(CLZ_GROUP)
kernel void weigh_blocks(global const struct clz_chunk *chunks, constant struct clz_level *level,
                         global const struct clz_block *blocks,
                         global const struct clz_result *results, global struct clz_draft *drafts,
                         uint pass)
{
    local struct code code;
    local uint sum[CLZ_WEIGHTS];
    const uint id = get_local_id(0), index = get_group_id(1);
    if (!clz_ends_trial(level, pass, chunks[index].kind) ||
        get_group_id(0) >= results[index].blocks)
        return;
    const uint block = first_piece_row(chunks[index], index) + get_group_id(0);
    global const uint *count = blocks[block].count;
    if (id < CLZ_WEIGHTS)
        sum[id] = 0;
    build_code(&code, blocks + block, 1, true);
    for (uint symbol = id; symbol < CLZ_SYMBOLS; symbol += CLZ_GROUP) {
        if (count[symbol]) {
            const uint bits = code_bits(&code, symbol);
            const struct clz_weight weight = clz_weight(count, symbol, bits);
            atomic_inc(&sum[bits]);
            atomic_add(&sum[weight.gap_item], weight.gap_items);
            atomic_add(&sum[CLZ_DYNAMIC_BITS], weight.dynamic_bits);
            atomic_add(&sum[CLZ_FIXED_BITS], weight.fixed_bits);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        drafts[block].rival_bits = clz_weighed_bits(sum);
}

SIZED(CLZ_GROUP)
kernel void judge(global const struct clz_chunk *chunks, constant struct clz_level *level,
                  global const struct clz_piece *pieces, global struct clz_block *blocks,
                  global struct clz_extent *extents, global struct clz_result *results,
                  global uint *tokens, uint capacity, global struct clz_draft *drafts, uint pass)
{
    local uint bits;
    const uint id = get_local_id(0), index = get_group_id(1);
    const struct clz_chunk chunk = chunks[index];
    if (!clz_ends_trial(level, pass, chunk.kind))
        return;
    const uint row = first_piece_row(chunk, index), count = results[index].blocks;
    blocks += row;
    extents += row;
    drafts += row;
    tokens += CLZ_TOKEN_ROOM(chunk.work);
    global uint *best_tokens = tokens + CLZ_TOKEN_ROOM(capacity);
    if (id == 0)
        bits = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < count)
        atomic_add(&bits, drafts[id].rival_bits);
    const uint best_bits = pass == CLZ_FIRST_JUDGED ? UINT_MAX : drafts->bits;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    if (bits < best_bits) {
        const uint token_count = pieces[row + piece_count(chunk)].first_token;
        copy_words(best_tokens, tokens, token_count);
        for (uint block = 0; block < count; block++)
            copy_words(&drafts[block].block, &blocks[block], CLZ_BLOCK_WORDS);
        if (id < count)
            drafts[id].extent = extents[id];
        if (id == 0) {
            drafts->bits = bits;
            drafts->blocks = count;
            drafts->tokens = token_count;
            drafts->kept_tokens = results[index].tokens;
        }
    } else {
        copy_words(tokens, best_tokens, drafts->tokens);
        for (uint block = 0; block < drafts->blocks; block++)
            copy_words(&blocks[block], &drafts[block].block, CLZ_BLOCK_WORDS);
        if (id < drafts->blocks)
            extents[id] = drafts[id].extent;
        if (id == 0) {
            results[index].blocks = drafts->blocks;
            results[index].tokens = drafts->kept_tokens;
        }
    }
}

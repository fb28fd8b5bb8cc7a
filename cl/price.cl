/*
 * price_blocks: what each symbol costs in a block, for the next cheapest path.
 * Work split: one work-group per block.
 * Writes:     the block's prices, once for each of its pieces.
 * C twin:     clz_price_block().
 */
SIZED(CLZ_GROUP)
kernel void price_blocks(global const struct clz_chunk *chunks, constant struct clz_level *level,
                         global const struct clz_block *blocks,
                         global const struct clz_extent *extents,
                         global const struct clz_result *results, global ushort *prices, uint pass)
{
    local struct code code;
    local ushort plain[CLZ_SYMBOLS];
    local int fixed_excess;
    const uint id = get_local_id(0), index = get_group_id(1), kind = chunks[index].kind;
    if (clz_sits_out(level, pass, kind) || get_group_id(0) >= results[index].blocks)
        return;
    const uint row = first_piece_row(chunks[index], index), block = row + get_group_id(0);
    const uint pricing = clz_pricing(level, pass, kind);
    const bool coded = clz_prices_by_code(pricing, kind);
    const bool pooled = pricing == CLZ_POOLED;
    local const uint *count = code.count;
    if (id == 0)
        fixed_excess = 0;
    build_code(&code, blocks + (pooled ? row : block), pooled ? results[index].blocks : 1, coded);

    for (uint symbol = id; symbol < CLZ_SYMBOLS; symbol += CLZ_GROUP) {
        plain[symbol] =
            clz_path_price(symbol, count[symbol], code.total[symbol >= CLZ_FIRST_DISTANCE],
                           coded && count[symbol] ? code_bits(&code, symbol) : 0);
        if (count[symbol])
            atomic_add(&fixed_excess, clz_fixed_excess(symbol, count[symbol], plain[symbol]));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint symbol = id; symbol < CLZ_SYMBOLS; symbol += CLZ_GROUP) {
        const uint price = clz_prices_fixed(pricing, fixed_excess)
                               ? clz_fixed_price(symbol)
                               : min(clz_pass_price(pricing, symbol, count[symbol], plain),
                                     clz_dearest(level, pass, chunks[index].stride, symbol));
        for (uint piece = extents[block].first_piece; piece < extents[block].end_piece; piece++)
            prices[(size_t)(row + piece) * CLZ_SYMBOLS + symbol] = price;
    }
}

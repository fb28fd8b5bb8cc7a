/*
 * price_blocks: what each symbol costs in a block, for the next cheapest path.
 * Work split: one work-group per block. Symbols are sorted by counting the smaller ones, and one
 *             item builds each alphabet's tree.
 * Writes:     the block's prices, once for each of its pieces.
 * C twin:     clz_price_block().
 */
struct pricing {
    uint entry[CLZ_SYMBOLS]; /* count << CLZ_SYMBOL_BITS | symbol, or UINT_MAX if unused */
    uint sorted[CLZ_SYMBOLS];
    ushort rank[CLZ_SYMBOLS];
    ushort price[CLZ_SYMBOLS];
    uint total[2], used[2];
    int fixed_excess;
    struct clz_tree tree[2];
};

static inline void sort_symbol(local struct pricing *pricing, uint symbol)
{
    const uint first = symbol < CLZ_FIRST_DISTANCE ? 0 : CLZ_FIRST_DISTANCE;
    const uint end = symbol < CLZ_FIRST_DISTANCE ? CLZ_FIRST_DISTANCE : CLZ_SYMBOLS;
    const uint entry = pricing->entry[symbol];
    if (entry == UINT_MAX)
        return;
    uint rank = 0;
#pragma unroll 8
    for (uint other = first; other < end; other++)
        rank += pricing->entry[other] < entry;
    pricing->rank[symbol] = rank;
    pricing->sorted[first + rank] = entry;
}

/* For a symbol that is used. */
static inline uint code_bits(local const struct pricing *pricing, uint symbol)
{
    const uint alphabet = symbol >= CLZ_FIRST_DISTANCE;
    if (pricing->used[alphabet] < 2)
        return 1;
    local const uint *leaves = pricing->tree[alphabet].leaves;
    uint depth = CLZ_LONGEST_CODE;
    for (uint deeper = leaves[depth]; deeper <= pricing->rank[symbol];)
        deeper += leaves[--depth];
    return depth;
}

kernel __attribute__((reqd_work_group_size(CLZ_GROUP, 1, 1))) void
price_blocks(global const struct clz_chunk *chunks, constant struct clz_level *level,
             global const struct clz_block *blocks, global const struct clz_extent *extents,
             global const struct clz_result *results, global ushort *prices, uint pass)
{
    local struct pricing shared;
    local struct pricing *pricing = &shared;
    const uint id = get_local_id(0),
               row = first_piece_row(chunks[get_group_id(1)], get_group_id(1));
    const uint block = row + get_group_id(0);
    const uint symbols = get_group_id(0) < results[get_group_id(1)].blocks ? CLZ_SYMBOLS : 0;
    const uint kind = chunks[get_group_id(1)].kind;
    const bool coded = clz_prices_by_code(level, pass, kind);
    if (clz_sits_out(level, pass, kind))
        return;
    if (id < 2)
        pricing->total[id] = pricing->used[id] = 0;
    if (id == 0)
        pricing->fixed_excess = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint symbol = id; symbol < symbols; symbol += CLZ_GROUP) {
        const uint count = blocks[block].count[symbol],
                   weight = count + (symbol == CLZ_END_OF_BLOCK);
        pricing->entry[symbol] = weight ? weight << CLZ_SYMBOL_BITS | symbol : UINT_MAX;
        if (weight) {
            atomic_add(&pricing->total[symbol >= CLZ_FIRST_DISTANCE], count);
            atomic_inc(&pricing->used[symbol >= CLZ_FIRST_DISTANCE]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint symbol = id; coded && symbol < symbols; symbol += CLZ_GROUP)
        sort_symbol(pricing, symbol);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (coded && (id == 0 || id == 32) && pricing->used[id / 32] >= 2)
        clz_count_leaves(&pricing->tree[id / 32], pricing->sorted + id / 32 * CLZ_FIRST_DISTANCE,
                         pricing->used[id / 32], CLZ_LONGEST_CODE);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint symbol = id; symbol < symbols; symbol += CLZ_GROUP) {
        const uint count = blocks[block].count[symbol];
        pricing->price[symbol] =
            clz_path_price(symbol, count, pricing->total[symbol >= CLZ_FIRST_DISTANCE],
                           coded && count ? code_bits(pricing, symbol) : 0);
        if (count)
            atomic_add(&pricing->fixed_excess,
                       clz_fixed_excess(symbol, count, pricing->price[symbol]));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const bool fixed = clz_prices_fixed(level, pass, pricing->fixed_excess);
    for (uint symbol = id; symbol < symbols; symbol += CLZ_GROUP) {
        const uint price = clz_pass_price(level, pass, kind, symbol,
                                          fixed ? clz_fixed_price(symbol) : pricing->price[symbol]);
        for (uint piece = extents[block].first_piece; piece < extents[block].end_piece; piece++)
            prices[(size_t)(row + piece) * CLZ_SYMBOLS + symbol] = price;
    }
}

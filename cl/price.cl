/*
 * price_blocks: what each symbol costs in a chunk's blocks, for the next cheapest path.
 * Work split: one work-group per chunk, and a team for each block in turn.
 * Writes:     each block's prices, once for each of its pieces.
 * C twin:     clz_price_block().
 */
struct pricer {
    struct code code;
    ushort plain[CLZ_SYMBOLS];
    int fixed_excess;
};

/* The whole group calls this, with the chunk's own parts of the arrays and CODE_TEAMS pricers. */
static inline void price_blocks(local struct pricer *pricers, constant struct clz_level *level,
                                struct clz_plan plan, uint pass, uint kind, uint stride,
                                global const struct clz_block *blocks,
                                global const struct clz_extent *extents, uint count,
                                global ushort *prices)
{
    const uint team = get_local_id(0) / CODE_TEAM, member = get_local_id(0) % CODE_TEAM;
    const uint pricing = clz_pricing(level, plan, pass), pool = pricing == CLZ_POOLED ? count : 1;
    const bool coded = clz_prices_by_code(pricing, kind);
    local struct pricer *pricer = &pricers[team];
    local const struct code *code = &pricer->code;

    for (uint first = 0; first < count; first += CODE_TEAMS * pool) {
        const uint block = first + team * pool;
        const bool busy = block < count;
        build_code(&pricer->code, blocks + (busy ? block : 0), busy ? pool : 0, coded);
        if (member == 0)
            pricer->fixed_excess = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        for (uint symbol = member; busy && symbol < CLZ_SYMBOLS; symbol += CODE_TEAM) {
            const uint n = code_count(code, symbol);
            const uint plain = clz_path_price(symbol, n, code->total[symbol >= CLZ_FIRST_DISTANCE],
                                              coded && n ? code_bits(code, symbol) : 0);
            pricer->plain[symbol] = plain;
            if (n)
                atomic_add(&pricer->fixed_excess, clz_fixed_excess(symbol, n, plain));
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint near = busy ? code_count(code, clz_stride_symbol(stride)) : 0;
        for (uint symbol = member; busy && symbol < CLZ_SYMBOLS; symbol += CODE_TEAM) {
            const uint price =
                clz_prices_fixed(pricing, pricer->fixed_excess)
                    ? clz_fixed_price(symbol)
                    : min(clz_pass_price(pricing, symbol, code_count(code, symbol), pricer->plain),
                          clz_dearest(level, pass, stride, near, code->total[1], symbol));
            const uint end = extents[block + pool - 1].end_piece;
            for (uint piece = extents[block].first_piece; piece < end; piece++)
                prices[piece * CLZ_SYMBOLS + symbol] = price;
        }
    }
}

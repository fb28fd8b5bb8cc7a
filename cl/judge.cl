/*
 * Judging a trial: its parse is weighed, and put aside if it is the best so far. Otherwise that one
 * is brought back.
 * Work split: one work-group per chunk, and a team to weigh each block in turn.
 * C twin:     clz_judge().
 */
struct scales {
    struct code code[CODE_TEAMS];
    uint sum[CODE_TEAMS][CLZ_WEIGHTS];
    uint bits;
};

/* The whole group calls this. Returns the bits of all the blocks. */
static inline uint weigh_blocks(local struct scales *scales, global const struct clz_block *blocks,
                                uint count)
{
    const uint team = get_local_id(0) / CODE_TEAM, member = get_local_id(0) % CODE_TEAM;
    local struct code *code = &scales->code[team];
    local uint *sum = scales->sum[team];
    if (get_local_id(0) == 0)
        scales->bits = 0;

    for (uint first = 0; first < count; first += CODE_TEAMS) {
        const bool busy = first + team < count;
        global const struct clz_block *block = blocks + (busy ? first + team : 0);
        build_code(code, block, busy, true);
        if (member < CLZ_WEIGHTS)
            sum[member] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint symbol = member; symbol < CLZ_SYMBOLS; symbol += CODE_TEAM) {
            if (code_count(code, symbol)) {
                const uint bits = code_bits(code, symbol);
                const struct clz_weight weight = clz_weight(block->count, symbol, bits);
                atomic_inc(&sum[bits]);
                atomic_add(&sum[weight.gap_item], weight.gap_items);
                atomic_add(&sum[CLZ_DYNAMIC_BITS], weight.dynamic_bits);
                atomic_add(&sum[CLZ_FIXED_BITS], weight.fixed_bits);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (busy && member == 0)
            atomic_add(&scales->bits, clz_weighed_bits(sum));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return scales->bits;
}

/* A chunk's own parts of the arrays that hold its parse. */
struct parse {
    global uint *tokens;
    global struct clz_piece *pieces;
    global struct clz_block *blocks;
    global struct clz_extent *extents;
    global struct clz_result *result;
};

/* The whole group calls these two. */
static inline void put_aside(struct parse parse, uint pieces, uint bits, global uint *best_tokens,
                             global struct clz_draft *drafts)
{
    const uint id = get_local_id(0), count = parse.result->blocks;
    const uint token_count = parse.pieces[pieces].first_token;
    copy_words(best_tokens, parse.tokens, token_count);
    for (uint block = 0; block < count; block++)
        copy_words(&drafts[block].block, &parse.blocks[block], CLZ_BLOCK_WORDS);
    if (id < count)
        drafts[id].extent = parse.extents[id];
    if (id == 0) {
        drafts->bits = bits;
        drafts->blocks = count;
        drafts->tokens = token_count;
        drafts->kept_tokens = parse.result->tokens;
    }
}

static inline void bring_back(struct parse parse, global const uint *best_tokens,
                              global const struct clz_draft *drafts)
{
    const uint id = get_local_id(0);
    copy_words(parse.tokens, best_tokens, drafts->tokens);
    for (uint block = 0; block < drafts->blocks; block++)
        copy_words(&parse.blocks[block], &drafts[block].block, CLZ_BLOCK_WORDS);
    if (id < drafts->blocks)
        parse.extents[id] = drafts[id].extent;
    if (id == 0) {
        parse.result->blocks = drafts->blocks;
        parse.result->tokens = drafts->kept_tokens;
    }
}

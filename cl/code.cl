/*
 * The Huffman codes of blocks, for pricing and weighing them.
 * Work split: a work-group is several teams, each with a code of its own. Symbols are sorted by
 *             counting the smaller ones, and one item builds each alphabet's tree.
 * C twin:     clz_code_block().
 */
#define CODE_TEAM 64
#define CODE_TEAMS (CLZ_GROUP / CODE_TEAM)

struct code {
    uint entry[CLZ_SYMBOLS]; /* count << CLZ_SYMBOL_BITS | symbol, or UINT_MAX if unused */
    uint sorted[CLZ_SYMBOLS];
    ushort rank[CLZ_SYMBOLS];
    uint total[2], used[2];
    struct clz_tree tree[2];
};

/* As in a block, the end of the block is left out. */
static inline uint code_count(local const struct code *code, uint symbol)
{
    const uint entry = code->entry[symbol];
    return entry == UINT_MAX || symbol == CLZ_END_OF_BLOCK ? 0 : entry >> CLZ_SYMBOL_BITS;
}

static inline void sort_symbol(local struct code *code, uint symbol)
{
    const uint first = symbol < CLZ_FIRST_DISTANCE ? 0 : CLZ_FIRST_DISTANCE;
    const uint end = symbol < CLZ_FIRST_DISTANCE ? CLZ_FIRST_DISTANCE : CLZ_SYMBOLS;
    const uint entry = code->entry[symbol];
    if (entry == UINT_MAX)
        return;
    uint rank = 0;
#pragma unroll 8
    for (uint other = first; other < end; other++)
        rank += code->entry[other] < entry;
    code->rank[symbol] = rank;
    code->sorted[first + rank] = entry;
}

/* For a symbol that is used. */
static inline uint code_bits(local const struct code *code, uint symbol)
{
    const uint alphabet = symbol >= CLZ_FIRST_DISTANCE;
    if (code->used[alphabet] < 2)
        return 1;
    local const uint *leaves = code->tree[alphabet].leaves;
    uint depth = CLZ_LONGEST_CODE;
    for (uint deeper = leaves[depth]; deeper <= code->rank[symbol];)
        deeper += leaves[--depth];
    return depth;
}

/*
 * The whole group calls this, each team with its own code and blocks, of which it may have none.
 * It fills the counts, and if `coded` all that code_bits needs. Other items may still be reading
 * the code before, so it waits for them first.
 */
static inline void build_code(local struct code *code, global const struct clz_block *blocks,
                              uint block_count, bool coded)
{
    const uint member = get_local_id(0) % CODE_TEAM, alphabet = member / (CODE_TEAM / 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (member < 2)
        code->total[member] = code->used[member] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint symbol = member; symbol < CLZ_SYMBOLS; symbol += CODE_TEAM) {
        uint count = 0;
        for (uint block = 0; block < block_count; block++)
            count += blocks[block].count[symbol];
        const uint weight = count + (symbol == CLZ_END_OF_BLOCK);
        code->entry[symbol] = weight ? weight << CLZ_SYMBOL_BITS | symbol : UINT_MAX;
        if (weight) {
            atomic_add(&code->total[symbol >= CLZ_FIRST_DISTANCE], count);
            atomic_inc(&code->used[symbol >= CLZ_FIRST_DISTANCE]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint symbol = member; coded && block_count && symbol < CLZ_SYMBOLS; symbol += CODE_TEAM)
        sort_symbol(code, symbol);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (coded && member % (CODE_TEAM / 2) == 0 && code->used[alphabet] >= 2)
        clz_count_leaves(&code->tree[alphabet], code->sorted + alphabet * CLZ_FIRST_DISTANCE,
                         code->used[alphabet], CLZ_LONGEST_CODE);
    barrier(CLK_LOCAL_MEM_FENCE);
}

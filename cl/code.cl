/*
 * The Huffman code of one or more blocks, for the kernels that price and weigh them. Symbols are
 * sorted by counting the smaller ones, and one item builds each alphabet's tree.
 * C twin: clz_code_block().
 */
struct code {
    uint count[CLZ_SYMBOLS];
    uint entry[CLZ_SYMBOLS]; /* count << CLZ_SYMBOL_BITS | symbol, or UINT_MAX if unused */
    uint sorted[CLZ_SYMBOLS];
    ushort rank[CLZ_SYMBOLS];
    uint total[2], used[2];
    struct clz_tree tree[2];
};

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

/* The whole group calls this. It fills the counts, and if `coded` all that code_bits needs. */
static inline void build_code(local struct code *code, global const struct clz_block *blocks,
                              uint block_count, bool coded)
{
    const uint id = get_local_id(0);
    if (id < 2)
        code->total[id] = code->used[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint symbol = id; symbol < CLZ_SYMBOLS; symbol += CLZ_GROUP) {
        uint count = 0;
        for (uint block = 0; block < block_count; block++)
            count += blocks[block].count[symbol];
        code->count[symbol] = count;
        const uint weight = count + (symbol == CLZ_END_OF_BLOCK);
        code->entry[symbol] = weight ? weight << CLZ_SYMBOL_BITS | symbol : UINT_MAX;
        if (weight) {
            atomic_add(&code->total[symbol >= CLZ_FIRST_DISTANCE], count);
            atomic_inc(&code->used[symbol >= CLZ_FIRST_DISTANCE]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint symbol = id; coded && symbol < CLZ_SYMBOLS; symbol += CLZ_GROUP)
        sort_symbol(code, symbol);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (coded && (id == 0 || id == 32) && code->used[id / 32] >= 2)
        clz_count_leaves(&code->tree[id / 32], code->sorted + id / 32 * CLZ_FIRST_DISTANCE,
                         code->used[id / 32], CLZ_LONGEST_CODE);
    barrier(CLK_LOCAL_MEM_FENCE);
}

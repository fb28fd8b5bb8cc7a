/*
 * link_chains: prev[p] is the distance to the nearest earlier position with p's hash, or CLZ_WINDOW
 *             or more if there is none, for the history and the chunk.
 * Work split: one work-group per chunk and key, and per half of the hashes if local memory is low.
 * Method:     it goes in steps, and `head` has a stamp for the last position of each hash in the
 *             steps before. Stamps are CLZ_WINDOW and up, and age by that much every window, so an
 *             empty entry gives a link too long to follow. The two forms of a step differ in how
 *             they find equal hashes within it.
 * C twin:     clz_link().
 */
#define LINK_PARTS CLZ_LINK_PARTS(CLZ_LOCAL_BYTES)
#define HEADS ((1 << CLZ_HASH_BITS) / LINK_PARTS)
#define TEAMS (CLZ_GROUP / 32)
#define LINKS_BY_WARP (CLZ_NVIDIA && LINK_PARTS == 1)
#define LINK_ROWS 8 /* the most positions that an item takes in a step */

/* Positions count from the start of the history. */
struct linker {
    global const uint *in;
    global ushort *prev;
    local ushort *head;
    ulong low_factor, high_factor;
    uint first; /* in `in` */
    uint size, key_bytes;
    uint part; /* of the hashes */
};

static inline ulong load64(global const uint *words, uint at)
{
    return upsample(join_words(words[1], words[2], at), join_words(words[0], words[1], at));
}

/* Hashes `rows` positions that are 32 apart. Each loop makes its loads together. */
static inline void hash_keys(struct linker linker, uint position, uint rows, uint *hash)
{
    const uint at = linker.first + min(position, linker.size);
    global const uint *words = linker.in + at / 4;
    ulong low[LINK_ROWS];
#pragma unroll
    for (uint row = 0; row < rows; row++)
        low[row] = load64(words + 8 * row, at);
    if (linker.key_bytes > CLZ_PLAIN_KEY) {
#pragma unroll 1
        for (uint done = 8; done < linker.key_bytes; done += 8)
#pragma unroll
            for (uint row = 0; row < rows; row++)
                low[row] = clz_fold(low[row], load64(words + done / 4 + 8 * row, at));
    } else if (linker.high_factor) {
#pragma unroll
        for (uint row = 0; row < rows; row++)
            hash[row] = clz_hash(low[row], linker.low_factor, load64(words + 2 + 8 * row, at),
                                 linker.high_factor);
        return;
    }
#pragma unroll
    for (uint row = 0; row < rows; row++)
        hash[row] = clz_hash(low[row], linker.low_factor, 0, 0);
}

static inline uint stamp_of(uint position)
{
    return CLZ_WINDOW + position % CLZ_WINDOW;
}

#if LINKS_BY_WARP
#define LINK_STEP (LINK_ROWS * CLZ_GROUP)
#define MARK_WORDS 1

/*
 * The lanes of the warp whose `bit` is set if it is here, and clear if not. Inverting by a product
 * spares the logic unit, which limits this kernel, so the compiler must not know that `ones` is ~0.
 */
static inline uint lanes_alike(uint bit, uint ones)
{
    uint lanes;
    asm volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1;"
                 "@!p mad.lo.s32 %0, %0, %2, %2;}"
                 : "=r"(lanes)
                 : "r"(bit), "r"(ones));
    return lanes;
}

/* A vote for each bit: match.any is slower on an H200. */
static inline uint lanes_with_hash(uint hash)
{
    const uint ones = -(uint)get_num_groups(2);
    uint same = ~0U;
#pragma unroll
    for (uint bit = 1; bit < 1 << CLZ_HASH_BITS; bit *= 2)
        same &= lanes_alike(hash & bit, ones);
    return same;
}

/* A warp votes on equal hashes in each of its rows of 32, then takes its turn at `head`. */
static inline void link_step(struct linker linker, uint base, local uint *marks)
{
    const uint lane = get_local_id(0) % 32, team = get_local_id(0) / 32;
    const uint first = base + team * LINK_ROWS * 32 + lane;
    uint hash[LINK_ROWS], found[LINK_ROWS],
        last[LINK_ROWS]; /* last: 0 but in a hash's first lane */
    const uint stamp = stamp_of(first);
    hash_keys(linker, first, LINK_ROWS, hash);
#pragma unroll
    for (uint row = 0; row < LINK_ROWS; row++) {
        const uint row_stamp = stamp - lane + 32 * row;
        const uint same = lanes_with_hash(hash[row]), before = same & ((1U << lane) - 1);
        found[row] = row_stamp + CLZ_TOP_BIT(before);
        last[row] = before ? 0 : row_stamp + CLZ_TOP_BIT(same);
    }
    for (uint turn = 0; turn < TEAMS; turn++) {
        if (turn == team) {
#pragma unroll
            for (uint row = 0; row < LINK_ROWS; row++) {
                if (last[row]) {
                    found[row] = linker.head[hash[row]];
                    linker.head[hash[row]] = last[row];
                }
                asm volatile("bar.warp.sync -1;" ::: "memory");
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    /* Positions without a whole key come after all others, so their stamps did no harm. */
    global ushort *prev = linker.prev + first;
    const int left = linker.size - first, whole = left - linker.key_bytes;
#pragma unroll
    for (int row = 0; row < LINK_ROWS; row++) {
        const uint link = 32 * row <= whole ? stamp + 32 * row - found[row] : CLZ_WINDOW;
        if (32 * row < left)
            prev[32 * row] = link;
    }
}
#else
#define LINK_STEP CLZ_GROUP
#define MARK_WORDS (TEAMS * CLZ_GROUP + CLZ_GROUP / 4)

/*
 * Each team of 32 items marks two bit tables, by the low and the high half of the hash; their
 * intersection names exactly the items with one hash. Only ORs are atomic, so their order does not
 * matter. `marks` is all zeros between steps.
 */
static inline void link_step(struct linker linker, uint base, local uint *marks)
{
    local uchar *has_successor = (local uchar *)(marks + TEAMS * CLZ_GROUP);
    const uint id = get_local_id(0), lane = id % 32, team = id / 32;
    const uint at = base + id;
    uint hash;
    hash_keys(linker, at, 1, &hash);
    const uint low = hash % 128, high = 128 + hash / 128;
    const bool whole = at + linker.key_bytes <= linker.size,
               mine = whole && hash / HEADS == linker.part;
    uint distance = CLZ_WINDOW;
    if (mine) {
        distance = stamp_of(at) - linker.head[hash % HEADS];
        atomic_or(&marks[team * CLZ_GROUP + low], 1U << lane);
        atomic_or(&marks[team * CLZ_GROUP + high], 1U << lane);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint nearest = 0, nearest_team = 0;
#pragma unroll
    for (uint other = 0; other < TEAMS; other++) {
        if (other <= team) {
            const uint before = other < team ? ~0U : (1U << lane) - 1;
            const uint same =
                marks[other * CLZ_GROUP + low] & marks[other * CLZ_GROUP + high] & before;
            nearest = same ? same : nearest;
            nearest_team = same ? other : nearest_team;
        }
    }
    if (mine && nearest) {
        const uint predecessor = 32 * nearest_team + CLZ_TOP_BIT(nearest);
        distance = id - predecessor;
        has_successor[predecessor] = 1;
    }
    if (mine || (!whole && at < linker.size && linker.part == 0))
        linker.prev[at] = distance;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (mine && !has_successor[id])
        linker.head[hash % HEADS] = stamp_of(at);
    has_successor[id] = 0;
#pragma unroll
    for (uint other = 0; other < TEAMS; other++)
        marks[other * CLZ_GROUP + id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}
#endif

SIZED(CLZ_GROUP)
kernel void link_chains(global const uint *in, global const struct clz_chunk *chunks,
                        global ushort *prev, uint key_stride)
{
    local uint head_pairs[HEADS / 2], marks[MARK_WORDS];
    /* Groups go key by key, or those of a key that few chunks have would idle whole units. */
    const uint id = get_local_id(0), group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    const uint index = group % (uint)get_num_groups(1), share = group / (uint)get_num_groups(1);
    const struct clz_chunk chunk = chunks[index];
    const uint key = share / LINK_PARTS;
    const uint key_bytes = chunks[index].chains.key_bytes[key]; /* 0: it has fewer */
    const struct linker linker = {in,
                                  prev + (size_t)key * key_stride + chunk.work,
                                  (local ushort *)head_pairs,
                                  clz_hash_factor(key_bytes, 0),
                                  clz_hash_factor(key_bytes, 1),
                                  chunk.offset - chunk.history,
                                  key_bytes ? chunk.history + chunk.length : 0,
                                  key_bytes,
                                  share % LINK_PARTS};
    for (uint i = id; i < MARK_WORDS; i += CLZ_GROUP)
        marks[i] = 0;
    for (uint base = 0; base < linker.size; base += LINK_STEP) {
        if (base % CLZ_WINDOW == 0) {
            for (uint i = id; i < HEADS / 2; i += CLZ_GROUP)
                head_pairs[i] =
                    base ? as_uint(sub_sat(as_ushort2(head_pairs[i]), (ushort2)CLZ_WINDOW)) : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        link_step(linker, base, marks);
    }
}

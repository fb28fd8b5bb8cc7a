/*
 * choose_kind: sets each chunk's kind from a sample of its bytes. One work-group per chunk.
 * C twin: clz_choose_chains().
 */
kernel __attribute__((reqd_work_group_size(CLZ_GROUP, 1, 1))) void
choose_kind(global const uchar *in, global struct clz_chunk *chunks)
{
    local uint seen[8];
    global struct clz_chunk *chunk = &chunks[get_group_id(1)];
    const uint id = get_local_id(0), length = chunk->length;
    if (id < 8)
        seen[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint sample = id; sample < CLZ_KIND_SAMPLES && length; sample += CLZ_GROUP) {
        const uint byte = in[chunk->offset + clz_kind_offset(sample, length)];
        atomic_or(&seen[byte / 32], 1U << byte % 32);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        uint values = 0;
        for (int i = 0; i < 8; i++)
            values += popcount(seen[i]);
        chunk->kind = clz_kind(values, chunk->history + length);
    }
}

#define LINK_PARTS CLZ_LINK_PARTS(CLZ_LOCAL_BYTES)
#define HEADS ((1 << CLZ_HASH_BITS) / LINK_PARTS)
#define TEAMS (CLZ_GROUP / 32)

static inline uint hash_key(global const uint *in, uint at, ulong low_factor, ulong high_factor)
{
    const ulong low = upsample(LOAD32(in + 1, at), LOAD32(in, at));
    const ulong high = high_factor ? upsample(LOAD32(in + 3, at), LOAD32(in + 2, at)) : 0;
    return clz_hash(low, low_factor, high, high_factor);
}

/*
 * link_chains: prev[p] is the distance to the nearest earlier position with p's hash, or CLZ_WINDOW
 * or more if there is none, for the history and the chunk. Work split: one work-group per chunk and
 * key, and per half of the hashes if local memory is short. It takes CLZ_GROUP positions a step.
 * Method:     `head` knows the steps before. Within a step, each team of 32 items marks two bit
 *             tables, by the low and the high half of the hash; their intersection names exactly
 *             the items with one hash. Only ORs are atomic, so their order does not matter.
 * C twin:     clz_link().
 */
kernel __attribute__((reqd_work_group_size(CLZ_GROUP, 1, 1))) void
link_chains(global const uint *in, global const struct clz_chunk *chunks,
            constant struct clz_level *level, global ushort *prev, uint key_stride)
{
    local uint head_pairs[HEADS / 2];
    local uint marks[TEAMS][256];
    local uchar has_successor[CLZ_GROUP];
    local ushort *head = (local ushort *)head_pairs;

    const struct clz_chunk chunk = chunks[get_group_id(1)];
    const uint id = get_local_id(0), lane = id % 32, team = id / 32;
    const uint key = get_group_id(0) / LINK_PARTS, part = get_group_id(0) % LINK_PARTS;
    const uint key_bytes = level->chains[chunk.kind].key_bytes[key];
    const ulong low_factor = clz_hash_factor(key_bytes, 0);
    const ulong high_factor = clz_hash_factor(key_bytes, 1);
    const uint first = chunk.offset - chunk.history, size = chunk.history + chunk.length;
    prev += (size_t)key * key_stride + chunk.work;

    for (uint i = id; i < HEADS / 2; i += CLZ_GROUP)
        head_pairs[i] = 0;
    for (uint i = 0; i < TEAMS; i++)
        marks[i][id] = 0;
    has_successor[id] = 0;
    uint next_hash = hash_key(in, first + min(id, size), low_factor, high_factor);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint base = 0; base < size; base += CLZ_GROUP) {
        const uint at = base + id, hash = next_hash, stamp = CLZ_WINDOW + at % CLZ_WINDOW;
        const uint low = hash % 128, high = 128 + hash / 128;
        const bool whole = at + key_bytes <= size, mine = whole && hash / HEADS == part;
        next_hash = hash_key(in, first + min(at + CLZ_GROUP, size), low_factor, high_factor);
        uint distance = CLZ_WINDOW;
        if (mine) {
            distance = stamp - head[hash % HEADS];
            atomic_or(&marks[team][low], 1U << lane);
            atomic_or(&marks[team][high], 1U << lane);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        uint nearest = 0, nearest_team = 0;
#pragma unroll
        for (uint other = 0; other < TEAMS; other++) {
            if (other <= team) {
                const uint before = other < team ? ~0U : (1U << lane) - 1;
                const uint same = marks[other][low] & marks[other][high] & before;
                nearest = same ? same : nearest;
                nearest_team = same ? other : nearest_team;
            }
        }
        if (mine && nearest) {
            const uint predecessor = 32 * nearest_team + CLZ_TOP_BIT(nearest);
            distance = id - predecessor;
            has_successor[predecessor] = 1;
        }
        if (mine || (!whole && at < size && part == 0))
            prev[at] = distance;
        barrier(CLK_LOCAL_MEM_FENCE);

        if (mine && !has_successor[id])
            head[hash % HEADS] = stamp;
        has_successor[id] = 0;
#pragma unroll
        for (uint i = 0; i < TEAMS; i++)
            marks[i][id] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        if ((base + CLZ_GROUP) % CLZ_WINDOW == 0) {
            for (uint i = id; i < HEADS / 2; i += CLZ_GROUP)
                head_pairs[i] = as_uint(sub_sat(as_ushort2(head_pairs[i]), (ushort2)CLZ_WINDOW));
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
}

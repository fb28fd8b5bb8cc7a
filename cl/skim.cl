/*
 * mark_tile, inherit_tile: what comes before and after the search of a tile that is skimmed.
 * Work split: item i of n takes positions i, i + n, ..., but one item lists each word of marks.
 * Writes:     the marks, and their positions as a list in `choices`, so that the search keeps all
 *             items busy; its order has no bearing on any result. Then the `matches` of the other
 *             positions, and all of `choices`.
 * C twins:    clz_mark_tile() and clz_inherit(), which say why.
 */

/* The whole group calls this. Returns how many positions it listed: none, unless it skims. */
static inline uint mark_tile(struct tile tile, local struct shared *shared, global uint *list)
{
    const uint size = tile.searched && tile.tactics.skims ? tile.size : 0, id = get_local_id(0);
#pragma unroll 2
    for (uint offset = id; offset < size; offset += CLZ_MATCH_GROUP)
        if (is_surprise(tile, offset))
            atomic_or(&shared->marks[offset / 32], 1U << offset % 32);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (32 * id < size) {
        uint marks = clz_skim_marks(shared->marks[id]) & ~0U >> sub_sat(32 * id + 32, size);
        shared->marks[id] = marks;
        for (uint slot = atomic_add(&shared->listed, popcount(marks)); marks; marks &= marks - 1)
            list[slot++] = 32 * id + CLZ_TOP_BIT(marks & -marks);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return shared->listed;
}

/* Whether a match of the greatest length is as long from `offset` as from the position before. */
static inline bool goes_on(struct tile tile, uint offset, uint match)
{
    const uint end = tile.at + offset + CLZ_MAX_MATCH - 1;
    return clz_may_go_on(match, tile.left - offset) &&
           byte_at(tile.text, end) == byte_at(tile.text, end - clz_match_distance(match));
}

static inline void inherit_tile(struct tile tile, local const struct shared *shared,
                                global uint *choices, global uint4 *matches)
{
    const uint size = shared->listed ? tile.size : 0;
#pragma unroll 2
    for (uint offset = get_local_id(0); offset < size; offset += CLZ_MATCH_GROUP) {
        const uint age = clz(shared->marks[offset / 32] << (31 - offset % 32));
        const uint4 found = matches[match_index(offset - age)];
        uint shrunk = age;
        while (shrunk && goes_on(tile, offset + 1 - shrunk, found.x))
            shrunk--;
        const uint4 kept = (uint4)(clz_inherited(found.x, shrunk), clz_inherited(found.y, age),
                                   clz_inherited(found.z, age), clz_inherited(found.w, age));
        if (age)
            matches[match_index(offset)] = kept;
        choices[offset] = kept.x;
    }
}

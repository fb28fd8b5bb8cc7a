/*
 * stretch_tile: gives a position the next one's longest match, if that holds a byte earlier.
 * Work split: one work-item per row of CLZ_STRETCH_ROW positions, running backwards.
 * Reads:      the tile's `choices`, once all its searches have ended.
 * Writes:     `choices` and the longest of the `matches`, in the item's own row.
 * C twin:     clz_stretch(), which says why.
 */
static inline void stretch_tile(struct tile tile, global uint *choices, global uint *matches)
{
    const uint row = get_local_id(0) * CLZ_STRETCH_ROW;
    const uint size = tile.searched ? min(sub_sat(tile.size, row), (uint)CLZ_STRETCH_ROW) : 0;
    uint next = 0;
    for (uint base = row + (size + 3) / 4 * 4; base > row;) {
        base -= 4;
        const uint4 quad = *(global const uint4 *)(choices + base);
        const uint found[4] = {quad.x, quad.y, quad.z, quad.w};
#pragma unroll
        for (int i = 3; i >= 0; i--) {
            const uint offset = base + i, here = tile.at + offset;
            const uint distance = clz_match_distance(next);
            uint own = offset < tile.size ? found[i] : 0;
            if (clz_gains_by_stretching(own, next) && distance <= tile.behind + offset &&
                byte_at(tile.text, here) == byte_at(tile.text, here - distance)) {
                own = clz_stretched(next);
                choices[offset] = matches[CLZ_KEPT * match_index(offset)] = own;
            }
            next = own;
        }
    }
}

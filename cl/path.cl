/*
 * path: the first step of the cheapest path from every position, under its block's prices.
 * Work split: one work-item per segment, running backwards from its horizon.
 * Method:     the costs of the next CLZ_TRIED_LENGTHS positions stay in registers. A running
 *             minimum over them gives the best length up to each bound, and each match looks up
 *             its own. That work is the same for any data, so items do not diverge in it.
 * Writes:     choices[p] for the item's own segment: a match, perhaps shortened, or 0.
 * C twin:     clz_path(), which explains offers.
 */
#define GROUP_PIECES (CLZ_PATH_GROUP * CLZ_SEGMENT / CLZ_PIECE)
#define PRICE_STRIDE (CLZ_SYMBOLS + 2) /* an odd number of words */

/* What a turn reads. */
struct turn {
    uint match[TURN][CLZ_KEPT];
    uint bytes;
};

static inline struct turn load_turn(global const uint *in, uint at, global const uint4 *matches,
                                    uint start, int base, uint size)
{
    struct turn turn;
    base = max(base, 0);
    turn.bytes = LOAD32(in, at + start + base);
    matches += match_index(start + base);
#pragma unroll
    for (uint i = 0; i < TURN; i++) {
        const uint4 kept = base + i < size ? matches[i] : (uint4)0;
        turn.match[i][0] = kept.x, turn.match[i][1] = kept.y;
        turn.match[i][2] = kept.z, turn.match[i][3] = kept.w;
    }
    return turn;
}

SIZED(CLZ_PATH_GROUP)
kernel void path(global const uint *in, global const struct clz_chunk *chunks,
                 global const uint4 *matches, global const ushort *prices, global uint *choices,
                 constant struct clz_level *level, uint pass)
{
    local ushort piece_prices[GROUP_PIECES * PRICE_STRIDE];
    local ushort length_symbol[LONGEST_LOOKED_UP + 1];
    local uint cheapest_up_to[TRIED - CLZ_MIN_MATCH + 1][CLZ_PATH_GROUP];
    const struct clz_chunk chunk = chunks[get_group_id(1)];
    if (pass >= chunk.plan.passes)
        return;
    const uint id = get_local_id(0), first_piece = get_group_id(0) * GROUP_PIECES;
    const uint own_pieces = min(sub_sat(piece_count(chunk), first_piece), (uint)GROUP_PIECES);
    prices += (size_t)(first_piece_row(chunk, get_group_id(1)) + first_piece) * CLZ_SYMBOLS;
#pragma unroll 5
    for (uint i = id; i < own_pieces * CLZ_SYMBOLS; i += CLZ_PATH_GROUP)
        piece_prices[i / CLZ_SYMBOLS * PRICE_STRIDE + i % CLZ_SYMBOLS] = prices[i];
    tabulate_length_symbols(length_symbol, LONGEST_LOOKED_UP, CLZ_PATH_GROUP);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint scale = clz_scale(chunk.plan, pass), segment = CLZ_SEGMENT / scale;
    const uint parsed = get_global_id(0) * segment, span = clz_path_span(chunk.plan, scale);
    const uint start =
        (parsed / CLZ_TILE * scale + clz_first_tile(scale)) * CLZ_TILE + parsed % CLZ_TILE;
    if (start >= chunk.length)
        return;
    const uint size = min(chunk.length - start, span);
    local const ushort *price = piece_prices + (start / CLZ_PIECE - first_piece) * PRICE_STRIDE;
    const bool full = clz_tries_every_length(level, chunk.plan, pass);
    const struct tariff tariff = {price, length_symbol};
    matches += chunk.work;
    choices += chunk.work + start;

    uint cost[TURN + TRIED], tried_offer[TRIED + 1]; /* cost[i] is at base + i */
    uint ring[RING];
    start_ring(ring, span); /* no match passes the chunk's end, so any costs will do there */
#pragma unroll
    for (uint i = 0; i < TURN + TRIED; i++)
        cost[i] = clz_cost_beyond(i);
#pragma unroll
    for (uint length = CLZ_MIN_MATCH; length <= TRIED; length++)
        tried_offer[length] = length_offer(tariff, length);

    /* Each turn loads the ring's entries for the next, and the matches for the one after. */
    int base = (size + TURN - 1) / TURN * TURN; /* the first has no matches */
    struct turn next = load_turn(in, chunk.offset, matches, start, base, size);
    struct turn after = load_turn(in, chunk.offset, matches, start, base - TURN, size);
    uint entry[TURN][LONG_ENDS] = {{0}};

    for (; base >= 0; base -= TURN) {
        const struct turn turn = next;
        uint long_offer[TURN][CLZ_KEPT], choice[TURN];
        next = after;
#pragma unroll
        for (uint i = 0; i < TURN; i++) {
            const struct view view = {ring, tariff, base + i, cost[TURN]};
            offer_long_ends(view, turn.match[i], entry[i], long_offer[i]);
        }
        if (full)
            offer_every_length((struct view){ring, tariff, base, cost[TURN]}, turn.match,
                               long_offer);
#pragma unroll
        for (uint i = 0; i < TURN; i++) {
            const struct view view = {ring, tariff, base - TURN + i, 0};
            load_entries(view, next.match[i], entry[i]);
        }
        after = load_turn(in, chunk.offset, matches, start, base - 2 * TURN, size);
#pragma unroll
        for (int i = TURN - 1; i >= 0; i--) {
            uint cheapest = UINT_MAX;
#pragma unroll
            for (uint length = CLZ_MIN_MATCH; length <= TRIED; length++) {
                cheapest = min(cheapest, cost[i + length] + tried_offer[length]);
                cheapest_up_to[length - CLZ_MIN_MATCH][id] = cheapest;
            }
            uint best =
                cost[i + 1] + ((uint)price[turn.bytes >> 8 * i & 255] << CLZ_OFFER_BITS) + 1;
            uint chosen = 0;
#pragma unroll
            for (int k = CLZ_KEPT - 1; k >= 0; k--) {
                const uint match = turn.match[i][k];
                const uint bound = min(clz_match_length(match), (uint)TRIED);
                const uint offer =
                    min(cheapest_up_to[bound - CLZ_MIN_MATCH][id], long_offer[i][k]) +
                    ((uint)price[clz_distance_index(match)] << CLZ_OFFER_BITS);
                const bool better = match && offer < best;
                best = better ? offer : best;
                chosen = better ? match : chosen;
            }
            cost[i] = base + i < size ? best & ~CLZ_OFFER_MASK : cost[i];
            choice[i] = chosen ? clz_shortened(chosen, best & CLZ_OFFER_MASK) : 0;
        }
#pragma unroll
        for (uint i = 0; i < TURN; i++)
            ring[(base + i) % RING] = ring_entry(cost + i);
#pragma unroll
        for (uint i = TURN + TRIED - 1; i >= TURN; i--)
            cost[i] = cost[i - TURN];
        if (base < segment)
            ((global uint4 *)choices)[base / TURN] =
                (uint4)(choice[0], choice[1], choice[2], choice[3]);
    }
}

/*
 * In a file that shrinks to a hundred bytes, one needless match costs a few percent. A shallow
 * search leaves such matches where a run hides the row above, and a cheapest path where a segment
 * ends. But the distance that would have served is mostly in use elsewhere in the block. So this
 * finds the cheapest route through the block by its own tokens and by runs at its main distances.
 * It stops only where a token or a run ends, so its time goes by the tokens and not by the bytes.
 */
#include "deflate/reparse.h"

#include <stdlib.h>

#include "cl/rules.h"
#include "deflate/fields.h"
#include "lz77/machine.h"

enum {
    LEAST_TOKEN_BYTES = 16, /* shorter tokens gain under 0.1%, so only a level that judges tries */
    QUICK_TOKENS = 256,     /* with more, sparse BGZF blocks would hold a device up */
    MOST_LANES = 16,
    MOST_SPELLED = 16, /* a match up to this long may be cheaper as literals */
    HEADER_BITS = 12,  /* for a length or a distance among unused ones */
    MOST_STOPS = 2 * CLZ_REPARSED_TOKENS + 1, /* for literals in pairs; runs get the rest */
};

/* A distance, the bytes that its matches cover, and where its latest run ends. */
struct lane {
    uint32_t distance, bytes, run_end;
};

/* A position that the route may pass. A distance of 0 stands for literals. */
struct stop {
    uint32_t position;
    uint32_t bits;           /* of the cheapest way here, */
    uint16_t link, distance; /* which comes from this stop, at this distance */
    uint16_t old_distance;   /* of the block's own match or literal that covers the position, */
    uint16_t old_bytes;      /* and what is left of it */
};

struct route {
    struct clz_input input;
    const uint8_t *code_length;
    uint32_t lane_count, stop_count;
    struct lane lanes[CLZ_REPARSED_TOKENS];
    struct stop stops[MOST_STOPS];
};

static void add_old_step(struct route *route, uint32_t bytes, uint32_t distance)
{
    struct stop *last = &route->stops[route->stop_count++ - 1];
    last->old_distance = (uint16_t)distance;
    last->old_bytes = (uint16_t)bytes;
    last[1] = (struct stop){.position = last->position + bytes, .bits = UINT32_MAX};
}

static void add_to_lane(struct route *route, uint32_t bytes, uint32_t distance)
{
    struct lane *lane = route->lanes, *end = lane + route->lane_count;
    while (lane < end && lane->distance != distance)
        lane++;
    if (lane == end)
        route->lanes[route->lane_count++] = (struct lane){.distance = distance};
    lane->bytes += bytes;
}

static int busiest_first(const void *left, const void *right)
{
    const struct lane *a = left, *b = right;
    return a->bytes != b->bytes ? (int)b->bytes - (int)a->bytes
                                : (int)a->distance - (int)b->distance;
}

static void lay_out(struct route *route, const uint32_t *tokens, uint32_t count)
{
    route->lane_count = 0;
    route->stop_count = 1;
    route->stops[0] = (struct stop){0};
    for (const uint32_t *token = tokens; token < tokens + count; token++) {
        if (clz_first_field(*token) >= CLZ_MATCH) {
            add_old_step(route, clz_match_length(*token), clz_match_distance(*token));
            add_to_lane(route, clz_match_length(*token), clz_match_distance(*token));
            continue;
        }
        add_old_step(route, 1, 0);
        if (clz_second_field(*token) != CLZ_ALONE)
            add_old_step(route, 1, 0);
    }
    qsort(route->lanes, route->lane_count, sizeof *route->lanes, busiest_first);
    route->lane_count = clz_min(route->lane_count, MOST_LANES);
}

/* The last stop that is not past `position`. */
static uint32_t stop_before(const struct route *route, uint32_t low, uint32_t position)
{
    for (uint32_t high = route->stop_count - 1; low < high;) {
        const uint32_t middle = (low + high + 1) / 2;
        if (route->stops[middle].position <= position)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Offers a leg from a stop. If it ends inside an old match, that place becomes a stop too. */
static void offer(struct route *route, uint32_t from, uint32_t bytes, uint32_t distance,
                  uint32_t bits)
{
    const uint32_t position = route->stops[from].position + bytes;
    struct stop *to = &route->stops[stop_before(route, from, position)];
    if (to->position < position) {
        if (route->stop_count == MOST_STOPS)
            return;
        memmove(to + 1, to, (size_t)(route->stops + route->stop_count++ - to) * sizeof *to);
        to++;
        to->old_bytes -= (uint16_t)(position - to->position);
        to->position = position;
        to->bits = UINT32_MAX;
    }
    if (route->stops[from].bits + bits < to->bits) {
        to->bits = route->stops[from].bits + bits;
        to->link = (uint16_t)from;
        to->distance = (uint16_t)distance;
    }
}

/* A run is matches of the greatest length, and then one of the rest unless that is too short. */
static void offer_run(struct route *route, uint32_t from, uint32_t bytes, uint32_t distance)
{
    const uint32_t wholes = bytes / CLZ_MAX_MATCH, rest = bytes % CLZ_MAX_MATCH;
    const uint32_t bits = wholes * clz_match_bits(route->code_length, CLZ_MAX_MATCH, distance);
    if (rest >= CLZ_MIN_MATCH)
        offer(route, from, bytes, distance,
              bits + clz_match_bits(route->code_length, rest, distance));
    else if (wholes)
        offer(route, from, bytes - rest, distance, bits);
}

static void offer_old_step(struct route *route, uint32_t from)
{
    const struct stop stop = route->stops[from];
    if (stop.old_bytes >= CLZ_MIN_MATCH)
        offer_run(route, from, stop.old_bytes, stop.old_distance);
    if (stop.old_bytes > MOST_SPELLED)
        return;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < stop.old_bytes; i++)
        bits += clz_symbol_bits(route->code_length, route->input.data[stop.position + i]);
    offer(route, from, stop.old_bytes, 0, bits);
}

static uint32_t run_end(struct clz_input input, uint32_t at, uint32_t distance)
{
    const uint8_t *here = input.data, *there = input.data - distance;
    while (at + 8 <= input.length && clz_load64(here + at) == clz_load64(there + at))
        at += 8;
    while (at < input.length && here[at] == there[at])
        at++;
    return at;
}

/* A run that reaches `goal` may go to its end, or to the last stop in it. */
static void offer_lane(struct route *route, uint32_t from, struct lane *lane, uint32_t goal)
{
    const uint32_t position = route->stops[from].position;
    if (lane->distance > route->input.history + position)
        return;
    if (lane->run_end <= position)
        lane->run_end = run_end(route->input, position, lane->distance);
    if (lane->run_end < goal)
        return;
    const uint32_t last = route->stops[stop_before(route, from, lane->run_end)].position;
    offer_run(route, from, last - position, lane->distance);
    if (last < lane->run_end)
        offer_run(route, from, lane->run_end - position, lane->distance);
}

/* Where the next old match ends, or else the block. Shorter runs are many, and seldom gain. */
static uint32_t goal_of(const struct route *route, uint32_t from)
{
    const struct stop *stop = &route->stops[from];
    while (stop->old_bytes && !stop->old_distance)
        stop++;
    return stop->position + stop->old_bytes;
}

/* Leaves each stop of the cheapest route linked to the next, and the last to 0. */
static void find_cheapest(struct route *route)
{
    for (uint32_t from = 0, goal = 0; from + 1 < route->stop_count; from++) {
        if (goal <= route->stops[from].position)
            goal = goal_of(route, from);
        offer_old_step(route, from);
        for (uint32_t lane = 0; lane < route->lane_count; lane++)
            offer_lane(route, from, &route->lanes[lane], goal);
    }
    uint32_t at = route->stop_count - 1, next = 0;
    do {
        const uint32_t before = route->stops[at].link;
        route->stops[at].link = (uint16_t)next;
        next = at;
        at = before;
    } while (next);
}

/* Returns whether the tokens fit. */
static bool write_route(const struct route *route, struct clz_reparsed *out)
{
    const struct stop *to = route->stops;
    uint32_t *token = out->tokens, position = 0;
    while (position < route->input.length && token < out->tokens + CLZ_REPARSED_TOKENS) {
        if (position == to->position)
            to = &route->stops[to->link];
        const uint32_t bytes = to->distance ? clz_min(to->position - position, CLZ_MAX_MATCH) : 1;
        const uint32_t literal = route->input.data[position];
        if (to->distance)
            *token++ = clz_match_token(bytes, to->distance);
        else if (position && clz_second_field(token[-1]) == CLZ_ALONE)
            token[-1] = clz_literal_token(clz_first_field(token[-1]), literal);
        else
            *token++ = clz_literal_token(literal, CLZ_ALONE);
        position += bytes;
    }
    out->block = (struct clz_block){0};
    clz_add_tokens(&out->block, out->tokens, (uint32_t)(token - out->tokens));
    return position == route->input.length;
}

/* Out of line, so that the route is off the stack while codes are chosen. */
__attribute__((noinline)) static bool reroute(struct clz_input input, const uint32_t *tokens,
                                              uint32_t token_count, const uint8_t *code_length,
                                              struct clz_reparsed *out)
{
    struct route route;
    route.input = input;
    route.code_length = code_length;
    lay_out(&route, tokens, token_count);
    find_cheapest(&route);
    return write_route(&route, out);
}

bool clz_reparses(const struct clz_level *level, const struct clz_parse *parse, uint32_t length)
{
    const uint32_t most =
        level->judges ? CLZ_REPARSED_TOKENS : clz_min(length / LEAST_TOKEN_BYTES, QUICK_TOKENS);
    return parse->token_count && parse->token_count <= most;
}

/*
 * Prices by the fixed code, which fewer tokens may let win, and by the block's own, in which the
 * uses of a match's symbol share what it adds to the header. A thorough effort also tries without
 * that.
 */
bool clz_reparse(struct clz_input input, const struct clz_block *block, const uint32_t *tokens,
                 struct clz_effort effort, struct clz_code *code, struct clz_reparsed *better)
{
    const struct clz_code old = *code;
    uint8_t fixed[CLZ_SYMBOLS], with_header[CLZ_SYMBOLS];
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        const uint32_t uses = symbol >= CLZ_MATCH ? block->count[symbol] : 0;
        fixed[symbol] = (uint8_t)clz_fixed_length(symbol);
        with_header[symbol] = (uint8_t)(old.length[symbol] + (uses ? HEADER_BITS / uses : 0));
    }
    const uint8_t *const lengths[] = {fixed, with_header, old.length};
    const int ways = old.fixed ? 1 : effort.refits > 1 ? 3 : 2;
    for (int way = 0; way < ways; way++) {
        struct clz_reparsed trial;
        if (!reroute(input, tokens, block->tokens, lengths[way], &trial) ||
            !memcmp(trial.block.count, block->count, sizeof block->count))
            continue;
        if (clz_improve_code(trial.block.count, effort, code))
            *better = trial;
    }
    return code->bits < old.bits;
}

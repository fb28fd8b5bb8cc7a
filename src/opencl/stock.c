/*
 * Works out the next step from the slots that a station has to those that a client would like,
 * within the budgets. Slots only ever grow, so batches of any size reuse them without pinning.
 * In order of preference: adapt a slot that is no use at this level, add one, enlarge the smallest.
 */
#include <sys/param.h>

#include "opencl/fleet.h"
#include "opencl/slot.h"

struct clz_footprint clz_stock_footprint(int level, size_t capacity)
{
    const struct clz_slot_needs needs = clz_slot_needs(level, capacity);
    return (struct clz_footprint){needs.device_bytes, needs.largest_buffer_bytes,
                                  needs.pinned_bytes};
}

static uint64_t host_budget(const struct clz_client *client)
{
    return client->host_budget / (unsigned)MAX(__builtin_popcountll(client->engaged), 1);
}

struct clz_shape clz_stock_shape(unsigned device, const struct clz_client *client)
{
    const struct clz_station *station = &clz_fleet.stations[device];
    const struct clz_demand demand = {
        .level = client->level,
        .batch_bytes = client->batch_bytes,
        .call_bytes = client->call_bytes,
        .later_bytes = client->later_bytes,
        .earlier_bytes = station->done_bytes - MIN(client->done_bytes, station->done_bytes),
        .device_budget = station->device_budget,
        .host_budget = host_budget(client),
        .best_capacity = clz_slot_best_capacity(client->level),
        .footprint = clz_stock_footprint,
    };
    return clz_policy_shape(&clz_devices_at(device)->hardware, &demand);
}

static bool holds_slot(const struct clz_berth *berth)
{
    return berth->state != CLZ_BERTH_EMPTY && berth->state != CLZ_BERTH_ABANDONED;
}

/* Whether new buffers fit beside all that the station holds, apart from those of `freed`. */
static bool has_room(unsigned device, const struct clz_client *client, size_t capacity,
                     const struct clz_berth *freed)
{
    const struct clz_station *station = &clz_fleet.stations[device];
    const struct clz_footprint footprint = clz_stock_footprint(client->level, capacity);
    uint64_t device_bytes = footprint.device_bytes;
    uint64_t host_bytes = clz_policy_host_bytes(&clz_devices_at(device)->hardware, footprint);
    bool alone = true;
    for (size_t i = 0; i < CLZ_BERTHS; i++) {
        const struct clz_berth *berth = &station->berths[i];
        if (berth != freed) {
            device_bytes += berth->device_bytes;
            host_bytes += berth->host_bytes;
            alone &= !holds_slot(berth);
        }
    }
    return alone || (device_bytes <= station->device_budget && host_bytes <= host_budget(client));
}

static bool serves_another_level(const struct clz_berth *berth, int level)
{
    for (const struct clz_client *other = clz_fleet.clients; other; other = other->next)
        if (other->level != level && (other->engaged & clz_bit(berth->device)) &&
            berth->capacity[other->level])
            return true;
    return false;
}

struct census {
    unsigned usable, large_enough;
    struct clz_berth *empty, *smallest; /* the smallest of those that are not large enough */
};

static struct census take_census(unsigned device, int level, size_t enough)
{
    struct census census = {0};
    for (size_t i = 0; i < CLZ_BERTHS; i++) {
        struct clz_berth *berth = &clz_fleet.stations[device].berths[i];
        if (berth->state == CLZ_BERTH_EMPTY && !census.empty)
            census.empty = berth;
        if (!holds_slot(berth))
            continue;
        census.usable += berth->capacity[level] > 0;
        if (berth->capacity[level] >= enough)
            census.large_enough++;
        else if (!census.smallest || berth->capacity[level] < census.smallest->capacity[level])
            census.smallest = berth;
    }
    return census;
}

/* Fills in how to make `berth` hold the step's capacity, or to free it for a later step. */
static bool plan_enlarging(const struct clz_client *client, struct clz_berth *berth, bool starving,
                           struct clz_restock *step)
{
    step->berth = berth;
    /* Buffers are replaced one by one, so at worst a slot holds the old ones and the new. */
    if (has_room(berth->device, client, step->capacity, NULL))
        return true;
    /* Without this, two idle clients at different levels could take a slot to and fro for ever. */
    if (!starving && serves_another_level(berth, client->level))
        return false;
    step->discard = true;
    if (has_room(berth->device, client, step->capacity, berth))
        return true;
    if (berth->capacity[client->level])
        return false;
    step->capacity = 0;
    return true;
}

/* A batch may have been planned for a slot that another level has since taken. */
static struct clz_shape needed_shape(unsigned device, const struct clz_client *client)
{
    const size_t weight = client->awaited_weight;
    bool fits = device != client->planned;
    for (size_t i = 0; i < CLZ_BERTHS; i++)
        fits |= clz_berth_capacity(&clz_fleet.stations[device].berths[i], client->level) >= weight;
    const struct clz_shape shape = clz_stock_shape(device, client);
    if (fits || weight <= MIN(shape.first_capacity, shape.enough))
        return shape;
    const size_t capacity = MAX(weight, shape.first_capacity);
    return (struct clz_shape){1, capacity, capacity, weight};
}

bool clz_stock_next(unsigned device, const struct clz_client *client, struct clz_restock *step)
{
    if (!client->call_bytes)
        return false;
    const struct clz_shape shape = needed_shape(device, client);
    const struct census census = take_census(device, client->level, shape.enough);
    if (census.large_enough >= shape.slots)
        return false;

    const size_t capacity = census.usable ? shape.capacity : shape.first_capacity;
    const bool can_add = census.empty && has_room(device, client, capacity, NULL);
    const bool adding = can_add && census.usable < shape.slots &&
                        (!census.smallest || census.smallest->capacity[client->level]);
    *step = (struct clz_restock){.level = client->level, .capacity = capacity};
    if (!adding && census.smallest &&
        plan_enlarging(client, census.smallest, !census.usable && client->awaited_weight, step)) {
        census.smallest->recalled = true;
        return census.smallest->state == CLZ_BERTH_IDLE;
    }
    step->berth = census.empty;
    return adding;
}

bool clz_stock_growing(unsigned device)
{
    const struct clz_station *station = &clz_fleet.stations[device];
    for (size_t i = 0; i < CLZ_BERTHS; i++)
        if (station->berths[i].recalled)
            return true;
    return station->keeper.state == CLZ_KEEPER_RUNNING;
}

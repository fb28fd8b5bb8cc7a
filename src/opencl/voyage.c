/*
 * One batch's way through a device, and what it tells about the device's speed.
 *
 * Batches overlap, and several contexts may share a device, so a batch's own duration says little.
 * Instead, each moment in which the device has work is shared out equally among the batches on it.
 * Bytes over shares is then its throughput, whatever the input and the output are doing.
 */
#include <inttypes.h>

#include "opencl/fleet.h"
#include "opencl/slot.h"
#include "pipeline/clock.h"

static struct clz_station *lock_station(const struct clz_voyage *voyage)
{
    struct clz_station *station = &clz_fleet.stations[voyage->berth->device];
    pthread_mutex_lock(&clz_fleet.lock);
    const uint64_t now_ns = clz_now_ns();
    if (station->running)
        station->share_ns += (now_ns - station->clock_read_ns) / station->running;
    else if (station->clock_read_ns)
        station->idle_ns += now_ns - station->clock_read_ns;
    station->clock_read_ns = now_ns;
    return station;
}

static enum clz_batch_state fail(struct clz_voyage *voyage, const struct clz_fault *fault)
{
    voyage->berth->unsafe = true;
    lock_station(voyage)->running--;
    clz_fleet_fault(voyage->berth->device, fault);
    pthread_mutex_unlock(&clz_fleet.lock);
    return CLZ_BATCH_FAILED;
}

static enum clz_batch_state fail_in_call(struct clz_voyage *voyage, struct clz_cl_error error)
{
    struct clz_fault fault;
    clz_fault_from_call(&fault, error.call, error.code);
    return fail(voyage, &fault);
}

static enum clz_batch_state arrive(struct clz_voyage *voyage)
{
    const unsigned device = voyage->berth->device;
    struct clz_sample sample = {.longest_launch_ns = voyage->times.longest_launch_ns};
    for (size_t i = 0; i < voyage->count; i++) {
        sample.weight += clz_span_weight(voyage->chunks[i].length, voyage->chunks[i].history);
        sample.bytes += voyage->chunks[i].length;
    }

    struct clz_station *station = lock_station(voyage);
    sample.call_bytes = voyage->client->call_bytes;
    sample.busy_ns = station->share_ns - voyage->berth->share_at_start_ns;
    sample.idle_ns = station->idle_ns;
    sample.now_ns = station->clock_read_ns;
    sample.growing = clz_stock_growing(device);
    clz_policy_observe(&station->pace[voyage->client->level], &clz_devices_at(device)->hardware,
                       &sample);
    station->running--;
    station->idle_ns = 0;
    station->done_bytes += sample.bytes;
    voyage->client->done_bytes += sample.bytes;
    /* Nothing is taken on trust from a device that was dropped meanwhile. */
    const bool dropped = station->dropped;
    clz_fleet_grant(); /* its queue may have been deepened */
    pthread_mutex_unlock(&clz_fleet.lock);
    return dropped ? CLZ_BATCH_FAILED : CLZ_BATCH_DONE;
}

enum clz_batch_state clz_voyage_start(struct clz_voyage *voyage)
{
    struct clz_station *station = lock_station(voyage);
    const bool dropped = station->dropped;
    station->running += !dropped;
    voyage->berth->share_at_start_ns = station->share_ns;
    voyage->start_ns = station->clock_read_ns;
    pthread_mutex_unlock(&clz_fleet.lock);
    if (dropped)
        return CLZ_BATCH_FAILED;

    struct clz_cl_error error;
    if (!clz_slot_submit(voyage->berth->slot, voyage->chunks, voyage->count, voyage->leader,
                         &error))
        return fail_in_call(voyage, error);
    return CLZ_BATCH_RUNNING;
}

enum clz_batch_state clz_voyage_poll(struct clz_voyage *voyage)
{
    struct clz_cl_error error;
    const enum clz_batch_state state = clz_slot_poll(voyage->berth->slot, &voyage->times, &error);
    if (state == CLZ_BATCH_DONE)
        return arrive(voyage);
    if (state == CLZ_BATCH_FAILED)
        return fail_in_call(voyage, error);
    if (clz_now_ns() - voyage->start_ns <= voyage->client->timeout_ns)
        return CLZ_BATCH_RUNNING;

    struct clz_fault fault;
    clz_fault_set(&fault, CLZ_FAULT_HUNG, "a batch did not complete in %" PRIu64 " ms",
                  voyage->client->timeout_ns / 1000000);
    return fail(voyage, &fault);
}

struct clz_parse clz_voyage_parse(const struct clz_voyage *voyage, size_t chunk)
{
    return clz_slot_parse(voyage->berth->slot, chunk);
}

/*
 * "auto": the cores start at once, a GPU is brought up behind them if the work will repay it, takes
 * over when it has slots, and is left again if it proves slower. The thresholds are policy.c's.
 */
#include <stdio.h>

#include "opencl/guest.h"
#include "pipeline/clock.h"
#include "pipeline/offload_state.h"

/* The stretch over which the cores' load is judged, for an input of unknown length. */
#define WINDOW_NS 100000000

static struct clz_cores cores_of(const struct clz_offload *offload)
{
    const struct clz_auto *self = &offload->automatic;
    const struct clz_cores *earlier = &self->earlier[offload->call.level];
    return (struct clz_cores){offload->call.level, offload->call.threads,
                              earlier->bytes + self->latest.cpu_bytes,
                              earlier->ns + self->latest.cpu_ns};
}

static uint64_t bytes_ahead(const struct clz_auto *self)
{
    return clz_policy_bytes_ahead(&self->latest, self->told_what_to_expect ? 0 : self->past_bytes);
}

static void watch_cores(struct clz_auto *self, const struct clz_cores *cores)
{
    const uint64_t now_ns = clz_now_ns();
    if (self->window_ns && now_ns - self->window_ns < WINDOW_NS)
        return;
    self->cores_busy = self->window_ns &&
                       clz_policy_cores_are_busy(cores, self->latest.cpu_bytes - self->window_bytes,
                                                 now_ns - self->window_ns);
    self->window_ns = now_ns;
    self->window_bytes = self->latest.cpu_bytes;
}

/* A pipe that cannot keep the cores busy gains nothing from a GPU, however long it is. */
static bool start_pays(const struct clz_offload *offload)
{
    const struct clz_auto *self = &offload->automatic;
    const struct clz_cores cores = cores_of(offload);
    return (self->latest.remaining_bytes != CLZ_UNKNOWN_BYTES || self->cores_busy) &&
           clz_policy_start_pays(&cores, bytes_ahead(self));
}

bool clz_auto_considers(struct clz_offload *offload, const struct clz_workload *work)
{
    struct clz_auto *self = &offload->automatic;
    self->latest = *work;
    self->told_what_to_expect |= work->expected_bytes != 0;
    const struct clz_cores cores = cores_of(offload);
    if (work->remaining_bytes == CLZ_UNKNOWN_BYTES)
        watch_cores(self, &cores);
    if (offload->joined)
        return true;

    if (!clz_policy_call_gains(&cores, clz_policy_call_bytes(work)))
        return false;
    const bool listed = clz_devices_listed();
    if (listed && (clz_fleet.started & clz_devices_eligible()))
        return clz_guest_claim();
    self->committed |= start_pays(offload);
    return self->committed && clz_guest_claim();
}

static double proven_rate(const struct clz_client *client, unsigned device)
{
    return clz_policy_proven_rate(&clz_fleet.stations[device].pace[client->level],
                                  client->call_bytes, clz_now_ns());
}

/* What the active devices do together, or 0 unless each has proved its limit. */
static double joint_rate(const struct clz_client *client)
{
    double sum = 0;
    for (uint64_t set = client->active; set;) {
        const double rate = proven_rate(client, clz_take_bit(&set));
        if (rate == 0)
            return 0;
        sum += rate;
    }
    return sum;
}

static void engage(struct clz_offload *offload, unsigned device)
{
    offload->automatic.tried |= clz_bit(device);
    offload->automatic.committed = false;
    clz_fleet_engage(&offload->client, device);
}

static unsigned strongest(uint64_t set)
{
    unsigned best = clz_take_bit(&set);
    while (set) {
        const unsigned device = clz_take_bit(&set);
        if (clz_devices_at(device)->strength > clz_devices_at(best)->strength)
            best = device;
    }
    return best;
}

/* Takes all warm devices that are not known to be slow, and cold ones one at a time. */
static void recruit(struct clz_offload *offload, double cpu_rate)
{
    struct clz_auto *self = &offload->automatic;
    const struct clz_client *client = &offload->client;
    const uint64_t untried = clz_devices_eligible() & ~self->tried;

    uint64_t warm = 0;
    double warm_rate = 0;
    bool unproven = false;
    for (uint64_t set = untried & clz_fleet.started; set;) {
        const unsigned device = clz_take_bit(&set);
        if (clz_fleet.stations[device].dropped)
            continue;
        const double rate = proven_rate(client, device);
        warm |= clz_bit(device);
        warm_rate += rate;
        unproven |= rate == 0;
    }
    while (warm && (unproven || warm_rate > cpu_rate))
        engage(offload, clz_take_bit(&warm));

    const uint64_t cold = untried & ~clz_fleet.started;
    if (!cold || client->engaged != client->active)
        return;
    const double rate = joint_rate(client);
    if (client->active ? rate > cpu_rate && clz_policy_another_pays(rate, bytes_ahead(self))
                       : self->committed || start_pays(offload))
        engage(offload, strongest(cold));
}

static void take_over(struct clz_offload *offload, char note[CLZ_MESSAGE_BYTES])
{
    struct clz_client *client = &offload->client;
    for (uint64_t set = client->engaged & ~client->active; set && !note[0];) {
        const unsigned device = clz_take_bit(&set);
        if (!clz_policy_takes_over(clz_fleet_slots(device, client->level),
                                   clz_stock_growing(device)))
            continue;
        client->active |= clz_bit(device);
        if (!(offload->automatic.announced & clz_bit(device)))
            snprintf(note, CLZ_MESSAGE_BYTES, "using device %u (%s)", device,
                     clz_devices_at(device)->name);
        offload->automatic.announced |= clz_bit(device);
    }
}

static void leave(struct clz_client *client, unsigned device, const char *rival, double rival_rate,
                  char note[CLZ_MESSAGE_BYTES])
{
    snprintf(note, CLZ_MESSAGE_BYTES, "leaving device %u (%s): it does %.1f MB/s, and %s %.1f MB/s",
             device, clz_devices_at(device)->name, proven_rate(client, device) * 1000, rival,
             rival_rate * 1000);
    client->engaged &= ~clz_bit(device);
    client->active &= ~clz_bit(device);
}

void clz_auto_shed_laggard(struct clz_client *client, char note[CLZ_MESSAGE_BYTES])
{
    /* A fast device that waits for a slow one is not saturated, so any measured rate counts. */
    double fastest = 0;
    for (uint64_t set = client->active; set;) {
        const double rate = clz_fleet.stations[clz_take_bit(&set)].pace[client->level].rate;
        fastest = rate > fastest ? rate : fastest;
    }
    for (uint64_t set = client->active; set && !note[0];) {
        const unsigned device = clz_take_bit(&set);
        const double rate = proven_rate(client, device);
        if (rate > 0 && !clz_policy_helps(rate, fastest))
            leave(client, device, "another device", fastest, note);
    }
}

void clz_auto_steer(struct clz_offload *offload, char note[CLZ_MESSAGE_BYTES])
{
    struct clz_client *client = &offload->client;
    if (!clz_devices_listed()) {
        offload->cpu_only = !clz_keeper_scout();
        return;
    }
    if (!clz_devices_eligible()) {
        offload->cpu_only = true;
        if (!offload->automatic.announced)
            snprintf(note, CLZ_MESSAGE_BYTES, "staying on the CPU: there is no usable GPU");
        offload->automatic.announced = UINT64_MAX;
        return;
    }

    const struct clz_cores cores = cores_of(offload);
    const double cpu_rate = clz_policy_cpu_rate(&cores);
    const double rate = joint_rate(client);
    if (rate > 0 && rate < cpu_rate) {
        const unsigned device = (unsigned)__builtin_ctzll(client->active);
        leave(client, device, "the cores", cpu_rate, note);
        offload->automatic.announced &= ~clz_bit(device);
    }
    clz_auto_shed_laggard(client, note);
    recruit(offload, cpu_rate);
    take_over(offload, note);
}

void clz_auto_end_call(struct clz_offload *offload)
{
    struct clz_auto *self = &offload->automatic;
    const struct clz_cores cores = cores_of(offload);
    const uint64_t call_bytes = self->latest.remaining_bytes == CLZ_UNKNOWN_BYTES
                                    ? self->latest.done_bytes
                                    : clz_policy_call_bytes(&self->latest);
    if (cores.level > 0 && clz_policy_call_gains(&cores, call_bytes))
        self->past_bytes += call_bytes;
    self->earlier[cores.level] = cores;
    self->latest = (struct clz_workload){0};
    self->tried = self->window_ns = self->window_bytes = 0;
    self->cores_busy = false;
}

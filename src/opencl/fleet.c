/*
 * Lends slots to clients. A slot that comes free is handed to a waiting client under the lock,
 * rather than fought over, so neither a busy context nor a keeper can starve another.
 */
#include "opencl/fleet.h"

#include "opencl/slot.h"

/* Apart from the rest, so that they take no room in the executable. */
static struct clz_station stations[CLZ_MAX_DEVICES];

struct clz_fleet clz_fleet = {
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .changed = PTHREAD_COND_INITIALIZER,
    .stations = stations,
};

void clz_fleet_join(struct clz_client *client)
{
    struct clz_client **link = &clz_fleet.clients;
    while (*link)
        link = &(*link)->next;
    *link = client;
    client->next = NULL;
}

static void unlink_client(const struct clz_client *client)
{
    struct clz_client **link = &clz_fleet.clients;
    while (*link != client)
        link = &(*link)->next;
    *link = client->next;
}

void clz_fleet_leave(struct clz_client *client)
{
    unlink_client(client);
    /* What it had recalled may no longer be needed, and its slots may now be others' to take. */
    for (uint64_t set = clz_fleet.started; set;)
        clz_keeper_wake(clz_take_bit(&set));
    clz_fleet_grant();
}

void clz_fleet_engage(struct clz_client *client, unsigned device)
{
    if (stations[device].dropped) {
        client->failed |= clz_bit(device);
        return;
    }
    /* Memory that was short during an earlier call may be free again. */
    stations[device].device_budget = clz_policy_device_budget(&clz_devices_at(device)->hardware);
    clz_fleet.started |= clz_bit(device);
    client->engaged |= clz_bit(device);
    clz_keeper_wake(device);
}

void clz_fleet_fault(unsigned device, const struct clz_fault *fault)
{
    struct clz_station *station = &stations[device];
    const bool grave = fault->kind == CLZ_FAULT_UNFIT || fault->kind == CLZ_FAULT_HUNG;

    /* Batches that fail together count once: after the first, the station has no clients. */
    bool first = false;
    for (struct clz_client *client = clz_fleet.clients; client; client = client->next) {
        const uint64_t lost = client->engaged & clz_bit(device);
        first |= lost != 0;
        client->failed |= lost;
        client->engaged &= ~lost;
        client->active &= ~lost;
    }
    if (first || (grave && !station->dropped))
        station->fault = *fault;
    station->faults += first && fault->kind == CLZ_FAULT_CALL;
    station->dropped |= grave || station->faults >= CLZ_MAX_FAULTS;
    station->hung |= fault->kind == CLZ_FAULT_HUNG;
    pthread_cond_broadcast(&clz_fleet.changed);
}

unsigned clz_fleet_slots(unsigned device, int level)
{
    unsigned slots = 0;
    for (size_t i = 0; i < CLZ_BERTHS; i++)
        slots += clz_berth_capacity(&stations[device].berths[i], level) > 0;
    return slots;
}

static unsigned count_lent(unsigned device)
{
    unsigned lent = 0;
    for (size_t i = 0; i < CLZ_BERTHS; i++)
        lent += stations[device].berths[i].state == CLZ_BERTH_LENT;
    return lent;
}

/* The capacity of the largest idle slot, or else of the largest; 0 if there is no slot. */
static size_t next_slot_capacity(unsigned device, int level)
{
    size_t largest = 0;
    size_t largest_idle = 0;
    for (size_t i = 0; i < CLZ_BERTHS; i++) {
        const struct clz_berth *berth = &stations[device].berths[i];
        const size_t capacity = clz_berth_capacity(berth, level);
        if (capacity > largest)
            largest = capacity;
        if (capacity > largest_idle && berth->state == CLZ_BERTH_IDLE && !berth->recalled)
            largest_idle = capacity;
    }
    return largest_idle ? largest_idle : largest;
}

size_t clz_fleet_plan(struct clz_client *client)
{
    if (!client->active)
        return 0;

    /* The device with the least to do. Among equals, each takes its turn. */
    const unsigned previous = client->planned;
    unsigned fewest = UINT32_MAX;
    for (uint64_t set = client->active; set;) {
        const unsigned device = clz_take_bit(&set);
        const unsigned rank = count_lent(device) * CLZ_MAX_DEVICES +
                              (device + CLZ_MAX_DEVICES - 1 - previous) % CLZ_MAX_DEVICES;
        if (rank < fewest) {
            fewest = rank;
            client->planned = device;
        }
    }

    size_t capacity = next_slot_capacity(client->planned, client->level);
    if (!capacity)
        capacity = clz_stock_shape(client->planned, client).first_capacity;
    return clz_policy_batch_capacity(&stations[client->planned].pace[client->level], capacity,
                                     client->batch_bytes, client->call_bytes);
}

/* The devices that may take the awaited batch: the one it was sized for, and any as fast. */
static uint64_t suitable_devices(const struct clz_client *client)
{
    uint64_t suitable = client->active & clz_bit(client->planned);
    if (!suitable || client->batch_bytes)
        return client->active;
    for (uint64_t set = client->active; set;) {
        const unsigned device = clz_take_bit(&set);
        if (client->awaited_weight <= stations[device].pace[client->level].launch_capacity)
            suitable |= clz_bit(device);
    }
    return suitable;
}

static struct clz_berth *smallest_idle_fit(unsigned device, const struct clz_client *client)
{
    const int level = client->level;
    struct clz_berth *best = NULL;
    if (count_lent(device) >= stations[device].pace[level].depth)
        return NULL;
    for (size_t i = 0; i < CLZ_BERTHS; i++) {
        struct clz_berth *berth = &stations[device].berths[i];
        if (berth->state == CLZ_BERTH_IDLE && !berth->recalled &&
            berth->capacity[level] >= client->awaited_weight &&
            (!best || berth->capacity[level] < best->capacity[level]))
            best = berth;
    }
    return best;
}

static struct clz_berth *find_idle(const struct clz_client *client)
{
    uint64_t set = suitable_devices(client);
    struct clz_berth *berth = NULL;
    if (set & clz_bit(client->planned))
        berth = smallest_idle_fit(client->planned, client);
    while (!berth && set)
        berth = smallest_idle_fit(clz_take_bit(&set), client);
    return berth;
}

void clz_fleet_grant(void)
{
    for (struct clz_client *client = clz_fleet.clients; client; client = client->next) {
        if (client->awaited_weight && (client->granted = find_idle(client))) {
            client->granted->state = CLZ_BERTH_LENT;
            client->awaited_weight = 0;
        }
    }
    pthread_cond_broadcast(&clz_fleet.changed);
}

static bool slot_may_come(const struct clz_client *client)
{
    for (uint64_t set = suitable_devices(client); set;) {
        const unsigned device = clz_take_bit(&set);
        if (clz_stock_growing(device))
            return true;
        for (size_t i = 0; i < CLZ_BERTHS; i++)
            if (clz_berth_capacity(&stations[device].berths[i], client->level) >=
                client->awaited_weight)
                return true;
    }
    return false;
}

/* Turns a slot that last ran another level to this one. Its buffers are large enough already. */
static bool set_level(struct clz_berth *berth, int level, size_t capacity)
{
    struct clz_cl_error error;
    berth->input = clz_slot_reserve(berth->slot, level, capacity, &error);
    berth->level = level;
    if (berth->input)
        return true;

    struct clz_fault fault;
    clz_fault_from_call(&fault, error.call, error.code);
    pthread_mutex_lock(&clz_fleet.lock);
    clz_fleet_fault(berth->device, &fault);
    pthread_mutex_unlock(&clz_fleet.lock);
    berth->unsafe = true;
    clz_fleet_return(berth);
    return false;
}

struct clz_berth *clz_fleet_borrow(struct clz_client *client, size_t weight)
{
    pthread_mutex_lock(&clz_fleet.lock);
    unlink_client(client);
    clz_fleet_join(client);
    client->awaited_weight = weight ? weight : 1;
    client->granted = NULL;
    clz_fleet_grant();
    while (!client->granted) {
        for (uint64_t set = client->active; set;)
            clz_keeper_wake(clz_take_bit(&set));
        if (client->granted || !slot_may_come(client))
            break;
        pthread_cond_wait(&clz_fleet.changed, &clz_fleet.lock);
    }
    client->awaited_weight = 0;
    struct clz_berth *berth = client->granted;
    const size_t capacity = berth ? berth->capacity[client->level] : 0;
    pthread_mutex_unlock(&clz_fleet.lock);

    if (berth && berth->level != client->level && !set_level(berth, client->level, capacity))
        return NULL;
    return berth;
}

void clz_fleet_return(struct clz_berth *berth)
{
    pthread_mutex_lock(&clz_fleet.lock);
    berth->state = berth->unsafe ? CLZ_BERTH_ABANDONED : CLZ_BERTH_IDLE;
    clz_keeper_wake(berth->device);
    clz_fleet_grant();
    pthread_mutex_unlock(&clz_fleet.lock);
}

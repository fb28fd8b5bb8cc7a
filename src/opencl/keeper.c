/*
 * A keeper is the thread that does a station's slow work, one job at a time: build the kernels,
 * test them at a level, pin a slot. It chooses each job afresh from what the station's clients need
 * at that moment, and ends when they need nothing, so a call that finishes early cuts it short.
 */
#include <string.h>
#include <sys/param.h>

#include "opencl/fleet.h"
#include "opencl/guest.h"
#include "opencl/program.h"
#include "opencl/selftest.h"
#include "opencl/slot.h"

struct job {
    enum { BUILD, TEST, RESTOCK } kind;
    int level;
    uint64_t timeout_ns;
    struct clz_restock step;
};

static bool job_for_client(unsigned device, const struct clz_client *client, struct job *job)
{
    const struct clz_station *station = &clz_fleet.stations[device];
    *job = (struct job){RESTOCK, client->level, client->timeout_ns, {0}};
    if (!station->program)
        job->kind = BUILD;
    else if (!(station->tested_levels >> client->level & 1))
        job->kind = TEST;
    return job->kind != RESTOCK || clz_stock_next(device, client, &job->step);
}

/* Clients that have no slot at all come first. */
static bool next_job(unsigned device, struct job *job)
{
    for (size_t i = 0; i < CLZ_BERTHS; i++)
        clz_fleet.stations[device].berths[i].recalled = false;
    for (int has_slots = 0; has_slots <= 1; has_slots++)
        for (const struct clz_client *client = clz_fleet.clients; client; client = client->next)
            if ((client->engaged & clz_bit(device)) &&
                (clz_fleet_slots(device, client->level) > 0) == has_slots &&
                job_for_client(device, client, job))
                return true;
    return false;
}

/* Each job is called with the lock held, and drops it while it works. */

static bool build(unsigned device, struct clz_fault *fault)
{
    struct clz_signal_state signals;
    pthread_mutex_unlock(&clz_fleet.lock);
    clz_guest_enter(&signals);
    struct clz_program *program = clz_program_new(clz_devices_at(device), fault);
    clz_guest_leave(&signals);
    pthread_mutex_lock(&clz_fleet.lock);
    clz_fleet.stations[device].program = program;
    return program != NULL;
}

/* Keeps a failed test's slot in sight of leak checkers. It is tiny, and takes up no budget. */
static void abandon(struct clz_station *station, struct clz_slot *slot)
{
    for (size_t i = CLZ_BERTHS; i-- > 0;) {
        if (station->berths[i].state == CLZ_BERTH_EMPTY) {
            station->berths[i] = (struct clz_berth){.state = CLZ_BERTH_ABANDONED, .slot = slot};
            return;
        }
    }
}

static bool test(unsigned device, const struct job *job, struct clz_fault *fault)
{
    struct clz_station *station = &clz_fleet.stations[device];
    struct clz_signal_state signals;

    pthread_mutex_unlock(&clz_fleet.lock);
    clz_guest_enter(&signals);
    struct clz_slot *slot = clz_program_new_slot(station->program, fault);
    const bool passed =
        slot && clz_self_test(slot, job->level, clz_policy_self_test_ns(job->timeout_ns), fault);
    if (passed)
        clz_slot_free(slot);
    clz_guest_leave(&signals);
    pthread_mutex_lock(&clz_fleet.lock);

    if (passed) {
        station->pace[job->level] =
            clz_policy_first_pace(&clz_devices_at(device)->hardware, job->level);
        station->tested_levels |= 1U << job->level;
    } else if (slot) {
        abandon(station, slot);
    }
    return passed;
}

/* Leaves the berth without a slot if it fails. */
static bool refit(const struct clz_program *program, const struct clz_restock *step,
                  struct clz_fault *fault)
{
    struct clz_berth *berth = step->berth;
    if (step->discard) {
        clz_slot_free(berth->slot);
        berth->slot = NULL;
    }
    if (!step->capacity)
        return true;
    if (!berth->slot && !(berth->slot = clz_program_new_slot(program, fault)))
        return false;

    struct clz_cl_error error;
    berth->input = clz_slot_reserve(berth->slot, step->level, step->capacity, &error);
    berth->level = step->level;
    if (berth->input)
        return true;
    clz_slot_free(berth->slot);
    berth->slot = NULL;
    return clz_fault_from_call(fault, error.call, error.code);
}

static bool restock(unsigned device, const struct clz_restock *step, struct clz_fault *fault)
{
    struct clz_station *station = &clz_fleet.stations[device];
    struct clz_berth *berth = step->berth;

    berth->state = CLZ_BERTH_KEPT;
    berth->device = device;
    berth->recalled = false;
    pthread_mutex_unlock(&clz_fleet.lock);
    const bool done = refit(station->program, step, fault);
    pthread_mutex_lock(&clz_fleet.lock);

    if (step->discard || !berth->slot) {
        memset(berth->capacity, 0, sizeof berth->capacity);
        berth->device_bytes = berth->host_bytes = 0;
    }
    berth->state = berth->slot ? CLZ_BERTH_IDLE : CLZ_BERTH_EMPTY;
    if (berth->slot) {
        struct clz_footprint footprint = clz_stock_footprint(step->level, step->capacity);
        footprint.device_bytes = clz_slot_device_bytes(berth->slot);
        berth->capacity[step->level] = step->capacity;
        berth->device_bytes = footprint.device_bytes;
        berth->host_bytes = MAX(
            berth->host_bytes, clz_policy_host_bytes(&clz_devices_at(device)->hardware, footprint));
    }
    if (done || !clz_fleet_slots(device, step->level))
        return done;

    /* Something else has the rest of the memory. Work on with the slots that there are. */
    uint64_t held_bytes = 0;
    for (size_t i = 0; i < CLZ_BERTHS; i++)
        held_bytes += station->berths[i].device_bytes;
    station->device_budget = MIN(station->device_budget, held_bytes);
    return true;
}

static bool run_job(unsigned device, const struct job *job, struct clz_fault *fault)
{
    if (job->kind == BUILD)
        return build(device, fault);
    return job->kind == TEST ? test(device, job, fault) : restock(device, &job->step, fault);
}

static void *sign_off(struct clz_keeper *keeper)
{
    keeper->state = CLZ_KEEPER_ENDED;
    clz_fleet_grant();
    pthread_mutex_unlock(&clz_fleet.lock);
    return NULL;
}

static void *keep(void *argument)
{
    struct clz_station *station = argument;
    const unsigned device = (unsigned)(station - clz_fleet.stations);
    struct job job;

    pthread_mutex_lock(&clz_fleet.lock);
    while (next_job(device, &job)) {
        struct clz_fault fault;
        if (!run_job(device, &job, &fault))
            clz_fleet_fault(device, &fault);
        clz_fleet_grant();
    }
    return sign_off(&station->keeper);
}

static void *scout(void *argument)
{
    clz_devices_count();
    pthread_mutex_lock(&clz_fleet.lock);
    return sign_off(argument);
}

/* A keeper that has signed off needs the lock no more, so it can be joined under it. */
static void reap(struct clz_keeper *keeper)
{
    if (keeper->state == CLZ_KEEPER_ENDED) {
        pthread_join(keeper->thread, NULL);
        keeper->state = CLZ_KEEPER_NONE;
    }
}

static bool start(struct clz_keeper *keeper, void *(*run)(void *), void *argument)
{
    reap(keeper);
    if (keeper->state == CLZ_KEEPER_NONE && clz_guest_thread(&keeper->thread, run, argument))
        keeper->state = CLZ_KEEPER_RUNNING;
    return keeper->state == CLZ_KEEPER_RUNNING;
}

bool clz_keeper_scout(void)
{
    return start(&clz_fleet.scout, scout, &clz_fleet.scout);
}

void clz_keeper_wake(unsigned device)
{
    struct clz_station *station = &clz_fleet.stations[device];
    struct job job;
    if (station->keeper.state == CLZ_KEEPER_RUNNING || !next_job(device, &job) ||
        start(&station->keeper, keep, station))
        return;
    struct clz_fault fault;
    clz_fault_set(&fault, CLZ_FAULT_MEMORY, "no thread could be started for it");
    clz_fleet_fault(device, &fault);
}

bool clz_keepers_busy(void)
{
    bool busy = clz_fleet.scout.state == CLZ_KEEPER_RUNNING;
    for (uint64_t set = clz_fleet.started; set;) {
        const struct clz_station *station = &clz_fleet.stations[clz_take_bit(&set)];
        busy |= station->keeper.state == CLZ_KEEPER_RUNNING && !station->hung;
    }
    return busy;
}

void clz_keepers_join(void)
{
    while (clz_keepers_busy())
        pthread_cond_wait(&clz_fleet.changed, &clz_fleet.lock);
    reap(&clz_fleet.scout);
    for (uint64_t set = clz_fleet.started; set;)
        reap(&clz_fleet.stations[clz_take_bit(&set)].keeper);
}

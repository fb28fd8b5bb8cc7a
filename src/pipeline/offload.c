/* A call's dealings with the fleet of devices: joining it, borrowing slots, reporting faults. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "opencl/guest.h"
#include "pipeline/offload_state.h"

#define MILLISECOND_NS 1000000

/* One for each berth, owned by its borrower. */
static struct clz_ticket tickets[CLZ_MAX_DEVICES][CLZ_BERTHS];

static void join_keepers(void *unused)
{
    (void)unused;
    if (clz_guest_forked())
        return;
    pthread_mutex_lock(&clz_fleet.lock);
    clz_keepers_join();
    pthread_mutex_unlock(&clz_fleet.lock);
}

struct clz_offload *clz_offload_new(void)
{
    return calloc(1, sizeof(struct clz_offload));
}

void clz_offload_free(struct clz_offload *offload)
{
    if (offload && offload->ever_joined)
        join_keepers(NULL);
    free(offload);
}

static void join_fleet(struct clz_offload *offload)
{
    const struct clz_offload_call *call = &offload->call;
    offload->client = (struct clz_client){
        .level = call->level,
        .batch_bytes = call->batch_bytes,
        .host_budget = call->pinned_bytes,
        .timeout_ns = MIN(call->timeout_ms, UINT64_MAX / MILLISECOND_NS) * MILLISECOND_NS,
    };
    pthread_mutex_init(&offload->log_lock, NULL);
    offload->joined = offload->ever_joined = true;
    pthread_mutex_lock(&clz_fleet.lock);
    clz_fleet_join(&offload->client);
    pthread_mutex_unlock(&clz_fleet.lock);
}

static void leave_fleet(struct clz_offload *offload)
{
    pthread_mutex_lock(&clz_fleet.lock);
    clz_fleet_leave(&offload->client);
    const bool starting = clz_keepers_busy();
    if (!starting)
        clz_keepers_join();
    pthread_mutex_unlock(&clz_fleet.lock);
    pthread_mutex_destroy(&offload->log_lock);
    /* The context may never be freed, and a runtime does not survive exit while it starts. */
    if (starting)
        clz_guest_before_exit(join_keepers);
}

static void log_line(struct clz_offload *offload, clzip_severity severity, const char *message)
{
    if (!offload->call.log || !message[0])
        return;
    pthread_mutex_lock(&offload->log_lock);
    offload->call.log(offload->call.user, severity, message);
    pthread_mutex_unlock(&offload->log_lock);
}

static void log_trouble(struct clz_offload *offload, const char *message)
{
    log_line(offload, offload->call.choice.kind == CLZ_DEVICE_AUTO ? CLZIP_NOTE : CLZIP_WARNING,
             message);
}

void clz_offload_report_faults(struct clz_offload *offload)
{
    struct clz_client *client = &offload->client;
    pthread_mutex_lock(&clz_fleet.lock);
    while (client->failed) {
        char message[CLZ_MESSAGE_BYTES];
        const unsigned device = clz_take_bit(&client->failed);
        snprintf(message, sizeof message, "device %u (%s): %s; %s", device,
                 clz_devices_at(device)->name, clz_fleet.stations[device].fault.text,
                 client->active ? "going on without it" : "going on with the CPU");
        pthread_mutex_unlock(&clz_fleet.lock);
        log_trouble(offload, message);
        pthread_mutex_lock(&clz_fleet.lock);
    }
    pthread_mutex_unlock(&clz_fleet.lock);
}

static void explain_no_gpu(char *error, size_t error_size)
{
    for (size_t i = 0; i < clz_devices_count(); i++) {
        const clzip_device_info *info = clzip_device(i);
        if (strcmp(info->kind, "GPU") == 0) {
            snprintf(error, error_size, "no usable GPU: device %zu (%s): %s", i, info->name,
                     info->why_not_auto);
            return;
        }
    }
    const char *advice = clzip_device_advice();
    const char *sentence_end = strstr(advice, ". ");
    const size_t length =
        MIN(strcspn(advice, "\n"), sentence_end ? (size_t)(sentence_end - advice) + 1 : SIZE_MAX);
    snprintf(error, error_size, "no GPU was found%s%.*s", length ? ". " : "", (int)length, advice);
}

/* The devices that "gpu" or a list stands for, or none, with the reason in `error`. */
static uint64_t resolve(struct clz_device_choice choice, char *error, size_t error_size)
{
    const size_t count = clz_devices_count();
    if (choice.kind == CLZ_DEVICE_GPU) {
        if (!clz_devices_eligible())
            explain_no_gpu(error, error_size);
        return clz_devices_eligible();
    }
    for (uint64_t set = choice.indices; set;) {
        const unsigned device = clz_take_bit(&set);
        if (device >= count) {
            snprintf(error, error_size, "there is no device %u: OpenCL lists %zu device%s", device,
                     count, count == 1 ? "" : "s");
            return 0;
        }
        if (clz_devices_at(device)->why_unusable) {
            snprintf(error, error_size, "device %u (%s) is unusable: %s", device,
                     clz_devices_at(device)->name, clz_devices_at(device)->why_unusable);
            return 0;
        }
    }
    return choice.indices;
}

static bool is_starting(const struct clz_client *client)
{
    for (uint64_t set = client->engaged; set;)
        if (!(clz_fleet.stations[clz_take_bit(&set)].tested_levels >> client->level & 1))
            return true;
    return false;
}

/*
 * A device that has never worked is an error: any of a list, or all of "gpu". One that fails later
 * is only a warning, in this call and the next ones, so that a run over many files still ends.
 */
static clzip_status start_devices(struct clz_offload *offload, uint64_t devices, char *error,
                                  size_t error_size)
{
    struct clz_client *client = &offload->client;
    clzip_status status = CLZIP_OK;

    pthread_mutex_lock(&clz_fleet.lock);
    for (uint64_t set = devices; set;)
        clz_fleet_engage(client, clz_take_bit(&set));
    while (is_starting(client))
        pthread_cond_wait(&clz_fleet.changed, &clz_fleet.lock);
    client->active = client->engaged;

    uint64_t unusable = 0;
    for (uint64_t set = client->failed; set;) {
        const unsigned device = clz_take_bit(&set);
        unusable |= clz_fleet.stations[device].tested_levels ? 0 : clz_bit(device);
    }
    if (offload->call.choice.kind == CLZ_DEVICE_GPU ? unusable == devices : unusable != 0) {
        const unsigned device = clz_take_bit(&unusable);
        const struct clz_fault *fault = &clz_fleet.stations[device].fault;
        snprintf(error, error_size, "device %u (%s) is unusable: %s", device,
                 clz_devices_at(device)->name, fault->text);
        status = fault->kind == CLZ_FAULT_MEMORY ? CLZIP_ERROR_MEMORY : CLZIP_ERROR_NO_DEVICE;
    }
    pthread_mutex_unlock(&clz_fleet.lock);
    return status;
}

clzip_status clz_offload_begin(struct clz_offload *offload, const struct clz_offload_call *call,
                               char *error, size_t error_size)
{
    const enum clz_device_kind kind = call->choice.kind;
    offload->call = *call;
    offload->cpu_only = kind == CLZ_DEVICE_CPU || call->level == 0;
    offload->joined = offload->driver.started = false;
    if (kind == CLZ_DEVICE_CPU || kind == CLZ_DEVICE_AUTO)
        return CLZIP_OK;

    if (!clz_guest_claim()) {
        offload->cpu_only = true;
        if (call->log)
            call->log(call->user, CLZIP_WARNING,
                      "OpenCL was loaded before this process was forked; going on with the CPU");
        return CLZIP_OK;
    }
    const uint64_t devices = resolve(call->choice, error, error_size);
    if (!devices)
        return CLZIP_ERROR_NO_DEVICE;
    if (offload->cpu_only)
        return CLZIP_OK;

    join_fleet(offload);
    const clzip_status status = start_devices(offload, devices, error, error_size);
    if (status == CLZIP_OK) {
        clz_offload_report_faults(offload);
    } else {
        leave_fleet(offload);
        offload->joined = false;
    }
    return status;
}

void clz_offload_end(struct clz_offload *offload)
{
    if (offload->joined && !clz_guest_forked()) {
        clz_driver_stop(&offload->driver);
        clz_offload_report_faults(offload);
        leave_fleet(offload);
    }
    offload->joined = false;
    if (offload->call.choice.kind == CLZ_DEVICE_AUTO)
        clz_auto_end_call(offload);
}

size_t clz_offload_plan(struct clz_offload *offload, const struct clz_workload *work)
{
    struct clz_client *client = &offload->client;
    const enum clz_device_kind kind = offload->call.choice.kind;
    offload->starting = false;
    if (offload->cpu_only || (kind == CLZ_DEVICE_AUTO && !clz_auto_considers(offload, work)))
        return 0;
    if (!offload->joined)
        join_fleet(offload);

    char note[CLZ_MESSAGE_BYTES];
    note[0] = '\0';
    pthread_mutex_lock(&clz_fleet.lock);
    client->call_bytes = MAX(clz_policy_call_bytes(work), 1);
    client->later_bytes = work->expected_bytes;
    for (uint64_t set = client->engaged; set;)
        clz_keeper_wake(clz_take_bit(&set));
    if (kind == CLZ_DEVICE_AUTO)
        clz_auto_steer(offload, note);
    else if (kind == CLZ_DEVICE_GPU)
        clz_auto_shed_laggard(client, note);
    const size_t capacity = clz_fleet_plan(client);
    const bool failed = client->failed != 0;
    offload->starting = !capacity && !failed && !offload->cpu_only &&
                        (client->engaged || offload->automatic.committed);
    pthread_mutex_unlock(&clz_fleet.lock);

    log_line(offload, CLZIP_NOTE, note);
    if (failed)
        clz_offload_report_faults(offload);
    return capacity;
}

unsigned clz_offload_spare_cores(const struct clz_offload *offload)
{
    return offload->starting ? clz_policy_spare_cores(offload->call.threads) : 0;
}

struct clz_ticket *clz_offload_acquire(struct clz_offload *offload, size_t weight)
{
    if (offload->cpu_only || !offload->joined)
        return NULL;
    if (!clz_driver_start(&offload->driver)) {
        offload->cpu_only = true;
        log_trouble(offload, "no thread could be started for the device; going on with the CPU");
        return NULL;
    }
    struct clz_berth *berth = clz_fleet_borrow(&offload->client, weight);
    if (!berth) {
        clz_offload_report_faults(offload);
        return NULL;
    }
    struct clz_ticket *ticket =
        &tickets[berth->device][berth - clz_fleet.stations[berth->device].berths];
    *ticket = (struct clz_ticket){.offload = offload,
                                  .voyage = {.client = &offload->client, .berth = berth}};
    return ticket;
}

uint8_t *clz_ticket_input(const struct clz_ticket *ticket)
{
    return ticket->voyage.berth->input;
}

struct clz_parse clz_ticket_parse(const struct clz_ticket *ticket, size_t chunk)
{
    return clz_voyage_parse(&ticket->voyage, chunk);
}

void clz_ticket_report_bad(struct clz_ticket *ticket)
{
    struct clz_fault fault;
    clz_fault_set(&fault, CLZ_FAULT_UNFIT, "it gave a wrong result");
    pthread_mutex_lock(&clz_fleet.lock);
    clz_fleet_fault(ticket->voyage.berth->device, &fault);
    pthread_mutex_unlock(&clz_fleet.lock);
    clz_offload_report_faults(ticket->offload);
}

const char *clz_ticket_device(const struct clz_ticket *ticket)
{
    return clz_devices_at(ticket->voyage.berth->device)->name;
}

void clz_ticket_release(struct clz_ticket *ticket)
{
    clz_fleet_return(ticket->voyage.berth);
}

/* The device layer of a build with -Dopencl=disabled: there are no devices, and so no tickets. */
#include <stdio.h>
#include <stdlib.h>

#include "pipeline/offload.h"

#define REASON "this clzip was built without OpenCL"

struct clz_offload {
    char unused;
};

const clzip_device_info *clzip_device(size_t index)
{
    (void)index;
    return NULL;
}

const char *clzip_device_advice(void)
{
    return REASON "; to use a GPU, rebuild it with -Dopencl=enabled\n";
}

struct clz_offload *clz_offload_new(void)
{
    return malloc(sizeof(struct clz_offload));
}

void clz_offload_free(struct clz_offload *offload)
{
    free(offload);
}

clzip_status clz_offload_begin(struct clz_offload *offload, const struct clz_offload_call *call,
                               char *error, size_t error_size)
{
    (void)offload;
    if (call->choice.kind == CLZ_DEVICE_AUTO || call->choice.kind == CLZ_DEVICE_CPU)
        return CLZIP_OK;
    snprintf(error, error_size, "no device: " REASON);
    return CLZIP_ERROR_NO_DEVICE;
}

void clz_offload_end(struct clz_offload *offload)
{
    (void)offload;
}

size_t clz_offload_plan(struct clz_offload *offload, const struct clz_workload *work)
{
    (void)offload, (void)work;
    return 0;
}

unsigned clz_offload_spare_cores(const struct clz_offload *offload)
{
    (void)offload;
    return 0;
}

struct clz_ticket *clz_offload_acquire(struct clz_offload *offload, size_t weight)
{
    (void)offload, (void)weight;
    return NULL;
}

/* No caller can hold a ticket, so the rest are here for the linker alone. */

uint8_t *clz_ticket_input(const struct clz_ticket *ticket)
{
    (void)ticket;
    __builtin_unreachable();
}

void clz_ticket_submit(struct clz_ticket *ticket, const struct clz_span *chunks, size_t count,
                       clz_batch_done_fn done, void *user)
{
    (void)ticket, (void)chunks, (void)count, (void)done, (void)user;
    __builtin_unreachable();
}

struct clz_parse clz_ticket_parse(const struct clz_ticket *ticket, size_t chunk)
{
    (void)ticket, (void)chunk;
    __builtin_unreachable();
}

void clz_ticket_report_bad(struct clz_ticket *ticket)
{
    (void)ticket;
    __builtin_unreachable();
}

const char *clz_ticket_device(const struct clz_ticket *ticket)
{
    (void)ticket;
    __builtin_unreachable();
}

void clz_ticket_release(struct clz_ticket *ticket)
{
    (void)ticket;
    __builtin_unreachable();
}

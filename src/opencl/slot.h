/*
 * A slot carries one batch at a time through a device: it has kernels, device buffers, pinned
 * staging buffers and usually a queue of its own. One thread at a time may use it, but any number
 * may call clz_slot_parse. Only clz_slot_reserve and clz_slot_free wait for the device.
 */
#ifndef CLZ_OPENCL_SLOT_H
#define CLZ_OPENCL_SLOT_H

#include <CL/cl.h>
#include <stdbool.h>

#include "opencl/batch.h"

/* The OpenCL call that failed, and its error. */
struct clz_cl_error {
    const char *call;
    cl_int code;
};

/* What the kernels are built for. */
struct clz_kernel_config {
    size_t local_bytes; /* 32 KiB or more */
    size_t group_size;  /* the device's largest work-group, 256 or more */
    bool nvidia;
};

/* All of cl/, embedded at build time. */
extern const char clz_kernel_source[];

void clz_kernel_options(struct clz_kernel_config config, char *options, size_t size);

struct clz_slot;

cl_command_queue clz_queue_new(cl_context context, cl_device_id device, struct clz_cl_error *error);

/*
 * Makes a queue unless given a `shared_queue`. Fails with CL_OUT_OF_RESOURCES if a kernel's
 * work-group or local memory exceeds its limits.
 */
struct clz_slot *clz_slot_new(cl_context context, cl_device_id device, cl_program program,
                              struct clz_kernel_config config, cl_command_queue shared_queue,
                              struct clz_cl_error *error);

/* Not for a slot whose batch failed or never completed: the device may still write to it. */
void clz_slot_free(struct clz_slot *slot);

struct clz_slot_needs {
    size_t device_bytes;
    size_t largest_buffer_bytes;
    size_t pinned_bytes; /* at most; about two thirds of it on ordinary data */
};

/* What clz_slot_reserve takes. It grows in step with the capacity. */
struct clz_slot_needs clz_slot_needs(int level, size_t capacity);

/* The capacity past which a large GPU gains nothing. */
size_t clz_slot_best_capacity(int level);

/* Device memory that the slot holds now. */
size_t clz_slot_device_bytes(const struct clz_slot *slot);

/*
 * Makes room for a batch at level 1 to 12, keeping buffers that are large enough. Returns the
 * pinned buffer of `capacity` bytes that the caller fills, or NULL. The device only reads it.
 */
uint8_t *clz_slot_reserve(struct clz_slot *slot, int level, size_t capacity,
                          struct clz_cl_error *error);

/*
 * Starts a batch, of one chunk or more in buffer order, that fits what was last reserved. Its
 * search waits for that of `leader`, if given: a running slot of the same device and thread.
 */
bool clz_slot_submit(struct clz_slot *slot, const struct clz_span *chunks, size_t count,
                     const struct clz_slot *leader, struct clz_cl_error *error);

/* Moves the batch on; call it until it is no longer running. Sets `times` when it is done. */
enum clz_batch_state clz_slot_poll(struct clz_slot *slot, struct clz_batch_times *times,
                                   struct clz_cl_error *error);

/*
 * A finished chunk's result, valid until the next reserve or submit. It lies within the staging
 * buffers whatever the device wrote, but its content is unchecked: clz_encode checks it.
 */
struct clz_parse clz_slot_parse(const struct clz_slot *slot, size_t chunk);

#endif

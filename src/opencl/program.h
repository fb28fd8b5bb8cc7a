/* A device's context and its built kernels. */
#ifndef CLZ_OPENCL_PROGRAM_H
#define CLZ_OPENCL_PROGRAM_H

#include "opencl/devices.h"
#include "opencl/fault.h"

struct clz_program;
struct clz_slot;

/* Takes a good part of a second. The result is kept for the life of the process. */
struct clz_program *clz_program_new(const struct clz_device *device, struct clz_fault *fault);

struct clz_slot *clz_program_new_slot(const struct clz_program *program, struct clz_fault *fault);

#endif

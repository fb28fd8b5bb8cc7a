/* What went wrong on a device, in words for the user, and how much it matters. */
#ifndef CLZ_OPENCL_FAULT_H
#define CLZ_OPENCL_FAULT_H

#include <stdbool.h>

enum clz_fault_kind {
    CLZ_FAULT_MEMORY, /* the host ran out of memory or threads; the device is not to blame */
    CLZ_FAULT_CALL,   /* an OpenCL call failed, which may pass */
    CLZ_FAULT_UNFIT,  /* the device cannot build the kernels, or computes wrongly */
    CLZ_FAULT_HUNG,   /* a batch never completed; nothing may wait for the device again */
};

struct clz_fault {
    enum clz_fault_kind kind;
    char text[240];
};

/* Both fill in `fault` and return false. */
bool clz_fault_set(struct clz_fault *fault, enum clz_fault_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool clz_fault_from_call(struct clz_fault *fault, const char *call, int code);

#endif

/* Every device of every platform, listed once for the life of the process. */
#ifndef CLZ_OPENCL_DEVICES_H
#define CLZ_OPENCL_DEVICES_H

#include "pipeline/policy.h"

enum { CLZ_NAME_BYTES = 256 };

/* Constant once listed. The handles are a cl_platform_id and a cl_device_id. */
struct clz_device {
    clzip_device_info info;
    void *platform_id, *id;
    const char *why_unusable; /* NULL if it can run the kernels */
    struct clz_hardware hardware;
    uint64_t local_bytes;
    size_t group_size;
    bool nvidia;
    uint64_t strength; /* a guess, good only for choosing which device to try first */
    char platform[CLZ_NAME_BYTES], name[CLZ_NAME_BYTES], driver[CLZ_NAME_BYTES];
    char versions[2][CLZ_NAME_BYTES]; /* the platform's and the device's */
    char query_failure[CLZ_NAME_BYTES];
};

/* Lists the devices if that has not been done, and counts them. */
size_t clz_devices_count(void);

/* Whether the list is complete, so that clz_devices_count returns at once. */
bool clz_devices_listed(void);

/* For an index below the count. */
const struct clz_device *clz_devices_at(size_t index);

/* Bit i is set if "auto" and "gpu" may use device i. For a complete list. */
uint64_t clz_devices_eligible(void);

#endif

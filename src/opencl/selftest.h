/* Catches a device or a compiler that computes wrongly, before it sees any of the user's data. */
#ifndef CLZ_OPENCL_SELFTEST_H
#define CLZ_OPENCL_SELFTEST_H

#include <stdint.h>

#include "opencl/fault.h"

struct clz_slot;

/* Runs one tiny batch and compares it with the C engine. After a failure the slot must not be used
 * or freed. */
bool clz_self_test(struct clz_slot *slot, int level, uint64_t timeout_ns, struct clz_fault *fault);

#endif

/* Forces the order in which a group's work-items run between barriers, to bring races out. */
#ifndef CLZIP_TESTS_DISORDER_H
#define CLZIP_TESTS_DISORDER_H

#include <stdbool.h>

enum item_order { ITEMS_UNFORCED, ITEMS_RISING, ITEMS_FALLING };

/* OpenCL C to put before the kernels. It is empty if the device keeps that order anyway. */
const char *disorder_prelude(enum item_order order, bool on_gpu);

#endif

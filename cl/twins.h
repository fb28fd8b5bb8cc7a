/* What lets one text compile as C11 and as OpenCL C 1.2. */
#ifndef CLZ_TWINS_H
#define CLZ_TWINS_H

#ifdef __OPENCL_VERSION__
#define CLZ_RULE static inline
#define CLZ_GLOBAL global
#define CLZ_LOCAL local
#define CLZ_CONSTANT constant
#define CLZ_TOP_BIT(x) (31 - clz((uint)(x)))
#else
#include <stdbool.h>

#include "cl/types.h"
#define CLZ_RULE static inline __attribute__((always_inline))
#define CLZ_GLOBAL
#define CLZ_LOCAL
#define CLZ_CONSTANT const
#define CLZ_TOP_BIT(x) ((uint32_t)(31 ^ __builtin_clz(x)))
#endif

CLZ_RULE uint32_t clz_min(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

CLZ_RULE uint32_t clz_max(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

#endif

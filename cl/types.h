/* Types and constants that the kernels and the host share. It is both C11 and OpenCL C 1.2. */
#ifndef CLZ_TYPES_H
#define CLZ_TYPES_H

#ifdef __OPENCL_VERSION__
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
#else
#include <stdint.h>
#endif

#define CLZ_WINDOW 32768
#define CLZ_CHUNK_BYTES 262144
#define CLZ_TILE 8192
#define CLZ_SYMBOLS 320

struct clz_block {
    uint32_t bytes;
    uint32_t tokens;
    uint32_t count[CLZ_SYMBOLS];
};

#endif

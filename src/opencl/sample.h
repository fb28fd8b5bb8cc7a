/* The input of a device's self-test. */
#ifndef CLZ_OPENCL_SAMPLE_H
#define CLZ_OPENCL_SAMPLE_H

#include "opencl/batch.h"

enum { CLZ_SAMPLE_BYTES = 2160 };

enum clz_sample_chunk {
    CLZ_SAMPLE_WORDS,
    CLZ_SAMPLE_MIXTURE,
    CLZ_SAMPLE_RECORDS,
    CLZ_SAMPLE_LIST,
    CLZ_SAMPLE_CHUNKS,
};

extern const struct clz_span clz_sample_chunks[CLZ_SAMPLE_CHUNKS];

void clz_make_sample(uint8_t sample[CLZ_SAMPLE_BYTES]);

#endif

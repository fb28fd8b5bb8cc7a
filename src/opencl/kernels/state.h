/* The inside of a slot, shared by its buffers, its launches and its life cycle. */
#ifndef CLZ_OPENCL_KERNELS_STATE_H
#define CLZ_OPENCL_KERNELS_STATE_H

#include "cl/passes.h"
#include "opencl/slot.h"

enum clz_buffer {
    CLZ_BUFFER_INPUT,
    CLZ_BUFFER_CHUNKS,
    CLZ_BUFFER_LEVEL,
    CLZ_BUFFER_PREV, /* and, once the matches are found, the tokens, and the best trial's */
    CLZ_BUFFER_MATCHES,
    CLZ_BUFFER_CHOICES, /* and, once they are spent, the gathered blocks and tokens */
    CLZ_BUFFER_PIECES,
    CLZ_BUFFER_SUMS,
    CLZ_BUFFER_BLOCKS,
    CLZ_BUFFER_EXTENTS,
    CLZ_BUFFER_PRICES,
    CLZ_BUFFER_DRAFTS,
    CLZ_BUFFER_RESULTS,
    CLZ_BUFFERS
};

enum clz_kernel {
    CLZ_KERNEL_KIND,
    CLZ_KERNEL_LINK,
    CLZ_KERNEL_MATCH_LONGEST,
    CLZ_KERNEL_MATCH_SEVERAL,
    CLZ_KERNEL_PARSE,
    CLZ_KERNEL_PATH,
    CLZ_KERNEL_GATHER,
    CLZ_KERNELS
};

struct clz_pinned {
    struct clz_pages *pages;
    cl_mem buffer;
    uint8_t *host;
    size_t bytes;
};

/* A queued command, and the sum in clz_slot.times that its duration goes to. */
struct clz_command {
    cl_event event;
    uint64_t *sum_ns;
    uint32_t unwatched; /* launches without events that went just before it */
};

enum { CLZ_MOST_COMMANDS = 16 };

struct clz_slot {
    cl_context context;
    cl_command_queue queue;
    struct clz_kernel_config config;
    cl_kernel kernels[CLZ_KERNELS];
    cl_mem buffers[CLZ_BUFFERS];
    size_t buffer_bytes[CLZ_BUFFERS];
    struct clz_pinned input; /* the data, then `chunks` and `results` */
    struct clz_pinned output;
    int level_on_device;

    /* What was last reserved. */
    int level;
    size_t capacity;
    struct clz_chunk *chunks;
    struct clz_result *results;

    /* The batch. */
    uint32_t chunk_count;
    uint32_t longest_chunk;
    uint32_t input_bytes;
    uint32_t launched;   /* a bit for each kernel */
    uint32_t passes;     /* queued so far */
    size_t output_words; /* once the results are in */
    bool fetching;       /* whether the last command reads the output, not the results */
    struct clz_command commands[CLZ_MOST_COMMANDS];
    size_t command_count;
    size_t search;      /* the command that finds the matches */
    uint32_t unwatched; /* launches queued since the last event */
    size_t retired;
    uint64_t retired_end_ns; /* on the device's clock */
    struct clz_batch_times times;
};

static inline bool clz_call_ok(cl_int code, const char *call, struct clz_cl_error *error)
{
    if (code != CL_SUCCESS)
        *error = (struct clz_cl_error){call, code};
    return code == CL_SUCCESS;
}

/* pinned.c. Both let go of what `pinned` held, which no transfer may still be using. */
bool clz_pin(const struct clz_slot *slot, struct clz_pinned *pinned, size_t bytes,
             struct clz_cl_error *error);
void clz_unpin(const struct clz_slot *slot, struct clz_pinned *pinned);

/* buffers.c */
size_t clz_most_output_bytes(size_t capacity);
/* Pinning is slow, so a buffer that must grow grows to `ample_bytes`. */
bool clz_reserve_output(struct clz_slot *slot, size_t needed_bytes, size_t ample_bytes,
                        struct clz_cl_error *error);
void clz_release_buffers(struct clz_slot *slot);

/* launch.c */
bool clz_create_kernels(struct clz_slot *slot, cl_device_id device, cl_program program,
                        struct clz_cl_error *error);
/* Queues the uploads, the kernels as far as the usual passes, and the read of the results. */
bool clz_queue_batch(struct clz_slot *slot, const struct clz_slot *leader,
                     struct clz_cl_error *error);
/* Queues this many more passes, and the read of the results after them. */
bool clz_queue_passes(struct clz_slot *slot, uint32_t passes, struct clz_cl_error *error);
bool clz_queue_output_read(struct clz_slot *slot, struct clz_cl_error *error);

#endif

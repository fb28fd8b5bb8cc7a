/* The kernels' build options and arguments, and the order in which a batch runs through them. */
#include <stdio.h>

#include "lz77/levels.h"
#include "opencl/kernels/state.h"

/* An argument is a buffer or one of these; VALUE is the one that the launch gives. */
enum { CAPACITY = CLZ_BUFFERS, VALUE, END };

#define B(name) CLZ_BUFFER_##name
static const struct {
    const char *name;
    int arguments[15];
} signatures[CLZ_KERNELS] = {
    [CLZ_KERNEL_KIND] = {"choose_kind", {B(INPUT), B(CHUNKS), B(LEVEL), END}},
    [CLZ_KERNEL_LINK] = {"link_chains", {B(INPUT), B(CHUNKS), B(PREV), CAPACITY, END}},
    [CLZ_KERNEL_MATCH_LONGEST] = {"match_longest",
                                  {B(INPUT), B(CHUNKS), B(PREV), CAPACITY, B(CHOICES), END}},
    [CLZ_KERNEL_MATCH_SEVERAL] = {"match_several",
                                  {B(INPUT), B(CHUNKS), B(PREV), CAPACITY, B(CHOICES), B(MATCHES),
                                   END}},
    [CLZ_KERNEL_PARSE] = {"parse",
                          {B(INPUT), B(CHUNKS), B(LEVEL), B(CHOICES), B(PREV), CAPACITY, B(PIECES),
                           B(SUMS), B(BLOCKS), B(EXTENTS), B(RESULTS), B(DRAFTS), B(PRICES), VALUE,
                           END}},
    [CLZ_KERNEL_PATH] = {"path",
                         {B(INPUT), B(CHUNKS), B(MATCHES), B(PRICES), B(CHOICES), B(LEVEL), VALUE,
                          END}},
    [CLZ_KERNEL_GATHER] = {"gather",
                           {B(CHUNKS), B(BLOCKS), B(EXTENTS), B(PREV), B(RESULTS), B(CHOICES),
                            END}},
};

/* Larger groups share one staged window among more items. */
static size_t match_group(struct clz_kernel_config config)
{
    return config.nvidia && config.group_size >= 512 ? 512 : CLZ_GROUP;
}

static size_t group_size(struct clz_kernel_config config, enum clz_kernel kernel)
{
    if (kernel == CLZ_KERNEL_MATCH_LONGEST || kernel == CLZ_KERNEL_MATCH_SEVERAL)
        return match_group(config);
    return kernel == CLZ_KERNEL_PATH ? CLZ_PATH_GROUP : CLZ_GROUP;
}

void clz_kernel_options(struct clz_kernel_config config, char *options, size_t size)
{
    /* For the lean kernels: 1,536 items then share a compute unit. */
    const char *registers = config.nvidia ? " -cl-nv-maxrregcount=40" : "";
    (void)snprintf(options, size,
                   "-cl-std=CL1.2 -w -DCLZ_LOCAL_BYTES=%zu -DCLZ_MATCH_GROUP=%zu -DCLZ_NVIDIA=%d%s",
                   config.local_bytes, match_group(config), config.nvidia, registers);
}

/*
 * NVIDIA reports 256 items for every kernel. A sized one is compiled to fit its group, and a lean
 * one fits by its few registers.
 */
static bool check_limits(const struct clz_slot *slot, cl_device_id device, enum clz_kernel kernel,
                         struct clz_cl_error *error)
{
    static const char call[] = "clGetKernelWorkGroupInfo";
    size_t items = 0;
    cl_ulong local_bytes = 0;
    if (!clz_call_ok(clGetKernelWorkGroupInfo(slot->kernels[kernel], device,
                                              CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items,
                                              NULL),
                     call, error) ||
        !clz_call_ok(clGetKernelWorkGroupInfo(slot->kernels[kernel], device,
                                              CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                              &local_bytes, NULL),
                     call, error))
        return false;
    const bool fits = (slot->config.nvidia || items >= group_size(slot->config, kernel)) &&
                      local_bytes <= slot->config.local_bytes;
    return clz_call_ok(fits ? CL_SUCCESS : CL_OUT_OF_RESOURCES, call, error);
}

bool clz_create_kernels(struct clz_slot *slot, cl_device_id device, cl_program program,
                        struct clz_cl_error *error)
{
    for (enum clz_kernel kernel = 0; kernel < CLZ_KERNELS; kernel++) {
        cl_int code;
        slot->kernels[kernel] = clCreateKernel(program, signatures[kernel].name, &code);
        if (!clz_call_ok(code, "clCreateKernel", error) ||
            !check_limits(slot, device, kernel, error))
            return false;
    }
    return true;
}

/*
 * An event is half of what a launch costs the host, so a command without a sum gets none. Its time
 * goes to the sum of the next that has one.
 */
static cl_event *next_event(struct clz_slot *slot, uint64_t *sum_ns)
{
    const uint32_t unwatched = slot->unwatched;
    slot->unwatched = sum_ns ? 0 : unwatched + 1;
    if (!sum_ns)
        return NULL;
    struct clz_command *command = &slot->commands[slot->command_count++];
    *command = (struct clz_command){NULL, sum_ns, unwatched};
    return &command->event;
}

static bool upload(struct clz_slot *slot, enum clz_buffer buffer, const void *data, size_t bytes,
                   struct clz_cl_error *error)
{
    return !bytes || clz_call_ok(clEnqueueWriteBuffer(slot->queue, slot->buffers[buffer], CL_FALSE,
                                                      0, bytes, data, 0, NULL,
                                                      next_event(slot, &slot->times.upload_ns)),
                                 "clEnqueueWriteBuffer", error);
}

static bool download(struct clz_slot *slot, enum clz_buffer buffer, void *data, size_t bytes,
                     struct clz_cl_error *error)
{
    return clz_call_ok(clEnqueueReadBuffer(slot->queue, slot->buffers[buffer], CL_FALSE, 0, bytes,
                                           data, 0, NULL,
                                           next_event(slot, &slot->times.download_ns)),
                       "clEnqueueReadBuffer", error) &&
           clz_call_ok(clFlush(slot->queue), "clFlush", error);
}

/* Work-groups for each chunk: enough for the longest. */
static size_t groups_per_chunk(const struct clz_slot *slot, enum clz_kernel kernel)
{
    const size_t last = slot->longest_chunk ? slot->longest_chunk - 1 : 0;
    switch (kernel) {
    case CLZ_KERNEL_LINK:
        return (size_t)clz_level(slot->level)->keys * CLZ_LINK_PARTS(slot->config.local_bytes);
    case CLZ_KERNEL_MATCH_LONGEST:
    case CLZ_KERNEL_MATCH_SEVERAL:
        return last / CLZ_TILE + 1;
    case CLZ_KERNEL_PATH:
        return last / CLZ_SEGMENT / CLZ_PATH_GROUP + 1;
    default:
        return 1;
    }
}

static bool launch(struct clz_slot *slot, enum clz_kernel kernel, cl_uint own_value,
                   uint64_t *sum_ns, struct clz_cl_error *error)
{
    const int *arguments = signatures[kernel].arguments;
    const bool launched = slot->launched >> kernel & 1; /* then it still has its buffers */
    slot->launched |= 1U << kernel;
    for (cl_uint i = 0; arguments[i] != END; i++) {
        if (launched && arguments[i] != VALUE)
            continue;
        const cl_uint value = arguments[i] == VALUE ? own_value : (cl_uint)slot->capacity;
        const cl_int code = arguments[i] < CLZ_BUFFERS
                                ? clSetKernelArg(slot->kernels[kernel], i, sizeof(cl_mem),
                                                 (const void *)&slot->buffers[arguments[i]])
                                : clSetKernelArg(slot->kernels[kernel], i, sizeof value, &value);
        if (!clz_call_ok(code, "clSetKernelArg", error))
            return false;
    }
    const size_t local[2] = {group_size(slot->config, kernel), 1};
    const size_t global[2] = {local[0] * groups_per_chunk(slot, kernel), slot->chunk_count};
    return clz_call_ok(clEnqueueNDRangeKernel(slot->queue, slot->kernels[kernel], 2, NULL, global,
                                              local, 0, NULL, next_event(slot, sum_ns)),
                       "clEnqueueNDRangeKernel", error);
}

/*
 * Passes need no events: a parse that fails leaves a pass uncounted, and a path leaves older
 * choices, which are still valid.
 */
bool clz_queue_passes(struct clz_slot *slot, uint32_t passes, struct clz_cl_error *error)
{
    for (; passes; passes--, slot->passes++)
        if (!launch(slot, CLZ_KERNEL_PATH, slot->passes, NULL, error) ||
            !launch(slot, CLZ_KERNEL_PARSE, slot->passes, NULL, error))
            return false;
    return launch(slot, CLZ_KERNEL_GATHER, 0, &slot->times.parse_ns, error) &&
           download(slot, CLZ_BUFFER_RESULTS, slot->results,
                    slot->chunk_count * sizeof *slot->results, error);
}

/* OpenCL wants the leader's queue flushed, which its read of the results has done. */
static bool follow(struct clz_slot *slot, const struct clz_slot *leader, struct clz_cl_error *error)
{
    if (!leader || leader->retired > leader->search)
        return true;
    const cl_event *searched = &leader->commands[leader->search].event;
    return clz_call_ok(clEnqueueBarrierWithWaitList(slot->queue, 1, searched, NULL),
                       "clEnqueueBarrierWithWaitList", error);
}

bool clz_queue_batch(struct clz_slot *slot, const struct clz_slot *leader,
                     struct clz_cl_error *error)
{
    const struct clz_level *level = clz_level(slot->level);
    const enum clz_kernel match =
        level->passes ? CLZ_KERNEL_MATCH_SEVERAL : CLZ_KERNEL_MATCH_LONGEST;
    struct clz_batch_times *times = &slot->times;
    slot->launched = slot->passes = 0;
    const bool ok = (slot->level_on_device == slot->level ||
                     upload(slot, CLZ_BUFFER_LEVEL, level, sizeof *level, error)) &&
                    upload(slot, CLZ_BUFFER_CHUNKS, slot->chunks,
                           slot->chunk_count * sizeof *slot->chunks, error) &&
                    upload(slot, CLZ_BUFFER_INPUT, slot->input.host, slot->input_bytes, error) &&
                    launch(slot, CLZ_KERNEL_KIND, 0, NULL, error) &&
                    launch(slot, CLZ_KERNEL_LINK, 0, &times->link_ns, error) &&
                    follow(slot, leader, error) && launch(slot, match, 0, &times->match_ns, error);
    slot->search = slot->command_count - 1;
    slot->level_on_device = slot->level;
    uint64_t *lazy_ns = level->passes ? NULL : &times->parse_ns;
    return ok && launch(slot, CLZ_KERNEL_PARSE, CLZ_NO_PASS, lazy_ns, error) &&
           clz_queue_passes(slot, clz_usual_passes(level), error);
}

bool clz_queue_output_read(struct clz_slot *slot, struct clz_cl_error *error)
{
    return download(slot, CLZ_BUFFER_CHOICES, slot->output.host,
                    slot->output_words * sizeof(uint32_t), error);
}

/*
 * A slot's life, and a batch's. A batch comes back in two reads: the small table of results says
 * how much output there is, and only that much is then fetched. If it says that some chunks have
 * passes left, those are launched first, and it is read again.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "lz77/levels.h"
#include "opencl/kernels/state.h"

cl_command_queue clz_queue_new(cl_context context, cl_device_id device, struct clz_cl_error *error)
{
    cl_int code;
    cl_command_queue queue =
        clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &code);
    return clz_call_ok(code, "clCreateCommandQueue", error) ? queue : NULL;
}

struct clz_slot *clz_slot_new(cl_context context, cl_device_id device, cl_program program,
                              struct clz_kernel_config config, cl_command_queue shared_queue,
                              struct clz_cl_error *error)
{
    struct clz_slot *slot = calloc(1, sizeof *slot);
    if (!slot) {
        *error = (struct clz_cl_error){"calloc", CL_OUT_OF_HOST_MEMORY};
        return NULL;
    }
    slot->context = context;
    slot->config = config;
    if (!shared_queue)
        slot->queue = clz_queue_new(context, device, error);
    else if (clz_call_ok(clRetainCommandQueue(shared_queue), "clRetainCommandQueue", error))
        slot->queue = shared_queue;
    if (slot->queue && clz_create_kernels(slot, device, program, error))
        return slot;
    clz_slot_free(slot);
    return NULL;
}

void clz_slot_free(struct clz_slot *slot)
{
    if (!slot)
        return;
    clz_release_buffers(slot);
    for (int i = 0; i < CLZ_KERNELS; i++)
        if (slot->kernels[i])
            clReleaseKernel(slot->kernels[i]);
    if (slot->queue) {
        clFinish(slot->queue);
        clReleaseCommandQueue(slot->queue);
    }
    free(slot);
}

bool clz_slot_submit(struct clz_slot *slot, const struct clz_span *chunks, size_t count,
                     const struct clz_slot *leader, struct clz_cl_error *error)
{
    size_t work = 0;
    slot->longest_chunk = 0;
    for (size_t i = 0; i < count; i++) {
        const struct clz_span span = chunks[i];
        const size_t weight = clz_span_weight(span.length, span.history);
        if (work + weight > slot->capacity || (size_t)span.offset + span.length > slot->capacity)
            return clz_call_ok(CL_INVALID_BUFFER_SIZE, "clz_slot_submit", error);
        slot->chunks[i] = (struct clz_chunk){.offset = span.offset,
                                             .length = span.length,
                                             .history = span.history,
                                             .work = (uint32_t)work};
        work += weight;
        if (span.length > slot->longest_chunk)
            slot->longest_chunk = span.length;
    }
    slot->chunk_count = (uint32_t)count;
    slot->input_bytes = chunks[count - 1].offset + chunks[count - 1].length;
    slot->fetching = false;
    slot->command_count = slot->retired = 0;
    slot->times = (struct clz_batch_times){0};
    return clz_queue_batch(slot, leader, error);
}

/* Times only steer batch sizes, so one that the driver does not have counts as 0. */
static void note_time(struct clz_slot *slot, struct clz_command command)
{
    cl_ulong start = 0, end = 0;
    if (clGetEventProfilingInfo(command.event, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                NULL) ||
        clGetEventProfilingInfo(command.event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) ||
        end < start)
        start = end = 0;
    const bool gap = command.unwatched && slot->retired_end_ns && start > slot->retired_end_ns;
    const uint64_t unwatched_ns = gap ? start - slot->retired_end_ns : 0;
    *command.sum_ns += unwatched_ns + end - start;
    slot->retired_end_ns = end;
    /* A pass is two launches, and either may be most of it. */
    const uint64_t pass_ns = 2 * unwatched_ns / MAX(command.unwatched, 2);
    slot->times.longest_launch_ns = MAX(slot->times.longest_launch_ns, MAX(end - start, pass_ns));
}

/*
 * Retires commands in order, as far as they are complete. Each is asked, because a later command
 * may complete although an earlier one failed.
 */
static enum clz_batch_state retire_commands(struct clz_slot *slot, struct clz_cl_error *error)
{
    for (; slot->retired < slot->command_count; slot->retired++) {
        const struct clz_command command = slot->commands[slot->retired];
        cl_int status = CL_QUEUED;
        if (!clz_call_ok(clGetEventInfo(command.event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                        sizeof status, &status, NULL),
                         "clGetEventInfo", error))
            return CLZ_BATCH_FAILED;
        if (status > CL_COMPLETE)
            return CLZ_BATCH_RUNNING;
        if (!clz_call_ok(status, "a queued command", error))
            return CLZ_BATCH_FAILED;
        note_time(slot, command);
        clReleaseEvent(command.event);
    }
    return CLZ_BATCH_DONE;
}

static uint32_t most_passes_left(const struct clz_slot *slot)
{
    uint32_t most = 0;
    for (uint32_t i = 0; i < slot->chunk_count; i++)
        most = clz_max(most, slot->results[i].passes_left);
    return most;
}

/* One more round ends every plan, unless the device is at fault. */
static bool finish_plans(struct clz_slot *slot, uint32_t passes, struct clz_cl_error *error)
{
    const struct clz_level *level = clz_level(slot->level);
    const bool sound =
        slot->passes == clz_usual_passes(level) && passes <= clz_passes(level) - slot->passes;
    return clz_call_ok(sound ? CL_SUCCESS : CL_INVALID_VALUE, "the count of the passes", error) &&
           clz_queue_passes(slot, passes, error);
}

/* The results must lie end to end within the largest possible output. */
static bool measure_output(struct clz_slot *slot, struct clz_cl_error *error)
{
    uint64_t words = 0;
    bool in_order = true;
    for (uint32_t i = 0; i < slot->chunk_count; i++) {
        in_order &= slot->results[i].offset_words == words;
        words += (uint64_t)slot->results[i].blocks * CLZ_BLOCK_WORDS + slot->results[i].tokens;
    }
    slot->output_words = (size_t)words;
    const bool sound =
        in_order && words <= clz_most_output_bytes(slot->capacity) / sizeof(uint32_t);
    return clz_call_ok(sound ? CL_SUCCESS : CL_INVALID_VALUE, "the check of the results", error);
}

enum clz_batch_state clz_slot_poll(struct clz_slot *slot, struct clz_batch_times *times,
                                   struct clz_cl_error *error)
{
    const enum clz_batch_state state = retire_commands(slot, error);
    if (state != CLZ_BATCH_DONE)
        return state;
    const uint32_t passes_left = most_passes_left(slot);
    if (passes_left)
        return finish_plans(slot, passes_left, error) ? CLZ_BATCH_RUNNING : CLZ_BATCH_FAILED;
    if (!slot->fetching) {
        slot->fetching = true;
        if (!measure_output(slot, error) ||
            !clz_reserve_output(slot, slot->output_words * sizeof(uint32_t),
                                clz_most_output_bytes(slot->capacity), error))
            return CLZ_BATCH_FAILED;
        if (slot->output_words)
            return clz_queue_output_read(slot, error) ? CLZ_BATCH_RUNNING : CLZ_BATCH_FAILED;
    }
    *times = slot->times;
    return CLZ_BATCH_DONE;
}

struct clz_parse clz_slot_parse(const struct clz_slot *slot, size_t chunk)
{
    const struct clz_result result = slot->results[chunk];
    if (!slot->output_words)
        return (struct clz_parse){NULL, NULL, 0, 0};
    const uint32_t *words = (const uint32_t *)slot->output.host + result.offset_words;
    return (struct clz_parse){(const struct clz_block *)words,
                              words + (size_t)result.blocks * CLZ_BLOCK_WORDS, result.blocks,
                              result.tokens};
}

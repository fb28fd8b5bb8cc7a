/* Stands between clzip and the real OpenCL runtime. See shim.h. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "opencl/slot.h"
#include "pipeline/clock.h"
#include "shim.h"
#include "support.h"

struct shim_opencl shim;

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

static bool fails(const char *call)
{
    shim.calls++;
    if (!shim_expires(&shim.countdown))
        return false;
    shim.failed_call = call;
    return true;
}

static void *no_object(cl_int *code)
{
    if (code)
        *code = CL_OUT_OF_RESOURCES;
    return NULL;
}

/* ---- Calls that only ever fail or go through ---- */

#define STATUS_CALL(name, parameters, arguments)                                                   \
    WRAP(name);                                                                                    \
    cl_int __wrap_##name parameters                                                                \
    {                                                                                              \
        return fails(#name) ? CL_OUT_OF_RESOURCES : __real_##name arguments;                       \
    }

#define OBJECT_CALL(type, name, parameters, arguments)                                             \
    WRAP(name);                                                                                    \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return fails(#name) ? no_object(code) : __real_##name arguments;                           \
    }

#define ANSWER size_t size, void *value, size_t *needed
#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event

/* clang-format off */
STATUS_CALL(clGetProgramInfo, (cl_program p, cl_program_info what, ANSWER),
            (p, what, size, value, needed))
STATUS_CALL(clGetKernelWorkGroupInfo,
            (cl_kernel k, cl_device_id d, cl_kernel_work_group_info what, ANSWER),
            (k, d, what, size, value, needed))
STATUS_CALL(clGetEventProfilingInfo, (cl_event e, cl_profiling_info what, ANSWER),
            (e, what, size, value, needed))
STATUS_CALL(clSetKernelArg, (cl_kernel k, cl_uint i, size_t size, const void *value),
            (k, i, size, value))
STATUS_CALL(clSetMemObjectDestructorCallback,
            (cl_mem m, void (*notify)(cl_mem, void *), void *user), (m, notify, user))
STATUS_CALL(clFlush, (cl_command_queue q), (q))
STATUS_CALL(clEnqueueWriteBuffer,
            (cl_command_queue q, cl_mem m, cl_bool b, size_t at, size_t n, const void *p, EVENTS),
            (q, m, b, at, n, p, waits, wait_list, event))
STATUS_CALL(clEnqueueReadBuffer,
            (cl_command_queue q, cl_mem m, cl_bool b, size_t at, size_t n, void *p, EVENTS),
            (q, m, b, at, n, p, waits, wait_list, event))
OBJECT_CALL(cl_command_queue, clCreateCommandQueue,
            (cl_context c, cl_device_id d, cl_command_queue_properties p, cl_int *code),
            (c, d, p, code))
OBJECT_CALL(cl_kernel, clCreateKernel, (cl_program p, const char *name, cl_int *code),
            (p, name, code))
OBJECT_CALL(void *, clEnqueueMapBuffer,
            (cl_command_queue q, cl_mem m, cl_bool b, cl_map_flags f, size_t at, size_t n, EVENTS,
             cl_int *code),
            (q, m, b, f, at, n, waits, wait_list, event, code))
/* clang-format on */

/* ---- The list of devices ---- */

WRAP(clGetPlatformIDs);
WRAP(clGetPlatformInfo);
WRAP(clGetDeviceIDs);
WRAP(clGetDeviceInfo);
WRAP(access);

static char bad_platform;
static cl_device_id test_device;

static cl_platform_id find_test_device(void)
{
    const bool gpu = strcmp(support_device(), "gpu") == 0;
    unsigned long index = strtoul(support_device(), NULL, 10);
    cl_platform_id platforms[16];
    cl_uint platform_count = 0;
    __real_clGetPlatformIDs(16, platforms, &platform_count);
    for (cl_uint i = 0; i < platform_count; i++) {
        cl_device_id devices[64];
        cl_uint count = 0;
        __real_clGetDeviceIDs(platforms[i], gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL, 64,
                              devices, &count);
        if (index < count) {
            test_device = devices[index];
            return platforms[i];
        }
        index -= count;
    }
    support_fail("there is no OpenCL device %s", support_device());
}

cl_int __wrap_clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (fails("clGetPlatformIDs"))
        return CL_OUT_OF_RESOURCES;
    if (!shim.copies)
        return __real_clGetPlatformIDs(room, platforms, count);
    *count = 0;
    if (shim.bad_platform_code)
        platforms[(*count)++] = (cl_platform_id)&bad_platform;
    platforms[(*count)++] = find_test_device();
    if (shim.on_listing)
        shim.on_listing();
    return CL_SUCCESS;
}

cl_int __wrap_clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, ANSWER)
{
    if (fails("clGetPlatformInfo") || platform == (cl_platform_id)&bad_platform)
        return CL_INVALID_PLATFORM;
    return __real_clGetPlatformInfo(platform, what, size, value, needed);
}

cl_int __wrap_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count)
{
    if (fails("clGetDeviceIDs"))
        return CL_OUT_OF_RESOURCES;
    if (platform == (cl_platform_id)&bad_platform)
        return shim.bad_platform_code;
    if (!shim.copies)
        return __real_clGetDeviceIDs(platform, type, room, devices, count);
    for (cl_uint i = 0; i < shim.copies && i < room; i++)
        devices[i] = test_device;
    *count = shim.copies;
    return CL_SUCCESS;
}

cl_int __wrap_clGetDeviceInfo(cl_device_id device, cl_device_info what, ANSWER)
{
    if (fails("clGetDeviceInfo"))
        return CL_OUT_OF_RESOURCES;
    const cl_int code = __real_clGetDeviceInfo(device, what, size, value, needed);
    if (what == CL_DEVICE_TYPE && shim.type)
        memcpy(value, &shim.type, sizeof shim.type);
    if (what == CL_DEVICE_MAX_COMPUTE_UNITS && shim.units)
        memcpy(value, &shim.units, sizeof shim.units);
    if (what == shim.lie_about)
        memcpy(value, shim.lie, shim.lie_size);
    return code;
}

int __wrap_access(const char *path, int mode)
{
    if (!shim.files)
        return __real_access(path, mode);
    for (const char *const *file = shim.files; *file; file++)
        if (strcmp(*file, path) == 0)
            return 0;
    errno = ENOENT;
    return -1;
}

/* ---- Contexts and programs ---- */

WRAP(clCreateContext);
WRAP(clCreateProgramWithSource);
WRAP(clCreateProgramWithBinary);
WRAP(clBuildProgram);

static pthread_mutex_t shared_lock = PTHREAD_MUTEX_INITIALIZER;
static cl_context shared_context;
static _Atomic cl_program shared_program;
static char shared_options[1024];

cl_context __wrap_clCreateContext(const cl_context_properties *properties, cl_uint count,
                                  const cl_device_id *devices,
                                  void (*notify)(const char *, const void *, size_t, void *),
                                  void *user, cl_int *code)
{
    if (fails("clCreateContext"))
        return no_object(code);
    if (!shim.copies)
        return __real_clCreateContext(properties, count, devices, notify, user, code);
    pthread_mutex_lock(&shared_lock);
    if (!shared_context)
        shared_context = __real_clCreateContext(properties, count, devices, notify, user, code);
    clRetainContext(shared_context);
    pthread_mutex_unlock(&shared_lock);
    return shared_context;
}

cl_program __wrap_clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources,
                                            const size_t *lengths, cl_int *code)
{
    if (fails("clCreateProgramWithSource"))
        return no_object(code);
    if (shared_program && clRetainProgram(shared_program) == CL_SUCCESS)
        return shared_program;
    shim.compiles++;
    return __real_clCreateProgramWithSource(context, count, shim.source ? &shim.source : sources,
                                            lengths, code);
}

cl_program __wrap_clCreateProgramWithBinary(cl_context context, cl_uint count,
                                            const cl_device_id *devices, const size_t *sizes,
                                            const unsigned char **binaries, cl_int *statuses,
                                            cl_int *code)
{
    if (fails("clCreateProgramWithBinary") || shim.source)
        return no_object(code);
    if (shared_program && clRetainProgram(shared_program) == CL_SUCCESS)
        return shared_program;
    return __real_clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses,
                                            code);
}

cl_int __wrap_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                             const char *options, void (*notify)(cl_program, void *), void *user)
{
    if (fails("clBuildProgram"))
        return CL_OUT_OF_RESOURCES;
    if (program == shared_program)
        return strcmp(options, shared_options) == 0 ? CL_SUCCESS : CL_INVALID_BUILD_OPTIONS;
    const bool held = shim.hold_build;
    shim.building = true;
    while (shim.hold_build)
        usleep(1000);
    if (held)
        usleep(300000);
    const cl_int code = __real_clBuildProgram(program, count, devices, options, notify, user);
    if (code == CL_SUCCESS && shim.copies > 2 && clRetainProgram(program) == CL_SUCCESS) {
        snprintf(shared_options, sizeof shared_options, "%s", options);
        shared_program = program;
    }
    shim.building = false;
    return code;
}

/* ---- Buffers ---- */

WRAP(clCreateBuffer);
WRAP(clReleaseMemObject);

/* `sign` is 1 for a new buffer, and -1 for one that goes. */
static void count_buffer(cl_mem buffer, long sign)
{
    static atomic_long held_bytes[2];
    size_t size = 0;
    cl_mem_flags flags = 0;
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    const bool pinned = flags & CL_MEM_USE_HOST_PTR;
    atomic_long *most_bytes = pinned ? &shim.most_pinned_bytes : &shim.most_bytes;
    held_bytes[pinned] += sign * (long)size;
    const long now_bytes = held_bytes[pinned];
    if (now_bytes > *most_bytes)
        *most_bytes = now_bytes;
}

cl_mem __wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                             cl_int *code)
{
    if (fails("clCreateBuffer"))
        return no_object(code);
    cl_mem buffer = __real_clCreateBuffer(context, flags, size, host, code);
    if (buffer)
        count_buffer(buffer, 1);
    return buffer;
}

/* With no command left to hold a buffer, its release calls back at once, as NVIDIA's does. */
WRAP(clEnqueueUnmapMemObject);
cl_int __wrap_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *host, EVENTS)
{
    const cl_int code =
        __real_clEnqueueUnmapMemObject(queue, buffer, host, waits, wait_list, event);
    clFinish(queue);
    return code;
}

cl_int __wrap_clReleaseMemObject(cl_mem buffer)
{
    void *host = NULL;
    clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof host, (void *)&host, NULL);
    count_buffer(buffer, -1);
    const cl_int code = __real_clReleaseMemObject(buffer);
    if (host && msync(host, 1, MS_ASYNC))
        support_fail("pinned pages were unmapped before their release returned");
    return code;
}

/* ---- Batches ---- */

WRAP(clEnqueueBarrierWithWaitList);
WRAP(clEnqueueNDRangeKernel);
WRAP(clGetEventInfo);
WRAP(clz_slot_submit);
WRAP(clz_slot_poll);
WRAP(clz_slot_parse);

static bool reached(long batch)
{
    return batch && shim.batches >= batch;
}

cl_int __wrap_clGetEventInfo(cl_event event, cl_event_info what, ANSWER)
{
    const cl_int code = __real_clGetEventInfo(event, what, size, value, needed);
    if (reached(shim.hang_from))
        *(cl_int *)value = CL_RUNNING;
    if (*(cl_int *)value != CL_COMPLETE)
        return code;
    return fails("clGetEventInfo") ? CL_OUT_OF_RESOURCES : code;
}

cl_int __wrap_clEnqueueBarrierWithWaitList(cl_command_queue queue, EVENTS)
{
    if (fails("clEnqueueBarrierWithWaitList"))
        return CL_OUT_OF_RESOURCES;
    shim.waits += waits;
    return __real_clEnqueueBarrierWithWaitList(queue, waits, wait_list, event);
}

cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                     const size_t *offset, const size_t *all, const size_t *group,
                                     EVENTS)
{
    if (fails("clEnqueueNDRangeKernel"))
        return CL_OUT_OF_RESOURCES;
    char name[64] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (!event && shim.lost_kernel && strcmp(name, shim.lost_kernel) == 0 &&
        shim_expires(&shim.launches_to_loss))
        return CL_SUCCESS;
    return __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, all, group, waits,
                                         wait_list, event);
}

/* When each delayed batch is due. For one driver thread. */
static struct {
    const struct clz_slot *slot;
    uint64_t due_ns;
} delayed[64];
static uint64_t last_due_ns;

static uint64_t *due_ns(const struct clz_slot *slot)
{
    size_t i = 0;
    while (delayed[i].slot && delayed[i].slot != slot)
        i++;
    delayed[i].slot = slot;
    return &delayed[i].due_ns;
}

bool __wrap_clz_slot_submit(struct clz_slot *slot, const struct clz_span *chunks, size_t count,
                            const struct clz_slot *leader, struct clz_cl_error *error)
{
    shim.batches++;
    if (shim.delay_ms) {
        const uint64_t now_ns = clz_now_ns();
        last_due_ns = (last_due_ns > now_ns ? last_due_ns : now_ns) + shim.delay_ms * 1000000;
        *due_ns(slot) = last_due_ns;
    }
    return __real_clz_slot_submit(slot, chunks, count, leader, error);
}

enum clz_batch_state __wrap_clz_slot_poll(struct clz_slot *slot, struct clz_batch_times *times,
                                          struct clz_cl_error *error)
{
    shim.polls++;
    if (shim.delay_ms && clz_now_ns() < *due_ns(slot))
        return CLZ_BATCH_RUNNING;
    const enum clz_batch_state state = __real_clz_slot_poll(slot, times, error);
    if (state == CLZ_BATCH_DONE && shim.delay_ms)
        times->longest_launch_ns = (uint64_t)shim.delay_ms * 1000000;
    return state;
}

struct clz_parse __wrap_clz_slot_parse(const struct clz_slot *slot, size_t chunk)
{
    struct clz_parse parse = __real_clz_slot_parse(slot, chunk);
    if (reached(shim.spoil_from))
        shim.spoil(&parse);
    return parse;
}

/*
 * Builds the kernels for a device, from the cache if it can. A device's limits are only upper
 * bounds on what each compiled kernel may use, so if the kernels built for those limits turn out
 * not to fit, they are built again for the least that any supported device has.
 */
#include "opencl/program.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/cache.h"
#include "opencl/slot.h"

struct clz_program {
    const struct clz_device *device;
    cl_context context;
    cl_command_queue shared_queue; /* NULL if each slot has its own */
    cl_program program;
    struct clz_kernel_config config;
};

static const struct clz_kernel_config portable = {.local_bytes = 32768, .group_size = 256};

/* Everything that shapes the binary, or NULL if memory ran out. */
static char *cache_key(const struct clz_device *device, const char *options)
{
    char *key;
    const int length =
        asprintf(&key, "%s\n%s\n%s\n%s\n%s\n%s\n%s", device->platform, device->versions[0],
                 device->name, device->versions[1], device->driver, options, clz_kernel_source);
    return length < 0 ? NULL : key;
}

static cl_program load_cached(const struct clz_program *self, const char *key, const char *options)
{
    size_t size;
    uint8_t *binary = clz_cache_load(key, &size);
    if (!binary)
        return NULL;
    cl_device_id id = self->device->id;
    const unsigned char *binaries[] = {binary};
    cl_program program =
        clCreateProgramWithBinary(self->context, 1, &id, &size, binaries, NULL, NULL);
    free(binary);
    if (program && clBuildProgram(program, 1, &id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

static void store_cached(cl_program program, const char *key)
{
    size_t size = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) !=
            CL_SUCCESS ||
        size == 0)
        return;
    uint8_t *binaries[] = {malloc(size)};
    if (binaries[0] && clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries,
                                        (void *)binaries, NULL) == CL_SUCCESS)
        clz_cache_store(key, binaries[0], size);
    free(binaries[0]);
}

/* Says that the build failed, with the compiler's first error. */
static void explain_build(cl_program program, cl_device_id id, struct clz_fault *fault)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *line = log ? strstr(log, "error") : NULL;
    if (!line)
        line = log && log[0] ? log + strspn(log, "\n") : "the compiler gave no reason";
    while (log && log[0] && line > log && line[-1] != '\n')
        line--;
    clz_fault_set(fault, CLZ_FAULT_UNFIT, "the kernels do not build: %.*s",
                  (int)strcspn(line, "\r\n"), line);
    free(log);
}

static cl_program compile(const struct clz_program *self, const char *options,
                          struct clz_fault *fault)
{
    cl_device_id id = self->device->id;
    const char *source = clz_kernel_source;
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(self->context, 1, &source, NULL, &code);
    if (!program) {
        clz_fault_from_call(fault, "clCreateProgramWithSource", code);
        return NULL;
    }
    code = clBuildProgram(program, 1, &id, options, NULL, NULL);
    if (code == CL_SUCCESS)
        return program;
    if (code == CL_BUILD_PROGRAM_FAILURE)
        explain_build(program, id, fault);
    else
        clz_fault_from_call(fault, "clBuildProgram", code);
    clReleaseProgram(program);
    return NULL;
}

/* Builds for self->config, and checks that every kernel fits the device. */
static bool build(struct clz_program *self, struct clz_fault *fault)
{
    /* Oclgrind's optimiser emits intrinsics that its interpreter lacks. */
    char options[1024] = "";
    if (strcmp(self->device->platform, "Oclgrind") == 0)
        snprintf(options, sizeof options, "-cl-opt-disable ");
    clz_kernel_options(self->config, options + strlen(options), sizeof options - strlen(options));

    char *key = cache_key(self->device, options);
    self->program = key ? load_cached(self, key, options) : NULL;
    if (!self->program) {
        self->program = compile(self, options, fault);
        if (self->program && key)
            store_cached(self->program, key);
    }
    free(key);
    if (!self->program)
        return false;

    struct clz_slot *slot = clz_program_new_slot(self, fault);
    if (!slot) {
        clReleaseProgram(self->program);
        return false;
    }
    clz_slot_free(slot);
    return true;
}

/* One build at a time, so that the second of two like devices finds the first's in the cache. */
static bool build_in_turn(struct clz_program *self, struct clz_fault *fault)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    const bool built = build(self, fault);
    pthread_mutex_unlock(&turn);
    return built;
}

static bool build_what_fits(struct clz_program *self, struct clz_fault *fault)
{
    const struct clz_device *device = self->device;
    self->config =
        (struct clz_kernel_config){device->local_bytes, device->group_size, device->nvidia};
    if (build_in_turn(self, fault))
        return true;
    const bool was_portable = device->local_bytes == portable.local_bytes &&
                              device->group_size == portable.group_size && !device->nvidia;
    if (was_portable || fault->kind == CLZ_FAULT_MEMORY)
        return false;
    /* If this fails too, the first fault is the one that explains it. */
    struct clz_fault second;
    self->config = portable;
    return build_in_turn(self, &second);
}

/*
 * PoCL 3.1 aborts the process if a kernel starts on a wider grid than ever before while another
 * queue is running it. With one queue, launches never overlap.
 */
static bool share_queue_on_pocl(struct clz_program *self, struct clz_fault *fault)
{
    if (strcmp(self->device->platform, "Portable Computing Language") != 0)
        return true;
    struct clz_cl_error error;
    self->shared_queue = clz_queue_new(self->context, self->device->id, &error);
    if (!self->shared_queue)
        clz_fault_from_call(fault, error.call, error.code);
    return self->shared_queue;
}

struct clz_program *clz_program_new(const struct clz_device *device, struct clz_fault *fault)
{
    struct clz_program *self = calloc(1, sizeof *self);
    if (!self) {
        clz_fault_set(fault, CLZ_FAULT_MEMORY, "out of memory");
        return NULL;
    }
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->platform_id, 0};
    cl_device_id id = device->id;
    cl_int code = CL_SUCCESS;
    self->device = device;
    self->context = clCreateContext(properties, 1, &id, NULL, NULL, &code);
    if (!self->context)
        clz_fault_from_call(fault, "clCreateContext", code);
    else if (share_queue_on_pocl(self, fault) && build_what_fits(self, fault))
        return self;
    if (self->shared_queue)
        clReleaseCommandQueue(self->shared_queue);
    if (self->context)
        clReleaseContext(self->context);
    free(self);
    return NULL;
}

struct clz_slot *clz_program_new_slot(const struct clz_program *program, struct clz_fault *fault)
{
    struct clz_cl_error error;
    struct clz_slot *slot = clz_slot_new(program->context, program->device->id, program->program,
                                         program->config, program->shared_queue, &error);
    if (!slot)
        clz_fault_from_call(fault, error.call, error.code);
    return slot;
}

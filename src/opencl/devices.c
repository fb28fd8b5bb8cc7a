/*
 * Lists the devices, and says what is wrong with those that clzip would pass over. Nothing that a
 * platform does stops the search of the next one, and nothing here allocates.
 */
#include "opencl/devices.h"

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "opencl/fault.h"
#include "opencl/guest.h"

enum { MAX_PLATFORMS = 32, LEAST_LOCAL_BYTES = 32768, LEAST_GROUP_SIZE = 256 };
enum { VENDOR_NVIDIA = 0x10de, VENDOR_AMD = 0x1002 };

/* Written once, before `listed` is set. */
static struct clz_device devices[CLZ_MAX_DEVICES];
static size_t device_count;
static char advice[4096];
static atomic_bool listed;
static pthread_once_t list_once = PTHREAD_ONCE_INIT;

__attribute__((format(printf, 1, 2))) static void advise(const char *format, ...)
{
    const size_t used = strlen(advice);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(advice + used, sizeof advice - used, format, arguments);
    va_end(arguments);
}

/* Drivers pad their names with spaces, at either end. */
static void keep_name(char name[CLZ_NAME_BYTES], const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strnlen(text, CLZ_NAME_BYTES - 1);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    snprintf(name, CLZ_NAME_BYTES, "%.*s", (int)length, length ? text : "");
}

static void platform_text(cl_platform_id platform, cl_platform_info what, char *name)
{
    char text[1024] = "";
    const cl_int code = clGetPlatformInfo(platform, what, sizeof text - 1, text, NULL);
    keep_name(name, code == CL_SUCCESS ? text : "unknown");
}

static bool query(struct clz_device *device, cl_device_info what, void *value, size_t size)
{
    const cl_int code = clGetDeviceInfo(device->id, what, size, value, NULL);
    if (code != CL_SUCCESS) {
        struct clz_fault fault;
        clz_fault_from_call(&fault, "clGetDeviceInfo", code);
        keep_name(device->query_failure, fault.text);
    }
    return code == CL_SUCCESS;
}

static void query_text(struct clz_device *device, cl_device_info what, char *name)
{
    char text[1024] = "";
    keep_name(name, query(device, what, text, sizeof text - 1) ? text : "unknown");
}

/* For cl_uint and cl_bool. */
static cl_uint query_uint(struct clz_device *device, cl_device_info what)
{
    cl_uint value = 0;
    return query(device, what, &value, sizeof value) ? value : 0;
}

/* For cl_ulong and bit fields. */
static cl_ulong query_ulong(struct clz_device *device, cl_device_info what)
{
    cl_ulong value = 0;
    return query(device, what, &value, sizeof value) ? value : 0;
}

static size_t query_group_size(struct clz_device *device)
{
    size_t group = 0;
    size_t items[16] = {0};
    query(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, &group, sizeof group);
    query(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, items, sizeof items);
    return MIN(group, items[0]);
}

static bool is_before_1_2(const char *version)
{
    return strncmp(version, "OpenCL 1.0", 10) == 0 || strncmp(version, "OpenCL 1.1", 10) == 0;
}

static const char *why_unusable(struct clz_device *device)
{
    const bool available = query_uint(device, CL_DEVICE_AVAILABLE);
    const bool compiler = query_uint(device, CL_DEVICE_COMPILER_AVAILABLE);
    const bool little_endian = query_uint(device, CL_DEVICE_ENDIAN_LITTLE);

    if (device->query_failure[0])
        return device->query_failure;
    if (!available)
        return "the driver reports it as unavailable";
    if (is_before_1_2(device->versions[1]))
        return "it is older than OpenCL 1.2";
    if (!compiler)
        return "its driver has no compiler";
    if (!little_endian)
        return "it is big-endian";
    if (device->local_bytes < LEAST_LOCAL_BYTES)
        return "it has under 32 KiB of local memory";
    if (device->group_size < LEAST_GROUP_SIZE)
        return "its work-groups hold under 256 items";
    return NULL;
}

static void describe(struct clz_device *device)
{
    query_text(device, CL_DEVICE_NAME, device->name);
    query_text(device, CL_DRIVER_VERSION, device->driver);
    query_text(device, CL_DEVICE_VERSION, device->versions[1]);
    platform_text(device->platform_id, CL_PLATFORM_VERSION, device->versions[0]);

    /* A simulator claims every type at once, and is a CPU for our purposes. */
    const cl_device_type type = query_ulong(device, CL_DEVICE_TYPE);
    const bool cpu = type & CL_DEVICE_TYPE_CPU;
    const bool gpu = !cpu && (type & CL_DEVICE_TYPE_GPU);
    const cl_uint units = query_uint(device, CL_DEVICE_MAX_COMPUTE_UNITS);
    device->hardware = (struct clz_hardware){
        .units = MAX(units, 1),
        .shares_memory = cpu || query_uint(device, CL_DEVICE_HOST_UNIFIED_MEMORY),
        .memory_bytes = query_ulong(device, CL_DEVICE_GLOBAL_MEM_SIZE),
        .largest_buffer_bytes = query_ulong(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
    };
    device->local_bytes = query_ulong(device, CL_DEVICE_LOCAL_MEM_SIZE);
    device->group_size = query_group_size(device);
    /* Other platforms drive NVIDIA's cards too, and take no PTX. */
    device->nvidia = strstr(device->platform, "NVIDIA") != NULL;
    device->strength = ((uint64_t)!device->hardware.shares_memory << 32) + units;
    device->why_unusable = why_unusable(device);

    device->info = (clzip_device_info){
        .platform = device->platform,
        .name = device->name,
        .driver = device->driver,
        .kind = "GPU",
        .memory_bytes = device->hardware.memory_bytes,
        .why_not_auto = device->why_unusable,
    };
    if (!gpu) {
        device->info.kind = cpu ? "CPU" : "accelerator";
        if (!device->why_unusable)
            device->info.why_not_auto =
                cpu ? "it is a CPU, where clzip's own engine is faster" : "it is not a GPU";
    }
}

static void list_platform(cl_platform_id platform)
{
    char name[CLZ_NAME_BYTES];
    cl_device_id ids[CLZ_MAX_DEVICES];
    cl_uint count = 0;

    platform_text(platform, CL_PLATFORM_NAME, name);
    const cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, CLZ_MAX_DEVICES, ids, &count);
    if (code == CL_DEVICE_NOT_FOUND || (code == CL_SUCCESS && count == 0)) {
        advise("The platform \"%s\" has no devices.\n", name);
        return;
    }
    if (code != CL_SUCCESS) {
        struct clz_fault fault;
        clz_fault_from_call(&fault, "clGetDeviceIDs", code);
        advise("The platform \"%s\" is broken: %s. Reinstall or remove its driver.\n", name,
               fault.text);
        return;
    }
    if (count > CLZ_MAX_DEVICES - device_count)
        advise("The platform \"%s\" has devices past the %d that clzip lists.\n", name,
               CLZ_MAX_DEVICES);
    for (cl_uint i = 0; i < count && device_count < CLZ_MAX_DEVICES; i++) {
        struct clz_device *device = &devices[device_count++];
        device->platform_id = platform;
        device->id = ids[i];
        keep_name(device->platform, name);
        describe(device);
    }
}

static bool lists_vendor(cl_uint vendor)
{
    for (size_t i = 0; i < device_count; i++) {
        cl_uint found = 0;
        clGetDeviceInfo(devices[i].id, CL_DEVICE_VENDOR_ID, sizeof found, &found, NULL);
        if (found == vendor)
            return true;
    }
    return false;
}

/* A kernel driver without its OpenCL half is the usual reason for a missing GPU. */
static void advise_on_drivers(void)
{
    if (access("/dev/nvidiactl", F_OK) == 0 && !lists_vendor(VENDOR_NVIDIA)) {
        if (access("/etc/OpenCL/vendors/nvidia.icd", F_OK) != 0)
            advise("NVIDIA's driver is present, but its ICD file is not. To add it, run as root:\n"
                   "  mkdir -p /etc/OpenCL/vendors && "
                   "echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd\n");
        else
            advise("NVIDIA's driver is present, but offers no OpenCL device. Check nvidia-smi, "
                   "$CUDA_VISIBLE_DEVICES and $OCL_ICD_VENDORS, and that libnvidia-opencl.so.1 is "
                   "installed; a container needs \"compute\" in $NVIDIA_DRIVER_CAPABILITIES.\n");
    }
    if (access("/dev/kfd", F_OK) == 0 && !lists_vendor(VENDOR_AMD))
        advise("AMD's driver is present, but offers no OpenCL device. Install ROCm's or Mesa's "
               "OpenCL runtime, and join the group that owns /dev/kfd.\n");
}

static void list_all(void)
{
    struct clz_signal_state signals;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;

    clz_guest_enter(&signals);
    const cl_int code = clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0)) {
        advise("No OpenCL platform is installed. Install the OpenCL driver for your GPU.\n");
    } else if (code != CL_SUCCESS) {
        struct clz_fault fault;
        clz_fault_from_call(&fault, "clGetPlatformIDs", code);
        advise("The OpenCL loader is broken: %s.\n", fault.text);
    } else {
        for (cl_uint i = 0; i < MIN(count, MAX_PLATFORMS); i++)
            list_platform(platforms[i]);
    }
    advise_on_drivers();
    clz_guest_leave(&signals);
    listed = true;
}

size_t clz_devices_count(void)
{
    if (!listed && clz_guest_claim())
        pthread_once(&list_once, list_all);
    return listed ? device_count : 0;
}

bool clz_devices_listed(void)
{
    return listed;
}

const struct clz_device *clz_devices_at(size_t index)
{
    return &devices[index];
}

uint64_t clz_devices_eligible(void)
{
    uint64_t eligible = 0;
    for (size_t i = 0; i < device_count; i++)
        eligible |= (uint64_t)!devices[i].info.why_not_auto << i;
    return eligible;
}

const clzip_device_info *clzip_device(size_t index)
{
    return index < clz_devices_count() ? &devices[index].info : NULL;
}

const char *clzip_device_advice(void)
{
    clz_devices_count();
    return listed ? advice : "OpenCL was being loaded when this process was forked.\n";
}

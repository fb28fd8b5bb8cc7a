/* Finding devices and building for them, on machines where that goes wrong. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scenario.h"
#include "scratch.h"

static void assert_refused(const char *device, const char *reason)
{
    struct trial trial;
    trial_start(&trial, 1, 2000);
    assert_int_equal(trial_run(&trial, device), CLZIP_ERROR_NO_DEVICE);
    assert_contains(trial_error(&trial), reason);
    trial_end(&trial);
}

static void assert_works(const char *device)
{
    struct trial trial;
    trial_start(&trial, 1, 2000);
    trial_run_on_device(&trial, device);
    trial_end(&trial);
}

static void hide_all_platforms(void)
{
    setenv("OCL_ICD_VENDORS", "/dev/null/vendors", 1);
    unsetenv("OCL_ICD_FILENAMES");
}

static void no_platform_at_all(void)
{
    hide_all_platforms();
    shim.files = (const char *[]){NULL};
    assert_null(clzip_device(0));
    assert_string_equal(
        clzip_device_advice(),
        "No OpenCL platform is installed. Install the OpenCL driver for your GPU.\n");
    assert_refused("gpu", "no GPU was found. No OpenCL platform is installed.");
    assert_refused("0", "there is no device 0");
}

static void a_driver_without_its_icd_file(void)
{
    hide_all_platforms();
    shim.files = (const char *[]){"/dev/nvidiactl", NULL};
    assert_contains(clzip_device_advice(),
                    "echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd");
}

static void drivers_without_their_runtimes(void)
{
    hide_all_platforms();
    shim.files =
        (const char *[]){"/dev/nvidiactl", "/etc/OpenCL/vendors/nvidia.icd", "/dev/kfd", NULL};
    assert_contains(clzip_device_advice(), "NVIDIA_DRIVER_CAPABILITIES");
    assert_contains(clzip_device_advice(), "AMD's driver is present");
}

static void a_broken_platform_comes_first(void)
{
    shim.copies = 1;
    shim.bad_platform_code = CL_INVALID_PLATFORM;
    assert_contains(clzip_device_advice(),
                    "is broken: clGetDeviceIDs failed with CL_INVALID_PLATFORM");
    assert_works("0");
    assert_refused("0,1", "there is no device 1");
}

static void an_empty_platform_comes_first(void)
{
    shim.copies = 1;
    shim.bad_platform_code = CL_DEVICE_NOT_FOUND;
    assert_contains(clzip_device_advice(), "has no devices");
    assert_non_null(clzip_device(0));
}

static void a_cpu_is_not_a_gpu(void)
{
    shim.copies = 1;
    shim.type = CL_DEVICE_TYPE_CPU;
    assert_string_equal(clzip_device(0)->kind, "CPU");
    assert_contains(clzip_device(0)->why_not_auto, "CPU");
    assert_refused("gpu", "no GPU was found");
}

static const char *expected_reason;

static void assert_passed_over(void)
{
    assert_contains(clzip_device(0)->why_not_auto, expected_reason);
    assert_refused("0", expected_reason);
    assert_refused("gpu", expected_reason);
}

static void unfit_devices_say_why(void **state)
{
    static const cl_bool no = CL_FALSE;
    static const cl_ulong local_bytes = 16384;
    static const size_t group_size = 128;
    static const struct {
        cl_device_info what;
        const void *value;
        size_t size;
        const char *reason;
    } cases[] = {
        {CL_DEVICE_AVAILABLE, &no, sizeof no, "unavailable"},
        {CL_DEVICE_COMPILER_AVAILABLE, &no, sizeof no, "no compiler"},
        {CL_DEVICE_ENDIAN_LITTLE, &no, sizeof no, "big-endian"},
        {CL_DEVICE_LOCAL_MEM_SIZE, &local_bytes, sizeof local_bytes, "local memory"},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, &group_size, sizeof group_size, "work-groups"},
        {CL_DEVICE_VERSION, "OpenCL 1.1 ", sizeof "OpenCL 1.1 ", "older than OpenCL 1.2"},
    };
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shim = (struct shim_opencl){.copies = 1,
                                    .type = CL_DEVICE_TYPE_GPU,
                                    .lie_about = cases[i].what,
                                    .lie = cases[i].value,
                                    .lie_size = cases[i].size};
        expected_reason = cases[i].reason;
        in_child(assert_passed_over);
    }
    shim = (struct shim_opencl){0};
}

/* Ends the sweep by removing the scratch directory once there is no call left to fail. */
static void list_with_one_failure(void)
{
    const clzip_device_info *device = clzip_device(0);
    if (!shim.failed_call) {
        assert_null(device->why_not_auto);
        assert_int_equal(rmdir(scratch_path()), 0);
    } else if (!device) {
        assert_contains(clzip_device_advice(), shim.failed_call);
    } else if (device->why_not_auto) {
        assert_contains(device->why_not_auto, shim.failed_call);
    }
}

static void each_listing_call_fails_in_turn(void **state)
{
    (void)state;
    shim = (struct shim_opencl){.copies = 1, .type = CL_DEVICE_TYPE_GPU};
    for (const char *unfinished = scratch_new(); access(unfinished, F_OK) == 0;) {
        shim.countdown++;
        in_child(list_with_one_failure);
    }
    assert_true(shim.countdown > 10);
    shim = (struct shim_opencl){0};
}

static void a_failed_build_gives_the_first_error(void)
{
    /* A compiler that fails may count its errors on stderr, which no library can prevent. */
    assert_non_null(freopen("/dev/null", "w", stderr));
    shim.copies = 1;
    shim.source = "kernel void f(void) { nonsense; }";
    assert_refused("0", "the kernels do not build");
    assert_refused("0", "nonsense");
}

static void build_with_warnings(void)
{
    shim.copies = 1;
    static char source[100];
    /* Unique, or the runtime's own cache would answer. */
    snprintf(source, sizeof source, "#warning %s\nkernel void f(void) {}", scratch_path());
    shim.source = source;
    setenv("XDG_CACHE_HOME", "/dev/null/cache", 1);
    assert_refused("0", "CL_INVALID_KERNEL_NAME");
}

static void compiler_warnings_stay_off_stderr(void **state)
{
    (void)state;
    scratch_new();
    in_silent_child(build_with_warnings);
    scratch_remove();
}

static long expected_compiles;

static void use_scratch_cache(void)
{
    setenv("XDG_CACHE_HOME", scratch_path(), 1);
    shim.copies = 1;
    assert_works("0");
    assert_int_equal(shim.compiles, expected_compiles);
}

static void start_with_cache(long compiles)
{
    expected_compiles = compiles;
    in_silent_child(use_scratch_cache);
}

static void the_cache_saves_compiling_and_heals(void **state)
{
    (void)state;
    scratch_new();
    start_with_cache(1);
    start_with_cache(0);

    struct stat status;
    assert_int_equal(stat(scratch_only_match("clzip/*"), &status), 0);
    assert_int_equal(truncate(scratch_only_match("clzip/*"), status.st_size / 2), 0);
    start_with_cache(1);
    start_with_cache(0);

    shim.lie_about = CL_DRIVER_VERSION;
    shim.lie = "new";
    shim.lie_size = sizeof "new";
    start_with_cache(1);
    shim = (struct shim_opencl){0};
    scratch_remove();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(no_platform_at_all),
        SCENARIO(a_driver_without_its_icd_file),
        SCENARIO(drivers_without_their_runtimes),
        SCENARIO(a_broken_platform_comes_first),
        SCENARIO(an_empty_platform_comes_first),
        SCENARIO(a_cpu_is_not_a_gpu),
        cmocka_unit_test(unfit_devices_say_why),
        cmocka_unit_test(each_listing_call_fails_in_turn),
        SCENARIO(a_failed_build_gives_the_first_error),
        cmocka_unit_test(compiler_warnings_stay_off_stderr),
        cmocka_unit_test(the_cache_saves_compiling_and_heals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What "auto" does with the test device, disguised as a GPU. */
#include <unistd.h>

#include "scenario.h"

#define PLENTY (UINT64_C(1) << 40)

enum { LARGE = 5 * CLZ_CHUNK_BYTES };

static void start(struct trial *trial, size_t size)
{
    shim.copies = 1;
    shim.type = CL_DEVICE_TYPE_GPU;
    trial_start(trial, 2, size);
}

static void small_inputs_make_no_opencl_call(void)
{
    struct trial trial;
    start(&trial, 1000000);
    trial_set(&trial, CLZIP_OPTION_EXPECTED_BYTES, PLENTY);
    assert_int_equal(trial_run(&trial, "auto"), CLZIP_OK);
    trial_end(&trial);

    /* Large enough for a warm device, but not to repay starting one. */
    start(&trial, 4 * CLZ_CHUNK_BYTES);
    assert_int_equal(trial_run(&trial, "auto"), CLZIP_OK);
    trial_end(&trial);
    assert_int_equal(shim.calls, 0);
}

/* Runs "auto" with plenty more to come, until the log has this in it. */
static void run_until(struct trial *trial, const char *line)
{
    trial_set(trial, CLZIP_OPTION_EXPECTED_BYTES, PLENTY);
    for (int runs = 0; !strstr(trial->log, line); runs++) {
        assert_true(runs < 3000);
        assert_int_equal(trial_run(trial, "auto"), CLZIP_OK);
        assert_int_equal(trial->warnings, 0);
        usleep(20000);
    }
}

static void warm_up(const char *device)
{
    struct trial trial;
    start(&trial, 2000);
    trial_run_on_device(&trial, device);
    trial_end(&trial);
}

/* Each context is new, and has too little work to start a device. */
static void a_warm_device_is_used_for_less(void)
{
    warm_up("gpu");
    bool used = false;
    for (int runs = 0; !used; runs++) {
        struct trial trial;
        assert_true(runs < 100);
        start(&trial, LARGE);
        assert_int_equal(trial_run(&trial, "auto"), CLZIP_OK);
        used = trial_stat(&trial, CLZIP_STAT_DEVICE_BYTES) > 0;
        trial_end(&trial);
    }
}

static void a_cpu_device_is_never_taken(void)
{
    struct trial trial;
    shim.copies = 1;
    shim.type = CL_DEVICE_TYPE_CPU;
    assert_non_null(clzip_device(0));
    warm_up("0");
    start(&trial, LARGE);
    const long calls = shim.calls;
    run_until(&trial, "no usable GPU");
    assert_int_equal(shim.calls, calls);
    trial_end(&trial);
}

static void a_failed_start_is_only_a_note(void)
{
    struct trial trial;
    start(&trial, LARGE);
    assert_non_null(clzip_device(0));
    shim.countdown = 1;
    run_until(&trial, "clCreateContext failed");
    trial_end(&trial);
}

/* Feeds the trial's input to a stream again and again, until the log has this in it. */
static size_t feed_until(struct trial *trial, clzip_encoder *encoder, clzip_cursor *cursor,
                         const char *line, size_t copies)
{
    int done;
    for (; !strstr(trial->log, line); copies++) {
        assert_true(copies < 400);
        cursor->in = trial->in;
        cursor->in_size = trial->in_size;
        /* The flush leaves no batch under way, so the log can be read. */
        assert_int_equal(clzip_encoder_run(encoder, cursor, CLZIP_FLUSH_SYNC, &done), CLZIP_OK);
        assert_true(done);
        if (shim.batches < 2)
            usleep(shim.building ? 200000 : 20000);
    }
    return copies;
}

static void it_takes_over_mid_stream_and_is_left_if_slow(void)
{
    enum { ROOM = 400 * LARGE / 2 };
    struct trial trial;
    start(&trial, LARGE);
    /* However slow this build is, a batch of one chunk takes as long as the cores take for all. */
    shim.delay_ms = 60 + (long)(trial_stat(&trial, CLZIP_STAT_CPU_LZ77_NS) / 1000000);
    trial_set(&trial, CLZIP_OPTION_THREADS, 1);
    trial_set(&trial, CLZIP_OPTION_EXPECTED_BYTES, PLENTY);
    assert_int_equal(clzip_set_device(trial.ctx, "auto"), CLZIP_OK);

    /* A stream has to prove that it keeps the cores busy; a buffer starts the device at once. */
    assert_int_equal(trial_run(&trial, "auto"), CLZIP_OK);
    assert_int_equal(trial_stat(&trial, CLZIP_STAT_DEVICE_BYTES), 0);
    assert_non_null(clzip_device(0));
    assert_int_equal(trial_run(&trial, "auto"), CLZIP_OK);

    uint8_t *packed = support_alloc(ROOM);
    clzip_cursor cursor = {.out = packed, .out_size = ROOM};
    clzip_encoder *encoder;
    int done;
    trial.log[0] = '\0';
    assert_int_equal(clzip_encoder_new(trial.ctx, &encoder), CLZIP_OK);
    size_t copies = feed_until(&trial, encoder, &cursor, "using device 0", 0);
    copies = feed_until(&trial, encoder, &cursor, "leaving device 0", copies);
    assert_true(shim.batches > 2);
    assert_int_equal(clzip_encoder_run(encoder, &cursor, CLZIP_FLUSH_FINISH, &done), CLZIP_OK);
    clzip_encoder_free(encoder);

    uint8_t *whole = support_alloc(copies * LARGE);
    for (size_t i = 0; i < copies; i++)
        memcpy(whole + i * LARGE, trial.in, LARGE);
    assert_round_trip("the stream", CLZIP_FORMAT_GZIP, packed, ROOM - cursor.out_size, whole,
                      copies * LARGE);

    /* The next call knows better. */
    const long batches = shim.batches;
    assert_int_equal(trial_run(&trial, "auto"), CLZIP_OK);
    assert_int_equal(shim.batches, batches);
    assert_int_equal(trial.warnings, 0);
    free(whole);
    free(packed);
    trial_end(&trial);
}

static struct trial starting;

static void leave_a_build_running(void)
{
    start(&starting, LARGE);
    shim.hold_build = true;
    trial_set(&starting, CLZIP_OPTION_EXPECTED_BYTES, PLENTY);
    /* This ends only because the calls do not wait for the build. */
    for (int runs = 0; !shim.building; runs++) {
        assert_true(runs < 3000);
        assert_int_equal(trial_run(&starting, "auto"), CLZIP_OK);
        usleep(20000);
    }
    shim.hold_build = false;
}

static void freeing_a_context_waits_for_start_up(void)
{
    leave_a_build_running();
    trial_end(&starting);
    assert_false(shim.building);
}

static void fail_if_building(void)
{
    _exit(shim.building);
}

/* The handler is registered late, like those of a runtime that is still loading. */
static void exit_waits_for_start_up(void)
{
    leave_a_build_running();
    assert_int_equal(atexit(fail_if_building), 0);
    exit(1);
}

static void exit_while_the_runtime_loads(void)
{
    start(&starting, LARGE);
    trial_set(&starting, CLZIP_OPTION_EXPECTED_BYTES, PLENTY);
    assert_int_equal(trial_run(&starting, "auto"), CLZIP_OK);
    exit(0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(small_inputs_make_no_opencl_call),
        SCENARIO(a_cpu_device_is_never_taken),
        SCENARIO(a_warm_device_is_used_for_less),
        SCENARIO(a_failed_start_is_only_a_note),
        SCENARIO(it_takes_over_mid_stream_and_is_left_if_slow),
        SCENARIO(freeing_a_context_waits_for_start_up),
        SCENARIO(exit_waits_for_start_up),
        SCENARIO(exit_while_the_runtime_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Each allocation and each thread creation fails in turn: the same bytes or a clean error. */
#include <stdio.h>
#include <unistd.h>

#include "pipeline/offload.h"
#include "scenario.h"

static struct trial trial;

typedef clzip_status (*way_fn)(clzip_context *ctx);

static clzip_status by_buffer(clzip_context *ctx)
{
    return clzip_compress_buffer(ctx, trial.in, trial.in_size, trial.out, trial.out_capacity,
                                 &trial.out_size);
}

static clzip_status by_descriptor(clzip_context *ctx)
{
    FILE *in = tmpfile();
    FILE *out = tmpfile();
    if (!in || !out)
        support_fail("no temporary file");
    assert_int_equal(pwrite(fileno(in), trial.in, trial.in_size, 0), trial.in_size);
    const clzip_status status = clzip_compress_fd(ctx, fileno(in), fileno(out));
    trial.out_size = (size_t)pread(fileno(out), trial.out, trial.out_capacity, 0);
    fclose(in);
    fclose(out);
    return status;
}

static clzip_status by_stream(clzip_context *ctx)
{
    clzip_encoder *encoder = NULL;
    clzip_cursor cursor = {trial.in, trial.in_size, trial.out, trial.out_capacity};
    clzip_status status = clzip_encoder_new(ctx, &encoder);
    for (int done = 0; status == CLZIP_OK && !done;)
        status = clzip_encoder_run(encoder, &cursor, CLZIP_FLUSH_FINISH, &done);
    clzip_encoder_free(encoder);
    trial.out_size = trial.out_capacity - cursor.out_size;
    return status;
}

/* A context's whole life, with the `nth` of something failing. False once there is no nth. */
static bool live_once(way_fn way, const char *device, atomic_long *countdown, long nth)
{
    memset(trial.out, 0, trial.out_capacity);
    *countdown = nth;
    clzip_context *ctx = clzip_context_new();
    clzip_status status = ctx ? clzip_set_device(ctx, device) : CLZIP_ERROR_MEMORY;
    if (status == CLZIP_OK) {
        clzip_set_option(ctx, CLZIP_OPTION_LEVEL, 1);
        clzip_set_option(ctx, CLZIP_OPTION_THREADS, 3);
        clzip_set_option(ctx, CLZIP_OPTION_VERIFY, 1);
        clzip_set_option(ctx, CLZIP_OPTION_BATCH_SIZE, CLZ_CHUNK_BYTES);
        clzip_set_option(ctx, CLZIP_OPTION_EXPECTED_BYTES, UINT64_C(1) << 40);
        status = way(ctx);
        if (status == CLZIP_ERROR_MEMORY && *countdown == 0)
            assert_int_equal(status = way(ctx), CLZIP_OK); /* the context is still good */
    }
    clzip_context_free(ctx);
    const bool failed = *countdown == 0;
    *countdown = 0;

    if (status == CLZIP_OK) {
        assert_int_equal(trial.out_size, trial.expected_size);
        assert_true(memcmp(trial.out, trial.expected, trial.out_size) == 0);
    } else {
        assert_int_equal(status, CLZIP_ERROR_MEMORY);
        assert_true(failed);
    }
    return failed;
}

static void sweep_without_leaks(way_fn way, const char *device, atomic_long *countdown)
{
    const long blocks = shim_live_blocks;
    long nth = 1;
    while (live_once(way, device, countdown, nth)) {
        assert_int_equal(shim_live_blocks, blocks);
        nth++;
    }
    assert_true(nth > 2);
}

static void on_the_cpu(void)
{
    static const way_fn ways[] = {by_buffer, by_descriptor, by_stream};
    trial_start(&trial, 1, 5 * CLZ_CHUNK_BYTES);
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        sweep_without_leaks(ways[i], "cpu", &shim_allocations_left);
        sweep_without_leaks(ways[i], "cpu", &shim_threads_left);
    }
    trial_end(&trial);
}

/* Every attempt is on a fresh copy, so start-up is swept too. What a device keeps is no leak. */
static void sweep_cold_devices(atomic_long *countdown)
{
    shim.copies = CLZ_MAX_DEVICES;
    trial_start(&trial, 1, CLZ_CHUNK_BYTES + 1000);
    trial_run_on_device(&trial, "0");
    unsigned nth = 1;
    while (live_once(by_buffer, device_number(nth), countdown, nth))
        assert_true(++nth < CLZ_MAX_DEVICES);
    assert_true(nth > 3);
    trial_end(&trial);
}

static void allocations_for_a_device(void)
{
    sweep_cold_devices(&shim_allocations_left);
}

static void threads_for_a_device(void)
{
    sweep_cold_devices(&shim_threads_left);
}

static void threads_under_auto(void)
{
    shim.copies = 1;
    shim.type = CL_DEVICE_TYPE_GPU;
    trial_start(&trial, 1, 6 * CLZ_CHUNK_BYTES);
    for (int round = 0; round < 2; round++)
        for (long nth = 1; live_once(by_buffer, "auto", &shim_threads_left, nth);)
            nth++;
    assert_true(shim.calls > 0);
    trial_end(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(on_the_cpu),
        SCENARIO(allocations_for_a_device),
        SCENARIO(threads_for_a_device),
        SCENARIO(threads_under_auto),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Slots shared between calls, contexts and levels, and work shared between devices. */
#include <pthread.h>
#include <stdio.h>

#include "opencl/fleet.h"
#include "opencl/kernels/state.h"
#include "opencl/program.h"
#include "scenario.h"

/* From cold, one device may finish a short call before the other has a slot. So each gets one. */
static void assert_both_work(struct trial *trial, const char *both, unsigned first)
{
    trial_run_on_device(trial, both);
    uint64_t earlier_bytes[2];
    for (unsigned i = 0; i < 2; i++) {
        trial_run_on_device(trial, device_number(first + i));
        earlier_bytes[i] = clz_fleet.stations[first + i].done_bytes;
    }
    trial_run_on_device(trial, both);
    for (unsigned i = 0; i < 2; i++)
        assert_true(clz_fleet.stations[first + i].done_bytes > earlier_bytes[i]);
    assert_contains(clzip_get_text(trial->ctx, CLZIP_TEXT_DEVICE), clzip_device(first)->name);
}

static unsigned first_pocl_device(void)
{
    unsigned first = 0;
    while (clzip_device(first) && !strstr(clzip_device(first)->platform, "Portable"))
        first++;
    assert_non_null(clzip_device(first));
    return first;
}

/* With a queue each, launches of unlike widths overlap, and now and then PoCL aborts. */
static void slots_on_pocl_share_a_queue(void)
{
    static struct clz_program *volatile program; /* is never freed */
    struct clz_fault fault;
    program = clz_program_new(clz_devices_at(first_pocl_device()), &fault);
    assert_non_null(program);
    struct clz_slot *first = clz_program_new_slot(program, &fault);
    struct clz_slot *second = clz_program_new_slot(program, &fault);
    assert_true(first && second && first->queue == second->queue);
    clz_slot_free(first);
    clz_slot_free(second);
}

static void two_pocl_devices_share_a_call(void)
{
    setenv("POCL_DEVICES", "pthread pthread", 1);
    const unsigned first = first_pocl_device();
    assert_non_null(clzip_device(first + 1));

    char both[32];
    struct trial trial;
    snprintf(both, sizeof both, "%u,%u", first, first + 1);
    trial_start(&trial, 1, 4 * CLZ_CHUNK_BYTES);
    assert_both_work(&trial, both, first);
    trial_end(&trial);
}

static void gpu_means_all_of_them(void)
{
    struct trial trial;
    shim.copies = 2;
    shim.type = CL_DEVICE_TYPE_GPU;
    trial_start(&trial, 1, 4 * CLZ_CHUNK_BYTES);
    assert_both_work(&trial, "gpu", 0);
    trial_end(&trial);
}

static void *run_thrice(void *argument)
{
    for (int i = 0; i < 3; i++)
        trial_run_on_device(argument, "0");
    return NULL;
}

/* The device has room for about one slot, which contexts at three levels must take in turns. */
static void contexts_share_a_cramped_device(void)
{
    static const int levels[] = {1, 1, 6, 7};
    enum { COUNT = sizeof levels / sizeof *levels };
    const cl_ulong budget_bytes = clz_stock_footprint(7, CLZ_MIN_CAPACITY).device_bytes;
    const cl_ulong memory_bytes = 2 * budget_bytes;
    shim.copies = 1;
    shim.lie_about = CL_DEVICE_GLOBAL_MEM_SIZE;
    shim.lie = &memory_bytes;
    shim.lie_size = sizeof memory_bytes;

    struct trial trials[COUNT];
    pthread_t threads[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        trial_start(&trials[i], levels[i], levels[i] == 1 ? CLZ_CHUNK_BYTES + 1000 : 20000);
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_thrice, &trials[i]), 0);
    for (size_t i = 0; i < COUNT; i++) {
        pthread_join(threads[i], NULL);
        trial_end(&trials[i]);
    }
    /* A self-test's slot comes on top. */
    assert_true((cl_ulong)shim.most_bytes <= budget_bytes + budget_bytes / 4);
    shim.lie = NULL;
}

static void pose_as_a_card_with_its_own_memory(void)
{
    static const cl_bool unified = CL_FALSE;
    shim.copies = 1;
    shim.type = CL_DEVICE_TYPE_GPU;
    shim.lie_about = CL_DEVICE_HOST_UNIFIED_MEMORY;
    shim.lie = &unified;
    shim.lie_size = sizeof unified;
}

static void pinned_buffers_keep_to_the_memory_cap(void)
{
    enum { CAP_BYTES = 16 << 20 };
    pose_as_a_card_with_its_own_memory();
    struct trial trial;
    trial_start(&trial, 1, CAP_BYTES / 4);
    trial_set(&trial, CLZIP_OPTION_BATCH_SIZE, CAP_BYTES);
    trial_set(&trial, CLZIP_OPTION_MEMORY, CAP_BYTES);
    trial_run_on_device(&trial, "0");
    /* Engines and batches have the other half. */
    assert_in_range(shim.most_pinned_bytes, 1, CAP_BYTES / 2);
    trial_set(&trial, CLZIP_OPTION_MEMORY, UINT64_MAX);
    trial_run_on_device(&trial, "0");
    assert_true(shim.most_pinned_bytes > CAP_BYTES / 2);
    trial_end(&trial);
}

/* The device hangs, so no batch makes way for those that wait. */
static void batches_wait_their_turn_and_are_not_lost(void)
{
    enum { SLOTS = 6 };
    assert_true(clz_policy_most_running(1) < SLOTS);
    struct trial trial;
    pose_as_a_card_with_its_own_memory();
    shim.units = 64;
    trial_start(&trial, 1, (size_t)SLOTS * CLZ_CHUNK_BYTES);
    trial_set(&trial, CLZIP_OPTION_EXPECTED_BYTES, UINT64_C(1) << 40);
    for (int run = 0; run < 20 && clz_fleet_slots(0, 1) < SLOTS; run++) {
        trial_run_on_device(&trial, "0");
        pthread_mutex_lock(&clz_fleet.lock);
        clz_keepers_join();
        pthread_mutex_unlock(&clz_fleet.lock);
    }

    const long earlier = shim.batches;
    shim.waits = 0;
    clz_fleet.stations[0].pace[1].depth = SLOTS;
    shim.hang_from = earlier + 1;
    trial_set(&trial, CLZIP_OPTION_DEVICE_TIMEOUT, 1000);
    assert_int_equal(trial_run(&trial, "0"), CLZIP_OK);
    assert_int_equal(shim.batches - earlier, clz_policy_most_running(1));
    assert_int_equal(shim.waits, clz_policy_most_running(1) - 1);
    assert_int_equal(trial_stat(&trial, CLZIP_STAT_REDONE_BYTES), trial.in_size);
    trial_end(&trial);
}

static void slots_grow_with_the_work_and_are_kept(void)
{
    struct trial trial;
    shim.copies = 1;
    trial_start(&trial, 1, 2000);
    trial_set(&trial, CLZIP_OPTION_BATCH_SIZE, 0);
    trial_run_on_device(&trial, "0");
    trial_end(&trial);
    assert_int_equal(clz_fleet_slots(0, 1), 1);
    const long small_bytes = shim.most_bytes;

    trial_start(&trial, 1, 12 * CLZ_CHUNK_BYTES);
    trial_set(&trial, CLZIP_OPTION_BATCH_SIZE, 0);
    trial_run_on_device(&trial, "0");
    trial_end(&trial);
    assert_true(shim.most_bytes > 2 * small_bytes);

    const long large_bytes = shim.most_bytes;
    trial_start(&trial, 1, 2000);
    trial_run_on_device(&trial, "0");
    trial_end(&trial);
    assert_int_equal(shim.most_bytes, large_bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(slots_on_pocl_share_a_queue),
        SCENARIO(two_pocl_devices_share_a_call),
        SCENARIO(gpu_means_all_of_them),
        SCENARIO(contexts_share_a_cramped_device),
        SCENARIO(pinned_buffers_keep_to_the_memory_cap),
        SCENARIO(batches_wait_their_turn_and_are_not_lost),
        SCENARIO(slots_grow_with_the_work_and_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

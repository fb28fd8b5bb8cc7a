/* Each OpenCL call fails in turn: a clear error before any output, or a warning and the same bytes.
 */
#include <sys/mman.h>

#include "pipeline/offload.h"
#include "scenario.h"

/* Carried from child to child. */
static struct sweep {
    int level;
    long call; /* the next to fail */
    long refused, redone;
    bool finished;
} * sweep;

static void fail_one_call(struct trial *trial, unsigned device)
{
    shim.failed_call = NULL;
    shim.countdown = sweep->call++;
    const clzip_status status = trial_run(trial, device_number(device));
    shim.countdown = 0;
    sweep->finished = !shim.failed_call;
    if (status != CLZIP_OK) {
        assert_int_equal(status, CLZIP_ERROR_NO_DEVICE);
        assert_contains(trial_error(trial), shim.failed_call);
        assert_contains(trial_error(trial), "CL_OUT_OF_RESOURCES");
        sweep->refused++;
    } else if (trial_stat(trial, CLZIP_STAT_DEVICE_BYTES) < trial->in_size) {
        assert_int_equal(trial->warnings, 1);
        assert_contains(trial->log, shim.failed_call);
        assert_contains(trial->log, clzip_device(device)->name);
        sweep->redone++;
    }
}

static void fail_a_call_on_each_copy(void)
{
    struct trial trial;
    shim.copies = CLZ_MAX_DEVICES;
    trial_start(&trial, sweep->level, 2000);
    trial_run_on_device(&trial, "0");
    for (unsigned device = 1; device < CLZ_MAX_DEVICES && !sweep->finished; device++)
        fail_one_call(&trial, device);
    trial_end(&trial);
}

/* From making the context to reading the first batch back, at a level that uses every kernel. */
static void each_call_fails_in_turn(void **state)
{
    (void)state;
    sweep = mmap(NULL, sizeof *sweep, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(sweep != MAP_FAILED);
    *sweep = (struct sweep){.level = 7, .call = 1};
    while (!sweep->finished)
        in_child(fail_a_call_on_each_copy);
    print_message("%ld calls failed: %ld refused, %ld redone\n", sweep->call - 2, sweep->refused,
                  sweep->redone);
    assert_true(sweep->refused >= 20 && sweep->redone >= 20);
    munmap(sweep, sizeof *sweep);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_call_fails_in_turn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

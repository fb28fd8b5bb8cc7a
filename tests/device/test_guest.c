/* The process around clzip is left as it was: its signals, its cores, its children. */
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "opencl/fleet.h"
#include "pipeline/clock.h"
#include "scenario.h"

static void on_signal(int number)
{
    (void)number;
}

static void install_meanwhile(void)
{
    signal(SIGUSR1, on_signal);
}

static void signals_are_as_they_were(void)
{
    struct sigaction before[NSIG] = {0};
    sigset_t mask;
    stack_t stack_before;
    stack_t stack;

    signal(SIGTERM, on_signal);
    signal(SIGHUP, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    sigaltstack(NULL, &stack_before);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &before[number]);
    /* As another thread of the application might, while the runtime loads. */
    shim.on_listing = install_meanwhile;
    before[SIGUSR1].sa_handler = on_signal;

    struct trial trial;
    shim.copies = 1;
    trial_start(&trial, 1, 2000);
    trial_run_on_device(&trial, "0");
    trial_end(&trial);

    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    assert_false(sigismember(&mask, SIGTERM));
    sigaltstack(NULL, &stack);
    assert_ptr_equal(stack.ss_sp, stack_before.ss_sp);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction after = {0};
        sigaction(number, NULL, &after);
        if (after.sa_handler != before[number].sa_handler)
            support_fail("the handler of signal %d has changed", number);
    }
}

/* A signal that this thread blocks must stay pending: no other thread may be open to it. */
static void no_other_thread_takes_signals(void)
{
    struct trial trial;
    shim.copies = 1;
    trial_start(&trial, 1, 2 * CLZ_CHUNK_BYTES);
    trial_run_on_device(&trial, "0");

    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &term, NULL);
    kill(getpid(), SIGTERM);
    trial_run_on_device(&trial, "0");
    assert_int_equal(sigtimedwait(&term, NULL, &(struct timespec){0}), SIGTERM);
    trial_end(&trial);
}

/* A busy machine can only lower this count. Spinning would make it millions. */
static void waiting_is_mostly_sleep(void)
{
    struct trial trial;
    shim.copies = 1;
    trial_start(&trial, 1, 2000);
    trial_run_on_device(&trial, "0");
    shim.delay_ms = 300;
    shim.polls = 0;
    const uint64_t start_ns = clz_now_ns();
    trial_run_on_device(&trial, "0");
    assert_true((uint64_t)shim.polls < (clz_now_ns() - start_ns) / 1000000);
    trial_end(&trial);
}

static struct trial inherited;

static void use_inherited_context(void)
{
    const long calls = shim.calls;
    trial_set(&inherited, CLZIP_OPTION_THREADS, 1); /* ThreadSanitizer allows none here */
    assert_non_null(clzip_device(0));
    assert_int_equal(trial_run(&inherited, "0"), CLZIP_OK);
    assert_int_equal(inherited.warnings, 1);
    assert_contains(inherited.log, "forked");
    assert_int_equal(trial_run(&inherited, "auto"), CLZIP_OK);
    assert_int_equal(inherited.warnings, 0);
    trial_end(&inherited);
    assert_int_equal(shim.calls, calls);
    /* A leak checker would blame the child for what its parent's threads hold. */
    _exit(0);
}

static int sync_a_pinned_page(void)
{
    const struct clz_berth *berth = clz_fleet.stations[0].berths;
    return msync(berth->input - (uintptr_t)berth->input % (uintptr_t)getpagesize(), 1, MS_ASYNC);
}

/* Pages that were shared with it would be copied on the parent's next write, behind the device. */
static void find_no_pinned_page(void)
{
    assert_int_equal(sync_a_pinned_page(), -1);
    _exit(0);
}

static void a_child_stays_off_its_parents_runtime(void)
{
    shim.copies = 1;
    shim.type = CL_DEVICE_TYPE_GPU;
    trial_start(&inherited, 1, 6 * CLZ_CHUNK_BYTES);
    trial_run_on_device(&inherited, "0");
    in_child(use_inherited_context);
    assert_int_equal(sync_a_pinned_page(), 0);
    in_child(find_no_pinned_page);
    trial_run_on_device(&inherited, "0");
    trial_end(&inherited);
}

static void use_a_device(void)
{
    trial_run_on_device(&inherited, "0");
    trial_end(&inherited);
}

static void a_child_may_be_first_to_load_opencl(void)
{
    shim.copies = 1;
    trial_start(&inherited, 1, 2000);
    assert_int_equal(trial_run(&inherited, "auto"), CLZIP_OK);
    in_child(use_a_device);
    trial_end(&inherited);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(signals_are_as_they_were),
        SCENARIO(no_other_thread_takes_signals),
        SCENARIO(waiting_is_mostly_sleep),
        SCENARIO(a_child_stays_off_its_parents_runtime),
        SCENARIO(a_child_may_be_first_to_load_opencl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

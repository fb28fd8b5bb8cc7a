#include "scenario.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern void __lsan_do_leak_check(void) __attribute__((weak));

static int run_child(scenario_fn run, FILE *errors)
{
    fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        /* A failure must end the child, not send it on to the parent's next test. */
        static const int caught[] = {SIGFPE, SIGILL, SIGSEGV, SIGBUS, SIGSYS};
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        for (size_t i = 0; i < sizeof caught / sizeof *caught; i++)
            signal(caught[i], SIG_DFL);
        if (errors)
            dup2(fileno(errors), STDERR_FILENO);
        run();
        if (__lsan_do_leak_check)
            __lsan_do_leak_check();
        /* Abandoned batches may still be running inside the runtime. */
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

void in_child(scenario_fn run)
{
    assert_int_equal(run_child(run, NULL), 0);
}

void in_silent_child(scenario_fn run)
{
    char text[4096] = "";
    FILE *errors = tmpfile();
    if (!errors)
        support_fail("no temporary file");
    const int status = run_child(run, errors);
    assert_true(pread(fileno(errors), text, sizeof text - 1, 0) >= 0);
    fclose(errors);
    assert_string_equal(text, "");
    assert_int_equal(status, 0);
}

void run_scenario(void **state)
{
    in_child(*(scenario_fn *)*state);
}

static void keep_line(void *user, clzip_severity severity, const char *message)
{
    struct trial *trial = user;
    const size_t used = strlen(trial->log);
    snprintf(trial->log + used, sizeof trial->log - used, "%s\n", message);
    trial->notes += severity == CLZIP_NOTE;
    trial->warnings += severity == CLZIP_WARNING;
}

void trial_start(struct trial *trial, int level, size_t in_size)
{
    *trial = (struct trial){
        .ctx = clzip_context_new(), .in = data_new(1, DATA_TEXT, in_size), .in_size = in_size};
    trial_set(trial, CLZIP_OPTION_LEVEL, (uint64_t)level);
    trial_set(trial, CLZIP_OPTION_THREADS, 2);
    trial_set(trial, CLZIP_OPTION_BATCH_SIZE, CLZ_CHUNK_BYTES);
    clzip_set_log(trial->ctx, keep_line, trial);
    trial->out_capacity = clzip_compress_bound(trial->ctx, in_size);
    trial->out = support_alloc(trial->out_capacity);
    assert_int_equal(trial_run_unchecked(trial, "cpu"), CLZIP_OK);
    trial->expected = trial->out;
    trial->expected_size = trial->out_size;
    trial->out = support_alloc(trial->out_capacity);
}

void trial_end(struct trial *trial)
{
    clzip_context_free(trial->ctx);
    free(trial->in);
    free(trial->expected);
    free(trial->out);
}

void trial_set(struct trial *trial, clzip_option option, uint64_t value)
{
    assert_int_equal(clzip_set_option(trial->ctx, option, value), CLZIP_OK);
}

uint64_t trial_stat(const struct trial *trial, clzip_stat stat)
{
    return clzip_get_stat(trial->ctx, stat);
}

const char *trial_error(const struct trial *trial)
{
    return clzip_get_text(trial->ctx, CLZIP_TEXT_ERROR);
}

clzip_status trial_run_unchecked(struct trial *trial, const char *device)
{
    trial->notes = trial->warnings = 0;
    trial->log[0] = '\0';
    clzip_reset_stats(trial->ctx);
    memset(trial->out, 0, trial->out_capacity);
    const clzip_status status = clzip_set_device(trial->ctx, device);
    return status ? status
                  : clzip_compress_buffer(trial->ctx, trial->in, trial->in_size, trial->out,
                                          trial->out_capacity, &trial->out_size);
}

clzip_status trial_run(struct trial *trial, const char *device)
{
    const clzip_status status = trial_run_unchecked(trial, device);
    if (status == CLZIP_OK) {
        assert_int_equal(trial->out_size, trial->expected_size);
        assert_true(memcmp(trial->out, trial->expected, trial->out_size) == 0);
    }
    return status;
}

void trial_run_on_device(struct trial *trial, const char *device)
{
    if (trial_run(trial, device) != CLZIP_OK || trial->warnings)
        support_fail("%s%s", trial_error(trial), trial->log);
    assert_int_equal(trial_stat(trial, CLZIP_STAT_DEVICE_BYTES), trial->in_size);
}

const char *device_number(unsigned index)
{
    static char text[16];
    snprintf(text, sizeof text, "%u", index);
    return text;
}

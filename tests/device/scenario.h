/*
 * Device state lasts as long as its process, so each scenario runs in a child of a parent that
 * never loads OpenCL. A trial is one compression, checked against the CPU engine's bytes.
 */
#ifndef CLZIP_TESTS_SCENARIO_H
#define CLZIP_TESTS_SCENARIO_H

#include <string.h>

#include "shim.h"
#include "support.h"

typedef void (*scenario_fn)(void);

/* Runs a function in a child, and fails unless the child ends well. */
void in_child(scenario_fn run);

/* The same, for a child that must also write nothing to stderr. */
void in_silent_child(scenario_fn run);

void run_scenario(void **state);

#define SCENARIO(function)                                                                         \
    {                                                                                              \
        .name = #function, .test_func = run_scenario, .initial_state = &(scenario_fn)              \
        {                                                                                          \
            function                                                                               \
        }                                                                                          \
    }

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            support_fail("\"%s\" is not in \"%s\"", part, text);                                   \
    } while (0)

struct trial {
    clzip_context *ctx;
    uint8_t *in, *expected, *out;
    size_t in_size, expected_size, out_capacity, out_size;

    /* From the last run. */
    int notes, warnings;
    char log[4096];
};

/* Makes the input and the CPU's output, and a context with two threads and the smallest batches. */
void trial_start(struct trial *trial, int level, size_t in_size);
void trial_end(struct trial *trial);

void trial_set(struct trial *trial, clzip_option option, uint64_t value);
uint64_t trial_stat(const struct trial *trial, clzip_stat stat);
const char *trial_error(const struct trial *trial);

/* Compresses. If that succeeds, trial_run also requires the CPU's bytes. */
clzip_status trial_run_unchecked(struct trial *trial, const char *device);
clzip_status trial_run(struct trial *trial, const char *device);

/* Must succeed, all on the device and without a warning. */
void trial_run_on_device(struct trial *trial, const char *device);

/* The spelling of an index, valid until the next call. */
const char *device_number(unsigned index);

#endif

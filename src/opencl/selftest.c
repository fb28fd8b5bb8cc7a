/* Runs the sample through a device and through the C engine, and compares their parses. */
#include "opencl/selftest.h"

#include <string.h>
#include <time.h>

#include "lz77/lz77.h"
#include "opencl/sample.h"
#include "opencl/slot.h"
#include "pipeline/clock.h"
#include "pipeline/policy.h"

static bool run_batch(struct clz_slot *slot, int level, const uint8_t *sample, uint64_t timeout_ns,
                      struct clz_fault *fault)
{
    struct clz_cl_error error;
    size_t weight = 0;
    for (size_t i = 0; i < CLZ_SAMPLE_CHUNKS; i++)
        weight += clz_span_weight(clz_sample_chunks[i].length, clz_sample_chunks[i].history);
    uint8_t *input = clz_slot_reserve(slot, level, weight, &error);
    if (input)
        memcpy(input, sample, CLZ_SAMPLE_BYTES);
    if (!input || !clz_slot_submit(slot, clz_sample_chunks, CLZ_SAMPLE_CHUNKS, NULL, &error))
        return clz_fault_from_call(fault, error.call, error.code);

    const uint64_t start_ns = clz_now_ns();
    for (;;) {
        struct clz_batch_times times;
        const enum clz_batch_state state = clz_slot_poll(slot, &times, &error);
        if (state != CLZ_BATCH_RUNNING)
            return state == CLZ_BATCH_DONE || clz_fault_from_call(fault, error.call, error.code);
        const uint64_t age_ns = clz_now_ns() - start_ns;
        if (age_ns > timeout_ns)
            return clz_fault_set(fault, CLZ_FAULT_HUNG, "the self-test never completed");
        const struct timespec pause = {.tv_nsec = (long)clz_policy_poll_ns(age_ns)};
        nanosleep(&pause, NULL);
    }
}

static bool agrees(const struct clz_slot *slot, struct clz_lz77 *engine, int level,
                   const uint8_t *sample, struct clz_fault *fault)
{
    for (size_t i = 0; i < CLZ_SAMPLE_CHUNKS; i++) {
        const struct clz_span span = clz_sample_chunks[i];
        const struct clz_input input = {sample + span.offset, span.length, span.history};
        const struct clz_parse found = clz_slot_parse(slot, i);
        struct clz_parse expected;
        if (!engine || !clz_lz77_parse(engine, level, input, &expected))
            return clz_fault_set(fault, CLZ_FAULT_MEMORY, "out of memory");
        if (!clz_parse_equal(&expected, &found))
            return clz_fault_set(fault, CLZ_FAULT_UNFIT,
                                 "it gave a wrong result in the self-test at level %d", level);
    }
    return true;
}

bool clz_self_test(struct clz_slot *slot, int level, uint64_t timeout_ns, struct clz_fault *fault)
{
    uint8_t sample[CLZ_SAMPLE_BYTES];
    clz_make_sample(sample);
    if (!run_batch(slot, level, sample, timeout_ns, fault))
        return false;
    struct clz_lz77 *engine = clz_lz77_new();
    const bool passed = agrees(slot, engine, level, sample, fault);
    clz_lz77_free(engine);
    return passed;
}

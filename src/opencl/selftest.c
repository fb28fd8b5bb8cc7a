/*
 * The sample is tiny, because a simulator takes seconds a KB, but varied: words that give chains of
 * competing matches, noise, and a run longer than the longest match, in two chunks that start at
 * odd offsets, one of them with a history. A third has counted records, for the moods of a stride.
 */
#include "opencl/selftest.h"

#include <string.h>
#include <time.h>

#include "lz77/lz77.h"
#include "opencl/slot.h"
#include "pipeline/clock.h"
#include "pipeline/policy.h"

enum { NOISE_AT = 500, NOISE_BYTES = 60, RUN_AT = 900, RUN_BYTES = 300 };
enum { RECORDS_AT = 1500, RECORD_BYTES = 9, SAMPLE_BYTES = 1800 };

static const struct clz_span chunks[] = {
    {1, 402, 0}, {403, RECORDS_AT - 403, 402}, {RECORDS_AT, SAMPLE_BYTES - RECORDS_AT, 0}};
enum { CHUNK_COUNT = sizeof chunks / sizeof *chunks };

static void make_sample(uint8_t sample[SAMPLE_BYTES])
{
    static const char *const words[] = {
        "match ", "matches ",  "batch ",  "a ", "the longest match ",
        "latch",  "the long ", "at\xff\n"};
    uint32_t state = 1;
    const char *word = "";
    for (size_t i = 0; i < RECORDS_AT; i++) {
        state = state * 1664525 + 1013904223;
        if (!*word)
            word = words[state >> 29];
        sample[i] = i - NOISE_AT < NOISE_BYTES ? (uint8_t)(state >> 24) : (uint8_t)*word++;
    }
    memset(sample + RUN_AT, 0, RUN_BYTES);
    for (size_t i = 0; i < SAMPLE_BYTES - RECORDS_AT; i++) {
        const size_t row = i / RECORD_BYTES, field = i % RECORD_BYTES;
        sample[RECORDS_AT + i] = (uint8_t)(field == 0 ? row % 20 : field == 1 ? row : 'a' + field);
    }
}

static bool run_batch(struct clz_slot *slot, int level, const uint8_t *sample, uint64_t timeout_ns,
                      struct clz_fault *fault)
{
    struct clz_cl_error error;
    size_t weight = 0;
    for (size_t i = 0; i < CHUNK_COUNT; i++)
        weight += clz_span_weight(chunks[i].length, chunks[i].history);
    uint8_t *input = clz_slot_reserve(slot, level, weight, &error);
    if (input)
        memcpy(input, sample, SAMPLE_BYTES);
    if (!input || !clz_slot_submit(slot, chunks, CHUNK_COUNT, NULL, &error))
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
    for (size_t i = 0; i < CHUNK_COUNT; i++) {
        const struct clz_input input = {sample + chunks[i].offset, chunks[i].length,
                                        chunks[i].history};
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
    uint8_t sample[SAMPLE_BYTES];
    make_sample(sample);
    if (!run_batch(slot, level, sample, timeout_ns, fault))
        return false;
    struct clz_lz77 *engine = clz_lz77_new();
    const bool passed = agrees(slot, engine, level, sample, fault);
    clz_lz77_free(engine);
    return passed;
}

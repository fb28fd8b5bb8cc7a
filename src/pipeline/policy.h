/*
 * When a device is worth using, and how to feed it: pure functions of what has been measured.
 * Every tuning constant is in policy.c. No decision here can change a compressed byte.
 *
 * Rates are in bytes a nanosecond, which is GB/s. Capacities are in clz_span_weight's units.
 */
#ifndef CLZ_POLICY_H
#define CLZ_POLICY_H

#include "pipeline/offload.h"

enum {
    /* The weight of a full chunk with a full history. No batch is planned smaller. */
    CLZ_MIN_CAPACITY = CLZ_CHUNK_BYTES + CLZ_WINDOW + CLZ_TILE,
    /* Failed calls after which a device is dropped for good, not just until the next call. */
    CLZ_MAX_FAULTS = 3,
};

/* ---- Whether to use a device under "auto" ---- */

/* The CPU side, with whatever the C engine has been seen to do at this level. */
struct clz_cores {
    int level;
    unsigned threads;
    uint64_t bytes, ns;
};

/* What all the cores compress without a device: a prior, which measurements soon outweigh. */
double clz_policy_cpu_rate(const struct clz_cores *cores);

/* Whether finishing `bytes` in `ns` means that the cores set the pace, not the input or output. */
bool clz_policy_cores_are_busy(const struct clz_cores *cores, uint64_t bytes, uint64_t ns);

/* The size of the whole call. A stream of unknown length is taken to be half done. */
uint64_t clz_policy_call_bytes(const struct clz_workload *work);

/* Input that a device could still take. `past_bytes` is earlier calls', which hints at more. */
uint64_t clz_policy_bytes_ahead(const struct clz_workload *work, uint64_t past_bytes);

/* Whether a call of this size ends sooner on a device that is already up. */
bool clz_policy_call_gains(const struct clz_cores *cores, uint64_t call_bytes);

/* Whether the work ahead repays bringing up a first device, or one more beside those at work. */
bool clz_policy_start_pays(const struct clz_cores *cores, uint64_t bytes_ahead);

/* Workers that stand aside while a device starts, which it then does sooner. */
unsigned clz_policy_spare_cores(unsigned threads);
bool clz_policy_another_pays(double device_rate, uint64_t bytes_ahead);

/* ---- How many slots, and how large ---- */

struct clz_hardware {
    unsigned units;     /* compute units */
    bool shares_memory; /* its buffers are host memory */
    uint64_t memory_bytes, largest_buffer_bytes;
};

struct clz_footprint {
    uint64_t device_bytes, largest_buffer_bytes, pinned_bytes;
};

/* The most device memory to take. */
uint64_t clz_policy_device_budget(const struct clz_hardware *hardware);

/* What a footprint takes of the host's memory. */
uint64_t clz_policy_host_bytes(const struct clz_hardware *hardware, struct clz_footprint footprint);

struct clz_demand {
    int level;
    size_t batch_bytes;     /* the user's choice, or 0 */
    uint64_t call_bytes;    /* from clz_policy_call_bytes */
    uint64_t later_bytes;   /* what later calls are expected to bring */
    uint64_t earlier_bytes; /* what the device had done before this call */
    uint64_t device_budget, host_budget;
    size_t best_capacity;
    struct clz_footprint (*footprint)(int level, size_t capacity);
};

struct clz_shape {
    unsigned slots;        /* 1 or more */
    size_t capacity;       /* of a new slot, */
    size_t first_capacity; /* unless there is none to work with meanwhile */
    size_t enough;         /* a slot this large is not worth pinning anew */
};

/* The pool that a call would like. One smallest slot is granted whatever the budgets. */
struct clz_shape clz_policy_shape(const struct clz_hardware *hardware,
                                  const struct clz_demand *demand);

/* Whether "auto" should move from the cores to a device that has this many slots so far. */
bool clz_policy_takes_over(unsigned slots, bool growing);

/* How many of a call's batches run on one device at a time. The others wait, loaded. */
unsigned clz_policy_most_running(int level);

/* Whether a batch's search waits for that of the batch before it. */
bool clz_policy_takes_turns(int level);

/* ---- What batches teach ---- */

/* What is known of one device at one level. */
struct clz_pace {
    size_t launch_capacity; /* the largest batch whose launches stay short */
    unsigned depth;         /* the most batches worth having under way */

    /* The last verdict. */
    double rate;           /* 0 until there is one */
    bool saturated;        /* the device was rarely idle, so the rate is its limit */
    uint64_t covers_bytes; /* larger calls might go faster */
    uint64_t judged_ns;

    /* Evidence for the next. */
    unsigned batches;
    uint64_t bytes, busy_ns, idle_ns;
};

struct clz_sample {
    size_t weight;
    uint64_t bytes, call_bytes;
    uint64_t longest_launch_ns;
    uint64_t busy_ns; /* the batch's share of the time during which the device had work */
    uint64_t idle_ns; /* time without work since the batch before */
    uint64_t now_ns;
    bool growing; /* slots are still being added */
};

struct clz_pace clz_policy_first_pace(const struct clz_hardware *hardware, int level);

void clz_policy_observe(struct clz_pace *pace, const struct clz_hardware *hardware,
                        const struct clz_sample *sample);

/* The rate that the device has proved to be its limit for such a call, or 0. */
double clz_policy_proven_rate(const struct clz_pace *pace, uint64_t call_bytes, uint64_t now_ns);

/* Whether a device adds more beside the fastest one than waiting for its batches costs. */
bool clz_policy_helps(double rate, double fastest_rate);

/* The capacity of the next batch, for a slot of `slot_capacity`. */
size_t clz_policy_batch_capacity(const struct clz_pace *pace, size_t slot_capacity,
                                 size_t batch_bytes, uint64_t call_bytes);

/* ---- Waiting ---- */

/* How long to sleep before polling again, when the oldest batch has run for `age_ns`. */
uint64_t clz_policy_poll_ns(uint64_t age_ns);

/* The self-test's time limit. A runtime may compile kernels during their first launch. */
uint64_t clz_policy_self_test_ns(uint64_t timeout_ns);

#endif

/* The tuning constants of the device layer, and the decisions that follow from them. */
#include "pipeline/policy.h"

#include <sys/param.h>

#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)
#define US UINT64_C(1000)
#define MS (1000 * US)

/* What to assume of each level before anything has been measured. */
static const struct {
    double core_ns;   /* a byte in the C engine, on one core */
    double device_ns; /* a byte on a large GPU */
    uint64_t trip_ns; /* the least that a batch takes */
} priors[CLZIP_MAX_LEVEL + 1] = {
    [1] = {7, 0.06, 2 * MS},    [2] = {8, 0.06, 2 * MS},    [3] = {9, 0.06, 2 * MS},
    [4] = {11, 0.07, 2 * MS},   [5] = {14, 0.07, 3 * MS},   [6] = {15, 0.08, 3 * MS},
    [7] = {55, 0.13, 5 * MS},   [8] = {68, 0.16, 6 * MS},   [9] = {80, 0.19, 7 * MS},
    [10] = {150, 0.3, 12 * MS}, [11] = {250, 0.5, 25 * MS}, [12] = {400, 0.8, 50 * MS},
};

/* Using a device under "auto". */
#define PRIOR_BYTES (1 * MIB)      /* a prior counts as much as measuring this many bytes */
#define HOST_NS 1.0                /* a byte's staging, checksum and encoding, on one core */
#define BUSY_SHARE 0.5             /* cores that work less than this are waiting for I/O */
#define SMALL_CALL_BYTES (1 * MIB) /* smaller calls never touch a device */
#define START_NS (400 * MS)        /* platforms, a context, cached kernels and the first slots */
#define RAMP_TRIPS 4               /* and then the batches before a device is up to speed */
#define TEARDOWN_NS (170 * MS)     /* what a process that used a GPU takes longer to end */
#define START_MARGIN 2.0           /* the expected gain must be this many teardowns */
#define EASY_DATA_FACTOR 4         /* runs and noise take about a quarter of a prior */
#define FAIR_SAMPLE_NS (100 * MS)  /* on each core; a shorter sample may be all hard data, */
#define HARD_SAMPLE_FACTOR 1.25    /* and counts as at most this many priors */
#define SPARE_CORE_DIVISOR 8 /* with all 16 cores busy, start-up takes 430 ms; with 14, 345 ms */
#define TAKE_OVER_SLOTS 2    /* with one slot, the host and the device only take turns */

/* Slots. */
#define MAX_DEVICE_BYTES (3328 * MIB) /* with what the driver itself takes, about 4 GiB */
#define DEVICE_MEMORY_DIVISOR 2       /* leave the other half to the desktop */
#define LARGE_DEVICE_UNITS 32 /* from here up, overlapping batches are what fills a device */
#define LARGE_DEVICE_SLOTS 8
#define SMALL_DEVICE_SLOTS 4
#define FEWEST_SLOTS 3              /* one being filled, one on the device, one being encoded */
#define CAPACITY_A_UNIT (512 * KIB) /* more than this adds nothing but longer launches */
#define MODEST_CAPACITY (4 * MIB)   /* quick to pin, yet not all latency */
#define PIN_NS 0.2                  /* a byte, in huge pages */
#define PIN_SHARE 0.7               /* pinning may go on for this share of the device's time */
#define RETURN_FACTOR 4             /* a process that comes back will come back again */
#define REPIN_FACTOR 4              /* short of the final size, grow slots in steps this large */
#define BATCHES_A_CALL 6            /* so that a short call's stages overlap too */

/* Launches. */
#define LAUNCH_TARGET_NS (35 * MS)
#define LAUNCH_LIMIT_NS (50 * MS)
#define LAUNCH_STEP 4                /* the most that one measurement changes the size */
#define FIRST_LAZY_A_UNIT (64 * KIB) /* the first batch, for each compute unit */
#define FIRST_OPTIMAL_A_UNIT (32 * KIB)
#define LEAST_A_UNIT (16 * KIB) /* below this, units idle and launches get no shorter */
#define FIRST_OPTIMAL_LEVEL 7
#define QUEUE_NS (200 * MS) /* work to have queued on a device */
#define LEAST_DEPTH 2
#define MOST_RUNNING 4
#define FIRST_TOP_LEVEL 11

/* Judging a device's speed. */
#define WORK_BOUND_NS (10 * MS) /* a launch this long is not merely latency */
#define EVIDENCE_NS (100 * MS)
#define EVIDENCE_BATCHES 2
#define IDLE_DIVISOR 4          /* saturated: idle for under a quarter of the busy time */
#define VERDICT_NS (60000 * MS) /* after this, a slow device gets another chance */
#define VERDICT_REACH 4         /* and so it does for calls this many times larger */
#define HELPING_SHARE 0.25      /* of the fastest device's rate */

/* Waiting. */
#define POLL_LEAST_NS (100 * US)
#define POLL_MOST_NS (2 * MS)
#define POLL_AGE_DIVISOR 32 /* polling adds about 3% to a batch's latency */
#define SELF_TEST_LEAST_NS (20000 * MS)

static uint64_t clamp(uint64_t value, uint64_t least, uint64_t most)
{
    return MAX(least, MIN(value, most));
}

static uint64_t saturating_add(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static double core_ns_a_byte(const struct clz_cores *cores)
{
    const double prior_ns = priors[cores->level].core_ns * PRIOR_BYTES;
    return (prior_ns + (double)cores->ns) / (double)(PRIOR_BYTES + cores->bytes) + HOST_NS;
}

double clz_policy_cpu_rate(const struct clz_cores *cores)
{
    return cores->threads / core_ns_a_byte(cores);
}

/* What to hope for from a device, with the cores encoding behind it. */
static double hoped_rate(const struct clz_cores *cores)
{
    return MIN(1 / priors[cores->level].device_ns, cores->threads / HOST_NS);
}

bool clz_policy_cores_are_busy(const struct clz_cores *cores, uint64_t bytes, uint64_t ns)
{
    return (double)bytes >= BUSY_SHARE * clz_policy_cpu_rate(cores) * (double)ns;
}

static uint64_t remaining_bytes(const struct clz_workload *work)
{
    return work->remaining_bytes == CLZ_UNKNOWN_BYTES ? work->done_bytes : work->remaining_bytes;
}

uint64_t clz_policy_call_bytes(const struct clz_workload *work)
{
    return saturating_add(work->done_bytes, remaining_bytes(work));
}

uint64_t clz_policy_bytes_ahead(const struct clz_workload *work, uint64_t past_bytes)
{
    const uint64_t later_bytes = work->expected_bytes ? work->expected_bytes : past_bytes;
    return saturating_add(remaining_bytes(work), later_bytes);
}

bool clz_policy_call_gains(const struct clz_cores *cores, uint64_t call_bytes)
{
    if (call_bytes < SMALL_CALL_BYTES)
        return false;
    /* However many cores there are, a chunk is one core's work. */
    const double bytes_a_core = MAX((double)call_bytes / cores->threads, CLZ_CHUNK_BYTES);
    const double device_ns =
        (double)priors[cores->level].trip_ns + (double)call_bytes / hoped_rate(cores);
    return device_ns < bytes_a_core * core_ns_a_byte(cores);
}

/* Work goes on at the old rate during start-up; only the rest gets faster. */
static bool repays_start(uint64_t start_ns, double old_rate, double new_rate, uint64_t bytes)
{
    const double rest_ns = (double)bytes / old_rate - (double)start_ns;
    return rest_ns > 0 && rest_ns * (1 - old_rate / new_rate) > START_MARGIN * TEARDOWN_NS;
}

/* A run that ends during start-up loses its teardown, so this errs towards fast cores. */
bool clz_policy_start_pays(const struct clz_cores *cores, uint64_t bytes_ahead)
{
    const double prior_ns = priors[cores->level].core_ns + HOST_NS;
    double ns = core_ns_a_byte(cores);
    if (!cores->bytes)
        ns = prior_ns / EASY_DATA_FACTOR;
    else if (cores->ns < cores->threads * FAIR_SAMPLE_NS)
        ns = MIN(ns, HARD_SAMPLE_FACTOR * prior_ns);
    const uint64_t start_ns = START_NS + RAMP_TRIPS * priors[cores->level].trip_ns;
    return repays_start(start_ns, cores->threads / ns, hoped_rate(cores), bytes_ahead);
}

unsigned clz_policy_spare_cores(unsigned threads)
{
    return threads / SPARE_CORE_DIVISOR;
}

bool clz_policy_another_pays(double device_rate, uint64_t bytes_ahead)
{
    return repays_start(START_NS, device_rate, device_rate * (1 + HELPING_SHARE), bytes_ahead);
}

uint64_t clz_policy_device_budget(const struct clz_hardware *hardware)
{
    return MIN(MAX_DEVICE_BYTES, hardware->memory_bytes / DEVICE_MEMORY_DIVISOR);
}

uint64_t clz_policy_host_bytes(const struct clz_hardware *hardware, struct clz_footprint footprint)
{
    return footprint.pinned_bytes + (hardware->shares_memory ? footprint.device_bytes : 0);
}

static uint64_t slots_in_budget(const struct clz_hardware *hardware,
                                const struct clz_demand *demand, uint64_t capacity)
{
    const struct clz_footprint one = demand->footprint(demand->level, capacity);
    if (one.largest_buffer_bytes > hardware->largest_buffer_bytes)
        return 0;
    return MIN(demand->device_budget / one.device_bytes,
               demand->host_budget / clz_policy_host_bytes(hardware, one));
}

/* How many slots of this capacity the work is long enough to pin. */
static uint64_t slots_repaid(const struct clz_demand *demand, uint64_t capacity)
{
    const double bytes = (double)demand->call_bytes + (double)demand->later_bytes +
                         RETURN_FACTOR * (double)demand->earlier_bytes;
    const double slot_ns = PIN_NS * (double)demand->footprint(demand->level, capacity).pinned_bytes;
    return (uint64_t)(PIN_SHARE * bytes * priors[demand->level].device_ns / slot_ns);
}

static uint64_t halve(uint64_t capacity)
{
    return MAX(capacity / 2, CLZ_MIN_CAPACITY);
}

/* Half as much again allows for histories and padding in a call's weight. */
static uint64_t call_weight(uint64_t call_bytes)
{
    return saturating_add(call_bytes, call_bytes / 2);
}

static uint64_t call_batch_capacity(uint64_t call_bytes)
{
    return MAX(MODEST_CAPACITY, call_weight(call_bytes) / BATCHES_A_CALL);
}

struct clz_shape clz_policy_shape(const struct clz_hardware *hardware,
                                  const struct clz_demand *demand)
{
    const bool large = hardware->units >= LARGE_DEVICE_UNITS && !hardware->shares_memory;
    const uint64_t most_slots = large ? LARGE_DEVICE_SLOTS : SMALL_DEVICE_SLOTS;
    const uint64_t weight = call_weight(demand->call_bytes);

    /* The largest that the device and the budgets allow. Spans have 32-bit offsets. */
    uint64_t most = MIN(demand->best_capacity, hardware->units * CAPACITY_A_UNIT);
    most = clamp(demand->batch_bytes ? demand->batch_bytes : most, CLZ_MIN_CAPACITY, 1024 * MIB);
    const uint64_t wanted_slots = demand->batch_bytes ? FEWEST_SLOTS : most_slots * 3 / 4;
    while (most > CLZ_MIN_CAPACITY && slots_in_budget(hardware, demand, most) <
                                          (most > MODEST_CAPACITY ? wanted_slots : FEWEST_SLOTS))
        most = halve(most);

    /* The largest that the work can fill and repay. */
    uint64_t capacity = most;
    while (capacity > CLZ_MIN_CAPACITY && halve(capacity) >= weight)
        capacity = halve(capacity);
    while (!demand->batch_bytes && halve(capacity) >= MODEST_CAPACITY &&
           (halve(capacity) >= call_batch_capacity(demand->call_bytes) ||
            slots_repaid(demand, capacity) < wanted_slots))
        capacity = halve(capacity);

    uint64_t slots = clamp(slots_repaid(demand, capacity), FEWEST_SLOTS, most_slots);
    slots = MIN(slots, weight / capacity + 1);
    slots = clamp(slots_in_budget(hardware, demand, capacity), 1, slots);

    const bool final = capacity == most || capacity <= MODEST_CAPACITY;
    return (struct clz_shape){
        .slots = (unsigned)slots,
        .capacity = capacity,
        .first_capacity = demand->batch_bytes ? capacity : MIN(capacity, MODEST_CAPACITY),
        .enough = final ? capacity : capacity / REPIN_FACTOR + 1,
    };
}

bool clz_policy_takes_over(unsigned slots, bool growing)
{
    return slots >= (growing ? TAKE_OVER_SLOTS : 1);
}

/*
 * Batches that all start together end together, and the device idles while the host refills it: 13%
 * of level 9's speed on an H200. At the top levels that gap is short, and a fuller device gains 7%.
 */
unsigned clz_policy_most_running(int level)
{
    return level < FIRST_TOP_LEVEL ? MOST_RUNNING + clz_policy_takes_turns(level)
                                   : LARGE_DEVICE_SLOTS;
}

/*
 * A GPU starts launches in the order in which they become ready, so a short one may wait behind the
 * searches of several batches. Turns gain 3% at level 6 on an H200, and lose 9% at level 9.
 */
bool clz_policy_takes_turns(int level)
{
    return level < FIRST_OPTIMAL_LEVEL;
}

struct clz_pace clz_policy_first_pace(const struct clz_hardware *hardware, int level)
{
    const uint64_t a_unit = level < FIRST_OPTIMAL_LEVEL ? FIRST_LAZY_A_UNIT : FIRST_OPTIMAL_A_UNIT;
    return (struct clz_pace){
        .launch_capacity = MAX(CLZ_MIN_CAPACITY, hardware->units * a_unit),
        .depth = LEAST_DEPTH,
    };
}

static size_t next_launch_capacity(size_t capacity, const struct clz_hardware *hardware,
                                   const struct clz_sample *sample)
{
    const uint64_t weight = sample->weight;
    const uint64_t on_target = clamp(weight * LAUNCH_TARGET_NS / MAX(sample->longest_launch_ns, 1),
                                     weight / LAUNCH_STEP, weight * LAUNCH_STEP);
    if (sample->longest_launch_ns <= LAUNCH_LIMIT_NS)
        return MAX(capacity, MIN(on_target, UINT32_MAX));
    return clamp(on_target, MAX(CLZ_MIN_CAPACITY, hardware->units * LEAST_A_UNIT), capacity);
}

void clz_policy_observe(struct clz_pace *pace, const struct clz_hardware *hardware,
                        const struct clz_sample *sample)
{
    const size_t before = pace->launch_capacity;
    pace->launch_capacity = next_launch_capacity(before, hardware, sample);
    pace->depth = (unsigned)clamp(QUEUE_NS / MAX(sample->busy_ns, 1), LEAST_DEPTH, UINT8_MAX);

    /* Batches that are still growing say more about latency than about speed. */
    const bool work_bound = sample->longest_launch_ns >= WORK_BOUND_NS;
    if (!work_bound && (sample->growing || pace->launch_capacity > before))
        return;
    pace->batches++;
    pace->bytes += sample->bytes;
    pace->busy_ns += sample->busy_ns;
    pace->idle_ns += sample->idle_ns;
    if (pace->batches < EVIDENCE_BATCHES || pace->busy_ns < EVIDENCE_NS)
        return;

    const bool endless = sample->call_bytes > UINT64_MAX / VERDICT_REACH;
    *pace = (struct clz_pace){
        .launch_capacity = pace->launch_capacity,
        .depth = pace->depth,
        .rate = (double)pace->bytes / (double)pace->busy_ns,
        .saturated = pace->idle_ns < pace->busy_ns / IDLE_DIVISOR,
        .covers_bytes = endless ? UINT64_MAX : sample->call_bytes * VERDICT_REACH,
        .judged_ns = sample->now_ns,
    };
}

double clz_policy_proven_rate(const struct clz_pace *pace, uint64_t call_bytes, uint64_t now_ns)
{
    const bool holds = call_bytes <= pace->covers_bytes && now_ns < pace->judged_ns + VERDICT_NS;
    return pace->saturated && holds ? pace->rate : 0;
}

bool clz_policy_helps(double rate, double fastest_rate)
{
    return rate >= HELPING_SHARE * fastest_rate;
}

size_t clz_policy_batch_capacity(const struct clz_pace *pace, size_t slot_capacity,
                                 size_t batch_bytes, uint64_t call_bytes)
{
    const uint64_t automatic = MIN(pace->launch_capacity, call_batch_capacity(call_bytes));
    return clamp(batch_bytes ? batch_bytes : automatic, CLZ_MIN_CAPACITY, slot_capacity);
}

uint64_t clz_policy_poll_ns(uint64_t age_ns)
{
    return clamp(age_ns / POLL_AGE_DIVISOR, POLL_LEAST_NS, POLL_MOST_NS);
}

uint64_t clz_policy_self_test_ns(uint64_t timeout_ns)
{
    return MAX(timeout_ns, SELF_TEST_LEAST_NS);
}

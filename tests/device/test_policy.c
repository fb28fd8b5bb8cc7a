/* The decisions of the device layer, on machines that exist only as numbers. */
#include "pipeline/policy.h"
#include "support.h"

#define MIB (UINT64_C(1) << 20)
#define GB UINT64_C(1000000000)
#define MS UINT64_C(1000000)

static const struct clz_hardware large_card = {132, false, 80000 * MIB, 20000 * MIB};
static const struct clz_hardware small_card = {8, false, 256 * MIB, 64 * MIB};
static const struct clz_hardware integrated = {96, true, 8000 * MIB, 2000 * MIB};
static const struct clz_cores server = {.level = 6, .threads = 16};

static struct clz_footprint footprint(int level, size_t capacity)
{
    const uint64_t factor = level > 6 ? 32 : 12;
    return (struct clz_footprint){factor * capacity, factor / 2 * capacity, 3 * capacity};
}

static struct clz_demand demand_of(const struct clz_hardware *hardware, int level, uint64_t bytes)
{
    return (struct clz_demand){
        .level = level,
        .call_bytes = bytes,
        .device_budget = clz_policy_device_budget(hardware),
        .host_budget = UINT64_MAX,
        .best_capacity = level > 6 ? 16 * MIB : 32 * MIB,
        .footprint = footprint,
    };
}

static void start_up_needs_enough_work(void **state)
{
    (void)state;
    /* Unmeasured data may be easy, and a first sample may be harder than the rest. */
    const struct clz_cores sampled = {6, 16, MIB, 40 * MIB};
    assert_false(clz_policy_start_pays(&server, GB));
    assert_true(clz_policy_start_pays(&server, 4 * GB));
    assert_true(clz_policy_start_pays(&sampled, GB));
    assert_false(clz_policy_start_pays(&sampled, GB / 2));
    assert_true(clz_policy_start_pays(&(struct clz_cores){.level = 12, .threads = 16}, GB / 5));
    assert_true(clz_policy_start_pays(&(struct clz_cores){.level = 6, .threads = 2}, GB / 2));
    /* The top level's first batches are slow, so a second's work does not repay them. */
    const struct clz_cores top = {12, 16, 100 * MIB, 240 * (100 * MIB)};
    assert_false(clz_policy_start_pays(&top, 60 * MIB));
    assert_true(clz_policy_start_pays(&top, 100 * MIB));
    /* So many cores beat any GPU. */
    assert_false(clz_policy_start_pays(&(struct clz_cores){.level = 1, .threads = 512}, 1000 * GB));
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++) {
        const struct clz_cores one = {.level = level, .threads = 1};
        assert_false(clz_policy_start_pays(&one, 100000));
        assert_false(clz_policy_call_gains(&one, 100000));
        assert_true(clz_policy_call_gains(&one, 16 * MIB));
    }
}

static void measurements_outweigh_the_prior(void **state)
{
    (void)state;
    const struct clz_cores quick = {6, 16, 100 * MIB, 200 * MIB};
    const struct clz_cores slow = {6, 16, 100 * MIB, 10000 * MIB};
    assert_false(clz_policy_start_pays(&quick, GB));
    assert_true(clz_policy_start_pays(&slow, GB / 4));
    assert_true(clz_policy_cpu_rate(&slow) > 0.15 && clz_policy_cpu_rate(&slow) < 0.17);
}

static void work_ahead_is_summed_or_estimated(void **state)
{
    (void)state;
    const struct clz_workload file = {.done_bytes = 10, .remaining_bytes = 30};
    const struct clz_workload files = {.remaining_bytes = 30, .expected_bytes = 500};
    const struct clz_workload pipe = {.done_bytes = 70, .remaining_bytes = CLZ_UNKNOWN_BYTES};
    const struct clz_workload endless = {.remaining_bytes = 30, .expected_bytes = UINT64_MAX};
    assert_int_equal(clz_policy_call_bytes(&file), 40);
    assert_int_equal(clz_policy_call_bytes(&pipe), 140);
    assert_int_equal(clz_policy_bytes_ahead(&file, 5), 35);
    assert_int_equal(clz_policy_bytes_ahead(&files, 5), 530);
    assert_int_equal(clz_policy_bytes_ahead(&pipe, 0), 70);
    assert_int_equal(clz_policy_bytes_ahead(&endless, 0), UINT64_MAX);
    assert_true(clz_policy_cores_are_busy(&server, GB, 1000 * MS));
    assert_false(clz_policy_cores_are_busy(&server, GB / 10, 1000 * MS));
}

static void check_shape(const struct clz_hardware *hardware, const struct clz_demand *demand)
{
    const struct clz_shape shape = clz_policy_shape(hardware, demand);
    const struct clz_footprint one = footprint(demand->level, shape.capacity);
    assert_true(shape.slots >= 1 && shape.slots <= 8);
    assert_true(shape.first_capacity >= CLZ_MIN_CAPACITY && shape.first_capacity <= shape.capacity);
    assert_true(shape.enough > 0 && shape.enough <= shape.capacity);
    if (shape.slots == 1 && shape.capacity == CLZ_MIN_CAPACITY)
        return;
    assert_true(shape.slots * one.device_bytes <= 4096 * MIB);
    assert_true(shape.slots * one.device_bytes <= hardware->memory_bytes / 2);
    assert_true(shape.slots * clz_policy_host_bytes(hardware, one) <= demand->host_budget);
    assert_true(one.largest_buffer_bytes <= hardware->largest_buffer_bytes);
}

static void shapes_keep_to_every_limit(void **state)
{
    (void)state;
    struct rng rng = {1};
    for (int i = 0; i < 20000; i++) {
        struct clz_hardware hardware = {1 + (unsigned)rng_below(&rng, 200), rng_below(&rng, 2),
                                        64 * MIB << rng_below(&rng, 12), 0};
        hardware.largest_buffer_bytes = hardware.memory_bytes >> rng_below(&rng, 8);
        struct clz_demand demand = demand_of(&hardware, 1 + (int)rng_below(&rng, 12), 0);
        demand.call_bytes = rng_next(&rng) >> rng_below(&rng, 64);
        demand.later_bytes = rng_next(&rng) >> rng_below(&rng, 64);
        demand.host_budget = rng_next(&rng) >> (28 + rng_below(&rng, 20));
        demand.batch_bytes = rng_below(&rng, 4) ? 0 : MIB / 4 << rng_below(&rng, 13);
        check_shape(&hardware, &demand);
    }
}

static void pinning_follows_the_work(void **state)
{
    (void)state;
    struct clz_demand demand = demand_of(&large_card, 6, 100 * GB);
    const struct clz_shape full = clz_policy_shape(&large_card, &demand);
    assert_int_equal(full.slots, 8);
    assert_int_equal(full.capacity, demand.best_capacity);
    assert_true(full.first_capacity <= 8 * MIB);

    demand.call_bytes = GB;
    const struct clz_shape brief = clz_policy_shape(&large_card, &demand);
    assert_true(brief.slots >= 3 && brief.capacity >= 4 * MIB);
    assert_true(brief.slots * brief.capacity <= full.slots * full.capacity / 2);

    demand.earlier_bytes = 10 * GB;
    assert_int_equal(clz_policy_shape(&large_card, &demand).capacity, full.capacity);

    demand.call_bytes = 1000;
    assert_int_equal(clz_policy_shape(&large_card, &demand).slots, 1);
    assert_int_equal(clz_policy_shape(&large_card, &demand).capacity, CLZ_MIN_CAPACITY);

    demand = demand_of(&small_card, 12, 100 * GB);
    assert_true(clz_policy_shape(&small_card, &demand).slots >= 3);
}

/* A device whose batches take a fixed latency plus a time for each byte, in one launch. */
struct model {
    const struct clz_hardware *hardware;
    double rate;
    uint64_t latency_ns, idle_ns, now_ns;
    bool growing;
    struct clz_pace pace;
    size_t weight;
    uint64_t launch_ns;
};

static void run_batches(struct model *model, int count)
{
    if (!model->pace.depth)
        model->pace = clz_policy_first_pace(model->hardware, 6);
    while (count-- > 0) {
        model->weight = clz_policy_batch_capacity(&model->pace, 32 * MIB, 0, 10 * GB);
        model->launch_ns = model->latency_ns + (uint64_t)((double)model->weight / model->rate);
        model->now_ns += model->launch_ns + model->idle_ns;
        const struct clz_sample sample = {model->weight,    model->weight,    10 * GB,
                                          model->launch_ns, model->launch_ns, model->idle_ns,
                                          model->now_ns,    model->growing};
        clz_policy_observe(&model->pace, model->hardware, &sample);
    }
}

static double proven(const struct model *model)
{
    return clz_policy_proven_rate(&model->pace, 10 * GB, model->now_ns);
}

static void a_fast_device_gets_full_batches_at_once(void **state)
{
    (void)state;
    struct model model = {&large_card, .rate = 15, .latency_ns = 2 * MS};
    run_batches(&model, 1);
    assert_true(model.weight >= 4 * MIB);
    run_batches(&model, 1);
    assert_int_equal(model.weight, 32 * MIB);
    assert_true(model.pace.depth >= 8);
}

static void launches_stay_short_on_a_slow_device(void **state)
{
    (void)state;
    struct model model = {&integrated, .rate = 0.4, .latency_ns = MS};
    for (int i = 0; i < 10; i++) {
        run_batches(&model, 1);
        assert_true(model.launch_ns <= 50 * MS);
    }
    assert_true(model.launch_ns >= 20 * MS);
    model.rate = 0.05; /* harder data */
    run_batches(&model, 3);
    assert_true(model.launch_ns <= 50 * MS);
}

static void only_a_saturated_device_is_judged(void **state)
{
    (void)state;
    struct model slow = {&small_card, .rate = 0.005, .growing = true};
    run_batches(&slow, 2);
    assert_true(proven(&slow) > 0.0049 && proven(&slow) < 0.0051);
    assert_true(clz_policy_proven_rate(&slow.pace, 1000 * GB, slow.now_ns) == 0);
    assert_true(clz_policy_proven_rate(&slow.pace, GB, slow.now_ns + 3600000 * MS) == 0);

    struct model starved = {&small_card, .rate = 0.005, .idle_ns = 500 * MS};
    run_batches(&starved, 50);
    assert_true(proven(&starved) == 0);

    struct model warming = {&large_card, .rate = 15, .latency_ns = 5 * MS, .growing = true};
    run_batches(&warming, 50);
    assert_true(proven(&warming) == 0);
    warming.growing = false;
    run_batches(&warming, 50);
    assert_true(proven(&warming) > 4);
}

static void more_devices_must_earn_their_place(void **state)
{
    (void)state;
    assert_true(clz_policy_helps(5, 10));
    assert_false(clz_policy_helps(0.5, 10));
    assert_true(clz_policy_another_pays(1, 10 * GB));
    assert_false(clz_policy_another_pays(10, GB));
}

static void polls_are_prompt_then_sparse(void **state)
{
    (void)state;
    assert_true(clz_policy_poll_ns(0) >= MS / 20 && clz_policy_poll_ns(MS) <= MS / 5);
    assert_true(clz_policy_poll_ns(1000 * MS) >= MS && clz_policy_poll_ns(UINT64_MAX) <= 5 * MS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(start_up_needs_enough_work),
        cmocka_unit_test(measurements_outweigh_the_prior),
        cmocka_unit_test(work_ahead_is_summed_or_estimated),
        cmocka_unit_test(shapes_keep_to_every_limit),
        cmocka_unit_test(pinning_follows_the_work),
        cmocka_unit_test(a_fast_device_gets_full_batches_at_once),
        cmocka_unit_test(launches_stay_short_on_a_slow_device),
        cmocka_unit_test(only_a_saturated_device_is_judged),
        cmocka_unit_test(more_devices_must_earn_their_place),
        cmocka_unit_test(polls_are_prompt_then_sparse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

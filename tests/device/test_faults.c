/* Whatever a device does wrong, the bytes are the CPU's, and the user is told. */
#include "cl/passes.h"
#include "lz77/levels.h"
#include "scenario.h"

enum { FOUR_BATCHES = 3 * CLZ_CHUNK_BYTES + 50000 };

static void start_warm(struct trial *trial)
{
    shim.copies = 16;
    trial_start(trial, 1, FOUR_BATCHES);
    trial_run_on_device(trial, "0");
}

static void assert_cpu_stepped_in(const struct trial *trial, const char *cause)
{
    assert_int_equal(trial->warnings, 1);
    assert_contains(trial->log, cause);
    assert_true(trial_stat(trial, CLZIP_STAT_CPU_BYTES) > 0);
    assert_int_equal(trial_stat(trial, CLZIP_STAT_CPU_BYTES) +
                         trial_stat(trial, CLZIP_STAT_DEVICE_BYTES),
                     trial->in_size);
}

static void a_device_is_forgiven_twice(void)
{
    struct trial trial;
    start_warm(&trial);
    trial_run_on_device(&trial, "0");
    for (int faults = 1; faults <= 3; faults++) {
        /* About the middle of the call, with other batches under way. */
        const long before = shim.calls;
        trial_run_on_device(&trial, "0");
        trial_run_on_device(&trial, "0");
        shim.countdown = (shim.calls - before) / 4;
        while (trial_run(&trial, "0") == CLZIP_OK && !trial.warnings)
            shim.countdown = 2; /* it was a call that could be done without */
        assert_cpu_stepped_in(&trial, "CL_OUT_OF_RESOURCES");
    }
    const long batches = shim.batches;
    assert_int_equal(trial_run(&trial, "0"), CLZIP_OK);
    assert_cpu_stepped_in(&trial, "CL_OUT_OF_RESOURCES");
    assert_int_equal(shim.batches, batches);
    trial_end(&trial);
}

static void a_batch_that_never_completes_is_redone(void)
{
    struct trial trial;
    start_warm(&trial);
    trial_set(&trial, CLZIP_OPTION_DEVICE_TIMEOUT, 300);
    shim.hang_from = shim.batches + 2;
    assert_int_equal(trial_run(&trial, "0"), CLZIP_OK);
    assert_cpu_stepped_in(&trial, "did not complete in 300 ms");
    assert_true(trial_stat(&trial, CLZIP_STAT_REDONE_BYTES) > 0);

    shim.hang_from = 0;
    const long batches = shim.batches;
    assert_int_equal(trial_run(&trial, "0"), CLZIP_OK);
    assert_cpu_stepped_in(&trial, "did not complete");
    assert_int_equal(shim.batches, batches);
    trial_end(&trial);
}

static void the_other_device_carries_on(void)
{
    struct trial trial;
    start_warm(&trial);
    trial_set(&trial, CLZIP_OPTION_DEVICE_TIMEOUT, 100);
    shim.hang_from = shim.batches + 1;
    assert_int_equal(trial_run(&trial, "0"), CLZIP_OK);
    shim.hang_from = 0;
    trial_set(&trial, CLZIP_OPTION_DEVICE_TIMEOUT, 60000);
    assert_int_equal(trial_run(&trial, "0,1"), CLZIP_OK);
    assert_contains(trial.log, "going on without it");
    assert_int_equal(trial_stat(&trial, CLZIP_STAT_DEVICE_BYTES), trial.in_size);
    trial_end(&trial);
}

/* Those launches have no event to fail. The plan is longer than the passes first queued. */
static void a_lost_parse_is_noticed(void)
{
    struct trial trial;
    shim.copies = CLZ_MOST_PASSES + 2;
    shim.lost_kernel = "parse";
    trial_start(&trial, CLZIP_MAX_LEVEL, 2000);
    unsigned lost = 0;
    for (;; lost++) {
        trial_run_on_device(&trial, device_number(lost));
        shim.launches_to_loss = lost + 1;
        assert_int_equal(trial_run(&trial, device_number(lost)), CLZIP_OK);
        if (shim.launches_to_loss)
            break;
        assert_cpu_stepped_in(&trial, "the count of the passes");
    }
    assert_true(lost > 1 + clz_usual_passes(clz_level(CLZIP_MAX_LEVEL)));
    trial_end(&trial);
}

/* It may change the bytes, but --verify finds nothing wrong with them. */
static void a_lost_path_leaves_valid_tokens(void)
{
    struct trial trial;
    shim.copies = 1;
    shim.lost_kernel = "path";
    trial_start(&trial, CLZIP_MAX_LEVEL, 2000);
    trial_set(&trial, CLZIP_OPTION_VERIFY, 1);
    trial_run_on_device(&trial, "0");
    unsigned lost = 0;
    while (!shim.launches_to_loss) {
        shim.launches_to_loss = ++lost;
        assert_int_equal(trial_run_unchecked(&trial, "0"), CLZIP_OK);
        assert_int_equal(trial_stat(&trial, CLZIP_STAT_DEVICE_BYTES), trial.in_size);
    }
    assert_true(lost > 1 + clz_usual_passes(clz_level(CLZIP_MAX_LEVEL)));
    trial_end(&trial);
}

/* ---- Results spoilt in the buffer that they were read back into ---- */

static uint32_t *tokens_of(struct clz_parse *parse)
{
    return (uint32_t *)parse->tokens;
}

static struct clz_block *first_block(struct clz_parse *parse)
{
    return (struct clz_block *)parse->blocks;
}

static uint32_t *first_match(struct clz_parse *parse)
{
    uint32_t *token = tokens_of(parse);
    while ((*token & CLZ_FIELD_MASK) < CLZ_MATCH)
        token++;
    return token;
}

static void all_bits_set(struct clz_parse *parse)
{
    tokens_of(parse)[parse->token_count / 2] = UINT32_MAX;
}

static void before_the_history(struct clz_parse *parse)
{
    const uint32_t farthest = (CLZ_MATCH + CLZ_DISTANCE_SYMBOLS - 1) | 8191 << CLZ_FIELD_BITS;
    uint32_t *token = first_match(parse);
    *token = (*token & CLZ_FIELD_MASK) | farthest << CLZ_FIELD_BITS;
}

static void one_byte_too_long(struct clz_parse *parse)
{
    ++*first_match(parse);
}

static void a_token_short(struct clz_parse *parse)
{
    first_block(parse)->tokens--;
}

static void a_huge_block(struct clz_parse *parse)
{
    first_block(parse)->bytes = first_block(parse)->tokens = UINT32_MAX;
}

static void no_counts(struct clz_parse *parse)
{
    memset(first_block(parse)->count, 0, sizeof first_block(parse)->count);
}

static void no_blocks(struct clz_parse *parse)
{
    parse->block_count = 0;
}

static void noise(struct clz_parse *parse)
{
    data_fill(&(struct rng){7}, DATA_NOISE, (uint8_t *)tokens_of(parse),
              parse->token_count * sizeof *parse->tokens);
}

/* Valid in every way, but for what it decodes to. */
static void swapped_literals(struct clz_parse *parse)
{
    for (uint32_t *token = tokens_of(parse);; token++) {
        const uint32_t first = *token & CLZ_FIELD_MASK;
        const uint32_t second = *token >> CLZ_FIELD_BITS;
        if (first < CLZ_MATCH && second < CLZ_MATCH && first != second) {
            *token = second | first << CLZ_FIELD_BITS;
            return;
        }
    }
}

/* The copy is fresh, so its first batch is the self-test. */
static void spoil_after_self_test(void (*spoil)(struct clz_parse *))
{
    shim.spoil = spoil;
    shim.spoil_from = shim.batches + 2;
}

static void invalid_results_are_always_caught(void)
{
    static void (*const spoilers[])(struct clz_parse *) = {
        all_bits_set, before_the_history, one_byte_too_long, a_token_short,
        a_huge_block, no_counts,          no_blocks,         noise};
    struct trial trial;
    shim.copies = 16;
    trial_start(&trial, 1, 40000);
    for (unsigned i = 0; i < sizeof spoilers / sizeof *spoilers; i++) {
        spoil_after_self_test(spoilers[i]);
        assert_int_equal(trial_run(&trial, device_number(i)), CLZIP_OK);
        assert_cpu_stepped_in(&trial, "wrong result");
        assert_int_equal(trial_stat(&trial, CLZIP_STAT_REDONE_BYTES), trial.in_size);
    }
    trial_end(&trial);
}

static void merely_wrong_results_need_verify(void)
{
    struct trial trial;
    start_warm(&trial);
    spoil_after_self_test(swapped_literals);
    assert_int_equal(trial_run_unchecked(&trial, "1"), CLZIP_OK);
    assert_true(memcmp(trial.out, trial.expected, trial.expected_size) != 0);

    trial_set(&trial, CLZIP_OPTION_VERIFY, 1);
    assert_int_equal(trial_run(&trial, "1"), CLZIP_OK);
    assert_cpu_stepped_in(&trial, "wrong result");
    assert_int_equal(trial_stat(&trial, CLZIP_STAT_DEVICE_BYTES), 0);
    trial_end(&trial);
}

static void the_self_test_rejects_a_wrong_device(void)
{
    struct trial trial;
    shim.copies = 1;
    shim.spoil = swapped_literals;
    shim.spoil_from = 1;
    trial_start(&trial, 6, 2000);
    assert_int_equal(trial_run(&trial, "0"), CLZIP_ERROR_NO_DEVICE);
    assert_contains(trial_error(&trial), "self-test");
    assert_int_equal(trial_run(&trial, "0"), CLZIP_ERROR_NO_DEVICE);
    assert_int_equal(shim.batches, 1);
    assert_int_equal(trial_run(&trial, "cpu"), CLZIP_OK);
    trial_end(&trial);
}

static void a_new_level_is_tested_too(void)
{
    struct trial trial;
    start_warm(&trial);
    trial_end(&trial);
    trial_start(&trial, 7, 2000);
    shim.spoil = swapped_literals;
    shim.spoil_from = 1;
    assert_int_equal(trial_run(&trial, "0"), CLZIP_OK);
    assert_cpu_stepped_in(&trial, "self-test at level 7");
    trial_end(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(a_device_is_forgiven_twice),
        SCENARIO(a_batch_that_never_completes_is_redone),
        SCENARIO(the_other_device_carries_on),
        SCENARIO(a_lost_parse_is_noticed),
        SCENARIO(a_lost_path_leaves_valid_tokens),
        SCENARIO(invalid_results_are_always_caught),
        SCENARIO(merely_wrong_results_need_verify),
        SCENARIO(the_self_test_rejects_a_wrong_device),
        SCENARIO(a_new_level_is_tested_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

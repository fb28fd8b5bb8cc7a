#include "rig.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "lz77/engine.h"
#include "lz77/levels.h"
#include "opencl/devices.h"
#include "opencl/kernels/state.h"

enum { MOST_CHUNKS = 1024, MOST_BYTES = 32 << 20, NAME_BYTES = 48 };

static const struct clz_device *device;
static struct clz_kernel_config config;
static cl_context context;
static cl_program program;
static struct clz_slot *slot;
static struct clz_lz77 *engine;

static struct {
    uint8_t bytes[MOST_BYTES];
    struct clz_span spans[MOST_CHUNKS];
    char names[MOST_CHUNKS][NAME_BYTES];
    size_t size, count, weight;
} batch;

static const struct clz_device *test_device(void)
{
    const size_t count = clz_devices_count();
    const uint64_t gpus = clz_devices_eligible();
    size_t index = strtoul(support_device(), NULL, 10);
    if (!strcmp(support_device(), "gpu"))
        index = gpus ? (size_t)__builtin_ctzll(gpus) : count;
    if (index >= count)
        support_fail("there is no OpenCL device '%s'", support_device());
    return clz_devices_at(index);
}

bool rig_is_gpu(void)
{
    return !strcmp(test_device()->info.kind, "GPU");
}

static void build_program(const char *prelude)
{
    cl_device_id id = device->id;
    const char *sources[] = {prelude, clz_kernel_source};
    /* Oclgrind's optimiser emits intrinsics that its interpreter lacks. */
    char options[1024] = "-cl-opt-disable ";
    const size_t kept = strcmp(device->platform, "Oclgrind") != 0 ? 0 : strlen(options);
    clz_kernel_options(config, options + kept, sizeof options - kept);
    program = clCreateProgramWithSource(context, 2, sources, NULL, NULL);
    assert_non_null(program);
    if (clBuildProgram(program, 1, &id, options, NULL, NULL) == CL_SUCCESS)
        return;
    static char log[1 << 16];
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    support_fail("the kernels do not build with %s:\n%s", options, log);
}

bool rig_open(size_t local_kib, enum item_order order)
{
    const char *prelude = disorder_prelude(order, rig_is_gpu());
    device = test_device();
    if (local_kib << 10 > device->local_bytes || (order != ITEMS_UNFORCED && !*prelude))
        return false;
    config = local_kib ? (struct clz_kernel_config){local_kib << 10, CLZ_GROUP, false}
                       : (struct clz_kernel_config){device->local_bytes, device->group_size,
                                                    device->nvidia};
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->platform_id, 0};
    cl_device_id id = device->id;
    context = clCreateContext(properties, 1, &id, NULL, NULL, NULL);
    engine = clz_lz77_new();
    assert_true(context && engine);
    build_program(prelude);
    rig_renew_slot();
    return true;
}

void rig_close(void)
{
    clz_slot_free(slot);
    clz_lz77_free(engine);
    clReleaseProgram(program);
    clReleaseContext(context);
}

static void require(bool holds, const struct clz_cl_error *error)
{
    if (!holds)
        support_fail("%s gave %d", error->call, error->code);
}

void rig_renew_slot(void)
{
    struct clz_cl_error error;
    clz_slot_free(slot);
    slot = clz_slot_new(context, device->id, program, config, NULL, &error);
    require(slot, &error);
}

void rig_clear(void)
{
    batch.size = batch.count = batch.weight = 0;
}

static void add_bytes(const uint8_t *data, size_t size, size_t gap)
{
    assert_true(batch.size + gap + size <= MOST_BYTES);
    data_fill(&(struct rng){batch.size}, DATA_NOISE, batch.bytes + batch.size, gap);
    memcpy(batch.bytes + batch.size + gap, data, size);
    batch.size += gap + size;
}

static void add_span(const char *name, size_t offset, size_t length, size_t history)
{
    assert_true(batch.count < MOST_CHUNKS);
    snprintf(batch.names[batch.count], NAME_BYTES, "%s", name);
    batch.spans[batch.count++] = (struct clz_span){offset, length, history};
    batch.weight += clz_span_weight(length, history);
}

void rig_add(const char *name, struct clz_input input, size_t gap)
{
    add_bytes(input.data - input.history, input.history + input.length, gap);
    add_span(name, batch.size - input.length, input.length, input.history);
}

void rig_add_stream(const char *name, const uint8_t *data, size_t size, size_t chunk_bytes)
{
    const size_t start = batch.size;
    add_bytes(data, size, 0);
    for (size_t at = 0; at < MAX(size, 1); at += chunk_bytes)
        add_span(name, start + at, MIN(chunk_bytes, size - at), MIN(at, CLZ_WINDOW));
}

struct clz_tactics rig_tactics(int level, struct clz_input input)
{
    const struct clz_level *row = clz_level(level);
    const struct clz_character character = clz_choose_kind(input);
    const uint32_t kind = clz_kind_at(row, character);
    return clz_tactics(row, kind, character,
                       clz_chains(row, kind, character.long_key, character.stride));
}

size_t rig_weight(void)
{
    return MAX(batch.weight, batch.size);
}

static void run_batch(int level)
{
    struct clz_cl_error error;
    uint8_t *input = clz_slot_reserve(slot, level, rig_weight(), &error);
    require(input, &error);
    memcpy(input, batch.bytes, batch.size);
    require(clz_slot_submit(slot, batch.spans, batch.count, NULL, &error), &error);
    struct clz_batch_times times;
    enum clz_batch_state state;
    while ((state = clz_slot_poll(slot, &times, &error)) == CLZ_BATCH_RUNNING)
        usleep(500);
    require(state == CLZ_BATCH_DONE, &error);
    /* The slot does not check that its list of commands has room, and an overrun would hide. */
    assert_true(slot->command_count <= CLZ_MOST_COMMANDS - 2);
    if (memcmp(input, batch.bytes, batch.size) != 0)
        support_fail("the batch changed its input");
}

static void describe_difference(const struct clz_parse *expected, const struct clz_parse *found)
{
    print_error("The C engine has %u blocks and %u tokens, and the device %u and %u.\n",
                expected->block_count, expected->token_count, found->block_count,
                found->token_count);
    for (uint32_t i = 0; i < MIN(expected->token_count, found->token_count); i++) {
        if (expected->tokens[i] != found->tokens[i]) {
            print_error("Token %u is %#x, and on the device %#x.\n", i, expected->tokens[i],
                        found->tokens[i]);
            return;
        }
    }
}

void rig_compare(int level)
{
    run_batch(level);
    for (size_t i = 0; i < batch.count; i++) {
        const struct clz_span span = batch.spans[i];
        const struct clz_input input = {batch.bytes + span.offset, span.length, span.history};
        const struct clz_parse found = clz_slot_parse(slot, i);
        struct clz_parse expected;
        assert_true(clz_lz77_parse(engine, level, input, &expected));
        if (clz_parse_equal(&expected, &found))
            continue;
        describe_difference(&expected, &found);
        support_fail("level %d, chunk %zu of %zu (%s): %u bytes at %u after a history of %u", level,
                     i, batch.count, batch.names[i], span.length, span.offset, span.history);
    }
}

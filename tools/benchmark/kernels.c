/*
 * Usage: clzip-bench-kernels DEVICE FILE
 * Times each stage of one large batch that has the device to itself, beside its floor: the time
 * that the device takes to copy as many bytes as the stage must read and write.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "cl/chains.h"
#include "cl/passes.h"
#include "lz77/levels.h"
#include "opencl/kernels/state.h"
#include "opencl/program.h"

/* A stage with one work-group for each chunk needs this many to fill a large GPU. */
enum { CHUNKS = 1024, RESTART_CHUNKS = 16, RUNS = 3 };
#define BYTES ((size_t)CHUNKS * CLZ_CHUNK_BYTES)

static struct clz_cl_error error;

static void require(bool ok)
{
    if (!ok)
        errx(1, "%s failed with %d", error.call, error.code);
}

static struct clz_slot *open_slot(const char *text)
{
    char *end;
    const unsigned long index = strtoul(text, &end, 10);
    if (end == text || *end || index >= clz_devices_count())
        errx(2, "'%s' is not the number of a device in clzip --list-devices", text);
    const struct clz_device *device = clz_devices_at(index);
    if (device->why_unusable)
        errx(1, "%s is unusable: %s", device->name, device->why_unusable);
    struct clz_fault fault;
    const struct clz_program *program = clz_program_new(device, &fault);
    struct clz_slot *slot = program ? clz_program_new_slot(program, &fault) : NULL;
    if (!slot)
        errx(1, "%s: %s", device->name, fault.text);
    printf("%s, %zu bytes a batch\n", device->name, BYTES);
    return slot;
}

static void fill_with_copies(uint8_t *input, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        err(1, "%s", path);
    const size_t size = fread(input, 1, BYTES, file);
    if (!size || ferror(file))
        errx(1, "%s: empty or unreadable", path);
    fclose(file);
    for (size_t at = size; at < BYTES; at++)
        input[at] = input[at - size];
}

/* Bytes read and written in a nanosecond. */
static double copy_rate(const struct clz_slot *slot)
{
    cl_ulong start = 0, end = 0;
    for (int run = 0; run < RUNS; run++) {
        cl_event event;
        require(clz_call_ok(clEnqueueCopyBuffer(slot->queue, slot->buffers[CLZ_BUFFER_PREV],
                                                slot->buffers[CLZ_BUFFER_CHOICES], 0, 0, 2 * BYTES,
                                                0, NULL, &event),
                            "clEnqueueCopyBuffer", &error));
        clFinish(slot->queue);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        clReleaseEvent(event);
    }
    return 4.0 * BYTES / (double)(end - start);
}

/* The times of the last run; the others warm the device. */
static struct clz_batch_times run_batch(struct clz_slot *slot)
{
    static struct clz_span spans[CHUNKS];
    for (uint32_t i = 0; i < CHUNKS; i++)
        spans[i] = (struct clz_span){i * CLZ_CHUNK_BYTES, CLZ_CHUNK_BYTES,
                                     i % RESTART_CHUNKS ? CLZ_WINDOW : 0};
    struct clz_batch_times times;
    for (int run = 0; run < RUNS; run++) {
        require(clz_slot_submit(slot, spans, CHUNKS, NULL, &error));
        enum clz_batch_state state;
        while ((state = clz_slot_poll(slot, &times, &error)) == CLZ_BATCH_RUNNING)
            clFinish(slot->queue);
        require(state == CLZ_BATCH_DONE);
    }
    return times;
}

static double ms_per_gb(uint64_t ns)
{
    return 1e3 * (double)ns / BYTES;
}

/* Traffic is in bytes for each byte of text; it leaves out histories, counts and tokens. */
static void report(int number, struct clz_batch_times times, double rate)
{
    const struct clz_level *level = clz_level(number);
    const double links = sizeof(uint16_t) * clz_keys(level->chains[CLZ_TEXT]),
                 choice = sizeof(uint32_t);
    const double matches = level->passes ? CLZ_KEPT * sizeof(uint32_t) : 0;
    const double walk = 1 + choice, path = 1 + matches + choice;
    const struct clz_plan plan = clz_plan(level, CLZ_TEXT, 0, 0, false, CLZ_CHUNK_BYTES);
    double parses = walk;
    for (uint32_t pass = 0; pass < plan.passes; pass++)
        parses += (path + walk) / clz_scale(plan, pass);
    printf("%5d %7.1f %7.1f (%4.1f) %7.1f (%4.1f) %7.1f (%4.1f) %8.1f\n", number,
           ms_per_gb(times.upload_ns), ms_per_gb(times.link_ns), 1e3 * (1 + links) / rate,
           ms_per_gb(times.match_ns), 1e3 * (1 + links + matches + choice) / rate,
           ms_per_gb(times.parse_ns), 1e3 * parses / rate, ms_per_gb(times.download_ns));
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: clzip-bench-kernels DEVICE FILE");
    struct clz_slot *slot = open_slot(argv[1]);
    double rate = 0;
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++) {
        uint8_t *input = clz_slot_reserve(
            slot, level, CHUNKS * clz_span_weight(CLZ_CHUNK_BYTES, CLZ_WINDOW), &error);
        require(input != NULL);
        if (level == 1) {
            fill_with_copies(input, argv[2]);
            rate = copy_rate(slot);
            printf("copying reads and writes %.0f GB/s; ms/GB, and in brackets the floor:\n", rate);
            printf("level  upload    link          match          parse        download\n");
        }
        report(level, run_batch(slot), rate);
    }
    clz_slot_free(slot);
    return 0;
}

/* Turns a call's tallies into the context's statistics, and names what limited its speed. */
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "pipeline/clock.h"
#include "pipeline/state.h"

void clz_usage_add_device(struct clz_usage *usage, const char *name)
{
    for (size_t i = 0; i < usage->device_count; i++)
        if (usage->devices[i] == name)
            return;
    if (usage->device_count < CLZ_MAX_DEVICES)
        usage->devices[usage->device_count++] = name;
}

/*
 * The part that waited least for the others. A device counts as busy while it has any batch, which
 * need not fill it, so another part that hardly ever waited comes first.
 */
static const char *limit_of(const struct clz_usage *usage)
{
    const uint64_t host_ns = MAX(usage->input_ns, MAX(usage->encoding_ns, usage->output_ns));
    if (usage->device_ns > host_ns && host_ns < usage->wall_ns / 5 * 4)
        return "device";
    if (host_ns == usage->encoding_ns)
        return "encoding";
    return host_ns == usage->output_ns ? "output" : "input";
}

static void update_text(clzip_context *ctx, clzip_text text, const char *value)
{
    if (strcmp(clzip_get_text(ctx, text), value) != 0)
        clz_context_set_text(ctx, text, value, strlen(value));
}

void clz_usage_publish(struct clz_pipeline *pipeline)
{
    clzip_context *ctx = pipeline->ctx;
    struct clz_usage *usage = &pipeline->usage;
    const uint64_t *stat = pipeline->tally.stat;
    for (size_t i = 0; i <= CLZIP_STAT_WRITE_NS; i++)
        ctx->stat[i] += stat[i];
    ctx->stat[CLZIP_STAT_IN_BYTES] = pipeline->in_bytes;
    ctx->stat[CLZIP_STAT_OUT_BYTES] = pipeline->out_bytes;
    uint64_t *expected = &ctx->option[CLZIP_OPTION_EXPECTED_BYTES];
    *expected -= MIN(*expected, pipeline->reader.dispatched_bytes);

    const uint64_t wall_ns = clz_now_ns() - pipeline->opened_ns;
    const uint64_t worked_ns = stat[CLZIP_STAT_READ_NS] + stat[CLZIP_STAT_CPU_LZ77_NS] +
                               stat[CLZIP_STAT_ENCODE_NS] + stat[CLZIP_STAT_VERIFY_NS];
    const uint64_t chunks = 1 + pipeline->in_bytes / CLZ_CHUNK_BYTES;
    const uint64_t workers = MIN(pipeline->threads, chunks);
    const uint64_t reader_ns = wall_ns - MIN(wall_ns, pipeline->reader.waited_ns);
    /* Workers that spend most of their time in reads are waiting for the input. */
    const bool reading = stat[CLZIP_STAT_READ_NS] > worked_ns / 2;
    usage->wall_ns += wall_ns;
    usage->input_ns += MAX(reader_ns, reading ? worked_ns / workers : 0);
    usage->encoding_ns += reading ? 0 : worked_ns / workers;
    usage->device_ns += pipeline->device_ns;
    update_text(ctx, CLZIP_TEXT_LIMIT, limit_of(usage));

    char names[1024];
    size_t used = 0;
    names[0] = '\0';
    for (size_t i = 0; i < usage->device_count && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                                 usage->devices[i]);
    update_text(ctx, CLZIP_TEXT_DEVICE, names);
}

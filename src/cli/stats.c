/* Each line is "label: value", for people and for grep. */
#include "cli/stats.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/message.h"

static const struct {
    clzip_stat stat;
    const char *label;
} stages[] = {
    {CLZIP_STAT_READ_NS, "read:"},         {CLZIP_STAT_CPU_LZ77_NS, "cpu lz77:"},
    {CLZIP_STAT_UPLOAD_NS, "upload:"},     {CLZIP_STAT_LINK_NS, "link:"},
    {CLZIP_STAT_MATCH_NS, "match:"},       {CLZIP_STAT_PARSE_NS, "parse:"},
    {CLZIP_STAT_DOWNLOAD_NS, "download:"}, {CLZIP_STAT_ENCODE_NS, "encode:"},
    {CLZIP_STAT_VERIFY_NS, "verify:"},     {CLZIP_STAT_WRITE_NS, "write:"},
};

static void print_bytes(const char *label, uint64_t bytes)
{
    message_plain("%-15s%" PRIu64 " bytes", label, bytes);
}

static void print_engines(const clzip_context *ctx)
{
    const char *device = clzip_get_text(ctx, CLZIP_TEXT_DEVICE);
    const char *limit = clzip_get_text(ctx, CLZIP_TEXT_LIMIT);

    message_plain("%-15s%s", "device:", *device ? device : "none");
    print_bytes("on device:", clzip_get_stat(ctx, CLZIP_STAT_DEVICE_BYTES));
    print_bytes("on cpu:", clzip_get_stat(ctx, CLZIP_STAT_CPU_BYTES));
    print_bytes("redone on cpu:", clzip_get_stat(ctx, CLZIP_STAT_REDONE_BYTES));
    if (*limit)
        message_plain("%-15s%s", "limited by:", limit);
    message_plain("time by stage, summed over threads and launches:");
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
        uint64_t nanoseconds = clzip_get_stat(ctx, stages[i].stat);
        if (nanoseconds > 0)
            message_plain("  %-13s%.3f ms", stages[i].label, (double)nanoseconds / 1e6);
    }
}

void stats_print(const struct session *session, struct progress_totals totals)
{
    bool compress = session->options->action == ACTION_COMPRESS;
    double plain_bytes = (double)(compress ? totals.in_bytes : totals.out_bytes);

    print_bytes("input:", totals.in_bytes);
    print_bytes("output:", totals.out_bytes);
    message_plain("%-15s%.3f s, %.1f MB/s uncompressed", "wall time:", totals.seconds,
                  totals.seconds > 0 ? plain_bytes / totals.seconds / 1e6 : 0);
    if (compress)
        print_engines(session->ctx);
}

void stats_list_devices(void)
{
    const clzip_device_info *device = NULL;
    size_t index = 0;

    for (; (device = clzip_device(index)) != NULL; index++) {
        printf("%zu: %s\n", index, device->name);
        printf("   platform: %s\n   driver:   %s\n", device->platform, device->driver);
        printf("   kind:     %s, %" PRIu64 " MiB\n", device->kind, device->memory_bytes >> 20);
        if (device->why_not_auto)
            printf("   auto:     not used: %s\n", device->why_not_auto);
        else
            printf("   auto:     used when the input repays its start-up\n");
    }
    if (index == 0)
        puts("No OpenCL device was found, so the CPU does all the work.");

    const char *advice = clzip_device_advice();
    if (*advice)
        printf("\n%s%s", advice, advice[strlen(advice) - 1] == '\n' ? "" : "\n");
}

/* Each result goes to a table for people, as soon as it is known, and to a TSV file for scripts. */
#include <err.h>
#include <stdio.h>

#include "bench.h"

/* In the order of clzip_stat, from CLZIP_STAT_READ_NS. */
static const char *const stages[STAGE_COUNT] = {"read",  "cpu_lz77", "upload", "link",   "match",
                                                "parse", "download", "encode", "verify", "write"};

static FILE *tsv;

void report_open(const struct options *options)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (!options->tsv_path)
        return;
    tsv = fopen(options->tsv_path, "w");
    if (!tsv)
        err(1, "%s", options->tsv_path);
    fputs("name\tlevel\tpercent\tmb_per_s\tfile\tthreads\tfile_bytes\tout_bytes\thash\ttimed_bytes"
          "\truns\tcpu_s_per_gb\tdevice\tlimit",
          tsv);
    for (int i = 0; i < STAGE_COUNT; i++)
        fprintf(tsv, "\t%s_ms_per_gb", stages[i]);
    fputc('\n', tsv);
}

void report_close(void)
{
    if (tsv && (ferror(tsv) || fclose(tsv)))
        err(1, "writing the TSV file");
}

static double percent(const struct result *result)
{
    return 100.0 * (double)result->out_bytes / (double)result->file_bytes;
}

static size_t threads_used(const struct options *options)
{
    return options->mode == MODE_SMALL ? 1 : options->threads;
}

static void write_tsv(const struct options *options, const struct result *result)
{
    if (!tsv)
        return;
    fprintf(tsv, "%s\t%d\t%.3f\t%.1f\t%s\t%zu\t%zu\t%zu\t%08x\t%zu\t%zu\t%.3f\t%s\t%s",
            result->who->name, result->level, percent(result), result->mb_per_s, result->file,
            threads_used(options), result->file_bytes, result->out_bytes, result->hash,
            result->timed_bytes, result->runs, result->cpu_s_per_gb, result->device, result->limit);
    for (int i = 0; i < STAGE_COUNT; i++)
        fprintf(tsv, "\t%.1f", result->stage_ms_per_gb[i]);
    fputc('\n', tsv);
    fflush(tsv);
}

void report_heading(const struct options *options, const struct input *input)
{
    printf("%s: %zu bytes, threads: %zu, pieces: %zu bytes\n", input->name, input->file_bytes,
           threads_used(options), options->piece_bytes);
    printf("%5s  %-18s %8s %9s %6s %8s %12s  %-8s  %s\n", "level", "name", "size", "MB/s", "spread",
           "CPU s/GB", "runs x MB", "hash", "speed against");
}

static void print_stages(const struct result *result)
{
    printf("%9sms/GB:", "");
    for (int i = 0; i < STAGE_COUNT; i++)
        if (result->stage_ms_per_gb[i] > 0)
            printf(" %s %.1f", stages[i], result->stage_ms_per_gb[i]);
    if (*result->limit)
        printf("; limit: %s", result->limit);
    if (*result->device)
        printf("; %s", result->device);
    putchar('\n');
}

void report_row(const struct options *options, const struct result *result,
                const struct result *others, size_t other_count)
{
    printf("%5d  %-18s %7.3f%% %9.1f %5.0f%% %8.2f %3zu x %6.0f", result->level, result->who->name,
           percent(result), result->mb_per_s, 100 * result->spread, result->cpu_s_per_gb,
           result->runs, (double)result->timed_bytes / 1e6);
    if (!result->who->peer)
        printf("  %08x", result->hash);
    for (size_t i = 0; i < other_count; i++)
        printf("  %.2fx %s", result->mb_per_s / others[i].mb_per_s, others[i].who->name);
    if (options->mode == MODE_SMALL)
        printf("  (%.1f us a call)", (double)options->piece_bytes / result->mb_per_s);
    putchar('\n');
    if (!result->who->peer)
        print_stages(result);
    write_tsv(options, result);
}

void report_cliff(const struct options *options, const struct result *result,
                  const struct result *reference)
{
    printf("%2d  %-12s %9.3f ns/byte %6.2fx %8.3f%%  %s\n", result->level, result->who->name,
           1e3 / result->mb_per_s, reference->mb_per_s / result->mb_per_s, percent(result),
           result->file);
    write_tsv(options, result);
}

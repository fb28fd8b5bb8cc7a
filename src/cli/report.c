/* Scripts parse these lines, so their columns and wording do not change. */
#include "cli/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "cli/ending.h"
#include "cli/message.h"

struct sizes {
    uint64_t packed;
    uint64_t plain;
    uint64_t framing;
};

static struct sizes totals;
static size_t row_count;

/* The share that was saved, leaving the header and the trailer aside. */
static double percent_saved(struct sizes sizes)
{
    double deflated = (double)sizes.packed - (double)sizes.framing;

    return sizes.plain > 0 ? 100 * ((double)sizes.plain - deflated) / (double)sizes.plain : 0;
}

static void print_row(struct sizes sizes, const char *name)
{
    printf("%19" PRIu64 " %19" PRIu64 " %5.1f%% ", sizes.packed, sizes.plain, percent_saved(sizes));
    message_put_text(stdout, name);
    putchar('\n');
    if (ferror(stdout)) /* as after `| head`: the rest of the files need not be read */
        ending_exit();
}

static void list_job(const struct job *job, const struct options *options, struct sizes sizes)
{
    message_wipe_transient();
    if (row_count++ == 0 && !options->quiet)
        printf("%s%19s %19s  ratio uncompressed_name\n",
               options->verbose ? "method  crc     date  time  " : "", "compressed",
               "uncompressed");
    if (options->verbose) {
        char date[32] = "??? ?? ??:??";
        struct tm parts;
        if (localtime_r(&job->mtime.tv_sec, &parts))
            strftime(date, sizeof date, "%b %e %H:%M", &parts);
        printf("defla %08" PRIx32 " %s ", job->check, date);
    }
    const char *unnamed = job->input.is_stdin ? "stdout" : job->input.path;
    print_row(sizes, job->out_path ? job->out_path : unnamed);
    totals.packed += sizes.packed;
    totals.plain += sizes.plain;
    totals.framing += sizes.framing;
}

static void tell_job(const struct job *job, const struct options *options, struct sizes sizes)
{
    const char *name = job->input.is_stdin ? "" : job->input.path;
    const char *gap = job->input.is_stdin ? "" : ":\t";
    double saved = percent_saved(sizes);

    if (options->action == ACTION_TEST) {
        message_plain("%s%s OK", name, gap);
    } else if (job->in_place || options->output) {
        bool removed = options_remove_input(options) && !job->keep_input;
        message_plain("%s%s%5.1f%% -- %s %s", name, gap, saved,
                      removed ? "replaced with" : "created",
                      job->in_place ? job->out_path : options->output);
    } else if (!job->input.is_stdin) {
        message_plain("%s%s%5.1f%% -- replaced with stdout", name, gap, saved);
    } else if (options->action == ACTION_COMPRESS) {
        message_plain("%5.1f%%", saved);
    }
}

void report_job(const struct job *job, const struct options *options)
{
    bool compress = options->action == ACTION_COMPRESS;
    struct sizes sizes = {
        .packed = compress ? job->out_bytes : job->in_bytes,
        .plain = compress ? job->in_bytes : job->out_bytes,
        .framing = job->framing_bytes,
    };

    if (options->action == ACTION_LIST)
        list_job(job, options, sizes);
    else if (options->verbose)
        tell_job(job, options, sizes);
}

void report_totals(const struct options *options)
{
    if (row_count < 2 || options->quiet)
        return;
    if (options->verbose)
        printf("%28s", "");
    print_row(totals, "(totals)");
}

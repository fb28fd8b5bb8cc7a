/* The lines of -v and the table of -l, laid out as gzip's. For the main thread only. */
#ifndef CLZIP_CLI_REPORT_H
#define CLZIP_CLI_REPORT_H

#include "cli/job.h"

void report_job(const struct job *job, const struct options *options);

/* Ends the table of -l. */
void report_totals(const struct options *options);

#endif

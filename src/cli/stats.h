/* --stats and --list-devices: what the hardware is, and what it did. */
#ifndef CLZIP_CLI_STATS_H
#define CLZIP_CLI_STATS_H

#include "cli/progress.h"

/* To standard error. */
void stats_print(const struct session *session, struct progress_totals totals);

/* To standard output. */
void stats_list_devices(void);

#endif

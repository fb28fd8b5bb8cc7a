/*
 * The ways in which the process ends. Each removes the temporary files first, and none runs exit
 * handlers, which crash or wait while an OpenCL runtime is starting.
 */
#ifndef CLZIP_CLI_ENDING_H
#define CLZIP_CLI_ENDING_H

#include <stdbool.h>

/* Takes charge of the signals that end a process. Call before any other thread starts. */
void ending_watch_signals(void);

/* Whether the process began with this signal ignored or blocked, and so must not die of it. */
bool ending_is_immune(int signal_number);

/* Flushes and closes standard output, and exits with the status that the messages have earned. */
_Noreturn void ending_exit(void);

/* Prints an error and exits at once. */
_Noreturn void ending_fail(const char *why);

/*
 * Reports that writing to `name` failed with errno `error`. If the kernel sent a signal with that
 * error, as for a closed pipe, the process dies of the signal instead, silently.
 */
void ending_report_write_error(const char *name, int error);

#endif

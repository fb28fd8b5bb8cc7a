/*
 * Everything the program says on standard error, and the exit status that follows from it.
 *
 * Formats take no newline. On a terminal, characters that it might act on are escaped, so any
 * name can be passed as it is. Every function is thread-safe.
 */
#ifndef CLZIP_CLI_MESSAGE_H
#define CLZIP_CLI_MESSAGE_H

#include <stdbool.h>
#include <stdio.h>

#define MESSAGE_FORMAT __attribute__((format(printf, 1, 2)))

enum exit_status { STATUS_OK = 0, STATUS_ERROR = 1, STATUS_WARNING = 2 };

/* Call before any other thread starts. `program` is kept, not copied. */
void message_configure(const char *program, bool quiet);

/* "program: text". The exit status becomes 1. */
MESSAGE_FORMAT void message_error(const char *format, ...);

/* "program: name: what errno `error` means". The exit status becomes 1. */
void message_errno(const char *name, int error);

/* "program: text", unless quiet. The exit status becomes 2, unless it is 1. */
MESSAGE_FORMAT void message_warning(const char *format, ...);

/* As message_warning, but even when quiet: for work that was asked for and left undone. */
MESSAGE_FORMAT void message_refusal(const char *format, ...);

/* "program: text", unless quiet. The exit status stays. */
MESSAGE_FORMAT void message_notice(const char *format, ...);

/* The text alone, for what -v and --stats ask for. */
MESSAGE_FORMAT void message_plain(const char *format, ...);

/* Asks "program: text (y or n)? " and reads the answer from standard input. */
MESSAGE_FORMAT bool message_ask(const char *format, ...);

enum exit_status message_exit_status(void);

/* Writes text to a stream, escaped if that is a terminal. */
void message_put_text(FILE *stream, const char *text);

/*
 * Holds back this thread's messages, by appending them to the allocated string *transcript, which
 * starts as NULL. A NULL argument ends that. Work done in parallel can so be reported in order.
 */
void message_capture(char **transcript);

/* Prints a transcript, frees it and sets it to NULL. */
void message_replay(char **transcript);

/* Shows a line that the next such line overwrites, and that any message wipes first. */
void message_show_transient(const char *line);

/* Wipes that line. Never waits for another thread, so it suits a process that is dying. */
void message_wipe_transient(void);

#endif

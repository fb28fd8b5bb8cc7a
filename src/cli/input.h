/* An input file: whether gzip would take it, whether it has changed, and its removal. */
#ifndef CLZIP_CLI_INPUT_H
#define CLZIP_CLI_INPUT_H

#include <stdbool.h>
#include <sys/stat.h>

#include "cli/options.h"

struct input {
    char *path; /* allocated; "stdin" for standard input */
    bool is_stdin;
    bool walked;      /* found by -r, rather than named */
    struct stat info; /* as of input_open */
};

/* Returns a descriptor for input_close, or -1 after saying why not. May add a suffix to the path.
 */
int input_open(struct input *input, const struct options *options);

void input_close(const struct input *input, int fd);

/* Whether a regular file has been written to since it was opened. */
bool input_has_changed(const struct input *input, int fd);

/*
 * Removes the file if it is still what was read, or else says why it stays.
 * Returns false if it has been written to since, which makes its output stale.
 */
bool input_remove(const struct input *input, const struct options *options);

void input_report_change(const struct input *input);

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif

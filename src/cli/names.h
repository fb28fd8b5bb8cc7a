/* How an output's name follows from its input's. Results are allocated. */
#ifndef CLZIP_CLI_NAMES_H
#define CLZIP_CLI_NAMES_H

#include "cli/options.h"

/*
 * The end of `path` that marks it as compressed, or NULL. `walked` says that -r found the file,
 * rather than the user naming it.
 */
const char *names_find_suffix(const struct options *options, const char *path, bool walked);

/* The name of the output beside `path`, or NULL if its suffix rules the file out. */
char *names_output(const struct options *options, const char *path, bool walked);

/* The name that a header stores, moved beside `path`; NULL if nothing usable is left of it. */
char *names_stored(const char *path, const char *stored);

/* The directory that holds `path`. */
char *names_directory(const char *path);

#endif

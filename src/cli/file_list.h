/* The list of names behind --files-from. */
#ifndef CLZIP_CLI_FILE_LIST_H
#define CLZIP_CLI_FILE_LIST_H

#include "cli/options.h"

/* Appends the names in a file, or in standard input for "-". Returns false after an error. */
bool file_list_read(const char *path, bool null_separated, struct strings *names);

#endif

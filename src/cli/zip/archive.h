/*
 * `clzip --zip -o ARCHIVE PATH...`: files and whole directories into one zip archive.
 * The caller parses the options, and creates, closes and on failure removes the output.
 */
#ifndef CLZIP_CLI_ZIP_ARCHIVE_H
#define CLZIP_CLI_ZIP_ARCHIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "clzip.h"

struct archive_request {
    clzip_context *ctx;
    int out_fd;
    const char *out_path; /* the name that the archive will have; NULL for standard output */
    char *const *paths;   /* "-" is standard input */
    size_t path_count;
    char *const *excludes; /* the globs of -x */
    size_t exclude_count;
    bool verbose; /* name each entry on standard error */
};

/*
 * Writes the archive. Each input that has to be left out is reported through the program's
 * messages, which set the exit status, and the rest is archived: the result is then still
 * CLZIP_OK, and the archive is whole. Any other result means that the output must be discarded.
 * It has not been reported; errno and CLZIP_TEXT_ERROR are as the library left them.
 * CLZIP_ERROR_ARGUMENT is the exception: its cause has been reported.
 */
clzip_status archive_write(const struct archive_request *request);

/*
 * Lowers an entry's time to $SOURCE_DATE_EPOCH, if that is set, and makes the time zone UTC so that
 * the archive is the same everywhere. Returns false, with a message, if the value is malformed.
 * Make the first call before clzip_zip_new, while no other thread is at work.
 */
bool archive_entry_time(int64_t *mtime);

#endif

/* The entries of an archive: found by a parallel walk, named, filtered and sorted. */
#ifndef CLZIP_CLI_ZIP_LISTING_H
#define CLZIP_CLI_ZIP_LISTING_H

#include <stdint.h>
#include <string.h>
#include <sys/types.h>

#include "cli/zip/archive.h"

struct listed {
    char *path; /* to open */
    char *name; /* in the archive; a directory's ends in '/' */
    mode_t mode;
    int64_t mtime;
    uint64_t size;
    dev_t device;
    ino_t inode;
    size_t argument; /* the index of the path that led here */
};

struct listing {
    struct listed *entries;
    size_t count, capacity;
};

static inline bool is_standard_input(const struct listed *entry)
{
    return strcmp(entry->path, "-") == 0;
}

/* Reports what it has to leave out. Returns false, with a message, if no archive must be made. */
bool listing_make(struct listing *listing, const struct archive_request *request, unsigned threads);

void listing_free(struct listing *listing);

#endif

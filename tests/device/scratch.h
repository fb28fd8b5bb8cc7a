/* One temporary directory at a time. */
#ifndef CLZIP_TESTS_SCRATCH_H
#define CLZIP_TESTS_SCRATCH_H

#include "support.h"

const char *scratch_new(void);
const char *scratch_path(void);
void scratch_remove(void);

/* The one path in it that matches a glob, valid until the next call. */
const char *scratch_only_match(const char *pattern);

#endif

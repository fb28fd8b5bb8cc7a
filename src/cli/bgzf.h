/* The .gzi index that lies beside a BGZF file. Each function takes the path of the BGZF file. */
#ifndef CLZIP_CLI_BGZF_H
#define CLZIP_CLI_BGZF_H

#include <sys/stat.h>

#include "cli/options.h"
#include "cli/sync.h"

/* As output_claim. */
bool bgzf_claim_index(const struct options *options, const char *path, bool *replace);

/* Writes the index of the context's last stream, with the attributes in `source` unless NULL. */
bool bgzf_write_index(const clzip_context *ctx, const char *path, bool replace,
                      const struct stat *source, struct sync_plan *plan);

void bgzf_remove_index(const char *path);

/* Returns a descriptor, or -1 after saying why not. */
int bgzf_open_index(const char *path);

#endif

/* How a path becomes a name in an archive, and which names -x leaves out. */
#ifndef CLZIP_CLI_ZIP_NAMES_H
#define CLZIP_CLI_ZIP_NAMES_H

#include <stdbool.h>

/*
 * The path, allocated, without empty parts, "." parts, or anything up to its last "..".
 * That leaves "" of paths such as "." and "/".
 */
char *name_from_path(const char *path);

/*
 * Whether the glob matches the name, or all that follows one of its slashes. A glob that starts
 * with "/", "./" or "../" loses that, as paths do, and must match the whole name. A directory's
 * name ends in '/', and is tried without it as well.
 */
bool name_matches(const char *glob, const char *name);

#endif

#include "cli/zip/names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "cli/alloc.h"

char *name_from_path(const char *path)
{
    char *name = alloc_array(NULL, strlen(path) + 1, 1);
    char *end = name;

    while (*path) {
        const size_t length = strcspn(path, "/");
        if (length == 2 && path[0] == '.' && path[1] == '.') {
            end = name;
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            if (end > name)
                *end++ = '/';
            end = mempcpy(end, path, length);
        }
        path += length + (path[length] == '/');
    }
    *end = '\0';
    return name;
}

static bool matches(const char *glob, const char *name, bool anchored)
{
    while (fnmatch(glob, name, 0) != 0) {
        name = strchr(name, '/');
        if (anchored || !name || !*++name)
            return false;
    }
    return true;
}

bool name_matches(const char *glob, const char *name)
{
    const size_t length = strlen(name);
    const char *const typed = glob;

    if (!length)
        return false;
    while (glob[0] == '/' || strncmp(glob, "./", 2) == 0 || strncmp(glob, "../", 3) == 0)
        glob = strchr(glob, '/') + 1;
    if (matches(glob, name, glob != typed))
        return true;
    if (name[length - 1] != '/')
        return false;
    char *bare = alloc_printf("%.*s", (int)length - 1, name);
    const bool found = matches(glob, bare, glob != typed);
    free(bare);
    return found;
}

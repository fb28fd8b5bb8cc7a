/* Suffixes are gzip's, in any case of letters, and a few more for the other formats. */
#include "cli/names.h"

#include <string.h>
#include <strings.h>

#include "cli/alloc.h"

static const char *const gzip_suffixes[] = {".gz", ".z", ".taz", ".tgz", "-gz", "-z", "_z", NULL};

/* gzip takes these for plain files: it compresses them, and -dr leaves them alone. */
static const char *const other_suffixes[] = {".zz", ".zip", ".bgz", ".bgzf", NULL};

static const char *match(const char *path, const char *suffix)
{
    const char *name = basename(path);
    size_t name_length = strlen(name);
    size_t length = strlen(suffix);

    if (name_length <= length || strcasecmp(name + name_length - length, suffix) != 0)
        return NULL;
    return name + name_length - length;
}

static const char *match_any(const char *path, const char *const *suffixes)
{
    const char *found = NULL;

    while (*suffixes && !found)
        found = match(path, *suffixes++);
    return found;
}

const char *names_find_suffix(const struct options *options, const char *path, bool walked)
{
    const char *chosen = match(path, options->suffix);
    const char *known = match_any(path, gzip_suffixes);

    if (!known && !walked && options->action != ACTION_COMPRESS)
        known = match_any(path, other_suffixes);
    return chosen && (!known || chosen < known) ? chosen : known; /* the longer one */
}

char *names_output(const struct options *options, const char *path, bool walked)
{
    const char *suffix = names_find_suffix(options, path, walked);

    if (options->action == ACTION_COMPRESS)
        return suffix && !options->force ? NULL : alloc_printf("%s%s", path, options->suffix);
    if (!suffix)
        return NULL;
    bool is_tar = strcasecmp(suffix, ".tgz") == 0 || strcasecmp(suffix, ".taz") == 0;
    return alloc_printf("%.*s%s", (int)(suffix - path), path, is_tar ? ".tar" : "");
}

char *names_stored(const char *path, const char *stored)
{
    const char *name = basename(stored);

    if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return NULL;
    return alloc_printf("%.*s%s", (int)(basename(path) - path), path, name);
}

char *names_directory(const char *path)
{
    int length = (int)(basename(path) - path);

    return length > 0 ? alloc_printf("%.*s", length, path) : alloc_printf(".");
}

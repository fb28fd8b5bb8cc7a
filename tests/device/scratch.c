#include "scratch.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>

static char directory[PATH_MAX / 2];

const char *scratch_new(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(directory, sizeof directory, "%s/clzip-XXXXXX", parent && *parent ? parent : "/tmp");
    assert_non_null(mkdtemp(directory));
    return directory;
}

const char *scratch_path(void)
{
    return directory;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void scratch_remove(void)
{
    assert_int_equal(nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

const char *scratch_only_match(const char *pattern)
{
    static char path[PATH_MAX];
    glob_t found;
    snprintf(path, sizeof path, "%s/%s", directory, pattern);
    assert_int_equal(glob(path, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

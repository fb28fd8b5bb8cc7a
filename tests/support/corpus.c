/* Walks the tracked samples and the generated hard inputs, whose folders the build names. */
#include "support.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static size_t file_size(const char *path)
{
    struct stat info;

    if (stat(path, &info) != 0)
        support_fail("%s: %s", path, strerror(errno));
    return (size_t)info.st_size;
}

uint8_t *support_read_file(const char *path, size_t *size)
{
    *size = file_size(path);
    uint8_t *data = support_alloc(*size);
    FILE *file = fopen(path, "rb");

    if (!file || fread(data, 1, *size, file) != *size || fclose(file) != 0)
        support_fail("cannot read %s", path);
    return data;
}

static size_t visit_folder(const char *folder, const char *pattern, size_t max_size,
                           corpus_fn visit, void *user)
{
    struct dirent **entries;
    size_t visited = 0;
    int count = scandir(folder, &entries, NULL, alphasort);

    if (count < 0)
        support_fail("%s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, name);
        if (name[0] != '.' && fnmatch(pattern, name, 0) == 0 && file_size(path) <= max_size) {
            size_t size;
            uint8_t *data = support_read_file(path, &size);
            visit(name, data, size, user);
            free(data);
            visited++;
        }
        free(entries[i]);
    }
    free(entries);
    return visited;
}

void corpus_each(enum corpus_set sets, const char *pattern, size_t max_size, corpus_fn visit,
                 void *user)
{
    size_t visited = 0;

    if (sets & CORPUS_SAMPLES)
        visited += visit_folder(SAMPLES_DIR, pattern, max_size, visit, user);
    if (sets & CORPUS_HARD)
        visited += visit_folder(HARD_INPUTS_DIR, pattern, max_size, visit, user);
    if (!visited)
        support_fail("no corpus file matches %s within %zu bytes", pattern, max_size);
}

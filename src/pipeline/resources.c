/*
 * A container often sees its own cgroup mounted at the root while /proc still gives the host's
 * path for it. Walking from that path up to the root covers this, and the limits of ancestors.
 */
#include "pipeline/resources.h"

#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clzip.h"

static const char own_membership[] = "/proc/self/cgroup";
static const char own_root[] = "/sys/fs/cgroup";

/* The positive number at `index` on a file's first line; 0 for "max", -1 or a missing file. */
static uint64_t read_number(const char *directory, const char *name, int index)
{
    char path[PATH_MAX + 32];
    char line[64] = "";
    snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *next = fgets(line, sizeof line, file);
    fclose(file);
    intmax_t value = 0;
    for (int i = 0; next && i <= index; i++)
        value = strtoimax(next, &next, 10);
    return value > 0 ? (uint64_t)value : 0;
}

static uint64_t cores_in(const char *directory, bool unified)
{
    const uint64_t quota = read_number(directory, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (!quota)
        return UINT64_MAX;
    const uint64_t period =
        read_number(directory, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return period ? (quota + period - 1) / period : UINT64_MAX;
}

static uint64_t memory_in(const char *directory, bool unified)
{
    const uint64_t limit =
        read_number(directory, unified ? "memory.max" : "memory.limit_in_bytes", 0);
    /* Version 1 spells "no limit" as a number just under 2^63. */
    return limit && limit < (uint64_t)1 << 62 ? limit : UINT64_MAX;
}

static bool list_has(char *list, const char *word)
{
    for (const char *item; (item = strsep(&list, ","));)
        if (!strcmp(item, word))
            return true;
    return false;
}

static uint64_t tightest(const char *membership, const char *root, const char *controller,
                         uint64_t (*limit_in)(const char *directory, bool unified))
{
    uint64_t least = UINT64_MAX;
    FILE *file = fopen(membership, "re");
    if (!file)
        return least;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        char *rest = line; /* "id:controllers:path" */
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        char *path = strsep(&rest, "\n");
        if (!path)
            continue;
        const bool unified = !*controllers;
        if (!unified && !list_has(controllers, controller))
            continue;
        for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
            char directory[PATH_MAX];
            *end = '\0';
            snprintf(directory, sizeof directory, "%s/%s%s", root, unified ? "" : controller, path);
            const uint64_t limit = limit_in(directory, unified);
            least = limit < least ? limit : least;
        }
    }
    fclose(file);
    return least;
}

uint64_t clz_cgroup_cores(const char *membership, const char *root)
{
    return tightest(membership, root, "cpu", cores_in);
}

uint64_t clz_cgroup_memory(const char *membership, const char *root)
{
    return tightest(membership, root, "memory", memory_in);
}

unsigned clz_default_threads(void)
{
    cpu_set_t mask[8]; /* the kernel refuses a mask that is shorter than its own */
    uint64_t cores = 1;
    if (sched_getaffinity(0, sizeof mask, mask) == 0)
        cores = (uint64_t)CPU_COUNT_S(sizeof mask, mask);
    const uint64_t quota = clz_cgroup_cores(own_membership, own_root);
    cores = quota < cores ? quota : cores;
    return cores < CLZIP_MAX_THREADS ? (unsigned)cores : CLZIP_MAX_THREADS;
}

uint64_t clz_default_memory(void)
{
    const uint64_t least = (uint64_t)16 << 20;
    const uint64_t limit = clz_cgroup_memory(own_membership, own_root);
    if (limit == UINT64_MAX)
        return limit;
    return limit / 2 > least ? limit / 2 : least;
}

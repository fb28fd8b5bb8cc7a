/* The share of the machine that this process has, which in a container is less than it sees. */
#ifndef CLZ_RESOURCES_H
#define CLZ_RESOURCES_H

#include <stdint.h>

/* Cores in the affinity mask, or the cgroup's quota rounded up if that is less. At least 1. */
unsigned clz_default_threads(void);

/* Half of the cgroup's limit, but at least 16 MiB; UINT64_MAX if there is no limit. */
uint64_t clz_default_memory(void);

/*
 * The tightest limit on a process's cgroup and its ancestors, version 1 or 2, or UINT64_MAX.
 * `membership` stands for /proc/self/cgroup, and `root` for /sys/fs/cgroup.
 */
uint64_t clz_cgroup_cores(const char *membership, const char *root);
uint64_t clz_cgroup_memory(const char *membership, const char *root);

#endif

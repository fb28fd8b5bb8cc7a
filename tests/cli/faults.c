/*
 * Linked into a second copy of the program, between it and the C library, to make system calls go
 * wrong at a chosen moment.
 *
 * $FAULTS holds rules such as "fsync:2:5 tmpfile:0:95". Each names a call, which of its occurrences
 * is meant (0 for all), and an errno to fail with. In place of the errno, "stop" stops the process
 * before the call, until the test continues it; "hang" does so too, and never makes the call.
 * If $FAULTS_TRACE names a file, each call adds a line to it, with any count of channels that a
 * driver would be asked for by then. If $FAULTS_ROOT names a folder, the files that describe the
 * cgroup are read from under it.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MOST_RULES = 8 };

static struct rule {
    const char *call;
    long occurrence;
    const char *action;
    atomic_long seen;
} rules[MOST_RULES];
static size_t rule_count;
static FILE *trace;

__attribute__((constructor)) static void read_rules(void)
{
    const char *faults = getenv("FAULTS");
    const char *trace_path = getenv("FAULTS_TRACE");
    char *rest = faults && *faults ? strdup(faults) : NULL;

    for (; rest && rule_count < MOST_RULES; rule_count++) {
        rules[rule_count].call = strsep(&rest, ":");
        rules[rule_count].occurrence = strtol(strsep(&rest, ":"), NULL, 10);
        rules[rule_count].action = strsep(&rest, " ");
    }
    if (trace_path && (trace = fopen(trace_path, "w")) != NULL)
        setlinebuf(trace);
}

static bool fails(const char *call)
{
    const char *channels = getenv("CUDA_DEVICE_MAX_CONNECTIONS");
    if (trace)
        fprintf(trace, "%s channels=%s\n", call, channels ? channels : "");
    for (struct rule *rule = rules; rule < rules + rule_count; rule++) {
        if (strcmp(rule->call, call) != 0 || (rule->occurrence && ++rule->seen != rule->occurrence))
            continue;
        errno = (int)strtol(rule->action, NULL, 10);
        if (errno != 0)
            return true;
        raise(SIGSTOP);
        while (strcmp(rule->action, "hang") == 0)
            pause();
    }
    return false;
}

/* Pipes, and the files of /proc and /sys, which take no blocks, are not what the tests aim at. */
static bool has_data(int fd)
{
    struct stat info;
    return fstat(fd, &info) == 0 && S_ISREG(info.st_mode) && info.st_blocks > 0;
}

static bool is_output(int fd)
{
    struct stat info;
    return fstat(fd, &info) == 0 && S_ISREG(info.st_mode) &&
           (fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY;
}

#define WRAP(type, name, parameters, arguments, failure)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return (failure) ? -1 : __real_##name arguments;                                           \
    }

/* clang-format off */
WRAP(ssize_t, read, (int fd, void *data, size_t size), (fd, data, size),
     has_data(fd) && fails("read"))
WRAP(ssize_t, pread64, (int fd, void *data, size_t size, off_t at), (fd, data, size, at),
     has_data(fd) && fails("read"))
WRAP(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size),
     is_output(fd) && fails("write"))
WRAP(ssize_t, writev, (int fd, const struct iovec *parts, int count), (fd, parts, count),
     is_output(fd) && fails("write"))
WRAP(ssize_t, pwrite64, (int fd, const void *data, size_t size, off_t at), (fd, data, size, at),
     is_output(fd) && fails("write"))
WRAP(int, close, (int fd), (fd), is_output(fd) && fails("close"))
WRAP(int, fsync, (int fd), (fd), fails("fsync"))
WRAP(int, syncfs, (int fd), (fd), fails("syncfs"))
WRAP(int, fchown, (int fd, uid_t user, gid_t group), (fd, user, group), fails("fchown"))
WRAP(int, unlink, (const char *path), (path), fails("unlink"))
WRAP(int, link, (const char *from, const char *to), (from, to), fails("link"))
WRAP(int, linkat, (int from_dir, const char *from, int to_dir, const char *to, int flags),
     (from_dir, from, to_dir, to, flags), fails("publish"))
WRAP(int, renameat2, (int from_dir, const char *from, int to_dir, const char *to, unsigned flags),
     (from_dir, from, to_dir, to, flags), fails("publish"))
WRAP(int, pthread_create,
     (pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument),
     (thread, attributes, body, argument), fails("thread"))
/* clang-format on */

int __real_open64(const char *path, int flags, ...);
int __wrap_open64(const char *path, int flags, ...);
int __wrap_open64(const char *path, int flags, ...)
{
    bool nameless = (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;

    va_start(arguments, flags);
    mode_t mode = nameless || (flags & O_CREAT) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return nameless && fails("tmpfile") ? -1 : __real_open64(path, flags, mode);
}

FILE *__real_fopen64(const char *path, const char *mode);
FILE *__wrap_fopen64(const char *path, const char *mode);
FILE *__wrap_fopen64(const char *path, const char *mode)
{
    const char *root = getenv("FAULTS_ROOT");
    char moved[PATH_MAX];

    snprintf(moved, sizeof moved, "%s%s", root && strstr(path, "/cgroup") ? root : "", path);
    return __real_fopen64(moved, mode);
}

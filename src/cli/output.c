/*
 * Where the file system allows, the file starts with no name (O_TMPFILE), so that even SIGKILL
 * leaves nothing behind. Elsewhere it starts under a hidden name. Either way it takes its real
 * name in one step, which fails if that name is taken, unless it is meant to replace a file.
 */
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/ending.h"
#include "cli/message.h"
#include "cli/names.h"
#include "cli/temporary.h"

static pthread_once_t probe_once = PTHREAD_ONCE_INIT;
static atomic_bool try_nameless;

/* A shell without job control starts its background commands with SIGINT ignored. */
bool output_can_ask(const struct options *options)
{
    return !options->force && !ending_is_immune(SIGINT) && isatty(STDIN_FILENO);
}

static void refuse_existing(const char *path)
{
    message_refusal("%s already exists; not overwritten", path);
}

bool output_claim(const struct options *options, const char *path, bool may_ask, bool *replace)
{
    struct stat info;

    *replace = lstat(path, &info) == 0;
    if (*replace ? S_ISDIR(info.st_mode) && options->force : errno != ENOENT) {
        message_errno(path, *replace ? EISDIR : errno);
        return false;
    }
    if (!*replace || options->force)
        return true;
    if (may_ask && output_can_ask(options) &&
        message_ask("%s already exists; do you wish to overwrite", path))
        return true;
    refuse_existing(path);
    return false;
}

/* A nameless file can be linked only through /proc. */
static void probe_proc(void)
{
    try_nameless = access("/proc/self/fd", X_OK) == 0;
}

struct creation {
    mode_t mode;
    int fd;
};

static int create_named(const char *path, void *user)
{
    struct creation *creation = user;

    creation->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, creation->mode);
    return creation->fd;
}

bool output_create(struct output *output, const char *path, bool private)
{
    struct creation creation = {.mode = private ? 0600 : 0666, .fd = -1};

    *output = (struct output){.directory = names_directory(path)};
    pthread_once(&probe_once, probe_proc);
    if (try_nameless)
        creation.fd = open(output->directory, O_WRONLY | O_TMPFILE | O_CLOEXEC, creation.mode);
    if (creation.fd < 0) {
        output->temporary = temporary_new(output->directory, create_named, &creation);
        if (!output->temporary) {
            message_errno(path, errno);
            free(output->directory);
            return false;
        }
        try_nameless = false;
    }
    output->fd = creation.fd;
    return true;
}

bool output_write(int fd, const char *path, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, (const char *)data + done, size - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            ending_report_write_error(path, errno);
            return false;
        }
    }
    return true;
}

void output_set_attributes(const struct output *output, const char *path, const struct stat *source)
{
    const struct timespec times[] = {source->st_atim, source->st_mtim};
    mode_t mode = source->st_mode & ACCESSPERMS;

    /* Only root can give a file away. In another group, that group gets no more than everyone. */
    if (fchown(output->fd, source->st_uid, source->st_gid) != 0 &&
        fchown(output->fd, (uid_t)-1, source->st_gid) != 0)
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
    if (fchmod(output->fd, mode) != 0 || futimens(output->fd, times) != 0)
        message_warning("%s: cannot set the mode and times: %s", path, strerror(errno));
}

static int link_nameless(const char *path, void *user)
{
    const struct output *output = user;
    char handle[32];

    snprintf(handle, sizeof handle, "/proc/self/fd/%d", output->fd);
    return linkat(AT_FDCWD, handle, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

/* NFS and many FUSE file systems lack the flag, and some of the latter lack hard links too. */
static int rename_exclusively(const char *from, const char *to)
{
    struct stat info;

    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
    if (link(from, to) == 0) {
        unlink(from);
        return 0;
    }
    if (lstat(to, &info) == 0) {
        errno = EEXIST;
        return -1;
    }
    return rename(from, to);
}

static int close_checked(struct output *output)
{
    int error = close(output->fd) == 0 ? 0 : errno;

    output->fd = -1;
    return error;
}

/* Returns 0 or an errno. */
static int name_and_close(struct output *output, const char *path, bool replace)
{
    int error = 0;

    if (!output->temporary && !replace) {
        if (link_nameless(path, output) != 0)
            return errno;
        if ((error = close_checked(output)) != 0)
            unlink(path);
        return error;
    }
    if (!output->temporary) /* only a rename can replace a file in one step */
        output->temporary = temporary_new(output->directory, link_nameless, output);
    if (!output->temporary)
        return errno;
    if ((error = close_checked(output)) != 0)
        return error;

    const char *from = temporary_path(output->temporary);
    if ((replace ? rename(from, path) : rename_exclusively(from, path)) != 0)
        return errno;
    temporary_forget(output->temporary);
    output->temporary = NULL;
    return 0;
}

bool output_publish(struct output *output, const char *path, bool replace, struct sync_plan *plan)
{
    int error = sync_file(plan, output->fd);

    if (error == 0)
        error = name_and_close(output, path, replace);
    if (error == 0 && (error = sync_directory(plan, output->directory)) != 0)
        unlink(path);
    output_discard(output);

    if (error == EEXIST)
        refuse_existing(path);
    else if (error != 0)
        ending_report_write_error(path, error);
    return error == 0;
}

void output_discard(struct output *output)
{
    if (output->fd >= 0)
        close(output->fd);
    if (output->temporary) {
        unlink(temporary_path(output->temporary));
        temporary_forget(output->temporary);
    }
    free(output->directory);
    *output = (struct output){.fd = -1};
}

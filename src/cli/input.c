/* Every judgement is made on the open descriptor, so a file cannot be swapped after it. */
#include "cli/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/alloc.h"
#include "cli/message.h"
#include "cli/names.h"

/* `gunzip a` means a.gz. If nothing fits, the path is left with the first suffix, for the error. */
static int open_with_suffix(struct input *input, const struct options *options, int flags)
{
    const char *const suffixes[] = {options->suffix, ".gz", ".z", "-z", ".Z", options->suffix};
    char *stem = input->path;
    int fd = -1;
    int error = ENOENT;

    input->path = NULL;
    for (size_t i = 0; error == ENOENT && i < sizeof suffixes / sizeof *suffixes; i++) {
        free(input->path);
        input->path = alloc_printf("%s%s", stem, suffixes[i]);
        fd = open(input->path, flags);
        error = fd < 0 ? errno : 0;
    }
    free(stem);
    errno = error;
    return fd;
}

static int open_path(struct input *input, const struct options *options)
{
    int flags = O_RDONLY | O_NOCTTY | O_CLOEXEC;

    if (!options_follow_links(options))
        flags |= O_NOFOLLOW;
    if (options_in_place(options) || input->walked)
        flags |= O_NONBLOCK; /* a FIFO will be refused, so its writer is not waited for */

    int fd = open(input->path, flags);
    if (fd < 0 && errno == ENOENT && options->action != ACTION_COMPRESS &&
        !names_find_suffix(options, input->path, input->walked))
        return open_with_suffix(input, options, flags);
    return fd;
}

/* What speaks against using a named file, or NULL. */
static const char *objection(const struct input *input, const struct options *options)
{
    mode_t mode = input->info.st_mode;

    if (S_ISDIR(mode))
        return "is a directory";
    if (!S_ISREG(mode) && (options_in_place(options) || input->walked))
        return "is not a directory or a regular file";
    if (!options_in_place(options))
        return NULL;
    if (mode & S_ISUID)
        return "is set-user-ID on execution";
    if (mode & S_ISGID)
        return "is set-group-ID on execution";
    if (options->force)
        return NULL;
    if (mode & S_ISVTX)
        return "has the sticky bit set";
    return input->info.st_nlink > 1 ? "has other links" : NULL;
}

int input_open(struct input *input, const struct options *options)
{
    int fd = input->is_stdin ? STDIN_FILENO : open_path(input, options);

    if (fd < 0 || fstat(fd, &input->info) != 0) {
        message_errno(input->path, errno);
        input_close(input, fd);
        return -1;
    }
    const char *why = input->is_stdin ? NULL : objection(input, options);
    if (why) {
        message_warning("%s %s -- ignored", input->path, why);
        close(fd);
        return -1;
    }
    return fd;
}

void input_close(const struct input *input, int fd)
{
    if (fd >= 0 && !input->is_stdin)
        close(fd);
}

static bool is_same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* The change time catches a writer that puts the old time back, but links move it too. */
static bool differs(const struct stat *then, const struct stat *now)
{
    return then->st_size != now->st_size || !is_same_time(then->st_mtim, now->st_mtim) ||
           (then->st_nlink == now->st_nlink && !is_same_time(then->st_ctim, now->st_ctim));
}

bool input_has_changed(const struct input *input, int fd)
{
    struct stat now;

    return S_ISREG(input->info.st_mode) && (fstat(fd, &now) != 0 || differs(&input->info, &now));
}

void input_report_change(const struct input *input)
{
    message_error("%s: file changed while it was read -- left as it is", input->path);
}

bool input_remove(const struct input *input, const struct options *options)
{
    struct stat now;
    int flags = options_follow_links(options) ? 0 : AT_SYMLINK_NOFOLLOW;

    if (fstatat(AT_FDCWD, input->path, &now, flags) != 0 || !is_same_file(&input->info, &now)) {
        /* The output may now be the only copy of what was read, so it stays. */
        message_warning("%s was moved or replaced while it was read -- not removed", input->path);
    } else if (differs(&input->info, &now)) {
        input_report_change(input);
        return false;
    } else if (unlink(input->path) != 0) {
        message_warning("%s: cannot remove: %s", input->path, strerror(errno));
    }
    return true;
}

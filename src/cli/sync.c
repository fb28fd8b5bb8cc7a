/*
 * syncfs reports the write errors of its whole file system since its descriptor was opened, and any
 * earlier one that nobody has seen. So a plan holds on to the first output on each file system.
 */
#include "cli/sync.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/alloc.h"

/* syncfs also waits for what other programs have written, which a few files should not pay for. */
enum { MOST_FILES_SYNCED_EACH = 32 };

void sync_start(struct sync_plan *plan, const struct options *options, size_t file_count)
{
    *plan = (struct sync_plan){.when = SYNC_NEVER, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (choice_or(options->sync, options_remove_input(options)))
        plan->when = file_count > MOST_FILES_SYNCED_EACH ? SYNC_TOGETHER : SYNC_EACH;
}

/* EINVAL means that the file system has nothing to sync. */
static int sync_now(int fd)
{
    return fsync(fd) == 0 || errno == EINVAL ? 0 : errno;
}

static int remember_volume(struct sync_plan *plan, dev_t device, int fd)
{
    for (size_t i = 0; i < plan->volume_count; i++)
        if (plan->volumes[i].device == device)
            return 0;

    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return errno;
    plan->volumes = alloc_array(plan->volumes, plan->volume_count + 1, sizeof *plan->volumes);
    plan->volumes[plan->volume_count++] = (struct sync_volume){device, copy};
    return 0;
}

int sync_file(struct sync_plan *plan, int fd)
{
    struct stat info;

    if (plan->when != SYNC_TOGETHER)
        return plan->when == SYNC_EACH ? sync_now(fd) : 0;
    if (fstat(fd, &info) != 0)
        return errno;
    pthread_mutex_lock(&plan->lock);
    int error = remember_volume(plan, info.st_dev, fd);
    pthread_mutex_unlock(&plan->lock);
    return error;
}

int sync_directory(const struct sync_plan *plan, const char *directory)
{
    if (plan->when != SYNC_EACH)
        return 0;

    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) { /* a directory can be writable without being readable */
        sync();
        return 0;
    }
    int error = sync_now(fd);
    close(fd);
    return error;
}

int sync_finish(struct sync_plan *plan)
{
    int error = 0;

    for (size_t i = 0; i < plan->volume_count; i++) {
        if (syncfs(plan->volumes[i].fd) != 0)
            error = errno;
        if (close(plan->volumes[i].fd) != 0)
            error = errno;
    }
    free(plan->volumes);
    pthread_mutex_destroy(&plan->lock);
    return error;
}

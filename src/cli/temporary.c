/*
 * A name is created and listed within one hold of the gate, which the dying thread shuts before it
 * reads the list. So no name escapes it, yet any number of threads can create names at once.
 */
#include "cli/temporary.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <time.h>
#include <unistd.h>

enum { NAME_BYTES = 40, ATTEMPTS = 100 };

struct temporary {
    LIST_ENTRY(temporary) link; /* under list_lock */
    char path[];
};

static pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, temporary) names = LIST_HEAD_INITIALIZER(names);

static int make_listed(struct temporary *temporary, temporary_maker make, void *user)
{
    pthread_rwlock_rdlock(&gate);
    int error = make && make(temporary->path, user) < 0 ? errno : 0;
    if (error == 0) {
        pthread_mutex_lock(&list_lock);
        LIST_INSERT_HEAD(&names, temporary, link);
        pthread_mutex_unlock(&list_lock);
    }
    pthread_rwlock_unlock(&gate);
    return error;
}

struct temporary *temporary_new(const char *directory, temporary_maker make, void *user)
{
    size_t capacity = strlen(directory) + NAME_BYTES;
    struct temporary *temporary = malloc(sizeof *temporary + capacity);
    int error = temporary ? EEXIST : ENOMEM;

    for (int attempt = 0; error == EEXIST && attempt < ATTEMPTS; attempt++) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        uint64_t stamp = ((uint64_t)now.tv_sec << 30) + (uint64_t)now.tv_nsec + (uint64_t)attempt;
        snprintf(temporary->path, capacity, "%s/.clzip-%" PRIx64, directory, stamp);
        error = make_listed(temporary, make, user);
        if (error == 0)
            return temporary;
    }
    free(temporary);
    errno = error;
    return NULL;
}

struct temporary *temporary_adopt(const char *path)
{
    size_t size = strlen(path) + 1;
    struct temporary *temporary = malloc(sizeof *temporary + size);

    if (temporary) {
        memcpy(temporary->path, path, size);
        make_listed(temporary, NULL, NULL);
    }
    return temporary;
}

const char *temporary_path(const struct temporary *temporary)
{
    return temporary->path;
}

void temporary_forget(struct temporary *temporary)
{
    pthread_rwlock_rdlock(&gate);
    pthread_mutex_lock(&list_lock);
    LIST_REMOVE(temporary, link);
    pthread_mutex_unlock(&list_lock);
    pthread_rwlock_unlock(&gate);
    free(temporary);
}

void temporary_remove_all(void)
{
    pthread_rwlock_wrlock(&gate);
    pthread_mutex_lock(&list_lock);
    for (struct temporary *name = LIST_FIRST(&names); name; name = LIST_NEXT(name, link))
        unlink(name->path);
    pthread_mutex_unlock(&list_lock);
}

/* Threads that exist only while they have work, so that none competes with the next contestant. */
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "bench.h"

struct queue {
    atomic_size_t next; /* every thread adds to it; the rest is constant */
    size_t count;
    void (*work)(struct queue *, void *);
    void *job;
};

void *allocated(void *memory)
{
    if (!memory)
        errx(1, "out of memory");
    return memory;
}

bool queue_take(struct queue *queue, size_t *index)
{
    *index = atomic_fetch_add(&queue->next, 1);
    return *index < queue->count;
}

static void *thread_main(void *argument)
{
    struct queue *queue = argument;
    queue->work(queue, queue->job);
    return NULL;
}

void run_parallel(size_t threads, size_t count, void (*work)(struct queue *, void *), void *job)
{
    struct queue queue = {.count = count, .work = work, .job = job};
    pthread_t ids[CLZIP_MAX_THREADS];
    size_t started = 0;

    for (; started + 1 < threads && started + 1 < count; started++)
        if (pthread_create(&ids[started], NULL, thread_main, &queue))
            errx(1, "cannot start a thread");
    work(&queue, job);
    while (started)
        pthread_join(ids[--started], NULL);
}

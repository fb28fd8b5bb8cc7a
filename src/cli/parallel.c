/* Threads live for one loop and draw indices from one counter, which balances uneven rounds. */
#include "cli/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct loop {
    size_t count;
    parallel_fn body;
    void *user;
    atomic_size_t next_index;
    atomic_uint next_worker;
};

static void run_rounds(struct loop *loop, unsigned worker)
{
    for (size_t index = loop->next_index++; index < loop->count; index = loop->next_index++)
        loop->body(loop->user, index, worker);
}

static void *helper_main(void *argument)
{
    struct loop *loop = argument;
    run_rounds(loop, loop->next_worker++);
    return NULL;
}

void parallel_for(size_t count, unsigned threads, parallel_fn body, void *user)
{
    struct loop loop = {.count = count, .body = body, .user = user, .next_worker = 1};
    size_t wanted = count < threads ? count : threads;
    pthread_t *helpers = wanted > 1 ? calloc(wanted - 1, sizeof *helpers) : NULL;
    size_t started = 0;

    while (helpers && started + 1 < wanted &&
           pthread_create(&helpers[started], NULL, helper_main, &loop) == 0)
        started++;
    run_rounds(&loop, 0);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    free(helpers);
}

/* A loop whose rounds are shared among threads, for work that is mostly system calls. */
#ifndef CLZIP_CLI_PARALLEL_H
#define CLZIP_CLI_PARALLEL_H

#include <stddef.h>

/* `worker` is below the thread count, and no two rounds with the same one run at once. */
typedef void (*parallel_fn)(void *user, size_t index, unsigned worker);

/*
 * Runs `body` for each index below `count`, started in rising order, on at most `threads` threads,
 * and returns when all have ended. The caller is worker 0, and does all the work if no thread can
 * be started.
 */
void parallel_for(size_t count, unsigned threads, parallel_fn body, void *user);

#endif

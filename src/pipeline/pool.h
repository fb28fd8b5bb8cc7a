/*
 * Threads that are kept between calls. A job has a thread to itself until it returns, so it may
 * block, and is usually a loop over its owner's queue. The threads block all asynchronous signals.
 * In the child of a fork, a pool starts again with no threads.
 */
#ifndef CLZ_POOL_H
#define CLZ_POOL_H

#include <stdbool.h>

struct clz_pool;

/* Starts no thread. NULL if memory ran out. */
struct clz_pool *clz_pool_new(void);

/* Waits for the jobs, and ends the threads. Accepts NULL. */
void clz_pool_free(struct clz_pool *pool);

/* Starts a job on an idle thread or a new one; false if there is neither. Jobs may call this. */
bool clz_pool_spawn(struct clz_pool *pool, void (*job)(void *argument), void *argument);

/* Waits until every job has returned. */
void clz_pool_wait(struct clz_pool *pool);

#endif

/*
 * One call's queue of work for the pool's threads. Only the calling thread uses these functions.
 *
 * Whoever needs a job that has not begun runs it there and then. So the same code serves one
 * thread or many, and a thread that cannot be made costs only time.
 */
#ifndef CLZ_INFLATE_JOBS_H
#define CLZ_INFLATE_JOBS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/queue.h>

#include "pipeline/pool.h"

enum clz_job_state { CLZ_JOB_IDLE, CLZ_JOB_QUEUED, CLZ_JOB_RUNNING };

/* What `owner` points to belongs to the job from clz_jobs_submit until it is seen to be idle. */
struct clz_job {
    void (*run)(void *owner);
    void *owner;
    _Atomic enum clz_job_state state; /* changes under the queue's lock; may be read without */
    TAILQ_ENTRY(clz_job) link;
};

struct clz_jobs {
    struct clz_pool *pool;
    unsigned max_workers, workers; /* the calling thread's alone */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t queued, finished;
    TAILQ_HEAD(, clz_job) queue;
    unsigned waiting_jobs, idle_workers;
    bool stopping;
};

/* With no workers, until `pool` and `max_workers` are set. */
void clz_jobs_start(struct clz_jobs *jobs);

/* Drops the jobs that have not begun, and waits for the others. */
void clz_jobs_stop(struct clz_jobs *jobs);

/* Short jobs that others depend on are `urgent`, and go before the rest. */
void clz_jobs_submit(struct clz_jobs *jobs, struct clz_job *job, void (*run)(void *), void *owner,
                     bool urgent);

/* Both return with the job idle. If it had not begun, the first runs it and the second does not. */
void clz_jobs_finish(struct clz_jobs *jobs, struct clz_job *job);
void clz_jobs_cancel(struct clz_jobs *jobs, struct clz_job *job);

static inline bool clz_job_idle(const struct clz_job *job)
{
    return job->state == CLZ_JOB_IDLE;
}

#endif

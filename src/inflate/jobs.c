#include "inflate/jobs.h"

void clz_jobs_start(struct clz_jobs *jobs)
{
    *jobs = (struct clz_jobs){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .queued = PTHREAD_COND_INITIALIZER,
        .finished = PTHREAD_COND_INITIALIZER,
    };
    TAILQ_INIT(&jobs->queue);
}

static void dequeue(struct clz_jobs *jobs, struct clz_job *job, enum clz_job_state state)
{
    TAILQ_REMOVE(&jobs->queue, job, link);
    jobs->waiting_jobs--;
    job->state = state;
}

/* Gives up the lock while the job runs. */
static void run_job(struct clz_jobs *jobs, struct clz_job *job)
{
    dequeue(jobs, job, CLZ_JOB_RUNNING);
    pthread_mutex_unlock(&jobs->lock);
    job->run(job->owner);
    pthread_mutex_lock(&jobs->lock);
    job->state = CLZ_JOB_IDLE;
    pthread_cond_signal(&jobs->finished);
}

static void work(void *argument)
{
    struct clz_jobs *jobs = argument;
    pthread_mutex_lock(&jobs->lock);
    while (!jobs->stopping) {
        if (jobs->waiting_jobs) {
            run_job(jobs, TAILQ_FIRST(&jobs->queue));
            continue;
        }
        jobs->idle_workers++;
        pthread_cond_wait(&jobs->queued, &jobs->lock);
        jobs->idle_workers--;
    }
    pthread_mutex_unlock(&jobs->lock);
}

void clz_jobs_stop(struct clz_jobs *jobs)
{
    pthread_mutex_lock(&jobs->lock);
    while (jobs->waiting_jobs)
        dequeue(jobs, TAILQ_FIRST(&jobs->queue), CLZ_JOB_IDLE);
    jobs->stopping = true;
    pthread_cond_broadcast(&jobs->queued);
    pthread_mutex_unlock(&jobs->lock);
    if (jobs->workers)
        clz_pool_wait(jobs->pool);
    pthread_cond_destroy(&jobs->queued);
    pthread_cond_destroy(&jobs->finished);
    pthread_mutex_destroy(&jobs->lock);
}

void clz_jobs_submit(struct clz_jobs *jobs, struct clz_job *job, void (*run)(void *), void *owner,
                     bool urgent)
{
    job->run = run;
    job->owner = owner;
    pthread_mutex_lock(&jobs->lock);
    job->state = CLZ_JOB_QUEUED;
    if (urgent)
        TAILQ_INSERT_HEAD(&jobs->queue, job, link);
    else
        TAILQ_INSERT_TAIL(&jobs->queue, job, link);
    const bool short_of_workers = ++jobs->waiting_jobs > jobs->idle_workers;
    pthread_mutex_unlock(&jobs->lock);
    pthread_cond_signal(&jobs->queued);

    if (!short_of_workers || jobs->workers >= jobs->max_workers)
        return;
    if (clz_pool_spawn(jobs->pool, work, jobs))
        jobs->workers++;
    else
        jobs->max_workers = jobs->workers;
}

static void make_idle(struct clz_jobs *jobs, struct clz_job *job, bool needed)
{
    if (clz_job_idle(job))
        return;
    pthread_mutex_lock(&jobs->lock);
    if (job->state == CLZ_JOB_QUEUED && needed)
        run_job(jobs, job);
    else if (job->state == CLZ_JOB_QUEUED)
        dequeue(jobs, job, CLZ_JOB_IDLE);
    while (!clz_job_idle(job))
        pthread_cond_wait(&jobs->finished, &jobs->lock);
    pthread_mutex_unlock(&jobs->lock);
}

void clz_jobs_finish(struct clz_jobs *jobs, struct clz_job *job)
{
    make_idle(jobs, job, true);
}

void clz_jobs_cancel(struct clz_jobs *jobs, struct clz_job *job)
{
    make_idle(jobs, job, false);
}

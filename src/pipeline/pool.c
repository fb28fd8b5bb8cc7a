/* Each idle thread sleeps on a condition of its own, so a job wakes exactly one. */
#include "pipeline/pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* All fields of both structures are under the pool's lock. */
struct thread {
    struct clz_pool *pool;
    struct thread *next;
    pthread_t id;
    pthread_cond_t wake;
    void (*job)(void *argument); /* NULL while idle */
    void *argument;
};

struct clz_pool {
    pthread_mutex_t lock;
    pthread_cond_t all_idle;
    struct thread *threads;
    unsigned busy;
    bool ending;
    pid_t pid;
};

static void start_empty(struct clz_pool *pool)
{
    *pool = (struct clz_pool){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .all_idle = PTHREAD_COND_INITIALIZER,
        .pid = getpid(),
    };
}

/* The parent's threads do not exist in a child, and may have left the lock taken. */
static void lock_pool(struct clz_pool *pool)
{
    if (pool->pid != getpid()) {
        for (struct thread *thread = pool->threads, *next; thread; thread = next) {
            next = thread->next;
            free(thread);
        }
        start_empty(pool);
    }
    pthread_mutex_lock(&pool->lock);
}

struct clz_pool *clz_pool_new(void)
{
    struct clz_pool *pool = malloc(sizeof *pool);
    if (pool)
        start_empty(pool);
    return pool;
}

static void *run_jobs(void *argument)
{
    struct thread *thread = argument;
    struct clz_pool *pool = thread->pool;
    pthread_mutex_lock(&pool->lock);
    while (!pool->ending) {
        if (!thread->job) {
            pthread_cond_wait(&thread->wake, &pool->lock);
            continue;
        }
        pthread_mutex_unlock(&pool->lock);
        thread->job(thread->argument);
        pthread_mutex_lock(&pool->lock);
        thread->job = NULL;
        if (--pool->busy == 0)
            pthread_cond_broadcast(&pool->all_idle);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static struct thread *add_thread(struct clz_pool *pool)
{
    struct thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread =
        (struct thread){.pool = pool, .next = pool->threads, .wake = PTHREAD_COND_INITIALIZER};

    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    const int error = pthread_create(&thread->id, NULL, run_jobs, thread);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (error) {
        free(thread);
        return NULL;
    }
    pool->threads = thread;
    return thread;
}

bool clz_pool_spawn(struct clz_pool *pool, void (*job)(void *argument), void *argument)
{
    lock_pool(pool);
    struct thread *thread = pool->threads;
    while (thread && thread->job)
        thread = thread->next;
    if (!thread)
        thread = add_thread(pool);
    if (thread) {
        thread->job = job;
        thread->argument = argument;
        pool->busy++;
        pthread_cond_signal(&thread->wake);
    }
    pthread_mutex_unlock(&pool->lock);
    return thread != NULL;
}

void clz_pool_wait(struct clz_pool *pool)
{
    lock_pool(pool);
    while (pool->busy)
        pthread_cond_wait(&pool->all_idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void clz_pool_free(struct clz_pool *pool)
{
    if (!pool)
        return;
    clz_pool_wait(pool);
    pthread_mutex_lock(&pool->lock);
    pool->ending = true;
    for (struct thread *thread = pool->threads; thread; thread = thread->next)
        pthread_cond_signal(&thread->wake);
    pthread_mutex_unlock(&pool->lock);
    for (struct thread *thread = pool->threads, *next; thread; thread = next) {
        next = thread->next;
        pthread_join(thread->id, NULL);
        free(thread);
    }
    free(pool);
}

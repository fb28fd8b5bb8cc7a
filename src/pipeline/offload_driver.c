/*
 * The driver thread starts a call's batches and polls them. Waiting inside OpenCL spins a core on
 * some runtimes, and cannot time out on any, so it sleeps instead: briefly while batches are young,
 * longer as they age, and without a deadline when there are none.
 */
#include "opencl/guest.h"
#include "pipeline/clock.h"
#include "pipeline/offload_state.h"

#define SECOND_NS 1000000000

static void append(struct clz_ticket **list, struct clz_ticket *tickets)
{
    while (*list)
        list = &(*list)->next;
    *list = tickets;
}

/* Moves every batch of a list on by `step`. Those that end leave the list. */
static void advance(struct clz_ticket **list, enum clz_batch_state (*step)(struct clz_voyage *))
{
    while (*list) {
        struct clz_ticket *ticket = *list;
        const enum clz_batch_state state = step(&ticket->voyage);
        if (state == CLZ_BATCH_RUNNING) {
            list = &ticket->next;
            continue;
        }
        *list = ticket->next;
        if (state == CLZ_BATCH_FAILED)
            clz_offload_report_faults(ticket->offload);
        /* The ticket may be released, and its slot lent again, before `done` returns. */
        const struct clz_batch_times times = ticket->voyage.times;
        ticket->done(ticket->user, state == CLZ_BATCH_DONE ? &times : NULL);
    }
}

/* The batches that run on a device, and the slot of the one that started last. */
struct traffic {
    unsigned count;
    const struct clz_slot *last;
};

static struct traffic traffic_on(const struct clz_ticket *list, unsigned device)
{
    struct traffic traffic = {0, NULL};
    for (; list; list = list->next)
        if (list->voyage.berth->device == device)
            traffic = (struct traffic){traffic.count + 1, list->voyage.berth->slot};
    return traffic;
}

/* Starts the waiting batches that their devices have room for, oldest first. */
static void admit(struct clz_ticket **waiting, struct clz_ticket **running)
{
    while (*waiting) {
        struct clz_ticket *ticket = *waiting;
        const int level = ticket->offload->call.level;
        const struct traffic traffic = traffic_on(*running, ticket->voyage.berth->device);
        if (traffic.count >= clz_policy_most_running(level)) {
            waiting = &ticket->next;
            continue;
        }
        *waiting = ticket->next;
        ticket->next = NULL;
        ticket->voyage.leader = clz_policy_takes_turns(level) ? traffic.last : NULL;
        advance(&ticket, clz_voyage_start);
        append(running, ticket);
    }
}

static void doze(struct clz_driver *driver, const struct clz_ticket *oldest)
{
    const uint64_t now_ns = clz_now_ns();
    const uint64_t until_ns = now_ns + clz_policy_poll_ns(now_ns - oldest->voyage.start_ns);
    const struct timespec until = {(time_t)(until_ns / SECOND_NS), (long)(until_ns % SECOND_NS)};
    if (!driver->submitted)
        pthread_cond_timedwait(&driver->wake, &driver->lock, &until);
}

static void *drive(void *argument)
{
    struct clz_driver *driver = argument;
    struct clz_ticket *running = NULL, *waiting = NULL; /* none waits unless some run */

    pthread_mutex_lock(&driver->lock);
    while (!driver->stop) {
        append(&waiting, driver->submitted);
        driver->submitted = NULL;
        pthread_mutex_unlock(&driver->lock);

        advance(&running, clz_voyage_poll);
        admit(&waiting, &running);

        pthread_mutex_lock(&driver->lock);
        if (running)
            doze(driver, running);
        while (!running && !driver->submitted && !driver->stop)
            pthread_cond_wait(&driver->wake, &driver->lock);
    }
    pthread_mutex_unlock(&driver->lock);
    return NULL;
}

static void destroy(struct clz_driver *driver)
{
    pthread_cond_destroy(&driver->wake);
    pthread_mutex_destroy(&driver->lock);
    driver->started = false;
}

bool clz_driver_start(struct clz_driver *driver)
{
    if (driver->started)
        return true;
    *driver = (struct clz_driver){.started = true};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&driver->wake, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&driver->lock, NULL);
    if (!clz_guest_thread(&driver->thread, drive, driver))
        destroy(driver);
    return driver->started;
}

void clz_driver_stop(struct clz_driver *driver)
{
    if (!driver->started)
        return;
    pthread_mutex_lock(&driver->lock);
    driver->stop = true;
    pthread_cond_signal(&driver->wake);
    pthread_mutex_unlock(&driver->lock);
    pthread_join(driver->thread, NULL);
    destroy(driver);
}

void clz_ticket_submit(struct clz_ticket *ticket, const struct clz_span *chunks, size_t count,
                       clz_batch_done_fn done, void *user)
{
    struct clz_driver *driver = &ticket->offload->driver;
    ticket->voyage.chunks = chunks;
    ticket->voyage.count = count;
    ticket->done = done;
    ticket->user = user;
    pthread_mutex_lock(&driver->lock);
    append(&driver->submitted, ticket);
    pthread_cond_signal(&driver->wake);
    pthread_mutex_unlock(&driver->lock);
}

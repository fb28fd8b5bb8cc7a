/* Living in someone else's process: signals, threads, fork and exit around an OpenCL runtime. */
#ifndef CLZ_OPENCL_GUEST_H
#define CLZ_OPENCL_GUEST_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/*
 * Makes the runtimes, and all the state of this folder, this process's own. Call it before taking
 * any lock. False in a child of a process that had done so: locks there may be held by threads that
 * no longer exist, and no runtime survives a fork.
 */
bool clz_guest_claim(void);

/* Whether clz_guest_claim would fail. */
bool clz_guest_forked(void);

struct clz_signal_state {
    struct sigaction actions[NSIG];
    sigset_t mask;
    stack_t stack;
};

/*
 * These bracket calls in which a runtime may load or compile. Threads that it starts meanwhile
 * block asynchronous signals, and handlers that it installs are taken out again.
 */
void clz_guest_enter(struct clz_signal_state *saved);
void clz_guest_leave(const struct clz_signal_state *saved);

/* pthread_create, for a thread that blocks asynchronous signals. */
bool clz_guest_thread(pthread_t *thread, void *(*run)(void *), void *argument);

/* Runs `wait` when the calling thread ends or calls exit, before any library's destructors. */
void clz_guest_before_exit(void (*wait)(void *));

#endif

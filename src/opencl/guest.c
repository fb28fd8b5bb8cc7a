/*
 * Runtimes built on LLVM install handlers for a dozen signals as they load, ignored ones included.
 * Putting back everything that changed would also undo what the application did meanwhile on
 * another thread, so a handler is taken out only if its code came in with a runtime.
 */
#include "opencl/guest.h"

#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static _Atomic pid_t owner;

/* Shared objects are listed in the order of loading. This many came before the first runtime. */
static size_t earlier_objects;
static pthread_once_t earlier_objects_once = PTHREAD_ONCE_INIT;

bool clz_guest_claim(void)
{
    const pid_t self = getpid();
    pid_t found = 0;
    return atomic_compare_exchange_strong(&owner, &found, self) || found == self;
}

bool clz_guest_forked(void)
{
    const pid_t found = owner;
    return found != 0 && found != getpid();
}

struct object_search {
    uintptr_t address;
    size_t index;
    const char *path;
};

static int visit_object(struct dl_phdr_info *object, size_t size, void *argument)
{
    struct object_search *search = argument;
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            search->address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            search->path = object->dlpi_name;
            return 1;
        }
    }
    search->index++;
    return 0;
}

static void count_earlier_objects(void)
{
    struct object_search search = {.address = UINTPTR_MAX};
    dl_iterate_phdr(visit_object, &search);
    earlier_objects = search.index;
}

static bool belongs_to_runtime(void (*handler)(int))
{
    struct object_search search = {.address = (uintptr_t)handler};
    if (handler == SIG_DFL || handler == SIG_IGN || !dl_iterate_phdr(visit_object, &search))
        return false;
    /* A graphics driver may have brought in the same LLVM earlier. */
    return search.index >= earlier_objects || strstr(search.path, "libLLVM");
}

static void block_asynchronous_signals(sigset_t *old)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, old);
}

void clz_guest_enter(struct clz_signal_state *saved)
{
    pthread_once(&earlier_objects_once, count_earlier_objects);
    memset(saved, 0, sizeof *saved);
    block_asynchronous_signals(&saved->mask);
    sigaltstack(NULL, &saved->stack);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &saved->actions[number]);
}

void clz_guest_leave(const struct clz_signal_state *saved)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 &&
            now.sa_handler != saved->actions[number].sa_handler &&
            belongs_to_runtime(now.sa_handler))
            sigaction(number, &saved->actions[number], NULL);
    }
    sigaltstack(&saved->stack, NULL);
    pthread_sigmask(SIG_SETMASK, &saved->mask, NULL);
}

bool clz_guest_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t mask;
    block_asynchronous_signals(&mask);
    const bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return started;
}

/*
 * atexit would be too late: a runtime that is still loading registers its destructors after ours,
 * so they run first. The destructors of thread-local objects run before all of them.
 */
extern int at_thread_exit(void (*destructor)(void *), void *object,
                          void *library) __asm__("__cxa_thread_atexit_impl") __attribute__((weak));

void clz_guest_before_exit(void (*wait)(void *))
{
    static _Thread_local bool registered;
    if (at_thread_exit && !registered)
        registered = at_thread_exit(wait, NULL, &earlier_objects) == 0;
}

/*
 * The signals stay blocked in every thread, and one thread takes them with sigwait. So clean-up is
 * ordinary code, and it does not matter that an OpenCL runtime may install handlers of its own.
 */
#include "cli/ending.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/temporary.h"

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                    SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

/* The fatal signals to which the process is not immune. Written before threads start. */
static sigset_t watched;

static void clean_up(void)
{
    temporary_remove_all();
    message_wipe_transient();
}

static _Noreturn void die_of(int signal_number)
{
    sigset_t only;

    clean_up();
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    signal(signal_number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(signal_number);
    _exit(128 + signal_number); /* process 1 of a container survives its own signals */
}

static void *watcher_main(void *unused)
{
    int signal_number = 0;

    if (sigwait(&watched, &signal_number) == 0)
        die_of(signal_number);
    return unused;
}

void ending_watch_signals(void)
{
    const size_t count = sizeof fatal_signals / sizeof *fatal_signals;
    sigset_t all;
    sigset_t inherited;
    pthread_t watcher;

    sigemptyset(&all);
    sigemptyset(&watched);
    for (size_t i = 0; i < count; i++)
        sigaddset(&all, fatal_signals[i]);
    pthread_sigmask(SIG_BLOCK, &all, &inherited);
    for (size_t i = 0; i < count; i++) {
        struct sigaction action;
        sigaction(fatal_signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN && !sigismember(&inherited, fatal_signals[i]))
            sigaddset(&watched, fatal_signals[i]);
    }
    /* Without the thread a signal kills at once, which at worst leaves a temporary name. */
    if (pthread_create(&watcher, NULL, watcher_main, NULL) != 0)
        pthread_sigmask(SIG_UNBLOCK, &watched, NULL);
}

bool ending_is_immune(int signal_number)
{
    return !sigismember(&watched, signal_number);
}

_Noreturn void ending_exit(void)
{
    if (fflush(stdout) != 0 || ferror(stdout) || close(STDOUT_FILENO) != 0)
        ending_report_write_error("stdout", errno);
    clean_up();
    _exit((int)message_exit_status());
}

_Noreturn void ending_fail(const char *why)
{
    message_capture(NULL);
    message_error("%s", why);
    clean_up();
    _exit(STATUS_ERROR);
}

static bool file_size_is_limited(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/* These two signals go to the thread that wrote, where sigwait cannot see them. */
void ending_report_write_error(const char *name, int error)
{
    if (error == EPIPE && !ending_is_immune(SIGPIPE))
        die_of(SIGPIPE);
    if (error == EFBIG && !ending_is_immune(SIGXFSZ) && file_size_is_limited())
        die_of(SIGXFSZ);
    message_errno(name, error);
}

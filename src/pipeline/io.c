/* The system calls behind io.h. */
#include "pipeline/io.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* The most that Linux gives an ordinary user by default. */
enum { PIPE_BYTES = 1 << 20 };

static bool write_vectors(int fd, struct iovec *vectors, size_t count)
{
    size_t written = 0;
    for (;;) {
        for (; count && written >= vectors->iov_len; count--)
            written -= vectors++->iov_len;
        if (!count)
            return true;
        vectors->iov_base = (char *)vectors->iov_base + written;
        vectors->iov_len -= written;

        const ssize_t result = writev(fd, vectors, count < IOV_MAX ? (int)count : IOV_MAX);
        written = result > 0 ? (size_t)result : 0;
        if (result < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (result < 0 && errno != EINTR)
            return false;
    }
}

/* The kernel sends these signals to the thread that wrote, so blocking them there and taking them
 * back leaves the program's handlers alone. */
bool clz_writev_all(int fd, struct iovec *vectors, size_t count)
{
    sigset_t signals;
    sigset_t previous;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &previous);
    const bool ok = write_vectors(fd, vectors, count);
    const int error = errno;
    if (!ok && (error == EPIPE || error == EFBIG)) {
        sigdelset(&signals, error == EPIPE ? SIGXFSZ : SIGPIPE);
        sigtimedwait(&signals, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = error;
    return ok;
}

bool clz_write_all(int fd, const void *data, size_t size)
{
    return clz_writev_all(fd, &(struct iovec){(void *)data, size}, 1);
}

ssize_t clz_read_some(int fd, void *buffer, size_t size)
{
    for (;;) {
        const ssize_t result = read(fd, buffer, size);
        if (result >= 0 || (errno != EINTR && errno != EAGAIN))
            return result;
        if (errno == EAGAIN)
            clz_wait_readable(fd, -1);
    }
}

ssize_t clz_pread_all(int fd, void *buffer, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size) {
        const ssize_t result =
            pread(fd, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (result == 0)
            break;
        if (result > 0)
            done += (size_t)result;
        else if (errno != EINTR)
            return -1;
    }
    return (ssize_t)done;
}

bool clz_wait_readable(int fd, int timeout_ms)
{
    const int ready = poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_ms);
    return ready > 0 || (ready < 0 && errno != EINTR);
}

void clz_enlarge_pipe(int fd)
{
    const int size = fcntl(fd, F_GETPIPE_SZ);
    if (size > 0 && size < PIPE_BYTES)
        fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES);
}

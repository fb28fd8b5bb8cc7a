/*
 * Reading and writing descriptors of any kind, non-blocking ones included, through interruptions.
 * A failure leaves its cause in errno.
 */
#ifndef CLZ_IO_H
#define CLZ_IO_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <sys/uio.h>

/* Write everything. They raise neither SIGPIPE nor SIGXFSZ. The second uses up its vectors. */
bool clz_write_all(int fd, const void *data, size_t size);
bool clz_writev_all(int fd, struct iovec *vectors, size_t count);

/* Waits for 1 to `size` bytes. Returns how many, 0 at the end, or -1. */
ssize_t clz_read_some(int fd, void *buffer, size_t size);

/* Returns `size`, or less if the file ends first, or -1. */
ssize_t clz_pread_all(int fd, void *buffer, size_t size, uint64_t offset);

/* Whether a read would return at once, be it with an error. Waits that long for it, or -1: ever. */
bool clz_wait_readable(int fd, int timeout_ms);

/* Gives a pipe a larger buffer, if it is one and the system allows it. */
void clz_enlarge_pipe(int fd);

#endif

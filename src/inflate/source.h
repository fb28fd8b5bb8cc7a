/*
 * Compressed input, addressed by its offset: the caller's buffer, or a ring that holds the
 * stretch of a descriptor that is still needed. Workers load a regular file, several blocks at a
 * time; the calling thread reads anything else. Files are not mapped, as one that shrinks would
 * raise SIGBUS.
 */
#ifndef CLZ_INFLATE_SOURCE_H
#define CLZ_INFLATE_SOURCE_H

#include <sys/types.h>

#include "inflate/block.h"
#include "inflate/jobs.h"

enum { CLZ_SOURCE_LOADS = 16 };

struct clz_load {
    struct clz_job job;
    int fd;
    uint64_t file_offset;
    uint8_t *to;
    size_t bytes;
    ssize_t result;
    int error;
};

/* Workers read `data` and `capacity`, which stay as they are once there is a job. */
struct clz_source {
    const uint8_t *data; /* offset n is at data[n % capacity] */
    size_t capacity;
    uint64_t loaded; /* what lies before this can be read */
    bool ended;      /* `loaded` is final */
    int error;       /* the errno that ended it, or 0 */

    int fd;
    bool is_file;
    uint64_t file_offset; /* of the source's first byte */
    uint64_t file_bytes;  /* from there on, when it was opened */
    uint64_t limit;       /* where to stop, if the descriptor has more */
    struct clz_block *ring;
    size_t block_bytes;
    struct clz_jobs *jobs; /* NULL to load on the calling thread */
    uint64_t requested;
    bool full; /* the last pull stopped for lack of room */
    struct clz_load loads[CLZ_SOURCE_LOADS];
    unsigned first_load, load_count;
};

void clz_source_from_memory(struct clz_source *source, const void *data, size_t size);

/* Starts at the descriptor's position, which a regular file keeps. Needs a ring before use. */
void clz_source_from_fd(struct clz_source *source, int fd);

/* Makes the ring this large. It must not have wrapped yet, nor be in use by a job. */
bool clz_source_grow(struct clz_source *source, size_t capacity);

/* Takes a step towards having everything before `want`, and keeps what lies from `keep` on.
 * Does not wait for a pipe or a job. */
void clz_source_pull(struct clz_source *source, uint64_t keep, uint64_t want);

/* Waits until a pull may bring more; false if that took over timeout_ms. */
bool clz_source_wait(struct clz_source *source, int timeout_ms);

/* Sets *bytes to how much of [from, to) is contiguous. All of that range must be loaded. */
const uint8_t *clz_source_view(const struct clz_source *source, uint64_t from, uint64_t to,
                               size_t *bytes);

void clz_source_copy(const struct clz_source *source, uint64_t from, uint64_t to, uint8_t *out);

#endif

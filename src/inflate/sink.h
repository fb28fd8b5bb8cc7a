/*
 * Where decoded data goes, in order: the caller's buffer, a descriptor, or nowhere.
 *
 * The serial decoder asks for room and commits what it made. For a descriptor the room is one of
 * two slabs, and a worker writes the other meanwhile. Data from tasks is lent instead, and goes
 * out from where it lies.
 */
#ifndef CLZ_INFLATE_SINK_H
#define CLZ_INFLATE_SINK_H

#include "clzip.h"
#include "inflate/block.h"
#include "inflate/jobs.h"

/* Data on its way to `to`, or to `fd` if that is NULL. */
struct clz_transfer {
    struct clz_job job;
    const uint8_t *from;
    size_t bytes;
    uint8_t *to;
    int fd;
    int error;
};

struct clz_sink {
    struct clz_jobs *jobs;
    uint64_t accepted; /* bytes committed or lent */
    /* The first failure, after which nothing more goes out, and its errno. */
    clzip_status status;
    int error;
    const uint8_t *lent; /* the last lent_bytes of those accepted */
    size_t lent_bytes;

    bool is_memory;
    uint8_t *memory;
    size_t capacity;
    uint8_t spare; /* the room once memory is full, which shows whether more would come */

    int fd;                  /* -1 to discard */
    uint64_t skip, limit;    /* so much is left out first, and then so much at most is written */
    struct clz_block *slabs; /* two */
    size_t slab_bytes;
    size_t first_slab_bytes; /* if not 0, the first room is this large */
    unsigned slab;           /* the one being filled, */
    size_t filled;           /* and how far */
    struct clz_transfer writing;
};

void clz_sink_to_memory(struct clz_sink *sink, void *memory, size_t capacity);
void clz_sink_to_fd(struct clz_sink *sink, int fd);

/* Sets the cursor's output to at least one byte, unless it sets the status. */
void clz_sink_room(struct clz_sink *sink, clzip_cursor *cursor);
void clz_sink_commit(struct clz_sink *sink, size_t bytes);

bool clz_sink_fits(const struct clz_sink *sink, uint64_t bytes);

/* Takes data that fits, and that stays where it is until the loan is settled. */
void clz_sink_lend(struct clz_sink *sink, const uint8_t *data, size_t bytes);

/* Ends the loan: at once, or else when the job of `later`, which may be NULL, has been finished. */
void clz_sink_settle(struct clz_sink *sink, struct clz_transfer *later);

/* Sends out all that was accepted, but for what was settled for later. */
void clz_sink_flush(struct clz_sink *sink);

#endif

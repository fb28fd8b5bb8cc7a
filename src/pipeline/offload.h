/*
 * Everything that the pipeline knows about devices. Free of OpenCL types.
 *
 * For each batch the dispatcher asks clz_offload_plan how large a device batch may be, and
 * clz_offload_acquire for a ticket. Either may answer "use the CPU". The ticket's pinned buffer is
 * filled, the batch is submitted, a driver thread reports its end, workers encode its chunks, and
 * the ticket is released. A ticket must reach its release without waiting for more input, for the
 * output or for another ticket: then every wait for a ticket ends.
 *
 * Begin, plan, acquire and end are for one thread at a time. Ticket functions are for any thread.
 */
#ifndef CLZ_OFFLOAD_H
#define CLZ_OFFLOAD_H

#include <stdbool.h>

#include "clzip.h"
#include "opencl/batch.h"

enum { CLZ_MAX_DEVICES = 64 };

enum clz_device_kind { CLZ_DEVICE_AUTO, CLZ_DEVICE_CPU, CLZ_DEVICE_GPU, CLZ_DEVICE_LIST };

struct clz_device_choice {
    enum clz_device_kind kind;
    uint64_t indices; /* for a list: bit i stands for device i */
};

/* Reads "auto", "cpu", "gpu" or a list such as "0,1". Leaves `choice` alone if it is none. */
bool clz_device_choice_parse(const char *text, struct clz_device_choice *choice);

struct clz_offload;

/* One for each context. Starts no thread and makes no OpenCL call. NULL if memory ran out. */
struct clz_offload *clz_offload_new(void);

/* Waits for a start-up that is under way. Accepts NULL, and an object inherited through fork. */
void clz_offload_free(struct clz_offload *offload);

struct clz_offload_call {
    struct clz_device_choice choice;
    int level;
    unsigned threads;    /* workers; 1 or more */
    size_t batch_bytes;  /* CLZIP_OPTION_BATCH_SIZE */
    size_t pinned_bytes; /* the host memory that slots may take */
    uint64_t timeout_ms;
    /* May be NULL. Runs one at a time, inside the functions here or on the driver thread. */
    clzip_log_fn log;
    void *user;
};

/*
 * Starts a call. For "gpu" or a list it waits for start-up, and may give CLZIP_ERROR_NO_DEVICE or
 * CLZIP_ERROR_MEMORY with the cause in `error`. Otherwise it is cheap, and cannot fail.
 */
clzip_status clz_offload_begin(struct clz_offload *offload, const struct clz_offload_call *call,
                               char *error, size_t error_size);

/* Ends a call that began well, once all its tickets are released. No callback runs after it. */
void clz_offload_end(struct clz_offload *offload);

#define CLZ_UNKNOWN_BYTES UINT64_MAX

/* The state of the current call. */
struct clz_workload {
    uint64_t done_bytes;      /* input dispatched to either engine */
    uint64_t remaining_bytes; /* the rest, the coming batch included, or CLZ_UNKNOWN_BYTES */
    uint64_t expected_bytes;  /* what later calls will bring, from CLZIP_OPTION_EXPECTED_BYTES */
    uint64_t cpu_bytes;       /* input that the C engine has finished, */
    uint64_t cpu_ns;          /* and the time that took, summed over workers, without encoding */
};

/*
 * The capacity of the next device batch, in clz_span_weight's units and enough for any one chunk,
 * or 0 if the CPU should take the next piece. Never waits, and is cheap enough to call for each
 * chunk. Under "auto" this is what starts a device in the background.
 */
size_t clz_offload_plan(struct clz_offload *offload, const struct clz_workload *work);

/* How many workers should stand aside, as of the last plan, because a device is starting. */
unsigned clz_offload_spare_cores(const struct clz_offload *offload);

struct clz_ticket;

/*
 * A ticket for a batch whose weights add up to `weight`, no more than was last planned. Waits while
 * all slots are in use. NULL means that the CPU must take this batch.
 */
struct clz_ticket *clz_offload_acquire(struct clz_offload *offload, size_t weight);

/* The pinned buffer to fill, of `weight` bytes. It stays readable until the ticket is released,
 * even if the batch fails or times out. */
uint8_t *clz_ticket_input(const struct clz_ticket *ticket);

/* Runs once, on the driver thread, and should be brief. `times` is NULL if the batch failed, which
 * has been logged: the CPU redoes it. May call any ticket function. */
typedef void (*clz_batch_done_fn)(void *user, const struct clz_batch_times *times);

/* Queues a batch of one chunk or more, in buffer order. `chunks` is borrowed until `done` runs. */
void clz_ticket_submit(struct clz_ticket *ticket, const struct clz_span *chunks, size_t count,
                       clz_batch_done_fn done, void *user);

/* A chunk's result after a batch that succeeded: unchecked, and valid until the release. */
struct clz_parse clz_ticket_parse(const struct clz_ticket *ticket, size_t chunk);

/* Says that a result was invalid or failed verification. Logs it once, and drops the device. */
void clz_ticket_report_bad(struct clz_ticket *ticket);

/* The device's name, valid for the life of the process; the same pointer for the same device. */
const char *clz_ticket_device(const struct clz_ticket *ticket);

/* Gives the slot back: after `done` has been called, or without any submit. */
void clz_ticket_release(struct clz_ticket *ticket);

#endif

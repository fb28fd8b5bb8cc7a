/*
 * The process's devices and their slots, shared by all contexts. Free of OpenCL types.
 *
 * Each device has a station, with berths for its slots. A call joins as a client, engages stations
 * and says how much work it has. A station's keeper thread then does whatever is slow (building,
 * testing, pinning) while clients borrow the slots that exist so far.
 *
 * One lock guards every field here, unless it says otherwise. It is never held over an OpenCL call
 * or a callback. Call clz_guest_claim before taking it.
 */
#ifndef CLZ_OPENCL_FLEET_H
#define CLZ_OPENCL_FLEET_H

#include <pthread.h>
#include <stdatomic.h>

#include "opencl/devices.h"
#include "opencl/fault.h"

/* Room for the most slots that the policy asks for, and as many abandoned ones. */
enum { CLZ_BERTHS = 16, CLZ_LEVELS = CLZIP_MAX_LEVEL + 1 };

enum clz_berth_state {
    CLZ_BERTH_EMPTY,
    CLZ_BERTH_IDLE,
    CLZ_BERTH_LENT,
    CLZ_BERTH_KEPT,      /* the keeper is working on it */
    CLZ_BERTH_ABANDONED, /* the device may still write to it: never reused or freed */
};

struct clz_berth {
    enum clz_berth_state state;
    bool recalled; /* the keeper wants it next */
    unsigned device;
    size_t capacity[CLZ_LEVELS]; /* what its buffers hold at each level; 0 if unknown */
    uint64_t device_bytes, host_bytes;
    uint64_t share_at_start_ns;

    /* These belong, without the lock, to whoever has the berth lent or kept. */
    struct clz_slot *slot;
    uint8_t *input;
    int level;   /* what the slot was last reserved for */
    bool unsafe; /* its batch failed or never completed */
};

struct clz_keeper {
    enum { CLZ_KEEPER_NONE, CLZ_KEEPER_RUNNING, CLZ_KEEPER_ENDED } state;
    pthread_t thread;
};

struct clz_station {
    struct clz_keeper keeper;
    struct clz_program *program; /* written once, by the keeper */
    unsigned tested_levels;      /* bit n: the self-test passed at level n */
    uint64_t device_budget;
    struct clz_berth berths[CLZ_BERTHS];

    struct clz_fault fault; /* the latest */
    unsigned faults;
    bool dropped, hung;

    struct clz_pace pace[CLZ_LEVELS]; /* valid for tested levels */
    unsigned running;                 /* batches on the device */
    uint64_t share_ns;                /* a clock that runs at 1/running of real time */
    uint64_t idle_ns, clock_read_ns;
    uint64_t done_bytes;
};

/* In each set, bit i stands for device i. */
struct clz_client {
    /* Constant while joined. */
    int level;
    size_t batch_bytes, host_budget;
    uint64_t timeout_ns;

    uint64_t call_bytes, later_bytes; /* 0 until known */
    uint64_t done_bytes;              /* by devices, in this call */
    uint64_t engaged;                 /* stations to be kept ready for it */
    uint64_t active;                  /* those of them that take its batches */
    uint64_t failed;                  /* taken from it by a fault that is yet to be reported */
    unsigned planned;                 /* the device that its next batch was sized for */
    size_t awaited_weight;            /* not 0 while it waits for a slot */
    struct clz_berth *granted;
    struct clz_client *next;
};

struct clz_fleet {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    _Atomic uint64_t started; /* stations that have ever been engaged; read without the lock */
    struct clz_keeper scout;  /* lists the devices */
    struct clz_client *clients;
    struct clz_station *stations;
};

extern struct clz_fleet clz_fleet;

static inline uint64_t clz_bit(unsigned device)
{
    return UINT64_C(1) << device;
}

/* Removes the lowest member of a set that is not empty, and returns it. */
static inline unsigned clz_take_bit(uint64_t *set)
{
    const unsigned device = (unsigned)__builtin_ctzll(*set);
    *set &= *set - 1;
    return device;
}

/* What a berth can take of a batch at this level, now or when it comes back; 0 if nothing. */
static inline size_t clz_berth_capacity(const struct clz_berth *berth, int level)
{
    return berth->state == CLZ_BERTH_ABANDONED ? 0 : berth->capacity[level];
}

/* ---- fleet.c, with the lock held ---- */

void clz_fleet_join(struct clz_client *client);
void clz_fleet_leave(struct clz_client *client);

/* Has a station made ready for a client. One that has been dropped fails at once. */
void clz_fleet_engage(struct clz_client *client, unsigned device);

/* Counts the station's slots that can take a batch at this level. */
unsigned clz_fleet_slots(unsigned device, int level);

/* Picks one of the client's active devices, and sizes a batch for it. 0 if it has none. */
size_t clz_fleet_plan(struct clz_client *client);

/* Gives idle slots to the clients that wait for them, in the order in which they came. */
void clz_fleet_grant(void);

/* Takes the device from all its clients, and drops it if the fault is grave or one too many. */
void clz_fleet_fault(unsigned device, const struct clz_fault *fault);

/* ---- fleet.c, without the lock ---- */

/* Waits for a slot that is ready for such a batch. NULL if none is to come. */
struct clz_berth *clz_fleet_borrow(struct clz_client *client, size_t weight);
void clz_fleet_return(struct clz_berth *berth);

/* ---- voyage.c, without the lock: a batch on a borrowed slot ---- */

/* Borrows `chunks` until it ends. */
struct clz_voyage {
    struct clz_client *client;
    struct clz_berth *berth;
    const struct clz_span *chunks;
    size_t count;
    const struct clz_slot *leader; /* for clz_slot_submit */
    uint64_t start_ns;
    struct clz_batch_times times; /* once it is done */
};

/* Both have dealt with the fault when they say that the batch has failed. */
enum clz_batch_state clz_voyage_start(struct clz_voyage *voyage);
enum clz_batch_state clz_voyage_poll(struct clz_voyage *voyage);

struct clz_parse clz_voyage_parse(const struct clz_voyage *voyage, size_t chunk);

/* ---- keeper.c, with the lock held ---- */

/* Has the devices listed in the background. False if no thread could be started. */
bool clz_keeper_scout(void);

/* Starts the station's keeper if its clients need anything. */
void clz_keeper_wake(unsigned device);

/* Whether any keeper is at work, other than on a device that hangs; and a wait until none is. */
bool clz_keepers_busy(void);
void clz_keepers_join(void);

/* ---- stock.c, with the lock held: what a keeper should do about slots ---- */

struct clz_restock {
    struct clz_berth *berth; /* idle or empty */
    bool discard;            /* free its slot first */
    int level;
    size_t capacity; /* 0 to leave the berth empty */
};

struct clz_shape clz_stock_shape(unsigned device, const struct clz_client *client);
struct clz_footprint clz_stock_footprint(int level, size_t capacity);

/* The next step towards the client's shape. False if there is none, or none yet: a slot that is
 * needed but lent is recalled. */
bool clz_stock_next(unsigned device, const struct clz_client *client, struct clz_restock *step);

/* Whether more slots are on their way. */
bool clz_stock_growing(unsigned device);

#endif

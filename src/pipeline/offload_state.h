/* What the files behind offload.h share. */
#ifndef CLZ_OFFLOAD_STATE_H
#define CLZ_OFFLOAD_STATE_H

#include "opencl/fleet.h"

/* The borrower's until the submit, the driver's until `done` runs, then read-only. */
struct clz_ticket {
    struct clz_offload *offload;
    struct clz_voyage voyage;
    clz_batch_done_fn done;
    void *user;
    struct clz_ticket *next;
};

/* The thread that starts and polls one call's batches. */
struct clz_driver {
    bool started; /* the dispatcher's */
    pthread_t thread;
    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t wake;
    struct clz_ticket *submitted; /* oldest first */
    bool stop;
};

/* What "auto" remembers. The dispatcher's. */
struct clz_auto {
    /* From call to call. */
    struct clz_cores earlier[CLZ_LEVELS]; /* the C engine's totals */
    uint64_t past_bytes;                  /* of calls that a device could have sped up */
    bool told_what_to_expect;
    bool committed;     /* a start-up was judged to pay, and no device has been chosen yet */
    uint64_t announced; /* devices whose use has been logged */

    /* Within a call. */
    struct clz_workload latest;
    uint64_t tried; /* devices that have been engaged */
    uint64_t window_ns, window_bytes;
    bool cores_busy;
};

struct clz_offload {
    struct clz_offload_call call;
    bool starting;    /* at the last plan, a device was on its way up */
    bool cpu_only;    /* for the rest of this call */
    bool joined;      /* `client` is in the fleet, and `log_lock` exists */
    bool ever_joined; /* so a keeper may be at work on its account */
    struct clz_client client;
    pthread_mutex_t log_lock;
    struct clz_driver driver;
    struct clz_auto automatic;
};

enum { CLZ_MESSAGE_BYTES = 768 };

/* offload.c, without the fleet's lock: logs each device that has been taken from the call. */
void clz_offload_report_faults(struct clz_offload *offload);

/* offload_auto.c */

/* Whether this call is worth a device's attention. Takes no lock, and makes no OpenCL call. */
bool clz_auto_considers(struct clz_offload *offload, const struct clz_workload *work);

/* With the fleet's lock held: engages, activates and leaves devices. May put a line in `note`. */
void clz_auto_steer(struct clz_offload *offload, char note[CLZ_MESSAGE_BYTES]);

/* With the fleet's lock held: leaves one device that holds the others back, if there is one. */
void clz_auto_shed_laggard(struct clz_client *client, char note[CLZ_MESSAGE_BYTES]);

void clz_auto_end_call(struct clz_offload *offload);

/* offload_driver.c */
bool clz_driver_start(struct clz_driver *driver);
void clz_driver_stop(struct clz_driver *driver);

#endif

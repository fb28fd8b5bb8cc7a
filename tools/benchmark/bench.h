/*
 * The benchmark of the library. Every contestant, clzip or a peer, gets the input as a table of
 * items (one for a stream, many for pieces), so all are timed, checked and hashed by the same code.
 */
#ifndef CLZIP_BENCH_H
#define CLZIP_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "clzip.h"

enum mode { MODE_STREAM, MODE_BATCH, MODE_SMALL, MODE_CLIFF };

enum { MAX_LIST = 16, STAGE_COUNT = 10 };

/* ---- peers.c: the other compressors ---- */

struct peer {
    const char *name;
    int max_level;
    void *(*open)(int level); /* one thread's state */
    void (*close)(void *state);
    /* Returns the size of the item's stream, which is gzip unless `format` is zlib. */
    size_t (*compress)(void *state, int level, clzip_format format, const clzip_item *item);
};

extern const struct peer peers[];
extern const size_t peer_count;

/* ---- options.c: the command line ---- */

struct options {
    enum mode mode;
    clzip_format format;
    bool levels[CLZIP_MAX_LEVEL + 1];
    const char *engines[MAX_LIST];
    size_t engine_count;
    const struct peer *peers[MAX_LIST];
    size_t peer_count;
    size_t batch_bytes[MAX_LIST]; /* 0 leaves it to the library */
    size_t batch_count;
    size_t threads;
    size_t runs;
    size_t repeat_bytes;
    size_t piece_bytes;
    double budget_s; /* for each row but a device's */
    bool verify;
    const char *tsv_path;
    char **files;
    size_t file_count;
};

struct options parse_options(int argc, char **argv);

/* ---- measure.c: timing and checking ---- */

/* The file's bytes, followed by copies of them up to full_bytes. */
struct input {
    const char *name;
    uint8_t *data;
    size_t file_bytes;
    size_t full_bytes;
};

struct contestant {
    char name[48];
    const struct peer *peer; /* NULL for clzip */
    clzip_context *ctx;
    bool on_device;
};

struct result {
    const struct contestant *who;
    int level;
    const char *file;
    /* Of the file alone, so that every row is comparable. */
    size_t file_bytes;
    size_t out_bytes;
    uint32_t hash;
    /* Of the timed runs. */
    size_t timed_bytes;
    size_t runs;
    double mb_per_s; /* the median */
    double spread;   /* slowest less fastest, over the median */
    double cpu_s_per_gb;
    double stage_ms_per_gb[STAGE_COUNT];
    char device[128];
    char limit[16];
};

/* Exits if a call or a round trip fails. */
struct result measure(const struct options *options, const struct input *input,
                      const struct contestant *who, int level);

/* ---- report.c: the table and the TSV file ---- */

void report_open(const struct options *options);
void report_heading(const struct options *options, const struct input *input);
/* `others` are the rows that `result` is compared with. */
void report_row(const struct options *options, const struct result *result,
                const struct result *others, size_t other_count);
void report_cliff(const struct options *options, const struct result *result,
                  const struct result *reference);
void report_close(void);

/* ---- parallel.c ---- */

/* Hands out the indices below `count`. */
struct queue;

bool queue_take(struct queue *queue, size_t *index);

/* Runs `work` on this many threads, the caller's among them, and waits for all. */
void run_parallel(size_t threads, size_t count, void (*work)(struct queue *, void *), void *job);

/* Exits if `memory` is NULL. */
void *allocated(void *memory);

#endif

/* What a context holds, and the steps that every public call on one shares. */
#ifndef CLZ_CONTEXT_H
#define CLZ_CONTEXT_H

#include <stdbool.h>

#include "clzip.h"

enum {
    CLZ_OPTION_COUNT = CLZIP_OPTION_PASS_THROUGH + 1,
    CLZ_STAT_COUNT = CLZIP_STAT_STORED_CHECK + 1,
    CLZ_TEXT_COUNT = CLZIP_TEXT_STORED_COMMENT + 1,
};

/* State that a part of the library keeps between calls. `release` runs when the context is freed,
 * which may be in the child of a fork. */
struct clz_cache {
    void *state;
    void (*release)(void *state);
};

/* Belongs to the thread that is calling with it. Other threads only read options and callbacks. */
struct clzip_context {
    uint64_t option[CLZ_OPTION_COUNT]; /* by clzip_option; the setter checks the range */
    char *device;                      /* NULL for the default */
    char *name, *comment;              /* NULL for none */
    uint8_t *dictionary;               /* whole, as zlib's identifier covers all of it */
    size_t dictionary_size;
    uint32_t dictionary_id; /* its Adler-32 */
    clzip_progress_fn progress;
    void *progress_user;
    clzip_log_fn log;
    void *log_user;

    uint64_t stat[CLZ_STAT_COUNT]; /* by clzip_stat */
    char *text[CLZ_TEXT_COUNT];    /* by clzip_text; NULL for none */
    uint8_t *index;                /* the last call's .gzi index, or NULL */
    size_t index_size;

    unsigned default_threads; /* both 0 until they are first needed */
    uint64_t default_memory;
    struct clz_cache deflate, inflate;
};

/* The context itself, or for NULL one with the defaults that must only be read. */
const clzip_context *clz_context_or_defaults(const clzip_context *ctx);

/* A new context with the options and callbacks of `ctx`, which may be NULL; NULL without memory. */
clzip_context *clz_context_copy(const clzip_context *ctx);

/* The options with 0 resolved. The first use reads the cgroup's files: spare small inputs that. */
unsigned clz_context_threads(clzip_context *ctx);
uint64_t clz_context_memory(clzip_context *ctx); /* UINT64_MAX if nothing limits it */

/* Whether a name or comment, which may be NULL, is short enough for a gzip header. */
bool clz_fits_header(const char *text);

/* Sets a text to `length` bytes, or removes it for NULL. Returns false if memory ran out. */
bool clz_context_set_text(clzip_context *ctx, clzip_text text, const char *value, size_t length);

/* Sets CLZIP_TEXT_ERROR and returns `status`. Keeps errno, and takes %m. */
__attribute__((format(printf, 3, 4))) clzip_status
clz_context_fail(clzip_context *ctx, clzip_status status, const char *format, ...);

/* One public call that does work. */
struct clz_call {
    clzip_context *ctx; /* the caller's, or a temporary one */
    bool temporary;
    uint64_t start_ns;
};

/* Forgets what was about the last call alone. Returns false if NULL needed memory that ran out. */
bool clz_call_begin(struct clz_call *call, clzip_context *ctx);

/* Adds the wall time, gives a failure without detail its general text, and returns `status`.
 * Keeps errno. */
clzip_status clz_call_end(struct clz_call *call, clzip_status status);

#endif

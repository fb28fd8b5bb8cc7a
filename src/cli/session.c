/* The command line becomes the library's options here, and its statuses become messages. */
#include "cli/session.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "cli/alloc.h"
#include "cli/ending.h"
#include "cli/message.h"

enum {
    /* More threads than this only queue up for the file system's locks. */
    MOST_FILE_THREADS = 64,
    FDS_PER_THREAD = 3,
    FDS_RESERVED = 16,
    GROUP_BYTES_PER_THREAD = 4 << 20,
    MOST_GROUP_BYTES = 64 << 20,
    LEAST_CONTEXT_BYTES = 16 << 20,
    FIRST_WIDE_LEVEL = 11,
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static unsigned count_threads(const struct options *options)
{
    uint64_t threads =
        options->threads ? options->threads : clzip_get_stat(NULL, CLZIP_STAT_THREADS);
    struct rlimit fds;

    if (getrlimit(RLIMIT_NOFILE, &fds) == 0)
        threads = fds.rlim_cur < FDS_RESERVED + FDS_PER_THREAD
                      ? 1
                      : smaller(threads, (fds.rlim_cur - FDS_RESERVED) / FDS_PER_THREAD);
    return (unsigned)smaller(threads, MOST_FILE_THREADS);
}

/* A group's input and its output each take this much of the session's memory. */
static size_t count_group_bytes(const struct session *session)
{
    uint64_t bytes = smaller((uint64_t)session->threads * GROUP_BYTES_PER_THREAD, MOST_GROUP_BYTES);

    if (session->options->action != ACTION_COMPRESS || !options_many_inputs(session->options))
        return 0;
    if (session->memory_bytes > 0)
        bytes = smaller(bytes, (session->memory_bytes - LEAST_CONTEXT_BYTES) / 4);
    return (size_t)bytes;
}

static void log_message(void *user, clzip_severity severity, const char *text)
{
    const struct options *options = user;

    if (severity == CLZIP_WARNING || options->verbose || options->stats)
        message_notice("%s", text);
}

static void require(clzip_status status)
{
    if (status != CLZIP_OK)
        ending_fail(clzip_status_string(status));
}

unsigned session_most_sharers(const struct session *session)
{
    uint64_t memory = session->memory_bytes;

    return memory > 0 ? (unsigned)smaller(session->threads, memory / LEAST_CONTEXT_BYTES)
                      : session->threads;
}

clzip_context *session_new_context(const struct session *session, unsigned sharers)
{
    const struct options *options = session->options;
    bool compress = options->action == ACTION_COMPRESS;
    uint64_t threads = sharers > 1 ? session->threads / sharers : options->threads;
    uint64_t memory = session->memory_bytes;
    clzip_context *ctx = clzip_context_new();

    if (!ctx)
        alloc_fail();
    if (memory > 0)
        memory = (memory - 2 * session->group_bytes) / sharers;
    require(clzip_set_option(ctx, CLZIP_OPTION_THREADS, threads));
    require(clzip_set_option(ctx, CLZIP_OPTION_MEMORY, memory));
    require(clzip_set_option(ctx, CLZIP_OPTION_FORMAT, options->format));
    require(clzip_set_option(ctx, CLZIP_OPTION_LEVEL, options->level));
    require(clzip_set_option(ctx, CLZIP_OPTION_BLOCK_SIZE, options->block_bytes));
    require(clzip_set_option(ctx, CLZIP_OPTION_INDEPENDENT, options->independent));
    require(clzip_set_option(ctx, CLZIP_OPTION_RSYNCABLE, options->rsyncable));
    require(clzip_set_option(ctx, CLZIP_OPTION_BGZF_INDEX, options->index));
    require(clzip_set_option(ctx, CLZIP_OPTION_VERIFY,
                             choice_or(options->verify, options_remove_input(options))));
    if (options->device_timeout_ms > 0)
        require(clzip_set_option(ctx, CLZIP_OPTION_DEVICE_TIMEOUT, options->device_timeout_ms));
    if (compress)
        require(clzip_set_comment(ctx, options->comment));
    require(clzip_set_log(ctx, log_message, (void *)options));
    if (options->device && clzip_set_device(ctx, options->device) != CLZIP_OK) {
        message_error("--device needs auto, cpu, gpu, or indices such as 0 or 0,1, not '%s'",
                      options->device);
        ending_exit();
    }
    return ctx;
}

/*
 * NVIDIA's driver opens eight channels to a GPU, and each takes about 15 ms to open and close. Only
 * the top levels keep more than four busy. The library leaves its caller's environment alone.
 */
static void ask_for_fewer_channels(const struct options *options)
{
    if (options->level < FIRST_WIDE_LEVEL)
        setenv("CUDA_DEVICE_MAX_CONNECTIONS", "4", 0);
}

void session_start(struct session *session, const struct options *options)
{
    ask_for_fewer_channels(options);
    session->options = options;
    session->threads = count_threads(options);
    session->memory_bytes =
        options->memory_bytes ? options->memory_bytes : clzip_get_stat(NULL, CLZIP_STAT_MEMORY);
    session->group_bytes = count_group_bytes(session);
    session->ctx = session_new_context(session, 1);
}

void session_report(struct session *session, const clzip_context *ctx, clzip_status status,
                    const char *in_name, const char *out_name)
{
    int error = errno;
    const char *detail = clzip_get_text(ctx, CLZIP_TEXT_ERROR);

    if (!*detail)
        detail = clzip_status_string(status);
    if (status == CLZIP_ERROR_READ) {
        message_errno(in_name, error);
    } else if (status == CLZIP_ERROR_WRITE) {
        ending_report_write_error(out_name, error);
        if (!options_in_place(session->options))
            session->stopped = true;
    } else if (status == CLZIP_ERROR_NO_DEVICE) {
        message_error("%s", detail);
        session->stopped = true;
    } else if (status == CLZIP_ERROR_TRAILING) {
        message_warning("%s: %s", in_name, detail);
    } else {
        message_error("%s: %s", in_name, detail);
    }
}

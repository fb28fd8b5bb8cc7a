/* The calls that compress whole inputs. Each opens the pipeline, adds members and closes it. */
#include "api/compress.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pipeline/io.h"

struct clz_stream clz_stream_of(const clzip_context *ctx)
{
    return (struct clz_stream){
        .format = (clzip_format)ctx->option[CLZIP_OPTION_FORMAT],
        .name = ctx->name,
        .comment = ctx->comment,
        .mtime = (uint32_t)ctx->option[CLZIP_OPTION_MTIME],
        .dictionary = ctx->dictionary,
        .dictionary_size = ctx->dictionary_size,
        .dictionary_id = ctx->dictionary_id,
        .block_bytes = (uint32_t)ctx->option[CLZIP_OPTION_BLOCK_SIZE],
        .independent = ctx->option[CLZIP_OPTION_INDEPENDENT],
        .rsyncable = ctx->option[CLZIP_OPTION_RSYNCABLE],
    };
}

clzip_status clz_check_stream(clzip_context *ctx)
{
    const uint64_t format = ctx->option[CLZIP_OPTION_FORMAT];
    if (ctx->dictionary_size && format != CLZIP_FORMAT_ZLIB && format != CLZIP_FORMAT_RAW)
        return clz_context_fail(ctx, CLZIP_ERROR_ARGUMENT,
                                "only zlib and raw streams can have a dictionary");
    return CLZIP_OK;
}

size_t clzip_compress_bound(const clzip_context *ctx, size_t in_size)
{
    const struct clz_stream stream = clz_stream_of(clz_context_or_defaults(ctx));
    const uint64_t bound = clz_stream_bound(&stream, in_size);
    return bound == (size_t)bound ? (size_t)bound : 0;
}

static clzip_status open_pipeline(clzip_context *ctx, uint64_t total_bytes, bool progress,
                                  struct clz_pipeline **pipeline)
{
    const struct clz_stream stream = clz_stream_of(ctx);
    ctx->stat[CLZIP_STAT_FRAMING_BYTES] =
        stream.format == CLZIP_FORMAT_BGZF
            ? CLZ_BGZF_FRAME_BYTES
            : clz_header_bytes(&stream) + clz_trailer_bytes(stream.format);
    const clzip_status status = clz_check_stream(ctx);
    return status ? status : clz_pipeline_open(ctx, total_bytes, progress, pipeline);
}

/* A stream that failed leaves no index. */
static clzip_status end_call(struct clz_call *call, clzip_status status)
{
    if (status) {
        free(call->ctx->index);
        call->ctx->index = NULL;
    }
    return clz_call_end(call, status);
}

static clzip_status item_done(void *user, const struct clz_member_result *result)
{
    clzip_item *item = user;
    item->status = result->status;
    item->out_size = result->status ? 0 : (size_t)result->out_bytes;
    return CLZIP_OK;
}

static bool is_valid(const clzip_item *item)
{
    return (item->in || !item->in_size) && (item->out || !item->out_capacity) &&
           clz_fits_header(item->name);
}

static void add_item(struct clz_pipeline *pipeline, struct clz_stream stream, clzip_item *item)
{
    const struct clz_sink sink = {
        .buffer = item->out,
        .capacity = item->out_capacity,
        .done = item_done,
        .user = item,
    };
    stream.name = item->name ? item->name : stream.name;
    stream.mtime = item->mtime ? item->mtime : stream.mtime;
    item->status = clz_pipeline_begin(pipeline, &stream, &sink);
    if (!item->status)
        clz_pipeline_end_with_memory(pipeline, item->in, item->in_size);
}

static clzip_status compress_items(clzip_context *ctx, clzip_item *items, size_t count, bool single)
{
    struct clz_call call;
    struct clz_pipeline *pipeline = NULL;
    uint64_t total_bytes = 0;
    for (size_t i = 0; i < count; i++)
        total_bytes += is_valid(&items[i]) ? items[i].in_size : 0;
    const bool began = clz_call_begin(&call, ctx);
    const clzip_status opened =
        began ? open_pipeline(call.ctx, total_bytes, false, &pipeline) : CLZIP_ERROR_MEMORY;

    struct clz_stream stream = clz_stream_of(clz_context_or_defaults(ctx));
    stream.index = single && ctx && ctx->option[CLZIP_OPTION_BGZF_INDEX];
    for (size_t i = 0; i < count; i++) {
        items[i].out_size = 0;
        items[i].status = is_valid(&items[i]) ? opened : CLZIP_ERROR_ARGUMENT;
        if (!items[i].status)
            add_item(pipeline, stream, &items[i]);
    }
    clzip_status status = opened ? opened : clz_pipeline_close(pipeline);
    for (size_t i = count; i--;)
        status = items[i].status ? items[i].status : status;
    return began ? end_call(&call, status) : status;
}

clzip_status clzip_compress_batch(clzip_context *ctx, clzip_item *items, size_t count)
{
    return items || !count ? compress_items(ctx, items, count, false) : CLZIP_ERROR_ARGUMENT;
}

clzip_status clzip_compress_buffer(clzip_context *ctx, const void *in, size_t in_size, void *out,
                                   size_t out_capacity, size_t *out_size)
{
    if (!out_size)
        return CLZIP_ERROR_ARGUMENT;
    clzip_item item = {.in = in, .in_size = in_size, .out = out, .out_capacity = out_capacity};
    const clzip_status status = compress_items(ctx, &item, 1, true);
    *out_size = item.out_size;
    return status;
}

struct fd_sink {
    int fd;
    struct clz_member_result result;
};

static clzip_status write_to_fd(void *user, struct iovec *vectors, size_t count)
{
    const struct fd_sink *sink = user;
    return clz_writev_all(sink->fd, vectors, count) ? CLZIP_OK : CLZIP_ERROR_WRITE;
}

static clzip_status fd_done(void *user, const struct clz_member_result *result)
{
    struct fd_sink *sink = user;
    sink->result = *result;
    return CLZIP_OK;
}

static uint64_t bytes_ahead(int fd)
{
    struct stat info;
    if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode))
        return CLZ_UNKNOWN_SIZE;
    const off_t position = lseek(fd, 0, SEEK_CUR);
    return position >= 0 && position < info.st_size ? (uint64_t)(info.st_size - position)
                                                    : CLZ_UNKNOWN_SIZE;
}

static clzip_status compress_fd(clzip_context *ctx, int in_fd, int out_fd)
{
    if (in_fd < 0 || out_fd < 0)
        return clz_context_fail(ctx, CLZIP_ERROR_ARGUMENT, "a file descriptor is negative");
    struct clz_pipeline *pipeline = NULL;
    clzip_status status = open_pipeline(ctx, bytes_ahead(in_fd), true, &pipeline);
    if (status)
        return status;

    struct clz_stream stream = clz_stream_of(ctx);
    struct fd_sink out = {.fd = out_fd};
    const struct clz_sink sink = {.write = write_to_fd, .done = fd_done, .user = &out};
    stream.index = ctx->option[CLZIP_OPTION_BGZF_INDEX];
    clz_enlarge_pipe(out_fd);
    if (clz_pipeline_begin(pipeline, &stream, &sink) == CLZIP_OK)
        clz_pipeline_end_with_fd(pipeline, in_fd, true);
    status = clz_pipeline_close(pipeline);
    if (out.result.status) {
        status = out.result.status;
        errno = out.result.error;
    }
    if (status == CLZIP_ERROR_READ || status == CLZIP_ERROR_WRITE)
        return clz_context_fail(ctx, status, "%s: %m", clzip_status_string(status));
    return status;
}

clzip_status clzip_compress_fd(clzip_context *ctx, int in_fd, int out_fd)
{
    struct clz_call call;
    if (!clz_call_begin(&call, ctx))
        return CLZIP_ERROR_MEMORY;
    return end_call(&call, compress_fd(call.ctx, in_fd, out_fd));
}

clzip_status clzip_bgzf_index(const clzip_context *ctx, const void **data, size_t *size)
{
    if (!ctx || !ctx->index || !data || !size)
        return CLZIP_ERROR_ARGUMENT;
    *data = ctx->index;
    *size = ctx->index_size;
    return CLZIP_OK;
}

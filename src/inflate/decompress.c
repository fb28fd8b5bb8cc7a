/* The public calls that decode a whole buffer or descriptor. */
#include <errno.h>
#include <unistd.h>

#include "inflate/drive.h"

clzip_status clzip_decompress_buffer(clzip_context *ctx, const void *in, size_t in_size, void *out,
                                     size_t out_capacity, size_t *out_size)
{
    struct clz_call call;
    if (out_size)
        *out_size = 0;
    if (!clz_call_begin(&call, ctx))
        return CLZIP_ERROR_MEMORY;
    if (!out_size || (in_size && !in) || (out_capacity && !out))
        return clz_call_end(&call, CLZIP_ERROR_ARGUMENT);

    struct clz_drive drive = {.ctx = call.ctx, .rules = clz_inflate_rules(call.ctx)};
    clz_source_from_memory(&drive.source, in, in_size);
    clz_sink_to_memory(&drive.sink, out, out_capacity);
    const clzip_status status = clz_drive_run(&drive);
    *out_size = (size_t)drive.sink.accepted;
    return clz_call_end(&call, status);
}

clzip_status clzip_decompress_fd(clzip_context *ctx, int in_fd, int out_fd)
{
    struct clz_call call;
    if (!clz_call_begin(&call, ctx))
        return CLZIP_ERROR_MEMORY;
    if (in_fd < 0 || out_fd < -1)
        return clz_call_end(&call, CLZIP_ERROR_ARGUMENT);

    struct clz_drive drive = {.ctx = call.ctx, .rules = clz_inflate_rules(call.ctx)};
    drive.rules.pass_through = call.ctx->option[CLZIP_OPTION_PASS_THROUGH];
    clz_source_from_fd(&drive.source, in_fd);
    clz_sink_to_fd(&drive.sink, out_fd);
    const clzip_status status = clz_drive_run(&drive);
    if (drive.source.is_file) { /* leave it where reading it would have */
        const int error = errno;
        lseek(in_fd, (off_t)(drive.source.file_offset + drive.source.loaded), SEEK_SET);
        errno = error;
    }
    return clz_call_end(&call, status);
}

/* Options that differ from file to file are set on the context here, just before the call. */
#include "cli/codec.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/bgzf.h"
#include "cli/zip/archive.h"

enum { GZIP_FRAMING_BYTES = 18, ZLIB_FRAMING_BYTES = 6, BGZF_FRAMING_BYTES = 26 };

uint64_t codec_framing_bytes(const struct options *options, const char *header_name)
{
    switch (options->format) {
    case CLZIP_FORMAT_GZIP:
        return GZIP_FRAMING_BYTES + (header_name ? strlen(header_name) + 1 : 0) +
               (options->comment ? strlen(options->comment) + 1 : 0);
    case CLZIP_FORMAT_ZLIB:
        return ZLIB_FRAMING_BYTES;
    case CLZIP_FORMAT_BGZF:
        return BGZF_FRAMING_BYTES;
    default:
        return 0;
    }
}

static clzip_status compress(const struct job *job, const struct options *options,
                             clzip_context *ctx, int in_fd, int out_fd)
{
    clzip_status status = clzip_set_name(ctx, job_header_name(job, options));

    clzip_set_option(ctx, CLZIP_OPTION_MTIME, job_header_time(job, options));
    return status == CLZIP_OK ? clzip_compress_fd(ctx, in_fd, out_fd) : status;
}

/* An archive of one entry, named as pigz names it. Sets *status unless it returns false. */
static bool zip_one(const struct job *job, const struct options *options, clzip_context *ctx,
                    int in_fd, int out_fd, clzip_status *status)
{
    bool is_file = S_ISREG(job->input.info.st_mode);
    clzip_zip *zip = NULL;
    clzip_zip_entry entry = {
        .name = job->input.is_stdin ? "-" : basename(job->input.path),
        .mode = is_file ? job->input.info.st_mode : S_IFREG | 0644,
    };

    if (options_use_time(options))
        entry.mtime = is_file ? job->mtime.tv_sec : time(NULL);
    if (!archive_entry_time(&entry.mtime))
        return false;
    *status = clzip_zip_new(ctx, out_fd, &zip);
    if (*status == CLZIP_OK)
        *status = clzip_zip_add_fd(zip, &entry, in_fd);
    if (*status == CLZIP_OK)
        *status = clzip_zip_finish(zip);

    int error = errno;
    clzip_zip_free(zip);
    errno = error;
    return true;
}

/* Sets *status unless it returns false. */
static bool read_range(const struct job *job, const struct options *options, clzip_context *ctx,
                       int in_fd, int out_fd, clzip_status *status)
{
    int index_fd = bgzf_open_index(job->input.path);

    if (index_fd < 0)
        return false;
    *status = clzip_bgzf_read_range(ctx, in_fd, index_fd, options->range_offset,
                                    options->range_size, out_fd);

    int error = errno;
    close(index_fd);
    errno = error;
    return true;
}

static clzip_status decompress(const struct job *job, const struct options *options,
                               clzip_context *ctx, int in_fd, int out_fd)
{
    bool writes = options->action == ACTION_DECOMPRESS;

    clzip_set_option(ctx, CLZIP_OPTION_PASS_THROUGH,
                     writes && options->force && !job->in_place && !options->output);
    return clzip_decompress_fd(ctx, in_fd, writes ? out_fd : -1);
}

bool codec_run(struct job *job, struct session *session, clzip_context *ctx, int in_fd, int out_fd)
{
    const struct options *options = session->options;
    clzip_status status = CLZIP_OK;

    clzip_set_option(ctx, CLZIP_OPTION_VERIFY,
                     choice_or(options->verify, job->in_place && !options->keep));
    if (options->range) {
        if (!read_range(job, options, ctx, in_fd, out_fd, &status))
            return false;
    } else if (options->action != ACTION_COMPRESS) {
        status = decompress(job, options, ctx, in_fd, out_fd);
    } else if (!options->zip) {
        status = compress(job, options, ctx, in_fd, out_fd);
    } else if (!zip_one(job, options, ctx, in_fd, out_fd, &status)) {
        return false;
    }
    if (status != CLZIP_OK)
        session_report(session, ctx, status, job->input.path,
                       job->in_place ? job->out_path : session->sink.name);

    job->in_bytes = clzip_get_stat(ctx, CLZIP_STAT_IN_BYTES);
    job->out_bytes = clzip_get_stat(ctx, CLZIP_STAT_OUT_BYTES);
    job->framing_bytes = clzip_get_stat(ctx, CLZIP_STAT_FRAMING_BYTES);
    job->check = (uint32_t)clzip_get_stat(ctx, CLZIP_STAT_STORED_CHECK);
    /* What follows the stream may be a member with a damaged header, and has no other copy. */
    job->keep_input = status == CLZIP_ERROR_TRAILING;
    return status == CLZIP_OK || status == CLZIP_ERROR_TRAILING;
}

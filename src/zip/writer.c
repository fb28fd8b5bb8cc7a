/*
 * The public zip calls. An archive is one run of the pipeline, and each entry one raw member of it,
 * directories included, which keeps them in order. So entries share batches and nothing drains.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "api/context.h"
#include "pipeline/io.h"
#include "zip/output.h"

/* The caller's, but for `output`, which is the pipeline's writer's while that is open. */
struct clzip_zip {
    struct clz_call call;
    struct clz_pipeline *pipeline; /* NULL once the archive is finished or has failed */
    struct clz_zip_output *output;
    clzip_status final_status; /* what every call gives from then on, with this errno */
    int final_errno;
};

/* An entry on its way. From clz_pipeline_begin on, it is the writer's, which frees it. */
struct pending {
    struct clz_zip_output *output;
    struct clz_zip_record *record;
};

static void pending_free(struct pending *pending)
{
    const int error = errno;

    if (pending)
        free(pending->record);
    free(pending);
    errno = error;
}

static clzip_status sink_write(void *user, struct iovec *vectors, size_t count)
{
    const struct pending *pending = user;
    return clz_zip_output_data(pending->output, pending->record, vectors, count);
}

static clzip_status sink_done(void *user, const struct clz_member_result *result)
{
    struct pending *pending = user;
    const clzip_status status = clz_zip_output_end(pending->output, pending->record, result);

    pending_free(pending);
    return status;
}

clzip_status clzip_zip_new(clzip_context *ctx, int out_fd, clzip_zip **zip)
{
    struct clz_call call;

    if (zip)
        *zip = NULL;
    if (!clz_call_begin(&call, ctx))
        return CLZIP_ERROR_MEMORY;
    if (!zip || out_fd < 0)
        return clz_call_end(&call, CLZIP_ERROR_ARGUMENT);

    const uint64_t expected = call.ctx->option[CLZIP_OPTION_EXPECTED_BYTES];
    clzip_zip *writer = calloc(1, sizeof *writer);
    struct clz_zip_output *output = clz_zip_output_new(out_fd);
    clzip_status status = CLZIP_ERROR_MEMORY;
    if (writer && output)
        status = clz_pipeline_open(call.ctx, expected ? expected : CLZ_UNKNOWN_SIZE, true,
                                   &writer->pipeline);
    if (status) {
        clz_zip_output_free(output);
        free(writer);
        return clz_call_end(&call, status);
    }
    tzset();
    clz_enlarge_pipe(out_fd);
    writer->call = call;
    writer->output = output;
    *zip = writer;
    return CLZIP_OK;
}

/* Ends the call that began with the writer. The pipeline is closed. */
static clzip_status conclude(clzip_zip *zip, clzip_status status)
{
    zip->pipeline = NULL;
    zip->final_status = status ? status : CLZIP_ERROR_ARGUMENT;
    zip->final_errno = errno;
    return clz_call_end(&zip->call, status);
}

static clzip_status fail(clzip_zip *zip, clzip_status status)
{
    const int error = errno;

    clz_pipeline_cancel(zip->pipeline);
    if (clz_pipeline_close(zip->pipeline) != status)
        clz_context_set_text(zip->call.ctx, CLZIP_TEXT_ERROR, NULL, 0);
    errno = error;
    return conclude(zip, status);
}

static clzip_status check_open(const clzip_zip *zip)
{
    if (!zip)
        return CLZIP_ERROR_ARGUMENT;
    if (zip->pipeline)
        return CLZIP_OK;
    errno = zip->final_errno;
    return zip->final_status;
}

static bool climbs(const char *name)
{
    for (const char *dots = name; (dots = strstr(dots, "..")); dots++)
        if ((dots == name || dots[-1] == '/') && (!dots[2] || dots[2] == '/'))
            return true;
    return false;
}

static bool lacks_slash(const clzip_zip_entry *entry)
{
    return S_ISDIR(entry->mode) && entry->name[strlen(entry->name) - 1] != '/';
}

/* What is wrong with an entry that has this much data, or NULL. */
static const char *find_fault(const clzip_zip_entry *entry, uint64_t size)
{
    if (!entry || !entry->name || !*entry->name)
        return "an entry needs a name";
    const size_t length = strlen(entry->name);
    if (entry->name[0] == '/' || climbs(entry->name))
        return "an entry's name must be relative, and without '..'";
    if (length + lacks_slash(entry) > CLZ_ZIP_MAX_NAME_BYTES)
        return "an entry's name must be shorter than 64 KiB";
    if (entry->mode > UINT16_MAX ||
        !(S_ISREG(entry->mode) || S_ISDIR(entry->mode) || S_ISLNK(entry->mode)))
        return "an entry's mode must say that it is a regular file, a directory or a link";
    if (S_ISDIR(entry->mode))
        return size ? "a directory has no data" : NULL;
    if (entry->name[length - 1] == '/')
        return "only a directory's name may end in '/'";
    return S_ISLNK(entry->mode) && !size ? "a link needs a target" : NULL;
}

static struct pending *pending_new(const clzip_zip_entry *entry, uint64_t size)
{
    const size_t length = strlen(entry->name);
    struct pending *pending = malloc(sizeof *pending);
    struct clz_zip_record *record = malloc(sizeof *record + length + 1);

    if (!pending || !record) {
        free(pending);
        free(record);
        return NULL;
    }
    /* Java before 22 takes a descriptor's width from the sizes that it has read, whatever the
     * header announced. So a size that is known is taken as it is, not by its bound. */
    *record = (struct clz_zip_record){.mode = entry->mode,
                                      .mtime = entry->mtime,
                                      .expect_zip64 = size > UINT32_MAX,
                                      .name_bytes = length + lacks_slash(entry)};
    memcpy(record->name, entry->name, length);
    record->name[length] = '/';
    clz_zip_describe(record);
    pending->record = record;
    return pending;
}

static clzip_status begin(clzip_zip *zip, const clzip_zip_entry *entry, uint64_t size,
                          bool has_source)
{
    static const struct clz_stream stream = {.format = CLZIP_FORMAT_RAW, .crc = true};
    clzip_status status = check_open(zip);

    if (status)
        return status;
    clz_context_set_text(zip->call.ctx, CLZIP_TEXT_ERROR, NULL, 0);
    const char *fault = has_source ? find_fault(entry, size) : "the entry's data is missing";
    if (fault)
        return clz_context_fail(zip->call.ctx, CLZIP_ERROR_ARGUMENT, "%s", fault);
    struct pending *pending = pending_new(entry, size);
    if (!pending)
        return fail(zip, CLZIP_ERROR_MEMORY);
    pending->output = zip->output;
    const struct clz_sink sink = {.write = sink_write, .done = sink_done, .user = pending};
    status = clz_pipeline_begin(zip->pipeline, &stream, &sink);
    if (!status)
        return CLZIP_OK;
    pending_free(pending);
    return fail(zip, status);
}

clzip_status clzip_zip_add_buffer(clzip_zip *zip, const clzip_zip_entry *entry, const void *data,
                                  size_t size)
{
    clzip_status status = begin(zip, entry, size, data || !size);

    if (status)
        return status;
    if (size)
        status = clz_pipeline_write(zip->pipeline, data, size);
    if (!status)
        status = clz_pipeline_end(zip->pipeline);
    return status ? fail(zip, status) : CLZIP_OK;
}

static uint64_t bytes_left(int fd)
{
    struct stat info;

    if (fstat(fd, &info) || !S_ISREG(info.st_mode))
        return CLZ_UNKNOWN_SIZE;
    const off_t position = lseek(fd, 0, SEEK_CUR);
    return position < 0 || position > info.st_size ? 0 : (uint64_t)(info.st_size - position);
}

clzip_status clzip_zip_add_fd(clzip_zip *zip, const clzip_zip_entry *entry, int fd)
{
    if (entry && S_ISDIR(entry->mode))
        return clzip_zip_add_buffer(zip, entry, NULL, 0);

    clzip_status status = begin(zip, entry, bytes_left(fd), fd >= 0);
    if (status)
        return status;
    status = clz_pipeline_end_with_fd(zip->pipeline, fd, false);
    if (status == CLZIP_ERROR_READ)
        return clz_context_fail(zip->call.ctx, status, "%m");
    if (status == CLZIP_ERROR_INPUT_CHANGED)
        return clz_context_fail(zip->call.ctx, status, "%s", clzip_status_string(status));
    return status ? fail(zip, status) : CLZIP_OK;
}

clzip_status clzip_zip_finish(clzip_zip *zip)
{
    clzip_status status = check_open(zip);

    if (status)
        return status;
    clzip_context *ctx = zip->call.ctx;
    clz_context_set_text(ctx, CLZIP_TEXT_ERROR, NULL, 0);
    status = clz_pipeline_close(zip->pipeline);
    if (!status)
        status = clz_zip_output_finish(zip->output, &ctx->stat[CLZIP_STAT_OUT_BYTES],
                                       &ctx->stat[CLZIP_STAT_FRAMING_BYTES]);
    return conclude(zip, status);
}

void clzip_zip_free(clzip_zip *zip)
{
    const int error = errno;

    if (!zip)
        return;
    if (zip->pipeline) {
        clz_pipeline_cancel(zip->pipeline);
        clz_pipeline_close(zip->pipeline);
        conclude(zip, CLZIP_OK);
    }
    clz_zip_output_free(zip->output);
    free(zip);
    errno = error;
}

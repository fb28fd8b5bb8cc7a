/*
 * The order is what keeps data safe: write, check that the input is unchanged, sync, name the
 * output, check the input once more, and only then remove it.
 */
#include "cli/job.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/bgzf.h"
#include "cli/codec.h"
#include "cli/message.h"
#include "cli/names.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/temporary.h"

static bool refuses_terminal(const struct job *job, const struct session *session)
{
    const struct options *options = session->options;

    if (!job->input.is_stdin || options->force || options->action == ACTION_LIST)
        return false;
    if (options->action == ACTION_COMPRESS)
        return sink_refuses_terminal(&session->sink, options);
    if (!isatty(STDIN_FILENO))
        return false;
    message_error("compressed data not read from a terminal; use -f to force it, or -h for help");
    return true;
}

/* As in gzip, -r passes over such files in silence, and only an unknown suffix is a warning. */
static void report_suffix(const struct input *input, const struct options *options)
{
    if (!options->verbose && (options->recursive || options->quiet))
        return;
    if (options->action == ACTION_COMPRESS)
        message_notice("%s already has %s suffix -- unchanged", input->path,
                       names_find_suffix(options, input->path, input->walked));
    else
        message_warning("%s: unknown suffix -- ignored", input->path);
}

/* Under -dN the name is in the header, so it is claimed after decoding. */
static bool name_comes_late(const struct options *options)
{
    return options->action != ACTION_COMPRESS && options_use_name(options);
}

static bool admit(struct job *job, const struct session *session)
{
    const struct options *options = session->options;
    const struct input *input = &job->input;
    bool writes_data = options->action <= ACTION_DECOMPRESS;

    job->in_place = options_in_place(options) && !input->is_stdin;
    if (writes_data && !job->in_place && sink_is(&session->sink, &input->info)) {
        if (!input->walked)
            message_error("%s is also the output -- ignored", input->path);
        return false;
    }
    if (!input->is_stdin && (job->in_place || !writes_data)) {
        job->out_path = names_output(options, input->path, input->walked);
        if (!job->out_path && (job->in_place || input->walked)) {
            report_suffix(input, options);
            return false;
        }
    }
    if (!job->in_place)
        return !refuses_terminal(job, session);
    if (name_comes_late(options))
        return true;
    return output_claim(options, job->out_path, job->may_ask, &job->replace) &&
           (!options->index || bgzf_claim_index(options, job->out_path, &job->replace_index));
}

int job_open(struct job *job, struct session *session)
{
    int fd = input_open(&job->input, session->options);

    if (fd < 0)
        return -1;
    if (!admit(job, session)) {
        input_close(&job->input, fd);
        return -1;
    }
    if (S_ISREG(job->input.info.st_mode))
        job->mtime = job->input.info.st_mtim;
    return fd;
}

static bool has_gzip_header(const struct options *options)
{
    return options->format == CLZIP_FORMAT_GZIP && !options->zip;
}

const char *job_header_name(const struct job *job, const struct options *options)
{
    bool wanted = has_gzip_header(options) && options_use_name(options) && !job->input.is_stdin;
    return wanted ? basename(job->input.path) : NULL;
}

uint32_t job_header_time(const struct job *job, const struct options *options)
{
    if (!has_gzip_header(options) || !options_use_time(options))
        return 0;
    if (job->mtime.tv_sec >= 0 && (uint64_t)job->mtime.tv_sec <= UINT32_MAX)
        return (uint32_t)job->mtime.tv_sec;
    message_warning("%s: the file's time is out of range for the gzip format", job->input.path);
    return 0;
}

bool job_check_input(const struct job *job, const struct session *session, int in_fd)
{
    if (session->options->action > ACTION_DECOMPRESS || !input_has_changed(&job->input, in_fd))
        return true;
    if (job->in_place || session->sink.path) {
        input_report_change(&job->input);
        return false;
    }
    /* What has gone down a pipe cannot be taken back, and is a valid stream. */
    message_notice("%s: file changed while it was read", job->input.path);
    return true;
}

static void adopt_header(struct job *job, const struct options *options, const clzip_context *ctx)
{
    uint64_t mtime = clzip_get_stat(ctx, CLZIP_STAT_STORED_MTIME);

    if (options_use_time(options) && mtime != 0)
        job->mtime = (struct timespec){.tv_sec = (time_t)mtime};
    if (options_use_name(options)) {
        char *path = names_stored(job->input.path, clzip_get_text(ctx, CLZIP_TEXT_STORED_NAME));
        if (path) {
            free(job->out_path);
            job->out_path = path;
        }
    }
}

static bool convert(struct job *job, struct session *session, clzip_context *ctx, int in_fd,
                    int out_fd)
{
    if (!codec_run(job, session, ctx, in_fd, out_fd))
        return false;
    if (session->options->action != ACTION_COMPRESS)
        adopt_header(job, session->options, ctx);
    return job_check_input(job, session, in_fd);
}

static bool claim_stored_name(struct job *job, const struct options *options)
{
    struct stat named;
    struct stat input;

    if (lstat(job->out_path, &named) == 0 && lstat(job->input.path, &input) == 0 &&
        (is_same_file(&named, &input) || is_same_file(&named, &job->input.info))) {
        message_error("%s: cannot decompress onto itself; leave out -N", job->input.path);
        return false;
    }
    return output_claim(options, job->out_path, job->may_ask, &job->replace);
}

/* A run that is cut short and then repeated should not meet a group's worth of its own outputs. */
static bool publish(struct job *job, const struct options *options, struct output *output,
                    struct sync_plan *plan)
{
    struct stat attributes = job->input.info;

    attributes.st_mtim = job->mtime;
    output_set_attributes(output, job->out_path, &attributes);
    if (!output_publish(output, job->out_path, job->replace, plan))
        return false;
    if (!job->replace && !options->index)
        job->unsettled = temporary_adopt(job->out_path);
    return true;
}

static bool convert_in_place(struct job *job, struct session *session, clzip_context *ctx,
                             int in_fd, struct sync_plan *plan)
{
    const struct options *options = session->options;
    struct output output;

    if (!output_create(&output, job->out_path, true))
        return false;
    if (!convert(job, session, ctx, in_fd, output.fd) ||
        (name_comes_late(options) && !claim_stored_name(job, options))) {
        output_discard(&output);
        return false;
    }
    if (!publish(job, options, &output, plan))
        return false;
    /* An index comes second, so that a signal between the two never leaves one without data. */
    if (options->index &&
        !bgzf_write_index(ctx, job->out_path, job->replace_index, &job->input.info, plan))
        job->keep_input = true;
    return true;
}

void job_convert(struct job *job, struct session *session, clzip_context *ctx,
                 struct sync_plan *plan)
{
    int in_fd = job_open(job, session);

    if (in_fd < 0)
        return;
    if (job->in_place)
        job->done = convert_in_place(job, session, ctx, in_fd, plan);
    else
        job->done = convert(job, session, ctx, in_fd, session->sink.fd);
    input_close(&job->input, in_fd);
}

void job_store(struct job *job, struct session *session, const void *data, size_t size,
               struct sync_plan *plan)
{
    struct output output;

    job->out_bytes = size;
    if (!job->in_place) {
        job->done = output_write(session->sink.fd, session->sink.name, data, size);
        if (!job->done)
            session->stopped = true;
    } else if (output_create(&output, job->out_path, true)) {
        if (output_write(output.fd, job->out_path, data, size))
            job->done = publish(job, session->options, &output, plan);
        else
            output_discard(&output);
    }
}

void job_settle(struct job *job, const struct options *options, int sync_error)
{
    if (!job->done || !job->in_place)
        return;
    if (job->unsettled)
        temporary_forget(job->unsettled);
    if (sync_error != 0) {
        message_errno(job->out_path, sync_error);
        job->done = false;
    } else if (options_remove_input(options) && !job->keep_input) {
        job->done = input_remove(&job->input, options);
    }
    if (!job->done) {
        unlink(job->out_path);
        if (options->index)
            bgzf_remove_index(job->out_path);
    }
}

void job_close(struct job *job, struct session *session)
{
    if (job->done) {
        report_job(job, session->options);
        session->sink.used |= !job->in_place;
    }
    progress_add(job->in_bytes, job->out_bytes);
    free(job->input.path);
    free(job->out_path);
}

void job_run(struct job *job, struct session *session)
{
    struct sync_plan plan;

    job->may_ask = true;
    sync_start(&plan, session->options, 1);
    if (!session->stopped)
        job_convert(job, session, session->ctx, &plan);
    job_settle(job, session->options, sync_finish(&plan));
    job_close(job, session);
}

/* -o acts as a shell's redirection does, but a regular file appears only when it is complete. */
#include "cli/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/alloc.h"
#include "cli/bgzf.h"
#include "cli/ending.h"
#include "cli/input.h"
#include "cli/message.h"

static bool find_source(const struct options *options, struct stat *source)
{
    if (options_many_inputs(options) || options_archive(options) || options->range)
        return false;
    const char *path = options->paths.items[0];
    return strcmp(path, "-") != 0 && stat(path, source) == 0 && S_ISREG(source->st_mode);
}

static bool create_file(struct sink *sink, const struct options *options)
{
    sink->path = realpath(options->output, NULL);
    if (!sink->path)
        sink->path = alloc_printf("%s", options->output);
    sink->has_source = find_source(options, &sink->source);
    if (!output_claim(options, sink->path, true, &sink->replace) ||
        (options->index && !bgzf_claim_index(options, sink->name, &sink->replace_index)) ||
        !output_create(&sink->output, sink->path, sink->has_source))
        return false;
    sink->fd = sink->output.fd;
    return true;
}

static bool open_destination(struct sink *sink, const struct options *options)
{
    struct stat standard;

    if (stat(options->output, &sink->replaced) != 0)
        return create_file(sink, options);
    if (fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&standard, &sink->replaced))
        return true;
    if (S_ISREG(sink->replaced.st_mode))
        return create_file(sink, options);
    sink->fd = open(options->output, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (sink->fd < 0)
        message_errno(options->output, errno);
    return sink->fd >= 0;
}

bool sink_open(struct sink *sink, const struct options *options)
{
    *sink = (struct sink){
        .fd = STDOUT_FILENO,
        .name = options->output ? options->output : "stdout",
    };
    if (options->output && !open_destination(sink, options))
        return false;
    if (options->index && options->output && !sink->path) {
        message_error("%s: --index needs the output to be a regular file", sink->name);
        return false;
    }
    if (fstat(sink->fd, &sink->info) != 0) {
        message_errno(sink->name, errno);
        return false;
    }
    return true;
}

bool sink_is(const struct sink *sink, const struct stat *file)
{
    return S_ISREG(file->st_mode) && (is_same_file(file, &sink->info) ||
                                      (sink->replace && is_same_file(file, &sink->replaced)));
}

bool sink_refuses_terminal(const struct sink *sink, const struct options *options)
{
    if (options->force || !isatty(sink->fd))
        return false;
    message_error("compressed data not written to a terminal; use -f to force it, or -h for help");
    return true;
}

static void publish(struct sink *sink, const struct options *options, const clzip_context *ctx)
{
    const struct stat *source = sink->has_source ? &sink->source : NULL;
    struct sync_plan plan;

    if (source)
        output_set_attributes(&sink->output, sink->name, source);
    sync_start(&plan, options, 1);
    if (output_publish(&sink->output, sink->path, sink->replace, &plan) && options->index)
        bgzf_write_index(ctx, sink->name, sink->replace_index, source, &plan);
    sync_finish(&plan);
}

void sink_close(struct sink *sink, const struct options *options, const clzip_context *ctx,
                bool keep)
{
    if (sink->path && keep)
        publish(sink, options, ctx);
    else if (sink->path)
        output_discard(&sink->output);
    else if (sink->fd != STDOUT_FILENO && close(sink->fd) != 0)
        ending_report_write_error(sink->name, errno);
}

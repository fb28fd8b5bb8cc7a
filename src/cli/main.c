/*
 * clzip, the program: a client of clzip.h alone. Operands are walked into a queue, which runs each
 * file as a job, by itself or in a group; or else they all go into one zip archive.
 *
 * The context is never freed, since that would wait for a GPU that is still starting.
 */
#include <fcntl.h>
#include <unistd.h>

#include "cli/ending.h"
#include "cli/file_list.h"
#include "cli/message.h"
#include "cli/report.h"
#include "cli/stats.h"
#include "cli/walk.h"
#include "cli/zip/archive.h"

/* Otherwise an output could become descriptor 2, and take in messages. Using these still fails. */
static void occupy_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            _exit(STATUS_ERROR);
}

/* Each of these two returns whether a file that -o creates should be kept. */
static bool run_archive(struct session *session)
{
    const struct options *options = session->options;
    const struct archive_request request = {
        .ctx = session->ctx,
        .out_fd = session->sink.fd,
        .out_path = session->sink.path,
        .paths = options->paths.items,
        .path_count = options->paths.count,
        .excludes = options->excludes.items,
        .exclude_count = options->excludes.count,
        .verbose = options->verbose,
    };

    if (sink_refuses_terminal(&session->sink, options))
        return false;
    clzip_status status = archive_write(&request);
    if (status != CLZIP_OK && status != CLZIP_ERROR_ARGUMENT)
        session_report(session, session->ctx, status, session->sink.name, session->sink.name);
    progress_add(clzip_get_stat(session->ctx, CLZIP_STAT_IN_BYTES),
                 clzip_get_stat(session->ctx, CLZIP_STAT_OUT_BYTES));
    return status == CLZIP_OK;
}

static bool run_files(struct session *session)
{
    static struct queue queue;
    const struct options *options = session->options;

    queue.session = session;
    for (size_t i = 0; i < options->paths.count && !session->stopped; i++)
        walk_operand(&queue, options->paths.items[i]);
    queue_drain(&queue);
    report_totals(options);
    return session->sink.used && message_exit_status() != STATUS_ERROR;
}

static void run(struct session *session)
{
    const struct options *options = session->options;

    progress_start(session);
    bool keep = options_archive(options) ? run_archive(session) : run_files(session);
    sink_close(&session->sink, options, session->ctx, keep);

    struct progress_totals totals = progress_finish();
    if (options->stats)
        stats_print(session, totals);
}

int main(int argc, char **argv)
{
    static struct options options;
    static struct session session;

    occupy_standard_descriptors();
    ending_watch_signals();
    options_parse(&options, argc, argv);
    if (options.action == ACTION_LIST_DEVICES) {
        stats_list_devices();
    } else if (!options.files_from ||
               file_list_read(options.files_from, options.null_separated, &options.paths)) {
        session_start(&session, &options);
        if (sink_open(&session.sink, &options))
            run(&session);
    }
    ending_exit();
}

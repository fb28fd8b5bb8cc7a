/*
 * The calling thread walks the input in order with the serial decoder. Where a task has a run that
 * starts exactly where it stands, it takes the run and jumps to its end. Everything else, be it
 * framing, a piece that needs history or the stretch after a false marker, it decodes itself, and
 * stops at the next place where a run may start. So tasks change the speed and never the result.
 */
#include "inflate/drive.h"

#include <errno.h>
#include <sys/param.h>

#include "pipeline/clock.h"

enum { PATIENCE_MS = 100, NS_PER_MS = 1000000 };

static clzip_status report(struct clz_drive *drive, bool always)
{
    const clzip_context *ctx = drive->ctx;
    if (!ctx->progress || drive->sink.is_memory)
        return CLZIP_OK;
    const uint64_t in_bytes = drive->serial->in_bytes;
    const uint64_t out_bytes = drive->sink.accepted;
    if (!always && in_bytes + out_bytes - drive->reported_bytes < drive->sizes.slab)
        return CLZIP_OK;
    drive->reported_bytes = in_bytes + out_bytes;
    drive->reported_ns = clz_now_ns();
    return ctx->progress(ctx->progress_user, in_bytes, out_bytes, 0) ? CLZIP_ERROR_CANCELLED
                                                                     : CLZIP_OK;
}

clzip_status clz_drive_await_input(struct clz_drive *drive)
{
    if (clz_source_wait(&drive->source, 1))
        return CLZIP_OK;
    clz_sink_flush(&drive->sink);
    if (drive->sink.status == CLZIP_OK)
        clz_source_wait(&drive->source, PATIENCE_MS);
    return report(drive, clz_now_ns() - drive->reported_ns >= (uint64_t)PATIENCE_MS * NS_PER_MS);
}

bool clz_drive_out_of_patience(struct clz_drive *drive)
{
    if (drive->source.is_file)
        return false;
    const uint64_t now = clz_now_ns();
    if (!drive->waiting_since_ns)
        drive->waiting_since_ns = now;
    return now - drive->waiting_since_ns >= (uint64_t)PATIENCE_MS * NS_PER_MS;
}

/* One step of the serial decoder, which stops at `stop` if it gets that far. */
static clzip_status decode(struct clz_drive *drive, uint64_t stop)
{
    struct clz_serial *serial = drive->serial;
    const struct clz_source *source = &drive->source;
    const uint64_t position = serial->in_bytes;
    const enum clz_frame_state state = serial->frame.state;

    clzip_cursor cursor = {0};
    cursor.in = clz_source_view(source, position, MIN(stop, source->loaded), &cursor.in_size);
    const bool input_ends =
        source->ended && !source->error && position + cursor.in_size == source->loaded;
    if (!clz_frame_wants_input(&serial->frame))
        clz_sink_room(&drive->sink, &cursor);
    if (drive->sink.status != CLZIP_OK)
        return CLZIP_OK;

    const size_t room = cursor.out_size;
    serial->has_it_all = input_ends && drive->sink.is_memory;
    const clzip_status status = clz_serial_step(serial, &cursor, input_ends);
    clz_sink_commit(&drive->sink, room - cursor.out_size);
    if (status != CLZIP_OK || serial->in_bytes != position || cursor.out_size != room ||
        serial->frame.state != state)
        return status;
    return source->error ? CLZIP_ERROR_READ : clz_drive_await_input(drive);
}

static void retire(struct clz_drive *drive, struct clz_task *task)
{
    clz_jobs_cancel(&drive->jobs, &task->job);
    clz_sink_settle(&drive->sink, &task->delivery);
    clz_plan_retire(&drive->plan, drive->serial->out_bytes - drive->out_before_task);
    drive->waiting_since_ns = 0;
}

static void await_task(struct clz_drive *drive, struct clz_task *task)
{
    /* While a worker has it, feeding the other workers comes first. */
    const bool can_load = drive->source.load_count || !drive->source.full;
    if (drive->plan.hungry && can_load && drive->jobs.workers)
        clz_source_wait(&drive->source, 1);
    else
        clz_jobs_finish(&drive->jobs, &task->job);
}

/* The decoder stands inside this task, which is finished. */
static clzip_status follow(struct clz_drive *drive, struct clz_task *task)
{
    const uint64_t position = drive->serial->in_bytes;
    for (; task->next_run < task->run_count; task->next_run++) {
        const struct clz_run *run = &task->runs[task->next_run];
        if (run->start > position)
            return decode(drive, run->start);
        if (clz_sink_fits(&drive->sink, run->body.out_bytes) &&
            clz_serial_adopt(drive->serial, run)) {
            clz_sink_lend(&drive->sink, run->data, (size_t)run->body.out_bytes);
            drive->inflater->adopted_bytes += run->body.out_bytes;
            return CLZIP_OK;
        }
    }
    return decode(drive, task->end);
}

/* There is no task, so the decoder may go on, but not past the start of the next. */
static clzip_status go_alone(struct clz_drive *drive)
{
    struct clz_plan *plan = &drive->plan;
    const uint64_t position = drive->serial->in_bytes;
    if (plan->open && plan->start.offset > position)
        return decode(drive, plan->start.offset);
    if (plan->open && !clz_drive_out_of_patience(drive))
        return clz_drive_await_input(drive);
    if (plan->open) {
        drive->waiting_since_ns = 0;
        clz_plan_close(plan);
        return CLZIP_OK;
    }
    if (!clz_serial_at_body_start(drive->serial))
        return decode(drive, position + drive->sizes.task_in);
    clz_drive_try_whole(drive);
    return decode(drive, UINT64_MAX);
}

static void look_ahead(struct clz_drive *drive)
{
    struct clz_source *source = &drive->source;
    const struct clz_sizes *sizes = &drive->sizes;
    const struct clz_task *oldest = clz_plan_oldest(&drive->plan);
    const uint64_t position = drive->serial->in_bytes;
    if (drive->jobs.max_workers && (oldest || position > sizes->task_in))
        source->jobs = &drive->jobs;
    clz_source_pull(source, oldest ? MIN(oldest->start, position) : position,
                    MAX(drive->plan.scan, position) +
                        (oldest ? sizes->ring / 3 : 2 * sizes->block));
    clz_plan_advance(&drive->plan);
}

static clzip_status step(struct clz_drive *drive)
{
    look_ahead(drive);
    struct clz_task *task = clz_plan_oldest(&drive->plan);
    const uint64_t position = drive->serial->in_bytes;
    if (!task || position <= task->start)
        drive->out_before_task = drive->serial->out_bytes;
    if (!task)
        return go_alone(drive);
    if (position < task->start)
        return decode(drive, task->start);
    if (position >= task->end)
        retire(drive, task);
    else if (!clz_job_idle(&task->job))
        await_task(drive, task);
    else
        return follow(drive, task);
    return CLZIP_OK;
}

/* What was decoded before an error goes out too, as that may be all that can be saved. */
static clzip_status wind_up(struct clz_drive *drive, clzip_status status)
{
    if (status != CLZIP_ERROR_CANCELLED)
        clz_sink_flush(&drive->sink);
    for (unsigned i = 0; drive->plan.tasks && i < drive->sizes.tasks; i++)
        clz_jobs_finish(&drive->jobs, &drive->plan.tasks[i].delivery.job);
    clz_jobs_stop(&drive->jobs);
    clz_inflater_trim(drive->inflater, &drive->sizes);
    if (drive->sink.status != CLZIP_OK)
        return drive->sink.status;
    return status == CLZIP_OK ? report(drive, true) : status;
}

static clzip_status publish(struct clz_drive *drive, clzip_status status)
{
    clzip_context *ctx = drive->ctx;
    const struct clz_frame *frame = &drive->serial->frame;
    ctx->stat[CLZIP_STAT_IN_BYTES] = drive->serial->in_bytes;
    ctx->stat[CLZIP_STAT_OUT_BYTES] = drive->sink.accepted;
    ctx->stat[CLZIP_STAT_FRAMING_BYTES] = frame->framing_bytes;
    ctx->stat[CLZIP_STAT_STORED_MTIME] = frame->mtime;
    ctx->stat[CLZIP_STAT_STORED_CHECK] = frame->stored_check;
    if (!clz_context_set_text(ctx, CLZIP_TEXT_STORED_NAME, frame->name.text, frame->name.length) ||
        !clz_context_set_text(ctx, CLZIP_TEXT_STORED_COMMENT, frame->comment.text,
                              frame->comment.length))
        return CLZIP_ERROR_MEMORY;

    if (status == CLZIP_ERROR_READ || status == CLZIP_ERROR_WRITE) {
        errno = status == CLZIP_ERROR_READ ? drive->source.error : drive->sink.error;
        return clz_context_fail(ctx, status, "%s error: %m",
                                status == CLZIP_ERROR_READ ? "read" : "write");
    }
    if (drive->sink.status == CLZIP_OK && frame->error[0])
        return clz_context_fail(ctx, status, "%s", frame->error);
    return status;
}

clzip_status clz_drive_run(struct clz_drive *drive)
{
    drive->inflater = clz_inflater_of(drive->ctx);
    if (!drive->inflater)
        return CLZIP_ERROR_MEMORY;
    drive->serial = &drive->inflater->serial;
    drive->rules.keep_texts = true;
    clz_serial_start(drive->serial, &drive->rules);
    clz_jobs_start(&drive->jobs);

    clzip_status status = clz_drive_prepare(drive);
    while (status == CLZIP_OK && drive->sink.status == CLZIP_OK &&
           !clz_serial_done(drive->serial)) {
        status = step(drive);
        if (status == CLZIP_OK)
            status = report(drive, false);
    }
    return publish(drive, wind_up(drive, status));
}

#include "inflate/plan.h"

#include <sys/param.h>

struct clz_task *clz_plan_oldest(const struct clz_plan *plan)
{
    return plan->count ? &plan->tasks[plan->oldest] : NULL;
}

void clz_plan_retire(struct clz_plan *plan, uint64_t out_bytes)
{
    const uint64_t mean = out_bytes / plan->tasks[plan->oldest].pieces;
    plan->piece_out_bytes = MAX(mean, plan->piece_out_bytes / 2);
    plan->oldest = (plan->oldest + 1) % plan->sizes->tasks;
    plan->count--;
}

static struct clz_task *next_task(const struct clz_plan *plan)
{
    return &plan->tasks[(plan->oldest + plan->count) % plan->sizes->tasks];
}

static bool has_free_task(const struct clz_plan *plan)
{
    if (plan->count == plan->sizes->tasks)
        return false;
    struct clz_job *delivery = &next_task(plan)->delivery.job;
    if (plan->count <= plan->jobs->workers)
        clz_jobs_finish(plan->jobs, delivery);
    return clz_job_idle(delivery);
}

static void open_at(struct clz_plan *plan, struct clz_cut cut)
{
    plan->open = true;
    plan->start = plan->end = cut;
    plan->pieces = 0;
}

void clz_plan_close(struct clz_plan *plan)
{
    if (!plan->pieces) {
        plan->open = false;
        return;
    }
    struct clz_task *task = next_task(plan);
    task->source = plan->source;
    task->wrapper = plan->serial->frame.wrapper;
    task->start = plan->start.offset;
    task->at_header = plan->start.at_header;
    task->end = plan->end.offset;
    task->pieces = plan->pieces;
    task->max_in_bytes = plan->sizes->task_in + CLZ_CUT_SIGN_BYTES;
    task->max_out_bytes = plan->sizes->task_out;
    plan->count++;
    clz_jobs_submit(plan->jobs, &task->job, clz_task_run, task, false);
    open_at(plan, plan->end);
}

/* Pieces tend to be alike in their decoded size, but not in their compressed size. */
static bool is_enough(const struct clz_plan *plan)
{
    const struct clz_sizes *sizes = plan->sizes;
    const uint64_t in_bytes = plan->end.offset - plan->start.offset;
    if (in_bytes < sizes->least_in)
        return false;
    return in_bytes >= sizes->group_in || plan->pieces >= CLZ_TASK_RUNS - 1 ||
           plan->pieces * plan->piece_out_bytes >= sizes->group_out;
}

static void add_cut(struct clz_plan *plan, struct clz_cut cut)
{
    if (!plan->open) {
        open_at(plan, cut);
    } else if (cut.offset > plan->end.offset) {
        plan->end = cut;
        plan->pieces++;
        if (is_enough(plan))
            clz_plan_close(plan);
    }
}

/* Headers inside one long member are surely false, as in an archive of .gz files. */
static void choose_cuts(struct clz_plan *plan)
{
    const struct clz_serial *serial = plan->serial;
    const struct clz_frame *frame = &serial->frame;
    const uint64_t longest = MAX(frame->body.out_bytes, serial->body.out_bytes);
    const bool by_members =
        frame->wrapper == CLZ_WRAP_GZIP && frame->members && longest <= plan->sizes->task_in;
    if (by_members && frame->members == 1 && !plan->by_members && !plan->count) {
        plan->open = false;
        plan->scan = serial->in_bytes;
    }
    plan->by_members = by_members;
}

/* Returns false if nothing more can be done for now. */
static bool plan_step(struct clz_plan *plan)
{
    const struct clz_source *source = plan->source;
    const uint64_t position = plan->serial->in_bytes;
    const uint64_t horizon = (plan->open ? plan->start.offset : position) + plan->sizes->task_in;
    struct clz_cut cut;
    plan->scan = MAX(plan->scan, position);
    if (clz_find_cut(source, plan->by_members, &plan->scan, horizon, &cut)) {
        plan->seen_cut = true;
        add_cut(plan, cut);
        return true;
    }
    plan->hungry = plan->scan < horizon && !source->ended;
    if (plan->hungry || !plan->open)
        return false;
    if (source->ended && source->loaded <= horizon && plan->seen_cut)
        add_cut(plan, (struct clz_cut){.offset = source->loaded});
    clz_plan_close(plan);
    return true;
}

void clz_plan_advance(struct clz_plan *plan)
{
    if (!plan->tasks || (!plan->begun && !clz_serial_at_body_start(plan->serial)))
        return;
    if (!plan->begun) {
        plan->begun = true;
        plan->piece_out_bytes = plan->sizes->group_out;
        open_at(plan, (struct clz_cut){.offset = plan->serial->in_bytes});
    }
    choose_cuts(plan);
    plan->hungry = false;
    while (has_free_task(plan) && plan_step(plan)) {
    }
}

/*
 * To compress, threads load the files, one batch call compresses them all, and threads store the
 * results. To decompress, each thread takes whole files through a context of its own. Either way
 * the outputs are then synced together, and threads remove the inputs. No descriptor is held from
 * one stage to the next, so a group's size is bounded by memory alone.
 */
#include "cli/group.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/alloc.h"
#include "cli/codec.h"
#include "cli/message.h"
#include "cli/parallel.h"
#include "cli/progress.h"

/* Written by the main thread between stages. In a stage, each thread writes only its member. */
struct group {
    struct session *session;
    struct group_store *store;
    struct group_member *members;
    size_t count;
    clzip_item *items;
    struct sync_plan plan;
    int sync_error;
    void (*stage)(struct group *group, struct group_member *member, unsigned worker);
};

static void run_member(void *user, size_t index, unsigned worker)
{
    struct group *group = user;
    struct group_member *member = &group->members[index];

    message_capture(&member->transcript);
    group->stage(group, member, worker);
    message_capture(NULL);
}

static void run_stage(struct group *group, unsigned threads,
                      void (*stage)(struct group *, struct group_member *, unsigned))
{
    group->stage = stage;
    parallel_for(group->count, threads, run_member, group);
}

static void reserve(uint8_t **buffer, size_t *capacity, size_t size)
{
    if (*buffer && size <= *capacity)
        return;
    free(*buffer);
    *capacity = size + size / 8; /* the next group will be about as large */
    *buffer = alloc_array(NULL, *capacity, 1);
}

/* Returns the count of bytes, which is less than `size` only at the end of the file; or -1. */
static ssize_t read_fully(int fd, uint8_t *data, size_t size)
{
    size_t done = 0;

    while (done < size) {
        ssize_t count = read(fd, data + done, size - done);
        if (count == 0)
            break;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return -1;
    }
    return (ssize_t)done;
}

/* Each file's place has a byte to spare, which shows up a file that is longer than it claims. */
static void load(struct group *group, struct group_member *member, unsigned worker)
{
    const struct options *options = group->session->options;
    struct job *job = &member->job;
    uint8_t *data = group->store->in + member->in_offset;
    int fd = job_open(job, group->session);

    (void)worker;
    if (fd < 0)
        return;
    ssize_t size = read_fully(fd, data, member->size + 1);
    if (size < 0) {
        message_errno(job->input.path, errno);
    } else if ((size_t)size != member->size) {
        member->put_off = true;
    } else if (job_check_input(job, group->session, fd)) {
        member->item = &group->items[member - group->members];
        *member->item = (clzip_item){
            .in = data,
            .in_size = member->size,
            .name = job_header_name(job, options),
            .mtime = job_header_time(job, options),
        };
    }
    input_close(&job->input, fd);
}

/* Moves the loaded items to the front, gives each its room for output, and returns their count. */
static size_t arrange_items(struct group *group)
{
    struct group_store *store = group->store;
    size_t count = 0;
    size_t out_bytes = 0;

    for (struct group_member *m = group->members; m < group->members + group->count; m++) {
        if (!m->item)
            continue;
        group->items[count] = *m->item;
        m->item = &group->items[count++];
        m->item->out_capacity = clzip_compress_bound(group->session->ctx, m->size) +
                                (m->item->name ? strlen(m->item->name) + 1 : 0);
        out_bytes += m->item->out_capacity;
    }
    reserve(&store->out, &store->out_capacity, out_bytes);
    out_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        group->items[i].out = store->out + out_bytes;
        out_bytes += group->items[i].out_capacity;
    }
    return count;
}

static void compress_items(struct group *group)
{
    struct session *session = group->session;
    const struct options *options = session->options;
    clzip_context *ctx = session->ctx;
    uint64_t device_bytes = clzip_get_stat(ctx, CLZIP_STAT_DEVICE_BYTES);

    clzip_set_name(ctx, NULL);
    clzip_set_option(ctx, CLZIP_OPTION_MTIME, 0);
    clzip_set_option(ctx, CLZIP_OPTION_VERIFY,
                     choice_or(options->verify, options_remove_input(options)));

    size_t count = arrange_items(group);
    for (size_t i = 0; i < count; i++) /* stands if the call fails before it gets to the item */
        group->items[i].status = CLZIP_ERROR_MEMORY;
    clzip_status status = count > 0 ? clzip_compress_batch(ctx, group->items, count) : CLZIP_OK;
    if (status == CLZIP_ERROR_NO_DEVICE)
        session_report(session, ctx, status, NULL, NULL);
    progress_set_engine(clzip_get_stat(ctx, CLZIP_STAT_DEVICE_BYTES) > device_bytes);
}

static void store_result(struct group *group, struct group_member *member, unsigned worker)
{
    struct job *job = &member->job;
    const clzip_item *item = member->item;

    (void)worker;
    if (!item || group->session->stopped)
        return;
    if (item->status != CLZIP_OK) {
        message_error("%s: %s", job->input.path, clzip_status_string(item->status));
        return;
    }
    job->in_bytes = item->in_size;
    job->framing_bytes = codec_framing_bytes(group->session->options, item->name);
    job_store(job, group->session, item->out, item->out_size, &group->plan);
}

static void compress_all(struct group *group)
{
    struct session *session = group->session;
    size_t in_bytes = 0;

    for (size_t i = 0; i < group->count; i++) {
        group->members[i].in_offset = in_bytes;
        in_bytes += group->members[i].size + 1;
    }
    reserve(&group->store->in, &group->store->in_capacity, in_bytes);
    group->items = alloc_array(NULL, group->count, sizeof *group->items);
    run_stage(group, session->threads, load);
    compress_items(group);
    if (options_in_place(session->options))
        run_stage(group, session->threads, store_result);
}

static void decompress(struct group *group, struct group_member *member, unsigned worker)
{
    job_convert(&member->job, group->session, group->store->contexts[worker], &group->plan);
}

/* With fewer files than threads, each context gets several threads. */
static void decompress_all(struct group *group)
{
    struct group_store *store = group->store;
    unsigned sharers = session_most_sharers(group->session);

    if (sharers > group->count)
        sharers = (unsigned)group->count;
    if (sharers != store->context_count) {
        while (store->context_count > 0)
            clzip_context_free(store->contexts[--store->context_count]);
        store->contexts = alloc_array(store->contexts, sharers, sizeof(clzip_context *));
        while (store->context_count < sharers)
            store->contexts[store->context_count++] = session_new_context(group->session, sharers);
    }
    run_stage(group, sharers, decompress);
}

static void settle(struct group *group, struct group_member *member, unsigned worker)
{
    (void)worker;
    job_settle(&member->job, group->session->options, group->sync_error);
}

/* What has to happen in the order of the files: messages, and writing to the shared sink. */
static void conclude(struct group *group, struct group_member *member)
{
    struct job *job = &member->job;

    message_replay(&member->transcript);
    if (member->put_off) {
        free(job->out_path);
        *job = (struct job){.input = job->input};
        job_run(job, group->session);
        return;
    }
    if (!job->in_place)
        store_result(group, member, 0);
    job_close(job, group->session);
}

void group_run(struct session *session, struct group_store *store, struct group_member *members,
               size_t count)
{
    struct group group = {.session = session, .store = store, .members = members, .count = count};

    sync_start(&group.plan, session->options, count);
    if (session->options->action == ACTION_COMPRESS)
        compress_all(&group);
    else
        decompress_all(&group);
    group.sync_error = sync_finish(&group.plan);
    if (options_in_place(session->options))
        run_stage(&group, session->threads, settle);
    for (size_t i = 0; i < count; i++)
        conclude(&group, &members[i]);
    free(group.items);
}

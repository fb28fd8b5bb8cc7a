/*
 * The waiting files are first surveyed, in parallel. Their total size tells the library whether a
 * GPU will pay. Runs of small, ordinary files that have nothing to do with each other then become
 * groups, and every other file runs by itself, with all threads.
 */
#include "cli/queue.h"

#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/alloc.h"
#include "cli/names.h"
#include "cli/parallel.h"
#include "cli/progress.h"

enum {
    MOST_WAITING = 1 << 16,
    MOST_GROUP_FILES = 4096,
    /* Decompression holds no file in memory. This bounds how long inputs wait to be removed. */
    DECOMPRESS_GROUP_BYTES = 256 << 20,
    /* A file larger than this share of a group is better off by itself. */
    LEAST_FILES_PER_GROUP = 4,
};

struct file_id {
    dev_t device;
    ino_t inode;
};

struct queue_entry {
    struct input input;
    /* Written by the thread that surveys the entry. */
    uint64_t size;
    bool joins_groups;
    unsigned id_count;
    struct file_id ids[2]; /* of the files that the job may remove or replace */
};

void queue_add(struct queue *queue, struct input input)
{
    if (queue->count == MOST_WAITING)
        queue_drain(queue);
    if (queue->count == queue->capacity) {
        queue->capacity = queue->capacity ? 2 * queue->capacity : 4;
        queue->entries = alloc_array(queue->entries, queue->capacity, sizeof *queue->entries);
    }
    queue->entries[queue->count++] = (struct queue_entry){.input = input};
}

static uint64_t group_bytes(const struct session *session)
{
    bool compress = session->options->action == ACTION_COMPRESS;
    return compress ? session->group_bytes : DECOMPRESS_GROUP_BYTES;
}

static bool allows_groups(const struct options *options)
{
    if (options->action == ACTION_COMPRESS)
        return !options->zip && !options->index;
    /* Decoded data must reach a sink in order, and stored names could be any file's. */
    return options->action != ACTION_DECOMPRESS ||
           (options_in_place(options) && !options_use_name(options));
}

static void note_file(struct queue_entry *entry, const struct stat *info)
{
    entry->ids[entry->id_count++] = (struct file_id){info->st_dev, info->st_ino};
}

static void survey_in_place(struct queue_entry *entry, const struct options *options,
                            const struct stat *info)
{
    const struct input *input = &entry->input;
    char *out_path = names_output(options, input->path, input->walked);
    struct stat existing;

    if (!out_path) { /* it will be passed over */
        entry->size = 0;
        return;
    }
    note_file(entry, info);
    if (lstat(out_path, &existing) == 0) {
        note_file(entry, &existing);
        entry->joins_groups &= !S_ISLNK(existing.st_mode) && !output_can_ask(options);
    }
    /* With one suffix only, no two inputs have the same output, as a.gz and a.z would. */
    if (options->action == ACTION_DECOMPRESS)
        entry->joins_groups &=
            strcmp(names_find_suffix(options, input->path, input->walked), options->suffix) == 0;
    free(out_path);
}

static void survey(void *user, size_t index, unsigned worker)
{
    const struct queue *queue = user;
    const struct options *options = queue->session->options;
    struct queue_entry *entry = &queue->entries[index];
    int flags = options_follow_links(options) ? 0 : AT_SYMLINK_NOFOLLOW;
    struct stat info;

    (void)worker;
    if (entry->input.is_stdin ? fstat(STDIN_FILENO, &info) != 0
                              : fstatat(AT_FDCWD, entry->input.path, &info, flags) != 0)
        return;
    if (S_ISREG(info.st_mode))
        entry->size = (uint64_t)info.st_size;
    else if (!options_in_place(options) && !entry->input.walked)
        return; /* a stream; any other such file will only be refused, and need not end a group */
    entry->joins_groups = !entry->input.is_stdin && allows_groups(options);
    if (options_in_place(options) && !entry->input.is_stdin)
        survey_in_place(entry, options, &info);
    entry->joins_groups &= entry->size <= group_bytes(queue->session) / LEAST_FILES_PER_GROUP;
}

static int compare_ids(const void *left, const void *right)
{
    const struct file_id *a = left;
    const struct file_id *b = right;

    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return (a->device > b->device) - (a->device < b->device);
}

/* Adds the entry's files to the tree. Returns false if one was there already. */
static bool claim_files(void **tree, const struct queue_entry *entry)
{
    for (unsigned i = 0; i < entry->id_count; i++) {
        const struct file_id *const *found = tsearch(&entry->ids[i], tree, compare_ids);
        if (!found)
            alloc_fail();
        if (*found != &entry->ids[i])
            return false;
    }
    return true;
}

static void keep_key(void *key)
{
    (void)key;
}

/* How many of the first entries can be a group. */
static size_t measure_group(const struct session *session, const struct queue_entry *entries,
                            size_t available)
{
    void *tree = NULL;
    uint64_t bytes = 0;
    size_t count = 0;

    for (; count < available && count < MOST_GROUP_FILES; count++) {
        const struct queue_entry *entry = &entries[count];
        bytes += entry->size;
        if (!entry->joins_groups || bytes > group_bytes(session) || !claim_files(&tree, entry))
            break;
    }
    tdestroy(tree, keep_key);
    return count;
}

/* Runs a group or one file from the start of the entries, and returns how many it took. */
static size_t run_next(struct queue *queue, const struct queue_entry *entries, size_t available)
{
    size_t count = queue->session->stopped ? 0 : measure_group(queue->session, entries, available);

    if (count < 2) {
        job_run(&(struct job){.input = entries->input}, queue->session);
        return 1;
    }
    struct group_member *members = alloc_array(NULL, count, sizeof *members);
    for (size_t i = 0; i < count; i++)
        members[i] = (struct group_member){.job.input = entries[i].input, .size = entries[i].size};
    group_run(queue->session, &queue->store, members, count);
    free(members);
    return count;
}

void queue_drain(struct queue *queue)
{
    uint64_t bytes = 0;

    parallel_for(queue->count, queue->session->threads, survey, queue);
    for (size_t i = 0; i < queue->count; i++)
        bytes += queue->entries[i].size;
    progress_expect(bytes);
    if (queue->count > 1)
        clzip_set_option(queue->session->ctx, CLZIP_OPTION_EXPECTED_BYTES, bytes);
    for (size_t done = 0; done < queue->count;)
        done += run_next(queue, queue->entries + done, queue->count - done);
    queue->count = 0;
}

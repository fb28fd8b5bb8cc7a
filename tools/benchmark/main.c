/* Loads each file, and takes every contestant through every level. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bench.h"

enum {
    MAX_CONTESTANTS = MAX_LIST + MAX_LIST * MAX_LIST,
    WINDOW_BYTES = 32768,
    SMALL_CALLS = 2000,
    WARMING_ROWS = 4,
    CLIFF_ROUNDS = 3,
};

/* Peers come first, so that clzip's rows can be compared with theirs. */
struct field {
    struct contestant contestants[MAX_CONTESTANTS];
    size_t count;
};

static void log_line(void *user, clzip_severity severity, const char *message)
{
    (void)user;
    if (severity == CLZIP_WARNING)
        warnx("%s", message);
}

static void add_engine(struct field *field, const struct options *options, const char *engine,
                       size_t batch_bytes)
{
    struct contestant *who = &field->contestants[field->count++];

    who->ctx = allocated(clzip_context_new());
    who->on_device = strcmp(engine, "cpu") != 0 && options->mode != MODE_SMALL;
    /* One thread takes as long for each byte of a short input as of a long one. */
    const size_t threads = options->mode == MODE_CLIFF && !who->on_device ? 1 : options->threads;
    if (clzip_set_device(who->ctx, engine))
        errx(2, "--engines: '%s' is not cpu, gpu, auto or an index", engine);
    if (clzip_set_option(who->ctx, CLZIP_OPTION_BATCH_SIZE, batch_bytes))
        errx(2, "--batch-size: %zu is out of range", batch_bytes);
    if (clzip_set_option(who->ctx, CLZIP_OPTION_FORMAT, options->format) ||
        clzip_set_option(who->ctx, CLZIP_OPTION_THREADS, threads) ||
        clzip_set_option(who->ctx, CLZIP_OPTION_VERIFY, options->verify) ||
        clzip_set_log(who->ctx, log_line, NULL))
        errx(1, "the library refused an option");
    if (batch_bytes)
        snprintf(who->name, sizeof who->name, "clzip %s/%gM", engine, (double)batch_bytes / 0x1p20);
    else
        snprintf(who->name, sizeof who->name, "clzip %s", engine);
}

static void enlist(struct field *field, const struct options *options)
{
    for (size_t i = 0; i < options->peer_count && options->mode != MODE_CLIFF; i++) {
        struct contestant *who = &field->contestants[field->count++];
        who->peer = options->peers[i];
        snprintf(who->name, sizeof who->name, "%s", who->peer->name);
    }
    for (size_t i = 0; i < options->engine_count; i++) {
        if (strcmp(options->engines[i], "cpu") == 0)
            add_engine(field, options, "cpu", 0);
        else
            for (size_t j = 0; j < options->batch_count; j++)
                add_engine(field, options, options->engines[i], options->batch_bytes[j]);
    }
}

static void copy_file(struct queue *queue, void *argument)
{
    const struct input *input = argument;

    for (size_t i; queue_take(queue, &i);) {
        const size_t at = (i + 1) * input->file_bytes;
        const size_t left = input->full_bytes - at;
        memcpy(input->data + at, input->data, left < input->file_bytes ? left : input->file_bytes);
    }
}

/* Keeps pieces from all over the file, few enough for one thread to get through quickly. */
static void sample(struct input *input, size_t piece_bytes)
{
    const size_t stride = input->file_bytes / SMALL_CALLS;

    if (stride <= piece_bytes)
        return;
    for (size_t i = 0; i < SMALL_CALLS; i++)
        memmove(input->data + i * piece_bytes, input->data + i * stride, piece_bytes);
    input->file_bytes = input->full_bytes = SMALL_CALLS * piece_bytes;
}

static size_t file_size(const char *path)
{
    struct stat info;

    if (stat(path, &info))
        err(1, "%s", path);
    if (!S_ISREG(info.st_mode))
        errx(1, "%s: not a regular file", path);
    return (size_t)info.st_size;
}

/* Reuses the memory of the input that was loaded before. */
static void load(struct input *input, const struct options *options, const char *path)
{
    const size_t size = file_size(path);
    FILE *file = fopen(path, "rb");

    if (!file)
        err(1, "%s", path);
    if (!size)
        errx(1, "%s: empty, so there is nothing to time", path);
    input->name = path;
    input->file_bytes = size;
    input->full_bytes = size > options->repeat_bytes ? size : options->repeat_bytes;
    input->data = allocated(realloc(input->data, input->full_bytes));
    if (fread(input->data, 1, size, file) != size)
        errx(1, "%s: cannot be read to its end", path);
    fclose(file);
    run_parallel(options->threads, (input->full_bytes - 1) / size, copy_file, input);
    if (options->mode == MODE_SMALL)
        sample(input, options->piece_bytes);
}

static void require_same_bytes(const struct input *input, const struct result *a,
                               const struct result *b)
{
    if (a->hash != b->hash || a->out_bytes != b->out_bytes)
        errx(1, "%s, level %d: '%s' AND '%s' GIVE DIFFERENT BYTES", input->name, a->level,
             a->who->name, b->who->name);
}

/* A device's slots grow over the first gigabytes, which would flatter the later rows. */
static void warm(const struct options *options, const struct input *input,
                 const struct contestant *who, int level)
{
    for (int row = 0; who->on_device && row < WARMING_ROWS; row++)
        measure(options, input, who, level);
}

static void compare_at_level(const struct options *options, const struct field *field,
                             const struct input *input, int level, bool first)
{
    struct result rows[MAX_LIST + 1]; /* the peers', then the first engine's */
    size_t peer_rows = 0;
    bool have_engine = false;

    for (size_t i = 0; i < field->count; i++) {
        const struct contestant *who = &field->contestants[i];
        if (who->peer && level > who->peer->max_level)
            continue;
        if (first)
            warm(options, input, who, level);
        const struct result result = measure(options, input, who, level);
        report_row(options, &result, rows, who->peer ? 0 : peer_rows);
        if (who->peer) {
            rows[peer_rows++] = result;
            continue;
        }
        if (have_engine)
            require_same_bytes(input, &rows[peer_rows], &result);
        rows[peer_rows] = result;
        have_engine = true;
    }
}

static void compare(const struct options *options, const struct field *field, struct input *input)
{
    for (size_t i = 0; i < options->file_count; i++) {
        load(input, options, options->files[i]);
        report_heading(options, input);
        for (int level = 0, done = 0; level <= CLZIP_MAX_LEVEL; level++)
            if (options->levels[level])
                compare_at_level(options, field, input, level, !i && !done++);
    }
}

/* Copies of a file that fits the window would match each other, whatever it holds. */
static bool is_left_out(const struct options *options, size_t file)
{
    return file && file_size(options->files[file]) <= WINDOW_BYTES;
}

/* Keeps each file's result in `best`, if it is faster than the one there. */
static void time_each_file(const struct options *options, const struct contestant *who, int level,
                           struct input *input, struct result *best)
{
    for (size_t i = 0; i < options->file_count; i++) {
        if (is_left_out(options, i))
            continue;
        load(input, options, options->files[i]);
        if (!i)
            warm(options, input, who, level);
        const struct result result = measure(options, input, who, level);
        if (result.mb_per_s > best[i].mb_per_s)
            best[i] = result;
    }
}

/* A shared core may run at half speed for seconds, so each file keeps its best of a few rounds. */
static void find_cliffs(const struct options *options, const struct contestant *who, int level,
                        struct input *input)
{
    struct result *best = allocated(calloc(options->file_count, sizeof *best));
    size_t worst = 0, skipped = 0;

    for (int round = 0; round < (who->on_device ? 1 : CLIFF_ROUNDS); round++)
        time_each_file(options, who, level, input, best);
    for (size_t i = 0; i < options->file_count; i++) {
        if (is_left_out(options, i)) {
            skipped++;
            continue;
        }
        report_cliff(options, &best[i], best);
        if (best[i].mb_per_s < best[worst].mb_per_s)
            worst = i;
    }
    printf("worst for %s at level %d: %.2fx, on %s (%zu files of up to 32 KiB left out)\n",
           who->name, level, best->mb_per_s / best[worst].mb_per_s, best[worst].file, skipped);
    free(best);
}

int main(int argc, char **argv)
{
    const struct options options = parse_options(argc, argv);
    static struct field field;
    struct input input = {0};

    enlist(&field, &options);
    report_open(&options);
    if (options.mode != MODE_CLIFF)
        compare(&options, &field, &input);
    else
        for (size_t i = 0; i < field.count; i++)
            for (int level = 0; level <= CLZIP_MAX_LEVEL; level++)
                if (options.levels[level])
                    find_cliffs(&options, &field.contestants[i], level, &input);
    report_close();
    for (size_t i = 0; i < field.count; i++)
        clzip_context_free(field.contestants[i].ctx);
    free(input.data);
    return 0;
}

/* What the command line asks for. Written once by options_parse, then read by every thread. */
#ifndef CLZIP_CLI_OPTIONS_H
#define CLZIP_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "clzip.h"

/* Of those asked for, the last one here wins. */
enum action { ACTION_COMPRESS, ACTION_DECOMPRESS, ACTION_TEST, ACTION_LIST, ACTION_LIST_DEVICES };

enum choice { CHOICE_DEFAULT, CHOICE_NO, CHOICE_YES };

struct strings {
    char **items;
    size_t count;
};

struct options {
    const char *program;
    enum action action;
    struct strings paths; /* "-" is standard input */
    const char *files_from;
    bool null_separated;
    bool recursive;

    bool to_stdout;
    const char *output; /* never "-" */
    bool saw_output;    /* -o was given, if only as "-" */
    const char *suffix;
    bool keep;
    bool force;
    enum choice sync;
    enum choice verify;

    clzip_format format;
    bool zip;
    struct strings excludes;
    bool index;
    bool range;
    uint64_t range_offset;
    uint64_t range_size;
    unsigned level;
    uint64_t block_bytes;
    bool independent;
    bool rsyncable;
    enum choice name;
    enum choice time;
    const char *comment;

    const char *device;
    uint64_t device_timeout_ms; /* 0: the library's default, as for the next two */
    unsigned threads;
    uint64_t memory_bytes;

    bool quiet;
    bool verbose;
    bool progress;
    bool stats;
};

/* Exits after --help and the like, and after a mistake. The strings of argv are kept. */
void options_parse(struct options *options, int argc, char **argv);

void strings_append(struct strings *strings, char *item);

bool options_has_stdin(const struct options *options);

/* Whether each named file gets an output file of its own, beside it. */
static inline bool options_in_place(const struct options *options)
{
    return options->action <= ACTION_DECOMPRESS && !options->to_stdout && !options->output;
}

static inline bool options_remove_input(const struct options *options)
{
    return options_in_place(options) && !options->keep;
}

/* Whether a symbolic link stands for its target, which it does if it is safe, or forced. */
static inline bool options_follow_links(const struct options *options)
{
    return options->force || !options_in_place(options);
}

/* Whether the inputs may be several files, whose results would share -c or -o. */
static inline bool options_many_inputs(const struct options *options)
{
    return options->paths.count > 1 || options->recursive || options->files_from;
}

/* Whether all inputs go into one zip archive. */
static inline bool options_archive(const struct options *options)
{
    return options->zip && options->action == ACTION_COMPRESS &&
           (options->saw_output || (options->to_stdout && options_many_inputs(options)));
}

static inline bool choice_or(enum choice choice, bool otherwise)
{
    return choice == CHOICE_DEFAULT ? otherwise : choice == CHOICE_YES;
}

/* As in gzip, the name and the time are stored by default, but restored only on request. */
static inline bool options_use_name(const struct options *options)
{
    return choice_or(options->name, options->action == ACTION_COMPRESS);
}

static inline bool options_use_time(const struct options *options)
{
    return choice_or(options->time, options->action == ACTION_COMPRESS);
}

#endif

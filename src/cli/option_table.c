/* A new option also belongs in the man page and both completions, which a test checks. */
#include "cli/option_table.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum origin { OURS, GZIP };

struct row {
    int key;          /* 0 for a heading */
    const char *word; /* NULL for a heading */
    const char *argument;
    enum origin origin;
    const char *help; /* NULL for a second spelling, which --help leaves out */
};

static const struct row rows[] = {
    {0, NULL, NULL, OURS, "What to do (by default, compress):"},
    {'d', "decompress", NULL, GZIP, "decompress"},
    {'d', "uncompress", NULL, GZIP, NULL},
    {'t', "test", NULL, GZIP, "check compressed files"},
    {'l', "list", NULL, GZIP, "list sizes and ratios of compressed files"},
    {KEY_OFFSET, "offset", "N", OURS, "write an indexed BGZF file's data from byte N"},
    {KEY_SIZE, "size", "N", OURS, "write only N bytes of it"},

    {0, NULL, NULL, OURS, "Files:"},
    {'c', "stdout", NULL, GZIP, "write to standard output; keep the input"},
    {'c', "to-stdout", NULL, GZIP, NULL},
    {'o', "output", "FILE", OURS, "write to FILE; keep the input"},
    {'k', "keep", NULL, GZIP, "keep the input"},
    {'f', "force", NULL, GZIP, "overwrite; accept links and terminals"},
    {'r', "recursive", NULL, GZIP, "work through directories"},
    {'S', "suffix", "SUFFIX", GZIP, "use SUFFIX instead of .gz"},
    {KEY_FILES_FROM, "files-from", "FILE", OURS, "read names from FILE, one a line"},
    {KEY_NULL, "null", NULL, OURS, "those names end in NUL bytes instead"},
    {KEY_SYNCHRONOUS, "synchronous", NULL, GZIP, "sync output files even if the input is kept"},
    {KEY_NO_SYNC, "no-sync", NULL, OURS, "remove the input without syncing the output"},
    {KEY_VERIFY, "verify", NULL, OURS, "check the output even if the input is kept"},
    {KEY_NO_VERIFY, "no-verify", NULL, OURS, "remove the input without checking the output"},

    {0, NULL, NULL, OURS, "Compression (-0 stores, -6 is the default, -12 is the smallest):"},
    {'1', "fast", NULL, GZIP, "compress fastest"},
    {'9', "best", NULL, GZIP, "compress hard; -10, -11 and -12 go further"},
    {'b', "blocksize", "KIB", OURS, "cut the input into blocks of KIB kibibytes (256)"},
    {'i', "independent", NULL, OURS, "let no block refer to an earlier one"},
    {'R', "rsyncable", NULL, GZIP, "cut by content, so an edit changes little output"},

    {0, NULL, NULL, OURS, "Formats (by default, gzip):"},
    {'z', "zlib", NULL, OURS, "zlib (.zz)"},
    {KEY_RAW, "raw", NULL, OURS, "raw deflate (.deflate); needed to decompress it too"},
    {KEY_BGZF, "bgzf", NULL, OURS, "BGZF, as bgzip writes it (.gz)"},
    {KEY_INDEX, "index", NULL, OURS, "BGZF, and its index (.gz.gzi)"},
    {'K', "zip", NULL, OURS, "zip (.zip); with -o, one archive of all inputs"},
    {'x', "exclude", "GLOB", OURS, "leave matching names out of that archive"},
    {'N', "name", NULL, GZIP, "store or restore the name and the time"},
    {'n', "no-name", NULL, GZIP, "store or restore neither"},
    {'M', "time", NULL, OURS, "store or restore the time"},
    {'m', "no-time", NULL, OURS, "do not store or restore the time"},
    {'C', "comment", "TEXT", OURS, "store a comment in the gzip header"},

    {0, NULL, NULL, OURS, "Hardware (the output never depends on it):"},
    {KEY_DEVICE, "device", "WHICH", OURS, "auto, cpu, gpu, or indices such as 0,1 (auto)"},
    {KEY_LIST_DEVICES, "list-devices", NULL, OURS, "show the OpenCL devices and their indices"},
    {KEY_DEVICE_TIMEOUT, "device-timeout", "SECS", OURS, "give up on a silent device (60)"},
    {'p', "processes", "N", OURS, "use N worker threads (one a core)"},
    {KEY_MEMORY, "memory", "SIZE", OURS, "cap the buffers, as in 512M or 2G"},

    {0, NULL, NULL, OURS, "Messages:"},
    {'q', "quiet", NULL, GZIP, "print no warnings and no progress"},
    {'q', "silent", NULL, GZIP, NULL},
    {'v', "verbose", NULL, GZIP, "name each file and its ratio"},
    {KEY_PROGRESS, "progress", NULL, OURS, "show progress at once, and even if redirected"},
    {KEY_STATS, "stats", NULL, OURS, "say which engine worked and where the time went"},
    {'h', "help", NULL, GZIP, "show this help"},
    {'V', "version", NULL, GZIP, "show the version"},
    {'L', "license", NULL, GZIP, "show the license"},
};

enum { ROW_COUNT = sizeof rows / sizeof *rows, HELP_COLUMN = 29 };

static bool has_letter(const struct row *row)
{
    return row->word && row->key < KEY_BGZF;
}

const char *option_table_letters(void)
{
    static char letters[16 + 2 * ROW_COUNT];
    char *end = stpcpy(letters, "-0123456789");

    for (const struct row *row = rows; row < rows + ROW_COUNT; row++) {
        if (has_letter(row)) {
            *end++ = (char)row->key;
            if (row->argument)
                *end++ = ':';
        }
    }
    *end = '\0';
    return letters;
}

static bool abbreviates_one_gzip_option(const char *word)
{
    if (!word || strncmp(word, "--", 2) != 0)
        return false;
    word += 2;
    size_t length = strcspn(word, "=");
    size_t matches = 0;
    for (const struct row *row = rows; row < rows + ROW_COUNT; row++)
        matches += row->origin == GZIP && strncmp(row->word, word, length) == 0;
    return matches == 1;
}

const struct option *option_table_words(const char *word)
{
    static struct option words[ROW_COUNT + 1];
    bool gzip_only = abbreviates_one_gzip_option(word);
    struct option *end = words;

    for (const struct row *row = rows; row < rows + ROW_COUNT; row++) {
        if (row->word && (row->origin == GZIP || !gzip_only)) {
            int argument = row->argument ? required_argument : no_argument;
            *end++ = (struct option){row->word, argument, NULL, row->key};
        }
    }
    *end = (struct option){0};
    return words;
}

void option_table_print_help(const char *program)
{
    printf("Usage: %s [OPTION]... [FILE]...\n"
           "Compress or decompress each FILE in place, as gzip does, on a GPU or all cores.\n"
           "With no FILE, or when FILE is -, filter standard input to standard output.\n",
           program);
    for (const struct row *row = rows; row < rows + ROW_COUNT; row++) {
        if (!row->word) {
            printf("\n%s\n", row->help);
        } else if (row->help) {
            int column = has_letter(row) ? printf("  -%c, ", row->key) : printf("      ");
            column += printf("--%s", row->word);
            if (row->argument)
                column += printf("=%s", row->argument);
            printf("%*s%s\n", HELP_COLUMN - column, "", row->help);
        }
    }
    printf("\nThe exit status is 0 for success, 1 after an error and 2 after a warning.\n");
}

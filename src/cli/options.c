/*
 * The program's name, $GZIP and the command line are applied in that order. Then combinations that
 * make no sense are refused, before any file is touched.
 */
#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/alloc.h"
#include "cli/ending.h"
#include "cli/message.h"
#include "cli/option_table.h"

enum {
    DEFAULT_LEVEL = 6,
    MIN_BLOCK_KIB = 32,
    MAX_BLOCK_KIB = 1 << 20,
    MIN_MEMORY_BYTES = 16 << 20,
    MAX_TIMEOUT_SECONDS = 86400,
    MAX_COMMENT_BYTES = 65535,
};

void strings_append(struct strings *strings, char *item)
{
    if ((strings->count & (strings->count - 1)) == 0) /* full at each power of two */
        strings->items = alloc_array(strings->items, 2 * strings->count, sizeof(char *));
    strings->items[strings->count++] = item;
}

static _Noreturn void refuse_value(const char *option, const char *text, const char *wanted)
{
    message_error("%s needs %s, not '%s'", option, wanted, text);
    ending_exit();
}

/* Reads the digits at the start of the text, and returns the rest; NULL if there is no number. */
static const char *read_digits(const char *text, uint64_t *value)
{
    char *rest = NULL;

    errno = 0;
    *value = strtoull(text, &rest, 10);
    return isdigit((unsigned char)*text) && errno == 0 ? rest : NULL;
}

static uint64_t parse_count(const char *option, const char *text, unsigned least, unsigned most)
{
    uint64_t value = 0;
    const char *rest = read_digits(text, &value);

    if (!rest || *rest || value < least || value > most)
        refuse_value(option, text, alloc_printf("a number from %u to %u", least, most));
    return value;
}

static uint64_t parse_bytes(const char *option, const char *text)
{
    static const char units[] = "KMGT";
    uint64_t value = 0;
    unsigned shift = 0;
    const char *rest = read_digits(text, &value);
    const char *unit = rest && *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;

    if (unit) {
        shift = 10 * (unsigned)(unit - units + 1);
        rest += strcasecmp(rest + 1, "iB") == 0 ? 2 : 1;
    }
    if (!rest || (*rest && strcasecmp(rest, "B") != 0) || value > UINT64_MAX >> shift)
        refuse_value(option, text, "a whole number of bytes, or of K, M, G or T");
    return value << shift;
}

static uint64_t parse_timeout_ms(const char *text)
{
    char *rest = NULL;
    double seconds = strtod(text, &rest);

    if (*rest || !(seconds >= 0.001 && seconds <= MAX_TIMEOUT_SECONDS))
        refuse_value("--device-timeout", text, "a number of seconds from 0.001 to 86400");
    return (uint64_t)(seconds * 1000);
}

static void ask_for(struct options *options, enum action action)
{
    if (options->action < action)
        options->action = action;
}

static void choose_format(struct options *options, clzip_format format, bool zip)
{
    options->format = format;
    options->zip = zip;
}

static void apply_switch(struct options *options, int key)
{
    switch (key) {
        /* clang-format off */
    case 'd': ask_for(options, ACTION_DECOMPRESS); break;
    case 't': ask_for(options, ACTION_TEST); break;
    case 'l': ask_for(options, ACTION_LIST); break;
    case KEY_LIST_DEVICES: ask_for(options, ACTION_LIST_DEVICES); break;
    case 'c': options->to_stdout = true; options->output = NULL; break;
    case 'k': options->keep = true; break;
    case 'f': options->force = true; break;
    case 'r': options->recursive = true; break;
    case KEY_NULL: options->null_separated = true; break;
    case KEY_SYNCHRONOUS: options->sync = CHOICE_YES; break;
    case KEY_NO_SYNC: options->sync = CHOICE_NO; break;
    case KEY_VERIFY: options->verify = CHOICE_YES; break;
    case KEY_NO_VERIFY: options->verify = CHOICE_NO; break;
    case 'i': options->independent = true; break;
    case 'R': options->rsyncable = true; break;
    case 'z': choose_format(options, CLZIP_FORMAT_ZLIB, false); break;
    case KEY_RAW: choose_format(options, CLZIP_FORMAT_RAW, false); break;
    case KEY_BGZF: choose_format(options, CLZIP_FORMAT_BGZF, false); break;
    case KEY_INDEX: choose_format(options, CLZIP_FORMAT_BGZF, false); options->index = true; break;
    case 'K': choose_format(options, CLZIP_FORMAT_GZIP, true); break;
    case 'N': options->name = options->time = CHOICE_YES; break;
    case 'n': options->name = options->time = CHOICE_NO; break;
    case 'M': options->time = CHOICE_YES; break;
    case 'm': options->time = CHOICE_NO; break;
    case 'q': options->quiet = true; options->verbose = false; break;
    case 'v': options->verbose = true; options->quiet = false; break;
    case KEY_PROGRESS: options->progress = true; break;
    case KEY_STATS: options->stats = true; break;
    /* clang-format on */
    case 'h':
        option_table_print_help(options->program);
        ending_exit();
    case 'V':
    case 'L':
        printf("clzip %s\n", clzip_version());
        if (key == 'L')
            puts("Free software under the MIT license, without any warranty.");
        ending_exit();
    default: /* getopt has said what is wrong */
        message_error("try '%s --help' for the options", options->program);
        ending_exit();
    }
}

static void apply_value(struct options *options, int key, char *value)
{
    switch (key) {
    case KEY_OPERAND:
        strings_append(&options->paths, value);
        break;
    case 'x':
        strings_append(&options->excludes, value);
        break;
    case 'o':
        if (!*value)
            refuse_value("-o", value, "a file name");
        options->saw_output = true;
        options->to_stdout = strcmp(value, "-") == 0;
        options->output = options->to_stdout ? NULL : value;
        break;
    case 'S':
        if (!*value || strchr(value, '/'))
            refuse_value("-S", value, "a suffix that is not empty and has no slash");
        options->suffix = value;
        break;
    case KEY_FILES_FROM:
        if (options->files_from)
            ending_fail("--files-from can be given only once");
        options->files_from = value;
        break;
    case 'C':
        if (strlen(value) > MAX_COMMENT_BYTES)
            ending_fail("a comment must be shorter than 64 KiB");
        options->comment = value;
        break;
    case 'b':
        options->block_bytes = parse_count("-b", value, MIN_BLOCK_KIB, MAX_BLOCK_KIB) << 10;
        break;
    case 'p':
        options->threads = (unsigned)parse_count("-p", value, 1, CLZIP_MAX_THREADS);
        break;
    case KEY_MEMORY:
        options->memory_bytes = parse_bytes("--memory", value);
        if (options->memory_bytes < MIN_MEMORY_BYTES)
            refuse_value("--memory", value, "at least 16M");
        break;
    case KEY_DEVICE:
        options->device = value;
        break;
    case KEY_DEVICE_TIMEOUT:
        options->device_timeout_ms = parse_timeout_ms(value);
        break;
    case KEY_OFFSET:
        options->range = true;
        options->range_offset = parse_bytes("--offset", value);
        break;
    default:
        options->range = true;
        options->range_size = parse_bytes("--size", value);
        break;
    }
}

/* Digits side by side in one word make one level: -11 is eleven, and -1 -1 is one. */
static void apply_words(struct options *options, int count, char **words)
{
    const char *letters = option_table_letters();
    int digit_word = 0; /* where the last option stood, if it was a digit */

    optind = 0;
    for (int word = 1;; word = optind) {
        optarg = NULL;
        int key = getopt_long(count, words, letters, option_table_words(words[word]), NULL);
        if (key == -1)
            break;
        bool is_digit = key >= '0' && key <= '9';
        if (is_digit)
            options->level = (word == digit_word ? 10 * options->level : 0) + (unsigned)(key - '0');
        else if (optarg && key != '?')
            apply_value(options, key, optarg);
        else
            apply_switch(options, key);
        if (options->level > CLZIP_MAX_LEVEL)
            refuse_value("the level", words[word], "to be from -0 to -12");
        digit_word = is_digit ? word : 0;
    }
    while (optind < count)
        strings_append(&options->paths, words[optind++]);
}

static bool is_safe_in_environment(const char *word)
{
    static const char *const safe[] = {"--fast", "--best", "--no-name", "--rsyncable",
                                       "--synchronous"};

    for (size_t i = 0; i < sizeof safe / sizeof *safe; i++)
        if (strcmp(word, safe[i]) == 0)
            return true;
    return word[0] == '-' && word[1] && word[1 + strspn(word + 1, "0123456789n")] == '\0';
}

/* As in `GZIP=-9 tar czf`. Words that could change which files are touched are passed over. */
static void apply_environment(struct options *options, char *program)
{
    const char *variable = getenv("GZIP");
    if (!variable)
        return;

    char *text = alloc_printf("%s", variable);
    char *rest = text;
    for (char *word = strsep(&rest, " \t"); word; word = strsep(&rest, " \t"))
        if (is_safe_in_environment(word))
            apply_words(options, 2, (char *[]){program, word, NULL});
    free(text);
}

static void apply_program_name(struct options *options)
{
    const char *name = options->program;

    options->to_stdout = strcmp(name, "zcat") == 0 || strcmp(name, "gzcat") == 0;
    if (options->to_stdout || strncmp(name, "un", 2) == 0 || strncmp(name, "gun", 3) == 0)
        options->action = ACTION_DECOMPRESS;
}

bool options_has_stdin(const struct options *options)
{
    for (size_t i = 0; i < options->paths.count; i++)
        if (strcmp(options->paths.items[i], "-") == 0)
            return true;
    return false;
}

static const char *find_conflict(const struct options *options)
{
    bool compress = options->action == ACTION_COMPRESS;
    bool many_into_one = !options_in_place(options) && options_many_inputs(options);
    bool one_stream_only =
        options->format == CLZIP_FORMAT_ZLIB || options->format == CLZIP_FORMAT_RAW;

    if (options->null_separated && !options->files_from)
        return "--null needs --files-from";
    if (options->excludes.count > 0 && !options_archive(options))
        return "-x needs --zip with -o";
    if (options->output && options->action > ACTION_DECOMPRESS)
        return "-o cannot be used with -t or -l, which write no data";
    if (options->range && options->action != ACTION_DECOMPRESS)
        return "--offset and --size cannot be used with -t or -l";
    if (options->index && (!compress || options->format != CLZIP_FORMAT_BGZF))
        return "--index works only while compressing to BGZF";
    if (options->range && options_has_stdin(options))
        return "--offset and --size need a named file, with its .gzi index beside it";
    if (options->index &&
        (options->to_stdout || many_into_one || (options_has_stdin(options) && !options->output)))
        return "--index needs an output file for each input; name it with -o, and leave out -c";
    if (compress && one_stream_only && many_into_one)
        return "several files cannot share one zlib or raw output, as readers stop after the first";
    if (compress && options->comment && (options->format != CLZIP_FORMAT_GZIP || options->zip))
        return "-C works only with the gzip format";
    return NULL;
}

static const char *default_suffix(const struct options *options)
{
    if (options->zip)
        return ".zip";
    if (options->format == CLZIP_FORMAT_ZLIB)
        return ".zz";
    return options->format == CLZIP_FORMAT_RAW ? ".deflate" : ".gz";
}

void options_parse(struct options *options, int argc, char **argv)
{
    char *program = argc > 0 && *argv[0] ? basename(argv[0]) : "clzip";

    *options = (struct options){
        .program = program,
        .level = DEFAULT_LEVEL,
        .range_size = UINT64_MAX,
    };
    message_configure(program, false);
    apply_program_name(options);
    apply_environment(options, program);
    if (argc > 0) {
        argv[0] = program; /* for getopt's messages */
        apply_words(options, argc, argv);
    }
    message_configure(program, options->quiet);

    if (options->range) {
        ask_for(options, ACTION_DECOMPRESS);
        options->to_stdout = !options->output;
    }
    if (!options->suffix)
        options->suffix = default_suffix(options);
    if (options->paths.count == 0 && !options->files_from)
        strings_append(&options->paths, "-");

    const char *conflict = find_conflict(options);
    if (conflict)
        ending_fail(conflict);
}

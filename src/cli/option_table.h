/* The one list of options, from which both the parser and --help are made. */
#ifndef CLZIP_CLI_OPTION_TABLE_H
#define CLZIP_CLI_OPTION_TABLE_H

#include <getopt.h>

/* An option's key is its letter, or one of these if it has none. */
enum option_key {
    KEY_OPERAND = 1, /* what getopt returns for a word that is no option */
    KEY_BGZF = 256,
    KEY_DEVICE,
    KEY_DEVICE_TIMEOUT,
    KEY_FILES_FROM,
    KEY_INDEX,
    KEY_LIST_DEVICES,
    KEY_MEMORY,
    KEY_NO_SYNC,
    KEY_NO_VERIFY,
    KEY_NULL,
    KEY_OFFSET,
    KEY_PROGRESS,
    KEY_RAW,
    KEY_SIZE,
    KEY_STATS,
    KEY_SYNCHRONOUS,
    KEY_VERIFY,
};

/* getopt's string of short options. It asks for operands in their order. */
const char *option_table_letters(void);

/*
 * getopt's long options for parsing `word`, which may be NULL. An abbreviation that gzip accepts
 * keeps its meaning, even if it also fits an option that gzip lacks. Valid until the next call.
 */
const struct option *option_table_words(const char *word);

void option_table_print_help(const char *program);

#endif

/*
 * The whole list is read before any work, so a bad list changes nothing, and a `find` that feeds
 * it never meets the outputs. Lines are as editors save them; NUL-separated names are exact.
 */
#include "cli/file_list.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/alloc.h"
#include "cli/message.h"

static void add_name(struct strings *names, const char *name)
{
    /* In a list, "-" is a file like any other. */
    strings_append(names, alloc_printf("%s%s", strcmp(name, "-") == 0 ? "./" : "", name));
}

/* Blanks at the end of a line belong to the name only if there is such a file. */
static void trim_end(char *line)
{
    size_t length = strlen(line);
    struct stat info;

    while (length > 0 && isblank((unsigned char)line[length - 1]))
        length--;
    if (line[length] != '\0' && lstat(line, &info) != 0)
        line[length] = '\0';
}

/* CR alone ends a line too. A byte order mark may start any line, since lists get joined. */
static void add_lines(struct strings *names, char *text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const size_t mark_bytes = sizeof byte_order_mark - 1;

    for (char *line = strsep(&text, "\r\n"); line; line = strsep(&text, "\r\n")) {
        if (strncmp(line, byte_order_mark, mark_bytes) == 0)
            line += mark_bytes;
        trim_end(line);
        if (*line)
            add_name(names, line);
    }
}

static bool read_names(FILE *list, const char *path, bool null_separated, struct strings *names)
{
    char *record = NULL;
    size_t capacity = 0;
    ssize_t length = 0;
    bool ok = true;

    while (ok && (length = getdelim(&record, &capacity, null_separated ? 0 : '\n', list)) > 0) {
        if (null_separated) {
            if (*record)
                add_name(names, record);
        } else if (strlen(record) == (size_t)length) {
            add_lines(names, record);
        } else {
            message_error("%s: the list has NUL bytes; add --null, or if it is UTF-16, save it as "
                          "UTF-8",
                          path);
            ok = false;
        }
    }
    if (ok && !feof(list)) {
        message_errno(path, errno);
        ok = false;
    }
    free(record);
    return ok;
}

bool file_list_read(const char *path, bool null_separated, struct strings *names)
{
    if (strcmp(path, "-") == 0)
        return read_names(stdin, "stdin", null_separated, names);

    FILE *list = fopen(path, "re");
    if (!list) {
        message_errno(path, errno);
        return false;
    }
    bool ok = read_names(list, path, null_separated, names);
    fclose(list);
    return ok;
}

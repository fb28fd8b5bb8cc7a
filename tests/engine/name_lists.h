/* Lists whose every line has a name twice. A name is an initial and a stem, and both come round. */
#ifndef CLZIP_TESTS_NAME_LISTS_H
#define CLZIP_TESTS_NAME_LISTS_H

#include <stdio.h>

#include "support.h"

enum line_form { ENTITIES, MACROS, LINKS, PAIRS };

struct name_list {
    enum line_form form;
    size_t stems, step; /* from one name's stem to the next */
    size_t per_initial; /* names */
    size_t cases;       /* 2 if each name comes again with a capital */
};

enum { NAME_BYTES = 20, LINE_BYTES = 3 * NAME_BYTES };

static inline void put_stem(size_t stem, char *name)
{
    static const char *const rhymes[] = {"a",  "e",  "i",  "o",  "an",  "er",  "in",
                                         "on", "ed", "al", "it", "ing", "ess", "ow"};
    struct rng rng = {stem};
    for (size_t left = 1 + rng_below(&rng, 3), at = 1; left; left--) {
        const char onset = "bcdfglmnprstw"[rng_below(&rng, 13)];
        at += (size_t)snprintf(name + at, NAME_BYTES - at, "%c%s", onset,
                               rhymes[rng_below(&rng, 14)]);
    }
}

static inline int put_line(enum line_form form, const char *name, char *at)
{
    switch (form) {
    case ENTITIES:
        return snprintf(at, LINE_BYTES, "[%-6s]\t{%s}\n", name, name);
    case MACROS:
        return snprintf(at, LINE_BYTES, "#define %s \"%s\"\n", name, name);
    case LINKS:
        return snprintf(at, LINE_BYTES, "<a href=\"%s\">%s</a>\n", name, name);
    default:
        return snprintf(at, LINE_BYTES, "  \"%s\": \"%s\",\n", name, name);
    }
}

static inline uint8_t *name_list_new(struct name_list list, size_t size)
{
    char *text = support_alloc(size + LINE_BYTES);
    for (size_t line = 0, at = 0; at < size; line++) {
        const size_t index = line / list.cases, turn = index / list.per_initial;
        char name[NAME_BYTES] = {(char)((line % list.cases ? 'A' : 'a') + turn % 26)};
        put_stem((index * list.step + turn) % list.stems, name);
        at += (size_t)put_line(list.form, name, text + at);
    }
    return (uint8_t *)text;
}

#endif

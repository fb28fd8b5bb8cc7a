/* Builds a file entry by entry, as a program that prints a template or a list does. */
#ifndef CLZIP_TESTS_ENTRIES_H
#define CLZIP_TESTS_ENTRIES_H

#include "support.h"

enum { ROOM = 1000 };

/* Writes one entry, of under ROOM bytes, and returns its size. */
typedef size_t write_entry(struct rng *rng, size_t index, char *at);

/* Raises `size` to the end of an entry. The caller frees the result. */
uint8_t *new_entries(size_t *size, write_entry *write);

#endif

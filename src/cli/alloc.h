/*
 * Allocation for the program's own bookkeeping. When memory runs out these say so, remove any
 * unfinished output and exit, so they never return NULL.
 */
#ifndef CLZIP_CLI_ALLOC_H
#define CLZIP_CLI_ALLOC_H

#include <stddef.h>

_Noreturn void alloc_fail(void);

/* As reallocarray. */
__attribute__((returns_nonnull)) void *alloc_array(void *old, size_t count, size_t size);

/* As asprintf. */
__attribute__((returns_nonnull, format(printf, 1, 2))) char *alloc_printf(const char *format, ...);

#endif

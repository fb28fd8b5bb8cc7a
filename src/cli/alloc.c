/* An input goes only once its output is safe, so the program can stop at any allocation. */
#include "cli/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/ending.h"

_Noreturn void alloc_fail(void)
{
    ending_fail("out of memory");
}

void *alloc_array(void *old, size_t count, size_t size)
{
    void *array = reallocarray(old, count ? count : 1, size);
    if (!array)
        alloc_fail();
    return array;
}

char *alloc_printf(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        alloc_fail();
    return text;
}

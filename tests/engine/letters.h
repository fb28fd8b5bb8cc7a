/* Letters of other scripts, for generated text. */
#ifndef CLZIP_TESTS_LETTERS_H
#define CLZIP_TESTS_LETTERS_H

#include <stddef.h>

/* Writes one from U+0800 to U+FFFF as three bytes of UTF-8 and a zero, and returns `at`. */
static inline char *put_letter(size_t letter, char *at)
{
    at[0] = (char)(0xE0 | letter >> 12);
    at[1] = (char)(0x80 | (letter >> 6 & 63));
    at[2] = (char)(0x80 | (letter & 63));
    at[3] = 0;
    return at;
}

#endif

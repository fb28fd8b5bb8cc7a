/* Runs clz_encode between guard bytes, and reads back what it wrote. */
#ifndef CLZIP_TESTS_ENCODED_H
#define CLZIP_TESTS_ENCODED_H

#include "blocks.h"
#include "craft.h"
#include "deflate/encode.h"

enum { ENDINGS = CLZ_END_FINAL + 1, MOST_BLOCKS = 2 * CLZ_MAX_PIECES };

struct encoded {
    enum clz_ending ending;
    size_t size;
    bool faithful;      /* whether it decodes to the input */
    size_t block_count; /* without the empty blocks of the ending */
    struct block blocks[MOST_BLOCKS];
};

/*
 * NULL if the encoder refused the parse, and otherwise valid until the next call. Whatever the
 * parse, the test fails if the encoder writes outside its room, or returns more than its bound, or
 * anything but strict deflate data of the input's length with this ending.
 */
const struct encoded *encode_checked(const char *what, int level, struct clz_input input,
                                     const struct clz_parse *parse, enum clz_ending ending);

/* The same for a sound craft as a final chunk. The test fails unless that decodes to its input. */
const struct encoded *encode_crafted(int level, const struct craft *craft);

#endif

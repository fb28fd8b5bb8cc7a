/* Checks a chunk's deflate data by inflating it, with a decoder that shares no code with us. */
#ifndef CLZ_VERIFY_H
#define CLZ_VERIFY_H

#include "deflate/encode.h"

/* The memory that a verifier takes, at most. */
enum { CLZ_VERIFIER_BYTES = 2 * (CLZ_WINDOW + CLZ_CHUNK_BYTES) + (64 << 10) };

struct clz_verifier;

struct clz_verifier *clz_verifier_new(void);
void clz_verifier_free(struct clz_verifier *verifier);

/* Whether `packed` gives exactly the input, within its history, and is final if it should be. */
bool clz_verify(struct clz_verifier *verifier, struct clz_input input, enum clz_ending ending,
                const uint8_t *packed, size_t packed_bytes);

#endif

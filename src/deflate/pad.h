/* Makes a dynamic block's header a few bits longer, so that its chunk ends on a byte boundary. */
#ifndef CLZ_PAD_H
#define CLZ_PAD_H

#include "deflate/header.h"

/* An empty stored block, the other way to a boundary, takes 35 bits or more. */
enum { CLZ_MOST_PAD_BITS = 31 };

/*
 * Adds `short_bits` bits, from 0 to 7, and perhaps whole bytes. Failing that, it tries to leave an
 * even number short, which empty fixed blocks can fill. Returns the bits added. The codes stay.
 */
uint32_t clz_pad_header(struct clz_header *header, uint32_t short_bits);

#endif

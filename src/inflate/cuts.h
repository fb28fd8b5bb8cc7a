/* Finds the places where decoding might start afresh. They are hints: data can look like them. */
#ifndef CLZ_INFLATE_CUTS_H
#define CLZ_INFLATE_CUTS_H

#include "inflate/source.h"

/* A sign is recognised by at most this many bytes. */
enum { CLZ_CUT_SIGN_BYTES = 10 };

struct clz_cut {
    uint64_t offset;
    bool at_header; /* before a gzip header; otherwise after two empty stored blocks */
};

/*
 * Looks for a restart marker, and with `headers` for a gzip header too, that starts from *scan on
 * and before `horizon`. Moves *scan past the places that were examined.
 */
bool clz_find_cut(const struct clz_source *source, bool headers, uint64_t *scan, uint64_t horizon,
                  struct clz_cut *cut);

#endif

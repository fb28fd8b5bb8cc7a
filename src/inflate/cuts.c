/* One thread scans all the input, so a loop that compilers vectorise rules out most of it. */
#include "inflate/cuts.h"

#include <sys/param.h>

enum { STRIDE = 256, GZIP_LAST_SYSTEM = 13, GZIP_UNKNOWN_SYSTEM = 255 };

/* From the first block's length on: the bits before that may share a byte with other data. */
static const uint8_t marker[] = {0, 0, 0xff, 0xff, 0, 0, 0, 0xff, 0xff};

static bool has_pair(const uint8_t *bytes, uint8_t first, uint8_t second)
{
    uint8_t found = 0;
    for (size_t i = 0; i < STRIDE; i++)
        found |= (bytes[i] == first) & (bytes[i + 1] == second);
    return found;
}

/* Stricter than the format, which makes a chance match rarer than once in 100 GB. */
static bool is_header(const uint8_t *bytes)
{
    return memcmp(bytes, "\x1f\x8b\x08", 3) == 0 && bytes[3] < 32 && bytes[8] <= 4 &&
           (bytes[9] <= GZIP_LAST_SYSTEM || bytes[9] == GZIP_UNKNOWN_SYSTEM);
}

/* The first of `places` where a sign starts, or `places`. Each has a whole sign's bytes. */
static size_t search(const uint8_t *bytes, size_t places, bool headers)
{
    size_t at = 0;
    while (at < places) {
        if (places - at >= STRIDE && !has_pair(bytes + at + 3, 0xff, 0) &&
            !(headers && has_pair(bytes + at, 0x1f, 0x8b))) {
            at += STRIDE;
            continue;
        }
        for (const size_t end = MIN(at + STRIDE, places); at < end; at++)
            if (memcmp(bytes + at, marker, sizeof marker) == 0 ||
                (headers && is_header(bytes + at)))
                return at;
    }
    return places;
}

bool clz_find_cut(const struct clz_source *source, bool headers, uint64_t *scan, uint64_t horizon,
                  struct clz_cut *cut)
{
    while (*scan < horizon && *scan + CLZ_CUT_SIGN_BYTES <= source->loaded) {
        uint8_t seam[CLZ_CUT_SIGN_BYTES];
        size_t bytes;
        const uint8_t *view = clz_source_view(source, *scan, source->loaded, &bytes);
        if (bytes < sizeof seam) { /* the ring wraps */
            clz_source_copy(source, *scan, *scan + sizeof seam, seam);
            view = seam;
            bytes = sizeof seam;
        }
        const size_t places = (size_t)MIN(bytes - sizeof seam + 1, horizon - *scan);
        const size_t at = search(view, places, headers);
        *scan += at;
        if (at < places) {
            cut->at_header = view[at] != marker[0];
            cut->offset = *scan + (cut->at_header ? 0 : sizeof marker);
            *scan += cut->at_header ? 1 : sizeof marker;
            return true;
        }
    }
    return false;
}

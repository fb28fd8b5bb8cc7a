/* What the plain and the tuned cheapest path share. */
#ifndef CLZ_PATH_H
#define CLZ_PATH_H

#include "lz77/engine.h"

/* A block's prices, as parts of offers. */
struct clz_offers {
    uint32_t symbol[CLZ_SYMBOLS];
    uint32_t length[CLZ_MAX_MATCH + 1]; /* with the length */
};

static inline uint32_t clz_segment_bytes(const struct clz_lz77 *engine)
{
    return CLZ_SEGMENT / engine->scale;
}

static inline uint32_t clz_path_bytes(const struct clz_lz77 *engine, uint32_t start)
{
    return clz_min(clz_path_span(engine->plan, engine->scale), engine->length - start);
}

/* Fills `choices` for the segment at `start`. If `full`, every length of a match is tried. */
void clz_path_segment_tuned(struct clz_lz77 *engine, const struct clz_offers *offers,
                            uint32_t start, bool full);

#endif

/* The C engine: the twin of the kernels in cl/, with the same blocks and tokens. */
#ifndef CLZ_LZ77_H
#define CLZ_LZ77_H

#include <stdbool.h>
#include <stddef.h>

#include "lz77/parse.h"

/* Working memory for one thread. */
struct clz_lz77;

struct clz_lz77 *clz_lz77_new(void);
void clz_lz77_free(struct clz_lz77 *engine);

/* The most memory that an engine touches at this level. */
size_t clz_lz77_bytes(int level);

/*
 * Parses a chunk at level 0 to 12. The result is valid until the engine's next call.
 * Level 0 and an empty chunk give no blocks. Returns false if memory ran out.
 */
bool clz_lz77_parse(struct clz_lz77 *engine, int level, struct clz_input input,
                    struct clz_parse *parse);

/* Whether two engines agree on every block and token. */
bool clz_parse_equal(const struct clz_parse *a, const struct clz_parse *b);

#endif

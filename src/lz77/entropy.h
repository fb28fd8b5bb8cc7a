/* clz_n_log_n from a table, for the host's estimates of blocks. */
#ifndef CLZ_ENTROPY_H
#define CLZ_ENTROPY_H

#include "cl/rules.h"
#include "lz77/machine.h"

/* Most counts are small, and their n log n fits 32 bits. */
enum { CLZ_TABULATED = 2048 };

struct clz_entropy {
    uint32_t small_n_log_n[CLZ_TABULATED];
};

/* The first call, from any thread, fills the table. */
const struct clz_entropy *clz_entropy(void);

CLZ_INLINE uint64_t clz_quick_n_log_n(const struct clz_entropy *table, uint32_t n)
{
    return n < CLZ_TABULATED ? table->small_n_log_n[n] : clz_n_log_n(n);
}

#endif

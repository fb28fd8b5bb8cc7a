#include "lz77/entropy.h"

#include <pthread.h>

static struct clz_entropy table;
static pthread_once_t tabulate_once = PTHREAD_ONCE_INIT;

static void tabulate(void)
{
    for (uint32_t n = 0; n < CLZ_TABULATED; n++)
        table.small_n_log_n[n] = (uint32_t)clz_n_log_n(n);
}

const struct clz_entropy *clz_entropy(void)
{
    pthread_once(&tabulate_once, tabulate);
    return &table;
}

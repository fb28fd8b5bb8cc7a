#include "deflate/fields.h"

#include <pthread.h>

#include "cl/rules.h"

static struct clz_fields fields;

static void tabulate(void)
{
    for (uint16_t literal = 0; literal < CLZ_MATCH; literal++)
        fields.first[literal] = fields.second[literal] = (struct clz_field){literal, 1};
    for (uint16_t length = CLZ_MIN_MATCH; length <= CLZ_MAX_MATCH; length++)
        fields.first[CLZ_MATCH + length - CLZ_MIN_MATCH] =
            (struct clz_field){(uint16_t)clz_length_symbol(length), length};
    for (uint32_t symbol = 0; symbol < CLZ_DISTANCE_SYMBOLS; symbol++)
        fields.second[CLZ_MATCH + symbol].symbol = (uint16_t)(CLZ_FIRST_DISTANCE + symbol);
    fields.second[CLZ_ALONE].symbol = CLZ_NO_SYMBOL;
}

const struct clz_fields *clz_fields(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, tabulate);
    return &fields;
}

void clz_add_tokens(struct clz_block *block, const uint32_t *tokens, uint32_t count)
{
    const struct clz_fields *table = clz_fields();
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct clz_field first = table->first[clz_first_field(tokens[i])];
        const struct clz_field second = table->second[clz_second_field(tokens[i])];
        block->count[first.symbol]++;
        block->count[second.symbol]++;
        bytes += first.bytes + second.bytes;
    }
    block->count[CLZ_NO_SYMBOL] = 0;
    block->bytes += bytes;
    block->tokens += count;
}

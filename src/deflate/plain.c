/*
 * A parse that has once taken matches makes literals dear, and so keeps taking them. Where bytes
 * are skewed but independent, as counts and masks are, literals alone may be up to 6% smaller.
 */
#include "deflate/plain.h"

#include "lz77/entropy.h"

/* A sample's entropy is a little low, so it errs towards a full count. */
static bool may_be_smaller(const uint8_t *data, uint32_t bytes, uint32_t bits)
{
    uint32_t count[CLZ_MATCH] = {0};
    for (uint32_t sample = 0; sample < CLZ_KIND_SAMPLES; sample++)
        count[data[clz_kind_offset(sample, bytes)]]++;
    const struct clz_entropy *table = clz_entropy();
    uint64_t entropy = clz_n_log_n(CLZ_KIND_SAMPLES);
    for (uint32_t byte = 0; byte < CLZ_MATCH; byte++)
        entropy -= clz_quick_n_log_n(table, count[byte]);
    return (entropy >> 16) * bytes < (uint64_t)bits * (CLZ_KIND_SAMPLES + CLZ_KIND_SAMPLES / 32);
}

/* Over 7.5 bits a byte, matches are too few to matter, except to a short block's header. */
static bool is_long_and_dense(uint32_t bytes, uint32_t bits)
{
    return bytes > 4 * CLZ_PIECE && 2 * bits > 15 * bytes;
}

bool clz_make_plain(const struct clz_block *block, const uint8_t *data, uint32_t bits,
                    struct clz_block *plain)
{
    if (!block->tokens || bits <= block->bytes || is_long_and_dense(block->bytes, bits) ||
        !may_be_smaller(data, block->bytes, bits))
        return false;
    *plain = (struct clz_block){.bytes = block->bytes};
    for (uint32_t i = 0; i < block->bytes; i++)
        plain->count[data[i]]++;
    return true;
}

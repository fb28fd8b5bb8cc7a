/*
 * Packing with AVX2. It works out the bits of eight tokens at a time, and joins them in pairs,
 * which nearly always fit one put. Only the puts are left to do one by one.
 */
#include "deflate/packer.h"
#include "lz77/lanes.h"

#ifdef CLZ_X86

typedef uint64_t pairs __attribute__((vector_size(sizeof(clz_lanes))));

#define EVEN(lanes) ((pairs)(lanes)&UINT32_MAX)
#define ODD(lanes) ((pairs)(lanes) >> 32)

CLZ_TUNED uint32_t clz_pack_tuned(struct clz_packer *packer, const uint32_t *tokens, uint32_t count)
{
    typedef uint32_t words __attribute__((vector_size(sizeof(clz_lanes))));
    uint64_t values[CLZ_PACK_STRIDE], sizes[CLZ_PACK_STRIDE];
    words faults = {0}, bytes = {0};
    size_t puts = 0;
    count -= count % CLZ_LANES;
    for (const uint32_t *end = tokens + count; tokens < end; tokens += CLZ_LANES) {
        __builtin_prefetch(tokens + CLZ_PACK_AHEAD);
        const words token = (words)clz_lanes_load(tokens), field = token & CLZ_FIELD_MASK;
        const words first =
            (words)_mm256_i32gather_epi32((const int *)packer->first, (__m256i)field, 4);
        const words second = (words)_mm256_i32gather_epi32(
            (const int *)packer->second, (__m256i)(token >> CLZ_FIELD_BITS & CLZ_FIELD_MASK), 4);
        const words tail = CLZ_TAIL(token, second), size = CLZ_TOKEN_SIZE(first, second);
        faults |= CLZ_FAULTS(first, second, tail);
        bytes += CLZ_TOKEN_BYTES(token, second);

        const pairs even = CLZ_TOKEN_BITS(EVEN, first, tail);
        const pairs odd = CLZ_TOKEN_BITS(ODD, first, tail);
        const pairs pair = even | odd << EVEN(size), pair_size = EVEN(size) + ODD(size);
        if (!clz_lanes_bits((clz_lanes)pair_size > CLZ_MOST_PUT)) {
            memcpy(values + puts, &pair, sizeof pair);
            memcpy(sizes + puts, &pair_size, sizeof pair_size);
            puts += CLZ_LANES / 2;
            continue;
        }
        for (int lane = 0; lane < CLZ_LANES / 2; lane++, puts += 2) {
            values[puts] = even[lane];
            values[puts + 1] = odd[lane];
            sizes[puts] = EVEN(size)[lane];
            sizes[puts + 1] = ODD(size)[lane];
        }
    }
    struct clz_bits bits = packer->bits; /* a copy that the byte stores cannot alias */
    for (size_t put = 0; put < puts; put += 4)
        for (size_t i = 0; i < 4; i++)
            clz_put_bits(&bits, values[put + i], (uint32_t)sizes[put + i]);
    packer->bits = bits;
    for (int lane = 0; lane < CLZ_LANES; lane++) {
        packer->faults |= faults[lane];
        packer->bytes += bytes[lane];
    }
    return count;
}

#endif

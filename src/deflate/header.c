#include "deflate/header.h"

#include "cl/twins.h"
#include "deflate/huffman.h"

static const uint8_t precode_order[CLZ_PRECODE_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                           11, 4,  12, 3, 13, 2, 14, 1, 15};

static void add_item(struct clz_header *header, uint32_t symbol, uint32_t repeat)
{
    header->item[header->items++] = (uint16_t)(symbol | repeat << 8);
}

void clz_add_run(struct clz_header *header, uint32_t length, uint32_t run)
{
    if (length) {
        add_item(header, length, 0);
        run--;
    }
    while (run >= 3) {
        uint32_t taken = clz_min(run, length ? CLZ_MOST_REPEATS : CLZ_MOST_ZEROS);
        if (run > taken && run - taken < 3)
            taken = run - 3;
        const uint32_t zeros = taken < 11 ? CLZ_FEW_ZEROS : CLZ_MANY_ZEROS;
        const uint32_t item = length ? CLZ_REPEAT_LAST : zeros;
        add_item(header, item, taken - clz_least_run(item));
        run -= taken;
    }
    while (run--)
        add_item(header, length, 0);
}

void clz_count_items(const struct clz_header *header, uint32_t *count)
{
    memset(count, 0, CLZ_PRECODE_SYMBOLS * sizeof *count);
    for (uint32_t i = 0; i < header->items; i++)
        count[header->item[i] & 255]++;
}

uint32_t clz_finish_header(struct clz_header *header)
{
    uint32_t count[CLZ_PRECODE_SYMBOLS];
    clz_count_items(header, count);
    clz_huffman_lengths(count, CLZ_PRECODE_SYMBOLS, 7, header->precode_length);
    header->precodes = CLZ_PRECODE_SYMBOLS;
    while (header->precodes > 4 && !header->precode_length[precode_order[header->precodes - 1]])
        header->precodes--;

    uint32_t bits = 3 + 5 + 5 + 4 + 3 * header->precodes;
    for (uint32_t symbol = 0; symbol < CLZ_PRECODE_SYMBOLS; symbol++)
        bits += count[symbol] * (header->precode_length[symbol] + clz_repeat_bits(symbol));
    return bits;
}

uint32_t clz_describe(const uint8_t *length, struct clz_header *header)
{
    header->litlens = CLZ_LITLEN_SYMBOLS;
    while (!length[header->litlens - 1])
        header->litlens--;
    header->distances = CLZ_DISTANCE_SYMBOLS;
    while (!length[CLZ_FIRST_DISTANCE + header->distances - 1])
        header->distances--;

    uint8_t lengths[CLZ_SYMBOLS];
    const uint32_t size = header->litlens + header->distances;
    memcpy(lengths, length, header->litlens);
    memcpy(lengths + header->litlens, length + CLZ_FIRST_DISTANCE, header->distances);
    header->items = 0;
    for (uint32_t start = 0, end = 0; start < size; start = end) {
        while (end < size && lengths[end] == lengths[start])
            end++;
        clz_add_run(header, lengths[start], end - start);
    }
    return clz_finish_header(header);
}

void clz_put_lengths(struct clz_bits *bits, const struct clz_header *header)
{
    clz_put_bits(bits, (header->litlens - 257) | (header->distances - 1) << 5, 10);
    clz_put_bits(bits, header->precodes - 4, 4);
    for (uint32_t i = 0; i < header->precodes; i++)
        clz_put_bits(bits, header->precode_length[precode_order[i]], 3);
    uint16_t precode[CLZ_PRECODE_SYMBOLS];
    clz_huffman_codes(header->precode_length, CLZ_PRECODE_SYMBOLS, precode);
    for (uint32_t i = 0; i < header->items; i++) {
        const uint32_t symbol = header->item[i] & 255, length = header->precode_length[symbol];
        clz_put_bits(bits, precode[symbol] | (uint32_t)(header->item[i] >> 8) << length,
                     length + clz_repeat_bits(symbol));
    }
}

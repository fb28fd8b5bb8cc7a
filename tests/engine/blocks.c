/* Codes are decoded a bit at a time, which is slow but leaves little room for a mistake. */
#include "blocks.h"

#include <string.h>

const uint8_t precode_order[PRECODE_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                11, 4,  12, 3, 13, 2, 14, 1, 15};

static const uint16_t length_base[] = {3,  4,  5,  6,   7,   8,   9,   10,  11, 13,
                                       15, 17, 19, 23,  27,  31,  35,  43,  51, 59,
                                       67, 83, 99, 115, 131, 163, 195, 227, 258};
static const uint16_t distance_base[] = {
    1,   2,   3,   4,   5,   7,    9,    13,   17,   25,   33,   49,   65,    97,    129,
    193, 257, 385, 513, 769, 1025, 1537, 2049, 3073, 4097, 6145, 8193, 12289, 16385, 24577};

unsigned symbol_extra_bits(unsigned symbol)
{
    if (symbol >= CLZ_FIRST_DISTANCE + 4)
        return (symbol - CLZ_FIRST_DISTANCE - 2) / 2;
    return symbol >= 265 && symbol <= 284 ? 1 + (symbol - 265) / 4 : 0;
}

unsigned symbol_base(unsigned symbol)
{
    return symbol >= CLZ_FIRST_DISTANCE ? distance_base[symbol - CLZ_FIRST_DISTANCE]
                                        : length_base[symbol - 257];
}

unsigned fixed_length(unsigned symbol)
{
    if (symbol >= CLZ_FIRST_DISTANCE)
        return 5;
    if (symbol >= 144 && symbol <= 279)
        return symbol <= 255 ? 9 : 7;
    return 8;
}

static void require(const struct reader *reader, bool holds, const char *fault)
{
    if (!holds)
        support_fail("%s: %s, at bit %zu", reader->what, fault, reader->bit);
}

static unsigned read_bits(struct reader *reader, unsigned count)
{
    unsigned value = 0;
    require(reader, reader->bit + count <= 8 * reader->in_size, "the data ends within a block");
    for (unsigned i = 0; i < count; i++, reader->bit++)
        value |= (reader->in[reader->bit / 8] >> reader->bit % 8 & 1U) << i;
    return value;
}

/* The codes of each length are consecutive numbers from `first`, and name `sorted` from `place`. */
struct code {
    unsigned first[LONGEST_CODE + 2], place[LONGEST_CODE + 2];
    uint16_t sorted[CLZ_FIRST_DISTANCE];
};

/* A complete code has two symbols or more, as no length is below 1. */
static void build_code(const struct reader *reader, const uint8_t *length, unsigned symbols,
                       struct code *code, const char *fault)
{
    unsigned next = 0, used = 0;
    for (unsigned bits = 1; bits <= LONGEST_CODE; bits++) {
        next *= 2;
        code->first[bits] = next;
        code->place[bits] = used;
        for (unsigned symbol = 0; symbol < symbols; symbol++)
            if (length[symbol] == bits)
                code->sorted[used++] = (uint16_t)symbol;
        next += used - code->place[bits];
    }
    code->place[LONGEST_CODE + 1] = used;
    require(reader, next == 1U << LONGEST_CODE, fault);
}

static unsigned read_symbol(struct reader *reader, const struct code *code)
{
    for (unsigned bits = 1, word = 0;; bits++) {
        word = 2 * word + read_bits(reader, 1);
        const unsigned place = code->place[bits] + word - code->first[bits];
        if (place < code->place[bits + 1])
            return code->sorted[place];
    }
}

static void read_lengths(struct reader *reader, struct block *block)
{
    const unsigned litlens = 257 + read_bits(reader, 5), distances = 1 + read_bits(reader, 5);
    const unsigned precodes = 4 + read_bits(reader, 4);
    require(reader, litlens <= 286, "more than 286 literal and length codes");
    require(reader, distances <= 30, "more than 30 distance codes");
    for (unsigned i = 0; i < precodes; i++)
        block->precode_length[precode_order[i]] = (uint8_t)read_bits(reader, 3);
    struct code precode;
    build_code(reader, block->precode_length, PRECODE_SYMBOLS, &precode, "an incomplete precode");

    uint8_t lengths[CLZ_SYMBOLS];
    for (unsigned at = 0; at < litlens + distances;) {
        const unsigned symbol = read_symbol(reader, &precode);
        unsigned run = 1, length = symbol < 16 ? symbol : 0;
        block->precode_count[symbol]++;
        if (symbol == 16) {
            require(reader, at > 0, "a repeat of no length");
            length = lengths[at - 1];
            run = 3 + read_bits(reader, 2);
        } else if (symbol > 16) {
            run = symbol == 17 ? 3 + read_bits(reader, 3) : 11 + read_bits(reader, 7);
        }
        require(reader, at + run <= litlens + distances, "a repeat past the last length");
        memset(lengths + at, (int)length, run);
        at += run;
    }
    memcpy(block->length, lengths, litlens);
    memcpy(block->length + CLZ_FIRST_DISTANCE, lengths + litlens, distances);
}

static void put_byte(struct reader *reader, unsigned byte)
{
    require(reader, reader->out_size < reader->out_capacity, "more data than the input had");
    reader->out[reader->out_size++] = (uint8_t)byte;
}

static void read_symbols(struct reader *reader, struct block *block)
{
    struct code litlens, distances;
    build_code(reader, block->length, CLZ_FIRST_DISTANCE, &litlens, "an incomplete literal code");
    build_code(reader, block->length + CLZ_FIRST_DISTANCE, CLZ_SYMBOLS - CLZ_FIRST_DISTANCE,
               &distances, "an incomplete distance code");
    while (!block->count[CLZ_END_OF_BLOCK]) {
        unsigned symbol = read_symbol(reader, &litlens);
        block->count[symbol]++;
        if (symbol < CLZ_END_OF_BLOCK)
            put_byte(reader, symbol);
        if (symbol <= CLZ_END_OF_BLOCK)
            continue;
        require(reader, symbol <= 285, "a length symbol that does not exist");
        unsigned length = symbol_base(symbol) + read_bits(reader, symbol_extra_bits(symbol));
        require(reader, length < 258 || symbol == 285, "length 258 under symbol 284");
        symbol = CLZ_FIRST_DISTANCE + read_symbol(reader, &distances);
        require(reader, symbol < CLZ_FIRST_DISTANCE + 30, "a distance symbol that does not exist");
        block->count[symbol]++;
        const size_t distance = symbol_base(symbol) + read_bits(reader, symbol_extra_bits(symbol));
        require(reader, distance <= reader->out_size, "a match from before the history");
        for (; length; length--)
            put_byte(reader, reader->out[reader->out_size - distance]);
    }
}

static void read_stored(struct reader *reader)
{
    require(reader, !read_bits(reader, -reader->bit % 8), "padding that is not zero");
    const unsigned size = read_bits(reader, 16);
    require(reader, size + read_bits(reader, 16) == MOST_STORED, "a wrong stored length");
    require(reader, size <= reader->in_size - reader->bit / 8, "the data ends within a block");
    require(reader, size <= reader->out_capacity - reader->out_size,
            "more data than the input had");
    memcpy(reader->out + reader->out_size, reader->in + reader->bit / 8, size);
    reader->out_size += size;
    reader->bit += 8 * size;
}

void read_block(struct reader *reader, struct block *block)
{
    const size_t out_before = reader->out_size;
    *block = (struct block){.first_bit = reader->bit};
    block->final = read_bits(reader, 1);
    block->type = read_bits(reader, 2);
    require(reader, block->type < BLOCK_TYPES, "the reserved block type");
    if (block->type == DYNAMIC)
        read_lengths(reader, block);
    for (unsigned symbol = 0; block->type == FIXED && symbol < CLZ_SYMBOLS; symbol++)
        block->length[symbol] = (uint8_t)fixed_length(symbol);
    if (block->type == STORED)
        read_stored(reader);
    else
        read_symbols(reader, block);
    block->bits = reader->bit - block->first_bit;
    block->bytes = reader->out_size - out_before;
}

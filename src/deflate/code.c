#include "deflate/code.h"

#include "cl/rules.h"
#include "deflate/huffman.h"

static const uint8_t precode_order[CLZ_PRECODE_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                           11, 4,  12, 3, 13, 2, 14, 1, 15};
static const uint8_t repeat_bits[CLZ_PRECODE_SYMBOLS] = {
    [CLZ_REPEAT_LAST] = 2, [CLZ_FEW_ZEROS] = 3, [CLZ_MANY_ZEROS] = 7};

static uint32_t body_bits(const uint32_t *count, const uint8_t *length)
{
    uint32_t bits = length[CLZ_END_OF_BLOCK];
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        bits += count[symbol] * length[symbol];
    for (uint32_t symbol = CLZ_END_OF_BLOCK + 1; symbol < CLZ_SYMBOLS; symbol++)
        bits += count[symbol] * clz_extra_bits(symbol);
    return bits;
}

static void make_fixed(const uint32_t *count, struct clz_code *code)
{
    code->fixed = true;
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        code->length[symbol] = (uint8_t)clz_fixed_length(symbol);
    code->bits = 3 + body_bits(count, code->length);
}

static void add_item(struct clz_code *code, uint32_t symbol, uint32_t repeat)
{
    code->item[code->items++] = (uint16_t)(symbol | repeat << 8);
}

/* Describes a run of one length, with repeat codes wherever they fit. */
static void add_run(struct clz_code *code, uint32_t length, uint32_t run)
{
    if (length) {
        add_item(code, length, 0);
        run--;
    }
    while (run >= 3) {
        uint32_t taken = clz_min(run, length ? 6 : 138);
        if (run > taken && run - taken < 3)
            taken = run - 3;
        if (length)
            add_item(code, CLZ_REPEAT_LAST, taken - 3);
        else
            add_item(code, taken < 11 ? CLZ_FEW_ZEROS : CLZ_MANY_ZEROS,
                     taken - (taken < 11 ? 3 : 11));
        run -= taken;
    }
    while (run--)
        add_item(code, length, 0);
}

/* Works out the header that describes code->length, and returns its size in bits. */
static uint32_t describe(struct clz_code *code)
{
    code->litlens = CLZ_LITLEN_SYMBOLS;
    while (!code->length[code->litlens - 1])
        code->litlens--;
    code->distances = CLZ_DISTANCE_SYMBOLS;
    while (!code->length[CLZ_FIRST_DISTANCE + code->distances - 1])
        code->distances--;

    uint8_t lengths[CLZ_SYMBOLS];
    const uint32_t size = code->litlens + code->distances;
    memcpy(lengths, code->length, code->litlens);
    memcpy(lengths + code->litlens, code->length + CLZ_FIRST_DISTANCE, code->distances);
    code->items = 0;
    for (uint32_t start = 0, end = 0; start < size; start = end) {
        while (end < size && lengths[end] == lengths[start])
            end++;
        add_run(code, lengths[start], end - start);
    }

    uint32_t count[CLZ_PRECODE_SYMBOLS] = {0};
    for (uint32_t i = 0; i < code->items; i++)
        count[code->item[i] & 255]++;
    clz_huffman_lengths(count, CLZ_PRECODE_SYMBOLS, 7, code->precode_length);
    code->precodes = CLZ_PRECODE_SYMBOLS;
    while (code->precodes > 4 && !code->precode_length[precode_order[code->precodes - 1]])
        code->precodes--;

    uint32_t bits = 3 + 5 + 5 + 4 + 3 * code->precodes;
    for (uint32_t symbol = 0; symbol < CLZ_PRECODE_SYMBOLS; symbol++)
        bits += count[symbol] * (code->precode_length[symbol] + repeat_bits[symbol]);
    return bits;
}

/* Builds a dynamic code from `weight`, and keeps it if it does better on `count`. */
static void try_dynamic(const uint32_t *count, const uint32_t *weight, struct clz_code *best)
{
    struct clz_code code = {.fixed = false};
    clz_huffman_block_lengths(weight, code.length);
    code.bits = describe(&code) + body_bits(count, code.length);
    if (code.bits < best->bits)
        *best = code;
}

/*
 * Gives neighbours of like weight their mean, so that they get one length and the header can use
 * repeat codes. A symbol joins a run while it is within about `slack` / 4 standard deviations.
 * Long runs of unused symbols are cheap as they are.
 */
static void smooth(const uint32_t *weight, uint32_t symbols, uint32_t slack, uint32_t *smoothed)
{
    for (uint32_t start = 0, end; start < symbols; start = end) {
        uint64_t sum = weight[start];
        for (end = start + 1; sum && end < symbols; end++) {
            if (!weight[end] && (end + 3 > symbols || !(weight[end + 1] | weight[end + 2])))
                break;
            const int64_t run = end - start, gap = run * weight[end] - (int64_t)sum;
            if (16 * gap * gap > (int64_t)slack * slack * run * ((int64_t)sum + weight[end]))
                break;
            sum += weight[end];
        }
        const uint32_t run = end - start;
        if (run < 4) {
            smoothed[start] = weight[start];
            end = start + 1;
            continue;
        }
        for (uint32_t symbol = start; symbol < end; symbol++)
            smoothed[symbol] = clz_max((uint32_t)((sum + run / 2) / run), 1);
    }
}

/* Raises the rarest symbols most, so that fewer lengths are left for the header to tell apart. */
static void lift(const uint32_t *weight, uint32_t by, uint32_t *lifted)
{
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++)
        lifted[symbol] = weight[symbol] ? weight[symbol] + by : 0;
}

void clz_choose_code(const uint32_t *count, uint32_t smoothings, struct clz_code *code)
{
    static const struct {
        uint8_t slack, lift;
    } ways[] = {{8, 0}, {0, 1}, {6, 0}, {10, 0}, {0, 2}, {4, 0}, {12, 0}, {0, 3}, {8, 1}};
    uint32_t weight[CLZ_SYMBOLS];
    memcpy(weight, count, sizeof weight);
    weight[CLZ_END_OF_BLOCK] = 1;
    make_fixed(count, code);
    try_dynamic(count, weight, code);
    for (uint32_t i = 0; i < smoothings && i < sizeof ways / sizeof *ways; i++) {
        uint32_t lifted[CLZ_SYMBOLS], smoothed[CLZ_SYMBOLS];
        lift(weight, ways[i].lift, lifted);
        smooth(lifted, CLZ_LITLEN_SYMBOLS, ways[i].slack, smoothed);
        smooth(lifted + CLZ_FIRST_DISTANCE, CLZ_DISTANCE_SYMBOLS, ways[i].slack,
               smoothed + CLZ_FIRST_DISTANCE);
        try_dynamic(count, smoothed, code);
    }
}

void clz_put_header(struct clz_bits *bits, const struct clz_code *code, bool final)
{
    clz_put_bits(bits, (code->fixed ? 2U : 4U) | final, 3);
    if (code->fixed)
        return;
    clz_put_bits(bits, (code->litlens - 257) | (code->distances - 1) << 5, 10);
    clz_put_bits(bits, code->precodes - 4, 4);
    for (uint32_t i = 0; i < code->precodes; i++)
        clz_put_bits(bits, code->precode_length[precode_order[i]], 3);
    uint16_t precode[CLZ_PRECODE_SYMBOLS];
    clz_huffman_codes(code->precode_length, CLZ_PRECODE_SYMBOLS, precode);
    for (uint32_t i = 0; i < code->items; i++) {
        const uint32_t symbol = code->item[i] & 255, length = code->precode_length[symbol];
        clz_put_bits(bits, precode[symbol] | (uint32_t)(code->item[i] >> 8) << length,
                     length + repeat_bits[symbol]);
    }
}

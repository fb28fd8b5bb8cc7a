#include "deflate/code.h"

#include "cl/rules.h"
#include "deflate/huffman.h"
#include "deflate/refit.h"

/* A refit saves about 30 bits: too few to matter to a large block, or to beat a clear lead. */
enum { REFITTED_BITS = 1 << 17, REFIT_GAIN_BITS = 80 };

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

static void make_dynamic(const uint32_t *count, const uint32_t *weight, struct clz_code *code)
{
    *code = (struct clz_code){.fixed = false};
    clz_huffman_block_lengths(weight, code->length);
    code->bits = clz_describe(code->length, &code->header) + body_bits(count, code->length);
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

/* Prices of items, from a header so far. Each way is drawn to another sort of header. */
static void price_items(const struct clz_header *header, uint32_t way, uint32_t *price)
{
    uint32_t count[CLZ_PRECODE_SYMBOLS];
    clz_count_items(header, count);
    for (uint32_t item = 0; item < CLZ_PRECODE_SYMBOLS; item++) {
        const uint32_t by_code = CLZ_BIT * (count[item] ? header->precode_length[item] : 8);
        const uint32_t by_entropy = clz_price(0, count[item], header->items, 8 * CLZ_BIT);
        const uint32_t in_precode = 3 * CLZ_BIT / clz_max(count[item], 1);
        const uint32_t repeating =
            item == CLZ_REPEAT_LAST ? 2 * CLZ_BIT : by_entropy * 5 / 4 + in_precode;
        const uint32_t ways[CLZ_MOST_REFITS] = {by_code + in_precode, repeating, by_code,
                                                by_entropy + in_precode};
        price[item] = (ways[way] + CLZ_BIT * clz_repeat_bits(item)) * CLZ_REFIT_BIT / CLZ_BIT;
    }
}

static void try_refit(const uint32_t *count, const uint32_t *weight, const struct clz_code *huffman,
                      uint32_t way, struct clz_code *best)
{
    uint32_t price[CLZ_PRECODE_SYMBOLS];
    price_items(&best->header, way, price);
    struct clz_code code = *huffman;
    code.header.items = 0;
    clz_refit(weight, code.header.litlens, price, code.length, &code.header);
    clz_refit(weight + CLZ_FIRST_DISTANCE, code.header.distances, price,
              code.length + CLZ_FIRST_DISTANCE, &code.header);
    code.bits = clz_finish_header(&code.header) + body_bits(count, code.length);
    if (code.bits < best->bits)
        *best = code;
}

static void try_smoothed(const uint32_t *count, const uint32_t *weight, uint32_t way,
                         struct clz_code *best)
{
    static const struct {
        uint8_t slack, lift;
    } ways[CLZ_MOST_SMOOTHINGS] = {{8, 0}, {0, 1}, {6, 0}, {10, 0}, {0, 2}};
    uint32_t lifted[CLZ_SYMBOLS], smoothed[CLZ_SYMBOLS];
    lift(weight, ways[way].lift, lifted);
    smooth(lifted, CLZ_LITLEN_SYMBOLS, ways[way].slack, smoothed);
    smooth(lifted + CLZ_FIRST_DISTANCE, CLZ_DISTANCE_SYMBOLS, ways[way].slack,
           smoothed + CLZ_FIRST_DISTANCE);
    struct clz_code code;
    make_dynamic(count, smoothed, &code);
    if (code.bits < best->bits)
        *best = code;
}

void clz_choose_code(const uint32_t *count, struct clz_effort effort, struct clz_code *code)
{
    uint32_t weight[CLZ_SYMBOLS];
    memcpy(weight, count, sizeof weight);
    weight[CLZ_END_OF_BLOCK] = 1;
    struct clz_code huffman, fixed;
    make_dynamic(count, weight, &huffman);
    make_fixed(count, &fixed);
    *code = huffman;
    for (uint32_t way = 0; way < clz_min(effort.smoothings, CLZ_MOST_SMOOTHINGS); way++)
        try_smoothed(count, weight, way, code);
    for (uint32_t way = 0; way < clz_min(effort.refits, CLZ_MOST_REFITS); way++)
        if (code->bits < REFITTED_BITS && code->bits < fixed.bits + REFIT_GAIN_BITS)
            try_refit(count, weight, &huffman, way, code);
    if (fixed.bits <= code->bits)
        *code = fixed;
}

bool clz_improve_code(const uint32_t *count, struct clz_effort effort, struct clz_code *code)
{
    struct clz_code other;
    clz_choose_code(count, effort, &other);
    if (other.bits >= code->bits)
        return false;
    *code = other;
    return true;
}

void clz_put_header(struct clz_bits *bits, const struct clz_code *code, bool final)
{
    clz_put_bits(bits, (code->fixed ? 2U : 4U) | final, 3);
    if (!code->fixed)
        clz_put_lengths(bits, &code->header);
}

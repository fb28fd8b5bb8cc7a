/*
 * A header can say the same in more bits: it may list further lengths of its precode, all 0, and an
 * item for a run may give up its end to an item of its own. Each such filler is used at most once,
 * and the cheapest set with the right remainder of 8 is taken.
 */
#include "deflate/pad.h"

#include <string.h>

#include "cl/twins.h"

enum { MOST_FILLERS = 24, LONGER_PRECODE = CLZ_PRECODE_SYMBOLS };

struct filler {
    uint32_t symbol; /* of the new item, or LONGER_PRECODE */
    uint32_t after;  /* the item that it shortens */
    uint32_t bits;
};

/* In the order of their items. A run offers each sort twice, as far as it is long enough. */
static uint32_t list_fillers(const struct clz_header *header, struct filler *fillers)
{
    uint32_t count = 0, last_length = 0;
    while (count < clz_min(CLZ_PRECODE_SYMBOLS - header->precodes, 7))
        fillers[count++] = (struct filler){LONGER_PRECODE, 0, 3};
    for (uint32_t i = 0; i < header->items; i++) {
        const uint32_t own = header->item[i] & 255;
        if (own != CLZ_REPEAT_LAST)
            last_length = own < CLZ_REPEAT_LAST ? own : 0;
        const uint32_t sorts[] = {last_length, CLZ_FEW_ZEROS, CLZ_MANY_ZEROS};
        for (uint32_t spare = header->item[i] >> 8, turn = 0; spare && turn < 6; turn++) {
            const uint32_t symbol = sorts[own == CLZ_REPEAT_LAST ? 0 : turn % 3];
            const uint32_t code_bits = header->precode_length[symbol];
            if (code_bits && clz_least_run(symbol) <= spare && count < MOST_FILLERS) {
                fillers[count++] = (struct filler){symbol, i, code_bits + clz_repeat_bits(symbol)};
                spare -= clz_least_run(symbol);
            }
        }
    }
    return count;
}

static void insert(struct clz_header *header, struct filler filler)
{
    if (filler.symbol == LONGER_PRECODE) {
        header->precodes++;
        return;
    }
    uint16_t *item = header->item + filler.after;
    *item = (uint16_t)(*item - (clz_least_run(filler.symbol) << 8));
    memmove(item + 2, item + 1, (header->items++ - filler.after - 1) * sizeof *item);
    item[1] = (uint16_t)filler.symbol;
}

uint32_t clz_pad_header(struct clz_header *header, uint32_t short_bits)
{
    struct filler fillers[MOST_FILLERS];
    const uint32_t count = list_fillers(header, fillers);
    uint32_t reached = 1;                      /* a bit for each sum */
    uint32_t set[CLZ_MOST_PAD_BITS + 1] = {0}; /* by sum: a bit for each of its fillers */
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t fresh = reached << fillers[i].bits & ~reached; fresh; fresh &= fresh - 1) {
            const uint32_t sum = (uint32_t)__builtin_ctz(fresh);
            set[sum] = set[sum - fillers[i].bits] | 1U << i;
            reached |= 1U << sum;
        }
    }
    const uint32_t exact = reached & 0x01010101U << short_bits;
    const uint32_t fitting = exact ? exact : reached & 0x55555555U << short_bits % 2;
    const uint32_t bits = fitting ? (uint32_t)__builtin_ctz(fitting) : 0;
    for (uint32_t i = count; i-- > 0;)
        if (set[bits] >> i & 1)
            insert(header, fillers[i]);
    return bits;
}

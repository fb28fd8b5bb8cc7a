/*
 * A search knows only its own position. Inside a long repeat, near matches may use up its few
 * links, so that the parse loses the repeat after each match and takes a while to find it again.
 * That can make a file of many copies three times as large. So each long match takes over the
 * tokens on both sides of it whose bytes also repeat at its distance.
 */
#include "deflate/mend.h"

#include <string.h>

#include "deflate/check.h"
#include "deflate/fields.h"

enum {
    LONG_MATCH = 32,
    SHARE = 3, /* matches of the greatest length cover one in so many bytes, or little is gained */
};

struct mender {
    struct clz_input input;
    const uint32_t *old, *old_end; /* the tokens that are left */
    uint32_t position;             /* of the first of them */
    uint32_t *start, *next;        /* the new tokens */
    struct clz_block dropped, *block;
};

/* The bytes that repeat at one distance, and how many of their tokens are new and old. */
struct repeat {
    uint32_t distance, start, end;
    uint32_t behind, ahead;
};

static bool repeats(struct clz_input input, uint32_t start, uint32_t bytes, uint32_t distance)
{
    const uint8_t *here = input.data + start;
    return distance <= input.history + start && !memcmp(here, here - distance, bytes);
}

/* Around the next old token. Backwards it stops at a full match, so that none is compared often. */
static struct repeat find_repeat(const struct mender *mender)
{
    const uint32_t match = *mender->old;
    struct repeat repeat = {clz_match_distance(match), mender->position, mender->position, 0, 0};
    for (const uint32_t *token = mender->next; token > mender->start; repeat.behind++) {
        const uint32_t bytes = clz_token_bytes(*--token);
        if (bytes == CLZ_MAX_MATCH ||
            !repeats(mender->input, repeat.start - bytes, bytes, repeat.distance))
            break;
        repeat.start -= bytes;
    }
    for (const uint32_t *token = mender->old; token < mender->old_end; token++, repeat.ahead++) {
        const uint32_t bytes = clz_token_bytes(*token);
        const bool same_distance = (*token ^ match) <= CLZ_MAX_MATCH - CLZ_MIN_MATCH;
        if (!same_distance && !repeats(mender->input, repeat.end, bytes, repeat.distance))
            break;
        repeat.end += bytes;
    }
    return repeat;
}

static void put_repeat(struct mender *mender, struct repeat repeat)
{
    uint32_t *const first = mender->next -= repeat.behind;
    clz_add_tokens(&mender->dropped, first, repeat.behind);
    clz_add_tokens(&mender->dropped, mender->old, repeat.ahead);
    for (uint32_t left = repeat.end - repeat.start, length = 0; left; left -= length) {
        length = left > CLZ_MAX_MATCH ? clz_min(left - CLZ_MIN_MATCH, CLZ_MAX_MATCH) : left;
        *mender->next++ = clz_match_token(length, repeat.distance);
    }
    clz_add_tokens(mender->block, first, (uint32_t)(mender->next - first));
}

static void mend_tokens(struct mender *mender)
{
    while (mender->old < mender->old_end) {
        const uint32_t bytes = clz_token_bytes(*mender->old);
        if (bytes < LONG_MATCH) {
            *mender->next++ = *mender->old++;
            mender->position += bytes;
            continue;
        }
        const struct repeat repeat = find_repeat(mender);
        if (repeat.end - repeat.start <= (repeat.behind + repeat.ahead - 1) * CLZ_MAX_MATCH) {
            put_repeat(mender, repeat);
        } else { /* It would take as many tokens. */
            memcpy(mender->next, mender->old, repeat.ahead * sizeof *mender->old);
            mender->next += repeat.ahead;
        }
        mender->old += repeat.ahead;
        mender->position = repeat.end;
    }
}

/* Returns false if the block's counts were not those of its tokens. */
static bool take_away(struct clz_block *block, const struct clz_block *dropped)
{
    bool sound = true;
    block->bytes -= dropped->bytes;
    block->tokens -= dropped->tokens;
    for (uint32_t symbol = 0; symbol < CLZ_SYMBOLS; symbol++) {
        sound &= block->count[symbol] >= dropped->count[symbol];
        block->count[symbol] -= dropped->count[symbol];
    }
    return sound;
}

bool clz_mend(struct clz_input input, const struct clz_block *block, const uint32_t *tokens,
              struct clz_effort effort, struct clz_code *code, struct clz_mended *mended)
{
    const uint32_t full_bytes = block->count[clz_length_symbol(CLZ_MAX_MATCH)] * CLZ_MAX_MATCH;
    if (SHARE * full_bytes < block->bytes || block->tokens > block->bytes / CLZ_MENDED_BYTES ||
        !clz_check_form(block, tokens))
        return false;
    struct mender mender = {
        .input = input,
        .old = tokens,
        .old_end = tokens + block->tokens,
        .start = mended->tokens,
        .next = mended->tokens,
        .block = &mended->block,
    };
    mended->block = *block;
    mend_tokens(&mender);
    if (!mender.dropped.tokens || !take_away(&mended->block, &mender.dropped))
        return false;
    return clz_improve_code(mended->block.count, effort, code);
}

/*
 * Writes each block as the smallest of stored, fixed and dynamic. Sizes are known from the counts
 * before a bit is written, so a chunk that would pass its bound is left to be stored whole.
 */
#include "deflate/encode.h"

#include "cl/rules.h"
#include "deflate/check.h"
#include "deflate/copy.h"
#include "deflate/mend.h"
#include "deflate/pack.h"
#include "deflate/pad.h"
#include "deflate/plain.h"
#include "deflate/prune.h"
#include "deflate/recut.h"
#include "deflate/reparse.h"
#include "deflate/seams.h"
#include "lz77/levels.h"

enum { MOST_STORED = 65535 };

/* A header is a large part of a tiny chunk: these save 0.5% on files of 1 to 32 KiB. */
enum { TINY_SMOOTHINGS = 2 };

/* Refitting a tiny chunk with so few saves 0.4% of such files, for a tenth of level 6's time. */
enum { SCRAP_TOKENS = 256 };

/* Refitting all chunks gains 0.01% on silesia7, and slows level 11 by 4% on an H200. */
enum { REFITTED_TOKENS = 8192 };

/*
 * A smoothing for each pass, but a chunk of many blocks must not hold the device up. One that is
 * nearly all header gets a try of each sort at any level, in the time that its packing leaves.
 */
static struct clz_effort choose_effort(const struct clz_level *level, struct clz_input input,
                                       const struct clz_parse *parse)
{
    const uint32_t tiny = clz_is_tiny(input) ? TINY_SMOOTHINGS : 0;
    const uint32_t blocks = clz_max(parse->block_count, 1);
    const bool scrap = level->polishes && tiny && parse->token_count <= SCRAP_TOKENS;
    const uint32_t least = scrap || clz_has_few_tokens(parse, input.length);
    const uint32_t refits =
        parse->token_count <= REFITTED_TOKENS ? clz_max(level->refits, least) : 0;
    return (struct clz_effort){
        clz_min(clz_max(level->passes + tiny, least), CLZ_MAX_PIECES / blocks),
        clz_min(refits, 3 * refits / blocks)};
}

/* What follows the first byte of a stored block. Returns its end, and writes nothing past that. */
static uint8_t *put_stored_body(uint8_t *out, const uint8_t *data, uint32_t size)
{
    for (uint32_t lengths = size | ~size << 16, i = 0; i < 4; i++)
        *out++ = (uint8_t)(lengths >> 8 * i);
    if (size)
        clz_copy_away(out, data, size);
    return out + size;
}

static void put_stored(struct clz_bits *bits, const uint8_t *data, uint32_t size, bool final)
{
    for (;; data += MOST_STORED, size -= MOST_STORED) {
        const bool last = size <= MOST_STORED;
        if (bits->count) {
            clz_put_bits(bits, final && last, 3);
            clz_align_bits(bits);
        } else {
            *bits->next++ = final && last;
        }
        bits->next = put_stored_body(bits->next, data, clz_min(size, MOST_STORED));
        if (last)
            return;
    }
}

static uint32_t stored_bits(const struct clz_bits *bits, uint32_t size)
{
    const uint32_t first_header = 3 + (-(bits->count + 3) & 7) + 32;
    return first_header + 40 * ((size - 1) / MOST_STORED) + 8 * size;
}

static void put_ending(struct clz_bits *bits, enum clz_ending ending)
{
    if (ending == CLZ_END_FINAL && bits->count)
        clz_align_bits(bits);
    while (ending == CLZ_END_ALIGNED && bits->count && bits->count % 2 == 0)
        clz_put_bits(bits, 2, 10); /* a fixed block that ends at once */
    if (ending == CLZ_END_SYNC || ending == CLZ_END_RESTART || bits->count)
        put_stored(bits, NULL, 0, false);
    if (ending == CLZ_END_RESTART)
        put_stored(bits, NULL, 0, false);
}

struct writer {
    struct clz_bits bits;
    const uint8_t *limit;
    struct clz_input input;
    struct clz_effort effort;
    bool tries_plain, reparses; /* only if the tokens have been checked, as these may drop them */
    struct clz_seams *seams;    /* likewise, or NULL */
    struct clz_mended *mended;  /* or NULL */
    uint32_t position;          /* the next block's */
    const uint32_t *tokens;     /* likewise */
    enum clz_ending ending;
    enum clz_outcome outcome;
};

static enum clz_outcome put_block(struct writer *writer, const struct clz_block *block)
{
    struct clz_bits *bits = &writer->bits;
    const struct clz_input input = {writer->input.data + writer->position, block->bytes,
                                    clz_min(writer->input.history + writer->position, CLZ_WINDOW)};
    const bool last = writer->position + block->bytes == writer->input.length;
    const bool final = last && writer->ending == CLZ_END_FINAL;
    struct clz_code code;
    struct clz_block plain;
    struct clz_reparsed better;
    struct clz_pruned pruned;
    const uint32_t *tokens = writer->tokens;
    clz_choose_code(block->count, writer->effort, &code);
    if (writer->mended && block->tokens &&
        clz_mend(input, block, tokens, writer->effort, &code, writer->mended)) {
        block = &writer->mended->block;
        tokens = writer->mended->tokens;
    }
    if (writer->reparses && block->tokens &&
        clz_reparse(input, block, tokens, writer->effort, &code, &better)) {
        block = &better.block;
        tokens = better.tokens;
    }
    if (writer->seams && block->tokens &&
        clz_move_seams(input, block, tokens, writer->effort, &code, writer->seams)) {
        block = &writer->seams->block;
        tokens = writer->seams->tokens;
    }
    const struct clz_token_span all = {tokens, block->tokens}, *spans = &all;
    const struct clz_block *unpruned = block;
    if (block->tokens && clz_prune(input, block, tokens, writer->effort, &code, &pruned)) {
        block = &pruned.block;
        spans = pruned.spans;
    }
    if (writer->tries_plain && clz_make_plain(block, input.data, code.bits, &plain) &&
        clz_improve_code(plain.count, writer->effort, &code))
        block = &plain;
    if (last && writer->ending == CLZ_END_ALIGNED && !code.fixed)
        code.bits += clz_pad_header(&code.header, -(bits->count + code.bits) & 7);
    const uint32_t size_bits = clz_min(code.bits, stored_bits(bits, block->bytes));
    const uint32_t end_bits = bits->count + size_bits;
    const bool stored = size_bits < code.bits;
    if (end_bits / 8 > writer->limit - bits->next ||
        (stored && block->bytes == writer->input.length))
        return CLZ_TO_STORE;
    if (stored) {
        put_stored(bits, input.data, block->bytes, final);
        return clz_check_form(unpruned, tokens) ? CLZ_WRITTEN : CLZ_REFUSED;
    }
    const uint8_t *end = bits->next + end_bits / 8;
    clz_put_header(bits, &code, final);
    const bool packed = clz_pack(bits, end, &code, block, spans, input.data);
    return packed && bits->next == end && bits->count == end_bits % 8 ? CLZ_WRITTEN : CLZ_REFUSED;
}

static void take_block(void *user, const struct clz_block *block)
{
    struct writer *writer = user;
    if (writer->outcome == CLZ_WRITTEN)
        writer->outcome = put_block(writer, block);
    if (writer->outcome == CLZ_TO_STORE && !clz_check_form(block, writer->tokens))
        writer->outcome = CLZ_REFUSED;
    writer->position += block->bytes;
    writer->tokens += block->tokens;
}

/* A level that recuts has checked its tokens by then. */
static bool moves_seams(const struct clz_level *level)
{
    return level->judges && level->recuts;
}

/* The searches for a cheapest path seldom lose a repeat. */
static bool mends(const struct clz_level *level)
{
    return !level->passes;
}

size_t clz_encode_scratch_bytes(int level)
{
    union scratch {
        struct clz_seams seams;
        struct clz_mended mended;
    };
    const bool needed = level && (moves_seams(clz_level(level)) || mends(clz_level(level)));
    return needed ? sizeof(union scratch) : 0;
}

static enum clz_outcome put_blocks(struct clz_bits *bits, const uint8_t *limit,
                                   const struct clz_level *level, struct clz_input input,
                                   const struct clz_parse *parse, enum clz_ending ending,
                                   void *scratch)
{
    const bool recuts = clz_recuts(level, parse, input);
    struct writer writer = {
        .bits = *bits,
        .limit = limit,
        .input = input,
        .effort = choose_effort(level, input, parse),
        .tries_plain = recuts,
        .reparses = clz_reparses(level, parse, input.length),
        .seams = moves_seams(level) ? scratch : NULL,
        .mended = mends(level) ? scratch : NULL,
        .tokens = parse->tokens,
        .ending = ending,
    };
    if (!clz_check_parse(input, parse))
        return CLZ_REFUSED;
    if (!recuts)
        for (uint32_t i = 0; i < parse->block_count; i++)
            take_block(&writer, &parse->blocks[i]);
    else if (!clz_recut(level, parse, input.length, take_block, &writer))
        return CLZ_REFUSED;
    *bits = writer.bits;
    return writer.outcome;
}

enum clz_outcome clz_encode(int level, struct clz_input input, const struct clz_parse *parse,
                            enum clz_ending ending, void *scratch, uint8_t *out, size_t *out_bytes)
{
    const bool final = ending == CLZ_END_FINAL;
    const uint8_t *limit = out + clz_encode_bound(input.length, ending);
    struct clz_bits bits = {out, 0, 0};
    enum clz_outcome outcome = level ? CLZ_WRITTEN : CLZ_TO_STORE;
    if (level && input.length)
        outcome = put_blocks(&bits, limit, clz_level(level), input, parse, ending, scratch);
    else if (level && final)
        clz_put_bits(&bits, 3, 10); /* a final fixed block that ends at once */
    if (outcome != CLZ_WRITTEN)
        return outcome;
    put_ending(&bits, ending);
    *out_bytes = (size_t)(bits.next - out);
    return bits.next > limit ? CLZ_TO_STORE : CLZ_WRITTEN;
}

size_t clz_store(struct clz_input input, enum clz_ending ending, uint8_t *out)
{
    const bool final = ending == CLZ_END_FINAL;
    struct clz_bits bits = {out, 0, 0};
    if (input.length || final)
        put_stored(&bits, input.data, input.length, final);
    put_ending(&bits, ending);
    return (size_t)(bits.next - out);
}

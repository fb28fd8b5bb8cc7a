/*
 * The parallel decoder against zlib, with sizes so small that a few hundred bytes fill the ring and
 * every task. The first byte picks the settings. The rest is either the stream itself, or a recipe
 * for one, since mutation alone rarely keeps a long stream with checksums valid.
 */
#include <stdio.h>
#include <sys/param.h>

#include "harness.h"

enum {
    IS_RAW = 1,
    IS_RECIPE = 2,
    IS_ZLIB = 4,
    CONTEXT_SHIFT = 3,
    CONTEXTS = 4,
    USE_PIPE = 32,
    MOST_OUTPUT = 1 << 15,
    MOST_STEPS = 100,
};

enum step { DATA, SYNC, RESTART, FALSE_RESTART, NEW_MEMBER, LEVEL, DAMAGE, REPEAT, STEPS };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each step is two bytes: what to do, and with how many of the bytes that follow. */
static struct blob cook(const uint8_t *recipe, size_t size, enum wrapping wrapping)
{
    struct blob made = {0};
    z_stream zlib = {0};
    if (deflateInit2(&zlib, 1, Z_DEFLATED, wrapping, 1, Z_DEFAULT_STRATEGY) != Z_OK)
        abort();
    for (size_t at = 0, steps = 0; at + 2 <= size && steps < MOST_STEPS; steps++) {
        const enum step step = recipe[at] % STEPS;
        const size_t number = recipe[at + 1];
        const size_t length = step <= NEW_MEMBER ? MIN(number, size - at - 2) : 0;
        put_deflated(&made, &zlib, recipe + at + 2, length, Z_NO_FLUSH);
        at += 2 + length;
        if (step == SYNC || step == FALSE_RESTART || step == RESTART)
            put_deflated(&made, &zlib, NULL, 0, step == RESTART ? Z_FULL_FLUSH : Z_SYNC_FLUSH);
        if (step == FALSE_RESTART || step == RESTART)
            put_stored(&made, NULL, 0, false);
        if (step == NEW_MEMBER) {
            put_deflated(&made, &zlib, NULL, 0, Z_FINISH);
            deflateReset(&zlib);
        }
        if (step == LEVEL) {
            put_deflated(&made, &zlib, NULL, 0, Z_BLOCK);
            deflateParams(&zlib, (int)(number % 2), number & 2 ? Z_FIXED : Z_DEFAULT_STRATEGY);
        }
        if (step == DAMAGE && made.size > number / 8)
            made.data[made.size - 1 - number / 8] ^= (uint8_t)(1 << number % 8);
        if (step == REPEAT)
            put_deflated(&made, &zlib, recipe, MIN(4 * number, size), Z_NO_FLUSH);
    }
    put_deflated(&made, &zlib, NULL, 0, Z_FINISH);
    deflateEnd(&zlib);
    return made;
}

static void compare(enum way way, clzip_context *ctx, struct blob in, const struct verdict *verdict)
{
    const struct outcome outcome = decode_by(way, ctx, in, verdict->out.size, 61);
    const char *complaint = disagreement(verdict, &outcome);
    if (complaint) {
        fprintf(stderr, "way %d: %s: %s\n", way, complaint, clzip_get_text(ctx, CLZIP_TEXT_ERROR));
        abort();
    }
    free(outcome.out.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static clzip_context *contexts[CONTEXTS];
    if (!size)
        return 0;
    const unsigned settings = data[0];
    const unsigned choice = (settings >> CONTEXT_SHIFT) % CONTEXTS;
    if (!contexts[choice])
        contexts[choice] = decoding_context(choice & 1 ? 3 : 1, choice & 2 ? 48 : 8);
    clzip_context *ctx = contexts[choice];
    const bool raw = settings & IS_RAW;
    clzip_set_option(ctx, CLZIP_OPTION_FORMAT, raw ? CLZIP_FORMAT_RAW : CLZIP_FORMAT_GZIP);

    struct blob in = {0};
    if (settings & IS_RECIPE)
        in = cook(data + 1, size - 1, raw ? AS_RAW : settings & IS_ZLIB ? AS_ZLIB : AS_GZIP);
    else
        put(&in, data + 1, size - 1);
    const struct verdict verdict = ask_zlib(in, raw, MOST_OUTPUT);
    compare(BY_BUFFER, ctx, in, &verdict);
    if (verdict.out.size < MOST_OUTPUT)
        compare(settings & USE_PIPE ? BY_PIPE : BY_FILE, ctx, in, &verdict);
    free(verdict.out.data);
    free(in.data);
    return 0;
}

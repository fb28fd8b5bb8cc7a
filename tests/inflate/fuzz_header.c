/*
 * Any bytes as a compressed file: headers, trailers and what follows must be judged as zlib judges
 * them, whole or in pieces. The first byte sets the size of the pieces.
 */
#include <stdio.h>

#include "harness.h"

enum { MOST_OUTPUT = 1 << 14 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(const char *complaint)
{
    if (complaint) {
        fprintf(stderr, "%s\n", complaint);
        abort();
    }
}

static void check_header(const clzip_context *ctx, const struct verdict *verdict)
{
    const size_t most = sizeof verdict->name - 1;
    if (strncmp(clzip_get_text(ctx, CLZIP_TEXT_STORED_NAME), verdict->name, most) != 0)
        check("the name differs");
    if (strncmp(clzip_get_text(ctx, CLZIP_TEXT_STORED_COMMENT), verdict->comment, most) != 0)
        check("the comment differs");
    if (clzip_get_stat(ctx, CLZIP_STAT_STORED_MTIME) != verdict->mtime)
        check("the time differs");
}

/* Input that is not compressed comes out as it is. Other input gives at least its data. */
static void check_pass_through(clzip_context *ctx, struct blob in, const struct outcome *strict,
                               bool is_other_format)
{
    clzip_set_option(ctx, CLZIP_OPTION_PASS_THROUGH, 1);
    const struct outcome passed = decode_by(BY_FILE, ctx, in, 0, 0);
    const struct verdict want = {.kind = VALID, .out = is_other_format ? in : strict->out};
    if (is_other_format)
        check(disagreement(&want, &passed));
    else if (strict->status == CLZIP_OK)
        check(disagreement(&(struct verdict){.kind = UNDECIDED, .out = want.out}, &passed));
    clzip_set_option(ctx, CLZIP_OPTION_PASS_THROUGH, 0);
    free(passed.out.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static clzip_context *ctx;
    if (!size)
        return 0;
    if (!ctx)
        ctx = decoding_context(1, 0);
    const struct blob in = {(uint8_t *)data + 1, size - 1, 0};
    const struct verdict verdict = ask_zlib(in, false, MOST_OUTPUT);
    const struct outcome whole = decode_by(BY_BUFFER, ctx, in, MOST_OUTPUT, 0);
    check(disagreement(&verdict, &whole));
    if (verdict.kind == VALID)
        check_header(ctx, &verdict);

    if (whole.status != CLZIP_ERROR_OUTPUT_FULL) {
        const struct outcome pieces = decode_by(BY_DECODER, ctx, in, 0, 1 + (size_t)data[0]);
        check(disagreement(&verdict, &pieces));
        /* This is the check for zip. CORRUPT may be a flaw that only zlib minds. */
        if (pieces.status != whole.status && pieces.status != CLZIP_ERROR_CORRUPT)
            check("the status depends on the size of the pieces");
        const bool is_compress = in.size >= 2 && memcmp(in.data, "\x1f\x9d", 2) == 0;
        check_pass_through(ctx, in, &whole, whole.status == CLZIP_ERROR_FORMAT && !is_compress);
        free(pieces.out.data);
    }
    free(whole.out.data);
    free(verdict.out.data);
    return 0;
}

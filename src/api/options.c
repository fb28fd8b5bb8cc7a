/* The setters. They check everything, so that the rest of the library can trust a context. */
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "api/context.h"
#include "pipeline/offload.h"

#define KIB ((uint64_t)1024)
#define MIB (KIB * KIB)

static const struct {
    uint64_t least, most;
    bool or_zero;
} ranges[CLZ_OPTION_COUNT] = {
    [CLZIP_OPTION_LEVEL] = {0, CLZIP_MAX_LEVEL, false},
    [CLZIP_OPTION_FORMAT] = {CLZIP_FORMAT_GZIP, CLZIP_FORMAT_BGZF, false},
    [CLZIP_OPTION_THREADS] = {0, CLZIP_MAX_THREADS, false},
    [CLZIP_OPTION_MEMORY] = {16 * MIB, UINT64_MAX, true},
    [CLZIP_OPTION_BLOCK_SIZE] = {32 * KIB, 1024 * MIB, true},
    [CLZIP_OPTION_INDEPENDENT] = {0, 1, false},
    [CLZIP_OPTION_RSYNCABLE] = {0, 1, false},
    [CLZIP_OPTION_VERIFY] = {0, 1, false},
    [CLZIP_OPTION_MTIME] = {0, UINT32_MAX, false},
    [CLZIP_OPTION_BATCH_SIZE] = {256 * KIB, UINT64_MAX, true},
    [CLZIP_OPTION_DEVICE_TIMEOUT] = {1, UINT32_MAX, false},
    [CLZIP_OPTION_EXPECTED_BYTES] = {0, UINT64_MAX, false},
    [CLZIP_OPTION_BGZF_INDEX] = {0, 1, false},
    [CLZIP_OPTION_PASS_THROUGH] = {0, 1, false},
};

clzip_status clzip_set_option(clzip_context *ctx, clzip_option option, uint64_t value)
{
    if (!ctx || (unsigned)option >= CLZ_OPTION_COUNT)
        return CLZIP_ERROR_ARGUMENT;
    if ((value < ranges[option].least || value > ranges[option].most) &&
        !(value == 0 && ranges[option].or_zero))
        return CLZIP_ERROR_ARGUMENT;
    ctx->option[option] = value;
    return CLZIP_OK;
}

clzip_status clzip_get_option(const clzip_context *ctx, clzip_option option, uint64_t *value)
{
    if (!value || (unsigned)option >= CLZ_OPTION_COUNT)
        return CLZIP_ERROR_ARGUMENT;
    *value = clz_context_or_defaults(ctx)->option[option];
    return CLZIP_OK;
}

static clzip_status replace_string(char **field, const char *value)
{
    char *copy = value ? strdup(value) : NULL;
    if (value && !copy)
        return CLZIP_ERROR_MEMORY;
    free(*field);
    *field = copy;
    return CLZIP_OK;
}

clzip_status clzip_set_device(clzip_context *ctx, const char *device)
{
    struct clz_device_choice choice;
    if (!ctx || (device && !clz_device_choice_parse(device, &choice)))
        return CLZIP_ERROR_ARGUMENT;
    return replace_string(&ctx->device, device);
}

bool clz_fits_header(const char *text)
{
    return !text || strnlen(text, 64 * KIB) < 64 * KIB;
}

clzip_status clzip_set_name(clzip_context *ctx, const char *name)
{
    return ctx && clz_fits_header(name) ? replace_string(&ctx->name, name) : CLZIP_ERROR_ARGUMENT;
}

clzip_status clzip_set_comment(clzip_context *ctx, const char *comment)
{
    return ctx && clz_fits_header(comment) ? replace_string(&ctx->comment, comment)
                                           : CLZIP_ERROR_ARGUMENT;
}

clzip_status clzip_set_dictionary(clzip_context *ctx, const void *data, size_t size)
{
    if (!ctx || (size && !data))
        return CLZIP_ERROR_ARGUMENT;
    uint8_t *copy = NULL;
    if (size) {
        copy = malloc(size);
        if (!copy)
            return CLZIP_ERROR_MEMORY;
        memcpy(copy, data, size);
        ctx->dictionary_id = libdeflate_adler32(1, copy, size);
    }
    free(ctx->dictionary);
    ctx->dictionary = copy;
    ctx->dictionary_size = size;
    return CLZIP_OK;
}

clzip_status clzip_set_progress(clzip_context *ctx, clzip_progress_fn callback, void *user)
{
    if (!ctx)
        return CLZIP_ERROR_ARGUMENT;
    ctx->progress = callback;
    ctx->progress_user = user;
    return CLZIP_OK;
}

clzip_status clzip_set_log(clzip_context *ctx, clzip_log_fn callback, void *user)
{
    if (!ctx)
        return CLZIP_ERROR_ARGUMENT;
    ctx->log = callback;
    ctx->log_user = user;
    return CLZIP_OK;
}

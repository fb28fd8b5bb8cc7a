/* A context's life, and its record of what happened. The setters are in options.c. */
#include "api/context.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pipeline/clock.h"
#include "pipeline/resources.h"

static const clzip_context defaults = {
    .option = {[CLZIP_OPTION_LEVEL] = 6, [CLZIP_OPTION_DEVICE_TIMEOUT] = 60000},
};

const clzip_context *clz_context_or_defaults(const clzip_context *ctx)
{
    return ctx ? ctx : &defaults;
}

clzip_context *clzip_context_new(void)
{
    clzip_context *ctx = malloc(sizeof *ctx);
    if (ctx)
        *ctx = defaults;
    return ctx;
}

clzip_context *clz_context_copy(const clzip_context *ctx)
{
    clzip_context *copy = clzip_context_new();
    if (!copy || !ctx)
        return copy;
    memcpy(copy->option, ctx->option, sizeof copy->option);
    clzip_set_progress(copy, ctx->progress, ctx->progress_user);
    clzip_set_log(copy, ctx->log, ctx->log_user);
    if (clzip_set_device(copy, ctx->device) || clzip_set_name(copy, ctx->name) ||
        clzip_set_comment(copy, ctx->comment) ||
        clzip_set_dictionary(copy, ctx->dictionary, ctx->dictionary_size)) {
        clzip_context_free(copy);
        return NULL;
    }
    return copy;
}

void clzip_context_free(clzip_context *ctx)
{
    if (!ctx)
        return;
    if (ctx->deflate.state)
        ctx->deflate.release(ctx->deflate.state);
    if (ctx->inflate.state)
        ctx->inflate.release(ctx->inflate.state);
    for (size_t i = 0; i < CLZ_TEXT_COUNT; i++)
        free(ctx->text[i]);
    free(ctx->index);
    free(ctx->dictionary);
    free(ctx->comment);
    free(ctx->name);
    free(ctx->device);
    free(ctx);
}

static unsigned threads_of(const clzip_context *ctx)
{
    if (ctx->option[CLZIP_OPTION_THREADS])
        return (unsigned)ctx->option[CLZIP_OPTION_THREADS];
    return ctx->default_threads ? ctx->default_threads : clz_default_threads();
}

static uint64_t memory_of(const clzip_context *ctx)
{
    if (ctx->option[CLZIP_OPTION_MEMORY])
        return ctx->option[CLZIP_OPTION_MEMORY];
    return ctx->default_memory ? ctx->default_memory : clz_default_memory();
}

unsigned clz_context_threads(clzip_context *ctx)
{
    if (!ctx->option[CLZIP_OPTION_THREADS])
        ctx->default_threads = threads_of(ctx);
    return threads_of(ctx);
}

uint64_t clz_context_memory(clzip_context *ctx)
{
    if (!ctx->option[CLZIP_OPTION_MEMORY])
        ctx->default_memory = memory_of(ctx);
    return memory_of(ctx);
}

bool clz_context_set_text(clzip_context *ctx, clzip_text text, const char *value, size_t length)
{
    char *copy = value ? strndup(value, length) : NULL;
    free(ctx->text[text]);
    ctx->text[text] = copy;
    return copy || !value;
}

clzip_status clz_context_fail(clzip_context *ctx, clzip_status status, const char *format, ...)
{
    const int saved = errno;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    clz_context_set_text(ctx, CLZIP_TEXT_ERROR, message, sizeof message);
    errno = saved;
    return status;
}

bool clz_call_begin(struct clz_call *call, clzip_context *ctx)
{
    call->temporary = !ctx;
    call->start_ns = clz_now_ns();
    call->ctx = ctx ? ctx : clzip_context_new();
    if (!ctx)
        return call->ctx != NULL;
    for (size_t i = CLZIP_STAT_IN_BYTES; i < CLZ_STAT_COUNT; i++)
        ctx->stat[i] = 0;
    clz_context_set_text(ctx, CLZIP_TEXT_ERROR, NULL, 0);
    clz_context_set_text(ctx, CLZIP_TEXT_STORED_NAME, NULL, 0);
    clz_context_set_text(ctx, CLZIP_TEXT_STORED_COMMENT, NULL, 0);
    free(ctx->index);
    ctx->index = NULL;
    return true;
}

clzip_status clz_call_end(struct clz_call *call, clzip_status status)
{
    if (call->temporary) {
        const int saved = errno;
        clzip_context_free(call->ctx);
        errno = saved;
        return status;
    }
    call->ctx->stat[CLZIP_STAT_WALL_NS] += clz_now_ns() - call->start_ns;
    if (status && !call->ctx->text[CLZIP_TEXT_ERROR])
        clz_context_fail(call->ctx, status, "%s", clzip_status_string(status));
    return status;
}

uint64_t clzip_get_stat(const clzip_context *ctx, clzip_stat stat)
{
    ctx = clz_context_or_defaults(ctx);
    if (stat == CLZIP_STAT_THREADS)
        return threads_of(ctx);
    if (stat == CLZIP_STAT_MEMORY) {
        const uint64_t memory = memory_of(ctx);
        return memory == UINT64_MAX ? 0 : memory;
    }
    return (unsigned)stat < CLZ_STAT_COUNT ? ctx->stat[stat] : 0;
}

const char *clzip_get_text(const clzip_context *ctx, clzip_text text)
{
    return ctx && (unsigned)text < CLZ_TEXT_COUNT && ctx->text[text] ? ctx->text[text] : "";
}

void clzip_reset_stats(clzip_context *ctx)
{
    if (!ctx)
        return;
    memset(ctx->stat, 0, CLZIP_STAT_IN_BYTES * sizeof ctx->stat[0]);
    clz_context_set_text(ctx, CLZIP_TEXT_DEVICE, NULL, 0);
    clz_context_set_text(ctx, CLZIP_TEXT_LIMIT, NULL, 0);
}

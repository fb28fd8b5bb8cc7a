/*
 * Streaming compression. The pipeline's writer cannot wait for the caller to bring room, so it
 * appends to one buffer while the caller empties another, and they swap. No input is taken while
 * output is waiting, which bounds both buffers by what the pipeline has in flight.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "api/compress.h"

/* Input that is taken between two looks at the output. */
enum { SLICE_BYTES = 256 << 10 };

struct buffer {
    uint8_t *data;
    size_t size, capacity;
};

struct clzip_encoder {
    clzip_context *ctx;
    struct clz_pipeline *pipeline; /* from the first run until the end or an error */
    bool ended;                    /* the pipeline has written all of the stream */
    bool spent;                    /* only a reset helps now */
    struct buffer ready;
    size_t delivered; /* of `ready` */
    pthread_mutex_t lock;
    struct buffer incoming; /* under the lock */
};

static bool append(struct buffer *buffer, const void *data, size_t size)
{
    if (size > buffer->capacity - buffer->size) {
        const size_t capacity = MAX(buffer->size + size, buffer->capacity / 2 * 3);
        uint8_t *grown = realloc(buffer->data, capacity);
        if (!grown)
            return false;
        buffer->data = grown;
        buffer->capacity = capacity;
    }
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    return true;
}

static clzip_status receive(void *user, struct iovec *vectors, size_t count)
{
    clzip_encoder *encoder = user;
    bool ok = true;
    pthread_mutex_lock(&encoder->lock);
    for (size_t i = 0; ok && i < count; i++)
        ok = append(&encoder->incoming, vectors[i].iov_base, vectors[i].iov_len);
    pthread_mutex_unlock(&encoder->lock);
    return ok ? CLZIP_OK : CLZIP_ERROR_MEMORY;
}

/* Returns whether all the output so far fitted. */
static bool deliver(clzip_encoder *encoder, clzip_cursor *cursor)
{
    for (;;) {
        if (encoder->delivered == encoder->ready.size) {
            const struct buffer emptied = {encoder->ready.data, 0, encoder->ready.capacity};
            pthread_mutex_lock(&encoder->lock);
            encoder->ready = encoder->incoming;
            encoder->incoming = emptied;
            pthread_mutex_unlock(&encoder->lock);
            encoder->delivered = 0;
        }
        const size_t size = MIN(encoder->ready.size - encoder->delivered, cursor->out_size);
        if (!size)
            return !encoder->ready.size;
        cursor->out = mempcpy(cursor->out, encoder->ready.data + encoder->delivered, size);
        cursor->out_size -= size;
        encoder->delivered += size;
    }
}

static clzip_status close_pipeline(clzip_encoder *encoder)
{
    struct clz_pipeline *pipeline = encoder->pipeline;
    encoder->pipeline = NULL;
    if (!pipeline)
        return CLZIP_OK;
    if (clz_pipeline_inherited(pipeline)) { /* the parent's writer may have been appending */
        pthread_mutex_init(&encoder->lock, NULL);
        encoder->incoming = (struct buffer){0};
    }
    return clz_pipeline_close(pipeline);
}

static clzip_status start_stream(clzip_encoder *encoder, uint64_t total_bytes)
{
    const struct clz_stream stream = clz_stream_of(encoder->ctx);
    const struct clz_sink sink = {.write = receive, .user = encoder};
    const clzip_status status =
        clz_pipeline_open(encoder->ctx, total_bytes, false, &encoder->pipeline);
    return status ? status : clz_pipeline_begin(encoder->pipeline, &stream, &sink);
}

/* Repeating a flush adds nothing, so a call that comes back for more output may pass here again. */
static clzip_status flush_stream(clzip_encoder *encoder, clzip_flush flush)
{
    const clzip_status status = clz_pipeline_flush(encoder->pipeline, flush);
    if (status || flush != CLZIP_FLUSH_FINISH)
        return status ? status : clz_pipeline_drain(encoder->pipeline);
    encoder->ended = true;
    return close_pipeline(encoder);
}

static clzip_status run(clzip_encoder *encoder, clzip_cursor *cursor, clzip_flush flush, int *done)
{
    clzip_status status = CLZIP_OK;
    if (encoder->pipeline && clz_pipeline_inherited(encoder->pipeline))
        return CLZIP_ERROR_ARGUMENT;
    if (!encoder->pipeline && !encoder->ended)
        status =
            start_stream(encoder, flush == CLZIP_FLUSH_FINISH ? cursor->in_size : CLZ_UNKNOWN_SIZE);
    while (!status && cursor->in_size) {
        if (!deliver(encoder, cursor))
            return CLZIP_OK;
        const size_t size = MIN(cursor->in_size, SLICE_BYTES);
        status = clz_pipeline_write(encoder->pipeline, cursor->in, size);
        cursor->in += size;
        cursor->in_size -= size;
    }
    if (!status && flush && !encoder->ended)
        status = flush_stream(encoder, flush);
    if (!status)
        *done = deliver(encoder, cursor) || !flush;
    return status;
}

clzip_status clzip_encoder_run(clzip_encoder *encoder, clzip_cursor *cursor, clzip_flush flush,
                               int *done)
{
    if (done)
        *done = 0;
    if (!encoder || !cursor || !done || (unsigned)flush > CLZIP_FLUSH_FINISH ||
        (cursor->in_size && !cursor->in) || (cursor->out_size && !cursor->out) || encoder->spent ||
        (encoder->ended && (cursor->in_size || flush != CLZIP_FLUSH_FINISH)))
        return CLZIP_ERROR_ARGUMENT;
    const clzip_status status = run(encoder, cursor, flush, done);
    if (status)
        close_pipeline(encoder);
    encoder->spent = status || (encoder->ended && *done);
    return status;
}

clzip_status clzip_encoder_new(const clzip_context *ctx, clzip_encoder **encoder)
{
    if (!encoder)
        return CLZIP_ERROR_ARGUMENT;
    *encoder = NULL;
    clzip_encoder *made = malloc(sizeof *made);
    if (!made)
        return CLZIP_ERROR_MEMORY;
    *made = (clzip_encoder){.ctx = clz_context_copy(ctx), .lock = PTHREAD_MUTEX_INITIALIZER};
    const clzip_status status = made->ctx ? clz_check_stream(made->ctx) : CLZIP_ERROR_MEMORY;
    if (status) {
        clzip_encoder_free(made);
        return status;
    }
    made->ctx->option[CLZIP_OPTION_MEMORY] /= 2; /* the rest is for the two buffers */
    *encoder = made;
    return CLZIP_OK;
}

clzip_status clzip_encoder_reset(clzip_encoder *encoder)
{
    if (!encoder)
        return CLZIP_ERROR_ARGUMENT;
    close_pipeline(encoder);
    encoder->ended = encoder->spent = false;
    encoder->ready.size = encoder->delivered = encoder->incoming.size = 0;
    return CLZIP_OK;
}

void clzip_encoder_free(clzip_encoder *encoder)
{
    if (!encoder)
        return;
    close_pipeline(encoder);
    clzip_context_free(encoder->ctx);
    free(encoder->ready.data);
    free(encoder->incoming.data);
    free(encoder);
}

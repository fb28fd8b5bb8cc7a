/*
 * The one stage that sees chunks in order. It adds headers and trailers, combines checksums and
 * gathers output for the sinks. For a buffer it only chooses each chunk's place, as one thread
 * cannot copy as fast as a GPU compresses.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "pipeline/clock.h"
#include "pipeline/state.h"

enum { MAX_VECTORS = 256 };

_Static_assert((int)CLZ_TRAILER_MAX_BYTES <= CLZ_ENCODE_SLACK, "a trailer goes after its chunk");

/* Output of one member that its sink has not yet been given. */
struct gather {
    struct clz_pipeline *pipeline;
    struct clz_member *member;
    size_t count;
    struct iovec vectors[MAX_VECTORS];
};

static bool failed(const struct gather *gather)
{
    return clz_failure_status(&gather->pipeline->failure) ||
           clz_failure_status(&gather->member->failure);
}

static void send_gathered(struct gather *gather)
{
    if (gather->count && !failed(gather)) {
        const struct clz_sink *sink = &gather->member->sink;
        const clzip_status status = sink->write(sink->user, gather->vectors, gather->count);
        clz_fail(&gather->pipeline->failure, status, errno);
    }
    gather->count = 0;
}

/* Appends to the member's output. For a buffer, returns where the caller must put the bytes. */
static uint8_t *place(struct gather *gather, const uint8_t *data, size_t size)
{
    struct clz_member *member = gather->member;
    const uint64_t offset = member->result.out_bytes;
    if (!size || failed(gather))
        return NULL;
    if (!member->sink.write && size > member->sink.capacity - offset) {
        clz_fail(&member->failure, CLZIP_ERROR_OUTPUT_FULL, 0);
        return NULL;
    }
    member->result.out_bytes += size;
    gather->pipeline->out_bytes += size;
    if (!member->sink.write)
        return member->sink.buffer + offset;
    gather->vectors[gather->count++] = (struct iovec){(void *)data, size};
    if (gather->count == MAX_VECTORS)
        send_gathered(gather);
    return NULL;
}

static void combine_check(struct clz_member *member, uint32_t check, uint32_t length)
{
    uint32_t *total = &member->result.check;
    if (member->format == CLZIP_FORMAT_BGZF)
        return;
    if (!member->result.in_bytes)
        *total = check;
    else if (member->check == CLZ_CHECK_CRC32)
        *total = (uint32_t)crc32_combine(*total, check, length);
    else if (member->check == CLZ_CHECK_ADLER32)
        *total = (uint32_t)adler32_combine(*total, check, length);
}

static void write_chunk(struct gather *gather, struct clz_batch *batch, size_t index)
{
    struct clz_pipeline *pipeline = gather->pipeline;
    struct clz_member *member = gather->member;
    struct clz_member_result *result = &member->result;
    struct clz_row *chunk = &batch->chunks[index];
    const uint32_t length = batch->spans[index].length;
    uint8_t *out = batch->out + chunk->out_offset;

    uint8_t *header = place(gather, member->header, member->header_bytes);
    if (header)
        memcpy(header, member->header, member->header_bytes);
    member->header_bytes = 0;
    if (member->index && (length || !pipeline->index.size) &&
        !clz_gzi_add(&pipeline->index, result->out_bytes, result->in_bytes))
        clz_fail(&pipeline->failure, CLZIP_ERROR_MEMORY, ENOMEM);

    combine_check(member, chunk->check, length);
    result->in_bytes += length;
    pipeline->in_bytes += length;
    if (chunk->last) {
        clz_trailer_write(member->format, result->check, result->in_bytes, out + chunk->out_bytes);
        chunk->out_bytes += (uint32_t)clz_trailer_bytes(member->format);
    }
    chunk->target = place(gather, out, chunk->out_bytes);
    batch->copy_bytes += chunk->target ? chunk->out_bytes : 0;
}

void clz_write_batch(struct clz_batch *batch, struct clz_tally *tally)
{
    struct clz_pipeline *pipeline = batch->pipeline;
    const uint64_t start_ns = clz_now_ns();
    struct gather gather;
    gather.pipeline = pipeline;
    gather.count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        gather.member = batch->chunks[i].member;
        if (!failed(&gather))
            write_chunk(&gather, batch, i);
        if (batch->chunks[i].last || i + 1 == batch->count)
            send_gathered(&gather);
        if (batch->chunks[i].last)
            clz_finish_member(pipeline, gather.member);
    }
    pipeline->on_device = batch->on_device;
    clz_report_progress(pipeline);
    tally->stat[CLZIP_STAT_WRITE_NS] += clz_now_ns() - start_ns;
}

void clz_finish_member(struct clz_pipeline *pipeline, struct clz_member *member)
{
    member->result.status = clz_fail(&member->failure, clz_failure_status(&pipeline->failure),
                                     clz_failure_errno(&pipeline->failure));
    member->result.error = clz_failure_errno(&member->failure);
    if (member->sink.done) {
        const clzip_status status = member->sink.done(member->sink.user, &member->result);
        clz_fail(&pipeline->failure, status, errno);
    }
    free(member);
}

void clz_report_progress(struct clz_pipeline *pipeline)
{
    const clzip_context *ctx = pipeline->ctx;
    if (!pipeline->progress)
        return;
    pthread_mutex_lock(&pipeline->callback_lock);
    if (!clz_failure_status(&pipeline->failure) &&
        ctx->progress(ctx->progress_user, pipeline->in_bytes, pipeline->out_bytes,
                      pipeline->on_device))
        clz_pipeline_cancel(pipeline);
    pthread_mutex_unlock(&pipeline->callback_lock);
}

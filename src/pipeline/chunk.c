/* The work that is done on single chunks, by any number of threads at once and without a lock. */
#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "deflate/copy.h"
#include "lz77/lz77.h"
#include "pipeline/clock.h"
#include "pipeline/io.h"
#include "pipeline/state.h"
#include "pipeline/verify.h"

/* One chunk in one thread's hands. */
struct job {
    struct clz_batch *batch;
    size_t index;
    struct clz_row *chunk;
    struct clz_input input;
    struct clz_workspace *workspace;
    uint64_t lap_ns;
};

/* Charges the time since the last lap to a statistic. */
static void lap(struct job *job, clzip_stat stat)
{
    const uint64_t now_ns = clz_now_ns();
    job->workspace->tally.stat[stat] += now_ns - job->lap_ns;
    job->lap_ns = now_ns;
}

void clz_chunk_read(struct clz_batch *batch, size_t index, uint32_t bytes, uint8_t *staged)
{
    struct clz_row *chunk = &batch->chunks[index];
    chunk->file_bytes -= bytes;
    const ssize_t got =
        clz_pread_all(chunk->member->fd, staged + batch->spans[index].offset + chunk->file_bytes,
                      bytes, chunk->file_offset + chunk->file_bytes);
    if (got < 0)
        clz_fail(&chunk->member->failure, CLZIP_ERROR_READ, errno);
    else if ((size_t)got < bytes)
        clz_fail(&chunk->member->failure, CLZIP_ERROR_INPUT_CHANGED, 0);
}

static void load(struct job *job)
{
    struct clz_batch *batch = job->batch;
    const struct clz_row *chunk = job->chunk;
    const struct clz_span span = batch->spans[job->index];
    if (batch->ticket) {
        const uint8_t *from = chunk->borrowed ? chunk->borrowed : batch->own + span.offset;
        uint8_t *to = batch->staged + span.offset;
        memcpy(to - chunk->lead, from - chunk->lead, chunk->lead);
        clz_copy_away(to + chunk->file_bytes, from + chunk->file_bytes,
                      span.length - chunk->file_bytes);
        if (!chunk->file_bytes)
            job->input.data = from; /* which is in the cache, for the checksum */
    }
    if (chunk->file_bytes)
        clz_chunk_read(batch, job->index, chunk->file_bytes, batch->staged);
}

static void take_checksum(struct job *job)
{
    struct clz_row *chunk = job->chunk;
    if (chunk->member->check == CLZ_CHECK_CRC32)
        chunk->check = libdeflate_crc32(0, job->input.data, job->input.length);
    else if (chunk->member->check == CLZ_CHECK_ADLER32)
        chunk->check = libdeflate_adler32(1, job->input.data, job->input.length);
    lap(job, CLZIP_STAT_READ_NS);
}

/* Gives CLZIP_ERROR_VERIFY if the parse is invalid or, when verifying, wrong. */
static clzip_status pack(struct job *job, const struct clz_parse *parse)
{
    const struct clz_pipeline *pipeline = job->batch->pipeline;
    struct clz_workspace *workspace = job->workspace;
    struct clz_row *chunk = job->chunk;
    const bool bgzf = chunk->member->format == CLZIP_FORMAT_BGZF;
    uint8_t *block = job->batch->out + chunk->out_offset;
    uint8_t *out = block + (bgzf ? CLZ_BGZF_HEAD_BYTES : 0);

    const size_t scratch_bytes = clz_encode_scratch_bytes(pipeline->level);
    if (scratch_bytes && !workspace->scratch)
        workspace->scratch = malloc(scratch_bytes);
    if (scratch_bytes && !workspace->scratch)
        return CLZIP_ERROR_MEMORY;
    size_t size = 0;
    const enum clz_outcome outcome = clz_encode(pipeline->level, job->input, parse, chunk->ending,
                                                workspace->scratch, out, &size);
    chunk->stores_late = outcome == CLZ_TO_STORE && chunk->borrowed && job->input.length &&
                         !chunk->member->sink.write && !bgzf && !pipeline->verify;
    if (chunk->stores_late)
        size = clz_encode_bound(job->input.length, chunk->ending);
    else if (outcome == CLZ_TO_STORE)
        size = clz_store(job->input, chunk->ending, out);
    bool good = outcome != CLZ_REFUSED;
    lap(job, CLZIP_STAT_ENCODE_NS);
    if (good && pipeline->verify) {
        if (!workspace->verifier)
            workspace->verifier = clz_verifier_new();
        if (!workspace->verifier)
            return CLZIP_ERROR_MEMORY;
        good = clz_verify(workspace->verifier, job->input, chunk->ending, out, size);
        lap(job, CLZIP_STAT_VERIFY_NS);
    }
    if (!good)
        return CLZIP_ERROR_VERIFY;
    if (bgzf)
        size = clz_bgzf_frame(block, size, chunk->check, job->input.length);
    chunk->out_bytes = (uint32_t)size;
    return CLZIP_OK;
}

static clzip_status encode(struct job *job)
{
    struct clz_batch *batch = job->batch;
    struct clz_workspace *workspace = job->workspace;
    uint64_t *stat = workspace->tally.stat;
    if (!job->input.length && job->chunk->member->format == CLZIP_FORMAT_BGZF)
        return CLZIP_OK; /* an empty block would read as the end marker */

    if (batch->on_device) {
        const struct clz_parse parse = clz_ticket_parse(batch->ticket, job->index);
        const clzip_status status = pack(job, &parse);
        if (status != CLZIP_ERROR_VERIFY) {
            stat[CLZIP_STAT_DEVICE_BYTES] += job->input.length;
            return status;
        }
        clz_ticket_report_bad(batch->ticket);
    }

    struct clz_parse parse;
    if (!workspace->engine)
        workspace->engine = clz_lz77_new();
    if (!workspace->engine ||
        !clz_lz77_parse(workspace->engine, batch->pipeline->level, job->input, &parse))
        return CLZIP_ERROR_MEMORY;
    lap(job, CLZIP_STAT_CPU_LZ77_NS);
    stat[CLZIP_STAT_CPU_BYTES] += job->input.length;
    stat[CLZIP_STAT_REDONE_BYTES] += batch->ticket ? job->input.length : 0;
    return pack(job, &parse);
}

/* By now the member and the device's buffer may be gone. */
static void copy_out(const struct clz_batch *batch, size_t index)
{
    const struct clz_row *chunk = &batch->chunks[index];
    const struct clz_input input = {.data = chunk->borrowed, .length = batch->spans[index].length};
    const size_t done = chunk->stores_late ? clz_store(input, chunk->ending, chunk->target) : 0;
    clz_copy_away(chunk->target + done, batch->out + chunk->out_offset + done,
                  chunk->out_bytes - done);
}

static struct clz_input input_of(const struct clz_batch *batch, size_t index)
{
    const struct clz_span span = batch->spans[index];
    const uint8_t *borrowed = batch->chunks[index].borrowed;
    return (struct clz_input){
        .data = borrowed && !batch->ticket ? borrowed : batch->staged + span.offset,
        .length = span.length,
        .history = span.history,
    };
}

void clz_chunk_run(struct clz_batch *batch, enum clz_stage stage, size_t index,
                   struct clz_workspace *workspace)
{
    struct clz_failure *failure = &batch->pipeline->failure;
    struct clz_row *chunk = &batch->chunks[index];
    struct job job = {batch, index, chunk, .workspace = workspace, .lap_ns = clz_now_ns()};

    if (stage == CLZ_COPY) {
        if (chunk->target)
            copy_out(batch, index);
        lap(&job, CLZIP_STAT_WRITE_NS);
        return;
    }
    if (clz_failure_status(failure) || clz_failure_status(&chunk->member->failure))
        return;
    job.input = input_of(batch, index);
    if (stage == CLZ_LOAD)
        load(&job);
    if (stage == CLZ_LOAD || !batch->loads)
        take_checksum(&job);
    if (stage == CLZ_ENCODE)
        clz_fail(failure, encode(&job), 0);
}

void clz_workspace_free(struct clz_workspace *workspace)
{
    clz_lz77_free(workspace->engine);
    clz_verifier_free(workspace->verifier);
    free(workspace->scratch);
    *workspace = (struct clz_workspace){0};
}

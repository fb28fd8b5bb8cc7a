/*
 * Fills batches, on the caller's thread, and touches as few bytes as it can. Borrowed memory and
 * large files only become rows of the chunk table. Other input is copied or read straight to its
 * place in the batch's own buffer, where it is pending until it can be cut.
 *
 * A batch never refers to another: history that crosses between them is carried over. For a file,
 * the reader reads the end of each batch itself, so that both see the very same bytes even if the
 * file is being overwritten.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pipeline/clock.h"
#include "pipeline/io.h"
#include "pipeline/state.h"

enum {
    /* Reading this much alone is as quick as handing it to workers. */
    SHARED_READ_BYTES = 1 << 20,
    /* The same, when it would also send a batch off before it is full. */
    EARLY_DISPATCH_BYTES = 4 << 20,
    STALL_MS = 100,
    CACHE_LINE = 64,
};

static bool stopped(const struct clz_pipeline *pipeline)
{
    return clz_failure_status(&pipeline->failure) ||
           clz_failure_status(&pipeline->reader.member->failure);
}

static bool out_of_memory(struct clz_pipeline *pipeline)
{
    clz_fail(&pipeline->failure, CLZIP_ERROR_MEMORY, ENOMEM);
    return false;
}

/* History that the next chunk must bring into the layout itself. */
static uint32_t next_lead(const struct clz_reader *reader)
{
    const struct clz_batch *batch = reader->batch;
    const bool follows = batch->count && !batch->chunks[batch->count - 1].last;
    return follows ? 0 : reader->cutter.history;
}

static size_t next_offset(const struct clz_reader *reader)
{
    return reader->batch->end + next_lead(reader);
}

/* Reads up to `bytes` from the end of what the open batch has left in the member's file. */
static void read_tail(struct clz_reader *reader, size_t bytes)
{
    struct clz_batch *batch = reader->batch;
    for (size_t i = batch->count; bytes && i && !batch->chunks[i - 1].last; i--) {
        const struct clz_row *chunk = &batch->chunks[i - 1];
        const size_t in_place = batch->spans[i - 1].length - chunk->file_bytes;
        bytes -= MIN(bytes, in_place);
        const uint32_t part = (uint32_t)MIN(bytes, chunk->file_bytes);
        if (part)
            clz_chunk_read(batch, i - 1, part, batch->own);
        bytes -= part;
    }
}

/* Sends off the open batch, if it has any chunk, and keeps what the next one needs of it. */
static void send_batch(struct clz_pipeline *pipeline, bool draining)
{
    struct clz_reader *reader = &pipeline->reader;
    struct clz_batch *batch = reader->batch;
    if (!batch || !batch->count)
        return;
    if (reader->attached) {
        const size_t history = reader->cutter.history;
        read_tail(reader, history);
        memcpy(reader->carry, batch->own + next_offset(reader) - history,
               history + reader->pending);
        reader->attached = false;
    }
    reader->batch = NULL;
    clz_dispatch(batch, draining);
    reader->sent_ns = clz_now_ns();
}

/* Sees to an open batch with room for a next chunk of this length. */
static bool make_room(struct clz_pipeline *pipeline, size_t length)
{
    struct clz_reader *reader = &pipeline->reader;
    const size_t weight = clz_span_weight(length, reader->cutter.history);
    if (reader->batch && reader->batch->weight + weight > reader->batch->capacity)
        send_batch(pipeline, false);
    if (!reader->batch)
        reader->batch = clz_batch_open(pipeline);
    return reader->batch || out_of_memory(pipeline);
}

/* Returns where the pending bytes lie in a batch that has room for them to become any chunk, and
 * for one byte more; NULL if memory ran out. */
static uint8_t *attach(struct clz_pipeline *pipeline)
{
    struct clz_reader *reader = &pipeline->reader;
    const size_t history = reader->cutter.history;
    if (!make_room(pipeline, clz_cutter_limit(&reader->cutter)))
        return NULL;
    if (!clz_batch_need_own(reader->batch)) {
        out_of_memory(pipeline);
        return NULL;
    }
    uint8_t *pending = reader->batch->own + next_offset(reader);
    if (!reader->attached)
        memcpy(pending - history, reader->carry, history + reader->pending);
    reader->attached = true;
    return pending;
}

/* Cuts a chunk from `available` bytes into the open batch. After the last, the member is gone. */
static struct clz_row *add_chunk(struct clz_reader *reader, const uint8_t *data, uint64_t available,
                                 clzip_flush flush, struct clz_cut *cut)
{
    struct clz_batch *batch = reader->batch;
    const uint32_t lead = next_lead(reader);
    *cut = clz_cutter_next(&reader->cutter, data, available, flush);

    batch->spans[batch->count] =
        (struct clz_span){(uint32_t)batch->end + lead, cut->length, cut->history};
    struct clz_row *chunk = &batch->chunks[batch->count++];
    *chunk = (struct clz_row){
        .member = reader->member,
        .lead = lead,
        .out_offset = (uint32_t)batch->out_need,
        .ending = cut->ending,
        .last = cut->flushed && flush == CLZIP_FLUSH_FINISH,
    };
    batch->end += lead + cut->length;
    batch->in_bytes += cut->length;
    batch->weight += clz_span_weight(cut->length, cut->history);
    batch->out_need += roundup(clz_encode_bound(cut->length, cut->ending) + CLZ_BGZF_FRAME_BYTES +
                                   CLZ_ENCODE_SLACK,
                               CACHE_LINE);
    if (chunk->last) {
        reader->member = NULL;
        reader->attached = false;
    }
    return chunk;
}

/* Cuts what chunks are certain from the pending bytes; with a flush, all of them. */
static void cut_pending(struct clz_pipeline *pipeline, clzip_flush flush)
{
    struct clz_reader *reader = &pipeline->reader;
    struct clz_cut cut = {0};
    while (flush ? !cut.flushed : reader->pending > clz_cutter_limit(&reader->cutter)) {
        const uint8_t *data = attach(pipeline);
        if (!data)
            return;
        add_chunk(reader, data, reader->pending, flush, &cut);
        reader->pending -= cut.length;
    }
}

/* Where more input goes, and how much of it; NULL if the member cannot go on. */
static uint8_t *space_for_input(struct clz_pipeline *pipeline, size_t *room)
{
    const struct clz_reader *reader = &pipeline->reader;
    uint8_t *pending = stopped(pipeline) ? NULL : attach(pipeline);
    if (!pending)
        return NULL;
    *room =
        MIN(CLZ_CHUNK_BYTES + 1, reader->batch->capacity - next_offset(reader)) - reader->pending;
    return pending + reader->pending;
}

static void take_input(struct clz_pipeline *pipeline, size_t size)
{
    pipeline->reader.pending += size;
    pipeline->reader.flushed = CLZIP_FLUSH_NONE;
    cut_pending(pipeline, CLZIP_FLUSH_NONE);
}

clzip_status clz_pipeline_begin(struct clz_pipeline *pipeline, const struct clz_stream *stream,
                                const struct clz_sink *sink)
{
    struct clz_reader *reader = &pipeline->reader;
    const size_t header_bytes = clz_header_bytes(stream);
    if (clz_failure_status(&pipeline->failure))
        return clz_failure_raise(&pipeline->failure);
    struct clz_member *member = calloc(1, sizeof *member + header_bytes);
    if (!member) {
        out_of_memory(pipeline);
        return CLZIP_ERROR_MEMORY;
    }
    member->sink = *sink;
    member->format = stream->format;
    if (stream->format == CLZIP_FORMAT_ZLIB)
        member->check = CLZ_CHECK_ADLER32;
    else if (stream->format != CLZIP_FORMAT_RAW || stream->crc)
        member->check = CLZ_CHECK_CRC32;
    member->index = stream->index && stream->format == CLZIP_FORMAT_BGZF;
    member->header_bytes = header_bytes;
    clz_header_write(stream, pipeline->level, member->header);

    reader->member = member;
    reader->cutter = clz_cutter_start(stream);
    reader->attached = false;
    reader->pending = 0;
    reader->flushed = CLZIP_FLUSH_NONE;
    const size_t history = reader->cutter.history;
    if (history)
        memcpy(reader->carry, stream->dictionary + stream->dictionary_size - history, history);
    return CLZIP_OK;
}

clzip_status clz_pipeline_write(struct clz_pipeline *pipeline, const void *data, size_t size)
{
    size_t room = 0;
    uint8_t *space;
    for (size_t done = 0; done < size && (space = space_for_input(pipeline, &room)); done += room) {
        room = MIN(room, size - done);
        memcpy(space, (const uint8_t *)data + done, room);
        take_input(pipeline, room);
    }
    return clz_failure_raise(&pipeline->failure);
}

clzip_status clz_pipeline_flush(struct clz_pipeline *pipeline, clzip_flush flush)
{
    struct clz_reader *reader = &pipeline->reader;
    if (flush > reader->flushed && !clz_failure_status(&pipeline->failure)) {
        reader->flushed = flush;
        cut_pending(pipeline, flush);
    }
    return clz_failure_raise(&pipeline->failure);
}

clzip_status clz_pipeline_end(struct clz_pipeline *pipeline)
{
    return clz_pipeline_flush(pipeline, CLZIP_FLUSH_FINISH);
}

clzip_status clz_pipeline_end_with_memory(struct clz_pipeline *pipeline, const void *data,
                                          size_t size)
{
    struct clz_reader *reader = &pipeline->reader;
    const struct clz_cutter *cutter = &reader->cutter;
    const uint8_t *bytes = size ? data : (const uint8_t *)"";

    /* A dictionary does not lie before the input, so chunks that reach into it are copied. */
    for (size_t copied = 0; cutter->history > cutter->total_bytes; copied += CLZ_WINDOW) {
        if (copied >= size || stopped(pipeline))
            return clz_pipeline_end(pipeline);
        clz_pipeline_write(pipeline, bytes + copied, MIN(size - copied, CLZ_WINDOW));
    }
    reader->attached = false;
    reader->pending = 0;

    while (reader->member && !clz_failure_status(&pipeline->failure)) {
        const uint8_t *next = bytes + cutter->total_bytes;
        const size_t rest = stopped(pipeline) ? 0 : size - cutter->total_bytes;
        struct clz_cut cut;
        if (make_room(pipeline, MIN(rest, clz_cutter_limit(cutter))))
            add_chunk(reader, next, rest, CLZIP_FLUSH_FINISH, &cut)->borrowed = next;
    }
    return clz_failure_raise(&pipeline->failure);
}

/* Leaves all but the last chunk of this range to the workers, and seeks past what it left. */
static void share_file(struct clz_pipeline *pipeline, uint64_t start, uint64_t size, bool borrow)
{
    struct clz_reader *reader = &pipeline->reader;
    const struct clz_cutter *cutter = &reader->cutter;
    while (size - cutter->total_bytes > CLZ_CHUNK_BYTES && !stopped(pipeline) && attach(pipeline)) {
        const uint64_t done = cutter->total_bytes;
        struct clz_cut cut;
        struct clz_row *chunk = add_chunk(reader, NULL, size - done, CLZIP_FLUSH_NONE, &cut);
        chunk->file_offset = start + done;
        chunk->file_bytes = cut.length;
        reader->batch->loads = true;
    }
    if (!borrow && reader->batch) {
        if (MIN(reader->batch->in_bytes, size) >= EARLY_DISPATCH_BYTES)
            send_batch(pipeline, false);
        else
            read_tail(reader, SIZE_MAX);
    }
    if (lseek(reader->member->fd, (off_t)(start + cutter->total_bytes), SEEK_SET) < 0)
        clz_fail(&reader->member->failure, CLZIP_ERROR_READ, errno);
}

/* Returns whether there is input. If it stalls or trickles, whole chunks go on their way. */
static bool await_input(struct clz_pipeline *pipeline)
{
    struct clz_reader *reader = &pipeline->reader;
    const uint64_t waited_ms = (clz_now_ns() - reader->sent_ns) / 1000000;
    if (waited_ms < STALL_MS)
        return clz_wait_readable(reader->member->fd, STALL_MS - (int)waited_ms);
    send_batch(pipeline, false);
    clz_report_progress(pipeline);
    reader->sent_ns = clz_now_ns();
    return false;
}

static void read_rest(struct clz_pipeline *pipeline, bool may_stall)
{
    struct clz_member *member = pipeline->reader.member;
    size_t room = 0;
    for (uint8_t *space; (space = space_for_input(pipeline, &room));) {
        if (may_stall && !await_input(pipeline))
            continue;
        const uint64_t start_ns = clz_now_ns();
        const ssize_t got = clz_read_some(member->fd, space, room);
        if (got < 0)
            clz_fail(&member->failure, CLZIP_ERROR_READ, errno);
        pipeline->ctx->stat[CLZIP_STAT_READ_NS] += clz_now_ns() - start_ns;
        if (got <= 0)
            return;
        take_input(pipeline, (size_t)got);
    }
}

/* The size is a hint only: a file may grow, and those of /proc and /sys misstate theirs. */
static void read_file(struct clz_pipeline *pipeline, const struct stat *before, bool borrow)
{
    struct clz_reader *reader = &pipeline->reader;
    struct clz_member *member = reader->member;
    const off_t start = lseek(member->fd, 0, SEEK_CUR);
    const uint64_t size = start >= 0 && start < before->st_size ? before->st_size - start : 0;
    const bool shared = size > SHARED_READ_BYTES && !reader->cutter.rsyncable;
    if (shared)
        share_file(pipeline, (uint64_t)start, size, borrow);
    read_rest(pipeline, false);

    struct stat after;
    if (!stopped(pipeline) && reader->cutter.total_bytes + reader->pending < size &&
        (shared || fstat(member->fd, &after) != 0 || after.st_size != before->st_size))
        clz_fail(&member->failure, CLZIP_ERROR_INPUT_CHANGED, 0);
    if (shared && !borrow)
        clz_wait_past(pipeline, CLZ_LOAD);
}

clzip_status clz_pipeline_end_with_fd(struct clz_pipeline *pipeline, int fd, bool borrow)
{
    struct clz_member *member = pipeline->reader.member;
    struct stat info;
    member->fd = fd;
    if (fstat(fd, &info) != 0) {
        clz_fail(&member->failure, CLZIP_ERROR_READ, errno);
    } else if (S_ISREG(info.st_mode)) {
        read_file(pipeline, &info, borrow);
    } else {
        clz_enlarge_pipe(fd);
        pipeline->reader.sent_ns = clz_now_ns();
        read_rest(pipeline, true);
    }
    const clzip_status own_status = clz_failure_status(&member->failure);
    const int error = clz_failure_errno(&member->failure);
    const clzip_status status = clz_pipeline_end(pipeline);
    if (!status && own_status)
        errno = error;
    return status ? status : own_status;
}

clzip_status clz_pipeline_drain(struct clz_pipeline *pipeline)
{
    send_batch(pipeline, true);
    clz_wait_past(pipeline, CLZ_COPY);
    return clz_failure_raise(&pipeline->failure);
}

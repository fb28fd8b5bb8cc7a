/*
 * libdeflate only decodes up to a final block, so the task's input gets one appended: a stored
 * block of zeros. That this sentinel was read as a block of its own proves that the input ended
 * between blocks, whatever the marker there really was. A reading that is out of step with it
 * cannot end where it does, with one exception:
 *
 * - Huffman data in the zeros repeats one codeword. That ends the block at once or never, and the
 *   zeros outlast the longest dynamic header, of 286 bytes.
 * - A block that starts in the zeros, or in the sentinel's length, is stored and fails its check.
 * - A final stored block that started earlier can swallow the sentinel. Then the sentinel's header
 *   shows up in the output, and the run is dropped.
 */
#include "inflate/task.h"

#include <libdeflate.h>

enum {
    SENTINEL_HEADER_BYTES = 5,
    SENTINEL_ZEROS = 320,
    SENTINEL_BYTES = SENTINEL_HEADER_BYTES + SENTINEL_ZEROS,
};

static const uint8_t sentinel[SENTINEL_BYTES] = {1, 0x40, 0x01, 0xbf, 0xfe};

/* Decodes from cursor->in, which has the sentinel after it, to the end of the body or input. */
static bool add_run(struct clz_task *task, clzip_cursor *cursor)
{
    size_t used;
    size_t made;
    if (libdeflate_deflate_decompress_ex(task->libdeflate, cursor->in,
                                         cursor->in_size + SENTINEL_BYTES, cursor->out,
                                         cursor->out_size, &used, &made) != LIBDEFLATE_SUCCESS)
        return false;
    const bool final = used <= cursor->in_size;
    if (!final) {
        if (used != cursor->in_size + SENTINEL_BYTES || made < SENTINEL_ZEROS)
            return false;
        if (made >= SENTINEL_BYTES &&
            memcmp(cursor->out + made - SENTINEL_BYTES, sentinel, SENTINEL_BYTES) == 0)
            return false;
        used = cursor->in_size;
        made -= SENTINEL_ZEROS;
    }
    task->runs[task->run_count++] = (struct clz_run){
        .start = task->end - cursor->in_size,
        .body = {used, made, clz_body_check(task->wrapper, cursor->out, made)},
        .data = cursor->out,
        .final = final,
    };
    cursor->in += used;
    cursor->in_size -= used;
    cursor->out += made;
    cursor->out_size -= made;
    return final;
}

/* Moves to the next member's body, which is `gap` bytes and a header away. */
static bool find_body(clzip_cursor *cursor, size_t gap)
{
    if (cursor->in_size < gap + 2 || memcmp(cursor->in + gap, "\x1f\x8b", 2) != 0)
        return false;
    cursor->in += gap;
    cursor->in_size -= gap;
    struct clz_frame frame;
    clz_frame_start(&frame, &(struct clz_frame_rules){0});
    return clz_frame_parse(&frame, cursor, false) == CLZIP_OK && frame.state == CLZ_FRAME_DEFLATE;
}

void clz_task_run(void *owner)
{
    struct clz_task *task = owner;
    const size_t in_room = task->max_in_bytes + SENTINEL_BYTES;
    const size_t out_room = task->max_out_bytes + SENTINEL_ZEROS;
    task->run_count = task->next_run = 0;
    if (!task->libdeflate)
        task->libdeflate = libdeflate_alloc_decompressor();
    if (!task->libdeflate || !clz_block_reserve(&task->buffer, in_room + out_room, 0))
        return;

    /* The input ends where the output starts, so that few pages are touched. */
    const size_t in_bytes = (size_t)(task->end - task->start);
    uint8_t *in = task->buffer.data + task->max_in_bytes - in_bytes;
    clz_source_copy(task->source, task->start, task->end, in);
    memcpy(in + in_bytes, sentinel, SENTINEL_BYTES);
    clzip_cursor cursor = {in, in_bytes, task->buffer.data + in_room, out_room};

    bool more = !task->at_header || find_body(&cursor, 0);
    while (more && cursor.in_size && task->run_count < CLZ_TASK_RUNS)
        more = add_run(task, &cursor) && task->wrapper == CLZ_WRAP_GZIP &&
               find_body(&cursor, CLZ_GZIP_TRAILER_BYTES);
}

void clz_task_release(struct clz_task *task)
{
    clz_block_release(&task->buffer);
    if (task->libdeflate)
        libdeflate_free_decompressor(task->libdeflate);
}

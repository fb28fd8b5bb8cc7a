/* How large a slot's buffers are, and growing them. They never shrink. */
#include <sys/param.h>

#include "lz77/levels.h"
#include "opencl/kernels/state.h"

/* Kernels load, but never use, up to this much past the last chunk. */
enum { INPUT_OVERRUN = 512 };

static size_t whole_tiles(size_t capacity)
{
    return (capacity + CLZ_TILE - 1) / CLZ_TILE * CLZ_TILE;
}

static size_t most_chunks(size_t capacity)
{
    return capacity / CLZ_TILE;
}

static void size_buffers(int level, size_t capacity, size_t *bytes)
{
    const struct clz_level *row = clz_level(level);
    const size_t piece_rows = capacity / CLZ_PIECE + most_chunks(capacity);
    bytes[CLZ_BUFFER_INPUT] = capacity + INPUT_OVERRUN;
    bytes[CLZ_BUFFER_CHUNKS] = most_chunks(capacity) * sizeof(struct clz_chunk);
    bytes[CLZ_BUFFER_LEVEL] = sizeof *row;
    bytes[CLZ_BUFFER_PREV] = MAX(capacity * row->keys * sizeof(uint16_t),
                                 CLZ_TOKEN_ROOM(capacity) * (1 + row->judges) * sizeof(uint32_t));
    bytes[CLZ_BUFFER_MATCHES] = row->passes ? capacity * CLZ_KEPT * sizeof(uint32_t) : 0;
    bytes[CLZ_BUFFER_CHOICES] = capacity * sizeof(uint32_t);
    bytes[CLZ_BUFFER_PIECES] = piece_rows * sizeof(struct clz_piece);
    bytes[CLZ_BUFFER_SUMS] = piece_rows * CLZ_SYMBOLS * sizeof(uint32_t);
    bytes[CLZ_BUFFER_BLOCKS] = piece_rows * sizeof(struct clz_block);
    bytes[CLZ_BUFFER_EXTENTS] = piece_rows * sizeof(struct clz_extent);
    bytes[CLZ_BUFFER_PRICES] = piece_rows * CLZ_SYMBOLS * sizeof(uint16_t);
    bytes[CLZ_BUFFER_DRAFTS] = row->judges ? piece_rows * sizeof(struct clz_draft) : 0;
    bytes[CLZ_BUFFER_RESULTS] = most_chunks(capacity) * sizeof(struct clz_result);
}

size_t clz_most_output_bytes(size_t capacity)
{
    return (CLZ_MAX_TOKENS(capacity) + 2 * most_chunks(capacity)) * sizeof(uint32_t) +
           capacity / CLZ_PIECE * sizeof(struct clz_block);
}

static size_t pinned_input_bytes(size_t capacity)
{
    return capacity +
           most_chunks(capacity) * (sizeof(struct clz_chunk) + sizeof(struct clz_result));
}

struct clz_slot_needs clz_slot_needs(int level, size_t capacity)
{
    capacity = whole_tiles(capacity);
    size_t bytes[CLZ_BUFFERS];
    size_buffers(level, capacity, bytes);
    struct clz_slot_needs needs = {0, 0,
                                   pinned_input_bytes(capacity) + clz_most_output_bytes(capacity)};
    for (int i = 0; i < CLZ_BUFFERS; i++) {
        needs.device_bytes += bytes[i];
        if (bytes[i] > needs.largest_buffer_bytes)
            needs.largest_buffer_bytes = bytes[i];
    }
    return needs;
}

/*
 * The cheapest path takes three times the memory, and needs six slots in flight to fill a GPU.
 * Trials are many short launches, which gain 7% on an H200 from a seventh.
 */
size_t clz_slot_best_capacity(int level)
{
    const struct clz_level *row = clz_level(level);
    const size_t chunks = row->judges ? 48 : row->passes ? 60 : 128;
    return chunks * clz_span_weight(CLZ_CHUNK_BYTES, CLZ_WINDOW);
}

size_t clz_slot_device_bytes(const struct clz_slot *slot)
{
    size_t bytes = 0;
    for (int i = 0; i < CLZ_BUFFERS; i++)
        bytes += slot->buffer_bytes[i];
    return bytes;
}

bool clz_reserve_output(struct clz_slot *slot, size_t needed_bytes, size_t ample_bytes,
                        struct clz_cl_error *error)
{
    return needed_bytes <= slot->output.bytes || clz_pin(slot, &slot->output, ample_bytes, error);
}

static void release_buffer(struct clz_slot *slot, int buffer)
{
    if (slot->buffers[buffer])
        clReleaseMemObject(slot->buffers[buffer]);
    slot->buffers[buffer] = NULL;
    slot->buffer_bytes[buffer] = 0;
}

uint8_t *clz_slot_reserve(struct clz_slot *slot, int level, size_t capacity,
                          struct clz_cl_error *error)
{
    capacity = whole_tiles(capacity);
    size_t bytes[CLZ_BUFFERS];
    size_buffers(level, capacity, bytes);
    for (int i = 0; i < CLZ_BUFFERS; i++) {
        if (bytes[i] <= slot->buffer_bytes[i])
            continue;
        release_buffer(slot, i);
        cl_int code;
        slot->buffers[i] = clCreateBuffer(slot->context, CL_MEM_READ_WRITE, bytes[i], NULL, &code);
        if (!clz_call_ok(code, "clCreateBuffer", error))
            return NULL;
        slot->buffer_bytes[i] = bytes[i];
    }
    if (pinned_input_bytes(capacity) > slot->input.bytes &&
        !clz_pin(slot, &slot->input, pinned_input_bytes(capacity), error))
        return NULL;
    if (!clz_reserve_output(slot, capacity, capacity, error))
        return NULL;
    slot->level = level;
    slot->capacity = capacity;
    slot->chunks = (struct clz_chunk *)(slot->input.host + capacity);
    slot->results = (struct clz_result *)(slot->chunks + most_chunks(capacity));
    return slot->input.host;
}

void clz_release_buffers(struct clz_slot *slot)
{
    for (int i = 0; i < CLZ_BUFFERS; i++)
        release_buffer(slot, i);
    clz_unpin(slot, &slot->input);
    clz_unpin(slot, &slot->output);
}

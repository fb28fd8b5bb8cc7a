/*
 * Random access to BGZF through a .gzi index: a count, then for each block but the first its
 * offsets in the file and in the data, all as 64-bit little-endian numbers.
 *
 * An index of another file would silently give other bytes. So the entries around each end of the
 * range, and the last one, are compared with the blocks' own sizes before anything is written.
 */
#include <endian.h>
#include <sys/param.h>

#include "inflate/drive.h"
#include "pipeline/io.h"

enum { COUNT_BYTES = 8, HEADER_BYTES = 12, SUBFIELD_BYTES = 4, SIZE_BYTES = 4 };

struct place {
    uint64_t packed, plain;
};

/* Once `status` is set, reads give zeros. */
struct lookup {
    clzip_context *ctx;
    int fd, index_fd;
    uint64_t file_bytes;
    uint64_t last; /* entry 0 is the first block, which the index leaves out */
    clzip_status status;
};

static void fail(struct lookup *lookup, clzip_status status, const char *message)
{
    if (lookup->status == CLZIP_OK)
        lookup->status = clz_context_fail(lookup->ctx, status, "%s", message);
}

static void require(struct lookup *lookup, bool fits)
{
    if (!fits)
        fail(lookup, CLZIP_ERROR_CORRUPT, "the index does not match the file");
}

static uint64_t read_number(struct lookup *lookup, int fd, uint64_t offset, size_t bytes)
{
    uint64_t value = 0;
    if (lookup->status != CLZIP_OK)
        return 0;
    const ssize_t result = clz_pread_all(fd, &value, bytes, offset);
    if (result < 0)
        lookup->status = clz_context_fail(lookup->ctx, CLZIP_ERROR_READ, "read error: %m");
    require(lookup, (size_t)result == bytes);
    return le64toh(value);
}

static struct place entry(struct lookup *lookup, uint64_t number)
{
    if (number == 0)
        return (struct place){0, 0};
    const uint64_t at = COUNT_BYTES + (number - 1) * sizeof(struct place);
    const uint64_t packed = read_number(lookup, lookup->index_fd, at, 8);
    require(lookup, packed <= lookup->file_bytes);
    return (struct place){packed, read_number(lookup, lookup->index_fd, at + 8, 8)};
}

/* The size of the BGZF block at this offset, or 0 if there is none. */
static uint64_t block_bytes(struct lookup *lookup, uint64_t offset)
{
    enum { GZIP_WITH_EXTRA = 0x04088b1f, SIZE_SUBFIELD = 0x00024342 };
    if (offset + HEADER_BYTES > lookup->file_bytes ||
        (read_number(lookup, lookup->fd, offset, 4) & 0x04ffffff) != GZIP_WITH_EXTRA)
        return 0;
    uint64_t at = offset + HEADER_BYTES;
    const uint64_t end = at + read_number(lookup, lookup->fd, at - 2, 2);
    while (at < end && lookup->status == CLZIP_OK) {
        const uint64_t subfield = read_number(lookup, lookup->fd, at, SUBFIELD_BYTES);
        at += SUBFIELD_BYTES;
        if (subfield == SIZE_SUBFIELD)
            return read_number(lookup, lookup->fd, at, 2) + 1;
        at += subfield >> 16;
    }
    return 0;
}

/* Walks the blocks from the entry before this one, which must lead exactly to it. */
static void check_entry(struct lookup *lookup, uint64_t number)
{
    if (number == 0 || number > lookup->last)
        return;
    struct place at = entry(lookup, number - 1);
    const struct place goal = entry(lookup, number);
    while (at.packed < goal.packed && lookup->status == CLZIP_OK) {
        const uint64_t bytes = block_bytes(lookup, at.packed);
        require(lookup, bytes > HEADER_BYTES);
        at.packed += bytes;
        at.plain += read_number(lookup, lookup->fd, at.packed - SIZE_BYTES, SIZE_BYTES);
    }
    require(lookup, at.packed == goal.packed && at.plain == goal.plain);
}

/* The last entry that starts at or before this offset in the data. */
static uint64_t find_entry(struct lookup *lookup, uint64_t offset)
{
    uint64_t low = 0;
    for (uint64_t high = lookup->last; low < high;) {
        const uint64_t middle = high - (high - low) / 2;
        if (entry(lookup, middle).plain <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    check_entry(lookup, low);
    check_entry(lookup, low + 1);
    return low;
}

static void open_index(struct lookup *lookup)
{
    struct clz_source index;
    clz_source_from_fd(&index, lookup->index_fd);
    if (!index.is_file)
        fail(lookup, CLZIP_ERROR_ARGUMENT, "the index is not a regular file");
    if (!block_bytes(lookup, 0))
        fail(lookup, CLZIP_ERROR_FORMAT, "not in BGZF format");
    const uint64_t bytes = index.file_offset + index.file_bytes;
    lookup->last = bytes / sizeof(struct place);
    if (bytes % sizeof(struct place) != COUNT_BYTES ||
        read_number(lookup, lookup->index_fd, 0, COUNT_BYTES) != lookup->last)
        fail(lookup, CLZIP_ERROR_CORRUPT, "the index is damaged, or not a .gzi file");
    check_entry(lookup, lookup->last);
}

static clzip_status read_range(clzip_context *ctx, int in_fd, int index_fd, uint64_t offset,
                               uint64_t size, int out_fd)
{
    struct clz_drive drive = {.ctx = ctx};
    struct clz_source *source = &drive.source;
    clz_source_from_fd(source, in_fd);
    if (!source->is_file)
        return clz_context_fail(ctx, CLZIP_ERROR_ARGUMENT, "a range needs a regular file");
    struct lookup lookup = {
        .ctx = ctx,
        .fd = in_fd,
        .index_fd = index_fd,
        .file_bytes = source->file_offset + source->file_bytes,
    };
    open_index(&lookup);
    size = MIN(size, UINT64_MAX - offset);
    if (lookup.status != CLZIP_OK || size == 0)
        return lookup.status;

    /* Whole blocks are decoded, so that each one's checksum is checked. */
    const struct place from = entry(&lookup, find_entry(&lookup, offset));
    const uint64_t after = find_entry(&lookup, offset + size - 1) + 1;
    const bool to_the_end = after > lookup.last;
    const struct place to =
        to_the_end ? (struct place){lookup.file_bytes, 0} : entry(&lookup, after);
    require(&lookup, from.packed <= to.packed);
    if (lookup.status != CLZIP_OK || from.packed == to.packed)
        return lookup.status;

    source->file_offset = from.packed;
    source->limit = source->file_bytes = to.packed - from.packed;
    clz_sink_to_fd(&drive.sink, out_fd);
    drive.sink.skip = offset - from.plain;
    drive.sink.limit = size;
    lookup.status = clz_drive_run(&drive);
    ctx->stat[CLZIP_STAT_OUT_BYTES] = size - drive.sink.limit;
    require(&lookup, to_the_end || drive.sink.accepted == to.plain - from.plain);
    return lookup.status;
}

clzip_status clzip_bgzf_read_range(clzip_context *ctx, int in_fd, int index_fd, uint64_t offset,
                                   uint64_t size, int out_fd)
{
    struct clz_call call;
    if (!clz_call_begin(&call, ctx))
        return CLZIP_ERROR_MEMORY;
    if (in_fd < 0 || index_fd < 0 || out_fd < -1)
        return clz_call_end(&call, CLZIP_ERROR_ARGUMENT);
    return clz_call_end(&call, read_range(call.ctx, in_fd, index_fd, offset, size, out_fd));
}

#include "zip/output.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pipeline/io.h"

enum {
    MAX_STORED_BYTES = 4 << 20,
    /* Past the bound of MAX_STORED_BYTES, which is under 1 KiB more. */
    HOLD_BYTES = MAX_STORED_BYTES + (4 << 10),
    /* Small entries are gathered into writes of this size; larger data is not copied for that. */
    GATHER_BYTES = 256 << 10,
    DIRECT_BYTES = 64 << 10,
};

struct clz_zip_output {
    int fd;
    uint64_t offset;     /* bytes of the archive so far, gathered ones included */
    uint64_t data_bytes; /* the part of that which is entries' data */
    uint64_t entries;
    uint8_t *directory;
    size_t directory_bytes, directory_capacity;
    struct libdeflate_decompressor *inflater;
    size_t gathered_bytes;
    uint8_t gathered[GATHER_BYTES];
    uint8_t held[HOLD_BYTES]; /* the current entry's out_bytes, unless it has a descriptor */
    uint8_t plain[MAX_STORED_BYTES];
};

struct clz_zip_output *clz_zip_output_new(int fd)
{
    struct clz_zip_output *output = malloc(sizeof *output);

    if (!output)
        return NULL;
    memset(output, 0, offsetof(struct clz_zip_output, gathered)); /* leaves most pages untouched */
    output->fd = fd;
    output->inflater = libdeflate_alloc_decompressor();
    if (output->inflater)
        return output;
    free(output);
    return NULL;
}

void clz_zip_output_free(struct clz_zip_output *output)
{
    if (!output)
        return;
    libdeflate_free_decompressor(output->inflater);
    free(output->directory);
    free(output);
}

static bool flush(struct clz_zip_output *output)
{
    const size_t size = output->gathered_bytes;

    output->gathered_bytes = 0;
    return !size || clz_write_all(output->fd, output->gathered, size);
}

static bool make_room(struct clz_zip_output *output, size_t size)
{
    return size <= GATHER_BYTES - output->gathered_bytes || flush(output);
}

static bool emit(struct clz_zip_output *output, const void *data, size_t size)
{
    output->offset += size;
    if (size >= DIRECT_BYTES)
        return flush(output) && clz_write_all(output->fd, data, size);
    if (!make_room(output, size))
        return false;
    if (size)
        memcpy(output->gathered + output->gathered_bytes, data, size);
    output->gathered_bytes += size;
    return true;
}

static bool emit_header(struct clz_zip_output *output, struct clz_zip_record *record)
{
    if (!make_room(output, CLZ_ZIP_RECORD_BYTES + record->name_bytes))
        return false;
    record->offset = output->offset;
    const size_t size = clz_zip_put_local(output->gathered + output->gathered_bytes, record);
    output->gathered_bytes += size;
    output->offset += size;
    return true;
}

static bool emit_descriptor(struct clz_zip_output *output, const struct clz_zip_record *record)
{
    uint8_t bytes[CLZ_ZIP_RECORD_BYTES];
    return emit(output, bytes, clz_zip_put_descriptor(bytes, record));
}

clzip_status clz_zip_output_data(struct clz_zip_output *output, struct clz_zip_record *record,
                                 struct iovec *vectors, size_t count)
{
    const uint64_t before = record->out_bytes;

    for (size_t i = 0; i < count; i++)
        record->out_bytes += vectors[i].iov_len;
    if (record->out_bytes <= HOLD_BYTES) {
        uint8_t *at = output->held + before;
        for (size_t i = 0; i < count; i++)
            at = mempcpy(at, vectors[i].iov_base, vectors[i].iov_len);
        return CLZIP_OK;
    }
    if (!record->descriptor) {
        record->descriptor = true;
        if (!emit_header(output, record) || !emit(output, output->held, (size_t)before))
            return CLZIP_ERROR_WRITE;
    }
    output->offset += record->out_bytes - before;
    return flush(output) && clz_writev_all(output->fd, vectors, count) ? CLZIP_OK
                                                                       : CLZIP_ERROR_WRITE;
}

/* Some readers take a link's target only if it is stored. */
static clzip_status emit_held(struct clz_zip_output *output, struct clz_zip_record *record)
{
    record->stored = record->in_bytes <= MAX_STORED_BYTES &&
                     (record->out_bytes >= record->in_bytes || S_ISLNK(record->mode));
    if (record->stored) {
        if (record->in_bytes &&
            libdeflate_deflate_decompress(output->inflater, output->held, (size_t)record->out_bytes,
                                          output->plain, (size_t)record->in_bytes, NULL))
            return CLZIP_ERROR_VERIFY;
        record->out_bytes = record->in_bytes;
    }
    const uint8_t *data = record->stored ? output->plain : output->held;
    return emit_header(output, record) && emit(output, data, (size_t)record->out_bytes)
               ? CLZIP_OK
               : CLZIP_ERROR_WRITE;
}

/* Cuts the output back, if it is a file that ends with what was written here. */
static bool take_back(struct clz_zip_output *output, uint64_t offset)
{
    const off_t end = lseek(output->fd, 0, SEEK_CUR);
    const off_t start = end - (off_t)(output->offset - offset);
    struct stat info;

    if (start < 0 || fstat(output->fd, &info) || !S_ISREG(info.st_mode) || info.st_size != end ||
        ftruncate(output->fd, start) || lseek(output->fd, start, SEEK_SET) != start)
        return false;
    output->offset = offset;
    return true;
}

/*
 * Part of a failed entry is out. What cannot be taken back gets no place in the directory. Readers
 * that go from front to back still meet it: they find a stream that ends, so they can go on to
 * the next entry, and a size that cannot be right, so they do not take it for the whole file.
 */
static bool abandon(struct clz_zip_output *output, struct clz_zip_record *record)
{
    static const uint8_t final_block[] = {0x03, 0x00};

    if (take_back(output, record->offset))
        return true;
    record->out_bytes += sizeof final_block;
    return emit(output, final_block, sizeof final_block) && emit_descriptor(output, record);
}

static bool add_to_directory(struct clz_zip_output *output, const struct clz_zip_record *record)
{
    const size_t needed = output->directory_bytes + CLZ_ZIP_RECORD_BYTES + record->name_bytes;

    if (needed > output->directory_capacity) {
        uint8_t *larger = reallocarray(output->directory, needed, 2);
        if (!larger)
            return false;
        output->directory = larger;
        output->directory_capacity = 2 * needed;
    }
    output->directory_bytes +=
        clz_zip_put_central(output->directory + output->directory_bytes, record);
    output->data_bytes += record->out_bytes;
    output->entries++;
    return true;
}

clzip_status clz_zip_output_end(struct clz_zip_output *output, struct clz_zip_record *record,
                                const struct clz_member_result *result)
{
    clzip_status status;

    if (result->status == CLZIP_ERROR_READ || result->status == CLZIP_ERROR_INPUT_CHANGED)
        return !record->descriptor || abandon(output, record) ? CLZIP_OK : CLZIP_ERROR_WRITE;
    if (result->status)
        return CLZIP_OK; /* the pipeline has failed, and with it the archive */
    record->in_bytes = result->in_bytes;
    record->crc = result->check;
    if (record->descriptor)
        status = emit_descriptor(output, record) ? CLZIP_OK : CLZIP_ERROR_WRITE;
    else
        status = emit_held(output, record);
    return status || add_to_directory(output, record) ? status : CLZIP_ERROR_MEMORY;
}

clzip_status clz_zip_output_finish(struct clz_zip_output *output, uint64_t *archive_bytes,
                                   uint64_t *framing_bytes)
{
    uint8_t end[CLZ_ZIP_RECORD_BYTES];
    const size_t end_bytes =
        clz_zip_put_end(end, output->entries, output->offset, output->directory_bytes);

    if (!emit(output, output->directory, output->directory_bytes) ||
        !emit(output, end, end_bytes) || !flush(output))
        return CLZIP_ERROR_WRITE;
    *archive_bytes = output->offset;
    *framing_bytes = output->offset - output->data_bytes;
    return CLZIP_OK;
}

#include "harness.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "pipeline/io.h"

#define must(condition) ((condition) ? (void)0 : give_up(#condition))

static _Noreturn void give_up(const char *condition)
{
    fprintf(stderr, "harness: not so: %s\n", condition);
    abort();
}

/* ---- Making streams ---- */

static uint8_t *room_for(struct blob *blob, size_t size)
{
    if (!blob->data || blob->capacity - blob->size < size) {
        blob->capacity = 2 * blob->size + size + 1;
        uint8_t *data = realloc(blob->data, blob->capacity);
        must(data);
        blob->data = data;
    }
    return blob->data + blob->size;
}

void put(struct blob *blob, const void *data, size_t size)
{
    uint8_t *room = room_for(blob, size);
    if (size)
        memcpy(room, data, size);
    blob->size += size;
}

void put_number(struct blob *blob, uint64_t value, size_t bytes)
{
    value = htole64(value);
    put(blob, &value, bytes);
}

void put_stored(struct blob *blob, const void *data, size_t size, bool final)
{
    must(size <= UINT16_MAX);
    put_number(blob, final, 1);
    put_number(blob, size, 2);
    put_number(blob, ~size, 2);
    put(blob, data, size);
}

void put_deflated(struct blob *blob, z_stream *zlib, const void *data, size_t size, int flush)
{
    zlib->next_in = data;
    zlib->avail_in = (uInt)size;
    do {
        const uInt room = (uInt)MIN(size + 1024, 1 << 20);
        zlib->next_out = room_for(blob, room);
        zlib->avail_out = room;
        must(deflate(zlib, flush) != Z_STREAM_ERROR);
        blob->size += room - zlib->avail_out;
    } while (!zlib->avail_out);
}

void put_stream(struct blob *blob, enum wrapping wrapping, int level, const uint8_t *data,
                size_t size, size_t piece)
{
    z_stream zlib = {0};
    must(deflateInit2(&zlib, level, Z_DEFLATED, wrapping, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    for (; piece && size > piece; data += piece, size -= piece) {
        put_deflated(blob, &zlib, data, piece, Z_FULL_FLUSH);
        put_stored(blob, NULL, 0, false);
    }
    put_deflated(blob, &zlib, data, size, Z_FINISH);
    deflateEnd(&zlib);
}

/* ---- Decoding with clzip ---- */

clzip_context *decoding_context(unsigned threads, size_t unit)
{
    clzip_context *ctx = clzip_context_new();
    must(clzip_set_option(ctx, CLZIP_OPTION_THREADS, threads) == CLZIP_OK);
    if (unit) {
        struct clz_inflater *inflater = clz_inflater_of(ctx);
        must(inflater);
        inflater->unit = unit;
    }
    return ctx;
}

int memory_file(const void *data, size_t size)
{
    const int fd = memfd_create("inflate-test", 0);
    must(fd >= 0 && clz_write_all(fd, data, size) && lseek(fd, 0, SEEK_SET) == 0);
    return fd;
}

struct blob file_contents(int fd)
{
    struct blob blob = {0};
    const off_t size = lseek(fd, 0, SEEK_END);
    must(size >= 0 && clz_pread_all(fd, room_for(&blob, (size_t)size), (size_t)size, 0) == size);
    blob.size = (size_t)size;
    close(fd);
    return blob;
}

/* Both buffers have their exact sizes, so that a sanitizer sees any overrun. */
static struct outcome by_buffer(clzip_context *ctx, struct blob in, size_t capacity)
{
    struct outcome outcome = {.out = {capacity ? malloc(capacity) : NULL, 0, capacity}};
    uint8_t *copy = in.size ? malloc(in.size) : NULL;
    must((copy || !in.size) && (outcome.out.data || !capacity));
    if (copy)
        memcpy(copy, in.data, in.size);
    outcome.status =
        clzip_decompress_buffer(ctx, copy, in.size, outcome.out.data, capacity, &outcome.out.size);
    free(copy);
    return outcome;
}

static struct outcome by_fd(clzip_context *ctx, int in_fd)
{
    const int out_fd = memory_file(NULL, 0);
    const clzip_status status = clzip_decompress_fd(ctx, in_fd, out_fd);
    close(in_fd);
    return (struct outcome){status, file_contents(out_fd)};
}

struct feed {
    struct blob in;
    size_t step;
    int fd;
};

static void *feed_pipe(void *argument)
{
    const struct feed *feed = argument;
    for (size_t at = 0; at < feed->in.size; at += feed->step)
        if (!clz_write_all(feed->fd, feed->in.data + at, MIN(feed->step, feed->in.size - at)))
            break;
    close(feed->fd);
    return NULL;
}

static struct outcome by_pipe(clzip_context *ctx, struct blob in, size_t step)
{
    int ends[2];
    pthread_t feeder;
    must(pipe(ends) == 0);
    struct feed feed = {in, step, ends[1]};
    must(pthread_create(&feeder, NULL, feed_pipe, &feed) == 0);
    const struct outcome outcome = by_fd(ctx, ends[0]);
    pthread_join(feeder, NULL);
    return outcome;
}

static struct outcome by_decoder(const clzip_context *ctx, struct blob in, size_t step)
{
    struct outcome outcome = {0};
    clzip_decoder *decoder;
    must(clzip_decoder_new(ctx, &decoder) == CLZIP_OK);
    size_t at = 0;
    for (int done = 0; !done && outcome.status == CLZIP_OK;) {
        const size_t offered = MIN(step, in.size - at);
        clzip_cursor cursor = {offered ? in.data + at : NULL, offered, room_for(&outcome.out, step),
                               step};
        outcome.status = clzip_decoder_run(decoder, &cursor, at + offered == in.size, &done);
        at += offered - cursor.in_size;
        outcome.out.size += step - cursor.out_size;
        must(done || outcome.status != CLZIP_OK || !cursor.in_size || !cursor.out_size);
        must(!done || at == in.size);
    }
    must((outcome.status == CLZIP_OK) == (*clzip_decoder_error(decoder) == '\0'));
    clzip_decoder_free(decoder);
    return outcome;
}

struct outcome decode_by(enum way way, clzip_context *ctx, struct blob in, size_t capacity,
                         size_t step)
{
    if (way == BY_BUFFER)
        return by_buffer(ctx, in, capacity);
    if (way == BY_FILE)
        return by_fd(ctx, memory_file(in.data, in.size));
    return way == BY_PIPE ? by_pipe(ctx, in, step) : by_decoder(ctx, in, step);
}

/* ---- Decoding with zlib ---- */

static bool starts(const z_stream *zlib, const char *magic)
{
    return zlib->avail_in >= strlen(magic) && memcmp(zlib->next_in, magic, strlen(magic)) == 0;
}

static bool is_flawed_code(const char *message)
{
    return message &&
           (strstr(message, " code") || strstr(message, " set") || strstr(message, "too many") ||
            strstr(message, "repeat")) &&
           !strstr(message, "header");
}

static bool rest_is_zeros(const z_stream *zlib)
{
    for (uInt i = 0; i < zlib->avail_in; i++)
        if (zlib->next_in[i])
            return false;
    return true;
}

struct verdict ask_zlib(struct blob in, bool raw, size_t most)
{
    struct verdict verdict = {0};
    z_stream zlib = {.next_in = in.data, .avail_in = (uInt)in.size};
    const bool is_gzip = !raw && starts(&zlib, "\x1f\x8b");
    const bool is_zip = !raw && starts(&zlib, "PK\3\4");
    gz_header header = {
        .name = (Bytef *)verdict.name,
        .name_max = sizeof verdict.name - 1,
        .comment = (Bytef *)verdict.comment,
        .comm_max = sizeof verdict.comment - 1,
    };
    must(inflateInit2(&zlib, raw ? AS_RAW : is_gzip ? AS_GZIP : AS_ZLIB) == Z_OK);
    must(!is_gzip || inflateGetHeader(&zlib, &header) == Z_OK);
    zlib.next_out = room_for(&verdict.out, most);
    zlib.avail_out = (uInt)most;

    int result = inflate(&zlib, Z_NO_FLUSH);
    while (result == Z_STREAM_END && is_gzip && starts(&zlib, "\x1f\x8b")) {
        must(inflateReset(&zlib) == Z_OK);
        result = inflate(&zlib, Z_NO_FLUSH);
    }
    verdict.out.size = most - zlib.avail_out;
    verdict.mtime = (uint32_t)header.time;
    if (is_zip || !zlib.avail_out || is_flawed_code(zlib.msg))
        verdict.kind = UNDECIDED;
    else if (result == Z_STREAM_END && rest_is_zeros(&zlib))
        verdict.kind = VALID;
    else if (result == Z_STREAM_END && !(is_gzip && zlib.avail_in == 1))
        verdict.kind = GARBAGE_FOLLOWS;
    else
        verdict.kind = INVALID;
    inflateEnd(&zlib);
    return verdict;
}

const char *disagreement(const struct verdict *verdict, const struct outcome *outcome)
{
    const struct blob *want = &verdict->out;
    const struct blob *got = &outcome->out;
    if (got->size < want->size || (want->size && memcmp(got->data, want->data, want->size) != 0))
        return "the data differs";
    if (verdict->kind == UNDECIDED)
        return NULL;
    if (got->size > want->size)
        return "there is too much data";
    switch (outcome->status) {
    case CLZIP_OK:
        return verdict->kind == VALID ? NULL : "bad input was accepted";
    case CLZIP_ERROR_TRAILING:
        return verdict->kind == GARBAGE_FOLLOWS ? NULL : "no garbage follows";
    case CLZIP_ERROR_FORMAT:
    case CLZIP_ERROR_TRUNCATED:
    case CLZIP_ERROR_CORRUPT:
    case CLZIP_ERROR_CHECKSUM:
    case CLZIP_ERROR_DICTIONARY:
    case CLZIP_ERROR_UNSUPPORTED:
        return verdict->kind == INVALID ? NULL : "good input was refused";
    default:
        return "the status is not about the input";
    }
}

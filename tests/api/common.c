/* The helpers of common.h. */
#include "common.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>
#include <zlib.h>

#include "pipeline/io.h"

struct bytes bytes_new(uint64_t seed, enum data_kind kind, size_t size)
{
    return (struct bytes){data_new(seed, kind, size), size};
}

void assert_same_bytes(const char *what, struct bytes expected, struct bytes got)
{
    if (got.size != expected.size || (got.size && memcmp(got.data, expected.data, got.size) != 0))
        support_fail("%s: other bytes (%zu, expected %zu)", what, got.size, expected.size);
    free(got.data);
}

clzip_context *context_new(int level, clzip_format format, unsigned threads)
{
    clzip_context *ctx = clzip_context_new();
    assert_non_null(ctx);
    assert_ok(clzip_set_device(ctx, "cpu"));
    set_option(ctx, LEVEL, level);
    set_option(ctx, FORMAT, format);
    set_option(ctx, THREADS, threads);
    return ctx;
}

struct bytes pack_memory(clzip_context *ctx, struct bytes in)
{
    const size_t bound = clzip_compress_bound(ctx, in.size);
    struct bytes out = {support_alloc(bound), 0};
    if (clzip_compress_buffer(ctx, in.data, in.size, out.data, bound, &out.size))
        support_fail("%zu bytes: %s", in.size, clzip_get_text(ctx, CLZIP_TEXT_ERROR));
    return out;
}

int file_with(struct bytes content)
{
    const int fd = memfd_create("test", MFD_CLOEXEC);
    assert_true(fd >= 0);
    assert_true(clz_write_all(fd, content.data, content.size));
    assert_int_equal(lseek(fd, 0, SEEK_SET), 0);
    return fd;
}

struct bytes file_take(int fd)
{
    const size_t size = (size_t)lseek(fd, 0, SEEK_END);
    const struct bytes content = {support_alloc(size), size};
    assert_int_equal(clz_pread_all(fd, content.data, size, 0), size);
    close(fd);
    return content;
}

static struct bytes pack_and_close(clzip_context *ctx, int in_fd)
{
    const int out_fd = file_with((struct bytes){0});
    assert_ok(clzip_compress_fd(ctx, in_fd, out_fd));
    close(in_fd);
    return file_take(out_fd);
}

struct bytes pack_file(clzip_context *ctx, struct bytes in)
{
    return pack_and_close(ctx, file_with(in));
}

struct feed {
    int fd;
    struct bytes in;
    size_t most;
};

static void *feed_pipe(void *argument)
{
    const struct feed *feed = argument;
    struct rng rng = {feed->most};
    for (size_t done = 0, size = 0; done < feed->in.size; done += size) {
        size = 1 + rng_below(&rng, MIN(feed->most, feed->in.size - done));
        if (!clz_write_all(feed->fd, feed->in.data + done, size))
            break;
    }
    close(feed->fd);
    return NULL;
}

struct bytes pack_pipe(clzip_context *ctx, struct bytes in, size_t most)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    struct feed feed = {ends[1], in, most};
    pthread_t feeder;
    assert_int_equal(pthread_create(&feeder, NULL, feed_pipe, &feed), 0);
    const struct bytes out = pack_and_close(ctx, ends[0]);
    pthread_join(feeder, NULL);
    return out;
}

void encode(clzip_encoder *encoder, struct bytes in, clzip_flush flush, size_t most,
            struct bytes *out)
{
    struct rng rng = {out->size};
    clzip_cursor cursor = {.in = in.data, .in_size = in.size};
    for (int done = 0; !done;) {
        const size_t room = rng_below(&rng, most + 1);
        /* Whole powers of two, so that most calls move nothing. */
        uint8_t *grown =
            realloc(out->data, (size_t)2 << (63 - __builtin_clzll(out->size + room + 1)));
        if (!grown)
            support_fail("out of memory");
        out->data = grown;
        cursor.out = grown + out->size;
        cursor.out_size = room;
        assert_ok(clzip_encoder_run(encoder, &cursor, flush, &done));
        out->size += room - cursor.out_size;
        assert_ptr_equal(cursor.out, grown + out->size);
    }
    assert_int_equal(cursor.in_size, 0);
}

struct bytes pack_encoder(const clzip_context *ctx, struct bytes in, size_t most)
{
    clzip_encoder *encoder = NULL;
    struct bytes out = {0};
    struct rng rng = {most};
    assert_ok(clzip_encoder_new(ctx, &encoder));
    for (size_t done = 0, size = 0; done < in.size; done += size) {
        size = 1 + rng_below(&rng, MIN(most, in.size - done));
        encode(encoder, (struct bytes){in.data + done, size}, CLZIP_FLUSH_NONE, most, &out);
    }
    encode(encoder, (struct bytes){0}, CLZIP_FLUSH_FINISH, most, &out);
    clzip_encoder_free(encoder);
    return out;
}

void assert_inflates_to(struct bytes packed, struct bytes dictionary, struct bytes expected)
{
    uint8_t *plain = support_alloc(expected.size + 1);
    z_stream stream = {
        .next_in = packed.data,
        .avail_in = packed.size,
        .next_out = plain,
        .avail_out = expected.size + 1,
    };
    assert_int_equal(inflateInit2(&stream, -MAX_WBITS), Z_OK);
    if (dictionary.size)
        assert_int_equal(inflateSetDictionary(&stream, dictionary.data, dictionary.size), Z_OK);
    const int result = inflate(&stream, Z_SYNC_FLUSH);
    assert_true(result == Z_OK || result == Z_STREAM_END);
    assert_int_equal(stream.avail_in, 0);
    assert_same_bytes("inflated", expected, (struct bytes){plain, stream.total_out});
    inflateEnd(&stream);
}

long process_status(const char *key)
{
    FILE *file = fopen("/proc/self/status", "re");
    char line[256];
    long value = -1;
    if (!file)
        support_fail("cannot read /proc/self/status");
    while (fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            value = strtol(line + strlen(key), NULL, 10);
    fclose(file);
    assert_true(value >= 0);
    return value;
}

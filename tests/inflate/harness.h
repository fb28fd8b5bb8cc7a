/*
 * What the tests and the fuzzers share: making streams with zlib, every way to decode one with
 * clzip, and zlib's opinion of it. Nothing here uses cmocka; a failure to set up aborts.
 */
#ifndef CLZIP_TESTS_INFLATE_HARNESS_H
#define CLZIP_TESTS_INFLATE_HARNESS_H

#include "inflate/inflater.h"

#define MARKER "\0\0\xff\xff\0\0\0\xff\xff"
#define MARKER_BYTES (sizeof MARKER - 1)

/* Grows as it is appended to. Starts as all zeros, and `data` is released with free(). */
struct blob {
    uint8_t *data;
    size_t size, capacity;
};

void put(struct blob *blob, const void *data, size_t size);
void put_number(struct blob *blob, uint64_t value, size_t bytes); /* little-endian */
#define put_text(blob, literal) put(blob, literal, sizeof(literal) - 1)

/* A stored block, from a byte boundary. */
void put_stored(struct blob *blob, const void *data, size_t size, bool final);

/* Compresses with this flush. */
void put_deflated(struct blob *blob, z_stream *zlib, const void *data, size_t size, int flush);

/* zlib's windowBits. */
enum wrapping { AS_RAW = -15, AS_ZLIB = 15, AS_GZIP = 31 };

/* A whole stream, with a restart marker after each `piece` bytes unless that is 0. */
void put_stream(struct blob *blob, enum wrapping wrapping, int level, const uint8_t *data,
                size_t size, size_t piece);

/* A context whose sizes are multiples of `unit`, or for 0 the real ones. */
clzip_context *decoding_context(unsigned threads, size_t unit);

int memory_file(const void *data, size_t size);

/* Reads a file from its start, and closes it. */
struct blob file_contents(int fd);

enum way { BY_BUFFER, BY_FILE, BY_PIPE, BY_DECODER, WAYS };

struct outcome {
    clzip_status status;
    struct blob out;
};

/* `capacity` is for the buffer call. A pipe and the decoder work in steps of `step` bytes. */
struct outcome decode_by(enum way way, clzip_context *ctx, struct blob in, size_t capacity,
                         size_t step);

struct verdict {
    enum { VALID, GARBAGE_FOLLOWS, INVALID, UNDECIDED } kind;
    struct blob out;
    uint32_t mtime;
    char name[256], comment[256];
};

/*
 * What zlib makes of the input. UNDECIDED is for zip, for more than `most` bytes of output, and for
 * flaws in Huffman codes, some of which libdeflate lets pass; `out` is then only the start.
 */
struct verdict ask_zlib(struct blob in, bool raw, size_t most);

/* NULL, or how the two differ. */
const char *disagreement(const struct verdict *verdict, const struct outcome *outcome);

#endif

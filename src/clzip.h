/*
 * libclzip: deflate compression on a GPU through OpenCL, or on the CPU with the same bytes.
 *
 * These rules hold for every function, unless its own comment says otherwise.
 *
 * Ownership.  Pointer arguments are borrowed until the call returns. Setters copy what they
 *             are given. File descriptors are never closed. An object from a *_new function
 *             belongs to the caller, who passes it to the matching *_free, which accepts NULL.
 * Threading.  One thread at a time may use an object. Separate objects may be used from
 *             separate threads. Functions that take no object are thread-safe. Callbacks may run
 *             on a thread of the library, one at a time, and must not use the object that
 *             called them. Threads of the library block all asynchronous signals.
 * Errors.     Functions return CLZIP_OK, which is 0, or the cause. A NULL pointer where data is
 *             needed, or a value out of range, gives CLZIP_ERROR_ARGUMENT. Any call that does work
 *             may give CLZIP_ERROR_MEMORY. The library never prints, exits or raises a signal
 *             of its own. A context stays usable after any error.
 * Contexts.   Where a context is only read or worked with, NULL means the defaults.
 * fork.       A child may use contexts that were idle at the fork, and make new ones. It
 *             compresses on the CPU if the parent had loaded OpenCL.
 *
 * Compressed bytes depend on the input, the flushes and the options marked [bytes], and on
 * nothing else. They may differ between releases.
 */
#ifndef CLZIP_H
#define CLZIP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define CLZIP_API __attribute__((visibility("default")))
#else
#define CLZIP_API
#endif

/* ---- Statuses ---- */

typedef enum clzip_status {
    CLZIP_OK = 0,
    CLZIP_ERROR_ARGUMENT = 1,      /* a bad pointer or value, or a call out of order */
    CLZIP_ERROR_MEMORY = 2,        /* an allocation failed */
    CLZIP_ERROR_OUTPUT_FULL = 3,   /* the output buffer is too small */
    CLZIP_ERROR_NO_DEVICE = 4,     /* the device that was asked for is missing or unusable */
    CLZIP_ERROR_READ = 5,          /* reading failed; errno has the cause */
    CLZIP_ERROR_WRITE = 6,         /* writing failed; errno has the cause, EPIPE included */
    CLZIP_ERROR_CANCELLED = 7,     /* the progress callback asked to stop */
    CLZIP_ERROR_INPUT_CHANGED = 8, /* a file shrank while it was being read */
    CLZIP_ERROR_VERIFY = 9,        /* output failed verification, even from the CPU engine */
    CLZIP_ERROR_FORMAT = 10,       /* the input is not in a format that clzip reads */
    CLZIP_ERROR_TRUNCATED = 11,    /* the compressed input ends early */
    CLZIP_ERROR_CORRUPT = 12,      /* a header or the deflate data is invalid */
    CLZIP_ERROR_CHECKSUM = 13,     /* a stored checksum or length does not match the data */
    CLZIP_ERROR_TRAILING = 14,     /* garbage follows the stream; the output is complete */
    CLZIP_ERROR_DICTIONARY = 15,   /* the stream needs a dictionary, or another one */
    CLZIP_ERROR_UNSUPPORTED = 16   /* valid input that clzip does not handle */
} clzip_status;

/* A static description of any value. Never NULL. */
CLZIP_API const char *clzip_status_string(clzip_status status);

/* The library's version, as a static "major.minor.patch". */
CLZIP_API const char *clzip_version(void);

/* ---- Contexts and options ---- */

/* Options, statistics, and the threads and buffers that calls reuse. */
typedef struct clzip_context clzip_context;

/* A context with the default options, or NULL if memory ran out. Starts no thread. */
CLZIP_API clzip_context *clzip_context_new(void);

/* Stops the context's threads, and waits for any device start-up that is under way. */
CLZIP_API void clzip_context_free(clzip_context *ctx);

typedef enum clzip_format {
    CLZIP_FORMAT_GZIP = 0,
    CLZIP_FORMAT_ZLIB = 1,
    CLZIP_FORMAT_RAW = 2,
    CLZIP_FORMAT_BGZF = 3
} clzip_format;

#define CLZIP_MAX_LEVEL 12
#define CLZIP_MAX_THREADS 1024

/* Each option's range follows it, then its default. */
typedef enum clzip_option {
    /* [bytes] 0 (stored) to CLZIP_MAX_LEVEL; 6. */
    CLZIP_OPTION_LEVEL = 0,
    /* [bytes] A clzip_format; gzip. Decompression detects every format but raw. */
    CLZIP_OPTION_FORMAT = 1,
    /* Worker threads, up to CLZIP_MAX_THREADS; 0, for the affinity mask and the cgroup's quota. */
    CLZIP_OPTION_THREADS = 2,
    /* Cap on host buffers in bytes, 16 MiB or more; 0, to fit the cgroup's limit. */
    CLZIP_OPTION_MEMORY = 3,
    /* [bytes] Input bytes per block, 32 KiB to 1 GiB; 0, for 256 KiB. Not for BGZF. */
    CLZIP_OPTION_BLOCK_SIZE = 4,
    /* [bytes] 1: no block refers to an earlier one; 0. Not for BGZF. */
    CLZIP_OPTION_INDEPENDENT = 5,
    /* [bytes] 1: cut by content, so that an edit changes little output; 0. Not for BGZF. */
    CLZIP_OPTION_RSYNCABLE = 6,
    /* 1: inflate each chunk and compare it with the input before writing it; 0. */
    CLZIP_OPTION_VERIFY = 7,
    /* [bytes] The gzip header's time, in seconds since 1970, below 2^32; 0, for none. */
    CLZIP_OPTION_MTIME = 8,
    /* Most input bytes in one device launch, 256 KiB or more; 0, to size it by device and level. */
    CLZIP_OPTION_BATCH_SIZE = 9,
    /* Milliseconds after which a batch is given up and its device abandoned; 60000. */
    CLZIP_OPTION_DEVICE_TIMEOUT = 10,
    /* Input bytes that coming calls will bring in all, which helps "auto" to decide whether a
     * GPU will repay its start-up. Calls count it down; 0. */
    CLZIP_OPTION_EXPECTED_BYTES = 11,
    /* 1: keep the index of BGZF output for clzip_bgzf_index; 0. */
    CLZIP_OPTION_BGZF_INDEX = 12,
    /* 1: clzip_decompress_fd copies input that is not compressed, as `gzip -cdf` does; 0. */
    CLZIP_OPTION_PASS_THROUGH = 13
} clzip_option;

/* Sets an option for later calls. On error the option keeps its value. */
CLZIP_API clzip_status clzip_set_option(clzip_context *ctx, clzip_option option, uint64_t value);

/* Reads an option back. */
CLZIP_API clzip_status clzip_get_option(const clzip_context *ctx, clzip_option option,
                                        uint64_t *value);

/*
 * Chooses where matches are found: "auto", "cpu", "gpu", or indices into the device list, such
 * as "1" or "0,1". NULL restores the default, which is $CLZIP_DEVICE, or else "auto".
 * Only the spelling is checked here. With "gpu" or an index, compression gives
 * CLZIP_ERROR_NO_DEVICE, before any output, if the device is missing.
 */
CLZIP_API clzip_status clzip_set_device(clzip_context *ctx, const char *device);

/* [bytes] The gzip header's file name and comment, each under 64 KiB; NULL, the default, for none.
 */
CLZIP_API clzip_status clzip_set_name(clzip_context *ctx, const char *name);
CLZIP_API clzip_status clzip_set_comment(clzip_context *ctx, const char *comment);

/*
 * [bytes] A preset dictionary for both directions; size 0 removes it. Only zlib and raw streams
 * can have one: compressing to another format then gives CLZIP_ERROR_ARGUMENT.
 */
CLZIP_API clzip_status clzip_set_dictionary(clzip_context *ctx, const void *data, size_t size);

/*
 * Gets the call's totals so far, and whether a device is at work. A result other than 0 cancels.
 * Calls on file descriptors, and zip writers, run it as output is written, and about ten times
 * a second while the input stalls.
 */
typedef int (*clzip_progress_fn)(void *user, uint64_t in_bytes, uint64_t out_bytes, int on_device);

/* `user` is kept, not copied. A NULL callback removes it. */
CLZIP_API clzip_status clzip_set_progress(clzip_context *ctx, clzip_progress_fn callback,
                                          void *user);

typedef enum clzip_severity {
    CLZIP_NOTE = 0,   /* "auto" took or left a device */
    CLZIP_WARNING = 1 /* a device that was asked for failed, and the CPU did its work */
} clzip_severity;

/* Gets one line of text, without a newline, that is valid until the callback returns. */
typedef void (*clzip_log_fn)(void *user, clzip_severity severity, const char *message);

/* `user` is kept, not copied. A NULL callback removes it. */
CLZIP_API clzip_status clzip_set_log(clzip_context *ctx, clzip_log_fn callback, void *user);

/* ---- What happened ---- */

typedef enum clzip_stat {
    /* Sums over the context's life, or since clzip_reset_stats. Times are in nanoseconds, added
     * up over threads and over launches, which overlap. */
    CLZIP_STAT_CPU_BYTES = 0,    /* input that the CPU engine parsed */
    CLZIP_STAT_DEVICE_BYTES = 1, /* input that a device parsed */
    CLZIP_STAT_REDONE_BYTES = 2, /* the part of CPU_BYTES that a device had failed on */
    CLZIP_STAT_WALL_NS = 3,
    CLZIP_STAT_READ_NS = 4, /* reading, staging and checksums */
    CLZIP_STAT_CPU_LZ77_NS = 5,
    CLZIP_STAT_UPLOAD_NS = 6,
    CLZIP_STAT_LINK_NS = 7,
    CLZIP_STAT_MATCH_NS = 8,
    CLZIP_STAT_PARSE_NS = 9,
    CLZIP_STAT_DOWNLOAD_NS = 10,
    CLZIP_STAT_ENCODE_NS = 11,
    CLZIP_STAT_VERIFY_NS = 12,
    CLZIP_STAT_WRITE_NS = 13,
    /* About the last call alone. */
    CLZIP_STAT_IN_BYTES = 32,
    CLZIP_STAT_OUT_BYTES = 33,
    CLZIP_STAT_FRAMING_BYTES = 34, /* one header and one trailer */
    CLZIP_STAT_STORED_MTIME = 35,  /* decompression: the first header's time, or 0 */
    CLZIP_STAT_STORED_CHECK = 36,  /* decompression: the last member's checksum */
    /* What the options of these names, or their defaults, come to. */
    CLZIP_STAT_THREADS = 64,
    CLZIP_STAT_MEMORY = 65 /* 0 if nothing caps it */
} clzip_stat;

/* A statistic, or 0 for an unknown one. */
CLZIP_API uint64_t clzip_get_stat(const clzip_context *ctx, clzip_stat stat);

typedef enum clzip_text {
    CLZIP_TEXT_ERROR = 0,         /* the last call's failure, in more detail than its status */
    CLZIP_TEXT_DEVICE = 1,        /* names of the devices that did work */
    CLZIP_TEXT_LIMIT = 2,         /* what limited speed: "input", "device", "encoding", "output" */
    CLZIP_TEXT_STORED_NAME = 3,   /* decompression: the first header's name, unchecked */
    CLZIP_TEXT_STORED_COMMENT = 4 /* decompression: the first header's comment */
} clzip_text;

/* A text that the context owns until its next call, or "" if there is none. Never NULL. */
CLZIP_API const char *clzip_get_text(const clzip_context *ctx, clzip_text text);

/* Sets the sums to 0. Accepts NULL. */
CLZIP_API void clzip_reset_stats(clzip_context *ctx);

/* ---- Devices ---- */

/* The library owns this, and may add fields at its end. */
typedef struct clzip_device_info {
    const char *platform;
    const char *name;
    const char *driver;
    const char *kind; /* "GPU", "CPU" or "accelerator" */
    uint64_t memory_bytes;
    const char *why_not_auto; /* NULL if "auto" would use the device */
} clzip_device_info;

/* The device with this index, valid for the life of the process, or NULL past the last one.
 * The first call loads the OpenCL runtimes. */
CLZIP_API const clzip_device_info *clzip_device(size_t index);

/* Lines about empty or broken platforms and missing driver files, with the remedy, valid for the
 * life of the process; "" if all is well. The first call loads the OpenCL runtimes. */
CLZIP_API const char *clzip_device_advice(void);

/* ---- Compression ---- */

/* The most that in_size bytes can become under the context's options, without flushes;
 * 0 if that does not fit a size_t. */
CLZIP_API size_t clzip_compress_bound(const clzip_context *ctx, size_t in_size);

/*
 * Compresses a buffer into one complete stream. The buffers must not overlap. Gives
 * CLZIP_ERROR_OUTPUT_FULL if the stream does not fit, and writes nothing past out_capacity.
 * On error *out_size is 0.
 */
CLZIP_API clzip_status clzip_compress_buffer(clzip_context *ctx, const void *in, size_t in_size,
                                             void *out, size_t out_capacity, size_t *out_size);

/*
 * Compresses in_fd, from its position to its end, into one stream on out_fd, in bounded memory.
 * Gives CLZIP_ERROR_READ, _WRITE, _INPUT_CHANGED or _CANCELLED; the output is then incomplete.
 */
CLZIP_API clzip_status clzip_compress_fd(clzip_context *ctx, int in_fd, int out_fd);

typedef struct clzip_item {
    const void *in;
    size_t in_size;
    void *out;
    size_t out_capacity;
    const char *name;    /* for the gzip header; NULL for the context's. Adds its length + 1. */
    uint32_t mtime;      /* for the gzip header; 0 for the context's */
    clzip_status status; /* set by the call */
    size_t out_size;     /* set by the call */
} clzip_item;

/*
 * Compresses each item as clzip_compress_buffer would, sharing threads and launches among them.
 * A failed item does not stop the others. Returns the status of the first that failed.
 */
CLZIP_API clzip_status clzip_compress_batch(clzip_context *ctx, clzip_item *items, size_t count);

/*
 * The .gzi index of the BGZF stream that the last clzip_compress_buffer or clzip_compress_fd wrote
 * under CLZIP_OPTION_BGZF_INDEX. The context owns *data until its next call.
 * Gives CLZIP_ERROR_ARGUMENT if there is none.
 */
CLZIP_API clzip_status clzip_bgzf_index(const clzip_context *ctx, const void **data, size_t *size);

/* ---- Streaming ---- */

/* A streaming call advances both pointers, and lowers both sizes, by what it used. */
typedef struct clzip_cursor {
    const uint8_t *in;
    size_t in_size;
    uint8_t *out;
    size_t out_size;
} clzip_cursor;

typedef enum clzip_flush {
    CLZIP_FLUSH_NONE = 0,
    CLZIP_FLUSH_SYNC = 1,  /* all input so far can be decoded from the output so far */
    CLZIP_FLUSH_FULL = 2,  /* the same, and what follows needs nothing before it */
    CLZIP_FLUSH_FINISH = 3 /* the stream ends */
} clzip_flush;

typedef struct clzip_encoder clzip_encoder;

/* Starts a stream with a copy of the context's options. The context may then be freed. */
CLZIP_API clzip_status clzip_encoder_new(const clzip_context *ctx, clzip_encoder **encoder);

/*
 * Takes input and gives output. Sets *done once all input is taken and the flush, if any, is
 * wholly in the output. Until then, call again with more room and the same flush. Without flushes
 * the bytes are those of clzip_compress_buffer. After the end or an error, reset the encoder.
 * A stream's first call is the one that gives CLZIP_ERROR_NO_DEVICE. The child of a fork must reset
 * an encoder whose stream was under way; until then it gives CLZIP_ERROR_ARGUMENT.
 */
CLZIP_API clzip_status clzip_encoder_run(clzip_encoder *encoder, clzip_cursor *cursor,
                                         clzip_flush flush, int *done);

/* Drops whatever is pending and starts a new stream with the same options. */
CLZIP_API clzip_status clzip_encoder_reset(clzip_encoder *encoder);

/* Drops whatever is pending, and frees the encoder. */
CLZIP_API void clzip_encoder_free(clzip_encoder *encoder);

/* ---- Decompression ----
 *
 * These read gzip of any number of members (BGZF too), zlib and a zip archive of one entry, or
 * raw deflate under CLZIP_FORMAT_RAW. Zeros may follow the stream. Bad input gives
 * CLZIP_ERROR_FORMAT, _TRUNCATED, _CORRUPT, _CHECKSUM, _TRAILING, _DICTIONARY or _UNSUPPORTED.
 * Streams with restart markers, and BGZF, are decoded in parallel by the buffer and fd calls.
 */

/* Gives CLZIP_ERROR_OUTPUT_FULL if the data does not fit, and writes nothing past out_capacity.
 * *out_size is what was decoded, on error too. */
CLZIP_API clzip_status clzip_decompress_buffer(clzip_context *ctx, const void *in, size_t in_size,
                                               void *out, size_t out_capacity, size_t *out_size);

/* Decodes in_fd to out_fd in bounded memory; with out_fd -1, only checks it.
 * Also gives CLZIP_ERROR_READ, _WRITE and _CANCELLED. */
CLZIP_API clzip_status clzip_decompress_fd(clzip_context *ctx, int in_fd, int out_fd);

/*
 * Writes `size` bytes of a seekable BGZF file's data, from `offset`, to out_fd, or fewer if the
 * data ends first. index_fd is its .gzi index; one that does not fit gives CLZIP_ERROR_CORRUPT.
 */
CLZIP_API clzip_status clzip_bgzf_read_range(clzip_context *ctx, int in_fd, int index_fd,
                                             uint64_t offset, uint64_t size, int out_fd);

typedef struct clzip_decoder clzip_decoder;

/* Starts decoding with a copy of the context's options. The context may then be freed. */
CLZIP_API clzip_status clzip_decoder_new(const clzip_context *ctx, clzip_decoder **decoder);

/*
 * Takes input and gives output until either runs out. Pass input_ends once the cursor holds the
 * last of the input. Sets *done when that is all taken, checked and written.
 * After the end or an error, reset the decoder.
 */
CLZIP_API clzip_status clzip_decoder_run(clzip_decoder *decoder, clzip_cursor *cursor,
                                         int input_ends, int *done);

/* The last failure in detail, owned by the decoder until its next call, or "". Never NULL. */
CLZIP_API const char *clzip_decoder_error(const clzip_decoder *decoder);

/* Starts on a new stream with the same options. */
CLZIP_API clzip_status clzip_decoder_reset(clzip_decoder *decoder);

/* Frees the decoder. */
CLZIP_API void clzip_decoder_free(clzip_decoder *decoder);

/* ---- Zip archives ---- */

typedef struct clzip_zip clzip_zip;

typedef struct clzip_zip_entry {
    /* Relative, with '/' between parts, none of them "..", and under 64 KiB. */
    const char *name;
    /* As st_mode: a regular file, a directory (no data) or a link (its target is the data). */
    uint32_t mode;
    int64_t mtime; /* seconds since 1970 */
} clzip_zip_entry;

/*
 * Starts an archive on out_fd, which may be a pipe. The writer borrows the context, which must
 * not be used otherwise until clzip_zip_free; only its level, not its format, shapes the bytes.
 * So does the time zone, because zip keeps local time.
 */
CLZIP_API clzip_status clzip_zip_new(clzip_context *ctx, int out_fd, clzip_zip **zip);

/*
 * Both append an entry, and are done with their arguments on return, though compression goes on.
 * A bad entry gives CLZIP_ERROR_ARGUMENT, and a file that cannot be read CLZIP_ERROR_READ or
 * _INPUT_CHANGED; the archive then lacks that entry and stays usable. Other errors are final.
 */
CLZIP_API clzip_status clzip_zip_add_buffer(clzip_zip *zip, const clzip_zip_entry *entry,
                                            const void *data, size_t size);
CLZIP_API clzip_status clzip_zip_add_fd(clzip_zip *zip, const clzip_zip_entry *entry, int fd);

/* Writes what is pending and the central directory. The archive is whole only if this succeeds. */
CLZIP_API clzip_status clzip_zip_finish(clzip_zip *zip);

/* Drops whatever is pending, and frees the writer. */
CLZIP_API void clzip_zip_free(clzip_zip *zip);

#ifdef __cplusplus
}
#endif

#endif

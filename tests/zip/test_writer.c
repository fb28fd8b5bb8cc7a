/* The zip calls' contract: what they refuse, what they survive, and what is final. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pipeline/io.h"
#include "tests/support/support.h"
#include "zip/records.h"

enum { LARGE_BYTES = 5 << 20 /* of noise: more than the writer holds back */ };

static const clzip_zip_entry file = {"file", S_IFREG | 0644, 1600000000};

struct archive {
    int fd;
    clzip_context *ctx;
    clzip_zip *zip;
    uint8_t *bytes;
    size_t size;
};

static int memory_file(const void *data, size_t size)
{
    const int fd = memfd_create("test", 0);

    assert_true(fd >= 0 && (!size || clz_write_all(fd, data, size)));
    assert_int_equal(lseek(fd, 0, SEEK_SET), 0);
    return fd;
}

static struct archive start_on(int fd)
{
    struct archive archive = {.fd = fd, .ctx = clzip_context_new()};

    assert_int_equal(clzip_set_device(archive.ctx, "cpu"), CLZIP_OK);
    assert_int_equal(clzip_set_option(archive.ctx, CLZIP_OPTION_LEVEL, 1), CLZIP_OK);
    assert_int_equal(clzip_zip_new(archive.ctx, fd, &archive.zip), CLZIP_OK);
    return archive;
}

static struct archive start(void)
{
    return start_on(memory_file(NULL, 0));
}

static void finish(struct archive *archive)
{
    assert_int_equal(clzip_zip_finish(archive->zip), CLZIP_OK);
    archive->size = (size_t)lseek(archive->fd, 0, SEEK_END);
    archive->bytes = support_alloc(archive->size);
    assert_int_equal(clz_pread_all(archive->fd, archive->bytes, archive->size, 0), archive->size);
    assert_int_equal(clzip_get_stat(archive->ctx, CLZIP_STAT_OUT_BYTES), archive->size);
}

static void release(struct archive *archive)
{
    clzip_zip_free(archive->zip);
    clzip_context_free(archive->ctx);
    close(archive->fd);
    free(archive->bytes);
}

static uint32_t field(const uint8_t *at, int bytes)
{
    uint32_t value = 0;

    while (bytes--)
        value = value << 8 | at[bytes];
    return value;
}

/* Adds an entry, finishes, and requires an archive that knows of nothing else. */
static void assert_still_clean(struct archive *archive)
{
    struct archive clean = start();

    assert_int_equal(clzip_zip_add_buffer(archive->zip, &file, "abc", 3), CLZIP_OK);
    assert_int_equal(clzip_zip_add_buffer(clean.zip, &file, "abc", 3), CLZIP_OK);
    finish(archive);
    finish(&clean);
    assert_int_equal(archive->size, clean.size);
    assert_memory_equal(archive->bytes, clean.bytes, clean.size);
    release(archive);
    release(&clean);
}

static void an_empty_archive_is_its_end_record(void **state)
{
    static const uint8_t expected[22] = "PK\5\6";
    struct archive archive = start();

    (void)state;
    finish(&archive);
    assert_int_equal(archive.size, sizeof expected);
    assert_memory_equal(archive.bytes, expected, sizeof expected);
    assert_int_equal(clzip_zip_finish(archive.zip), CLZIP_ERROR_ARGUMENT);
    assert_int_equal(clzip_zip_add_buffer(archive.zip, &file, "", 0), CLZIP_ERROR_ARGUMENT);
    release(&archive);
}

static void buffers_and_descriptors_give_the_same_bytes(void **state)
{
    static const size_t sizes[] = {0, 1, 5000, 256 << 10, (512 << 10) + 1, LARGE_BYTES};

    (void)state;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const size_t size = sizes[i];
        uint8_t *data = data_new(i, size == LARGE_BYTES ? DATA_NOISE : DATA_TEXT, size + 7);
        uint8_t *back = support_alloc(size);
        const int fd = memory_file(data, size + 7);
        struct archive from_buffer = start();
        struct archive from_fd = start();
        size_t back_size;

        assert_int_equal(lseek(fd, 7, SEEK_SET), 7);
        assert_int_equal(clzip_zip_add_fd(from_fd.zip, &file, fd), CLZIP_OK);
        close(fd);
        assert_int_equal(clzip_zip_add_buffer(from_buffer.zip, &file, data + 7, size), CLZIP_OK);
        finish(&from_fd);
        finish(&from_buffer);
        assert_int_equal(from_fd.size, from_buffer.size);
        assert_memory_equal(from_fd.bytes, from_buffer.bytes, from_fd.size);
        assert_int_equal(
            clzip_decompress_buffer(NULL, from_fd.bytes, from_fd.size, back, size, &back_size),
            CLZIP_OK);
        assert_int_equal(back_size, size);
        assert_memory_equal(back, data + 7, size);
        release(&from_fd);
        release(&from_buffer);
        free(data);
        free(back);
    }
}

static void bad_entries_are_refused_and_leave_no_trace(void **state)
{
    static char too_long[65537];
    const clzip_zip_entry bad[] = {
        {NULL, S_IFREG, 0},   {"", S_IFREG, 0},       {"/a", S_IFREG, 0},   {"..", S_IFREG, 0},
        {"../a", S_IFREG, 0}, {"a/../b", S_IFREG, 0}, {"a/..", S_IFREG, 0}, {"a/", S_IFREG, 0},
        {"a", 0644, 0},       {"a", S_IFIFO, 0},      {"a", S_IFDIR, 0},    {too_long, S_IFREG, 0},
    };
    const clzip_zip_entry link = {"link", S_IFLNK | 0777, 0};
    const clzip_zip_entry no_room_for_slash = {too_long + 1, S_IFDIR, 0};
    struct archive archive = start();
    clzip_zip *zip;

    (void)state;
    memset(too_long, 'n', sizeof too_long - 1);
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_int_equal(clzip_zip_add_buffer(archive.zip, &bad[i], "x", 1), CLZIP_ERROR_ARGUMENT);
        assert_string_not_equal(clzip_get_text(archive.ctx, CLZIP_TEXT_ERROR), "");
    }
    assert_int_equal(clzip_zip_add_buffer(archive.zip, &no_room_for_slash, NULL, 0),
                     CLZIP_ERROR_ARGUMENT);
    assert_int_equal(clzip_zip_add_buffer(archive.zip, &link, "", 0), CLZIP_ERROR_ARGUMENT);
    assert_int_equal(clzip_zip_add_buffer(archive.zip, NULL, "x", 1), CLZIP_ERROR_ARGUMENT);
    assert_int_equal(clzip_zip_add_buffer(archive.zip, &file, NULL, 1), CLZIP_ERROR_ARGUMENT);
    assert_int_equal(clzip_zip_add_fd(archive.zip, &file, -1), CLZIP_ERROR_ARGUMENT);
    assert_int_equal(clzip_zip_add_buffer(NULL, &file, "x", 1), CLZIP_ERROR_ARGUMENT);
    assert_int_equal(clzip_zip_finish(NULL), CLZIP_ERROR_ARGUMENT);
    assert_int_equal(clzip_zip_new(NULL, -1, &zip), CLZIP_ERROR_ARGUMENT);
    assert_int_equal(clzip_zip_new(NULL, archive.fd, NULL), CLZIP_ERROR_ARGUMENT);
    clzip_zip_free(NULL);
    assert_still_clean(&archive);
}

static void the_longest_names_and_the_latest_times_fit(void **state)
{
    static char name[65535];
    const clzip_zip_entry directory = {name, S_IFDIR | 0755, INT64_MAX};
    struct archive archive = start();

    (void)state;
    memset(name, '.', sizeof name - 1);
    for (int i = 0; i < 5; i++)
        assert_int_equal(clzip_zip_add_buffer(archive.zip, &directory, NULL, 0), CLZIP_OK);
    finish(&archive);
    assert_int_equal(archive.size, 5 * (30 + 46 + 2 * 65535) + 22);
    assert_int_equal(field(archive.bytes + 12, 2), (2107 - 1980) << 9 | 12 << 5 | 31);
    assert_int_equal(archive.bytes[30 + 65534], '/');
    release(&archive);
}

struct sender {
    int fd;
    uint8_t *data;
    size_t size;
    int archive_fd;
};

/* An entry that is too large to hold back fails only once part of it is out. */
static void *send_and_close(void *argument)
{
    const struct sender *sender = argument;

    clz_write_all(sender->fd, sender->data, sender->size);
    for (struct stat info;
         sender->size == LARGE_BYTES && !fstat(sender->archive_fd, &info) && !info.st_size;)
        usleep(10000);
    close(sender->fd);
    return NULL;
}

/* A socket that is closed with unread data resets its peer, once that has read all it was sent. */
static void add_input_that_fails_after(struct archive *archive, size_t size)
{
    int ends[2];
    pthread_t thread;

    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    assert_true(clz_write_all(ends[0], "x", 1));
    struct sender sender = {ends[1], data_new(1, DATA_NOISE, size), size, archive->fd};
    assert_int_equal(pthread_create(&thread, NULL, send_and_close, &sender), 0);
    const clzip_status status = clzip_zip_add_fd(archive->zip, &file, ends[0]);
    const int error = errno;
    pthread_join(thread, NULL);
    assert_int_equal(status, CLZIP_ERROR_READ);
    assert_int_equal(error, ECONNRESET);
    close(ends[0]);
    free(sender.data);
}

static void an_input_that_fails_leaves_no_trace_in_a_file(void **state)
{
    struct archive archive = start();

    (void)state;
    add_input_that_fails_after(&archive, 1);
    add_input_that_fails_after(&archive, 1 << 20);
    add_input_that_fails_after(&archive, LARGE_BYTES);
    assert_still_clean(&archive);
}

static void what_cannot_be_taken_back_is_not_in_the_directory(void **state)
{
    const int fd = memfd_create("test", MFD_ALLOW_SEALING);
    struct archive archive = start_on(fd);

    (void)state;
    assert_int_equal(fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK), 0);
    add_input_that_fails_after(&archive, LARGE_BYTES);
    assert_int_equal(clzip_zip_add_buffer(archive.zip, &file, "abc", 3), CLZIP_OK);
    finish(&archive);
    const uint8_t *end = archive.bytes + archive.size - 22;
    const uint8_t *header = archive.bytes + field(archive.bytes + field(end + 16, 4) + 42, 4);
    assert_int_equal(field(end + 10, 2), 1);
    assert_true(header - archive.bytes > 4 << 20);
    assert_memory_equal(header, "PK\3\4", 4);
    assert_memory_equal(header + 30 + 4 + 9, "abc", 3);
    release(&archive);
}

static void a_write_error_is_final(void **state)
{
    struct archive archive = start_on(open("/dev/full", O_WRONLY));
    uint8_t *data = data_new(2, DATA_NOISE, 1 << 20);

    (void)state;
    clzip_zip_add_buffer(archive.zip, &file, data, 1 << 20);
    for (int i = 0; i < 2; i++) {
        errno = 0;
        const clzip_status status = clzip_zip_finish(archive.zip);
        assert_int_equal(errno, ENOSPC);
        assert_int_equal(status, CLZIP_ERROR_WRITE);
    }
    assert_int_equal(clzip_zip_add_buffer(archive.zip, &file, "x", 1), CLZIP_ERROR_WRITE);
    release(&archive);
    free(data);
}

static int cancel(void *user, uint64_t in_bytes, uint64_t out_bytes, int on_device)
{
    (void)user, (void)in_bytes, (void)out_bytes, (void)on_device;
    return 1;
}

static void a_context_outlives_abandoned_and_cancelled_archives(void **state)
{
    struct archive archive = start();
    uint8_t *data = data_new(3, DATA_TEXT, 1 << 20);

    (void)state;
    assert_int_equal(clzip_zip_add_buffer(archive.zip, &file, data, 1 << 20), CLZIP_OK);
    clzip_zip_free(archive.zip);

    assert_int_equal(clzip_set_progress(archive.ctx, cancel, NULL), CLZIP_OK);
    assert_int_equal(clzip_zip_new(archive.ctx, archive.fd, &archive.zip), CLZIP_OK);
    clzip_zip_add_buffer(archive.zip, &file, data, 1 << 20);
    assert_int_equal(clzip_zip_finish(archive.zip), CLZIP_ERROR_CANCELLED);
    clzip_zip_free(archive.zip);
    free(data);

    close(archive.fd);
    archive.fd = memory_file(NULL, 0);
    assert_int_equal(clzip_set_progress(archive.ctx, NULL, NULL), CLZIP_OK);
    assert_int_equal(clzip_zip_new(archive.ctx, archive.fd, &archive.zip), CLZIP_OK);
    assert_still_clean(&archive);
}

static int cancel_once_written(void *user, uint64_t in_bytes, uint64_t out_bytes, int on_device)
{
    (void)user, (void)in_bytes, (void)on_device;
    return out_bytes > LARGE_BYTES;
}

/* Java would misread the descriptor of a smaller file that had announced Zip64. */
static void only_a_file_of_4_gib_announces_zip64(void **state)
{
    (void)state;
    for (int over = 0; over < 2; over++) {
        const int in = memory_file(NULL, 0);
        struct archive archive = {.fd = memory_file(NULL, 0), .ctx = clzip_context_new()};
        uint8_t header[30];

        assert_int_equal(ftruncate(in, (off_t)UINT32_MAX + over), 0);
        assert_int_equal(clzip_set_device(archive.ctx, "cpu"), CLZIP_OK);
        assert_int_equal(clzip_set_option(archive.ctx, CLZIP_OPTION_LEVEL, 0), CLZIP_OK);
        assert_int_equal(clzip_set_progress(archive.ctx, cancel_once_written, NULL), CLZIP_OK);
        assert_int_equal(clzip_zip_new(archive.ctx, archive.fd, &archive.zip), CLZIP_OK);
        assert_int_equal(clzip_zip_add_fd(archive.zip, &file, in), CLZIP_ERROR_CANCELLED);
        assert_int_equal(clz_pread_all(archive.fd, header, sizeof header, 0), sizeof header);
        assert_int_equal(field(header + 4, 2), over ? 45 : 20);
        assert_int_equal(field(header + 28, 2), over ? 20 + 9 : 9);
        release(&archive);
        close(in);
    }
}

static void sizes_widen_exactly_at_the_limits(void **state)
{
    static const struct {
        uint64_t in_bytes, out_bytes;
        size_t descriptor_bytes, zip64_bytes;
    } cases[] = {
        {UINT32_MAX - 1, UINT32_MAX - 1, 16, 0},
        {UINT32_MAX, 1, 16, 4 + 8},
        {1, UINT32_MAX + 1ULL, 24, 4 + 8},
        {UINT32_MAX + 1ULL, UINT32_MAX, 24, 4 + 16},
    };
    uint8_t out[CLZ_ZIP_RECORD_BYTES];

    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct clz_zip_record record = {
            .in_bytes = cases[i].in_bytes, .out_bytes = cases[i].out_bytes, .descriptor = true};
        assert_int_equal(clz_zip_put_descriptor(out, &record), cases[i].descriptor_bytes);
        assert_int_equal(clz_zip_put_central(out, &record), 46 + 9 + cases[i].zip64_bytes);
    }
}

static void a_null_context_means_the_defaults(void **state)
{
    const int fd = memory_file(NULL, 0);
    clzip_zip *zip;

    (void)state;
    assert_int_equal(clzip_zip_new(NULL, fd, &zip), CLZIP_OK);
    assert_int_equal(clzip_zip_add_buffer(zip, &file, "abc", 3), CLZIP_OK);
    assert_int_equal(clzip_zip_finish(zip), CLZIP_OK);
    assert_int_equal(clzip_zip_add_buffer(zip, NULL, "abc", 3), CLZIP_ERROR_ARGUMENT);
    clzip_zip_free(zip);
    assert_int_equal(lseek(fd, 0, SEEK_END), 30 + 46 + 2 * (4 + 9) + 3 + 22);
    close(fd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_archive_is_its_end_record),
        cmocka_unit_test(buffers_and_descriptors_give_the_same_bytes),
        cmocka_unit_test(bad_entries_are_refused_and_leave_no_trace),
        cmocka_unit_test(the_longest_names_and_the_latest_times_fit),
        cmocka_unit_test(an_input_that_fails_leaves_no_trace_in_a_file),
        cmocka_unit_test(what_cannot_be_taken_back_is_not_in_the_directory),
        cmocka_unit_test(a_write_error_is_final),
        cmocka_unit_test(a_context_outlives_abandoned_and_cancelled_archives),
        cmocka_unit_test(only_a_file_of_4_gib_announces_zip64),
        cmocka_unit_test(sizes_widen_exactly_at_the_limits),
        cmocka_unit_test(a_null_context_means_the_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

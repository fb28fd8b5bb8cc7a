/* Ranges of a BGZF file, through its index and through indexes that are wrong. */
#include <unistd.h>

#include "checks.h"

enum { BLOCK = 65280, SIZE = 20 * BLOCK + 1000 };

struct indexed {
    struct blob data, file, index;
};

static struct indexed indexed_new(uint64_t seed, size_t size)
{
    struct indexed made = {.data = blob_new(seed, DATA_MIXED, size)};
    clzip_context *ctx = context_new(1, CLZIP_FORMAT_BGZF, 1);
    set_option(ctx, BGZF_INDEX, 1);
    const struct bytes file = pack_memory(ctx, (struct bytes){made.data.data, size});
    made.file = blob_of(file.data, file.size);
    const void *index;
    assert_ok(clzip_bgzf_index(ctx, &index, &size));
    put(&made.index, index, size);
    clzip_context_free(ctx);
    return made;
}

static void indexed_free(struct indexed *indexed)
{
    free(indexed->data.data);
    free(indexed->file.data);
    free(indexed->index.data);
}

static struct outcome range(struct blob file, struct blob index, uint64_t offset, uint64_t size)
{
    clzip_context *ctx = decoding_context(3, 8 * KIB);
    const int in_fd = memory_file(file.data, file.size);
    const int index_fd = memory_file(index.data, index.size);
    const int out_fd = memory_file(NULL, 0);
    const clzip_status status = clzip_bgzf_read_range(ctx, in_fd, index_fd, offset, size, out_fd);
    const struct outcome outcome = {status, file_contents(out_fd)};
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_OUT_BYTES), outcome.out.size);
    close(in_fd);
    close(index_fd);
    clzip_context_free(ctx);
    return outcome;
}

static void ranges_give_their_bytes(void **state)
{
    (void)state;
    const uint64_t values[] = {0, 1, BLOCK - 1, BLOCK, 7 * BLOCK + 1, SIZE - 1, SIZE, UINT64_MAX};
    for (size_t total = 0; total <= SIZE; total += SIZE) {
        struct indexed in = indexed_new(1, total);
        for (size_t i = 0; i < COUNT(values) * COUNT(values); i++) {
            const uint64_t offset = values[i / COUNT(values)];
            const uint64_t size = values[i % COUNT(values)];
            const size_t from = offset < total ? offset : total;
            assert_outcome(range(in.file, in.index, offset, size), CLZIP_OK,
                           blob_of(in.data.data + from, size < total - from ? size : total - from));
        }
        indexed_free(&in);
    }
}

static void only_the_blocks_in_the_range_are_checked(void **state)
{
    (void)state;
    struct indexed in = indexed_new(2, SIZE);
    uint64_t second_block;
    memcpy(&second_block, in.index.data + 8, 8);
    in.file.data[le64toh(second_block) - 8] ^= 1;
    assert_outcome(range(in.file, in.index, 0, 10), CLZIP_ERROR_CHECKSUM,
                   blob_of(in.data.data, 10));
    assert_outcome(range(in.file, in.index, BLOCK, 10), CLZIP_OK,
                   blob_of(in.data.data + BLOCK, 10));
    indexed_free(&in);
}

static void a_wrong_index_gives_no_data(void **state)
{
    (void)state;
    struct indexed in = indexed_new(3, SIZE);
    struct indexed other = indexed_new(4, SIZE);
    const struct blob nothing = TEXT("");
    const struct blob wrong[] = {other.index, nothing, blob_of(in.index.data, in.index.size - 16),
                                 blob_of(in.index.data, in.index.size - 1), in.file};
    for (size_t i = 0; i < COUNT(wrong); i++)
        assert_outcome(range(in.file, wrong[i], 5 * BLOCK, 10), CLZIP_ERROR_CORRUPT, nothing);
    for (size_t byte = 0; byte < 16; byte++) { /* of the entry for the block that is asked for */
        in.index.data[8 + 4 * 16 + byte] ^= 0x10;
        assert_outcome(range(in.file, in.index, 5 * BLOCK + 99, 10), CLZIP_ERROR_CORRUPT, nothing);
        in.index.data[8 + 4 * 16 + byte] ^= 0x10;
    }
    assert_outcome(range(blob_of(in.file.data, in.file.size / 2), in.index, 0, 10),
                   CLZIP_ERROR_CORRUPT, nothing);

    const struct blob plain = packed(AS_GZIP, 1, in.data, 0);
    assert_outcome(range(plain, in.index, 0, 10), CLZIP_ERROR_FORMAT, nothing);
    free(plain.data);
    indexed_free(&in);
    indexed_free(&other);
}

static void a_pipe_is_refused(void **state)
{
    (void)state;
    int ends[2];
    assert_ok(pipe(ends));
    const int fd = memory_file(NULL, 0);
    assert_int_equal(clzip_bgzf_read_range(NULL, ends[0], fd, 0, 1, -1), CLZIP_ERROR_ARGUMENT);
    assert_int_equal(clzip_bgzf_read_range(NULL, fd, ends[0], 0, 1, -1), CLZIP_ERROR_ARGUMENT);
    close(fd);
    close(ends[0]);
    close(ends[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_give_their_bytes),
        cmocka_unit_test(only_the_blocks_in_the_range_are_checked),
        cmocka_unit_test(a_wrong_index_gives_no_data),
        cmocka_unit_test(a_pipe_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

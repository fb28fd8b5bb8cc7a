/* What the stream looks like: headers, restart markers, blocks, and BGZF with its index. */
#include <string.h>
#include <sys/param.h>
#include <zlib.h>

#include "common.h"

static const struct bytes nothing;

static uint64_t little(const uint8_t *data, int size)
{
    uint64_t value = 0;
    while (size--)
        value = value << 8 | data[size];
    return value;
}

static void gzip_header(void **state)
{
    static const uint8_t plain[] = {0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3};
    static const uint8_t full[] = {0x1f, 0x8b, 8, 24, 4, 3, 2, 0xf1, 0, 3, 'n', 0, 'c', 'c', 0};
    (void)state;
    struct bytes out = pack_memory(NULL, nothing);
    assert_memory_equal(out.data, plain, sizeof plain);
    free(out.data);

    clzip_context *ctx = context_new(6, CLZIP_FORMAT_GZIP, 1);
    assert_ok(clzip_set_name(ctx, "n"));
    assert_ok(clzip_set_comment(ctx, "cc"));
    set_option(ctx, MTIME, 0xf1020304);
    for (int level = 0; level <= CLZIP_MAX_LEVEL; level++) {
        set_option(ctx, LEVEL, level);
        out = pack_memory(ctx, nothing);
        assert_int_equal(out.data[8], level == 1 ? 4 : level >= 9 ? 2 : 0);
        out.data[8] = 0;
        assert_memory_equal(out.data, full, sizeof full);
        assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_FRAMING_BYTES), sizeof full + 8);
        free(out.data);
    }
    clzip_context_free(ctx);
}

static void zlib_header_is_zlibs(void **state)
{
    (void)state;
    for (int level = 0; level <= CLZIP_MAX_LEVEL; level++) {
        uint8_t theirs[32];
        uLongf size = sizeof theirs;
        assert_int_equal(compress2(theirs, &size, (const Bytef *)"", 0, MIN(level, 9)), Z_OK);
        clzip_context *ctx = context_new(level, CLZIP_FORMAT_ZLIB, 1);
        const struct bytes ours = pack_memory(ctx, nothing);
        assert_memory_equal(ours.data, theirs, 2);
        free(ours.data);
        clzip_context_free(ctx);
    }
}

static void dictionary_is_named_and_used(void **state)
{
    (void)state;
    const struct bytes dictionary = bytes_new(1, DATA_NOISE, 40000);
    const struct bytes in = {dictionary.data + 20000, 10000};
    clzip_context *ctx = context_new(6, CLZIP_FORMAT_ZLIB, 1);
    assert_ok(clzip_set_dictionary(ctx, dictionary.data, dictionary.size));
    const struct bytes out = pack_memory(ctx, in);
    assert_true(out.size < 200);

    uint8_t *plain = support_alloc(in.size);
    z_stream z = {
        .next_in = out.data, .avail_in = out.size, .next_out = plain, .avail_out = in.size};
    assert_int_equal(inflateInit(&z), Z_OK);
    assert_int_equal(inflate(&z, Z_NO_FLUSH), Z_NEED_DICT);
    assert_int_equal(inflateSetDictionary(&z, dictionary.data, dictionary.size), Z_OK);
    assert_int_equal(inflate(&z, Z_FINISH), Z_STREAM_END);
    assert_same_bytes("with a dictionary", in, (struct bytes){plain, z.total_out});
    inflateEnd(&z);
    free(out.data);
    free(dictionary.data);
    clzip_context_free(ctx);
}

/* Takes what is left of a raw stream up to the end of its next restart marker. */
static struct bytes next_piece(struct bytes *rest)
{
    static const uint8_t marker[] = {0, 0, 0xff, 0xff, 0, 0, 0, 0xff, 0xff};
    const uint8_t *found = memmem(rest->data, rest->size, marker, sizeof marker);
    const struct bytes piece = {rest->data,
                                found ? (size_t)(found - rest->data) + sizeof marker : rest->size};
    rest->data += piece.size;
    rest->size -= piece.size;
    return piece;
}

static void assert_restarts_every(clzip_context *ctx, struct bytes in, size_t step)
{
    const struct bytes out = pack_memory(ctx, in);
    struct bytes rest = out;
    for (size_t at = 0; at < in.size; at += step)
        assert_inflates_to(next_piece(&rest), nothing,
                           (struct bytes){in.data + at, MIN(step, in.size - at)});
    assert_int_equal(rest.size, 0);
    free(out.data);
}

static void restarts_are_marked_and_stand_alone(void **state)
{
    (void)state;
    struct bytes in = bytes_new(2, DATA_TEXT, 2 * RESTART);
    clzip_context *ctx = context_new(1, CLZIP_FORMAT_RAW, 2);
    assert_restarts_every(ctx, in, RESTART);

    in.size = RESTART + 1;
    set_option(ctx, BLOCK_SIZE, 32 * KIB);
    assert_restarts_every(ctx, in, RESTART);

    static const size_t blocks[] = {0, 32 * KIB, 100001, 600 * KIB};
    in.size = 1300 * KIB;
    set_option(ctx, INDEPENDENT, 1);
    for (size_t i = 0; i < COUNT(blocks); i++) {
        set_option(ctx, BLOCK_SIZE, blocks[i]);
        assert_restarts_every(ctx, in, blocks[i] ? blocks[i] : CHUNK);
    }
    free(in.data);
    clzip_context_free(ctx);
}

static size_t count_pieces(struct bytes rest)
{
    size_t count = 0;
    for (; rest.size; count++)
        next_piece(&rest);
    return count;
}

static void rsyncable_output_recovers_from_an_edit(void **state)
{
    (void)state;
    const struct bytes in = bytes_new(3, DATA_TEXT, 10 * MIB);
    clzip_context *ctx = context_new(1, CLZIP_FORMAT_RAW, 2);
    set_option(ctx, RSYNCABLE, 1);
    const struct bytes whole = pack_memory(ctx, in);
    const struct bytes edited = pack_memory(ctx, (struct bytes){in.data + 12345, in.size - 12345});
    const size_t tail = whole.size - whole.size / 50;
    assert_memory_equal(whole.data + whole.size - tail, edited.data + edited.size - tail, tail);
    assert_in_range(count_pieces(whole), 2, 10);

    /* Independent chunks are all marked, which shows their average size. */
    set_option(ctx, INDEPENDENT, 1);
    const struct bytes marked = pack_memory(ctx, (struct bytes){in.data, RESTART});
    assert_in_range(RESTART / count_pieces(marked), 32 * KIB, 64 * KIB);
    free(marked.data);
    free(edited.data);
    free(whole.data);
    free(in.data);
    clzip_context_free(ctx);
}

static void assert_bgzf(const clzip_context *ctx, struct bytes in, struct bytes out)
{
    static const uint8_t end[28] = "\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0\x1b\0\x03";
    const void *index = NULL;
    size_t index_size = 0;
    assert_ok(clzip_bgzf_index(ctx, &index, &index_size));
    const size_t entries = in.size ? (in.size - 1) / 65280 : 0;
    assert_int_equal(index_size, 8 + 16 * entries);
    assert_int_equal(little(index, 8), entries);

    size_t offset = 0;
    for (size_t at = 0; at < in.size; at += 65280) {
        const struct bytes plain = {in.data + at, MIN(65280, in.size - at)};
        const uint8_t *block = out.data + offset;
        const size_t size = little(block + 16, 2) + 1;
        assert_memory_equal(block, end, 16);
        assert_round_trip("block", CLZIP_FORMAT_GZIP, block, size, plain.data, plain.size);
        if (at) {
            const uint8_t *entry = (const uint8_t *)index + at / 65280 * 16 - 8;
            assert_int_equal(little(entry, 8), offset);
            assert_int_equal(little(entry + 8, 8), at);
        }
        offset += size;
    }
    assert_int_equal(out.size, offset + sizeof end);
    assert_memory_equal(out.data + offset, end, sizeof end);
    free(out.data);
}

static void bgzf_blocks_and_index(void **state)
{
    static const size_t sizes[] = {0, 1, 65280, 65281, 130560, 1500000};
    (void)state;
    clzip_context *ctx = context_new(2, CLZIP_FORMAT_BGZF, 3);
    set_option(ctx, BGZF_INDEX, 1);
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        const struct bytes in = bytes_new(i, i % 2 ? DATA_NOISE : DATA_TEXT, sizes[i / 2]);
        assert_bgzf(ctx, in, pack_memory(ctx, in));
        assert_bgzf(ctx, in, pack_file(ctx, in));
        free(in.data);
    }

    /* Neither a call that failed nor one without the option leaves an index. */
    uint8_t out[40];
    const void *index = NULL;
    size_t size = 0;
    assert_int_equal(clzip_compress_buffer(ctx, "a", 1, out, sizeof out, &size),
                     CLZIP_ERROR_OUTPUT_FULL);
    assert_int_equal(clzip_bgzf_index(ctx, &index, &size), CLZIP_ERROR_ARGUMENT);
    set_option(ctx, BGZF_INDEX, 0);
    free(pack_memory(ctx, nothing).data);
    assert_int_equal(clzip_bgzf_index(ctx, &index, &size), CLZIP_ERROR_ARGUMENT);
    clzip_context_free(ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gzip_header),
        cmocka_unit_test(zlib_header_is_zlibs),
        cmocka_unit_test(dictionary_is_named_and_used),
        cmocka_unit_test(restarts_are_marked_and_stand_alone),
        cmocka_unit_test(rsyncable_output_recovers_from_an_edit),
        cmocka_unit_test(bgzf_blocks_and_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Framing: what is accepted, what is refused and why, and what is reported about it. */
#include <unistd.h>

#include "checks.h"

#define DATA TEXT("to be or not to be, to be or not to be, that is the question\n")
#define NOTHING TEXT("")

static int make_context(void **state)
{
    *state = decoding_context(2, 0);
    return 0;
}

static int free_context(void **state)
{
    clzip_context_free(*state);
    return 0;
}

/* A member with the optional fields that `flags` names. */
static struct blob member_with(uint8_t flags, const char *name)
{
    const struct blob plain = packed(AS_GZIP, 6, DATA, 0);
    struct blob made = {0};
    put_text(&made, "\x1f\x8b\x08");
    put_number(&made, flags, 1);
    put_number(&made, 4000000000, 4);
    put_text(&made, "\0\3");
    if (flags & 4)
        put_text(&made, "\5\0XY\1\0z");
    if (flags & 8)
        put(&made, name, strlen(name) + 1);
    if (flags & 16)
        put_text(&made, "remark\0");
    if (flags & 2)
        put_number(&made, crc32(0, made.data, (uInt)made.size), 2);
    put(&made, plain.data + 10, plain.size - 10);
    free(plain.data);
    return made;
}

static void every_header_field_is_read_and_reported(void **state)
{
    clzip_context *ctx = *state;
    const struct blob raw = packed(AS_RAW, 6, DATA, 0);
    for (uint8_t flags = 0; flags < 32; flags++) {
        const struct blob in = member_with(flags, "../name");
        assert_decodes(ctx, in, CLZIP_OK, DATA);
        assert_string_equal(clzip_get_text(ctx, CLZIP_TEXT_STORED_NAME),
                            flags & 8 ? "../name" : "");
        assert_string_equal(clzip_get_text(ctx, CLZIP_TEXT_STORED_COMMENT),
                            flags & 16 ? "remark" : "");
        assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_STORED_MTIME), 4000000000);
        assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_FRAMING_BYTES), in.size - raw.size);
        free(in.data);
    }
    free(raw.data);
}

static void statistics_span_members(void **state)
{
    clzip_context *ctx = *state;
    struct blob in = member_with(8, "first");
    const struct blob second = member_with(30, "second");
    put(&in, second.data, second.size);
    put_stream(&in, AS_GZIP, 6, NULL, 0, 0);
    put_stream(&in, AS_GZIP, 0, (const uint8_t *)"end", 3, 0);
    put_text(&in, "\0\0\0");
    struct blob want = {0};
    put(&want, DATA.data, DATA.size);
    put(&want, DATA.data, DATA.size);
    put_text(&want, "end");
    assert_decodes(ctx, in, CLZIP_OK, want);
    assert_string_equal(clzip_get_text(ctx, CLZIP_TEXT_STORED_NAME), "first");
    assert_string_equal(clzip_get_text(ctx, CLZIP_TEXT_STORED_COMMENT), "");
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_IN_BYTES), in.size);
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_OUT_BYTES), want.size);
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_FRAMING_BYTES), 10 + sizeof "first" + 8);
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_STORED_CHECK), crc32(0, (Bytef *)"end", 3));
    free(in.data);
    free(second.data);
    free(want.data);
}

static void an_endless_name_is_cut_short(void **state)
{
    char *name = support_alloc(MIB);
    memset(name, 'n', MIB - 1);
    name[MIB - 1] = '\0';
    const struct blob in = member_with(8 | 2, name);
    assert_decodes(*state, in, CLZIP_OK, DATA);
    assert_int_equal(strlen(clzip_get_text(*state, CLZIP_TEXT_STORED_NAME)), 65535);
    free(in.data);
    free(name);
}

static void what_follows_is_judged_as_by_gzip(void **state)
{
    const struct {
        struct blob tail;
        clzip_status after_gzip, after_others;
    } cases[] = {
        {TEXT("\0"), CLZIP_OK, CLZIP_OK},
        {TEXT("\0\0\0\0\0"), CLZIP_OK, CLZIP_OK},
        {TEXT("garbage"), CLZIP_ERROR_TRAILING, CLZIP_ERROR_TRAILING},
        {TEXT("\0x"), CLZIP_ERROR_TRAILING, CLZIP_ERROR_TRAILING},
        {TEXT("\0\0\0\x1f\x8b\x08"), CLZIP_ERROR_TRAILING, CLZIP_ERROR_TRAILING},
        {TEXT("\n"), CLZIP_ERROR_TRUNCATED, CLZIP_ERROR_TRAILING},
        {TEXT("\x1f\x8b"), CLZIP_ERROR_TRUNCATED, CLZIP_ERROR_TRAILING},
    };
    const enum wrapping wrappings[] = {AS_GZIP, AS_ZLIB, AS_RAW};
    for (size_t w = 0; w < COUNT(wrappings); w++) {
        set_option(*state, FORMAT, wrappings[w] == AS_RAW ? CLZIP_FORMAT_RAW : CLZIP_FORMAT_GZIP);
        for (size_t i = 0; i < COUNT(cases); i++) {
            struct blob in = packed(wrappings[w], 6, DATA, 0);
            put(&in, cases[i].tail.data, cases[i].tail.size);
            assert_decodes(*state, in, w == 0 ? cases[i].after_gzip : cases[i].after_others, DATA);
            free(in.data);
        }
    }
}

static void every_truncation_is_named(void **state)
{
    const struct blob streams[] = {member_with(30, "name"), packed(AS_ZLIB, 0, DATA, 20),
                                   packed(AS_RAW, 6, DATA, 0)};
    for (size_t i = 0; i < COUNT(streams); i++) {
        set_option(*state, FORMAT, i == 2 ? CLZIP_FORMAT_RAW : CLZIP_FORMAT_GZIP);
        for (size_t size = i == 1 ? 2 : 0; size < streams[i].size; size++) {
            const struct blob in = blob_of(streams[i].data, size);
            const struct verdict verdict = ask_zlib(in, i == 2, KIB);
            assert_decodes(*state, in, CLZIP_ERROR_TRUNCATED, verdict.out);
            assert_error_says(*state, "unexpected end of file");
            free(verdict.out.data);
        }
        free(streams[i].data);
    }
}

static void damage_is_named(void **state)
{
    const struct {
        int at; /* from the end if negative */
        uint8_t flip;
        clzip_status status;
        const char *words;
    } cases[] = {
        {2, 1, CLZIP_ERROR_CORRUPT, "unknown method 9"},
        {3, 0x40, CLZIP_ERROR_CORRUPT, "flags"},
        {5, 1, CLZIP_ERROR_CORRUPT, "header's checksum"},
        {12, 4, CLZIP_ERROR_CORRUPT, "invalid block type"},
        {-5, 1, CLZIP_ERROR_CHECKSUM, "crc error"},
        {-1, 1, CLZIP_ERROR_CHECKSUM, "length error"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const struct blob in = member_with(2, NULL);
        in.data[cases[i].at + (cases[i].at < 0 ? (int)in.size : 0)] ^= cases[i].flip;
        assert_decodes(*state, in, cases[i].status, cases[i].at < 0 ? DATA : NOTHING);
        assert_error_says(*state, cases[i].words);
        free(in.data);
    }
    const struct blob in = packed(AS_ZLIB, 6, DATA, 0);
    in.data[in.size - 1] ^= 1;
    assert_decodes(*state, in, CLZIP_ERROR_CHECKSUM, DATA);
    assert_error_says(*state, "Adler-32");
    free(in.data);
}

static void other_formats_are_named(void **state)
{
    const struct {
        struct blob in;
        const char *words;
    } cases[] = {
        {TEXT("\xfd\x37zXZ\0\0\4"), "xz"},     {TEXT("\x28\xb5\x2f\xfd\4"), "zstd"},
        {TEXT("BZh91AY&SY"), "bzip2"},         {TEXT("LZIP\1\14"), "lzip"},
        {TEXT("\x04\x22\x4d\x18\x64"), "lz4"}, {TEXT("\x1f\x9d\x90"), "(.Z)"},
        {TEXT("words"), "not in gzip format"}, {TEXT("w"), "not in gzip format"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_decodes(*state, cases[i].in, CLZIP_ERROR_FORMAT, NOTHING);
        assert_error_says(*state, cases[i].words);
    }
}

static void assert_passes(clzip_context *ctx, struct blob in, struct blob want)
{
    assert_outcome(decode_by(BY_FILE, ctx, in, 0, 0), CLZIP_OK, want);
    assert_outcome(decode_by(BY_PIPE, ctx, in, 0, in.size < KIB ? 1 : 999), CLZIP_OK, want);
}

static void plain_data_passes_through(void **state)
{
    clzip_context *ctx = *state;
    set_option(ctx, PASS_THROUGH, 1);
    const struct blob plain[] = {
        NOTHING,    TEXT("\x1f"), TEXT("PK"),        TEXT("BZh9"),     TEXT("\0\0\0"),
        TEXT("x^"), TEXT("80\n"), TEXT("x^2 + 1\n"), TEXT("HKEY_A\n"), TEXT("800 more\n")};
    for (size_t i = 0; i < COUNT(plain); i++) {
        assert_passes(ctx, plain[i], plain[i]);
        struct blob in = packed(AS_GZIP, 6, DATA, 0);
        struct blob want = {0};
        put(&want, DATA.data, DATA.size);
        put(&in, plain[i].data, plain[i].size);
        put(&want, plain[i].data, plain[i].size);
        assert_passes(ctx, in, want);
        free(in.data);
        free(want.data);
    }

    const struct blob text = blob_new(1, DATA_TEXT, 3 * MIB);
    memcpy(text.data, "x^", 2);
    assert_passes(ctx, text, text);
    for (size_t size = 100; size < text.size; size *= 10000) {
        const struct blob zlib = packed(AS_ZLIB, 1, blob_of(text.data, size), 0);
        assert_passes(ctx, zlib, blob_of(text.data, size));
        free(zlib.data);
    }
    free(text.data);
    assert_outcome(decode_by(BY_FILE, ctx, TEXT("\x1f\x8b\x08"), 0, 0), CLZIP_ERROR_TRUNCATED,
                   NOTHING);
    assert_outcome(decode_by(BY_BUFFER, ctx, TEXT("words"), 9, 0), CLZIP_ERROR_FORMAT, NOTHING);
}

static void dictionaries_serve_zlib_and_raw(void **state)
{
    clzip_context *ctx = *state;
    const struct blob dictionary = blob_new(2, DATA_NOISE, 50000);
    const struct blob data = blob_of(dictionary.data + 20000, 500);
    for (int raw = 0; raw < 2; raw++) {
        struct blob in = {0};
        z_stream zlib = {0};
        assert_ok(deflateInit2(&zlib, 6, Z_DEFLATED, raw ? AS_RAW : AS_ZLIB, 8, 0));
        assert_ok(deflateSetDictionary(&zlib, dictionary.data, (uInt)dictionary.size));
        put_deflated(&in, &zlib, data.data, data.size, Z_FINISH);
        deflateEnd(&zlib);

        set_option(ctx, FORMAT, raw ? CLZIP_FORMAT_RAW : CLZIP_FORMAT_ZLIB);
        assert_ok(clzip_set_dictionary(ctx, NULL, 0));
        assert_decodes(ctx, in, raw ? CLZIP_ERROR_CORRUPT : CLZIP_ERROR_DICTIONARY, NOTHING);
        assert_ok(clzip_set_dictionary(ctx, dictionary.data + 1, dictionary.size - 1));
        assert_decodes(ctx, in, raw ? CLZIP_OK : CLZIP_ERROR_DICTIONARY, raw ? data : NOTHING);
        assert_ok(clzip_set_dictionary(ctx, dictionary.data, dictionary.size));
        assert_decodes(ctx, in, CLZIP_OK, data);
        free(in.data);
    }
    set_option(ctx, FORMAT, CLZIP_FORMAT_GZIP);
    const struct blob in = packed(AS_ZLIB, 6, DATA, 0);
    assert_decodes(ctx, in, CLZIP_OK, DATA);
    free(in.data);
    free(dictionary.data);
}

static void a_full_buffer_holds_the_start(void **state)
{
    const struct blob in = packed(AS_GZIP, 6, DATA, 0);
    for (size_t capacity = 0; capacity < DATA.size; capacity++)
        assert_outcome(decode_by(BY_BUFFER, *state, in, capacity, 0), CLZIP_ERROR_OUTPUT_FULL,
                       blob_of(DATA.data, capacity));
    assert_outcome(decode_by(BY_BUFFER, NULL, in, MIB, 0), CLZIP_OK, DATA);
    const struct blob empty = packed(AS_GZIP, 6, NOTHING, 0);
    assert_decodes(NULL, empty, CLZIP_OK, NOTHING);
    free(in.data);
    free(empty.data);
}

static void a_file_is_read_from_its_position_to_its_end(void **state)
{
    struct blob in = {0};
    put_text(&in, "skipped");
    put_stream(&in, AS_GZIP, 6, DATA.data, DATA.size, 0);
    const int fd = memory_file(in.data, in.size);
    assert_int_equal(lseek(fd, 7, SEEK_SET), 7);
    assert_ok(clzip_decompress_fd(*state, fd, -1));
    assert_int_equal(clzip_get_stat(*state, CLZIP_STAT_OUT_BYTES), DATA.size);
    assert_int_equal(lseek(fd, 0, SEEK_CUR), in.size);
    close(fd);
    free(in.data);
}

static void a_decoder_outlives_its_context_and_needs_resetting(void **state)
{
    (void)state;
    clzip_context *ctx = decoding_context(1, 0);
    clzip_decoder *decoder;
    set_option(ctx, FORMAT, CLZIP_FORMAT_RAW);
    assert_ok(clzip_set_dictionary(ctx, "abc", 3));
    assert_ok(clzip_decoder_new(ctx, &decoder));
    clzip_context_free(ctx);
    for (int round = 0; round < 2; round++) {
        uint8_t out[3];
        int done;
        clzip_cursor cursor = {(const uint8_t *)"\x03\x22\x00", 3, out, sizeof out};
        assert_ok(clzip_decoder_run(decoder, &cursor, 0, &done));
        assert_false(done);
        assert_memory_equal(out, "abc", 3);
        assert_ok(clzip_decoder_run(decoder, &cursor, 1, &done));
        assert_true(done);
        assert_int_equal(clzip_decoder_run(decoder, &cursor, 1, &done), CLZIP_ERROR_ARGUMENT);
        assert_ok(clzip_decoder_reset(decoder));
        assert_string_equal(clzip_decoder_error(decoder), "");
    }
    clzip_decoder_free(decoder);
}

static void bad_arguments_are_refused(void **state)
{
    size_t size;
    uint8_t byte = 0;
    int done;
    clzip_decoder *decoder;
    assert_ok(clzip_decoder_new(NULL, &decoder));
    const clzip_status statuses[] = {
        clzip_decompress_buffer(*state, NULL, 1, &byte, 1, &size),
        clzip_decompress_buffer(*state, &byte, 1, NULL, 1, &size),
        clzip_decompress_buffer(*state, &byte, 1, &byte, 1, NULL),
        clzip_decompress_fd(*state, -1, 1),
        clzip_decompress_fd(*state, 0, -2),
        clzip_bgzf_read_range(*state, 0, -1, 0, 1, 1),
        clzip_decoder_new(*state, NULL),
        clzip_decoder_reset(NULL),
        clzip_decoder_run(NULL, &(clzip_cursor){0}, 0, &done),
        clzip_decoder_run(decoder, NULL, 0, &done),
        clzip_decoder_run(decoder, &(clzip_cursor){0}, 0, NULL),
        clzip_decoder_run(decoder, &(clzip_cursor){.in_size = 1}, 0, &done),
        clzip_decoder_run(decoder, &(clzip_cursor){.out_size = 1}, 0, &done),
    };
    for (size_t i = 0; i < COUNT(statuses); i++)
        assert_int_equal(statuses[i], CLZIP_ERROR_ARGUMENT);
    clzip_decoder_free(decoder);
    clzip_decoder_free(NULL);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_context, free_context)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_header_field_is_read_and_reported),
        TEST(statistics_span_members),
        TEST(an_endless_name_is_cut_short),
        TEST(what_follows_is_judged_as_by_gzip),
        TEST(every_truncation_is_named),
        TEST(damage_is_named),
        TEST(other_formats_are_named),
        TEST(plain_data_passes_through),
        TEST(dictionaries_serve_zlib_and_raw),
        TEST(a_full_buffer_holds_the_start),
        TEST(a_file_is_read_from_its_position_to_its_end),
        TEST(a_decoder_outlives_its_context_and_needs_resetting),
        TEST(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

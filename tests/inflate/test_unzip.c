/* Zip archives of one entry, built by hand in each form that writers use. */
#include "checks.h"

#define DATA TEXT("an entry, an entry, an entry of an archive\n")

enum { STORED = 1, DESCRIPTOR = 2, UNSIGNED = 4, ZIP64 = 8, FORMS = 16, MTIME = 1234567891 };

static void put_entry(struct blob *zip, unsigned form, struct blob data)
{
    const struct blob deflated = packed(AS_RAW, 6, data, 0);
    const struct blob body = form & STORED ? data : deflated;
    const uint64_t crc = crc32(0, data.data, (uInt)data.size);
    const uint64_t body_size = form & DESCRIPTOR ? 0 : body.size;
    const uint64_t data_size = (form & DESCRIPTOR) && !(form & STORED) ? 0 : data.size;
    put_text(zip, "PK\3\4\55\0");
    put_number(zip, form & DESCRIPTOR ? 8 : 0, 2);
    put_number(zip, form & STORED ? 0 : 8, 2);
    put_number(zip, 0x00210000, 4);
    put_number(zip, form & DESCRIPTOR ? 0 : crc, 4);
    put_number(zip, form & ZIP64 ? UINT32_MAX : body_size, 4);
    put_number(zip, form & ZIP64 ? UINT32_MAX : data_size, 4);
    put_number(zip, 4, 2);
    put_number(zip, form & ZIP64 ? 31 : 11, 2);
    put_text(zip, "nameUT\5\0\1");
    put_number(zip, MTIME, 4);
    if (form & ZIP64) {
        put_text(zip, "\1\0\20\0");
        put_number(zip, data_size, 8);
        put_number(zip, body_size, 8);
    }
    put_text(zip, "\0\0"); /* padding */
    put(zip, body.data, body.size);
    if (form & DESCRIPTOR) {
        put(zip, "PK\7\10", form & UNSIGNED ? 0 : 4);
        put_number(zip, crc, 4);
        put_number(zip, body.size, form & ZIP64 ? 8 : 4);
        put_number(zip, data.size, form & ZIP64 ? 8 : 4);
    }
    free(deflated.data);
}

/* Only the records' lengths are real. */
static struct blob archive(unsigned form, struct blob data, unsigned entries)
{
    static const uint8_t zeros[44];
    struct blob zip = {0};
    for (unsigned i = 0; i < entries; i++)
        put_entry(&zip, form, data);
    for (unsigned i = 0; i < entries; i++) {
        put_text(&zip, "PK\1\2");
        put(&zip, zeros, 24);
        put_text(&zip, "\4\0\0\0\2\0");
        put(&zip, zeros, 12);
        put_text(&zip, "namehi");
    }
    if (form & ZIP64) {
        put_text(&zip, "PK\6\6");
        put_number(&zip, 44, 8);
        put(&zip, zeros, 44);
        put_text(&zip, "PK\6\7");
        put(&zip, zeros, 16);
    }
    put_text(&zip, "PK\5\6");
    put(&zip, zeros, 16);
    put_text(&zip, "\7\0comment");
    return zip;
}

static void every_form_is_read(void **state)
{
    for (unsigned form = 0; form < 2 * FORMS; form++) {
        const struct blob data = form < FORMS ? DATA : TEXT("");
        const struct blob zip = archive(form, data, 1);
        assert_decodes(*state, zip, CLZIP_OK, data);
        assert_string_equal(clzip_get_text(*state, CLZIP_TEXT_STORED_NAME), "name");
        assert_int_equal(clzip_get_stat(*state, CLZIP_STAT_STORED_MTIME), MTIME);
        assert_int_equal(clzip_get_stat(*state, CLZIP_STAT_STORED_CHECK),
                         crc32(0, data.data, (uInt)data.size));
        free(zip.data);
    }
}

static void every_truncation_is_noticed(void **state)
{
    for (unsigned form = 0; form < FORMS; form++) {
        const struct blob zip = archive(form, DATA, 1);
        for (size_t size = 4; size < zip.size; size++) {
            const struct outcome got = decode_by(BY_BUFFER, *state, blob_of(zip.data, size), 99, 0);
            assert_int_equal(got.status, CLZIP_ERROR_TRUNCATED);
            free(got.out.data);
        }
        free(zip.data);
    }
}

static void a_wrong_checksum_or_size_is_noticed(void **state)
{
    for (unsigned form = 0; form <= DESCRIPTOR; form += DESCRIPTOR) {
        const struct blob zip = archive(form, DATA, 1);
        uint8_t *crc =
            form ? (uint8_t *)memmem(zip.data, zip.size, "PK\7\10", 4) + 4 : zip.data + 14;
        for (size_t field = 0; field < 12; field += 4) {
            crc[field] ^= 1;
            assert_decodes(*state, zip, CLZIP_ERROR_CHECKSUM, DATA);
            crc[field] ^= 1;
        }
        free(zip.data);
    }
}

static void the_rest_is_left_to_unzip(void **state)
{
    for (unsigned form = 0; form < FORMS; form++) {
        const struct blob zip = archive(form, DATA, 2);
        assert_decodes(*state, zip, CLZIP_ERROR_UNSUPPORTED, DATA);
        assert_error_says(*state, "more than one entry -- use unzip");
        free(zip.data);
    }
    const struct {
        unsigned form;
        size_t at;
        uint8_t value;
        const char *words;
    } cases[] = {
        {0, 6, 1, "encrypted -- use unzip"},
        {0, 8, 12, "method 12"},
        {STORED | DESCRIPTOR, 22, 0, "without its size"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const struct blob zip = archive(cases[i].form, DATA, 1);
        zip.data[cases[i].at] = cases[i].value;
        assert_decodes(*state, zip, CLZIP_ERROR_UNSUPPORTED, TEXT(""));
        assert_error_says(*state, cases[i].words);
        free(zip.data);
    }
    const struct blob empty = archive(0, DATA, 0);
    assert_decodes(*state, empty, CLZIP_ERROR_UNSUPPORTED, TEXT(""));
    free(empty.data);
}

int main(void)
{
    clzip_context *ctx = decoding_context(1, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_form_is_read, ctx),
        cmocka_unit_test_prestate(every_truncation_is_noticed, ctx),
        cmocka_unit_test_prestate(a_wrong_checksum_or_size_is_noticed, ctx),
        cmocka_unit_test_prestate(the_rest_is_left_to_unzip, ctx),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    clzip_context_free(ctx);
    return failures;
}

#include "zip/records.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum {
    LOCAL_SIGNATURE = 0x04034b50,
    DESCRIPTOR_SIGNATURE = 0x08074b50,
    CENTRAL_SIGNATURE = 0x02014b50,
    END_SIGNATURE = 0x06054b50,
    END64_SIGNATURE = 0x06064b50,
    LOCATOR_SIGNATURE = 0x07064b50,

    VERSION_STORED = 10,
    VERSION_DEFLATE = 20,
    VERSION_ZIP64 = 45,
    MADE_ON_UNIX = 3 << 8 | 63, /* 6.3 brought the UTF-8 flag */

    FLAG_DESCRIPTOR = 1 << 3,
    FLAG_UTF8 = 1 << 11,
    DOS_READ_ONLY = 0x01,
    DOS_DIRECTORY = 0x10,

    EXTRA_ZIP64 = 0x0001,
    EXTRA_UNIX_TIME = 0x5455,
    UNIX_TIME_BYTES = 9,
};

/* Well-formed as Unicode defines it: no overlong forms, no surrogates, nothing past U+10FFFF. */
static bool is_utf8(const uint8_t *text, size_t size)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};

    for (const uint8_t *end = text + size; text < end;) {
        const uint8_t lead = *text++;
        if (lead < 0x80)
            continue;
        const int more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
        if (lead < 0xc0 || lead >= 0xf8 || end - text < more)
            return false;
        uint32_t code = lead & (0x3fU >> more);
        for (int i = 0; i < more; i++) {
            if ((*text & 0xc0) != 0x80)
                return false;
            code = code << 6 | (*text++ & 0x3fU);
        }
        if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
            return false;
    }
    return true;
}

static bool is_ascii(const uint8_t *text, size_t size)
{
    while (size && text[size - 1] < 0x80)
        size--;
    return !size;
}

void clz_zip_describe(struct clz_zip_record *record)
{
    static const struct tm first = {.tm_year = 80, .tm_mday = 1};
    static const struct tm last = {
        .tm_year = 207, .tm_mon = 11, .tm_mday = 31, .tm_hour = 23, .tm_min = 59, .tm_sec = 58};
    const uint8_t *name = (const uint8_t *)record->name;
    const time_t mtime = (time_t)record->mtime;
    struct tm at;

    record->utf8 = !is_ascii(name, record->name_bytes) && is_utf8(name, record->name_bytes);
    if (mtime != record->mtime || !localtime_r(&mtime, &at) || at.tm_year < first.tm_year ||
        at.tm_year > last.tm_year)
        at = record->mtime > INT32_MAX ? last : first;
    record->dos_time = (uint16_t)(at.tm_hour << 11 | at.tm_min << 5 | at.tm_sec / 2);
    record->dos_date = (uint16_t)((at.tm_year - 80) << 9 | (at.tm_mon + 1) << 5 | at.tm_mday);
}

static uint8_t *put(uint8_t *out, uint64_t value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        *out++ = (uint8_t)(value >> 8 * i);
    return out;
}

/* The largest value of a field says that the real one is in a Zip64 record. */
static bool overflows(uint64_t value)
{
    return value >= UINT32_MAX;
}

static uint64_t at_most(uint64_t value, uint64_t limit)
{
    return value < limit ? value : limit;
}

static bool local_has_zip64(const struct clz_zip_record *record)
{
    if (record->descriptor)
        return record->expect_zip64;
    return overflows(record->in_bytes) || overflows(record->out_bytes);
}

static bool has_unix_time(const struct clz_zip_record *record)
{
    return record->mtime >= 0 && record->mtime <= UINT32_MAX;
}

/* The fields from the version to the date, which both headers have. */
static uint8_t *put_description(uint8_t *out, const struct clz_zip_record *record, bool zip64)
{
    const bool plain = record->stored && !S_ISDIR(record->mode);

    zip64 |= local_has_zip64(record) || overflows(record->offset);
    out = put(out, zip64 ? VERSION_ZIP64 : plain ? VERSION_STORED : VERSION_DEFLATE, 2);
    out = put(out, (record->descriptor ? FLAG_DESCRIPTOR : 0) | (record->utf8 ? FLAG_UTF8 : 0), 2);
    out = put(out, record->stored ? 0 : 8, 2);
    out = put(out, record->dos_time, 2);
    return put(out, record->dos_date, 2);
}

static uint8_t *put_lengths(uint8_t *out, const struct clz_zip_record *record, size_t wide_count)
{
    const size_t zip64_bytes = wide_count ? 4 + 8 * wide_count : 0;

    out = put(out, record->name_bytes, 2);
    return put(out, zip64_bytes + (has_unix_time(record) ? UNIX_TIME_BYTES : 0), 2);
}

static uint8_t *put_name_and_extras(uint8_t *out, const struct clz_zip_record *record,
                                    const uint64_t *wide, size_t wide_count)
{
    out = mempcpy(out, record->name, record->name_bytes);
    if (wide_count) {
        out = put(out, EXTRA_ZIP64, 2);
        out = put(out, 8 * wide_count, 2);
        for (size_t i = 0; i < wide_count; i++)
            out = put(out, wide[i], 8);
    }
    if (has_unix_time(record)) {
        out = put(out, EXTRA_UNIX_TIME, 2);
        out = put(out, UNIX_TIME_BYTES - 4, 2);
        out = put(out, 1, 1); /* the modification time alone */
        out = put(out, (uint64_t)record->mtime, 4);
    }
    return out;
}

size_t clz_zip_put_local(uint8_t *out, const struct clz_zip_record *record)
{
    const bool known = !record->descriptor;
    const uint64_t sizes[] = {known ? record->in_bytes : 0, known ? record->out_bytes : 0};
    const size_t wide_count = local_has_zip64(record) ? 2 : 0;
    uint8_t *at = put(out, LOCAL_SIGNATURE, 4);

    at = put_description(at, record, false);
    at = put(at, known ? record->crc : 0, 4);
    at = put(at, wide_count ? UINT32_MAX : sizes[1], 4);
    at = put(at, wide_count ? UINT32_MAX : sizes[0], 4);
    at = put_lengths(at, record, wide_count);
    return (size_t)(put_name_and_extras(at, record, sizes, wide_count) - out);
}

size_t clz_zip_put_descriptor(uint8_t *out, const struct clz_zip_record *record)
{
    const bool wide = record->expect_zip64 || (record->in_bytes | record->out_bytes) > UINT32_MAX;
    uint8_t *at = put(out, DESCRIPTOR_SIGNATURE, 4);

    at = put(at, record->crc, 4);
    at = put(at, record->out_bytes, wide ? 8 : 4);
    return (size_t)(put(at, record->in_bytes, wide ? 8 : 4) - out);
}

size_t clz_zip_put_central(uint8_t *out, const struct clz_zip_record *record)
{
    const uint64_t values[] = {record->in_bytes, record->out_bytes, record->offset};
    const uint32_t dos_attributes =
        S_ISDIR(record->mode) ? DOS_DIRECTORY : (record->mode & S_IWUSR ? 0 : DOS_READ_ONLY);
    uint64_t wide[3];
    size_t wide_count = 0;

    for (size_t i = 0; i < 3; i++)
        if (overflows(values[i]))
            wide[wide_count++] = values[i];
    uint8_t *at = put(out, CENTRAL_SIGNATURE, 4);
    at = put(at, MADE_ON_UNIX, 2);
    at = put_description(at, record, wide_count > 0);
    at = put(at, record->crc, 4);
    at = put(at, at_most(record->out_bytes, UINT32_MAX), 4);
    at = put(at, at_most(record->in_bytes, UINT32_MAX), 4);
    at = put_lengths(at, record, wide_count);
    at = put(at, 0, 6); /* no comment, the first disk, no internal attributes */
    at = put(at, record->mode << 16 | dos_attributes, 4);
    at = put(at, at_most(record->offset, UINT32_MAX), 4);
    return (size_t)(put_name_and_extras(at, record, wide, wide_count) - out);
}

size_t clz_zip_put_end(uint8_t *out, uint64_t entries, uint64_t directory_offset,
                       uint64_t directory_bytes)
{
    uint8_t *at = out;

    if (entries > UINT16_MAX || overflows(directory_offset) || overflows(directory_bytes)) {
        at = put(at, END64_SIGNATURE, 4);
        at = put(at, 44, 8); /* the rest of this record */
        at = put(at, MADE_ON_UNIX, 2);
        at = put(at, VERSION_ZIP64, 2);
        at = put(at, 0, 8); /* this disk, and the directory's */
        at = put(at, entries, 8);
        at = put(at, entries, 8);
        at = put(at, directory_bytes, 8);
        at = put(at, directory_offset, 8);

        at = put(at, LOCATOR_SIGNATURE, 4);
        at = put(at, 0, 4); /* the disk of the record above */
        at = put(at, directory_offset + directory_bytes, 8);
        at = put(at, 1, 4); /* disks in all */
    }
    at = put(at, END_SIGNATURE, 4);
    at = put(at, 0, 4); /* this disk, and the directory's */
    at = put(at, at_most(entries, UINT16_MAX), 2);
    at = put(at, at_most(entries, UINT16_MAX), 2);
    at = put(at, at_most(directory_bytes, UINT32_MAX), 4);
    at = put(at, at_most(directory_offset, UINT32_MAX), 4);
    at = put(at, 0, 2); /* no comment */
    return (size_t)(at - out);
}

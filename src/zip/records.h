/* The records of a zip archive, as PKWARE's APPNOTE lays them out, with Zip64 only where needed. */
#ifndef CLZ_ZIP_RECORDS_H
#define CLZ_ZIP_RECORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CLZ_ZIP_MAX_NAME_BYTES = 65535,
    /* No record is longer than this, not counting its name. */
    CLZ_ZIP_RECORD_BYTES = 128,
};

struct clz_zip_record {
    uint64_t offset; /* of the local header */
    uint64_t in_bytes, out_bytes;
    uint32_t crc;
    uint32_t mode;
    int64_t mtime;
    uint16_t dos_time, dos_date;
    bool utf8;
    bool stored;       /* method 0, not 8 */
    bool descriptor;   /* the sizes and the CRC follow the data */
    bool expect_zip64; /* with a descriptor: the local header announces sizes of 64 bits */
    size_t name_bytes;
    char name[]; /* not terminated */
};

/* Fills in what follows from the name and the time. */
void clz_zip_describe(struct clz_zip_record *record);

/* Each writes one record and returns its length. */
size_t clz_zip_put_local(uint8_t *out, const struct clz_zip_record *record);
size_t clz_zip_put_descriptor(uint8_t *out, const struct clz_zip_record *record);
size_t clz_zip_put_central(uint8_t *out, const struct clz_zip_record *record);
size_t clz_zip_put_end(uint8_t *out, uint64_t entries, uint64_t directory_offset,
                       uint64_t directory_bytes);

#endif

/* Raw deflate data from the library's CPU engine, checked by two other decoders. */
#ifndef CLZIP_TESTS_PACKED_H
#define CLZIP_TESTS_PACKED_H

#include "support.h"

/* Returns its size, and goes on with the CRC-32 in *crc, if that is given. */
size_t packed_size(const char *name, int level, const uint8_t *data, size_t size, uint32_t *crc);

#endif

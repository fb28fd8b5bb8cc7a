/* Sizes beside zlib's and libdeflate's. A miss is printed and counted, so one run shows them all.
 */
#ifndef CLZIP_TESTS_PEERS_H
#define CLZIP_TESTS_PEERS_H

#include "support.h"

size_t zlib_size(int level, const uint8_t *data, size_t size);
size_t libdeflate_size(int level, const uint8_t *data, size_t size);

/* An input that is searched deeper for being all of its stream must also pass without that. */
void compare_size(const char *name, int level, const uint8_t *data, size_t size, size_t other_size,
                  unsigned leeway_per_mille, unsigned *misses);

/* Levels 1 to 9 within 1%, and level 12 within 0.5%. `misses` points to an unsigned. */
void compare_with_zlib(const char *name, const uint8_t *data, size_t size, void *misses);
void compare_with_libdeflate(const char *name, const uint8_t *data, size_t size, void *misses);

/* Both of those, for a test with one input. Frees `data`. */
void assert_within_peers(const char *name, uint8_t *data, size_t size);

#endif

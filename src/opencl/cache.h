/* Compiled kernels on disk, under $XDG_CACHE_HOME/clzip. Any trouble with it is just a miss. */
#ifndef CLZ_OPENCL_CACHE_H
#define CLZ_OPENCL_CACHE_H

#include <stddef.h>
#include <stdint.h>

/* What was stored under exactly this key, for the caller to free, or NULL. */
uint8_t *clz_cache_load(const char *key, size_t *size);

/* Replaces the key's entry at one stroke, or leaves things as they were. */
void clz_cache_store(const char *key, const uint8_t *binary, size_t size);

#endif

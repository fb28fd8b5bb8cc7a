/* Copying data that this core will not read again: staged input, stored blocks and output. */
#ifndef CLZ_COPY_H
#define CLZ_COPY_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* As memcpy, but past the cache, which spares reading each line before it is overwritten. */
static inline void clz_copy_away(uint8_t *to, const uint8_t *from, size_t size)
{
#ifdef __SSE2__
    enum { LINE = 64, WORTHWHILE = 16384, AHEAD = 2048 };
    if (size >= WORTHWHILE) {
        size_t done = -(uintptr_t)to % LINE;
        memcpy(to, from, done);
        for (; done + AHEAD < size; done += LINE) {
            __builtin_prefetch(from + done + AHEAD, 0, 2);
            for (size_t at = done; at < done + LINE; at += sizeof(__m128i))
                _mm_stream_si128((__m128i *)(to + at),
                                 _mm_loadu_si128((const __m128i *)(from + at)));
        }
        _mm_sfence();
        to += done, from += done, size -= done;
    }
#endif
    memcpy(to, from, size);
}

#endif

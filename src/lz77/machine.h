/* Little-endian loads and stores, and the choice of a tuned build of a hot loop at run time. */
#ifndef CLZ_MACHINE_H
#define CLZ_MACHINE_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define CLZ_INLINE static inline __attribute__((always_inline))

/*
 * A hot loop is a CLZ_INLINE function with two callers: a plain one, and one marked CLZ_TUNED that
 * runs if clz_tuned(). Building with CLZ_PORTABLE leaves only the plain ones in use.
 */
#if defined(__x86_64__) && !defined(CLZ_PORTABLE)
#define CLZ_X86 1
#define CLZ_TUNED __attribute__((target("avx2,bmi,bmi2")))
static inline bool clz_tuned(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
}
#else
#define CLZ_TUNED
static inline bool clz_tuned(void)
{
    return false;
}
#endif

CLZ_INLINE uint32_t clz_load32(const uint8_t *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return le32toh(value);
}

CLZ_INLINE uint64_t clz_load64(const uint8_t *at)
{
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return le64toh(value);
}

CLZ_INLINE void clz_store64(uint8_t *at, uint64_t value)
{
    value = htole64(value);
    memcpy(at, &value, sizeof value);
}

#endif

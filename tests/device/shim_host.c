/* Fails the allocations and thread creations of clzip itself, not those of the OpenCL runtime. */
#include <errno.h>
#include <pthread.h>

#include "shim.h"

atomic_long shim_allocations_left, shim_threads_left, shim_live_blocks;

static bool refused(void)
{
    if (!shim_expires(&shim_allocations_left))
        return false;
    errno = ENOMEM;
    return true;
}

#define ALLOCATOR(name, parameters, arguments)                                                     \
    void *__real_##name parameters, *__wrap_##name parameters;                                     \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        void *block = refused() ? NULL : __real_##name arguments;                                  \
        shim_live_blocks += block != NULL;                                                         \
        return block;                                                                              \
    }

ALLOCATOR(malloc, (size_t size), (size))
ALLOCATOR(calloc, (size_t count, size_t size), (count, size))
ALLOCATOR(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
ALLOCATOR(strdup, (const char *text), (text))
ALLOCATOR(strndup, (const char *text, size_t size), (text, size))
ALLOCATOR(libdeflate_alloc_decompressor, (void), ())

void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
void *__wrap_realloc(void *old, size_t size)
{
    const bool fresh = old == NULL;
    void *block = refused() ? NULL : __real_realloc(old, size);
    shim_live_blocks += block && fresh;
    return block;
}

#define RELEASER(name)                                                                             \
    void __real_##name(void *block), __wrap_##name(void *block);                                   \
    void __wrap_##name(void *block)                                                                \
    {                                                                                              \
        shim_live_blocks -= block != NULL;                                                         \
        __real_##name(block);                                                                      \
    }

RELEASER(free)
RELEASER(libdeflate_free_decompressor)

__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    if (shim_expires(&shim_threads_left))
        return EAGAIN;
    return __real_pthread_create(thread, attributes, run, argument);
}

/*
 * Host memory that transfers reach at full speed: the runtime pins what a CL_MEM_USE_HOST_PTR
 * buffer covers. No kernel or transfer names that buffer; they are given pointers into it.
 *
 * Memory that NVIDIA's runtime allocates itself is as fast, but every queue stands still while it
 * is faulted in: 12 to 15 ms for 38 MiB, against 1.3 ms for huge pages that are already there.
 */
#include <stdatomic.h>
#include <sys/mman.h>

#include "opencl/kernels/state.h"

enum { PAGE = 4096 };

/*
 * The first page holds only this. Pages go once the runtime is done with them and its release has
 * returned. NVIDIA's calls back from within the release, and if they go then, another thread's
 * launch now and then fails with CL_MEM_OBJECT_ALLOCATION_FAILURE, as if it still claimed their
 * addresses.
 */
struct clz_pages {
    size_t bytes;
    atomic_uint holders;
};

static void CL_CALLBACK let_go(cl_mem buffer, void *user)
{
    (void)buffer;
    struct clz_pages *pages = user;
    (void)atomic_load(&pages->holders); /* shows TSan the order that the runtime has ensured */
    if (atomic_fetch_sub(&pages->holders, 1) == 1)
        munmap(pages, pages->bytes);
}

/* After a fork, copying on write would leave the device reading a page that is no longer ours. */
static struct clz_pages *new_pages(size_t bytes)
{
    uint8_t *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    if (madvise(pages, bytes, MADV_DONTFORK)) {
        munmap(pages, bytes);
        return NULL;
    }
    (void)madvise(pages, bytes, MADV_HUGEPAGE);
    for (size_t at = 0; at < bytes; at += PAGE)
        pages[at] = 0;
    *(struct clz_pages *)pages = (struct clz_pages){bytes, 1};
    return (struct clz_pages *)pages;
}

void clz_unpin(const struct clz_slot *slot, struct clz_pinned *pinned)
{
    if (pinned->host && !slot->config.nvidia)
        clEnqueueUnmapMemObject(slot->queue, pinned->buffer, pinned->host, 0, NULL, NULL);
    if (pinned->buffer)
        clReleaseMemObject(pinned->buffer);
    if (pinned->pages)
        let_go(NULL, pinned->pages);
    *pinned = (struct clz_pinned){0};
}

bool clz_pin(const struct clz_slot *slot, struct clz_pinned *pinned, size_t bytes,
             struct clz_cl_error *error)
{
    clz_unpin(slot, pinned);
    pinned->pages = new_pages(PAGE + bytes);
    if (!pinned->pages)
        return clz_call_ok(CL_OUT_OF_HOST_MEMORY, "mmap", error);
    uint8_t *data = (uint8_t *)pinned->pages + PAGE;
    cl_int code;
    pinned->buffer = clCreateBuffer(slot->context, CL_MEM_USE_HOST_PTR, bytes, data, &code);
    if (!clz_call_ok(code, "clCreateBuffer", error) ||
        !clz_call_ok(clSetMemObjectDestructorCallback(pinned->buffer, let_go, pinned->pages),
                     "clSetMemObjectDestructorCallback", error)) {
        clz_unpin(slot, pinned);
        return false;
    }
    atomic_fetch_add(&pinned->pages->holders, 1);
    /* A runtime may put off pinning until the first use. NVIDIA's does not, and would answer the
     * map with a copy in device memory. */
    pinned->host = slot->config.nvidia ? data
                                       : clEnqueueMapBuffer(slot->queue, pinned->buffer, CL_TRUE,
                                                            CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                                            bytes, 0, NULL, NULL, &code);
    if (!clz_call_ok(code, "clEnqueueMapBuffer", error))
        return false;
    pinned->bytes = bytes;
    return true;
}

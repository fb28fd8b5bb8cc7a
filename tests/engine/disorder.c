/*
 * A missing barrier only shows if one work-item overtakes another, which a device left to itself
 * may do once in thousands of chunks. A text before the kernels' own makes it happen every time.
 */
#include "disorder.h"

/*
 * On a GPU, each 32 items of a group wait a few microseconds longer than their neighbours after
 * every barrier, and at the start of a kernel, where it asks for its group. The fence is never
 * reached, but no compiler can tell, so the loop stays.
 */
#define STAGGERED(rank)                                                                            \
    "static inline void dawdle(void)\n"                                                            \
    "{\n"                                                                                          \
    "    const uint teams = (get_local_size(0) + 31) / 32, team = get_local_id(0) / 32;\n"         \
    "    uint x = team + 1;\n"                                                                     \
    "    for (uint steps = (" rank ") * 2048 / teams; steps; steps--)\n"                           \
    "        x ^= x << 13, x ^= x >> 17, x ^= x << 5;\n"                                           \
    "    if (!x)\n"                                                                                \
    "        mem_fence(CLK_LOCAL_MEM_FENCE);\n"                                                    \
    "}\n"                                                                                          \
    "#define barrier(fences) (barrier(fences), dawdle())\n"                                        \
    "#define get_group_id(axis) (dawdle(), get_group_id(axis))\n"

/* A CPU runs one item after another up to each barrier, so numbering them backwards is enough. */
static const char backwards[] =
    "#define get_local_id(axis) (get_local_size(axis) - 1 - get_local_id(axis))\n"
    "#define get_global_id(axis) "
    "(get_group_id(axis) * get_local_size(axis) + get_local_id(axis))\n";

const char *disorder_prelude(enum item_order order, bool on_gpu)
{
    if (order == ITEMS_RISING && on_gpu)
        return STAGGERED("team");
    if (order == ITEMS_FALLING)
        return on_gpu ? STAGGERED("teams - 1 - team") : backwards;
    return "";
}

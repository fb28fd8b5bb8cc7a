/*
 * choose_kind: sets each chunk's kind from a sample of its bytes. One work-group per chunk.
 * C twin: clz_choose_chains().
 */
kernel __attribute__((reqd_work_group_size(CLZ_GROUP, 1, 1))) void
choose_kind(global const uchar *in, global struct clz_chunk *chunks)
{
    local uint count[256];
    global struct clz_chunk *chunk = &chunks[get_group_id(1)];
    const uint id = get_local_id(0), length = chunk->length;
    count[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint sample = id; sample < CLZ_KIND_SAMPLES && length; sample += CLZ_GROUP)
        atomic_inc(&count[in[chunk->offset + clz_kind_offset(sample, length)]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        chunk->kind = clz_kind(count, chunk->history + length);
}

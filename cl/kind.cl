/*
 * choose_kind: sets each chunk's kind from a sample of its bytes. One work-group per chunk.
 * C twin: clz_choose_chains().
 */
kernel __attribute__((reqd_work_group_size(CLZ_GROUP, 1, 1))) void
choose_kind(global const uchar *in, global struct clz_chunk *chunks)
{
    local uint seen[8];
    global struct clz_chunk *chunk = &chunks[get_group_id(1)];
    const uint id = get_local_id(0), length = chunk->length;
    if (id < 8)
        seen[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint sample = id; sample < CLZ_KIND_SAMPLES && length; sample += CLZ_GROUP) {
        const uint byte = in[chunk->offset + clz_kind_offset(sample, length)];
        atomic_or(&seen[byte / 32], 1U << byte % 32);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        uint values = 0;
        for (int i = 0; i < 8; i++)
            values += popcount(seen[i]);
        chunk->kind = clz_kind(values, chunk->history + length);
    }
}

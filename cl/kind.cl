/*
 * choose_kind: sets each chunk's kind from a sample of its bytes. One work-group per chunk.
 * C twin: clz_choose_kind().
 */
SIZED(CLZ_GROUP)
kernel void choose_kind(global const uchar *in, global struct clz_chunk *chunks)
{
    local uint counts[2 * CLZ_KIND_COUNTS];
    global struct clz_chunk *chunk = &chunks[get_group_id(1)];
    const uint id = get_local_id(0), length = chunk->length;
    global const uchar *text = in + chunk->offset;
    for (uint i = id; i < 2 * CLZ_KIND_COUNTS; i += CLZ_GROUP)
        counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint sample = id; sample < CLZ_KIND_SAMPLES && length; sample += CLZ_GROUP) {
        const uint offset = clz_kind_offset(sample, length);
        local uint *count = counts + CLZ_KIND_COUNTS * clz_is_idle(text, length, offset);
        atomic_inc(&count[text[offset]]);
        for (uint echo = 0; echo < CLZ_ECHOES; echo++)
            if (clz_echoes(text, length, offset, echo))
                atomic_inc(&count[CLZ_ECHO + echo]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        clz_weigh_samples(counts);
        chunk->kind = clz_kind(counts, chunk->history + length);
    }
}

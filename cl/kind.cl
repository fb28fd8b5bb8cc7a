/*
 * choose_kind: sets each chunk's kind, stride, pitches, chains and plan from a sample of its bytes.
 * Work split:  one work-group per chunk.
 * C twin:      clz_choose_chains().
 */

/* Which sample finds a bit set depends on their order, but how many do so does not. */
static inline void mark_phrases(local uint (*marks)[CLZ_MARK_WORDS],
                                local struct clz_crowding *crowding, global const uchar *sample)
{
    ulong hash = 0;
    atomic_inc(&crowding->samples);
    for (uint phrase = 0; phrase < CLZ_PHRASES; phrase++) {
        hash = clz_phrase(hash, sample, phrase);
        const uint mark = clz_mark(hash), bit = 1U << mark % 32;
        if (atomic_or(&marks[phrase][mark / 32], bit) & bit)
            atomic_inc(&crowding->repeats[phrase]);
    }
}

static inline void count_byte(global const uchar *text, uint length, uint offset, local uint *count)
{
    atomic_inc(&count[text[offset]]);
    for (uint echo = 0; echo < CLZ_ECHOES; echo++)
        if (clz_echoes(text, length, offset, echo))
            atomic_inc(&count[CLZ_ECHO + echo]);
}

static inline void look_closer(global const uchar *text, uint length, local uint *count)
{
    for (uint sample = get_local_id(0); sample < CLZ_KIND_SAMPLES; sample += CLZ_GROUP) {
        const uint offset = clz_kind_offset(sample, length);
        const uint end = clz_is_idle(text, length, offset) ? 0 : min(offset + CLZ_RUN_END, length);
        for (uint at = offset + CLZ_RUN_START; at < end; at++)
            count_byte(text, length, at, count);
    }
}

/* Each item takes one stride, and a share of the samples. */
static inline void count_beats(global const uchar *text, uint length, local uint *beats,
                               local uint *repeats, local uint *line_ends)
{
    const uint id = get_local_id(0), stride = id % CLZ_STRIDES + 1;
    uint count = 0;
#pragma unroll 8
    for (uint i = 0; i < CLZ_BEAT_SAMPLES; i += CLZ_GROUP / CLZ_STRIDES) {
        const uint sample = i + id / CLZ_STRIDES, offset = clz_beat_offset(sample, length);
        if (!clz_has_beats(length, offset))
            continue;
        global const uchar *here = text + offset, *later = here + stride;
        count += clz_beats(here, later) | (*here == *later) << CLZ_BEAT_BITS;
        if (clz_recurs(here, later))
            atomic_min(&repeats[sample], stride);
        if (clz_ends_line(*later))
            atomic_min(&line_ends[sample], stride);
    }
    atomic_add(&beats[stride - 1], count);
}

/* How many of the four positions from `at` come before one with the first three bytes of `key`. */
static inline uint before_beat(global const uint *in, uint at, uint key)
{
    const ulong bytes = upsample(LOAD32(in + 1, at), LOAD32(in, at));
    uint differences = 0;
#pragma unroll
    for (uint i = 0; i < CLZ_MIN_MATCH; i++)
        differences |= (uint)(bytes >> 8 * i) ^ (key >> 8 * i & 255) * 0x01010101U;
    return agreeing_bytes((differences - 0x01010101U) & ~differences & 0x80808080U);
}

/* A team of 32 shares out a voter's distances. None stops early, so that their loads overlap. */
static inline void cast_votes(global const uint *in, uint start, uint length, uint voters,
                              local const uint *reaches, local uint *votes)
{
    const uint team = get_local_id(0) / 32, lane = get_local_id(0) % 32;
    for (uint voter = team; voter < voters; voter += CLZ_GROUP / 32) {
        const uint at = start + clz_voter_offset(voter, length), reach = reaches[voter];
        const uint key = LOAD32(in, at);
        uint nearest = CLZ_NO_VOTE;
#pragma unroll 8
        for (uint distance = 4 * lane + 1; distance <= reach; distance += 4 * 32) {
            const uint before = before_beat(in, at + distance, key);
            nearest = min(nearest, before < 4 ? distance + before : CLZ_NO_VOTE);
        }
        if (nearest <= reach)
            atomic_min(&votes[voter], nearest);
    }
}

LEAN(CLZ_GROUP)
kernel void choose_kind(global const uint *in, global struct clz_chunk *chunks,
                        constant struct clz_level *level)
{
    local uint counts[2 * CLZ_KIND_COUNTS], marks[CLZ_PHRASES][CLZ_MARK_WORDS];
    local uint beats[CLZ_STRIDES], stride, voters;
    local uint repeats[CLZ_BEAT_SAMPLES], line_ends[CLZ_BEAT_SAMPLES], stutters;
    local uint reaches[CLZ_VOTERS], votes[CLZ_VOTERS], tallies[CLZ_VOTERS];
    local struct clz_crowding crowding;
    global struct clz_chunk *chunk = &chunks[get_group_id(1)];
    const uint id = get_local_id(0), length = chunk->length;
    global const uchar *text = (global const uchar *)in + chunk->offset;
    for (uint i = id; i < 2 * CLZ_KIND_COUNTS; i += CLZ_GROUP)
        counts[i] = 0;
    for (uint i = id; i < CLZ_PHRASES * CLZ_MARK_WORDS; i += CLZ_GROUP)
        marks[i / CLZ_MARK_WORDS][i % CLZ_MARK_WORDS] = 0;
    if (id < CLZ_STRIDES)
        beats[id] = 0;
    for (uint sample = id; sample < CLZ_BEAT_SAMPLES; sample += CLZ_GROUP)
        repeats[sample] = line_ends[sample] = CLZ_NOT_FOUND;
    if (id == 0) {
        crowding = (struct clz_crowding){0, {0}};
        stutters = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint sample = id; sample < CLZ_KIND_SAMPLES && length; sample += CLZ_GROUP) {
        const uint offset = clz_kind_offset(sample, length);
        const bool idle = clz_is_idle(text, length, offset);
        if (!idle && clz_has_phrases(length, offset))
            mark_phrases(marks, &crowding, text + offset);
        count_byte(text, length, offset, counts + CLZ_KIND_COUNTS * idle);
    }
    count_beats(text, length, beats, repeats, line_ends);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint sample = id; sample < CLZ_BEAT_SAMPLES; sample += CLZ_GROUP)
        if (clz_stutters(repeats[sample], line_ends[sample]))
            atomic_inc(&stutters);
    const bool closer = clz_needs_closer_look(crowding.samples, counts[0]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (closer)
        look_closer(text, length, counts);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        const struct clz_character character =
            clz_character(counts, crowding, clz_rhythm(beats), stutters, chunk->history, length);
        chunk->kind = clz_kind_at(level, character);
        chunk->long_key = character.long_key;
        chunk->stride = stride = character.stride;
        voters = character.voters;
        chunk->chains = clz_chains(level, chunk->kind, character.long_key, character.stride);
        chunk->tactics = clz_tactics(level, chunk->kind, character, chunk->chains);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < voters) {
        reaches[id] = clz_voter_reach(text, length, clz_voter_offset(id, length), stride);
        votes[id] = CLZ_NO_VOTE;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    cast_votes(in, chunk->offset, length, voters, reaches, votes);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < voters)
        tallies[id] = clz_tally(votes, id);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        clz_elect(tallies, voters, chunk->pitches);
        chunk->plan =
            clz_plan(level, chunk->kind, chunk->long_key, stride, chunk->pitches[0], length);
    }
}

/*
 * The pitch of a chunk with a stride: a second distance at which its records repeat. In a grid of
 * points one coordinate is that of the point before, and the other that of the row before. A match
 * at each takes a few bits, while the longest matches lie all over the window and cost up to 40%
 * more. So each sample that has no match at the stride votes for the distance of its nearest.
 */
#ifndef CLZ_PITCHES_H
#define CLZ_PITCHES_H

#ifndef __OPENCL_VERSION__
#include "cl/strides.h"
#endif

#define CLZ_VOTERS 128
#define CLZ_LEAST_VOTES 8
#define CLZ_MOST_PITCH 4096
#define CLZ_NO_VOTE 0xFFFFU

/* Pixels of three bytes gain nothing by one. */
CLZ_RULE bool clz_may_have_pitch(uint32_t stride)
{
    return stride && stride != 3;
}

CLZ_RULE uint32_t clz_voter_offset(uint32_t voter, uint32_t length)
{
    return clz_kind_offset(voter * (CLZ_KIND_SAMPLES / CLZ_VOTERS), length);
}

/*
 * How far on a sample looks for its match, or 0 if it has no vote. One in a run would only find the
 * run. A pitch must come round several times to pay, which also keeps a short chunk's vote quick.
 */
CLZ_RULE uint32_t clz_voter_reach(CLZ_GLOBAL const uint8_t *text, uint32_t length, uint32_t offset,
                                  uint32_t stride)
{
    CLZ_GLOBAL const uint8_t *sample = text + offset;
    if (!clz_has_beats(length, offset) || clz_beats(sample, sample + stride) ||
        (sample[0] == sample[1] && sample[0] == sample[2]))
        return 0;
    return clz_min(clz_min(length / 8, CLZ_MOST_PITCH), length - offset - CLZ_MIN_MATCH);
}

/* Ranks the distance that one voter chose: the most votes rank highest, and then the nearest. */
CLZ_RULE uint32_t clz_tally(CLZ_LOCAL const uint32_t *votes, uint32_t voter)
{
    uint32_t alike = 0;
    for (uint32_t other = 0; other < CLZ_VOTERS; other++)
        alike += votes[other] == votes[voter];
    return votes[voter] == CLZ_NO_VOTE ? 0 : alike << 16 | (CLZ_NO_VOTE - votes[voter]);
}

/* Takes the highest tally. A pitch of 0 is none. */
CLZ_RULE uint32_t clz_pitch(uint32_t tally)
{
    return tally >> 16 >= CLZ_LEAST_VOTES ? CLZ_NO_VOTE - (tally & CLZ_NO_VOTE) : 0;
}

#endif

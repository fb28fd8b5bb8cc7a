/*
 * The pitches of a chunk with a stride: other distances at which its records repeat. In a grid of
 * points one coordinate is that of the point before, and the others those of the row and the plane
 * before. A match at each takes a few bits, while the longest matches lie all over the window and
 * cost up to 40% more. So each sample votes for the distance of its nearest match.
 */
#ifndef CLZ_PITCHES_H
#define CLZ_PITCHES_H

#ifndef __OPENCL_VERSION__
#include "cl/strides.h"
#endif

#define CLZ_VOTERS 128
/* For the first pitch, and then for the others. */
#define CLZ_LEAST_VOTES 4
#define CLZ_FEWER_VOTES 2
#define CLZ_MOST_PITCH 4096
#define CLZ_NO_VOTE 0xFFFFU

/*
 * Pixels of three bytes gain nothing by a pitch. Nor do the few records among other data, whose
 * stride is not firm: their further trials would hold up a whole batch. A small chunk is soon done
 * with them.
 */
CLZ_RULE uint32_t clz_voters(uint32_t kind, uint32_t stride, bool firm)
{
    const bool small = kind >= CLZ_SMALL && kind < CLZ_FEW;
    return stride && stride != 3 && (firm || small) ? CLZ_VOTERS : 0;
}

CLZ_RULE uint32_t clz_voter_offset(uint32_t voter, uint32_t length)
{
    return clz_kind_offset(voter * (CLZ_KIND_SAMPLES / CLZ_VOTERS), length);
}

/*
 * How far on a sample looks for its match, or 0 if it has no vote. One in a run would only find the
 * run, and the stride needs no vote. A pitch must come round several times to pay, which also keeps
 * a short chunk's vote quick.
 */
CLZ_RULE uint32_t clz_voter_reach(CLZ_GLOBAL const uint8_t *text, uint32_t length, uint32_t offset,
                                  uint32_t stride)
{
    CLZ_GLOBAL const uint8_t *sample = text + offset;
    if (!clz_has_beats(length, offset) || (sample[0] == sample[1] && sample[0] == sample[2]))
        return 0;
    const uint32_t most = clz_beats(sample, sample + stride) ? stride - 1 : CLZ_MOST_PITCH;
    return clz_min(clz_min(length / 4, most), length - offset - CLZ_MIN_MATCH);
}

/* Ranks the distance that one voter chose: the most votes rank highest, and then the nearest. */
CLZ_RULE uint32_t clz_tally(CLZ_LOCAL const uint32_t *votes, uint32_t voter)
{
    uint32_t alike = 0;
    for (uint32_t other = 0; other < CLZ_VOTERS; other++)
        alike += votes[other] == votes[voter];
    return votes[voter] == CLZ_NO_VOTE ? 0 : alike << 16 | (CLZ_NO_VOTE - votes[voter]);
}

/* Takes the tallies of so many voters. The pitches with the most votes come first, and then 0s. */
CLZ_RULE void clz_elect(CLZ_LOCAL const uint32_t *tallies, uint32_t voters,
                        CLZ_GLOBAL uint32_t *pitches)
{
    uint32_t above = ~0U;
    for (uint32_t rank = 0; rank < CLZ_PITCHES; rank++) {
        uint32_t highest = 0;
        for (uint32_t voter = 0; voter < voters; voter++)
            highest = clz_max(highest, tallies[voter] < above ? tallies[voter] : 0);
        above = highest >> 16 >= (rank ? CLZ_FEWER_VOTES : CLZ_LEAST_VOTES) ? highest : 0;
        pitches[rank] = above ? CLZ_NO_VOTE - (above & CLZ_NO_VOTE) : 0;
    }
}

/* Lists the distances of a chunk's near matches, and returns how many it has. The rest are 1. */
CLZ_RULE uint32_t clz_list_nears(uint32_t stride, const uint32_t *pitches,
                                 CLZ_LOCAL uint32_t *distances)
{
    uint32_t nears = 0;
    for (uint32_t near = 0; near < CLZ_NEARS; near++) {
        const uint32_t distance = near ? pitches[near - 1] : stride;
        distances[near] = clz_max(distance, 1);
        nears += distance != 0;
    }
    return nears;
}

#endif

/*
 * Chunks of records that all have one size: the stride. A counter in them has long matches far
 * back, where its low byte was last the same, and slightly shorter ones in the record before. The
 * search gives only the longest, so some moods of the lazy walk weigh it against the near one.
 */
#ifndef CLZ_STRIDES_H
#define CLZ_STRIDES_H

#ifndef __OPENCL_VERSION__
#include "cl/rules.h"
#endif

/* Strides are from 1, for runs, to this. */
#define CLZ_STRIDES 64
/* Every fourth sample is tried at each stride. */
#define CLZ_BEAT_SAMPLES (CLZ_KIND_SAMPLES / 4)
/* A near match is shorter than this. A longer one is left to the search. */
#define CLZ_NEAR_LIMIT 32

CLZ_RULE uint32_t clz_beat_offset(uint32_t sample, uint32_t length)
{
    return clz_kind_offset(sample * (CLZ_KIND_SAMPLES / CLZ_BEAT_SAMPLES), length);
}

CLZ_RULE bool clz_has_beats(uint32_t length, uint32_t offset)
{
    return offset + CLZ_STRIDES + CLZ_MIN_MATCH < length;
}

/* Whether a sample has a match so many bytes on. */
CLZ_RULE bool clz_beats(CLZ_GLOBAL const uint8_t *sample, CLZ_GLOBAL const uint8_t *later)
{
    return (sample[0] == later[0]) & (sample[1] == later[1]) & (sample[2] == later[2]);
}

/* Each stride counts the samples that beat, and above these bits those whose first byte does. */
#define CLZ_BEAT_BITS 16

/* The least stride that is nearly the best, and how many more samples the best has than most. */
struct clz_pulse {
    uint32_t stride, lead;
};

CLZ_RULE struct clz_pulse clz_pulse(CLZ_LOCAL const uint32_t *beats, uint32_t shift)
{
    uint32_t most = 0, sum = 0, stride = 1;
    for (uint32_t i = 0; i < CLZ_STRIDES; i++) {
        most = clz_max(most, (uint16_t)(beats[i] >> shift));
        sum += (uint16_t)(beats[i] >> shift);
    }
    while (8 * (uint16_t)(beats[stride - 1] >> shift) < 7 * most)
        stride++;
    const struct clz_pulse pulse = {stride, most - sum / CLZ_STRIDES};
    return pulse;
}

/* Whether single bytes recur far more at multiples of three, as the channels of pixels do. */
CLZ_RULE bool clz_has_triples(CLZ_LOCAL const uint32_t *beats)
{
    uint32_t all = 0, thirds = 0;
    for (uint32_t i = 0; i < CLZ_STRIDES / 3 * 3; i++) {
        all += beats[i] >> CLZ_BEAT_BITS;
        thirds += i % 3 == 2 ? beats[i] >> CLZ_BEAT_BITS : 0;
    }
    return 15 * thirds > 7 * all;
}

struct clz_rhythm {
    uint32_t stride; /* or 0 if none stands out */
    bool firm;       /* it stands out half as far again */
    bool faint;      /* there is none, but one stands out half as far, unlike in machine code */
    uint32_t byte_stride; /* of single bytes, if it is not that of one number; or 0 */
    bool triples;
};

/* Takes the counts of each stride. */
CLZ_RULE struct clz_rhythm clz_rhythm(CLZ_LOCAL const uint32_t *beats)
{
    const struct clz_pulse matches = clz_pulse(beats, 0), bytes = clz_pulse(beats, CLZ_BEAT_BITS);
    const bool clear = matches.lead >= CLZ_BEAT_SAMPLES / 8;
    const bool records = bytes.stride > 4 && bytes.stride != 8;
    const struct clz_rhythm rhythm = {
        clear ? matches.stride : 0,
        matches.lead >= CLZ_BEAT_SAMPLES * 3 / 16,
        !clear && matches.lead >= CLZ_BEAT_SAMPLES / 16,
        bytes.lead >= CLZ_BEAT_SAMPLES / 8 && records ? bytes.stride : 0,
        clz_has_triples(beats),
    };
    return rhythm;
}

/* The first position that may have a near match at `distance`. A device decides four at a time. */
CLZ_RULE uint32_t clz_near_start(uint32_t distance)
{
    return (distance + CLZ_STRIDES - 1) / CLZ_STRIDES * CLZ_STRIDES;
}

/* A pick is a near match: its merit, which of the near distances it has, and its length. */
#define CLZ_PICK_SCALE (2 * CLZ_NEAR_LIMIT)

/*
 * Takes the bytes that agree at one of those distances, up to the limit. The walk weighs only the
 * highest pick, which among equals is at the first distance. A pick of 0 is none.
 */
CLZ_RULE uint32_t clz_pick(uint32_t near, uint32_t length, uint32_t price, struct clz_taste taste)
{
    const uint32_t merit = 64 * CLZ_BIT + length * taste.manner.near_worth - price;
    return length < CLZ_MIN_MATCH ? 0
                                  : ((merit + 1) * CLZ_NEARS - 1 - near) * CLZ_PICK_SCALE + length;
}

CLZ_RULE uint32_t clz_picked_near(uint32_t pick)
{
    return CLZ_NEARS - 1 - pick / CLZ_PICK_SCALE % CLZ_NEARS;
}

CLZ_RULE uint32_t clz_picked_length(uint32_t pick)
{
    return pick % CLZ_PICK_SCALE;
}

CLZ_RULE bool clz_is_near_match(uint32_t pick)
{
    return pick && clz_picked_length(pick) < CLZ_NEAR_LIMIT;
}

/*
 * Whether a near match beats the longest. One that the search missed always does. Even a loyal walk
 * sets some worth on a byte, or it would give up a whole row of a picture for a short run. But
 * it prefers no far match that is shorter than a record, since those keep it out of step for good.
 */
CLZ_RULE bool clz_near_is_better(uint32_t near_length, uint32_t near_price, uint32_t length,
                                 uint32_t price, struct clz_taste taste)
{
    const uint32_t byte_worth = taste.manner.far_worth;
    return near_length > length || ((taste.moods & CLZ_LOYAL) && length < taste.stride) ||
           near_price + length * byte_worth < price + near_length * byte_worth;
}

/*
 * Far matches lead to more of them, each out of step with the near ones. So where there is no
 * pick, and a match at the stride follows the byte that differs after `agreeing` ones, most
 * striding moods wait for that if it reaches further. With none agreeing it looks two bytes on, as
 * the lazy rule looks one, unless literals take a toll: a trial's entropy would not show what two
 * of those cost.
 */
CLZ_RULE bool clz_may_wait(uint32_t agreeing, struct clz_taste taste)
{
    return taste.manner.waits && (agreeing || !taste.toll);
}

CLZ_RULE uint32_t clz_wait(uint32_t agreeing)
{
    return agreeing < 2 ? 2 : 3;
}

CLZ_RULE bool clz_is_worth_waiting(uint32_t wait, uint32_t near_length, uint32_t length)
{
    return near_length >= CLZ_MIN_MATCH && wait + near_length > length;
}

#endif

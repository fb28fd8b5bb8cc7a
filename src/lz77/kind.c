/* Chooses a chunk's kind, stride, pitches and chains from a sample: the twin of cl/kind.cl. */
#include "lz77/engine.h"

static void mark_phrases(uint32_t (*marks)[CLZ_MARK_WORDS], struct clz_crowding *crowding,
                         const uint8_t *sample)
{
    uint64_t hash = 0;
    crowding->samples++;
#pragma GCC unroll 4
    for (uint32_t phrase = 0; phrase < CLZ_PHRASES; phrase++) {
        hash = clz_phrase(hash, sample, phrase);
        const uint32_t mark = clz_mark(hash);
        crowding->repeats[phrase] += marks[phrase][mark / 32] >> mark % 32 & 1;
        marks[phrase][mark / 32] |= 1U << mark % 32;
    }
}

CLZ_INLINE void count_byte(struct clz_input input, uint32_t offset, uint32_t *count)
{
    count[input.data[offset]]++;
#pragma GCC unroll 4
    for (uint32_t echo = 0; echo < CLZ_ECHOES; echo++)
        count[CLZ_ECHO + echo] += clz_echoes(input.data, input.length, offset, echo);
}

static void look_closer(struct clz_input input, uint32_t *count)
{
    for (uint32_t sample = 0; sample < CLZ_KIND_SAMPLES; sample++) {
        const uint32_t offset = clz_kind_offset(sample, input.length);
        if (clz_is_idle(input.data, input.length, offset))
            continue;
        const uint32_t end = clz_min(offset + CLZ_RUN_END, input.length);
        for (uint32_t at = offset + CLZ_RUN_START; at < end; at++)
            count_byte(input, at, count);
    }
}

/* So many samples at a time fit counts of one byte, for the sake of vectors. */
enum { BEAT_ROUND = 128 };

static void count_beats(struct clz_input input, uint32_t first, uint32_t *beats)
{
    uint8_t matches[CLZ_STRIDES] = {0}, bytes[CLZ_STRIDES] = {0};
    for (uint32_t sample = first; sample < first + BEAT_ROUND; sample++) {
        const uint32_t offset = clz_beat_offset(sample, input.length);
        if (!clz_has_beats(input.length, offset))
            continue;
        const uint8_t *here = input.data + offset;
        for (size_t i = 0; i < CLZ_STRIDES; i++) {
            matches[i] += clz_beats(here, here + 1 + i);
            bytes[i] += here[0] == here[1 + i];
        }
    }
    for (size_t i = 0; i < CLZ_STRIDES; i++)
        beats[i] += matches[i] | (uint32_t)bytes[i] << CLZ_BEAT_BITS;
}

static struct clz_rhythm find_rhythm(struct clz_input input)
{
    uint32_t beats[CLZ_STRIDES] = {0};
    for (uint32_t first = 0; first < CLZ_BEAT_SAMPLES; first += BEAT_ROUND)
        count_beats(input, first, beats);
    return clz_rhythm(beats);
}

/* In bytes and without a branch, for the sake of vectors. */
CLZ_INLINE uint8_t nearer(uint8_t nearest, uint8_t distance, bool found)
{
    const uint8_t candidate = distance | (uint8_t)(found - 1);
    return candidate < nearest ? candidate : nearest;
}

static uint32_t count_stutters(struct clz_input input)
{
    uint32_t stutters = 0;
    for (uint32_t sample = 0; sample < CLZ_BEAT_SAMPLES; sample++) {
        const uint32_t offset = clz_beat_offset(sample, input.length);
        if (!clz_has_beats(input.length, offset))
            continue;
        const uint8_t *here = input.data + offset;
        uint8_t repeat = CLZ_NOT_FOUND, line_end = CLZ_NOT_FOUND;
        for (uint8_t distance = 1; distance <= CLZ_STRIDES; distance++) {
            repeat = nearer(repeat, distance, clz_recurs(here, here + distance));
            line_end = nearer(line_end, distance, clz_ends_line(here[distance]));
        }
        stutters += clz_stutters(repeat, line_end);
    }
    return stutters;
}

struct clz_character clz_choose_kind(struct clz_input input)
{
    uint32_t counts[2 * CLZ_KIND_COUNTS] = {0}, marks[CLZ_PHRASES][CLZ_MARK_WORDS] = {{0}};
    struct clz_crowding crowding = {0};
    for (uint32_t sample = 0; sample < CLZ_KIND_SAMPLES; sample++) {
        const uint32_t offset = clz_kind_offset(sample, input.length);
        const bool idle = clz_is_idle(input.data, input.length, offset);
        if (!idle && clz_has_phrases(input.length, offset))
            mark_phrases(marks, &crowding, input.data + offset);
        count_byte(input, offset, counts + CLZ_KIND_COUNTS * idle);
    }
    if (clz_needs_closer_look(crowding.samples, counts[0]))
        look_closer(input, counts);
    return clz_character(counts, crowding, find_rhythm(input), count_stutters(input), input.history,
                         input.length);
}

/* Most samples look far and find nothing, so they rule out whole rounds of distances. */
static uint32_t nearest_beat(const uint8_t *sample, size_t reach)
{
    size_t distance = 1;
    for (; distance + BEAT_ROUND <= reach; distance += BEAT_ROUND) {
        uint8_t beats = 0;
        for (size_t i = 0; i < BEAT_ROUND; i++)
            beats |= clz_beats(sample, sample + distance + i);
        if (beats)
            break;
    }
    for (; distance <= reach; distance++)
        if (clz_beats(sample, sample + distance))
            return (uint32_t)distance;
    return CLZ_NO_VOTE;
}

void clz_choose_pitches(struct clz_input input, struct clz_character character, uint32_t *pitches)
{
    const uint32_t voters = character.voters, stride = character.stride;
    uint32_t votes[CLZ_VOTERS] = {0}, tallies[CLZ_VOTERS];
    for (uint32_t voter = 0; voter < voters; voter++) {
        const uint32_t offset = clz_voter_offset(voter, input.length);
        votes[voter] = nearest_beat(input.data + offset,
                                    clz_voter_reach(input.data, input.length, offset, stride));
    }
    for (uint32_t voter = 0; voter < voters; voter++)
        tallies[voter] = clz_tally(votes, voter);
    clz_elect(tallies, voters, pitches);
}

void clz_choose_chains(struct clz_lz77 *engine)
{
    const struct clz_input input = {clz_text(engine), engine->length, engine->history};
    const struct clz_character character = clz_choose_kind(input);
    engine->kind = clz_kind_at(engine->level, character);
    engine->long_key = character.long_key;
    engine->stride = character.stride;
    clz_choose_pitches(input, character, engine->pitches);
    engine->chains = clz_chains(engine->level, engine->kind, character.long_key, character.stride);
    engine->tactics = clz_tactics(engine->level, engine->kind, character, engine->chains);
    engine->plan = clz_plan(engine->level, engine->kind, character.long_key, character.stride,
                            engine->pitches[0], engine->length);
}

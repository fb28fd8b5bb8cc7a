/*
 * The hash chains of one chunk: those of its kind, and in very repetitive data one more. Where
 * records differ in a few flags, or an image has a few flat colours, every short key has hundreds
 * of matches that are nearly as long as the best. Samples that repeat each other give that away.
 */
#ifndef CLZ_CHAINS_H
#define CLZ_CHAINS_H

#ifndef __OPENCL_VERSION__
#include "cl/lists.h"
#include "cl/pitches.h"
#endif

/* Each busy sample marks its first 8, 16, 32 and 64 bytes in a table of bits. */
#define CLZ_PHRASES 4
#define CLZ_PHRASE_BYTES(phrase) (8U << (phrase))
#define CLZ_MARK_WORDS ((1 << CLZ_HASH_BITS) / 32)

/* In a shorter chunk the samples would meet each other. */
CLZ_RULE bool clz_has_phrases(uint32_t length, uint32_t offset)
{
    return length >= CLZ_TILE && offset + CLZ_PHRASE_BYTES(CLZ_PHRASES - 1) <= length;
}

CLZ_RULE uint32_t clz_half_word(CLZ_GLOBAL const uint8_t *at)
{
    return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

/* Goes on from the phrase before, or from 0. */
CLZ_RULE uint64_t clz_phrase(uint64_t so_far, CLZ_GLOBAL const uint8_t *sample, uint32_t phrase)
{
    const uint32_t end = CLZ_PHRASE_BYTES(phrase);
    for (uint32_t at = phrase ? end / 2 : 0; at < end; at += 8)
        so_far = clz_fold(so_far, clz_half_word(sample + at) |
                                      (uint64_t)clz_half_word(sample + at + 4) << 32);
    return so_far;
}

CLZ_RULE uint32_t clz_mark(uint64_t phrase)
{
    return clz_hash(phrase, clz_hash_factor(8, 0), 0, 0);
}

/* The samples that marked phrases, and for each phrase those that found their bit set. */
struct clz_crowding {
    uint32_t samples;
    uint32_t repeats[CLZ_PHRASES];
};

/* The bytes of key that keep a chunk's chains short, or 0. Shares are in percent. */
CLZ_RULE uint32_t clz_long_key(struct clz_crowding crowding)
{
    if (100 * crowding.repeats[3] > 12 * crowding.samples)
        return 64;
    if (100 * crowding.repeats[2] > 30 * crowding.samples)
        return 40;
    return 100 * crowding.repeats[1] > 24 * crowding.samples ? 16 : 0;
}

/* Machine code repeats 8 bytes in up to a tenth of its samples, and records in many more. */
CLZ_RULE bool clz_repeats_fields(struct clz_crowding crowding)
{
    return 100 * crowding.repeats[0] > 20 * crowding.samples;
}

/* What a sample tells of a chunk that is not empty. */
struct clz_character {
    uint32_t kind, long_key, stride;
    uint32_t voters;   /* for its pitches */
    uint32_t stutters; /* or 0, if they cannot make it a list */
    bool has_fields;   /* it is binary or of another script, and in records */
    bool has_pixels;   /* it is a light picture, of up to four bytes a pixel */
    bool has_runs;     /* short ones, as in an enlarged picture */
    bool has_bases;    /* it is records, but of a few letters and hardly a digit, as in FASTA */
    bool is_smooth;    /* as a photograph is */
    bool is_firm;      /* its stride stands out clearly, or it is tiny */
};

CLZ_RULE bool clz_is_like_text(uint32_t kind)
{
    const uint32_t row = clz_kind_row(kind);
    return row == CLZ_TEXT || row == CLZ_TABLE || row == CLZ_NARROW || row == CLZ_ROUND;
}

/*
 * The stride of a chunk that is mostly noise, so that only single bytes show it; or 0. Grainy
 * pixels have no separators, as text of that rhythm would. Records of measured floats seldom repeat
 * 8 bytes, as a program's tables do, which gain too little from a stride for its time.
 */
CLZ_RULE uint32_t clz_hidden_stride(CLZ_LOCAL const uint32_t *count, struct clz_mix mix,
                                    uint32_t kind, struct clz_crowding crowding,
                                    struct clz_rhythm rhythm)
{
    if (rhythm.triples && clz_is_like_text(kind) && !clz_is_separated(count) &&
        !clz_has_script(count))
        return 3;
    const bool floats = 8 * mix.high >= CLZ_KIND_SAMPLES && 32 * mix.control >= CLZ_KIND_SAMPLES &&
                        !clz_repeats_fields(crowding);
    return floats ? rhythm.byte_stride : 0;
}

/* A short stride in padded text is only its blanks, but a longer one makes it a column. */
CLZ_RULE struct clz_character clz_character(CLZ_LOCAL uint32_t *count, struct clz_crowding crowding,
                                            struct clz_rhythm rhythm, uint32_t stutters,
                                            uint32_t history, uint32_t length)
{
    const uint32_t long_key = clz_long_key(crowding);
    const struct clz_mix mix = clz_mix(count);
    const uint32_t kind = clz_kind(count, mix, history, length, long_key);
    struct clz_character character = {.kind = kind, .long_key = long_key, .stride = rhythm.stride};
    character.has_runs = clz_has_short_runs(count);
    character.is_firm = rhythm.firm || kind >= CLZ_TINY_FEW;
    character.stutters = clz_may_list_names(kind, mix) ? stutters : 0;
    if (!rhythm.stride)
        character.stride = clz_hidden_stride(count, mix, kind, crowding, rhythm);
    if (kind == CLZ_TINY && character.stride != rhythm.stride)
        character.kind = CLZ_TINY_WORDS; /* whose far matches pay */
    character.has_pixels = rhythm.stride <= 4 && clz_is_light_picture(count, mix);
    character.has_bases = clz_kind_row(kind) == CLZ_RECORDS && !long_key && mix.values <= 20 &&
                          mix.halves < 14 && 3 * mix.letters >= 2 * CLZ_KIND_SAMPLES &&
                          64 * mix.numerals < CLZ_KIND_SAMPLES;
    character.is_smooth = clz_is_smooth(count, mix) && !character.has_bases;
    if (character.kind == CLZ_PADDED && rhythm.stride > 4)
        character.kind = CLZ_NARROW;
    else if (character.kind == CLZ_PADDED)
        character.stride = 0;
    else if (clz_kind_row(character.kind) == CLZ_BINARY)
        character.has_fields = rhythm.faint || rhythm.byte_stride || clz_repeats_fields(crowding) ||
                               clz_has_script(count);
    else if (clz_kind_row(character.kind) == CLZ_TEXT)
        character.has_fields = long_key && clz_has_script(count);
    character.voters = clz_voters(kind, character.stride, character.is_firm);
    return character;
}

/*
 * A dull picture may have only the values of letters, or a handful, but is smooth or has short
 * runs. Its matches are a pixel or a run or two long, so the keys of text or of scarce values cost
 * it up to 20%. But with a handful, a level's only key must stay long, and so must those of a
 * monotonous chunk. Any other chunk keeps its kind.
 */
CLZ_RULE uint32_t clz_picture_kind(CLZ_CONSTANT struct clz_level *level,
                                   struct clz_character character)
{
    const uint32_t kind = character.kind, row = clz_kind_row(kind);
    const bool runs = character.has_runs, smooth = character.is_smooth;
    if ((row == CLZ_TEXT || row == CLZ_TABLE) && (smooth || runs))
        return kind - row + (smooth ? CLZ_WORDS : CLZ_EVEN);
    if ((row == CLZ_NARROW && runs) || (row == CLZ_RECORDS && (smooth || runs)))
        return kind - row + CLZ_ROUND;
    const bool has_room = level->keys > 1 && !clz_is_monotonous(character.long_key);
    return kind == CLZ_SCARCE && runs && has_room ? CLZ_FEW : kind;
}

/*
 * A smooth signal or image in bytes is made of short runs, as long numbers are, and needs their
 * deep search: the nearest links of a run are all in that run. A lazy parse also takes stripes on
 * black for such runs, binary records for numbers, and doubles for records if their stride is no
 * multiple of eight. In binary data, passes gain too little by any of this for their time. What has
 * the few values of text but a stride of three is a picture in few colours, whose every pixel is a
 * shortest match. A lazy parse of bases does better and is twice as fast with long keys, but passes
 * need the short ones. So do scarce values with a stride, as in a map of tiles, whose short matches
 * are near and so pay. Even values in wide records are no noise, but numbers.
 */
CLZ_RULE uint32_t clz_kind_at(CLZ_CONSTANT struct clz_level *level, struct clz_character character)
{
    const uint32_t kind = character.kind, row = clz_kind_row(kind);
    if (character.stutters >= clz_least_stutters(level, kind, character.stride))
        return kind == CLZ_TINY_TEXT ? CLZ_TINY_LIST : kind - row + CLZ_LIST;
    const uint32_t picture = clz_picture_kind(level, character);
    if (picture != kind)
        return picture;
    const bool binary = row == CLZ_BINARY && !level->passes;
    const bool stripes =
        row == CLZ_ROUND && clz_is_monotonous(character.long_key) && !level->passes;
    if (character.stride == 1 && (binary || stripes || row == CLZ_EVEN || clz_holds_doubles(kind)))
        return kind - row + CLZ_LONGS;
    if (character.has_pixels && (binary || row == CLZ_SPARSE))
        return kind - row + CLZ_LONGS;
    if (character.has_bases && !level->passes)
        return CLZ_SCARCE;
    if (kind == CLZ_SCARCE && character.stride > 1 && !character.long_key)
        return CLZ_FEW;
    const bool palette = character.stride == 3 && clz_is_like_text(kind);
    const bool gauges = row == CLZ_EVEN && character.stride > 4;
    const bool packed = clz_holds_doubles(kind) && character.stride > 8 && character.stride % 8;
    const bool records = (packed || character.has_fields) && !level->passes;
    return palette || gauges || records ? kind - row + CLZ_WORDS : kind;
}

CLZ_RULE uint32_t clz_keys(struct clz_chains chains)
{
    uint32_t keys = 0;
    for (uint32_t key = 0; key < CLZ_MAX_KEYS; key++)
        keys += chains.key_bytes[key] != 0;
    return keys;
}

/*
 * To repay its linking, a long key must have this many more bytes than the kind's longest. A second
 * key needs more, since one alone is searched much the quickest.
 */
#define CLZ_KEY_GAIN 4
#define CLZ_SECOND_KEY_GAIN 10

/*
 * Adds the long key, if it repays its linking. The search for several matches does not leap, but
 * gains a pixel at each link through a run, so the key before gets the links for a run that long.
 */
CLZ_RULE struct clz_chains clz_with_long_key(CLZ_CONSTANT struct clz_level *level,
                                             struct clz_chains chains, uint32_t long_key,
                                             uint32_t stride)
{
    uint32_t last = clz_keys(chains) - 1;
    if (long_key < chains.key_bytes[last] + (last ? CLZ_KEY_GAIN : CLZ_SECOND_KEY_GAIN))
        return chains;
    if (last + 1 == CLZ_MAX_KEYS) { /* the first key takes over the second's lengths */
        chains.depth[0] += chains.depth[1];
        for (uint32_t key = 1; key < last; key++) {
            chains.key_bytes[key] = chains.key_bytes[key + 1];
            chains.depth[key] = chains.depth[key + 1];
        }
        last--;
    }
    if (level->skims && clz_is_monotonous(long_key) && stride)
        chains.depth[last] += long_key / clz_max(stride, 2);
    chains.key_bytes[last + 1] = long_key;
    chains.depth[last + 1] = level->long_depth[clz_is_monotonous(long_key)];
    return chains;
}

/* With a stride, at the latest. Without one, moving so soon slows a random walk by a quarter. */
#define CLZ_DOUBLES_MOVE_AT 6

/*
 * A longer match must also agree in the key that ends just past the best match so far. That key is
 * often rarer than the first, so from `moves_at` bytes on, the search for the longest match moves
 * to its chain. That is at least the kind's longest key, whose shorter ones so never move, unless
 * the chunk has a stride. The search for several matches moves in every key, as soon as it has a
 * match of that size. So does any search in monotonous data or in records of one stride, where the
 * own chain of a run or of a constant field would hide a far longer match. In doubles that mostly
 * finds dearer ones, unless a record has more than one.
 *
 * For the same reason no match is long enough to end a search in monotonous data or among runs. Nor
 * is one in a tiny chunk, whose search is short anyway.
 *
 * With few links, a near repeat hides one far back, many times as long. So in monotonous data a
 * level with no room for a long key goes deeper in its only one, and far deeper in a tiny chunk. A
 * nearsighted search also goes deeper in place of a key of 16 bytes, which would give its matches,
 * however far, before any near one was weighed.
 */
CLZ_RULE struct clz_chains clz_chains(CLZ_CONSTANT struct clz_level *level, uint32_t kind,
                                      uint32_t long_key, uint32_t stride)
{
    struct clz_chains chains = level->chains[kind];
    const uint32_t last = clz_keys(chains) - 1;
    const bool monotonous = clz_is_monotonous(long_key), tiny = kind >= CLZ_TINY_FEW;
    const bool crowded = monotonous || stride > (clz_holds_doubles(kind) ? 8 : 0);
    const uint32_t first_to_move = stride && !level->passes ? 0 : last;
    const uint32_t latest = crowded ? 0 : stride ? CLZ_DOUBLES_MOVE_AT : CLZ_MAX_MATCH;
    chains.moves_at = clz_max(clz_min(chains.moves_at, latest), chains.key_bytes[first_to_move]);
    chains.nice_length = monotonous || stride == 1 || tiny ? CLZ_MAX_MATCH : level->nice_length;
    /* For the ends of numbers, between long repeats, and for records that repeat no more. */
    const bool needs_shortest = (kind == CLZ_SCARCE && long_key) ||
                                (last && chains.key_bytes[0] == 4 && stride && stride <= 8);
    if (level->keys > 1 && needs_shortest)
        chains.key_bytes[0] = CLZ_MIN_MATCH;
    const bool nearsighted = clz_tastes[clz_kind_row(kind)].nearsighted && !level->passes;
    if (long_key && !monotonous && nearsighted)
        chains.depth[last] += level->long_depth[0] / 2;
    else if (level->keys > 1)
        chains = clz_with_long_key(level, chains, long_key, stride);
    else if (monotonous)
        chains.depth[0] =
            tiny ? 4 * chains.depth[0] : clz_max(chains.depth[0], level->long_depth[1]);
    return chains;
}

/*
 * The matches that a probe misses are up to 0.6% of a short packed picture, which is too much for a
 * level that judges. Looking out for runs costs a GPU a tenth of its search, so only a chunk with a
 * stride leaps. Records of several numbers, and pixels of three bytes, are nearsighted instead if
 * they seldom repeat whole: a far match that only runs into the next field keeps the walk out of
 * step. Records whose stride is not firm have no such step to keep. A tiny chunk has too few
 * records for a skim, which may cost a grid 15%.
 */
CLZ_RULE struct clz_tactics clz_tactics(CLZ_CONSTANT struct clz_level *level, uint32_t kind,
                                        struct clz_character character, struct clz_chains chains)
{
    const struct clz_taste taste =
        clz_taste(level, kind, character.long_key, character.stride, false);
    const bool records = clz_may_hold_numbers(kind) && character.stride > 8 && character.is_firm;
    const bool keeps_step = (records || character.stride == 3) && !character.long_key;
    const uint32_t nearsighted =
        clz_kind_row(kind) == CLZ_LIST
            ? clz_list_nearsightedness(character.stutters, taste.nearsighted)
            : clz_max(taste.nearsighted, keeps_step);
    const struct clz_tactics tactics = {
        clz_keys(chains),
        clz_max(chains.moves_at, taste.deep_length),
        taste.deep_steps,
        nearsighted,
        !level->judges || kind < CLZ_SMALL,
        character.stride && character.stride <= CLZ_RUN_PERIOD && !nearsighted,
        level->skims && character.long_key && kind < CLZ_TINY_FEW,
    };
    return tactics;
}

#endif

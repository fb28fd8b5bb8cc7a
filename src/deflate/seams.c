/*
 * Where two matches overlap, the seam between them may lie anywhere in the overlap. Lines of a
 * table may all be split 14 + 83 where 15 + 82 would reuse lengths that other lines need. No pass
 * finds that, since it pays only if all of them change at once. Moving seams alone takes a step a
 * match instead of a byte, so there is time to try doing without each common length in turn, on a
 * sample of the block. That gains up to 2% on dates and listings.
 */
#include "deflate/seams.h"

#include <string.h>
#include <sys/param.h>

#include "lz77/machine.h"

enum {
    FIRST_LENGTH = CLZ_END_OF_BLOCK + 1,
    LENGTHS = CLZ_LITLEN_SYMBOLS - FIRST_LENGTH,
    NO_LENGTH = LENGTHS,
    SAMPLED_RUNS = 16, /* half as many miss the gain on some calendars */
    COMMON = 30, /* a length is tried without if one in so many of the seams' matches has it */
    WORTHWHILE = 1024, /* the sample must promise one in so many of the block's bits */
    PLACE_BITS = 5,    /* an offer is a cost, above the place of the seam before */
    GROUP = 8,         /* places at a time, for the sake of vectors */
    IMPOSSIBLE = 1 << 17,
    PADDING = 2 * CLZ_SEAM_PLACES,
};

_Static_assert(CLZ_SEAM_PLACES == 1 << PLACE_BITS, "an offer holds a place");
_Static_assert(CLZ_SEAM_RUN * 20 * CLZ_BIT < IMPOSSIBLE, "a run of real matches costs less");
_Static_assert(CLZ_SEAMED_TOKENS <= UINT16_MAX, "a seam holds the index of a token");

/* How often each length's symbol is used. */
struct usage {
    uint32_t count[LENGTHS];
};

/* The seams of some runs of a block's tokens. */
struct survey {
    struct clz_seams *room;
    uint32_t seams;
    uint32_t symbols;    /* literals and lengths */
    struct usage others; /* by the matches that cannot change */
    struct usage usage;  /* by all */
};

static bool is_match(uint32_t token)
{
    return clz_first_field(token) >= CLZ_MATCH;
}

static uint32_t length_index(uint32_t length)
{
    return clz_length_symbol(length) - FIRST_LENGTH;
}

/* How far a seam may move each way. */
struct slack {
    uint32_t back, on;
};

static struct slack find_slack(struct clz_input input, uint32_t position, uint32_t before,
                               uint32_t after)
{
    const uint8_t *here = input.data + position, *source = here - clz_match_distance(before);
    const uint32_t distance = clz_match_distance(after);
    const uint32_t most_on = clz_min(clz_match_length(after), CLZ_SEAM_PLACES / 2);
    const uint32_t most_back = clz_min(clz_min(clz_match_length(before), CLZ_SEAM_PLACES / 2 - 1),
                                       input.history + position - distance);
    struct slack slack = {0, 0};
    while (slack.on < most_on && here[slack.on] == source[slack.on])
        slack.on++;
    for (here--; slack.back < most_back && *here == *(here - distance); here--)
        slack.back++;
    return slack;
}

/* Takes every so many runs. */
static struct survey take_survey(struct clz_input input, const uint32_t *tokens, uint32_t count,
                                 uint32_t spacing, struct clz_seams *room)
{
    struct survey survey = {.room = room};
    for (uint32_t first = 0, position = 0; first < count; first += CLZ_SEAM_RUN) {
        const uint32_t end = clz_min(first + CLZ_SEAM_RUN, count);
        const bool taken = first / CLZ_SEAM_RUN % spacing == spacing / 2;
        for (uint32_t i = first; !taken && i < end; i++)
            position += clz_token_bytes(tokens[i]);
        struct slack before = {0, 0};
        for (uint32_t i = first; taken && i < end; i++) {
            const uint32_t length = clz_token_bytes(tokens[i]);
            position += length;
            survey.symbols += is_match(tokens[i]) ? 1 : length;
            if (!is_match(tokens[i]))
                continue;
            const struct slack slack = i + 1 < end && is_match(tokens[i + 1])
                                           ? find_slack(input, position, tokens[i], tokens[i + 1])
                                           : (struct slack){0, 0};
            survey.usage.count[length_index(length)]++;
            if (before.back + before.on + slack.back + slack.on)
                room->seam[survey.seams++] =
                    (struct clz_seam){(uint16_t)i, (int16_t)(length + before.back - slack.back),
                                      (uint8_t)(slack.back + 1 + slack.on), 0};
            else
                survey.others.count[length_index(length)]++;
            before = slack;
        }
    }
    return survey;
}

/* A price for each length, and for the impossible ones that two seams may come to. */
struct prices {
    int32_t padded[PADDING + CLZ_MAX_MATCH + PADDING];
};

static void set_prices(struct usage usage, uint32_t symbols, uint32_t banned, struct prices *prices)
{
    int32_t price[LENGTHS];
    for (uint32_t i = 0; i < LENGTHS; i++)
        price[i] = (int32_t)clz_price(FIRST_LENGTH + i, i == banned ? 0 : usage.count[i], symbols,
                                      15 * CLZ_BIT);
    for (size_t i = 0; i < sizeof prices->padded / sizeof *prices->padded; i++)
        prices->padded[i] = IMPOSSIBLE << PLACE_BITS;
    for (uint32_t length = CLZ_MIN_MATCH; length <= CLZ_MAX_MATCH; length++)
        prices->padded[PADDING + length] = price[length_index(length)] << PLACE_BITS;
}

/* The best offers for a group of places. `price` is for the match from the first place before. */
CLZ_INLINE void make_offers(const int32_t *price, const int32_t *offers_before, int places_before,
                            int32_t *offers)
{
    int32_t best[GROUP];
    for (int i = 0; i < GROUP; i++)
        best[i] = INT32_MAX;
    for (int before = 0; before < places_before; before++) {
        const int32_t cost = (offers_before[before] & -CLZ_SEAM_PLACES) + before;
#pragma GCC unroll 1
        for (int i = 0; i < GROUP; i++)
            best[i] = MIN(best[i], cost + price[i - before]);
    }
    memcpy(offers, best, sizeof best);
}

/* Finds the cheapest places for the seams from `seam` to one that cannot move. Returns how many. */
CLZ_INLINE uint32_t place_chain(const struct prices *prices, struct clz_seam *seam,
                                int32_t (*offers)[CLZ_SEAM_PLACES], struct usage *usage)
{
    const int32_t *price = prices->padded + PADDING;
    memcpy(offers[0], price + seam[0].length, sizeof offers[0]);
    uint32_t last = 0;
    while (seam[last].places > 1) {
        last++;
        for (int place = 0; place < seam[last].places; place += GROUP)
            make_offers(price + seam[last].length + place, offers[last - 1], seam[last - 1].places,
                        offers[last] + place);
    }
    for (int i = (int)last, place = 0; i >= 0; i--) {
        const int before = offers[i][place] % CLZ_SEAM_PLACES;
        seam[i].place = (uint8_t)place;
        usage->count[length_index((uint32_t)(seam[i].length + place - before))]++;
        place = before;
    }
    return last + 1;
}

CLZ_INLINE struct usage place_all(const struct survey *survey, const struct prices *prices)
{
    struct usage usage = survey->others;
    for (uint32_t i = 0; i < survey->seams;)
        i += place_chain(prices, survey->room->seam + i, survey->room->offers, &usage);
    return usage;
}

CLZ_TUNED static struct usage place_all_tuned(const struct survey *survey,
                                              const struct prices *prices)
{
    return place_all(survey, prices);
}

/* Places the seams at the prices of `usage` among so many `symbols`, then at those this gives. */
static struct usage settle(const struct survey *survey, struct usage usage, uint32_t symbols,
                           uint32_t banned)
{
    for (int round = 0; round < 2; round++) {
        struct prices prices;
        set_prices(usage, round ? survey->symbols : symbols, round ? NO_LENGTH : banned, &prices);
        usage = clz_tuned() ? place_all_tuned(survey, &prices) : place_all(survey, &prices);
    }
    return usage;
}

/* Of the lengths alone, in 65536ths of a bit. */
static uint64_t estimate(struct usage usage, uint32_t symbols)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < LENGTHS; i++) {
        const uint32_t ideal = clz_log2(symbols) - clz_log2(clz_max(usage.count[i], 1));
        sum += (uint64_t)usage.count[i] *
               (clz_max(ideal, 1 << 16) + (clz_extra_bits(FIRST_LENGTH + i) << 16));
    }
    return sum;
}

/* Leaves the best usage that it finds in the sample, and returns the bits that this saves there. */
static uint32_t try_bans(struct survey *sample)
{
    const uint64_t at_first = estimate(sample->usage, sample->symbols);
    uint64_t least = at_first;
    for (uint32_t banned = 0; banned < LENGTHS; banned++) {
        if (COMMON * (sample->usage.count[banned] - sample->others.count[banned]) <= sample->seams)
            continue;
        const struct usage usage = settle(sample, sample->usage, sample->symbols, banned);
        const uint64_t size = estimate(usage, sample->symbols);
        if (size < least) {
            least = size;
            sample->usage = usage;
        }
    }
    return (uint32_t)((at_first - least) >> 16);
}

bool clz_move_seams(struct clz_input input, const struct clz_block *block, const uint32_t *tokens,
                    struct clz_effort effort, struct clz_code *code, struct clz_seams *moved)
{
    if (code->fixed || block->tokens > block->bytes / CLZ_SEAMED_BYTES)
        return false;
    const uint32_t spacing = (block->tokens - 1) / (SAMPLED_RUNS * CLZ_SEAM_RUN) + 1;
    struct survey sample = take_survey(input, tokens, block->tokens, spacing, moved);
    if (try_bans(&sample) * spacing <= code->bits / WORTHWHILE)
        return false;

    const struct survey whole = take_survey(input, tokens, block->tokens, 1, moved);
    const struct usage usage = settle(&whole, sample.usage, sample.symbols, NO_LENGTH);
    moved->block = *block;
    memcpy(moved->block.count + FIRST_LENGTH, usage.count, sizeof usage.count);
    if (!clz_improve_code(moved->block.count, effort, code))
        return false;
    memcpy(moved->tokens, tokens, block->tokens * sizeof *tokens);
    for (uint32_t i = 0, before = 0; i < whole.seams; before = moved->seam[i++].place) {
        const struct clz_seam seam = moved->seam[i];
        moved->tokens[seam.token] =
            clz_shortened(tokens[seam.token], (uint32_t)seam.length + seam.place - before);
    }
    return true;
}

/*
 * The arithmetic that decides the output: hashes, symbols, prices and the lazy rule. Both engines
 * compile this one text, as C11 and as OpenCL C 1.2. It uses integers only.
 */
#ifndef CLZ_RULES_H
#define CLZ_RULES_H

#ifndef __OPENCL_VERSION__
#include "cl/kinds.h"
#include "cl/tastes.h"
#endif

/* ---- Hashes ---- */

/* The factor for one half of a key. Shifting it drops the bytes that are not part of the key. */
CLZ_RULE uint64_t clz_hash_factor(uint32_t key_bytes, uint32_t upper)
{
    if (!upper)
        return (uint64_t)0x9E3779B97F4A7C15 << (64 - 8 * clz_min(key_bytes, 8));
    return key_bytes > 8 ? (uint64_t)0xC2B2AE3D27D4EB4F << (128 - 8 * clz_min(key_bytes, 16)) : 0;
}

/* Folds a long key into one word. The halves swap, or the top bits of the words would cancel. */
CLZ_RULE uint64_t clz_fold(uint64_t so_far, uint64_t word)
{
    const uint64_t product = so_far * (uint64_t)0xD6E8FEB86659FD93;
    return (product << 32 | product >> 32) + word;
}

CLZ_RULE uint32_t clz_hash(uint64_t low, uint64_t low_factor, uint64_t high, uint64_t high_factor)
{
    return (uint32_t)((low * low_factor + high * high_factor) >> (64 - CLZ_HASH_BITS));
}

/*
 * A parse mostly enters a long match at a surprise: a byte that did not follow both of the last two
 * times that this key came before it. Records that differ in a few fields need deep searches, but
 * only there, which is at few positions.
 */
#define CLZ_SURPRISE_KEY(keys) (((keys)-1) / 2)
#define CLZ_SURPRISE_DEPTH 2

/* A skim searches each surprise, the position after it, and the first of each row: a bit each. */
CLZ_RULE uint32_t clz_skim_marks(uint32_t surprises)
{
    return surprises | surprises << 1 | ~0U / ((1U << CLZ_SKIM_ROW) - 1);
}

/*
 * Whether a nearsighted search passes over a longer match, once one has moved it. Each doubling of
 * the distance costs a bit, for bytes that the next match may cover anyway. That is likely after a
 * long match, or if the shortest key at its end has a near link, `next_link`: generated code gains
 * up to 11%. Otherwise they are mostly literals, and a list of numbers would lose up to 9%. The
 * likelihood is in 32nds.
 */
CLZ_RULE bool clz_is_too_far(uint32_t length, uint32_t distance, uint32_t best_length,
                             uint32_t best_distance, uint32_t next_link, uint32_t least_likelihood)
{
    const uint32_t doublings = CLZ_TOP_BIT(distance | best_distance) - CLZ_TOP_BIT(best_distance);
    const uint32_t likelihood = next_link < 1024 ? best_length + 6 : clz_max(best_length, 16) - 16;
    return 32 * (length - best_length) <=
           doublings * clz_min(clz_max(likelihood, least_likelihood), 32);
}

/*
 * It also passes over a far one if the match at that link goes on beyond it. Where names are
 * combined in turn, such a far match only runs into the next entry, which the last one gives
 * anyway. Some are better taken: one that is several times as long, one that adds a single byte to
 * a short match, and one within 2 KiB at a stream's start, where matches have little `reach`. This
 * tells whether to compare the four bytes around the far match's end, to find out.
 */
CLZ_RULE bool clz_may_be_overtaken(uint32_t length, uint32_t distance, uint32_t best_length,
                                   uint32_t best_distance, uint32_t next_link, uint32_t reach,
                                   uint32_t limit)
{
    return (next_link < 4096) & (16 * distance + reach >= CLZ_WINDOW) &
           (CLZ_TOP_BIT(distance) >= CLZ_TOP_BIT(best_distance) + 2) &
           (length > best_length + (best_length < 24)) &
           (length <= clz_min(3 * best_length, limit - 2));
}

/*
 * Whether a longer match takes the place of the longest so far among those kept, since its distance
 * is no wider in bits. That leaves room for the near ones. `kept_distance` is 0 for none.
 */
CLZ_RULE bool clz_supersedes(uint32_t distance, uint32_t kept_distance)
{
    const uint32_t kept_above = (kept_distance - 1) | 1;
    return ((distance - 1) & ~kept_above) < kept_above;
}

/* Takes the links of the key that ends just past a match, and of the match's own start. */
CLZ_RULE bool clz_ends_in_run(uint32_t length, uint32_t tail_link, uint32_t match_link)
{
    return (tail_link == match_link) & (tail_link <= clz_min(length, CLZ_RUN_PERIOD));
}

/* ---- The probe: a tile whose samples score too little is not searched ---- */

#define CLZ_PROBE_SAMPLES (CLZ_TILE / 32)
#define CLZ_PROBE_DEPTH 2
#define CLZ_PROBE_PASS 4

/* The samples drift, so that they meet every phase of fixed-size records. */
CLZ_RULE uint32_t clz_probe_offset(uint32_t sample)
{
    return 32 * sample + (13 * sample & 31);
}

/* `difference` is the XOR of four bytes at a sample and at a link. Noise has 3-byte matches. */
CLZ_RULE uint32_t clz_probe_score(uint32_t difference)
{
    return difference == 0 ? CLZ_PROBE_PASS : difference << 8 == 0;
}

/*
 * A short tile has too few samples to judge by, and is cheap to search. One with nothing behind it
 * may hold a file's header, whose few short matches are all that a packed image has to gain.
 */
CLZ_RULE uint32_t clz_probe_start(struct clz_tactics tactics, uint32_t tile_bytes,
                                  uint32_t bytes_behind)
{
    return !tactics.probes || tile_bytes < CLZ_TILE || !bytes_behind ? CLZ_PROBE_PASS : 0;
}

/* ---- Symbols and tokens (RFC 1951, 3.2.5) ---- */

CLZ_RULE uint32_t clz_length_symbol(uint32_t length)
{
    const uint32_t above = length - CLZ_MIN_MATCH, extra_bits = CLZ_TOP_BIT(above | 4) - 2;
    return length == CLZ_MAX_MATCH ? 285 : 257 + 4 * extra_bits + (above >> extra_bits);
}

CLZ_RULE uint32_t clz_distance_extra_bits(uint32_t distance_symbol)
{
    return clz_max(distance_symbol / 2, 1) - 1;
}

/* For an index into counts or prices. */
CLZ_RULE uint32_t clz_extra_bits(uint32_t symbol)
{
    if (symbol >= CLZ_FIRST_DISTANCE)
        return clz_distance_extra_bits(symbol - CLZ_FIRST_DISTANCE);
    return symbol < 265 || symbol >= 285 ? 0 : (symbol - 261) / 4;
}

CLZ_RULE uint32_t clz_match_token(uint32_t length, uint32_t distance)
{
    const uint32_t above = distance - 1, extra_bits = CLZ_TOP_BIT(above | 2) - 1;
    const uint32_t symbol = 2 * extra_bits + (above >> extra_bits);
    return (CLZ_MATCH + length - CLZ_MIN_MATCH) | (CLZ_MATCH + symbol) << CLZ_FIELD_BITS |
           (above & ((1U << extra_bits) - 1)) << 2 * CLZ_FIELD_BITS;
}

CLZ_RULE uint32_t clz_literal_token(uint32_t first, uint32_t second)
{
    return first | second << CLZ_FIELD_BITS;
}

CLZ_RULE uint32_t clz_first_field(uint32_t token)
{
    return token & CLZ_FIELD_MASK;
}

CLZ_RULE uint32_t clz_second_field(uint32_t token)
{
    return token >> CLZ_FIELD_BITS & CLZ_FIELD_MASK;
}

CLZ_RULE uint32_t clz_extra_field(uint32_t token)
{
    return token >> 2 * CLZ_FIELD_BITS;
}

CLZ_RULE uint32_t clz_match_length(uint32_t match)
{
    return (match & 255) + CLZ_MIN_MATCH;
}

CLZ_RULE uint32_t clz_token_bytes(uint32_t token)
{
    const uint32_t first = clz_first_field(token);
    return first >= CLZ_MATCH ? clz_match_length(first) : 1 + (clz_second_field(token) < CLZ_MATCH);
}

CLZ_RULE uint32_t clz_shortened(uint32_t match, uint32_t length)
{
    return (match & ~255U) | (length - CLZ_MIN_MATCH);
}

/* The same match from a byte earlier. One of the greatest length then ends earlier too. */
CLZ_RULE uint32_t clz_stretched(uint32_t match)
{
    return match + (clz_match_length(match) < CLZ_MAX_MATCH);
}

/* Either match may be 0, for none. */
CLZ_RULE bool clz_gains_by_stretching(uint32_t own, uint32_t next)
{
    return next && clz_match_length(clz_stretched(next)) > clz_match_length(own);
}

/* The same match from `bytes` later, or 0. */
CLZ_RULE uint32_t clz_inherited(uint32_t match, uint32_t bytes)
{
    return (match & 255) >= bytes ? match - bytes : 0;
}

/* Whether a match may be no shorter a byte later, with `left` bytes to the chunk's end. */
CLZ_RULE bool clz_may_go_on(uint32_t match, uint32_t left)
{
    return clz_match_length(match) == CLZ_MAX_MATCH && left >= CLZ_MAX_MATCH;
}

CLZ_RULE uint32_t clz_match_distance(uint32_t match)
{
    const uint32_t symbol = match >> CLZ_FIELD_BITS & 31;
    const uint32_t extra_bits = clz_distance_extra_bits(symbol);
    return ((symbol - 2 * extra_bits) << extra_bits) + clz_extra_field(match) + 1;
}

/* The index of a match's distance symbol in counts or prices. */
CLZ_RULE uint32_t clz_distance_index(uint32_t match)
{
    return CLZ_FIRST_DISTANCE + (match >> CLZ_FIELD_BITS & 31);
}

/* ---- Prices ---- */

/* 65536 log2(x) for x from 1 up, within 0.0006 of a bit: a quartic through the mantissa. */
CLZ_RULE uint32_t clz_log2(uint32_t x)
{
    const uint32_t exponent = CLZ_TOP_BIT(x), f = x << (31 - exponent) >> 15 & 0xFFFF;
    const uint32_t bow = 28711 - ((15686 - (5260 * f >> 16)) * f >> 16);
    return (exponent << 16) + f + ((f * (65536 - f) >> 16) * bow >> 16);
}

/*
 * What a symbol costs, extra bits included, if it was seen `count` times in an alphabet of `total`.
 * An unseen one counts as seen half a time. No Huffman code is shorter than a bit.
 */
CLZ_RULE uint32_t clz_price(uint32_t symbol, uint32_t count, uint32_t total, uint32_t most)
{
    const uint32_t log_ratio = clz_log2(2 * total + 2) - clz_log2(clz_max(2 * count, 1));
    const uint32_t price = (log_ratio + 32768 / CLZ_BIT) / (65536 / CLZ_BIT);
    return clz_min(clz_max(price, CLZ_BIT), most) + CLZ_BIT * clz_extra_bits(symbol);
}

/*
 * Entropy lets the passes drift towards a better parse. The length of the symbol's code, or 0 if it
 * is not to count, then fits the parse to what will be written: 4% on DNA.
 */
CLZ_RULE uint32_t clz_path_price(uint32_t symbol, uint32_t count, uint32_t total,
                                 uint32_t code_bits)
{
    const uint32_t by_entropy = clz_price(symbol, count, total, 15 * CLZ_BIT);
    const uint32_t by_code = CLZ_BIT * (code_bits + clz_extra_bits(symbol));
    return count && code_bits ? (by_entropy + 7 * by_code) / 8 : by_entropy;
}

/* The length of a symbol in the fixed code (RFC 1951, 3.2.6). */
CLZ_RULE uint32_t clz_fixed_length(uint32_t symbol)
{
    if (symbol >= CLZ_FIRST_DISTANCE)
        return 5;
    return symbol < 144 || symbol >= 280 ? 8 : symbol < 256 ? 9 : 7;
}

CLZ_RULE uint32_t clz_fixed_price(uint32_t symbol)
{
    return CLZ_BIT * (clz_fixed_length(symbol) + clz_extra_bits(symbol));
}

/* What a symbol adds to the cost of the fixed code over a dynamic one, whose header it is in. */
CLZ_RULE int clz_fixed_excess(uint32_t symbol, uint32_t count, uint32_t price)
{
    return count ? (int)count * ((int)clz_fixed_price(symbol) - (int)price) - 5 * CLZ_BIT : 0;
}

/* The lazy parse keeps every symbol affordable, or one that fell out of use stays so. */
CLZ_RULE uint32_t clz_lazy_price(uint32_t symbol, uint32_t count, uint32_t total)
{
    return clz_price(symbol, count, total, 11 * CLZ_BIT);
}

CLZ_RULE uint32_t clz_distance_price(uint32_t symbol, uint32_t count, uint32_t total,
                                     struct clz_taste taste)
{
    return clz_price(symbol, count, total, taste.manner.distance_bits * CLZ_BIT);
}

/* An unlearning walk keeps its first prices: all matches pay, but far 3-byte ones need favour. */
#define CLZ_GREEDY_LITERAL 62

CLZ_RULE bool clz_learns(struct clz_taste taste)
{
    return !(taste.moods & CLZ_UNLEARNING);
}

/* Prices for a chunk's first tile, from how often each byte occurs in its `bytes` bytes. */
CLZ_RULE uint32_t clz_first_price(uint32_t symbol, uint32_t count, uint32_t bytes,
                                  struct clz_taste taste)
{
    const bool dearer = taste.nearsighted && symbol >= CLZ_FIRST_DISTANCE;
    if (symbol >= CLZ_MATCH)
        return taste.first_match + (dearer ? 3 * CLZ_BIT / 2 : CLZ_BIT) * clz_extra_bits(symbol);
    if (!clz_learns(taste))
        return CLZ_GREEDY_LITERAL;
    /* Of two values that share the input, one must make do with a 2-bit code. */
    const bool shares = 5 * count > 2 * bytes && 5 * count < 3 * bytes;
    return clz_max(clz_lazy_price(symbol, count, bytes) + (shares ? CLZ_BIT : CLZ_BIT / 2),
                   taste.first_literal);
}

/* A trial stands for a long chunk only by where it leads, and for a short one by all of it. */
CLZ_RULE bool clz_outlasts_trial(uint32_t length)
{
    return length > CLZ_AUDITION;
}

/* Counts that price a lazy walk or a trial: the last tile's, and older ones fading. */
CLZ_RULE uint32_t clz_faded(uint32_t count, uint32_t chunk_length)
{
    return count >> clz_outlasts_trial(chunk_length);
}

/*
 * Where else a path tries to end its longest match, if that is past CLZ_TRIED_LENGTHS: just short
 * of the lengths that share its symbol. Prices then favour a few symbols, as after a full pass. The
 * greatest length is not cut: in a run, that would only chase the credit beyond each horizon.
 */
CLZ_RULE uint32_t clz_cut_length(uint32_t length)
{
    const uint32_t above = length - CLZ_MIN_MATCH, extra_bits = CLZ_TOP_BIT(above | 4) - 2;
    return length == CLZ_MAX_MATCH ? length
                                   : (above >> extra_bits << extra_bits) + CLZ_MIN_MATCH - 1;
}

/*
 * The cost, as part of an offer, that is left when a path ends `past` bytes beyond its horizon.
 * Were it flat, a path of long matches would spend its overshoot on shorter and nearer ones: 1% on
 * very repetitive data. In such data a longest match takes about 12 bits.
 */
CLZ_RULE uint32_t clz_cost_beyond(uint32_t past)
{
    return (CLZ_MAX_MATCH - clz_min(past, CLZ_MAX_MATCH)) * (12 * CLZ_BIT) / 256 << CLZ_OFFER_BITS;
}

/* ---- The lazy rule ---- */

/*
 * Whether a match beats its bytes as literals, given the price of its first three and its fourth.
 * It must win by a bit, since it may hide the start of a better match. A shortest one gets
 * the favour.
 */
CLZ_RULE bool clz_match_pays(uint32_t length, uint32_t price, uint32_t three, uint32_t fourth,
                             struct clz_taste taste)
{
    return 4 * (price + CLZ_BIT) <
           (length == CLZ_MIN_MATCH ? 4 * (three + taste.favour) : length * (three + fourth));
}

/* The shortest match at the next position that one of `length` may yield to. */
CLZ_RULE uint32_t clz_shortest_next(uint32_t length, struct clz_taste taste)
{
    return clz_max(length + (uint32_t)taste.manner.least_gain, CLZ_MIN_MATCH);
}

/*
 * Whether a literal and then such a match beat the match here. A byte gained is worth 2.5 bits and
 * half a literal, and they must win by a bit less its patience: the best fit over text, code,
 * tables and numbers.
 */
CLZ_RULE bool clz_next_is_better(uint32_t length, uint32_t price, uint32_t literal_price,
                                 uint32_t next_length, uint32_t next_price, struct clz_taste taste)
{
    const uint32_t gained_bytes = next_length + 1 - length;
    return (int)(literal_price / 2 + next_price + CLZ_BIT) <
           (int)(price + 5 * CLZ_BIT / 2 * gained_bytes) + taste.patience;
}

/*
 * Whether a wary walk keeps a match after all, since it and the match at its end, together `both`,
 * reach as far for less. In records, a far match may span two fields that each have a near one.
 * Counters mostly do better to yield, by 2% on average, so few kinds are always wary.
 */
CLZ_RULE bool clz_two_are_better(uint32_t both_length, uint32_t both_price, uint32_t literal_price,
                                 uint32_t next_length, uint32_t next_price)
{
    const uint32_t byte_worth = 3 * CLZ_BIT / 2;
    return both_length > next_length && both_price + byte_worth * (next_length + 2) <
                                            literal_price + next_price + byte_worth * both_length;
}

/*
 * A shallow search often finds a match only from its second byte. So at a level without passes, a
 * match that follows a literal starts a byte earlier if that agrees: 0.5% at level 1, and 2% on
 * some tables. This tells where it may. A device's work-item must see that literal's token in its
 * row.
 */
CLZ_RULE bool clz_may_catch_up(uint32_t position, uint32_t length, uint32_t distance,
                               uint32_t bytes_behind)
{
    return (position % CLZ_WALK_ROW >= 2) & (length < CLZ_MAX_MATCH) & (distance < bytes_behind);
}

/* ---- Blocks ---- */

/* Blocks start at multiples of this many pieces. A short chunk gets at least as many places. */
CLZ_RULE uint32_t clz_grain(uint32_t whole_grain, uint32_t pieces)
{
    return clz_max(whole_grain * pieces / CLZ_MAX_PIECES, 1);
}

CLZ_RULE uint64_t clz_n_log_n(uint32_t n)
{
    return (uint64_t)n * clz_log2(clz_max(n, 1));
}

/* What a block's size is estimated from. It starts as all zeros. */
struct clz_estimate {
    uint64_t sum_n_log_n;
    uint32_t litlens, distances, symbols_used;
};

CLZ_RULE struct clz_estimate clz_with_symbol(struct clz_estimate estimate, bool is_distance,
                                             uint32_t n, uint64_t n_log_n)
{
    estimate.sum_n_log_n += n_log_n;
    estimate.litlens += is_distance ? 0 : n;
    estimate.distances += is_distance ? n : 0;
    estimate.symbols_used += n != 0;
    return estimate;
}

/*
 * The entropy, which is in 65536ths of a bit, and a header; without extra bits. In a full alphabet
 * most lengths are alike, and so take less of the header.
 */
CLZ_RULE uint32_t clz_estimated_bits(struct clz_estimate estimate)
{
    const uint64_t header = 160 + estimate.symbols_used + 2 * clz_min(estimate.symbols_used, 128);
    const uint64_t whole = clz_n_log_n(estimate.litlens) + clz_n_log_n(estimate.distances);
    return (uint32_t)(((header << 16) + whole - estimate.sum_n_log_n) >> 16);
}

#endif

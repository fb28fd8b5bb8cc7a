/* Test data from a seed, so that a failure can be replayed from the seed alone. */
#include "support.h"

void *support_alloc(size_t size)
{
    void *block = malloc(size ? size : 1);
    if (!block)
        support_fail("cannot allocate %zu bytes", size);
    return block;
}

/* SplitMix64. */
uint64_t rng_next(struct rng *rng)
{
    uint64_t x = rng->state += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

size_t rng_below(struct rng *rng, size_t limit)
{
    return rng_next(rng) % limit;
}

/* From 1 to 2^bits, with every order of magnitude as likely as the next. */
static size_t any_scale(struct rng *rng, size_t bits)
{
    return 1 + rng_below(rng, (size_t)2 << rng_below(rng, bits));
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* A word's number spells it, so the vocabulary needs no table. */
static void fill_text(struct rng *rng, uint8_t *out, size_t size)
{
    static const char letters[] = "eeeeetttaaaooiinnsshrrdlcumwfgyp";

    for (size_t at = 0; at < size;) {
        struct rng word = {any_scale(rng, 12)};
        uint64_t spelling = rng_next(&word);
        for (size_t left = 2 + rng_below(&word, 8); left && at < size; left--, spelling >>= 5)
            out[at++] = (uint8_t)letters[spelling & 31];
        if (at < size)
            out[at++] = rng_below(rng, 12) ? ' ' : '\n';
    }
}

static void fill_noise(struct rng *rng, uint8_t *out, size_t size)
{
    uint64_t bits = 0;

    for (size_t at = 0; at < size; at++, bits >>= 8) {
        if (at % 8 == 0)
            bits = rng_next(rng);
        out[at] = (uint8_t)bits;
    }
}

static void fill_runs(struct rng *rng, uint8_t *out, size_t size)
{
    for (size_t at = 0; at < size;) {
        size_t length = smaller(any_scale(rng, 13), size - at);
        size_t period = rng_below(rng, 2) ? 1 : any_scale(rng, 5);
        fill_noise(rng, out + at, smaller(period, length));
        for (size_t i = period; i < length; i++)
            out[at + i] = out[at + i - period];
        at += length;
    }
}

static void (*const plain_fills[])(struct rng *, uint8_t *, size_t) = {
    [DATA_TEXT] = fill_text,
    [DATA_NOISE] = fill_noise,
    [DATA_RUNS] = fill_runs,
};

static void fill_mixed(struct rng *rng, uint8_t *out, size_t size)
{
    for (size_t at = 0; at < size;) {
        size_t length = smaller(any_scale(rng, 16), size - at);
        size_t distance = any_scale(rng, 16);
        if (distance <= at && rng_below(rng, 3) == 0) {
            for (size_t i = at; i < at + length; i++)
                out[i] = out[i - distance];
        } else {
            plain_fills[rng_below(rng, DATA_MIXED)](rng, out + at, length);
        }
        at += length;
    }
}

void data_fill(struct rng *rng, enum data_kind kind, uint8_t *out, size_t size)
{
    (kind < DATA_MIXED ? plain_fills[kind] : fill_mixed)(rng, out, size);
}

uint8_t *data_new(uint64_t seed, enum data_kind kind, size_t size)
{
    struct rng rng = {seed};
    uint8_t *data = support_alloc(size);

    data_fill(&rng, kind, data, size);
    return data;
}

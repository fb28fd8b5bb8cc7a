/*
 * The sample is tiny, because a simulator takes seconds a KB, but varied: words that give chains of
 * competing matches, noise, and a run longer than the longest match, in two chunks that start at
 * odd offsets, one of them with a history. A third has counted records, for the moods of a stride
 * and its pitches. The last is a list of names, whose history makes it long enough to count as one.
 */
#include "opencl/sample.h"

#include <string.h>

enum { MIXTURE_AT = 403, NOISE_AT = 500, NOISE_BYTES = 60, RUN_AT = 900, RUN_BYTES = 300 };
enum { RECORDS_AT = 1500, RECORD_BYTES = 15, LIST_AT = 1800 };

const struct clz_span clz_sample_chunks[CLZ_SAMPLE_CHUNKS] = {
    [CLZ_SAMPLE_WORDS] = {1, MIXTURE_AT - 1, 0},
    [CLZ_SAMPLE_MIXTURE] = {MIXTURE_AT, RECORDS_AT - MIXTURE_AT, MIXTURE_AT - 1},
    [CLZ_SAMPLE_RECORDS] = {RECORDS_AT, LIST_AT - RECORDS_AT, 0},
    [CLZ_SAMPLE_LIST] = {LIST_AT, CLZ_SAMPLE_BYTES - LIST_AT, LIST_AT},
};

static uint32_t next_random(uint32_t *state)
{
    return *state = *state * 1664525 + 1013904223;
}

enum { PHRASE_BITS = 3 };

static const char *const words[1 << PHRASE_BITS] = {
    "match ", "matches ", "batch ", "a ", "the longest match ", "latch", "the long ", "at\xff\n"};

static const char *const lines[1 << PHRASE_BITS] = {
    "[acute] {acute}\n", "[breve] {breve}\n",   "[cedilla] {cedilla}\n", "[macron] {macron}\n",
    "[ring] {ring}\n",   "[stroke] {stroke}\n", "[umlaut] {umlaut}\n",   "[tilde] {tilde}\n"};

static void put_phrases(uint8_t *out, size_t bytes, const char *const *phrases, uint32_t *state)
{
    const char *phrase = "";
    for (size_t i = 0; i < bytes; i++) {
        if (!*phrase)
            phrase = phrases[next_random(state) >> (32 - PHRASE_BITS)];
        out[i] = (uint8_t)*phrase++;
    }
}

/* One field counts, and another comes round every few records. */
static void put_records(uint8_t *records)
{
    for (size_t i = 0; i < LIST_AT - RECORDS_AT; i++) {
        const size_t row = i / RECORD_BYTES, field = i % RECORD_BYTES;
        records[i] = (uint8_t)(field == 0 ? row : field == 1 ? row % 3 : 'a' + field);
    }
}

void clz_make_sample(uint8_t sample[CLZ_SAMPLE_BYTES])
{
    uint32_t state = 1;
    put_phrases(sample, RECORDS_AT, words, &state);
    for (size_t i = 0; i < NOISE_BYTES; i++)
        sample[NOISE_AT + i] = (uint8_t)(next_random(&state) >> 24);
    memset(sample + RUN_AT, 0, RUN_BYTES);
    put_records(sample + RECORDS_AT);
    put_phrases(sample + LIST_AT, CLZ_SAMPLE_BYTES - LIST_AT, lines, &state);
}

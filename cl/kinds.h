/* How both engines tell the kind of a chunk from a sample of its bytes. */
#ifndef CLZ_KINDS_H
#define CLZ_KINDS_H

#ifndef __OPENCL_VERSION__
#include "cl/twins.h"
#endif

#define CLZ_KIND_SAMPLES 1024

/* Each stretch of the chunk has a sample, in a place that no size of record keeps step with. */
CLZ_RULE uint32_t clz_kind_offset(uint32_t sample, uint32_t length)
{
    const uint32_t scatter = (sample * sample * 0x9E3779B1U) >> 24;
    return (sample * length + scatter * length / 256) / CLZ_KIND_SAMPLES;
}

/* The bytes after a sample that tell whether it is idle or busy. */
#define CLZ_RUN_START 8
#define CLZ_RUN_END 32

/*
 * Whether a sample leads into a long run of one byte or number. Runs cost next to nothing however
 * they are searched, so it is the rest of a padded chunk that should tell its kind.
 */
CLZ_RULE bool clz_is_idle(CLZ_GLOBAL const uint8_t *text, uint32_t length, uint32_t offset)
{
    bool idle = offset + CLZ_RUN_END <= length;
    for (uint32_t at = offset + CLZ_RUN_START; idle && at + 8 < offset + CLZ_RUN_END; at++)
        idle = text[at] == text[at + 8];
    return idle;
}

/*
 * A few busy samples would show too few values, so then each also counts all that made it busy.
 * Zeros show none. They may be all that is busy, since a short mark on black leads into a run.
 */
CLZ_RULE bool clz_needs_closer_look(uint32_t busy_samples, uint32_t busy_zeros)
{
    return busy_samples && busy_samples < busy_zeros + CLZ_KIND_SAMPLES / 8;
}

/*
 * Counts of samples: by byte value, then those whose byte comes again 1, 2, 4 and 8 on, and last
 * those that are within 7 of the byte three on, as in a picture of one channel or three.
 */
#define CLZ_ECHO 256
#define CLZ_SOFT_ECHO 4
#define CLZ_ECHOES 5
#define CLZ_KIND_COUNTS (CLZ_ECHO + CLZ_ECHOES)

CLZ_RULE bool clz_echoes(CLZ_GLOBAL const uint8_t *text, uint32_t length, uint32_t offset,
                         uint32_t echo)
{
    if (echo == CLZ_SOFT_ECHO)
        return offset + 3 < length && (uint32_t)(text[offset] - text[offset + 3] + 7) <= 14;
    return offset + (1U << echo) < length && text[offset] == text[offset + (1U << echo)];
}

/*
 * Takes the counts of the busy samples, followed by those of the idle ones. Scales the first as if
 * all samples had been busy, or adds the others if too few were. Returns how many then count.
 */
CLZ_RULE uint32_t clz_weigh_samples(CLZ_LOCAL uint32_t *count)
{
    uint32_t busy = 0;
    for (uint32_t byte = 0; byte < 256; byte++)
        busy += count[byte];
    const uint32_t scale = (CLZ_KIND_SAMPLES << 16) / clz_max(busy, 1);
    const bool too_few = busy < CLZ_KIND_SAMPLES / 32;
    for (uint32_t i = 0; i < CLZ_KIND_COUNTS; i++)
        count[i] =
            too_few ? count[i] + count[CLZ_KIND_COUNTS + i] : (count[i] * scale + 32768) >> 16;
    return too_few ? CLZ_KIND_SAMPLES : busy;
}

/* What the weighed samples are made of. */
struct clz_mix {
    uint32_t samples;        /* that count */
    uint32_t values, digits; /* how many differ */
    uint32_t halves;         /* half this many values, all equally common, would collide as often */
    uint32_t control, high, numerals, letters;
};

CLZ_RULE struct clz_mix clz_mix(CLZ_LOCAL uint32_t *count)
{
    struct clz_mix mix = {clz_weigh_samples(count), 0, 0, 0, 0, 0, 0, 0};
    uint32_t squares = 0;
    for (uint32_t byte = 0; byte < 256; byte++) {
        mix.values += count[byte] != 0;
        squares += count[byte] * count[byte];
        mix.control += byte && byte < ' ' && (byte < '\t' || byte > '\r') ? count[byte] : 0;
        mix.high += byte > '~' ? count[byte] : 0;
        mix.digits += byte >= '0' && byte <= '9' && count[byte];
        mix.numerals += byte >= '0' && byte <= '9' ? count[byte] : 0;
        mix.letters += (byte | 32) >= 'a' && (byte | 32) <= 'z' ? count[byte] : 0;
    }
    mix.halves = 2 * CLZ_KIND_SAMPLES * CLZ_KIND_SAMPLES / clz_max(squares, 1);
    return mix;
}

/*
 * Whether the samples are mostly light pixels: high bytes, many of them like the next. A letter of
 * any script seldom is. Such a picture may have as few values as text, and no control byte.
 */
CLZ_RULE bool clz_is_light_picture(CLZ_LOCAL const uint32_t *count, struct clz_mix mix)
{
    return 4 * mix.high >= CLZ_KIND_SAMPLES && 16 * count[CLZ_ECHO] >= 5 * CLZ_KIND_SAMPLES;
}

/* Whether there are as many blanks, line ends and commas as in nearly any text. */
CLZ_RULE bool clz_is_separated(CLZ_LOCAL const uint32_t *count)
{
    return 32 * (count[' '] + count['\n'] + count[',']) >= CLZ_KIND_SAMPLES;
}

/* Whether some samples are light pixels. Indented text may have as many high bytes and runs. */
CLZ_RULE bool clz_has_highlights(CLZ_LOCAL const uint32_t *count, struct clz_mix mix)
{
    return 8 * clz_min(mix.high, count[CLZ_ECHO]) >= CLZ_KIND_SAMPLES && !clz_is_separated(count);
}

/* Whether many samples are blanks or noughts, which fill the columns of text. */
CLZ_RULE bool clz_has_filler(CLZ_LOCAL const uint32_t *count)
{
    return 4 * (count[' '] + count['0']) >= CLZ_KIND_SAMPLES;
}

/* Whether most samples are in other runs that soon end, as in an enlarged or blurred picture. */
CLZ_RULE bool clz_has_short_runs(CLZ_LOCAL const uint32_t *count)
{
    return 2 * count[CLZ_ECHO] >= CLZ_KIND_SAMPLES &&
           count[CLZ_ECHO] >= count[CLZ_ECHO + 3] + CLZ_KIND_SAMPLES / 4 && !clz_has_filler(count);
}

/*
 * Whether most samples are in gentle slopes. Digits and bases may be too, but come in lines. Two
 * letters in any order make no slope, and a picture's short keys would be a cliff for them.
 */
CLZ_RULE bool clz_is_smooth(CLZ_LOCAL const uint32_t *count, struct clz_mix mix)
{
    const bool two_letters = mix.halves < 5 && 4 * count[CLZ_ECHO] < 3 * CLZ_KIND_SAMPLES;
    return 8 * count[CLZ_ECHO + CLZ_SOFT_ECHO] >= 5 * CLZ_KIND_SAMPLES && !count['\n'] &&
           !clz_has_filler(count) && !two_letters;
}

/* 2, 4 or 8 if the samples look like numbers of so many bytes, or else 0. */
CLZ_RULE uint32_t clz_number_width(CLZ_LOCAL const uint32_t *echo)
{
    if (echo[3] >= echo[2] + 80)
        return 8;
    if (echo[2] >= clz_max(echo[0], echo[1]) + 100)
        return 4;
    if (echo[1] >= echo[0] + 704) /* a smooth signal, whose echo fades */
        return 2;
    return echo[1] >= echo[0] + 128 && echo[2] < echo[1] + 100 && echo[1] < echo[2] + 128 ? 2 : 0;
}

CLZ_RULE uint32_t clz_tiny_kind(uint32_t width)
{
    if (width > 2)
        return width == 4 ? CLZ_TINY_WORDS : CLZ_TINY_DOUBLES;
    return width ? CLZ_TINY_SHORTS : CLZ_TINY;
}

/* Whether a chunk's samples repeat each other for 32 bytes or more, by the key that it needs. */
CLZ_RULE bool clz_is_monotonous(uint32_t long_key)
{
    return long_key >= 32;
}

/*
 * Whether a chunk is searched deeper. One that starts a stream and is not whole is mostly all of
 * its file: no other chunk makes up for a poor search, and none waits for it.
 */
CLZ_RULE bool clz_is_small(uint32_t history, uint32_t length)
{
    return history ? history + length <= 2 * CLZ_WINDOW : length < CLZ_CHUNK_BYTES;
}

/*
 * Images and sensor readings may have as few values as text, but use them evenly, so their literals
 * are dear and their short matches pay.
 */
CLZ_RULE uint32_t clz_kind(CLZ_LOCAL const uint32_t *count, struct clz_mix mix, uint32_t history,
                           uint32_t length, uint32_t long_key)
{
    const uint32_t bytes_with_history = history + length;
    const uint32_t values = mix.values, halves = mix.halves, control = mix.control, high = mix.high;
    const uint32_t some = CLZ_KIND_SAMPLES / 16;
    const uint32_t separators = count[','] + count['\t'] + count[';'] + count['|'];
    const bool table = 2 * separators >= some && 5 * mix.numerals >= 4 * some;
    /* Zeros beside ASCII are padding or UTF-16. Beside other bytes they are parts of numbers. */
    const bool no_text = 8 * (control + high) >= CLZ_KIND_SAMPLES - count[0];
    const bool controls = 4 * control >= some;
    /* Without a zero or a control byte, high bytes are UTF-8. */
    const bool numeric = controls || (no_text && count[0] + control);
    const uint32_t width = numeric ? clz_number_width(count + CLZ_ECHO) : 0;
    const bool longs = width == 8 && count[CLZ_ECHO + 3] >= 11 * some;
    const uint32_t tiny = longs ? CLZ_TINY_LONGS : clz_tiny_kind(width);
    if (bytes_with_history < 2048)
        return bytes_with_history < 1024 ? CLZ_SCRAP : tiny;
    if (bytes_with_history < CLZ_WINDOW) {
        /* Beside many zeros, few values are mostly parts of wider numbers. */
        if (values <= 12 && !high && (2 * count[0] < CLZ_KIND_SAMPLES || (!width && values <= 8)))
            return mix.digits == 10 ? CLZ_TINY_TABLE : CLZ_TINY_FEW;
        if (2 * (count[0] + control + high) >= some)
            return tiny;
        const bool reads = values <= 40 && halves < 20; /* as in FASTQ; prose has more */
        return table || reads ? CLZ_TINY_TABLE : CLZ_TINY_TEXT;
    }
    /* Multiplying floats by a mask leaves zeros of either sign. */
    const bool signed_zeros = count[0] >= 13 * some && 2 * count[0x80] >= some;
    const uint32_t small = clz_is_small(history, length) ? CLZ_SMALL : 0;
    if (signed_zeros)
        return CLZ_THIN;
    if (count[0] >= 14 * some && values <= 24) {
        /* If most of the other samples differ, their values are only few because they are. */
        const uint32_t others = mix.samples * (CLZ_KIND_SAMPLES - count[0]) / CLZ_KIND_SAMPLES;
        const bool varied = values > 5 && 2 * (values - 1) > others && !clz_is_monotonous(long_key);
        return varied ? small + CLZ_SPARSE : CLZ_THIN;
    }
    if (values <= 12)
        return mix.digits == 10 ? CLZ_DIGITS : halves < 9 ? CLZ_SCARCE : CLZ_FEW;
    if (width == 2)
        return small + (values <= 30 ? CLZ_NARROW_SHORTS : CLZ_SHORTS);
    if (longs)
        return small + CLZ_LONGS;
    /*
     * Round floats and small numbers of either sign have runs of one byte, which hide their width.
     * The runs of a sparse image are its background, and their echo fades.
     */
    const bool background =
        count[0] >= 8 * some && count[CLZ_ECHO + 3] + 2 * some < count[CLZ_ECHO];
    const bool runs =
        no_text && !width && count[CLZ_ECHO] >= 8 * some && halves >= 5 && !background;
    if (runs && (clz_min(count[0], count[0xFF]) >= 3 * some || (values > 40 && values < 70)))
        return small + CLZ_LONGS;
    if (width == 8 && values > 40 && values < 110)
        return small + CLZ_RECURRING;
    if (width && values > 40 && halves >= 4)
        return small + (width == 4 ? CLZ_WORDS : CLZ_DOUBLES);
    const bool like_code = count[0] >= some && values > 2 * halves;
    if (halves >= (control + high >= some ? 48 : 72) && !like_code)
        return small + CLZ_EVEN;
    if (halves < 4 && values > 24 && no_text)
        return small + CLZ_SPARSE;
    /* Short lines or fields that do not repeat have matches that are short too. */
    const bool short_lines = count['\n'] >= some && !long_key;
    if (values <= 40 && halves < 32) {
        if (count[0] + control + high >= some)
            return small + CLZ_ROUND;
        const bool list = short_lines || (table && !long_key);
        if (mix.letters > mix.numerals)
            return small + (list ? CLZ_NARROW : CLZ_RECORDS);
        /*
         * Padded text that seldom repeats is a column of dates or numbers. The rest gets a quick
         * search that may cost 5%, but only in a long input.
         */
        const bool padded = halves < 12 && long_key && !table && clz_has_filler(count);
        return padded && bytes_with_history >= CLZ_CHUNK_BYTES ? CLZ_PADDED : small + CLZ_NARROW;
    }
    /* Even a few control bytes are parts of numbers, beside zeros or beside high bytes. */
    const bool numbers = count[0] >= some ? no_text || controls : controls && high >= 2 * some;
    const bool greys = count[CLZ_ECHO] >= 12 * some && count[' '] < 4 * some;
    const bool pixels = greys || count[0xFF] >= some || clz_is_light_picture(count, mix) ||
                        clz_has_highlights(count, mix);
    /* An escape counts half, since it may only colour a log. */
    if (values < 150 && 2 * control - count[0x1B] < some && !numbers && !pixels)
        return small + (!table ? CLZ_TEXT : short_lines ? CLZ_NARROW : CLZ_TABLE);
    return small + CLZ_BINARY;
}

/*
 * Whether much of a chunk is UTF-8 of one script, by its weighed counts. Its letters
 * share their first bytes, and so crowd a short key's chains as the fields of records do.
 */
CLZ_RULE bool clz_has_script(CLZ_LOCAL const uint32_t *count)
{
    uint32_t first = 0, following = 0;
    for (uint32_t i = 0; i < 64; i++) {
        following += count[0x80 + i];
        first = clz_max(first, i >= 2 && i < 0x30 ? count[0xC0 + i] : 0);
    }
    return 16 * first >= CLZ_KIND_SAMPLES && 8 * following >= CLZ_KIND_SAMPLES;
}

/* In tables that have a row for each kind, a small chunk shares that of a whole one. */
#define CLZ_KIND_ROWS (CLZ_KINDS - CLZ_SMALL)

CLZ_RULE uint32_t clz_kind_row(uint32_t kind)
{
    return kind < CLZ_SMALL ? kind : kind - CLZ_SMALL;
}

CLZ_RULE bool clz_holds_doubles(uint32_t kind)
{
    return clz_kind_row(kind) == CLZ_DOUBLES || clz_kind_row(kind) == CLZ_RECURRING;
}

/* Numbers of four bytes or more, and not in digits. */
CLZ_RULE bool clz_may_hold_numbers(uint32_t kind)
{
    const uint32_t row = clz_kind_row(kind);
    return row == CLZ_BINARY || row == CLZ_WORDS || row == CLZ_LONGS || clz_holds_doubles(kind) ||
           kind >= CLZ_TINY;
}

CLZ_RULE bool clz_has_few_values(uint32_t kind)
{
    return kind == CLZ_FEW || kind == CLZ_SCARCE || kind == CLZ_THIN || kind == CLZ_TINY_FEW;
}

#endif

/* The benchmark's command line, and the defaults that each mode implies. */
#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static const char usage[] =
    "usage: tools/bench [OPTION]... FILE...\n"
    "Times clzip beside other compressors, from memory to memory, and checks each round trip.\n"
    "\n"
    "  -m, --mode MODE       stream  clzip_compress_buffer on each file (the default)\n"
    "                        bgzf    the same, as BGZF; peers get pieces of BGZF's size\n"
    "                        batch   30,000 pieces of 64 KiB through clzip_compress_batch\n"
    "                        small   one call for each 4 KiB, on one thread, in zlib format\n"
    "                        cliff   time per byte of each file, against the first file's,\n"
    "                                on 128 MiB of copies; the CPU engine gets one thread,\n"
    "                                and each file counts its best of three rounds\n"
    "  -l, --levels LIST     such as 1,6-9 (stream: 1-12; other modes: 6)\n"
    "  -e, --engines LIST    cpu, gpu, auto, 1, 0+1, or none (cpu, and gpu if there is one)\n"
    "  -P, --peers LIST      zlib, libdeflate, isal, or none (all that were found at build time)\n"
    "  -p, --threads N       for clzip and peers alike (every core)\n"
    "  -n, --runs N          the speed is the median of N runs after a warm-up (5; cliff: 3)\n"
    "  -r, --repeat SIZE     time copies of the file that add up to SIZE, such as 2G\n"
    "  -s, --seconds S       peers and the CPU engine take only as many copies and runs\n"
    "                        as fit in S seconds a row (1; cliff: 0.05)\n"
    "  -b, --batch-size LIST input bytes per device launch, a row for each\n"
    "      --piece SIZE      of the peers' pieces (1M), or of the items in batch and small\n"
    "      --verify          time clzip with CLZIP_OPTION_VERIFY\n"
    "  -t, --tsv FILE        also write the rows to FILE, for tools/chart\n"
    "\n"
    "Size and hash are those of the file alone, and engines must agree on them.\n"
    "Stage times are milliseconds per GB, summed over threads and launches, which overlap.\n"
    "K, M and G are powers of 1024 in options; MB and GB are powers of 1000 in results.\n";

enum { BATCH_ITEMS = 30000, BGZF_BLOCK_BYTES = 65280, MAX_PIECE_BYTES = 1 << 30 };

static size_t parse_size(const char *what, const char *text, size_t least, size_t most)
{
    static const char units[] = "KMG";
    char *end;
    const unsigned long long value = strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    const int shift = unit ? 10 * (int)(unit - units + 1) : 0;

    if (!isdigit((unsigned char)*text) || end[unit != NULL] || value > most >> shift ||
        value << shift < least)
        errx(2, "%s: '%s' is not a number from %zu to %zu", what, text, least, most);
    return (size_t)(value << shift);
}

/* Cuts a list at its commas; "none" is the empty one. */
static size_t split(char *list, char *words[MAX_LIST])
{
    size_t count = 0;

    if (strcmp(list, "none") == 0)
        return 0;
    for (char *word; (word = strsep(&list, ","));) {
        if (count == MAX_LIST)
            errx(2, "a list has at most %d items", MAX_LIST);
        words[count++] = word;
    }
    return count;
}

static void parse_levels(struct options *options, char *list)
{
    char *words[MAX_LIST];

    for (size_t i = split(list, words); i--;) {
        char *rest = words[i];
        size_t level = parse_size("--levels", strsep(&rest, "-"), 0, CLZIP_MAX_LEVEL);
        const size_t last = rest ? parse_size("--levels", rest, level, CLZIP_MAX_LEVEL) : level;
        while (level <= last)
            options->levels[level++] = true;
    }
}

static void parse_engines(struct options *options, char *list)
{
    char *words[MAX_LIST];

    options->engine_count = split(list, words);
    for (size_t i = 0; i < options->engine_count; i++) {
        for (char *plus; (plus = strchr(words[i], '+'));)
            *plus = ',';
        options->engines[i] = words[i];
    }
}

static void parse_peers(struct options *options, char *list)
{
    char *words[MAX_LIST];

    options->peer_count = split(list, words);
    for (size_t i = 0; i < options->peer_count; i++) {
        size_t at = 0;
        while (at < peer_count && strcmp(peers[at].name, words[i]) != 0)
            at++;
        if (at == peer_count)
            errx(2, "--peers: '%s' is unknown, or was not found at build time", words[i]);
        options->peers[i] = &peers[at];
    }
}

static void parse_batch_sizes(struct options *options, char *list)
{
    char *words[MAX_LIST];

    options->batch_count = split(list, words);
    for (size_t i = 0; i < options->batch_count; i++)
        options->batch_bytes[i] = parse_size("--batch-size", words[i], 0, SIZE_MAX);
}

static void apply_mode(struct options *options, const char *mode)
{
    size_t piece_bytes = 1 << 20;
    size_t repeat_bytes = 0;

    if (strcmp(mode, "bgzf") == 0) {
        options->format = CLZIP_FORMAT_BGZF;
        piece_bytes = BGZF_BLOCK_BYTES;
    } else if (strcmp(mode, "batch") == 0) {
        options->mode = MODE_BATCH;
        piece_bytes = 64 << 10;
        repeat_bytes = BATCH_ITEMS * piece_bytes;
    } else if (strcmp(mode, "small") == 0) {
        options->mode = MODE_SMALL;
        options->format = CLZIP_FORMAT_ZLIB;
        piece_bytes = 4 << 10;
    } else if (strcmp(mode, "cliff") == 0) {
        options->mode = MODE_CLIFF;
        repeat_bytes = 128 << 20;
    } else if (strcmp(mode, "stream") != 0) {
        errx(2, "--mode: '%s' is not stream, bgzf, batch, small or cliff", mode);
    }
    if (!options->piece_bytes)
        options->piece_bytes = piece_bytes;
    if (!options->repeat_bytes)
        options->repeat_bytes = repeat_bytes;
    if (!options->runs)
        options->runs = options->mode == MODE_CLIFF ? 3 : 5;
    if (options->budget_s <= 0)
        options->budget_s = options->mode == MODE_CLIFF ? 0.05 : 1;
    if (!memchr(options->levels, true, sizeof options->levels))
        for (int level = 1; level <= CLZIP_MAX_LEVEL; level++)
            options->levels[level] = level == 6 || strcmp(mode, "stream") == 0;
}

static void default_engines(struct options *options)
{
    if (options->mode == MODE_SMALL) {
        options->engines[options->engine_count++] = "auto";
        return;
    }
    options->engines[options->engine_count++] = "cpu";
    for (size_t i = 0; clzip_device(i); i++) {
        if (strcmp(clzip_device(i)->kind, "GPU") == 0) {
            options->engines[options->engine_count++] = "gpu";
            return;
        }
    }
    warnx("no GPU found; '--engines cpu,N' adds another OpenCL device");
}

static size_t core_count(void)
{
    cpu_set_t cores;

    if (sched_getaffinity(0, sizeof cores, &cores))
        err(1, "sched_getaffinity");
    return (size_t)CPU_COUNT(&cores);
}

struct options parse_options(int argc, char **argv)
{
    static const struct option names[] = {
        {"mode", required_argument, NULL, 'm'},    {"levels", required_argument, NULL, 'l'},
        {"engines", required_argument, NULL, 'e'}, {"peers", required_argument, NULL, 'P'},
        {"threads", required_argument, NULL, 'p'}, {"runs", required_argument, NULL, 'n'},
        {"repeat", required_argument, NULL, 'r'},  {"seconds", required_argument, NULL, 's'},
        {"piece", required_argument, NULL, 'S'},   {"batch-size", required_argument, NULL, 'b'},
        {"verify", no_argument, NULL, 'V'},        {"tsv", required_argument, NULL, 't'},
        {"help", no_argument, NULL, 'h'},          {0},
    };
    struct options options = {.threads = core_count(), .peer_count = peer_count};
    const char *mode = "stream";
    bool engines_named = false;
    char *end;

    for (size_t i = 0; i < peer_count; i++)
        options.peers[i] = &peers[i];
    for (int key; (key = getopt_long(argc, argv, "m:l:e:P:p:n:r:s:b:t:h", names, NULL)) != -1;) {
        switch (key) {
        case 'm':
            mode = optarg;
            break;
        case 'l':
            parse_levels(&options, optarg);
            break;
        case 'e':
            parse_engines(&options, optarg);
            engines_named = true;
            break;
        case 'P':
            parse_peers(&options, optarg);
            break;
        case 'p':
            options.threads = parse_size("--threads", optarg, 1, CLZIP_MAX_THREADS);
            break;
        case 'n':
            options.runs = parse_size("--runs", optarg, 1, 1000);
            break;
        case 'r':
            options.repeat_bytes = parse_size("--repeat", optarg, 1, SIZE_MAX / 4);
            break;
        case 's':
            options.budget_s = strtod(optarg, &end);
            if (*end || !(options.budget_s > 0))
                errx(2, "--seconds: '%s' is not a positive number", optarg);
            break;
        case 'b':
            parse_batch_sizes(&options, optarg);
            break;
        case 'S':
            options.piece_bytes = parse_size("--piece", optarg, 1, MAX_PIECE_BYTES);
            break;
        case 'V':
            options.verify = true;
            break;
        case 't':
            options.tsv_path = optarg;
            break;
        case 'h':
            fputs(usage, stdout);
            exit(0);
        default:
            errx(2, "try --help");
        }
    }
    options.files = argv + optind;
    options.file_count = (size_t)(argc - optind);
    if (!options.file_count)
        errx(2, "name at least one file; try --help");
    apply_mode(&options, mode);
    if (!engines_named)
        default_engines(&options);
    if (!options.batch_count)
        options.batch_count = 1;
    return options;
}

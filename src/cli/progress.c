/*
 * On a terminal one line is redrawn in place. Under --progress with standard error redirected, a
 * whole line is written each second instead, which suits a log.
 */
#include "cli/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "cli/message.h"

#define FIRST_SECONDS 1.0
#define TERMINAL_PERIOD_SECONDS 0.2
#define LOG_PERIOD_SECONDS 1.0

enum { LINE_BYTES = 160 };

static struct {
    bool enabled;
    bool forced;
    bool on_terminal;
    bool compressing;
    bool on_device;
    double start;
    double next_draw;
    uint64_t expected_bytes;
    uint64_t in_bytes; /* of finished files, as is the next */
    uint64_t out_bytes;
} state;

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void put_bytes(FILE *line, double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    size_t unit = 0;

    for (; bytes >= 1000 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1000;
    fprintf(line, "%.*f %s", unit > 0, bytes, units[unit]);
}

static void describe(FILE *line, uint64_t in_bytes, uint64_t out_bytes)
{
    double plain = (double)(state.compressing ? in_bytes : out_bytes);
    double packed = (double)(state.compressing ? out_bytes : in_bytes);
    double seconds = now() - state.start;

    put_bytes(line, (double)in_bytes);
    if (state.expected_bytes > in_bytes) {
        fputs(" of ", line);
        put_bytes(line, (double)state.expected_bytes);
    }
    fprintf(line, ", %.1f%% saved, ", plain > 0 ? 100 * (1 - packed / plain) : 0);
    put_bytes(line, seconds > 0 ? (double)in_bytes / seconds : 0);
    fputs("/s, ", line);
    if (state.expected_bytes > in_bytes && in_bytes > 0) {
        double left = seconds * (double)(state.expected_bytes - in_bytes) / (double)in_bytes;
        unsigned long whole = left < 1e9 ? (unsigned long)left + 1 : 1000000000;
        fprintf(line, "%lu:%02lu left, ", whole / 60, whole % 60);
    }
    fputs(state.on_device ? "OpenCL" : "CPU", line);
}

static void draw(uint64_t in_bytes, uint64_t out_bytes, bool transient)
{
    char text[LINE_BYTES] = "";
    struct winsize window;
    FILE *line = fmemopen(text, sizeof text - 1, "w");

    if (!line)
        return;
    describe(line, in_bytes, out_bytes);
    fclose(line);
    if (!transient) {
        message_plain("%s", text);
        return;
    }
    /* A line that wraps cannot be redrawn. */
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 &&
        window.ws_col < sizeof text)
        text[window.ws_col - 1] = '\0';
    message_show_transient(text);
}

static bool in_background(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void update(uint64_t in_bytes, uint64_t out_bytes)
{
    if (!state.enabled || now() < state.next_draw)
        return;
    state.next_draw = now() + (state.on_terminal ? TERMINAL_PERIOD_SECONDS : LOG_PERIOD_SECONDS);
    if (state.forced || !in_background())
        draw(in_bytes, out_bytes, state.on_terminal);
}

static int on_progress(void *user, uint64_t in_bytes, uint64_t out_bytes, int on_device)
{
    (void)user;
    state.on_device = on_device;
    update(state.in_bytes + in_bytes, state.out_bytes + out_bytes);
    return 0;
}

/* Text that goes to a terminal, or down a pipe to a pager or grep, would mix with the line. */
static bool shows_text(const struct session *session)
{
    return session->options->action == ACTION_DECOMPRESS &&
           (!options_in_place(session->options) || options_has_stdin(session->options)) &&
           (S_ISFIFO(session->sink.info.st_mode) || isatty(session->sink.fd));
}

void progress_start(const struct session *session)
{
    const struct options *options = session->options;

    state.forced = options->progress;
    state.on_terminal = isatty(STDERR_FILENO);
    state.enabled = state.forced || (state.on_terminal && !options->quiet && !shows_text(session));
    state.compressing = options->action == ACTION_COMPRESS;
    state.start = now();
    state.next_draw = state.start + (state.forced ? 0 : FIRST_SECONDS);
    if (state.enabled)
        clzip_set_progress(session->ctx, on_progress, NULL);
}

void progress_expect(uint64_t in_bytes)
{
    state.expected_bytes = state.in_bytes + in_bytes;
}

void progress_add(uint64_t in_bytes, uint64_t out_bytes)
{
    state.in_bytes += in_bytes;
    state.out_bytes += out_bytes;
    update(state.in_bytes, state.out_bytes);
}

void progress_set_engine(bool on_device)
{
    state.on_device = on_device;
}

struct progress_totals progress_finish(void)
{
    message_wipe_transient();
    state.expected_bytes = 0;
    if (state.forced)
        draw(state.in_bytes, state.out_bytes, false);
    return (struct progress_totals){state.in_bytes, state.out_bytes, now() - state.start};
}

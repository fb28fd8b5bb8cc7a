/*
 * A message is built whole in memory and written with one call, so that neither threads nor other
 * processes cut into it.
 */
#include "cli/message.h"

#include <locale.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

/* Written before threads start. */
static const char *program_name = "clzip";
static bool be_quiet;

static atomic_bool saw_error;
static atomic_bool saw_warning;
static atomic_bool transient_shown;
static _Thread_local char **captured;

static pthread_once_t locale_once = PTHREAD_ONCE_INIT;
static locale_t user_locale;

void message_configure(const char *program, bool quiet)
{
    program_name = program;
    be_quiet = quiet;
}

/* Loading a locale is slow beside compressing a small file, so it waits until it is needed. */
static void load_locale(void)
{
    user_locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
}

static bool is_harmless(wchar_t c)
{
    bool reorders_text = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return c == L'\t' || (iswprint((wint_t)c) && !reorders_text);
}

static void put_escaped(FILE *stream, const char *text)
{
    pthread_once(&locale_once, load_locale);
    locale_t previous = uselocale(user_locale);
    for (size_t left = strlen(text); left > 0;) {
        mbstate_t state = {0};
        wchar_t c = 0;
        size_t size = mbrtowc(&c, text, left, &state);
        if (size <= left && is_harmless(c)) {
            fwrite(text, 1, size, stream);
        } else {
            fprintf(stream, "\\%03o", (unsigned char)*text);
            size = 1;
        }
        text += size;
        left -= size;
    }
    uselocale(previous);
}

static void put_text_for(int fd, FILE *stream, const char *text)
{
    if (isatty(fd))
        put_escaped(stream, text);
    else
        fputs(text, stream);
}

void message_put_text(FILE *stream, const char *text)
{
    put_text_for(fileno(stream), stream, text);
}

void message_wipe_transient(void)
{
    if (atomic_exchange(&transient_shown, false))
        dprintf(STDERR_FILENO, "\r\033[K");
}

static void print(const char *text)
{
    flockfile(stderr);
    message_wipe_transient();
    fputs(text, stderr);
    funlockfile(stderr);
}

static void deliver(const char *line)
{
    char *joined = NULL;
    if (captured && asprintf(&joined, "%s%s", *captured ? *captured : "", line) >= 0) {
        free(*captured);
        *captured = joined;
    } else {
        print(line);
    }
}

__attribute__((format(printf, 3, 0))) static void say(bool named, const char *ending,
                                                      const char *format, va_list arguments)
{
    char *text = NULL;
    char *line = NULL;
    size_t size = 0;

    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    FILE *stream = text ? open_memstream(&line, &size) : NULL;
    if (stream) {
        if (named)
            fprintf(stream, "%s: ", program_name);
        put_text_for(STDERR_FILENO, stream, text);
        fputs(ending, stream);
        fclose(stream);
    }
    if (line)
        deliver(line);
    else
        fprintf(stderr, "%s: out of memory\n", program_name);
    free(line);
    free(text);
}

#define SAY(named, ending, format)                                                                 \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        say(named, ending, format, arguments);                                                     \
        va_end(arguments);                                                                         \
    } while (0)

void message_error(const char *format, ...)
{
    saw_error = true;
    SAY(true, "\n", format);
}

void message_errno(const char *name, int error)
{
    char buffer[128];
    message_error("%s: %s", name, strerror_r(error, buffer, sizeof buffer));
}

void message_warning(const char *format, ...)
{
    saw_warning = true;
    if (!be_quiet)
        SAY(true, "\n", format);
}

void message_refusal(const char *format, ...)
{
    saw_warning = true;
    SAY(true, "\n", format);
}

void message_notice(const char *format, ...)
{
    if (!be_quiet)
        SAY(true, "\n", format);
}

void message_plain(const char *format, ...)
{
    SAY(false, "\n", format);
}

bool message_ask(const char *format, ...)
{
    SAY(true, " (y or n)? ", format);
    int first = getchar();
    for (int c = first; c != '\n' && c != EOF;)
        c = getchar();
    return first == 'y' || first == 'Y';
}

enum exit_status message_exit_status(void)
{
    if (saw_error)
        return STATUS_ERROR;
    return saw_warning ? STATUS_WARNING : STATUS_OK;
}

void message_capture(char **transcript)
{
    captured = transcript;
}

void message_replay(char **transcript)
{
    if (*transcript)
        print(*transcript);
    free(*transcript);
    *transcript = NULL;
}

void message_show_transient(const char *line)
{
    flockfile(stderr);
    fprintf(stderr, "\r%s\033[K", line);
    transient_shown = true;
    funlockfile(stderr);
}

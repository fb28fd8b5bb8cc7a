/* The spelling of --device, $CLZIP_DEVICE and clzip_set_device. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "pipeline/offload.h"

static const char *skip_spaces(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

static bool is_word(const char *text, const char *word)
{
    const size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && *skip_spaces(text + length) == '\0';
}

static bool parse_list(const char *text, uint64_t *indices)
{
    for (;;) {
        text = skip_spaces(text);
        if (!isdigit((unsigned char)*text))
            return false;
        char *end;
        const unsigned long index = strtoul(text, &end, 10);
        if (index >= CLZ_MAX_DEVICES)
            return false;
        *indices |= UINT64_C(1) << index;
        text = skip_spaces(end);
        if (*text != ',')
            return *text == '\0';
        text++;
    }
}

bool clz_device_choice_parse(const char *text, struct clz_device_choice *choice)
{
    struct clz_device_choice parsed = {CLZ_DEVICE_LIST, 0};

    text = skip_spaces(text);
    if (is_word(text, "auto"))
        parsed.kind = CLZ_DEVICE_AUTO;
    else if (is_word(text, "cpu"))
        parsed.kind = CLZ_DEVICE_CPU;
    else if (is_word(text, "gpu"))
        parsed.kind = CLZ_DEVICE_GPU;
    else if (!parse_list(text, &parsed.indices))
        return false;
    *choice = parsed;
    return true;
}

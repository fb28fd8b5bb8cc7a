#include "entries.h"

uint8_t *new_entries(size_t *size, write_entry *write)
{
    struct rng rng = {1};
    uint8_t *data = support_alloc(*size + ROOM);
    size_t written = 0;
    for (size_t index = 0; written < *size; index++)
        written += write(&rng, index, (char *)data + written);
    *size = written;
    return data;
}

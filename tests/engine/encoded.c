#include "encoded.h"

#include <string.h>

enum { GUARD_BYTES = 64, GUARD = 0xA5 };

static void require(const char *what, bool holds, const char *fault)
{
    if (!holds)
        support_fail("%s: %s", what, fault);
}

static void read_ending(struct reader *reader, enum clz_ending ending)
{
    static const unsigned markers[ENDINGS] = {[CLZ_END_SYNC] = 1, [CLZ_END_RESTART] = 2};
    while (ending == CLZ_END_ALIGNED && reader->bit % 8 && reader->bit % 2 == 0) {
        struct block filler;
        read_block(reader, &filler);
        require(reader->what, filler.type == FIXED && !filler.bytes && !filler.final,
                "a wrong filler");
    }
    const bool unaligned = ending == CLZ_END_ALIGNED && reader->bit % 8;
    for (unsigned i = 0; i < markers[ending] + unaligned; i++) {
        struct block marker;
        read_block(reader, &marker);
        require(reader->what, marker.type == STORED && !marker.final, "a wrong marker");
    }
    require(reader->what, (reader->bit + 7) / 8 == reader->in_size, "bytes after the ending");
    require(reader->what, reader->bit % 8 == 0 || !(reader->in[reader->bit / 8] >> reader->bit % 8),
            "padding that is not zero");
}

static void read_back(const char *what, const uint8_t *packed, struct clz_input input,
                      enum clz_ending ending, struct encoded *encoded)
{
    const size_t total = input.history + input.length;
    struct reader reader = {what,          packed, encoded->size, 0, support_alloc(total),
                            input.history, total};
    memcpy(reader.out, input.data - input.history, input.history);
    const bool final = ending == CLZ_END_FINAL;
    encoded->block_count = 0;
    while (reader.out_size < total || (final && !encoded->block_count)) {
        require(what, encoded->block_count < MOST_BLOCKS, "too many blocks");
        struct block *block = &encoded->blocks[encoded->block_count++];
        read_block(&reader, block);
        require(what, block->bytes || !input.length, "an empty block before the ending");
        require(what, block->final == (final && reader.out_size == total), "a wrong final mark");
    }
    encoded->ending = ending;
    read_ending(&reader, ending);
    encoded->faithful = !memcmp(reader.out + input.history, input.data, input.length);
    free(reader.out);
}

const struct encoded *encode_checked(const char *what, int level, struct clz_input input,
                                     const struct clz_parse *parse, enum clz_ending ending)
{
    static struct encoded encoded;
    const size_t bound = clz_encode_bound(input.length, ending), room = bound + CLZ_ENCODE_SLACK;
    uint8_t *buffer = support_alloc(room + 2 * GUARD_BYTES), *out = buffer + GUARD_BYTES;
    memset(buffer, GUARD, room + 2 * GUARD_BYTES);
    void *scratch = support_alloc(clz_encode_scratch_bytes(level));
    const enum clz_outcome outcome =
        clz_encode(level, input, parse, ending, scratch, out, &encoded.size);
    free(scratch);
    const bool accepted = outcome != CLZ_REFUSED;
    if (outcome == CLZ_TO_STORE) {
        memset(out, GUARD, room);
        encoded.size = clz_store(input, ending, out);
        require(what, encoded.size == bound || !input.length, "stored in other than the bound");
        for (size_t i = encoded.size; i < room; i++)
            require(what, out[i] == GUARD, "a write past the stored blocks");
    }
    for (size_t i = 0; i < GUARD_BYTES; i++)
        require(what, buffer[i] == GUARD && out[room + i] == GUARD, "a write outside the room");
    if (accepted) {
        require(what, encoded.size <= bound, "more bytes than the bound");
        read_back(what, out, input, ending, &encoded);
    }
    free(buffer);
    return accepted ? &encoded : NULL;
}

const struct encoded *encode_crafted(int level, const struct craft *craft)
{
    const struct encoded *encoded =
        encode_checked("a crafted parse", level, craft->input, &craft->parse, CLZ_END_FINAL);
    assert_true(encoded && encoded->faithful);
    return encoded;
}

/*
 * libdeflate takes neither a dictionary nor an unfinished stream. So the history goes before the
 * chunk as a stored block, and an empty final block after it.
 */
#include "pipeline/verify.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

struct clz_verifier {
    struct libdeflate_decompressor *decompressor;
    uint8_t stream[CLZ_WINDOW + CLZ_CHUNK_BYTES + 64];
    uint8_t plain[CLZ_WINDOW + CLZ_CHUNK_BYTES];
};

struct clz_verifier *clz_verifier_new(void)
{
    struct clz_verifier *verifier = malloc(sizeof *verifier);
    if (!verifier)
        return NULL;
    verifier->decompressor = libdeflate_alloc_decompressor();
    if (!verifier->decompressor) {
        free(verifier);
        return NULL;
    }
    return verifier;
}

void clz_verifier_free(struct clz_verifier *verifier)
{
    if (verifier)
        libdeflate_free_decompressor(verifier->decompressor);
    free(verifier);
}

bool clz_verify(struct clz_verifier *verifier, struct clz_input input, enum clz_ending ending,
                const uint8_t *packed, size_t packed_bytes)
{
    static const uint8_t final_block[] = {3, 0};
    const uint8_t low = input.history & 0xff;
    const uint8_t high = input.history >> 8 & 0xff;
    const uint8_t stored_header[] = {0, low, high, (uint8_t)~low, (uint8_t)~high};
    if (packed_bytes > clz_encode_bound(input.length, ending))
        return false;

    uint8_t *end = mempcpy(verifier->stream, stored_header, sizeof stored_header);
    end = mempcpy(end, input.data - input.history, input.history);
    end = mempcpy(end, packed, packed_bytes);
    if (ending != CLZ_END_FINAL)
        end = mempcpy(end, final_block, sizeof final_block);

    const size_t stream_bytes = (size_t)(end - verifier->stream);
    size_t used = 0;
    return libdeflate_deflate_decompress_ex(verifier->decompressor, verifier->stream, stream_bytes,
                                            verifier->plain, input.history + input.length, &used,
                                            NULL) == LIBDEFLATE_SUCCESS &&
           used == stream_bytes &&
           memcmp(verifier->plain + input.history, input.data, input.length) == 0;
}

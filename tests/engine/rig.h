/* A slot on the test device, and a batch to compare it with the C engine on, token for token. */
#ifndef CLZIP_TESTS_RIG_H
#define CLZIP_TESTS_RIG_H

#include <stdbool.h>

#include "disorder.h"
#include "lz77/parse.h"
#include "support.h"

/* Builds the kernels for so many KiB of local memory, or with 0 as the library would for the
 * device. Returns false if the device has less, or keeps that order unforced. */
bool rig_open(size_t local_kib, enum item_order order);
void rig_close(void);

bool rig_is_gpu(void);

/* A slot whose buffers will be no larger than the next batch needs. */
void rig_renew_slot(void);

void rig_clear(void);

/* Adds a chunk and its history to the batch, `gap` bytes of noise after the chunk before. */
void rig_add(const char *name, struct clz_input input, size_t gap);

/* Adds data in chunks that each have as their history all that is in reach before them. */
void rig_add_stream(const char *name, const uint8_t *data, size_t size, size_t chunk_bytes);

/* How both engines will search a chunk, for a case to check that it meets its target. */
struct clz_tactics rig_tactics(int level, struct clz_input input);

/* What the batch takes of a slot's capacity. */
size_t rig_weight(void);

/* Runs the batch on both engines, and fails the test unless they agree. Keeps the batch. */
void rig_compare(int level);

#endif

/*
 * Frames entries as their deflate data comes out of the pipeline. It never goes back to patch a
 * header, so a file and a pipe get the same bytes.
 *
 * An entry's data is held until the entry ends. Its header can then have the sizes, and what did
 * not shrink can be stored. Data that outgrows the hold is passed on, and a descriptor follows it.
 *
 * Only the pipeline's writer calls this between open and finish. A failure to write sets errno.
 */
#ifndef CLZ_ZIP_OUTPUT_H
#define CLZ_ZIP_OUTPUT_H

#include "pipeline/pipeline.h"
#include "zip/records.h"

struct clz_zip_output;

/* NULL if memory ran out. */
struct clz_zip_output *clz_zip_output_new(int fd);
void clz_zip_output_free(struct clz_zip_output *output);

/* Takes the next part of an entry's deflate data. */
clzip_status clz_zip_output_data(struct clz_zip_output *output, struct clz_zip_record *record,
                                 struct iovec *vectors, size_t count);

/* Completes an entry, or leaves it out if it failed. */
clzip_status clz_zip_output_end(struct clz_zip_output *output, struct clz_zip_record *record,
                                const struct clz_member_result *result);

/* Writes the central directory, and gives the archive's size and how much of that is records. */
clzip_status clz_zip_output_finish(struct clz_zip_output *output, uint64_t *archive_bytes,
                                   uint64_t *framing_bytes);

#endif

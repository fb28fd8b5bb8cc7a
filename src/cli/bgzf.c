/* An index is an output like any other: exclusive, complete or absent, and synced. */
#include "cli/bgzf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/alloc.h"
#include "cli/message.h"
#include "cli/output.h"

static char *index_path(const char *path)
{
    return alloc_printf("%s.gzi", path);
}

bool bgzf_claim_index(const struct options *options, const char *path, bool *replace)
{
    char *name = index_path(path);
    bool claimed = output_claim(options, name, true, replace);

    free(name);
    return claimed;
}

bool bgzf_write_index(const clzip_context *ctx, const char *path, bool replace,
                      const struct stat *source, struct sync_plan *plan)
{
    char *name = index_path(path);
    const void *data = NULL;
    size_t size = 0;
    struct output output;
    bool written = false;
    clzip_status status = clzip_bgzf_index(ctx, &data, &size);

    if (status != CLZIP_OK) {
        message_error("%s: %s", name, clzip_status_string(status));
    } else if (output_create(&output, name, source != NULL)) {
        if (output_write(output.fd, name, data, size)) {
            if (source)
                output_set_attributes(&output, name, source);
            written = output_publish(&output, name, replace, plan);
        } else {
            output_discard(&output);
        }
    }
    free(name);
    return written;
}

void bgzf_remove_index(const char *path)
{
    char *name = index_path(path);

    unlink(name);
    free(name);
}

int bgzf_open_index(const char *path)
{
    char *name = index_path(path);
    int fd = open(name, O_RDONLY | O_NOCTTY | O_CLOEXEC);

    if (fd < 0)
        message_error("%s: %s; --offset and --size need the index that --index writes", name,
                      strerror(errno));
    free(name);
    return fd;
}

/*
 * An entry is one file: the binary, the whole key, and a CRC-32 of both. The key's hash only names
 * the file, so a collision is a miss. Runtimes trust a binary, and some crash on a damaged one, so
 * an entry counts only if it is whole and nobody else could have written it.
 *
 * A writer renames a finished file into place. That needs no lock, and no fsync either, since an
 * entry that a power cut tears fails its checksum.
 */
#include "opencl/cache.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MAX_ENTRY_BYTES = 256 << 20 };

/* The XDG specification has relative paths ignored. */
static const char *absolute_path_from(const char *variable)
{
    const char *path = secure_getenv(variable);
    return path && path[0] == '/' ? path : NULL;
}

static bool entry_path(const char *key, char path[PATH_MAX])
{
    const char *cache = absolute_path_from("XDG_CACHE_HOME");
    const char *base = cache ? cache : absolute_path_from("HOME");
    const size_t key_bytes = strlen(key);
    return base && snprintf(path, PATH_MAX, "%s%s/clzip/%08x%08x.bin", base, cache ? "" : "/.cache",
                            libdeflate_crc32(0, key, key_bytes),
                            libdeflate_adler32(1, key, key_bytes)) < PATH_MAX;
}

static uint8_t *read_own_file(int fd, size_t *size)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)) || status.st_size == 0 ||
        status.st_size > MAX_ENTRY_BYTES)
        return NULL;
    *size = (size_t)status.st_size;
    uint8_t *entry = malloc(*size);
    if (entry && read(fd, entry, *size) == status.st_size)
        return entry;
    free(entry);
    return NULL;
}

uint8_t *clz_cache_load(const char *key, size_t *size)
{
    char path[PATH_MAX];
    /* Without O_NONBLOCK, a FIFO in the entry's place would stop us for good. */
    const int fd = entry_path(key, path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd < 0)
        return NULL;
    size_t entry_bytes = 0;
    uint8_t *entry = read_own_file(fd, &entry_bytes);
    close(fd);

    /* The NUL before the key keeps it from matching the end of a longer one. */
    const size_t key_bytes = strlen(key);
    uint32_t crc;
    if (entry && entry_bytes > 1 + key_bytes + sizeof crc) {
        *size = entry_bytes - sizeof crc - key_bytes - 1;
        memcpy(&crc, entry + entry_bytes - sizeof crc, sizeof crc);
        if (crc == libdeflate_crc32(0, entry, entry_bytes - sizeof crc) && entry[*size] == 0 &&
            memcmp(entry + *size + 1, key, key_bytes) == 0)
            return entry;
    }
    free(entry);
    return NULL;
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

void clz_cache_store(const char *key, const uint8_t *binary, size_t size)
{
    char path[PATH_MAX];
    char draft[PATH_MAX + sizeof ".XXXXXX"];
    if (!entry_path(key, path))
        return;
    make_parents(path);
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    const int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return;

    uint32_t crc = 0;
    const struct iovec parts[] = {
        {(void *)binary, size}, {"", 1}, {(void *)key, strlen(key)}, {&crc, sizeof crc}};
    size_t entry_bytes = sizeof crc;
    for (size_t i = 0; i < 3; i++) {
        crc = libdeflate_crc32(crc, parts[i].iov_base, parts[i].iov_len);
        entry_bytes += parts[i].iov_len;
    }
    const bool written = writev(fd, parts, 4) == (ssize_t)entry_bytes;
    if (close(fd) != 0 || !written || rename(draft, path) != 0)
        unlink(draft);
}

/*
 * Feeds the sorted entries to the library. They are cut into groups of neighbours. Each thread
 * reads a group's small files into its own buffer, waits for the group's turn, and hands them over.
 * A large file is opened only at its turn: the library's workers read it in parallel.
 */
#include "cli/zip/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/alloc.h"
#include "cli/message.h"
#include "cli/parallel.h"
#include "cli/zip/listing.h"

enum {
    /* These threads mostly wait for the disk, so their number does not follow the cores. */
    MAX_READERS = 8,
    GROUP_ENTRIES = 128,
    GROUP_BYTES = 1 << 20,
    READ_AHEAD_BYTES = 8 << 20,
};

/* What became of one entry before its turn. */
struct loaded {
    enum { LOADED, DEFERRED, FAILED } state;
    int error; /* FAILED: errno, or 0 if the file is no longer a regular one */
    bool changed;
    const uint8_t *data;
    size_t size;
};

struct feed {
    const struct archive_request *request;
    const struct listed *entries;
    size_t *group_starts; /* and the end of the last group */
    uint8_t *buffers;     /* GROUP_BYTES for each reader */

    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    size_t turn;  /* under the lock: the group that may go on */
    bool stopped; /* under the lock: nothing more needs reading */

    /* For the thread whose turn it is. */
    clzip_zip *zip;
    clzip_status status;
    int error;
};

bool archive_entry_time(int64_t *mtime)
{
    static bool zone_is_set;
    const char *text = getenv("SOURCE_DATE_EPOCH");

    if (!text || !*text)
        return true;
    errno = 0;
    const long long latest = strtoll(text, NULL, 10);
    if (errno || text[strspn(text, "0123456789")]) {
        message_error("SOURCE_DATE_EPOCH is '%s', not a count of seconds since 1970", text);
        return false;
    }
    if (!zone_is_set && setenv("TZ", "UTC0", 1))
        alloc_fail();
    zone_is_set = true;
    if (*mtime > latest)
        *mtime = latest;
    return true;
}

/* The file may have been replaced since the walk, by a FIFO for one. errno is then 0. */
static int open_regular(const char *path, struct stat *info)
{
    const int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

    if (fd < 0)
        return -1;
    const int error = fstat(fd, info) ? errno : 0;
    if (!error && S_ISREG(info->st_mode))
        return fd;
    close(fd);
    errno = error;
    return -1;
}

static bool has_changed(int fd, const struct stat *before)
{
    struct stat now;

    return fstat(fd, &now) || now.st_size != before->st_size ||
           now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != before->st_mtim.tv_nsec;
}

/* Reads to the end, not to the listed size, which is wrong for files such as those of /proc. */
static struct loaded load_file(const char *path, uint8_t *buffer, size_t room)
{
    struct loaded loaded = {.state = DEFERRED, .data = buffer};
    struct stat info;
    const int fd = open_regular(path, &info);

    if (fd < 0)
        return (struct loaded){.state = FAILED, .error = errno};
    if ((uint64_t)info.st_size >= room)
        posix_fadvise(fd, 0, READ_AHEAD_BYTES, POSIX_FADV_WILLNEED);
    while ((uint64_t)info.st_size < room && loaded.size < room && loaded.state == DEFERRED) {
        const ssize_t got = read(fd, buffer + loaded.size, room - loaded.size);
        if (got > 0)
            loaded.size += (size_t)got;
        else if (got == 0)
            loaded.state = LOADED;
        else if (errno != EINTR)
            loaded = (struct loaded){.state = FAILED, .error = errno};
    }
    loaded.changed = loaded.state == LOADED && has_changed(fd, &info);
    close(fd);
    return loaded;
}

/* A link's target is read at its turn, where there is sure to be room. */
static struct loaded load(const struct listed *entry, uint8_t *buffer, size_t room)
{
    if (S_ISDIR(entry->mode))
        return (struct loaded){.state = LOADED};
    if (S_ISLNK(entry->mode) || is_standard_input(entry))
        return (struct loaded){.state = DEFERRED};
    return load_file(entry->path, buffer, room);
}

static clzip_status add_link(clzip_zip *zip, const clzip_zip_entry *header, const char *path)
{
    char target[PATH_MAX];
    const ssize_t size = readlink(path, target, sizeof target);

    return size < 0 ? CLZIP_ERROR_READ : clzip_zip_add_buffer(zip, header, target, (size_t)size);
}

static clzip_status add_large_file(clzip_zip *zip, const clzip_zip_entry *header, const char *path,
                                   bool *changed)
{
    struct stat info;
    const int fd = open_regular(path, &info);

    if (fd < 0)
        return CLZIP_ERROR_READ;
    const clzip_status status = clzip_zip_add_fd(zip, header, fd);
    const int error = errno;
    *changed = has_changed(fd, &info);
    close(fd);
    errno = error;
    return status;
}

static clzip_status add(clzip_zip *zip, const struct listed *entry, struct loaded *loaded)
{
    const clzip_zip_entry header = {entry->name, entry->mode, entry->mtime};

    if (loaded->state == FAILED) {
        errno = loaded->error;
        return CLZIP_ERROR_READ;
    }
    if (loaded->state == LOADED)
        return clzip_zip_add_buffer(zip, &header, loaded->data, loaded->size);
    if (S_ISLNK(entry->mode))
        return add_link(zip, &header, entry->path);
    if (is_standard_input(entry))
        return clzip_zip_add_fd(zip, &header, STDIN_FILENO);
    return add_large_file(zip, &header, entry->path, &loaded->changed);
}

static void add_and_report(struct feed *feed, const struct listed *entry, struct loaded *loaded)
{
    const clzip_status status = add(feed->zip, entry, loaded);
    const int error = errno;
    const char *path = is_standard_input(entry) ? "stdin" : entry->path;

    if (status == CLZIP_OK) {
        if (feed->request->verbose)
            message_plain("%s", entry->name);
        if (loaded->changed)
            message_warning("%s: file changed while it was read", path);
    } else if (status == CLZIP_ERROR_READ && error) {
        message_errno(path, error);
    } else if (status == CLZIP_ERROR_READ) {
        message_error("%s: no longer a regular file", path);
    } else if (status == CLZIP_ERROR_INPUT_CHANGED || status == CLZIP_ERROR_ARGUMENT) {
        message_error("%s: %s", path, clzip_get_text(feed->request->ctx, CLZIP_TEXT_ERROR));
    } else {
        feed->status = status;
        feed->error = error;
    }
}

static void feed_group(void *user, size_t group, unsigned worker)
{
    struct feed *feed = user;
    const struct listed *entries = feed->entries + feed->group_starts[group];
    uint8_t *buffer = feed->buffers + (size_t)worker * GROUP_BYTES;
    struct loaded loaded[GROUP_ENTRIES];

    pthread_mutex_lock(&feed->lock);
    const size_t count =
        feed->stopped ? 0 : feed->group_starts[group + 1] - feed->group_starts[group];
    pthread_mutex_unlock(&feed->lock);
    for (size_t i = 0, used = 0; i < count; i++) {
        loaded[i] = load(&entries[i], buffer + used, GROUP_BYTES - used);
        used += loaded[i].state == LOADED ? loaded[i].size : 0;
    }

    pthread_mutex_lock(&feed->lock);
    while (feed->turn != group)
        pthread_cond_wait(&feed->turn_passed, &feed->lock);
    pthread_mutex_unlock(&feed->lock);
    for (size_t i = 0; i < count && !feed->status; i++)
        add_and_report(feed, &entries[i], &loaded[i]);

    pthread_mutex_lock(&feed->lock);
    feed->stopped = feed->status != CLZIP_OK;
    feed->turn++;
    pthread_cond_broadcast(&feed->turn_passed);
    pthread_mutex_unlock(&feed->lock);
}

/* Returns the number of groups. A large file is alone in its own. */
static size_t cut_into_groups(const struct listing *listing, size_t *starts)
{
    size_t groups = 0;
    uint64_t bytes = 0;

    for (size_t i = 0; i < listing->count; i++) {
        bytes += listing->entries[i].size;
        if (!i || bytes >= GROUP_BYTES || i - starts[groups - 1] == GROUP_ENTRIES) {
            starts[groups++] = i;
            bytes = listing->entries[i].size;
        }
    }
    starts[groups] = listing->count;
    return groups;
}

static clzip_status write_listing(const struct archive_request *request,
                                  const struct listing *listing, unsigned readers)
{
    struct feed feed = {.request = request,
                        .entries = listing->entries,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .turn_passed = PTHREAD_COND_INITIALIZER};

    feed.status = clzip_zip_new(request->ctx, request->out_fd, &feed.zip);
    if (feed.status)
        return feed.status;
    feed.group_starts = alloc_array(NULL, listing->count + 1, sizeof *feed.group_starts);
    feed.buffers = alloc_array(NULL, readers, GROUP_BYTES);
    parallel_for(cut_into_groups(listing, feed.group_starts), readers, feed_group, &feed);
    free(feed.buffers);
    free(feed.group_starts);
    if (!feed.status) {
        feed.status = clzip_zip_finish(feed.zip);
        feed.error = errno;
    }
    clzip_zip_free(feed.zip);
    errno = feed.error;
    return feed.status;
}

clzip_status archive_write(const struct archive_request *request)
{
    struct listing listing;
    int64_t latest = INT64_MAX;
    uint64_t threads = 0;
    uint64_t total_bytes = 0;
    clzip_status status = CLZIP_ERROR_ARGUMENT;

    if (!archive_entry_time(&latest))
        return status;
    clzip_get_option(request->ctx, CLZIP_OPTION_THREADS, &threads);
    const unsigned readers = threads && threads < MAX_READERS ? (unsigned)threads : MAX_READERS;
    if (listing_make(&listing, request, readers)) {
        bool total_is_known = true;
        for (struct listed *each = listing.entries; each < listing.entries + listing.count;
             each++) {
            each->mtime = each->mtime < latest ? each->mtime : latest;
            total_bytes += each->size;
            total_is_known &= each->size || !is_standard_input(each);
        }
        clzip_set_option(request->ctx, CLZIP_OPTION_EXPECTED_BYTES,
                         total_is_known ? total_bytes : 0);
        status = write_listing(request, &listing, readers);
    }
    const int error = errno;
    listing_free(&listing);
    errno = error;
    return status;
}

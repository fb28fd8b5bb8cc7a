/*
 * The walk goes one depth at a time: all directories of a depth are read at once, each into a list
 * of its own, and the lists are then joined. So it needs no lock, and no descriptor stays open.
 */
#include "cli/zip/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/alloc.h"
#include "cli/message.h"
#include "cli/parallel.h"
#include "cli/zip/names.h"

/* Constant during the walk. */
struct filter {
    const struct archive_request *request;
    struct stat output;
    struct stat replaced; /* the file that the archive will take the place of */
    char *replaced_path;  /* resolved; NULL if there is no such file */
};

/* Filled by the one thread that reads the directory. */
struct directory {
    const struct listed *self;
    struct listing children;
    char *transcript;
};

struct depth {
    const struct filter *filter;
    struct directory *directories;
};

static void append(struct listing *listing, const struct listed *entry)
{
    if (listing->count == listing->capacity) {
        listing->capacity = 2 * listing->capacity + 8;
        listing->entries = alloc_array(listing->entries, listing->capacity, sizeof *entry);
    }
    listing->entries[listing->count++] = *entry;
}

static void discard(const struct listed *entry)
{
    free(entry->path);
    free(entry->name);
}

void listing_free(struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++)
        discard(&listing->entries[i]);
    free(listing->entries);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Another hard link to the replaced file lives on, and is an input like any other. */
static bool is_replaced(const struct filter *filter, const char *path, const struct stat *info)
{
    if (!filter->replaced_path || !same_file(info, &filter->replaced))
        return false;
    char *resolved = realpath(path, NULL);
    const bool same = !resolved || strcmp(resolved, filter->replaced_path) == 0;
    free(resolved);
    return same;
}

static bool is_excluded(const struct filter *filter, const struct listed *entry)
{
    for (size_t i = 0; i < filter->request->exclude_count; i++)
        if (name_matches(filter->request->excludes[i], entry->name))
            return true;
    return false;
}

/* Takes over the entry's strings. `info` is NULL if the file could not be examined. */
static void consider(struct listing *listing, const struct filter *filter, struct listed entry,
                     const struct stat *info)
{
    const int error = errno;

    if (info && S_ISDIR(info->st_mode) && *entry.name) {
        char *bare = entry.name;
        entry.name = alloc_printf("%s/", bare);
        free(bare);
    }
    if (is_excluded(filter, &entry) ||
        (info && S_ISREG(info->st_mode) &&
         (same_file(info, &filter->output) || is_replaced(filter, entry.path, info)))) {
        /* left out in silence */
    } else if (!info) {
        message_errno(entry.path, error);
    } else if (!S_ISREG(info->st_mode) && !S_ISDIR(info->st_mode) && !S_ISLNK(info->st_mode)) {
        message_warning("%s is not a directory, a regular file or a link -- ignored", entry.path);
    } else {
        entry.mode = info->st_mode;
        entry.mtime = info->st_mtime;
        entry.size = S_ISDIR(info->st_mode) ? 0 : (uint64_t)info->st_size;
        entry.device = info->st_dev;
        entry.inode = info->st_ino;
        append(listing, &entry);
        return;
    }
    discard(&entry);
}

static void read_children(struct directory *directory, const struct filter *filter, DIR *stream)
{
    const struct listed *self = directory->self;
    const char *slash = self->path[strlen(self->path) - 1] == '/' ? "" : "/";
    struct stat info;

    for (const struct dirent *child; errno = 0, (child = readdir(stream));) {
        if (strcmp(child->d_name, ".") == 0 || strcmp(child->d_name, "..") == 0)
            continue;
        const struct listed entry = {.path =
                                         alloc_printf("%s%s%s", self->path, slash, child->d_name),
                                     .name = alloc_printf("%s%s", self->name, child->d_name),
                                     .argument = self->argument};
        const bool found = !fstatat(dirfd(stream), child->d_name, &info, AT_SYMLINK_NOFOLLOW);
        consider(&directory->children, filter, entry, found ? &info : NULL);
    }
    if (errno)
        message_errno(self->path, errno);
}

static void read_directory(void *user, size_t index, unsigned worker)
{
    const struct depth *depth = user;
    struct directory *directory = &depth->directories[index];
    const int fd = open(directory->self->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *stream = fd < 0 ? NULL : fdopendir(fd);
    const int error = errno;

    (void)worker;
    message_capture(&directory->transcript);
    if (stream) {
        read_children(directory, depth->filter, stream);
        closedir(stream);
    } else {
        message_errno(directory->self->path, error);
        if (fd >= 0)
            close(fd);
    }
    message_capture(NULL);
}

static void descend(struct listing *listing, const struct filter *filter, unsigned threads)
{
    for (size_t start = 0, end; start < (end = listing->count); start = end) {
        struct directory *directories = alloc_array(NULL, end - start, sizeof *directories);
        size_t count = 0;

        for (size_t i = start; i < end; i++)
            if (S_ISDIR(listing->entries[i].mode))
                directories[count++] = (struct directory){.self = &listing->entries[i]};
        parallel_for(count, threads, read_directory, &(struct depth){filter, directories});
        for (struct directory *each = directories; each < directories + count; each++) {
            message_replay(&each->transcript);
            for (size_t i = 0; i < each->children.count; i++)
                append(listing, &each->children.entries[i]);
            free(each->children.entries);
        }
        free(directories);
    }
}

/* What is not a file is listed as an ordinary one that was written now. */
static bool examine_standard_input(struct stat *info)
{
    if (fstat(STDIN_FILENO, info))
        return false;
    if (!S_ISREG(info->st_mode))
        *info = (struct stat){.st_mode = S_IFREG | 0644, .st_mtime = time(NULL)};
    return true;
}

static bool starts_like_zip(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    char magic[2];

    if (fd < 0)
        return false;
    const bool is_zip = read(fd, magic, 2) == 2 && memcmp(magic, "PK", 2) == 0;
    close(fd);
    return is_zip;
}

static bool add_argument(struct listing *listing, const struct filter *filter, size_t index)
{
    const char *path = filter->request->paths[index];
    struct stat info;

    /* A shell's * names the last run's archive. Any other file would be lost. */
    if (!lstat(path, &info) && is_replaced(filter, path, &info) && info.st_size &&
        !starts_like_zip(path)) {
        message_error("%s is both an input and the archive", path);
        return false;
    }
    const struct listed entry = {
        .path = alloc_printf("%s", path), .name = name_from_path(path), .argument = index};
    const bool found =
        is_standard_input(&entry) ? examine_standard_input(&info) : !lstat(path, &info);
    consider(listing, filter, entry, found ? &info : NULL);
    return true;
}

static int by_name(const void *left, const void *right)
{
    const struct listed *a = left;
    const struct listed *b = right;
    const int order = strcmp(a->name, b->name);

    return order ? order : (a->argument > b->argument) - (a->argument < b->argument);
}

/* Whether other entries lie in a directory of this one's name. Only those that start with that
 * name, and go on with a character before '/', sort in between. */
static bool is_taken_by_directory(const struct listed *entry, const struct listed *end)
{
    const size_t length = strlen(entry->name);
    const struct listed *next = entry + 1;

    while (next < end && strncmp(next->name, entry->name, length) == 0 &&
           (unsigned char)next->name[length] < '/')
        next++;
    return next < end && strncmp(next->name, entry->name, length) == 0 && next->name[length] == '/';
}

/* Leaves one entry of each name. Directories merge, and a file that was named twice is no loss. */
static void remove_duplicates(struct listing *listing)
{
    const struct listed *end = listing->entries + listing->count;
    size_t kept = 0;

    for (const struct listed *entry = listing->entries; entry < end; entry++) {
        const struct listed *last = kept ? &listing->entries[kept - 1] : NULL;
        const bool is_directory = S_ISDIR(entry->mode);
        if (last && strcmp(last->name, entry->name) == 0) {
            if (!is_directory && (last->device != entry->device || last->inode != entry->inode))
                message_error("%s: left out, as %s has the same name in the archive", entry->path,
                              last->path);
        } else if (!is_directory && is_taken_by_directory(entry, end)) {
            message_error("%s: left out, as a directory has the same name in the archive",
                          entry->path);
        } else if (*entry->name) {
            listing->entries[kept++] = *entry;
            continue;
        }
        discard(entry);
    }
    listing->count = kept;
}

bool listing_make(struct listing *listing, const struct archive_request *request, unsigned threads)
{
    struct filter filter = {.request = request};
    bool safe = true;

    *listing = (struct listing){0};
    if (fstat(request->out_fd, &filter.output)) {
        message_errno(request->out_path ? request->out_path : "stdout", errno);
        return false;
    }
    if (request->out_path && !lstat(request->out_path, &filter.replaced) &&
        S_ISREG(filter.replaced.st_mode))
        filter.replaced_path = realpath(request->out_path, NULL);
    for (size_t i = 0; safe && i < request->path_count; i++)
        safe = add_argument(listing, &filter, i);
    if (safe)
        descend(listing, &filter, threads);
    free(filter.replaced_path);
    if (safe && listing->count) {
        qsort(listing->entries, listing->count, sizeof *listing->entries, by_name);
        remove_duplicates(listing);
    }
    if (safe && !listing->count)
        message_error("nothing to archive");
    return safe && listing->count;
}

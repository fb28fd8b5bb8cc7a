/*
 * A directory is listed whole, and sorted, before any of its files is touched. So outputs are never
 * taken for inputs, and the order is the same on every run.
 */
#include "cli/walk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "cli/alloc.h"
#include "cli/message.h"

/* The directories that lead to this one, which a followed link could lead back into. */
struct ancestor {
    const struct ancestor *parent;
    struct stat info;
};

static void visit(struct queue *queue, char *path, bool may_be_directory,
                  const struct ancestor *parent);

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool is_loop(const struct ancestor *directory)
{
    for (const struct ancestor *above = directory->parent; above; above = above->parent)
        if (is_same_file(&above->info, &directory->info))
            return true;
    return false;
}

/* The queue is drained before a message, so that it comes in its place among those of the files. */
static void walk_directory(struct queue *queue, const char *path, const struct ancestor *self)
{
    const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
    struct dirent **entries = NULL;

    if (is_loop(self)) {
        queue_drain(queue);
        message_warning("%s leads back to a directory above it -- ignored", path);
        return;
    }
    int count = scandir(path, &entries, is_child, compare_names);
    if (count < 0) {
        int error = errno;
        queue_drain(queue);
        message_errno(path, error);
    }
    for (int i = 0; i < count; i++) {
        if (!queue->session->stopped)
            visit(queue, alloc_printf("%s%s%s", path, slash, entries[i]->d_name),
                  entries[i]->d_type != DT_REG, self);
        free(entries[i]);
    }
    free(entries);
}

/* Takes over `path`. */
static void visit(struct queue *queue, char *path, bool may_be_directory,
                  const struct ancestor *parent)
{
    int flags = options_follow_links(queue->session->options) ? 0 : AT_SYMLINK_NOFOLLOW;
    struct ancestor self = {.parent = parent};

    if (may_be_directory && fstatat(AT_FDCWD, path, &self.info, flags) == 0 &&
        S_ISDIR(self.info.st_mode)) {
        walk_directory(queue, path, &self);
        free(path);
    } else {
        queue_add(queue, (struct input){.path = path, .walked = parent != NULL});
    }
}

void walk_operand(struct queue *queue, const char *path)
{
    if (strcmp(path, "-") == 0)
        queue_add(queue, (struct input){.path = alloc_printf("stdin"), .is_stdin = true});
    else
        visit(queue, alloc_printf("%s", path), queue->session->options->recursive, NULL);
}

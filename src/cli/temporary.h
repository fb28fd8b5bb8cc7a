/* Temporary names in the file system, which are removed however the process ends, if it can act. */
#ifndef CLZIP_CLI_TEMPORARY_H
#define CLZIP_CLI_TEMPORARY_H

struct temporary;

/* Brings `path` into being, exclusively. Returns a negative number and sets errno if it cannot. */
typedef int (*temporary_maker)(const char *path, void *user);

/* Has `make` create a fresh hidden name in `directory`. Returns NULL and sets errno if it fails. */
struct temporary *temporary_new(const char *directory, temporary_maker make, void *user);

/* Treats an existing name as temporary. Returns NULL if memory ran out. */
struct temporary *temporary_adopt(const char *path);

const char *temporary_path(const struct temporary *temporary);

/* Frees the record of a name. Once this returns, temporary_remove_all has spared it for good. */
void temporary_forget(struct temporary *temporary);

/* Removes every name. From then on, any thread that adds or forgets one waits for ever. */
void temporary_remove_all(void);

#endif

/* From the names on the command line to the files that they stand for. */
#ifndef CLZIP_CLI_WALK_H
#define CLZIP_CLI_WALK_H

#include "cli/queue.h"

/* Queues standard input for "-"; under -r, all that is in a directory; or else the file itself. */
void walk_operand(struct queue *queue, const char *path);

#endif

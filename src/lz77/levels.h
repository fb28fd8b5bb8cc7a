/* The one table that says what each level does, in both engines. */
#ifndef CLZ_LEVELS_H
#define CLZ_LEVELS_H

#include "cl/types.h"

/* For level 1 to 12. */
const struct clz_level *clz_level(int level);

#endif

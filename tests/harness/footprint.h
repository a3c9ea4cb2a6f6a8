/* What the process holds, for tests of long runs. */
#pragma once

#include "harness/desktop.h"

/* Calls `step` with each index below `count`. The first quarter may fill pools and caches; over the rest the footprint
 * must stay flat, within the margins in footprint.c. Prints the figures, which `./dev test -v` shows. */
void expect_flat(uint32_t count, void (*step)(uint32_t index));

enum { CLEAN_EXIT = 42 }; /* which a crash would not give */

/* Starts the calling test, named FILE/CLAIM, again. That process calls `play`, which must end it with CLEAN_EXIT. */
void expect_clean_exit(const char *test, void (*play)(void));

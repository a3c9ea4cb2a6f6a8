/* Detects a call that passes through a function's entry point, as an inline hook would see it. */
#pragma once

#include "harness/desktop.h"

/* Evaluates `call`, and expects it not to reach the entry point of `function`. */
#define EXPECT_NO_ENTRY(function, call)                \
    (set_entry_trap((void *)(function)), (void)(call), \
     EXPECT_THAT(!clear_entry_trap(), "%s reached %s", #call, #function))

void set_entry_trap(void *function);

/* Returns whether the function was entered since set_entry_trap. */
bool clear_entry_trap(void);

/* The fault layer stands in for a harsher driver than lavapipe. It must be the last layer, next to the driver. */
#pragma once

#include "faults/board.h"
#include "layer/hook.h"
#include "util/base.h"

extern struct fault_board *board;

/* Counts a call, and says whether it is one that the test wants to fail. */
bool runs_out(void);

/* The GPU has the least that Vulkan 1.3 allows, or else the least with which Decant offers feature level 11_1. */
static inline bool is_minimal(void)
{
    return getenv("FAULT_GPU_IS_MINIMAL") != nullptr;
}

/* What a test and the fault layer share, through a mapping of the file that FAULT_BOARD names. That reaches across
 * Wine, where the test is a Windows program and the layer a Linux library. */
#pragma once

#include <stdatomic.h>

struct fault_board {
    /* The test's orders. Calls that can fail are numbered from 1. */
    atomic_uint fail_from, fail_until; /* these calls run out of memory; the second is one past the last */
    atomic_uint lose_from;             /* the first call from here on that can lose the device does; 0 for none */
    atomic_uint video_memory_is_full;
    atomic_uint most_mib;      /* that may be allocated at a time; 0 for no limit */
    atomic_int surface_result; /* the VkResult of each acquire and present */
    atomic_uint surface_is_empty;

    /* The layer's counts. */
    atomic_uint calls, faults, swap_chains_made, frames_shown;
    atomic_uint live_devices;
    char application_name[64], engine_name[64]; /* of the latest instance */
};

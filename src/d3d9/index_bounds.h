/* Finds the vertices that an indexed draw reads. The range that games declare may be too small, or far too large. */
#pragma once

#include "util/base.h"

struct index_bounds {
    uint32_t min, max;
};

/* `index_bytes` is 2 or 4. If `count` is 0, `min` is greater than `max`. */
struct index_bounds find_index_bounds(const void *indices, uint32_t index_bytes, uint32_t count);

/* Hands out ranges of large regions in constant time. It keeps the books only, so a region may be GPU memory or a
 * file. The caller does any locking. */
#pragma once

#include "util/base.h"

enum { HEAP_BINS = 256 };

struct heap_range {
    void *region;
    uint32_t offset, size;
    bool is_free;
    struct heap_range *before, *after; /* neighbours in the region */
    struct list bin;
};

struct heap {
    uint32_t filled_bins[HEAP_BINS / 32];
    struct list bins[HEAP_BINS]; /* free ranges by size: eight bins for each power of two */
    struct list spare;           /* records to use again, which keeps the C heap out of the caller's lock */
};

void heap_init(struct heap *heap);

/* Adds a region, and takes its first `size` bytes. */
struct heap_range *heap_take_new(struct heap *heap, void *region, uint32_t region_size, uint32_t size);

/* Null if no region has room. `alignment` is a power of two. */
struct heap_range *heap_take(struct heap *heap, uint32_t size, uint32_t alignment);

/* Returns the range's region if that is now empty. The heap has then forgotten it. */
void *heap_give_back(struct heap *heap, struct heap_range *range);

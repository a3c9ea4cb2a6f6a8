/* On a discrete GPU, shaders should not read their constants across the bus. So each arena page has a twin in video
 * memory, uniform bindings point there, and each submission begins by copying the parts that it binds. */
#pragma once

#include "vk/memory.h"

struct executor;

struct mirror {
    struct gpu_block view; /* what the page's slices name: the page's own block, leading here */
    struct gpu_allocation *twin;
    uint32_t shift;      /* from an offset in the page's block to one in the twin's */
    uint32_t start, end; /* the worker's: what the open submission binds; `end` is 0 for nothing */
};

/* Null if the GPU needs none, or has no room for one. */
struct mirror *mirror_create(struct gpu_device *device, const struct gpu_allocation *page);
void mirror_free(struct gpu_device *device, struct mirror *mirror);

void mirror_enlist(struct executor *ex, struct mirror *mirror);

/* Takes a slice whose block has a mirror. */
static inline struct gpu_slice mirror_slice(struct executor *ex, struct gpu_slice slice)
{
    struct mirror *mirror = slice.block->mirror;
    if (!mirror->end)
        mirror_enlist(ex, mirror);
    mirror->start = MIN(mirror->start, slice.offset);
    mirror->end = MAX(mirror->end, slice.offset + slice.size);
    return (struct gpu_slice){ mirror->twin->block, slice.offset + mirror->shift, slice.size };
}

/* Called before each submission. */
void mirrors_update(struct executor *ex);

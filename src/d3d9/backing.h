/* The CPU's copy of a resource.
 *
 * A 32-bit game may have no address space for copies of all its managed resources, so there they live in pagefile
 * sections. Games use pointers after Unlock, so a section's view is unmapped only while address space is scarce.
 */
#pragma once

#include "util/heap.h"

/* Under pressure, copies are unmapped in this order. */
enum backing_kind {
    BACKING_TEXTURE,
    BACKING_SMALL_TEXTURE, /* backing_init chooses it by size */
    BACKING_BUFFER,
    BACKING_FIXED, /* never unmapped */
};

/* All zeros is none. */
struct backing {
    char *data; /* aligned to 16 bytes; null while a pageable one is not mapped */
    uint32_t size;
    void *allocation;         /* from the C heap, or else the mapped view */
    struct heap_range *range; /* in a section, if pageable */
    enum backing_kind kind;
    uint32_t pins;
    uint32_t unmap_frame; /* when `pins` last reached zero */
    bool is_zeroed;
    struct list recent;
};

/* Zeroed, and followed by at least 1 KiB of slack for games that overrun. */
bool backing_init(struct backing *backing, uint64_t size, enum backing_kind kind);
void backing_finish(struct backing *backing);

/* Unmaps copies if the application has taken address space since the last map. Call it once a frame. */
void backing_check_pressure(void);

/* For when an allocation has failed: unmaps every copy that is not in use. */
void backing_unmap_all(void);

char *backing_map_section(struct backing *backing);
void backing_unmap_section(struct backing *backing);

/* The memory stays until the matching backing_unmap, and usually long after. Null if address space has run out. */
static inline char *backing_map(struct backing *backing)
{
    return backing->range ? backing_map_section(backing) : backing->data;
}

static inline void backing_unmap(struct backing *backing)
{
    if (backing->range)
        backing_unmap_section(backing);
}

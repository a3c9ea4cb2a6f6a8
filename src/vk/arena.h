/* Short-lived host memory that the GPU reads, bumped from pages that come back when their last submission is done.
 *
 * A discarded buffer may stay in its page for good, as a tenant. Most leave within a frame; the few that hold up an
 * old page are copied to memory of their own.
 */
#pragma once

#include "vk/gpu.h"

enum {
    ARENA_LARGEST = 64 * KIB,
    ARENA_EVICTION_AGE = 16, /* in submissions */
};

struct arena_page {
    struct list link;
    struct list tenants;
    struct gpu_allocation *allocation;
    struct mirror *mirror;
    uint64_t serial; /* the last submission that reads it, once it has no tenants */
};

struct arena {
    struct arena_page *page; /* the one being filled */
    struct gpu_block *block;
    char *block_data;
    uint32_t cursor, end; /* offsets in the block */
    uint32_t alignment;
    struct list full_pages; /* oldest first */
};

/* For memory that is filled from front to back, and that another processor read last. A store that waits for such a
 * line holds up every locked instruction behind it, and every load that no single store can answer. */
static inline void prefetch_to_write(const void *cursor)
{
    enum { AHEAD = 16 * CACHE_LINE };
    __builtin_prefetch((const char *)cursor + AHEAD, 1);
}

static inline bool arena_has_room(const struct arena *arena, uint32_t size)
{
    return size <= ARENA_LARGEST && size <= arena->end - arena->cursor && arena->page;
}

static inline struct gpu_slice arena_bump(struct arena *arena, uint32_t size, char **data)
{
    struct gpu_slice slice = { arena->block, arena->cursor, size };
    *data = arena->block_data + arena->cursor;
    prefetch_to_write(*data);
    prefetch_to_write(*data + CACHE_LINE);
    arena->cursor += align_up(size, arena->alignment);
    return slice;
}

struct stream;

void arena_init(struct arena *arena, uint32_t alignment);

/* Closes the current page and opens an empty one. False if there is no memory. */
bool arena_turn_page(struct stream *stream, struct arena *arena);

/* Moves every page to `pages`, and leaves the arena empty. */
void arena_surrender(struct arena *arena, struct list *pages);
void arena_free_pages(struct gpu_device *device, struct list *pages);

/* Takes a host buffer out of its page or its own memory, which stay intact for what is already recorded. */
void arena_vacate(struct stream *stream, struct gpu_buffer *buffer);

/* Moves a tenant and its contents to memory of its own. Does nothing for any other buffer. */
void arena_evict(struct stream *stream, struct gpu_buffer *buffer);

/* Gives a host buffer `size` fresh bytes of its own, and records the move. False if there is no memory. */
bool arena_move_out(struct stream *stream, struct gpu_buffer *buffer, uint32_t size);

#include "vk/arena.h"

#include "vk/device.h"
#include "vk/mirror.h"

enum {
    PAGE_BYTES = 512 * KIB,
    LIST_PAGE_BYTES = ARENA_LARGEST, /* a game may hold hundreds of lists, each with pages of its own */
    RELEASE_AGE = 256,
};

void arena_init(struct arena *arena, uint32_t alignment)
{
    *arena = (struct arena){ .alignment = alignment };
    list_init(&arena->full_pages);
}

void arena_vacate(struct stream *stream, struct gpu_buffer *buffer)
{
    if (buffer->page)
        buffer->page->serial = stream->serial;
    list_remove(&buffer->tenancy);
    buffer->page = nullptr;
    gpu_destroy(stream->device, buffer->allocation);
    buffer->allocation = nullptr;
}

bool arena_move_out(struct stream *stream, struct gpu_buffer *buffer, uint32_t size)
{
    struct gpu_allocation *allocation = memory_for_buffer(stream->device, GPU_BUFFER_HOST, (uint64_t)size + HOST_SLACK);
    if (!allocation)
        return false;
    arena_vacate(stream, buffer);
    struct gpu_slice slice = allocation_slice(allocation, size);
    buffer->allocation = allocation;
    buffer->data = slice_data(slice);
    buffer->size = size;
    buffer->busy_until = 0;
    RECORD(stream, rename, .buffer = buffer, .slice = slice);
    stream_count_bytes(stream, size);
    return true;
}

void arena_evict(struct stream *stream, struct gpu_buffer *buffer)
{
    const char *contents = buffer->data;
    if (buffer->page && !buffer->pins && arena_move_out(stream, buffer, buffer->size))
        memcpy(buffer->data, contents, buffer->size);
}

static void evict_tenants(struct stream *stream, struct arena_page *page)
{
    for (struct list *node = page->tenants.next, *next; node != &page->tenants; node = next) {
        next = node->next;
        arena_evict(stream, CONTAINER_OF(node, struct gpu_buffer, tenancy));
    }
}

static void page_free(struct gpu_device *device, struct arena_page *page)
{
    mirror_free(device, page->mirror);
    memory_free(device, page->allocation);
    free(page);
}

static struct arena_page *reuse_page(struct stream *stream, struct arena *arena)
{
    struct gpu_device *device = stream->device;
    struct arena_page *found = nullptr;
    for (struct list *node = arena->full_pages.next, *next; node != &arena->full_pages; node = next) {
        next = node->next;
        struct arena_page *page = CONTAINER_OF(node, struct arena_page, link);
        uint64_t age = stream->serial - page->serial;
        if (!list_is_empty(&page->tenants)) {
            if (age > ARENA_EVICTION_AGE)
                evict_tenants(stream, page);
            continue;
        }
        if ((found && age < RELEASE_AGE) || !timeline_wait(device, &device->timeline, page->serial, 0))
            break;
        list_remove(node);
        if (found)
            page_free(device, page);
        else
            found = page;
    }
    return found;
}

static struct arena_page *new_page(struct stream *stream, const struct arena *arena)
{
    struct gpu_device *device = stream->device;
    uint32_t size = stream->list ? LIST_PAGE_BYTES : PAGE_BYTES;
    struct gpu_allocation *allocation = memory_for_buffer(device, GPU_BUFFER_HOST, size);
    if (!allocation)
        return nullptr;
    struct arena_page *page = allocate(sizeof(*page));
    page->allocation = allocation;
    page->mirror = arena == &stream->uniforms ? mirror_create(device, allocation) : nullptr;
    list_init(&page->tenants);
    return page;
}

bool arena_turn_page(struct stream *stream, struct arena *arena)
{
    struct arena_page *page = stream->list ? nullptr : reuse_page(stream, arena);
    if (!page)
        page = new_page(stream, arena);
    if (!page)
        return false;
    if (arena->page) {
        arena->page->serial = stream->serial;
        list_append(&arena->full_pages, &arena->page->link);
    }
    arena->page = page;
    arena->block = page->mirror ? &page->mirror->view : page->allocation->block;
    arena->block_data = arena->block->data;
    arena->cursor = page->allocation->offset;
    arena->end = arena->cursor + page->allocation->size;
    stream_count_bytes(stream, page->allocation->size);
    return true;
}

void arena_surrender(struct arena *arena, struct list *pages)
{
    if (arena->page)
        list_append(pages, &arena->page->link);
    for (struct list *node; (node = list_pop(&arena->full_pages));)
        list_append(pages, node);
    arena_init(arena, arena->alignment);
}

void arena_free_pages(struct gpu_device *device, struct list *pages)
{
    for (struct list *node; (node = list_pop(pages));)
        page_free(device, CONTAINER_OF(node, struct arena_page, link));
}

/* The stream's side of discards, uploads and copies. */
#include "vk/device.h"
#include "vk/list.h"
#include "vk/transfer.h"

/* Memory that lasts as long as the open submission, or the list. Null `block` if there is none. */
static struct gpu_slice take_free_memory(struct stream *stream, struct arena *arena, uint64_t size)
{
    if (size <= ARENA_LARGEST) {
        char *data;
        bool has_room = arena_has_room(arena, size) || arena_turn_page(stream, arena);
        return has_room ? arena_bump(arena, size, &data) : (struct gpu_slice){};
    }
    struct gpu_allocation *allocation = memory_for_buffer(stream->device, GPU_BUFFER_HOST, size);
    if (!allocation)
        return (struct gpu_slice){};
    if (stream->list) {
        allocation->object.next_destroyed = stream->list->allocations;
        stream->list->allocations = &allocation->object;
    } else {
        gpu_destroy(stream->device, allocation);
    }
    stream_count_bytes(stream, size);
    return allocation_slice(allocation, size);
}

/* An upload or a block of constants that went missing would spoil the picture unnoticed. */
static struct gpu_slice take_memory(struct stream *stream, struct arena *arena, uint64_t size)
{
    struct gpu_slice slice = take_free_memory(stream, arena, size);
    if (!slice.block && !stream->list && !stream->device->lost) {
        stream_reclaim(stream);
        slice = take_free_memory(stream, arena, size);
    }
    if (!slice.block)
        gpu_device_give_up(stream->device, "staging data");
    return slice;
}

void *stream_discard_slowly(struct stream *stream, struct gpu_buffer *buffer, uint32_t size)
{
    /* A game that discards and never draws would otherwise never get its memory back. */
    if (stream->wants_submit)
        stream_submit(stream);
    if (!stream->list && size > ARENA_LARGEST) {
        if (arena_move_out(stream, buffer, size))
            return buffer->data;
        stream_reclaim(stream);
        return arena_move_out(stream, buffer, size) ? buffer->data : nullptr;
    }

    struct gpu_slice slice = take_memory(stream, &stream->uniforms, size);
    if (!slice.block)
        return nullptr;
    RECORD(stream, rename, .buffer = buffer, .slice = slice);
    if (stream->list) {
        list_note_discard(stream->list, buffer, slice);
        return slice_data(slice);
    }
    arena_vacate(stream, buffer);
    buffer->page = stream->uniforms.page;
    list_append(&buffer->page->tenants, &buffer->tenancy);
    buffer->data = slice_data(slice);
    buffer->size = size;
    buffer->busy_until = 0;
    return buffer->data;
}

bool stream_may_read_buffer(struct stream *stream, const struct gpu_buffer *buffer)
{
    struct timeline *timeline = &stream->device->timeline;
    if (buffer->busy_until <= timeline->completed)
        return false;
    if (buffer->busy_until > timeline->submitted || stream->polled_serial == stream->serial)
        return true;
    stream->polled_serial = stream->serial;
    return !timeline_wait(stream->device, timeline, buffer->busy_until, 0);
}

bool stream_has_discard_budget(const struct stream *stream, uint32_t size)
{
    return stream->unpaced_bytes + size <= STAGING_BATCH_BYTES / 2;
}

void stream_note_copy(struct stream *stream, struct gpu_buffer *buffer)
{
    if (buffer->kind != GPU_BUFFER_HOST)
        return;
    if (!stream->list)
        stream_mark_busy(stream, buffer);
    else if (list_has_room(stream))
        ARRAY_PUSH(stream->list->copied, buffer);
}

static void prepare_target(struct stream *stream, struct gpu_buffer *buffer)
{
    /* A later eviction would copy the contents before the GPU had written them. */
    if (!stream->list)
        arena_evict(stream, buffer);
    stream_note_copy(stream, buffer);
}

void *stream_write_buffer(struct stream *stream, struct gpu_buffer *buffer, uint32_t offset, uint32_t size)
{
    if (stream->wants_submit)
        stream_submit(stream);
    struct gpu_slice data = take_memory(stream, &stream->uploads, size);
    if (data.block && size) {
        prepare_target(stream, buffer);
        RECORD(stream, write_buffer, .offset = offset, .buffer = buffer, .data = data);
    }
    return data.block ? slice_data(data) : nullptr;
}

struct gpu_pixels stream_write_image(struct stream *stream, struct gpu_image *image, const struct gpu_region *region)
{
    if (stream->wants_submit)
        stream_submit(stream);
    struct gpu_pixels pixels = gpu_packed_pixels(image->desc.format, region->aspects, region->extent);
    uint64_t size =
        (uint64_t)pixels.row_pitch * divide_up(region->extent.height, image->format.block) * region->extent.depth;
    struct gpu_slice data = take_memory(stream, &stream->uploads, size + COPY_ALIGNMENT);
    if (!data.block)
        return pixels;
    data.offset = copy_offset(data.offset);
    pixels.data = slice_data(data);
    if (size)
        RECORD(stream, write_image, .region = *region, .image = image, .data = data);
    return pixels;
}

void stream_copy_buffer(struct stream *stream, struct gpu_buffer *target, uint32_t target_offset,
                        struct gpu_buffer *source, uint32_t source_offset, uint32_t size)
{
    if (!size)
        return;
    prepare_target(stream, target);
    stream_note_copy(stream, source);
    RECORD(stream, copy_buffer, .source_offset = source_offset, .target_offset = target_offset, .size = size,
           .source = source, .target = target);
}

void stream_copy_to_image(struct stream *stream, struct gpu_image *target, const struct gpu_region *region,
                          const struct gpu_footprint *source)
{
    stream_note_copy(stream, source->buffer);
    RECORD(stream, copy_pixels, .to_image = true, .image = target, .region = *region, .footprint = *source);
}

void stream_copy_from_image(struct stream *stream, const struct gpu_footprint *target, struct gpu_image *source,
                            const struct gpu_region *region)
{
    prepare_target(stream, target->buffer);
    RECORD(stream, copy_pixels, .image = source, .region = *region, .footprint = *target);
}

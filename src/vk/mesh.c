#include "vk/mesh.h"

#include "vk/device.h"
#include "vk/pipeline.h"

static inline void note_use(struct executor *ex, struct gpu_buffer *buffer, uint32_t dirties)
{
    executor_stamp(ex, &buffer->hazard);
    buffer->dirties |= dirties;
}

[[gnu::noinline]] static void bind_each(struct executor *ex, uint32_t stale)
{
    struct applied *applied = &ex->applied;
    const struct pipeline *pipeline = applied->pipeline;
    stale |= applied->shared.slot;
    applied->shared = (struct shared_vertices){};

    VkBuffer buffers[GPU_VERTEX_BUFFERS];
    VkDeviceSize offsets[GPU_VERTEX_BUFFERS];
    VkDeviceSize sizes[GPU_VERTEX_BUFFERS];
    uint32_t first = __builtin_ctz(stale);
    uint32_t count = bit_width(stale) - first;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bit = 1u << (first + i);
        const struct buffer_binding *binding = &ex->state.vertex_buffers[first + i];
        /* A slot that the pipeline does not read may hold a buffer that is gone. */
        struct gpu_buffer *buffer = pipeline->vertex_slots & bit ? binding->buffer : nullptr;
        bool has_data = buffer && binding->offset < buffer->slice.size;
        buffers[i] = has_data ? buffer->slice.block->buffer : VK_NULL_HANDLE;
        offsets[i] = has_data ? buffer->slice.offset + binding->offset : 0;
        sizes[i] = has_data ? buffer->slice.size - binding->offset : 0;
        if (buffer)
            note_use(ex, buffer, DIRTY_VERTEX_SLICES);
        set_bits(&applied->vertex_slots, bit, pipeline->vertex_slots & bit);
        set_bits(&applied->null_vertex_slots, bit, !has_data);
    }
    ex->vk->vkCmdBindVertexBuffers2(ex->commands, first, count, buffers, offsets, sizes, nullptr);
}

/* False if the draw may read past the buffer. */
static inline bool bind_shared(struct executor *ex, uint64_t vertices)
{
    struct applied *applied = &ex->applied;
    const struct pipeline *pipeline = applied->pipeline;
    uint32_t slot = __builtin_ctz(pipeline->stepping_slot);
    const struct buffer_binding *binding = &ex->state.vertex_buffers[slot];
    struct gpu_buffer *buffer = binding->buffer;
    if (!buffer || (uint64_t)binding->offset + pipeline->vertex_bytes > buffer->slice.size)
        return false;
    uint32_t stride = ex->state.strides[slot];
    uint32_t count = (buffer->slice.size - binding->offset - pipeline->vertex_bytes) / stride + 1;
    if (vertices > count)
        return false;

    const struct gpu_block *block = buffer->slice.block;
    uint32_t start = buffer->slice.offset + binding->offset;
    struct shared_vertices shared = { pipeline->stepping_slot, block->id, start % stride, start / stride, count };
    if (shared.slot != applied->shared.slot || shared.block != applied->shared.block ||
        shared.offset != applied->shared.offset)
        ex->vk->vkCmdBindVertexBuffers2(ex->commands, slot, 1, &block->buffer, &(VkDeviceSize){ shared.offset },
                                        &(VkDeviceSize){ block->size - shared.offset }, nullptr);
    applied->shared = shared;
    applied->null_vertex_slots &= ~shared.slot;
    applied->vertex_slots &= ~shared.slot;
    note_use(ex, buffer, DIRTY_VERTEX_SLICES);
    return true;
}

void mesh_bind_vertices(struct executor *ex, uint64_t vertices)
{
    struct applied *applied = &ex->applied;
    const struct pipeline *pipeline = applied->pipeline;
    if (ex->dirty & DIRTY_VERTEX_SLICES)
        applied->vertex_slots = 0;
    ex->dirty &= ~DIRTY_VERTICES;
    uint32_t stale = (pipeline->vertex_slots & ~applied->vertex_slots) |
                     (pipeline->null_vertex_slot & ~applied->null_vertex_slots) | applied->shared.slot;
    if (stale && (stale != pipeline->stepping_slot || !bind_shared(ex, vertices)))
        bind_each(ex, stale);
}

static void bind_index_block(struct executor *ex, const struct gpu_block *block, uint32_t offset)
{
    ex->vk->vkCmdBindIndexBuffer(ex->commands, block->buffer, offset,
                                 ex->state.index_shift == 2 ? VK_INDEX_TYPE_UINT32 : VK_INDEX_TYPE_UINT16);
}

void mesh_bind_indices(struct executor *ex)
{
    const struct buffer_binding *binding = &ex->state.index_buffer;
    struct gpu_buffer *buffer = binding->buffer;
    uint32_t shift = ex->state.index_shift;
    ex->dirty &= ~DIRTY_INDEX_BUFFER;
    ex->applied.index_count = 0;
    if (!buffer || binding->offset >= buffer->slice.size)
        return;
    note_use(ex, buffer, DIRTY_INDEX_BUFFER);
    ex->applied.first_index = (buffer->slice.offset + binding->offset) >> shift;
    ex->applied.index_count = (buffer->slice.size - binding->offset) >> shift;
    uint32_t bound = buffer->index_bounds[shift == 2];
    ex->applied.index_bound = bound ? bound : UINT32_MAX;
    uint64_t identity = (uint64_t)buffer->slice.block->id << 2 | shift;
    if (identity != ex->applied.index_binding) {
        ex->applied.index_binding = identity;
        bind_index_block(ex, buffer->slice.block, 0);
    }
}

void mesh_bind_indices_exactly(struct executor *ex)
{
    bind_index_block(ex, ex->state.index_buffer.buffer->slice.block, ex->applied.first_index << ex->state.index_shift);
    ex->applied.index_binding = 0;
    ex->dirty |= DIRTY_INDEX_BUFFER;
}

void mesh_note_write(struct gpu_buffer *buffer, uint32_t offset, uint32_t size, const void *data)
{
    if (!buffer->bounds_indices)
        return;
    uint32_t *bounds = buffer->index_bounds;
    if (size == buffer->slice.size)
        bounds[0] = bounds[1] = 1;
    if (!data || offset % 2 || size % 2) {
        bounds[0] = bounds[1] = 0;
        return;
    }
    /* Direct3D 11 says how wide the indices are only when it binds them. No wide one of a small mesh passes 65535. */
    const uint16_t *halves = data;
    uint32_t count = size / 2;
    uint16_t largest = 0;
    uint16_t upper_halves = offset % 4 != 0;
    for (uint32_t i = 0; i + 1 < count; i += 2) {
        largest = MAX(largest, MAX(halves[i], halves[i + 1]));
        upper_halves |= halves[i + 1];
    }
    if (count % 2)
        largest = MAX(largest, halves[count - 1]);
    bounds[0] = bounds[0] ? MAX(bounds[0], largest + 1u) : 0;
    bounds[1] = bounds[1] && !upper_halves ? MAX(bounds[1], largest + 1u) : 0;
}

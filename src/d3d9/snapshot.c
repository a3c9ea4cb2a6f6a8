#include "d3d9/snapshot.h"

#include "d3d9/index_bounds.h"

enum { RING_BYTES = ARENA_LARGEST, CONSTANT_STREAM_STEP = 16 };

/* A range of vertices, instances or indices. A `count` of 0 means that it is unknown. */
struct element_range {
    uint32_t first, count;
};

bool ring_reserve(struct device *device, struct ring *ring, uint32_t stride, uint64_t count)
{
    if (stride != ring->stride) {
        ring->next = divide_up(ring->next * ring->stride, stride);
        ring->stride = stride;
        ring->capacity = MAX(ring->buffer->size / stride, ring->next);
    }
    if (count <= ring->capacity - ring->next)
        return true;
    uint64_t size = MAX(stride * count, RING_BYTES);
    if (size > INT_MAX || !stream_discard(device->stream, ring->buffer, align_up(size, 4)))
        return REJECT(false, "failed to allocate %llu elements of %u bytes", (unsigned long long)count, stride);
    ring->next = 0;
    ring->capacity = ring->buffer->size / stride;
    return true;
}

/* Null if the system copy cannot be mapped. */
static const char *get_current_data(struct buffer *buffer)
{
    return buffer->is_direct ? buffer->gpu->data : buffer_pin_copy(buffer);
}

static uint32_t get_index_bytes(const struct device *device)
{
    return device->state.indices ? device->state.indices->index_bytes : device->rings[STREAMS].stride;
}

static struct element_range find_indexed_vertices(struct device *device, struct draw_range range)
{
    struct buffer *buffer = device->state.indices;
    const char *indices = buffer ? get_current_data(buffer) : device->rings[STREAMS].buffer->data;
    if (!indices)
        return (struct element_range){};
    uint32_t index_bytes = get_index_bytes(device);
    struct index_bounds bounds =
        find_index_bounds(indices + (size_t)range.first * index_bytes, index_bytes, range.count);
    int64_t first = (int64_t)range.base_vertex + bounds.min;
    int64_t last = (int64_t)range.base_vertex + bounds.max;
    return first >= 0 && first <= last && last < INT_MAX ? (struct element_range){ first, last - first + 1 }
                                                         : (struct element_range){};
}

static struct element_range find_vertices(struct device *device, uint32_t slots, struct draw_range range)
{
    uint64_t index_bytes = (uint64_t)range.count * get_index_bytes(device);
    bool is_needed = false;
    FOR_EACH_BIT (slot, slots & ~DIRTY_INDEX_STREAM) {
        if (is_per_vertex(device, slot))
            is_needed |= needs_repack(device, slot, device->state.streams[slot].stride) ||
                         buffer_needs_read_range(get_stream_buffer(device, slot), index_bytes);
    }
    return is_needed ? find_indexed_vertices(device, range) : (struct element_range){};
}

/* Takes a snapshot of `count` strides at `offset`, or else prepares and binds the GPU copy and returns false. */
static inline bool try_snapshot(struct device *device, uint32_t slot, uint64_t offset, uint32_t stride, uint64_t count,
                                uint32_t *position)
{
    struct buffer *buffer = get_stream_buffer(device, slot);
    if (!count) {
        buffer_upload(buffer);
    } else if (buffer_prepare_read(buffer, offset, count * stride)) {
        const char *data = buffer_pin_copy(buffer);
        uint32_t start = MIN(offset, buffer->padded_size);
        uint32_t size = MIN(count * stride, buffer->padded_size - start);
        if (data && ring_append(device, slot, data + start, size, stride, count, position))
            return true;
        buffer_upload(buffer);
    }
    bind_stream_buffer(device, slot, buffer);
    return false;
}

/* Unbinds the stream if it fails. */
static bool try_repack(struct device *device, uint32_t slot, struct element_range elements, uint32_t *position)
{
    const struct vertex_stream *stream = &device->state.streams[slot];
    const char *data = get_current_data(stream->buffer);
    uint32_t start = MIN(stream->offset + (uint64_t)elements.first * stream->stride, stream->buffer->size);
    if (data && elements.count &&
        repack_vertices(device, slot, data + start, stream->buffer->size - start, stream->stride, elements.count,
                        position))
        return true;
    bind_stream_buffer(device, slot, nullptr);
    return false;
}

static inline bool try_vertex_snapshot(struct device *device, uint32_t slot, struct element_range elements,
                                       uint32_t *position)
{
    const struct vertex_stream *stream = &device->state.streams[slot];
    if (!stream->stride)
        elements = (struct element_range){ 0, 1 };
    if (needs_repack(device, slot, stream->stride))
        return try_repack(device, slot, elements, position);
    uint32_t stride = stream->stride ? stream->stride : CONSTANT_STREAM_STEP;
    uint64_t count = elements.count ? (uint64_t)elements.count + count_overhang(device, slot, stride) : 0;
    return try_snapshot(device, slot, stream->offset + (uint64_t)elements.first * stride, stride, count, position);
}

/* Makes vertex `first` the first one of each per-vertex binding in `slots`, as it is in a snapshot. */
static void rebase_streams(struct device *device, uint32_t slots, uint32_t first)
{
    FOR_EACH_BIT (slot, slots) {
        struct sent_stream sent = device->sent.streams[slot];
        uint64_t offset = sent.offset + (uint64_t)first * sent.stride;
        if (sent.buffer && !is_instanced(device, slot))
            send_stream(device, slot, sent.buffer, MIN(offset, UINT32_MAX), sent.stride);
    }
    device->dirty_streams |= slots;
}

/* Returns what to add to the index of each vertex. */
static int32_t bind_vertex_streams(struct device *device, uint32_t slots, struct element_range vertices,
                                   uint32_t instance_count)
{
    uint32_t rebased_slots = 0;
    FOR_EACH_BIT (slot, slots) {
        struct ring *ring = &device->rings[slot];
        struct element_range instances = { 0, instance_count };
        uint32_t position;
        if (!try_vertex_snapshot(device, slot, is_instanced(device, slot) ? instances : vertices, &position))
            continue;
        uint32_t stride = device->state.streams[slot].stride ? ring->stride : 0;
        /* The ring of a single stream stays bound, and the draw moves instead. */
        if (device->derived.streams == 1u << slot && is_per_vertex(device, slot)) {
            send_stream(device, slot, ring->buffer, 0, stride);
            return (int32_t)(position - vertices.first);
        }
        send_stream(device, slot, ring->buffer, position * ring->stride, stride);
        set_bits(&rebased_slots, 1u << slot, is_per_vertex(device, slot));
    }
    if (!rebased_slots || !vertices.first)
        return 0;
    rebase_streams(device, device->derived.streams & ~rebased_slots, vertices.first);
    return (int32_t)-vertices.first;
}

struct draw_range snapshot_bind_streams(struct device *device, uint32_t slots, bool indexed, struct draw_range range)
{
    /* The next draw clears the bit of a buffer that no longer needs a check. */
    device->dirty_streams |= slots;
    if (!indexed) {
        range.first += bind_vertex_streams(device, slots, (struct element_range){ range.first, range.count }, 1);
        return range;
    }
    const struct buffer *indices = device->state.indices;
    if (indices) {
        uint32_t index_count = indices->size >> (indices->index_bytes / 2);
        range.first = MIN(range.first, index_count);
        range.count = MIN(range.count, index_count - range.first);
    }
    uint32_t shift = bind_vertex_streams(device, slots & ~DIRTY_INDEX_STREAM, find_vertices(device, slots, range),
                                         device->derived.instances);
    range.base_vertex = (int32_t)((uint32_t)range.base_vertex + shift);
    if (indices && (slots & DIRTY_INDEX_STREAM) &&
        try_snapshot(device, STREAMS, (uint64_t)range.first * indices->index_bytes, indices->index_bytes, range.count,
                     &range.first))
        send_stream(device, STREAMS, device->rings[STREAMS].buffer, 0, indices->index_bytes);
    return range;
}

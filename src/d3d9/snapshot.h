/* Stream bindings and snapshots. A snapshot is a copy of the vertices or indices that one draw reads, appended to the
 * stream's ring in host memory. Draws from the application's memory always take one, and draws from a buffer do while
 * its GPU copy is stale. Slot STREAMS holds the indices. */
#pragma once

#include "d3d9/device.h"
#include "util/copy.h"

static inline void send_stream(struct device *device, uint32_t slot, struct gpu_buffer *buffer, UINT offset,
                               UINT stride)
{
    struct sent_stream *sent = &device->sent.streams[slot];
    if (sent->buffer == buffer && sent->offset == offset && sent->stride == stride)
        return;
    *sent = (struct sent_stream){ buffer, offset, stride };
    if (slot == STREAMS)
        RECORD(device->stream, set_index_buffer, .index_bytes = stride, .buffer = buffer);
    else
        RECORD(device->stream, set_vertex_buffer, .slot = slot, .stride = stride, .buffer = buffer, .offset = offset);
}

/* Null if the slot has no data. */
static inline struct buffer *get_stream_buffer(const struct device *device, uint32_t slot)
{
    if (slot == STREAMS)
        return device->state.indices;
    const struct vertex_stream *stream = &device->state.streams[slot];
    return stream->buffer && stream->offset < stream->buffer->size ? stream->buffer : nullptr;
}

/* Binds the GPU copy of what get_stream_buffer returned. */
static inline void bind_stream_buffer(struct device *device, uint32_t slot, const struct buffer *buffer)
{
    if (!buffer)
        send_stream(device, slot, nullptr, 0, slot == STREAMS ? sizeof(uint16_t) : 0);
    else if (slot == STREAMS)
        send_stream(device, slot, buffer->gpu, 0, buffer->index_bytes);
    else
        send_stream(device, slot, buffer->gpu, device->state.streams[slot].offset, device->state.streams[slot].stride);
}

static inline bool is_instanced(const struct device *device, uint32_t slot)
{
    return device->state.frequencies[slot] & D3DSTREAMSOURCE_INSTANCEDATA;
}

static inline bool is_per_vertex(const struct device *device, uint32_t slot)
{
    return device->state.streams[slot].stride && !is_instanced(device, slot);
}

/* The number of strides by which the elements of a vertex reach past its own stride. */
static inline uint32_t count_overhang(const struct device *device, uint32_t slot, uint32_t stride)
{
    uint32_t vertex_bytes = device->state.declaration->vertex_bytes[slot];
    return vertex_bytes > stride ? (vertex_bytes - 1) / stride : 0;
}

static inline bool needs_repack(const struct device *device, uint32_t slot, uint32_t stride)
{
    return stride > MAX_BINDING_STRIDE || (device->state.declaration->repacked_streams >> slot & 1);
}

/* repack.c: appends `count` vertices to the ring of `slot` in the layout that the GPU reads. The ring's stride is then
 * that of the result. Whatever lies past `size` bytes of `data` reads as zero. */
bool repack_vertices(struct device *device, uint32_t slot, const char *data, uint64_t size, uint32_t stride,
                     uint32_t count, uint32_t *position);

bool ring_reserve(struct device *device, struct ring *ring, uint32_t stride, uint64_t count);

/* Appends `count` strides to the ring of `slot`: `size` bytes of `data`, then zeros. Sets `*position` to the index of
 * the first stride. */
static inline bool ring_append(struct device *device, uint32_t slot, const void *data, uint64_t size, uint32_t stride,
                               uint64_t count, uint32_t *position)
{
    struct ring *ring = &device->rings[slot];
    if ((stride != ring->stride || count > ring->capacity - ring->next) && !ring_reserve(device, ring, stride, count))
        return false;
    char *destination = ring->buffer->data + (size_t)ring->next * stride;
    size_t zero_bytes = (size_t)count * stride - (size_t)size;
    copy_bytes(destination, data, size);
    if (zero_bytes)
        memset(destination + size, 0, zero_bytes);
    *position = ring->next;
    ring->next += count;
    return true;
}

/* Binds the buffers in `slots`, which need a check or a repack, once the draw's other streams are bound. Returns
 * `range` as adjusted for the snapshots. */
struct draw_range snapshot_bind_streams(struct device *device, uint32_t slots, bool indexed, struct draw_range range);

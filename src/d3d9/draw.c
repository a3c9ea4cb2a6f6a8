/* Draws. One whose state is unchanged costs a few tests and a record. */
#include "d3d9/index_bounds.h"
#include "d3d9/snapshot.h"

enum { MOST_PRIMITIVES = 1 << 28, MAX_UNCLIPPED_PRIMITIVES = 1 << 20 };

static const struct {
    uint8_t topology, vertices_each, vertices_more;
} primitives[] = {
    [D3DPT_POINTLIST] = { VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1, 0 },
    [D3DPT_LINELIST] = { VK_PRIMITIVE_TOPOLOGY_LINE_LIST, 2, 0 },
    [D3DPT_LINESTRIP] = { VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, 1, 1 },
    [D3DPT_TRIANGLELIST] = { VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, 3, 0 },
    [D3DPT_TRIANGLESTRIP] = { VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, 1, 2 },
    [D3DPT_TRIANGLEFAN] = { VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN, 1, 2 },
};

static inline uint32_t vertex_count(D3DPRIMITIVETYPE primitive, UINT count)
{
    return MIN(count, MOST_PRIMITIVES) * primitives[primitive].vertices_each + primitives[primitive].vertices_more;
}

VkPrimitiveTopology draw_get_topology(D3DPRIMITIVETYPE primitive)
{
    return primitives[primitive].topology;
}

static void set_primitive(struct device *device, D3DPRIMITIVETYPE primitive)
{
    bool as_points = primitive >= D3DPT_TRIANGLELIST && device->state.render[D3DRS_FILLMODE] == D3DFILL_POINT;
    bool points = as_points || primitive == D3DPT_POINTLIST;
    if (points != device->derived.points)
        device->dirty |= DIRTY_VERTEX_KEY | DIRTY_PIXEL_KEY;
    if (as_points || MIN(primitive, device->sent.primitive) < D3DPT_TRIANGLELIST)
        device->dirty |= DIRTY_GEOMETRY_KEY;
    device->derived.points = points;
    device->sent.primitive = primitive;
    RECORD(device->stream, set_topology, .topology = primitives[points ? D3DPT_POINTLIST : primitive].topology);
}

static HRESULT send_dirty_state(struct device *device)
{
    if (device->dirty & (DIRTY_LAYOUT | DIRTY_KEYS)) {
        if (!device->state.declaration)
            return INVALID("there is no vertex declaration");
        programs_update(device);
        if (device->derived.is_refused) {
            device->derived.is_refused = false;
            return INVALID("the vertex shader needs software processing");
        }
    }
    if (device->dirty & DIRTY_OUTPUT)
        output_update(device);
    if (device->dirty & device->derived.wanted_blocks)
        uniforms_update(device);
    device->dirty = 0;
    return D3D_OK;
}

/* D3DRS_LASTPIXEL applies to every line of a list, but only to the last of a strip. */
static inline void set_first_extended_line(struct device *device, D3DPRIMITIVETYPE primitive, UINT count)
{
    uint32_t line = primitive == D3DPT_LINESTRIP ? count - 1 : 0;
    if (line != device->derived.first_extended_line)
        device->dirty |= DIRTY_VERTEX_STATE;
    device->derived.first_extended_line = line;
}

static inline HRESULT prepare(struct device *device, D3DPRIMITIVETYPE primitive, UINT count)
{
    if (primitive < D3DPT_POINTLIST || primitive > D3DPT_TRIANGLEFAN)
        return INVALID("there is no primitive type %u", primitive);
    if (primitive != device->sent.primitive)
        set_primitive(device, primitive);
    if (primitive_is_line(primitive))
        set_first_extended_line(device, primitive, count);
    if (device->dirty && FAILED(send_dirty_state(device)))
        return D3DERR_INVALIDCALL;
    if ((device->dirty_textures | device->dirty_samplers) & device->derived.samplers)
        textures_update(device);
    return D3D_OK;
}

/* Binds the streams in `slots`, except those that it returns for snapshot_bind_streams. */
static uint32_t update_streams(struct device *device, uint32_t slots)
{
    uint32_t checked_slots = 0;
    device->dirty_streams &= ~slots;
    FOR_EACH_BIT (slot, slots) {
        const struct buffer *buffer = get_stream_buffer(device, slot);
        set_bits(&device->derived.direct_streams, 1u << slot, buffer && buffer->is_direct);
        if (buffer &&
            (buffer->needs_check || (slot < STREAMS && needs_repack(device, slot, device->state.streams[slot].stride))))
            checked_slots |= 1u << slot;
        else
            bind_stream_buffer(device, slot, buffer);
    }
    return checked_slots;
}

/* `slots` are the streams that come from the application's buffers. */
ALWAYS_INLINE void draw(struct device *device, uint32_t slots, bool indexed, struct draw_range range)
{
    uint32_t checked_slots = device->dirty_streams & slots ? update_streams(device, device->dirty_streams & slots) : 0;
    if (checked_slots)
        range = snapshot_bind_streams(device, checked_slots, indexed, range);
    stream_draw(device->stream, indexed, range, indexed ? device->derived.instances : 1, 0);
    FOR_EACH_BIT (slot, device->derived.direct_streams & slots)
        stream_mark_busy(device->stream, device->sent.streams[slot].buffer);
}

/* Vertices past the end of every stream are identical, and a garbage count of them would hang the GPU. */
[[gnu::noinline]] static UINT clip_primitive_count(const struct device *device, D3DPRIMITIVETYPE primitive, UINT first,
                                                   UINT count)
{
    uint32_t available = 0;
    FOR_EACH_BIT (slot, device->derived.streams) {
        const struct buffer *buffer = get_stream_buffer(device, slot);
        if (buffer && is_per_vertex(device, slot))
            available = MAX(available, divide_up(buffer->size, device->state.streams[slot].stride));
    }
    uint32_t in_range = (available - MIN(first, available)) / primitives[primitive].vertices_each + 1;
    return MIN(count, MAX(in_range, MAX_UNCLIPPED_PRIMITIVES));
}

HRESULT WINAPI device_DrawPrimitive(IDirect3DDevice9Ex *iface, D3DPRIMITIVETYPE primitive, UINT first, UINT count)
{
    LOCKED(device, iface);
    HRESULT result = prepare(device, primitive, count);
    if (FAILED(result) || !count)
        return result;
    if (count > MAX_UNCLIPPED_PRIMITIVES)
        count = clip_primitive_count(device, primitive, first, count);
    draw(device, device->derived.streams, false, (struct draw_range){ first, vertex_count(primitive, count), 0 });
    return D3D_OK;
}

/* Hardware ignores the declared range of vertices, and games pass wrong ones. Only an empty range has an effect. */
HRESULT WINAPI device_DrawIndexedPrimitive(IDirect3DDevice9Ex *iface, D3DPRIMITIVETYPE primitive, INT base_vertex,
                                           UINT lowest_index, UINT vertices, UINT first, UINT count)
{
    LOCKED(device, iface);
    HRESULT result = prepare(device, primitive, count);
    if (SUCCEEDED(result) && count && vertices && device->state.indices)
        draw(device, device->derived.streams | DIRTY_INDEX_STREAM, true,
             (struct draw_range){ first, vertex_count(primitive, count), base_vertex });
    return result;
}

/* Sets `*base` to the index that vertex 0 has in the ring. Elements that lie past the last stride read zeros. */
static inline bool append_vertices(struct device *device, const char *vertices, uint32_t stride, uint32_t first,
                                   uint32_t count, int32_t *base)
{
    /* That index would shift the other streams too, so with any of those the binding moves instead. */
    bool is_alone = device->derived.streams <= 1;
    uint32_t skipped = is_alone ? first : 0;
    uint64_t copied = (uint64_t)count + (first - skipped);
    uint32_t position;
    const char *data = vertices + (size_t)skipped * stride;
    if (needs_repack(device, 0, stride)
            ? !repack_vertices(device, 0, data, copied * stride, stride, MIN(copied, UINT32_MAX), &position)
            : !ring_append(device, 0, data, copied * stride, stride, copied + count_overhang(device, 0, stride),
                           &position))
        return false;
    stride = device->rings[0].stride;
    send_stream(device, 0, device->rings[0].buffer, is_alone ? 0 : position * stride, stride);
    *base = is_alone ? (int32_t)(position - skipped) : 0;
    return true;
}

/* Even a failed draw from the application's memory unbinds the buffer. */
static inline void unbind_first_stream(struct device *device)
{
    device->state.streams[0].buffer = nullptr;
    device->dirty_streams |= 1;
}

static HRESULT WINAPI device_DrawPrimitiveUP(IDirect3DDevice9Ex *iface, D3DPRIMITIVETYPE primitive, UINT count,
                                             const void *vertices, UINT stride)
{
    LOCKED(device, iface);
    if (!stride || stride > UINT16_MAX || !vertices)
        return INVALID("the vertices are NULL, or their stride of %u is out of range", stride);
    unbind_first_stream(device);
    HRESULT result = prepare(device, primitive, count);
    if (FAILED(result) || !count)
        return result;
    device->state.streams[0] = (struct vertex_stream){};
    uint32_t used_vertices = vertex_count(primitive, count);
    int32_t first;
    if (!append_vertices(device, vertices, stride, 0, used_vertices, &first))
        return E_OUTOFMEMORY;
    draw(device, device->derived.streams & ~1u, false, (struct draw_range){ first, used_vertices, 0 });
    return D3D_OK;
}

/* Trusts the indices over the declared range, which ends at `declared_end`, unless they lead to unreadable memory. */
static inline struct index_bounds limit_to_readable(struct index_bounds bounds, const char *vertices, uint32_t stride,
                                                    uint64_t declared_end)
{
    if (bounds.max < declared_end)
        return bounds;
    uint64_t extra_bytes = (bounds.max + 1ull - declared_end) * stride;
    if (extra_bytes <= INT_MAX && !IsBadReadPtr(vertices + (size_t)declared_end * stride, extra_bytes))
        return bounds;
    return (struct index_bounds){ MIN(bounds.min, declared_end - 1), declared_end - 1 };
}

static HRESULT WINAPI device_DrawIndexedPrimitiveUP(IDirect3DDevice9Ex *iface, D3DPRIMITIVETYPE primitive,
                                                    UINT lowest_index, UINT used_vertices, UINT count,
                                                    const void *indices, D3DFORMAT format, const void *vertices,
                                                    UINT stride)
{
    LOCKED(device, iface);
    if (!stride || stride > UINT16_MAX || (count && (!vertices || !indices)))
        return INVALID("the vertices or indices are NULL, or the stride of %u is out of range", stride);
    unbind_first_stream(device);
    device->state.indices = nullptr;
    device->dirty_streams |= DIRTY_INDEX_STREAM;
    HRESULT result = prepare(device, primitive, count);
    if (FAILED(result) || !count)
        return result;
    device->state.streams[0] = (struct vertex_stream){};
    if (!used_vertices)
        return D3D_OK;
    struct draw_range range = { .count = vertex_count(primitive, count) };
    uint32_t index_bytes = format == D3DFMT_INDEX16 ? 2 : 4;
    struct index_bounds bounds = limit_to_readable(find_index_bounds(indices, index_bytes, range.count), vertices,
                                                   stride, (uint64_t)lowest_index + used_vertices);
    if (!append_vertices(device, vertices, stride, bounds.min, bounds.max - bounds.min + 1, &range.base_vertex) ||
        !ring_append(device, STREAMS, indices, (uint64_t)range.count * index_bytes, index_bytes, range.count,
                     &range.first))
        return E_OUTOFMEMORY;
    send_stream(device, STREAMS, device->rings[STREAMS].buffer, 0, index_bytes);
    draw(device, device->derived.streams & ~1u, true, range);
    return D3D_OK;
}

static HRESULT WINAPI device_DrawRectPatch(IDirect3DDevice9Ex *iface, UINT handle, const float *segments,
                                           const D3DRECTPATCH_INFO *info)
{
    return INVALID("patches are not supported");
}

static HRESULT WINAPI device_DrawTriPatch(IDirect3DDevice9Ex *iface, UINT handle, const float *segments,
                                          const D3DTRIPATCH_INFO *info)
{
    return INVALID("patches are not supported");
}

static HRESULT WINAPI device_DeletePatch(IDirect3DDevice9Ex *iface, UINT handle)
{
    return INVALID("there is no patch %u", handle);
}

static HRESULT WINAPI device_SetNPatchMode(IDirect3DDevice9Ex *iface, float segments)
{
    return segments > 1 ? REJECT(D3DERR_NOTAVAILABLE, "N-patches are not supported") : D3D_OK;
}

static float WINAPI device_GetNPatchMode(IDirect3DDevice9Ex *iface)
{
    return 0;
}

void draw_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(DrawPrimitive);
    ADD_METHOD(DrawIndexedPrimitive);
    ADD_METHOD(DrawPrimitiveUP);
    ADD_METHOD(DrawIndexedPrimitiveUP);
    ADD_METHOD(DrawRectPatch);
    ADD_METHOD(DrawTriPatch);
    ADD_METHOD(DeletePatch);
    ADD_ACCESSORS(NPatchMode);
}

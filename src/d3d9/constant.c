/* Shader constants. */
#include "d3d9/device.h"

static inline uint32_t register_count(const struct device *device, enum state_kind kind)
{
    if (kind < STATE_VERTEX_FLOAT)
        return kind == STATE_PIXEL_FLOAT ? PIXEL_FLOATS : SWITCHES;
    if (device_allows_software(device))
        return kind == STATE_VERTEX_FLOAT ? SOFTWARE_FLOATS : SOFTWARE_SWITCHES;
    return kind == STATE_VERTEX_FLOAT ? VERTEX_FLOATS : SWITCHES;
}

static inline bool in_range(const struct device *device, enum state_kind kind, UINT first, const void *data, UINT count)
{
    uint32_t limit = register_count(device, kind);
    return ((data || !count) && first <= limit && count <= limit - first) ||
           REJECT(false, "the data is NULL, or %u registers from %u are not among the %u", count, first, limit);
}

static HRESULT set_each(void *iface, enum state_kind kind, UINT first, const void *data, UINT count)
{
    LOCKED(device, iface);
    if (!in_range(device, kind, first, data, count))
        return D3DERR_INVALIDCALL;
    for (UINT i = 0; i < count; i++) {
        const void *value = (const char *)data + i * state_size(kind);
        if (device->recording)
            state_block_record(device, kind, first + i, value);
        else
            state_write(device, kind, first + i, value);
    }
    return D3D_OK;
}

/* Games set floats before nearly every draw. */
static inline HRESULT set_floats(void *iface, enum state_kind kind, UINT first, const float *data, UINT count)
{
    typedef uint64_t bits [[gnu::vector_size(16), gnu::aligned(4)]];
    LOCKED(device, iface);
    if (device->recording || !in_range(device, kind, first, data, count))
        return set_each(iface, kind, first, data, count);
    bool is_vertex = kind == STATE_VERTEX_FLOAT;
    bits *registers = (bits *)(is_vertex ? device->state.vertex_floats : device->state.pixel_floats) + first;
    bits changed = {};
    for (UINT i = 0; i < count; i++) {
        bits value = ((const bits *)data)[i];
        changed |= value ^ registers[i];
        registers[i] = value;
    }
    if (changed[0] | changed[1])
        device->dirty |= is_vertex ? DIRTY_VERTEX_FLOATS : DIRTY_PIXEL_FLOATS;
    if (is_vertex)
        device->vertex_floats_set = MAX(device->vertex_floats_set, first + count);
    return D3D_OK;
}

static HRESULT get(void *iface, enum state_kind kind, UINT first, void *data, UINT count)
{
    LOCKED(device, iface);
    if (!in_range(device, kind, first, data, count))
        return D3DERR_INVALIDCALL;
    if (count)
        memcpy(data, state_find(&device->state, kind, first), count * state_size(kind));
    return D3D_OK;
}

#define ACCESSORS(name, kind, type, set)                                                                         \
    static HRESULT WINAPI device_Set##name(IDirect3DDevice9Ex *iface, UINT first, const type data[], UINT count) \
    {                                                                                                            \
        return set(iface, kind, first, data, count);                                                             \
    }                                                                                                            \
    static HRESULT WINAPI device_Get##name(IDirect3DDevice9Ex *iface, UINT first, type data[], UINT count)       \
    {                                                                                                            \
        return get(iface, kind, first, data, count);                                                             \
    }

ACCESSORS(VertexShaderConstantF, STATE_VERTEX_FLOAT, float, set_floats)
ACCESSORS(VertexShaderConstantI, STATE_VERTEX_INTEGER, int, set_each)
ACCESSORS(VertexShaderConstantB, STATE_VERTEX_BOOLEAN, BOOL, set_each)
ACCESSORS(PixelShaderConstantF, STATE_PIXEL_FLOAT, float, set_floats)
ACCESSORS(PixelShaderConstantI, STATE_PIXEL_INTEGER, int, set_each)
ACCESSORS(PixelShaderConstantB, STATE_PIXEL_BOOLEAN, BOOL, set_each)

void constant_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_ACCESSORS(VertexShaderConstantF);
    ADD_ACCESSORS(VertexShaderConstantI);
    ADD_ACCESSORS(VertexShaderConstantB);
    ADD_ACCESSORS(PixelShaderConstantF);
    ADD_ACCESSORS(PixelShaderConstantI);
    ADD_ACCESSORS(PixelShaderConstantB);
}

/* The methods that set and get state. */
#include "d3d9/matrix.h"
#include "d3d9/state_change.h"

void *state_find(struct state *state, enum state_kind kind, uint32_t index)
{
    return find(state, kind, index);
}

size_t state_size(enum state_kind kind)
{
    return kinds[kind].size;
}

bool state_accepts(const struct device *device, const struct com_object *object)
{
    if (object && com_is_destroyed(object))
        return REJECT(false, "the object is already destroyed");
    return !object || object->parent == &device->com || REJECT(false, "the object is another device's");
}

bool state_hold_new(struct device *device, struct com_object *object)
{
    if (!state_accepts(device, object))
        return false;
    com_hold_new(&device->holder, object);
    return true;
}

void state_write(struct device *device, enum state_kind kind, uint32_t index, const void *value)
{
    store(device, kind, index, value);
}

HRESULT state_get(void *iface, enum state_kind kind, uint32_t index, void *out)
{
    LOCKED(device, iface);
    const void *value = find(&device->state, kind, index);
    if (!out)
        return INVALID("the output is NULL");
    if (!value) /* not logged: applications probe for the lights that exist */
        return D3DERR_INVALIDCALL;
    memcpy(out, value, kinds[kind].size);
    if (state_is_object(kind))
        com_share(*(void **)out);
    return D3D_OK;
}

HRESULT state_get_nothing(void *out, size_t size)
{
    if (!out)
        return INVALID("the output is NULL");
    memset(out, 0, size);
    return D3D_OK;
}

static HRESULT WINAPI device_SetRenderState(IDirect3DDevice9Ex *iface, D3DRENDERSTATETYPE state, DWORD value)
{
    if (state == D3DRS_POINTSIZE && value == RESOLVE_DEPTH_CODE) {
        LOCKED(device, iface);
        if (!device->recording)
            device_resolve_depth(device);
    }
    return (UINT)state < RENDER_STATES ? set(iface, STATE_RENDER, state, &value) : D3D_OK;
}

static HRESULT WINAPI device_GetRenderState(IDirect3DDevice9Ex *iface, D3DRENDERSTATETYPE state, DWORD *value)
{
    /* Not logged: applications save state by enumerating more states than exist. */
    return (UINT)state < RENDER_STATES ? state_get(iface, STATE_RENDER, state, value) : D3DERR_INVALIDCALL;
}

/* Windows clamps both numbers. */
static uint32_t stage_index(DWORD stage, DWORD type)
{
    return MIN(stage, LEGACY_STAGES - 1) * STAGE_STATES + MIN(type, STAGE_STATES - 1);
}

static HRESULT WINAPI device_SetTextureStageState(IDirect3DDevice9Ex *iface, DWORD stage, D3DTEXTURESTAGESTATETYPE type,
                                                  DWORD value)
{
    return set(iface, STATE_STAGE, stage_index(stage, type), &value);
}

static HRESULT WINAPI device_GetTextureStageState(IDirect3DDevice9Ex *iface, DWORD stage, D3DTEXTURESTAGESTATETYPE type,
                                                  DWORD *value)
{
    return state_get(iface, STATE_STAGE, stage_index(stage, type), value);
}

/* SAMPLERS or more if there is no such sampler, which Windows ignores. */
static uint32_t sampler_slot(DWORD sampler)
{
    if (sampler < PIXEL_SAMPLERS)
        return sampler;
    return sampler >= D3DDMAPSAMPLER ? sampler - D3DDMAPSAMPLER + PIXEL_SAMPLERS : SAMPLERS;
}

static HRESULT WINAPI device_SetSamplerState(IDirect3DDevice9Ex *iface, DWORD sampler, D3DSAMPLERSTATETYPE type,
                                             DWORD value)
{
    uint32_t slot = sampler_slot(sampler);
    if (slot >= SAMPLERS || (UINT)type >= SAMPLER_STATES)
        return D3D_OK;
    return set(iface, STATE_SAMPLER, slot * SAMPLER_STATES + type, &value);
}

static HRESULT WINAPI device_GetSamplerState(IDirect3DDevice9Ex *iface, DWORD sampler, D3DSAMPLERSTATETYPE type,
                                             DWORD *value)
{
    uint32_t slot = sampler_slot(sampler);
    if (slot >= SAMPLERS || (UINT)type >= SAMPLER_STATES)
        return state_get_nothing(value, sizeof(*value));
    return state_get(iface, STATE_SAMPLER, slot * SAMPLER_STATES + type, value);
}

static HRESULT WINAPI device_SetTexture(IDirect3DDevice9Ex *iface, DWORD sampler, IDirect3DBaseTexture9 *texture)
{
    uint32_t slot = sampler_slot(sampler);
    return slot < SAMPLERS ? set(iface, STATE_TEXTURE, slot, &texture) : D3D_OK;
}

static HRESULT WINAPI device_GetTexture(IDirect3DDevice9Ex *iface, DWORD sampler, IDirect3DBaseTexture9 **texture)
{
    uint32_t slot = sampler_slot(sampler);
    return slot < SAMPLERS ? state_get(iface, STATE_TEXTURE, slot, texture)
                           : state_get_nothing(texture, sizeof(void *));
}

static HRESULT WINAPI device_SetTransform(IDirect3DDevice9Ex *iface, D3DTRANSFORMSTATETYPE type,
                                          const D3DMATRIX *matrix)
{
    return (UINT)type < TRANSFORMS ? set(iface, STATE_TRANSFORM, type, matrix) : INVALID("there is no matrix %u", type);
}

static HRESULT WINAPI device_GetTransform(IDirect3DDevice9Ex *iface, D3DTRANSFORMSTATETYPE type, D3DMATRIX *matrix)
{
    return (UINT)type < TRANSFORMS ? state_get(iface, STATE_TRANSFORM, type, matrix)
                                   : INVALID("there is no matrix %u", type);
}

/* State blocks do not record it. */
static HRESULT WINAPI device_MultiplyTransform(IDirect3DDevice9Ex *iface, D3DTRANSFORMSTATETYPE type,
                                               const D3DMATRIX *matrix)
{
    LOCKED(device, iface);
    if ((UINT)type >= TRANSFORMS || !matrix)
        return INVALID("there is no matrix %u, or the factor is NULL", type);
    D3DMATRIX product;
    matrix_store(product.m, matrix_multiply(matrix_load(matrix), matrix_load(&device->state.transforms[type])));
    state_write(device, STATE_TRANSFORM, type, &product);
    return D3D_OK;
}

#define ACCESSORS(name, kind, index, in, out)                                                                          \
    static HRESULT WINAPI device_Set##name(IDirect3DDevice9Ex *iface, in value)                                        \
    {                                                                                                                  \
        return set(iface, kind, index, __builtin_choose_expr(__builtin_types_compatible_p(in *, out), &value, value)); \
    }                                                                                                                  \
    static HRESULT WINAPI device_Get##name(IDirect3DDevice9Ex *iface, out value)                                       \
    {                                                                                                                  \
        return state_get(iface, kind, index, value);                                                                   \
    }

/* A setter takes what the getter's argument points at, or else a pointer to it. */
ACCESSORS(Viewport, STATE_VIEWPORT, 0, const D3DVIEWPORT9 *, D3DVIEWPORT9 *)
ACCESSORS(ScissorRect, STATE_SCISSOR, 0, const RECT *, RECT *)
ACCESSORS(Material, STATE_MATERIAL, 0, const D3DMATERIAL9 *, D3DMATERIAL9 *)
ACCESSORS(Indices, STATE_INDICES, 0, IDirect3DIndexBuffer9 *, IDirect3DIndexBuffer9 **)
ACCESSORS(VertexDeclaration, STATE_DECLARATION, 0, IDirect3DVertexDeclaration9 *, IDirect3DVertexDeclaration9 **)
ACCESSORS(VertexShader, STATE_SHADER, STAGE_VERTEX, IDirect3DVertexShader9 *, IDirect3DVertexShader9 **)
ACCESSORS(PixelShader, STATE_SHADER, STAGE_PIXEL, IDirect3DPixelShader9 *, IDirect3DPixelShader9 **)
ACCESSORS(CurrentTexturePalette, STATE_PALETTE, 0, UINT, UINT *)

static HRESULT WINAPI device_SetFVF(IDirect3DDevice9Ex *iface, DWORD fvf)
{
    LOCKED(device, iface);
    if (!fvf)
        return D3D_OK;
    struct declaration *declaration = find_fvf_declaration(device, fvf);
    return declaration ? set(iface, STATE_DECLARATION, 0, &declaration) : E_OUTOFMEMORY;
}

static HRESULT WINAPI device_GetFVF(IDirect3DDevice9Ex *iface, DWORD *fvf)
{
    LOCKED(device, iface);
    if (!fvf)
        return INVALID("the output is NULL");
    *fvf = device->state.declaration ? device->state.declaration->fvf : 0;
    return D3D_OK;
}

static HRESULT WINAPI device_SetLight(IDirect3DDevice9Ex *iface, DWORD index, const D3DLIGHT9 *light)
{
    if (!light || light->Type < D3DLIGHT_POINT || light->Type > D3DLIGHT_DIRECTIONAL)
        return INVALID("the light is NULL or of no known type");
    if (light->Type != D3DLIGHT_DIRECTIONAL &&
        (light->Attenuation0 < 0 || light->Attenuation1 < 0 || light->Attenuation2 < 0))
        return INVALID("attenuation cannot be negative");
    return set(iface, STATE_LIGHT, index, light);
}

static HRESULT WINAPI device_GetLight(IDirect3DDevice9Ex *iface, DWORD index, D3DLIGHT9 *light)
{
    return state_get(iface, STATE_LIGHT, index, light);
}

static HRESULT WINAPI device_LightEnable(IDirect3DDevice9Ex *iface, DWORD index, BOOL enable)
{
    BOOL reported = enable ? 128 : 0; /* what Windows reads back */
    return set(iface, STATE_LIGHT_ENABLE, index, &reported);
}

static HRESULT WINAPI device_GetLightEnable(IDirect3DDevice9Ex *iface, DWORD index, BOOL *enabled)
{
    return state_get(iface, STATE_LIGHT_ENABLE, index, enabled);
}

static HRESULT WINAPI device_SetClipPlane(IDirect3DDevice9Ex *iface, DWORD index, const float *plane)
{
    return set(iface, STATE_CLIP_PLANE, MIN(index, LEGACY_CLIP_PLANES - 1), plane);
}

static HRESULT WINAPI device_GetClipPlane(IDirect3DDevice9Ex *iface, DWORD index, float *plane)
{
    return state_get(iface, STATE_CLIP_PLANE, MIN(index, LEGACY_CLIP_PLANES - 1), plane);
}

static HRESULT WINAPI device_SetStreamSource(IDirect3DDevice9Ex *iface, UINT index, IDirect3DVertexBuffer9 *buffer,
                                             UINT offset, UINT stride)
{
    return set_stream(iface, index, buffer, offset, stride);
}

static HRESULT WINAPI device_GetStreamSource(IDirect3DDevice9Ex *iface, UINT index, IDirect3DVertexBuffer9 **buffer,
                                             UINT *offset, UINT *stride)
{
    struct vertex_stream stream = {};
    if (index >= STREAMS || !buffer)
        return INVALID("there is no stream %u, or the output is NULL", index);
    state_get(iface, STATE_STREAM, index, &stream);
    *buffer = (IDirect3DVertexBuffer9 *)stream.buffer;
    if (offset)
        *offset = stream.offset;
    if (stride)
        *stride = stream.stride;
    return D3D_OK;
}

static HRESULT WINAPI device_SetStreamSourceFreq(IDirect3DDevice9Ex *iface, UINT index, UINT frequency)
{
    bool is_instance_data = frequency & D3DSTREAMSOURCE_INSTANCEDATA;
    if (index >= STREAMS || !frequency || (is_instance_data && (!index || (frequency & D3DSTREAMSOURCE_INDEXEDDATA))))
        return INVALID("stream %u cannot have frequency %#x", index, frequency);
    return set(iface, STATE_FREQUENCY, index, &frequency);
}

static HRESULT WINAPI device_GetStreamSourceFreq(IDirect3DDevice9Ex *iface, UINT index, UINT *frequency)
{
    return index < STREAMS ? state_get(iface, STATE_FREQUENCY, index, frequency)
                           : INVALID("there is no stream %u", index);
}

void state_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_ACCESSORS(RenderState);
    ADD_ACCESSORS(TextureStageState);
    ADD_ACCESSORS(SamplerState);
    ADD_ACCESSORS(Texture);
    ADD_ACCESSORS(Transform);
    ADD_ACCESSORS(Viewport);
    ADD_ACCESSORS(ScissorRect);
    ADD_ACCESSORS(Material);
    ADD_ACCESSORS(Indices);
    ADD_ACCESSORS(VertexDeclaration);
    ADD_ACCESSORS(VertexShader);
    ADD_ACCESSORS(PixelShader);
    ADD_ACCESSORS(CurrentTexturePalette);
    ADD_ACCESSORS(FVF);
    ADD_ACCESSORS(Light);
    ADD_ACCESSORS(ClipPlane);
    ADD_ACCESSORS(StreamSource);
    ADD_ACCESSORS(StreamSourceFreq);
    ADD_METHOD(MultiplyTransform);
    ADD_METHOD(LightEnable);
    ADD_METHOD(GetLightEnable);
}

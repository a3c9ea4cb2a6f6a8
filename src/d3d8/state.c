/* The state that Direct3D 8 sets in its own way, and state blocks. */
#include "d3d8/handles.h"
#include "d3d8/layer.h"
#include "d3d9/state_change.h"

static HRESULT WINAPI device_8_SetViewport(struct device *iface, const D3DVIEWPORT8 *viewport)
{
    LOCKED(device, iface);
    if (!viewport)
        return INVALID("the viewport is NULL");
    /* A state block may be meant for another target. */
    VkExtent3D size = device->targets[0]->extent;
    if (!device->recording && ((uint64_t)viewport->X + viewport->Width > size.width ||
                               (uint64_t)viewport->Y + viewport->Height > size.height))
        return INVALID("the viewport reaches outside the render target");
    return store_or_record(device, STATE_VIEWPORT, 0, viewport);
}

/* By the numbers of the stage states that Direct3D 9 made sampler states. */
static const uint8_t sampler_states[D3DTSS_RESULTARG + 1] = {
    [13] = D3DSAMP_ADDRESSU,      [14] = D3DSAMP_ADDRESSV,  [15] = D3DSAMP_BORDERCOLOR,   [16] = D3DSAMP_MAGFILTER,
    [17] = D3DSAMP_MINFILTER,     [18] = D3DSAMP_MIPFILTER, [19] = D3DSAMP_MIPMAPLODBIAS, [20] = D3DSAMP_MAXMIPLEVEL,
    [21] = D3DSAMP_MAXANISOTROPY, [25] = D3DSAMP_ADDRESSW,
};

/* Windows checks neither number, and returns no error. */
static HRESULT WINAPI device_8_SetTextureStageState(struct device *device, DWORD stage, DWORD type, DWORD value)
{
    if (stage >= LEGACY_STAGES || type >= COUNT_OF(sampler_states))
        return D3D_OK;
    if (sampler_states[type])
        return set(device, STATE_SAMPLER, stage * SAMPLER_STATES + sampler_states[type], &value);
    return set(device, STATE_STAGE, stage * STAGE_STATES + type, &value);
}

static HRESULT WINAPI device_8_GetTextureStageState(struct device *device, DWORD stage, DWORD type, DWORD *value)
{
    if (stage >= LEGACY_STAGES || type >= COUNT_OF(sampler_states))
        return state_get_nothing(value, sizeof(*value));
    if (sampler_states[type])
        return state_get(device, STATE_SAMPLER, stage * SAMPLER_STATES + sampler_states[type], value);
    return state_get(device, STATE_STAGE, stage * STAGE_STATES + type, value);
}

static HRESULT WINAPI device_8_SetStreamSource(struct device *device, UINT index, void *buffer, UINT stride)
{
    return set_stream(device, index, buffer, 0, stride);
}

static HRESULT WINAPI device_8_GetStreamSource(struct device *device, UINT index, void *buffer, UINT *stride)
{
    return DEVICE_9(GetStreamSource, device, index, buffer, nullptr, stride);
}

static HRESULT WINAPI device_8_SetIndices(struct device *iface, void *buffer, UINT base_vertex)
{
    LOCKED(device, iface);
    HRESULT result = store_or_record(device, STATE_INDICES, 0, &buffer);
    return FAILED(result) ? result : store_or_record(device, STATE_BASE_VERTEX, 0, &base_vertex);
}

/* DrawIndexedPrimitiveUP unbinds the indices, and the base vertex goes with them. */
static HRESULT WINAPI device_8_GetIndices(struct device *iface, void *buffer, UINT *base_vertex)
{
    LOCKED(device, iface);
    if (base_vertex)
        *base_vertex = device->state.indices ? device->state.base_vertex : 0;
    return state_get(device, STATE_INDICES, 0, buffer);
}

static HRESULT WINAPI device_8_CreateStateBlock(struct device *iface, D3DSTATEBLOCKTYPE type, DWORD *token)
{
    LOCKED(device, iface);
    IDirect3DStateBlock9 *block;
    HRESULT result = token ? DEVICE_9(CreateStateBlock, device, type, &block) : INVALID("the output is NULL");
    return FAILED(result) ? result : handle_add(device, HANDLE_STATE_BLOCK, hide(block), token);
}

static HRESULT WINAPI device_8_EndStateBlock(struct device *iface, DWORD *token)
{
    LOCKED(device, iface);
    IDirect3DStateBlock9 *block;
    HRESULT result = token ? DEVICE_9(EndStateBlock, device, &block) : INVALID("the output is NULL");
    return FAILED(result) ? result : handle_add(device, HANDLE_STATE_BLOCK, hide(block), token);
}

/* Games apply blocks that they have not made yet, and Windows does nothing. */
static HRESULT WINAPI device_8_ApplyStateBlock(struct device *iface, DWORD token)
{
    LOCKED(device, iface);
    void *block = handle_find(device, HANDLE_STATE_BLOCK, token);
    if (!block)
        return token ? INVALID("there is no state block %#lx", token) : D3D_OK;
    return state_block_Apply(block);
}

static HRESULT WINAPI device_8_CaptureStateBlock(struct device *iface, DWORD token)
{
    LOCKED(device, iface);
    void *block = handle_find(device, HANDLE_STATE_BLOCK, token);
    return block ? state_block_Capture(block) : INVALID("there is no state block %#lx", token);
}

static HRESULT WINAPI device_8_DeleteStateBlock(struct device *iface, DWORD token)
{
    LOCKED(device, iface);
    return handle_remove(device, HANDLE_STATE_BLOCK, token);
}

void state_add_methods_8(IDirect3DDevice8Vtbl *methods)
{
    ADD_METHOD_8(SetViewport);
    ADD_ACCESSORS_8(TextureStageState);
    ADD_ACCESSORS_8(StreamSource);
    ADD_ACCESSORS_8(Indices);
    ADD_METHOD_8(CreateStateBlock);
    ADD_METHOD_8(EndStateBlock);
    ADD_METHOD_8(ApplyStateBlock);
    ADD_METHOD_8(CaptureStateBlock);
    ADD_METHOD_8(DeleteStateBlock);
}

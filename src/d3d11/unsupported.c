/* The methods of features that we lack: tiles, counters and protected content.
 * Each answers as a Windows driver without the feature does, and logs once. */
#include "d3d11/context.h"

#define NO_TILES "tiled resources are not supported"

static HRESULT WINAPI device_CreateCounter(ID3D11Device5 *iface, const D3D11_COUNTER_DESC *desc, ID3D11Counter **out)
{
    GIVE(out, nullptr);
    return REJECT_PROBE(DXGI_ERROR_UNSUPPORTED, "there are no performance counters");
}

static void WINAPI device_CheckCounterInfo(ID3D11Device5 *iface, D3D11_COUNTER_INFO *info)
{
    GIVE(info, (D3D11_COUNTER_INFO){});
}

static HRESULT WINAPI device_CheckCounter(ID3D11Device5 *iface, const D3D11_COUNTER_DESC *desc,
                                          D3D11_COUNTER_TYPE *type, UINT *active, char *name, UINT *name_length,
                                          char *units, UINT *units_length, char *description, UINT *description_length)
{
    return REJECT_PROBE(E_INVALIDARG, "there are no performance counters");
}

static void WINAPI device_GetResourceTiling(ID3D11Device5 *iface, ID3D11Resource *resource, UINT *tile_count,
                                            D3D11_PACKED_MIP_DESC *packed, D3D11_TILE_SHAPE *shape, UINT *tiling_count,
                                            UINT first_tiling, D3D11_SUBRESOURCE_TILING *tilings)
{
    WARN_ONCE(NO_TILES);
    GIVE(tile_count, 0);
    GIVE(packed, (D3D11_PACKED_MIP_DESC){});
    GIVE(shape, (D3D11_TILE_SHAPE){});
    GIVE(tiling_count, 0);
}

void unsupported_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateCounter);
    DEVICE_METHOD(CheckCounterInfo);
    DEVICE_METHOD(CheckCounter);
    DEVICE_METHOD(GetResourceTiling);
}

static HRESULT WINAPI context_UpdateTileMappings(ID3D11DeviceContext4 *iface, ID3D11Resource *resource,
                                                 UINT region_count, const D3D11_TILED_RESOURCE_COORDINATE *starts,
                                                 const D3D11_TILE_REGION_SIZE *sizes, ID3D11Buffer *pool,
                                                 UINT range_count, const UINT *range_flags, const UINT *pool_offsets,
                                                 const UINT *tile_counts, UINT flags)
{
    return REJECT(E_INVALIDARG, NO_TILES);
}

static HRESULT WINAPI context_CopyTileMappings(ID3D11DeviceContext4 *iface, ID3D11Resource *target,
                                               const D3D11_TILED_RESOURCE_COORDINATE *to, ID3D11Resource *source,
                                               const D3D11_TILED_RESOURCE_COORDINATE *from,
                                               const D3D11_TILE_REGION_SIZE *size, UINT flags)
{
    return REJECT(E_INVALIDARG, NO_TILES);
}

static void WINAPI context_CopyTiles(ID3D11DeviceContext4 *iface, ID3D11Resource *resource,
                                     const D3D11_TILED_RESOURCE_COORDINATE *start, const D3D11_TILE_REGION_SIZE *size,
                                     ID3D11Buffer *buffer, UINT64 offset, UINT flags)
{
    WARN_ONCE(NO_TILES);
}

static void WINAPI context_UpdateTiles(ID3D11DeviceContext4 *iface, ID3D11Resource *resource,
                                       const D3D11_TILED_RESOURCE_COORDINATE *start, const D3D11_TILE_REGION_SIZE *size,
                                       const void *data, UINT flags)
{
    WARN_ONCE(NO_TILES);
}

static HRESULT WINAPI context_ResizeTilePool(ID3D11DeviceContext4 *iface, ID3D11Buffer *pool, UINT64 size)
{
    return REJECT(E_INVALIDARG, NO_TILES);
}

static void WINAPI context_TiledResourceBarrier(ID3D11DeviceContext4 *iface, ID3D11DeviceChild *before,
                                                ID3D11DeviceChild *after)
{
    WARN_ONCE(NO_TILES);
}

static void WINAPI context_SetHardwareProtectionState(ID3D11DeviceContext4 *iface, BOOL enable)
{
    if (enable)
        WARN_ONCE("protected content is not supported");
}

static void WINAPI context_GetHardwareProtectionState(ID3D11DeviceContext4 *iface, BOOL *enabled)
{
    GIVE(enabled, FALSE);
}

void unsupported_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(UpdateTileMappings);
    CONTEXT_METHOD(CopyTileMappings);
    CONTEXT_METHOD(CopyTiles);
    CONTEXT_METHOD(UpdateTiles);
    CONTEXT_METHOD(ResizeTilePool);
    CONTEXT_METHOD(TiledResourceBarrier);
    CONTEXT_METHOD(SetHardwareProtectionState);
    CONTEXT_METHOD(GetHardwareProtectionState);
}

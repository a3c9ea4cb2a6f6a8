/* 2D, cube and volume textures. Their methods find a level and pass the call on to it. */
#include "d3d9/device.h"

DWORD WINAPI texture_GetLOD(struct texture *texture)
{
    return texture->storage.traits >> TRAIT_LOD_SHIFT;
}

DWORD WINAPI texture_SetLOD(struct texture *texture, DWORD lod)
{
    LOCKED(device, texture->resource.device);
    struct storage *storage = &texture->storage;
    DWORD old = texture_GetLOD(texture);
    if (texture->resource.pool != D3DPOOL_MANAGED)
        return 0;
    storage->traits += (MIN(lod, storage->desc.levels - 1) - old) << TRAIT_LOD_SHIFT;
    for (uint32_t slot = 0; slot < SAMPLERS; slot++) {
        if (device->state.textures[slot] == texture) {
            device->texture_traits[slot] = storage->traits;
            device->dirty_samplers |= 1u << slot;
        }
    }
    return old;
}

DWORD WINAPI texture_GetLevelCount(struct texture *texture)
{
    return texture->storage.desc.levels;
}

static HRESULT WINAPI texture_SetAutoGenFilterType(struct texture *texture, D3DTEXTUREFILTERTYPE filter)
{
    if (filter == D3DTEXF_NONE)
        return INVALID("mipmaps need a filter");
    texture->storage.mip_filter = filter;
    return D3D_OK;
}

static D3DTEXTUREFILTERTYPE WINAPI texture_GetAutoGenFilterType(struct texture *texture)
{
    return texture->storage.mip_filter;
}

static void WINAPI texture_GenerateMipSubLevels(struct texture *texture)
{
    LOCKED(device, texture->resource.device);
    struct storage *storage = &texture->storage;
    if (storage->image && storage->image->desc.levels > storage->desc.levels) {
        storage->has_stale_mips = true;
        storage->is_stale = true;
        storage_refresh(storage);
    }
}

struct surface *texture_find_level(const struct texture *texture, UINT face, UINT level)
{
    const struct storage *storage = &texture->storage;
    if (com_is_destroyed(&texture->resource.com))
        return REJECT(nullptr, "the texture is already destroyed");
    if (face >= storage->layers)
        return REJECT(nullptr, "face %u exceeds the face count %u", face, storage->layers);
    /* Not logged: D3DX and games enumerate the levels until a call fails. */
    if (level >= storage->desc.levels)
        return nullptr;
    return &storage->surfaces[face * storage->desc.levels + level];
}

HRESULT WINAPI cube_GetCubeMapSurface(struct texture *texture, UINT face, UINT level, void **out)
{
    if (!out)
        return INVALID("the output is NULL");
    *out = com_share(texture_find_level(texture, face, level));
    return *out ? D3D_OK : D3DERR_INVALIDCALL;
}

HRESULT WINAPI texture_GetLevel(struct texture *texture, UINT level, void **out)
{
    return cube_GetCubeMapSurface(texture, 0, level, out);
}

static HRESULT WINAPI texture_GetLevelDesc(struct texture *texture, UINT level, void *desc)
{
    struct surface *surface = texture_find_level(texture, 0, level);
    if (!surface)
        return D3DERR_INVALIDCALL;
    return surface->resource.type == D3DRTYPE_VOLUME ? volume_GetDesc(surface, desc) : surface_GetDesc(surface, desc);
}

static HRESULT WINAPI cube_LockRect(struct texture *texture, UINT face, UINT level, D3DLOCKED_RECT *locked,
                                    const RECT *rect, DWORD flags)
{
    struct surface *surface = texture_find_level(texture, face, level);
    return surface ? surface_LockRect(surface, locked, rect, flags) : D3DERR_INVALIDCALL;
}

HRESULT WINAPI texture_LockRect(struct texture *texture, UINT level, D3DLOCKED_RECT *locked, const RECT *rect,
                                DWORD flags)
{
    return cube_LockRect(texture, 0, level, locked, rect, flags);
}

HRESULT WINAPI texture_LockBox(struct texture *texture, UINT level, D3DLOCKED_BOX *locked, const D3DBOX *box,
                               DWORD flags)
{
    struct surface *volume = texture_find_level(texture, 0, level);
    return volume ? volume_LockBox(volume, locked, box, flags) : D3DERR_INVALIDCALL;
}

static HRESULT WINAPI cube_UnlockRect(struct texture *texture, UINT face, UINT level)
{
    struct surface *surface = texture_find_level(texture, face, level);
    if (!surface)
        return D3DERR_INVALIDCALL;
    return surface->is_locked ? surface_Unlock(surface) : D3D_OK;
}

HRESULT WINAPI texture_Unlock(struct texture *texture, UINT level)
{
    struct surface *surface = texture_find_level(texture, 0, level);
    return surface ? surface_Unlock(surface) : D3DERR_INVALIDCALL;
}

static HRESULT add_dirty_box(struct texture *texture, UINT face, const D3DBOX *box)
{
    LOCKED(device, texture->resource.device);
    struct surface *top = texture_find_level(texture, face, 0);
    if (!top || (box && !surface_contains(top, box)))
        return INVALID("the dirty area is empty or outside the texture");
    if (texture->resource.pool != D3DPOOL_DEFAULT)
        surface_mark_dirty(top, box);
    return D3D_OK;
}

HRESULT WINAPI texture_AddDirtyBox(struct texture *texture, const D3DBOX *box)
{
    return add_dirty_box(texture, 0, box);
}

HRESULT WINAPI cube_AddDirtyRect(struct texture *texture, UINT face, const RECT *rect)
{
    D3DBOX box = rect ? box_from_rect(rect) : (D3DBOX){};
    return add_dirty_box(texture, face, rect ? &box : nullptr);
}

HRESULT WINAPI texture_AddDirtyRect(struct texture *texture, const RECT *rect)
{
    return cube_AddDirtyRect(texture, 0, rect);
}

static void texture_finish(struct com_object *object)
{
    struct storage *storage = &((struct texture *)object)->storage;
    for (uint32_t i = 0; storage->surfaces && i < storage_surface_count(storage); i++)
        com_finish_part(&storage->surfaces[i].resource.com);
    storage_finish(storage);
}

#define TEXTURE_METHODS                                                                                               \
    RESOURCE_METHODS, .SetLOD = (void *)texture_SetLOD, .GetLOD = (void *)texture_GetLOD,                             \
        .GetLevelCount = (void *)texture_GetLevelCount, .SetAutoGenFilterType = (void *)texture_SetAutoGenFilterType, \
        .GetAutoGenFilterType = (void *)texture_GetAutoGenFilterType,                                                 \
        .GenerateMipSubLevels = (void *)texture_GenerateMipSubLevels, .GetLevelDesc = (void *)texture_GetLevelDesc

static IDirect3DTexture9Vtbl flat_methods = {
    TEXTURE_METHODS,
    .GetSurfaceLevel = (void *)texture_GetLevel,
    .LockRect = (void *)texture_LockRect,
    .UnlockRect = (void *)texture_Unlock,
    .AddDirtyRect = (void *)texture_AddDirtyRect,
};
COM_ENTRY_POINTS(flat_methods)

static IDirect3DCubeTexture9Vtbl cube_methods = {
    TEXTURE_METHODS,
    .GetCubeMapSurface = (void *)cube_GetCubeMapSurface,
    .LockRect = (void *)cube_LockRect,
    .UnlockRect = (void *)cube_UnlockRect,
    .AddDirtyRect = (void *)cube_AddDirtyRect,
};
COM_ENTRY_POINTS(cube_methods)

static IDirect3DVolumeTexture9Vtbl volume_methods = {
    TEXTURE_METHODS,
    .GetVolumeLevel = (void *)texture_GetLevel,
    .LockBox = (void *)texture_LockBox,
    .UnlockBox = (void *)texture_Unlock,
    .AddDirtyBox = (void *)texture_AddDirtyBox,
};
COM_ENTRY_POINTS(volume_methods)

#define TEXTURE_CLASS(methods, iid)                                                                         \
    { .vtbl = &(methods),                                                                                   \
      .iids = (const IID *const[]){ &(iid), &IID_IDirect3DBaseTexture9, &IID_IDirect3DResource9, nullptr }, \
      .size = sizeof(struct texture),                                                                       \
      .finish = texture_finish }

static const struct com_class texture_classes[] = {
    [D3DRTYPE_TEXTURE] = TEXTURE_CLASS(flat_methods, IID_IDirect3DTexture9),
    [D3DRTYPE_VOLUMETEXTURE] = TEXTURE_CLASS(volume_methods, IID_IDirect3DVolumeTexture9),
    [D3DRTYPE_CUBETEXTURE] = TEXTURE_CLASS(cube_methods, IID_IDirect3DCubeTexture9),
};

static HRESULT create(struct device *device, const struct storage_desc *desc, void **out)
{
    if (!out)
        return INVALID("the output is NULL");
    *out = nullptr;
    /* The surfaces share the texture's allocation, so that they too can be released after it is destroyed. */
    uint32_t count = storage_count_layers(desc) * storage_count_levels(desc);
    struct texture *texture =
        com_new_with_parts(&texture_classes[desc->type], &device->com, count * sizeof(struct surface));
    if (!texture)
        return E_OUTOFMEMORY;
    HRESULT result = storage_plan(&texture->storage, &texture->resource, device, desc);
    if (SUCCEEDED(result)) {
        for (uint32_t i = 0; i < count; i++)
            surface_init_part(&texture->surfaces[i], texture);
        result = storage_create(&texture->storage, texture->surfaces);
    }
    if (FAILED(result))
        com_release(texture);
    else
        *out = texture;
    return result;
}

HRESULT texture_create(IDirect3DDevice9Ex *iface, const struct storage_desc *desc, void **out)
{
    struct device *device = (struct device *)iface;
    HRESULT result = create(device, desc, out);
    return device_reclaim(device, result) ? create(device, desc, out) : result;
}

static HRESULT WINAPI device_CreateTexture(IDirect3DDevice9Ex *iface, UINT width, UINT height, UINT levels, DWORD usage,
                                           D3DFORMAT format, D3DPOOL pool, IDirect3DTexture9 **out, HANDLE *shared)
{
    struct storage_desc desc = {
        D3DRTYPE_TEXTURE, format, pool, usage, { width, height, 1 }, levels, .shared = shared
    };
    return texture_create(iface, &desc, (void **)out);
}

static HRESULT WINAPI device_CreateCubeTexture(IDirect3DDevice9Ex *iface, UINT edge, UINT levels, DWORD usage,
                                               D3DFORMAT format, D3DPOOL pool, IDirect3DCubeTexture9 **out,
                                               HANDLE *shared)
{
    struct storage_desc desc = {
        D3DRTYPE_CUBETEXTURE, format, pool, usage, { edge, edge, 1 }, levels, .shared = shared
    };
    return texture_create(iface, &desc, (void **)out);
}

static HRESULT WINAPI device_CreateVolumeTexture(IDirect3DDevice9Ex *iface, UINT width, UINT height, UINT depth,
                                                 UINT levels, DWORD usage, D3DFORMAT format, D3DPOOL pool,
                                                 IDirect3DVolumeTexture9 **out, HANDLE *shared)
{
    struct storage_desc desc = { D3DRTYPE_VOLUMETEXTURE, format, pool, usage, { width, height, depth }, levels,
                                 .shared = shared };
    return texture_create(iface, &desc, (void **)out);
}

void texture_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(CreateTexture);
    ADD_METHOD(CreateCubeTexture);
    ADD_METHOD(CreateVolumeTexture);
}

/* Buffers, textures, surfaces and volumes. */
#include "d3d8/layer.h"

enum { USAGES_IN_8 = 2 * D3DUSAGE_DYNAMIC - 1 };

/* A back buffer's container is the device, whichever swap chain has it. */
static HRESULT WINAPI surface_8_GetContainer(struct surface *surface, REFIID iid, void **out)
{
    if (!out)
        return INVALID("the output is NULL");
    bool is_level = surface->storage->desc.type != D3DRTYPE_SURFACE;
    return query_8(is_level ? surface->container : &surface->resource.device->com, iid, out);
}

static HRESULT WINAPI surface_8_GetDesc(struct surface *surface, struct surface_desc_8 *out)
{
    if (!surface || !out)
        return INVALID("there is no such level, or the output is NULL");
    const struct storage_desc *desc = &surface->storage->desc;
    *out = (struct surface_desc_8){ desc->format,          D3DRTYPE_SURFACE,
                                    desc->usage,           desc->pool,
                                    surface->slice_pitch,  desc->multisample,
                                    surface->extent.width, surface->extent.height };
    return D3D_OK;
}

static HRESULT WINAPI volume_8_GetDesc(struct surface *volume, struct volume_desc_8 *out)
{
    if (!volume || !out)
        return INVALID("there is no such level, or the output is NULL");
    const struct storage_desc *desc = &volume->storage->desc;
    VkExtent3D extent = volume->extent;
    *out = (struct volume_desc_8){
        desc->format, D3DRTYPE_VOLUME, desc->usage, desc->pool, volume->slice_pitch * extent.depth,
        extent.width, extent.height,   extent.depth
    };
    return D3D_OK;
}

/* Only the levels of a 2D texture take any rectangle, and leave the output alone when they fail. */
static HRESULT WINAPI surface_8_LockRect(struct surface *surface, D3DLOCKED_RECT *locked, const RECT *rect, DWORD flags)
{
    if (locked && surface->storage->desc.type != D3DRTYPE_TEXTURE) {
        *locked = (D3DLOCKED_RECT){};
        D3DBOX box = rect ? box_from_rect(rect) : surface_box(surface);
        if (!surface_contains(surface, &box))
            return INVALID("the rectangle is empty or outside the surface");
    }
    return surface_LockRect(surface, locked, rect, flags);
}

static HRESULT WINAPI texture_8_GetLevelDesc(struct texture *texture, UINT level, void *out)
{
    struct surface *surface = texture_find_level(texture, 0, level);
    return texture->resource.type == D3DRTYPE_VOLUMETEXTURE ? volume_8_GetDesc(surface, out)
                                                            : surface_8_GetDesc(surface, out);
}

static HRESULT WINAPI cube_8_LockRect(struct texture *texture, UINT face, UINT level, D3DLOCKED_RECT *locked,
                                      const RECT *rect, DWORD flags)
{
    struct surface *surface = texture_find_level(texture, face, level);
    return surface ? surface_8_LockRect(surface, locked, rect, flags) : D3DERR_INVALIDCALL;
}

static HRESULT WINAPI cube_8_UnlockRect(struct texture *texture, UINT face, UINT level)
{
    struct surface *surface = texture_find_level(texture, face, level);
    return surface ? surface_Unlock(surface) : D3DERR_INVALIDCALL;
}

/* Direct3D 9's lists of methods serve here too, but for their first. */
#undef UNKNOWN_METHODS
#define UNKNOWN_METHODS UNKNOWN_METHODS_8

#define BUFFER_METHODS RESOURCE_METHODS, .Lock = (void *)buffer_Lock, .Unlock = (void *)buffer_Unlock
#define TEXTURE_METHODS                                                                   \
    RESOURCE_METHODS, .SetLOD = (void *)texture_SetLOD, .GetLOD = (void *)texture_GetLOD, \
        .GetLevelCount = (void *)texture_GetLevelCount, .GetLevelDesc = (void *)texture_8_GetLevelDesc

static IDirect3DVertexBuffer8Vtbl vertex_buffer_methods = { BUFFER_METHODS, .GetDesc = (void *)vertex_buffer_GetDesc };
COM_ENTRY_POINTS(vertex_buffer_methods)
static IDirect3DIndexBuffer8Vtbl index_buffer_methods = { BUFFER_METHODS, .GetDesc = (void *)index_buffer_GetDesc };
COM_ENTRY_POINTS(index_buffer_methods)

static IDirect3DSurface8Vtbl surface_methods = {
    PRIVATE_DATA_METHODS,
    .GetContainer = (void *)surface_8_GetContainer,
    .GetDesc = (void *)surface_8_GetDesc,
    .LockRect = (void *)surface_8_LockRect,
    .UnlockRect = (void *)surface_Unlock,
};
COM_ENTRY_POINTS(surface_methods)

static IDirect3DVolume8Vtbl volume_methods = {
    PRIVATE_DATA_METHODS,
    .GetContainer = (void *)surface_8_GetContainer,
    .GetDesc = (void *)volume_8_GetDesc,
    .LockBox = (void *)volume_LockBox,
    .UnlockBox = (void *)surface_Unlock,
};
COM_ENTRY_POINTS(volume_methods)

static IDirect3DTexture8Vtbl flat_texture_methods = {
    TEXTURE_METHODS,
    .GetSurfaceLevel = (void *)texture_GetLevel,
    .LockRect = (void *)texture_LockRect,
    .UnlockRect = (void *)texture_Unlock,
    .AddDirtyRect = (void *)texture_AddDirtyRect,
};
COM_ENTRY_POINTS(flat_texture_methods)

static IDirect3DCubeTexture8Vtbl cube_texture_methods = {
    TEXTURE_METHODS,
    .GetCubeMapSurface = (void *)cube_GetCubeMapSurface,
    .LockRect = (void *)cube_8_LockRect,
    .UnlockRect = (void *)cube_8_UnlockRect,
    .AddDirtyRect = (void *)cube_AddDirtyRect,
};
COM_ENTRY_POINTS(cube_texture_methods)

static IDirect3DVolumeTexture8Vtbl volume_texture_methods = {
    TEXTURE_METHODS,
    .GetVolumeLevel = (void *)texture_GetLevel,
    .LockBox = (void *)texture_LockBox,
    .UnlockBox = (void *)texture_Unlock,
    .AddDirtyBox = (void *)texture_AddDirtyBox,
};
COM_ENTRY_POINTS(volume_texture_methods)

void surface_adopt(void *surface)
{
    adopt(surface, &surface_methods);
}

/* These failures leave the output as it was. */
static HRESULT check_request(D3DFORMAT format, const void *out)
{
    return out && format && format_is_in_8(format) ? D3D_OK
                                                   : INVALID("the output is NULL, or there is no format %#x", format);
}

static HRESULT create_texture(struct device *device, struct storage_desc desc, void *methods, struct texture **out)
{
    desc.usage &= USAGES_IN_8;
    HRESULT result = check_request(desc.format, out);
    if (SUCCEEDED(result))
        result = texture_create((void *)device, &desc, (void **)out);
    if (FAILED(result))
        return result;
    struct texture *texture = adopt(*out, methods);
    for (uint32_t i = 0; i < storage_surface_count(&texture->storage); i++)
        adopt(&texture->storage.surfaces[i],
              desc.type == D3DRTYPE_VOLUMETEXTURE ? (void *)&volume_methods : &surface_methods);
    return D3D_OK;
}

static HRESULT WINAPI device_8_CreateTexture(struct device *device, UINT width, UINT height, UINT levels, DWORD usage,
                                             D3DFORMAT format, D3DPOOL pool, struct texture **out)
{
    struct storage_desc desc = { D3DRTYPE_TEXTURE, format, pool, usage, { width, height, 1 }, .levels = levels };
    return create_texture(device, desc, &flat_texture_methods, out);
}

static HRESULT WINAPI device_8_CreateCubeTexture(struct device *device, UINT edge, UINT levels, DWORD usage,
                                                 D3DFORMAT format, D3DPOOL pool, struct texture **out)
{
    struct storage_desc desc = { D3DRTYPE_CUBETEXTURE, format, pool, usage, { edge, edge, 1 }, .levels = levels };
    return create_texture(device, desc, &cube_texture_methods, out);
}

static HRESULT WINAPI device_8_CreateVolumeTexture(struct device *device, UINT width, UINT height, UINT depth,
                                                   UINT levels, DWORD usage, D3DFORMAT format, D3DPOOL pool,
                                                   struct texture **out)
{
    struct storage_desc desc = {
        D3DRTYPE_VOLUMETEXTURE, format, pool, usage, { width, height, depth }, .levels = levels
    };
    return create_texture(device, desc, &volume_texture_methods, out);
}

static HRESULT create_surface(struct device *device, struct storage_desc desc, void **out)
{
    HRESULT result = check_request(desc.format, out);
    if (FAILED(result))
        return result;
    *out = nullptr;
    const struct format *format = format_find(desc.format);
    if (desc.multisample == D3DMULTISAMPLE_NONMASKABLE || desc.multisample > D3DMULTISAMPLE_16_SAMPLES)
        return INVALID("there is no multisample type %u", desc.multisample);
    if (format && !format_sample_qualities(format, device->adapter, desc.multisample))
        return REJECT(D3DERR_NOTAVAILABLE, "format %#x cannot have %u samples", desc.format, desc.multisample);
    result = surface_create_for_application(device, &desc, (struct surface **)out);
    surface_adopt(*out);
    return result;
}

static HRESULT WINAPI device_8_CreateRenderTarget(struct device *device, UINT width, UINT height, D3DFORMAT format,
                                                  D3DMULTISAMPLE_TYPE multisample, BOOL lockable, void **out)
{
    struct storage_desc desc = { .format = format,
                                 .usage = D3DUSAGE_RENDERTARGET,
                                 .extent = { width, height, 1 },
                                 .multisample = multisample,
                                 .lockable = lockable };
    return create_surface(device, desc, out);
}

static HRESULT WINAPI device_8_CreateDepthStencilSurface(struct device *device, UINT width, UINT height,
                                                         D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample, void **out)
{
    struct storage_desc desc = {
        .format = format, .usage = D3DUSAGE_DEPTHSTENCIL, .extent = { width, height, 1 }, .multisample = multisample
    };
    return create_surface(device, desc, out);
}

static HRESULT WINAPI device_8_CreateImageSurface(struct device *device, UINT width, UINT height, D3DFORMAT format,
                                                  void **out)
{
    if (out)
        *out = nullptr;
    struct storage_desc desc = { .format = format, .pool = D3DPOOL_SYSTEMMEM, .extent = { width, height, 1 } };
    return create_surface(device, desc, out);
}

static HRESULT WINAPI device_8_CreateVertexBuffer(struct device *device, UINT size, DWORD usage, DWORD fvf,
                                                  D3DPOOL pool, void **out)
{
    HRESULT result = DEVICE_9(CreateVertexBuffer, device, size, usage & USAGES_IN_8, fvf, pool, (void *)out, nullptr);
    if (SUCCEEDED(result))
        adopt(*out, &vertex_buffer_methods);
    return result;
}

static HRESULT WINAPI device_8_CreateIndexBuffer(struct device *device, UINT size, DWORD usage, D3DFORMAT format,
                                                 D3DPOOL pool, void **out)
{
    HRESULT result = DEVICE_9(CreateIndexBuffer, device, size, usage & USAGES_IN_8, format, pool, (void *)out, nullptr);
    if (SUCCEEDED(result))
        adopt(*out, &index_buffer_methods);
    return result;
}

void resources_add_methods_8(IDirect3DDevice8Vtbl *methods)
{
    ADD_METHOD_8(CreateTexture);
    ADD_METHOD_8(CreateCubeTexture);
    ADD_METHOD_8(CreateVolumeTexture);
    ADD_METHOD_8(CreateRenderTarget);
    ADD_METHOD_8(CreateDepthStencilSurface);
    ADD_METHOD_8(CreateImageSurface);
    ADD_METHOD_8(CreateVertexBuffer);
    ADD_METHOD_8(CreateIndexBuffer);
}

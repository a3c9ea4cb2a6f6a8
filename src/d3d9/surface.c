/* Surfaces and volumes: a texture's levels, and surfaces that stand alone. */
#include "d3d9/device.h"

struct lone_surface {
    struct surface surface;
    struct storage storage;
};

static HRESULT WINAPI surface_GetContainer(struct surface *surface, REFIID iid, void **out)
{
    if (!out)
        return INVALID("the output is NULL");
    return com_query(surface->container ? surface->container : &surface->resource.device->com, iid, out);
}

HRESULT WINAPI surface_GetDesc(struct surface *surface, D3DSURFACE_DESC *desc)
{
    const struct storage_desc *own = &surface->storage->desc;
    if (!desc)
        return INVALID("the output is NULL");
    *desc = (D3DSURFACE_DESC){
        own->format,           D3DRTYPE_SURFACE,      own->usage, own->pool, own->multisample, own->quality,
        surface->extent.width, surface->extent.height
    };
    return D3D_OK;
}

HRESULT WINAPI volume_GetDesc(struct surface *volume, D3DVOLUME_DESC *desc)
{
    const struct storage_desc *own = &volume->storage->desc;
    VkExtent3D extent = volume->extent;
    if (!desc)
        return INVALID("the output is NULL");
    *desc = (D3DVOLUME_DESC){ own->format,  D3DRTYPE_VOLUME, own->usage,  own->pool,
                              extent.width, extent.height,   extent.depth };
    return D3D_OK;
}

/* Windows checks the box of a volume, and of blocks in video memory. Games pass nonsense for the rest. */
static bool accepts_box(const struct surface *surface, const D3DBOX *box)
{
    const struct storage *storage = surface->storage;
    bool has_blocks = storage->format->block_width > 1;
    if (storage->desc.type != D3DRTYPE_VOLUMETEXTURE && !(has_blocks && storage->desc.pool == D3DPOOL_DEFAULT))
        return true;
    return surface_contains(surface, box) && surface_aligns(surface, box);
}

static ptrdiff_t box_offset(const struct surface *surface, const D3DBOX *box)
{
    const struct format *format = surface->storage->format;
    ptrdiff_t x = (int)box->Left;
    ptrdiff_t y = (int)box->Top;
    if (!(format->flags & FORMAT_OPAQUE_BLOCKS)) {
        x = x / format->block_width * format->bytes;
        y /= format->block_height;
    }
    return (ptrdiff_t)box->Front * (ptrdiff_t)surface->slice_pitch + y * (ptrdiff_t)surface->row_pitch + x;
}

/* Windows maps a lockable surface of the default pool directly, so writes outside the box take effect too. A small
 * surface is uploaded whole for little more than the cost of any upload. */
static bool is_small(const struct surface *surface)
{
    enum { MAX_SMALL_BYTES = 16 * KIB };
    return (uint64_t)surface->slice_pitch * surface->extent.depth <= MAX_SMALL_BYTES;
}

HRESULT WINAPI volume_LockBox(struct surface *volume, D3DLOCKED_BOX *locked, const D3DBOX *box, DWORD flags)
{
    LOCKED(device, volume->resource.device);
    struct storage *storage = volume->storage;
    if (!locked || volume->is_locked || storage->dc_owner)
        return INVALID("the output is NULL, or the level is locked already");
    if (!storage->desc.lockable) {
        locked->pBits = nullptr;
        return INVALID("the resource is not lockable");
    }
    if (box && !accepts_box(volume, box))
        return INVALID("the area is empty, outside the level or splits a block");

    bool in_video_memory = storage->desc.pool == D3DPOOL_DEFAULT;
    /* One dirty box around two distant locks would upload far more than they wrote. */
    if (in_video_memory && box && volume->dirty.Right)
        storage_refresh(storage);
    bool discards = (flags & D3DLOCK_DISCARD) && !(flags & D3DLOCK_READONLY) && in_video_memory && !box;
    char *data = surface_map(volume, discards).data;
    if (!data)
        return REJECT(E_OUTOFMEMORY, "no memory to lock a texture");
    if (!(flags & D3DLOCK_READONLY) && (in_video_memory || !(flags & D3DLOCK_NO_DIRTY_UPDATE)))
        surface_mark_dirty(volume, in_video_memory && is_small(volume) ? nullptr : box);
    else
        storage->has_unmarked_writes = true;
    volume->is_locked = true;
    storage->locks++;
    *locked =
        (D3DLOCKED_BOX){ (INT)volume->row_pitch, (INT)volume->slice_pitch, data + (box ? box_offset(volume, box) : 0) };
    return D3D_OK;
}

HRESULT WINAPI surface_LockRect(struct surface *surface, D3DLOCKED_RECT *locked, const RECT *rect, DWORD flags)
{
    D3DBOX box = rect ? box_from_rect(rect) : (D3DBOX){};
    D3DLOCKED_BOX locked_box;
    HRESULT result = volume_LockBox(surface, locked ? &locked_box : nullptr, rect ? &box : nullptr, flags);
    if (SUCCEEDED(result) && locked)
        *locked = (D3DLOCKED_RECT){ locked_box.RowPitch, locked_box.pBits };
    return result;
}

static void unlock(struct surface *surface)
{
    struct storage *storage = surface->storage;
    surface->is_locked = false;
    storage->locks--;
    surface_unmap(surface);
    /* A draw may have uploaded the level while it was still being written. */
    if (storage->image && surface->dirty.Right)
        storage_mark_stale(storage);
    /* Anything but a target is uploaded at its next use, since games go on writing after the unlock. */
    if (storage->desc.usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL))
        storage_refresh(storage);
}

HRESULT WINAPI surface_Unlock(struct surface *surface)
{
    LOCKED(device, surface->resource.device);
    const struct storage *storage = surface->storage;
    if (storage->dc_owner)
        return D3D_OK;
    if (!surface->is_locked && storage->desc.type == D3DRTYPE_TEXTURE && storage->desc.lockable)
        return D3D_OK;
    if (!surface->is_locked)
        return INVALID("level %u is not locked", surface->level);
    unlock(surface);
    return D3D_OK;
}

static HRESULT WINAPI surface_GetDC(IDirect3DSurface9 *iface, HDC *dc)
{
    struct surface *surface = (struct surface *)iface;
    struct storage *storage = surface->storage;
    LOCKED(device, surface->resource.device);
    if (!dc || !(storage->format->flags & FORMAT_DC) || storage->locks)
        return INVALID("the output is NULL, GDI does not know the format, or a level is locked");
    D3DLOCKED_RECT locked;
    HRESULT result = surface_LockRect(surface, &locked, nullptr, 0);
    if (FAILED(result))
        return result;
    if (!memory_dc_create(&surface->dc, locked.pBits, (enum dc_format)storage->desc.format, surface->extent.width,
                          surface->extent.height, locked.Pitch)) {
        unlock(surface);
        return INVALID("GDI made no device context");
    }
    storage->dc_owner = surface;
    *dc = surface->dc.dc;
    return D3D_OK;
}

static HRESULT WINAPI surface_ReleaseDC(IDirect3DSurface9 *iface, HDC dc)
{
    struct surface *surface = (struct surface *)iface;
    LOCKED(device, surface->resource.device);
    if (!dc || dc != surface->dc.dc)
        return INVALID("that is not this surface's device context");
    memory_dc_destroy(&surface->dc);
    surface->storage->dc_owner = nullptr;
    unlock(surface);
    return D3D_OK;
}

static void lone_surface_finish(struct com_object *object)
{
    storage_finish(&((struct lone_surface *)object)->storage);
}

static IDirect3DSurface9Vtbl surface_methods = {
    RESOURCE_METHODS,
    .GetContainer = (void *)surface_GetContainer,
    .GetDesc = (void *)surface_GetDesc,
    .LockRect = (void *)surface_LockRect,
    .UnlockRect = (void *)surface_Unlock,
    .GetDC = surface_GetDC,
    .ReleaseDC = surface_ReleaseDC,
};
COM_ENTRY_POINTS(surface_methods)

static IDirect3DVolume9Vtbl volume_methods = {
    PRIVATE_DATA_METHODS,
    .GetContainer = (void *)surface_GetContainer,
    .GetDesc = (void *)volume_GetDesc,
    .LockBox = (void *)volume_LockBox,
    .UnlockBox = (void *)surface_Unlock,
};
COM_ENTRY_POINTS(volume_methods)

static const IID *const surface_iids[] = { &IID_IDirect3DSurface9, &IID_IDirect3DResource9, nullptr };
static const struct com_class level_class = { .vtbl = &surface_methods, .iids = surface_iids };
static const struct com_class volume_class = { .vtbl = &volume_methods,
                                               .iids = (const IID *const[]){ &IID_IDirect3DVolume9, nullptr } };
static const struct com_class lone_surface_class = {
    .vtbl = &surface_methods,
    .iids = surface_iids,
    .size = sizeof(struct lone_surface),
    .finish = lone_surface_finish,
};

void surface_init_part(struct surface *surface, struct texture *texture)
{
    bool is_volume = texture->resource.type == D3DRTYPE_VOLUMETEXTURE;
    com_init_part(&surface->resource.com, is_volume ? &volume_class : &level_class, &texture->resource.com);
    surface->resource.device = texture->resource.device;
    surface->resource.type = is_volume ? D3DRTYPE_VOLUME : D3DRTYPE_SURFACE;
    surface->resource.pool = texture->resource.pool;
    surface->resource.usage = texture->resource.usage;
    surface->container = &texture->resource.com;
}

HRESULT surface_create(struct device *device, const struct storage_desc *desc, struct surface **surface)
{
    *surface = nullptr;
    struct lone_surface *lone = com_new_hidden(&lone_surface_class, &device->com);
    if (!lone)
        return E_OUTOFMEMORY;
    struct storage_desc flat = *desc;
    flat.type = D3DRTYPE_SURFACE;
    flat.levels = 1;
    HRESULT result = storage_plan(&lone->storage, &lone->surface.resource, device, &flat);
    if (SUCCEEDED(result))
        result = storage_create(&lone->storage, &lone->surface);
    if (FAILED(result))
        com_drop(lone);
    else
        *surface = &lone->surface;
    return result;
}

HRESULT surface_create_for_application(struct device *device, const struct storage_desc *desc, struct surface **out)
{
    HRESULT result = surface_create(device, desc, out);
    if (device_reclaim(device, result))
        result = surface_create(device, desc, out);
    com_drop(com_share(*out));
    return result;
}

static HRESULT create_for_application(IDirect3DDevice9Ex *iface, struct storage_desc desc, DWORD extra_usage,
                                      IDirect3DSurface9 **out)
{
    enum { RESTRICTIONS = 0x800 | 0x1000 | 0x2000 }; /* of content, and of sharing by the driver or by anyone */
    if (!out)
        return INVALID("the output is NULL");
    if (!format_find(desc.format))
        *out = nullptr;
    if (extra_usage & ~(RESTRICTIONS | D3DUSAGE_NONSECURE))
        return INVALID("usage %#lx cannot be added to a surface", extra_usage);
    desc.usage |= extra_usage;
    return surface_create_for_application((struct device *)iface, &desc, (struct surface **)out);
}

static HRESULT WINAPI device_CreateRenderTargetEx(IDirect3DDevice9Ex *iface, UINT width, UINT height, D3DFORMAT format,
                                                  D3DMULTISAMPLE_TYPE multisample, DWORD quality, BOOL lockable,
                                                  IDirect3DSurface9 **out, HANDLE *shared, DWORD usage)
{
    struct storage_desc desc = { .format = format,
                                 .usage = D3DUSAGE_RENDERTARGET,
                                 .extent = { width, height, 1 },
                                 .multisample = multisample,
                                 .quality = quality,
                                 .lockable = lockable,
                                 .shared = shared };
    return create_for_application(iface, desc, usage, out);
}

static HRESULT WINAPI device_CreateRenderTarget(IDirect3DDevice9Ex *iface, UINT width, UINT height, D3DFORMAT format,
                                                D3DMULTISAMPLE_TYPE multisample, DWORD quality, BOOL lockable,
                                                IDirect3DSurface9 **out, HANDLE *shared)
{
    return device_CreateRenderTargetEx(iface, width, height, format, multisample, quality, lockable, out, shared, 0);
}

static HRESULT WINAPI device_CreateDepthStencilSurfaceEx(IDirect3DDevice9Ex *iface, UINT width, UINT height,
                                                         D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample,
                                                         DWORD quality, BOOL discard, IDirect3DSurface9 **out,
                                                         HANDLE *shared, DWORD usage)
{
    struct storage_desc desc = { .format = format,
                                 .usage = D3DUSAGE_DEPTHSTENCIL,
                                 .extent = { width, height, 1 },
                                 .multisample = multisample,
                                 .quality = quality,
                                 .shared = shared };
    return create_for_application(iface, desc, usage, out);
}

static HRESULT WINAPI device_CreateDepthStencilSurface(IDirect3DDevice9Ex *iface, UINT width, UINT height,
                                                       D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample, DWORD quality,
                                                       BOOL discard, IDirect3DSurface9 **out, HANDLE *shared)
{
    return device_CreateDepthStencilSurfaceEx(iface, width, height, format, multisample, quality, discard, out, shared,
                                              0);
}

static HRESULT WINAPI device_CreateOffscreenPlainSurfaceEx(IDirect3DDevice9Ex *iface, UINT width, UINT height,
                                                           D3DFORMAT format, D3DPOOL pool, IDirect3DSurface9 **out,
                                                           HANDLE *shared, DWORD usage)
{
    struct storage_desc desc = {
        .format = format, .pool = pool, .extent = { width, height, 1 }, .lockable = true, .shared = shared
    };
    return create_for_application(iface, desc, usage, out);
}

static HRESULT WINAPI device_CreateOffscreenPlainSurface(IDirect3DDevice9Ex *iface, UINT width, UINT height,
                                                         D3DFORMAT format, D3DPOOL pool, IDirect3DSurface9 **out,
                                                         HANDLE *shared)
{
    return device_CreateOffscreenPlainSurfaceEx(iface, width, height, format, pool, out, shared, 0);
}

void surface_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(CreateRenderTarget);
    ADD_METHOD(CreateRenderTargetEx);
    ADD_METHOD(CreateDepthStencilSurface);
    ADD_METHOD(CreateDepthStencilSurfaceEx);
    ADD_METHOD(CreateOffscreenPlainSurface);
    ADD_METHOD(CreateOffscreenPlainSurfaceEx);
}

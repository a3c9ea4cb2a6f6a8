/* Render targets, the depth buffer, and Clear. */
#include "d3d9/device.h"

void device_bind_target(struct device *device, uint32_t index, struct surface *surface)
{
    struct surface **slot = index < TARGETS ? &device->targets[index] : &device->depth_stencil;
    if (*slot == surface)
        return;
    if (*slot)
        surface_note_gpu_write(*slot);
    com_hold(&device->holder, surface);
    *slot = surface;
    for (uint32_t i = 0; !index && surface && i < PIXEL_SAMPLERS; i++) { /* see copy_sampled_target */
        if (device->state.textures[i] && &device->state.textures[i]->storage == surface->storage)
            device->dirty_textures |= 1u << i;
    }
    device->dirty |= DIRTY_TARGETS | DIRTY_PIXEL_KEY; /* alpha test depends on multisampling */
}

static HRESULT WINAPI device_SetRenderTarget(IDirect3DDevice9Ex *iface, DWORD index, IDirect3DSurface9 *surface_iface)
{
    LOCKED(device, iface);
    struct surface *surface = (struct surface *)surface_iface;
    if (index >= TARGETS && !surface) /* not logged: applications unbind more targets than exist */
        return D3DERR_INVALIDCALL;
    if (index >= TARGETS || (!index && !surface))
        return INVALID("there is no target %lu, or the first is NULL", index);
    if (surface && (!(surface->resource.usage & D3DUSAGE_RENDERTARGET) || surface->resource.device != device))
        return INVALID("the surface is not a render target of this device");
    bool ends_pass = device->targets[index] != surface;
    device_bind_target(device, index, surface);
    if (index)
        return D3D_OK;
    D3DVIEWPORT9 viewport = { 0, 0, surface->extent.width, surface->extent.height, 0, 1 };
    RECT scissor = { 0, 0, (LONG)viewport.Width, (LONG)viewport.Height };
    state_write(device, STATE_VIEWPORT, 0, &viewport);
    state_write(device, STATE_SCISSOR, 0, &scissor);
    if (ends_pass)
        stream_submit_if_idle(device->stream);
    return D3D_OK;
}

static HRESULT WINAPI device_GetRenderTarget(IDirect3DDevice9Ex *iface, DWORD index, IDirect3DSurface9 **out)
{
    LOCKED(device, iface);
    if (!out || index >= TARGETS)
        return INVALID("the output is NULL, or there is no target %lu", index);
    *out = com_share(device->targets[index]);
    return *out ? D3D_OK : D3DERR_NOTFOUND;
}

static HRESULT WINAPI device_SetDepthStencilSurface(IDirect3DDevice9Ex *iface, IDirect3DSurface9 *surface_iface)
{
    LOCKED(device, iface);
    struct surface *surface = (struct surface *)surface_iface;
    if (surface && (!(surface->resource.usage & D3DUSAGE_DEPTHSTENCIL) || surface->resource.device != device))
        return INVALID("the surface is not a depth buffer of this device");
    device_bind_target(device, TARGETS, surface);
    return D3D_OK;
}

static HRESULT WINAPI device_GetDepthStencilSurface(IDirect3DDevice9Ex *iface, IDirect3DSurface9 **out)
{
    LOCKED(device, iface);
    if (!out)
        return INVALID("the output is NULL");
    *out = com_share(device->depth_stencil);
    return *out ? D3D_OK : D3DERR_NOTFOUND;
}

void device_resolve_depth(struct device *device)
{
    struct surface *source = device_depth_in_use(device);
    struct surface *target = device->state.textures[0] ? device->state.textures[0]->storage.surfaces : nullptr;
    if (source && target && (target->storage->format->flags & FORMAT_DEPTH) &&
        same_words(&source->extent, &target->extent, sizeof(source->extent)))
        surface_blit(target, nullptr, source, nullptr, false);
    else
        WARN_ONCE("RESZ needs a depth buffer, and a depth texture of its size in sampler 0");
}

static RECT intersect(RECT a, RECT b)
{
    return (RECT){ MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right), MIN(a.bottom, b.bottom) };
}

static bool area_on_surface(const struct surface *surface, RECT rect, VkRect2D *area)
{
    if (!surface)
        return false;
    rect = intersect(rect, (RECT){ 0, 0, (LONG)surface->extent.width, (LONG)surface->extent.height });
    if (rect.left >= rect.right || rect.top >= rect.bottom)
        return false;
    *area = (VkRect2D){ { rect.left, rect.top }, { rect.right - rect.left, rect.bottom - rect.top } };
    return true;
}

static void clear_rect(struct device *device, RECT rect, DWORD flags, D3DCOLOR color, VkClearDepthStencilValue value)
{
    VkRect2D area;
    for (int i = 0; i < TARGETS && (flags & D3DCLEAR_TARGET); i++) {
        if (area_on_surface(device->targets[i], rect, &area))
            surface_clear(device->targets[i], area, color, device->state.render[D3DRS_SRGBWRITEENABLE]);
    }
    struct surface *depth = device_depth_in_use(device);
    if (!area_on_surface(depth, rect, &area))
        return;
    VkImageAspectFlags aspects = flags & D3DCLEAR_ZBUFFER ? VK_IMAGE_ASPECT_DEPTH_BIT : 0;
    /* Stencil that the application cannot see goes with the depth, which keeps the clear whole. */
    if (flags & (depth->storage->format->flags & FORMAT_STENCIL ? D3DCLEAR_STENCIL : D3DCLEAR_ZBUFFER))
        aspects |= depth->storage->image->format.aspects & VK_IMAGE_ASPECT_STENCIL_BIT;
    struct gpu_view *view = aspects ? surface_view(depth, VIEW_TARGET) : nullptr;
    if (view)
        RECORD(device->stream, clear_target, .aspects = aspects, .view = view, .value.depthStencil = value,
               .area = area);
}

static HRESULT WINAPI device_Clear(IDirect3DDevice9Ex *iface, DWORD count, const D3DRECT *rects, DWORD flags,
                                   D3DCOLOR color, float depth, DWORD stencil)
{
    LOCKED(device, iface);
    if ((flags & (D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL)) && !device->depth_stencil)
        return INVALID("there is no depth buffer to clear");
    RECT bounds = device_drawable_rect(device);
    VkClearDepthStencilValue value = { depth > 0 ? MIN(depth, 1) : 0, stencil & 255 };
    if (!rects)
        clear_rect(device, bounds, flags, color, value);
    for (DWORD i = 0; rects && i < count; i++) {
        RECT rect = { rects[i].x1, rects[i].y1, rects[i].x2, rects[i].y2 };
        clear_rect(device, intersect(rect, bounds), flags, color, value);
    }
    return D3D_OK;
}

RECT device_drawable_rect(const struct device *device)
{
    const D3DVIEWPORT9 *viewport = &device->state.viewport;
    RECT rect = { (LONG)MIN(viewport->X, INT_MAX), (LONG)MIN(viewport->Y, INT_MAX),
                  (LONG)MIN((uint64_t)viewport->X + viewport->Width, INT_MAX),
                  (LONG)MIN((uint64_t)viewport->Y + viewport->Height, INT_MAX) };
    return device->state.render[D3DRS_SCISSORTESTENABLE] ? intersect(rect, device->state.scissor) : rect;
}

void target_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(SetRenderTarget);
    ADD_METHOD(GetRenderTarget);
    ADD_METHOD(SetDepthStencilSurface);
    ADD_METHOD(GetDepthStencilSurface);
    ADD_METHOD(Clear);
}

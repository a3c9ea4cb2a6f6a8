/* Subresources as DXGI surfaces. A resource that has only one is itself a surface. */
#include "d3d11/context.h"

#define SURFACE_IIDS &IID_IDXGISurface, &IID_IDXGISurface1, &IID_IDXGISurface2

/* What CreateSubresourceSurface makes. Its parent is the resource. */
struct subresource_surface {
    struct com_object com;
    struct surface surface;
};

static struct surface *surface_of(IDXGISurface2 *iface)
{
    bool is_own_object = com_owner(iface) == iface;
    return is_own_object ? &((struct subresource_surface *)iface)->surface : (struct surface *)iface;
}

static ID3D11DeviceContext4 *context_of(const struct surface *surface)
{
    return device_context(child_device(surface->resource));
}

static DXGI_SURFACE_DESC describe_surface(const struct surface *surface)
{
    const struct resource_desc *desc = &surface->resource->desc;
    VkExtent3D size = gpu_level_extent(desc->extent, surface->subresource % desc->levels);
    return (DXGI_SURFACE_DESC){ size.width, size.height, desc->format, desc->samples };
}

static HRESULT WINAPI surface_GetDevice(IDXGISurface2 *iface, REFIID iid, void **device)
{
    return object_GetParent(surface_of(iface)->resource, iid, device);
}

static HRESULT WINAPI surface_GetDesc(IDXGISurface2 *iface, DXGI_SURFACE_DESC *desc)
{
    GIVE(desc, describe_surface(surface_of(iface)));
    return desc ? S_OK : E_INVALIDARG;
}

static HRESULT WINAPI surface_Map(IDXGISurface2 *iface, DXGI_MAPPED_RECT *rect, UINT flags)
{
    const struct surface *surface = surface_of(iface);
    if (!rect)
        return REJECT(E_INVALIDARG, "there is nowhere to put the mapping");
    /* The read and write flags add up to Direct3D's map types. */
    D3D11_MAP type = flags & DXGI_MAP_DISCARD ? D3D11_MAP_WRITE_DISCARD : flags & (DXGI_MAP_READ | DXGI_MAP_WRITE);
    D3D11_MAPPED_SUBRESOURCE mapped = {};
    HRESULT result = context_methods.Map(context_of(surface), (ID3D11Resource *)surface->resource, surface->subresource,
                                         type, 0, &mapped);
    *rect = (DXGI_MAPPED_RECT){ (INT)mapped.RowPitch, mapped.pData };
    return result;
}

static HRESULT WINAPI surface_Unmap(IDXGISurface2 *iface)
{
    const struct surface *surface = surface_of(iface);
    context_methods.Unmap(context_of(surface), (ID3D11Resource *)surface->resource, surface->subresource);
    return S_OK;
}

static HRESULT create_dc_pixels(struct surface *surface)
{
    DXGI_SURFACE_DESC own = describe_surface(surface);
    struct resource_desc desc = surface_desc(&own, 0);
    desc.usage = D3D11_USAGE_STAGING;
    desc.cpu_access = D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE;
    return texture_create_hidden(child_device(surface->resource), desc, &surface->dc_pixels);
}

/* GDI draws on a staging copy, which ReleaseDC copies back. */
static HRESULT WINAPI surface_GetDC(IDXGISurface2 *iface, BOOL discard, HDC *dc)
{
    struct surface *surface = surface_of(iface);
    GIVE(dc, nullptr);
    if (!dc || surface->dc.dc || !(surface->resource->desc.misc_flags & D3D11_RESOURCE_MISC_GDI_COMPATIBLE))
        return REJECT(DXGI_ERROR_INVALID_CALL, "the surface is not GDI-compatible, or its DC is in use");
    HRESULT result = surface->dc_pixels ? S_OK : create_dc_pixels(surface);
    if (FAILED(result))
        return result;
    ID3D11Resource *pixels = (ID3D11Resource *)surface->dc_pixels;
    D3D11_MAPPED_SUBRESOURCE mapped;
    if (!discard)
        context_methods.CopySubresourceRegion(context_of(surface), pixels, 0, 0, 0, 0,
                                              (ID3D11Resource *)surface->resource, surface->subresource, nullptr);
    result = context_methods.Map(context_of(surface), pixels, 0, D3D11_MAP_READ_WRITE, 0, &mapped);
    if (FAILED(result))
        return result;
    VkExtent3D size = surface->dc_pixels->desc.extent;
    if (!memory_dc_create(&surface->dc, mapped.pData, DC_A8R8G8B8, size.width, size.height, mapped.RowPitch))
        return E_OUTOFMEMORY;
    *dc = surface->dc.dc;
    return S_OK;
}

static HRESULT WINAPI surface_ReleaseDC(IDXGISurface2 *iface, RECT *dirty)
{
    struct surface *surface = surface_of(iface);
    if (!surface->dc.dc)
        return REJECT(DXGI_ERROR_INVALID_CALL, "the surface has given out no DC");
    memory_dc_destroy(&surface->dc);
    surface->dc = (struct memory_dc){};
    VkExtent3D size = surface->dc_pixels->desc.extent;
    RECT area = { 0, 0, (LONG)size.width, (LONG)size.height };
    if (dirty)
        IntersectRect(&area, &area, dirty);
    D3D11_BOX box = { area.left, area.top, 0, area.right, area.bottom, 1 };
    context_methods.CopySubresourceRegion(context_of(surface), (ID3D11Resource *)surface->resource,
                                          surface->subresource, box.left, box.top, 0,
                                          (ID3D11Resource *)surface->dc_pixels, 0, &box);
    return S_OK;
}

static HRESULT WINAPI surface_GetResource(IDXGISurface2 *iface, REFIID iid, void **resource, UINT *subresource)
{
    GIVE(subresource, surface_of(iface)->subresource);
    return com_query(surface_of(iface)->resource, iid, resource);
}

static IDXGISurface2Vtbl surface_vtbl = {
    DXGI_METHODS,
    .GetDevice = surface_GetDevice,
    .GetDesc = surface_GetDesc,
    .Map = surface_Map,
    .Unmap = surface_Unmap,
    .GetDC = surface_GetDC,
    .ReleaseDC = surface_ReleaseDC,
    .GetResource = surface_GetResource,
};
COM_ENTRY_POINTS(surface_vtbl)

void surface_finish(struct surface *surface)
{
    if (surface->dc.dc)
        memory_dc_destroy(&surface->dc);
    com_drop(surface->dc_pixels);
}

void *surface_find_interface(struct resource *resource, REFIID iid)
{
    const struct resource_desc *desc = &resource->desc;
    if (desc->levels * desc->layers * desc->extent.depth != 1 || !iid_is_among(iid, IIDS(SURFACE_IIDS)))
        return nullptr;
    resource->surface.resource = resource;
    return com_attach(&resource->surface.iface, &surface_vtbl, resource);
}

static void subresource_surface_finish(struct com_object *object)
{
    surface_finish(&((struct subresource_surface *)object)->surface);
}

static const struct com_class subresource_surface_class = {
    .vtbl = &surface_vtbl,
    .iids = IIDS(SURFACE_IIDS, &IID_IDXGIObject, &IID_IDXGIDeviceSubObject),
    .size = sizeof(struct subresource_surface),
    .finish = subresource_surface_finish,
};

HRESULT WINAPI resource_CreateSubresourceSurface(IDXGIResource1 *iface, UINT index, IDXGISurface2 **out)
{
    struct resource *resource = com_owner(iface);
    GIVE(out, nullptr);
    if (!out || index >= resource->desc.levels * resource->desc.layers || resource->desc.extent.depth > 1)
        return REJECT(E_INVALIDARG, "it needs a flat subresource, and somewhere to put the surface");
    struct subresource_surface *made = com_new(&subresource_surface_class, &resource->child.com);
    if (made)
        made->surface = (struct surface){ .resource = resource, .subresource = index };
    return object_convert(made, &IID_IDXGISurface2, (void **)out);
}

/* A resource as DXGI sees it. */
#include "d3d11/sharing.h"

static const struct {
    DXGI_USAGE usage;
    UINT bind_flag;
} usages[] = {
    { DXGI_USAGE_SHADER_INPUT, D3D11_BIND_SHADER_RESOURCE },
    { DXGI_USAGE_RENDER_TARGET_OUTPUT, D3D11_BIND_RENDER_TARGET },
    { DXGI_USAGE_UNORDERED_ACCESS, D3D11_BIND_UNORDERED_ACCESS },
};

struct resource_desc surface_desc(const DXGI_SURFACE_DESC *surface, DXGI_USAGE usage)
{
    struct resource_desc desc = {
        .dimension = D3D11_RESOURCE_DIMENSION_TEXTURE2D,
        .extent = { surface->Width, surface->Height, 1 },
        .levels = 1,
        .layers = 1,
        .samples = surface->SampleDesc,
        .format = surface->Format,
    };
    for (size_t i = 0; i < COUNT_OF(usages); i++)
        desc.bind_flags |= usage & usages[i].usage ? usages[i].bind_flag : 0;
    return desc;
}

static struct resource *resource_of(const void *iface)
{
    return com_owner(iface);
}

static HRESULT WINAPI subobject_GetUsage(IDXGIResource1 *iface, DXGI_USAGE *usage)
{
    const struct resource_desc *desc = &resource_of(iface)->desc;
    if (!usage)
        return REJECT(E_INVALIDARG, "there is nowhere to put the usage");
    *usage = desc->swap_chain_usage;
    for (size_t i = 0; i < COUNT_OF(usages); i++)
        *usage |= desc->bind_flags & usages[i].bind_flag ? usages[i].usage : 0;
    if (desc->cpu_access)
        *usage |= desc->usage == D3D11_USAGE_DYNAMIC ? DXGI_CPU_ACCESS_DYNAMIC : DXGI_CPU_ACCESS_READ_WRITE;
    return S_OK;
}

static HRESULT WINAPI subobject_SetEvictionPriority(IDXGIResource1 *iface, UINT priority)
{
    resource_of(iface)->eviction_priority = priority;
    return S_OK;
}

static HRESULT WINAPI subobject_GetEvictionPriority(IDXGIResource1 *iface, UINT *priority)
{
    GIVE(priority, resource_of(iface)->eviction_priority);
    return priority ? S_OK : E_INVALIDARG;
}

static IDXGIResource1Vtbl resource_vtbl = {
    DXGI_METHODS,
    .GetDevice = (void *)object_GetParent,
    .GetSharedHandle = sharing_GetSharedHandle,
    .CreateSharedHandle = sharing_CreateSharedHandle,
    .GetUsage = subobject_GetUsage,
    .SetEvictionPriority = subobject_SetEvictionPriority,
    .GetEvictionPriority = subobject_GetEvictionPriority,
    .CreateSubresourceSurface = resource_CreateSubresourceSurface,
};
COM_ENTRY_POINTS(resource_vtbl)

void *dxgi_resource_find_interface(struct resource *resource, REFIID iid)
{
    if (iid_is_among(iid, IIDS(&IID_IDXGIObject, &IID_IDXGIDeviceSubObject, &IID_IDXGIResource, &IID_IDXGIResource1)))
        return com_attach(&resource->dxgi_resource, &resource_vtbl, resource);
    void *found = surface_find_interface(resource, iid);
    return found ? found : sharing_find_interface(resource, iid);
}

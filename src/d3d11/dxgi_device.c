/* The device as DXGI sees it. */
#include "d3d11/context.h"

enum { MOST_THREAD_PRIORITY = 7 };

static HRESULT WINAPI dxgi_GetParent(IDXGIDevice4 *iface, REFIID iid, void **parent)
{
    return IDXGIAdapter_QueryInterface(device_from(iface)->dxgi_adapter, iid, parent);
}

static HRESULT WINAPI dxgi_GetAdapter(IDXGIDevice4 *iface, IDXGIAdapter **adapter)
{
    if (!adapter)
        return REJECT(E_INVALIDARG, "there is nowhere to put the adapter");
    *adapter = device_from(iface)->dxgi_adapter;
    IDXGIAdapter_AddRef(*adapter);
    return S_OK;
}

static HRESULT WINAPI dxgi_CreateSurface(IDXGIDevice4 *iface, const DXGI_SURFACE_DESC *given, UINT count,
                                         DXGI_USAGE usage, const DXGI_SHARED_RESOURCE *shared, IDXGISurface **surfaces)
{
    if (!given || !surfaces || shared)
        return REJECT(E_INVALIDARG, "it needs a description and somewhere to put surfaces, which cannot be shared");
    struct resource_desc desc = surface_desc(given, usage);
    UINT access = usage & DXGI_CPU_ACCESS_FIELD;
    if (access) {
        desc.usage = access == DXGI_CPU_ACCESS_DYNAMIC ? D3D11_USAGE_DYNAMIC : D3D11_USAGE_STAGING;
        desc.cpu_access = D3D11_CPU_ACCESS_WRITE | (access == DXGI_CPU_ACCESS_DYNAMIC ? 0 : D3D11_CPU_ACCESS_READ);
    }
    for (UINT i = 0; i < count; i++) {
        struct resource *texture;
        HRESULT result = texture_create(device_from(iface), desc, nullptr, (void *)&texture);
        if (FAILED(result)) {
            while (i--)
                com_release(surfaces[i]);
            memset((void *)surfaces, 0, count * sizeof(void *));
            return result;
        }
        surfaces[i] = dxgi_resource_find_interface(texture, &IID_IDXGISurface);
    }
    return S_OK;
}

static HRESULT WINAPI dxgi_QueryResourceResidency(IDXGIDevice4 *iface, IUnknown *const *resources,
                                                  DXGI_RESIDENCY *residency, UINT count)
{
    if (!resources || !residency)
        return REJECT(E_INVALIDARG, "an array is missing");
    for (UINT i = 0; i < count; i++)
        residency[i] = DXGI_RESIDENCY_FULLY_RESIDENT;
    return S_OK;
}

static HRESULT WINAPI dxgi_SetGPUThreadPriority(IDXGIDevice4 *iface, INT priority)
{
    if (priority < -MOST_THREAD_PRIORITY || priority > MOST_THREAD_PRIORITY)
        return REJECT(E_INVALIDARG, "the priority is outside -7 to 7");
    device_from(iface)->thread_priority = priority;
    return S_OK;
}

static HRESULT WINAPI dxgi_GetGPUThreadPriority(IDXGIDevice4 *iface, INT *priority)
{
    GIVE(priority, device_from(iface)->thread_priority);
    return priority ? S_OK : E_POINTER;
}

static HRESULT WINAPI dxgi_SetMaximumFrameLatency(IDXGIDevice4 *iface, UINT latency)
{
    if (latency > DXGI_MAX_SWAP_CHAIN_BUFFERS)
        return REJECT(DXGI_ERROR_INVALID_CALL, "the latency is above 16");
    device_from(iface)->frame_latency = latency ? latency : DEFAULT_FRAME_LATENCY;
    return S_OK;
}

static HRESULT WINAPI dxgi_GetMaximumFrameLatency(IDXGIDevice4 *iface, UINT *latency)
{
    GIVE(latency, device_from(iface)->frame_latency);
    return latency ? S_OK : DXGI_ERROR_INVALID_CALL;
}

/* An offer allows the contents to be thrown away. They never are. */
static HRESULT WINAPI dxgi_OfferResources(IDXGIDevice4 *iface, UINT count, IDXGIResource *const *resources,
                                          DXGI_OFFER_RESOURCE_PRIORITY priority)
{
    return resources || !count ? S_OK : E_INVALIDARG;
}

static HRESULT WINAPI dxgi_OfferResources1(IDXGIDevice4 *iface, UINT count, IDXGIResource *const *resources,
                                           DXGI_OFFER_RESOURCE_PRIORITY priority, UINT flags)
{
    return dxgi_OfferResources(iface, count, resources, priority);
}

static HRESULT WINAPI dxgi_ReclaimResources(IDXGIDevice4 *iface, UINT count, IDXGIResource *const *resources,
                                            BOOL *discarded)
{
    for (UINT i = 0; discarded && i < count; i++)
        discarded[i] = FALSE;
    return resources || !count ? S_OK : E_INVALIDARG;
}

static HRESULT WINAPI dxgi_ReclaimResources1(IDXGIDevice4 *iface, UINT count, IDXGIResource *const *resources,
                                             DXGI_RECLAIM_RESOURCE_RESULTS *results)
{
    return dxgi_ReclaimResources(iface, count, resources, (BOOL *)results);
}

static HRESULT WINAPI dxgi_EnqueueSetEvent(IDXGIDevice4 *iface, HANDLE event)
{
    if (!event)
        return REJECT(E_INVALIDARG, "there is no event");
    context_methods.Flush1(device_context(device_from(iface)), D3D11_CONTEXT_TYPE_ALL, event);
    return S_OK;
}

static void WINAPI dxgi_Trim(IDXGIDevice4 *iface)
{
    context_methods.Flush(device_context(device_from(iface)));
}

static IDXGIDevice4Vtbl dxgi_vtbl = {
    OBJECT_METHODS,
    .GetParent = dxgi_GetParent,
    .GetAdapter = dxgi_GetAdapter,
    .CreateSurface = dxgi_CreateSurface,
    .QueryResourceResidency = dxgi_QueryResourceResidency,
    .SetGPUThreadPriority = dxgi_SetGPUThreadPriority,
    .GetGPUThreadPriority = dxgi_GetGPUThreadPriority,
    .SetMaximumFrameLatency = dxgi_SetMaximumFrameLatency,
    .GetMaximumFrameLatency = dxgi_GetMaximumFrameLatency,
    .OfferResources = dxgi_OfferResources,
    .OfferResources1 = dxgi_OfferResources1,
    .ReclaimResources = dxgi_ReclaimResources,
    .ReclaimResources1 = dxgi_ReclaimResources1,
    .EnqueueSetEvent = dxgi_EnqueueSetEvent,
    .Trim = dxgi_Trim,
};
COM_ENTRY_POINTS(dxgi_vtbl)

static UINT64 WINAPI bytes_in_use(struct memory_user *user, DXGI_MEMORY_SEGMENT_GROUP group)
{
    const struct device *device = CONTAINER_OF(user, struct device, memory_user);
    return gpu_memory_in_use(device->gpu, group == DXGI_MEMORY_SEGMENT_GROUP_LOCAL);
}

/* Null if the adapter is not from our dxgi.dll. */
static struct factory_services *find_services(const struct device *device)
{
    IDXGIFactory *factory;
    struct factory_services *services;
    if (FAILED(IDXGIAdapter_GetParent(device->dxgi_adapter, &IID_IDXGIFactory, (void **)&factory)))
        return nullptr;
    HRESULT result = IDXGIFactory_QueryInterface(factory, &IID_factory_services, (void **)&services);
    IDXGIFactory_Release(factory);
    return SUCCEEDED(result) ? services : nullptr;
}

struct gpu_instance *dxgi_device_acquire_instance(const struct device *device)
{
    struct factory_services *services = find_services(device);
    if (!services)
        return gpu_instance_acquire_for_dxgi();
    struct gpu_instance *instance = gpu_instance_borrow(services->methods->GetLender(services));
    services->methods->Release(services);
    return instance;
}

void dxgi_device_list_memory(struct device *device)
{
    struct factory_services *services = find_services(device);
    if (!services)
        return;
    memcpy(&device->memory_user.adapter, device->adapter->luid, sizeof(LUID));
    device->memory_user.bytes_in_use = bytes_in_use;
    services->methods->AddMemoryUser(services, &device->memory_user);
    services->methods->Release(services);
}

void *dxgi_device_find_interface(struct device *device, REFIID iid)
{
    bool is_dxgi = iid_is_among(iid, IIDS(&IID_IDXGIObject, &IID_IDXGIDevice, &IID_IDXGIDevice1, &IID_IDXGIDevice2,
                                          &IID_IDXGIDevice3, &IID_IDXGIDevice4));
    return is_dxgi ? com_attach(&device->dxgi, &dxgi_vtbl, device) : nullptr;
}

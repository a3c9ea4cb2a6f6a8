#include "dxgi/factory.h"

#include <d3d10_1.h>

enum { MICROSOFT = 0x1414, BASIC_RENDER_DRIVER = 0x8c };

struct adapter {
    struct com_object com;
    UINT index;
    UINT64 reservations[2]; /* for each DXGI_MEMORY_SEGMENT_GROUP */
};

static const struct factory *factory_of(const struct adapter *adapter)
{
    return (const struct factory *)adapter->com.parent;
}

/* A device on the software adapter finds no GPU with its id, and so takes the first. */
LUID adapter_luid(const struct factory *factory, UINT index)
{
    LUID luid = { BASIC_RENDER_DRIVER, MICROSOFT };
    if (factory_gpu(factory, index))
        memcpy(&luid, factory_gpu(factory, index)->luid, sizeof(luid));
    return luid;
}

/* Vulkan does not say which GPU drives a monitor, and any can present to it, so the first has them all. */
static HRESULT WINAPI adapter_EnumOutputs(IDXGIAdapter4 *iface, UINT index, IDXGIOutput **output)
{
    struct adapter *adapter = (struct adapter *)iface;
    if (!output)
        return REJECT(E_INVALIDARG, "there is nowhere to put the output");
    HMONITOR monitor = adapter->index ? nullptr : monitor_at(index);
    *output = monitor ? output_create(&adapter->com, monitor) : nullptr;
    if (!monitor)
        return DXGI_ERROR_NOT_FOUND;
    return *output ? S_OK : E_OUTOFMEMORY;
}

static const struct gpu_adapter *get_rendering_gpu(const struct adapter *adapter)
{
    const struct gpu_adapter *gpu = factory_gpu(factory_of(adapter), adapter->index);
    return gpu ? gpu : factory_gpu(factory_of(adapter), 0);
}

/* Each version of the description begins with the one before. */
static HRESULT describe(IDXGIAdapter4 *iface, void *out, size_t size)
{
    const struct adapter *adapter = (struct adapter *)iface;
    const struct gpu_adapter *gpu = factory_gpu(factory_of(adapter), adapter->index);
    if (!out)
        return REJECT(E_INVALIDARG, "there is nowhere to put the description");
    DXGI_ADAPTER_DESC3 desc = {
        .VendorId = gpu ? gpu_reported_vendor(gpu) : MICROSOFT,
        .DeviceId = gpu ? gpu_reported_device(gpu) : BASIC_RENDER_DRIVER,
        .DedicatedVideoMemory = gpu ? adapter_get_dedicated_memory(gpu) : 0,
        .SharedSystemMemory = adapter_get_shared_memory(get_rendering_gpu(adapter)),
        .AdapterLuid = adapter_luid(factory_of(adapter), adapter->index),
        .Flags = gpu ? DXGI_ADAPTER_FLAG3_NONE : DXGI_ADAPTER_FLAG3_SOFTWARE,
    };
    const char *name = gpu ? gpu->properties.deviceName : "Microsoft Basic Render Driver";
    MultiByteToWideChar(CP_UTF8, 0, name, (int)MIN(strlen(name), COUNT_OF(desc.Description) - 1), desc.Description,
                        COUNT_OF(desc.Description));
    memcpy(out, &desc, size);
    return S_OK;
}

static HRESULT WINAPI adapter_GetDesc(IDXGIAdapter4 *iface, DXGI_ADAPTER_DESC *desc)
{
    return describe(iface, desc, sizeof(*desc));
}

static HRESULT WINAPI adapter_GetDesc1(IDXGIAdapter4 *iface, DXGI_ADAPTER_DESC1 *desc)
{
    return describe(iface, desc, sizeof(*desc));
}

static HRESULT WINAPI adapter_GetDesc2(IDXGIAdapter4 *iface, DXGI_ADAPTER_DESC2 *desc)
{
    return describe(iface, desc, sizeof(*desc));
}

static HRESULT WINAPI adapter_GetDesc3(IDXGIAdapter4 *iface, DXGI_ADAPTER_DESC3 *desc)
{
    return describe(iface, desc, sizeof(*desc));
}

static HRESULT WINAPI adapter_CheckInterfaceSupport(IDXGIAdapter4 *iface, REFGUID guid, LARGE_INTEGER *version)
{
    if (!iid_is_among(guid, IIDS(&IID_IDXGIDevice, &IID_ID3D10Device, &IID_ID3D10Device1)))
        return DXGI_ERROR_UNSUPPORTED;
    /* Games refuse drivers that they think old, and a Vulkan driver's number means nothing to them. */
    GIVE(version, (LARGE_INTEGER){ .QuadPart = INT64_MAX });
    return S_OK;
}

static bool is_segment_group(UINT node, DXGI_MEMORY_SEGMENT_GROUP group)
{
    return (!node && (UINT)group <= DXGI_MEMORY_SEGMENT_GROUP_NON_LOCAL) ||
           REJECT_PROBE(false, "NodeIndex %u has no MemorySegmentGroup %u", node, group);
}

static HRESULT WINAPI adapter_QueryVideoMemoryInfo(IDXGIAdapter4 *iface, UINT node, DXGI_MEMORY_SEGMENT_GROUP group,
                                                   DXGI_QUERY_VIDEO_MEMORY_INFO *info)
{
    const struct adapter *adapter = (struct adapter *)iface;
    if (!is_segment_group(node, group) || !info)
        return E_INVALIDARG;
    struct memory_budget memory = adapter_get_memory_budget(get_rendering_gpu(adapter), group);
    *info = (DXGI_QUERY_VIDEO_MEMORY_INFO){ .Budget = memory.budget,
                                            .CurrentUsage = memory_in_use(get_rendering_gpu(adapter), group),
                                            .AvailableForReservation = MIN(memory.max_reservation, memory.budget),
                                            .CurrentReservation = adapter->reservations[group] };
    return S_OK;
}

static HRESULT WINAPI adapter_SetVideoMemoryReservation(IDXGIAdapter4 *iface, UINT node,
                                                        DXGI_MEMORY_SEGMENT_GROUP group, UINT64 bytes)
{
    if (!is_segment_group(node, group))
        return E_INVALIDARG;
    UINT64 max_bytes = adapter_get_memory_budget(get_rendering_gpu((struct adapter *)iface), group).max_reservation;
    if (bytes > max_bytes)
        return REJECT(DXGI_ERROR_INVALID_CALL, "Reservation %llu exceeds %llu", bytes, max_bytes);
    ((struct adapter *)iface)->reservations[group] = bytes;
    return S_OK;
}

/* Windows signals the event at once. Vulkan has no event for later changes of the budget. */
static HRESULT WINAPI adapter_RegisterVideoMemoryBudgetChangeNotificationEvent(IDXGIAdapter4 *iface, HANDLE event,
                                                                               DWORD *cookie)
{
    if (!event || !cookie)
        return REJECT(DXGI_ERROR_INVALID_CALL, "it needs an event, and somewhere to put the cookie");
    *cookie = next_cookie();
    SetEvent(event);
    return S_OK;
}

static HRESULT WINAPI adapter_RegisterHardwareContentProtectionTeardownStatusEvent(IDXGIAdapter4 *iface, HANDLE event,
                                                                                   DWORD *cookie)
{
    return REJECT_PROBE(DXGI_ERROR_UNSUPPORTED, "protected content is not supported");
}

static void WINAPI unregister(IDXGIAdapter4 *iface, DWORD cookie)
{
}

static IDXGIAdapter4Vtbl adapter_vtbl = {
    DXGI_METHODS,
    .EnumOutputs = adapter_EnumOutputs,
    .GetDesc = adapter_GetDesc,
    .GetDesc1 = adapter_GetDesc1,
    .GetDesc2 = adapter_GetDesc2,
    .GetDesc3 = adapter_GetDesc3,
    .CheckInterfaceSupport = adapter_CheckInterfaceSupport,
    .QueryVideoMemoryInfo = adapter_QueryVideoMemoryInfo,
    .SetVideoMemoryReservation = adapter_SetVideoMemoryReservation,
    .RegisterVideoMemoryBudgetChangeNotificationEvent = adapter_RegisterVideoMemoryBudgetChangeNotificationEvent,
    .RegisterHardwareContentProtectionTeardownStatusEvent =
        adapter_RegisterHardwareContentProtectionTeardownStatusEvent,
    .UnregisterVideoMemoryBudgetChangeNotification = unregister,
    .UnregisterHardwareContentProtectionTeardownStatus = unregister,
};
COM_ENTRY_POINTS(adapter_vtbl)

static const struct com_class adapter_class = {
    .vtbl = &adapter_vtbl,
    .iids = IIDS(&IID_IDXGIObject, &IID_IDXGIAdapter, &IID_IDXGIAdapter1, &IID_IDXGIAdapter2, &IID_IDXGIAdapter3,
                 &IID_IDXGIAdapter4),
    .size = sizeof(struct adapter),
};

void *adapter_create(struct factory *factory, UINT index)
{
    struct adapter *adapter = com_new(&adapter_class, &factory->com);
    if (adapter)
        adapter->index = index;
    return adapter;
}

HRESULT adapter_get_output(IDXGIAdapter *iface, UINT index, IDXGIOutput **output)
{
    return (void *)iface->lpVtbl == &adapter_vtbl ? adapter_EnumOutputs((IDXGIAdapter4 *)iface, index, output)
                                                  : IDXGIAdapter_EnumOutputs(iface, index, output);
}

#include "d3d10/interfaces.h"
#include "d3d11/context.h"
#include "d3d11/info_queue.h"
#include "d3d11/signals.h"
#include "d3d11/states.h"

ID3D11Device5Vtbl device_methods;
static ID3D11Device5Vtbl device_vtbl;

void WINAPI child_GetDevice(void *iface, ID3D11Device **device)
{
    *device = com_share(child_device(com_owner(iface)));
}

HRESULT child_hand_over(void *child, HRESULT result, void *out)
{
    if (SUCCEEDED(result))
        result = child ? device_status(child_device(child)) : E_OUTOFMEMORY;
    bool is_wanted = out && SUCCEEDED(result);
    if (child && !is_wanted)
        com_release(child);
    if (out)
        *(void **)out = is_wanted ? child : nullptr;
    return out || FAILED(result) ? result : S_FALSE;
}

static D3D_FEATURE_LEVEL WINAPI device_GetFeatureLevel(ID3D11Device5 *iface)
{
    return device_from(iface)->level;
}

static UINT WINAPI device_GetCreationFlags(ID3D11Device5 *iface)
{
    return device_from(iface)->flags;
}

static HRESULT WINAPI device_GetDeviceRemovedReason(ID3D11Device5 *iface)
{
    return device_status(device_from(iface));
}

static HRESULT WINAPI device_SetExceptionMode(ID3D11Device5 *iface, UINT flags)
{
    if (flags & ~D3D11_RAISE_FLAG_DRIVER_INTERNAL_ERROR)
        return REJECT(E_INVALIDARG, "unknown flags %#x", flags);
    device_from(iface)->exception_mode = flags;
    return S_OK;
}

static UINT WINAPI device_GetExceptionMode(ID3D11Device5 *iface)
{
    return device_from(iface)->exception_mode;
}

static BOOL CALLBACK fill_vtables(INIT_ONCE *once, void *parameter, void **unused)
{
    ID3D11Device5Vtbl *vtbl = &device_methods;
    *vtbl = (ID3D11Device5Vtbl){ OBJECT_METHODS };
    DEVICE_METHOD(GetFeatureLevel);
    DEVICE_METHOD(GetCreationFlags);
    DEVICE_METHOD(GetDeviceRemovedReason);
    DEVICE_METHOD(SetExceptionMode);
    DEVICE_METHOD(GetExceptionMode);
    buffer_add_methods(vtbl);
    caps_add_methods(vtbl);
    class_linkage_add_methods(vtbl);
    context_add_methods(vtbl);
    context_state_add_methods(vtbl);
    fence_add_methods(vtbl);
    input_layout_add_methods(vtbl);
    map_add_methods(vtbl);
    query_add_methods(vtbl);
    shader_add_methods(vtbl);
    sharing_add_methods(vtbl);
    signals_add_methods(vtbl);
    states_add_methods(vtbl);
    texture_add_methods(vtbl);
    unsupported_add_methods(vtbl);
    view_add_methods(vtbl);
    device_vtbl = *vtbl;
    com_create_entry_points(&device_vtbl, sizeof(device_vtbl));
    context_fill_vtable();
    return TRUE;
}

static void *device_find_interface(struct com_object *object, REFIID iid)
{
    struct device *device = (struct device *)object;
    if (IsEqualIID(iid, &IID_ID3D11Multithread))
        return context_multithread(device->immediate, object);
    void *found = dxgi_device_find_interface(device, iid);
    if (!found)
        found = back_buffers_find_source(device, iid);
    if (!found)
        found = info_queue_find_interface(device, iid);
    return found ? found : d3d10_find_device(device, iid);
}

static void device_finish(struct com_object *object)
{
    struct device *device = (struct device *)object;
    if (device->memory_user.remove)
        device->memory_user.remove(&device->memory_user);
    signals_stop(device->signals);
    com_drop(device->immediate);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        gpu_destroy(device->gpu, device->window_buffers[stage]);
    states_clear(device);
    if (device->gpu)
        gpu_device_destroy(device->gpu);
    signals_free(device->signals);
    info_queue_destroy(device->info_queue);
    gpu_instance_release(device->instance);
    IDXGIAdapter_Release(device->dxgi_adapter);
}

static const struct com_class device_class = {
    .vtbl = &device_vtbl,
    .iids = IIDS(&IID_ID3D11Device, &IID_ID3D11Device1, &IID_ID3D11Device2, &IID_ID3D11Device3, &IID_ID3D11Device4,
                 &IID_ID3D11Device5),
    .size = sizeof(struct device),
    .find_interface = device_find_interface,
    .finish = device_finish,
};

static HRESULT device_init(struct device *device, const D3D_FEATURE_LEVEL *levels, UINT level_count)
{
    /* The adapter may be a wrapper or another DLL's, so only its public description says which GPU it is. */
    DXGI_ADAPTER_DESC desc;
    if (FAILED(IDXGIAdapter_GetDesc(device->dxgi_adapter, &desc)))
        return REJECT(E_INVALIDARG, "the adapter has no description");
    if (!device->instance->adapter_count)
        return DXGI_ERROR_UNSUPPORTED;
    device->adapter = &device->instance->adapters[0];
    for (uint32_t i = 0; i < device->instance->adapter_count; i++) {
        if (same_words(device->instance->adapters[i].luid, &desc.AdapterLuid, sizeof(LUID)))
            device->adapter = &device->instance->adapters[i];
    }

    device->level = caps_choose_level(device->adapter, levels, level_count);
    if (!device->level)
        return REJECT_PROBE(DXGI_ERROR_UNSUPPORTED, "the GPU has none of the feature levels asked for");
    VkResult created = gpu_device_create(device->adapter, &device->gpu);
    if (created < 0) {
        device->gpu = nullptr;
        bool is_out_of_memory = created == VK_ERROR_OUT_OF_HOST_MEMORY || created == VK_ERROR_OUT_OF_DEVICE_MEMORY;
        return is_out_of_memory ? E_OUTOFMEMORY : DXGI_ERROR_UNSUPPORTED;
    }
    dxgi_device_list_memory(device);
    device->signals = signals_create(device->gpu);
    device->immediate = context_create_immediate(device);
    return device->immediate ? S_OK : E_OUTOFMEMORY;
}

HRESULT device_create(IDXGIAdapter *adapter, UINT flags, const D3D_FEATURE_LEVEL *levels, UINT level_count,
                      struct device **out)
{
    static INIT_ONCE once;
    InitOnceExecuteOnce(&once, fill_vtables, nullptr, nullptr);
    struct device *device = com_new(&device_class, nullptr);
    if (!device)
        return E_OUTOFMEMORY;
    IDXGIAdapter_AddRef(adapter);
    device->dxgi_adapter = adapter;
    device->instance = dxgi_device_acquire_instance(device);
    device->flags = flags;
    device->frame_latency = DEFAULT_FRAME_LATENCY;
    HRESULT result = device_init(device, levels, level_count);
    if (FAILED(result))
        com_release(device);
    else
        *out = device;
    return result;
}

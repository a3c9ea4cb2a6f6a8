#include "dxgi/factory.h"

#include "dxgi/swap_chain.h"

enum { ALL_ASSOCIATION_FLAGS = 7, FACTORY_DEBUG = 1 };

DWORD next_cookie(void)
{
    static atomic_uint last;
    return atomic_fetch_add(&last, 1) + 1;
}

static HRESULT WINAPI factory_EnumAdapters1(IDXGIFactory7 *iface, UINT index, IDXGIAdapter1 **adapter)
{
    struct factory *factory = (struct factory *)iface;
    if (!adapter)
        return REJECT(DXGI_ERROR_INVALID_CALL, "there is nowhere to put the adapter");
    *adapter = nullptr;
    if (index >= factory_adapter_count(factory))
        return DXGI_ERROR_NOT_FOUND;
    *adapter = adapter_create(factory, index);
    return *adapter ? S_OK : E_OUTOFMEMORY;
}

static HRESULT WINAPI factory_EnumAdapters(IDXGIFactory7 *iface, UINT index, IDXGIAdapter **adapter)
{
    return factory_EnumAdapters1(iface, index, (IDXGIAdapter1 **)adapter);
}

static HRESULT give_adapter(IDXGIFactory7 *iface, UINT index, REFIID iid, void **out)
{
    IDXGIAdapter1 *adapter;
    if (!out)
        return REJECT(DXGI_ERROR_INVALID_CALL, "there is nowhere to put the adapter");
    *out = nullptr;
    HRESULT result = factory_EnumAdapters1(iface, index, &adapter);
    return FAILED(result) ? result : object_convert(adapter, iid, out);
}

static HRESULT WINAPI factory_EnumAdapterByLuid(IDXGIFactory7 *iface, LUID luid, REFIID iid, void **adapter)
{
    const struct factory *factory = (struct factory *)iface;
    UINT index = 0;
    for (; index < factory_adapter_count(factory); index++) {
        LUID own = adapter_luid(factory, index);
        if (same_words(&own, &luid, sizeof(luid)))
            break;
    }
    return give_adapter(iface, index, iid, adapter);
}

static HRESULT WINAPI factory_EnumWarpAdapter(IDXGIFactory7 *iface, REFIID iid, void **adapter)
{
    return give_adapter(iface, ((struct factory *)iface)->instance->adapter_count, iid, adapter);
}

/* The GPUs are listed fastest first, which is also the thirstiest. */
static HRESULT WINAPI factory_EnumAdapterByGpuPreference(IDXGIFactory7 *iface, UINT index,
                                                         DXGI_GPU_PREFERENCE preference, REFIID iid, void **adapter)
{
    const struct gpu_instance *instance = ((struct factory *)iface)->instance;
    UINT hardware = 0;
    while (hardware < instance->adapter_count &&
           instance->adapters[hardware].properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
        hardware++;
    if (preference == DXGI_GPU_PREFERENCE_MINIMUM_POWER && index < hardware)
        index = hardware - 1 - index;
    return give_adapter(iface, index, iid, adapter);
}

static HRESULT WINAPI factory_CreateSoftwareAdapter(IDXGIFactory7 *iface, HMODULE module, IDXGIAdapter **adapter)
{
    GIVE(adapter, nullptr);
    return REJECT(DXGI_ERROR_UNSUPPORTED, "rasterizer modules are not supported");
}

static struct window_association *find_association(const struct factory *factory, HWND window)
{
    FOR_EACH_ITEM (association, factory->associations) {
        if (association->window == window)
            return association;
    }
    return nullptr;
}

UINT factory_window_flags(struct factory *factory, HWND window)
{
    mutex_lock(&factory->lock);
    const struct window_association *association = find_association(factory, window);
    UINT flags = association ? association->flags : 0;
    mutex_unlock(&factory->lock);
    return flags;
}

static HRESULT WINAPI factory_MakeWindowAssociation(IDXGIFactory7 *iface, HWND window, UINT flags)
{
    struct factory *factory = (struct factory *)iface;
    if (flags & ~ALL_ASSOCIATION_FLAGS)
        return REJECT(DXGI_ERROR_INVALID_CALL, "unknown flags %#x", flags);
    mutex_lock(&factory->lock);
    struct window_association *association = find_association(factory, window);
    if (!window)
        factory->associations.count = 0;
    else if (association)
        association->flags = flags;
    else
        ARRAY_PUSH(factory->associations, (struct window_association){ window, flags });
    mutex_unlock(&factory->lock);
    return S_OK;
}

/* Windows answers null whatever has been associated. */
static HRESULT WINAPI factory_GetWindowAssociation(IDXGIFactory7 *iface, HWND *window)
{
    GIVE(window, nullptr);
    return window ? S_OK : DXGI_ERROR_INVALID_CALL;
}

static HRESULT WINAPI factory_CreateSwapChainForHwnd(IDXGIFactory7 *iface, IUnknown *device, HWND window,
                                                     const DXGI_SWAP_CHAIN_DESC1 *desc,
                                                     const DXGI_SWAP_CHAIN_FULLSCREEN_DESC *fullscreen,
                                                     IDXGIOutput *only_output, IDXGISwapChain1 **out)
{
    GIVE(out, nullptr);
    if (!window)
        return REJECT(DXGI_ERROR_INVALID_CALL, "there is no window");
    return swap_chain_create((struct factory *)iface, device, window, desc, fullscreen, only_output, out);
}

static HRESULT WINAPI factory_CreateSwapChain(IDXGIFactory7 *iface, IUnknown *device, DXGI_SWAP_CHAIN_DESC *given,
                                              IDXGISwapChain **out)
{
    if (!given)
        return swap_chain_create((struct factory *)iface, device, nullptr, nullptr, nullptr, nullptr,
                                 (IDXGISwapChain1 **)out);
    const DXGI_MODE_DESC *mode = &given->BufferDesc;
    DXGI_SWAP_CHAIN_DESC1 desc = { mode->Width,       mode->Height,           mode->Format,       FALSE,
                                   given->SampleDesc, given->BufferUsage,     given->BufferCount, DXGI_SCALING_STRETCH,
                                   given->SwapEffect, DXGI_ALPHA_MODE_IGNORE, given->Flags };
    DXGI_SWAP_CHAIN_FULLSCREEN_DESC fullscreen = { mode->RefreshRate, mode->ScanlineOrdering, mode->Scaling,
                                                   given->Windowed };
    return factory_CreateSwapChainForHwnd(iface, device, given->OutputWindow, &desc, &fullscreen, nullptr,
                                          (IDXGISwapChain1 **)out);
}

static HRESULT WINAPI factory_CreateSwapChainForComposition(IDXGIFactory7 *iface, IUnknown *device,
                                                            const DXGI_SWAP_CHAIN_DESC1 *desc, IDXGIOutput *only_output,
                                                            IDXGISwapChain1 **out)
{
    return swap_chain_create((struct factory *)iface, device, nullptr, desc, nullptr, only_output, out);
}

/* Only a Store app has a core window, and Wine runs none. */
static HRESULT WINAPI factory_CreateSwapChainForCoreWindow(IDXGIFactory7 *iface, IUnknown *device, IUnknown *window,
                                                           const DXGI_SWAP_CHAIN_DESC1 *desc, IDXGIOutput *only_output,
                                                           IDXGISwapChain1 **out)
{
    GIVE(out, nullptr);
    return REJECT(DXGI_ERROR_INVALID_CALL, "the object is not a core window");
}

static HRESULT WINAPI factory_GetSharedResourceAdapterLuid(IDXGIFactory7 *iface, HANDLE resource, LUID *luid)
{
    return REJECT_PROBE(E_INVALIDARG, "a shared resource opens on any adapter, and belongs to none");
}

/* Vulkan's list of GPUs is fixed when the instance is made, and there is no stereo, so nothing that an application
 * can register for here ever changes. Occlusion is the exception. */
static BOOL WINAPI factory_IsCurrent(IDXGIFactory7 *iface)
{
    return TRUE;
}

static BOOL WINAPI factory_IsWindowedStereoEnabled(IDXGIFactory7 *iface)
{
    return FALSE;
}

static HRESULT WINAPI register_event(IDXGIFactory7 *iface, HANDLE event, DWORD *cookie)
{
    if (!event || !cookie)
        return REJECT(DXGI_ERROR_INVALID_CALL, "it needs a handle, and somewhere to put the cookie");
    *cookie = next_cookie();
    return S_OK;
}

static HRESULT WINAPI register_window(IDXGIFactory7 *iface, HWND window, UINT message, DWORD *cookie)
{
    return register_event(iface, window, cookie);
}

static HRESULT WINAPI unregister(IDXGIFactory7 *iface, DWORD cookie)
{
    return S_OK;
}

static HRESULT WINAPI factory_RegisterOcclusionStatusEvent(IDXGIFactory7 *iface, HANDLE event, DWORD *cookie)
{
    return occlusion_listen((struct factory *)iface, event, nullptr, cookie);
}

static HRESULT WINAPI factory_RegisterOcclusionStatusWindow(IDXGIFactory7 *iface, HWND window, UINT message,
                                                            DWORD *cookie)
{
    return occlusion_listen((struct factory *)iface, window, &message, cookie);
}

static void WINAPI factory_UnregisterOcclusionStatus(IDXGIFactory7 *iface, DWORD cookie)
{
    if (cookie)
        occlusion_stop_listening((struct factory *)iface, cookie);
}

static UINT WINAPI factory_GetCreationFlags(IDXGIFactory7 *iface)
{
    return ((struct factory *)iface)->flags;
}

static HRESULT WINAPI factory_CheckFeatureSupport(IDXGIFactory7 *iface, DXGI_FEATURE feature, void *data, UINT size)
{
    if (feature != DXGI_FEATURE_PRESENT_ALLOW_TEARING || !data || size != sizeof(BOOL))
        return REJECT_PROBE(DXGI_ERROR_INVALID_CALL, "feature %u is unknown, or its data has the wrong size", feature);
    *(BOOL *)data = TRUE;
    return S_OK;
}

static void factory_finish(struct com_object *object)
{
    struct factory *factory = (struct factory *)object;
    occlusion_stop_listening(factory, 0);
    gpu_instance_release(factory->instance);
    free(factory->associations.items);
}

static IDXGIFactory7Vtbl factory_vtbl = {
    DXGI_METHODS,
    .EnumAdapters1 = factory_EnumAdapters1,
    .EnumAdapters = factory_EnumAdapters,
    .EnumAdapterByLuid = factory_EnumAdapterByLuid,
    .EnumWarpAdapter = factory_EnumWarpAdapter,
    .EnumAdapterByGpuPreference = factory_EnumAdapterByGpuPreference,
    .CreateSoftwareAdapter = factory_CreateSoftwareAdapter,
    .MakeWindowAssociation = factory_MakeWindowAssociation,
    .GetWindowAssociation = factory_GetWindowAssociation,
    .CreateSwapChainForHwnd = factory_CreateSwapChainForHwnd,
    .CreateSwapChain = factory_CreateSwapChain,
    .CreateSwapChainForComposition = factory_CreateSwapChainForComposition,
    .CreateSwapChainForCoreWindow = factory_CreateSwapChainForCoreWindow,
    .GetSharedResourceAdapterLuid = factory_GetSharedResourceAdapterLuid,
    .IsCurrent = factory_IsCurrent,
    .IsWindowedStereoEnabled = factory_IsWindowedStereoEnabled,
    .RegisterOcclusionStatusEvent = factory_RegisterOcclusionStatusEvent,
    .RegisterOcclusionStatusWindow = factory_RegisterOcclusionStatusWindow,
    .GetCreationFlags = factory_GetCreationFlags,
    .CheckFeatureSupport = factory_CheckFeatureSupport,
    .RegisterStereoStatusWindow = register_window,
    .RegisterStereoStatusEvent = register_event,
    .RegisterAdaptersChangedEvent = register_event,
    .UnregisterStereoStatus = (void *)unregister,
    .UnregisterOcclusionStatus = factory_UnregisterOcclusionStatus,
    .UnregisterAdaptersChangedEvent = unregister,
};
COM_ENTRY_POINTS(factory_vtbl)

static void *factory_find_interface(struct com_object *object, REFIID iid)
{
    if (IsEqualIID(iid, &IID_IDXGIFactory1))
        return ((struct factory *)object)->is_version_1_0 ? nullptr : object;
    return factory_find_services(object, iid);
}

static const struct com_class factory_class = {
    .vtbl = &factory_vtbl,
    .iids = IIDS(&IID_IDXGIObject, &IID_IDXGIFactory, &IID_IDXGIFactory2, &IID_IDXGIFactory3, &IID_IDXGIFactory4,
                 &IID_IDXGIFactory5, &IID_IDXGIFactory6, &IID_IDXGIFactory7),
    .size = sizeof(struct factory),
    .find_interface = factory_find_interface,
    .finish = factory_finish,
};

static HRESULT create_factory(bool is_version_1_0, UINT flags, REFIID iid, void **factory)
{
    GIVE(factory, nullptr);
    if (!factory || flags & ~FACTORY_DEBUG)
        return REJECT(DXGI_ERROR_INVALID_CALL, "a flag is unknown, or there is nowhere to put the factory");
    struct factory *made = com_new(&factory_class, nullptr);
    if (made) {
        made->instance = gpu_instance_acquire_for_dxgi();
        made->flags = flags;
        made->is_version_1_0 = is_version_1_0;
    }
    return object_convert(made, iid, factory);
}

HRESULT WINAPI CreateDXGIFactory2(UINT flags, REFIID iid, void **factory)
{
    return create_factory(false, flags, iid, factory);
}

HRESULT WINAPI CreateDXGIFactory1(REFIID riid, void **factory)
{
    return create_factory(false, 0, riid, factory);
}

HRESULT WINAPI CreateDXGIFactory(REFIID riid, void **factory)
{
    /* Windows rejects IDXGIFactory1 here, but not the later versions. */
    bool is_version_1_0 =
        iid_is_among(riid, IIDS(&IID_IUnknown, &IID_IDXGIObject, &IID_IDXGIFactory, &IID_IDXGIFactory1));
    return create_factory(is_version_1_0, 0, riid, factory);
}

/* Windows' answer when the debugging tools are not installed. */
HRESULT WINAPI DXGIGetDebugInterface1(UINT flags, REFIID iid, void **debug)
{
    GIVE(debug, nullptr);
    return E_NOINTERFACE;
}

/* The list of adapters never changes, so there is nothing to prepare. */
HRESULT WINAPI DXGIDeclareAdapterRemovalSupport(void)
{
    static atomic_bool declared;
    return atomic_exchange(&declared, true) ? DXGI_ERROR_ALREADY_EXISTS : S_OK;
}

/* Swap chains and their buffers. */
#include "d3d9/present_window.h"
#include "hud/hud.h"

static bool is_interval(UINT interval)
{
    return interval == D3DPRESENT_INTERVAL_IMMEDIATE ||
           (interval <= D3DPRESENT_INTERVAL_FOUR && !(interval & (interval - 1)));
}

HRESULT swap_chain_check(const struct device *device, D3DPRESENT_PARAMETERS *parameters)
{
    D3DSWAPEFFECT effect = parameters->SwapEffect;
    UINT most_buffers = effect == D3DSWAPEFFECT_COPY ? 1
                        : device->is_extended        ? D3DPRESENT_BACK_BUFFERS_MAX_EX
                                                     : D3DPRESENT_BACK_BUFFERS_MAX;
    if (!effect || effect > (device->is_extended ? D3DSWAPEFFECT_FLIPEX : D3DSWAPEFFECT_COPY) ||
        parameters->BackBufferCount > most_buffers)
        return INVALID("swap effect %u with %u back buffers is not valid", effect, parameters->BackBufferCount);
    if (!is_interval(parameters->PresentationInterval))
        return INVALID("%#x is not a presentation interval", parameters->PresentationInterval);
    if (parameters->MultiSampleType && effect != D3DSWAPEFFECT_DISCARD)
        return INVALID("multisampling needs the discard swap effect");

    D3DDISPLAYMODE mode;
    RECT client = {};
    if (parameters->Windowed && SUCCEEDED(adapter_mode(device->creation.AdapterOrdinal, &mode))) {
        GetClientRect(parameters->hDeviceWindow ? parameters->hDeviceWindow : device->creation.hFocusWindow, &client);
        if (!parameters->BackBufferWidth)
            parameters->BackBufferWidth = MAX(client.right, 1);
        if (!parameters->BackBufferHeight)
            parameters->BackBufferHeight = MAX(client.bottom, 1);
        if (!parameters->BackBufferFormat)
            parameters->BackBufferFormat = mode.Format;
    }
    if (!parameters->BackBufferWidth || !parameters->BackBufferHeight ||
        !format_converts(parameters->BackBufferFormat, D3DFMT_X8R8G8B8))
        return INVALID("the back buffer has no size, or its format %#x cannot be shown", parameters->BackBufferFormat);
    parameters->BackBufferCount = MAX(parameters->BackBufferCount, 1);
    return D3D_OK;
}

static void drop_buffers(struct swap_chain *chain)
{
    for (size_t i = 0; i < COUNT_OF(chain->back_buffers) && chain->back_buffers[i]; i++) {
        chain->back_buffers[i]->container = nullptr;
        chain->back_buffers[i]->owed_front = nullptr;
        com_drop(chain->back_buffers[i]);
    }
    com_drop(chain->front_buffer);
    com_drop(chain->canvas);
    chain->canvas = nullptr;
}

HRESULT swap_chain_configure(struct swap_chain *chain, const D3DPRESENT_PARAMETERS *parameters)
{
    struct swap_chain fresh = {};
    struct storage_desc desc = { .format = parameters->BackBufferFormat,
                                 .usage = D3DUSAGE_RENDERTARGET,
                                 .extent = { parameters->BackBufferWidth, parameters->BackBufferHeight, 1 } };
    HRESULT result = surface_create(chain->device, &desc, &fresh.front_buffer);
    forced_samples_choose(chain->device, parameters, &desc);
    /* Games pass the flag together with multisampling. Only a lock then fails. */
    desc.lockable = (parameters->Flags & D3DPRESENTFLAG_LOCKABLE_BACKBUFFER) && !desc.multisample;
    for (UINT i = 0; i < parameters->BackBufferCount && SUCCEEDED(result); i++) {
        result = surface_create(chain->device, &desc, &fresh.back_buffers[i]);
        if (SUCCEEDED(result))
            fresh.back_buffers[i]->container = &chain->com;
    }
    drop_buffers(FAILED(result) ? &fresh : chain);
    if (FAILED(result))
        return result;
    memcpy(chain->back_buffers, fresh.back_buffers, sizeof(fresh.back_buffers));
    chain->front_buffer = fresh.front_buffer;
    chain->parameters = *parameters;
    if (!parameters->hDeviceWindow)
        chain->parameters.hDeviceWindow = chain->device->creation.hFocusWindow;
    return D3D_OK;
}

static HRESULT WINAPI swap_chain_Present(IDirect3DSwapChain9Ex *iface, const RECT *from, const RECT *to, HWND window,
                                         const RGNDATA *dirty_region, DWORD flags)
{
    return swap_chain_present((struct swap_chain *)iface, from, to, window, dirty_region, flags);
}

static HRESULT WINAPI swap_chain_GetFrontBufferData(IDirect3DSwapChain9Ex *iface, IDirect3DSurface9 *target)
{
    return swap_chain_read_front_buffer((struct swap_chain *)iface, (struct surface *)target);
}

HRESULT swap_chain_get_back_buffer(struct swap_chain *chain, UINT index, IDirect3DSurface9 **out)
{
    LOCKED(device, chain->device);
    if (!out || index >= chain->parameters.BackBufferCount)
        return INVALID("the output is NULL, or there is no back buffer %u", index);
    *out = com_share(chain->back_buffers[index]);
    return D3D_OK;
}

static HRESULT WINAPI swap_chain_GetBackBuffer(IDirect3DSwapChain9Ex *iface, UINT index, D3DBACKBUFFER_TYPE type,
                                               IDirect3DSurface9 **out)
{
    return swap_chain_get_back_buffer((struct swap_chain *)iface, index, out);
}

static UINT adapter_of(IDirect3DSwapChain9Ex *iface)
{
    return ((struct swap_chain *)iface)->device->creation.AdapterOrdinal;
}

static HRESULT WINAPI swap_chain_GetRasterStatus(IDirect3DSwapChain9Ex *iface, D3DRASTER_STATUS *status)
{
    return adapter_raster_status(adapter_of(iface), status);
}

static HRESULT WINAPI swap_chain_GetDisplayMode(IDirect3DSwapChain9Ex *iface, D3DDISPLAYMODE *mode)
{
    return adapter_mode(adapter_of(iface), mode);
}

static HRESULT WINAPI swap_chain_GetDisplayModeEx(IDirect3DSwapChain9Ex *iface, D3DDISPLAYMODEEX *mode,
                                                  D3DDISPLAYROTATION *rotation)
{
    return adapter_extended_mode(adapter_of(iface), mode, rotation);
}

static HRESULT WINAPI swap_chain_GetPresentParameters(IDirect3DSwapChain9Ex *iface, D3DPRESENT_PARAMETERS *out)
{
    if (!out)
        return INVALID("the output is NULL");
    *out = ((struct swap_chain *)iface)->parameters;
    return D3D_OK;
}

static HRESULT WINAPI swap_chain_GetLastPresentCount(IDirect3DSwapChain9Ex *iface, UINT *out)
{
    if (!out)
        return INVALID("the output is NULL");
    *out = ((struct swap_chain *)iface)->present_count;
    return D3D_OK;
}

/* Vulkan does not report when a frame reached the screen. The refresh counts follow the clock, as the raster status
 * does. */
static HRESULT WINAPI swap_chain_GetPresentStats(IDirect3DSwapChain9Ex *iface, D3DPRESENTSTATS *out)
{
    const struct swap_chain *chain = (struct swap_chain *)iface;
    D3DDISPLAYMODE mode;
    if (!out)
        return INVALID("pPresentationStatistics is NULL");
    HRESULT result = adapter_mode(adapter_of(iface), &mode);
    if (FAILED(result))
        return result;
    struct monitor_refresh latest = monitor_get_refresh(mode.RefreshRate, clock_nanoseconds());
    *out = (D3DPRESENTSTATS){
        .PresentCount = chain->present_count,
        .PresentRefreshCount = monitor_get_refresh(mode.RefreshRate, chain->present_nanoseconds).count,
        .SyncRefreshCount = latest.count,
        .SyncQPCTime = latest.start_ticks,
    };
    return D3D_OK;
}

static void *swap_chain_find_interface(struct com_object *object, REFIID iid)
{
    return ((struct swap_chain *)object)->device->is_extended && IsEqualIID(iid, &IID_IDirect3DSwapChain9Ex) ? object
                                                                                                             : nullptr;
}

static void swap_chain_finish(struct com_object *object)
{
    struct swap_chain *chain = (struct swap_chain *)object;
    LOCKED(device, chain->device);
    present_window_release_all(chain);
    hud_destroy(chain->hud);
    drop_buffers(chain);
    device->additional_swap_chains -= chain != device->swap_chain;
}

static IDirect3DSwapChain9ExVtbl swap_chain_methods = {
    CHILD_METHODS,
    .Present = swap_chain_Present,
    .GetFrontBufferData = swap_chain_GetFrontBufferData,
    .GetBackBuffer = swap_chain_GetBackBuffer,
    .GetRasterStatus = swap_chain_GetRasterStatus,
    .GetDisplayMode = swap_chain_GetDisplayMode,
    .GetPresentParameters = swap_chain_GetPresentParameters,
    .GetLastPresentCount = swap_chain_GetLastPresentCount,
    swap_chain_GetPresentStats, /* MinGW's versions disagree on this slot's name */
    .GetDisplayModeEx = swap_chain_GetDisplayModeEx,
};
COM_ENTRY_POINTS(swap_chain_methods)

static const struct com_class swap_chain_class = {
    .vtbl = &swap_chain_methods,
    .iids = (const IID *const[]){ &IID_IDirect3DSwapChain9, nullptr },
    .size = sizeof(struct swap_chain),
    .find_interface = swap_chain_find_interface,
    .finish = swap_chain_finish,
};

struct swap_chain *swap_chain_create(struct device *device)
{
    struct swap_chain *chain = com_new_hidden(&swap_chain_class, &device->com);
    if (chain)
        chain->device = device;
    return chain;
}

static HRESULT WINAPI device_CreateAdditionalSwapChain(IDirect3DDevice9Ex *iface, D3DPRESENT_PARAMETERS *given,
                                                       IDirect3DSwapChain9 **out)
{
    LOCKED(device, iface);
    if (!given || !out)
        return INVALID("an argument is NULL");
    *out = nullptr;
    if (!given->Windowed || device->fullscreen.monitor)
        return INVALID("an additional swap chain and its device must be windowed");
    HRESULT result = swap_chain_check(device, given);
    if (FAILED(result))
        return result;
    struct swap_chain *chain = swap_chain_create(device);
    if (!chain)
        return E_OUTOFMEMORY;
    device->additional_swap_chains++;
    result = swap_chain_configure(chain, given);
    if (device_reclaim(device, result))
        result = swap_chain_configure(chain, given);
    if (SUCCEEDED(result))
        *out = com_share(chain);
    com_drop(chain);
    return result;
}

/* The device's methods reach only its own swap chain, which has index 0. */
#define OWN_CHAIN(iface) (((struct device *)(iface))->swap_chain)
#define OWN_ADAPTER(iface) (((struct device *)(iface))->creation.AdapterOrdinal)
#define ON_CHAIN(call) (index ? INVALID("there is no swap chain %u", index) : (call))

static HRESULT WINAPI device_GetSwapChain(IDirect3DDevice9Ex *iface, UINT index, IDirect3DSwapChain9 **out)
{
    if (!out)
        return INVALID("the output is NULL");
    *out = index ? nullptr : com_share(OWN_CHAIN(iface));
    return *out ? D3D_OK : INVALID("there is no swap chain %u", index);
}

static UINT WINAPI device_GetNumberOfSwapChains(IDirect3DDevice9Ex *iface)
{
    return 1;
}

static HRESULT WINAPI device_PresentEx(IDirect3DDevice9Ex *iface, const RECT *from, const RECT *to, HWND window,
                                       const RGNDATA *dirty_region, DWORD flags)
{
    return swap_chain_present(OWN_CHAIN(iface), from, to, window, dirty_region, flags);
}

static HRESULT WINAPI device_Present(IDirect3DDevice9Ex *iface, const RECT *from, const RECT *to, HWND window,
                                     const RGNDATA *dirty_region)
{
    return swap_chain_present(OWN_CHAIN(iface), from, to, window, dirty_region, 0);
}

static HRESULT WINAPI device_GetBackBuffer(IDirect3DDevice9Ex *iface, UINT index, UINT buffer, D3DBACKBUFFER_TYPE type,
                                           IDirect3DSurface9 **out)
{
    if (out)
        *out = nullptr;
    return ON_CHAIN(swap_chain_get_back_buffer(OWN_CHAIN(iface), buffer, out));
}

static HRESULT WINAPI device_GetFrontBufferData(IDirect3DDevice9Ex *iface, UINT index, IDirect3DSurface9 *target)
{
    return ON_CHAIN(swap_chain_read_front_buffer(OWN_CHAIN(iface), (struct surface *)target));
}

static HRESULT WINAPI device_GetRasterStatus(IDirect3DDevice9Ex *iface, UINT index, D3DRASTER_STATUS *status)
{
    return ON_CHAIN(adapter_raster_status(OWN_ADAPTER(iface), status));
}

static HRESULT WINAPI device_GetDisplayMode(IDirect3DDevice9Ex *iface, UINT index, D3DDISPLAYMODE *mode)
{
    return ON_CHAIN(adapter_mode(OWN_ADAPTER(iface), mode));
}

static HRESULT WINAPI device_GetDisplayModeEx(IDirect3DDevice9Ex *iface, UINT index, D3DDISPLAYMODEEX *mode,
                                              D3DDISPLAYROTATION *rotation)
{
    return ON_CHAIN(adapter_extended_mode(OWN_ADAPTER(iface), mode, rotation));
}

void swap_chain_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(CreateAdditionalSwapChain);
    ADD_METHOD(GetSwapChain);
    ADD_METHOD(GetNumberOfSwapChains);
    ADD_METHOD(PresentEx);
    ADD_METHOD(Present);
    ADD_METHOD(GetBackBuffer);
    ADD_METHOD(GetFrontBufferData);
    ADD_METHOD(GetRasterStatus);
    ADD_METHOD(GetDisplayMode);
    ADD_METHOD(GetDisplayModeEx);
}

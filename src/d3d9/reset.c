/* Reset, which also sets a new device up, and the loss of a device. */
#include "d3d9/device.h"

static bool leaves_windows_alone(const struct device *device)
{
    return device->creation.BehaviorFlags & D3DCREATE_NOWINDOWCHANGES;
}

void device_leave_fullscreen(struct device *device)
{
    if (device->fullscreen.monitor)
        gpu_await_presents(device->gpu);
    focus_mute(device, true);
    fullscreen_leave(&device->fullscreen);
    focus_unwatch(device);
}

/* The first time that a window becomes fullscreen, Windows shows it and makes it topmost only after the call returns.
 * The exception is a hidden window without Direct3D 9Ex. */
static bool should_defer_raise(const struct device *device, HWND window)
{
    static const WCHAR property[] = L"DecantWasFullscreen";
    bool is_first_time = !GetPropW(window, property);
    SetPropW(window, property, window);
    return is_first_time && (device->is_extended || IsWindowVisible(window));
}

static uint32_t choose_fullscreen_flags(const struct device *device, HWND window, HWND focus_window)
{
    uint32_t flags = window == focus_window ? FULLSCREEN_KEEP_STYLE : 0;
    if (leaves_windows_alone(device))
        return flags | FULLSCREEN_LEAVE_WINDOW;
    if (should_defer_raise(device, window))
        flags |= FULLSCREEN_DEFER_RAISE;
    return device->is_extended ? flags : flags | FULLSCREEN_STAY_ON_TOP;
}

static HRESULT enter_fullscreen(struct device *device, const D3DPRESENT_PARAMETERS *parameters)
{
    HWND window = parameters->hDeviceWindow;
    HWND focus = device->creation.hFocusWindow ? device->creation.hFocusWindow : window;
    struct display_mode mode = { parameters->BackBufferWidth, parameters->BackBufferHeight,
                                 parameters->FullScreen_RefreshRateInHz,
                                 8 * format_find(parameters->BackBufferFormat)->bytes };
    uint32_t flags = choose_fullscreen_flags(device, window, focus);
    gpu_await_presents(device->gpu);
    bool was_windowed = !device->fullscreen.monitor;
    if (was_windowed) {
        focus_watch(device, focus);
        if (GetForegroundWindow() != focus)
            SetWindowPos(focus, nullptr, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE);
    }
    /* A window that stops being the device's stays as it is. */
    if (device->fullscreen.window != window)
        device->fullscreen.monitor = nullptr;

    bool was_muted = focus_mute(device, true);
    bool entered =
        fullscreen_enter(&device->fullscreen, window, monitor_at(device->creation.AdapterOrdinal), &mode, flags);
    focus_mute(device, was_muted);
    if (!entered) {
        device_leave_fullscreen(device);
        return D3DERR_INVALIDCALL;
    }
    device->fullscreen_mode = mode;
    device->has_undone_resize = false;
    if (flags & FULLSCREEN_DEFER_RAISE)
        focus_post_window_update(focus);
    return D3D_OK;
}

static bool application_holds_default_pool(struct device *device)
{
    bool holds = false;
    mutex_lock(&device->lists_lock);
    for (struct list *node = device->default_pool.next; node != &device->default_pool && !holds; node = node->next)
        holds = CONTAINER_OF(node, struct resource, link)->com.app_refs;
    mutex_unlock(&device->lists_lock);
    return holds || device->additional_swap_chains;
}

static void unbind_everything(struct device *device)
{
    for (uint32_t i = 0; i <= TARGETS; i++)
        device_bind_target(device, i, i || !device->swap_chain ? nullptr : device->swap_chain->back_buffers[0]);
    if (!device->is_extended || !device->swap_chain) {
        com_drop(device->recording);
        device->recording = nullptr;
        device->in_scene = false;
        state_reset(device);
    }
    device_sweep(device);
}

static HRESULT create_buffers(struct device *device, const D3DPRESENT_PARAMETERS *parameters)
{
    struct surface *depth = nullptr;
    struct storage_desc desc = { .format = parameters->AutoDepthStencilFormat,
                                 .usage = D3DUSAGE_DEPTHSTENCIL,
                                 .extent = { parameters->BackBufferWidth, parameters->BackBufferHeight, 1 } };
    forced_samples_choose(device, parameters, &desc);
    HRESULT result = parameters->EnableAutoDepthStencil ? surface_create(device, &desc, &depth) : D3D_OK;
    if (SUCCEEDED(result))
        result = swap_chain_configure(device->swap_chain, parameters);
    if (FAILED(result)) {
        com_drop(depth);
        return result;
    }
    com_drop(device->automatic_depth);
    device->automatic_depth = depth;
    device_bind_target(device, 0, device->swap_chain->back_buffers[0]);
    device_bind_target(device, TARGETS, depth);
    device->state.viewport.X = 0;
    device->state.viewport.Y = 0;
    device->state.viewport.Width = desc.extent.width;
    device->state.viewport.Height = desc.extent.height;
    device->state.scissor = (RECT){ 0, 0, (LONG)desc.extent.width, (LONG)desc.extent.height };
    device_sweep(device);
    return D3D_OK;
}

static HRESULT reset(struct device *device, D3DPRESENT_PARAMETERS *given, const D3DDISPLAYMODEEX *mode)
{
    bool resets_state = !device->is_extended || !device->swap_chain;
    HRESULT result = swap_chain_check(device, given);
    if (FAILED(result))
        return result;
    D3DPRESENT_PARAMETERS parameters = *given;
    if (!parameters.hDeviceWindow)
        parameters.hDeviceWindow = device->creation.hFocusWindow;
    if (mode)
        parameters.FullScreen_RefreshRateInHz = mode->RefreshRate;

    unbind_everything(device);
    if (!device->is_extended && application_holds_default_pool(device))
        return REJECT(device->is_version_8 ? D3DERR_DEVICELOST : D3DERR_INVALIDCALL,
                      "the application still holds resources of the default pool, or a swap chain");
    if (gpu_device_is_lost(device->gpu) && device->swap_chain)
        result = device->is_extended ? D3DERR_DEVICEHUNG : device_start_gpu(device);
    if (FAILED(result))
        return result;
    if (!device->swap_chain && !(device->swap_chain = swap_chain_create(device)))
        return E_OUTOFMEMORY;
    if (parameters.Windowed)
        device_leave_fullscreen(device);
    else
        result = enter_fullscreen(device, &parameters);
    if (SUCCEEDED(result))
        result = create_buffers(device, &parameters);
    if (device_reclaim(device, result))
        result = create_buffers(device, &parameters);
    if (resets_state)
        device->state.render[D3DRS_ZENABLE] = parameters.EnableAutoDepthStencil ? D3DZB_TRUE : D3DZB_FALSE;
    return result;
}

HRESULT device_reset(struct device *device, D3DPRESENT_PARAMETERS *parameters, const D3DDISPLAYMODEEX *mode)
{
    if (!parameters)
        return INVALID("the parameters are NULL");
    if (device->status == DEVICE_LOST && !device->is_extended)
        return D3DERR_DEVICELOST;
    HRESULT result = reset(device, parameters, mode);
    if (SUCCEEDED(result))
        device->status = DEVICE_READY;
    else if (!device->is_extended)
        device->status = DEVICE_NOT_RESET;
    return result;
}

static HRESULT WINAPI device_Reset(IDirect3DDevice9Ex *iface, D3DPRESENT_PARAMETERS *parameters)
{
    LOCKED(device, iface);
    return device_reset(device, parameters, nullptr);
}

static HRESULT WINAPI device_ResetEx(IDirect3DDevice9Ex *iface, D3DPRESENT_PARAMETERS *parameters,
                                     D3DDISPLAYMODEEX *mode)
{
    LOCKED(device, iface);
    if (!parameters || !parameters->Windowed == !mode)
        return INVALID("a display mode must be given for fullscreen, and only then");
    if (mode && (mode->Width != parameters->BackBufferWidth || mode->Height != parameters->BackBufferHeight))
        return INVALID("the display mode is not the size of the back buffer");
    return device_reset(device, parameters, mode);
}

static HRESULT WINAPI device_TestCooperativeLevel(IDirect3DDevice9Ex *iface)
{
    struct device *device = (struct device *)iface;
    if (device->is_extended)
        return D3D_OK;
    KEEPING_GPU(device);
    enum device_status status = device->status;
    if (status == DEVICE_READY && gpu_device_is_lost(device->gpu))
        status = DEVICE_NOT_RESET;
    return status == DEVICE_READY ? D3D_OK : status == DEVICE_LOST ? D3DERR_DEVICELOST : D3DERR_DEVICENOTRESET;
}

static HRESULT WINAPI device_CheckDeviceState(IDirect3DDevice9Ex *iface, HWND window)
{
    const struct device *device = (struct device *)iface;
    if (gpu_device_is_lost(device->gpu))
        return D3DERR_DEVICEHUNG;
    if (!device->fullscreen.monitor)
        return D3D_OK;
    if (device->status == DEVICE_NOT_RESET)
        return S_PRESENT_MODE_CHANGED;
    /* Either our window covers the others, or they cover ours. */
    return (window == device->fullscreen.window) == (device->status == DEVICE_LOST) ? S_PRESENT_OCCLUDED : D3D_OK;
}

void reset_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(Reset);
    ADD_METHOD(ResetEx);
    ADD_METHOD(TestCooperativeLevel);
    ADD_METHOD(CheckDeviceState);
}

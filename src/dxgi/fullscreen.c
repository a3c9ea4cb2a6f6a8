/* A swap chain's monitor, and the size of its window. */
#include "dxgi/swap_chain.h"

static HRESULT WINAPI chain_GetContainingOutput(IDXGISwapChain4 *iface, IDXGIOutput **output)
{
    const struct swap_chain *chain = swap_chain_from(iface);
    if (!output)
        return REJECT(E_INVALIDARG, "there is nowhere to put the output");
    *output = nullptr;
    if (!swap_chain_has_window(chain))
        return DXGI_ERROR_UNSUPPORTED;
    if (chain->target)
        return IDXGIOutput_QueryInterface(chain->target, &IID_IDXGIOutput, (void **)output);
    HMONITOR monitor = MonitorFromWindow(chain->window, MONITOR_DEFAULTTONEAREST);
    for (size_t i = 0; i < COUNT_OF(chain->adapters); i++) {
        for (UINT index = 0; SUCCEEDED(adapter_get_output(chain->adapters[i], index, output)); index++) {
            if (output_get_monitor(*output) == monitor)
                return S_OK;
            IDXGIOutput_Release(*output);
        }
    }
    *output = nullptr;
    return REJECT(DXGI_ERROR_INVALID_CALL, "the window is on no monitor");
}

/* Unless the application allows a mode switch, the picture is stretched over the desktop's mode. */
static bool cover_monitor(struct swap_chain *chain, HMONITOR monitor, const DXGI_MODE_DESC *wanted)
{
    struct display_mode mode;
    bool switches =
        chain->desc.Flags & DXGI_SWAP_CHAIN_FLAG_ALLOW_MODE_SWITCH && output_closest_mode(monitor, wanted, &mode);
    return fullscreen_enter(&chain->fullscreen, chain->window, monitor, switches ? &mode : nullptr,
                            FULLSCREEN_RESTORE_PLACE | FULLSCREEN_BARE_STYLE);
}

static void leave(struct swap_chain *chain)
{
    IDXGIOutput *target = chain->target;
    chain->target = nullptr;
    chain->gamma_changed = chain->has_gamma;
    chain->has_gamma = false;
    chain->is_disowned = false;
    fullscreen_leave(&chain->fullscreen);
    if (target)
        IDXGIOutput_Release(target);
}

/* Another thread's window is moved asynchronously. Its handlers must run while the change is still in progress, as on
 * Windows, or a nested call would undo the change. The timeout covers a thread that is waiting for this one. */
static void wait_for_window_thread(const struct swap_chain *chain)
{
    enum { TIMEOUT_MS = 1000 };
    if (GetWindowThreadProcessId(chain->window, nullptr) != GetCurrentThreadId())
        SendMessageTimeoutW(chain->window, WM_NULL, 0, 0, SMTO_NORMAL, TIMEOUT_MS, nullptr);
}

static HRESULT enter(struct swap_chain *chain, IDXGIOutput *target)
{
    if (chain->target && (!target || target == chain->target))
        return S_OK;
    if (!IsWindow(chain->window))
        return REJECT(DXGI_ERROR_NOT_CURRENTLY_AVAILABLE, "the window has been destroyed");
    if (target)
        IDXGIOutput_AddRef(target);
    else if (FAILED(chain_GetContainingOutput((IDXGISwapChain4 *)chain, &target)))
        return DXGI_ERROR_NOT_CURRENTLY_AVAILABLE;
    leave(chain);

    /* The window's handlers ask for the state while it changes. */
    chain->target = target;
    DXGI_MODE_DESC mode = { .Width = chain->desc.Width,
                            .Height = chain->desc.Height,
                            .RefreshRate = chain->fullscreen_desc.RefreshRate };
    if (cover_monitor(chain, output_get_monitor(target), &mode)) {
        chain->first_rival = swap_chain_find_rival(chain);
        return S_OK;
    }
    leave(chain);
    return REJECT(DXGI_ERROR_NOT_CURRENTLY_AVAILABLE, "the monitor refused the mode");
}

HRESULT swap_chain_set_fullscreen(struct swap_chain *chain, bool is_fullscreen, IDXGIOutput *target)
{
    if (atomic_exchange(&chain->is_changing, true))
        return is_fullscreen == !!chain->target ? S_OK : DXGI_STATUS_MODE_CHANGE_IN_PROGRESS;
    chain->buffers->methods->AwaitPresents(chain->buffers);
    HRESULT result = S_OK;
    const IDXGIOutput *old_target = chain->target;
    if (is_fullscreen)
        result = enter(chain, target);
    else
        leave(chain);
    if (chain->target != old_target)
        wait_for_window_thread(chain);
    chain->is_changing = false;
    return result;
}

static HRESULT WINAPI chain_SetFullscreenState(IDXGISwapChain4 *iface, BOOL is_fullscreen, IDXGIOutput *target)
{
    if (!swap_chain_has_window(swap_chain_from(iface)))
        return DXGI_ERROR_INVALID_CALL;
    if (!is_fullscreen && target)
        return REJECT(DXGI_ERROR_INVALID_CALL, "a window has no target output");
    return swap_chain_set_fullscreen(swap_chain_from(iface), is_fullscreen, target);
}

static HRESULT WINAPI chain_GetFullscreenState(IDXGISwapChain4 *iface, BOOL *is_fullscreen, IDXGIOutput **target)
{
    struct swap_chain *chain = swap_chain_from(iface);
    if (swap_chain_is_covered(chain))
        swap_chain_set_fullscreen(chain, false, nullptr);
    GIVE(is_fullscreen, chain->target != nullptr);
    GIVE(target, chain->target);
    if (target && *target)
        IDXGIOutput_AddRef(*target);
    return S_OK;
}

static void resize_window(HWND window, UINT width, UINT height)
{
    RECT area = { 0, 0, (LONG)width, (LONG)height };
    AdjustWindowRectEx(&area, GetWindowLongW(window, GWL_STYLE), FALSE, GetWindowLongW(window, GWL_EXSTYLE));
    SetWindowPos(window, nullptr, 0, 0, area.right - area.left, area.bottom - area.top,
                 SWP_NOMOVE | SWP_NOZORDER | SWP_NOACTIVATE);
}

static HRESULT WINAPI chain_ResizeTarget(IDXGISwapChain4 *iface, const DXGI_MODE_DESC *mode)
{
    struct swap_chain *chain = swap_chain_from(iface);
    if (!mode || !IsWindow(chain->window))
        return REJECT(DXGI_ERROR_INVALID_CALL, "it needs a mode and a window");
    if (atomic_exchange(&chain->is_changing, true))
        return DXGI_STATUS_MODE_CHANGE_IN_PROGRESS;
    chain->buffers->methods->AwaitPresents(chain->buffers);
    HRESULT result = S_OK;
    if (mode->RefreshRate.Numerator)
        chain->fullscreen_desc.RefreshRate = mode->RefreshRate;
    if (!chain->target)
        resize_window(chain->window, mode->Width, mode->Height);
    else if (!cover_monitor(chain, chain->fullscreen.monitor, mode))
        result = REJECT(DXGI_ERROR_NOT_CURRENTLY_AVAILABLE, "the monitor refused the mode");
    wait_for_window_thread(chain);
    chain->is_changing = false;
    return result;
}

void fullscreen_add_methods(IDXGISwapChain4Vtbl *vtbl)
{
    vtbl->GetContainingOutput = chain_GetContainingOutput;
    vtbl->SetFullscreenState = chain_SetFullscreenState;
    vtbl->GetFullscreenState = chain_GetFullscreenState;
    vtbl->ResizeTarget = chain_ResizeTarget;
}

/* Presenting frames, and their pace. */
#include "dxgi/swap_chain.h"

enum { LONGEST_INTERVAL = 4 };

static bool is_in_buffers(const struct swap_chain *chain, const RECT *area, POINT offset)
{
    return area->left <= area->right && area->top <= area->bottom && area->left >= offset.x && area->top >= offset.y &&
           (int64_t)area->right - offset.x <= chain->desc.Width &&
           (int64_t)area->bottom - offset.y <= chain->desc.Height;
}

static const char *changes_fault(const struct swap_chain *chain, const DXGI_PRESENT_PARAMETERS *changes)
{
    const POINT still = {};
    for (UINT i = 0; i < changes->DirtyRectsCount; i++) {
        if (!changes->pDirtyRects || !is_in_buffers(chain, &changes->pDirtyRects[i], still))
            return "a dirty rectangle is missing, or outside the buffers";
    }
    if (!changes->pScrollRect)
        return nullptr;
    if (chain->desc.SwapEffect != DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL)
        return "only a sequential flipping swap chain can scroll";
    return is_in_buffers(chain, changes->pScrollRect, still) &&
                   is_in_buffers(chain, changes->pScrollRect, changes->pScrollOffset ? *changes->pScrollOffset : still)
               ? nullptr
               : "what scrolls is outside the buffers";
}

static const char *present_fault(const struct swap_chain *chain, UINT interval, UINT flags,
                                 const DXGI_PRESENT_PARAMETERS *changes)
{
    if (interval > LONGEST_INTERVAL)
        return "the interval is above 4";
    if (flags & DXGI_PRESENT_ALLOW_TEARING && (interval || !(chain->desc.Flags & DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING)))
        return "tearing needs an interval of 0, and a swap chain made for it";
    return changes ? changes_fault(chain, changes) : nullptr;
}

static HRESULT WINAPI chain_Present1(IDXGISwapChain4 *iface, UINT interval, UINT flags,
                                     const DXGI_PRESENT_PARAMETERS *changes)
{
    struct swap_chain *chain = swap_chain_from(iface);
    const char *fault = present_fault(chain, interval, flags, changes);
    if (fault)
        return REJECT(DXGI_ERROR_INVALID_CALL, "%s", fault);
    bool must_not_wait = flags & DXGI_PRESENT_DO_NOT_WAIT && !(flags & DXGI_PRESENT_TEST);
    HRESULT result = S_OK;
    if (flags & (DXGI_PRESENT_TEST | DXGI_PRESENT_DO_NOT_WAIT))
        result = chain->buffers->methods->CheckPresent(chain->buffers, must_not_wait, chain->latency);
    /* SDL passes the flag whenever vsync is off and never retries. Its frame is shown although the call fails. */
    bool is_rejected = result == DXGI_ERROR_WAS_STILL_DRAWING && !interval && !(changes && changes->DirtyRectsCount);
    if (FAILED(result) && !is_rejected)
        return result;
    bool is_occluded = swap_chain_is_occluded(chain, flags & DXGI_PRESENT_TEST);
    if (flags & DXGI_PRESENT_TEST)
        return is_occluded ? DXGI_STATUS_OCCLUDED : S_OK;

    /* With nothing to show, the frame still ends: its work is submitted and what it unbound is let go. */
    struct frame frame = {
        .window = chain->window,
        .source_size = chain->source_size,
        .changes = changes && changes->DirtyRectsCount ? changes : nullptr,
        .interval = interval,
        .latency = chain->latency,
        .is_rejected = is_rejected,
        .keeps_order = is_rejected || is_occluded || flags & DXGI_PRESENT_DO_NOT_SEQUENCE,
        .gamma_changed = chain->gamma_changed,
        .gamma = chain->has_gamma ? chain->gamma : nullptr,
    };
    chain->gamma_changed &= is_rejected;
    if (chain->window && !IsIconic(chain->window))
        swap_chain_fit_frame(chain, &frame);
    result = chain->buffers->methods->Present(chain->buffers, &frame);
    if (is_rejected)
        return FAILED(result) ? result : DXGI_ERROR_WAS_STILL_DRAWING;
    if (chain->latency_semaphore)
        ReleaseSemaphore(chain->latency_semaphore, 1, nullptr);
    if (FAILED(result) || is_occluded)
        return FAILED(result) ? result : DXGI_STATUS_OCCLUDED;
    /* Without a window, nothing else holds the game to the monitor's pace. */
    for (UINT i = 0; !chain->window && !must_not_wait && i < interval; i++)
        monitor_wait_for_blank(monitor_at(0));
    chain->present_count++;
    chain->present_nanoseconds = clock_nanoseconds();
    return result;
}

static HRESULT WINAPI chain_Present(IDXGISwapChain4 *iface, UINT interval, UINT flags)
{
    return chain_Present1(iface, interval, flags, nullptr);
}

static HRESULT WINAPI chain_GetLastPresentCount(IDXGISwapChain4 *iface, UINT *count)
{
    GIVE(count, swap_chain_from(iface)->present_count);
    return count ? S_OK : DXGI_ERROR_INVALID_CALL;
}

/* Refreshes are counted on the clock that WaitForVBlank follows. */
HRESULT swap_chain_get_statistics(const struct swap_chain *chain, DXGI_FRAME_STATISTICS *statistics)
{
    const uint64_t second = 1000000000;
    struct display_mode mode;
    *statistics = (DXGI_FRAME_STATISTICS){};
    if (!chain->present_count ||
        !monitor_current_mode(MonitorFromWindow(chain->window, MONITOR_DEFAULTTOPRIMARY), &mode))
        return DXGI_ERROR_FRAME_STATISTICS_DISJOINT;
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    uint64_t period = second / mode.refresh_rate;
    uint64_t refresh_count = clock_nanoseconds() / period;
    uint64_t refresh_time = refresh_count * period;
    statistics->PresentCount = chain->present_count;
    statistics->PresentRefreshCount = chain->present_nanoseconds / period;
    statistics->SyncRefreshCount = refresh_count;
    statistics->SyncQPCTime.QuadPart =
        (LONGLONG)(refresh_time / second * frequency.QuadPart + refresh_time % second * frequency.QuadPart / second);
    return S_OK;
}

static HRESULT WINAPI chain_GetFrameStatistics(IDXGISwapChain4 *iface, DXGI_FRAME_STATISTICS *statistics)
{
    const struct swap_chain *chain = swap_chain_from(iface);
    if (!statistics || (!chain->target && !swap_effect_flips(chain->desc.SwapEffect)))
        return REJECT_PROBE(DXGI_ERROR_INVALID_CALL, "only flipping and fullscreen swap chains have statistics");
    return swap_chain_get_statistics(chain, statistics);
}

static HRESULT WINAPI chain_SetMaximumFrameLatency(IDXGISwapChain4 *iface, UINT latency)
{
    struct swap_chain *chain = swap_chain_from(iface);
    if (!chain->latency_semaphore || !latency || latency > DXGI_MAX_SWAP_CHAIN_BUFFERS)
        return REJECT(DXGI_ERROR_INVALID_CALL, "it needs a waitable swap chain, and a latency of 1 to 16");
    if (latency > chain->latency)
        ReleaseSemaphore(chain->latency_semaphore, (LONG)(latency - chain->latency), nullptr);
    chain->latency = latency;
    return S_OK;
}

static HRESULT WINAPI chain_GetMaximumFrameLatency(IDXGISwapChain4 *iface, UINT *latency)
{
    const struct swap_chain *chain = swap_chain_from(iface);
    if (!chain->latency_semaphore || !latency)
        return REJECT_PROBE(DXGI_ERROR_INVALID_CALL, "it needs a waitable swap chain");
    *latency = chain->latency;
    return S_OK;
}

static HANDLE WINAPI chain_GetFrameLatencyWaitableObject(IDXGISwapChain4 *iface)
{
    return copy_handle(swap_chain_from(iface)->latency_semaphore);
}

void present_add_methods(IDXGISwapChain4Vtbl *vtbl)
{
    vtbl->Present = chain_Present;
    vtbl->Present1 = chain_Present1;
    vtbl->GetLastPresentCount = chain_GetLastPresentCount;
    vtbl->GetFrameStatistics = chain_GetFrameStatistics;
    vtbl->SetMaximumFrameLatency = chain_SetMaximumFrameLatency;
    vtbl->GetMaximumFrameLatency = chain_GetMaximumFrameLatency;
    vtbl->GetFrameLatencyWaitableObject = chain_GetFrameLatencyWaitableObject;
}

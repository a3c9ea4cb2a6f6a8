/* Whether a swap chain can be seen, and who wants to know when that changes. */
#include "dxgi/swap_chain.h"
#include "util/reserve.h"

struct listener {
    const struct factory *factory;
    DWORD cookie;
    HANDLE handle;
    bool is_window;
    UINT message;
};

static struct mutex lock;
static ARRAY(struct listener) listeners;

HRESULT occlusion_listen(struct factory *factory, HANDLE listener, const UINT *message, DWORD *cookie)
{
    if (!listener || !cookie)
        return REJECT(DXGI_ERROR_INVALID_CALL, "it needs a handle, and somewhere to put the cookie");
    if (!memory_is_available(0))
        return E_OUTOFMEMORY;
    *cookie = next_cookie();
    mutex_lock(&lock);
    ARRAY_PUSH(listeners, (struct listener){ factory, *cookie, listener, message != nullptr, message ? *message : 0 });
    mutex_unlock(&lock);
    return S_OK;
}

void occlusion_stop_listening(struct factory *factory, DWORD cookie)
{
    mutex_lock(&lock);
    for (size_t i = listeners.count; i--;) {
        if (listeners.items[i].factory == factory && (!cookie || listeners.items[i].cookie == cookie))
            listeners.items[i] = listeners.items[--listeners.count];
    }
    mutex_unlock(&lock);
}

bool swap_chain_check_minimized(struct swap_chain *chain)
{
    bool is_minimized = IsIconic(chain->window) && !swap_effect_flips(chain->desc.SwapEffect);
    if (chain->is_minimized == is_minimized || atomic_exchange(&chain->is_minimized, is_minimized) == is_minimized)
        return is_minimized;
    mutex_lock(&lock);
    FOR_EACH_ITEM (listener, listeners) {
        if (&listener->factory->com != chain->com.parent)
            continue;
        if (listener->is_window)
            PostMessageW(listener->handle, listener->message, 0, 0);
        else
            SetEvent(listener->handle);
    }
    mutex_unlock(&lock);
    return is_minimized;
}

HWND swap_chain_find_rival(const struct swap_chain *chain)
{
    /* Wine makes the desktop the foreground window when a program outside it has the focus. */
    HWND front = GetForegroundWindow();
    if (!front || front == GetAncestor(chain->window, GA_ROOT) || front == GetDesktopWindow() ||
        !IsWindowVisible(front))
        return nullptr;
    RECT own;
    RECT other;
    return GetWindowRect(chain->window, &own) && GetWindowRect(front, &other) && IntersectRect(&other, &other, &own)
               ? front
               : nullptr;
}

bool swap_chain_is_covered(const struct swap_chain *chain)
{
    HWND rival = chain->target && !chain->is_changing ? swap_chain_find_rival(chain) : nullptr;
    return rival && rival != chain->first_rival;
}

bool swap_chain_is_occluded(struct swap_chain *chain, bool is_test)
{
    bool is_covered = swap_chain_is_covered(chain);
    if (!is_test && (is_covered || chain->is_disowned))
        swap_chain_set_fullscreen(chain, false, nullptr);
    return swap_chain_check_minimized(chain) || is_covered;
}

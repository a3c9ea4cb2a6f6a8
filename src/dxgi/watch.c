/* The list of all swap chains, by which a key press or an output finds one. */
#include "dxgi/swap_chain.h"

static struct mutex lock;
static struct list chains = { &chains, &chains };

typedef bool chain_test(const struct swap_chain *chain, const void *subject);

/* The newest that passes. The caller holds the lock. */
static struct swap_chain *find_chain(chain_test *test, const void *subject)
{
    for (struct list *link = chains.previous; link != &chains; link = link->previous) {
        struct swap_chain *chain = CONTAINER_OF(link, struct swap_chain, link);
        if (test(chain, subject))
            return chain;
    }
    return nullptr;
}

static bool has_window(const struct swap_chain *chain, const void *window)
{
    return chain->window == window;
}

static bool has_monitor(const struct swap_chain *chain, const void *monitor)
{
    return chain->fullscreen.monitor == monitor;
}

static bool shares_thread(const struct swap_chain *chain, const void *other)
{
    return chain->window_thread == ((const struct swap_chain *)other)->window_thread;
}

static void toggle_fullscreen(HWND window)
{
    mutex_lock(&lock);
    struct swap_chain *chain = find_chain(has_window, window);
    bool is_alive = chain && com_try_share(chain);
    mutex_unlock(&lock);
    if (!is_alive)
        return;
    if (!(factory_window_flags((struct factory *)chain->com.parent, window) &
          (DXGI_MWA_NO_WINDOW_CHANGES | DXGI_MWA_NO_ALT_ENTER)))
        swap_chain_set_fullscreen(chain, !chain->target, nullptr);
    com_release(chain);
}

static bool was_minimized(const struct swap_chain *chain, const void *unused)
{
    return chain->is_minimized && !IsIconic(chain->window);
}

/* An application that waits to be visible again presents nothing meanwhile, but its window is painted. */
static void notice_restoring(void)
{
    mutex_lock(&lock);
    for (struct swap_chain *chain; (chain = find_chain(was_minimized, nullptr));)
        swap_chain_check_minimized(chain);
    mutex_unlock(&lock);
}

/* A hook, because applications check that their window procedure is still their own. */
static LRESULT CALLBACK on_message(int code, WPARAM removal, LPARAM parameter)
{
    const MSG *message = (const MSG *)parameter;
    if (code == HC_ACTION && removal & PM_REMOVE && message->message == WM_SYSKEYDOWN && message->wParam == VK_RETURN &&
        (HIWORD(message->lParam) & (KF_ALTDOWN | KF_REPEAT)) == KF_ALTDOWN)
        toggle_fullscreen(message->hwnd);
    if (code == HC_ACTION && message->message == WM_PAINT)
        notice_restoring();
    return CallNextHookEx(nullptr, code, removal, parameter);
}

void swap_chain_watch(struct swap_chain *chain)
{
    DWORD process = 0;
    chain->window_thread = GetWindowThreadProcessId(chain->window, &process);
    mutex_lock(&lock);
    const struct swap_chain *sibling = find_chain(shares_thread, chain);
    if (sibling)
        chain->hook = sibling->hook;
    else if (process == GetCurrentProcessId())
        chain->hook = SetWindowsHookExW(WH_GETMESSAGE, on_message, nullptr, chain->window_thread);
    list_append(&chains, &chain->link);
    mutex_unlock(&lock);
}

void swap_chain_unwatch(struct swap_chain *chain)
{
    mutex_lock(&lock);
    list_remove(&chain->link);
    if (chain->hook && !find_chain(shares_thread, chain))
        UnhookWindowsHookEx(chain->hook);
    mutex_unlock(&lock);
}

bool fullscreen_set_gamma(HMONITOR monitor, const DXGI_RGB curve[GAMMA_POINTS])
{
    mutex_lock(&lock);
    struct swap_chain *chain = find_chain(has_monitor, monitor);
    if (chain) {
        memcpy(chain->gamma, curve, sizeof(chain->gamma));
        chain->has_gamma = true;
        chain->gamma_changed = true;
    }
    mutex_unlock(&lock);
    return chain;
}

bool fullscreen_get_gamma(HMONITOR monitor, DXGI_RGB curve[GAMMA_POINTS])
{
    mutex_lock(&lock);
    const struct swap_chain *chain = find_chain(has_monitor, monitor);
    bool has_gamma = chain && chain->has_gamma;
    for (int i = 0; i < GAMMA_POINTS; i++) {
        float same = (float)i / (GAMMA_POINTS - 1);
        curve[i] = has_gamma ? chain->gamma[i] : (DXGI_RGB){ same, same, same };
    }
    mutex_unlock(&lock);
    return has_gamma;
}

bool fullscreen_is_active(HMONITOR monitor)
{
    mutex_lock(&lock);
    bool is_active = find_chain(has_monitor, monitor);
    mutex_unlock(&lock);
    return is_active;
}

HRESULT fullscreen_get_statistics(HMONITOR monitor, DXGI_FRAME_STATISTICS *statistics)
{
    mutex_lock(&lock);
    const struct swap_chain *chain = find_chain(has_monitor, monitor);
    HRESULT result = chain ? swap_chain_get_statistics(chain, statistics) : DXGI_ERROR_INVALID_CALL;
    mutex_unlock(&lock);
    return result;
}

void fullscreen_disown(HMONITOR monitor)
{
    mutex_lock(&lock);
    struct swap_chain *chain = find_chain(has_monitor, monitor);
    if (chain)
        chain->is_disowned = true;
    mutex_unlock(&lock);
}

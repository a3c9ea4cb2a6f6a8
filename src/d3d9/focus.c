/* While a device is fullscreen we stand before its focus window's procedure, to give the screen up on Alt-Tab. */
#include "d3d9/device.h"
#include "util/options.h"

/* It stays for as long as the window, if the application has put a procedure of its own before ours. */
struct hook {
    HWND window;
    WNDPROC original;
    bool is_unicode, is_muted;
    struct device *device; /* null once it is windowed again */
};

/* The window's thread need not be the device's, and any message that we cause may end the hook or the device. So a hook
 * is only touched under the lock, which is never held over a message. */
static struct mutex lock;
static ARRAY(struct hook) hooks;

static struct hook *find_hook(HWND window, const struct device *device)
{
    FOR_EACH_ITEM (hook, hooks) {
        if (device ? hook->device == device : hook->window == window)
            return hook;
    }
    return nullptr;
}

static void remove_hook(struct hook *hook)
{
    *hook = hooks.items[--hooks.count];
}

static LONG_PTR window_procedure(const struct hook *hook)
{
    return (hook->is_unicode ? GetWindowLongPtrW : GetWindowLongPtrA)(hook->window, GWLP_WNDPROC);
}

static void set_window_procedure(const struct hook *hook, WNDPROC procedure)
{
    (hook->is_unicode ? SetWindowLongPtrW : SetWindowLongPtrA)(hook->window, GWLP_WNDPROC, (LONG_PTR)procedure);
}

static void lose_focus(struct device *device)
{
    struct fullscreen fullscreen = device->fullscreen;
    bool loses_device = option_is_on(OPTION_DEVICE_LOSS);
    if (loses_device)
        device->status = DEVICE_NOT_RESET;
    monitor_restore_modes();
    if (!(fullscreen.flags & FULLSCREEN_LEAVE_WINDOW) && IsWindowVisible(fullscreen.window))
        ShowWindow(fullscreen.window, SW_MINIMIZE);
    if (device->fullscreen.monitor)
        fullscreen_suspend(&device->fullscreen);
    /* A device that was made windowed meanwhile would never hear that the focus is back. */
    if (loses_device && device->fullscreen.monitor)
        device->status = DEVICE_LOST;
}

static void regain_focus(struct device *device)
{
    if (device->is_extended || !option_is_on(OPTION_DEVICE_LOSS))
        monitor_set_mode(device->fullscreen.monitor, &device->fullscreen_mode);
    if (device->fullscreen.monitor)
        fullscreen_resume(&device->fullscreen);
    if (device->status == DEVICE_LOST)
        device->status = device->is_extended ? DEVICE_READY : DEVICE_NOT_RESET;
}

static void await_presents(struct device *device)
{
    KEEPING_GPU(device);
    gpu_await_presents(device->gpu);
}

void focus_update_window(struct device *device)
{
    if (device->status != DEVICE_READY || !fullscreen_needs_update(&device->fullscreen))
        return;
    bool was_muted = focus_mute(device, true);
    await_presents(device);
    fullscreen_update(&device->fullscreen);
    focus_mute(device, was_muted);
}

static UINT get_update_message(void)
{
    static atomic_uint message;
    if (!message)
        message = RegisterWindowMessageW(L"DecantUpdateFullscreenWindow");
    return message;
}

void focus_post_window_update(HWND focus_window)
{
    PostMessageW(focus_window, get_update_message(), 0, 0);
}

/* Windows undoes the first resize of a fullscreen window, once the application reads its messages. */
static void handle_resize(struct device *device, HWND window)
{
    if (device->has_undone_resize || window != device->fullscreen.window ||
        (device->fullscreen.flags & FULLSCREEN_LEAVE_WINDOW) || !fullscreen_needs_update(&device->fullscreen))
        return;
    device->has_undone_resize = true;
    focus_post_window_update(window);
}

static bool is_restore_command(UINT message, WPARAM first)
{
    enum { COMMAND_BITS = 0xfff0 }; /* the system uses the others */
    return message == WM_SYSCOMMAND && (first & COMMAND_BITS) == SC_RESTORE;
}

static void react(struct device *device, HWND window, UINT message, WPARAM first, LPARAM second)
{
    if (message == WM_ACTIVATEAPP) {
        focus_mute(device, true);
        await_presents(device);
        (first ? regain_focus : lose_focus)(device);
        focus_mute(device, false);
    } else if (message == WM_SYSCOMMAND) {
        DefWindowProcW(window, message, first, second);
    } else if (message == WM_SIZE) {
        handle_resize(device, window);
    } else if (message == get_update_message()) {
        focus_update_window(device);
    } else if (device->status == DEVICE_READY && !device->is_extended && device_mode_has_changed(device)) {
        device->status = DEVICE_NOT_RESET;
    }
}

static LRESULT CALLBACK hook_procedure(HWND window, UINT message, WPARAM first, LPARAM second)
{
    bool is_update = message == get_update_message();
    bool matters = message == WM_ACTIVATEAPP || message == WM_DISPLAYCHANGE || message == WM_SIZE || is_update ||
                   is_restore_command(message, first);
    mutex_lock(&lock);
    struct hook *hook = find_hook(window, nullptr);
    struct hook seen = hook ? *hook : (struct hook){ .is_unicode = IsWindowUnicode(window) };
    bool reacts =
        matters && seen.device && !seen.is_muted && seen.device->fullscreen.monitor && com_try_share(seen.device);
    /* Both forms of WM_NCCALCSIZE's parameter start with the window rectangle. */
    const RECT *window_rect = (const RECT *)second; /* NOLINT(performance-no-int-to-ptr) */
    bool hides_frame = message == WM_NCCALCSIZE && window_rect && seen.device &&
                       fullscreen_hides_frame(&seen.device->fullscreen, window, window_rect);
    if (hook && message == WM_NCDESTROY)
        remove_hook(hook);
    mutex_unlock(&lock);

    if (reacts) {
        react(seen.device, window, message, first, second);
        com_release(seen.device);
    }
    if (hides_frame || is_update)
        return 0;
    if (!seen.original || (seen.is_muted && message != WM_DISPLAYCHANGE))
        return (seen.is_unicode ? DefWindowProcW : DefWindowProcA)(window, message, first, second);
    return (seen.is_unicode ? CallWindowProcW : CallWindowProcA)(seen.original, window, message, first, second);
}

bool device_mode_has_changed(const struct device *device)
{
    struct display_mode mode;
    /* A device that is never lost goes on drawing while the desktop has its own mode back. */
    if (!option_is_on(OPTION_DEVICE_LOSS))
        return false;
    return device->fullscreen.monitor && monitor_current_mode(device->fullscreen.monitor, &mode) &&
           (mode.width != device->fullscreen_mode.width || mode.height != device->fullscreen_mode.height);
}

void focus_watch(struct device *device, HWND window)
{
    /* Another process's window, such as the desktop, cannot be given a procedure. */
    DWORD process = 0;
    GetWindowThreadProcessId(window, &process);
    if (process != GetCurrentProcessId())
        return;
    mutex_lock(&lock);
    struct hook *hook = find_hook(window, nullptr);
    if (hook) {
        hook->device = device;
    } else {
        struct hook fresh = { .window = window, .is_unicode = IsWindowUnicode(window), .device = device };
        fresh.original = (WNDPROC)window_procedure(&fresh); /* NOLINT(performance-no-int-to-ptr) */
        ARRAY_PUSH(hooks, fresh);
        set_window_procedure(&fresh, hook_procedure);
    }
    mutex_unlock(&lock);
}

void focus_unwatch(struct device *device)
{
    mutex_lock(&lock);
    for (struct hook *hook; (hook = find_hook(nullptr, device));) {
        LONG_PTR first = window_procedure(hook);
        hook->device = nullptr;
        hook->is_muted = false;
        if (first == (LONG_PTR)hook_procedure)
            set_window_procedure(hook, hook->original);
        if (!first || first == (LONG_PTR)hook_procedure || first == (LONG_PTR)hook->original)
            remove_hook(hook);
    }
    mutex_unlock(&lock);
}

bool focus_mute(struct device *device, bool on)
{
    mutex_lock(&lock);
    struct hook *hook = find_hook(nullptr, device);
    bool was_on = hook && hook->is_muted;
    if (hook)
        hook->is_muted = on;
    mutex_unlock(&lock);
    return was_on;
}

#include "win/fullscreen.h"

/* Ends the contest with a window manager that keeps moving the window back. */
enum { MAX_OVERRIDE_COUNT = 16 };

static bool is_on_current_thread(HWND window)
{
    return GetWindowThreadProcessId(window, nullptr) == GetCurrentThreadId();
}

/* The window's thread may be waiting for this one. */
static UINT without_blocking(HWND window)
{
    return is_on_current_thread(window) ? 0 : SWP_ASYNCWINDOWPOS;
}

static void set_window_rect(HWND window, HWND insert_after, const RECT *rect, UINT flags)
{
    SetWindowPos(window, insert_after, rect->left, rect->top, rect->right - rect->left, rect->bottom - rect->top,
                 flags | SWP_FRAMECHANGED | SWP_NOACTIVATE | without_blocking(window));
}

static RECT get_client_rect_on_screen(HWND window)
{
    RECT rect = {};
    GetClientRect(window, &rect);
    MapWindowPoints(window, nullptr, (POINT *)&rect, 2);
    return rect;
}

/* A Vulkan surface covers the client area only. Where WM_NCCALCSIZE cannot hide the frame, its styles are removed, as
 * Windows 10 1809 does. Wine never asks the window manager to make a maximized window with a caption fullscreen. */
static void remove_frame(struct fullscreen *state)
{
    LONG style = GetWindowLongW(state->window, GWL_STYLE);
    if (state->is_frame_removed || ((state->flags & FULLSCREEN_KEEP_STYLE) && !(style & WS_MAXIMIZE)))
        return;
    LONG frame = WS_OVERLAPPEDWINDOW;
    LONG extended_frame = WS_EX_OVERLAPPEDWINDOW;
    if (state->flags & FULLSCREEN_BARE_STYLE) {
        frame |= (LONG)WS_POPUP;
        extended_frame |= WS_EX_DLGMODALFRAME | WS_EX_TOOLWINDOW | WS_EX_CONTEXTHELP;
    }
    state->is_frame_removed = true;
    state->style = style;
    state->extended_style = GetWindowLongW(state->window, GWL_EXSTYLE);
    SetWindowLongW(state->window, GWL_STYLE, style & ~frame);
    SetWindowLongW(state->window, GWL_EXSTYLE, state->extended_style & ~extended_frame);
}

static void restore_frame(struct fullscreen *state)
{
    if (!state->is_frame_removed)
        return;
    state->is_frame_removed = false;
    bool is_forced = state->flags & FULLSCREEN_BARE_STYLE;
    LONG status_bits = WS_VISIBLE | WS_MINIMIZE | (is_forced ? 0 : WS_MAXIMIZE);
    LONG style = GetWindowLongW(state->window, GWL_STYLE);
    LONG topmost = GetWindowLongW(state->window, GWL_EXSTYLE) & WS_EX_TOPMOST;
    LONG original_style = (state->style & ~status_bits) | (style & status_bits);
    /* A style that the application has set since remove_frame stays. */
    if (is_forced || style == (original_style & ~WS_OVERLAPPEDWINDOW)) {
        SetWindowLongW(state->window, GWL_STYLE, original_style);
        SetWindowLongW(state->window, GWL_EXSTYLE, (state->extended_style & ~WS_EX_TOPMOST) | topmost);
    }
}

static void restore_window(struct fullscreen *state)
{
    RECT current_rect = {};
    GetWindowRect(state->window, &current_rect);
    bool restores_rect = (state->flags & FULLSCREEN_RESTORE_PLACE) ||
                         (state->is_rect_overridden && EqualRect(&current_rect, &state->monitor_rect));
    if ((state->flags & FULLSCREEN_LEAVE_WINDOW) && !state->is_rect_overridden)
        return;
    restore_frame(state);
    UINT flags = restores_rect ? 0 : SWP_NOMOVE | SWP_NOSIZE;
    if (state->flags & (FULLSCREEN_STAY_ON_TOP | FULLSCREEN_LEAVE_WINDOW))
        flags |= SWP_NOZORDER;
    else if (!(state->flags & FULLSCREEN_BARE_STYLE))
        flags |= state->was_visible ? SWP_SHOWWINDOW : SWP_HIDEWINDOW;
    set_window_rect(state->window, state->was_topmost ? HWND_TOPMOST : HWND_NOTOPMOST, &state->application_rect, flags);
}

static void cover_monitor(struct fullscreen *state, UINT flags)
{
    MONITORINFOEXW info;
    if (!monitor_describe(state->monitor, &info))
        return;
    state->monitor_rect = info.rcMonitor;
    state->accepted_client_rect = info.rcMonitor;
    if ((state->flags & FULLSCREEN_LEAVE_WINDOW) && !state->is_rect_overridden)
        return;
    if (state->flags & (FULLSCREEN_LEAVE_WINDOW | FULLSCREEN_DEFER_RAISE))
        flags = SWP_NOZORDER;
    set_window_rect(state->window, HWND_TOPMOST, &info.rcMonitor, flags);
}

static void take_monitor(struct fullscreen *state, UINT flags)
{
    state->is_suspended = false;
    state->override_count = 0;
    if (!(state->flags & FULLSCREEN_LEAVE_WINDOW)) {
        state->is_rect_overridden = false;
        remove_frame(state);
    }
    cover_monitor(state, flags);
}

bool fullscreen_enter(struct fullscreen *state, HWND window, HMONITOR monitor, const struct display_mode *mode,
                      uint32_t flags)
{
    if (mode && !monitor_set_mode(monitor, mode))
        return false;
    bool is_new_window = !state->monitor || state->window != window;
    if (is_new_window) {
        if (state->monitor)
            restore_window(state);
        *state = (struct fullscreen){ .window = window,
                                      .was_visible = GetWindowLongW(window, GWL_STYLE) & WS_VISIBLE,
                                      .was_topmost = GetWindowLongW(window, GWL_EXSTYLE) & WS_EX_TOPMOST };
        GetWindowRect(window, &state->application_rect);
    }
    state->monitor = monitor;
    state->flags = flags;
    bool shows = !(flags & (FULLSCREEN_LEAVE_WINDOW | FULLSCREEN_BARE_STYLE | FULLSCREEN_DEFER_RAISE));
    take_monitor(state, is_new_window && shows ? SWP_SHOWWINDOW : 0);
    /* Games hide their window and count on a change of mode to show it again. */
    if (shows && !IsWindowVisible(window) && is_on_current_thread(window))
        ShowWindow(window, SW_SHOW);
    return true;
}

void fullscreen_suspend(struct fullscreen *state)
{
    state->is_suspended = true;
    if (!(state->flags & FULLSCREEN_LEAVE_WINDOW))
        restore_frame(state);
}

void fullscreen_resume(struct fullscreen *state)
{
    state->flags &= ~FULLSCREEN_DEFER_RAISE;
    take_monitor(state, SWP_SHOWWINDOW);
}

static bool is_displaced(struct fullscreen *state)
{
    RECT client_rect = get_client_rect_on_screen(state->window);
    if (EqualRect(&client_rect, &state->monitor_rect))
        state->accepted_client_rect = client_rect;
    return !EqualRect(&client_rect, &state->accepted_client_rect) && state->override_count < MAX_OVERRIDE_COUNT &&
           (GetWindowLongW(state->window, GWL_STYLE) & (WS_VISIBLE | WS_MINIMIZE | WS_CHILD)) == WS_VISIBLE;
}

bool fullscreen_needs_update(struct fullscreen *state)
{
    return state->monitor && !state->is_suspended && ((state->flags & FULLSCREEN_DEFER_RAISE) || is_displaced(state));
}

void fullscreen_update(struct fullscreen *state)
{
    UINT flags = state->flags & FULLSCREEN_DEFER_RAISE ? SWP_SHOWWINDOW : 0;
    state->flags &= ~FULLSCREEN_DEFER_RAISE;
    if (is_displaced(state)) {
        state->override_count++;
        state->is_rect_overridden = true;
        GetWindowRect(state->window, &state->application_rect);
    }
    /* A change of style sends messages, and has no asynchronous form. */
    if (is_on_current_thread(state->window)) {
        if (GetWindowLongW(state->window, GWL_STYLE) & WS_OVERLAPPEDWINDOW)
            state->is_frame_removed = false;
        remove_frame(state);
    }
    cover_monitor(state, flags);
    state->accepted_client_rect = get_client_rect_on_screen(state->window);
}

bool fullscreen_hides_frame(const struct fullscreen *state, HWND window, const RECT *window_rect)
{
    return state->monitor && window == state->window && EqualRect(window_rect, &state->monitor_rect) &&
           (!(state->flags & FULLSCREEN_LEAVE_WINDOW) || state->is_rect_overridden);
}

void fullscreen_leave(struct fullscreen *state)
{
    /* The calls below send messages, and the application's handlers may come back here. */
    struct fullscreen old = *state;
    *state = (struct fullscreen){};
    if (!old.monitor)
        return;
    monitor_restore_modes();
    restore_window(&old);
}

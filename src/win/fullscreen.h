/* Makes a window's client area cover a monitor, and restores the window afterwards. */
#pragma once

#include "win/monitor.h"

enum {
    FULLSCREEN_LEAVE_WINDOW = 1,  /* the application styles and places the window itself */
    FULLSCREEN_RESTORE_PLACE = 2, /* leaving moves the window back to where it was */
    FULLSCREEN_STAY_ON_TOP = 4,   /* leaving keeps the window visible and topmost */
    FULLSCREEN_BARE_STYLE = 8,    /* DXGI's way: no frame styles at all, always put back, and never shown for it */
    FULLSCREEN_KEEP_STYLE = 16,   /* the caller answers the window's WM_NCCALCSIZE with fullscreen_hides_frame */
    FULLSCREEN_DEFER_RAISE = 32,  /* the window is neither shown nor made topmost until fullscreen_update */
};

/* All zeros is windowed. */
struct fullscreen {
    HMONITOR monitor; /* null while windowed */
    HWND window;
    uint32_t flags;
    LONG style, extended_style; /* the application's, while is_frame_removed */
    bool is_frame_removed, was_visible, was_topmost;
    bool is_suspended;       /* another application has the focus */
    bool is_rect_overridden; /* fullscreen_update has moved the window away from application_rect */
    RECT application_rect, monitor_rect;
    RECT accepted_client_rect; /* on the screen: where the window was after the last fullscreen_update */
    uint32_t override_count;
};

/* Also changes the mode, monitor or window of one that is fullscreen already. A null `mode` keeps the monitor's.
 * False, with nothing changed, if the monitor refuses the mode. */
bool fullscreen_enter(struct fullscreen *state, HWND window, HMONITOR monitor, const struct display_mode *mode,
                      uint32_t flags);

/* For the loss and the return of the focus. Neither changes the display mode. */
void fullscreen_suspend(struct fullscreen *state);
void fullscreen_resume(struct fullscreen *state);

/* Windows scans a fullscreen back buffer out wherever its window is, but a Vulkan surface follows the client area. So
 * fullscreen_update moves a displaced window back over the monitor, and fullscreen_leave returns it to the rectangle
 * that the application set. */
bool fullscreen_needs_update(struct fullscreen *state);
void fullscreen_update(struct fullscreen *state);

/* Whether the client area of `window` must be all of `window_rect`, the rectangle that WM_NCCALCSIZE proposes. */
bool fullscreen_hides_frame(const struct fullscreen *state, HWND window, const RECT *window_rect);

/* Restores the desktop's modes and the window. Does nothing while windowed. */
void fullscreen_leave(struct fullscreen *state);

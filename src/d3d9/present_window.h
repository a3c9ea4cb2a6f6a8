/* The windows that a device has presented to. A Vulkan surface hides the whole client area, so a window that gets
 * partial presents has none, and its frames are read back and drawn with GDI. */
#pragma once

#include "d3d9/device.h"

struct present_window {
    struct list link;
    HWND handle;
    bool is_foreign;          /* owned by another process, where Wine cannot create a surface */
    bool has_surface;         /* its last frame went to a Vulkan swap chain */
    uint32_t gdi_countdown;   /* full presents before it returns to a Vulkan swap chain */
    struct swap_chain *chain; /* that presented last */
    UINT present_count;       /* of `chain`, after that present */
    RECT source_rect;         /* of that present */
    struct surface *staging;  /* the scaled frame with the overlay, for GDI */
};

/* Adds `handle` to the device's windows if it is new. */
struct present_window *present_window_get(struct swap_chain *chain, HWND handle);

/* Releases every window to which `chain` was the last to present. */
void present_window_release_all(struct swap_chain *chain);

/* Counts a present, and returns whether it must use present_window_draw. */
bool present_window_choose_gdi(struct present_window *window, bool is_partial);

/* Shows the part of present.target_area that lies in `region`, which is in client coordinates. */
void present_window_draw(struct present_window *window, struct swap_chain *chain, struct gpu_present present,
                         HRGN region);

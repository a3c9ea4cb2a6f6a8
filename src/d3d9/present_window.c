#include "d3d9/present_window.h"

#include "hud/hud.h"

/* Programs that mix full and partial presents would otherwise create a Vulkan swap chain every few frames. */
enum { FULL_PRESENTS_BEFORE_VULKAN = 60 };

enum { GET_DC_USE_STYLE = 0x10000 }; /* DCX_USESTYLE, which MinGW lacks */

static void release_surface(struct present_window *window, struct device *device)
{
    if (window->has_surface)
        stream_release_window(device->stream, window->handle);
    window->has_surface = false;
}

/* A null `chain` selects the windows that have been destroyed. */
static void release_windows(struct device *device, const struct swap_chain *chain)
{
    for (struct list *node = device->present_windows.next; node != &device->present_windows;) {
        struct present_window *window = CONTAINER_OF(node, struct present_window, link);
        node = node->next;
        if (chain ? window->chain != chain : IsWindow(window->handle))
            continue;
        release_surface(window, device);
        com_drop(window->staging);
        list_remove(&window->link);
        free(window);
    }
}

struct present_window *present_window_get(struct swap_chain *chain, HWND handle)
{
    struct list *windows = &chain->device->present_windows;
    for (struct list *node = windows->next; node != windows; node = node->next) {
        struct present_window *window = CONTAINER_OF(node, struct present_window, link);
        if (window->handle == handle)
            return window;
    }
    release_windows(chain->device, nullptr);
    DWORD process_id = 0;
    GetWindowThreadProcessId(handle, &process_id);
    struct present_window *window = allocate(sizeof(*window));
    window->handle = handle;
    window->is_foreign = process_id != GetCurrentProcessId();
    window->chain = chain;
    list_append(windows, &window->link);
    return window;
}

void present_window_release_all(struct swap_chain *chain)
{
    release_windows(chain->device, chain);
}

bool present_window_choose_gdi(struct present_window *window, bool is_partial)
{
    if (is_partial || window->is_foreign)
        window->gdi_countdown = FULL_PRESENTS_BEFORE_VULKAN;
    else if (window->gdi_countdown)
        window->gdi_countdown--;
    if (!window->gdi_countdown) {
        com_drop(window->staging);
        window->staging = nullptr;
    }
    return window->gdi_countdown;
}

/* `pixels` holds the rows of `bounds`, tightly packed. */
static void draw_pixels(HWND window, HRGN region, const RECT *bounds, const void *pixels)
{
    LONG width = bounds->right - bounds->left;
    LONG height = bounds->bottom - bounds->top;
    BITMAPINFO info = { .bmiHeader = { .biSize = sizeof(info.bmiHeader),
                                       .biWidth = width,
                                       .biHeight = -height,
                                       .biPlanes = 1,
                                       .biBitCount = 32 } };
    /* A window's own device context would carry the application's mapping mode and clip region. */
    HDC dc = GetDCEx(window, nullptr, DCX_CACHE | GET_DC_USE_STYLE);
    if (!dc)
        return;
    SelectClipRgn(dc, region);
    SetDIBitsToDevice(dc, bounds->left, bounds->top, width, height, 0, 0, 0, height, pixels, &info, DIB_RGB_COLORS);
    ReleaseDC(window, dc);
    /* Wine sends GDI output to the screen when a thread waits for messages, which a render thread never does. */
    MsgWaitForMultipleObjects(0, nullptr, FALSE, 0, 0);
}

static void read_back_and_draw(struct present_window *window, struct device *device, VkOffset2D origin, HRGN region)
{
    RECT bounds;
    if (GetRgnBox(region, &bounds) <= NULLREGION)
        return;
    struct gpu_image *image = window->staging->storage->image;
    struct gpu_region area = { .offset = { bounds.left - origin.x, bounds.top - origin.y, 0 },
                               .extent = { bounds.right - bounds.left, bounds.bottom - bounds.top, 1 } };
    struct gpu_pixels packed = gpu_packed_pixels(image->desc.format, 0, area.extent);
    struct gpu_footprint copy = { .row_pitch = packed.row_pitch, .slice_pitch = packed.slice_pitch };
    if (gpu_buffer_create(device->gpu, GPU_BUFFER_HOST, packed.slice_pitch, nullptr, &copy.buffer) < 0) {
        WARN_ONCE("failed to allocate %u bytes to read back a partial present", (unsigned)packed.slice_pitch);
        return;
    }
    stream_copy_from_image(device->stream, &copy, image, &area);
    stream_wait(device->stream, device->stream->serial);
    if (!gpu_device_is_lost(device->gpu))
        draw_pixels(window->handle, region, &bounds, copy.buffer->data);
    gpu_destroy(device->gpu, copy.buffer);
}

void present_window_draw(struct present_window *window, struct swap_chain *chain, struct gpu_present present,
                         HRGN region)
{
    struct device *device = chain->device;
    /* What the application painted while the surface hid its window is lost. */
    if (window->has_surface)
        RedrawWindow(window->handle, nullptr, nullptr, RDW_INVALIDATE | RDW_ALLCHILDREN);
    release_surface(window, device);

    uint32_t interval = stream_get_present_interval(present.interval);
    present.window_size = (VkExtent2D){};
    present.interval = 0;
    if (present_resize_target(device, &window->staging, present.target_area.extent))
        present.snapshot = surface_view(window->staging, VIEW_TARGET);
    hud_present(chain->hud, &present, 1);
    if (present.snapshot)
        read_back_and_draw(window, device, present.target_area.offset, region);
    for (uint32_t i = 0; i < interval; i++)
        monitor_wait_for_blank(monitor_at(device->creation.AdapterOrdinal));
}

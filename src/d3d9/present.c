/* A present shows the back buffer, whose picture then stays readable as the front buffer. */
#include "d3d9/present_window.h"
#include "hud/hud.h"
#include "util/options.h"
#include "win/scaling.h"

enum { MOST_CORE_LATENCY = 16 };

/* MinGW lacks the D3DPRESENT flags of Direct3D 9Ex. */
enum { PRESENT_DO_NOT_FLIP = 0x4, PRESENT_FORCE_IMMEDIATE = 0x100 };

/* The rectangles of one present. */
struct present_geometry {
    RECT source;      /* within the back buffer */
    RECT destination; /* in client coordinates; may extend outside `client` */
    RECT client;
    const RECT *dirty_rects; /* in back buffer coordinates; null for all of `source` */
    uint32_t rect_count;
};

/* The application's pointers keep their places, and the pictures move. */
static void swap_pictures(struct surface *a, struct surface *b)
{
    swap_pointers(&a->storage->image, &b->storage->image);
    for (int kind = 0; kind < SURFACE_VIEW_COUNT; kind++)
        swap_pointers(&a->views[kind], &b->views[kind]);
}

void surface_pay_front(struct surface *surface, bool is_replaced)
{
    struct surface *front = surface->owed_front;
    surface->owed_front = nullptr;
    if (is_replaced)
        swap_pictures(front, surface);
    else
        surface_blit(front, nullptr, surface, nullptr, false);
}

static struct surface *front_picture(const struct swap_chain *chain)
{
    return chain->back_buffers[0]->owed_front ? chain->back_buffers[0] : chain->front_buffer;
}

/* Windows copies a lone discarded buffer to a window rather than flipping it, and programs count on what stays. */
static bool keeps_back_buffer(const D3DPRESENT_PARAMETERS *parameters)
{
    return parameters->SwapEffect == D3DSWAPEFFECT_COPY || (parameters->SwapEffect == D3DSWAPEFFECT_DISCARD &&
                                                            parameters->Windowed && parameters->BackBufferCount == 1);
}

/* A buffer that has to keep its picture is copied only when it is next drawn to, and not even then if that is a
 * clear. */
static void advance_buffers(struct swap_chain *chain)
{
    struct surface **back = chain->back_buffers;
    if (back[0]->storage->samples > 1)
        surface_blit(chain->front_buffer, nullptr, back[0], nullptr, false);
    else if (keeps_back_buffer(&chain->parameters))
        back[0]->owed_front = chain->front_buffer;
    else
        swap_pictures(chain->front_buffer, back[0]);
    for (UINT i = 0; i + 1 < chain->parameters.BackBufferCount; i++)
        swap_pictures(back[i], back[i + 1]);
}

static RECT rect_within(const RECT *rect, VkExtent2D size)
{
    RECT whole = { 0, 0, (LONG)size.width, (LONG)size.height };
    if (rect)
        IntersectRect(&whole, &whole, rect);
    return whole;
}

static VkExtent2D size_of(const struct surface *surface)
{
    return (VkExtent2D){ surface->extent.width, surface->extent.height };
}

/* Carries a position from one span to another. A span of the game's can be longer than 31 bits. */
static LONG rescale(int64_t position, int64_t start, int64_t end, int64_t new_start, int64_t new_end)
{
    uint64_t length = end - start;
    return (LONG)(new_start + (int64_t)(((uint64_t)(position - start) * (new_end - new_start) + length / 2) / length));
}

/* Maps `rect`, which lies within `from`, to at least one pixel of `to`. */
static RECT map_rect(const RECT *rect, const RECT *from, const RECT *to)
{
    LONG left = MIN(rescale(rect->left, from->left, from->right, to->left, to->right), to->right - 1);
    LONG top = MIN(rescale(rect->top, from->top, from->bottom, to->top, to->bottom), to->bottom - 1);
    return (RECT){ left, top, MAX(rescale(rect->right, from->left, from->right, to->left, to->right), left + 1),
                   MAX(rescale(rect->bottom, from->top, from->bottom, to->top, to->bottom), top + 1) };
}

/* Returns false if the present changes no pixel of the window. */
static bool compute_geometry(const struct swap_chain *chain, HWND window, const RECT *source_rect,
                             const RECT *destination_rect, const RGNDATA *dirty_region,
                             struct present_geometry *geometry)
{
    *geometry =
        (struct present_geometry){ .source = rect_within(source_rect, size_of(chain->front_buffer)), .rect_count = 1 };
    GetClientRect(window, &geometry->client);
    geometry->destination = destination_rect ? *destination_rect : geometry->client;
    if (IsRectEmpty(&geometry->source) || IsRectEmpty(&geometry->destination))
        return false;
    if (source_rect && destination_rect)
        geometry->destination = map_rect(&geometry->source, source_rect, destination_rect);
    if (dirty_region && dirty_region->rdh.nCount && chain->parameters.SwapEffect == D3DSWAPEFFECT_COPY) {
        geometry->dirty_rects = (const RECT *)dirty_region->Buffer;
        geometry->rect_count = dirty_region->rdh.nCount;
    }
    return IntersectRect(&(RECT){}, &geometry->destination, &geometry->client);
}

/* The part of the client area that dirty rectangle `index` updates. It may be empty. */
static RECT get_update_rect(const struct present_geometry *geometry, uint32_t index)
{
    RECT rect = geometry->source;
    if (geometry->dirty_rects && !IntersectRect(&rect, &rect, &geometry->dirty_rects[index]))
        return rect;
    rect = map_rect(&rect, &geometry->source, &geometry->destination);
    IntersectRect(&rect, &rect, &geometry->client);
    return rect;
}

static bool covers_client_area(const struct present_geometry *geometry)
{
    for (uint32_t i = 0; i < geometry->rect_count; i++) {
        RECT rect = get_update_rect(geometry, i);
        if (EqualRect(&rect, &geometry->client))
            return true;
    }
    return false;
}

/* `target` has the size of geometry.client. */
static void blit_update_rects(struct surface *target, struct surface *frame, const struct present_geometry *geometry)
{
    for (uint32_t i = 0; i < geometry->rect_count; i++) {
        RECT to = get_update_rect(geometry, i);
        if (IsRectEmpty(&to))
            continue;
        RECT from = map_rect(&to, &geometry->destination, &geometry->source);
        surface_blit(target, &to, frame, &from, true);
    }
}

bool present_resize_target(struct device *device, struct surface **target, VkExtent2D size)
{
    if (*target && (*target)->extent.width == size.width && (*target)->extent.height == size.height)
        return true;
    struct storage_desc desc = { .format = D3DFMT_X8R8G8B8,
                                 .usage = D3DUSAGE_RENDERTARGET,
                                 .extent = { size.width, size.height, 1 } };
    com_drop(*target);
    if (FAILED(surface_create(device, &desc, target)))
        *target = nullptr;
    return *target;
}

static VkRect2D convert_rect(RECT rect)
{
    return (VkRect2D){ { rect.left, rect.top }, { rect.right - rect.left, rect.bottom - rect.top } };
}

/* The source is null if there is no memory for a view of `frame`. */
static struct gpu_present describe_present(HWND window, struct surface *frame, const struct present_geometry *geometry,
                                           uint32_t interval)
{
    RECT visible;
    IntersectRect(&visible, &geometry->destination, &geometry->client);
    return (struct gpu_present){
        .window = window,
        .window_size = convert_rect(geometry->client).extent,
        .source = surface_view(frame, VIEW_SOURCE),
        .source_area = convert_rect(map_rect(&visible, &geometry->destination, &geometry->source)),
        .target_area = convert_rect(visible),
        .interval = interval,
    };
}

static bool present_with_gdi(struct swap_chain *chain, struct present_window *window, struct surface *frame,
                             const struct present_geometry *geometry, uint32_t interval)
{
    struct gpu_present present = describe_present(window->handle, frame, geometry, interval);
    if (!present.source)
        return false;
    HRGN region = CreateRectRgn(0, 0, 0, 0);
    for (uint32_t i = 0; i < geometry->rect_count; i++) {
        RECT rect = get_update_rect(geometry, i);
        HRGN part = CreateRectRgnIndirect(&rect);
        CombineRgn(region, region, part, RGN_OR);
        DeleteObject(part);
    }
    present_window_draw(window, chain, present, region);
    DeleteObject(region);
    return true;
}

static uint32_t get_frame_latency(const struct device *device)
{
    return MIN(device->frame_latency, MOST_CORE_LATENCY);
}

static bool present_with_vulkan(struct swap_chain *chain, struct present_window *window, struct surface *frame,
                                const struct present_geometry *geometry, uint32_t interval)
{
    struct device *device = chain->device;
    struct gpu_present present = describe_present(window->handle, frame, geometry, interval);
    if (!present.source)
        return false;
    SIZE source_size = { (LONG)present.source_area.extent.width, (LONG)present.source_area.extent.height };
    SIZE client_size = { geometry->client.right, geometry->client.bottom };
    present.target_area = convert_rect(scaling_place(option_choice(OPTION_SCALING), source_size, client_size));
    if (device->gamma.table && !chain->parameters.Windowed)
        present.gamma = surface_view(device->gamma.table, VIEW_SOURCE);
    window->has_surface = true;
    hud_present(chain->hud, &present, get_frame_latency(device));
    return true;
}

/* The first partial present after a full one must keep the rest of that frame, which only the Vulkan swap chain has. */
static void preserve_previous_frame(struct swap_chain *chain, struct present_window *window, const RECT *client,
                                    bool uses_gdi)
{
    if (!window->has_surface || window->present_count != window->chain->present_count)
        return;
    struct surface *frame = front_picture(window->chain);
    struct present_geometry geometry = { rect_within(&window->source_rect, size_of(frame)), *client, *client, nullptr,
                                         1 };
    if (IsRectEmpty(&geometry.source))
        return;
    if (uses_gdi)
        present_with_gdi(chain, window, frame, &geometry, 0);
    else
        blit_update_rects(chain->canvas, frame, &geometry);
}

static uint32_t blanks_to_wait(UINT interval, DWORD flags)
{
    bool is_immediate = interval == D3DPRESENT_INTERVAL_IMMEDIATE || (flags & PRESENT_FORCE_IMMEDIATE);
    return is_immediate ? 0 : MAX(bit_width(interval), 1);
}

/* A fullscreen window has no GDI contents, so its partial presents accumulate in chain.canvas, on the GPU. Returns
 * false if nothing was submitted. */
static bool show_frame(struct swap_chain *chain, HWND handle, struct present_geometry geometry, DWORD flags)
{
    struct present_window *window = present_window_get(chain, handle);
    bool is_partial = !covers_client_area(&geometry);
    bool uses_gdi = chain->parameters.Windowed && present_window_choose_gdi(window, is_partial);
    bool had_canvas = chain->canvas;
    if (!is_partial) {
        com_drop(chain->canvas);
        chain->canvas = nullptr;
    } else if (!uses_gdi) {
        present_resize_target(chain->device, &chain->canvas, convert_rect(geometry.client).extent);
    }
    if (uses_gdi || (chain->canvas && !had_canvas))
        preserve_previous_frame(chain, window, &geometry.client, uses_gdi);
    if (!(flags & PRESENT_DO_NOT_FLIP))
        advance_buffers(chain);

    struct surface *frame = front_picture(chain);
    window->chain = chain;
    window->present_count = chain->present_count + 1;
    window->source_rect = geometry.source;
    if (chain->canvas) {
        blit_update_rects(chain->canvas, frame, &geometry);
        frame = chain->canvas;
        geometry.source = geometry.destination = geometry.client;
    }
    uint32_t interval = blanks_to_wait(chain->parameters.PresentationInterval, flags);
    return (uses_gdi ? present_with_gdi : present_with_vulkan)(chain, window, frame, &geometry, interval);
}

static const char *api_name(const struct device *device)
{
    if (device->is_version_8)
        return "Direct3D 8";
    return device->is_extended ? "Direct3D 9Ex" : "Direct3D 9";
}

static HRESULT present_locked(struct swap_chain *chain, const RECT *from, const RECT *to, HWND window,
                              const RGNDATA *dirty_region, DWORD flags)
{
    LOCKED(device, chain->device);
    if (!chain->hud)
        chain->hud = hud_create(device->gpu, device->adapter, api_name(device));
    if (device->is_extended && device->status == DEVICE_READY && device_mode_has_changed(device))
        device->status = DEVICE_NOT_RESET;
    enum device_status status = device->status;
    bool is_submitted = false;
    if (status == DEVICE_READY) {
        if ((flags & D3DPRESENT_DONOTWAIT) && stream_present_would_wait(device->stream, get_frame_latency(device)))
            return D3DERR_WASSTILLDRAWING;
        /* A fullscreen frame goes to the monitor, whatever hDestWindowOverride is. */
        if (!window || !chain->parameters.Windowed)
            window = chain->parameters.hDeviceWindow;
        struct present_geometry geometry;
        if (compute_geometry(chain, window, from, to, dirty_region, &geometry))
            is_submitted = show_frame(chain, window, geometry, flags);
        else if (!(flags & PRESENT_DO_NOT_FLIP))
            advance_buffers(chain);
        chain->present_count++;
        chain->present_nanoseconds = clock_nanoseconds();
    }
    if (!is_submitted)
        stream_wait(device->stream, device->stream->serial);
    device_sweep(device);
    if (gpu_device_is_lost(device->gpu))
        return device->is_extended ? D3DERR_DEVICEHUNG : D3DERR_DEVICELOST;
    if (status == DEVICE_READY)
        return D3D_OK;
    return !device->is_extended    ? D3DERR_DEVICELOST
           : status == DEVICE_LOST ? S_PRESENT_OCCLUDED
                                   : S_PRESENT_MODE_CHANGED;
}

HRESULT swap_chain_present(struct swap_chain *chain, const RECT *from, const RECT *to, HWND window,
                           const RGNDATA *dirty_region, DWORD flags)
{
    if (!chain->parameters.Windowed)
        focus_update_window(chain->device);
    HRESULT result = present_locked(chain, from, to, window, dirty_region, flags);
    if (result != D3DERR_WASSTILLDRAWING)
        hud_end_frame(chain->hud);
    return result;
}

/* Where the picture lies in a screenshot of `size`: all of it, or the window's place on the desktop. */
static RECT place_on_screen(const struct swap_chain *chain, VkExtent2D size)
{
    RECT place = rect_within(nullptr, size_of(chain->front_buffer));
    MONITORINFOEXW monitor;
    HWND window = chain->parameters.hDeviceWindow;
    if (chain->parameters.Windowed && !same_words(&size, &chain->front_buffer->extent, sizeof(size)) &&
        monitor_describe(monitor_at(chain->device->creation.AdapterOrdinal), &monitor) &&
        GetClientRect(window, &place)) {
        MapWindowPoints(window, nullptr, (POINT *)&place, 2);
        OffsetRect(&place, -monitor.rcMonitor.left, -monitor.rcMonitor.top);
    }
    return place;
}

HRESULT swap_chain_read_front_buffer(struct swap_chain *chain, struct surface *target)
{
    LOCKED(device, chain->device);
    if (!target || target->storage->image || target->storage->format->vulkan != VK_FORMAT_B8G8R8A8_UNORM)
        return INVALID("the target must be A8R8G8B8 in the system or scratch pool");
    if (target->resource.device != device)
        return INVALID("the target is another device's");
    struct storage_desc desc = { .format = D3DFMT_A8R8G8B8, .usage = D3DUSAGE_RENDERTARGET, .extent = target->extent };
    struct surface *screen;
    HRESULT result = surface_create(device, &desc, &screen);
    if (FAILED(result))
        return result;
    struct present_geometry geometry = { .source = rect_within(nullptr, size_of(chain->front_buffer)),
                                         .destination = place_on_screen(chain, size_of(target)),
                                         .client = rect_within(nullptr, size_of(target)),
                                         .rect_count = 1 };
    if (!IsRectEmpty(&geometry.destination))
        blit_update_rects(screen, front_picture(chain), &geometry);
    result = surface_read_back(target, screen);
    com_drop(screen);
    surface_mark_dirty(target, nullptr);
    if (SUCCEEDED(result) && surface_map(target, false).data)
        surface_unmap(target);
    return result;
}

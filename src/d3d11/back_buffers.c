/* The device's half of a swap chain.
 *
 * Views are of fixed images, so buffer 0 is always the one drawn to. The others exist only once the application asks
 * for one, and then move up by copying. They move by way of a copy of the last frame, which FLIP_SEQUENTIAL always has,
 * since any present may scroll that.
 */
#include "dxgi/back_buffers.h"

#include "d3d11/curve.h"
#include "d3d11/sharing.h"
#include "hud/hud.h"

struct back_buffers {
    struct child child;
    DXGI_SWAP_CHAIN_DESC1 desc;
    struct images {
        struct resource *buffers[DXGI_MAX_SWAP_CHAIN_BUFFERS];
        struct resource *last_frame, *resolved;
        bool has_last_frame; /* in that texture */
        struct gpu_view *shown;
        struct curve curve;
    } images;
    HWND window; /* null until the first present */
    struct hud *hud;
    struct stream_position {
        uint64_t serial;
        const char *cursor;
    } rejected_at; /* after the last rejected frame that was shown */
};

/* A rejected frame waits only when this many more frames than the latency are unfinished. */
enum { EXTRA_REJECTED_FRAMES = 2 };

static void drop_images(struct device *device, struct images *images)
{
    curve_drop(&images->curve, device->gpu);
    gpu_destroy(device->gpu, images->shown);
    com_drop(images->resolved);
    com_drop(images->last_frame);
    for (size_t i = 0; i < COUNT_OF(images->buffers); i++)
        com_drop(images->buffers[i]);
}

/* Does nothing if `*buffer` exists. */
static HRESULT add_buffer(struct device *device, const DXGI_SWAP_CHAIN_DESC1 *own, DXGI_USAGE usage,
                          struct resource **buffer)
{
    struct resource_desc desc =
        surface_desc(&(DXGI_SURFACE_DESC){ own->Width, own->Height, own->Format, own->SampleDesc }, usage);
    desc.swap_chain_usage = usage | DXGI_USAGE_BACK_BUFFER;
    if (own->SwapEffect == DXGI_SWAP_EFFECT_DISCARD)
        desc.swap_chain_usage |= DXGI_USAGE_DISCARD_ON_PRESENT;
    if (own->Flags & DXGI_SWAP_CHAIN_FLAG_GDI_COMPATIBLE)
        desc.misc_flags = D3D11_RESOURCE_MISC_GDI_COMPATIBLE;
    return *buffer ? S_OK : texture_create_hidden(device, desc, buffer);
}

static HRESULT create_images(struct device *device, DXGI_SWAP_CHAIN_DESC1 desc, struct images *images)
{
    HRESULT result = add_buffer(device, &desc, desc.BufferUsage, &images->buffers[0]);
    if (SUCCEEDED(result) && desc.SwapEffect == DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL)
        result = add_buffer(device, &desc, 0, &images->last_frame);
    if (SUCCEEDED(result) && desc.SampleDesc.Count > 1) {
        desc.SampleDesc = (DXGI_SAMPLE_DESC){ 1, 0 };
        result = add_buffer(device, &desc, DXGI_USAGE_RENDER_TARGET_OUTPUT, &images->resolved);
    }
    if (FAILED(result))
        return result;
    struct gpu_view_desc shown = presentable_view((images->resolved ? images->resolved : images->buffers[0])->image);
    return hresult_from_vk(gpu_view_create(device->gpu, &shown, &images->shown));
}

static HRESULT WINAPI chain_Resize(void *iface, const DXGI_SWAP_CHAIN_DESC1 *desc)
{
    struct back_buffers *chain = iface;
    struct device *device = child_device(chain);
    struct resource **buffers = chain->images.buffers;
    ENTER_CONTEXT(device->immediate);
    const struct format *format = format_find(desc->Format);
    if (!format || !(format_support(device, format) & D3D11_FORMAT_SUPPORT_DISPLAY))
        return REJECT_PROBE(E_INVALIDARG, "format %u cannot be displayed", desc->Format);
    for (UINT i = 0; i < chain->desc.BufferCount; i++) {
        if (buffers[i] && back_buffer_is_held(buffers[i]))
            return REJECT(DXGI_ERROR_INVALID_CALL, "the application still holds a back buffer, or a view of one");
    }

    struct images resized = {};
    HRESULT result = create_images(device, *desc, &resized);
    if (FAILED(result)) {
        drop_images(device, &resized);
        return result;
    }
    if (buffers[0]) {
        struct span old = span_of_first(buffers[0]);
        context_unbind_targets(context, &old);
        context_unbind_textures(context, &old);
    }
    drop_images(device, &chain->images);
    chain->images = resized;
    chain->desc = *desc;
    return S_OK;
}

/* No predicate skips these copies. `from` is null for everything. */
static void copy_area(struct context *context, struct resource *target, struct resource *source, const RECT *from,
                      POINT offset)
{
    struct gpu_region region = { .extent = source->desc.extent };
    if (from)
        region = (struct gpu_region){ .offset = { from->left, from->top, 0 },
                                      .extent = { from->right - from->left, from->bottom - from->top, 1 } };
    RECORD(context->stream, copy_image, .source = source->image, .target = target->image, .from = region,
           .to.offset = { region.offset.x + offset.x, region.offset.y + offset.y, 0 });
}

static void copy_whole(struct context *context, struct resource *target, struct resource *source)
{
    copy_area(context, target, source, nullptr, (POINT){});
}

static HRESULT add_other_buffers(struct back_buffers *chain)
{
    struct device *device = child_device(chain);
    const DXGI_SWAP_CHAIN_DESC1 *desc = &chain->desc;
    struct images *images = &chain->images;
    ENTER_CONTEXT(device->immediate);
    HRESULT result = add_buffer(device, desc, 0, &images->last_frame);
    for (UINT i = 1; i < desc->BufferCount && SUCCEEDED(result); i++)
        result = add_buffer(device, desc, desc->BufferUsage | DXGI_USAGE_READ_ONLY, &images->buffers[i]);
    if (SUCCEEDED(result) && images->has_last_frame)
        copy_whole(context, images->buffers[desc->BufferCount - 1], images->last_frame);
    return result;
}

static bool has_other_buffers(const struct back_buffers *chain)
{
    return chain->desc.BufferCount > 1 && chain->images.buffers[chain->desc.BufferCount - 1];
}

static HRESULT WINAPI chain_GetBuffer(void *iface, UINT index, REFIID iid, void **out)
{
    struct back_buffers *chain = iface;
    HRESULT result = index && !has_other_buffers(chain) ? add_other_buffers(chain) : S_OK;
    return FAILED(result) ? result : com_query(chain->images.buffers[index], iid, out);
}

/* Makes buffer 0 and the last frame alike: the changes in the one, laid over the other. */
static void keep_frame(struct context *context, struct images *images, const DXGI_PRESENT_PARAMETERS *changes)
{
    struct resource *drawn = images->buffers[0];
    struct resource *kept = images->last_frame;
    if (!changes || !images->has_last_frame || images->resolved) {
        copy_whole(context, kept, drawn);
        images->has_last_frame = true;
        return;
    }
    if (changes->pScrollRect && changes->pScrollOffset) {
        RECT from = *changes->pScrollRect;
        OffsetRect(&from, -changes->pScrollOffset->x, -changes->pScrollOffset->y);
        copy_area(context, kept, kept, &from, *changes->pScrollOffset);
    }
    for (UINT i = 0; i < changes->DirtyRectsCount; i++)
        copy_area(context, kept, drawn, &changes->pDirtyRects[i], (POINT){});
    copy_whole(context, drawn, kept);
}

static void move_buffers_up(struct context *context, struct images *images, UINT count)
{
    for (UINT i = 0; i < count; i++)
        copy_whole(context, images->buffers[i], i + 1 < count ? images->buffers[i + 1] : images->last_frame);
}

static UINT frame_latency(const struct back_buffers *chain, UINT own)
{
    return own ? own : child_device(chain)->frame_latency;
}

static void show(struct back_buffers *chain, struct stream *stream, const struct frame *frame)
{
    struct images *images = &chain->images;
    if (images->resolved)
        RECORD(stream, resolve, .format = images->resolved->format->vk, .source = images->buffers[0]->image,
               .target = images->resolved->image);
    if (frame->gamma_changed || !images->curve.is_made)
        curve_make(&images->curve, child_device(chain)->gpu, chain->desc.Format, frame->gamma);

    const RECT *area = &frame->target_area;
    struct gpu_present present = {
        .window = frame->window,
        .window_size = { frame->window_size.cx, frame->window_size.cy },
        .source = images->shown,
        .source_area.extent = { frame->source_size.cx, frame->source_size.cy },
        .target_area = { { area->left, area->top }, { area->right - area->left, area->bottom - area->top } },
        .background = { frame->background.r, frame->background.g, frame->background.b },
        .gamma = images->curve.view,
        .interval = frame->interval,
    };
    chain->window = frame->window;
    if (frame->window && IsRectEmpty(area))
        stream_submit(stream);
    else
        hud_present(chain->hud, &present,
                    frame_latency(chain, frame->latency) + (frame->is_rejected ? EXTRA_REJECTED_FRAMES : 0));
}

/* Returns S_FALSE if the frame has been shown already. */
static HRESULT present_locked(struct back_buffers *chain, const struct frame *frame)
{
    struct device *device = child_device(chain);
    struct images *images = &chain->images;
    ENTER_CONTEXT(device->immediate);
    if (!chain->hud) {
        bool is_d3d10 = device->has_d3d10 && device->level < D3D_FEATURE_LEVEL_11_0;
        chain->hud = hud_create(device->gpu, device->adapter, is_d3d10 ? "Direct3D 10" : "Direct3D 11");
    }
    /* An application that retries has recorded nothing since, and must not queue the frame at every attempt. */
    if (frame->is_rejected && chain->rejected_at.serial == context->stream->serial &&
        chain->rejected_at.cursor == context->stream->cursor)
        return S_FALSE;
    if (images->last_frame && !frame->keeps_order)
        keep_frame(context, images, frame->changes);
    show(chain, context->stream, frame);
    if (has_other_buffers(chain) && !frame->keeps_order)
        move_buffers_up(context, images, chain->desc.BufferCount);
    struct span presented = span_of_first(images->buffers[0]);
    if (swap_effect_flips(chain->desc.SwapEffect) && !frame->keeps_order)
        context_unbind_targets(context, &presented);
    context_sweep(context);
    sharing_publish(device);
    if (frame->is_rejected)
        chain->rejected_at = (struct stream_position){ context->stream->serial, context->stream->cursor };
    return device_status(device);
}

static HRESULT WINAPI chain_CheckPresent(void *iface, BOOL must_not_wait, UINT latency)
{
    ENTER_CONTEXT(child_device(iface)->immediate);
    if (must_not_wait && stream_present_would_wait(context->stream, frame_latency(iface, latency)))
        return DXGI_ERROR_WAS_STILL_DRAWING;
    return device_status(child_device(iface));
}

static HRESULT WINAPI chain_Present(void *iface, const struct frame *frame)
{
    struct back_buffers *chain = iface;
    HRESULT result = present_locked(chain, frame);
    if (result != S_FALSE)
        hud_end_frame(chain->hud);
    return result;
}

static void WINAPI chain_AwaitPresents(void *iface)
{
    gpu_await_presents(child_device(iface)->gpu);
}

static void chain_finish(struct com_object *object)
{
    struct back_buffers *chain = (struct back_buffers *)object;
    ENTER_CONTEXT(child_device(chain)->immediate);
    if (chain->window)
        stream_release_window(context->stream, chain->window);
    hud_destroy(chain->hud);
    drop_images(child_device(chain), &chain->images);
}

static struct back_buffers_methods chain_methods = {
    UNKNOWN_METHODS,
    .GetDevice = object_GetParent,
    .Resize = chain_Resize,
    .GetBuffer = chain_GetBuffer,
    .CheckPresent = chain_CheckPresent,
    .Present = chain_Present,
    .AwaitPresents = chain_AwaitPresents,
};

static const struct com_class chain_class = { .vtbl = &chain_methods,
                                              .size = sizeof(struct back_buffers),
                                              .finish = chain_finish };

static HRESULT WINAPI source_CreateBackBuffers(void *iface, struct back_buffers_interface **out)
{
    return child_hand_over(com_new(&chain_class, com_owner(iface)), S_OK, (void *)out);
}

static struct back_buffer_source_methods source_methods = { UNKNOWN_METHODS,
                                                            .CreateBackBuffers = source_CreateBackBuffers };

void *back_buffers_find_source(struct device *device, REFIID iid)
{
    return IsEqualIID(iid, &IID_back_buffer_source) ? com_attach(&device->back_buffer_source, &source_methods, device)
                                                    : nullptr;
}

/* Clears and discards. */
#include "d3d11/context.h"
#include "d3d11/texel.h"

static bool prepare_clear(struct context *context, struct view *view, const void *values)
{
    if (!view || !values || !context_owns(context, view))
        return false;
    context_use(context, view);
    return true;
}

static VkClearValue color_value(const struct format *format, const float color[4])
{
    VkClearValue value;
    memcpy(value.color.float32, color, sizeof(value.color));
    if (format->dxgi == DXGI_FORMAT_A8_UNORM)
        value.color.float32[0] = color[3];
    for (uint32_t i = 0; format_is_integer(format) && i < format->channels; i++)
        value.color.uint32[i] = texel_encode_channel(format, i, color[i]);
    return value;
}

static VkClearValue depth_value(float depth, UINT8 stencil)
{
    return (VkClearValue){ .depthStencil = { depth > 0 ? MIN(depth, 1) : 0, stencil } };
}

static void WINAPI context_ClearRenderTargetView(ID3D11DeviceContext4 *iface, ID3D11RenderTargetView *given,
                                                 const float color[4])
{
    ENTER_PREDICATED(iface);
    struct view *view = (struct view *)given;
    if (prepare_clear(context, view, color))
        RECORD(context->stream, clear_target, .view = view->gpu, .value = color_value(view->format, color));
}

static void WINAPI context_ClearDepthStencilView(ID3D11DeviceContext4 *iface, ID3D11DepthStencilView *given, UINT flags,
                                                 float depth, UINT8 stencil)
{
    ENTER_PREDICATED(iface);
    struct view *view = (struct view *)given;
    if (!prepare_clear(context, view, &depth))
        return;
    VkImageAspectFlags aspects = view->span.aspects;
    if (!(flags & D3D11_CLEAR_DEPTH))
        aspects &= ~VK_IMAGE_ASPECT_DEPTH_BIT;
    if (!(flags & D3D11_CLEAR_STENCIL))
        aspects &= ~VK_IMAGE_ASPECT_STENCIL_BIT;
    if (aspects)
        RECORD(context->stream, clear_target, .aspects = aspects, .view = view->gpu,
               .value = depth_value(depth, stencil));
}

static void clear_storage(struct context *context, const struct view *view, const uint32_t channels[4], VkRect2D area)
{
    uint32_t texel[4] = { channels[0] };
    if (view->format)
        texel_pack(view->format, channels, texel);
    RECORD(context->stream, clear_storage, .view = view->gpu, .texel = { texel[0], texel[1], texel[2], texel[3] },
           .area = area);
}

static void clear_storage_to_floats(struct context *context, const struct view *view, const float values[4],
                                    VkRect2D area)
{
    uint32_t channels[4];
    for (uint32_t i = 0; i < 4; i++)
        channels[i] = texel_encode_channel(view->format, i, values[i]);
    clear_storage(context, view, channels, area);
}

static void WINAPI context_ClearUnorderedAccessViewUint(ID3D11DeviceContext4 *iface, ID3D11UnorderedAccessView *view,
                                                        const UINT values[4])
{
    ENTER_PREDICATED(iface);
    if (prepare_clear(context, (struct view *)view, values))
        clear_storage(context, (struct view *)view, values, (VkRect2D){});
}

static void WINAPI context_ClearUnorderedAccessViewFloat(ID3D11DeviceContext4 *iface, ID3D11UnorderedAccessView *given,
                                                         const float values[4])
{
    ENTER_PREDICATED(iface);
    struct view *view = (struct view *)given;
    if (!prepare_clear(context, view, values))
        return;
    if (!view->format || format_is_integer(view->format))
        WARN_ONCE("the view does not hold floats");
    else
        clear_storage_to_floats(context, view, values, (VkRect2D){});
}

static void clear_area(struct context *context, const struct view *view, const float color[4], D3D11_RECT rect)
{
    VkExtent3D size = view_get_extent(view);
    if (!IntersectRect(&rect, &rect, &(RECT){ 0, 0, (LONG)size.width, (LONG)size.height }))
        return;
    VkRect2D area = { { rect.left, rect.top }, { rect.right - rect.left, rect.bottom - rect.top } };
    if (view->kind == VIEW_STORAGE) {
        clear_storage_to_floats(context, view, color, area);
        return;
    }
    VkClearValue value = view->kind == VIEW_COLOR ? color_value(view->format, color) : depth_value(color[0], 0);
    RECORD(context->stream, clear_target, .aspects = VK_IMAGE_ASPECT_DEPTH_BIT, .view = view->gpu, .value = value,
           .area = area);
}

static void WINAPI context_ClearView(ID3D11DeviceContext4 *iface, ID3D11View *given, const float color[4],
                                     const D3D11_RECT *rects, UINT count)
{
    static const D3D11_RECT everything = { 0, 0, INT32_MAX, INT32_MAX };
    ENTER_PREDICATED(iface);
    struct view *view = (struct view *)given;
    if (!prepare_clear(context, view, color))
        return;
    bool has_depth = view->kind == VIEW_DEPTH && view->span.aspects & VK_IMAGE_ASPECT_DEPTH_BIT;
    if (view->kind != VIEW_COLOR && !has_depth && !(view->kind == VIEW_STORAGE && view->format)) {
        WARN_ONCE("pView is not a render target view, a writable depth view or a typed unordered access view");
        return;
    }
    bool is_whole = !rects || !count;
    for (UINT i = 0; i < (is_whole ? 1 : count); i++)
        clear_area(context, view, color, is_whole ? everything : rects[i]);
}

/* Discarded contents are undefined, so they may stay. A dynamic buffer is renamed, because the application may now
 * map it with D3D11_MAP_WRITE_NO_OVERWRITE and write anywhere. */
static void WINAPI context_DiscardResource(ID3D11DeviceContext4 *iface, ID3D11Resource *resource_iface)
{
    ENTER_CONTEXT(iface);
    struct resource *resource = (struct resource *)resource_iface;
    if (!resource || !resource_is_buffer(resource) || resource->desc.usage != D3D11_USAGE_DYNAMIC ||
        !context_owns(context, resource))
        return;
    context_use(context, resource);
    stream_discard(context->stream, resource->buffer, resource->desc.extent.width);
}

static void WINAPI context_DiscardView1(ID3D11DeviceContext4 *iface, ID3D11View *view_iface, const D3D11_RECT *rects,
                                        UINT count)
{
    const struct view *view = (struct view *)view_iface;
    bool covers_buffer = view && !(rects && count) && view->gpu->desc.size == view->span.resource->desc.extent.width;
    if (covers_buffer)
        context_DiscardResource(iface, (ID3D11Resource *)view->span.resource);
}

static void WINAPI context_DiscardView(ID3D11DeviceContext4 *iface, ID3D11View *view)
{
    context_DiscardView1(iface, view, nullptr, 0);
}

void clear_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(ClearRenderTargetView);
    CONTEXT_METHOD(ClearDepthStencilView);
    CONTEXT_METHOD(ClearUnorderedAccessViewUint);
    CONTEXT_METHOD(ClearUnorderedAccessViewFloat);
    CONTEXT_METHOD(ClearView);
    CONTEXT_METHOD(DiscardResource);
    CONTEXT_METHOD(DiscardView);
    CONTEXT_METHOD(DiscardView1);
}

/* The device's copies and fills. */
#include "d3d9/device.h"

static D3DBOX box_or_whole(const struct surface *surface, const RECT *rect)
{
    return rect ? box_from_rect(rect) : surface_box(surface);
}

static VkRect2D area_of(const D3DBOX *box)
{
    return (VkRect2D){ { (int)box->Left, (int)box->Top }, { box->Right - box->Left, box->Bottom - box->Top } };
}

static bool same_size(VkExtent2D a, VkExtent2D b)
{
    return a.width == b.width && a.height == b.height;
}

static bool is_whole(const struct surface *surface, const D3DBOX *box)
{
    D3DBOX whole = surface_box(surface);
    return same_words(box, &whole, sizeof(whole));
}

/* Another device's memory can be read, but its images belong to another Vulkan device. */
static bool in_default_pool(const struct device *device, const void *object)
{
    const struct resource *resource = object;
    return resource && resource->pool == D3DPOOL_DEFAULT && resource->device == device &&
           !com_is_destroyed(&resource->com);
}

static void copy_bits(struct surface *target, const D3DBOX *to, struct surface *source, const D3DBOX *from)
{
    RECORD(target->resource.device->stream, copy_image, .source = source->storage->image,
           .target = target->storage->image, .from = surface_region(source, from), .to = surface_region(target, to));
}

static HRESULT draw_blit(struct surface *target, const D3DBOX *to, struct surface *source, const D3DBOX *from,
                         bool linear)
{
    struct gpu_view *source_view = surface_view(source, VIEW_SOURCE);
    struct gpu_view *target_view = surface_view(target, VIEW_TARGET);
    if (!source_view || !target_view)
        return E_OUTOFMEMORY;
    RECORD(target->resource.device->stream, blit, .linear = linear && storage_filters(source->storage),
           .source = source_view, .target = target_view, .source_area = area_of(from), .target_area = area_of(to));
    return D3D_OK;
}

/* For an image that is its own source. */
static HRESULT blit_through_copy(struct surface *target, const D3DBOX *to, struct surface *source, const D3DBOX *from,
                                 bool linear)
{
    struct storage_desc desc = source->storage->desc;
    desc.usage &= D3DUSAGE_RENDERTARGET;
    desc.extent = surface_region(source, from).extent;
    struct surface *copy;
    HRESULT result = surface_create(source->resource.device, &desc, &copy);
    if (FAILED(result))
        return result;
    D3DBOX whole = surface_box(copy);
    copy_bits(copy, &whole, source, from);
    result = draw_blit(target, to, copy, &whole, linear);
    com_drop(copy);
    return result;
}

HRESULT surface_blit(struct surface *target, const RECT *to_rect, struct surface *source, const RECT *from_rect,
                     bool linear)
{
    const struct storage *in = source->storage;
    const struct storage *out = target->storage;
    if (!in->image || !out->image)
        return D3D_OK;
    D3DBOX from = box_or_whole(source, from_rect);
    D3DBOX to = box_or_whole(target, to_rect);
    if (source == target && same_words(&from, &to, sizeof(to)))
        return D3D_OK;
    surface_flush_locks(source);
    surface_flush_locks(target);
    surface_prepare_write(target, source != target && is_whole(target, &to));
    bool keeps_bits = same_size(area_of(&from).extent, area_of(&to).extent) &&
                      (in->format == out->format ||
                       (in->image->desc.format == out->image->desc.format && (in->format->flags & FORMAT_DEPTH)));
    HRESULT result = D3D_OK;
    if (keeps_bits && (in->format->flags & FORMAT_CONVERTED)) {
        surface_upload(target, surface_region(target, &to).offset, source, &from);
    } else if (keeps_bits && in->samples == out->samples && !(source == target && in->samples > 1)) {
        copy_bits(target, &to, source, &from);
    } else if (keeps_bits && out->samples == 1 && is_whole(source, &from) && is_whole(target, &to)) {
        RECORD(target->resource.device->stream, resolve, .format = in->image->desc.format, .source = in->image,
               .target = out->image, .target_level = target->level, .target_layer = target->layer);
    } else if (!(out->image->desc.usage & ~VK_IMAGE_USAGE_SAMPLED_BIT)) {
        return INVALID("format %#x cannot be converted or stretched into", out->desc.format);
    } else {
        result = (in == out ? blit_through_copy : draw_blit)(target, &to, source, &from, linear);
    }
    surface_note_gpu_write(target);
    return result;
}

static HRESULT check_depth_stretch(const struct surface *target, const D3DBOX *to, const struct surface *source,
                                   const D3DBOX *from)
{
    if (!(source->storage->format->flags & target->storage->format->flags & FORMAT_DEPTH))
        return INVALID("depth and colour cannot be copied to each other");
    if ((source->storage->desc.format == D3DFMT_S8_LOCKABLE) != (target->storage->desc.format == D3DFMT_S8_LOCKABLE))
        return INVALID("D3DFMT_S8_LOCKABLE cannot be copied to or from another format");
    if (source->resource.device->in_scene)
        return INVALID("depth cannot be copied inside a scene");
    if (!is_whole(source, from) || !is_whole(target, to) || !same_words(from, to, sizeof(*to)))
        return INVALID("depth can only be copied whole, between surfaces of one size");
    return D3D_OK;
}

static HRESULT check_color_stretch(const struct surface *target, const D3DBOX *to, const struct surface *source,
                                   const D3DBOX *from)
{
    const struct storage_desc *in = &source->storage->desc;
    const struct storage_desc *out = &target->storage->desc;
    if (!surface_aligns(source, from) && source->storage->format->block_height > 1)
        return INVALID("the source rectangle splits a block");
    if (out->usage & D3DUSAGE_RENDERTARGET)
        return D3D_OK;
    bool is_extended = source->resource.device->is_extended;
    /* Only a plain surface can be copied to one that is not a render target. This is not logged, because
     * D3DXLoadSurfaceFromSurface tries StretchRect first and then converts on the CPU. */
    if (!is_extended && (out->type != D3DRTYPE_SURFACE || in->type != D3DRTYPE_SURFACE || in->usage))
        return D3DERR_INVALIDCALL;
    if (!same_size(area_of(from).extent, area_of(to).extent) || !surface_aligns(target, to))
        return INVALID("only a render target can be stretched into");
    return D3D_OK;
}

static HRESULT WINAPI device_StretchRect(IDirect3DDevice9Ex *iface, IDirect3DSurface9 *source_iface,
                                         const RECT *from_rect, IDirect3DSurface9 *target_iface, const RECT *to_rect,
                                         D3DTEXTUREFILTERTYPE filter)
{
    LOCKED(device, iface);
    struct surface *source = (struct surface *)source_iface;
    struct surface *target = (struct surface *)target_iface;
    if (!in_default_pool(device, source) || !in_default_pool(device, target))
        return INVALID("both surfaces must be in this device's default pool");
    if (filter > D3DTEXF_LINEAR)
        return INVALID("filter %u is not for stretching", filter);
    D3DBOX from = box_or_whole(source, from_rect);
    D3DBOX to = box_or_whole(target, to_rect);
    if (!surface_contains(source, &from) || !surface_contains(target, &to))
        return INVALID("a rectangle is empty or outside its surface");
    bool has_depth = (source->storage->format->flags | target->storage->format->flags) & FORMAT_DEPTH;
    HRESULT result = (has_depth ? check_depth_stretch : check_color_stretch)(target, &to, source, &from);
    return FAILED(result) ? result : surface_blit(target, to_rect, source, from_rect, filter == D3DTEXF_LINEAR);
}

void surface_clear(struct surface *surface, VkRect2D area, D3DCOLOR color, bool srgb)
{
    surface_prepare_write(surface,
                          same_size(area.extent, (VkExtent2D){ surface->extent.width, surface->extent.height }));
    struct gpu_view *view = surface_view(surface, srgb ? VIEW_SRGB_TARGET : VIEW_TARGET);
    if (!view)
        return;
    VkClearValue value;
    color_to_floats(color, value.color.float32);
    RECORD(surface->resource.device->stream, clear_target, .view = view, .value = value, .area = area);
    surface_note_gpu_write(surface);
}

static HRESULT fill_memory(struct surface *surface, const D3DBOX *box, D3DCOLOR color)
{
    if (!surface_aligns(surface, box))
        return INVALID("pRect splits a block of format %#lx", surface->storage->format->d3d);
    struct level_pixels level = surface_describe_pixels(surface, surface_map(surface, is_whole(surface, box)));
    if (!level.pixels.data)
        return E_OUTOFMEMORY;
    format_fill(&level, box, color);
    surface_unmap(surface);
    surface_mark_dirty(surface, box);
    storage_refresh(surface->storage);
    return D3D_OK;
}

static HRESULT WINAPI device_ColorFill(IDirect3DDevice9Ex *iface, IDirect3DSurface9 *surface_iface, const RECT *rect,
                                       D3DCOLOR color)
{
    LOCKED(device, iface);
    struct surface *surface = (struct surface *)surface_iface;
    if (!in_default_pool(device, surface))
        return INVALID("the surface must be in this device's default pool");
    const struct storage *storage = surface->storage;
    if ((storage->format->flags & FORMAT_DEPTH) ||
        (storage->desc.type != D3DRTYPE_SURFACE && !(storage->desc.usage & D3DUSAGE_RENDERTARGET)))
        return INVALID("only render targets and plain surfaces can be filled");
    RECT area = { 0, 0, (LONG)surface->extent.width, (LONG)surface->extent.height };
    if (rect && !IntersectRect(&area, &area, rect))
        return INVALID("pRect %ld,%ld to %ld,%ld has no pixel in the surface", rect->left, rect->top, rect->right,
                       rect->bottom);
    D3DBOX box = box_from_rect(&area);
    surface_flush_locks(surface);
    if (storage->image && !(storage->image->desc.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT))
        return fill_memory(surface, &box, color);
    surface_clear(surface, area_of(&box), color, false);
    return D3D_OK;
}

HRESULT surface_check_copy(const struct surface *target, const struct surface *source)
{
    if (com_is_destroyed(&source->resource.com) || com_is_destroyed(&target->resource.com))
        return INVALID("a surface is already destroyed");
    if (source->storage->format != target->storage->format)
        return INVALID("formats %#lx and %#lx differ", source->storage->format->d3d, target->storage->format->d3d);
    return source->is_locked || target->is_locked ? INVALID("a surface is locked") : D3D_OK;
}

static HRESULT WINAPI device_UpdateSurface(IDirect3DDevice9Ex *iface, IDirect3DSurface9 *source_iface, const RECT *rect,
                                           IDirect3DSurface9 *target_iface, const POINT *point)
{
    LOCKED(device, iface);
    struct surface *source = (struct surface *)source_iface;
    struct surface *target = (struct surface *)target_iface;
    if (!source || source->resource.pool != D3DPOOL_SYSTEMMEM || !in_default_pool(device, target))
        return INVALID("the source must be in the system pool and the target in this device's default pool");
    struct surface *resolved = forced_samples_resolve(target);
    if (resolved->storage->samples > 1)
        return INVALID("the target is multisampled");
    D3DBOX from = box_or_whole(source, rect);
    VkOffset3D at = { point ? point->x : 0, point ? point->y : 0, 0 };
    HRESULT result = surface_check_copy(target, source);
    if (FAILED(result))
        return result;
    D3DBOX to = { at.x, at.y, at.x + from.Right - from.Left, at.y + from.Bottom - from.Top, 0, 1 };
    if (!surface_contains(source, &from) || !surface_contains(target, &to))
        return INVALID("a rectangle is empty or outside its surface");
    if (!surface_aligns(source, &from) || !surface_aligns(target, &to))
        return INVALID("a rectangle splits a block");
    surface_upload(resolved, at, source, &from);
    RECT area = { at.x, at.y, at.x + (LONG)(from.Right - from.Left), at.y + (LONG)(from.Bottom - from.Top) };
    return resolved == target ? D3D_OK : surface_blit(target, &area, resolved, &area, false);
}

static HRESULT upload_transcoded(struct surface *target, VkOffset3D at, struct surface *source)
{
    struct storage_desc desc = { .format = target->storage->desc.format,
                                 .pool = D3DPOOL_SCRATCH,
                                 .extent = surface_region(source, &source->dirty).extent };
    struct surface *transcoded;
    HRESULT result = surface_create(target->resource.device, &desc, &transcoded);
    if (FAILED(result))
        return result;
    /* Outside the managed pool, mapping cannot fail and needs no unmapping. */
    struct level_pixels level = surface_describe_pixels(source, surface_map(source, false));
    format_transcode(target->storage->format, surface_map(transcoded, false), &level, &source->dirty);
    D3DBOX box = surface_box(transcoded);
    surface_upload(target, at, transcoded, &box);
    com_drop(transcoded);
    return D3D_OK;
}

/* Drivers convert between colour formats, although the reference wants them equal. */
static HRESULT update_level(struct surface *target, struct surface *source)
{
    const struct format *in = source->storage->format;
    const struct format *out = target->storage->format;
    VkOffset3D at = surface_region(source, &source->dirty).offset;
    bool has_same_bits = in->vulkan == out->vulkan && !((in->flags | out->flags) & FORMAT_CONVERTED) &&
                         (out->swizzle[3] == '1' || !strcmp(in->swizzle, out->swizzle)) &&
                         in->swizzle[0] == out->swizzle[0];
    if (in == out || has_same_bits)
        surface_upload(target, at, source, &source->dirty);
    else if (format_can_transcode(in, out))
        return upload_transcoded(target, at, source);
    else
        WARN_ONCE("format %#lx cannot be converted to %#lx", in->d3d, out->d3d);
    return D3D_OK;
}

static HRESULT WINAPI device_UpdateTexture(IDirect3DDevice9Ex *iface, IDirect3DBaseTexture9 *source_iface,
                                           IDirect3DBaseTexture9 *target_iface)
{
    LOCKED(device, iface);
    if (!source_iface || !target_iface)
        return INVALID("a texture is NULL");
    const struct storage *in = &((struct texture *)source_iface)->storage;
    const struct storage *out = &((struct texture *)target_iface)->storage;
    if (in->desc.pool != D3DPOOL_SYSTEMMEM || com_is_destroyed(&in->owner->com) ||
        !in_default_pool(device, target_iface) || in->desc.type != out->desc.type)
        return INVALID("the textures must be of one type, and go from the system pool to this device's default pool");

    /* A larger source gives its lower levels. */
    uint32_t skipped = 0;
    while (skipped + 1 < in->desc.levels && (in->surfaces[skipped].extent.width > out->desc.extent.width ||
                                             in->surfaces[skipped].extent.height > out->desc.extent.height ||
                                             in->surfaces[skipped].extent.depth > out->desc.extent.depth))
        skipped++;
    for (uint32_t i = 0; i < storage_surface_count(in); i++) {
        struct surface *source = &in->surfaces[i];
        uint32_t level = source->level - skipped;
        if (source->dirty.Right && level < out->desc.levels) {
            HRESULT result = update_level(&out->surfaces[source->layer * out->desc.levels + level], source);
            if (FAILED(result))
                return result;
        }
        /* The application's own memory changes without a lock. */
        if (in->memory.allocation)
            source->dirty = (D3DBOX){};
    }
    return D3D_OK;
}

static HRESULT WINAPI device_GetRenderTargetData(IDirect3DDevice9Ex *iface, IDirect3DSurface9 *source_iface,
                                                 IDirect3DSurface9 *target_iface)
{
    LOCKED(device, iface);
    struct surface *source = (struct surface *)source_iface;
    struct surface *target = (struct surface *)target_iface;
    if (!in_default_pool(device, source) || !target || target->resource.pool != D3DPOOL_SYSTEMMEM ||
        target->resource.device != device)
        return INVALID("the source must be in this device's default pool and the target in its system pool");
    source = forced_samples_resolve(source);
    const struct format *format = source->storage->format;
    if (!source->storage->image || source->storage->samples > 1 || (format->flags & FORMAT_CONVERTED))
        return INVALID("the source is multisampled, or not of a render target's format");
    if (format->vulkan != target->storage->format->vulkan || format->bytes != target->storage->format->bytes ||
        !same_words(&source->extent, &target->extent, sizeof(source->extent)))
        return INVALID("the surfaces differ in format or size");
    HRESULT result = surface_read_back(target, source);
    if (FAILED(result))
        return result;
    surface_mark_dirty(target, nullptr);
    /* The copy can wait for a lock, unless the application can already see the memory. */
    if ((target->is_locked || !target->storage->memory.allocation) && surface_map(target, false).data)
        surface_unmap(target);
    return D3D_OK;
}

static HRESULT WINAPI device_ComposeRects(IDirect3DDevice9Ex *iface, IDirect3DSurface9 *source,
                                          IDirect3DSurface9 *target, IDirect3DVertexBuffer9 *source_rects, UINT count,
                                          IDirect3DVertexBuffer9 *target_rects, D3DCOMPOSERECTSOP operation, INT x,
                                          INT y)
{
    return INVALID("it needs surfaces of D3DFMT_A1, which is not supported");
}

void copy_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(StretchRect);
    ADD_METHOD(ColorFill);
    ADD_METHOD(UpdateSurface);
    ADD_METHOD(UpdateTexture);
    ADD_METHOD(GetRenderTargetData);
    ADD_METHOD(ComposeRects);
}

/* CopyRects, which copies between surfaces of one format in any two pools. */
#include "d3d8/layer.h"

struct piece {
    D3DBOX from;
    VkOffset3D at;
};

/* Clips one axis of a copy to both surfaces. False if nothing is left. */
static bool clip_axis(UINT *start, UINT *end, int32_t *at, uint32_t source_size, uint32_t target_size)
{
    int64_t shift = (int64_t)*at - (LONG)*start;
    int64_t first = MAX(MAX((LONG)*start, 0), -shift);
    int64_t last = MIN(MIN((LONG)*end, (int64_t)source_size), target_size - shift);
    *start = first;
    *end = last;
    *at = (int32_t)(first + shift);
    return first < last;
}

/* A rectangle that is given no point keeps its position. False if it lies outside either surface. */
static bool find_piece(const struct surface *target, const struct surface *source, const RECT *rects,
                       const POINT *points, UINT index, struct piece *piece)
{
    D3DBOX from = rects ? box_from_rect(&rects[index]) : surface_box(source);
    POINT at = points ? points[index] : (POINT){ (LONG)from.Left, (LONG)from.Top };
    *piece = (struct piece){ from, { at.x, at.y, 0 } };
    return clip_axis(&piece->from.Left, &piece->from.Right, &piece->at.x, source->extent.width, target->extent.width) &&
           clip_axis(&piece->from.Top, &piece->from.Bottom, &piece->at.y, source->extent.height, target->extent.height);
}

/* A piece that ends inside a block copies that whole block. */
static bool starts_on_block(const struct format *format, struct piece piece)
{
    return !((piece.from.Left | piece.at.x) % format->block_width) &&
           !((piece.from.Top | piece.at.y) % format->block_height);
}

static bool lives_on_gpu(const struct surface *surface)
{
    return surface->resource.pool == D3DPOOL_DEFAULT && !(surface->storage->format->flags & FORMAT_CONVERTED);
}

static bool is_block_aligned(const struct surface *target, const struct surface *source, struct piece piece)
{
    VkExtent3D size = surface_region(source, &piece.from).extent;
    D3DBOX to = { piece.at.x, piece.at.y, piece.at.x + size.width, piece.at.y + size.height, 0, 1 };
    return surface_aligns(source, &piece.from) && surface_aligns(target, &to);
}

static HRESULT copy_directly(struct surface *target, struct surface *source, struct piece piece)
{
    if (!lives_on_gpu(source) || !lives_on_gpu(target) || !is_block_aligned(target, source, piece)) {
        surface_upload(target, piece.at, source, &piece.from);
        return D3D_OK;
    }
    RECT from = { (LONG)piece.from.Left, (LONG)piece.from.Top, (LONG)piece.from.Right, (LONG)piece.from.Bottom };
    RECT to = from;
    OffsetRect(&to, piece.at.x - from.left, piece.at.y - from.top);
    return surface_blit(target, &to, source, &from, false);
}

/* Samples go only to and from a render target, and games read a few pixels of a large target every frame. */
static HRESULT copy_through_small_target(struct surface *target, struct surface *source, struct piece piece)
{
    struct storage_desc desc = { .format = source->storage->desc.format,
                                 .usage = D3DUSAGE_RENDERTARGET,
                                 .extent = surface_region(source, &piece.from).extent };
    struct surface *between;
    HRESULT result = surface_create(source->resource.device, &desc, &between);
    if (FAILED(result))
        return result;
    result = copy_directly(between, source, (struct piece){ .from = piece.from });
    if (SUCCEEDED(result))
        result = copy_directly(target, between, (struct piece){ surface_box(between), piece.at });
    com_drop(between);
    return result;
}

static HRESULT copy_piece(struct surface *target, struct surface *source, struct piece piece)
{
    if (source->storage->samples != target->storage->samples)
        return copy_through_small_target(target, source, piece);
    if (lives_on_gpu(source) == lives_on_gpu(target))
        return copy_directly(target, source, piece);
    VkExtent3D size = surface_region(source, &piece.from).extent;
    bool is_whole = same_words(&size, &source->extent, sizeof(size));
    bool is_drawn_to = source->resource.usage & D3DUSAGE_RENDERTARGET;
    if (is_drawn_to && !is_whole)
        return copy_through_small_target(target, source, piece);
    /* This one need not wait for the GPU until the target is locked. */
    if (is_drawn_to && source->storage->image && target->resource.pool == D3DPOOL_SYSTEMMEM &&
        same_words(&size, &target->extent, sizeof(size)))
        return DEVICE_9(GetRenderTargetData, source->resource.device, (void *)source, (void *)target);
    return copy_directly(target, source, piece);
}

static HRESULT WINAPI device_8_CopyRects(struct device *iface, struct surface *source, const RECT *rects, UINT count,
                                         struct surface *target, const POINT *points)
{
    LOCKED(device, iface);
    if (!source || !target || source == target || source->resource.device != device ||
        target->resource.device != device)
        return INVALID("the source and the target must be two surfaces of this device");
    if (source->storage->format->flags & FORMAT_DEPTH)
        return INVALID("depth cannot be copied");
    count = rects ? count : 1;
    HRESULT result = surface_check_copy(target, source);
    struct piece piece;
    for (UINT i = 0; i < count && SUCCEEDED(result); i++) {
        if (find_piece(target, source, rects, points, i, &piece) && !starts_on_block(source->storage->format, piece))
            result = INVALID("rectangle %u starts inside a block", i);
    }
    for (UINT i = 0; i < count && SUCCEEDED(result); i++) {
        if (find_piece(target, source, rects, points, i, &piece))
            result = copy_piece(target, source, piece);
    }
    return result;
}

void copy_add_methods_8(IDirect3DDevice8Vtbl *methods)
{
    ADD_METHOD_8(CopyRects);
}

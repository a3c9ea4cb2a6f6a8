/* Copies between resources, resolves and mip generation. A region that exceeds a subresource is clipped to it. */
#include "d3d11/context.h"

/* Whether `packed` can be copied as the bits of `plain`, as feature level 10_1 added. */
static bool reinterprets(const struct format *packed, const struct format *plain)
{
    if (packed->dxgi == DXGI_FORMAT_R9G9B9E5_SHAREDEXP)
        return plain->family == DXGI_FORMAT_R32_TYPELESS;
    return packed->block > 1 && plain->block == 1 && packed->bytes == plain->bytes && !format_has_stencil(plain);
}

static const char *pair_fault(const struct context *context, const struct resource *target,
                              const struct resource *source)
{
    if (!target || !source || resource_is_buffer(target) != resource_is_buffer(source) ||
        !context_owns(context, target) || !context_owns(context, source))
        return "it needs two buffers or two textures, of this device";
    if (target->desc.usage == D3D11_USAGE_IMMUTABLE)
        return "the destination is immutable";
    if (target->desc.bind_flags & D3D11_BIND_DEPTH_STENCIL && child_device(target)->level < D3D_FEATURE_LEVEL_10_1)
        return "copying into a depth buffer needs feature level 10_1";
    if (target->desc.samples.Count != source->desc.samples.Count)
        return "the sample counts differ";
    if (resource_is_buffer(target) || target->format->family == source->format->family)
        return nullptr;
    bool can_reinterpret =
        child_device(target)->level >= D3D_FEATURE_LEVEL_10_1 &&
        (reinterprets(target->format, source->format) || reinterprets(source->format, target->format));
    return can_reinterpret ? nullptr : "the formats are not compatible";
}

static void copy_between_staging(struct stream *stream, struct gpu_footprint to, struct gpu_footprint from,
                                 uint32_t row_bytes, uint32_t rows, uint32_t slices)
{
    if (row_bytes == to.row_pitch && row_bytes == from.row_pitch) {
        row_bytes *= rows;
        rows = 1;
    }
    for (uint32_t z = 0; z < slices; z++) {
        for (uint32_t y = 0; y < rows; y++)
            stream_copy_buffer(stream, to.buffer, to.offset + z * to.slice_pitch + y * to.row_pitch, from.buffer,
                               from.offset + z * from.slice_pitch + y * from.row_pitch, row_bytes);
    }
}

static void copy_plane(struct stream *stream, const struct resource *target, struct gpu_region to,
                       const struct resource *source, struct gpu_region from, enum plane plane)
{
    to.aspects = plane_aspect(plane);
    from.aspects = to.aspects;
    struct gpu_footprint target_place = texture_footprint(target, &to, plane);
    struct gpu_footprint source_place = texture_footprint(source, &from, plane);
    uint32_t block = source->format->block;
    if (target->image)
        stream_copy_to_image(stream, target->image, &to, &source_place);
    else if (source->image)
        stream_copy_from_image(stream, &target_place, source->image, &from);
    else
        copy_between_staging(stream, target_place, source_place,
                             divide_up(from.extent.width, block) * plane_texel_bytes(source->format, plane),
                             divide_up(from.extent.height, block), from.extent.depth);
}

static void copy_region(struct context *context, struct resource *target, struct gpu_region to, struct resource *source,
                        struct gpu_region from)
{
    context_use(context, target);
    context_use(context, source);
    if (resource_is_buffer(target)) {
        stream_copy_buffer(context->stream, target->buffer, to.offset.x, source->buffer, from.offset.x,
                           from.extent.width);
    } else if (target->image && source->image) {
        RECORD(context->stream, copy_image, .source = source->image, .target = target->image, .from = from, .to = to);
    } else {
        FOR_EACH_BIT (plane, format_planes(source->format))
            copy_plane(context->stream, target, to, source, from, plane);
    }
}

/* Finds where the blocks of `from` go when they start at `corner`, and clips both regions to the destination. */
static bool clip_to_destination(const struct resource *target, UINT subresource, VkOffset3D corner,
                                const struct resource *source, struct gpu_region *from, struct gpu_region *to)
{
    uint32_t source_block = source->format ? source->format->block : 1;
    uint32_t target_block = target->format ? target->format->block : 1;
    D3D11_BOX box = { corner.x, corner.y, corner.z, corner.x, corner.y, corner.z };
    box.right += divide_up(from->extent.width, source_block) * target_block;
    box.bottom += divide_up(from->extent.height, source_block) * target_block;
    box.back += from->extent.depth;
    if (!resource_region(target, subresource, &box, to))
        return false;
    from->extent = (VkExtent3D){ MIN(from->extent.width, divide_up(to->extent.width, target_block) * source_block),
                                 MIN(from->extent.height, divide_up(to->extent.height, target_block) * source_block),
                                 to->extent.depth };
    return true;
}

/* Windows ignores a copy of part of a depth buffer. */
static bool is_partial_depth(const struct resource *resource, const struct gpu_region *region)
{
    VkExtent3D size = gpu_level_extent(resource->desc.extent, region->level);
    return resource->desc.bind_flags & D3D11_BIND_DEPTH_STENCIL && !same_words(&size, &region->extent, sizeof(size));
}

static bool copy_subresource(struct context *context, struct resource *target, UINT target_subresource,
                             VkOffset3D corner, struct resource *source, UINT source_subresource, const D3D11_BOX *box)
{
    struct gpu_region from;
    struct gpu_region to;
    if (!resource_region(source, source_subresource, box, &from) ||
        !clip_to_destination(target, target_subresource, corner, source, &from, &to))
        return false;
    if (is_partial_depth(source, &from) || is_partial_depth(target, &to))
        WARN_ONCE("a region of %ux%u is only part of a depth buffer, and is not copied", to.extent.width,
                  to.extent.height);
    else
        copy_region(context, target, to, source, from);
    return true;
}

static void WINAPI context_CopySubresourceRegion1(ID3D11DeviceContext4 *iface, ID3D11Resource *given_target,
                                                  UINT target_subresource, UINT x, UINT y, UINT z,
                                                  ID3D11Resource *given_source, UINT source_subresource,
                                                  const D3D11_BOX *box, UINT flags)
{
    ENTER_PREDICATED(iface);
    struct resource *target = (struct resource *)given_target;
    struct resource *source = (struct resource *)given_source;
    if (box_is_empty(box))
        return;
    const char *fault = pair_fault(context, target, source);
    if (fault)
        WARN_ONCE("%s", fault);
    else if (!copy_subresource(context, target, target_subresource, (VkOffset3D){ (INT)x, (INT)y, (INT)z }, source,
                               source_subresource, box))
        WARN_ONCE("pSrcBox in subresource %u, or the position %u,%u,%u in subresource %u, is out of range or not "
                  "aligned to a block",
                  source_subresource, x, y, z, target_subresource);
}

static void WINAPI context_CopySubresourceRegion(ID3D11DeviceContext4 *iface, ID3D11Resource *target,
                                                 UINT target_subresource, UINT x, UINT y, UINT z,
                                                 ID3D11Resource *source, UINT source_subresource, const D3D11_BOX *box)
{
    context_CopySubresourceRegion1(iface, target, target_subresource, x, y, z, source, source_subresource, box, 0);
}

static void WINAPI context_CopyResource(ID3D11DeviceContext4 *iface, ID3D11Resource *given_target,
                                        ID3D11Resource *given_source)
{
    ENTER_PREDICATED(iface);
    struct resource *target = (struct resource *)given_target;
    struct resource *source = (struct resource *)given_source;
    const char *fault = pair_fault(context, target, source);
    if (fault)
        WARN_ONCE("%s", fault);
    if (fault || target == source)
        return;
    for (UINT layer = 0; layer < MIN(target->desc.layers, source->desc.layers); layer++) {
        for (UINT level = 0; level < MIN(target->desc.levels, source->desc.levels); level++)
            copy_subresource(context, target, layer * target->desc.levels + level, (VkOffset3D){}, source,
                             layer * source->desc.levels + level, nullptr);
    }
}

static void WINAPI context_CopyStructureCount(ID3D11DeviceContext4 *iface, ID3D11Buffer *given_buffer, UINT offset,
                                              ID3D11UnorderedAccessView *given_view)
{
    ENTER_PREDICATED(iface);
    struct resource *buffer = (struct resource *)given_buffer;
    struct view *view = (struct view *)given_view;
    if (!context_owns(context, buffer) || !context_owns(context, view))
        return;
    if (!buffer || !view || !view->counter || offset % 4 || (uint64_t)offset + 4 > buffer->desc.extent.width ||
        buffer->desc.usage == D3D11_USAGE_IMMUTABLE) {
        WARN_ONCE("it needs a view with a counter, and an aligned place in a writable buffer");
    } else {
        context_use(context, buffer);
        context_use(context, view);
        stream_copy_buffer(context->stream, buffer->buffer, offset, view->counter, 0, sizeof(UINT));
    }
}

static bool is_castable(const struct resource *texture)
{
    return texture->format->kind == KIND_TYPELESS || texture->desc.swap_chain_usage;
}

/* `requested` applies only where the source can be cast to it. */
static VkFormat get_resolve_format(const struct resource *source, DXGI_FORMAT requested)
{
    const struct format *format = format_find(requested);
    bool casts = format && format->family == source->format->family && format->uses & USE_TARGET &&
                 is_castable(source) && source->image->format.aspects == VK_IMAGE_ASPECT_COLOR_BIT;
    return casts ? format->vk : source->image->desc.format;
}

static bool accepts_resolve(const struct resource *target, const struct gpu_region *to, const struct resource *source,
                            VkFormat format)
{
    const struct gpu_image *image = target->image;
    if (!image || image->desc.type != VK_IMAGE_TYPE_2D ||
        !same_words(&to->extent, &source->desc.extent, sizeof(to->extent)))
        return false;
    return image->desc.format == format || image->desc.other_format == format ||
           (image->desc.any_view_format && source->image->format.aspects == VK_IMAGE_ASPECT_COLOR_BIT);
}

static void resolve_subresource(struct context *context, struct resource *target, UINT target_subresource,
                                struct resource *source, UINT source_layer, VkFormat format)
{
    struct gpu_region to;
    resource_region(target, target_subresource, nullptr, &to);
    struct resource *temporary = nullptr;
    if (!accepts_resolve(target, &to, source, format)) {
        struct resource_desc desc = source->desc;
        desc.samples = (DXGI_SAMPLE_DESC){ 1, 0 };
        desc.layers = 1;
        if (FAILED(texture_create_hidden(child_device(context), desc, &temporary)))
            return;
        to = (struct gpu_region){};
    }
    struct resource *resolved = temporary ? temporary : target;
    context_use(context, resolved);
    context_use(context, source);
    RECORD(context->stream, resolve, .format = format, .source = source->image, .target = resolved->image,
           .source_layer = source_layer, .target_level = to.level, .target_layer = to.layer);
    if (temporary)
        copy_subresource(context, target, target_subresource, (VkOffset3D){}, temporary, 0, nullptr);
    com_drop(temporary);
}

static bool has_subresource(const struct resource *texture, UINT subresource)
{
    return texture && !resource_is_buffer(texture) && subresource < texture->desc.levels * texture->desc.layers;
}

/* Games and overlays resolve whether or not multisampling is on. With equal sample counts, that is a copy. */
static void WINAPI context_ResolveSubresource(ID3D11DeviceContext4 *iface, ID3D11Resource *given_target,
                                              UINT target_subresource, ID3D11Resource *given_source,
                                              UINT source_subresource, DXGI_FORMAT format)
{
    ENTER_PREDICATED(iface);
    struct resource *target = (struct resource *)given_target;
    struct resource *source = (struct resource *)given_source;
    if (!context_owns(context, target) || !context_owns(context, source))
        return;
    if (!has_subresource(target, target_subresource) || !has_subresource(source, source_subresource))
        WARN_ONCE("DstSubresource %u or SrcSubresource %u is not in a texture", target_subresource, source_subresource);
    else if (target->format->family != source->format->family || target->desc.usage == D3D11_USAGE_IMMUTABLE)
        WARN_ONCE("pDstResource is immutable, or its format %u is not compatible with the source's format %u",
                  target->desc.format, source->desc.format);
    else if (target->desc.samples.Count == source->desc.samples.Count) {
        if (target != source || target_subresource != source_subresource)
            copy_subresource(context, target, target_subresource, (VkOffset3D){}, source, source_subresource, nullptr);
    } else if (target->desc.samples.Count == 1)
        resolve_subresource(context, target, target_subresource, source, source_subresource,
                            get_resolve_format(source, format));
    else
        WARN_ONCE("pDstResource has %u samples, and pSrcResource has %u", target->desc.samples.Count,
                  source->desc.samples.Count);
}

static void WINAPI context_GenerateMips(ID3D11DeviceContext4 *iface, ID3D11ShaderResourceView *given)
{
    ENTER_PREDICATED(iface);
    struct view *view = (struct view *)given;
    if (!view || view->span.level_count == 1)
        return;
    if (!(view->span.resource->desc.misc_flags & D3D11_RESOURCE_MISC_GENERATE_MIPS) ||
        format_is_integer(view->format)) {
        WARN_ONCE("the texture lacks D3D11_RESOURCE_MISC_GENERATE_MIPS, or the view has the integer format %u",
                  view->desc.format);
    } else if (context_owns(context, view)) {
        context_use(context, view);
        RECORD(context->stream, generate_mips, .linear = true, .view = view->gpu);
    }
}

void copy_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(CopySubresourceRegion1);
    CONTEXT_METHOD(CopySubresourceRegion);
    CONTEXT_METHOD(CopyResource);
    CONTEXT_METHOD(CopyStructureCount);
    CONTEXT_METHOD(ResolveSubresource);
    CONTEXT_METHOD(GenerateMips);
}

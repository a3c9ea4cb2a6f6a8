/* What a view's description means, and which are allowed. The four kinds share one reading: a dimension decides which
 * of first level, level count, first layer and layer count follow it, always in that order. */
#include "d3d11/resource.h"

static enum shape shape_of(UINT dimension)
{
    return (enum shape)(dimension - D3D11_SRV_DIMENSION_TEXTURE1D);
}

static bool is_allowed_format(const struct view *view)
{
    static const uint8_t uses[] = { USE_SAMPLE, USE_TARGET, USE_DEPTH, USE_STORAGE };
    const struct resource *resource = view->span.resource;
    const struct format *format = view->format;
    const struct format *own = resource->format;
    if (!format || !(format->uses & uses[view->kind]))
        return false;
    UINT support = format_support(child_device(view), format);
    if ((view->kind == VIEW_STORAGE && !(support & D3D11_FORMAT_SUPPORT_TYPED_UNORDERED_ACCESS_VIEW)) ||
        (view->kind == VIEW_COLOR && !(support & D3D11_FORMAT_SUPPORT_RENDER_TARGET)))
        return false;
    if (!own)
        return support & D3D11_FORMAT_SUPPORT_BUFFER;
    if (own->kind != KIND_TYPELESS)
        return format == own || (resource->desc.swap_chain_usage && format->family == own->family &&
                                 format->kind != KIND_UINT && format->kind != KIND_SINT && format->kind != KIND_SNORM);
    /* A depth buffer is read as depth, never as integers. */
    if (resource->desc.bind_flags & D3D11_BIND_DEPTH_STENCIL && !format_has_stencil(own) &&
        format->kind != (own->bytes == 4 ? KIND_FLOAT : KIND_UNORM))
        return false;
    /* Shaders could at first load only R32 from storage, so any 32-bit typeless texture can be viewed as that. */
    return format->family == own->family ||
           (view->kind == VIEW_STORAGE && own->bytes == 4 && format->family == DXGI_FORMAT_R32_TYPELESS);
}

static const char *describe_buffer(struct view *view, const struct view_desc *given, struct gpu_view_desc *gpu)
{
    const struct resource *buffer = view->span.resource;
    const struct resource_desc *own = &buffer->desc;
    struct view_desc *desc = &view->desc;
    if (!given && !own->stride)
        return "only a structured buffer has a default view";
    *desc =
        given ? *given : (struct view_desc){ 0, D3D11_SRV_DIMENSION_BUFFER, { 0, own->extent.width / own->stride } };
    bool is_extended = view->kind == VIEW_SHADER && desc->dimension == D3D11_SRV_DIMENSION_BUFFEREX;
    if (desc->dimension != D3D11_SRV_DIMENSION_BUFFER && !is_extended)
        return "the dimension is not a buffer's";
    UINT flags = is_extended || view->kind == VIEW_STORAGE ? desc->words[2] : 0;
    *desc = (struct view_desc){ desc->format, desc->dimension, { desc->words[0], desc->words[1], flags } };

    uint64_t element_bytes = own->stride;
    if (own->stride) {
        if (desc->format || flags & D3D11_BUFFER_UAV_FLAG_RAW)
            return "a structured buffer's view has no format";
    } else if (flags) {
        if (flags != D3D11_BUFFER_UAV_FLAG_RAW || desc->format != DXGI_FORMAT_R32_TYPELESS ||
            !(own->misc_flags & D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS))
            return "a raw view is R32_TYPELESS, in a buffer that allows it, with no counter";
        element_bytes = 4;
    } else {
        view->format = format_find(desc->format);
        if (!is_allowed_format(view))
            return "the format cannot be used in this view of a buffer";
        element_bytes = view->format->bytes;
        gpu->format = view->format->vk;
    }
    if (!desc->words[1] || ((uint64_t)desc->words[0] + desc->words[1]) * element_bytes > own->extent.width)
        return "the elements are not inside the buffer";
    gpu->shape = SHAPE_BUFFER;
    gpu->buffer = buffer->buffer;
    gpu->offset = desc->words[0] * element_bytes;
    gpu->size = desc->words[1] * element_bytes;
    if (view->kind == VIEW_COLOR) {
        gpu->swizzle = format_swizzle(view->format);
        if (desc->words[1] > D3D11_REQ_RENDER_TO_BUFFER_WINDOW_WIDTH)
            return "a render target view of a buffer has at most 16384 elements";
    }
    if (!view->format) {
        uint32_t lead = gpu->offset % child_device(view)->adapter->properties.limits.minStorageBufferOffsetAlignment;
        gpu->offset -= lead;
        gpu->size += lead;
        gpu->window = lead / sizeof(uint32_t);
    }
    return nullptr;
}

static enum shape default_shape(const struct view *view)
{
    const struct resource *texture = view->span.resource;
    const struct gpu_image_desc *image = &texture->image->desc;
    bool is_array = image->layers > 1;
    if (image->type != VK_IMAGE_TYPE_2D)
        return image->type == VK_IMAGE_TYPE_3D ? SHAPE_3D : SHAPE_1D + is_array;
    if (image->cube && view->kind == VIEW_SHADER)
        return image->layers >= 12 ? SHAPE_CUBE_ARRAY : SHAPE_CUBE;
    return (image->samples > 1 ? SHAPE_2D_MS : SHAPE_2D) + is_array;
}

static bool is_allowed_shape(const struct view *view, const struct gpu_image_desc *image, enum shape shape)
{
    switch (shape) {
    case SHAPE_1D:
    case SHAPE_1D_ARRAY:
        return image->type == VK_IMAGE_TYPE_1D;
    case SHAPE_2D:
    case SHAPE_2D_ARRAY:
        return image->type == VK_IMAGE_TYPE_2D && image->samples == 1;
    case SHAPE_2D_MS:
    case SHAPE_2D_MS_ARRAY:
        return image->type == VK_IMAGE_TYPE_2D && view->kind != VIEW_STORAGE;
    case SHAPE_3D:
        return image->type == VK_IMAGE_TYPE_3D;
    case SHAPE_CUBE:
    case SHAPE_CUBE_ARRAY:
        return image->cube && view->kind == VIEW_SHADER &&
               (shape == SHAPE_CUBE || child_device(view)->level >= D3D_FEATURE_LEVEL_10_1);
    default:
        return false;
    }
}

/* A range of `total` things. Its count, in groups of `unit`, may be all ones for "the rest". */
static bool fit_range(UINT first, UINT *count, UINT unit, UINT total)
{
    if (first >= total)
        return false;
    if (*count == UINT32_MAX)
        *count = (total - first) / unit;
    return *count && *count <= (total - first) / unit;
}

/* Reads the levels and layers from `given` and writes them, with "the rest" worked out, to the view's own words. */
static bool read_ranges(struct view *view, const struct view_desc *given, struct gpu_view_desc *gpu)
{
    const struct gpu_image_desc *image = &gpu->image->desc;
    enum shape shape = gpu->shape;
    bool has_slices = shape == SHAPE_3D && view->kind != VIEW_SHADER;
    UINT ranges[4] = { 0, 1, 0, 1 };
    bool is_present[4];
    is_present[0] = shape != SHAPE_2D_MS && shape != SHAPE_2D_MS_ARRAY;
    is_present[1] = is_present[0] && view->kind == VIEW_SHADER;
    is_present[2] = has_slices || shape == SHAPE_1D_ARRAY || shape == SHAPE_2D_ARRAY || shape == SHAPE_2D_MS_ARRAY ||
                    shape == SHAPE_CUBE_ARRAY;
    is_present[3] = is_present[2];
    for (UINT i = 0, word = 0; i < 4; i++) {
        if (is_present[i] && given)
            ranges[i] = given->words[word++];
        else if (is_present[i] && i % 2)
            ranges[i] = UINT32_MAX;
    }

    UINT faces = shape == SHAPE_CUBE || shape == SHAPE_CUBE_ARRAY ? 6 : 1;
    if (!fit_range(ranges[0], &ranges[1], 1, image->levels))
        return false;
    if (!fit_range(ranges[2], &ranges[3], faces,
                   has_slices ? gpu_level_extent(image->extent, ranges[0]).depth : image->layers))
        return false;
    for (UINT i = 0, word = 0; i < 4; i++) {
        if (is_present[i])
            view->desc.words[word++] = ranges[i];
    }
    gpu->first_level = ranges[0];
    gpu->level_count = ranges[1];
    gpu->first_layer = ranges[2];
    gpu->layer_count = ranges[3] * faces;
    return true;
}

static VkImageAspectFlags touched_aspects(const struct view *view, const struct gpu_image *image)
{
    VkImageAspectFlags aspects = image->format.aspects;
    if (view->kind == VIEW_DEPTH) {
        set_bits(&aspects, view->depth_flags & D3D11_DSV_READ_ONLY_DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT : 0, false);
        set_bits(&aspects, view->depth_flags & D3D11_DSV_READ_ONLY_STENCIL ? VK_IMAGE_ASPECT_STENCIL_BIT : 0, false);
    } else if (aspects & VK_IMAGE_ASPECT_STENCIL_BIT) {
        aspects = view->format->kind == KIND_UINT ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_DEPTH_BIT;
    }
    return aspects;
}

static const char *describe_texture(struct view *view, const struct view_desc *given, struct gpu_view_desc *gpu)
{
    struct resource *texture = view->span.resource;
    const struct gpu_image_desc *image = &texture->image->desc;
    gpu->image = texture->image;
    gpu->shape = given ? shape_of(given->dimension) : default_shape(view);
    view->desc.format = given && given->format ? given->format : texture->desc.format;
    view->desc.dimension = gpu->shape + D3D11_SRV_DIMENSION_TEXTURE1D;
    view->format = format_find(view->desc.format);
    if (!is_allowed_format(view))
        return "the format cannot be used in this view of this texture";
    if (!is_allowed_shape(view, image, gpu->shape))
        return "the dimension does not suit the texture";
    if (!read_ranges(view, given, gpu))
        return "the levels or layers are not inside the texture";

    bool is_volume = gpu->shape == SHAPE_3D;
    view->span = (struct span){ texture,
                                gpu->first_level,
                                gpu->level_count,
                                is_volume ? 0 : gpu->first_layer,
                                is_volume ? 1 : gpu->layer_count,
                                touched_aspects(view, texture->image) };
    gpu->format = texture->image->format.aspects & VK_IMAGE_ASPECT_COLOR_BIT ? view->format->vk : image->format;
    gpu->aspects = view->kind == VIEW_SHADER ? view->span.aspects : 0;
    if (view->kind == VIEW_SHADER || view->kind == VIEW_COLOR)
        gpu->swizzle = format_swizzle(view->format);

    bool is_multisampled = gpu->shape == SHAPE_2D_MS || gpu->shape == SHAPE_2D_MS_ARRAY;
    if (is_multisampled && (gpu->use == GPU_VIEW_TARGET || image->samples == 1))
        gpu->shape += SHAPE_2D - SHAPE_2D_MS;
    if (is_volume && gpu->use == GPU_VIEW_TARGET)
        gpu->shape = SHAPE_2D_ARRAY;
    if (is_volume && gpu->use == GPU_VIEW_STORAGE) {
        if (gpu->layer_count < gpu_level_extent(image->extent, gpu->first_level).depth)
            gpu->window = gpu->first_layer | gpu->layer_count << 16;
        gpu->first_layer = 0;
        gpu->layer_count = 1;
    }
    return nullptr;
}

const char *view_describe(struct view *view, const struct view_desc *given, struct gpu_view_desc *gpu)
{
    static const struct {
        UINT bind_flag;
        enum gpu_view_use use;
    } kinds[] = {
        [VIEW_SHADER] = { D3D11_BIND_SHADER_RESOURCE, GPU_VIEW_SAMPLED },
        [VIEW_COLOR] = { D3D11_BIND_RENDER_TARGET, GPU_VIEW_TARGET },
        [VIEW_DEPTH] = { D3D11_BIND_DEPTH_STENCIL, GPU_VIEW_TARGET },
        [VIEW_STORAGE] = { D3D11_BIND_UNORDERED_ACCESS, GPU_VIEW_STORAGE },
    };
    const struct resource *resource = view->span.resource;
    if (!resource || child_device(resource) != child_device(view))
        return "the resource is not one of this device's";
    if (!(resource->desc.bind_flags & kinds[view->kind].bind_flag))
        return "the resource lacks the bind flag";
    if (resource->desc.swap_chain_usage & DXGI_USAGE_READ_ONLY && view->kind != VIEW_SHADER)
        return "only buffer 0 of a swap chain can be written";
    if (view->depth_flags & ~(D3D11_DSV_READ_ONLY_DEPTH | D3D11_DSV_READ_ONLY_STENCIL))
        return "a flag is unknown";
    *gpu = (struct gpu_view_desc){ .use = kinds[view->kind].use };
    const char *fault =
        resource_is_buffer(resource) ? describe_buffer(view, given, gpu) : describe_texture(view, given, gpu);
    view->has_window = gpu->window || view_stores_alpha(view) || view_needs_opaque_alpha(view) ||
                       resource->desc.misc_flags & D3D11_RESOURCE_MISC_RESOURCE_CLAMP;
    view->may_clash = view->has_window || resource->desc.bind_flags & BIND_OUTPUTS;
    return fault;
}

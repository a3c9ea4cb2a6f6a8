#include "vk/stand_in.h"

#include "vk/blit.h"
#include "vk/device.h"
#include "vk/pass.h"

/* The views of the same texels form a list through `twin`. */
static struct gpu_view *find_or_create_view_variant(struct gpu_device *device, struct gpu_view *view,
                                                    const struct gpu_view_desc *desc)
{
    struct gpu_view **link = &view->twin;
    while (*link && ((*link)->desc.shape != desc->shape || (*link)->desc.format != desc->format))
        link = &(*link)->twin;
    VkResult result = *link ? VK_SUCCESS : gpu_view_create(device, desc, link);
    if (result != VK_ERROR_FORMAT_NOT_SUPPORTED)
        device_check(device, result, "making a view");
    return *link;
}

struct gpu_view *view_as_shape(struct gpu_device *device, struct gpu_view *view, enum shape shape)
{
    struct gpu_view_desc desc = view->desc;
    bool is_cube = shape == SHAPE_CUBE || shape == SHAPE_CUBE_ARRAY;
    if (shape_get_base(desc.shape) != shape_get_base(shape) ||
        (is_cube && (!desc.image->desc.cube || desc.layer_count < 6)))
        return nullptr;
    desc.shape = shape;
    if (shape == SHAPE_CUBE_ARRAY)
        desc.layer_count -= desc.layer_count % 6;
    else if (is_cube || shape == shape_get_base(shape))
        desc.layer_count = is_cube ? 6 : 1;
    return find_or_create_view_variant(device, view, &desc);
}

struct gpu_view *view_as_typed_buffer(struct gpu_device *device, struct gpu_view *view, uint8_t number)
{
    struct gpu_view_desc desc = view->desc;
    desc.format = number & NUMBER_UINT   ? VK_FORMAT_R32_UINT
                  : number & NUMBER_SINT ? VK_FORMAT_R32_SINT
                                         : VK_FORMAT_R32_SFLOAT;
    desc.offset += desc.window * sizeof(uint32_t);
    desc.size -= desc.window * sizeof(uint32_t);
    desc.window = 0;
    return find_or_create_view_variant(device, view, &desc);
}

/* These formats become depth bit for bit. Any other is drawn, which keeps its red between 0 and 1. */
static bool is_laid_out_as_depth(const struct gpu_view_desc *desc)
{
    return (desc->format == VK_FORMAT_R32_SFLOAT || desc->format == VK_FORMAT_R16_UNORM) &&
           desc->swizzle.r == VK_COMPONENT_SWIZZLE_IDENTITY;
}

static VkResult make_depth_copy(struct gpu_device *device, struct gpu_view *view)
{
    struct gpu_view_desc desc = view->desc;
    struct gpu_image_desc image = {
        .type = desc.image->desc.type,
        .format = desc.format == VK_FORMAT_R16_UNORM ? VK_FORMAT_D16_UNORM : VK_FORMAT_D32_SFLOAT,
        .extent = gpu_level_extent(desc.image->desc.extent, desc.first_level),
        .levels = desc.level_count,
        .layers = desc.layer_count,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
        .cube = desc.shape == SHAPE_CUBE || desc.shape == SHAPE_CUBE_ARRAY,
        .undefined = true,
    };
    bool is_plain = desc.shape <= SHAPE_2D_ARRAY || image.cube;
    if (!is_plain || (image.type != VK_IMAGE_TYPE_2D && !is_laid_out_as_depth(&desc)))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    desc = (struct gpu_view_desc){ .shape = desc.shape, .level_count = image.levels, .layer_count = image.layers };
    TRY(gpu_image_create(device, &image, nullptr, &desc.image));
    VkResult result = gpu_view_create(device, &desc, &view->stand_in);
    if (result < 0)
        gpu_destroy(device, desc.image);
    return result;
}

struct gpu_view *view_as_number(struct gpu_device *device, struct gpu_view *view, uint8_t number)
{
    bool exchanges = number == (NUMBER_UINT | NUMBER_ATOMIC) && view->desc.format == VK_FORMAT_R32_SFLOAT;
    bool compares = number == (NUMBER_FLOAT | NUMBER_COMPARED) && view->number == NUMBER_FLOAT && view->desc.image;
    if (!exchanges && !compares)
        return nullptr;
    if (view->stand_in)
        return view->stand_in;
    struct gpu_view_desc integers = view->desc;
    integers.format = VK_FORMAT_R32_UINT;
    VkResult result = exchanges ? gpu_view_create(device, &integers, &view->stand_in) : make_depth_copy(device, view);
    if (result != VK_ERROR_FORMAT_NOT_SUPPORTED)
        device_check(device, result, "making a view");
    return view->stand_in;
}

void view_refresh_copy(struct executor *ex, struct gpu_view *view)
{
    const struct gpu_view_desc *desc = &view->desc;
    struct gpu_image *copy = view->stand_in->desc.image;
    pass_settle(ex);
    for (uint32_t i = 0; i < desc->level_count * desc->layer_count; i++) {
        struct gpu_region to = { .level = i % desc->level_count, .layer = i / desc->level_count };
        struct gpu_region from = { .level = desc->first_level + to.level,
                                   .layer = desc->first_layer + to.layer,
                                   .extent = gpu_level_extent(copy->desc.extent, to.level) };
        if (is_laid_out_as_depth(desc)) {
            run_copy_image(ex,
                           &(struct cmd_copy_image){ .source = desc->image, .target = copy, .from = from, .to = to });
            continue;
        }
        struct gpu_view_desc source = *desc;
        source.first_level = from.level;
        source.first_layer = from.layer;
        blit_subresource(ex, source,
                         (struct gpu_view_desc){ .image = copy, .first_level = to.level, .first_layer = to.layer },
                         false);
    }
    pass_end(ex);
    /* This ends the epoch, so that the next write has another stamp. */
    ex->recorder.has_hazard = true;
    recorder_commit(&ex->recorder);
    view->copied_write = desc->image->hazard.written;
}

struct gpu_sampler *sampler_without_filters(struct executor *ex, struct gpu_sampler *sampler)
{
    struct gpu_sampler_desc desc = sampler->desc;
    desc.mag_filter = VK_FILTER_NEAREST;
    desc.min_filter = VK_FILTER_NEAREST;
    desc.mip_filter = VK_SAMPLER_MIPMAP_MODE_NEAREST;
    desc.anisotropy = 0;
    desc.reduction = 0;
    bool has_stand_in = sampler->stand_in || gpu_sampler_create(ex->device, &desc, &sampler->stand_in) >= 0;
    return has_stand_in ? sampler->stand_in : ex->nearest_sampler;
}

struct gpu_sampler *sampler_with_border_swizzle(struct executor *ex, struct gpu_sampler *sampler,
                                                VkComponentMapping swizzle)
{
    struct gpu_sampler_desc desc = sampler->desc;
    desc.border_swizzle = gpu_pack_swizzle(swizzle);
    struct gpu_sampler **variant = &sampler->next_swizzled;
    while (*variant && (*variant)->desc.border_swizzle != desc.border_swizzle)
        variant = &(*variant)->next_swizzled;
    return *variant || gpu_sampler_create(ex->device, &desc, variant) >= 0 ? *variant : sampler;
}

/* Scaling, converting and resolving. Vulkan's own commands do what they can, and a small draw does the rest. */
#include "vk/blit.h"

#include "vk/device.h"
#include "vk/pass.h"
#include "vk/program.h"
#include "vk/query.h"
#include "vk/transfer.h"

#include "blit_color.h"
#include "blit_depth.h"
#include "blit_gamma.h"
#include "blit_vertex.h"
#include "copy_samples_color.h"
#include "copy_samples_depth.h"
#include "resolve_color.h"

/* A view of one subresource for this submission only, or null. */
static struct gpu_view *brief_view(struct executor *ex, struct gpu_view_desc desc, enum gpu_view_use use)
{
    desc.use = use;
    desc.shape = use == GPU_VIEW_SAMPLED && desc.image->desc.samples > 1 ? SHAPE_2D_MS : SHAPE_2D;
    if (desc.image->desc.type == VK_IMAGE_TYPE_1D)
        desc.shape = SHAPE_1D;
    desc.level_count = 1;
    desc.layer_count = 1;
    struct gpu_view *view = nullptr;
    device_check(ex->device, gpu_view_create(ex->device, &desc, &view), "making a temporary view");
    executor_destroy_later(ex, view);
    return view;
}

static bool needs_resolve_shader(const struct gpu_adapter *adapter, const struct gpu_view_desc *from,
                                 const struct gpu_view_desc *to)
{
    struct gpu_format format = gpu_format_info(from->format);
    return adapter->resolve_ignores_view_format && format.aspects == VK_IMAGE_ASPECT_COLOR_BIT &&
           format.number == NUMBER_FLOAT && (view_changes_format(from) || view_changes_format(to));
}

static void resolve(struct executor *ex, struct gpu_view_desc from, struct gpu_view_desc to)
{
    if (needs_resolve_shader(ex->device->adapter, &from, &to)) {
        from.swizzle = to.swizzle = (VkComponentMapping){};
        blit_subresource(ex, from, to, false);
        return;
    }
    struct gpu_view *source = brief_view(ex, from, GPU_VIEW_TARGET);
    struct gpu_view *target = brief_view(ex, to, GPU_VIEW_TARGET);
    if (source && target)
        pass_resolve(ex, source, target);
}

/* Resolves into a new image that lasts for this submission, and describes it. No image if there is no memory. */
static struct gpu_view_desc resolve_aside(struct executor *ex, struct gpu_view_desc from)
{
    struct gpu_image_desc desc = from.image->desc;
    desc.layers = 1;
    desc.samples = 1;
    desc.usage |= VK_IMAGE_USAGE_SAMPLED_BIT;
    desc.undefined = true;
    struct gpu_view_desc aside = { .format = from.format, .swizzle = from.swizzle };
    if (device_check(ex->device, gpu_image_create(ex->device, &desc, nullptr, &aside.image), "resolving an image")) {
        executor_destroy_later(ex, aside.image);
        resolve(ex, from, aside);
    }
    return aside;
}

static bool is_attachable(const struct gpu_image *image)
{
    return image->desc.usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
}

void run_resolve(struct executor *ex, const struct cmd_resolve *cmd)
{
    if (ex->skips_transfers)
        return;
    struct gpu_view_desc from = { .image = cmd->source, .format = cmd->format, .first_layer = cmd->source_layer };
    struct gpu_view_desc to = {
        .image = cmd->target, .format = cmd->format, .first_level = cmd->target_level, .first_layer = cmd->target_layer
    };
    if (is_attachable(cmd->source) && is_attachable(cmd->target)) {
        resolve(ex, from, to);
        return;
    }
    /* Nothing can have drawn into a source that is no target: it still holds its zeros, as a new image does. */
    struct cmd_copy_image copy = { .target = cmd->target,
                                   .from.extent = cmd->source->desc.extent,
                                   .to = { .level = cmd->target_level, .layer = cmd->target_layer } };
    if (is_attachable(cmd->source)) {
        copy.source = resolve_aside(ex, from).image;
    } else {
        struct gpu_image_desc desc = cmd->source->desc;
        desc.samples = 1;
        device_check(ex->device, gpu_image_create(ex->device, &desc, nullptr, &copy.source), "resolving an image");
        executor_destroy_later(ex, copy.source);
    }
    if (copy.source)
        run_copy_image(ex, &copy);
}

static struct gpu_shader *pixel_shader(struct gpu_device *device, const struct cmd_blit *what, bool gamma)
{
    static const struct binding multisampled_source = { BINDING_IMAGE, 0, SHAPE_2D_MS, NUMBER_FLOAT };
    static const struct binding bindings[] = {
        { .type = BINDING_SAMPLER },
        { BINDING_IMAGE, 0, SHAPE_2D, NUMBER_FLOAT },
        { BINDING_IMAGE, 1, SHAPE_2D, NUMBER_FLOAT },
    };
    bool copies_samples = what->source->desc.shape == SHAPE_2D_MS && what->target->desc.image->desc.samples > 1;
    if (copies_samples && is_depth_view(what->target))
        return shader_built_in(device, STAGE_PIXEL, copy_samples_depth, sizeof(copy_samples_depth),
                               &multisampled_source, 1);
    if (copies_samples)
        return shader_built_in(device, STAGE_PIXEL, copy_samples_color, sizeof(copy_samples_color),
                               &multisampled_source, 1);
    if (what->source->desc.shape == SHAPE_2D_MS)
        return shader_built_in(device, STAGE_PIXEL, resolve_color, sizeof(resolve_color), &multisampled_source, 1);
    if (is_depth_view(what->target))
        return shader_built_in(device, STAGE_PIXEL, blit_depth, sizeof(blit_depth), bindings, 2);
    if (gamma)
        return shader_built_in(device, STAGE_PIXEL, blit_gamma, sizeof(blit_gamma), bindings, 3);
    return shader_built_in(device, STAGE_PIXEL, blit_color, sizeof(blit_color), bindings, 2);
}

static struct gpu_viewport area_viewport(VkRect2D area)
{
    whole_quad box = { area.offset.x, area.offset.y, (int32_t)area.extent.width, (int32_t)area.extent.height };
    return (struct gpu_viewport){ quad_from_whole(box), box + QUAD_FIRST_HALVES((whole_quad){}, box), 0, 1 };
}

/* From 0..1 across the target area to texture coordinates. */
static struct viewport_fit source_coordinates(const struct cmd_blit *what)
{
    quad from = area_viewport(what->source_area).box;
    float width = (float)view_size(what->source).width;
    float height = (float)view_size(what->source).height;
    return (struct viewport_fit){ { from[2] / width, from[3] / height }, { from[0] / width, from[1] / height } };
}

static void blit_by_drawing(struct executor *ex, const struct cmd_blit *what, struct gpu_view *gamma,
                            const struct gpu_blend *blend)
{
    struct stage_bindings *bindings = &ex->state.stages[STAGE_PIXEL];
    struct draw_state saved = ex->state.draw;
    struct gpu_view *saved_textures[] = { bindings->textures[0], bindings->textures[1] };
    struct gpu_sampler *saved_sampler = bindings->samplers[0];

    bool depth = is_depth_view(what->target);
    ex->state.draw = (struct draw_state){
        .shaders[STAGE_VERTEX] =
            shader_built_in(ex->device, STAGE_VERTEX, blit_vertex, sizeof(blit_vertex), nullptr, 0),
        .shaders[STAGE_PIXEL] = pixel_shader(ex->device, what, gamma != nullptr),
        .blend = blend,
        .sample_mask = ~0u,
        .topology.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        .depth_stencil = { .depth_test = depth, .depth_write = depth, .depth_compare = VK_COMPARE_OP_ALWAYS },
        .targets = sole_target(what->target),
        .viewport_count = 1,
        .viewports[0] = { area_viewport(what->target_area), 1 },
    };
    bindings->textures[0] = what->source;
    bindings->textures[1] = gamma;
    bindings->samplers[0] = what->linear ? ex->linear_sampler : ex->nearest_sampler;

    /* The game's queries must not count this draw. */
    queries_pause(ex);
    struct viewport_fit source = source_coordinates(what);
    ex->blit_source = &source;
    ex->dirty = DIRTY_ALL;
    union {
        struct cmd_draw draw;
        char room[sizeof(struct cmd_draw) + sizeof(struct draw_range)];
    } triangle = { .draw = { .range_count = 1, .instances = 1 } };
    triangle.draw.ranges[0] = (struct draw_range){ .count = 3 };
    run_draw(ex, &triangle.draw);
    ex->blit_source = nullptr;
    ex->dirty = DIRTY_ALL;

    ex->state.draw = saved;
    bindings->textures[0] = saved_textures[0];
    bindings->textures[1] = saved_textures[1];
    bindings->samplers[0] = saved_sampler;
}

/* Whether the source's channels, read with no swizzle, are what the target should get. */
static bool needs_no_swizzle(const struct gpu_view_desc *from, const struct gpu_view_desc *to)
{
    const VkComponentSwizzle channels[] = { from->swizzle.r, from->swizzle.g, from->swizzle.b, from->swizzle.a };
    for (uint32_t i = 0; i < (to->swizzle.a == VK_COMPONENT_SWIZZLE_ONE ? 3 : 4); i++) {
        if (channels[i] != VK_COMPONENT_SWIZZLE_IDENTITY && channels[i] != VK_COMPONENT_SWIZZLE_R + i)
            return false;
    }
    return true;
}

static bool has_features(const struct executor *ex, VkFormat format, VkFormatFeatureFlags wanted)
{
    return (gpu_format_features(ex->device->adapter, format).optimalTilingFeatures & wanted) == wanted;
}

/* vkCmdBlitImage sees images, not views. */
static bool vulkan_can_blit(const struct executor *ex, const struct gpu_view_desc *from, const struct gpu_view_desc *to)
{
    return !view_changes_format(from) && !view_changes_format(to) && to->image->desc.samples == 1 &&
           has_features(ex, from->format, VK_FORMAT_FEATURE_BLIT_SRC_BIT) &&
           has_features(ex, to->format, VK_FORMAT_FEATURE_BLIT_DST_BIT);
}

static void blit_image(struct executor *ex, struct gpu_image *source, struct gpu_image *target,
                       const VkImageBlit *where, bool linear)
{
    const VkImageSubresourceLayers *from = &where->srcSubresource;
    const VkImageSubresourceLayers *to = &where->dstSubresource;
    transfer_between(
        ex, source,
        (VkImageSubresourceRange){ source->format.aspects, from->mipLevel, 1, from->baseArrayLayer, from->layerCount },
        target,
        (VkImageSubresourceRange){ target->format.aspects, to->mipLevel, 1, to->baseArrayLayer, to->layerCount });
    ex->vk->vkCmdBlitImage(ex->commands, source->handle, access_copy_read.layout, target->handle,
                           access_copy_write.layout, 1, where, linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
}

static bool can_filter(const struct gpu_view *view)
{
    return !is_depth_view(view) && !(view->lacks_filters & GPU_FILTER_LINEAR);
}

static struct gpu_region area_region(const struct gpu_view *view, VkRect2D area)
{
    return (struct gpu_region){ .level = view->desc.first_level,
                                .layer = view->desc.first_layer,
                                .offset = { area.offset.x, area.offset.y, 0 },
                                .extent = { area.extent.width, area.extent.height, 1 } };
}

static void set_corners(VkOffset3D corners[2], struct gpu_region region)
{
    corners[0] = region.offset;
    corners[1] = (VkOffset3D){ region.offset.x + (int32_t)region.extent.width,
                               region.offset.y + (int32_t)region.extent.height, (int32_t)region.extent.depth };
}

static bool is_whole(const struct gpu_view *view, VkRect2D area)
{
    return same_words(&area, &(VkRect2D){ .extent = view_size(view) }, sizeof(area));
}

void blit(struct executor *ex, struct cmd_blit what, struct gpu_view *gamma)
{
    const struct gpu_view_desc *to = &what.target->desc;
    bool same_size = same_words(&what.source_area.extent, &what.target_area.extent, sizeof(VkExtent2D));
    bool plain = !gamma && !to->image->takes_no_copies &&
                 (is_depth_view(what.target) || needs_no_swizzle(&what.source->desc, to));
    bool same_bits = plain && same_size && what.source->desc.format == to->format;
    uint32_t samples = what.source->desc.image->desc.samples;
    if (!what.target_area.extent.width || !what.target_area.extent.height)
        return;

    if (samples > 1 && !(same_bits && to->image->desc.samples == samples)) {
        if (same_bits && to->image->desc.samples == 1 && is_whole(what.source, what.source_area) &&
            is_whole(what.target, what.target_area)) {
            resolve(ex, what.source->desc, *to);
            return;
        }
        struct gpu_view_desc aside = resolve_aside(ex, what.source->desc);
        what.source = aside.image ? brief_view(ex, aside, GPU_VIEW_SAMPLED) : nullptr;
        if (!what.source)
            return;
    }

    const struct gpu_view_desc *from = &what.source->desc;
    struct gpu_region source = area_region(what.source, what.source_area);
    struct gpu_region target = area_region(what.target, what.target_area);
    what.linear = what.linear && !same_size && can_filter(what.source);
    if (same_bits && from->image->desc.samples == to->image->desc.samples) {
        run_copy_image(
            ex, &(struct cmd_copy_image){ .source = from->image, .target = to->image, .from = source, .to = target });
    } else if (plain && !is_depth_view(what.target) && vulkan_can_blit(ex, from, to) &&
               !(from->image == to->image && ranges_overlap(view_range(what.source), view_range(what.target)))) {
        VkImageBlit where = { .srcSubresource = { VK_IMAGE_ASPECT_COLOR_BIT, source.level, source.layer, 1 },
                              .dstSubresource = { VK_IMAGE_ASPECT_COLOR_BIT, target.level, target.layer, 1 } };
        set_corners(where.srcOffsets, source);
        set_corners(where.dstOffsets, target);
        blit_image(ex, from->image, to->image, &where, what.linear);
    } else {
        blit_by_drawing(ex, &what, gamma, nullptr);
    }
}

void blit_over(struct executor *ex, struct cmd_blit what)
{
    const struct gpu_blend blend = { .targets[0] = { .enable = true,
                                                     .write_mask = 15,
                                                     .source = VK_BLEND_FACTOR_SRC_ALPHA,
                                                     .destination = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                     .destination_alpha = VK_BLEND_FACTOR_ONE } };
    blit_by_drawing(ex, &what, nullptr, gpu_intern_blend(ex->device, &blend));
}

void run_blit(struct executor *ex, const struct cmd_blit *cmd)
{
    blit(ex, *cmd, nullptr);
}

void blit_subresource(struct executor *ex, struct gpu_view_desc from, struct gpu_view_desc to, bool linear)
{
    struct cmd_blit what = { .linear = linear, .source = brief_view(ex, from, GPU_VIEW_SAMPLED) };
    what.target = brief_view(ex, to, GPU_VIEW_TARGET);
    if (!what.source || !what.target)
        return;
    what.source_area.extent = view_size(what.source);
    what.target_area.extent = view_size(what.target);
    blit_by_drawing(ex, &what, nullptr, nullptr);
}

static void draw_level(struct executor *ex, const struct gpu_view_desc *desc, uint32_t level, bool linear)
{
    for (uint32_t layer = desc->first_layer; layer < desc->first_layer + desc->layer_count; layer++) {
        struct gpu_view_desc to = {
            .image = desc->image, .format = desc->format, .first_level = level, .first_layer = layer
        };
        struct gpu_view_desc from = to;
        from.first_level--;
        blit_subresource(ex, from, to, linear);
    }
}

void run_generate_mips(struct executor *ex, const struct cmd_generate_mips *cmd)
{
    if (ex->skips_transfers)
        return;
    const struct gpu_view_desc *desc = &cmd->view->desc;
    struct gpu_image *image = desc->image;
    bool linear = cmd->linear && can_filter(cmd->view);
    bool by_vulkan = vulkan_can_blit(ex, desc, desc);
    if (!by_vulkan && (image->desc.type != VK_IMAGE_TYPE_2D || !is_attachable(image))) {
        WARN_ONCE("cannot make mipmaps of this image in format %d", desc->format);
        return;
    }
    VkImageSubresourceRange range = view_range(cmd->view);
    for (uint32_t level = desc->first_level + 1; level < desc->first_level + desc->level_count; level++) {
        if (!by_vulkan) {
            draw_level(ex, desc, level, linear);
            continue;
        }
        VkImageBlit where = { .srcSubresource = { range.aspectMask, level - 1, range.baseArrayLayer, range.layerCount },
                              .dstSubresource = { range.aspectMask, level, range.baseArrayLayer, range.layerCount } };
        set_corners(where.srcOffsets, (struct gpu_region){ .extent = gpu_level_extent(image->desc.extent, level - 1) });
        set_corners(where.dstOffsets, (struct gpu_region){ .extent = gpu_level_extent(image->desc.extent, level) });
        blit_image(ex, image, image, &where, linear);
    }
}

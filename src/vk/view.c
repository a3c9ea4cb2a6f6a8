#include "vk/device.h"
#include "vk/lacks.h"
#include "vk/transfer.h"

static void view_release(struct gpu_device *device, struct gpu_object *object)
{
    struct gpu_view *view = (struct gpu_view *)object;
    if (view->twin)
        view_release(device, &view->twin->object);
    if (view->stand_in) {
        struct gpu_image *image = view->stand_in->desc.image;
        view_release(device, &view->stand_in->object);
        if (image != view->desc.image)
            image->object.release(device, &image->object);
    }
    device->vk.vkDestroyImageView(device->handle, view->handle, nullptr);
    if (view->desc.buffer && view->desc.image)
        view->desc.image->object.release(device, &view->desc.image->object);
    free(view);
}

static VkResult make_handle(struct gpu_device *device, struct gpu_view *view)
{
    static const VkImageViewType types[] = {
        [SHAPE_1D] = VK_IMAGE_VIEW_TYPE_1D,
        [SHAPE_1D_ARRAY] = VK_IMAGE_VIEW_TYPE_1D_ARRAY,
        [SHAPE_2D] = VK_IMAGE_VIEW_TYPE_2D,
        [SHAPE_2D_ARRAY] = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        [SHAPE_2D_MS] = VK_IMAGE_VIEW_TYPE_2D,
        [SHAPE_2D_MS_ARRAY] = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        [SHAPE_3D] = VK_IMAGE_VIEW_TYPE_3D,
        [SHAPE_CUBE] = VK_IMAGE_VIEW_TYPE_CUBE,
        [SHAPE_CUBE_ARRAY] = VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
    };
    struct gpu_view_desc *desc = &view->desc;
    const struct gpu_image *image = desc->image;
    bool is_color = image->format.aspects == VK_IMAGE_ASPECT_COLOR_BIT;
    if (!is_color)
        desc->format = image->desc.format;
    if (desc->use == GPU_VIEW_TARGET)
        desc->aspects = image->format.aspects;
    else if (!desc->aspects)
        desc->aspects = first_aspect(image->format.aspects);
    if (desc->aspects == VK_IMAGE_ASPECT_STENCIL_BIT)
        view->number = NUMBER_UINT;

    VkImageViewUsageCreateInfo usage = { VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, nullptr,
                                         VK_IMAGE_USAGE_SAMPLED_BIT };
    if (desc->use == GPU_VIEW_TARGET)
        usage.usage = is_color ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    else if (desc->use == GPU_VIEW_STORAGE)
        usage.usage = VK_IMAGE_USAGE_STORAGE_BIT;
    if (image->desc.usage & VK_IMAGE_USAGE_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT)
        usage.usage |= VK_IMAGE_USAGE_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT | VK_IMAGE_USAGE_SAMPLED_BIT;
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .pNext = &usage,
        .image = image->handle,
        .viewType = types[desc->shape],
        .format = desc->format,
        .subresourceRange = { desc->aspects, desc->first_level, desc->level_count, desc->first_layer,
                              desc->layer_count },
    };
    if (desc->use == GPU_VIEW_SAMPLED)
        info.components = desc->swizzle;
    return CREATE(device, vkCreateImageView, &info, &view->handle);
}

static void find_sampling_abilities(const struct gpu_device *device, struct gpu_view *view)
{
    VkFormatProperties3 wide = { .sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3 };
    VkFormatProperties2 properties = { .sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, .pNext = &wide };
    vkGetPhysicalDeviceFormatProperties2(device->adapter->handle, view->desc.format, &properties);
    VkFormatFeatureFlags2 features = view->number == NUMBER_FLOAT ? wide.optimalTilingFeatures : 0;
    if (features & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT)
        view->allowed_uses |= NUMBER_COMPARED;
    if (view->desc.aspects == VK_IMAGE_ASPECT_DEPTH_BIT)
        view->allowed_uses |= NUMBER_COMPARED | NUMBER_IF_DEPTH;
    if (!(features & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        view->lacks_filters |= GPU_FILTER_LINEAR;
    if (!(features & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_MINMAX_BIT))
        view->lacks_filters |= GPU_FILTER_MIN_MAX;
    if (device->adapter->has[GPU_BORDER_COLOR_SWIZZLE] && gpu_pack_swizzle(view->desc.swizzle))
        view->lacks_filters |= GPU_FILTER_BORDER_COLOR;
}

static VkResult add_target_image(struct gpu_device *device, struct gpu_view_desc *desc)
{
    uint32_t texel_bytes = gpu_format_info(desc->format).bytes;
    struct gpu_image_desc image = { .type = VK_IMAGE_TYPE_2D,
                                    .format = desc->format,
                                    .extent = { desc->size / texel_bytes, 1, 1 },
                                    .levels = 1,
                                    .layers = 1,
                                    .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                    .undefined = true };
    desc->shape = SHAPE_2D;
    desc->level_count = 1;
    desc->layer_count = 1;
    /* Copies start at a multiple of the texel's size, and a buffer only at a power of two. */
    return texel_bytes % 3 ? gpu_image_create(device, &image, nullptr, &desc->image) : VK_ERROR_FORMAT_NOT_SUPPORTED;
}

/* A buffer view has no handle of its own, because its buffer moves: the descriptor cache makes them. */
VkResult gpu_view_create(struct gpu_device *device, const struct gpu_view_desc *desc, struct gpu_view **created)
{
    const char *lack = gpu_lacks_for_view(device->adapter, desc);
    if (lack)
        return REJECT(VK_ERROR_FORMAT_NOT_SUPPORTED, "the view needs %s", lack);
    struct gpu_view *view = device_new_object(device, sizeof(*view), view_release);
    view->desc = *desc;
    view->number = gpu_format_info(desc->format).number;
    VkResult result = desc->buffer && desc->use == GPU_VIEW_TARGET ? add_target_image(device, &view->desc) : VK_SUCCESS;
    if (result >= 0 && view->desc.image)
        result = make_handle(device, view);
    if (desc->image && desc->use == GPU_VIEW_SAMPLED)
        find_sampling_abilities(device, view);
    if (desc->format == VK_FORMAT_R32_UINT || desc->format == VK_FORMAT_R32_SINT)
        view->allowed_uses |= NUMBER_ATOMIC;
    if (result < 0)
        gpu_destroy(device, view);
    else
        *created = view;
    return result;
}

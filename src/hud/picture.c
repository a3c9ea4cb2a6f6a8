#include "hud/picture.h"

struct gpu_view *picture_create(struct gpu_device *device, VkFormat format, VkExtent2D size, enum gpu_view_use use)
{
    VkImageUsageFlags usage = use == GPU_VIEW_TARGET ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
    struct gpu_image_desc image = { .type = VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = { size.width, size.height, 1 },
                                    .levels = 1,
                                    .layers = 1,
                                    .samples = 1,
                                    .usage = usage };
    struct gpu_view_desc desc = { .use = use, .shape = SHAPE_2D, .format = format, .level_count = 1, .layer_count = 1 };
    struct gpu_view *view;
    if (gpu_image_create(device, &image, nullptr, &desc.image) >= 0 && gpu_view_create(device, &desc, &view) >= 0)
        return view;
    gpu_destroy(device, desc.image);
    return nullptr;
}

void picture_destroy(struct gpu_device *device, struct gpu_view *picture)
{
    if (!picture)
        return;
    struct gpu_image *image = picture->desc.image;
    gpu_destroy(device, picture);
    gpu_destroy(device, image);
}

#include "util/reserve.h"
#include "vk/device.h"
#include "vk/transfer.h"

static void image_release(struct gpu_device *device, struct gpu_object *object)
{
    struct gpu_image *image = (struct gpu_image *)object;
    device->vk.vkDestroyImage(device->handle, image->handle, nullptr);
    memory_free(device, image->allocation);
    free(image);
}

static VkImageLayout resting_layout(VkImageUsageFlags usage)
{
    if (usage & VK_IMAGE_USAGE_STORAGE_BIT)
        return VK_IMAGE_LAYOUT_GENERAL;
    if (usage & VK_IMAGE_USAGE_SAMPLED_BIT)
        return VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    return usage ? VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
}

/* The usage can cost compression, so an image gets it only if draws may sample it while it is an attachment. */
static bool needs_feedback_loop_usage(const struct gpu_image_desc *desc)
{
    VkImageUsageFlags attachment = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                   (desc->allows_feedback_loop ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : 0);
    return desc->usage & attachment && desc->usage & VK_IMAGE_USAGE_SAMPLED_BIT &&
           !(desc->usage & VK_IMAGE_USAGE_STORAGE_BIT) && desc->type != VK_IMAGE_TYPE_3D;
}

static VkImageUsageFlags choose_usage(const struct gpu_adapter *adapter, const struct gpu_image_desc *desc)
{
    VkImageUsageFlags usage = desc->usage & ~(VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    if (adapter->has[GPU_FEEDBACK_LOOP_LAYOUT] && needs_feedback_loop_usage(desc))
        usage |= VK_IMAGE_USAGE_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT;
    if (adapter->resolve_ignores_view_format && desc->samples > 1 && usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)
        usage |= VK_IMAGE_USAGE_SAMPLED_BIT; /* for the resolve shader */
    return usage;
}

static bool is_supported(const struct gpu_device *device, const VkImageCreateInfo *info)
{
    const VkPhysicalDeviceLimits *limits = &device->adapter->properties.limits;
    if (info->usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) &&
        (info->extent.width > limits->maxFramebufferWidth || info->extent.height > limits->maxFramebufferHeight))
        return false;
    VkImageFormatProperties most;
    return vkGetPhysicalDeviceImageFormatProperties(device->adapter->handle, info->format, info->imageType,
                                                    info->tiling, info->usage, info->flags, &most) >= 0 &&
           info->extent.width <= most.maxExtent.width && info->extent.height <= most.maxExtent.height &&
           info->extent.depth <= most.maxExtent.depth && info->mipLevels <= most.maxMipLevels &&
           info->arrayLayers <= most.maxArrayLayers && (info->samples & most.sampleCounts);
}

static VkResult make_handle(struct gpu_device *device, struct gpu_image *image)
{
    const struct gpu_image_desc *desc = &image->desc;
    VkFormat formats[] = { desc->format, desc->other_format };
    VkImageFormatListCreateInfo list = { VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, nullptr, 2, formats };
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = desc->type,
        .format = desc->format,
        .extent = desc->extent,
        .mipLevels = desc->levels,
        .arrayLayers = desc->layers,
        .samples = desc->samples,
        .usage = desc->usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    bool has_twin = desc->other_format && desc->other_format != desc->format;
    if ((desc->any_view_format || has_twin) && image->format.aspects == VK_IMAGE_ASPECT_COLOR_BIT) {
        info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
        info.pNext = desc->any_view_format ? nullptr : &list;
        /* A usage may suit only the format of a view, as storage suits no sRGB one. */
        if (!is_supported(device, &info))
            info.flags |= VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    }
    if (desc->cube)
        info.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (desc->type == VK_IMAGE_TYPE_3D && (desc->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT))
        info.flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    if (!image->format.bytes || !is_supported(device, &info))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;

    TRY(CREATE(device, vkCreateImage, &info, &image->handle));
    image->allocation = memory_for_image(device, image->handle);
    if (!image->allocation)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return device->vk.vkBindImageMemory(device->handle, image->handle, image->allocation->block->memory,
                                        image->allocation->offset);
}

static uint32_t copy_count(const struct gpu_image *image)
{
    return image->desc.layers * image->desc.levels * __builtin_popcount(image->format.aspects);
}

/* Lays the subresources out one after another, or with `overlaid` all at the start. Returns the bytes needed. */
static uint64_t plan_copies(const struct gpu_image *image, bool overlaid, VkBufferImageCopy *copies)
{
    const struct gpu_image_desc *desc = &image->desc;
    uint64_t end = 0;
    for (uint32_t i = 0; i < copy_count(image); i++) {
        struct gpu_region region = { .level = i % desc->levels, .layer = i / desc->levels % desc->layers };
        region.aspects = i < desc->layers * desc->levels ? 0 : VK_IMAGE_ASPECT_STENCIL_BIT;
        region.extent = gpu_level_extent(desc->extent, region.level);
        uint64_t row_pitch = gpu_packed_pixels(desc->format, region.aspects, region.extent).row_pitch;
        uint64_t start = overlaid ? 0 : copy_offset(end);
        copies[i] = packed_copy(image, &region, start);
        end = MAX(end, start + row_pitch * divide_up(region.extent.height, image->format.block) * region.extent.depth);
    }
    return end;
}

struct contents {
    const struct gpu_image *image;
    const struct gpu_pixels *pixels; /* null for zeros */
    const VkBufferImageCopy *copies;
    uint64_t size;
};

static void pack_contents(const void *context, char *staging)
{
    const struct contents *contents = context;
    const struct gpu_image *image = contents->image;
    if (!contents->pixels)
        memset(staging, 0, contents->size);
    for (uint32_t i = 0; contents->pixels && i < copy_count(image); i++) {
        const VkBufferImageCopy *copy = &contents->copies[i];
        VkExtent3D extent = copy->imageExtent;
        struct gpu_pixels packed = gpu_packed_pixels(image->desc.format, copy->imageSubresource.aspectMask, extent);
        packed.data = staging + copy->bufferOffset;
        gpu_copy_pixels(packed, contents->pixels[i], packed.row_pitch, divide_up(extent.height, image->format.block),
                        extent.depth);
    }
}

static VkResult fill(struct gpu_device *device, struct gpu_image *image, const struct gpu_pixels *initial, bool is_new)
{
    struct upload upload = { .image = image, .range = image_range(image), .is_new = is_new };
    /* Vulkan cannot clear a compressed image, so it gets a copy of zeros. */
    if (!initial && (image->format.block == 1 || image->desc.undefined)) {
        upload.is_undefined = image->desc.undefined;
        uploader_add(device, upload, nullptr);
        return VK_SUCCESS;
    }
    upload.copy_count = copy_count(image);
    /* The uploader keeps them too, in an array that doubles. */
    bool has_room = memory_would_last(3 * sizeof(VkBufferImageCopy) * upload.copy_count);
    VkBufferImageCopy *copies = has_room ? calloc(upload.copy_count, sizeof(*copies)) : nullptr;
    if (!copies)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    struct contents contents = { image, initial, copies, plan_copies(image, !initial, copies) };
    bool is_staged = uploader_stage(device, upload, copies, contents.size, pack_contents, &contents);
    free(copies);
    return is_staged ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

VkResult gpu_image_create(struct gpu_device *device, const struct gpu_image_desc *desc,
                          const struct gpu_pixels *initial, struct gpu_image **created)
{
    struct gpu_image *image = device_new_object(device, sizeof(*image), image_release);
    image->desc = *desc;
    image->desc.samples = MAX(desc->samples, 1);
    image->desc.usage = choose_usage(device->adapter, desc);
    image->format = gpu_format_info(desc->format);
    image->resting_layout = resting_layout(image->desc.usage);
    VkResult result = make_handle(device, image);
    if (result >= 0)
        result = fill(device, image, initial, true);
    if (result < 0)
        image_release(device, &image->object);
    else
        *created = image;
    return result;
}

VkResult gpu_image_replace(struct gpu_device *device, struct gpu_image *image, const struct gpu_pixels *contents)
{
    return fill(device, image, contents, false);
}

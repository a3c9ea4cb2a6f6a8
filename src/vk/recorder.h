/* A command buffer and its barriers. Every barrier in the core comes from here.
 *
 * Before a command, name what it touches with recorder_use and recorder_use_image, then call recorder_commit, which
 * issues at most one batch of barriers.
 *
 * Each image has a resting layout, the one in which shaders read it. A copy or a render pass displaces part of it
 * from there, and it goes back only when a draw or dispatch may need it. Those transitions order every access to an
 * image, so a draw has no checks to make on its textures.
 *
 * Buffers and storage images have no layout to change. They carry the epoch of their last use and last write, and a
 * memory barrier ends the epoch: a hazard is a stamp equal to the current one.
 */
#pragma once

#include "vk/gpu.h"

struct access {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 mask;
    VkImageLayout layout;
};

extern const struct access access_copy_read, access_copy_write;

struct displaced {
    const struct gpu_image *image;
    VkImageSubresourceRange range;
    struct access now, resting;
    bool is_needed; /* by the command about to be committed */
};

struct recorder {
    struct gpu_device *device;
    VkCommandBuffer commands;
    uint64_t epoch;
    VkPipelineStageFlags2 stages; /* that have touched stamped resources in this epoch */
    VkAccessFlags2 writes;        /* and how they wrote them */
    bool has_hazard;
    ARRAY(struct use {
        struct gpu_hazard *hazard;
        struct access access;
    })
    uses;
    ARRAY(struct displaced) displaced;
    ARRAY(VkImageMemoryBarrier2) transitions;
};

VkResult recorder_begin(struct recorder *recorder, struct gpu_device *device, VkCommandBuffer commands);

/* Leaves every image at rest and every write visible, to the host too. So does the end. */
void recorder_settle(struct recorder *recorder);
VkResult recorder_end(struct recorder *recorder);
void recorder_free(struct recorder *recorder);

void recorder_use(struct recorder *recorder, struct gpu_hazard *hazard, const struct access *access);
void recorder_use_image(struct recorder *recorder, struct gpu_image *image, VkImageSubresourceRange range,
                        const struct access *access);

/* For a copy into an image that is at rest, or whose contents do not matter: a new one, or one just acquired. */
void recorder_borrow_image(struct recorder *recorder, const struct gpu_image *image, VkImageSubresourceRange range,
                           const struct access *resting, bool is_new);
struct access resting_access(const struct gpu_image *image);

/* For a copy from or into a buffer that nothing will touch before the recorder settles. */
void recorder_note_copy(struct recorder *recorder);

/* Sends every image that the coming command does not name back to rest. */
void recorder_rest_images(struct recorder *recorder);
void recorder_commit(struct recorder *recorder);

/* Permanently changes an image's default layout to one in which it can be an attachment and be sampled at once. */
void recorder_allow_feedback_loop(struct recorder *recorder, struct gpu_image *image);

static inline bool image_has_feedback_layout(const struct gpu_image *image)
{
    return image->resting_layout == VK_IMAGE_LAYOUT_GENERAL ||
           image->resting_layout == VK_IMAGE_LAYOUT_ATTACHMENT_FEEDBACK_LOOP_OPTIMAL_EXT;
}

static inline VkImageSubresourceRange image_range(const struct gpu_image *image)
{
    return (VkImageSubresourceRange){ image->format.aspects, 0, image->desc.levels, 0, image->desc.layers };
}

static inline VkImageSubresourceRange region_range(const struct gpu_image *image, const struct gpu_region *region)
{
    return (VkImageSubresourceRange){ image->format.aspects, region->level, 1, region->layer, 1 };
}

static inline VkImageSubresourceRange view_range(const struct gpu_view *view)
{
    const struct gpu_view_desc *desc = &view->desc;
    bool is_volume = desc->image->desc.type == VK_IMAGE_TYPE_3D; /* its slices are all one subresource */
    return (VkImageSubresourceRange){ desc->image->format.aspects, desc->first_level, desc->level_count,
                                      is_volume ? 0 : desc->first_layer, is_volume ? 1 : desc->layer_count };
}

static inline bool ranges_overlap(VkImageSubresourceRange a, VkImageSubresourceRange b)
{
    return a.baseMipLevel < b.baseMipLevel + b.levelCount && b.baseMipLevel < a.baseMipLevel + a.levelCount &&
           a.baseArrayLayer < b.baseArrayLayer + b.layerCount && b.baseArrayLayer < a.baseArrayLayer + a.layerCount;
}

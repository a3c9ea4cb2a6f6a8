#include "vk/recorder.h"

#include "vk/device.h"

enum { MOST_DISPLACED = 32 }; /* keeps the search short on a loading screen */

static const VkAccessFlags2 write_bits = VK_ACCESS_2_TRANSFER_WRITE_BIT | VK_ACCESS_2_SHADER_WRITE_BIT |
                                         VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT |
                                         VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;

const struct access access_copy_read = { VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                                         VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL };
const struct access access_copy_write = { VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                          VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL };

struct access resting_access(const struct gpu_image *image)
{
    VkImageUsageFlags usage = image->desc.usage;
    /* Nothing touches the others at rest: the stage only chains one transition to the next. */
    struct access access = { VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, 0, image->resting_layout };
    if (usage & (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT)) {
        access.stages = VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT |
                        VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
        access.mask = VK_ACCESS_2_SHADER_READ_BIT;
    }
    if (usage & VK_IMAGE_USAGE_STORAGE_BIT)
        access.mask |= VK_ACCESS_2_SHADER_WRITE_BIT;
    return access;
}

static void transition(struct recorder *recorder, const struct displaced *part, const struct access *to)
{
    VkImageMemoryBarrier2 barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = part->now.stages,
        .srcAccessMask = part->now.mask & write_bits,
        .dstStageMask = to->stages,
        .dstAccessMask = to->mask,
        .oldLayout = part->now.layout,
        .newLayout = to->layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = part->image->handle,
        .subresourceRange = part->range,
    };
    ARRAY_PUSH(recorder->transitions, barrier);
}

static void issue(struct recorder *recorder, VkPipelineStageFlags2 also_waiting)
{
    VkMemoryBarrier2 memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
        .srcStageMask = recorder->stages,
        .srcAccessMask = recorder->writes,
        .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | also_waiting,
        .dstAccessMask = recorder->writes ? VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT : 0,
    };
    VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount = recorder->has_hazard && recorder->stages,
        .pMemoryBarriers = &memory,
        .imageMemoryBarrierCount = recorder->transitions.count,
        .pImageMemoryBarriers = recorder->transitions.items,
    };
    if (dependency.memoryBarrierCount || dependency.imageMemoryBarrierCount)
        recorder->device->vk.vkCmdPipelineBarrier2(recorder->commands, &dependency);
    recorder->transitions.count = 0;
    if (recorder->has_hazard) {
        recorder->epoch = device_new_id(recorder->device);
        recorder->stages = 0;
        recorder->writes = 0;
        recorder->has_hazard = false;
    }
}

static void rest(struct recorder *recorder, size_t index)
{
    struct displaced *part = &recorder->displaced.items[index];
    transition(recorder, part, &part->resting);
    *part = recorder->displaced.items[--recorder->displaced.count];
}

static void displace(struct recorder *recorder, struct displaced part, const struct access *access)
{
    transition(recorder, &part, access);
    part.now = *access;
    part.is_needed = true;
    ARRAY_PUSH(recorder->displaced, part);
}

static bool contains(VkImageSubresourceRange outer, VkImageSubresourceRange inner)
{
    return inner.baseMipLevel >= outer.baseMipLevel && inner.baseArrayLayer >= outer.baseArrayLayer &&
           inner.baseMipLevel + inner.levelCount <= outer.baseMipLevel + outer.levelCount &&
           inner.baseArrayLayer + inner.layerCount <= outer.baseArrayLayer + outer.layerCount;
}

void recorder_use_image(struct recorder *recorder, struct gpu_image *image, VkImageSubresourceRange range,
                        const struct access *access)
{
    if (access->mask & write_bits)
        image->hazard.written = recorder->epoch;
    bool rested_some = false;
    for (size_t i = recorder->displaced.count; i--;) {
        struct displaced *part = &recorder->displaced.items[i];
        if (part->image != image || !ranges_overlap(part->range, range))
            continue;
        if (!contains(part->range, range) || !contains(range, part->range)) {
            rest(recorder, i);
            rested_some = true;
            continue;
        }
        bool only_reads = part->now.layout == access->layout && !((part->now.mask | access->mask) & write_bits);
        if (!only_reads && !part->is_needed)
            transition(recorder, part, access);
        part->now = *access;
        part->is_needed = true;
        return;
    }
    /* Transitions in one batch have no order. */
    if (rested_some)
        issue(recorder, 0);
    struct access resting = resting_access(image);
    displace(recorder, (struct displaced){ image, range, resting, resting, false }, access);
}

void recorder_borrow_image(struct recorder *recorder, const struct gpu_image *image, VkImageSubresourceRange range,
                           const struct access *resting, bool is_new)
{
    /* The stages chain the transition to the wait for an acquired image. */
    struct access unknown = { access_copy_write.stages, 0, VK_IMAGE_LAYOUT_UNDEFINED };
    const struct access drawing = { VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                                    VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL };
    displace(recorder, (struct displaced){ image, range, is_new ? unknown : *resting, *resting, false },
             image->takes_no_copies ? &drawing : &access_copy_write);
}

void recorder_note_copy(struct recorder *recorder)
{
    recorder->stages |= access_copy_write.stages;
    recorder->writes |= access_copy_write.mask;
}

void recorder_rest_images(struct recorder *recorder)
{
    for (size_t i = recorder->displaced.count; i--;) {
        if (!recorder->displaced.items[i].is_needed)
            rest(recorder, i);
    }
}

void recorder_allow_feedback_loop(struct recorder *recorder, struct gpu_image *image)
{
    recorder_rest_images(recorder);
    issue(recorder, 0);
    struct displaced whole = { .image = image, .range = image_range(image), .now = resting_access(image) };
    /* RADV keeps an image compressed in the general layout, which corrupts what a feedback loop reads. */
    image->resting_layout = image->desc.usage & VK_IMAGE_USAGE_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT
                                ? VK_IMAGE_LAYOUT_ATTACHMENT_FEEDBACK_LOOP_OPTIMAL_EXT
                                : VK_IMAGE_LAYOUT_GENERAL;
    whole.resting = resting_access(image);
    transition(recorder, &whole, &whole.resting);
    issue(recorder, 0);
}

void recorder_use(struct recorder *recorder, struct gpu_hazard *hazard, const struct access *access)
{
    if (hazard->written == recorder->epoch || ((access->mask & write_bits) && hazard->used == recorder->epoch))
        recorder->has_hazard = true;
    ARRAY_PUSH(recorder->uses, (struct use){ hazard, *access });
}

void recorder_commit(struct recorder *recorder)
{
    if (recorder->displaced.count > MOST_DISPLACED)
        recorder_rest_images(recorder);
    issue(recorder, 0);
    FOR_EACH_ITEM (part, recorder->displaced)
        part->is_needed = false;
    FOR_EACH_ITEM (use, recorder->uses) {
        recorder->stages |= use->access.stages;
        recorder->writes |= use->access.mask & write_bits;
        if (use->access.mask & write_bits)
            use->hazard->written = recorder->epoch;
        use->hazard->used = recorder->epoch;
    }
    recorder->uses.count = 0;
}

VkResult recorder_begin(struct recorder *recorder, struct gpu_device *device, VkCommandBuffer commands)
{
    recorder->device = device;
    recorder->commands = commands;
    recorder->epoch = device_new_id(device);
    VkCommandBufferBeginInfo info = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT };
    return device->vk.vkBeginCommandBuffer(commands, &info);
}

void recorder_settle(struct recorder *recorder)
{
    recorder_rest_images(recorder);
    recorder->has_hazard = true;
    issue(recorder, VK_PIPELINE_STAGE_2_HOST_BIT);
}

VkResult recorder_end(struct recorder *recorder)
{
    recorder_settle(recorder);
    return recorder->device->vk.vkEndCommandBuffer(recorder->commands);
}

void recorder_free(struct recorder *recorder)
{
    free(recorder->uses.items);
    free(recorder->displaced.items);
    free(recorder->transitions.items);
}

/* The bare renderer's device, memory and frames. */
#include "floor.h"

enum { FRAMES_IN_FLIGHT = 3, MOST_BYTES_PER_DRAW = 256 };

struct renderer renderer;
static VkPhysicalDeviceMemoryProperties memory_properties;
static VkQueue queue;
static VkImage target;
static VkImageView target_view, depth_view;
static uint32_t frame_number, frame_bytes;
static struct in_flight {
    VkCommandBuffer commands;
    VkFence done;
} frames[FRAMES_IN_FLIGHT];

static VkDeviceMemory allocate_memory(VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkMemoryAllocateInfo info = { VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size };
    FOR_EACH_BIT (type, needs.memoryTypeBits) {
        info.memoryTypeIndex = type;
        if ((memory_properties.memoryTypes[type].propertyFlags & flags) == flags)
            break;
    }
    VkDeviceMemory memory;
    VK_CHECK(vkAllocateMemory(renderer.device, &info, nullptr, &memory));
    return memory;
}

struct floor_buffer floor_buffer(VkDeviceSize size)
{
    VkBufferCreateInfo info = { VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                                .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                         VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                         VK_BUFFER_USAGE_TRANSFER_DST_BIT };
    struct floor_buffer buffer;
    VkMemoryRequirements needs;
    VK_CHECK(vkCreateBuffer(renderer.device, &info, nullptr, &buffer.handle));
    vkGetBufferMemoryRequirements(renderer.device, buffer.handle, &needs);
    VkDeviceMemory memory =
        allocate_memory(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK_CHECK(vkBindBufferMemory(renderer.device, buffer.handle, memory, 0));
    VK_CHECK(vkMapMemory(renderer.device, memory, 0, size, 0, (void **)&buffer.bytes));
    return buffer;
}

/* Images share blocks, for a driver's cost per submission grows with the number of allocations. */
static void bind_image_memory(VkImage image)
{
    static VkDeviceMemory block;
    static VkDeviceSize used = UINT32_MAX;
    static uint32_t types;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(renderer.device, image, &needs);
    used = align_up(used, needs.alignment);
    if (used + needs.size > 16 * MIB || types != needs.memoryTypeBits) {
        types = needs.memoryTypeBits;
        block = allocate_memory((VkMemoryRequirements){ 16 * MIB, 0, types }, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
        used = 0;
    }
    VK_CHECK(vkBindImageMemory(renderer.device, image, block, used));
    used += needs.size;
}

VkImageView floor_image(int width, int height, VkFormat format, VkImage *image)
{
    bool depth = format == FLOOR_DEPTH_FORMAT;
    VkImageCreateInfo info = { VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = { width, height, 1 },
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                              : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                                    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT };
    VK_CHECK(vkCreateImage(renderer.device, &info, nullptr, image));
    bind_image_memory(*image);
    VkImageSubresourceRange all = { depth ? VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT
                                          : VK_IMAGE_ASPECT_COLOR_BIT,
                                    0, 1, 0, 1 };
    VkImageMemoryBarrier change = { VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = *image, .subresourceRange = all };
    vkCmdPipelineBarrier(renderer.commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &change);
    VkImageViewCreateInfo view_info = { VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = *image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = all };
    VkImageView view;
    VK_CHECK(vkCreateImageView(renderer.device, &view_info, nullptr, &view));
    return view;
}

static void barrier(void)
{
    VkMemoryBarrier all = { VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT };
    vkCmdPipelineBarrier(renderer.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         1, &all, 0, nullptr, 0, nullptr);
}

static void open_device(void)
{
    VkApplicationInfo application = { VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3 };
    VkInstanceCreateInfo instance_info = { VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application };
    VkInstance instance;
    VK_CHECK(volkInitialize());
    VK_CHECK(vkCreateInstance(&instance_info, nullptr, &instance));
    volkLoadInstanceOnly(instance);
    VkPhysicalDevice gpu = nullptr;
    vkEnumeratePhysicalDevices(instance, &(uint32_t){ 1 }, &gpu);
    check_result(gpu ? S_OK : E_FAIL, "Finding a Vulkan device");
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu, &properties);
    vkGetPhysicalDeviceMemoryProperties(gpu, &memory_properties);
    renderer.uniform_alignment = properties.limits.minUniformBufferOffsetAlignment;

    /* Every desktop driver's first queue family draws. */
    VkDeviceQueueCreateInfo queue_info = { VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                           .pQueuePriorities = &(float){ 1 } };
    VkPhysicalDeviceVulkan13Features features = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                  .dynamicRendering = VK_TRUE };
    VkDeviceCreateInfo info = { VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue_info };
    VK_CHECK(vkCreateDevice(gpu, &info, nullptr, &renderer.device));
    volkLoadDevice(renderer.device);
    vkGetDeviceQueue(renderer.device, 0, 0, &queue);
}

static void make_frames(void)
{
    VkCommandPoolCreateInfo pool_info = { VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT };
    VkCommandBufferAllocateInfo info = { VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1 };
    VkFenceCreateInfo fence_info = { VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT };
    VK_CHECK(vkCreateCommandPool(renderer.device, &pool_info, nullptr, &info.commandPool));
    for (struct in_flight *frame = frames; frame < frames + FRAMES_IN_FLIGHT; frame++) {
        VK_CHECK(vkAllocateCommandBuffers(renderer.device, &info, &frame->commands));
        VK_CHECK(vkCreateFence(renderer.device, &fence_info, nullptr, &frame->done));
    }
    frame_bytes = (workload.draw_count + 1) * MOST_BYTES_PER_DRAW;
    renderer.stream = floor_buffer(FRAMES_IN_FLIGHT * frame_bytes);
}

static void begin_commands(void)
{
    uint32_t index = ++frame_number % FRAMES_IN_FLIGHT;
    VkCommandBufferBeginInfo info = { VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT };
    VK_CHECK(vkWaitForFences(renderer.device, 1, &frames[index].done, VK_TRUE, UINT64_MAX));
    VK_CHECK(vkResetFences(renderer.device, 1, &frames[index].done));
    renderer.commands = frames[index].commands;
    renderer.streamed = index * frame_bytes;
    VK_CHECK(vkBeginCommandBuffer(renderer.commands, &info));
}

static void submit_commands(void)
{
    VkSubmitInfo info = { VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                          .pCommandBuffers = &renderer.commands };
    barrier();
    VK_CHECK(vkEndCommandBuffer(renderer.commands));
    VK_CHECK(vkQueueSubmit(queue, 1, &info, frames[frame_number % FRAMES_IN_FLIGHT].done));
}

static void finish(void)
{
    VK_CHECK(vkQueueWaitIdle(queue));
}

static void open_renderer(unsigned scene_flags)
{
    VkImage depth;
    open_device();
    make_frames();
    begin_commands();
    target_view = floor_image(workload.width, workload.height, FLOOR_FORMAT, &target);
    depth_view = floor_image(workload.width, workload.height, FLOOR_DEPTH_FORMAT, &depth);
    floor_load();
    submit_commands();
}

static void begin_frame(void)
{
    VkRenderingAttachmentInfo color = { VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = target_view,
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR };
    VkRenderingAttachmentInfo depth = color;
    depth.imageView = depth_view;
    depth.clearValue.depthStencil.depth = 1;
    VkRenderingInfo info = { VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea.extent = { workload.width, workload.height },
                             .layerCount = 1,
                             .colorAttachmentCount = 1,
                             .pColorAttachments = &color,
                             .pDepthAttachment = &depth };
    const VkViewport viewport = { 0, 0, workload.width, workload.height, 0, 1 };
    begin_commands();
    vkCmdBeginRendering(renderer.commands, &info);
    vkCmdSetViewport(renderer.commands, 0, 1, &viewport);
    vkCmdSetScissor(renderer.commands, 0, 1, &info.renderArea);
}

static void end_frame(const char *path)
{
    vkCmdEndRendering(renderer.commands);
    submit_commands();
    if (!path)
        return;
    struct floor_buffer pixels = floor_buffer(4 * workload.width * workload.height);
    VkBufferImageCopy region = { .imageSubresource = { VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1 },
                                 .imageExtent = { workload.width, workload.height, 1 } };
    begin_commands();
    vkCmdCopyImageToBuffer(renderer.commands, target, VK_IMAGE_LAYOUT_GENERAL, pixels.handle, 1, &region);
    submit_commands();
    finish();
    save_png(path, pixels.bytes, workload.width, workload.height, 4 * workload.width);
}

const struct api vulkan = { open_renderer, begin_frame, end_frame, finish };

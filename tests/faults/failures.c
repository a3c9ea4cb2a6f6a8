/* Calls that run out of memory, and the loss of a device or a surface. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "faults/layer.h"

static struct fault_board no_orders;
struct fault_board *board = &no_orders;

static void *_Atomic lost_device; /* its dispatch table, which its queues share */

[[gnu::constructor]] static void map_board(void)
{
    const char *path = getenv("FAULT_BOARD");
    if (!path)
        return;
    int file = open(path, O_RDWR);
    board = mmap(nullptr, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (file < 0 || board == MAP_FAILED)
        abort();
    close(file);
}

bool runs_out(void)
{
    unsigned call = ++board->calls;
    bool fails = call >= board->fail_from && call < board->fail_until;
    board->faults += fails;
    return fails;
}

/* Takes a device or a queue. */
static bool is_lost(const void *handle)
{
    unsigned from = board->lose_from;
    if (from && board->calls + 1 >= from && atomic_exchange(&board->lose_from, 0)) {
        lost_device = *(void *const *)handle;
        board->faults++;
    }
    return lost_device == *(void *const *)handle;
}

HOOK(VkResult, vkCreateInstance, const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
     VkInstance *instance)
{
    const VkApplicationInfo *names = info->pApplicationInfo;
    if (names && names->pApplicationName && names->pEngineName) {
        snprintf(board->application_name, sizeof(board->application_name), "%s", names->pApplicationName);
        snprintf(board->engine_name, sizeof(board->engine_name), "%s", names->pEngineName);
    }
    return next_vkCreateInstance(info, allocator, instance);
}

HOOK(VkResult, vkCreateDevice, VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
     const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkResult result = runs_out() ? VK_ERROR_OUT_OF_HOST_MEMORY : next_vkCreateDevice(gpu, info, allocator, device);
    board->live_devices += result >= 0;
    return result;
}

HOOK(void, vkDestroyDevice, VkDevice device, const VkAllocationCallbacks *allocator)
{
    void *table = *(void **)device;
    atomic_compare_exchange_strong(&lost_device, &table, nullptr);
    board->live_devices--;
    next_vkDestroyDevice(device, allocator);
}

/* Vulkan leaves the output of a failed call undefined. */
#define CREATION(name)                                                                \
    HOOK(VkResult, vkCreate##name, VkDevice device, const Vk##name##CreateInfo *info, \
         const VkAllocationCallbacks *allocator, Vk##name *made)                      \
    {                                                                                 \
        memset((void *)made, 0xdd, sizeof(uint64_t));                                 \
        if (runs_out())                                                               \
            return VK_ERROR_OUT_OF_DEVICE_MEMORY;                                     \
        return next_vkCreate##name(device, info, allocator, made);                    \
    }

CREATION(Buffer)
CREATION(BufferView)
CREATION(CommandPool)
CREATION(DescriptorPool)
CREATION(DescriptorSetLayout)
CREATION(DescriptorUpdateTemplate)
CREATION(Image)
CREATION(ImageView)
CREATION(PipelineLayout)
CREATION(QueryPool)
CREATION(Sampler)
CREATION(Semaphore)
CREATION(ShaderModule)

/* These promise null handles. Decant makes one at a time. */
#define BATCH(name, parameters, ...)            \
    HOOK(VkResult, name, __VA_ARGS__)           \
    {                                           \
        *made = VK_NULL_HANDLE;                 \
        if (runs_out())                         \
            return VK_ERROR_OUT_OF_HOST_MEMORY; \
        return next_##name parameters;          \
    }

BATCH(vkAllocateCommandBuffers, (device, info, made), VkDevice device, const VkCommandBufferAllocateInfo *info,
      VkCommandBuffer *made)
BATCH(vkAllocateDescriptorSets, (device, info, made), VkDevice device, const VkDescriptorSetAllocateInfo *info,
      VkDescriptorSet *made)
BATCH(vkCreateGraphicsPipelines, (device, cache, count, info, allocator, made), VkDevice device, VkPipelineCache cache,
      uint32_t count, const VkGraphicsPipelineCreateInfo *info, const VkAllocationCallbacks *allocator,
      VkPipeline *made)
BATCH(vkCreateComputePipelines, (device, cache, count, info, allocator, made), VkDevice device, VkPipelineCache cache,
      uint32_t count, const VkComputePipelineCreateInfo *info, const VkAllocationCallbacks *allocator, VkPipeline *made)

#define FALLIBLE(name, parameters, ...)                                             \
    HOOK(VkResult, name, __VA_ARGS__)                                               \
    {                                                                               \
        return runs_out() ? VK_ERROR_OUT_OF_DEVICE_MEMORY : next_##name parameters; \
    }

FALLIBLE(vkBeginCommandBuffer, (commands, info), VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
FALLIBLE(vkEndCommandBuffer, (commands), VkCommandBuffer commands)
FALLIBLE(vkBindBufferMemory, (device, buffer, memory, offset), VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
         VkDeviceSize offset)
FALLIBLE(vkBindImageMemory, (device, image, memory, offset), VkDevice device, VkImage image, VkDeviceMemory memory,
         VkDeviceSize offset)
FALLIBLE(vkMapMemory, (device, memory, offset, size, flags, data), VkDevice device, VkDeviceMemory memory,
         VkDeviceSize offset, VkDeviceSize size, VkMemoryMapFlags flags, void **data)

HOOK(VkResult, vkQueueSubmit2, VkQueue queue, uint32_t count, const VkSubmitInfo2 *info, VkFence fence)
{
    if (is_lost(queue))
        return VK_ERROR_DEVICE_LOST;
    return runs_out() ? VK_ERROR_OUT_OF_DEVICE_MEMORY : next_vkQueueSubmit2(queue, count, info, fence);
}

HOOK(VkResult, vkWaitSemaphores, VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t nanoseconds)
{
    return is_lost(device) ? VK_ERROR_DEVICE_LOST : next_vkWaitSemaphores(device, info, nanoseconds);
}

static void lower_surface(VkSurfaceCapabilitiesKHR *can)
{
    if (board->surface_is_empty)
        can->currentExtent = can->minImageExtent = can->maxImageExtent = (VkExtent2D){ 0, 0 };
    if (is_minimal())
        can->supportedUsageFlags = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
}

HOOK(VkResult, vkGetPhysicalDeviceSurfaceCapabilitiesKHR, VkPhysicalDevice gpu, VkSurfaceKHR surface,
     VkSurfaceCapabilitiesKHR *can)
{
    VkResult result = next_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu, surface, can);
    lower_surface(can);
    return result;
}

HOOK(VkResult, vkGetPhysicalDeviceSurfaceCapabilities2KHR, VkPhysicalDevice gpu,
     const VkPhysicalDeviceSurfaceInfo2KHR *info, VkSurfaceCapabilities2KHR *can)
{
    VkResult result = next_vkGetPhysicalDeviceSurfaceCapabilities2KHR(gpu, info, can);
    lower_surface(&can->surfaceCapabilities);
    return result;
}

HOOK(VkResult, vkCreateSwapchainKHR, VkDevice device, const VkSwapchainCreateInfoKHR *info,
     const VkAllocationCallbacks *allocator, VkSwapchainKHR *made)
{
    board->swap_chains_made++;
    return runs_out() ? VK_ERROR_OUT_OF_DEVICE_MEMORY : next_vkCreateSwapchainKHR(device, info, allocator, made);
}

HOOK(VkResult, vkAcquireNextImageKHR, VkDevice device, VkSwapchainKHR chain, uint64_t nanoseconds,
     VkSemaphore semaphore, VkFence fence, uint32_t *index)
{
    VkResult ordered = board->surface_result;
    if (is_lost(device))
        return VK_ERROR_DEVICE_LOST;
    if (runs_out())
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (ordered != VK_SUCCESS && ordered != VK_SUBOPTIMAL_KHR)
        return ordered;
    VkResult result = next_vkAcquireNextImageKHR(device, chain, nanoseconds, semaphore, fence, index);
    return result == VK_SUCCESS ? ordered : result;
}

HOOK(VkResult, vkQueuePresentKHR, VkQueue queue, const VkPresentInfoKHR *info)
{
    VkResult result = next_vkQueuePresentKHR(queue, info);
    board->frames_shown += result >= 0;
    if (is_lost(queue))
        return VK_ERROR_DEVICE_LOST;
    return result == VK_SUCCESS ? board->surface_result : result;
}

/* A Vulkan layer that prints at each present how many passes and barriers there have been, and two clocks. */
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

#include "layer/hook.h"

static atomic_uint passes, barriers;

HOOK(void, vkCmdBeginRendering, VkCommandBuffer commands, const VkRenderingInfo *info)
{
    passes++;
    next_vkCmdBeginRendering(commands, info);
}

HOOK(void, vkCmdPipelineBarrier2, VkCommandBuffer commands, const VkDependencyInfo *info)
{
    barriers++;
    next_vkCmdPipelineBarrier2(commands, info);
}

HOOK(void, vkCmdPipelineBarrier, VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
     VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory, uint32_t buffer_count,
     const VkBufferMemoryBarrier *buffers, uint32_t image_count, const VkImageMemoryBarrier *images)
{
    barriers++;
    next_vkCmdPipelineBarrier(commands, from, to, flags, memory_count, memory, buffer_count, buffers, image_count,
                              images);
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

HOOK(VkResult, vkQueuePresentKHR, VkQueue queue, const VkPresentInfoKHR *info)
{
    fprintf(stderr, "counted %u %u %f %f\n", passes, barriers, seconds_on(CLOCK_MONOTONIC),
            seconds_on(CLOCK_PROCESS_CPUTIME_ID));
    return next_vkQueuePresentKHR(queue, info);
}

/* A discrete GPU's memory: video memory apart from the system's, and a type that is not coherent. */
#include <pthread.h>

#include "faults/layer.h"

enum { VIDEO_TYPE, INCOHERENT_TYPE, SYSTEM_TYPE, TYPE_COUNT, ALL_TYPES = (1 << TYPE_COUNT) - 1 };

static void split_memory(VkPhysicalDeviceMemoryProperties *memory)
{
    const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    memory->memoryHeapCount = 2;
    memory->memoryHeaps[1] = (VkMemoryHeap){ memory->memoryHeaps[0].size, 0 };
    memory->memoryTypeCount = TYPE_COUNT;
    memory->memoryTypes[VIDEO_TYPE] = (VkMemoryType){ VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0 };
    memory->memoryTypes[INCOHERENT_TYPE] = (VkMemoryType){ visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1 };
    memory->memoryTypes[SYSTEM_TYPE] = (VkMemoryType){ visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 1 };
}

HOOK(void, vkGetPhysicalDeviceMemoryProperties, VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties *memory)
{
    next_vkGetPhysicalDeviceMemoryProperties(gpu, memory);
    split_memory(memory);
}

HOOK(void, vkGetPhysicalDeviceMemoryProperties2, VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties2 *memory)
{
    next_vkGetPhysicalDeviceMemoryProperties2(gpu, memory);
    split_memory(&memory->memoryProperties);
}

HOOK(void, vkGetBufferMemoryRequirements, VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs)
{
    next_vkGetBufferMemoryRequirements(device, buffer, needs);
    needs->memoryTypeBits = ALL_TYPES;
}

HOOK(void, vkGetImageMemoryRequirements, VkDevice device, VkImage image, VkMemoryRequirements *needs)
{
    next_vkGetImageMemoryRequirements(device, image, needs);
    needs->memoryTypeBits = ALL_TYPES;
}

HOOK(void, vkGetDeviceBufferMemoryRequirements, VkDevice device, const VkDeviceBufferMemoryRequirements *info,
     VkMemoryRequirements2 *needs)
{
    next_vkGetDeviceBufferMemoryRequirements(device, info, needs);
    needs->memoryRequirements.memoryTypeBits = ALL_TYPES;
}

/* Every image prefers memory of its own, as render targets do on most GPUs. */
HOOK(void, vkGetImageMemoryRequirements2, VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
     VkMemoryRequirements2 *needs)
{
    next_vkGetImageMemoryRequirements2(device, info, needs);
    needs->memoryRequirements.memoryTypeBits = ALL_TYPES;
    VkMemoryDedicatedRequirements *dedicated = needs->pNext;
    if (dedicated && dedicated->sType == VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS)
        dedicated->prefersDedicatedAllocation = VK_TRUE;
}

/* Only allocations of a MiB or more count towards the limit. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct large {
    VkDeviceMemory memory;
    unsigned mib;
} large[1024];
static unsigned large_count, mib_in_use;

HOOK(VkResult, vkAllocateMemory, VkDevice device, const VkMemoryAllocateInfo *info,
     const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    unsigned mib = info->allocationSize / MIB;
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = 0;
    memset((void *)memory, 0xdd, sizeof(uint64_t));
    pthread_mutex_lock(&lock);
    bool fails = runs_out() || (info->memoryTypeIndex == VIDEO_TYPE && board->video_memory_is_full) ||
                 (board->most_mib && mib_in_use + mib > board->most_mib) || large_count == COUNT_OF(large);
    VkResult result = fails ? VK_ERROR_OUT_OF_DEVICE_MEMORY : next_vkAllocateMemory(device, &real, allocator, memory);
    if (result >= 0 && mib) {
        large[large_count++] = (struct large){ *memory, mib };
        mib_in_use += mib;
    }
    pthread_mutex_unlock(&lock);
    return result;
}

HOOK(void, vkFreeMemory, VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *allocator)
{
    pthread_mutex_lock(&lock);
    for (unsigned i = large_count; i--;) {
        if (large[i].memory == memory) {
            mib_in_use -= large[i].mib;
            large[i] = large[--large_count];
        }
    }
    pthread_mutex_unlock(&lock);
    next_vkFreeMemory(device, memory, allocator);
}

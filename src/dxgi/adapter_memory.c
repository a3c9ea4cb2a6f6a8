/* The memory sizes that an adapter reports. Games choose a GPU and their texture quality by them. */
#include "dxgi/factory.h"

static bool is_discrete(const struct gpu_adapter *gpu)
{
    return gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static SIZE_T convert_size(uint64_t bytes)
{
    /* 32-bit games keep the size in a signed integer. */
    bytes = gpu_reported_memory(IS_32_BIT ? MIN(bytes, 2047ull * MIB) : bytes);
    /* Others keep its low 32 bits, which must not be 0. Windows' drivers also reserve some memory. */
    return bytes && !(uint32_t)bytes ? bytes - 32ull * MIB : bytes;
}

/* A GPU with unified memory has only device-local heaps. Windows lets any GPU share half of the system's memory. */
static uint64_t get_shared_bytes(const struct gpu_adapter *gpu)
{
    MEMORYSTATUSEX status = { .dwLength = sizeof(status) };
    return gpu->system_memory || !GlobalMemoryStatusEx(&status) ? gpu->system_memory : status.ullTotalPhys / 2;
}

SIZE_T adapter_get_shared_memory(const struct gpu_adapter *gpu)
{
    return convert_size(get_shared_bytes(gpu));
}

/* Games take the adapter with the most dedicated memory, and an integrated GPU's heap is most of the system's. */
SIZE_T adapter_get_dedicated_memory(const struct gpu_adapter *gpu)
{
    const struct gpu_instance *instance = gpu->instance;
    SIZE_T bytes = convert_size(gpu->video_memory);
    for (uint32_t i = 0; !is_discrete(gpu) && i < instance->adapter_count; i++) {
        /* The first adapter is either discrete or the one that the GPU setting names, which must not lose either. */
        if (is_discrete(&instance->adapters[i]) && gpu != instance->adapters)
            bytes = MIN(bytes, MIN(convert_size(instance->adapters[i].video_memory) / 2, 512ull * MIB));
    }
    return bytes;
}

struct memory_budget adapter_get_memory_budget(const struct gpu_adapter *gpu, DXGI_MEMORY_SEGMENT_GROUP group)
{
    bool is_local = group == DXGI_MEMORY_SEGMENT_GROUP_LOCAL;
    return (struct memory_budget){ .budget = gpu_reported_memory(gpu_get_memory_budget(gpu, is_local)),
                                   .max_reservation =
                                       gpu_reported_memory(is_local ? gpu->video_memory : gpu->system_memory) / 2 };
}

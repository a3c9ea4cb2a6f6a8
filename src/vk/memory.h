/* Vulkan memory, allocated in large blocks and handed out in ranges. Safe on any thread. */
#pragma once

#include "util/heap.h"
#include "util/thread.h"
#include "vk/gpu.h"

/* The first two match enum gpu_buffer_kind. Images have blocks of their own, so no granularity rule applies. */
enum memory_use { MEMORY_DEVICE_BUFFER, MEMORY_HOST_BUFFER, MEMORY_IMAGE, MEMORY_USE_COUNT };

struct gpu_block {
    VkBuffer buffer;       /* covers all of a block of buffers */
    char *data;            /* of a host block */
    uint32_t id;           /* never reused */
    struct mirror *mirror; /* only in an arena page's view of its block */
    uint32_t type;
    enum memory_use use;
    VkDeviceSize size;
    VkDeviceMemory memory;
    struct list spare;
};

/* May be passed to gpu_destroy. */
struct gpu_allocation {
    struct gpu_object object;
    struct gpu_block *block;
    uint32_t offset;
    VkDeviceSize size;
    struct heap_range *range; /* null if it has the block to itself, for good */
};

struct memory {
    struct mutex lock;
    struct heap *heaps[VK_MAX_MEMORY_TYPES][MEMORY_USE_COUNT];
    struct list spare_blocks; /* empty ones, oldest first */
    VkDeviceSize spare_bytes;
    _Atomic(struct gpu_object *) freed; /* allocations that have yet to go back to their heaps */
    uint32_t block_count;
    atomic_uint live_blocks;
    uint32_t buffer_types;
    _Atomic uint64_t in_use[2]; /* system, video */
};

void memory_init(struct gpu_device *device);
void memory_finish(struct gpu_device *device);

/* Both return null if there is no memory of any type that would do. */
struct gpu_allocation *memory_for_buffer(struct gpu_device *device, enum gpu_buffer_kind kind, uint64_t size);
struct gpu_allocation *memory_for_image(struct gpu_device *device, VkImage image);

/* Takes null. The memory can be used again after the next collection: a worker that took the lock for each of a frame's
 * frees would keep a loading thread out. */
void memory_free(struct gpu_device *device, struct gpu_allocation *allocation);
void memory_collect(struct gpu_device *device);

static inline struct gpu_slice allocation_slice(const struct gpu_allocation *allocation, uint32_t size)
{
    return (struct gpu_slice){ allocation->block, allocation->offset, size };
}

static inline char *slice_data(struct gpu_slice slice)
{
    return slice.block->data + slice.offset;
}

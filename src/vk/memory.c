#include "vk/memory.h"

#include "vk/device.h"

enum {
    BUFFER_ALIGNMENT = 256, /* the most that Vulkan may ask of any buffer offset */
    DEVICE_BLOCK_BYTES = 32 * MIB,
    HOST_BLOCK_BYTES = IS_32_BIT ? 4 * MIB : 16 * MIB, /* mapped blocks cost address space */
    SMALLEST_BLOCK_BYTES = MIB,
    SPARE_BYTES = IS_32_BIT ? 48 * MIB : 128 * MIB, /* so that discards and uploads seldom reach the driver */
};

struct request {
    enum memory_use use;
    VkMemoryRequirements requirements;
    VkImage sole_image; /* if it wants memory of its own */
    bool can_share;     /* after all, as a last resort */
    bool is_tight;      /* a new block is no larger than this needs */
};

static VkBufferCreateInfo buffer_info(const struct gpu_device *device, VkDeviceSize size)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
    };
    if (device->adapter->has[GPU_TRANSFORM_FEEDBACK]) {
        info.usage |= VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
                      VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT;
    }
    if (device->adapter->has[GPU_CONDITIONAL_RENDERING])
        info.usage |= VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT;
    return info;
}

static void block_free(struct gpu_device *device, struct gpu_block *block)
{
    device->vk.vkDestroyBuffer(device->handle, block->buffer, nullptr);
    device->vk.vkFreeMemory(device->handle, block->memory, nullptr);
    device->memory.live_blocks--;
    free(block);
}

static VkResult block_fill(struct gpu_device *device, struct gpu_block *block, VkImage sole_image)
{
    VkMemoryRequirements requirements = { .size = block->size };
    if (block->use != MEMORY_IMAGE) {
        VkBufferCreateInfo info = buffer_info(device, block->size);
        TRY(CREATE(device, vkCreateBuffer, &info, &block->buffer));
        device->vk.vkGetBufferMemoryRequirements(device->handle, block->buffer, &requirements);
    }
    VkMemoryDedicatedAllocateInfo dedicated = { .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                .image = sole_image };
    VkMemoryAllocateInfo info = { VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, sole_image ? &dedicated : nullptr,
                                  requirements.size, block->type };
    TRY(CREATE(device, vkAllocateMemory, &info, &block->memory));
    if (block->buffer)
        TRY(device->vk.vkBindBufferMemory(device->handle, block->buffer, block->memory, 0));
    if (block->use == MEMORY_HOST_BUFFER)
        TRY(device->vk.vkMapMemory(device->handle, block->memory, 0, VK_WHOLE_SIZE, 0, (void **)&block->data));
    return VK_SUCCESS;
}

static void take_spare(struct memory *memory, struct gpu_block *block)
{
    list_remove(&block->spare);
    memory->spare_bytes -= block->size;
}

static void trim_spares(struct gpu_device *device, VkDeviceSize limit)
{
    while (device->memory.spare_bytes > limit) {
        struct gpu_block *block = CONTAINER_OF(device->memory.spare_blocks.next, struct gpu_block, spare);
        take_spare(&device->memory, block);
        block_free(device, block);
    }
}

static struct gpu_block *block_get(struct gpu_device *device, const struct request *request, uint32_t type,
                                   VkDeviceSize size)
{
    struct memory *memory = &device->memory;
    for (struct list *node = memory->spare_blocks.next; node != &memory->spare_blocks; node = node->next) {
        struct gpu_block *block = CONTAINER_OF(node, struct gpu_block, spare);
        if (!request->sole_image && block->type == type && block->use == request->use && block->size >= size &&
            block->size <= 2 * size) {
            take_spare(memory, block);
            return block;
        }
    }
    const VkPhysicalDeviceMemoryProperties *properties = &device->adapter->memory;
    if (size > properties->memoryHeaps[properties->memoryTypes[type].heapIndex].size ||
        size > device->adapter->largest_allocation ||
        memory->live_blocks >= device->adapter->properties.limits.maxMemoryAllocationCount)
        return nullptr;
    memory->live_blocks++;
    struct gpu_block *block = allocate(sizeof(*block));
    *block = (struct gpu_block){ .id = ++memory->block_count, .type = type, .use = request->use, .size = size };
    if (block_fill(device, block, request->sole_image) < 0) {
        block_free(device, block);
        return nullptr;
    }
    return block;
}

static void collect_locked(struct gpu_device *device)
{
    struct memory *memory = &device->memory;
    for (struct gpu_object *object = atomic_exchange(&memory->freed, nullptr), *next; object; object = next) {
        next = object->next_destroyed;
        struct gpu_allocation *allocation = (struct gpu_allocation *)object;
        struct gpu_block *block = allocation->block;
        if (heap_give_back(memory->heaps[block->type][block->use], allocation->range)) {
            list_append(&memory->spare_blocks, &block->spare);
            memory->spare_bytes += block->size;
            trim_spares(device, SPARE_BYTES);
        }
        free(allocation);
    }
}

void memory_collect(struct gpu_device *device)
{
    if (!device->memory.freed)
        return;
    mutex_lock(&device->memory.lock);
    collect_locked(device);
    mutex_unlock(&device->memory.lock);
}

static bool place(struct gpu_device *device, const struct request *request, uint32_t type,
                  struct gpu_allocation *allocation)
{
    VkDeviceSize size = request->requirements.size;
    if (request->sole_image) {
        allocation->block = block_get(device, request, type, size);
        return allocation->block != nullptr;
    }
    struct heap **heap = &device->memory.heaps[type][request->use];
    if (!*heap) {
        *heap = allocate(sizeof(**heap));
        heap_init(*heap);
    }
    allocation->range = heap_take(*heap, size, request->requirements.alignment);
    if (!allocation->range) {
        VkDeviceSize usual = request->use == MEMORY_HOST_BUFFER ? HOST_BLOCK_BYTES : DEVICE_BLOCK_BYTES;
        struct gpu_block *block =
            block_get(device, request, type, MAX(size, request->is_tight ? SMALLEST_BLOCK_BYTES : usual));
        if (!block)
            return false;
        allocation->range = heap_take_new(*heap, block, block->size, size);
    }
    allocation->block = allocation->range->region;
    allocation->offset = allocation->range->offset;
    return true;
}

/* Higher is better; below zero will not do. */
static int suitability(VkMemoryPropertyFlags flags, enum memory_use use)
{
    bool local = flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    bool visible = flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    bool coherent = flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    bool cached = flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    if (flags >= VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT) /* lazy, protected, or a vendor's own */
        return -1;
    /* Games read from write-only mappings, so cached comes first. WoW64 maps whatever is visible. */
    if (use == MEMORY_HOST_BUFFER)
        return visible && coherent ? 2 * cached + !local : -1;
    return 2 * local + !visible;
}

static _Atomic uint64_t *usage_counter(struct gpu_device *device, const struct gpu_block *block)
{
    VkMemoryPropertyFlags flags = device->adapter->memory.memoryTypes[block->type].propertyFlags;
    return &device->memory.in_use[(flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0];
}

static bool place_anywhere(struct gpu_device *device, const struct request *request, struct gpu_allocation *allocation)
{
    for (int wanted = 3; wanted >= 0; wanted--) {
        FOR_EACH_BIT (type, request->requirements.memoryTypeBits) {
            if (suitability(device->adapter->memory.memoryTypes[type].propertyFlags, request->use) != wanted)
                continue;
            if (place(device, request, type, allocation))
                return true;
            collect_locked(device);
            trim_spares(device, 0);
            if (place(device, request, type, allocation))
                return true;
        }
    }
    return false;
}

static void allocation_release(struct gpu_device *device, struct gpu_object *object)
{
    memory_free(device, (struct gpu_allocation *)object);
}

static struct gpu_allocation *memory_allocate(struct gpu_device *device, const struct request *request)
{
    struct gpu_allocation *allocation = allocate(sizeof(*allocation));
    allocation->object.release = allocation_release;
    allocation->size = request->requirements.size;
    mutex_lock(&device->memory.lock);
    struct request last_resort = *request;
    last_resort.is_tight = true;
    if (request->can_share)
        last_resort.sole_image = VK_NULL_HANDLE;
    bool placed = place_anywhere(device, request, allocation) || place_anywhere(device, &last_resort, allocation);
    mutex_unlock(&device->memory.lock);
    if (!placed) {
        free(allocation);
        return REJECT(nullptr, "no memory for %u KiB", (unsigned)(request->requirements.size / KIB));
    }
    *usage_counter(device, allocation->block) += allocation->size;
    return allocation;
}

struct gpu_allocation *memory_for_buffer(struct gpu_device *device, enum gpu_buffer_kind kind, uint64_t size)
{
    if (size > device->adapter->largest_buffer / BUFFER_ALIGNMENT * BUFFER_ALIGNMENT)
        return REJECT(nullptr, "a buffer must be under %u MiB", divide_up(device->adapter->largest_buffer, MIB));
    struct request request = {
        .use = (enum memory_use)kind,
        .requirements = { align_up(MAX(size, 1), BUFFER_ALIGNMENT), BUFFER_ALIGNMENT, device->memory.buffer_types },
    };
    return memory_allocate(device, &request);
}

struct gpu_allocation *memory_for_image(struct gpu_device *device, VkImage image)
{
    VkMemoryDedicatedRequirements dedicated = { .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS };
    VkMemoryRequirements2 needs = { .sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, .pNext = &dedicated };
    VkImageMemoryRequirementsInfo2 info = { VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, nullptr, image };
    device->vk.vkGetImageMemoryRequirements2(device->handle, &info, &needs);
    /* Drivers allow as few as 4,096 allocations, and half of them are kept for blocks that are shared. */
    bool has_plenty = device->memory.live_blocks < device->adapter->properties.limits.maxMemoryAllocationCount / 2;
    bool can_share = !dedicated.requiresDedicatedAllocation && needs.memoryRequirements.size <= DEVICE_BLOCK_BYTES / 2;
    bool alone = !can_share || (dedicated.prefersDedicatedAllocation && has_plenty);
    return memory_allocate(device, &(struct request){ .use = MEMORY_IMAGE,
                                                      .requirements = needs.memoryRequirements,
                                                      .sole_image = alone ? image : VK_NULL_HANDLE,
                                                      .can_share = can_share });
}

void memory_free(struct gpu_device *device, struct gpu_allocation *allocation)
{
    if (!allocation)
        return;
    struct memory *memory = &device->memory;
    struct gpu_block *block = allocation->block;
    *usage_counter(device, block) -= allocation->size;
    if (!allocation->range) {
        block_free(device, block);
        free(allocation);
        return;
    }
    object_push(&memory->freed, &allocation->object);
}

uint64_t gpu_memory_in_use(const struct gpu_device *device, bool video_memory)
{
    return device->memory.in_use[video_memory];
}

void memory_init(struct gpu_device *device)
{
    VkBufferCreateInfo buffer = buffer_info(device, BUFFER_ALIGNMENT);
    VkDeviceBufferMemoryRequirements info = { VK_STRUCTURE_TYPE_DEVICE_BUFFER_MEMORY_REQUIREMENTS, nullptr, &buffer };
    VkMemoryRequirements2 needs = { .sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2 };
    device->vk.vkGetDeviceBufferMemoryRequirements(device->handle, &info, &needs);
    device->memory.buffer_types = needs.memoryRequirements.memoryTypeBits;
    list_init(&device->memory.spare_blocks);
}

void memory_finish(struct gpu_device *device)
{
    memory_collect(device);
    trim_spares(device, 0);
    for (uint32_t type = 0; type < VK_MAX_MEMORY_TYPES; type++) {
        for (int use = 0; use < MEMORY_USE_COUNT; use++)
            free(device->memory.heaps[type][use]);
    }
}

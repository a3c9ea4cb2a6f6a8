#include "vk/queue.h"

#include "vk/device.h"

void objects_release(struct gpu_device *device, struct gpu_object *first)
{
    while (first) {
        struct gpu_object *next = first->next_destroyed;
        first->release(device, first);
        first = next;
    }
}

static void batch_free(struct gpu_device *device, struct batch *batch)
{
    objects_release(device, batch->destroyed);
    device->vk.vkDestroyCommandPool(device->handle, batch->pool, nullptr);
    device->vk.vkDestroySemaphore(device->handle, batch->acquired, nullptr);
    free(batch);
}

static VkResult batch_fill(struct gpu_device *device, struct batch *batch)
{
    VkCommandPoolCreateInfo pool = { VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                     VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, device->adapter->queue_family };
    TRY(CREATE(device, vkCreateCommandPool, &pool, &batch->pool));
    VkCommandBufferAllocateInfo commands = { VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, batch->pool,
                                             VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1 };
    TRY(device->vk.vkAllocateCommandBuffers(device->handle, &commands, &batch->commands));
    VkSemaphoreCreateInfo semaphore = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO };
    return CREATE(device, vkCreateSemaphore, &semaphore, &batch->acquired);
}

VkResult timeline_init(struct gpu_device *device, struct timeline *timeline)
{
    list_init(&timeline->running);
    list_init(&timeline->idle);
    VkSemaphoreTypeCreateInfo type = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE };
    VkSemaphoreCreateInfo info = { VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0 };
    return CREATE(device, vkCreateSemaphore, &info, &timeline->semaphore);
}

void timeline_finish(struct gpu_device *device, struct timeline *timeline)
{
    if (!timeline->semaphore)
        return;
    if (timeline->open)
        list_append(&timeline->running, &timeline->open->link);
    for (struct list *node; (node = list_pop(&timeline->running)) || (node = list_pop(&timeline->idle));)
        batch_free(device, CONTAINER_OF(node, struct batch, link));
    device->vk.vkDestroySemaphore(device->handle, timeline->semaphore, nullptr);
}

bool timeline_wait(struct gpu_device *device, struct timeline *timeline, uint64_t number, uint64_t nanoseconds)
{
    uint64_t completed = timeline->completed;
    if (number <= completed)
        return true;
    if (number > timeline->submitted || process_is_exiting())
        return false;
    VkSemaphoreWaitInfo info = { VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &timeline->semaphore, &number };
    VkResult result = device->lost ? VK_SUCCESS : device->vk.vkWaitSemaphores(device->handle, &info, nanoseconds);
    if (result == VK_TIMEOUT)
        return false;
    device_check(device, result, "waiting for the GPU");
    /* A device that we gave up on still runs what it was given, and the caller is about to free that. */
    if (device->lost) {
        mutex_lock(&device->queue_lock);
        device->vk.vkQueueWaitIdle(device->queue);
        mutex_unlock(&device->queue_lock);
    }
    while (completed < number && !atomic_compare_exchange_weak(&timeline->completed, &completed, number))
        continue;
    return true;
}

void timeline_recycle(struct gpu_device *device, struct timeline *timeline, uint64_t nanoseconds)
{
    while (!list_is_empty(&timeline->running)) {
        struct batch *batch = CONTAINER_OF(timeline->running.next, struct batch, link);
        if (!timeline_wait(device, timeline, batch->number, nanoseconds))
            break;
        list_remove(&batch->link);
        device_check(device, device->vk.vkResetCommandPool(device->handle, batch->pool, 0), "reusing a command buffer");
        objects_release(device, batch->destroyed);
        batch->destroyed = nullptr;
        list_append(&timeline->idle, &batch->link);
    }
    memory_collect(device);
}

VkResult timeline_begin(struct gpu_device *device, struct timeline *timeline)
{
    timeline_recycle(device, timeline, 0);
    if (list_is_empty(&timeline->idle)) {
        struct batch *batch = allocate(sizeof(*batch));
        VkResult result = batch_fill(device, batch);
        if (result >= 0) {
            list_append(&timeline->idle, &batch->link);
        } else {
            batch_free(device, batch);
            timeline_recycle(device, timeline, UINT64_MAX);
            if (list_is_empty(&timeline->idle))
                return result;
        }
    }
    timeline->open = CONTAINER_OF(list_pop(&timeline->idle), struct batch, link);
    timeline->open->number = timeline->submitted + 1;
    return VK_SUCCESS;
}

void timeline_submit(struct gpu_device *device, struct timeline *timeline, VkSemaphore to_present)
{
    struct batch *batch = timeline->open;
    const VkPipelineStageFlags2 all = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    VkSemaphoreSubmitInfo wait = { VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, batch->acquired, 0, all, 0 };
    VkSemaphoreSubmitInfo signals[] = {
        { VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, timeline->semaphore, batch->number, all, 0 },
        { VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, to_present, 0, all, 0 },
    };
    VkCommandBufferSubmitInfo commands = { VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, batch->commands, 0 };
    VkSubmitInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .waitSemaphoreInfoCount = to_present ? 1 : 0,
        .pWaitSemaphoreInfos = &wait,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &commands,
        .signalSemaphoreInfoCount = to_present ? 2 : 1,
        .pSignalSemaphoreInfos = signals,
    };
    mutex_lock(&device->queue_lock);
    if (!device->lost)
        device_check(device, device->vk.vkQueueSubmit2(device->queue, 1, &info, VK_NULL_HANDLE), "submitting work");
    list_append(&timeline->running, &batch->link);
    timeline->open = nullptr;
    timeline->submitted = batch->number;
    mutex_unlock(&device->queue_lock);
    condition_wake_all(&device->batch_submitted);
}

VkResult timeline_drain(struct gpu_device *device, struct timeline *timeline)
{
    VkSubmitInfo info = { .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &timeline->open->commands };
    mutex_lock(&device->queue_lock);
    VkResult result = device->vk.vkQueueSubmit(device->queue, 1, &info, VK_NULL_HANDLE);
    if (result >= 0)
        result = device->vk.vkQueueWaitIdle(device->queue);
    mutex_unlock(&device->queue_lock);
    return result < 0 ? result : device->vk.vkResetCommandPool(device->handle, timeline->open->pool, 0);
}

void gpu_wait(struct gpu_device *device, uint64_t serial)
{
    mutex_lock(&device->queue_lock);
    while (device->timeline.submitted < serial)
        condition_wait(&device->batch_submitted, &device->queue_lock);
    mutex_unlock(&device->queue_lock);
    timeline_wait(device, &device->timeline, serial, UINT64_MAX);
}

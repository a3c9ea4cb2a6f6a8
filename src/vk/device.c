#include "vk/device.h"

#include "util/options.h"
#include "util/reserve.h"
#include "vk/extensions.h"
#include "vk/pre_raster.h"
#include "vk/program.h"

static VkResult start(struct gpu_device *device)
{
    const struct gpu_adapter *adapter = device->adapter;
    struct feature_chain chain;
    extensions_request(adapter, &chain);
    VkDeviceQueueCreateInfo queue = { .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = adapter->queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &(float){ 1 } };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &chain.core,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = chain.name_count,
        .ppEnabledExtensionNames = chain.names,
    };
    TRY(vkCreateDevice(adapter->handle, &info, nullptr, &device->handle));
    volkLoadDeviceTable(&device->vk, device->handle);
    device->vk.vkGetDeviceQueue(device->handle, adapter->queue_family, 0, &device->queue);

    jobs_init(&device->compiler);
    memory_init(device);
    stream_init(&device->stream, device);
    TRY(timeline_init(device, &device->timeline));
    TRY(timeline_init(device, &device->uploader.timeline));
    pipeline_log_open(device);
    TRY(executor_init(&device->executor, device));
    return worker_start(device) ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

VkResult gpu_device_create(const struct gpu_adapter *adapter, struct gpu_device **created)
{
    if (!memory_is_available(0))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    struct gpu_device *device = allocate(sizeof(*device));
    device->adapter = adapter;
    device->is_software =
        adapter->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU && option_is_on(OPTION_SOFTWARE_TUNING);
    device->instance = gpu_instance_acquire();
    VkResult result = start(device);
    if (result < 0) {
        log_error("cannot make a Vulkan device on %s (error %d)", adapter->properties.deviceName, result);
        gpu_device_destroy(device);
        return result;
    }
    log_info("drawing on %s", adapter->properties.deviceName);
    *created = device;
    return VK_SUCCESS;
}

static void stop(struct gpu_device *device)
{
    if (device->worker.thread.handle)
        stream_submit(&device->stream);
    worker_stop(&device->worker);
    jobs_stop(&device->compiler);
    device->vk.vkDeviceWaitIdle(device->handle);

    uploader_finish(device);
    timeline_finish(device, &device->timeline);
    executor_finish(&device->executor);
    pipeline_log_close(device);
    pre_rasters_finish(device);
    programs_finish(device);
    stream_finish(&device->stream);
    objects_release(device, device->destroyed);
    memory_finish(device);
    map_clear(&device->states);
    device->vk.vkDestroyDevice(device->handle, nullptr);
}

void gpu_device_destroy(struct gpu_device *device)
{
    if (!device)
        return;
    if (device->queue)
        stop(device);
    gpu_instance_release(device->instance);
    free(device);
}

struct stream *gpu_device_stream(struct gpu_device *device)
{
    return &device->stream;
}

bool gpu_device_is_lost(const struct gpu_device *device)
{
    return device->lost;
}

void gpu_device_watch_loss(struct gpu_device *device, void (*tell)(void *argument), void *argument)
{
    device->loss_argument = argument;
    device->tell_loss = tell;
}

bool device_check(struct gpu_device *device, VkResult result, const char *doing)
{
    if (result < 0 && !atomic_exchange(&device->lost, true)) {
        log_error("the device is lost: Vulkan error %d while %s", result, doing);
        if (device->tell_loss)
            device->tell_loss(device->loss_argument);
    }
    return result >= 0;
}

void gpu_device_give_up(struct gpu_device *device, const char *doing)
{
    device_check(device, VK_ERROR_OUT_OF_DEVICE_MEMORY, doing);
}

void *device_new_object(struct gpu_device *device, size_t size,
                        void (*release)(struct gpu_device *, struct gpu_object *))
{
    struct gpu_object *object = allocate(size);
    object->release = release;
    object->id = device_new_id(device);
    return object;
}

void gpu_destroy(struct gpu_device *device, void *destroyed)
{
    struct gpu_object *object = destroyed;
    if (!object)
        return;
    object_push(&device->destroyed, object);
    device->destroyed_count++;
}

static const void *intern(struct gpu_device *device, const void *state, size_t size)
{
    mutex_lock(&device->lock);
    const void *copy = map_intern(&device->states, state, size);
    mutex_unlock(&device->lock);
    return copy;
}

const struct gpu_blend *gpu_intern_blend(struct gpu_device *device, const struct gpu_blend *blend)
{
    return intern(device, blend, sizeof(*blend));
}

const struct gpu_vertex_layout *gpu_intern_vertex_layout(struct gpu_device *device,
                                                         const struct gpu_vertex_layout *layout)
{
    return intern(device, layout, sizeof(*layout));
}

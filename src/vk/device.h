/* The inside of a device, shared by the files of the core. */
#pragma once

#include "util/jobs.h"
#include "util/log.h"
#include "util/map.h"
#include "vk/executor.h"
#include "vk/memory.h"
#include "vk/pipeline_log.h"
#include "vk/stream.h"
#include "vk/uploader.h"
#include "vk/worker.h"

#define TRY(call)                \
    do {                         \
        VkResult tried = (call); \
        if (tried < 0)           \
            return tried;        \
    } while (0)

/* Calls a vkCreate function. Vulkan leaves the handle undefined on failure, and our clean-ups want it null. */
#define CREATE(device, function, info, made)                                             \
    ({                                                                                   \
        VkResult outcome = (device)->vk.function((device)->handle, info, nullptr, made); \
        if (outcome < 0)                                                                 \
            *(made) = VK_NULL_HANDLE;                                                    \
        outcome;                                                                         \
    })

enum {
    STAGING_BATCH_BYTES = IS_32_BIT ? 8 * MIB : 32 * MIB,
    HOST_SLACK = 256, /* after a host buffer that has memory of its own */
};

struct gpu_device {
    struct stream stream; /* the game's thread writes this, so it lies far from what the worker writes */

    struct VolkDeviceTable vk;
    VkDevice handle;
    const struct gpu_adapter *adapter;
    struct gpu_instance *instance;
    atomic_bool lost;
    bool is_software; /* and to be driven as such */
    void (*tell_loss)(void *argument);
    void *loss_argument;

    struct mutex queue_lock;
    struct condition batch_submitted;
    VkQueue queue;
    struct timeline timeline; /* its numbers are the stream's serials */
    struct memory memory;
    struct uploader uploader;
    struct jobs compiler;
    struct pipeline_log log;
    struct worker worker;

    _Atomic uint64_t last_id;
    _Atomic(struct gpu_object *) destroyed; /* since the last submission */
    atomic_uint destroyed_count;
    atomic_uint samplers, custom_borders; /* alive, which drivers limit */

    _Atomic uint64_t present_serial; /* of the latest */
    atomic_uint frame_draws, frame_passes, compiles;

    struct mutex lock; /* guards the maps below */
    struct map states, programs, set_layouts, pipeline_layouts, pre_rasters, joints;

    struct executor executor;
};

/* For objects and epochs. */
static inline uint64_t device_new_id(struct gpu_device *device)
{
    return ++device->last_id;
}

static inline void object_push(_Atomic(struct gpu_object *) *stack, struct gpu_object *object)
{
    object->next_destroyed = *stack;
    while (!atomic_compare_exchange_weak(stack, &object->next_destroyed, object))
        continue;
}

/* Allocates an object of `size` bytes that begins with a gpu_object. */
void *device_new_object(struct gpu_device *device, size_t size,
                        void (*release)(struct gpu_device *, struct gpu_object *));

/* For a failure that no caller can be told of: the device counts as lost from then on. True on success. */
bool device_check(struct gpu_device *device, VkResult result, const char *doing);

void buffer_release(struct gpu_device *device, struct gpu_object *object);

void stream_init(struct stream *stream, struct gpu_device *device);
void stream_finish(struct stream *stream);

/* Counts memory that stays in use until the open submission is done, to bound how much is in flight. */
void stream_count_bytes(struct stream *stream, uint32_t bytes);

/* Managed resources, shaders and the like outlive a lost device. So a Reset that finds the Vulkan device lost makes
 * another, and moves everything to it. */
#pragma once

#include "d3d9/format.h"
#include "vk/gpu.h"

struct device;

/* Part of each object that has something on the Vulkan device. */
struct gpu_user {
    struct list link;
    /* Optional: makes `fresh` on the next device, and changes nothing else. */
    VkResult (*prepare)(struct gpu_user *user, struct gpu_device *next);
    /* Cannot fail. The device has its next GPU by then. */
    void (*move)(struct gpu_user *user, struct device *device, struct gpu_device *old);
    void *fresh;
};

void gpu_user_join(struct gpu_user *user, struct device *device);
void gpu_user_leave(struct gpu_user *user, struct device *device); /* takes one that has not joined */

/* Objects are made and released on any thread, without the device's lock. This keeps device->gpu in place until the
 * scope ends. It may be nested, but must not span a wait for the device's lock: Reset would fail for as long. */
#define KEEPING_GPU(pointer) \
    struct device *const keeping [[gnu::cleanup(device_free_gpu), maybe_unused]] = device_keep_gpu(pointer)
struct device *device_keep_gpu(struct device *device);
void device_free_gpu(struct device *const *device);

/* Makes the first Vulkan device, or one in place of the lost one. A failure changes nothing. */
HRESULT device_start_gpu(struct device *device);

/* Once every user has left. */
void device_stop_gpu(struct device *device);

/* If `result` says that memory has run out, frees what the application has released. True if a second try is worth
 * it. Not during a draw. */
bool device_reclaim(struct device *device, HRESULT result);

/* An image of our own, reached through its one view. */
#pragma once

#include "vk/gpu.h"

/* Null if there is no memory. `use` is GPU_VIEW_SAMPLED or GPU_VIEW_TARGET. */
struct gpu_view *picture_create(struct gpu_device *device, VkFormat format, VkExtent2D size, enum gpu_view_use use);

/* Takes null. */
void picture_destroy(struct gpu_device *device, struct gpu_view *picture);

/* Direct3D allows more than some GPUs do. Each of these names what an object needs and the GPU lacks, or gives null. */
#pragma once

#include "vk/gpu.h"

const char *gpu_lacks_for_shader(const struct gpu_adapter *adapter, const struct program_info *info);
const char *gpu_lacks_for_bindings(const struct gpu_adapter *adapter, const struct binding *bindings, size_t count);
const char *gpu_lacks_for_view(const struct gpu_adapter *adapter, const struct gpu_view_desc *desc);
const char *gpu_lacks_for_vertices(const struct gpu_adapter *adapter, const struct gpu_vertex_layout *layout);

bool gpu_fetches_vertices(const struct gpu_adapter *adapter, VkFormat format);

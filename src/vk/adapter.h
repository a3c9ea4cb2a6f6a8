/* The Vulkan instance and the GPUs on it that meet our floor. */
#pragma once

#include <volk.h>

#include "util/base.h"

/* Optional extensions. Each is used where the driver has both it and the feature that we want from it. */
enum gpu_extension {
    GPU_PIPELINE_LIBRARY,
    GPU_DYNAMIC_RASTER, /* depth clipping, wireframe and the kind of line */
    GPU_DEPTH_CLIP,
    GPU_MULTI_DRAW,
    GPU_MEMORY_BUDGET,
    GPU_CUSTOM_BORDER_COLOR,
    GPU_ATTRIBUTE_DIVISOR,
    GPU_TRANSFORM_FEEDBACK,
    GPU_STENCIL_EXPORT,
    GPU_NON_SEAMLESS_CUBES,
    GPU_CONDITIONAL_RENDERING,
    GPU_LINE_RASTERIZATION,
    GPU_DEPTH_BIAS_CONTROL,
    GPU_FEEDBACK_LOOP_LAYOUT,
    GPU_BORDER_COLOR_SWIZZLE,
    GPU_FLOAT_CONTROLS_2,
    GPU_EXTENSION_COUNT
};

struct gpu_adapter {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkPhysicalDeviceFeatures features; /* of these two, only what extensions.c lists */
    VkPhysicalDeviceVulkan12Features features12;
    bool has[GPU_EXTENSION_COUNT];
    bool has_dynamic_multisampling; /* the sample count, the sample mask and alpha to coverage */
    uint8_t float_controls;         /* enum float_control */
    /* Driver bugs: these operations on an attachment use its image's format instead of its view's. */
    bool resolve_ignores_view_format, load_clear_ignores_view_format;
    uint8_t uuid[VK_UUID_SIZE];
    uint8_t luid[VK_LUID_SIZE]; /* the same in every DLL of the process, and never zero */
    uint64_t video_memory, system_memory;
    uint64_t largest_buffer, largest_allocation;
    uint32_t most_custom_borders, largest_divisor;
    uint32_t texel_buffer_alignment[2]; /* to read, and to write; 1 if a view may start at any texel */
    uint32_t queue_family;
    struct gpu_instance *instance;
};

struct gpu_instance {
    VkInstance handle;
    uint32_t adapter_count;
    struct gpu_adapter *adapters; /* the one that DECANT_GPU names first, then discrete, integrated, the rest */
};

/* Counted, and never null. Without a usable GPU it has no adapters, and one log line has named what is missing. */
struct gpu_instance *gpu_instance_acquire(void);
void gpu_instance_release(struct gpu_instance *released);

/* The same, for a DLL whose devices follow the sampling rules of Direct3D 10 and 11. */
struct gpu_instance *gpu_instance_acquire_for_dxgi(void);

/* The two functions above, as another of our DLLs has them. */
struct gpu_lender {
    struct gpu_instance *(*acquire)(void);
    void (*release)(struct gpu_instance *released);
    size_t adapter_size; /* the DLL may be from another build */
};

/* Acquires. Making an instance and examining its GPUs is a sixth of a start-up, so it takes the lender's. */
struct gpu_instance *gpu_instance_borrow(const struct gpu_lender *lender);

/* Acquiring does this. Doing it again invalidates the adapters that were listed before. */
void gpu_instance_list_adapters(struct gpu_instance *instance);

/* What games are told, which the settings can change. */
uint32_t gpu_reported_vendor(const struct gpu_adapter *adapter);
uint32_t gpu_reported_device(const struct gpu_adapter *adapter);
uint64_t gpu_reported_memory(uint64_t bytes);

/* The bytes of video or system memory that this process can use now, including what it uses already. */
uint64_t gpu_get_memory_budget(const struct gpu_adapter *adapter, bool is_video_memory);

VkFormatProperties gpu_format_features(const struct gpu_adapter *adapter, VkFormat format);

/* The sample counts that a 2D render target or depth buffer of this format can have; 0 if it can be neither. */
VkSampleCountFlags gpu_format_samples(const struct gpu_adapter *adapter, VkFormat format);

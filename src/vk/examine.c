#include "vk/examine.h"

#include "shader/shader.h"
#include "util/map.h"
#include "vk/extensions.h"

#define FEATURE_LEVEL(major, minor) ((major) << 12 | (minor) << 8)
#define PROPERTIES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

static void read_identity(struct gpu_adapter *adapter, uint32_t index)
{
    VkPhysicalDeviceIDProperties ids = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES };
    extensions_read_properties(adapter, &ids);
    memcpy(adapter->uuid, ids.deviceUUID, VK_UUID_SIZE);
    uint32_t made_up[2] = { hash_bytes(ids.deviceUUID, VK_UUID_SIZE), index + 1 };
    memcpy(adapter->luid, ids.deviceLUIDValid ? (void *)ids.deviceLUID : made_up, VK_LUID_SIZE);
}

static void read_memory(struct gpu_adapter *adapter)
{
    vkGetPhysicalDeviceMemoryProperties(adapter->handle, &adapter->memory);
    for (uint32_t i = 0; i < adapter->memory.memoryHeapCount; i++) {
        const VkMemoryHeap *heap = &adapter->memory.memoryHeaps[i];
        if (heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            adapter->video_memory += heap->size;
        else
            adapter->system_memory += heap->size;
    }
}

static void read_limits(struct gpu_adapter *adapter)
{
    /* Not Vulkan 1.1's struct: it holds the LUID, which Wine takes two milliseconds to find. */
    VkPhysicalDeviceMaintenance3Properties sizes = { .sType = PROPERTIES(MAINTENANCE_3_PROPERTIES) };
    VkPhysicalDeviceVulkan13Properties v13 = { .sType = PROPERTIES(VULKAN_1_3_PROPERTIES), .pNext = &sizes };
    extensions_read_properties(adapter, &v13);
    adapter->largest_allocation = sizes.maxMemoryAllocationSize;
    adapter->largest_buffer = MIN(v13.maxBufferSize, INT32_MAX); /* slices have 32-bit offsets */
    adapter->texel_buffer_alignment[0] =
        v13.uniformTexelBufferOffsetSingleTexelAlignment ? 1 : v13.uniformTexelBufferOffsetAlignmentBytes;
    adapter->texel_buffer_alignment[1] =
        v13.storageTexelBufferOffsetSingleTexelAlignment ? 1 : v13.storageTexelBufferOffsetAlignmentBytes;

    VkPhysicalDeviceCustomBorderColorPropertiesEXT borders = { .sType =
                                                                   PROPERTIES(CUSTOM_BORDER_COLOR_PROPERTIES_EXT) };
    if (adapter->has[GPU_CUSTOM_BORDER_COLOR])
        extensions_read_properties(adapter, &borders);
    adapter->most_custom_borders = borders.maxCustomBorderColorSamplers;

    VkPhysicalDeviceVertexAttributeDivisorPropertiesEXT divisors = {
        .sType = PROPERTIES(VERTEX_ATTRIBUTE_DIVISOR_PROPERTIES_EXT), .maxVertexAttribDivisor = 1
    };
    if (adapter->has[GPU_ATTRIBUTE_DIVISOR])
        extensions_read_properties(adapter, &divisors);
    adapter->largest_divisor = divisors.maxVertexAttribDivisor;
}

static void read_float_controls(struct gpu_adapter *adapter)
{
    VkPhysicalDeviceFloatControlsProperties controls = { .sType = PROPERTIES(FLOAT_CONTROLS_PROPERTIES) };
    extensions_read_properties(adapter, &controls);
    bool is_independent = controls.denormBehaviorIndependence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
    adapter->float_controls =
        (controls.shaderSignedZeroInfNanPreserveFloat32 ? FLOAT_PRESERVE_SPECIAL_VALUES_32 : 0) |
        (controls.shaderSignedZeroInfNanPreserveFloat64 ? FLOAT_PRESERVE_SPECIAL_VALUES_64 : 0) |
        (controls.shaderDenormFlushToZeroFloat32 && is_independent ? FLOAT_FLUSH_DENORMALS_32 : 0) |
        (controls.shaderDenormPreserveFloat64 && is_independent ? FLOAT_PRESERVE_DENORMALS_64 : 0) |
        (adapter->has[GPU_FLOAT_CONTROLS_2] ? FLOAT_FAST_MATH_MODE : 0);
}

static void detect_driver_bugs(struct gpu_adapter *adapter)
{
    constexpr uint32_t NVIDIA_560_28_3 = 560u << 22 | 28 << 14 | 3 << 6;
    VkPhysicalDeviceDriverProperties driver = { .sType = PROPERTIES(DRIVER_PROPERTIES) };
    extensions_read_properties(adapter, &driver);
    bool is_nvidia = driver.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
    adapter->resolve_ignores_view_format = is_nvidia;
    adapter->load_clear_ignores_view_format = is_nvidia && adapter->properties.driverVersion < NVIDIA_560_28_3;
}

static bool can_present(const struct gpu_adapter *adapter, uint32_t family)
{
#ifdef _WIN32
    return vkGetPhysicalDeviceWin32PresentationSupportKHR(adapter->handle, family);
#else
    return true;
#endif
}

/* A family that cannot present still serves a program that draws to no window. */
static bool find_queue(struct gpu_adapter *adapter)
{
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    uint32_t best = count;
    for (uint32_t i = 0; i < count; i++) {
        if ((families[i].queueFlags & wanted) == wanted && (best == count || !can_present(adapter, best)))
            best = i;
    }
    adapter->queue_family = best;
    /* The limit speaks for all families, and only ours matters. */
    adapter->properties.limits.timestampComputeAndGraphics = best < count && families[best].timestampValidBits;
    return best < count;
}

/* Vulkan promises one of these as a target, but not that it can be read or copied. */
static bool has_usable_stencil(const struct gpu_adapter *adapter)
{
    VkFormatProperties format;
    vkGetPhysicalDeviceFormatProperties(adapter->handle, VK_FORMAT_D24_UNORM_S8_UINT, &format);
    if (!(format.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT))
        vkGetPhysicalDeviceFormatProperties(adapter->handle, VK_FORMAT_D32_SFLOAT_S8_UINT, &format);
    return format.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
}

const char *gpu_examine(struct gpu_adapter *adapter, uint32_t index)
{
    vkGetPhysicalDeviceProperties(adapter->handle, &adapter->properties);
    if (adapter->properties.apiVersion < VK_API_VERSION_1_3)
        return "Vulkan 1.3";
    read_identity(adapter, index);
    read_memory(adapter);
    if (!has_usable_stencil(adapter))
        return "a stencil format that can be sampled";
    const char *missing = find_queue(adapter) ? extensions_probe(adapter) : "a graphics queue";
    read_limits(adapter);
    read_float_controls(adapter);
    detect_driver_bugs(adapter);
    return missing;
}

/* A level needs the limits that games count on without asking. Some real GPUs fall short of others, such as the number
 * of a stage's inputs, and there only the object that goes past one is refused (lacks.c). */

static bool has_textures(const VkPhysicalDeviceLimits *most, uint32_t edge, uint32_t layers)
{
    return most->maxImageDimension1D >= edge && most->maxImageDimension2D >= edge &&
           most->maxImageDimensionCube >= edge && most->maxImageDimension3D >= 2048 &&
           most->maxFramebufferWidth >= edge && most->maxFramebufferHeight >= edge &&
           most->maxImageArrayLayers >= layers;
}

static bool has_storage(const VkPhysicalDeviceLimits *most, uint32_t views)
{
    return most->maxPerStageDescriptorStorageImages >= views && most->maxPerStageDescriptorStorageBuffers >= views;
}

static bool reaches_10_0(const struct gpu_adapter *adapter)
{
    const VkPhysicalDeviceFeatures *has = &adapter->features;
    const VkPhysicalDeviceLimits *most = &adapter->properties.limits;
    return has->geometryShader && has->multiViewport && has->dualSrcBlend && has->shaderCullDistance &&
           has->fullDrawIndexUint32 && adapter->has[GPU_TRANSFORM_FEEDBACK] && has_textures(most, 8192, 512) &&
           most->maxColorAttachments >= MAX_TARGETS && most->maxUniformBufferRange >= 64 * KIB &&
           most->maxPerStageDescriptorUniformBuffers >= 14 && most->maxPerStageDescriptorSampledImages >= MAX_TEXTURES;
}

static bool reaches_11_0(const struct gpu_adapter *adapter)
{
    const VkPhysicalDeviceFeatures *has = &adapter->features;
    const VkPhysicalDeviceLimits *most = &adapter->properties.limits;
    return has->tessellationShader && has->fragmentStoresAndAtomics && has->drawIndirectFirstInstance &&
           has->shaderImageGatherExtended && has_textures(most, 16384, 2048) && has_storage(most, 8) &&
           most->maxBoundDescriptorSets >= GRAPHICS_STAGE_COUNT && most->maxComputeWorkGroupInvocations >= 1024 &&
           most->maxComputeSharedMemorySize >= 32 * KIB && most->maxTexelGatherOffset >= 31;
}

uint32_t gpu_feature_level(const struct gpu_adapter *adapter)
{
    const VkPhysicalDeviceFeatures *has = &adapter->features;
    if (!reaches_10_0(adapter))
        return FEATURE_LEVEL(9, 3);
    if (!has->imageCubeArray || !has->sampleRateShading)
        return FEATURE_LEVEL(10, 0);
    if (!reaches_11_0(adapter))
        return FEATURE_LEVEL(10, 1);
    if (!has->logicOp || !has->vertexPipelineStoresAndAtomics || !has_storage(&adapter->properties.limits, MAX_STORAGE))
        return FEATURE_LEVEL(11, 0);
    return FEATURE_LEVEL(11, 1);
}

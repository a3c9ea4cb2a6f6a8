/* The specification's table of required limits. The validation layer above holds Decant to what is set here.
 * Left out are the limits of what Decant does not use: sparse memory, input attachments, subgroups and multiview. */
#include "faults/layer.h"

enum { ONE_OR_FOUR = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT };

/* No feature level asks for more of these. */
static void lower_for_every_gpu(VkPhysicalDeviceLimits *limits)
{
    limits->maxMemoryAllocationCount = 4096;
    limits->maxSamplerAllocationCount = 4000;
    limits->maxStorageBufferRange = 1 << 27;
    limits->maxPushConstantsSize = 128;
    limits->maxDescriptorSetUniformBuffersDynamic = 8;
    limits->maxDescriptorSetStorageBuffersDynamic = 4;
    limits->maxPerStageDescriptorSamplers = 16;
    limits->maxDescriptorSetSamplers = 96;
    limits->maxVertexInputBindings = 16;
    limits->maxVertexInputAttributes = 16;
    limits->maxVertexInputAttributeOffset = 2047;
    limits->maxVertexInputBindingStride = 2048;
    limits->maxTessellationGenerationLevel = 64;
    limits->maxTessellationPatchSize = 32;
    limits->maxGeometryShaderInvocations = 32;
    limits->maxGeometryTotalOutputComponents = 1024;
    limits->maxFragmentDualSrcAttachments = 1;
    limits->maxDrawIndirectCount = 1;
    limits->maxSamplerAnisotropy = 16;
    limits->maxViewports = 16;
    limits->maxClipDistances = 8;
    limits->maxCullDistances = 8;
    limits->maxCombinedClipAndCullDistances = 8;
    limits->maxSampleMaskWords = 1;
    limits->minTexelOffset = -8;
    limits->maxTexelOffset = 7;
    limits->minMemoryMapAlignment = 64;
    limits->minUniformBufferOffsetAlignment = 256;
    limits->minStorageBufferOffsetAlignment = 256;
    limits->bufferImageGranularity = 131072;
    limits->nonCoherentAtomSize = 256;
    for (int axis = 0; axis < 3; axis++)
        limits->maxComputeWorkGroupCount[axis] = 65535;
}

static void lower_by_level(VkPhysicalDeviceLimits *limits)
{
#define LOWER(name, minimal, level_11) limits->name = is_minimal() ? (minimal) : (level_11)
    LOWER(maxImageDimension1D, 4096, 16384);
    LOWER(maxImageDimension2D, 4096, 16384);
    LOWER(maxImageDimension3D, 256, 2048);
    LOWER(maxImageDimensionCube, 4096, 16384);
    LOWER(maxImageArrayLayers, 256, 2048);
    LOWER(maxFramebufferWidth, 4096, 16384);
    LOWER(maxFramebufferHeight, 4096, 16384);
    LOWER(maxViewportDimensions[0], 4096, 16384);
    LOWER(maxViewportDimensions[1], 4096, 16384);
    LOWER(viewportBoundsRange[0], -8192, -32768);
    LOWER(viewportBoundsRange[1], 8191, 32767);
    LOWER(maxColorAttachments, 4, 8);
    LOWER(maxFragmentOutputAttachments, 4, 8);
    LOWER(maxUniformBufferRange, 16384, 65536);
    LOWER(maxBoundDescriptorSets, 4, 5);
    LOWER(maxPerStageDescriptorUniformBuffers, 12, 14);
    LOWER(maxPerStageDescriptorSampledImages, 16, 128);
    LOWER(maxPerStageDescriptorStorageBuffers, 4, 64);
    LOWER(maxPerStageDescriptorStorageImages, 4, 64);
    LOWER(maxComputeSharedMemorySize, 16384, 32768);
    LOWER(maxComputeWorkGroupInvocations, 128, 1024);
    LOWER(maxComputeWorkGroupSize[0], 128, 1024);
    LOWER(maxComputeWorkGroupSize[1], 128, 1024);
    LOWER(maxComputeWorkGroupSize[2], 64, 64);
    LOWER(minTexelGatherOffset, -8, -32);
    LOWER(maxTexelGatherOffset, 7, 31);
#undef LOWER
    limits->maxDescriptorSetUniformBuffers = 6 * limits->maxPerStageDescriptorUniformBuffers;
    limits->maxDescriptorSetSampledImages = 6 * limits->maxPerStageDescriptorSampledImages;
    limits->maxDescriptorSetStorageBuffers = 6 * limits->maxPerStageDescriptorStorageBuffers;
    limits->maxDescriptorSetStorageImages = 6 * limits->maxPerStageDescriptorStorageImages;
}

/* Past these, an object is refused at any level. The other GPU keeps lavapipe's, so that it can run every test. */
static void lower_for_the_minimal_gpu(VkPhysicalDeviceLimits *limits)
{
    limits->maxTexelBufferElements = 65536;
    limits->minTexelBufferOffsetAlignment = 256;
    limits->maxPerStageResources = 128;
    limits->maxFramebufferLayers = 256;
    limits->maxVertexOutputComponents = 64;
    limits->maxTessellationControlPerVertexInputComponents = 64;
    limits->maxTessellationControlPerVertexOutputComponents = 64;
    limits->maxTessellationControlPerPatchOutputComponents = 120;
    limits->maxTessellationControlTotalOutputComponents = 2048;
    limits->maxTessellationEvaluationInputComponents = 64;
    limits->maxTessellationEvaluationOutputComponents = 64;
    limits->maxGeometryInputComponents = 64;
    limits->maxGeometryOutputComponents = 64;
    limits->maxGeometryOutputVertices = 256;
    limits->maxFragmentInputComponents = 64;
    limits->maxFragmentCombinedOutputResources = 4;
    limits->maxDrawIndexedIndexValue = (1 << 24) - 1;
    limits->maxSamplerLodBias = 2;
    limits->subPixelPrecisionBits = 4;
    limits->subTexelPrecisionBits = 4;
    limits->mipmapPrecisionBits = 4;
    limits->viewportSubPixelBits = 0;
    limits->pointSizeRange[1] = 64;
    limits->lineWidthRange[1] = 8;
    limits->framebufferColorSampleCounts = ONE_OR_FOUR;
    limits->framebufferDepthSampleCounts = ONE_OR_FOUR;
    limits->framebufferStencilSampleCounts = ONE_OR_FOUR;
    limits->framebufferNoAttachmentsSampleCounts = ONE_OR_FOUR;
    limits->sampledImageColorSampleCounts = ONE_OR_FOUR;
    limits->sampledImageDepthSampleCounts = ONE_OR_FOUR;
    limits->sampledImageStencilSampleCounts = ONE_OR_FOUR;
    limits->sampledImageIntegerSampleCounts = VK_SAMPLE_COUNT_1_BIT;
    limits->storageImageSampleCounts = VK_SAMPLE_COUNT_1_BIT;
    limits->timestampComputeAndGraphics = VK_FALSE;
}

static void lower_limits(VkPhysicalDeviceProperties *properties)
{
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    lower_for_every_gpu(&properties->limits);
    lower_by_level(&properties->limits);
    if (is_minimal())
        lower_for_the_minimal_gpu(&properties->limits);
    else
        properties->limits.maxComputeWorkGroupCount[0] = INT32_MAX; /* as on NVIDIA's GPUs */
}

static void lower_further_limits(VkBaseOutStructure *structure)
{
#define LOWER(type_name, type, member, value)                              \
    if (structure->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type_name) \
    ((VkPhysicalDevice##type *)structure)->member = (value)
    LOWER(VULKAN_1_1_PROPERTIES, Vulkan11Properties, maxMemoryAllocationSize, 1 << 30);
    LOWER(MAINTENANCE_3_PROPERTIES, Maintenance3Properties, maxMemoryAllocationSize, 1 << 30);
    LOWER(VULKAN_1_2_PROPERTIES, Vulkan12Properties, supportedDepthResolveModes, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT);
    LOWER(VULKAN_1_2_PROPERTIES, Vulkan12Properties, supportedStencilResolveModes, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT);
    LOWER(VULKAN_1_3_PROPERTIES, Vulkan13Properties, maxBufferSize, 1 << 30);
    LOWER(MAINTENANCE_4_PROPERTIES, Maintenance4Properties, maxBufferSize, 1 << 30);
    LOWER(CUSTOM_BORDER_COLOR_PROPERTIES_EXT, CustomBorderColorPropertiesEXT, maxCustomBorderColorSamplers, 32);
    LOWER(MULTI_DRAW_PROPERTIES_EXT, MultiDrawPropertiesEXT, maxMultiDrawCount, 1024);
    LOWER(VERTEX_ATTRIBUTE_DIVISOR_PROPERTIES_EXT, VertexAttributeDivisorPropertiesEXT, maxVertexAttribDivisor, 65535);
    /* This turns on the workarounds for that driver's resolves and clears. */
    LOWER(DRIVER_PROPERTIES, DriverProperties, driverID, VK_DRIVER_ID_NVIDIA_PROPRIETARY);
    if (!is_minimal())
        return;
    LOWER(VULKAN_1_2_PROPERTIES, Vulkan12Properties, framebufferIntegerColorSampleCounts, VK_SAMPLE_COUNT_1_BIT);
    LOWER(VULKAN_1_3_PROPERTIES, Vulkan13Properties, uniformTexelBufferOffsetAlignmentBytes, 256);
    LOWER(VULKAN_1_3_PROPERTIES, Vulkan13Properties, storageTexelBufferOffsetAlignmentBytes, 256);
    LOWER(VULKAN_1_3_PROPERTIES, Vulkan13Properties, uniformTexelBufferOffsetSingleTexelAlignment, VK_FALSE);
    LOWER(VULKAN_1_3_PROPERTIES, Vulkan13Properties, storageTexelBufferOffsetSingleTexelAlignment, VK_FALSE);
    LOWER(TRANSFORM_FEEDBACK_PROPERTIES_EXT, TransformFeedbackPropertiesEXT, maxTransformFeedbackStreams, 1);
    LOWER(TRANSFORM_FEEDBACK_PROPERTIES_EXT, TransformFeedbackPropertiesEXT, maxTransformFeedbackBuffers, 1);
#undef LOWER
}

HOOK(void, vkGetPhysicalDeviceProperties, VkPhysicalDevice gpu, VkPhysicalDeviceProperties *properties)
{
    next_vkGetPhysicalDeviceProperties(gpu, properties);
    lower_limits(properties);
}

HOOK(void, vkGetPhysicalDeviceProperties2, VkPhysicalDevice gpu, VkPhysicalDeviceProperties2 *properties)
{
    next_vkGetPhysicalDeviceProperties2(gpu, properties);
    lower_limits(&properties->properties);
    for (VkBaseOutStructure *more = properties->pNext; more; more = more->pNext)
        lower_further_limits(more);
}

HOOK(void, vkGetPhysicalDeviceQueueFamilyProperties, VkPhysicalDevice gpu, uint32_t *count,
     VkQueueFamilyProperties *families)
{
    next_vkGetPhysicalDeviceQueueFamilyProperties(gpu, count, families);
    for (uint32_t i = 0; families && is_minimal() && i < *count; i++)
        families[i].timestampValidBits = 0;
}

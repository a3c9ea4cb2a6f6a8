/* What we ask of a driver, as one chain of feature structs that serves both to query and to enable. */
#pragma once

#include "vk/adapter.h"

struct feature_chain {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceRobustness2FeaturesEXT robustness;
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT library;
    VkPhysicalDeviceExtendedDynamicState3FeaturesEXT dynamic_state;
    VkPhysicalDeviceDepthClipEnableFeaturesEXT depth_clip;
    VkPhysicalDeviceMultiDrawFeaturesEXT multi_draw;
    VkPhysicalDeviceCustomBorderColorFeaturesEXT border_color;
    VkPhysicalDeviceVertexAttributeDivisorFeaturesEXT divisor;
    VkPhysicalDeviceTransformFeedbackFeaturesEXT transform_feedback;
    VkPhysicalDeviceNonSeamlessCubeMapFeaturesEXT cubes;
    VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions;
    VkPhysicalDeviceLineRasterizationFeaturesEXT lines;
    VkPhysicalDeviceDepthBiasControlFeaturesEXT bias;
    VkPhysicalDeviceAttachmentFeedbackLoopLayoutFeaturesEXT feedback_loop;
    VkPhysicalDeviceBorderColorSwizzleFeaturesEXT border_swizzle;
    VkPhysicalDeviceShaderFloatControls2FeaturesKHR float_controls;

    const char *names[GPU_EXTENSION_COUNT + 3];
    uint32_t name_count;
};

/* Fills in the adapter's features and extensions. Returns the name of something required that it lacks, or null. */
const char *extensions_probe(struct gpu_adapter *adapter);

/* Fills in one struct that extends VkPhysicalDeviceProperties2. */
void extensions_read_properties(const struct gpu_adapter *adapter, void *structure);

/* The features and extension names to create a device with. */
void extensions_request(const struct gpu_adapter *adapter, struct feature_chain *chain);

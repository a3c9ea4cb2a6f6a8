#include "vk/extensions.h"

#include "util/options.h"

#define AT(member) offsetof(struct feature_chain, member)
#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name##_FEATURES_EXT

static const char *const required_extensions[] = { "VK_KHR_swapchain", "VK_EXT_robustness2" };

struct feature {
    const char *name;
    size_t offset;
};

#define REQUIRED(group, name) { #name, AT(group.name) }
static const struct feature required_features[] = {
    REQUIRED(core.features, robustBufferAccess),
    REQUIRED(core.features, textureCompressionBC),
    REQUIRED(core.features, shaderClipDistance),
    REQUIRED(core.features, independentBlend),
    REQUIRED(core.features, depthClamp),
    REQUIRED(v11, shaderDrawParameters),
    REQUIRED(v12, timelineSemaphore),
    REQUIRED(v12, hostQueryReset),
    REQUIRED(v13, dynamicRendering),
    REQUIRED(v13, synchronization2),
    REQUIRED(v13, maintenance4),
    REQUIRED(v13, shaderDemoteToHelperInvocation),
    REQUIRED(robustness, robustBufferAccess2),
    REQUIRED(robustness, robustImageAccess2),
    REQUIRED(robustness, nullDescriptor),
};

/* The test runner reads this table and the next, to hide each of their entries in turn. */
#define WELCOME(group, name) { #name, AT(group.name) }
static const struct feature optional_features[] = {
    WELCOME(core.features, depthBiasClamp),
    WELCOME(core.features, depthBounds),
    WELCOME(core.features, drawIndirectFirstInstance),
    WELCOME(core.features, dualSrcBlend),
    WELCOME(core.features, fillModeNonSolid),
    WELCOME(core.features, fragmentStoresAndAtomics),
    WELCOME(core.features, fullDrawIndexUint32),
    WELCOME(core.features, geometryShader),
    WELCOME(core.features, imageCubeArray),
    WELCOME(core.features, largePoints),
    WELCOME(core.features, logicOp),
    WELCOME(core.features, multiViewport),
    WELCOME(core.features, occlusionQueryPrecise),
    WELCOME(core.features, pipelineStatisticsQuery),
    WELCOME(core.features, sampleRateShading),
    WELCOME(core.features, samplerAnisotropy),
    WELCOME(core.features, shaderCullDistance),
    WELCOME(core.features, shaderFloat64),
    WELCOME(core.features, shaderImageGatherExtended),
    WELCOME(core.features, shaderStorageImageExtendedFormats),
    WELCOME(core.features, shaderStorageImageReadWithoutFormat),
    WELCOME(core.features, shaderStorageImageWriteWithoutFormat),
    WELCOME(core.features, shaderTessellationAndGeometryPointSize),
    WELCOME(core.features, tessellationShader),
    WELCOME(core.features, vertexPipelineStoresAndAtomics),
    WELCOME(core.features, wideLines),
    WELCOME(v12, samplerFilterMinmax),
    WELCOME(v12, samplerMirrorClampToEdge),
    WELCOME(v12, shaderOutputLayer),
    WELCOME(v12, shaderOutputViewportIndex),
};

static const struct {
    const char *name;
    VkStructureType type;
    size_t structure, features[3]; /* offsets in the chain; 0 for none */
} optional[GPU_EXTENSION_COUNT] = {
    [GPU_PIPELINE_LIBRARY] = { "VK_EXT_graphics_pipeline_library",
                               FEATURES(GRAPHICS_PIPELINE_LIBRARY),
                               AT(library),
                               { AT(library.graphicsPipelineLibrary) } },
    [GPU_DYNAMIC_RASTER] = { "VK_EXT_extended_dynamic_state3",
                             FEATURES(EXTENDED_DYNAMIC_STATE_3),
                             AT(dynamic_state),
                             { AT(dynamic_state.extendedDynamicState3DepthClipEnable),
                               AT(dynamic_state.extendedDynamicState3PolygonMode),
                               AT(dynamic_state.extendedDynamicState3LineRasterizationMode) } },
    [GPU_DEPTH_CLIP] = { "VK_EXT_depth_clip_enable",
                         FEATURES(DEPTH_CLIP_ENABLE),
                         AT(depth_clip),
                         { AT(depth_clip.depthClipEnable) } },
    [GPU_MULTI_DRAW] = { "VK_EXT_multi_draw", FEATURES(MULTI_DRAW), AT(multi_draw), { AT(multi_draw.multiDraw) } },
    [GPU_MEMORY_BUDGET] = { .name = "VK_EXT_memory_budget" },
    [GPU_CUSTOM_BORDER_COLOR] = { "VK_EXT_custom_border_color",
                                  FEATURES(CUSTOM_BORDER_COLOR),
                                  AT(border_color),
                                  { AT(border_color.customBorderColors),
                                    AT(border_color.customBorderColorWithoutFormat) } },
    [GPU_ATTRIBUTE_DIVISOR] = { "VK_EXT_vertex_attribute_divisor",
                                FEATURES(VERTEX_ATTRIBUTE_DIVISOR),
                                AT(divisor),
                                { AT(divisor.vertexAttributeInstanceRateDivisor),
                                  AT(divisor.vertexAttributeInstanceRateZeroDivisor) } },
    [GPU_TRANSFORM_FEEDBACK] = { "VK_EXT_transform_feedback",
                                 FEATURES(TRANSFORM_FEEDBACK),
                                 AT(transform_feedback),
                                 { AT(transform_feedback.transformFeedback), AT(transform_feedback.geometryStreams) } },
    [GPU_STENCIL_EXPORT] = { .name = "VK_EXT_shader_stencil_export" },
    [GPU_NON_SEAMLESS_CUBES] = { "VK_EXT_non_seamless_cube_map",
                                 FEATURES(NON_SEAMLESS_CUBE_MAP),
                                 AT(cubes),
                                 { AT(cubes.nonSeamlessCubeMap) } },
    [GPU_CONDITIONAL_RENDERING] = { "VK_EXT_conditional_rendering",
                                    FEATURES(CONDITIONAL_RENDERING),
                                    AT(conditions),
                                    { AT(conditions.conditionalRendering) } },
    [GPU_LINE_RASTERIZATION] = { "VK_EXT_line_rasterization",
                                 FEATURES(LINE_RASTERIZATION),
                                 AT(lines),
                                 { AT(lines.bresenhamLines), AT(lines.smoothLines) } },
    [GPU_DEPTH_BIAS_CONTROL] = { "VK_EXT_depth_bias_control",
                                 FEATURES(DEPTH_BIAS_CONTROL),
                                 AT(bias),
                                 { AT(bias.depthBiasControl),
                                   AT(bias.leastRepresentableValueForceUnormRepresentation) } },
    [GPU_FEEDBACK_LOOP_LAYOUT] = { "VK_EXT_attachment_feedback_loop_layout",
                                   FEATURES(ATTACHMENT_FEEDBACK_LOOP_LAYOUT),
                                   AT(feedback_loop),
                                   { AT(feedback_loop.attachmentFeedbackLoopLayout) } },
    [GPU_BORDER_COLOR_SWIZZLE] = { "VK_EXT_border_color_swizzle",
                                   FEATURES(BORDER_COLOR_SWIZZLE),
                                   AT(border_swizzle),
                                   { AT(border_swizzle.borderColorSwizzle) } },
    [GPU_FLOAT_CONTROLS_2] = { "VK_KHR_shader_float_controls2",
                               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT_CONTROLS_2_FEATURES_KHR,
                               AT(float_controls),
                               { AT(float_controls.shaderFloatControls2) } },
};

/* A driver can have GPU_DYNAMIC_RASTER's features of the same extension without these. */
static const size_t dynamic_multisampling_features[] = {
    AT(dynamic_state.extendedDynamicState3RasterizationSamples),
    AT(dynamic_state.extendedDynamicState3SampleMask),
    AT(dynamic_state.extendedDynamicState3AlphaToCoverageEnable),
};

static VkBool32 *flag(struct feature_chain *chain, size_t offset)
{
    return (VkBool32 *)((char *)chain + offset);
}

static void add_struct(struct feature_chain *chain, size_t offset, VkStructureType type)
{
    VkBaseOutStructure *structure = (VkBaseOutStructure *)((char *)chain + offset);
    structure->sType = type;
    structure->pNext = chain->core.pNext;
    chain->core.pNext = structure;
}

static void link_chain(const struct gpu_adapter *adapter, struct feature_chain *chain)
{
    *chain = (struct feature_chain){ .core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2 };
    add_struct(chain, AT(v11), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    add_struct(chain, AT(v12), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    add_struct(chain, AT(v13), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    add_struct(chain, AT(robustness), FEATURES(ROBUSTNESS_2));
    for (int i = 0; i < GPU_EXTENSION_COUNT; i++) {
        if (adapter->has[i] && optional[i].structure)
            add_struct(chain, optional[i].structure, optional[i].type);
    }
}

static bool is_listed(const VkExtensionProperties *list, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!strcmp(list[i].extensionName, name))
            return true;
    }
    return false;
}

static const char *probe_names(struct gpu_adapter *adapter)
{
    uint32_t count = 0;
    if (vkEnumerateDeviceExtensionProperties(adapter->handle, nullptr, &count, nullptr) < 0)
        count = 0;
    VkExtensionProperties *list = allocate(count * sizeof(*list));
    if (vkEnumerateDeviceExtensionProperties(adapter->handle, nullptr, &count, list) < 0)
        count = 0;

    const char *missing = nullptr;
    for (size_t i = 0; i < COUNT_OF(required_extensions); i++) {
        if (!is_listed(list, count, required_extensions[i]))
            missing = required_extensions[i];
    }
    const char *hidden = option_text(OPTION_HIDE_EXTENSIONS);
    for (int i = 0; i < GPU_EXTENSION_COUNT; i++) {
        bool is_hidden = !strcmp(hidden, "all") || strstr(hidden, optional[i].name);
        adapter->has[i] = !is_hidden && is_listed(list, count, optional[i].name);
    }
    free(list);
    return missing;
}

void extensions_read_properties(const struct gpu_adapter *adapter, void *structure)
{
    VkPhysicalDeviceProperties2 properties = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                               .pNext = structure };
    vkGetPhysicalDeviceProperties2(adapter->handle, &properties);
}

static bool links_quickly(const struct gpu_adapter *adapter)
{
    VkPhysicalDeviceGraphicsPipelineLibraryPropertiesEXT library = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_PROPERTIES_EXT
    };
    extensions_read_properties(adapter, &library);
    /* Direct3D's vertex shaders do not know how their outputs will be interpolated. */
    return library.graphicsPipelineLibraryFastLinking &&
           library.graphicsPipelineLibraryIndependentInterpolationDecoration;
}

/* The extension promises one buffer and nothing else, which no level of Direct3D could do with. */
static bool captures_enough(const struct gpu_adapter *adapter)
{
    VkPhysicalDeviceTransformFeedbackPropertiesEXT most = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT
    };
    extensions_read_properties(adapter, &most);
    return most.maxTransformFeedbackBuffers >= 4 && most.maxTransformFeedbackStreams >= 4 &&
           most.maxTransformFeedbackBufferSize >= INT32_MAX && most.transformFeedbackQueries &&
           most.transformFeedbackDraw;
}

static void take_features(struct gpu_adapter *adapter, struct feature_chain *offered)
{
    struct feature_chain taken = {};
    for (size_t i = 0; i < COUNT_OF(required_features); i++)
        *flag(&taken, required_features[i].offset) = VK_TRUE;
    for (const struct feature *feature = optional_features; feature < optional_features + COUNT_OF(optional_features);
         feature++) {
        if (!strstr(option_text(OPTION_HIDE_EXTENSIONS), feature->name))
            *flag(&taken, feature->offset) = *flag(offered, feature->offset);
    }
    adapter->features = taken.core.features;
    adapter->features12 = taken.v12;
    /* A stage that makes points has to write their size. */
    adapter->features.geometryShader &= adapter->features.shaderTessellationAndGeometryPointSize;
    adapter->features.tessellationShader &= adapter->features.shaderTessellationAndGeometryPointSize;
}

const char *extensions_probe(struct gpu_adapter *adapter)
{
    const char *missing = probe_names(adapter);
    if (missing)
        return missing;

    struct feature_chain chain;
    link_chain(adapter, &chain);
    vkGetPhysicalDeviceFeatures2(adapter->handle, &chain.core);
    for (size_t i = 0; i < COUNT_OF(required_features); i++) {
        if (!*flag(&chain, required_features[i].offset))
            return required_features[i].name;
    }
    for (int i = 0; i < GPU_EXTENSION_COUNT; i++) {
        for (size_t k = 0; k < COUNT_OF(optional[i].features) && optional[i].features[k]; k++)
            adapter->has[i] = adapter->has[i] && *flag(&chain, optional[i].features[k]);
    }
    adapter->has[GPU_DYNAMIC_RASTER] &= adapter->has[GPU_DEPTH_CLIP];
    adapter->has[GPU_BORDER_COLOR_SWIZZLE] &= adapter->has[GPU_CUSTOM_BORDER_COLOR];
    adapter->has_dynamic_multisampling = adapter->has[GPU_DYNAMIC_RASTER];
    for (size_t i = 0; i < COUNT_OF(dynamic_multisampling_features); i++)
        adapter->has_dynamic_multisampling &= *flag(&chain, dynamic_multisampling_features[i]);
    adapter->has[GPU_PIPELINE_LIBRARY] = adapter->has[GPU_PIPELINE_LIBRARY] && links_quickly(adapter);
    adapter->has[GPU_TRANSFORM_FEEDBACK] = adapter->has[GPU_TRANSFORM_FEEDBACK] && captures_enough(adapter);
    take_features(adapter, &chain);
    return nullptr;
}

void extensions_request(const struct gpu_adapter *adapter, struct feature_chain *chain)
{
    link_chain(adapter, chain);
    void *after_v12 = chain->v12.pNext;
    chain->core.features = adapter->features;
    chain->v12 = adapter->features12;
    chain->v12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    chain->v12.pNext = after_v12;
    for (size_t i = 0; i < COUNT_OF(required_features); i++)
        *flag(chain, required_features[i].offset) = VK_TRUE;
    for (size_t i = 0; i < COUNT_OF(dynamic_multisampling_features); i++)
        *flag(chain, dynamic_multisampling_features[i]) = adapter->has_dynamic_multisampling;

    for (size_t i = 0; i < COUNT_OF(required_extensions); i++)
        chain->names[chain->name_count++] = required_extensions[i];
    if (adapter->has[GPU_PIPELINE_LIBRARY])
        chain->names[chain->name_count++] = "VK_KHR_pipeline_library";
    for (int i = 0; i < GPU_EXTENSION_COUNT; i++) {
        if (!adapter->has[i])
            continue;
        chain->names[chain->name_count++] = optional[i].name;
        for (size_t k = 0; k < COUNT_OF(optional[i].features) && optional[i].features[k]; k++)
            *flag(chain, optional[i].features[k]) = VK_TRUE;
    }
}

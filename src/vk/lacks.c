#include "vk/lacks.h"

#include <spirv/unified1/spirv.h>

#include "vk/layout.h"

/* Both return from the function, which has `adapter`. */
#define CHECK_LIMIT(value, name)                       \
    do {                                               \
        if ((value) > adapter->properties.limits.name) \
            return "a higher " #name;                  \
    } while (0)

#define CHECK_FEATURE(capability, is_present, name)               \
    do {                                                          \
        if (wanted == SpvCapability##capability && !(is_present)) \
            return name;                                          \
    } while (0)

/* The rest come with the feature level. */
static const char *lacks_capability(const struct gpu_adapter *adapter, SpvCapability wanted)
{
    const VkPhysicalDeviceFeatures *has = &adapter->features;
    CHECK_FEATURE(Float64, has->shaderFloat64, "shaderFloat64");
    CHECK_FEATURE(CullDistance, has->shaderCullDistance, "shaderCullDistance");
    CHECK_FEATURE(Geometry, has->geometryShader, "geometryShader");
    CHECK_FEATURE(SampleRateShading, has->sampleRateShading, "sampleRateShading");
    CHECK_FEATURE(SampledCubeArray, has->imageCubeArray, "imageCubeArray");
    CHECK_FEATURE(ImageGatherExtended, has->shaderImageGatherExtended, "shaderImageGatherExtended");
    CHECK_FEATURE(ShaderLayer, adapter->features12.shaderOutputLayer, "shaderOutputLayer");
    CHECK_FEATURE(ShaderViewportIndex, adapter->features12.shaderOutputViewportIndex, "shaderOutputViewportIndex");
    CHECK_FEATURE(StencilExportEXT, adapter->has[GPU_STENCIL_EXPORT], "VK_EXT_shader_stencil_export");
    return nullptr;
}

struct descriptor_counts {
    uint32_t uniforms, sampled, storage_images, storage_buffers;
};

static struct descriptor_counts count_descriptors(const struct binding *bindings, size_t count)
{
    uint32_t of[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1] = {};
    for (size_t i = 0; i < count; i++)
        of[descriptor_type(bindings[i].type)]++;
    return (struct descriptor_counts){
        of[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER],
        of[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] + of[VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER],
        of[VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] + of[VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER],
        of[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER],
    };
}

/* Every GPU has Direct3D's 16 samplers. */
const char *gpu_lacks_for_bindings(const struct gpu_adapter *adapter, const struct binding *bindings, size_t count)
{
    struct descriptor_counts of = count_descriptors(bindings, count);
    CHECK_LIMIT(of.uniforms, maxPerStageDescriptorUniformBuffers);
    CHECK_LIMIT(of.sampled, maxPerStageDescriptorSampledImages);
    CHECK_LIMIT(of.storage_images, maxPerStageDescriptorStorageImages);
    CHECK_LIMIT(of.storage_buffers, maxPerStageDescriptorStorageBuffers);
    CHECK_LIMIT(of.uniforms + of.sampled + of.storage_images + of.storage_buffers, maxPerStageResources);
    return nullptr;
}

static const char *lacks_for_stage(const struct gpu_adapter *adapter, enum stage stage,
                                   const struct shader_needs *needs)
{
    /* Built-in outputs count too. Direct3D keeps a register for the position, so its limit is always enough. */
    enum { POSITION_AND_SIZE = 5, DIRECT3D_COMPONENTS = 128 };
    uint32_t inputs = bit_width(needs->inputs);
    uint32_t outputs = bit_width(needs->outputs);
    struct descriptor_counts of = count_descriptors(needs->bindings.items, needs->bindings.count);
    switch (stage) {
    case STAGE_VERTEX:
        CHECK_LIMIT(inputs, maxVertexInputAttributes);
        CHECK_LIMIT(MIN(4 * outputs + POSITION_AND_SIZE, DIRECT3D_COMPONENTS), maxVertexOutputComponents);
        break;
    case STAGE_HULL:
        CHECK_LIMIT(4 * inputs, maxTessellationControlPerVertexInputComponents);
        CHECK_LIMIT(4 * outputs, maxTessellationControlPerVertexOutputComponents);
        break;
    case STAGE_DOMAIN:
        CHECK_LIMIT(4 * inputs, maxTessellationEvaluationInputComponents);
        CHECK_LIMIT(4 * outputs, maxTessellationEvaluationOutputComponents);
        break;
    case STAGE_GEOMETRY:
        CHECK_LIMIT(4 * inputs, maxGeometryInputComponents);
        CHECK_LIMIT(4 * outputs, maxGeometryOutputComponents);
        CHECK_LIMIT(needs->emitted_vertices, maxGeometryOutputVertices);
        break;
    case STAGE_PIXEL:
        CHECK_LIMIT(4 * inputs, maxFragmentInputComponents);
        CHECK_LIMIT(outputs, maxFragmentOutputAttachments);
        CHECK_LIMIT(__builtin_popcount(needs->outputs) + of.storage_images + of.storage_buffers,
                    maxFragmentCombinedOutputResources);
        break;
    default:
        CHECK_LIMIT(needs->shared_bytes, maxComputeSharedMemorySize);
        CHECK_LIMIT(needs->group_size[0] * needs->group_size[1] * needs->group_size[2], maxComputeWorkGroupInvocations);
        for (int axis = 0; axis < 3; axis++)
            CHECK_LIMIT(needs->group_size[axis], maxComputeWorkGroupSize[axis]);
        break;
    }
    return nullptr;
}

static const char *lacks_for_stores(const struct gpu_adapter *adapter, const struct program_info *info)
{
    bool stores = false;
    FOR_EACH_ITEM (binding, info->needs.bindings)
        stores |= binding->type >= BINDING_STORAGE_IMAGE;
    if (!stores || info->stage == STAGE_COMPUTE)
        return nullptr;
    if (info->stage == STAGE_PIXEL)
        return adapter->features.fragmentStoresAndAtomics ? nullptr : "fragmentStoresAndAtomics";
    return adapter->features.vertexPipelineStoresAndAtomics ? nullptr : "vertexPipelineStoresAndAtomics";
}

const char *gpu_lacks_for_shader(const struct gpu_adapter *adapter, const struct program_info *info)
{
    const struct shader_needs *needs = &info->needs;
    const char *lack = lacks_for_stage(adapter, info->stage, needs);
    if (!lack)
        lack = lacks_for_stores(adapter, info);
    /* Of models 1 to 3 only the generic variant can have too many, and draws do without that. */
    if (!lack && !info->legacy)
        lack = gpu_lacks_for_bindings(adapter, needs->bindings.items, needs->bindings.count);
    for (size_t i = 0; !lack && i < needs->capabilities.count; i++)
        lack = lacks_capability(adapter, needs->capabilities.items[i]);
    return lack;
}

static const char *lacks_for_buffer_view(const struct gpu_adapter *adapter, const struct gpu_view_desc *desc)
{
    if (!desc->format) {
        CHECK_LIMIT(desc->size, maxStorageBufferRange);
        return nullptr;
    }
    bool is_storage = desc->use == GPU_VIEW_STORAGE;
    CHECK_LIMIT(desc->size / gpu_format_info(desc->format).bytes, maxTexelBufferElements);
    if (desc->offset % adapter->texel_buffer_alignment[is_storage])
        return "texel buffers that start at any texel";
    VkFormatFeatureFlags wanted =
        is_storage ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
    return gpu_format_features(adapter, desc->format).bufferFeatures & wanted ? nullptr : "this use of the format";
}

const char *gpu_lacks_for_view(const struct gpu_adapter *adapter, const struct gpu_view_desc *desc)
{
    static const VkFormatFeatureFlags wanted[] = {
        [GPU_VIEW_SAMPLED] = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT,
        [GPU_VIEW_TARGET] = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT,
        [GPU_VIEW_STORAGE] = VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT,
    };
    const struct gpu_image *image = desc->image;
    if (!image)
        return desc->use == GPU_VIEW_TARGET ? nullptr : lacks_for_buffer_view(adapter, desc);
    if (desc->use == GPU_VIEW_TARGET)
        CHECK_LIMIT(desc->layer_count, maxFramebufferLayers);
    /* The image's own format was checked when it was made, unless it may have usages that suit only another. */
    bool is_checked = image->format.aspects != VK_IMAGE_ASPECT_COLOR_BIT ||
                      (!image->desc.any_view_format && !image->desc.other_format);
    return is_checked || gpu_format_features(adapter, desc->format).optimalTilingFeatures & wanted[desc->use]
               ? nullptr
               : "this use of the format";
}

bool gpu_fetches_vertices(const struct gpu_adapter *adapter, VkFormat format)
{
    return gpu_format_features(adapter, format).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
}

const char *gpu_lacks_for_vertices(const struct gpu_adapter *adapter, const struct gpu_vertex_layout *layout)
{
    for (uint32_t i = 0; i < layout->count; i++) {
        const struct gpu_vertex_element *element = &layout->elements[i];
        CHECK_LIMIT(element->slot + 1u, maxVertexInputBindings);
        CHECK_LIMIT(element->offset, maxVertexInputAttributeOffset);
        if (!gpu_fetches_vertices(adapter, element->format))
            return "a vertex format";
        if (layout->instanced >> element->slot & 1 && layout->divisors[element->slot] > adapter->largest_divisor)
            return "VK_EXT_vertex_attribute_divisor, or a higher maxVertexAttribDivisor";
    }
    return nullptr;
}

/* A logged pipeline comes from a file, so it must pass all that a draw's own state has passed on its way. */
#include "shader/legacy.h"
#include "vk/device.h"
#include "vk/lacks.h"
#include "vk/pipeline_record.h"

bool vertex_element_is_in_reach(const struct gpu_adapter *adapter, const struct vertex_input *input,
                                const struct gpu_vertex_element *element)
{
    const VkPhysicalDeviceLimits *limits = &adapter->properties.limits;
    return element->offset <= limits->maxVertexInputAttributeOffset &&
           input->strides[element->slot] <= limits->maxVertexInputBindingStride &&
           gpu_fetches_vertices(adapter, element->format);
}

static bool input_suits(const struct gpu_adapter *adapter, const struct vertex_input *input)
{
    for (uint32_t i = 0; i < input->layout->count; i++) {
        if (!vertex_element_is_in_reach(adapter, input, &input->layout->elements[i]))
            return false;
    }
    return !gpu_lacks_for_vertices(adapter, input->layout);
}

static bool targets_suit(const struct gpu_adapter *adapter, const struct target_formats *formats)
{
    const VkPhysicalDeviceLimits *limits = &adapter->properties.limits;
    VkSampleCountFlags samples = formats->depth ? gpu_format_samples(adapter, formats->depth) : ~0u;
    for (uint32_t slot = 0; slot < formats->color_count; slot++) {
        if (formats->colors[slot])
            samples &= gpu_format_samples(adapter, formats->colors[slot]);
    }
    if (samples == ~0u)
        samples = limits->framebufferNoAttachmentsSampleCounts;
    return samples & formats->samples && formats->color_count <= limits->maxColorAttachments;
}

static bool wrap_suits(const struct gpu_adapter *adapter, const struct pipeline_key *key)
{
    const struct fixed_geometry_key *wrap = key->shaders[STAGE_GEOMETRY]->key;
    const struct legacy_vertex_key *vertex = key->shaders[STAGE_VERTEX]->key;
    return vertex && vertex->clip_plane_count == wrap->clip_plane_count &&
           key->topology == (wrap->is_line ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST) &&
           fixed_geometry_inputs(wrap) <= adapter->properties.limits.maxGeometryInputComponents;
}

static bool shaders_suit(const struct gpu_adapter *adapter, const struct pipeline_key *key)
{
    for (int stage = 0; stage < GRAPHICS_STAGE_COUNT; stage++) {
        const struct gpu_shader *shader = key->shaders[stage];
        if (shader && shader->key && !program_key_is_valid(shader->program->program, shader->key))
            return false;
    }
    /* Our own passes cannot be fitted to a game's stages. The absence of a pixel shader, which has no output, can. */
    const struct gpu_shader *pixel = key->shaders[STAGE_PIXEL];
    const struct gpu_shader *geometry = key->shaders[STAGE_GEOMETRY];
    bool is_own_pass = !pixel->program->program && pixel->spirv.outputs;
    if (is_own_pass && (key->shaders[STAGE_VERTEX]->program->program || key->shaders[STAGE_HULL] ||
                        (geometry && geometry->program->program)))
        return false;
    return !geometry || !geometry->key || wrap_suits(adapter, key);
}

bool pipeline_record_suits(const struct gpu_adapter *adapter, const struct pipeline_key *key)
{
    return (!key->wireframe || adapter->features.fillModeNonSolid) &&
           (!key->formats->feedback_loops || adapter->has[GPU_FEEDBACK_LOOP_LAYOUT]) &&
           (!blend_is_dual_source(key->blend) || adapter->features.dualSrcBlend) &&
           key->control_points <= adapter->properties.limits.maxTessellationPatchSize &&
           input_suits(adapter, key->input) && targets_suit(adapter, key->formats) && shaders_suit(adapter, key);
}

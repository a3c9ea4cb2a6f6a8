#include "vk/dynamic_state.h"

#include "vk/device.h"

/* Inside the functions below, `now` is the state wanted, `was` the one applied, and `known` whether there is one. */
#define CHANGED(member) (!known || __builtin_memcmp(&now->member, &was->member, sizeof(now->member)) != 0)

static void apply_topology(struct executor *ex)
{
    struct cmd_set_topology wanted = ex->state.draw.topology;
    const struct cmd_set_topology *now = &wanted;
    struct cmd_set_topology *was = &ex->applied.topology;
    bool known = ex->applied.has_topology;
    const uint32_t strips = 1 << VK_PRIMITIVE_TOPOLOGY_LINE_STRIP | 1 << VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP |
                            1 << VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY |
                            1 << VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY;
    wanted.restart = wanted.restart && strips >> wanted.topology & 1;
    if (CHANGED(topology))
        ex->vk->vkCmdSetPrimitiveTopology(ex->commands, now->topology);
    if (CHANGED(restart))
        ex->vk->vkCmdSetPrimitiveRestartEnable(ex->commands, now->restart);
    *was = *now;
    ex->applied.has_topology = true;
}

/* Vulkan lets a driver's unit of bias be up to two steps of a fixed-point format, and lavapipe's is. */
static float steps_in_bias_unit(const struct executor *ex)
{
    const struct gpu_view *depth = ex->pass.targets.depth;
    bool is_fixed_point =
        depth && (depth->desc.format == VK_FORMAT_D16_UNORM || depth->desc.format == VK_FORMAT_D24_UNORM_S8_UINT);
    return is_fixed_point && ex->device->adapter->properties.vendorID == VK_VENDOR_ID_MESA ? 2 : 1;
}

static void set_bias(struct executor *ex, const struct gpu_raster *raster, bool is_even)
{
    const struct gpu_adapter *adapter = ex->device->adapter;
    float clamp = adapter->features.depthBiasClamp ? raster->bias_clamp : 0;
    ex->applied.has_even_bias = is_even;
    ex->vk->vkCmdSetDepthBiasEnable(ex->commands, raster->depth_bias != 0 || raster->slope_bias != 0);
    if (is_even && adapter->has[GPU_DEPTH_BIAS_CONTROL]) {
        VkDepthBiasRepresentationInfoEXT steps = {
            .sType = VK_STRUCTURE_TYPE_DEPTH_BIAS_REPRESENTATION_INFO_EXT,
            .depthBiasRepresentation = VK_DEPTH_BIAS_REPRESENTATION_LEAST_REPRESENTABLE_VALUE_FORCE_UNORM_EXT,
        };
        VkDepthBiasInfoEXT info = { VK_STRUCTURE_TYPE_DEPTH_BIAS_INFO_EXT, &steps, raster->depth_bias, clamp,
                                    raster->slope_bias };
        ex->vk->vkCmdSetDepthBias2EXT(ex->commands, &info);
        return;
    }
    ex->vk->vkCmdSetDepthBias(ex->commands, raster->depth_bias, clamp, raster->slope_bias);
}

static void apply_raster(struct executor *ex)
{
    const struct gpu_adapter *adapter = ex->device->adapter;
    struct gpu_raster wanted = ex->state.draw.raster;
    wanted.depth_bias /= steps_in_bias_unit(ex);
    const struct gpu_raster *now = &wanted;
    struct gpu_raster *was = &ex->applied.raster;
    bool known = ex->applied.has_raster;
    if (CHANGED(cull))
        ex->vk->vkCmdSetCullMode(ex->commands, now->cull);
    if (CHANGED(front_counter_clockwise))
        ex->vk->vkCmdSetFrontFace(ex->commands, now->front_counter_clockwise ? VK_FRONT_FACE_COUNTER_CLOCKWISE
                                                                             : VK_FRONT_FACE_CLOCKWISE);
    if (CHANGED(no_depth_clip) && adapter->has[GPU_DYNAMIC_RASTER])
        ex->vk->vkCmdSetDepthClipEnableEXT(ex->commands, !now->no_depth_clip);
    const struct gpu_view *depth = ex->pass.targets.depth;
    bool is_even = now->depth_bias != 0 && depth && depth->desc.image->desc.has_even_bias;
    if (CHANGED(depth_bias) || CHANGED(slope_bias) || CHANGED(bias_clamp) || is_even != ex->applied.has_even_bias)
        set_bias(ex, now, is_even);
    *was = *now;
    ex->applied.has_raster = true;
}

static void set_stencil_face(struct executor *ex, VkStencilFaceFlags side, struct gpu_stencil_face face)
{
    ex->vk->vkCmdSetStencilOp(ex->commands, side, face.fail, face.pass, face.depth_fail, face.compare);
}

static void apply_depth_stencil(struct executor *ex)
{
    const struct gpu_depth_stencil *now = &ex->state.draw.depth_stencil;
    struct gpu_depth_stencil *was = &ex->applied.depth_stencil;
    bool known = ex->applied.has_depth_stencil;
    if (CHANGED(depth_test))
        ex->vk->vkCmdSetDepthTestEnable(ex->commands, now->depth_test != 0);
    if (CHANGED(depth_write))
        ex->vk->vkCmdSetDepthWriteEnable(ex->commands, now->depth_write != 0);
    if (CHANGED(depth_compare))
        ex->vk->vkCmdSetDepthCompareOp(ex->commands, now->depth_compare);
    if (CHANGED(bounds_test))
        ex->vk->vkCmdSetDepthBoundsTestEnable(ex->commands,
                                              now->bounds_test && ex->device->adapter->features.depthBounds);
    if (CHANGED(min_bound) || CHANGED(max_bound))
        ex->vk->vkCmdSetDepthBounds(ex->commands, CLAMP(now->min_bound, 0, 1), CLAMP(now->max_bound, 0, 1));
    if (CHANGED(stencil_test))
        ex->vk->vkCmdSetStencilTestEnable(ex->commands, now->stencil_test != 0);
    if (CHANGED(front))
        set_stencil_face(ex, VK_STENCIL_FACE_FRONT_BIT, now->front);
    if (CHANGED(back))
        set_stencil_face(ex, VK_STENCIL_FACE_BACK_BIT, now->back);
    if (CHANGED(read_mask))
        ex->vk->vkCmdSetStencilCompareMask(ex->commands, VK_STENCIL_FACE_FRONT_AND_BACK, now->read_mask);
    if (CHANGED(write_mask))
        ex->vk->vkCmdSetStencilWriteMask(ex->commands, VK_STENCIL_FACE_FRONT_AND_BACK, now->write_mask);
    if (CHANGED(reference))
        ex->vk->vkCmdSetStencilReference(ex->commands, VK_STENCIL_FACE_FRONT_AND_BACK, now->reference);
    *was = *now;
    ex->applied.has_depth_stencil = true;
}

void dynamic_state_apply_lines(struct executor *ex, const struct line_style *was)
{
    const struct gpu_adapter *adapter = ex->device->adapter;
    const struct line_style *now = &ex->applied.pipeline->lines;
    bool known = was != nullptr;
    if (!adapter->has[GPU_DYNAMIC_RASTER])
        return;
    if (CHANGED(polygons))
        ex->vk->vkCmdSetPolygonModeEXT(ex->commands, now->polygons);
    if (CHANGED(mode) && adapter->has[GPU_LINE_RASTERIZATION])
        ex->vk->vkCmdSetLineRasterizationModeEXT(ex->commands, now->mode);
    if (CHANGED(width))
        ex->vk->vkCmdSetLineWidth(ex->commands, now->width);
}

void dynamic_state_apply_multisample(struct executor *ex, const struct multisample_state *state)
{
    ex->vk->vkCmdSetRasterizationSamplesEXT(ex->commands, state->samples);
    ex->vk->vkCmdSetSampleMaskEXT(ex->commands, state->samples, &state->mask);
    ex->vk->vkCmdSetAlphaToCoverageEnableEXT(ex->commands, state->alpha_to_coverage);
}

void dynamic_state_apply(struct executor *ex)
{
    if (ex->dirty & DIRTY_TOPOLOGY)
        apply_topology(ex);
    if (ex->dirty & DIRTY_RASTER)
        apply_raster(ex);
    if (ex->dirty & DIRTY_DEPTH_STENCIL)
        apply_depth_stencil(ex);
    if (ex->dirty & DIRTY_BLEND_COLOR)
        ex->vk->vkCmdSetBlendConstants(ex->commands, ex->state.blend_color);
}

#include "vk/viewport.h"

#include "vk/device.h"
#include "vk/pipeline.h"

float viewport_reach(const struct gpu_adapter *adapter)
{
    const uint32_t *most = adapter->properties.limits.maxViewportDimensions;
    return (float)MIN(most[0], most[1]) / 2;
}

/* Direct3D's y runs up in clip space and down on the screen, hence the negative height. */
ALWAYS_INLINE struct placement make_placement(const struct gpu_viewport *viewport, whole_quad pixels, quad fit)
{
    quad box = viewport->box;
    struct placement placement;
    placement.box = box * (quad){ 1, 1, 1, -1 } + __builtin_shufflevector(box, (quad){}, 4, 3, 4, 4);
    memcpy(&placement.depths, &viewport->min_depth, sizeof(placement.depths));
    placement.scissor_box = pixels - QUAD_FIRST_HALVES((whole_quad){}, pixels);
    placement.fit_numbers = fit;
    return placement;
}

/* For a viewport that is too large for the device, or too small to double. Along each axis where that is so, Vulkan's
 * takes just the pixels, and the positions move to match. */
[[gnu::noinline]] static void place_on_pixels(const struct executor *ex, const struct gpu_viewport *given,
                                              whole_quad pixels, struct placement *placement)
{
    struct placed_viewport placed = viewport_widen(*given);
    whole_quad suits = viewport_edges_suit(placed.viewport.box, pixels, viewport_reach(ex->device->adapter));
    quad fit = { placed.scale, placed.scale, 0, 0 };
    for (int axis = 0; axis < 2; axis++) {
        if (suits[axis] && suits[axis + 2])
            continue;
        double half = (pixels[axis + 2] - pixels[axis]) / 2.0;
        double given_half = given->box[axis + 2] / 2.0;
        double shift = given->box[axis] + given_half - (pixels[axis] + half);
        placed.viewport.box[axis] = (float)pixels[axis];
        placed.viewport.box[axis + 2] = (float)(2 * half);
        fit[axis] = (float)(given_half / half);
        fit[axis + 2] = (float)((axis ? -shift : shift) / half);
    }
    *placement = make_placement(&placed.viewport, pixels, fit);
}

ALWAYS_INLINE struct placement place(const struct executor *ex, uint32_t slot)
{
    const struct placed_viewport *placed = &ex->state.draw.viewports[slot];
    const struct gpu_viewport *viewport = &placed->viewport;
    whole_quad size = { (int32_t)ex->pass.area.width, (int32_t)ex->pass.area.height };
    whole_quad pixels = quad_clamp(viewport->pixels, QUAD_FIRST_HALVES(size, size));
    bool has_pixels = slot < ex->state.draw.viewport_count && pixels[0] < pixels[2] && pixels[1] < pixels[3];
    if (has_pixels && placed->scale > 0)
        return make_placement(viewport, pixels, (quad){ placed->scale, placed->scale, 0, 0 });

    /* Vulkan has no empty viewport, but it has an empty scissor. */
    struct placement placement = { .viewport = { 0, 1, 1, -1, 0, 1 }, .fit = ex->applied.placement.fit };
    if (has_pixels && viewport->box[2] > 0 && viewport->box[3] > 0)
        place_on_pixels(ex, viewport, pixels, &placement);
    return placement;
}

/* Sixteen fits are too many for push constants, so shaders that pick a viewport read theirs from a buffer. */
[[gnu::noinline]] static void apply_array(struct executor *ex)
{
    VkViewport viewports[MAX_VIEWPORTS];
    VkRect2D scissors[MAX_VIEWPORTS];
    struct viewport_fit fits[MAX_VIEWPORTS];
    for (uint32_t i = 0; i < MAX_VIEWPORTS; i++) {
        struct placement placed = place(ex, i);
        viewports[i] = placed.viewport;
        scissors[i] = placed.scissor;
        fits[i] = placed.fit;
    }
    ex->vk->vkCmdSetViewportWithCount(ex->commands, MAX_VIEWPORTS, viewports);
    ex->vk->vkCmdSetScissorWithCount(ex->commands, MAX_VIEWPORTS, scissors);
    ex->applied.has_viewport = false;

    if (!ex->viewport_fits || !same_words(ex->viewport_fits->data, fits, sizeof(fits))) {
        executor_destroy_later(ex, ex->viewport_fits);
        ex->viewport_fits = nullptr;
        device_check(ex->device, gpu_buffer_create(ex->device, GPU_BUFFER_HOST, sizeof(fits), fits, &ex->viewport_fits),
                     "setting viewports");
    }
    for (int stage = 0; stage < GRAPHICS_STAGE_COUNT; stage++) {
        ex->state.stages[stage].uniforms[UNIFORM_VIEWPORTS].buffer = ex->viewport_fits;
        ex->dirty |= DIRTY_UNIFORMS(stage);
    }
}

void viewports_apply(struct executor *ex)
{
    struct applied *applied = &ex->applied;
    struct placement *now = &applied->placement;
    struct placement first = place(ex, 0);
    if (ex->blit_source)
        first.fit = *ex->blit_source;
    bool keeps_fit = applied->has_fit && quad_all(first.fit_numbers == now->fit_numbers);
    bool keeps_scissor = applied->has_viewport && quad_all(first.scissor_box == now->scissor_box);
    bool keeps_viewport = applied->has_viewport && quad_all(first.box == now->box) && first.depths == now->depths;
    *now = first;
    applied->has_fit = true;
    applied->has_viewport = true;
    if (!keeps_fit)
        ex->vk->vkCmdPushConstants(ex->commands, applied->pipeline->layout->handle, VK_SHADER_STAGE_ALL_GRAPHICS,
                                   offsetof(struct push_constants, fit), sizeof(now->fit), &now->fit);
    if (applied->pipeline->picks_viewport) {
        apply_array(ex);
        return;
    }
    if (!keeps_viewport)
        ex->vk->vkCmdSetViewportWithCount(ex->commands, 1, &now->viewport);
    if (!keeps_scissor)
        ex->vk->vkCmdSetScissorWithCount(ex->commands, 1, &now->scissor);
}

VkExtent2D viewports_extent(const struct executor *ex)
{
    const VkPhysicalDeviceLimits *limits = &ex->device->adapter->properties.limits;
    int32_t right = 1;
    int32_t bottom = 1;
    for (uint32_t i = 0; i < ex->state.draw.viewport_count; i++) {
        right = MAX(right, ex->state.draw.viewports[i].viewport.pixels[2]);
        bottom = MAX(bottom, ex->state.draw.viewports[i].viewport.pixels[3]);
    }
    return (VkExtent2D){ MIN((uint32_t)right, limits->maxFramebufferWidth),
                         MIN((uint32_t)bottom, limits->maxFramebufferHeight) };
}

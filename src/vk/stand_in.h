/* What a shader gets in place of a view or sampler that Direct3D lets it use and Vulkan does not. For the worker.
 * Each stand-in is made at its first use, and lives as long as what it stands in for. */
#pragma once

#include "vk/executor.h"

/* Direct3D drivers let a shader read the first layer of an array as a plain texture, the faces of a cube as layers, and
 * the reverse. Null if the shapes have different bases, or the layers make no cube. */
struct gpu_view *view_as_shape(struct gpu_device *device, struct gpu_view *view, enum shape shape);

/* A raw or structured view as 32-bit texels, for a shader that declares a typed buffer. */
struct gpu_view *view_as_typed_buffer(struct gpu_device *device, struct gpu_view *view, uint8_t number);

/* For a binding whose number the view does not suit: floats as integers for atomics, or colour as a copy in a depth
 * format for comparisons. Null for anything else. */
struct gpu_view *view_as_number(struct gpu_device *device, struct gpu_view *view, uint8_t number);

/* Whether a sampled view has such a copy, and has been written since that was filled. */
static inline bool view_copy_is_stale(const struct gpu_view *view)
{
    const struct gpu_image *image = view->desc.image;
    return view->stand_in && (view->copied_write != image->hazard.written || image->awaits_clear);
}

/* Fills the copy. This ends the pass, and may draw. */
void view_refresh_copy(struct executor *ex, struct gpu_view *view);

struct gpu_sampler *sampler_without_filters(struct executor *ex, struct gpu_sampler *sampler);

/* The variant whose border has the sampler's colour when it is read through a view with `swizzle`. */
struct gpu_sampler *sampler_with_border_swizzle(struct executor *ex, struct gpu_sampler *sampler,
                                                VkComponentMapping swizzle);

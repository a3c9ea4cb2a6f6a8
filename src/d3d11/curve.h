/* The table that takes a back buffer's values to the screen's: its format's encoding, and then the game's gamma. */
#pragma once

#include "d3d11/device.h"

/* All zeros is one that has not been made. */
struct curve {
    struct gpu_image *image;
    struct gpu_view *view; /* null if values are shown as they are */
    bool is_made;
};

/* `gamma` is as in a frame. */
void curve_make(struct curve *curve, struct gpu_device *gpu, DXGI_FORMAT format, const DXGI_RGB *gamma);
void curve_drop(struct curve *curve, struct gpu_device *gpu);

/* The whole of a plain 2D image, as a present takes it. */
static inline struct gpu_view_desc presentable_view(struct gpu_image *image)
{
    return (struct gpu_view_desc){ .use = GPU_VIEW_SAMPLED,
                                   .shape = SHAPE_2D,
                                   .format = image->desc.format,
                                   .image = image,
                                   .level_count = 1,
                                   .layer_count = 1 };
}

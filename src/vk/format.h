/* Facts about the Vulkan formats that Direct3D maps to. */
#pragma once

#include <volk.h>

#include "shader/shader.h"

struct gpu_format {
    uint8_t bytes;   /* of a block; for depth with stencil, of the depth alone as a copy lays it out */
    uint8_t block;   /* texels along a block's edge: 4 if compressed, else 1 */
    uint8_t aspects; /* VkImageAspectFlags */
    uint8_t number;  /* enum number_kind */
};

struct gpu_format gpu_format_info(VkFormat format);

/* The format with the same layout whose values a shader reads as `number`. */
VkFormat gpu_format_as(VkFormat format, enum number_kind number);

/* Rows of blocks in memory. */
struct gpu_pixels {
    void *data;
    uint32_t row_pitch, slice_pitch;
};

/* The pitches of `extent` with no padding, for one aspect (0 for the format's first). `data` is null. */
struct gpu_pixels gpu_packed_pixels(VkFormat format, VkImageAspectFlags aspect, VkExtent3D extent);

void gpu_copy_pixels(struct gpu_pixels to, struct gpu_pixels from, uint32_t row_bytes, uint32_t rows, uint32_t slices);

static inline VkExtent3D gpu_level_extent(VkExtent3D extent, uint32_t level)
{
    return (VkExtent3D){ MAX(extent.width >> level, 1), MAX(extent.height >> level, 1), MAX(extent.depth >> level, 1) };
}

/* Copies, as the executor and the making of resources both record them. */
#pragma once

#include "vk/executor.h"

enum { COPY_ALIGNMENT = 48 }; /* a multiple of every block size */

static inline uint64_t copy_offset(uint64_t at_least)
{
    return (at_least + COPY_ALIGNMENT - 1) / COPY_ALIGNMENT * COPY_ALIGNMENT;
}

static inline VkImageAspectFlags first_aspect(VkImageAspectFlags aspects)
{
    return aspects & -aspects;
}

static inline struct gpu_slice part_of(const struct gpu_buffer *buffer, uint32_t offset, uint32_t size)
{
    return (struct gpu_slice){ buffer->slice.block, buffer->slice.offset + offset, size };
}

/* For pixels that lie in a buffer without padding. */
VkBufferImageCopy packed_copy(const struct gpu_image *image, const struct gpu_region *region, VkDeviceSize offset);

/* These leave the barriers to the caller. The first copies from.size bytes. */
void record_buffer_copy(struct recorder *recorder, struct gpu_slice to, struct gpu_slice from);
void record_image_zeros(struct recorder *recorder, const struct gpu_image *image, VkImageSubresourceRange range);

/* These two issue their own barriers, outside any pass. `hazard` is the buffer's, or null if only the host has touched
 * it. */
void transfer_pixels(struct recorder *recorder, bool to_image, struct gpu_image *image, const VkBufferImageCopy *copy,
                     const struct gpu_block *block, struct gpu_hazard *hazard);
void transfer_bytes(struct executor *ex, struct gpu_slice to, struct gpu_hazard *to_hazard, struct gpu_slice from,
                    struct gpu_hazard *from_hazard);

/* Scratch memory that a copy of pixels may start at. */
struct gpu_slice pixel_scratch(struct executor *ex, enum gpu_buffer_kind kind, uint32_t size);

/* Readies the executor to copy between two images, whose ranges do not overlap. */
void transfer_between(struct executor *ex, struct gpu_image *source, VkImageSubresourceRange from,
                      struct gpu_image *target, VkImageSubresourceRange to);

/* Copies between the buffer of a target view and the image that stands in for it, outside any pass. */
void transfer_buffer_target(struct executor *ex, const struct gpu_view *view, bool to_image);

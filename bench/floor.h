/* A renderer written straight on Vulkan: the least that the draw scenes can cost. It has every pipeline and descriptor
 * set ready, keeps all meshes in one buffer, and does not present. */
#pragma once

#include <volk.h>

#include "bench.h"

#define VK_CHECK(call) check_result((call) == VK_SUCCESS ? S_OK : E_FAIL, #call)

/* Mapped, and good for any use. */
struct floor_buffer {
    VkBuffer handle;
    char *bytes;
};

extern struct renderer {
    VkDevice device;
    VkCommandBuffer commands;
    VkPipelineLayout layout;
    VkPipeline *pipelines;
    VkDescriptorSet object_set, *material_sets;
    struct floor_buffer stream; /* what the program writes each frame */
    uint32_t streamed;          /* where in it the next write goes */
    uint32_t uniform_alignment;
    struct floor_buffer vertices, indices;
    VkDrawIndexedIndirectCommand *meshes;
} renderer;

constexpr VkFormat FLOOR_FORMAT = VK_FORMAT_B8G8R8A8_UNORM;
constexpr VkFormat FLOOR_DEPTH_FORMAT = VK_FORMAT_D32_SFLOAT_S8_UINT;

/* floor_device.c */
struct floor_buffer floor_buffer(VkDeviceSize size);
/* It is in the general layout, once the commands in hand have run. */
VkImageView floor_image(int width, int height, VkFormat format, VkImage *image);

/* floor_assets.c. Records its uploads in the commands in hand. */
void floor_load(void);

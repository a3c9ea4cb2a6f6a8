/* Descriptor set layouts and pipeline layouts, shared by content. Safe on any thread. */
#pragma once

#include "vk/program.h"

enum { MAX_BINDINGS = MAX_UNIFORMS + 2 * MAX_SAMPLERS + MAX_TEXTURES + 2 * MAX_STORAGE };

/* What an update template reads for each binding. */
union descriptor {
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
    VkBufferView texels;
};

struct set_layout {
    VkDescriptorSetLayout handle;
    VkDescriptorUpdateTemplate update;
    uint64_t id;
    bool is_too_large;      /* for the driver */
    uint32_t dynamic_count; /* its first uniforms take dynamic offsets */
};

struct layout {
    VkPipelineLayout handle; /* null if a shader is past the driver's limits, or the device is lost */
    const struct set_layout *sets[GRAPHICS_STAGE_COUNT];
    bool independent;
};

/* `shaders` are emitted, and indexed by set. An independent layout is for libraries and what they are linked into. */
const struct layout *layout_get(struct gpu_device *device, struct gpu_shader *const shaders[GRAPHICS_STAGE_COUNT],
                                bool independent);
void layouts_finish(struct gpu_device *device);

VkDescriptorType descriptor_type(enum binding_type type);

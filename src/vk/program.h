/* Programs, their variants, and the layouts that variants need. Safe on any thread. */
#pragma once

#include "util/jobs.h"
#include "util/map.h"
#include "vk/gpu.h"

struct gpu_shader {
    struct gpu_program *program;
    const void *key; /* null if generic, or if the program takes none */
    struct shader_link link;
    struct map linked; /* its twins with other links; under the device's lock */

    struct job emit; /* makes the members up to the next job */
    struct spirv spirv;
    VkShaderModule module;
    uint32_t uniform_count;
    uint8_t uniform_slots[MAX_UNIFORMS]; /* in binding order */
    bool writes_memory;

    struct job compile;
    VkPipeline compiled;         /* a library, or a whole compute pipeline */
    const struct layout *layout; /* of the compute pipeline */

    struct gpu_buffer *key_buffer; /* for when the generic variant stands in */
};

struct gpu_program {
    struct gpu_device *device;
    enum stage stage;
    uint64_t hash;           /* names it in the pipeline log */
    struct program *program; /* null for one of our own passes */
    struct stream_output *stream_output;
    size_t key_size;
    struct gpu_shader plain; /* the generic variant, or the only one */
    struct map variants;
};

/* A shader that was compiled with Decant. With no code, it is the absence of a shader in that stage. */
struct gpu_shader *shader_built_in(struct gpu_device *device, enum stage stage, const uint32_t *code, size_t size,
                                   const struct binding *bindings, uint32_t binding_count);

/* Returns `shader` with its SPIR-V and module made. */
struct gpu_shader *shader_emitted(struct gpu_shader *shader);
struct gpu_shader *shader_with_link(struct gpu_shader *shader, struct shader_link link);

/* The generic variant if it would draw the same picture, else null. */
struct gpu_shader *shader_generic(const struct gpu_shader *shader);

void programs_finish(struct gpu_device *device);

static inline VkShaderStageFlagBits vulkan_stage(enum stage stage)
{
    static const VkShaderStageFlagBits bits[] = {
        [STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
        [STAGE_PIXEL] = VK_SHADER_STAGE_FRAGMENT_BIT,
        [STAGE_GEOMETRY] = VK_SHADER_STAGE_GEOMETRY_BIT,
        [STAGE_HULL] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
        [STAGE_DOMAIN] = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
        [STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
    };
    return bits[stage];
}

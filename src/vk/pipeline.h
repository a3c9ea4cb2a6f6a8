/* Pipelines. A draw never waits for an optimised one if libraries can be linked instead. */
#pragma once

#include "vk/layout.h"
#include "vk/pass.h"

/* A vertex layout with the strides of its slots. Interned. */
struct vertex_input {
    const struct gpu_vertex_layout *layout;
    uint16_t strides[GPU_VERTEX_BUFFERS];
};

/* All that is not dynamic state. Everything behind a pointer is interned. */
struct pipeline_key {
    struct gpu_shader *shaders[GRAPHICS_STAGE_COUNT];
    const struct vertex_input *input;
    const struct gpu_blend *blend;
    const struct target_formats *formats;
    uint32_t sample_mask;
    uint8_t topology; /* the list of its class */
    uint8_t control_points;
    uint8_t wireframe : 1, line_mode : 7; /* the mode is 0 unless lines are drawn */
    uint8_t no_depth_clip;
};

/* Static in a whole pipeline. Libraries are compiled before it is known, so a linked one sets it as it is bound. */
struct line_style {
    VkPolygonMode polygons;
    VkLineRasterizationModeEXT mode;
    float width;
};

/* Dynamic in a linked pipeline whose pixel shader runs for each sample, since that shader's library needs it. */
struct multisample_state {
    VkSampleCountFlagBits samples; /* 0 where the state is static */
    VkSampleMask mask;
    bool alpha_to_coverage;
};

struct pipeline {
    VkPipeline handle;
    const struct layout *layout;
    struct gpu_shader *shaders[GRAPHICS_STAGE_COUNT]; /* as compiled: linked, and perhaps generic */
    struct gpu_buffer *keys[GRAPHICS_STAGE_COUNT];    /* for the generic ones */
    uint32_t sets;                                    /* mask of the stages that have bindings */
    uint32_t vertex_slots;                            /* mask of those it reads */
    uint32_t null_vertex_slot;                        /* the bit of the slot that feeds missing inputs, or 0 */
    uint32_t stepping_slot;                           /* the bit of the only slot that steps per vertex, or 0 */
    uint32_t vertex_bytes;                            /* how far into a vertex of that slot it reads */
    struct line_style lines;
    struct multisample_state dynamic_multisample;
    bool picks_viewport, reads_target_counts;
    bool writes_memory; /* through storage or stream output */
    const struct stream_output *stream_output;
};

/* An optimised pipeline, and the job that makes it. */
struct whole_pipeline {
    struct pipeline pipeline;
    struct job compile;
    const struct pipeline_key *key;
};

/* `key` must last as long as `whole`. */
void whole_pipeline_init(struct whole_pipeline *whole, const struct pipeline_key *key);

/* Replaces each of the pipeline's shaders with the variant that fits its neighbours, and notes what draws must know
 * about them. */
void pipeline_fit_shaders(const struct pipeline_key *key, bool is_whole, struct pipeline *pipeline);

/* The best pipeline for the executor's state and open pass, or null if that cannot draw. */
const struct pipeline *pipeline_get(struct executor *ex);
void pipelines_finish(struct executor *ex);

/* pipeline_build.c. These run on any thread, and give VK_NULL_HANDLE after logging why. */

/* The library of a vertex or pixel shader, or the pipeline of a compute shader. */
VkPipeline pipeline_compile_shader(struct gpu_shader *shader);

/* The library of a vertex shader and the stages between it and the rasterizer, which are fitted. */
VkPipeline pipeline_compile_pre_raster(struct gpu_shader *const shaders[GRAPHICS_STAGE_COUNT], uint8_t control_points);

/* Each takes a pipeline with its shaders and layout chosen, and fills in its handle and vertex slots. */
void pipeline_compile(struct gpu_device *device, const struct pipeline_key *key, struct pipeline *pipeline);

/* Returns the library that it had to make, which must outlive the pipeline. */
VkPipeline pipeline_link(struct gpu_device *device, const struct pipeline_key *key, VkPipeline pre_raster,
                         struct pipeline *pipeline);

static inline enum stage last_before_rasterizer(struct gpu_shader *const shaders[GRAPHICS_STAGE_COUNT])
{
    if (shaders[STAGE_GEOMETRY])
        return STAGE_GEOMETRY;
    return shaders[STAGE_DOMAIN] ? STAGE_DOMAIN : STAGE_VERTEX;
}

static inline bool reads_second_source(const struct gpu_target_blend *target)
{
    uint8_t highest =
        MAX(MAX(target->source, target->destination), MAX(target->source_alpha, target->destination_alpha));
    return target->enable && highest >= VK_BLEND_FACTOR_SRC1_COLOR;
}

static inline bool blend_is_dual_source(const struct gpu_blend *blend)
{
    return blend && reads_second_source(&blend->targets[0]);
}

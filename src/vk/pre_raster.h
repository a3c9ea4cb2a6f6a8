/* Libraries for draws with a geometry shader or tessellation. Vulkan compiles the stages before the rasterizer only
 * together, and Direct3D does not say before the draw which belong together, so that is guessed. Safe on any thread. */
#pragma once

#include "vk/program.h"

struct pre_raster {
    struct job compile;
    VkPipeline library;
};

/* Compiles nothing. `shaders` are not yet fitted, and a pixel shader among them is ignored. */
struct pre_raster *pre_raster_find(struct gpu_shader *const shaders[GRAPHICS_STAGE_COUNT], uint8_t control_points);

/* Starts to compile a program that the game has just created, with the latest ones whose signatures meet its own. */
void pre_raster_foresee(struct gpu_program *program);

void pre_rasters_finish(struct gpu_device *device);

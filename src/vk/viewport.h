/* Direct3D viewports as Vulkan viewports.
 *
 * Direct3D transforms by the viewport and then only scissors; Vulkan also clips to it, and limits its size. So the
 * Vulkan viewport may be another rectangle than the game's, and the vertex stage makes up the difference with a
 * viewport_fit. Which pixels may be drawn is always the scissor's business.
 */
#pragma once

#include "vk/executor.h"

/* A viewport that stays this near the origin is safe on the device. */
float viewport_reach(const struct gpu_adapter *adapter);

/* Needs the pipeline bound and the pass open. */
void viewports_apply(struct executor *ex);

/* The size of the smallest pass that holds every viewport. */
VkExtent2D viewports_extent(const struct executor *ex);

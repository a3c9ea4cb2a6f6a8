/* Converts vertex elements of any D3DDECLTYPE to and from four floats on the CPU. */
#pragma once

#include "d3d9/format.h"

/* Components that `type` does not have are (0, 0, 0, 1). */
void vertex_element_load(BYTE type, const void *element, float value[4]);

/* Leaves the components from `component_count` up unchanged. Integer types saturate. */
void vertex_element_store(BYTE type, void *element, const float value[4], uint32_t component_count);

/* The modern frame's shaders. */
#pragma once

#include <stddef.h>

#define LIGHT_COUNT 12

extern const char modern_hlsl[];

/* Wine's HLSL compiler cannot make these two stages. Each result lasts until the next call. */
const void *modern_hull_shader(size_t *size);
const void *modern_domain_shader(size_t *size);

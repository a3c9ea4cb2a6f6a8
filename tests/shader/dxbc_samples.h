/* A shader of each stage that uses much of what the stage has, as text for assembler.h. */
#pragma once

extern const char pixel_shader[], geometry_shader[], hull_shader[], domain_shader[], compute_shader[];
extern const char *const dxbc_samples[]; /* ends with null */

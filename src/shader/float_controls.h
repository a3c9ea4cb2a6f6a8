/* Execution modes for Direct3D's floating-point rules. By default a Vulkan driver may assume that no value is a NaN or
 * an infinity, and remove the checks for them. */
#pragma once

#include "shader/builder.h"

/* For shader models 1 to 3 and fixed function. Call it before emitting any arithmetic. */
void float_controls_declare_d3d9(struct sb *b);

/* For shader models 4 and 5. Call it after emitting the code, which determines whether doubles are used. */
void float_controls_declare_dxbc(struct sb *b);

/* Reads back exactly what a shader gives. */
#pragma once

#include "harness/d3d9_fixture.h"

enum { VALUE_STAGES = 4 };

/* Draws over a float target with the same texture coordinates at every vertex, and checks the middle pixel. */
void expect_shader_value(struct d3d9_fixture *t, const float coordinates[VALUE_STAGES][4], const float expected[4]);

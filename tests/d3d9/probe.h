/* Makes texture coordinates visible: a ramp texture's colour is the coordinate it was sampled at. */
#pragma once

#include "harness/d3d9_fixture.h"

struct vector {
    float x, y, z, w;
};

#define VECTOR(...) ((struct vector){ __VA_ARGS__ })
#define IDENTITY ((D3DMATRIX){ ._11 = 1, ._22 = 1, ._33 = 1, ._44 = 1 })
#define MIDDLE PIXEL(TARGET_SIZE / 2, TARGET_SIZE / 2)

/* The corners of the target in clip space, as a strip. */
extern const struct vector corners[4];

enum ramp {
    RAMP_2D,     /* red and green are u and v */
    RAMP_VOLUME, /* and blue is w */
    RAMP_CUBE,   /* the unit direction, halved, plus a half */
};

IDirect3DBaseTexture9 *create_ramp(struct d3d9_fixture *t, enum ramp kind);

/* Binds a ramp, filtered and clamped, and makes its colour the result of the fixed-function stages. */
void show_ramp(struct d3d9_fixture *t, DWORD stage, IDirect3DBaseTexture9 *ramp);

/* Binds a pixel shader whose colour is all four components of a stage's coordinate. */
void show_in_shader(struct d3d9_fixture *t, DWORD stage);

void stage_transform(struct d3d9_fixture *t, DWORD stage, DWORD flags, const D3DMATRIX *matrix);

/* The FVF bits that give a set one to four components. */
DWORD set_size(DWORD set, int components);

/* Covers the target with one set of coordinates, the same at each corner. */
void draw_coordinate(struct d3d9_fixture *t, int components, struct vector coordinate);

/* A ramp clamps half a texel short of 0 and 1, and filtering rounds. */
constexpr int RAMP_TOLERANCE = 3;
#define EXPECT_UVW(t, area, u, v, w) EXPECT_RGB_NEAR(t, area, color_from_floats(u, v, w, 1), RAMP_TOLERANCE)
#define EXPECT_UV(t, area, u, v) EXPECT_UVW(t, area, u, v, 0)
#define EXPECT_XYZW(t, x, y, z, w) EXPECT_RGBA(t, WHOLE, color_from_floats(x, y, z, w))

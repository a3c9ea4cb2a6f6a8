/* Vectors, matrices and meshes, in Direct3D's left-handed convention: a vector multiplies from the left. */
#pragma once

#include <windows.h>

#if DIRECT3D_VERSION != 0x0800 /* which has the same vector and matrix */
#include <d3d9types.h>
#endif
#include <math.h>

#include "util/base.h"

constexpr float TURN = 6.2831853f;
#define VECTOR(x, y, z) ((D3DVECTOR){ x, y, z })

D3DVECTOR vector_mix(D3DVECTOR from, D3DVECTOR to, float amount);
D3DVECTOR vector_unit(D3DVECTOR v);
float vector_dot(D3DVECTOR a, D3DVECTOR b);

/* 0xAARRGGBB, opaque, with each channel clamped to 0..1. */
uint32_t color_pack(D3DVECTOR color);

D3DMATRIX matrix_multiply(D3DMATRIX first, D3DMATRIX then);

/* Scales, then moves. */
D3DMATRIX matrix_place(float scale, float x, float y, float z);

/* `axis` is 0 to 2. */
D3DMATRIX matrix_rotate(int axis, float angle);
D3DMATRIX matrix_look(D3DVECTOR eye, D3DVECTOR target);
D3DMATRIX matrix_perspective(float zoom, float aspect, float near_plane, float far_plane);

#define MESH_FVF (D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1)

struct mesh_vertex {
    D3DVECTOR position, normal;
    float u, v;
};

struct mesh {
    struct mesh_vertex *vertices;
    uint16_t *indices;
    UINT vertex_count, index_count;
};

/* Each gives a point for u and v in 0..1, within about a unit of the origin. */
D3DVECTOR shape_floor(float u, float v);
D3DVECTOR shape_sphere(float u, float v);
D3DVECTOR shape_torus(float u, float v);
D3DVECTOR shape_knot(float u, float v);

/* A list of triangles, clockwise from outside. */
struct mesh mesh_make(D3DVECTOR (*shape)(float u, float v), int columns, int rows);

/* Short ways to make what tests need. The fixture releases all of it. */
#pragma once

#include "harness/d3d9_fixture.h"

#define FOURCC(text) ((D3DFORMAT)MAKEFOURCC((text)[0], (text)[1], (text)[2], (text)[3]))

enum { COLORED = D3DFVF_XYZ | D3DFVF_DIFFUSE };

struct colored_vertex {
    float x, y, z;
    D3DCOLOR color;
};

/* A strip of the target's full height, between two x coordinates of clip space. */
struct band {
    struct colored_vertex vertices[4];
};

struct band band(float left, float right, float z, D3DCOLOR color);
void draw_band(struct d3d9_fixture *t, float left, float right, float z, D3DCOLOR color);

IDirect3DTexture9 *new_texture(struct d3d9_fixture *t, UINT size, UINT levels, DWORD usage, D3DFORMAT format,
                               D3DPOOL pool);
IDirect3DSurface9 *new_target(struct d3d9_fixture *t, UINT size, D3DFORMAT format, D3DMULTISAMPLE_TYPE samples);
IDirect3DSurface9 *new_plain_surface(struct d3d9_fixture *t, UINT size, D3DFORMAT format, D3DPOOL pool);
IDirect3DVertexBuffer9 *new_vertex_buffer(struct d3d9_fixture *t, UINT size, DWORD usage, D3DPOOL pool);
IDirect3DSurface9 *level_of(IDirect3DTexture9 *texture, UINT level);
IDirect3DSurface9 *back_buffer(struct d3d9_fixture *t, UINT index);

/* These two are for 32-bit formats. A null area is the whole surface. */
void fill_surface(IDirect3DSurface9 *surface, const RECT *area, D3DCOLOR color, DWORD lock_flags);
D3DCOLOR read_texel(IDirect3DSurface9 *surface, int x, int y);

void write_buffer(IDirect3DVertexBuffer9 *buffer, UINT offset, const void *data, UINT size, DWORD lock_flags);

/* Swaps the fixture's device for one with these behaviour flags and t->present. Lighting and the depth test are off. */
void recreate_device(struct d3d9_fixture *t, DWORD flags);

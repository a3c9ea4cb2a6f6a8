/* Gives each TEST a fresh device as `t`: a black A8R8G8B8 back buffer of TARGET_SIZE and a D24S8 depth buffer, with
 * lighting, culling and the depth test off. The test fails if it leaves a reference to the device behind. */
#pragma once

#include <d3d8.h>

#include "harness/legacy_fixture.h"

struct d3d8_fixture {
    HWND window;
    IDirect3D8 *direct3d;
    IDirect3DDevice8 *device;
    D3DPRESENT_PARAMETERS present;
    struct picture picture;
};

#undef TEST
#define TEST(claim) FIXTURE_TEST(d3d8_fixture, claim)

void d3d8_fixture_open(struct d3d8_fixture *t);
void d3d8_fixture_close(struct d3d8_fixture *t);

/* MinGW has no import library for the 64-bit d3d8.dll. */
void *d3d8_export(const char *name);
IDirect3D8 *create_direct3d(void);

/* The top left corner of a surface with 8-bit channels in ARGB order, or of the render target. */
const struct picture *read_surface(struct d3d8_fixture *t, IDirect3DSurface8 *surface);
const struct picture *read_picture(struct d3d8_fixture *t);

/* Clears colour only. */
void clear(struct d3d8_fixture *t, D3DCOLOR color);

/* The fixture releases these. The texture and the buffers are managed, and start with the data. */
IDirect3DSurface8 *back_buffer(struct d3d8_fixture *t);
IDirect3DTexture8 *create_texture_row(struct d3d8_fixture *t, UINT width, D3DFORMAT format, const void *data,
                                      size_t size);
IDirect3DVertexBuffer8 *create_vertices(struct d3d8_fixture *t, const void *data, UINT size);
IDirect3DIndexBuffer8 *create_indices(struct d3d8_fixture *t, const WORD *data, UINT size);

/* Draws make_quad's. */
void draw_quad(struct d3d8_fixture *t, RECT area, D3DCOLOR color);

/* Draws four vertices as a strip with the current vertex shader, in a scene of their own. */
void draw_strip(struct d3d8_fixture *t, const void *vertices, UINT stride);

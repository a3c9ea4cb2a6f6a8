/* Gives each TEST a fresh device as `t`: a black A8R8G8B8 back buffer of TARGET_SIZE and a D24S8 depth buffer, with
 * lighting, culling and the depth test off. The test fails if it leaves a reference to the device behind. */
#pragma once

#include <d3d9.h>

#include "harness/legacy_fixture.h"

struct d3d9_fixture {
    HWND window;
    IDirect3D9 *direct3d;
    IDirect3DDevice9 *device;
    D3DPRESENT_PARAMETERS present;
    struct picture picture;
};

#undef TEST
#define TEST(claim) FIXTURE_TEST(d3d9_fixture, claim)

void d3d9_fixture_open(struct d3d9_fixture *t);
void d3d9_fixture_close(struct d3d9_fixture *t);

/* Another device on the fixture's window, with t->present. */
IDirect3DDevice9 *create_device(struct d3d9_fixture *t, DWORD behavior);

/* The top left corner of render target 0, which has 8-bit channels in ARGB order. */
const struct picture *read_picture(struct d3d9_fixture *t);

/* Clears colour only. */
void clear(struct d3d9_fixture *t, D3DCOLOR color);
void render_state(struct d3d9_fixture *t, D3DRENDERSTATETYPE state, DWORD value);
void stage_state(struct d3d9_fixture *t, DWORD stage, D3DTEXTURESTAGESTATETYPE state, DWORD value);
void sampler_state(struct d3d9_fixture *t, DWORD sampler, D3DSAMPLERSTATETYPE state, DWORD value);
void set_transform(struct d3d9_fixture *t, D3DTRANSFORMSTATETYPE which, const D3DMATRIX *matrix);
void set_texture(struct d3d9_fixture *t, DWORD sampler, void *texture);

/* Assembles a shader and binds it; null returns to the fixed function. */
void use_vertex_shader(struct d3d9_fixture *t, const char *assembly);
void use_pixel_shader(struct d3d9_fixture *t, const char *assembly);

/* A managed texture of one level, from tightly packed rows of 32-bit texels. The fixture releases it. */
IDirect3DTexture9 *create_texture(struct d3d9_fixture *t, UINT width, UINT height, D3DFORMAT format,
                                  const void *texels);

/* Draws four vertices as a strip, in a scene of their own. An FVF of 0 keeps the current declaration. */
void draw_strip(struct d3d9_fixture *t, DWORD fvf, const void *vertices, UINT stride);

/* Draws make_quad's. */
void draw_quad(struct d3d9_fixture *t, RECT area, D3DCOLOR color);

/* Gives each TEST a fresh device at feature level 11 as `t`, with a black R8G8B8A8_UNORM target of TARGET_SIZE bound
 * and a viewport over it. The test fails if it leaves a reference to the device behind. */
#pragma once

#include <d3d11.h>

#include "harness/picture.h"

struct d3d11_fixture {
    D3D_FEATURE_LEVEL level;
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    ID3D11Texture2D *target;
    ID3D11RenderTargetView *target_view;
    struct picture picture;

    /* For draw_quad(). */
    ID3D11InputLayout *quad_layout;
    ID3D11VertexShader *quad_vertex_shader;
    ID3D11PixelShader *quad_pixel_shader;
};

#undef TEST
#define TEST(claim) FIXTURE_TEST(d3d11_fixture, claim)

void d3d11_fixture_open(struct d3d11_fixture *t);
void d3d11_fixture_close(struct d3d11_fixture *t);

/* Starts again with a device of another level. */
void use_feature_level(struct d3d11_fixture *t, D3D_FEATURE_LEVEL level);

const struct picture *read_picture(struct d3d11_fixture *t);

/* Copies the first subresource of a texture of TARGET_SIZE with 32-bit texels. */
void read_texels(struct d3d11_fixture *t, ID3D11Texture2D *texture, void *texels);

void clear(struct d3d11_fixture *t, uint32_t color);

/* The fixture releases what these make. Shaders are HLSL for shader model 4, and start at main(). */
ID3D11Texture2D *create_texture(struct d3d11_fixture *t, DXGI_FORMAT format, UINT bind_flags);
ID3D11Buffer *create_buffer(struct d3d11_fixture *t, UINT bind_flags, const void *data, UINT size);
ID3D11VertexShader *create_vertex_shader(struct d3d11_fixture *t, const char *source);
ID3D11PixelShader *create_pixel_shader(struct d3d11_fixture *t, const char *source);

struct quad_vertex {
    float position[4], color[4];
};

/* Binds its own vertex shader and inputs, and draws a strip of four with t->quad_pixel_shader, which a test may
 * replace. That shader's inputs are `float4 position : SV_Position, float4 color : COLOR`. */
void draw_strip(struct d3d11_fixture *t, const struct quad_vertex vertices[4]);

/* The same at z = 0.5, over the area that would be these pixels if the viewport were the whole target. */
void draw_quad(struct d3d11_fixture *t, RECT area, uint32_t color);

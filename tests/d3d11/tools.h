/* What the tests of this folder share, beyond the fixture. The fixture releases all that these make. */
#pragma once

#include "harness/d3d11_fixture.h"
#include "shader/assembler.h"

#include <d3d11_4.h>
#include <dxgi1_6.h>

#define RESOURCE(object) ((ID3D11Resource *)(object))

void *query_interface(void *object, const IID *iid);
#define AS(type, object) ((type *)query_interface(object, &IID_##type))

/* One level, one layer and one sample, of TARGET_SIZE. */
D3D11_TEXTURE2D_DESC texture_desc(DXGI_FORMAT format, UINT bind_flags);
ID3D11Texture2D *make_texture(struct d3d11_fixture *t, D3D11_TEXTURE2D_DESC desc, const D3D11_SUBRESOURCE_DATA *data);
ID3D11Buffer *make_buffer(struct d3d11_fixture *t, D3D11_BUFFER_DESC desc, const void *data);
ID3D11ShaderResourceView *shader_view(struct d3d11_fixture *t, void *resource,
                                      const D3D11_SHADER_RESOURCE_VIEW_DESC *desc);
ID3D11RenderTargetView *color_view(struct d3d11_fixture *t, void *resource, const D3D11_RENDER_TARGET_VIEW_DESC *desc);
ID3D11DepthStencilView *depth_view(struct d3d11_fixture *t, void *resource, const D3D11_DEPTH_STENCIL_VIEW_DESC *desc);
ID3D11UnorderedAccessView *storage_view(struct d3d11_fixture *t, void *resource,
                                        const D3D11_UNORDERED_ACCESS_VIEW_DESC *desc);

uint32_t read_word(struct d3d11_fixture *t, ID3D11Buffer *buffer, UINT index);

/* The word at column `x` of row `y`, counted in words and in rows of blocks. */
uint32_t read_texture_word(struct d3d11_fixture *t, ID3D11Texture2D *texture, UINT subresource, UINT x, UINT y);

/* Makes draw_quad() use a pixel shader that returns `expression`, which may use `declarations` and `position`. */
void shade_with(struct d3d11_fixture *t, const char *declarations, const char *expression);

/* Compiles HLSL for cs_5_0, and binds it. */
void use_compute_shader(struct d3d11_fixture *t, const char *source);

#define USE_SHADER(t, Kind, STAGE, assembly)                                                                   \
    do {                                                                                                       \
        const struct assembled *code = assemble(assembly);                                                     \
        ID3D11##Kind##Shader *shader;                                                                          \
        REQUIRE_OK(ID3D11Device_Create##Kind##Shader((t)->device, code->words, code->size, nullptr, &shader)); \
        ID3D11DeviceContext_##STAGE##SetShader((t)->context, KEEP(shader), nullptr, 0);                        \
    } while (0)

ID3D11PixelShader *assemble_pixel_shader(struct d3d11_fixture *t, const char *assembly);

/* Between these, t->context is a deferred context with the fixture's target and viewport. The first gives the
 * immediate context. */
ID3D11DeviceContext *begin_list(struct d3d11_fixture *t);
ID3D11CommandList *end_list(struct d3d11_fixture *t, ID3D11DeviceContext *immediate);

/* A swap chain of TARGET_SIZE, on a new window of that size. */
DXGI_SWAP_CHAIN_DESC1 swap_chain_desc(DXGI_SWAP_EFFECT effect, UINT buffer_count);
IDXGIFactory7 *device_factory(struct d3d11_fixture *t);
IDXGISwapChain4 *make_swap_chain(struct d3d11_fixture *t, DXGI_SWAP_CHAIN_DESC1 desc);

/* Results that a driver gets wrong, or may get wrong, unless Decant asks for them explicitly. */
#include <math.h>

#include "tools.h"

static ID3D11Texture2D *bind_multisampled_target(struct d3d11_fixture *t, DXGI_FORMAT view_format)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R8G8B8A8_TYPELESS, D3D11_BIND_RENDER_TARGET);
    desc.SampleDesc.Count = 4;
    ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
    D3D11_RENDER_TARGET_VIEW_DESC view_desc = { .Format = view_format,
                                                .ViewDimension = D3D11_RTV_DIMENSION_TEXTURE2DMS };
    ID3D11RenderTargetView *view = color_view(t, texture, &view_desc);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &view, nullptr);
    return texture;
}

TEST(a_typeless_resolve_averages_in_the_format_of_the_call)
{
    ID3D11Texture2D *source = bind_multisampled_target(t, DXGI_FORMAT_R8G8B8A8_UNORM);
    ID3D11Texture2D *destination = create_texture(t, DXGI_FORMAT_R8G8B8A8_TYPELESS, D3D11_BIND_RENDER_TARGET);
    ID3D11DeviceContext_OMSetBlendState(t->context, nullptr, nullptr, 3);
    draw_quad(t, WHOLE, WHITE);
    const struct {
        DXGI_FORMAT format;
        uint32_t expected;
    } cases[] = { { DXGI_FORMAT_R8G8B8A8_UNORM, 0x808080 }, { DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, 0xbcbcbc } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("format %u", cases[i].format);
        ID3D11DeviceContext_ResolveSubresource(t->context, RESOURCE(destination), 0, RESOURCE(source), 0,
                                               cases[i].format);
        ID3D11DeviceContext_CopyResource(t->context, RESOURCE(t->target), RESOURCE(destination));
        EXPECT_RGB(t, WHOLE, cases[i].expected);
    }
}

TEST(a_typeless_clear_encodes_in_the_format_of_the_view)
{
    ID3D11Texture2D *texture = create_texture(t, DXGI_FORMAT_R8G8B8A8_TYPELESS, D3D11_BIND_RENDER_TARGET);
    D3D11_RENDER_TARGET_VIEW_DESC desc = { .Format = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                                           .ViewDimension = D3D11_RTV_DIMENSION_TEXTURE2D };
    ID3D11DeviceContext_ClearRenderTargetView(t->context, color_view(t, texture, &desc), ((float[]){ 0.5f, 0, 1, 1 }));
    ID3D11DeviceContext_CopyResource(t->context, RESOURCE(t->target), RESOURCE(texture));
    EXPECT_RGB(t, WHOLE, 0xbc00ff);
}

TEST(a_shader_that_runs_for_each_sample_follows_the_sample_mask)
{
    ID3D11Texture2D *source = bind_multisampled_target(t, DXGI_FORMAT_R8G8B8A8_UNORM);
    t->quad_pixel_shader = assemble_pixel_shader(
        t, "ps_5_0; dcl_input_ps_sgv(1) v2.x, 10; dcl_output o0; utof r0.x, v2.x; mul o0, r0.xxxx, l(0.25); ret");
    const struct {
        UINT mask;
        uint32_t expected;
    } draws[] = { { 4, 0x202020 }, { 8, 0x505050 }, { 3, 0x606060 } };
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        ID3D11DeviceContext_OMSetBlendState(t->context, nullptr, nullptr, draws[i].mask);
        draw_quad(t, WHOLE, WHITE);
        ID3D11DeviceContext_ResolveSubresource(t->context, RESOURCE(t->target), 0, RESOURCE(source), 0,
                                               DXGI_FORMAT_R8G8B8A8_UNORM);
        EXPECT_RGB(t, WHOLE, draws[i].expected);
    }
}

TEST(arithmetic_on_infinities_and_nans_is_not_simplified)
{
    ID3D11Buffer *constants = create_buffer(t, D3D11_BIND_CONSTANT_BUFFER, (float[]){ INFINITY, NAN, 0, 0 }, 16);
    ID3D11DeviceContext_PSSetConstantBuffers(t->context, 0, 1, &constants);
    /* Each of infinity times zero, infinity minus itself and NaN is unequal to itself. */
    t->quad_pixel_shader = assemble_pixel_shader(
        t, "ps_5_0; dcl_constant_buffer cb[0][1]; dcl_output o0; mul r0.x, cb[0][0].x, l(0)\n"
           "add r0.y, cb[0][0].x, -cb[0][0].x; mov r0.zw, cb[0][0].y; ne r0, r0, r0; and o0, r0, l(1.0); ret");
    draw_quad(t, WHOLE, RED);
    EXPECT_RGBA(t, WHOLE, WHITE);
}

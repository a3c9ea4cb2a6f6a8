/* Lines, sample counts, layers and patches. */
#include <stdio.h>

#include "tools.h"

static void set_raster(struct d3d11_fixture *t, D3D11_RASTERIZER_DESC1 desc)
{
    ID3D11Device1 *device = AS(ID3D11Device1, t->device);
    ID3D11RasterizerState1 *state;
    desc.FillMode = D3D11_FILL_SOLID;
    desc.CullMode = D3D11_CULL_NONE;
    REQUIRE_OK(ID3D11Device1_CreateRasterizerState1(device, &desc, &state));
    ID3D11DeviceContext_RSSetState(t->context, (ID3D11RasterizerState *)KEEP(state));
}

struct line_pixels {
    int drawn, translucent;
};

/* The line crosses 48 columns at a slope of two thirds. */
static struct line_pixels draw_line(struct d3d11_fixture *t, D3D11_RASTERIZER_DESC1 desc)
{
    set_raster(t, desc);
    draw_strip(t, (struct quad_vertex[4]){ { { -0.75f, -0.51f, 0, 1 }, { 1, 1, 1, 1 } },
                                           { { 0.75f, 0.49f, 0, 1 }, { 1, 1, 1, 1 } } });
    clear(t, BLACK);
    ID3D11DeviceContext_IASetPrimitiveTopology(t->context, D3D11_PRIMITIVE_TOPOLOGY_LINELIST);
    ID3D11DeviceContext_Draw(t->context, 2, 0);
    const uint32_t *pixels = (const uint32_t *)read_picture(t)->pixels;
    struct line_pixels counts = {};
    for (int i = 0; i < TARGET_SIZE * TARGET_SIZE; i++) {
        counts.drawn += pixels[i] != BLACK;
        counts.translucent += pixels[i] != BLACK && pixels[i] != WHITE;
    }
    return counts;
}

TEST(the_two_line_flags_choose_among_three_kinds_of_line)
{
    struct line_pixels wide = draw_line(t, (D3D11_RASTERIZER_DESC1){ .MultisampleEnable = TRUE });
    EXPECT_NEAR(wide.drawn, 1.4 * hypot(48, 32), 8);
    EXPECT_EQ(wide.translucent, 0);
    struct line_pixels aliased = draw_line(t, (D3D11_RASTERIZER_DESC1){});
    EXPECT_NEAR(aliased.drawn, 48, 1);
    EXPECT_EQ(aliased.translucent, 0);
    EXPECT(draw_line(t, (D3D11_RASTERIZER_DESC1){ .AntialiasedLineEnable = TRUE }).translucent > 48);
}

TEST(a_forced_sample_count_sets_the_coverage_while_no_target_is_bound)
{
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_UNORDERED_ACCESS, nullptr, 16);
    D3D11_UNORDERED_ACCESS_VIEW_DESC desc = { DXGI_FORMAT_R32_UINT, D3D11_UAV_DIMENSION_BUFFER, .Buffer = { 0, 4, 0 } };
    ID3D11UnorderedAccessView *view = storage_view(t, buffer, &desc);
    ID3D11DeviceContext_OMSetRenderTargetsAndUnorderedAccessViews(t->context, 0, nullptr, nullptr, 0, 1, &view,
                                                                  nullptr);
    t->quad_pixel_shader = assemble_pixel_shader(
        t, "ps_5_0; dcl_uav_typed(1) u0, 0x4444; dcl_input vCoverage; atomic_or u0, l(0), vCoverage.x; ret");
    for (UINT samples = 1; samples <= 4; samples *= 4) {
        set_raster(t, (D3D11_RASTERIZER_DESC1){ .ForcedSampleCount = samples });
        draw_quad(t, WHOLE, WHITE);
        EXPECT_EQ(read_word(t, buffer, 0), (1 << samples) - 1);
    }
}

/* It passes a triangle on, to layer `layer`. */
#define LAYER_SHADER(primitive, layer)                                                                              \
    "gs_5_0; dcl_input_siv v[3][0], 1; dcl_input_primitive(" primitive "); dcl_stream m0; dcl_output_topology(5)\n" \
    "dcl_output_siv o0, 1; dcl_output o1; dcl_output_siv o2.x, 4; dcl_max_vertices 3; mov r0.x, l(0)\n"             \
    "loop; mov o0, v[r0.x + 0][0]; mov o1, l(1.0); mov o2.x, l(" layer "); emit_stream m0\n"                        \
    "iadd r0.x, r0.x, l(1); ieq r0.y, r0.x, l(3); breakc_nz r0.y; endloop; ret"

TEST(a_layer_that_is_out_of_range_is_the_first)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_RENDER_TARGET);
    USE_SHADER(t, Geometry, GS, LAYER_SHADER("3", "2"));
    for (desc.ArraySize = 2; desc.ArraySize <= 3; desc.ArraySize++) {
        ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
        ID3D11RenderTargetView *view = color_view(t, texture, nullptr);
        ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &view, nullptr);
        draw_quad(t, WHOLE, WHITE);
        for (UINT layer = 0; layer < desc.ArraySize; layer++)
            EXPECT_EQ(read_texture_word(t, texture, layer, 5, 5), layer == 2 % desc.ArraySize ? UINT32_MAX : 0);
    }
}

TEST(a_geometry_shader_takes_patches_of_three_points)
{
    draw_quad(t, WHOLE, BLACK);
    USE_SHADER(t, Geometry, GS, LAYER_SHADER("10", "0"));
    ID3D11DeviceContext_IASetPrimitiveTopology(t->context, D3D11_PRIMITIVE_TOPOLOGY_3_CONTROL_POINT_PATCHLIST);
    ID3D11DeviceContext_Draw(t->context, 3, 0);
    EXPECT_RGB(t, PIXEL(1, 32), WHITE);
    EXPECT_RGB(t, PIXEL(62, 32), BLACK);
}

TEST(declaring_an_input_of_each_sample_runs_the_shader_for_each)
{
    const char *const inputs[] = { "", "dcl_input_ps_sgv(1) v3.x, 10", "dcl_input_ps(6) v1" };
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_RENDER_TARGET);
    D3D11_UNORDERED_ACCESS_VIEW_DESC words = { DXGI_FORMAT_R32_UINT, D3D11_UAV_DIMENSION_BUFFER,
                                               .Buffer = { 0, 4, 0 } };
    desc.SampleDesc.Count = 4;
    ID3D11RenderTargetView *target = color_view(t, make_texture(t, desc, nullptr), nullptr);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_UNORDERED_ACCESS, nullptr, 16);
        ID3D11UnorderedAccessView *view = storage_view(t, buffer, &words);
        ID3D11DeviceContext_OMSetRenderTargetsAndUnorderedAccessViews(t->context, 1, &target, nullptr, 1, 1, &view,
                                                                      nullptr);
        char code[256];
        snprintf(code, sizeof(code),
                 "ps_5_0; dcl_uav_typed(1) u1, 0x4444; %s; atomic_iadd u1, l(0), l(1)\n"
                 "sample_info(1) r0.x, rasterizer.x; atomic_or u1, l(1), r0.x; ret",
                 inputs[i]);
        t->quad_pixel_shader = assemble_pixel_shader(t, code);
        draw_quad(t, WHOLE, WHITE);
        /* The pixels on the diagonal belong to both triangles. */
        EXPECT_NEAR(read_word(t, buffer, 0), (i ? 4 : 1) * TARGET_SIZE * TARGET_SIZE, TARGET_SIZE);
        EXPECT_EQ(read_word(t, buffer, 1), 4);
    }
}

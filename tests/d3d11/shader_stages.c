/* What Wine's HLSL compiler cannot make: tessellation, geometry instancing and the newer pixel instructions. */
#include <stdio.h>

#include "tools.h"

/* Vertex n is (-1, 1), (1, 1), (-1, -1) or (1, -1), in both its outputs. */
static const char corner_shader[] =
    "vs_5_0; dcl_immediate_constants -1.0, 1.0, 0, 1.0,  1.0, 1.0, 0, 1.0,  -1.0, -1.0, 0, 1.0,  1.0, -1.0, 0, 1.0\n"
    "dcl_input_sgv v0.x, 6; dcl_output_siv o0, 1; dcl_output o1; mov o0, icb[v0.x + 0]; mov o1, icb[v0.x + 0]; ret";

static const char color_shader[] = "ps_5_0; dcl_input_ps(2) v1; dcl_output o0; mov o0, v1; ret";

static void draw_corners(struct d3d11_fixture *t, D3D11_PRIMITIVE_TOPOLOGY topology, UINT count, const char *pixel)
{
    USE_SHADER(t, Vertex, VS, corner_shader);
    USE_SHADER(t, Pixel, PS, pixel);
    clear(t, BLACK);
    ID3D11DeviceContext_IASetInputLayout(t->context, nullptr);
    ID3D11DeviceContext_IASetPrimitiveTopology(t->context, topology);
    ID3D11DeviceContext_Draw(t->context, count, 0);
}

/* Halves each control point's x, and gives every factor the same value. The join phase makes green of it. */
static void use_quad_tessellation(struct d3d11_fixture *t, int winding, const char *factor)
{
    char hull[1024];
    snprintf(
        hull, sizeof(hull),
        "hs_5_0; hs_decls; dcl_input_control_points(4); dcl_output_control_points(4); dcl_domain(3)\n"
        "dcl_partitioning(1); dcl_tessellator_output(%d)\n"
        "hs_control_points; dcl_input v[4][0]; dcl_output o0\n"
        "mul o0, v[vOutputControlPointID.x + 0][0], l(0.5, 1.0, 1.0, 1.0); ret\n"
        "hs_fork; dcl_fork_instances 6; dcl_output_siv o0.x, 11; dcl_output_siv o1.x, 12; dcl_output_siv o2.x, 13\n"
        "dcl_output_siv o3.x, 14; dcl_output_siv o4.x, 15; dcl_output_siv o5.x, 16\n"
        "mov o[vForkInstanceID.x + 0].x, l(%s); ret\n"
        "hs_join; dcl_input vpc5.x; dcl_input vocp[4][0]; dcl_output o6; mov o6, l(0, 0, 0, 1.0)\n"
        "mul o6.y, vpc5.x, vocp[3][0].x; ret",
        winding, factor);
    USE_SHADER(t, Hull, HS, hull);
    USE_SHADER(t, Domain, DS,
               "ds_5_0; dcl_input_control_points(4); dcl_domain(3); dcl_input vicp[4][0]; dcl_input vpc6\n"
               "dcl_output_siv o0, 1; dcl_output o1; add r0, vicp[3][0], -vicp[0][0]\n"
               "mad o0, r0, vDomain.xyxx, vicp[0][0]; mov o1, vpc6; ret");
}

enum { CLOCKWISE = 3, COUNTERCLOCKWISE };

TEST(every_hull_phase_reaches_the_domain_shader)
{
    use_quad_tessellation(t, CLOCKWISE, "2.0");
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_4_CONTROL_POINT_PATCHLIST, 4, color_shader);
    EXPECT_ONLY(t, AREA(16, 0, 48, 64), GREEN, BLACK);
}

TEST(a_patch_wound_the_other_way_or_with_a_zero_factor_is_culled)
{
    use_quad_tessellation(t, COUNTERCLOCKWISE, "2.0");
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_4_CONTROL_POINT_PATCHLIST, 4, color_shader);
    EXPECT_RGB(t, WHOLE, BLACK);

    use_quad_tessellation(t, CLOCKWISE, "0.0");
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_4_CONTROL_POINT_PATCHLIST, 4,
                 "ps_5_0; dcl_output o0; mov o0, l(1.0); ret");
    EXPECT_RGB(t, WHOLE, BLACK);
}

TEST(control_points_pass_through_a_hull_shader_with_no_phase_for_them)
{
    USE_SHADER(t, Hull, HS,
               "hs_5_0; hs_decls; dcl_input_control_points(3); dcl_output_control_points(3); dcl_domain(2)\n"
               "dcl_partitioning(1); dcl_tessellator_output(3)\n"
               "hs_fork; dcl_fork_instances 4; dcl_input vicp[3][0]; dcl_output_siv o0.x, 17; dcl_output_siv o1.x, 18\n"
               "dcl_output_siv o2.x, 19; dcl_output_siv o3.x, 20; mov o[vForkInstanceID.x + 0].x, l(3.0); ret");
    USE_SHADER(t, Domain, DS,
               "ds_5_0; dcl_input_control_points(3); dcl_domain(2); dcl_input vicp[3][0]; dcl_output_siv o0, 1\n"
               "dcl_output o1; mul r0, vicp[0][0], vDomain.x; mad r0, vicp[1][0], vDomain.y, r0\n"
               "mad o0, vicp[2][0], vDomain.z, r0; mov o1, l(1.0); ret");
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_3_CONTROL_POINT_PATCHLIST, 3, color_shader);
    EXPECT_RGB(t, AREA(0, 0, 31, 31), WHITE);
    EXPECT_RGB(t, AREA(33, 33, 64, 64), BLACK);
}

TEST(stages_that_disagree_about_their_primitives_draw_nothing)
{
    use_quad_tessellation(t, CLOCKWISE, "2.0");
    USE_SHADER(t, Domain, DS,
               "ds_5_0; dcl_input_control_points(4); dcl_domain(2); dcl_output_siv o0, 1; dcl_output o1\n"
               "mad o0, vDomain.xyxx, l(1.0, 1.0, 0, 0), l(0, 0, 0, 1.0); mov o1, l(1.0); ret");
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_4_CONTROL_POINT_PATCHLIST, 4, color_shader);
    EXPECT_RGB(t, WHOLE, BLACK);

    ID3D11DeviceContext_HSSetShader(t->context, nullptr, nullptr, 0);
    ID3D11DeviceContext_DSSetShader(t->context, nullptr, nullptr, 0);
    USE_SHADER(t, Geometry, GS,
               "gs_5_0; dcl_input_primitive(1); dcl_output_topology(1); dcl_output_siv o0, 1; dcl_output o1\n"
               "dcl_max_vertices 1; mov o0, l(0.015625, -0.015625, 0, 1.0); mov o1, l(1.0); emit; ret");
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST, 3, color_shader);
    EXPECT_RGB(t, WHOLE, BLACK);
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_POINTLIST, 1, color_shader);
    EXPECT_ONLY(t, PIXEL(32, 32), WHITE, BLACK);
}

/* Lines lie at v = 0 and 0.5. */
TEST(the_density_factor_counts_isolines)
{
    USE_SHADER(t, Hull, HS,
               "hs_5_0; hs_decls; dcl_input_control_points(1); dcl_output_control_points(1); dcl_domain(1)\n"
               "dcl_partitioning(1); dcl_tessellator_output(2)\n"
               "hs_fork; dcl_output_siv o0.x, 22; dcl_output_siv o1.x, 21; mov o0.x, l(2.0); mov o1.x, l(4.0); ret");
    USE_SHADER(t, Domain, DS,
               "ds_5_0; dcl_input_control_points(1); dcl_domain(1); dcl_output_siv o0, 1; dcl_output o1\n"
               "mad o0, vDomain.xyxx, l(2.0, -2.0, 0, 0), l(-1.0, 0.984375, 0, 1.0); mov o1, l(1.0); ret");
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST, 1, color_shader);
    EXPECT_RGB(t, AREA(1, 0, 63, 1), WHITE);
    EXPECT_RGB(t, AREA(0, 1, 64, 32), BLACK);
    EXPECT_RGB(t, AREA(1, 32, 63, 33), WHITE);
}

TEST(a_tessellator_can_make_points)
{
    USE_SHADER(t, Hull, HS,
               "hs_5_0; hs_decls; dcl_input_control_points(1); dcl_output_control_points(1); dcl_domain(1)\n"
               "dcl_partitioning(1); dcl_tessellator_output(1)\n"
               "hs_fork; dcl_output_siv o0.x, 21; dcl_output_siv o1.x, 22; mov o0.x, l(1.0); mov o1.x, l(1.0); ret");
    USE_SHADER(t, Domain, DS,
               "ds_5_0; dcl_input_control_points(1); dcl_domain(1); dcl_output_siv o0, 1; dcl_output o1\n"
               "mad o0, vDomain.x, l(4.0, 0, 0, 0), l(0.015625, -0.015625, 0, 1.0); mov o1, l(1.0); ret");
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST, 1, color_shader);
    EXPECT_ONLY(t, PIXEL(32, 32), WHITE, BLACK);
}

TEST(each_geometry_instance_knows_its_number)
{
    USE_SHADER(t, Geometry, GS,
               "gs_5_0; dcl_input_siv v[1][0], 1; dcl_input_primitive(1); dcl_gs_instances 2; dcl_stream m0\n"
               "dcl_output_topology(5); dcl_output_siv o0, 1; dcl_output o1; dcl_max_vertices 4\n"
               "dcl_immediate_constants 0, 0, 0, 0,  1.0, 0, 0, 0,  0, -2.0, 0, 0,  1.0, -2.0, 0, 0\n"
               "utof r0.x, vGSInstanceID.x; mad r1, r0.x, l(1.0, 0, 0, 0), v[0][0]; mov r2.x, l(0)\n"
               "loop; add o0, r1, icb[r2.x + 0]; mad o1, r0.x, l(-1.0, 1.0, 0, 0), l(1.0, 0, 0, 1.0); emit_stream m0\n"
               "iadd r2.x, r2.x, l(1); ieq r2.y, r2.x, l(4); breakc_nz r2.y; endloop; ret");
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_POINTLIST, 1, color_shader);
    EXPECT_RGB(t, LEFT_HALF, RED);
    EXPECT_RGB(t, RIGHT_HALF, GREEN);
}

/* The value is x y / 64, so its slope along x is y / 64. */
TEST(a_geometry_shader_at_direct3ds_limit_of_outputs_feeds_a_pixel_shader_that_reads_whole_registers)
{
    USE_SHADER(t, Geometry, GS,
               "gs_5_0; dcl_input_primitive(1); dcl_output_topology(1); dcl_output_siv o0, 1; dcl_output o1.x\n"
               "dcl_output o2.xyz; dcl_max_vertices 128; mov o0, l(0.015625, -0.015625, 0, 1.0); mov o1.x, l(1.0)\n"
               "mov o2.xyz, l(0, 1.0, 0, 0); emit; ret");
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_POINTLIST, 1,
                 "ps_5_0; dcl_input_ps(2) v1; dcl_input_ps(2) v2; dcl_output o0; eval_centroid r0, v1\n"
                 "add o0, r0, v2; ret");
    EXPECT_ONLY(t, PIXEL(32, 32), YELLOW, BLACK);
}

TEST(fine_derivatives_differ_between_the_rows_of_a_quad)
{
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP, 4,
                 "ps_5_0; dcl_input_ps_siv(4) v0, 1; dcl_output o0; mul r0, v0.x, v0.y; mul r0, r0, l(0.015625)\n"
                 "mov o0, l(0); deriv_rtx_fine o0.x, r0; deriv_rty_fine o0.y, r0; ret");
    EXPECT_RGB(t, PIXEL(10, 20), color_from_floats(20.5f / 64, 10.5f / 64, 0, 1));
    EXPECT_RGB(t, PIXEL(11, 21), color_from_floats(21.5f / 64, 11.5f / 64, 0, 1));
}

/* The input changes by 1/32 a pixel, and offsets are signed sixteenths of a pixel. */
TEST(an_input_can_be_evaluated_away_from_the_pixel_centre)
{
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP, 4,
                 "ps_5_0; dcl_input_ps(2) v1; dcl_output o0; eval_snapped r0.xy, v1, l(4, 8, 0, 0)\n"
                 "eval_centroid r0.z, v1.x; add r0, r0, -v1.xyxx; mul o0, r0, l(32.0); ret");
    EXPECT_RGB(t, AREA(2, 2, 20, 20), color_from_floats(0.25f, 0.5f, 0, 1));
}

static void bind_texture(struct d3d11_fixture *t, UINT samples)
{
    D3D11_TEXTURE2D_DESC desc = {
        .Width = TARGET_SIZE,
        .Height = TARGET_SIZE,
        .MipLevels = samples > 1 ? 1 : 2,
        .ArraySize = 1,
        .Format = DXGI_FORMAT_R8G8B8A8_UNORM,
        .SampleDesc.Count = samples,
        .BindFlags = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET,
    };
    ID3D11Texture2D *texture;
    ID3D11ShaderResourceView *view;
    REQUIRE_OK(ID3D11Device_CreateTexture2D(t->device, &desc, nullptr, &texture));
    REQUIRE_OK(ID3D11Device_CreateShaderResourceView(t->device, (ID3D11Resource *)KEEP(texture), nullptr, &view));
    view = KEEP(view);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
}

/* Eight texels to a pixel ask for level 3 of a texture that ends at level 1. */
TEST(lod_gives_the_clamped_and_the_unclamped_level)
{
    bind_texture(t, 1);
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP, 4,
                 "ps_5_0; dcl_resource(3) t0, 0x5555; dcl_sampler s0; dcl_input_ps(2) v1; dcl_output o0\n"
                 "mul r0, v1, l(4.0); lod r0, r0, t0, s0; mul o0, r0, l(0.25); ret");
    EXPECT_RGB_NEAR(t, WHOLE, color_from_floats(0.25f, 0.75f, 0, 1), 4);
}

TEST(sample_positions_follow_the_standard_pattern_and_are_zero_past_it)
{
    bind_texture(t, 4);
    draw_corners(t, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP, 4,
                 "ps_5_0; dcl_resource(4) t0, 0x5555; dcl_output o0; sample_pos r0.xy, t0, l(1)\n"
                 "sample_pos r0.z, t0.x, l(4); add o0, r0, l(0.5); ret");
    EXPECT_RGB(t, WHOLE, color_from_floats(14.0f / 16, 6.0f / 16, 0.5f, 1));
}

/* The names differ in length, so that the containers take both forms of the checksum's padding. */
TEST(bytecode_with_a_wrong_checksum_is_refused)
{
    for (int length = 1; length <= 16; length++) {
        char source[160];
        snprintf(source, sizeof(source), "float4 main(float4 a : A%.*s) : SV_Target { return a; }", 4 * length,
                 "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA");
        struct bytecode code = compile_hlsl(source, "ps_4_0");
        EXPECT_HR(ID3D11Device_CreatePixelShader(t->device, code.data, code.size, nullptr, nullptr), S_FALSE);
        ((char *)code.data)[3 + length] ^= 1;
        EXPECT_HR(ID3D11Device_CreatePixelShader(t->device, code.data, code.size, nullptr, nullptr), E_INVALIDARG);
    }
}

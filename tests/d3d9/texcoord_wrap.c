#include "harness/d3d9_fixture.h"

#define FVF (D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_TEX2)

struct vertex {
    float x, y, z;
    D3DCOLOR color;
    float sets[2][2];
};

/* From left to right, u goes from 0.9 to 0.1 in both sets: through green the long way, and through red the short. */
static const struct vertex across[] = { { -1, 2, 0, WHITE, { { 0.9f, 0 }, { 0.9f, 0 } } },
                                        { 1, 2, 0, WHITE, { { 0.1f, 0 }, { 0.1f, 0 } } },
                                        { -1, -2, 0, WHITE, { { 0.9f, 0 }, { 0.9f, 0 } } },
                                        { 1, -2, 0, WHITE, { { 0.1f, 0 }, { 0.1f, 0 } } } };

#define MIDDLE AREA(24, 0, 40, TARGET_SIZE)

static void use_ring(struct d3d9_fixture *t)
{
    set_texture(t, 0, create_texture(t, 4, 1, D3DFMT_A8R8G8B8, (const DWORD[]){ RED, GREEN, GREEN, RED }));
}

static void expect_way(struct d3d9_fixture *t, const char *when, bool is_short)
{
    test_context("%s", when);
    draw_strip(t, FVF, across, sizeof(*across));
    EXPECT_RGB(t, MIDDLE, is_short ? RED : GREEN);
}

TEST(only_the_named_component_of_the_set_that_a_stage_reads_wraps)
{
    use_ring(t);
    expect_way(t, "by default", false);
    render_state(t, D3DRS_WRAP0, D3DWRAP_U);
    expect_way(t, "with u of set 0", true);
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, 1);
    expect_way(t, "reading set 1", false);
    render_state(t, D3DRS_WRAP1, D3DWRAP_V);
    expect_way(t, "with v of set 1", false);
    render_state(t, D3DRS_WRAP1, D3DWRAP_U | D3DWRAP_V);
    expect_way(t, "with both of set 1", true);
    REQUIRE_OK(IDirect3DDevice9_Present(t->device, nullptr, nullptr, nullptr, nullptr));
    expect_way(t, "in the next frame", true);
    render_state(t, D3DRS_WRAP0, 0);
    render_state(t, D3DRS_WRAP1, 0);
    expect_way(t, "turned off", false);
}

TEST(the_short_way_is_interpolated_upwards_from_the_greater_coordinate)
{
    render_state(t, D3DRS_WRAP0, D3DWRAP_U);
    use_pixel_shader(t, "ps_2_0\ndcl t0\ndef c0, 0.5, 0, 0, 0\nmul r0, t0.x, c0\nmov oC0, r0");
    draw_strip(t, FVF, across, sizeof(*across));
    for (int x = 0; x < TARGET_SIZE; x += 21)
        EXPECT_RGB(t, AREA(x, 0, x + 1, TARGET_SIZE), color_from_floats((0.9f + 0.2f * x / TARGET_SIZE) / 2, 0, 0, 0));
}

TEST(a_shader_wraps_by_the_number_of_its_output)
{
    use_ring(t);
    use_vertex_shader(t, "vs_3_0\ndcl_position v0\ndcl_texcoord v1\ndcl_position o0\ndcl_texcoord12 o2\n"
                         "mov o0, v0\nmov o2, v1");
    use_pixel_shader(t, "ps_3_0\ndcl_texcoord12 v0\ndcl_2d s0\ntexld oC0, v0, s0");
    render_state(t, D3DRS_WRAP0, D3DWRAP_U);
    expect_way(t, "with the input's set", false);
    render_state(t, D3DRS_WRAP12, D3DWRAP_U);
    expect_way(t, "with the output's set", true);
}

TEST(wrapped_triangles_are_still_clipped_culled_and_flat_shaded)
{
    struct vertex tinted[4];
    memcpy(tinted, across, sizeof(across));
    tinted[2].color = tinted[3].color = BLACK;
    use_ring(t);
    render_state(t, D3DRS_WRAP0, D3DWRAP_U);
    render_state(t, D3DRS_CULLMODE, D3DCULL_CW);
    draw_strip(t, FVF, tinted, sizeof(*tinted));
    EXPECT_RGB(t, WHOLE, BLACK);

    render_state(t, D3DRS_CULLMODE, D3DCULL_CCW);
    render_state(t, D3DRS_SHADEMODE, D3DSHADE_FLAT);
    render_state(t, D3DRS_CLIPPLANEENABLE, 1 << 0 | 1 << 4);
    REQUIRE_OK(IDirect3DDevice9_SetClipPlane(t->device, 0, ((const float[]){ 1, 0, 0, 0.01f })));
    REQUIRE_OK(IDirect3DDevice9_SetClipPlane(t->device, 4, ((const float[]){ 0, 1, 0, -0.01f })));
    draw_strip(t, FVF, tinted, sizeof(*tinted));
    EXPECT_ONLY(t, AREA(32, 0, 64, 32), RED, BLACK);
}

TEST(lines_wrap_and_points_are_left_alone)
{
    struct vertex line[] = { across[0], across[1] };
    struct vertex point = { 0, 0.5f, 0, WHITE, { { 0.5f, 0 } } };
    line[0].y = line[1].y = 0;
    use_ring(t);
    render_state(t, D3DRS_WRAP0, D3DWRAP_U);
    expect_way(t, "triangles first", true);
    clear(t, BLACK);
    REQUIRE_OK(IDirect3DDevice9_BeginScene(t->device));
    REQUIRE_OK(IDirect3DDevice9_DrawPrimitiveUP(t->device, D3DPT_LINELIST, 1, line, sizeof(*line)));
    REQUIRE_OK(IDirect3DDevice9_DrawPrimitiveUP(t->device, D3DPT_POINTLIST, 1, &point, sizeof(point)));
    REQUIRE_OK(IDirect3DDevice9_EndScene(t->device));
    EXPECT_RGB(t, AREA(24, 32, 40, 33), RED);
    EXPECT_RGB(t, PIXEL(32, 16), GREEN);
}

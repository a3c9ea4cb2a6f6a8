/* Lighting, blending of vertices, fog, clip planes, points and texture stages. */
#include "objects.h"

static D3DMATRIX translation(float x, float y, float z)
{
    return (D3DMATRIX){ ._11 = 1, ._22 = 1, ._33 = 1, ._44 = 1, ._41 = x, ._42 = y, ._43 = z };
}

static void move(struct d3d9_fixture *t, D3DTRANSFORMSTATETYPE which, float x, float y, float z)
{
    D3DMATRIX matrix = translation(x, y, z);
    set_transform(t, which, &matrix);
}

/* A large point at the origin, facing the viewer, so that the lit colour of one vertex fills the middle. */
static void expect_lit(struct d3d9_fixture *t, D3DCOLOR color)
{
    const struct {
        float position[3], normal[3];
        D3DCOLOR color;
    } vertex = { { 0, 0, 0 }, { 0, 0, -1 }, YELLOW };
    render_state(t, D3DRS_LIGHTING, TRUE);
    render_state(t, D3DRS_POINTSIZE, float_bits(8));
    DEVICE(t, SetFVF, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_DIFFUSE);
    DEVICE(t, DrawPrimitiveUP, D3DPT_POINTLIST, 1, &vertex, sizeof(vertex));
    EXPECT_RGB(t, PIXEL(32, 32), color);
}

static void shine(struct d3d9_fixture *t, DWORD index, D3DLIGHT9 light)
{
    DEVICE(t, SetLight, index, &light);
    DEVICE(t, LightEnable, index, TRUE);
}

TEST(each_light_type_follows_its_formula)
{
    const D3DCOLORVALUE white = { 1, 1, 1, 1 };
    shine(t, 0, (D3DLIGHT9){ D3DLIGHT_DIRECTIONAL, white, .Direction = { 4, 0, 3 } });
    expect_lit(t, 0x999900);
    shine(t, 0, (D3DLIGHT9){ D3DLIGHT_POINT, white, .Position = { 0, 0, -2 }, .Range = 3, .Attenuation2 = 1 });
    expect_lit(t, 0x404000);
    shine(t, 0, (D3DLIGHT9){ D3DLIGHT_POINT, white, .Position = { 0, 0, -2 }, .Range = 1, .Attenuation2 = 1 });
    expect_lit(t, BLACK);
    /* The cosine of the angle is 0.8, and the cone falls from cosine 1 to 0. */
    shine(t, 0,
          (D3DLIGHT9){ D3DLIGHT_SPOT, white, .Position = { 0, 0, -2 }, .Direction = { 3, 0, 4 }, .Range = 3,
                       .Falloff = 2, .Attenuation0 = 1, .Phi = (float)M_PI });
    expect_lit(t, 0xa3a300);
}

TEST(lights_of_any_index_add_up_until_they_are_switched_off)
{
    shine(t, 5, (D3DLIGHT9){ D3DLIGHT_DIRECTIONAL, { 1, 0, 0, 0 }, .Direction = { 0, 0, 1 } });
    expect_lit(t, RED);
    shine(t, 4000000, (D3DLIGHT9){ D3DLIGHT_DIRECTIONAL, { 0, 1, 0, 0 }, .Direction = { 0, 0, 1 } });
    expect_lit(t, YELLOW);
    DEVICE(t, LightEnable, 5, FALSE);
    expect_lit(t, GREEN);
}

TEST(software_processing_applies_more_than_eight_lights)
{
    const D3DLIGHT9 directional = { D3DLIGHT_DIRECTIONAL, { 0.05f, 0, 0, 0 }, .Direction = { 0, 0, 1 } };
    recreate_device(t, D3DCREATE_MIXED_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE);
    for (DWORD index = 0; index < 12; index++)
        shine(t, index, directional);
    shine(t, 12,
          (D3DLIGHT9){ D3DLIGHT_POINT, { 0, 1, 0, 0 }, .Position = { 0, 0, -2 }, .Range = 3, .Attenuation2 = 1 });
    expect_lit(t, 0x660000);
    DEVICE(t, SetSoftwareVertexProcessing, TRUE);
    expect_lit(t, 0x994000);
    DEVICE(t, LightEnable, 12, FALSE);
    expect_lit(t, 0x990000);
    DEVICE(t, SetSoftwareVertexProcessing, FALSE);
    expect_lit(t, 0x660000);
}

TEST(material_sources_choose_between_the_vertex_and_the_material)
{
    DEVICE(t, SetMaterial, &(D3DMATERIAL9){ .Ambient = { 0, 0, 1, 0 }, .Emissive = { 0.2f, 0, 0, 0 } });
    render_state(t, D3DRS_AMBIENT, 0x404040);
    expect_lit(t, 0x330040);
    render_state(t, D3DRS_AMBIENTMATERIALSOURCE, D3DMCS_COLOR1);
    expect_lit(t, 0x734000);
    render_state(t, D3DRS_COLORVERTEX, FALSE);
    expect_lit(t, 0x330040);
}

TEST(scaling_shortens_normals_unless_they_are_normalised)
{
    DEVICE(t, LightEnable, 0, TRUE);
    set_transform(t, D3DTS_WORLD, &(D3DMATRIX){ ._11 = 1, ._22 = 1, ._33 = 4, ._44 = 1 });
    expect_lit(t, 0x404000);
    render_state(t, D3DRS_NORMALIZENORMALS, TRUE);
    expect_lit(t, YELLOW);
}

TEST(weights_mix_the_first_matrices_or_those_that_the_vertex_names)
{
    struct {
        float position[3], weight;
        BYTE indices[4];
    } vertices[] = { { { -1, -1, 0 }, 0.75f, { 200, 9 } },
                     { { -1, 1, 0 }, 0.75f, { 200, 9 } },
                     { { 0, -1, 0 }, 0.75f, { 200, 9 } },
                     { { 0, 1, 0 }, 0.75f, { 200, 9 } } };
    move(t, D3DTS_WORLD1, 4, 0, 0);
    move(t, D3DTS_WORLDMATRIX(9), 2, 0, 0);
    render_state(t, D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS);
    for (int indexed = 0; indexed < 2; indexed++) {
        clear(t, BLACK);
        render_state(t, D3DRS_INDEXEDVERTEXBLENDENABLE, indexed);
        draw_strip(t, D3DFVF_XYZB2 | D3DFVF_LASTBETA_UBYTE4, vertices, sizeof(vertices[0]));
        EXPECT_ONLY(t, indexed ? AREA(16, 0, 48, 64) : RIGHT_HALF, WHITE, BLACK);
    }
}

TEST(tweening_moves_between_two_positions)
{
    static const D3DVERTEXELEMENT9 elements[] = { { 0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
                                                  { 0, 12, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 1 },
                                                  D3DDECL_END() };
    static const float vertices[4][6] = {
        { -1, -1, 0, 3, -1, 0 }, { -1, 1, 0, 3, 1, 0 }, { 0, -1, 0, 4, -1, 0 }, { 0, 1, 0, 4, 1, 0 }
    };
    IDirect3DVertexDeclaration9 *declaration;
    DEVICE(t, CreateVertexDeclaration, elements, &declaration);
    DEVICE(t, SetVertexDeclaration, KEEP(declaration));
    render_state(t, D3DRS_VERTEXBLEND, D3DVBF_TWEENING);
    render_state(t, D3DRS_TWEENFACTOR, float_bits(0.25f));
    draw_strip(t, 0, vertices, sizeof(vertices[0]));
    EXPECT_ONLY(t, RIGHT_HALF, WHITE, BLACK);
}

TEST(vertex_and_table_fog_follow_the_same_three_formulas)
{
    const float visibility[] = { [D3DFOG_EXP] = expf(-1.5f), [D3DFOG_EXP2] = expf(-2.25f), [D3DFOG_LINEAR] = 0.75f };
    render_state(t, D3DRS_FOGENABLE, TRUE);
    render_state(t, D3DRS_FOGCOLOR, BLUE);
    render_state(t, D3DRS_FOGDENSITY, float_bits(3));
    render_state(t, D3DRS_FOGEND, float_bits(2));
    for (int is_table = 0; is_table < 2; is_table++) {
        for (DWORD mode = D3DFOG_EXP; mode <= D3DFOG_LINEAR; mode++) {
            test_context("table %d, mode %lu", is_table, mode);
            render_state(t, is_table ? D3DRS_FOGTABLEMODE : D3DRS_FOGVERTEXMODE, mode);
            draw_band(t, -1, 1, 0.5f, RED);
            EXPECT_RGB(t, WHOLE, color_from_floats(visibility[mode], 0, 1 - visibility[mode], 1));
        }
    }
}

TEST(without_a_fog_formula_a_vertex_with_no_specular_colour_is_fully_fogged)
{
    render_state(t, D3DRS_FOGENABLE, TRUE);
    render_state(t, D3DRS_FOGCOLOR, BLUE);
    draw_quad(t, LEFT_HALF, RED);
    draw_band(t, 0, 1, 0.5f, RED);
    EXPECT_RGB(t, WHOLE, BLUE);
}

TEST(an_invalid_table_fog_mode_leaves_vertex_fog_enabled)
{
    render_state(t, D3DRS_FOGENABLE, TRUE);
    render_state(t, D3DRS_FOGCOLOR, BLUE);
    render_state(t, D3DRS_FOGTABLEMODE, D3DFOG_LINEAR + 1);
    render_state(t, D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR);
    draw_band(t, -1, 1, 0.25f, RED);
    EXPECT_RGB(t, WHOLE, color_from_floats(0.75f, 0, 0.25f, 1));
}

TEST(clip_planes_are_in_world_space_for_fixed_function_and_clip_space_for_shaders)
{
    DEVICE(t, SetClipPlane, 3, (float[]){ 1, 0, 0, 0 });
    render_state(t, D3DRS_CLIPPLANEENABLE, 1 << 3);
    move(t, D3DTS_VIEW, 0.5f, 0, 0);
    draw_band(t, -2, 2, 0, GREEN);
    EXPECT_ONLY(t, AREA(48, 0, 64, 64), GREEN, BLACK);
    use_vertex_shader(t, "vs_1_1\ndcl_position v0\ndcl_color v1\nmov oPos, v0\nmov oD0, v1");
    draw_band(t, -2, 2, 0, GREEN);
    EXPECT_ONLY(t, RIGHT_HALF, GREEN, BLACK);
}

TEST(flat_shading_takes_the_colour_of_the_first_vertex)
{
    struct band strip = band(-1, 1, 0, RED);
    strip.vertices[0].color = strip.vertices[1].color = GREEN;
    render_state(t, D3DRS_SHADEMODE, D3DSHADE_FLAT);
    draw_strip(t, COLORED, &strip, sizeof(strip.vertices[0]));
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(a_point_sprite_is_clamped_in_size_and_shows_the_whole_texture)
{
    set_texture(t, 0, create_texture(t, 2, 1, D3DFMT_A8R8G8B8, (D3DCOLOR[]){ GREEN, BLACK }));
    render_state(t, D3DRS_POINTSPRITEENABLE, TRUE);
    render_state(t, D3DRS_POINTSIZE, float_bits(40));
    render_state(t, D3DRS_POINTSIZE_MIN, float_bits(24));
    render_state(t, D3DRS_POINTSIZE_MAX, float_bits(16));
    DEVICE(t, SetFVF, D3DFVF_XYZRHW);
    DEVICE(t, DrawPrimitiveUP, D3DPT_POINTLIST, 1, (float[]){ 31.5f, 31.5f, 0, 1 }, sizeof(float[4]));
    EXPECT_ONLY(t, AREA(24, 24, 32, 40), GREEN, BLACK);
}

TEST(each_texture_operation_follows_its_formula)
{
    /* Red of: the texture 0.6 with alpha 0.2, then the diffuse colour 0.4 with alpha 0.8, and the factor 0.2. */
    static const struct {
        DWORD op;
        float red;
    } cases[] = {
        { D3DTOP_SELECTARG2, 0.4f },
        { D3DTOP_MODULATE, 0.24f },
        { D3DTOP_MODULATE4X, 0.96f },
        { D3DTOP_ADDSIGNED, 0.5f },
        { D3DTOP_SUBTRACT, 0.2f },
        { D3DTOP_ADDSMOOTH, 0.76f },
        { D3DTOP_BLENDDIFFUSEALPHA, 0.56f },
        { D3DTOP_BLENDTEXTUREALPHA, 0.44f },
        { D3DTOP_BLENDTEXTUREALPHAPM, 0.92f },
        { D3DTOP_MODULATEALPHA_ADDCOLOR, 0.68f },
        { D3DTOP_MODULATECOLOR_ADDALPHA, 0.44f },
        { D3DTOP_MULTIPLYADD, 0.44f },
        { D3DTOP_LERP, 0.44f },
    };
    set_texture(t, 0, create_texture(t, 1, 1, D3DFMT_A8R8G8B8, &(D3DCOLOR){ 0x33999999 }));
    render_state(t, D3DRS_TEXTUREFACTOR, 0x33333333);
    stage_state(t, 0, D3DTSS_COLORARG0, D3DTA_TFACTOR);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("operation %lu", cases[i].op);
        stage_state(t, 0, D3DTSS_COLOROP, cases[i].op);
        draw_quad(t, WHOLE, 0xcc666666);
        EXPECT_RGB(t, WHOLE, color_from_floats(cases[i].red, cases[i].red, cases[i].red, 1));
    }
}

TEST(a_stage_can_park_its_constant_in_the_temporary_register)
{
    stage_state(t, 0, D3DTSS_COLOROP, D3DTOP_SELECTARG1);
    stage_state(t, 0, D3DTSS_COLORARG1, D3DTA_CONSTANT | D3DTA_COMPLEMENT);
    stage_state(t, 0, D3DTSS_RESULTARG, D3DTA_TEMP);
    stage_state(t, 0, D3DTSS_CONSTANT, YELLOW);
    draw_quad(t, LEFT_HALF, RED);
    stage_state(t, 1, D3DTSS_COLOROP, D3DTOP_ADD);
    stage_state(t, 1, D3DTSS_COLORARG1, D3DTA_TEMP);
    draw_quad(t, RIGHT_HALF, RED);
    EXPECT_ONLY(t, LEFT_HALF, RED, RED | BLUE);
}

/* What is left of the stage state when a shader is bound, and bump mapping. */
#include "d3d9/probe.h"

static const struct vector supplied = { 0.2f, 0.4f, 0.5f, 0.8f };

TEST(a_vertex_shader_turns_off_matrix_generation_and_count_and_projects_by_w)
{
    const D3DMATRIX swap = { ._12 = 1, ._21 = 1, ._33 = 1, ._44 = 1 };
    use_vertex_shader(t, "vs_1_1\n dcl_position v0\n dcl_texcoord v1\n mov oPos, v0\n mov oT0, v1\n");
    show_ramp(t, 0, create_ramp(t, RAMP_VOLUME));
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEPOSITION);
    stage_transform(t, 0, D3DTTFF_COUNT2, &swap);
    draw_coordinate(t, 4, supplied);
    EXPECT_UVW(t, WHOLE, 0.2f, 0.4f, 0.5f);

    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    stage_transform(t, 0, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, &swap);
    draw_coordinate(t, 4, supplied);
    EXPECT_UV(t, WHOLE, 0.25f, 0.5f);
}

TEST(shader_model_3_matches_any_semantic_by_name_and_not_by_register)
{
    use_vertex_shader(t, "vs_3_0\n def c0, 1, 0, 0, 1\n def c1, 0, 1, 0, 1\n def c2, 0, 0, 1, 1\n dcl_position v0\n"
                         "dcl_position o0\n dcl_color5 o1\n dcl_tangent o2\n dcl_depth3 o3\n"
                         "mov o0, v0\n mov o1, c0\n mov o2, c1\n mov o3, c2");
    use_pixel_shader(t, "ps_3_0\n dcl_tangent v0\n dcl_color5 v4\n add oC0, v0, v4");
    draw_coordinate(t, 4, supplied);
    EXPECT_RGB(t, WHOLE, RED | GREEN);
    use_pixel_shader(t, "ps_3_0\n dcl_depth3 v0\n dcl_normal v1\n add oC0, v0, v1");
    draw_coordinate(t, 4, supplied);
    EXPECT_RGB(t, WHOLE, BLUE);
}

TEST(pretransformed_vertices_pass_any_semantic_to_shader_model_3)
{
    const D3DVERTEXELEMENT9 elements[] = { { 0, 0, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_POSITIONT, 0 },
                                           { 0, 16, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_BINORMAL, 0 },
                                           D3DDECL_END() };
    struct vector vertices[4][2];
    for (int i = 0; i < 4; i++) {
        vertices[i][0] = VECTOR(i & 1 ? TARGET_SIZE : 0, i & 2 ? TARGET_SIZE : 0, 0, 1);
        vertices[i][1] = supplied;
    }
    IDirect3DVertexDeclaration9 *declaration;
    REQUIRE_OK(IDirect3DDevice9_CreateVertexDeclaration(t->device, elements, &declaration));
    REQUIRE_OK(IDirect3DDevice9_SetVertexDeclaration(t->device, KEEP(declaration)));
    use_pixel_shader(t, "ps_3_0\n dcl_binormal v1\n mov oC0, v1");
    draw_strip(t, 0, vertices, sizeof(*vertices));
    EXPECT_XYZW(t, 0.2f, 0.4f, 0.5f, 0.8f);
}

TEST(projected_acts_up_to_ps_1_3_and_later_only_the_instruction_divides)
{
    static const struct {
        const char *source;
        float plain_divisor, projected_divisor;
    } cases[] = {
        { "ps_1_1\n tex t0\n mov r0, t0\n", 1, 0.8f },
        { "ps_1_2\n tex t0\n mov r0, t0\n", 1, 0.8f },
        { "ps_1_3\n tex t0\n mov r0, t0\n", 1, 0.8f },
        { "ps_1_4\n texld r0, t0\n", 1, 1 },
        { "ps_1_4\n texld r0, t0_dw.xyw\n", 0.8f, 0.8f },
        { "ps_1_4\n texcrd r1.xyz, t0\n phase\n texld r0, r1_dz\n", 0.5f, 0.5f },
        { "ps_2_0\n dcl t0\n dcl_2d s0\n texld r0, t0, s0\n mov oC0, r0\n", 1, 1 },
        { "ps_2_0\n dcl t0\n dcl_2d s0\n texldp r0, t0, s0\n mov oC0, r0\n", 0.8f, 0.8f },
    };
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        use_pixel_shader(t, cases[i].source);
        for (int projected = 0; projected < 2; projected++) {
            test_context("case %d, projected %d", (int)i, projected);
            float divisor = projected ? cases[i].projected_divisor : cases[i].plain_divisor;
            stage_transform(t, 0, D3DTTFF_COUNT4 | (projected ? D3DTTFF_PROJECTED : 0), &IDENTITY);
            draw_coordinate(t, 4, supplied);
            EXPECT_UV(t, WHOLE, 0.2f / divisor, 0.4f / divisor);
        }
    }
}

/* Stage 0 gets a bump map with du = 1, dv = -0.5 and L = 0.6, and stage 1 a ramp. The bump state of `stage` then
 * shifts by (0.3 - 0.1, 0.1 - 0.2) and gives a luminance of 0.6 * 0.5 + 0.2; the other stage's would do otherwise. */
static void prepare_bump(struct d3d9_fixture *t, DWORD stage)
{
    static const struct {
        D3DTEXTURESTAGESTATETYPE state;
        float value;
    } settings[] = { { D3DTSS_BUMPENVMAT00, 0.3f }, { D3DTSS_BUMPENVMAT01, 0.1f },  { D3DTSS_BUMPENVMAT10, 0.2f },
                     { D3DTSS_BUMPENVMAT11, 0.4f }, { D3DTSS_BUMPENVLSCALE, 0.5f }, { D3DTSS_BUMPENVLOFFSET, 0.2f } };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        stage_state(t, stage, settings[i].state, float_bits(settings[i].value));
        stage_state(t, 1 - stage, settings[i].state, float_bits(0.9f));
    }
    show_ramp(t, 1, create_ramp(t, RAMP_2D));
    stage_state(t, 1, D3DTSS_TEXCOORDINDEX, 0);
    set_texture(t, 0, create_texture(t, 1, 1, D3DFMT_X8L8V8U8, &(uint32_t){ 0x0099c07f }));
}

TEST(texbem_divides_and_then_offsets_by_the_matrix_of_its_destination_stage)
{
    prepare_bump(t, 1);
    use_pixel_shader(t, "ps_1_1\n tex t0\n texbem t1, t0\n mov r0, t1\n");
    draw_coordinate(t, 4, supplied);
    EXPECT_UV(t, WHOLE, 0.4f, 0.3f);

    stage_transform(t, 1, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, &IDENTITY);
    draw_coordinate(t, 4, supplied);
    EXPECT_UV(t, WHOLE, 0.6f, 0.7f);
}

TEST(texbeml_is_projected_and_takes_luminance_from_its_destination_stage)
{
    prepare_bump(t, 1);
    use_pixel_shader(t, "ps_1_1\n tex t0\n texbeml t1, t0\n mov r0, t1\n");
    stage_transform(t, 1, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, &IDENTITY);
    draw_coordinate(t, 4, supplied);
    EXPECT_UV(t, WHOLE, 0.6f * 0.5f, 0.7f * 0.5f);
}

TEST(a_bump_stage_shifts_the_next_stage_by_its_own_matrix)
{
    prepare_bump(t, 0);
    stage_state(t, 0, D3DTSS_COLOROP, D3DTOP_BUMPENVMAP);
    stage_state(t, 0, D3DTSS_COLORARG1, D3DTA_TEXTURE);
    draw_coordinate(t, 2, supplied);
    EXPECT_UV(t, WHOLE, 0.4f, 0.3f);
}

TEST(a_luminance_bump_stage_scales_the_colour_by_a_clamped_factor)
{
    prepare_bump(t, 0);
    stage_state(t, 0, D3DTSS_COLOROP, D3DTOP_BUMPENVMAPLUMINANCE);
    stage_state(t, 0, D3DTSS_COLORARG1, D3DTA_TEXTURE);
    draw_coordinate(t, 2, supplied);
    EXPECT_UV(t, WHOLE, 0.4f * 0.5f, 0.3f * 0.5f);

    stage_state(t, 0, D3DTSS_BUMPENVLSCALE, float_bits(3));
    draw_coordinate(t, 2, supplied);
    EXPECT_UV(t, WHOLE, 0.4f, 0.3f);
}

/* Texture instructions, by where they sample. */
#include "shader_values.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers" /* A row gives only the coordinates that it needs. */

enum { RAMP_SIZE = 256 };

struct row {
    const char *shader;
    float result[4];
    float coordinates[VALUE_STAGES][4];
};

/* Red is u and green is v. Blue is 0.5 and alpha 0.75. */
static void bind_ramps(struct d3d9_fixture *t)
{
    static uint32_t texels[RAMP_SIZE][RAMP_SIZE];
    for (uint32_t v = 0; v < RAMP_SIZE; v++) {
        for (uint32_t u = 0; u < RAMP_SIZE; u++)
            texels[v][u] = 0xbf000080 | u << 16 | v << 8;
    }
    IDirect3DTexture9 *ramp = create_texture(t, RAMP_SIZE, RAMP_SIZE, D3DFMT_A8R8G8B8, texels);
    for (DWORD stage = 0; stage < VALUE_STAGES; stage++)
        set_texture(t, stage, ramp);
}

/* Red is a fifth of the face's number. */
static void bind_numbered_cube(struct d3d9_fixture *t, DWORD stage)
{
    IDirect3DCubeTexture9 *cube;
    REQUIRE_OK(
        IDirect3DDevice9_CreateCubeTexture(t->device, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &cube, nullptr));
    for (uint32_t face = 0; face < 6; face++) {
        D3DLOCKED_RECT locked;
        REQUIRE_OK(IDirect3DCubeTexture9_LockRect(cube, face, 0, &locked, nullptr, 0));
        *(uint32_t *)locked.pBits = 51 * face << 16;
        REQUIRE_OK(IDirect3DCubeTexture9_UnlockRect(cube, face, 0));
    }
    set_texture(t, stage, KEEP(cube));
}

static void check_rows(struct d3d9_fixture *t, const struct row *rows, size_t count)
{
    use_vertex_shader(
        t, "vs_1_1\ndcl_position v0\ndcl_texcoord0 v1\ndcl_texcoord1 v2\ndcl_texcoord2 v3\ndcl_texcoord3 v4\n"
           "mov oPos, v0\nmov oT0, v1\nmov oT1, v2\nmov oT2, v3\nmov oT3, v4");
    for (const struct row *row = rows; row < rows + count; row++) {
        test_context("%s", row->shader);
        use_pixel_shader(t, row->shader);
        expect_shader_value(t, row->coordinates, row->result);
    }
}

TEST(dependent_reads_take_their_coordinates_from_a_color)
{
    static const struct row rows[] = {
        { "ps_1_1\ntexcoord t0\nmov r0, t0", { 0.25f, 0, 1, 1 }, { { 0.25f, -1, 2, 0.5f } } },
        { "ps_1_1\ntex t0\ntexreg2ar t1, t0\nmov r0, t1", { 0.75f, 0.25f, 0.5f, 0.75f }, { { 0.25f, 0.125f } } },
        { "ps_1_2\ntex t0\ntexreg2gb t1, t0\nmov r0, t1", { 0.125f, 0.5f, 0.5f, 0.75f }, { { 0.25f, 0.125f } } },
        { "ps_1_2\ntex t0\ntexreg2rgb t1, t0\nmov r0, t1", { 0.25f, 0.125f, 0.5f, 0.75f }, { { 0.25f, 0.125f } } },
        { "ps_1_2\ntexcoord t0\ntexdp3 t1, t0\nmov r0, t1",
          { 0.5f, 0.5f, 0.5f, 0.5f },
          { { 1, 0.5f }, { 0.25f, 0.5f, 1 } } },
        { "ps_1_2\ntexcoord t0\ntexdp3tex t1, t0\nmov r0, t1",
          { 0.5f, 0, 0.5f, 0.75f },
          { { 1, 0.5f }, { 0.25f, 0.5f, 1 } } },
        { "ps_1_1\ntexcoord t0\ntexm3x2pad t1, t0\ntexm3x2tex t2, t0\nmov r0, t2",
          { 0.5f, 0.25f, 0.5f, 0.75f },
          { { 1, 0.5f }, { 0, 1 }, { 0.25f } } },
        { "ps_1_2\ntexcoord t0\ntexm3x3pad t1, t0\ntexm3x3pad t2, t0\ntexm3x3 t3, t0\nmov r0, t3",
          { 0.5f, 0.25f, 0.75f, 1 },
          { { 1, 0.5f }, { 0, 1 }, { 0.25f }, { 0.5f, 0.5f } } },
        { "ps_1_4\ntexld r1, t0\nphase\ntexld r0, r1_dz", { 0.5f, 0.25f, 0.5f, 0.75f }, { { 0.251f, 0.126f } } },
        { "ps_1_4\ntexld r0, t2_dw.xyw", { 0.25f, 0.5f, 0.5f, 0.75f }, { { 0 }, { 0 }, { 1, 2, 8, 4 } } },
        { "ps_1_4\ndef c0, 0, 0, 0, 0\ntexcrd r1.rgb, t1.xyw\nmov r0.rgb, r1\nmov r0.a, c0",
          { 0.25f, 0.5f, 1, 0 },
          { { 0 }, { 0.25f, 0.5f, 0.75f, 1 } } },
        { "ps_2_0\ndcl t0\ndcl_2d s1\ntexldp r0, t0, s1\nmov oC0, r0",
          { 0.25f, 0.5f, 0.5f, 0.75f },
          { { 1, 2, 8, 4 } } },
    };
    bind_ramps(t);
    check_rows(t, rows, COUNT_OF(rows));
}

TEST(the_projected_flag_acts_only_before_ps_1_4)
{
    static const struct row rows[] = {
        { "ps_1_1\ntex t0\nmov r0, t0", { 0.125f, 0.25f, 0.5f, 0.75f }, { { 0.25f, 0.5f, 4, 2 } } },
        { "ps_1_4\ntexld r0, t0", { 0.25f, 0.5f, 0.5f, 0.75f }, { { 0.25f, 0.5f, 4, 2 } } },
        { "ps_2_0\ndcl t0\ndcl_2d s0\ntexld r0, t0, s0\nmov oC0, r0",
          { 0.25f, 0.5f, 0.5f, 0.75f },
          { { 0.25f, 0.5f, 4, 2 } } },
    };
    bind_ramps(t);
    stage_state(t, 0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED);
    check_rows(t, rows, COUNT_OF(rows));
}

TEST(bump_mapping_divides_first_and_uses_the_destination_stage)
{
    static const struct row rows[] = {
        { "ps_1_1\ntexcoord t0\ntexbem t1, t0\nmov r0, t1",
          { 0.375f, 0.625f, 0.5f, 0.75f },
          { { 0.5f, 0.25f }, { 0.5f, 0.5f, 0, 2 } } },
        { "ps_1_1\ntexcoord t0\ntexbeml t1, t0\nmov r0, t1",
          { 0.1875f, 0.3125f, 0.25f, 0.375f },
          { { 0.5f, 0.25f, 0.5f }, { 0.5f, 0.5f, 0, 2 } } },
        { "ps_1_4\ndef c0, 0, 0, 0, 0\ntexcrd r2.rgb, t0\ntexcrd r3.rgb, t1\nbem r1.rg, r3, r2\nphase\nmov r0, c0\nmov "
          "r0.rg, r1",
          { 0.375f, 0.625f },
          { { 0.5f, 0.25f }, { 0.25f, 0.25f } } },
    };
    bind_ramps(t);
    stage_state(t, 1, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_PROJECTED);
    stage_state(t, 1, D3DTSS_BUMPENVMAT00, float_bits(0.25f));
    stage_state(t, 1, D3DTSS_BUMPENVMAT01, float_bits(0.5f));
    stage_state(t, 1, D3DTSS_BUMPENVMAT11, float_bits(0.5f));
    stage_state(t, 1, D3DTSS_BUMPENVLSCALE, float_bits(0.5f));
    stage_state(t, 1, D3DTSS_BUMPENVLOFFSET, float_bits(0.25f));
    check_rows(t, rows, COUNT_OF(rows));
}

#define MATRIX_ROWS "texcoord t0\ntexm3x3pad t1, t0\ntexm3x3pad t2, t0\n"

/* The normal is (2, 2, 0), so an eye along -x is reflected to -y. */
TEST(matrix_reads_look_up_the_normal_or_the_reflection)
{
    static const struct row rows[] = {
        { "ps_1_1\n" MATRIX_ROWS "texm3x3tex t3, t0\nmov r0, t3", { 1 }, { { 1 }, { 1 }, { 0 }, { -2 } } },
        { "ps_1_1\ndef c0, -1, 0, 0, 0\n" MATRIX_ROWS "texm3x3spec t3, t0, c0\nmov r0, t3",
          { 0.6f },
          { { 1 }, { 2 }, { 2 } } },
        { "ps_1_1\n" MATRIX_ROWS "texm3x3vspec t3, t0\nmov r0, t3", { 0.6f }, { { 1 }, { 2, 0, 0, -1 }, { 2 } } },
    };
    bind_numbered_cube(t, 3);
    check_rows(t, rows, COUNT_OF(rows));
}

TEST(a_sampler_with_no_texture_gives_opaque_black)
{
    static const struct row rows[] = {
        { "ps_1_1\ntex t0\nmov r0, t0", { 0, 0, 0, 1 } },
        { "ps_2_0\ndcl t0\ndcl_cube s5\ntexld r0, t0, s5\nmov oC0, r0", { 0, 0, 0, 1 } },
    };
    check_rows(t, rows, COUNT_OF(rows));
}

TEST(a_cube_mismatch_between_sampler_and_texture_reads_zeros)
{
    static const struct row rows[] = {
        { "ps_2_0\ndcl t0\ndcl_cube s0\ntexld r0, t0, s0\nmov oC0, r0", { 0, 0, 0, 0 }, { { 0.5f, 0.5f, 1 } } },
        { "ps_2_0\ndcl t0\ndcl_2d s1\ntexld r0, t0, s1\nmov oC0, r0", { 0, 0, 0, 0 }, { { 0.5f, 0.5f, 1 } } },
        { "ps_2_0\ndcl t0\ndcl_volume s1\ntexld r0, t0, s1\nmov oC0, r0", { 0, 0, 0, 0 }, { { 0.5f, 0.5f, 1 } } },
        { "ps_2_0\ndcl t0\ndcl_volume s0\ntexld r0, t0, s0\nmov oC0, r0",
          { 0.25f, 0.125f, 0.5f, 0.75f },
          { { 0.25f, 0.125f } } },
    };
    bind_ramps(t);
    bind_numbered_cube(t, 1);
    check_rows(t, rows, COUNT_OF(rows));
}

TEST(texkill_and_depth_instructions_decide_what_is_drawn)
{
    static const struct row rows[] = {
        { "ps_1_1\ndef c0, 1, 0, 0, 0\ntexkill t1\nmov r0, c0", { 1 }, { { 0 }, { 0, 0, 0, -1 } } },
        { "ps_1_1\ndef c0, 1, 0, 0, 0\ntexkill t1\nmov r0, c0", { 0 }, { { 0 }, { 0, 0, -1, 0 } } },
        { "ps_1_3\ndef c0, 1, 0, 0, 0\ntexcoord t0\ntexm3x2pad t1, t0\ntexm3x2depth t2, t0\nmov r0, c0",
          { 1 },
          { { 1 }, { 1 }, { 2 } } },
        { "ps_1_3\ndef c0, 1, 0, 0, 0\ntexcoord t0\ntexm3x2pad t1, t0\ntexm3x2depth t2, t0\nmov r0, c0",
          { 0 },
          { { 1 }, { 3 }, { 4 } } },
        { "ps_1_4\ndef c0, 1, 0, 0, 0\ntexcrd r5.rgb, t0\nphase\ntexdepth r5\nmov r0, c0", { 1 }, { { 0.25f, 0.5f } } },
        { "ps_1_4\ndef c0, 1, 0, 0, 0\ntexcrd r5.rgb, t0\nphase\ntexdepth r5\nmov r0, c0", { 0 }, { { 0.25f, 0 } } },
    };
    REQUIRE_OK(IDirect3DDevice9_Clear(t->device, 0, nullptr, D3DCLEAR_ZBUFFER, 0, 0.6f, 0));
    render_state(t, D3DRS_ZENABLE, TRUE);
    render_state(t, D3DRS_ZWRITEENABLE, FALSE);
    check_rows(t, rows, COUNT_OF(rows));
}

TEST(a_bump_stage_ignores_its_alpha_operation)
{
    bind_ramps(t);
    stage_state(t, 0, D3DTSS_COLOROP, D3DTOP_BUMPENVMAP);
    stage_state(t, 0, D3DTSS_ALPHAOP, D3DTOP_SELECTARG1);
    stage_state(t, 0, D3DTSS_ALPHAARG1, D3DTA_TEMP);
    draw_quad(t, WHOLE, with_alpha(RED, 64));
    EXPECT_RGBA(t, WHOLE, with_alpha(RED, 64));
}

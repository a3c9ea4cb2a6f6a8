/* The arithmetic and flow control of shader models 1 to 3, by the values they give. */
#include <stdio.h>

#include "shader_values.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers" /* A row gives only the constants that it needs. */

/* The code must leave `result` in r0. Before it, r1 and r2 hold c0 and c1, and r0 holds zeros. */
struct row {
    const char *code;
    float result[4];
    float constants[5][4];
};

static void use_vertex_code(struct d3d9_fixture *t, const char *profile, const char *code)
{
    bool is_model_3 = profile[3] == '3';
    char text[1024];
    const char *end = strstr(code, "ret\nlabel");
    snprintf(text, sizeof(text), "%s\ndcl_position v0\n%smov r1, c0\nmov r2, c1\nmov r0, c7\n%.*s\n%s\n%s", profile,
             is_model_3 ? "dcl_position o0\ndcl_texcoord o1\n" : "", (int)(end ? (size_t)(end - code) : strlen(code)),
             code, is_model_3 ? "mov o0, v0\nmov o1, r0" : "mov oPos, v0\nmov oT0, r0", end ? end : "");
    use_vertex_shader(t, text);
    use_pixel_shader(t, is_model_3 ? "ps_3_0\ndcl_texcoord v0\nmov oC0, v0" : "ps_2_0\ndcl t0\nmov oC0, t0");
}

static void use_pixel_code(struct d3d9_fixture *t, const char *profile, const char *code)
{
    char text[1024];
    bool is_model_1 = profile[3] == '1';
    snprintf(text, sizeof(text), "%s\nmov r1, c0\n%smov r0, c7\n%s\n%s", profile, is_model_1 ? "" : "mov r2, c1\n",
             code, is_model_1 ? "" : "mov oC0, r0");
    use_vertex_shader(t, profile[3] == '3' ? "vs_3_0\ndcl_position v0\ndcl_position o0\nmov o0, v0" : nullptr);
    use_pixel_shader(t, text);
}

static void check_rows(struct d3d9_fixture *t, const char *profile, const struct row *rows, size_t count)
{
    static const int loops[2][4] = { { 3, 1, 1 }, { 2, 4, -2 } };
    static const BOOL booleans[2] = { TRUE, FALSE };
    IDirect3DDevice9 *device = t->device;
    REQUIRE_OK(IDirect3DDevice9_SetVertexShaderConstantI(device, 0, *loops, COUNT_OF(loops)));
    REQUIRE_OK(IDirect3DDevice9_SetPixelShaderConstantI(device, 0, *loops, COUNT_OF(loops)));
    REQUIRE_OK(IDirect3DDevice9_SetVertexShaderConstantB(device, 0, booleans, COUNT_OF(booleans)));
    REQUIRE_OK(IDirect3DDevice9_SetPixelShaderConstantB(device, 0, booleans, COUNT_OF(booleans)));
    for (const struct row *row = rows; row < rows + count; row++) {
        test_context("%s: %s", profile, row->code);
        REQUIRE_OK(IDirect3DDevice9_SetVertexShaderConstantF(device, 0, *row->constants, COUNT_OF(row->constants)));
        REQUIRE_OK(IDirect3DDevice9_SetPixelShaderConstantF(device, 0, *row->constants, COUNT_OF(row->constants)));
        (profile[0] == 'v' ? use_vertex_code : use_pixel_code)(t, profile, row->code);
        expect_shader_value(t, nullptr, row->result);
    }
}

TEST(arithmetic_is_the_same_in_both_stages)
{
    static const struct row rows[] = {
        { "add r0.xy, r1, -r2\nsub r0.zw, r1, r2_abs", { -4, 8, -4, -4 }, { { 1, 2, 3, 4 }, { 5, -6, 7, -8 } } },
        { "mad r0, r1.wzyx, r2, c2\nmul_sat r0.x, r1, r2",
          { 1, 7, 5, 3 },
          { { 1, 2, 3, 4 }, { 2, 2, 2, 2 }, { 1, 1, 1, 1 } } },
        { "dp3 r0.x, r1, r2\ndp4 r0.y, r1, r2\nmin r0.z, r1, r2\nmax r0.w, r1, r2",
          { 38, 70, 3, 8 },
          { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } } },
        { "rcp r0.x, r1.x\nrsq r0.y, r1.x\nexp r0.z, r1.y\nlog r0.w, r1.x", { -0.25f, 0.5f, 8, 2 }, { { -4, 3 } } },
        { "pow r0.x, r1.x, r2.x\nabs r0.y, r1\nfrc r0.zw, r1",
          { 8, 5, 0.25f, 0.75f },
          { { -2, -5, 1.25f, -1.25f }, { 3 } } },
        { "lrp r0, r1, r2, c2", { 8, 7, 4, 0 }, { { 0, 0.25f, 1, 2 }, { 4, 4, 4, 4 }, { 8, 8, 8, 8 } } },
        { "crs r0.xyz, r1, r2", { -3, 6, -3, 0 }, { { 1, 2, 3 }, { 4, 5, 6 } } },
        { "nrm r0, r1", { 0, 0.6f, 0.8f, 2 }, { { 0, 3, 4, 10 } } },
        { "sincos r0.xy, r1.y", { 0.8776f, 0.4794f }, { { 0, 0.5f } } },
        { "m4x4 r0, r1, c1", { 2, 3, 4, 1 }, { { 1, 2, 3, 4 }, { 0, 1 }, { 0, 0, 1 }, { 0, 0, 0, 1 }, { 1 } } },
        { "m4x3 r0.xyz, r1, c1", { 2, 3, 4, 0 }, { { 1, 2, 3, 4 }, { 0, 1 }, { 0, 0, 1 }, { 0, 0, 0, 1 }, { 1 } } },
        { "m3x4 r0, r1, c1", { 2, 3, 0, 1 }, { { 1, 2, 3, 4 }, { 0, 1 }, { 0, 0, 1 }, { 0, 0, 0, 1 }, { 1 } } },
        { "m3x3 r0.xyz, r1, c1", { 2, 3, 1, 0 }, { { 1, 2, 3, 4 }, { 0, 1 }, { 0, 0, 1 }, { 1, 0, 0, 1 }, { 1 } } },
        { "m3x2 r0.xy, r1, c1", { 2, 3, 0, 0 }, { { 1, 2, 3, 4 }, { 0, 1 }, { 0, 0, 1 }, { 1 } } },
    };
    check_rows(t, "vs_3_0", rows, COUNT_OF(rows));
    check_rows(t, "ps_3_0", rows, COUNT_OF(rows));
}

TEST(zero_times_infinity_or_nan_is_zero)
{
    static const struct row rows[] = {
        { "mul r0, r1, r2", { 0, 0, 0, 6 }, { { 0, INFINITY, 0, 2 }, { INFINITY, 0, NAN, 3 } } },
        { "mad r0, r1, r2, c2", { 1, 1, 1, 7 }, { { 0, INFINITY, 0, 2 }, { INFINITY, 0, NAN, 3 }, { 1, 1, 1, 1 } } },
        { "dp4 r0, r1, r2", { 6, 6, 6, 6 }, { { 0, INFINITY, 0, 2 }, { INFINITY, 0, NAN, 3 } } },
        { "nrm r0, r1\npow r0.w, r1.x, r2.x", { 0, 0, 0, 1 } },
    };
    check_rows(t, "vs_2_0", rows, COUNT_OF(rows));
    check_rows(t, "ps_2_0", rows, COUNT_OF(rows));
}

TEST(vertex_instructions_follow_their_formulas)
{
    static const struct row rows[] = {
        { "slt r0.xy, r1, r2\nsge r0.zw, r1, r2", { 1, 0, 0, 1 }, { { 1, 2, 1, 2 }, { 2, 2, 2, 2 } } },
        { "lit r0, r1", { 1, 0.5f, 0.125f, 1 }, { { 0.5f, 0.5f, 0, 3 } } },
        { "lit r0, r1", { 1, 0, 0, 1 }, { { -0.5f, 0.5f, 0, 3 } } },
        { "dst r0, r1, r2", { 1, 12, 3, 8 }, { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } } },
        { "expp r0, r1.x", { 4, 0.5f, 5.657f, 1 }, { { 2.5f } } },
        { "mov a0.x, r1.x\nmov r0, c[a0.x + 1]", { 2 }, { { 1.9f }, { 1 }, { 2 }, { 3 } } },
    };
    static const struct row later_rows[] = {
        { "sgn r0, r1, r3, r4", { -1, 0, 1, 1 }, { { -3, 0, 0.5f, 9 } } },
        { "expp r0.xy, r1.x\nlogp r0.zw, r1.y", { 8, 8, 2, 2 }, { { 3, -4 } } },
        { "mova a0, r1\nmov r0.x, c[a0.y + 1].x\nmov r0.y, c[a0.z + 3].x",
          { 3, 2 },
          { { 0, 1.6f, -1.4f }, { 1 }, { 2 }, { 3 } } },
        { "mova a0.x, r1.x\nadd r0, r2, c[a0.x]", { 1, 1, 1, 1 }, { { 5000 }, { 1, 1, 1, 1 } } },
    };
    check_rows(t, "vs_1_1", rows, COUNT_OF(rows));
    check_rows(t, "vs_2_0", later_rows, COUNT_OF(later_rows));
}

TEST(pixel_instructions_follow_their_formulas)
{
    static const struct row rows[] = {
        { "cmp r0, r1, r2, c2", { 2, 1, 1, 2 }, { { -1, 0, 1, -0.5f }, { 1, 1, 1, 1 }, { 2, 2, 2, 2 } } },
        { "dp2add r0, r1, r2, c2.z", { 20, 20, 20, 20 }, { { 1, 2, 3, 4 }, { 5, 6, 7, 8 }, { 1, 2, 3 } } },
        { "mov r0.xy, vPos\nmul r1.xy, vPos, r1\ndsx r0.z, r1.x\ndsy r0.w, r1.y", { 2, 2, 3, 5 }, { { 3, 5 } } },
        { "cmp r0, vFace, r1, r2", { 1 }, { { 1 }, { 2 } } },
        { "mov r0, r2\ntexkill r1", { 5 }, { { 0, 1, 0, 1 }, { 5 } } },
        { "mov r0, r2\ntexkill r1", { 0 }, { { 0, 1, 0, -1 }, { 5 } } },
    };
    check_rows(t, "ps_3_0", rows, COUNT_OF(rows));
}

TEST(flow_control_takes_the_right_paths)
{
    static const struct row rows[] = {
        { "if b0\nmov r0.x, r1\nelse\nmov r0.y, r1\nendif\nif b1\nmov r0.z, r1\nelse\nmov r0.w, r1\nendif",
          { 1, 0, 0, 1 },
          { { 1, 1, 1, 1 } } },
        { "if_gt r1.x, r2.x\nmov r0.x, r1\nendif\nif_le r1.y, r2.y\nmov r0.y, r1\nendif\n"
          "if_ne r1.y, r2.y\nmov r0.z, r1\nendif\nif_lt r1.w, r2.w\nmov r0.w, r1\nendif",
          { 3, 2, 0, 1 },
          { { 3, 2, 1, 1 }, { 2, 2, 2, 2 } } },
        { "rep i0\nadd r0.x, r0, r1\nrep i1\nadd r0.y, r0, r1\nendrep\nendrep", { 3, 6 }, { { 1, 1 } } },
        { "rep i0\nadd r0.x, r0, r1\nbreak_ge r0.x, r2.x\nendrep\nrep i0\nadd r0.y, r0, r1\nbreak\nendrep",
          { 2, 1 },
          { { 1, 1 }, { 2 } } },
        { "setp_eq p0, r1, r2\n(p0) mov r0, c2\n(!p0.wzyx) add r0, r0, c2",
          { 2, 0, 2, 0 },
          { { 1, 0, 1, 0 }, { 1, 1, 1, 1 }, { 1, 1, 1, 1 } } },
        { "setp_gt p0, r1, r2\nif p0.y\nmov r0.x, r1.y\nendif\nrep i0\nadd r0.y, r0, r1\nbreakp !p0.x\nendrep",
          { 2, 2 },
          { { 0, 2 } } },
    };
    static const struct row vertex_rows[] = {
        { "loop aL, i0\nloop aL, i1\nadd r0.y, r0, c[aL].x\nendloop\nadd r0.x, r0, c[aL].x\nendloop",
          { 7, 30 },
          { { 0 }, { 1 }, { 2 }, { 4 }, { 8 } } },
        { "call l0\ncallnz l1, b0\ncallnz l1, b1\nret\nlabel l0\nadd r0.x, r0, r1\ncall l1\nret\nlabel l1\nadd r0.y, "
          "r0, r1\nret",
          { 1, 2 },
          { { 1, 1 } } },
    };
    check_rows(t, "vs_3_0", rows, COUNT_OF(rows));
    check_rows(t, "ps_3_0", rows, COUNT_OF(rows));
    check_rows(t, "vs_3_0", vertex_rows, COUNT_OF(vertex_rows));
}

TEST(model_1_modifiers_scale_and_shift)
{
    static const struct row rows[] = {
        { "mov r0.rgb, 1-r1\nmov r0.a, r1_bias", { 0.75f, 0.5f, 0.25f, 0.25f }, { { 0.25f, 0.5f, 0.75f, 0.75f } } },
        { "mov r0.rgb, r1_bx2\nmov r0.a, -r1_bx2", { 0, 0.5f, 1, 0.5f }, { { 0.5f, 0.75f, 1, 0.25f } } },
        { "mov_x4_sat r0.rgb, r1\nmov_d2 r0.a, r1", { 0.5f, 1, 0, 0.25f }, { { 0.125f, 0.5f, -0.1f, 0.5f } } },
        { "mul r0, r1, c1", { 0.5f, 0.5f, 0.25f, 0 }, { { 0.5f, -0.5f, 0.5f }, { 3, -3, 0.5f } } },
        { "mov r0, r1\nmov r0.rgb, r0.a\n+mov r0.a, r0.b", { 1, 1, 1, 0.5f }, { { 0, 0, 0.5f, 1 } } },
        { "mov r0, r1\ncnd r0, r0.a, c1, c2", { 0, 1, 0, 0 }, { { 1, 1, 1, 0.5f }, { 1 }, { 0, 1 } } },
    };
    static const struct row later_rows[] = {
        { "mov r0.rg, r1_x2\nmov_d8 r0.b, r1\nmov_x8 r0.a, r1",
          { 0.5f, 1, 0.125f, 0.5f },
          { { 0.25f, 0.5f, 1, 0.0625f } } },
        { "cnd r0, r1, c1, c2", { 0, 0, 1, 1 }, { { 0, 0.5f, 0.6f, 1 }, { 1, 1, 1, 1 } } },
    };
    check_rows(t, "ps_1_1", rows, COUNT_OF(rows));
    check_rows(t, "ps_1_4", later_rows, COUNT_OF(later_rows));
}

TEST(a_point_of_no_size_draws_nothing)
{
    static const float centre[3] = { 0, 0, 0.5f };
    use_vertex_shader(t, "vs_1_1\ndcl_position v0\nmov oPos, v0\nmov oPts, c0.x");
    render_state(t, D3DRS_POINTSIZE_MIN, float_bits(0));
    REQUIRE_OK(IDirect3DDevice9_SetFVF(t->device, D3DFVF_XYZ));
    for (int size = 0; size < 2; size++) {
        REQUIRE_OK(IDirect3DDevice9_SetVertexShaderConstantF(t->device, 0, (float[4]){ (float)size }, 1));
        REQUIRE_OK(IDirect3DDevice9_BeginScene(t->device));
        REQUIRE_OK(IDirect3DDevice9_DrawPrimitiveUP(t->device, D3DPT_POINTLIST, 1, centre, sizeof(centre)));
        REQUIRE_OK(IDirect3DDevice9_EndScene(t->device));
        EXPECT_ONLY(t, size ? PIXEL(32, 32) : NOWHERE, WHITE, BLACK);
    }
}

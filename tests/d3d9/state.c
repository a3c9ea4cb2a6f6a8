#include "objects.h"

static DWORD get_render_state(struct d3d9_fixture *t, D3DRENDERSTATETYPE state)
{
    DWORD value;
    DEVICE(t, GetRenderState, state, &value);
    return value;
}

TEST(a_recorded_block_holds_only_what_was_set_and_sets_nothing_until_applied)
{
    IDirect3DStateBlock9 *block;
    DEVICE(t, BeginStateBlock);
    set_texture(t, 0, create_texture(t, 1, 1, D3DFMT_A8R8G8B8, &(D3DCOLOR){ GREEN }));
    DEVICE(t, EndStateBlock, &block);
    release_kept_objects();
    draw_quad(t, WHOLE, WHITE);
    render_state(t, D3DRS_ALPHAREF, 9);
    KEEP(block);
    REQUIRE_OK(IDirect3DStateBlock9_Apply(block));
    draw_quad(t, LEFT_HALF, WHITE);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, WHITE);
    EXPECT_EQ(get_render_state(t, D3DRS_ALPHAREF), 9);
}

TEST(each_type_of_block_captures_its_own_states)
{
    for (D3DSTATEBLOCKTYPE type = D3DSBT_ALL; type <= D3DSBT_VERTEXSTATE; type++) {
        IDirect3DStateBlock9 *block;
        DEVICE(t, CreateStateBlock, type, &block);
        KEEP(block);
        for (DWORD value = 1; value <= 2; value++) {
            render_state(t, D3DRS_ALPHAREF, value);
            render_state(t, D3DRS_AMBIENT, value);
            DEVICE(t, SetMaterial, &(D3DMATERIAL9){ .Power = (float)value });
            REQUIRE_OK(value == 1 ? IDirect3DStateBlock9_Capture(block) : IDirect3DStateBlock9_Apply(block));
        }
        D3DMATERIAL9 material;
        DEVICE(t, GetMaterial, &material);
        EXPECT_EQ(get_render_state(t, D3DRS_ALPHAREF), type == D3DSBT_VERTEXSTATE ? 2 : 1);
        EXPECT_EQ(get_render_state(t, D3DRS_AMBIENT), type == D3DSBT_PIXELSTATE ? 2 : 1);
        EXPECT_EQ(material.Power, type == D3DSBT_ALL ? 1 : 2);
    }
}

TEST(constants_outlast_changes_of_shader_and_fixed_function_in_between)
{
    const char *const shaders[] = { "vs_2_0\ndcl_position v0\nmov oPos, v0\nmov oD0, c7", nullptr,
                                    "vs_2_0\ndcl_position v0\nmov oPos, v0\nmov oD0, c8" };
    const D3DCOLOR colors[] = { RED, BLUE, GREEN };
    DEVICE(t, SetVertexShaderConstantF, 7, (float[]){ 1, 0, 0, 1, 0, 1, 0, 1 }, 2);
    for (int i = 0; i < 12; i++) {
        uint32_t choice = test_random_below(3);
        use_vertex_shader(t, shaders[choice]);
        draw_band(t, -1, 1, 0, BLUE);
        EXPECT_RGB(t, WHOLE, colors[choice]);
    }
}

TEST(software_processing_has_8192_constants_and_hardware_256)
{
    const float green[] = { 0, 1, 0, 1 };
    REFUSED(t, SetVertexShaderConstantF, 256, green, 1);
    recreate_device(t, D3DCREATE_SOFTWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE);
    REFUSED(t, SetVertexShaderConstantF, 8192, green, 1);
    DEVICE(t, SetVertexShaderConstantF, 8191, (float[]){ 1, 0, 0, 1 }, 1);
    DEVICE(t, SetVertexShaderConstantF, 3000, green, 1);
    DEVICE(t, SetVertexShaderConstantF, 0, (float[]){ 3000, 0, 0, 0 }, 1);
    use_vertex_shader(t, "vs_2_0\ndcl_position v0\nmova a0.x, c0.x\nmov oPos, v0\nmov oD0, c[a0.x]");
    draw_band(t, -1, 1, 0, BLUE);
    EXPECT_RGB(t, WHOLE, GREEN);
}

/* The assembler has no software profiles, so this renumbers i7 and b7 in the bytecode. */
static const DWORD *assemble_with_switch_register(DWORD number)
{
    struct bytecode code = assemble_shader("vs_2_0\ndef c0, 0.2, 0, 0, 0\ndcl_position v0\nmov oPos, v0\nmov r0, c0.y\n"
                                           "rep i7\nadd r0, r0, c0\nendrep\nif b7\nmov r0.y, c0.x\nendif\nmov oD0, r0");
    const DWORD register_mask = 0x80000000 | D3DSP_REGTYPE_MASK | D3DSP_REGTYPE_MASK2 | D3DSP_REGNUM_MASK;
    const DWORD i7 = 0xf0000007;
    const DWORD b7 = 0xe0000807;
    DWORD *tokens = (DWORD *)code.data;
    for (size_t i = 1; i < code.size / sizeof(DWORD); i++) {
        if ((tokens[i] & register_mask) == i7 || (tokens[i] & register_mask) == b7)
            tokens[i] = (tokens[i] & ~D3DSP_REGNUM_MASK) | number;
    }
    return tokens;
}

TEST(software_processing_has_integer_and_boolean_constants_past_the_sixteenth)
{
    enum { REGISTER = 937 };
    IDirect3DVertexShader9 *shader;
    REFUSED(t, CreateVertexShader, assemble_with_switch_register(REGISTER), &shader);
    const DWORD defines_b16[] = { D3DVS_VERSION(2, 0), 2 << 24 | D3DSIO_DEFB, 0xe00f0810, TRUE, D3DSIO_END };
    REFUSED(t, CreateVertexShader, defines_b16, &shader);
    recreate_device(t, D3DCREATE_SOFTWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE);
    DEVICE(t, CreateVertexShader, assemble_with_switch_register(REGISTER), &shader);
    DEVICE(t, SetVertexShader, KEEP(shader));
    DEVICE(t, SetVertexShaderConstantI, REGISTER, (int[]){ 3, 0, 0, 0 }, 1);
    DEVICE(t, SetVertexShaderConstantB, REGISTER, &(BOOL){ TRUE }, 1);
    IDirect3DStateBlock9 *block;
    DEVICE(t, CreateStateBlock, D3DSBT_VERTEXSTATE, &block);
    KEEP(block);
    DEVICE(t, SetVertexShaderConstantI, REGISTER, (int[]){ 1, 0, 0, 0 }, 1);
    DEVICE(t, SetVertexShaderConstantB, REGISTER, &(BOOL){ FALSE }, 1);
    draw_band(t, -1, 0, 0, BLUE);
    REQUIRE_OK(IDirect3DStateBlock9_Apply(block));
    draw_band(t, 0, 1, 0, BLUE);
    EXPECT_ONLY(t, LEFT_HALF, 0x330000, 0x993300);
}

TEST(a_new_pixel_shader_reads_boolean_constants_that_the_last_one_did_not)
{
    DEVICE(t, SetPixelShaderConstantB, 9, &(BOOL){ TRUE }, 1);
    use_vertex_shader(t, "vs_3_0\ndcl_position v0\ndcl_position o0\nmov o0, v0");
    use_pixel_shader(t, "ps_3_0\ndef c0, 1, 0, 0, 1\nmov r0, c0\nif b0\nmov r0, c0.yxzw\nendif\nmov oC0, r0");
    draw_band(t, -1, 0, 0, BLUE);
    use_pixel_shader(t, "ps_3_0\ndef c0, 1, 0, 0, 1\nmov r0, c0\nif b9\nmov r0, c0.yxzw\nendif\nmov oC0, r0");
    draw_band(t, 0, 1, 0, BLUE);
    EXPECT_ONLY(t, LEFT_HALF, RED, GREEN);
}

TEST(a_failed_create_vertex_shader_leaves_its_output_unchanged)
{
    void *output = t;
    REFUSED(t, CreateVertexShader, assemble_shader("ps_2_0\nmov oC0, c0").data, (void *)&output);
    EXPECT(output == t);
}

TEST(routine_rejections_are_not_logged)
{
    IDirect3DStateBlock9 *block;
    test_capture_log();
    DEVICE(t, BeginStateBlock);
    REFUSED(t, BeginStateBlock);
    DEVICE(t, EndStateBlock, &block);
    KEEP(block);
    REFUSED(t, EndStateBlock, &block);
    REFUSED(t, GetLight, 3, &(D3DLIGHT9){});
    REFUSED(t, GetLightEnable, 3, &(BOOL){});
    REFUSED(t, GetRenderState, 256, &(DWORD){});
    REFUSED(t, SetRenderTarget, 7, nullptr);
    DEVICE(t, SetVertexShaderConstantF, 0, nullptr, 0);
    const char *log = test_captured_log();
    EXPECT_THAT(!*log, "the log is \"%s\"", log);
}

/* Each is a state and a value other than its default. */
static const DWORD toggles[][2] = {
    { D3DRS_LIGHTING, TRUE },
    { D3DRS_AMBIENT, 0x204060 },
    { D3DRS_FOGENABLE, TRUE },
    { D3DRS_FOGTABLEMODE, D3DFOG_EXP },
    { D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR },
    { D3DRS_FOGCOLOR, 0x00ff80 },
    { D3DRS_FOGEND, 0x40000000 },
    { D3DRS_CLIPPLANEENABLE, 1 },
    { D3DRS_ALPHATESTENABLE, TRUE },
    { D3DRS_ALPHAFUNC, D3DCMP_LESS },
    { D3DRS_ALPHAREF, 255 },
    { D3DRS_ALPHABLENDENABLE, TRUE },
    { D3DRS_SRCBLEND, D3DBLEND_SRCALPHA },
    { D3DRS_SRGBWRITEENABLE, TRUE },
    { D3DRS_COLORWRITEENABLE, 3 },
    { D3DRS_SCISSORTESTENABLE, TRUE },
};

static void change_at_random(struct d3d9_fixture *t, const DWORD *defaults, IDirect3DTexture9 *texture)
{
    uint32_t choice = test_random_below(COUNT_OF(toggles) + 8);
    bool on = test_random_below(2);
    D3DMATRIX shift = { ._11 = 1, ._22 = 1, ._33 = 1, ._44 = 1, ._31 = on ? 0.25f : 0 };
    if (choice < COUNT_OF(toggles)) {
        render_state(t, toggles[choice][0], on ? toggles[choice][1] : defaults[choice]);
        return;
    }
    switch (choice - COUNT_OF(toggles)) {
    case 0:
        set_texture(t, 0, on ? texture : nullptr);
        break;
    case 1:
        set_transform(t, D3DTS_VIEW, &shift);
        break;
    case 2:
        set_transform(t, D3DTS_TEXTURE0, &shift);
        break;
    case 3:
        stage_state(t, 0, D3DTSS_TEXTURETRANSFORMFLAGS, on ? D3DTTFF_COUNT2 : D3DTTFF_DISABLE);
        break;
    case 4:
        stage_state(t, 0, D3DTSS_TEXCOORDINDEX, on ? D3DTSS_TCI_CAMERASPACEPOSITION : 0);
        break;
    case 5:
        DEVICE(t, LightEnable, 0, on);
        break;
    case 6:
        use_pixel_shader(t, on ? "ps_1_1\ntex t0\nadd r0, t0, v0" : nullptr);
        break;
    default:
        use_vertex_shader(t, on ? "vs_1_1\ndcl_position v0\nmov oPos, v0\nmov oD0, c0\nmov oT0, v0" : nullptr);
    }
}

TEST(a_draw_after_small_changes_matches_one_after_a_present_sent_everything_again)
{
    DWORD defaults[COUNT_OF(toggles)];
    for (size_t i = 0; i < COUNT_OF(toggles); i++)
        defaults[i] = get_render_state(t, toggles[i][0]);
    IDirect3DTexture9 *texture = create_texture(t, 2, 1, D3DFMT_A8R8G8B8, (D3DCOLOR[]){ 0x80ff8000, 0xc000ffff });
    DEVICE(t, SetMaterial, &(D3DMATERIAL9){ .Ambient = { 1, 1, 1, 1 } });
    DEVICE(t, SetLight, 0, &(D3DLIGHT9){ D3DLIGHT_DIRECTIONAL, .Ambient = { 0.5f, 0, 0, 0 } });
    DEVICE(t, SetClipPlane, 0, (float[]){ 1, 0, 0, 0.3f });
    DEVICE(t, SetScissorRect, &TOP_HALF);
    DEVICE(t, SetVertexShaderConstantF, 0, (float[]){ 0.5f, 0.5f, 1, 0.5f }, 1);
    for (int round = 0; round < 80; round++) {
        for (int i = 0; i < 3; i++) {
            draw_band(t, -1, 1, 0.5f, RED);
            change_at_random(t, defaults, texture);
        }
        bool is_pretransformed = !test_random_below(4);
        struct picture pictures[2];
        for (int pass = 0; pass < 2; pass++) {
            clear(t, BLUE);
            if (is_pretransformed)
                draw_quad(t, WHOLE, 0xe0c0a080);
            else
                draw_band(t, -1, 1, 0.5f, 0xe0c0a080);
            pictures[pass] = *read_picture(t);
            DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
        }
        test_context("round %d", round);
        for (int x = 2; x < TARGET_SIZE; x += 5)
            picture_expect(&pictures[0], PIXEL(x, x), pictures[1].pixels[x][x], ~0u, 1, __FILE__, __LINE__);
    }
}

static uint64_t wait_for(IDirect3DQuery9 *query)
{
    uint64_t value = 0;
    HRESULT result;
    while ((result = IDirect3DQuery9_GetData(query, &value, IDirect3DQuery9_GetDataSize(query), 0)) == S_FALSE)
        Sleep(1);
    REQUIRE_OK(result);
    return value;
}

static IDirect3DQuery9 *issued(struct d3d9_fixture *t, D3DQUERYTYPE type, DWORD flags)
{
    IDirect3DQuery9 *query;
    DEVICE(t, CreateQuery, type, &query);
    KEEP(query);
    REQUIRE_OK(IDirect3DQuery9_Issue(query, flags));
    return query;
}

TEST(queries_finish_without_being_told_to_flush)
{
    IDirect3DQuery9 *start = issued(t, D3DQUERYTYPE_TIMESTAMP, D3DISSUE_END);
    IDirect3DQuery9 *occlusion = issued(t, D3DQUERYTYPE_OCCLUSION, D3DISSUE_BEGIN);
    draw_quad(t, AREA(0, 0, 5, 7), RED);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    draw_quad(t, AREA(0, 0, 2, 3), RED);
    EXPECT_HR(IDirect3DQuery9_GetData(occlusion, nullptr, 0, 0), S_FALSE);
    REQUIRE_OK(IDirect3DQuery9_Issue(occlusion, D3DISSUE_END));
    EXPECT_EQ(wait_for(occlusion), 5 * 7 + 2 * 3);
    EXPECT(wait_for(issued(t, D3DQUERYTYPE_TIMESTAMP, D3DISSUE_END)) > wait_for(start));
    EXPECT(wait_for(issued(t, D3DQUERYTYPE_TIMESTAMPFREQ, D3DISSUE_END)) > 1000);
    EXPECT_EQ(wait_for(issued(t, D3DQUERYTYPE_EVENT, D3DISSUE_END)), TRUE);
}

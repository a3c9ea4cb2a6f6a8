#include "harness/d3d8_fixture.h"

static const float corners[4][3] = { { -2, 2, 0.5f }, { 2, 2, 0.5f }, { -2, -2, 0.5f }, { 2, -2, 0.5f } };
static const DWORD position_only[] = { D3DVSD_STREAM(0), D3DVSD_REG(0, D3DVSDT_FLOAT3), D3DVSD_END() };

static DWORD create_vertex_shader(struct d3d8_fixture *t, const DWORD *declaration, const char *assembly)
{
    DWORD handle;
    DEVICE(t, CreateVertexShader, declaration, assembly ? assemble_shader(assembly).data : nullptr, &handle, 0);
    return handle;
}

static DWORD create_pixel_shader(struct d3d8_fixture *t, const char *assembly)
{
    DWORD handle;
    DEVICE(t, CreatePixelShader, assemble_shader(assembly).data, &handle);
    return handle;
}

static DWORD vertex_shader(struct d3d8_fixture *t)
{
    DWORD handle;
    DEVICE(t, GetVertexShader, &handle);
    return handle;
}

TEST(a_declaration_loads_any_register_from_any_stream)
{
    const DWORD colors[4][2] = { { RED, GREEN }, { RED, GREEN }, { RED, GREEN }, { RED, GREEN } };
    DEVICE(t, SetStreamSource, 3, create_vertices(t, colors, sizeof(colors)), sizeof(*colors));
    for (int reg = 0; reg < 16; reg++) {
        char assembly[64];
        int position = (reg + 5) % 16;
        wsprintfA(assembly, "vs_1_1\nmov oPos, v%d\nmov oD0, v%d", position, reg);
        const DWORD declaration[] = { D3DVSD_STREAM(3), D3DVSD_SKIP(1),   D3DVSD_REG(reg, D3DVSDT_D3DCOLOR),
                                      D3DVSD_NOP(),     D3DVSD_STREAM(0), D3DVSD_REG(position, D3DVSDT_FLOAT3),
                                      D3DVSD_END() };
        test_context("v%d", reg);
        clear(t, BLACK);
        DEVICE(t, SetVertexShader, create_vertex_shader(t, declaration, assembly));
        draw_strip(t, corners, sizeof(*corners));
        EXPECT_RGB(t, WHOLE, GREEN);
    }
}

TEST(a_declaration_without_code_feeds_fixed_function)
{
    const DWORD colors[] = { BLUE, BLUE, BLUE, BLUE };
    const DWORD declaration[] = { D3DVSD_STREAM(0), D3DVSD_REG(D3DVSDE_POSITION, D3DVSDT_FLOAT3), D3DVSD_STREAM(1),
                                  D3DVSD_REG(D3DVSDE_DIFFUSE, D3DVSDT_D3DCOLOR), D3DVSD_END() };
    DEVICE(t, SetStreamSource, 1, create_vertices(t, colors, sizeof(colors)), sizeof(*colors));
    DEVICE(t, SetVertexShader, create_vertex_shader(t, declaration, nullptr));
    draw_strip(t, corners, sizeof(*corners));
    EXPECT_RGB(t, WHOLE, BLUE);
}

TEST(unwritten_components_of_the_position_are_zero_and_one)
{
    DEVICE(t, SetVertexShader, create_vertex_shader(t, position_only, "vs_1_1\nmov oPos.xy, v0"));
    draw_strip(t, corners, sizeof(*corners));
    EXPECT_RGB(t, WHOLE, WHITE);
}

TEST(an_fvf_code_replaces_a_shader)
{
    DEVICE(t, SetVertexShader, create_vertex_shader(t, position_only, "vs_1_1\nmov oPos, v0\nmov oD0, c0"));
    DEVICE(t, SetVertexShader, D3DFVF_XYZ);
    draw_strip(t, corners, sizeof(*corners));
    EXPECT_RGB(t, WHOLE, WHITE);
    EXPECT_EQ(vertex_shader(t), D3DFVF_XYZ);
}

TEST(setting_a_shader_loads_the_constants_of_its_declaration)
{
    const DWORD one = float_bits(1);
    const DWORD declaration[] = {
        D3DVSD_CONST(4, 2), one, 0, 0, one, 0, one, 0, one, D3DVSD_STREAM(0), D3DVSD_REG(0, D3DVSDT_FLOAT3),
        D3DVSD_END()
    };
    const float blue[] = { 0, 0, 1, 1 };
    DWORD shader = create_vertex_shader(t, declaration, "vs_1_1\nmov oPos, v0\nmov oD0, c5");
    DEVICE(t, SetVertexShaderConstant, 5, blue, 1);
    DEVICE(t, SetVertexShader, shader);
    draw_strip(t, corners, sizeof(*corners));
    EXPECT_RGB(t, WHOLE, GREEN);

    DEVICE(t, SetVertexShaderConstant, 5, blue, 1);
    draw_strip(t, corners, sizeof(*corners));
    EXPECT_RGB(t, WHOLE, BLUE);
}

TEST(a_pixel_shader_reads_its_constants_until_it_is_deleted)
{
    const float green[] = { 0, 1, 0, 1 };
    DWORD shader = create_pixel_shader(t, "ps_1_4\nmov r0, c7");
    DEVICE(t, SetPixelShaderConstant, 7, green, 1);
    DEVICE(t, SetPixelShader, shader);
    draw_quad(t, LEFT_HALF, RED);
    DEVICE(t, DeletePixelShader, shader);
    draw_quad(t, RIGHT_HALF, RED);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, RED);
    DEVICE(t, GetPixelShader, &shader);
    EXPECT_EQ(shader, 0);
}

TEST(a_shader_gives_its_tokens_back)
{
    struct bytecode code = assemble_shader("vs_1_1\nmov oPos, v0");
    DWORD handle;
    DWORD copy[32];
    DWORD size = 4;
    DEVICE(t, CreateVertexShader, position_only, code.data, &handle, 0);
    REFUSED(t, GetVertexShaderDeclaration, handle, copy, &size);
    DEVICE(t, GetVertexShaderDeclaration, handle, nullptr, &size);
    DEVICE(t, GetVertexShaderDeclaration, handle, copy, &size);
    EXPECT(size == sizeof(position_only) && !memcmp(copy, position_only, size));
    size = sizeof(copy);
    DEVICE(t, GetVertexShaderFunction, handle, copy, &size);
    EXPECT(size == code.size && !memcmp(copy, code.data, size));
    DEVICE(t, GetVertexShaderFunction, create_vertex_shader(t, position_only, nullptr), nullptr, &size);
    EXPECT_EQ(size, 0);
}

static void expect_no_such_handle(struct d3d8_fixture *t, DWORD handle)
{
    DWORD size;
    test_context("handle %#lx", handle);
    REFUSED(t, SetVertexShader, handle);
    REFUSED(t, DeleteVertexShader, handle);
    REFUSED(t, GetVertexShaderDeclaration, handle, nullptr, &size);
    REFUSED(t, GetVertexShaderFunction, handle, nullptr, &size);
    REFUSED(t, SetPixelShader, handle);
    REFUSED(t, DeletePixelShader, handle);
    REFUSED(t, GetPixelShaderFunction, handle, nullptr, &size);
    REFUSED(t, ApplyStateBlock, handle);
    REFUSED(t, CaptureStateBlock, handle);
    REFUSED(t, DeleteStateBlock, handle);
}

TEST(a_stale_or_invented_handle_is_an_error_and_changes_nothing)
{
    DWORD stale = create_vertex_shader(t, position_only, nullptr);
    DEVICE(t, SetVertexShader, stale);
    DEVICE(t, DeleteVertexShader, stale);
    EXPECT_EQ(vertex_shader(t), 0);
    DWORD successor = create_vertex_shader(t, position_only, nullptr);
    DEVICE(t, SetVertexShader, successor);

    expect_no_such_handle(t, stale);
    expect_no_such_handle(t, 1);
    expect_no_such_handle(t, 0xcdcdcdcc);
    expect_no_such_handle(t, ~0u);
    for (int i = 0; i < 1000; i++)
        expect_no_such_handle(t, test_random() | 0x80000001);
    EXPECT_EQ(vertex_shader(t), successor);
}

TEST(a_state_block_restores_shaders_even_deleted_ones)
{
    const float green[] = { 0, 1, 0, 1 };
    DWORD shader = create_vertex_shader(t, position_only, "vs_1_1\nmov oPos, v0\nmov oD0, c0");
    DWORD block;
    DEVICE(t, BeginStateBlock);
    DEVICE(t, SetVertexShader, shader);
    DEVICE(t, SetVertexShaderConstant, 0, green, 1);
    DEVICE(t, EndStateBlock, &block);
    EXPECT_EQ(vertex_shader(t), 0);
    DEVICE(t, ApplyStateBlock, block);
    EXPECT_EQ(vertex_shader(t), shader);

    DEVICE(t, DeleteVertexShader, shader);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    DEVICE(t, ApplyStateBlock, block);
    draw_strip(t, corners, sizeof(*corners));
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(creation_refuses_what_direct3d_8_does_not_have)
{
    const DWORD flat_normal[] = { D3DVSD_STREAM(0), D3DVSD_REG(D3DVSDE_NORMAL, D3DVSDT_FLOAT2), D3DVSD_END() };
    DWORD handle;
    REFUSED(t, CreateVertexShader, nullptr, nullptr, &handle, 0);
    REFUSED(t, CreateVertexShader, flat_normal, nullptr, &handle, 0);
    REFUSED(t, CreateVertexShader, position_only, assemble_shader("vs_1_1\nmov oPos, v1").data, &handle, 0);
    REFUSED(t, CreateVertexShader, position_only, assemble_shader("vs_2_0\nmov oPos, c0").data, &handle, 0);
    REFUSED(t, CreatePixelShader, assemble_shader("ps_2_0\nmov oC0, c0").data, &handle);
    REFUSED(t, CreatePixelShader, assemble_shader("vs_1_1\nmov oPos, c0").data, &handle);
    REFUSED(t, CreatePixelShader, nullptr, &handle);
}

TEST(the_validators_check_code_against_declaration_and_caps)
{
    HRESULT(WINAPI * validate_vertex)(const void *, const DWORD *, const D3DCAPS8 *, BOOL, char **);
    HRESULT(WINAPI * validate_pixel)(const void *, const D3DCAPS8 *, BOOL, char **);
    validate_vertex = d3d8_export("ValidateVertexShader");
    validate_pixel = d3d8_export("ValidatePixelShader");
    const void *vertex = assemble_shader("vs_1_1\nadd oPos, v0, c9").data;
    const void *pixel = assemble_shader("ps_1_4\nmov r0, c0").data;
    D3DCAPS8 caps;
    DEVICE(t, GetDeviceCaps, &caps);
    EXPECT_HR(validate_vertex(vertex, position_only, &caps, FALSE, nullptr), S_OK);
    EXPECT_HR(validate_vertex(vertex, position_only + 2, &caps, FALSE, nullptr), E_FAIL);
    EXPECT_HR(validate_vertex(pixel, nullptr, nullptr, FALSE, nullptr), E_FAIL);
    EXPECT_HR(validate_pixel(pixel, &caps, FALSE, nullptr), S_OK);
    EXPECT_HR(validate_pixel((const DWORD[]){ D3DPS_VERSION(1, 1), 0x7777, 0xffff }, nullptr, FALSE, nullptr), E_FAIL);

    char *message;
    caps.MaxVertexShaderConst = 9;
    caps.PixelShaderVersion = D3DPS_VERSION(1, 3);
    EXPECT_HR(validate_pixel(pixel, &caps, FALSE, nullptr), E_FAIL);
    EXPECT_HR(validate_vertex(vertex, nullptr, &caps, TRUE, &message), E_FAIL);
    EXPECT(strstr(message, "constant"));
    HeapFree(GetProcessHeap(), 0, message);
}

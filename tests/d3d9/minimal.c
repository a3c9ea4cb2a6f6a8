/* On a GPU with the least that Vulkan allows. */
#include "harness/d3d9_fixture.h"

TEST(the_caps_follow_the_limits)
{
    D3DCAPS9 caps;
    REQUIRE_OK(IDirect3DDevice9_GetDeviceCaps(t->device, &caps));
    EXPECT_EQ(caps.MaxTextureWidth, 4096);
    EXPECT_EQ(caps.MaxVolumeExtent, 256);
    EXPECT_EQ(caps.VertexShaderVersion, D3DVS_VERSION(2, 0));
    EXPECT_EQ(caps.DeclTypes & (D3DDTCAPS_UBYTE4 | D3DDTCAPS_UDEC3 | D3DDTCAPS_DEC3N), 0);
    EXPECT(caps.MaxPointSize <= 64);
}

static HRESULT check_format(struct d3d9_fixture *t, DWORD usage, D3DFORMAT format)
{
    return IDirect3D9_CheckDeviceFormat(t->direct3d, 0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, usage, D3DRTYPE_TEXTURE,
                                        format);
}

TEST(the_format_checks_follow_the_driver)
{
    EXPECT_HR(check_format(t, 0, D3DFMT_G16R16), D3DERR_NOTAVAILABLE);
    EXPECT_HR(check_format(t, D3DUSAGE_RENDERTARGET, D3DFMT_R32F), D3D_OK);
    EXPECT_HR(check_format(t, D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING, D3DFMT_R32F), D3DERR_NOTAVAILABLE);
    EXPECT_HR(check_format(t, D3DUSAGE_QUERY_FILTER, D3DFMT_R32F), D3DERR_NOTAVAILABLE);
}

TEST(what_goes_past_a_limit_is_refused)
{
    const D3DVERTEXELEMENT9 shorts[] = { { 0, 0, D3DDECLTYPE_SHORT4, 0, D3DDECLUSAGE_POSITION, 0 }, D3DDECL_END() };
    struct bytecode far_output =
        assemble_shader("vs_3_0\n dcl_position o0\n dcl_color2 o1\n dcl_color3 o2\n dcl_color4 o3\n dcl_color5 o4\n"
                        "mov o0, c0\n");
    IDirect3DDevice9 *device = t->device;
    void *made;
    EXPECT_HR(IDirect3DDevice9_CreateTexture(device, 4097, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT,
                                             (IDirect3DTexture9 **)&made, nullptr),
              D3DERR_INVALIDCALL);
    EXPECT_HR(IDirect3DDevice9_CreateVolumeTexture(device, 1, 1, 257, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED,
                                                   (IDirect3DVolumeTexture9 **)&made, nullptr),
              D3DERR_INVALIDCALL);
    EXPECT_HR(IDirect3DDevice9_CreateTexture(device, 1, 1, 1, 0, D3DFMT_G16R16, D3DPOOL_MANAGED,
                                             (IDirect3DTexture9 **)&made, nullptr),
              D3DERR_INVALIDCALL);
    EXPECT_HR(IDirect3DDevice9_CreateVertexDeclaration(device, shorts, (IDirect3DVertexDeclaration9 **)&made), E_FAIL);
    EXPECT_HR(IDirect3DDevice9_CreateVertexShader(device, far_output.data, (IDirect3DVertexShader9 **)&made),
              D3DERR_INVALIDCALL);
    EXPECT_HR(IDirect3DDevice9_CreateQuery(device, D3DQUERYTYPE_TIMESTAMP, nullptr), D3DERR_NOTAVAILABLE);
}

TEST(without_transform_feedback_vertices_are_not_processed)
{
    IDirect3DVertexBuffer9 *buffer;
    REQUIRE_OK(
        IDirect3DDevice9_CreateVertexBuffer(t->device, 64, 0, D3DFVF_XYZRHW, D3DPOOL_SYSTEMMEM, &buffer, nullptr));
    KEEP(buffer);
    REQUIRE_OK(IDirect3DDevice9_SetFVF(t->device, D3DFVF_XYZ));
    test_capture_log();
    EXPECT(FAILED(IDirect3DDevice9_ProcessVertices(t->device, 0, 0, 1, buffer, nullptr, 0)));
    EXPECT(strstr(test_captured_log(), "VK_EXT_transform_feedback"));
}

TEST(the_largest_target_is_drawn_to_its_far_edge)
{
    IDirect3DSurface9 *wide;
    IDirect3DSurface9 *back;
    REQUIRE_OK(IDirect3DDevice9_CreateRenderTarget(t->device, 4096, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE,
                                                   0, FALSE, &wide, nullptr));
    KEEP(wide);
    REQUIRE_OK(IDirect3DDevice9_GetRenderTarget(t->device, 0, &back));
    KEEP(back);
    REQUIRE_OK(IDirect3DDevice9_SetDepthStencilSurface(t->device, nullptr));
    REQUIRE_OK(IDirect3DDevice9_SetRenderTarget(t->device, 0, wide));
    clear(t, BLACK);
    draw_quad(t, AREA(4096 - TARGET_SIZE / 2, 0, 4096, TARGET_SIZE), GREEN);
    RECT edge = AREA(4096 - TARGET_SIZE, 0, 4096, TARGET_SIZE);
    REQUIRE_OK(IDirect3DDevice9_StretchRect(t->device, wide, &edge, back, nullptr, D3DTEXF_NONE));
    REQUIRE_OK(IDirect3DDevice9_SetRenderTarget(t->device, 0, back));
    EXPECT_ONLY(t, RIGHT_HALF, GREEN, BLACK);
}

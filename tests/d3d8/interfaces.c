#include "harness/d3d8_fixture.h"

static ULONG count_of(void *object)
{
    IUnknown_AddRef((IUnknown *)object);
    return IUnknown_Release((IUnknown *)object);
}

static bool answers(void *object, REFIID iid)
{
    IUnknown *same = nullptr;
    IUnknown_QueryInterface((IUnknown *)object, iid, (void **)&same);
    return KEEP(same) == object;
}

static void expect_whole(void *object, REFIID iid, size_t vtable_size, const char *name)
{
    void *const *slots = *(void *const *const *)object;
    for (size_t i = 0; i < vtable_size / sizeof(void *); i++)
        EXPECT_THAT(slots[i], "slot %d of %s is empty", (int)i, name);
    EXPECT_THAT(answers(object, iid) && answers(object, &IID_IUnknown), "%s does not know itself", name);
}

#define EXPECT_WHOLE(object, type) expect_whole(object, &IID_##type, sizeof(type##Vtbl), #type)

TEST(every_interface_has_all_its_methods_and_answers_to_its_id)
{
    IDirect3DSwapChain8 *chain;
    IDirect3DCubeTexture8 *cube;
    IDirect3DVolumeTexture8 *volume_texture;
    IDirect3DVolume8 *volume;
    DEVICE(t, CreateAdditionalSwapChain, &t->present, &chain);
    DEVICE(t, CreateCubeTexture, 4, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED, &cube);
    DEVICE(t, CreateVolumeTexture, 4, 4, 4, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED, &volume_texture);
    REQUIRE_OK(IDirect3DVolumeTexture8_GetVolumeLevel(volume_texture, 0, &volume));
    EXPECT_WHOLE(t->direct3d, IDirect3D8);
    EXPECT_WHOLE(t->device, IDirect3DDevice8);
    EXPECT_WHOLE(KEEP(chain), IDirect3DSwapChain8);
    EXPECT_WHOLE(KEEP(cube), IDirect3DCubeTexture8);
    EXPECT_WHOLE(KEEP(volume_texture), IDirect3DVolumeTexture8);
    EXPECT_WHOLE(KEEP(volume), IDirect3DVolume8);
    EXPECT_WHOLE(back_buffer(t), IDirect3DSurface8);
    EXPECT_WHOLE(create_texture_row(t, 1, D3DFMT_L8, "", 1), IDirect3DTexture8);
    EXPECT_WHOLE(create_vertices(t, "", 1), IDirect3DVertexBuffer8);
    EXPECT_WHOLE(create_indices(t, &(WORD){}, 2), IDirect3DIndexBuffer8);

    const IID device_9 = { 0xd0223b96, 0xbf7a, 0x43fd, { 0x92, 0xbd, 0xa4, 0x3b, 0x0d, 0x82, 0xb9, 0xeb } };
    EXPECT(answers(cube, &IID_IDirect3DResource8));
    EXPECT(!answers(back_buffer(t), &IID_IDirect3DResource8));
    EXPECT(!answers(t->device, &device_9));
}

/* The fixture also checks that the handles, which are never deleted, let the device go. */
TEST(resources_count_towards_the_device_but_handles_and_bindings_do_not)
{
    const DWORD declaration[] = { D3DVSD_STREAM(0), D3DVSD_REG(0, D3DVSDT_FLOAT3), D3DVSD_END() };
    DWORD handle;
    IDirect3DSurface8 *level;
    IDirect3DTexture8 *texture = create_texture_row(t, 1, D3DFMT_L8, "", 1);
    DEVICE(t, SetTexture, 0, (void *)texture);
    DEVICE(t, CreateVertexShader, declaration, assemble_shader("vs_1_1\nmov oPos, v0").data, &handle, 0);
    DEVICE(t, CreatePixelShader, assemble_shader("ps_1_1\nmov r0, c0").data, &handle);
    DEVICE(t, CreateStateBlock, D3DSBT_ALL, &handle);
    EXPECT_EQ(count_of(t->device), 2);
    EXPECT_EQ(count_of(texture), 1);
    REQUIRE_OK(IDirect3DTexture8_GetSurfaceLevel(texture, 0, &level));
    EXPECT_EQ(count_of(KEEP(level)), 2);
    EXPECT_EQ(count_of(texture), 2);

    IDirect3DDevice8 *container;
    IDirect3DSurface8 *surface = back_buffer(t);
    EXPECT_EQ(count_of(surface), 1);
    EXPECT_EQ(count_of(t->device), 3);
    REQUIRE_OK(IDirect3DSurface8_GetContainer(surface, &IID_IDirect3DDevice8, (void **)&container));
    EXPECT(KEEP(container) == t->device);
}

TEST(caps_and_identifier_fill_their_own_structs_and_no_more)
{
    struct {
        D3DCAPS8 caps;
        DWORD after_caps;
        D3DADAPTER_IDENTIFIER8 identifier;
        DWORD after_identifier;
    } out;
    memset(&out, 0x55, sizeof(out));
    DEVICE(t, GetDeviceCaps, &out.caps);
    REQUIRE_OK(IDirect3D8_GetAdapterIdentifier(t->direct3d, 0, 0, &out.identifier));
    EXPECT(out.after_caps == 0x55555555 && out.after_identifier == 0x55555555);
    EXPECT_EQ(out.caps.VertexShaderVersion, D3DVS_VERSION(1, 1));
    EXPECT_EQ(out.caps.PixelShaderVersion, D3DPS_VERSION(1, 4));
    EXPECT((out.caps.Caps2 & D3DCAPS2_CANRENDERWINDOWED) && (out.caps.RasterCaps & D3DPRASTERCAPS_ZBIAS));
    EXPECT(out.caps.MaxPixelShaderValue >= 8 && out.caps.StencilCaps == 0xff);
    EXPECT(out.identifier.VendorId && out.identifier.VendorId <= 0x1ffff && out.identifier.WHQLLevel <= 1);
}

TEST(get_info_has_no_answers_and_validation_no_objections)
{
    DWORD info[4];
    EXPECT_HR(CALL(t, GetInfo, 1, info, sizeof(info)), E_FAIL);
    EXPECT_HR(CALL(t, GetInfo, 4, info, sizeof(info)), S_FALSE);
    DEVICE(t, SetTextureStageState, 0, D3DTSS_MINFILTER, D3DTEXF_NONE);
    DEVICE(t, ValidateDevice, info);
    EXPECT_EQ(info[0], 1);
}

TEST(descriptions_give_the_size_in_bytes)
{
    IDirect3DTexture8 *flat;
    IDirect3DVolumeTexture8 *deep;
    D3DSURFACE_DESC surface;
    D3DVOLUME_DESC volume;
    DEVICE(t, CreateTexture, 16, 8, 0, 0, D3DFMT_DXT5, D3DPOOL_MANAGED, &flat);
    DEVICE(t, CreateVolumeTexture, 8, 4, 2, 1, 0, D3DFMT_R5G6B5, D3DPOOL_MANAGED, &deep);
    REQUIRE_OK(IDirect3DTexture8_GetLevelDesc(flat, 1, &surface));
    REQUIRE_OK(IDirect3DVolumeTexture8_GetLevelDesc(deep, 0, &volume));
    EXPECT(surface.Size == 32 && surface.Width == 8 && surface.Height == 4 && surface.Pool == D3DPOOL_MANAGED);
    EXPECT(volume.Size == 128 && volume.Width == 8 && volume.Height == 4 && volume.Depth == 2);
    EXPECT_HR(IDirect3DTexture8_GetLevelDesc(flat, 5, &surface), D3DERR_INVALIDCALL);
    KEEP(flat);
    KEEP(deep);
}

TEST(an_image_surface_refuses_to_lock_outside_itself)
{
    IDirect3DSurface8 *surface;
    D3DLOCKED_RECT locked = { 1, &locked };
    DEVICE(t, CreateImageSurface, 8, 8, D3DFMT_A8R8G8B8, &surface);
    KEEP(surface);
    EXPECT_HR(IDirect3DSurface8_LockRect(surface, &locked, &AREA(4, 4, 9, 8), 0), D3DERR_INVALIDCALL);
    EXPECT(!locked.pBits && !locked.Pitch);
}

TEST(the_device_outlives_the_freeing_of_its_dll)
{
    HMODULE module = GetModuleHandleA("d3d8.dll");
    /* Each test so far has loaded it once. */
    for (int i = 0; i < 100; i++)
        FreeLibrary(module);
    draw_quad(t, WHOLE, GREEN);
    EXPECT_RGB(t, WHOLE, GREEN);
}

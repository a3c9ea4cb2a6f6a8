#include "harness/d3d8_fixture.h"
#include "harness/entry_trap.h"
#include "harness/player.h"

TEST(a_reset_sizes_the_buffer_to_the_window_and_writes_back_only_the_count)
{
    D3DPRESENT_PARAMETERS present = { .BackBufferFormat = D3DFMT_X8R8G8B8,
                                      .SwapEffect = D3DSWAPEFFECT_COPY_VSYNC,
                                      .Windowed = TRUE };
    D3DSURFACE_DESC desc;
    SetWindowPos(t->window, nullptr, 0, 0, 40, 30, SWP_NOMOVE | SWP_NOZORDER);
    DEVICE(t, Reset, &present);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    EXPECT(!present.BackBufferWidth && !present.BackBufferHeight && present.BackBufferCount == 1);
    IDirect3DSurface8 *surface = back_buffer(t);
    REQUIRE_OK(IDirect3DSurface8_GetDesc(surface, &desc));
    EXPECT(desc.Width == 40 && desc.Height == 30 && desc.Size == 40 * 30 * 4 && desc.Format == D3DFMT_X8R8G8B8);
}

TEST(a_failed_reset_needs_another_and_shaders_outlive_both)
{
    const DWORD declaration[] = { D3DVSD_STREAM(0), D3DVSD_REG(0, D3DVSDT_FLOAT3), D3DVSD_END() };
    D3DPRESENT_PARAMETERS present = t->present;
    DWORD shader;
    DEVICE(t, CreateVertexShader, declaration, nullptr, &shader, 0);
    present.BackBufferFormat = D3DFMT_UNKNOWN;
    REFUSED(t, Reset, &present);
    EXPECT_HR(CALL(t, TestCooperativeLevel), D3DERR_DEVICENOTRESET);
    back_buffer(t);
    EXPECT_HR(CALL(t, Reset, &t->present), D3DERR_DEVICELOST);
    release_kept_objects();
    DEVICE(t, Reset, &t->present);
    DEVICE(t, TestCooperativeLevel);
    DEVICE(t, SetVertexShader, shader);
    DEVICE(t, SetRenderState, D3DRS_ZENABLE, D3DZB_FALSE);
    draw_quad(t, WHOLE, GREEN);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(the_front_buffer_shows_what_was_presented)
{
    IDirect3DSurface8 *screen;
    D3DDISPLAYMODE mode;
    POINT corner = { 0, 0 };
    D3DLOCKED_RECT locked;
    clear(t, GREEN);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    DEVICE(t, GetDisplayMode, &mode);
    DEVICE(t, CreateImageSurface, mode.Width, mode.Height, D3DFMT_A8R8G8B8, &screen);
    DEVICE(t, GetFrontBuffer, KEEP(screen));
    ClientToScreen(t->window, &corner);
    REQUIRE_OK(IDirect3DSurface8_LockRect(screen, &locked, &PIXEL(corner.x + 9, corner.y + 9), D3DLOCK_READONLY));
    EXPECT_EQ(*(DWORD *)locked.pBits, GREEN);
    REQUIRE_OK(IDirect3DSurface8_UnlockRect(screen));
}

TEST(an_additional_swap_chain_presents_until_its_window_is_destroyed)
{
    D3DPRESENT_PARAMETERS present = t->present;
    IDirect3DSwapChain8 *chain;
    IDirect3DSurface8 *surface;
    present.hDeviceWindow = create_window(TARGET_SIZE, TARGET_SIZE);
    DEVICE(t, CreateAdditionalSwapChain, &present, &chain);
    KEEP(chain);
    REQUIRE_OK(IDirect3DSwapChain8_GetBackBuffer(chain, 0, D3DBACKBUFFER_TYPE_MONO, &surface));
    DEVICE(t, SetRenderTarget, KEEP(surface), nullptr);
    clear(t, BLUE);
    EXPECT_RGB(t, WHOLE, BLUE);
    REQUIRE_OK(IDirect3DSwapChain8_Present(chain, nullptr, nullptr, t->window, nullptr));
    DestroyWindow(present.hDeviceWindow);
    EXPECT_HR(IDirect3DSwapChain8_Present(chain, nullptr, nullptr, nullptr, nullptr), D3DERR_INVALIDCALL);
}

TEST(one_list_has_the_modes_of_both_depths)
{
    UINT count = IDirect3D8_GetAdapterModeCount(t->direct3d, 0);
    UINT deep = 0;
    D3DDISPLAYMODE mode;
    for (UINT i = 0; i < count; i++) {
        REQUIRE_OK(IDirect3D8_EnumAdapterModes(t->direct3d, 0, i, &mode));
        EXPECT_HR(IDirect3D8_CheckDeviceType(t->direct3d, 0, D3DDEVTYPE_HAL, mode.Format, mode.Format, FALSE), D3D_OK);
        deep += mode.Format == D3DFMT_X8R8G8B8;
    }
    EXPECT(deep && deep < count);
    EXPECT_HR(IDirect3D8_EnumAdapterModes(t->direct3d, 0, count, &mode), D3DERR_INVALIDCALL);
    EXPECT_HR(IDirect3D8_CheckDeviceType(t->direct3d, 0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, D3DFMT_R5G6B5, TRUE),
              D3DERR_NOTAVAILABLE);
}

TEST(a_multisampled_partial_present_with_the_lockable_flag_changes_only_its_rectangle)
{
    t->present.MultiSampleType = D3DMULTISAMPLE_4_SAMPLES;
    t->present.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
    DEVICE(t, Reset, &t->present);
    clear(t, BLUE);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    clear(t, GREEN);
    DEVICE(t, Present, &RIGHT_HALF, &RIGHT_HALF, nullptr, nullptr);
    expect_on_screen(t->window, (POINT){ 48, 8 }, GREEN);
    expect_on_screen(t->window, (POINT){ 8, 8 }, BLUE);
}

TEST(the_device_does_not_pass_through_the_methods_of_a_swap_chain)
{
    IDirect3DSwapChain8 *chain;
    DEVICE(t, CreateAdditionalSwapChain, &t->present, &chain);
    EXPECT_NO_ENTRY(chain->lpVtbl->Present, DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr));
    EXPECT_NO_ENTRY(chain->lpVtbl->GetBackBuffer, back_buffer(t));
    EXPECT_NO_ENTRY(t->device->lpVtbl->Release, IDirect3DSwapChain8_Release(chain));
}

TEST(device_information_without_an_answer_is_zeroed)
{
    enum { VERTEX_CACHE_ID = 4 };
    DWORD info[] = { 1, 2, 3, 4, 5 };
    EXPECT_HR(CALL(t, GetInfo, VERTEX_CACHE_ID, info, 4 * sizeof(DWORD)), S_FALSE);
    EXPECT(!memcmp(info, (DWORD[]){ 0, 0, 0, 0, 5 }, sizeof(info)));
}

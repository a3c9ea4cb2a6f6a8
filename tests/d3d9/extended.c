/* Where Direct3D 9Ex differs. */
#include "d3d9/objects.h"

/* Swaps the fixture's device for an extended one. */
static IDirect3DDevice9Ex *extend(struct d3d9_fixture *t)
{
    IDirect3D9Ex *direct3d;
    IDirect3DDevice9Ex *device;
    REQUIRE_OK(Direct3DCreate9Ex(D3D_SDK_VERSION, &direct3d));
    REQUIRE_OK(IDirect3D9Ex_CreateDeviceEx(direct3d, 0, D3DDEVTYPE_HAL, t->window, D3DCREATE_HARDWARE_VERTEXPROCESSING,
                                           &t->present, nullptr, &device));
    IDirect3D9Ex_Release(direct3d);
    IDirect3DDevice9_Release(t->device);
    t->device = (IDirect3DDevice9 *)device;
    render_state(t, D3DRS_ZENABLE, FALSE);
    return device;
}

TEST(an_extended_reset_keeps_the_default_pool_and_the_state)
{
    IDirect3DDevice9Ex *device = extend(t);
    IDirect3DSurface9 *surface = new_target(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE);
    DEVICE(t, ColorFill, surface, nullptr, GREEN);
    render_state(t, D3DRS_ALPHAREF, 77);
    REQUIRE_OK(IDirect3DDevice9Ex_ResetEx(device, &t->present, nullptr));

    DWORD reference;
    DEVICE(t, GetRenderState, D3DRS_ALPHAREF, &reference);
    EXPECT_EQ(reference, 77);
    DEVICE(t, StretchRect, surface, nullptr, back_buffer(t, 0), nullptr, D3DTEXF_NONE);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(an_extended_device_has_no_managed_pool_and_can_use_the_applications_memory)
{
    extend(t);
    IDirect3DTexture9 *texture;
    REFUSED(t, CreateTexture, 1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &texture, nullptr);

    static D3DCOLOR texel = RED;
    HANDLE memory = &texel;
    DEVICE(t, CreateTexture, 1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, &texture, &memory);
    keep_object(texture);
    texel = BLUE;
    IDirect3DTexture9 *shown = new_texture(t, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    DEVICE(t, UpdateSurface, level_of(texture, 0), nullptr, level_of(shown, 0), nullptr);
    set_texture(t, 0, shown);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, BLUE);
}

static IDirect3DSwapChain9Ex *get_swap_chain(struct d3d9_fixture *t)
{
    IDirect3DSwapChain9 *chain;
    DEVICE(t, GetSwapChain, 0, &chain);
    return (IDirect3DSwapChain9Ex *)KEEP(chain);
}

TEST(present_statistics_count_presents_and_refreshes)
{
    D3DPRESENTSTATS before;
    D3DPRESENTSTATS after;
    LARGE_INTEGER now;
    t->present.SwapEffect = D3DSWAPEFFECT_FLIPEX;
    extend(t);
    IDirect3DSwapChain9Ex *chain = get_swap_chain(t);
    /* MinGW's versions disagree on the name of the slot after GetLastPresentCount. */
    HRESULT(WINAPI * get_statistics)(void *, D3DPRESENTSTATS *) = ((void **)&chain->lpVtbl->GetLastPresentCount)[1];
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    REQUIRE_OK(get_statistics(chain, &before));
    REQUIRE_OK(IDirect3DDevice9Ex_WaitForVBlank((IDirect3DDevice9Ex *)t->device, 0));
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    REQUIRE_OK(get_statistics(chain, &after));
    QueryPerformanceCounter(&now);
    EXPECT_EQ(after.PresentCount, before.PresentCount + 1);
    EXPECT(after.PresentRefreshCount > before.PresentRefreshCount);
    EXPECT(after.SyncRefreshCount >= after.PresentRefreshCount);
    EXPECT(after.SyncQPCTime.QuadPart > before.SyncQPCTime.QuadPart && after.SyncQPCTime.QuadPart <= now.QuadPart);
}

TEST(a_present_that_must_not_wait_is_counted_only_if_it_succeeds)
{
    enum { PRESENT_COUNT = 8 };
    UINT count;
    IDirect3DDevice9Ex *device = extend(t);
    REQUIRE_OK(IDirect3DDevice9Ex_SetMaximumFrameLatency(device, 1));
    for (int accepted_count = 0; accepted_count < PRESENT_COUNT;) {
        HRESULT result = IDirect3DDevice9Ex_PresentEx(device, nullptr, nullptr, nullptr, nullptr, D3DPRESENT_DONOTWAIT);
        REQUIRE(result == D3D_OK || result == D3DERR_WASSTILLDRAWING);
        accepted_count += result == D3D_OK;
    }
    REQUIRE_OK(IDirect3DSwapChain9Ex_GetLastPresentCount(get_swap_chain(t), &count));
    EXPECT_EQ(count, PRESENT_COUNT);
}

TEST(a_present_that_must_not_wait_is_rejected_while_the_gpu_is_behind)
{
    IDirect3DDevice9Ex *device = extend(t);
    REQUIRE_OK(IDirect3DDevice9Ex_SetMaximumFrameLatency(device, 1));
    HRESULT result = D3D_OK;
    /* Each frame takes the GPU longer than it takes to record. */
    for (int frame = 0; result == D3D_OK && frame < 1000; frame++) {
        for (int i = 0; i < 200; i++)
            draw_quad(t, WHOLE, RED);
        result = IDirect3DDevice9Ex_PresentEx(device, nullptr, nullptr, nullptr, nullptr, D3DPRESENT_DONOTWAIT);
    }
    EXPECT_HR(result, D3DERR_WASSTILLDRAWING);
    EXPECT_RGB(t, WHOLE, RED);
}

#include "harness/player.h"
#include "objects.h"

static void present(struct d3d9_fixture *t, D3DCOLOR color)
{
    clear(t, color);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
}

TEST(the_front_buffer_holds_the_last_presented_picture)
{
    D3DDISPLAYMODE mode;
    IDirect3DSurface9 *screenshot;
    POINT middle = { TARGET_SIZE / 2, TARGET_SIZE / 2 };
    DEVICE(t, GetDisplayMode, 0, &mode);
    DEVICE(t, CreateOffscreenPlainSurface, mode.Width, mode.Height, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, &screenshot,
           nullptr);
    present(t, GREEN);
    clear(t, RED);
    DEVICE(t, GetFrontBufferData, 0, KEEP(screenshot));
    ClientToScreen(t->window, &middle);
    EXPECT_EQ(read_texel(screenshot, middle.x, middle.y), GREEN);
}

static void expect_front(struct d3d9_fixture *t, D3DCOLOR color)
{
    IDirect3DSurface9 *copy = new_plain_surface(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    DEVICE(t, GetFrontBufferData, 0, copy);
    EXPECT_EQ(read_texel(copy, 1, 1), color);
}

enum { KINDS_OF_WRITE = 6 };

/* Turns the top left 8 by 8 pixels of the back buffer red. */
static void write_corner(struct d3d9_fixture *t, int kind)
{
    RECT corner = AREA(0, 0, 8, 8);
    IDirect3DSurface9 *patch = new_plain_surface(t, 8, D3DFMT_A8R8G8B8, kind % 2 ? D3DPOOL_SYSTEMMEM : D3DPOOL_DEFAULT);
    fill_surface(patch, nullptr, RED, 0);
    if (kind == 0)
        DEVICE(t, StretchRect, patch, nullptr, back_buffer(t, 0), &corner, D3DTEXF_POINT);
    else if (kind == 1)
        DEVICE(t, UpdateSurface, patch, nullptr, back_buffer(t, 0), nullptr);
    else if (kind == 2)
        DEVICE(t, ColorFill, back_buffer(t, 0), &corner, RED);
    else if (kind == 3)
        DEVICE(t, Clear, 1, (D3DRECT *)&corner, D3DCLEAR_TARGET, RED, 0, 0);
    else if (kind == 4)
        fill_surface(back_buffer(t, 0), &corner, RED, 0);
    else
        draw_quad(t, corner, RED);
}

TEST(a_windows_lone_back_buffer_and_the_front_buffer_both_keep_the_picture_through_any_write)
{
    t->present.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
    DEVICE(t, Reset, &t->present);
    render_state(t, D3DRS_ZENABLE, D3DZB_FALSE);
    for (int kind = 0; kind < KINDS_OF_WRITE; kind++) {
        D3DCOLOR color = GREEN + 40 * kind;
        test_context("write %d", kind);
        present(t, color);
        expect_front(t, color);
        write_corner(t, kind);
        expect_front(t, color);
        EXPECT_ONLY(t, AREA(0, 0, 8, 8), RED, color);
    }
}

TEST(drawing_after_a_present_and_a_clear_leaves_the_front_buffer_alone)
{
    draw_quad(t, WHOLE, GREEN);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    clear(t, BLUE);
    draw_quad(t, LEFT_HALF, RED);
    expect_front(t, GREEN);
    EXPECT_ONLY(t, LEFT_HALF, RED, BLUE);
}

TEST(flipping_trades_the_front_and_the_back_buffer)
{
    t->present.SwapEffect = D3DSWAPEFFECT_FLIP;
    DEVICE(t, Reset, &t->present);
    present(t, GREEN);
    present(t, BLUE);
    EXPECT_RGB(t, WHOLE, GREEN);
    expect_front(t, BLUE);
}

TEST(presenting_moves_each_back_buffer_one_place_forward)
{
    t->present.BackBufferCount = 2;
    t->present.SwapEffect = D3DSWAPEFFECT_FLIP;
    DEVICE(t, Reset, &t->present);
    DEVICE(t, ColorFill, back_buffer(t, 1), nullptr, GREEN);
    present(t, RED);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(a_partial_present_changes_only_its_part_of_the_window)
{
    t->present.SwapEffect = D3DSWAPEFFECT_COPY;
    DEVICE(t, Reset, &t->present);
    present(t, GREEN);
    clear(t, RED);
    DEVICE(t, ColorFill, back_buffer(t, 0), &AREA(0, 0, 8, 8), BLUE);
    DEVICE(t, Present, &AREA(0, 0, 8, 8), &AREA(-10, 50, 30, 90), nullptr, nullptr);
    expect_on_screen(t->window, (POINT){ 10, 55 }, BLUE);
    expect_on_screen(t->window, (POINT){ 40, 55 }, GREEN);
}

TEST(several_swap_chains_can_take_turns_on_one_window)
{
    IDirect3DSwapChain9 *chain;
    IDirect3DSurface9 *buffer;
    IDirect3DSurface9 *copy = new_plain_surface(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    DEVICE(t, CreateAdditionalSwapChain, &t->present, &chain);
    KEEP(chain);
    REQUIRE_OK(IDirect3DSwapChain9_GetBackBuffer(chain, 0, D3DBACKBUFFER_TYPE_MONO, &buffer));
    DEVICE(t, ColorFill, KEEP(buffer), nullptr, GREEN);
    for (int turn = 0; turn < 2; turn++) {
        REQUIRE_OK(IDirect3DSwapChain9_Present(chain, nullptr, nullptr, nullptr, nullptr, 0));
        expect_on_screen(t->window, (POINT){ 20, 20 }, GREEN);
        present(t, RED);
        expect_on_screen(t->window, (POINT){ 20, 20 }, RED);
    }
    REQUIRE_OK(IDirect3DSwapChain9_GetFrontBufferData(chain, copy));
    EXPECT_EQ(read_texel(copy, 1, 1), GREEN);
}

TEST(reset_waits_for_the_default_pool_and_keeps_the_managed_one)
{
    IDirect3DTexture9 *managed = create_texture(t, 1, 1, D3DFMT_A8R8G8B8, &(D3DCOLOR){ GREEN });
    IDirect3DVertexBuffer9 *buffer;
    DWORD lighting;
    DEVICE(t, CreateVertexBuffer, 64, 0, 0, D3DPOOL_DEFAULT, &buffer, nullptr);
    DEVICE(t, SetStreamSource, 0, buffer, 0, 16);
    REFUSED(t, Reset, &t->present);
    EXPECT_HR(IDirect3DDevice9_TestCooperativeLevel(t->device), D3DERR_DEVICENOTRESET);
    IDirect3DVertexBuffer9_Release(buffer);
    DEVICE(t, Reset, &t->present);
    DEVICE(t, GetRenderState, D3DRS_LIGHTING, &lighting);
    EXPECT_EQ(lighting, TRUE);
    render_state(t, D3DRS_ZENABLE, D3DZB_FALSE);
    set_texture(t, 0, managed);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(modes_are_sorted_distinct_and_have_a_refresh_rate)
{
    UINT count = IDirect3D9_GetAdapterModeCount(t->direct3d, 0, D3DFMT_X8R8G8B8);
    uint64_t last = 0;
    D3DDISPLAYMODE mode;
    EXPECT(count > 0);
    for (UINT i = 0; i < count; i++) {
        REQUIRE_OK(IDirect3D9_EnumAdapterModes(t->direct3d, 0, D3DFMT_X8R8G8B8, i, &mode));
        uint64_t order = (uint64_t)mode.Width << 32 | mode.Height << 16 | mode.RefreshRate;
        EXPECT(order > last && mode.RefreshRate);
        last = order;
    }
    EXPECT_HR(IDirect3D9_EnumAdapterModes(t->direct3d, 0, D3DFMT_X8R8G8B8, count, &mode), D3DERR_INVALIDCALL);
}

static void go_fullscreen(struct d3d9_fixture *t)
{
    D3DDISPLAYMODE mode;
    REQUIRE_OK(IDirect3D9_EnumAdapterModes(t->direct3d, 0, D3DFMT_X8R8G8B8, 0, &mode));
    t->present.Windowed = FALSE;
    t->present.BackBufferWidth = mode.Width;
    t->present.BackBufferHeight = mode.Height;
    DEVICE(t, Reset, &t->present);
}

TEST(fullscreen_sets_the_mode_and_switching_away_loses_the_device)
{
    int desktop_width = GetSystemMetrics(SM_CXSCREEN);
    RECT client;
    go_fullscreen(t);
    GetClientRect(t->window, &client);
    EXPECT_EQ(client.right, t->present.BackBufferWidth);
    EXPECT_EQ(GetSystemMetrics(SM_CXSCREEN), t->present.BackBufferWidth);

    SendMessageA(t->window, WM_ACTIVATEAPP, FALSE, 0);
    EXPECT_EQ(GetSystemMetrics(SM_CXSCREEN), desktop_width);
    EXPECT_HR(IDirect3DDevice9_Present(t->device, nullptr, nullptr, nullptr, nullptr), D3DERR_DEVICELOST);
    EXPECT_HR(IDirect3DDevice9_Reset(t->device, &t->present), D3DERR_DEVICELOST);
    ShowWindow(t->window, SW_RESTORE);
    SendMessageA(t->window, WM_ACTIVATEAPP, TRUE, 0);
    EXPECT_HR(IDirect3DDevice9_TestCooperativeLevel(t->device), D3DERR_DEVICENOTRESET);
    DEVICE(t, Reset, &t->present);
    present(t, GREEN);
}

static struct {
    struct d3d9_fixture *t;
    WNDPROC next;
    void (*on_minimizing)(struct d3d9_fixture *t);
} subclass;

static LRESULT CALLBACK subclass_procedure(HWND window, UINT message, WPARAM first, LPARAM second)
{
    if (message == WM_SIZE && first == SIZE_MINIMIZED)
        subclass.on_minimizing(subclass.t);
    return CallWindowProcA(subclass.next, window, message, first, second);
}

static void switch_away(struct d3d9_fixture *t, void (*on_minimizing)(struct d3d9_fixture *t))
{
    go_fullscreen(t);
    subclass.t = t;
    subclass.on_minimizing = on_minimizing;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    subclass.next = (WNDPROC)SetWindowLongPtrA(t->window, GWLP_WNDPROC, (LONG_PTR)subclass_procedure);
    t->present = fixture_presentation(t->window);
    SendMessageA(t->window, WM_ACTIVATEAPP, FALSE, 0);
}

static void reset_to_window(struct d3d9_fixture *t)
{
    DEVICE(t, Reset, &t->present);
}

TEST(a_game_can_go_windowed_while_it_is_being_minimized)
{
    switch_away(t, reset_to_window);
    ShowWindow(t->window, SW_RESTORE);
    SendMessageA(t->window, WM_ACTIVATEAPP, TRUE, 0);
    DEVICE(t, TestCooperativeLevel);
}

static void release_device(struct d3d9_fixture *t)
{
    RELEASE(t->device);
}

TEST(a_game_can_release_its_device_while_it_is_being_minimized)
{
    switch_away(t, release_device);
    REQUIRE(!t->device);
    ShowWindow(t->window, SW_RESTORE);
    t->device = create_device(t, FIXTURE_BEHAVIOR);
    present(t, GREEN);
    expect_front(t, GREEN);
}

TEST(the_gamma_ramp_changes_the_screen_and_not_the_back_buffer)
{
    D3DGAMMARAMP ramp;
    D3DGAMMARAMP read;
    t->present.SwapEffect = D3DSWAPEFFECT_COPY;
    go_fullscreen(t);
    IDirect3DDevice9_GetGammaRamp(t->device, 0, &ramp);
    EXPECT_EQ(ramp.green[255], 0xffff);
    ramp.green[255] = 0;
    IDirect3DDevice9_SetGammaRamp(t->device, 0, 0, &ramp);
    IDirect3DDevice9_GetGammaRamp(t->device, 0, &read);
    EXPECT(!memcmp(&ramp, &read, sizeof(ramp)));
    present(t, YELLOW);
    expect_on_screen(t->window, (POINT){ 20, 20 }, RED);
    EXPECT_RGB(t, WHOLE, YELLOW);
}

TEST(the_cursor_shows_only_once_it_has_a_picture)
{
    IDirect3DDevice9_ShowCursor(t->device, TRUE);
    REFUSED(t, SetCursorProperties, 0, 0, new_plain_surface(t, 24, D3DFMT_A8R8G8B8, D3DPOOL_SCRATCH));
    DEVICE(t, SetCursorProperties, 3, 5, new_plain_surface(t, 32, D3DFMT_A8R8G8B8, D3DPOOL_SCRATCH));
    EXPECT(!IDirect3DDevice9_ShowCursor(t->device, TRUE));
    ICONINFO info;
    REQUIRE(GetIconInfo(GetCursor(), &info));
    EXPECT(info.xHotspot == 3 && info.yHotspot == 5);
    DeleteObject(info.hbmMask);
    DeleteObject(info.hbmColor);
    EXPECT(IDirect3DDevice9_ShowCursor(t->device, FALSE));
}

TEST(a_present_to_a_rectangle_longer_than_31_bits_leaves_the_picture_whole)
{
    clear(t, GREEN);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    DEVICE(t, Present, nullptr, &AREA(0, -INT_MAX, TARGET_SIZE, TARGET_SIZE), nullptr, nullptr);
    expect_on_screen(t->window, (POINT){ 32, 32 }, GREEN);
}

TEST(a_multisampled_back_buffer_accepts_the_lockable_flag_and_rejects_the_lock)
{
    D3DLOCKED_RECT locked;
    t->present.MultiSampleType = D3DMULTISAMPLE_4_SAMPLES;
    t->present.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
    DEVICE(t, Reset, &t->present);
    EXPECT_HR(IDirect3DSurface9_LockRect(back_buffer(t, 0), &locked, nullptr, 0), D3DERR_INVALIDCALL);
}

TEST(the_vertex_cache_query_describes_a_cache)
{
    IDirect3DQuery9 *query;
    D3DDEVINFO_VCACHE cache = {};
    DEVICE(t, CreateQuery, D3DQUERYTYPE_VCACHE, &query);
    EXPECT_EQ(IDirect3DQuery9_GetDataSize(KEEP(query)), sizeof(cache));
    REQUIRE_OK(IDirect3DQuery9_Issue(query, D3DISSUE_END));
    REQUIRE_OK(IDirect3DQuery9_GetData(query, &cache, sizeof(cache), 0));
    EXPECT_EQ(cache.Pattern, FOURCC("CACH"));
    EXPECT(cache.MagicNumber && cache.MagicNumber <= cache.CacheSize);
}

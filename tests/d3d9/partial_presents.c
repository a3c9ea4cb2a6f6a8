/* Presents that cover part of a window: destination rectangles, dirty regions and window overrides. */
#include "harness/player.h"
#include "objects.h"

static void use_copy_effect(struct d3d9_fixture *t)
{
    t->present.SwapEffect = D3DSWAPEFFECT_COPY;
    t->present.PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE;
    DEVICE(t, Reset, &t->present);
}

static void paint_with_gdi(HWND window, RECT area, D3DCOLOR color)
{
    HDC dc = GetDC(window);
    SetDCBrushColor(dc, RGB(color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff));
    FillRect(dc, &area, GetStockObject(DC_BRUSH));
    ReleaseDC(window, dc);
    MsgWaitForMultipleObjects(0, nullptr, FALSE, 0, 0);
}

static void present_rect(struct d3d9_fixture *t, D3DCOLOR color, const RECT *destination, HWND window)
{
    clear(t, color);
    DEVICE(t, Present, nullptr, destination, window, nullptr);
}

TEST(a_destination_rectangle_keeps_what_gdi_painted_around_it)
{
    paint_with_gdi(t->window, WHOLE, RED);
    clear(t, GREEN);
    DEVICE(t, ColorFill, back_buffer(t, 0), &LEFT_HALF, BLUE);
    DEVICE(t, Present, nullptr, &AREA(32, 16, 64, 48), nullptr, nullptr);
    expect_on_screen(t->window, (POINT){ 32, 16 }, BLUE);
    expect_on_screen(t->window, (POINT){ 63, 47 }, GREEN);
    expect_on_screen(t->window, (POINT){ 31, 16 }, RED);
    expect_on_screen(t->window, (POINT){ 63, 48 }, RED);
}

TEST(gdi_output_is_visible_after_a_full_present_and_a_partial_one)
{
    use_copy_effect(t);
    present_rect(t, BLUE, nullptr, nullptr);
    present_rect(t, GREEN, &RIGHT_HALF, nullptr);
    paint_with_gdi(t->window, AREA(0, 0, 16, 16), RED);
    expect_on_screen(t->window, (POINT){ 8, 8 }, RED);
    expect_on_screen(t->window, (POINT){ 8, 40 }, BLUE);
    expect_on_screen(t->window, (POINT){ 48, 8 }, GREEN);
}

TEST(full_presents_reach_the_screen_at_any_time_after_a_partial_one)
{
    enum { FRAME_COUNT = 70 };
    use_copy_effect(t);
    present_rect(t, GREEN, &RIGHT_HALF, nullptr);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        present_rect(t, RED + frame, nullptr, nullptr);
        expect_on_screen(t->window, (POINT){ 8, 8 }, RED + frame);
    }
}

static void check_dirty_region(struct d3d9_fixture *t)
{
    struct {
        RGNDATAHEADER header;
        RECT rects[3];
    } region = { { .dwSize = sizeof(RGNDATAHEADER), .iType = RDH_RECTANGLES, .nCount = 3 },
                 { AREA(4, 4, 12, 12), AREA(40, 40, 5000, 5000), AREA(-9, -9, -1, -1) } };
    use_copy_effect(t);
    present_rect(t, BLUE, nullptr, nullptr);
    clear(t, GREEN);
    DEVICE(t, Present, nullptr, nullptr, nullptr, (RGNDATA *)&region);
    expect_on_screen(t->window, (POINT){ 4, 4 }, GREEN);
    expect_on_screen(t->window, (POINT){ 63, 63 }, GREEN);
    expect_on_screen(t->window, (POINT){ 12, 12 }, BLUE);
    expect_on_screen(t->window, (POINT){ 0, 0 }, BLUE);
}

TEST(a_dirty_region_limits_a_windowed_present)
{
    check_dirty_region(t);
}

TEST(a_dirty_region_limits_a_fullscreen_present)
{
    t->present.Windowed = FALSE;
    t->present.BackBufferWidth = 640;
    t->present.BackBufferHeight = 480;
    check_dirty_region(t);
}

TEST(two_swap_chains_can_share_a_window_side_by_side)
{
    IDirect3DSwapChain9 *chain;
    IDirect3DSurface9 *buffer;
    DEVICE(t, CreateAdditionalSwapChain, &t->present, &chain);
    REQUIRE_OK(IDirect3DSwapChain9_GetBackBuffer(KEEP(chain), 0, D3DBACKBUFFER_TYPE_MONO, &buffer));
    DEVICE(t, ColorFill, KEEP(buffer), nullptr, GREEN);
    present_rect(t, BLUE, nullptr, nullptr);
    REQUIRE_OK(IDirect3DSwapChain9_Present(chain, nullptr, &RIGHT_HALF, nullptr, nullptr, 0));
    expect_on_screen(t->window, (POINT){ 48, 8 }, GREEN);
    expect_on_screen(t->window, (POINT){ 8, 8 }, BLUE);
    present_rect(t, RED, &LEFT_HALF, nullptr);
    expect_on_screen(t->window, (POINT){ 8, 8 }, RED);
    expect_on_screen(t->window, (POINT){ 48, 8 }, GREEN);
}

static HWND create_child_window(HWND parent, int left)
{
    return CreateWindowA("static", "", WS_CHILD | WS_VISIBLE, left, 0, 16, 16, parent, nullptr, nullptr, nullptr);
}

TEST(one_swap_chain_can_present_to_several_child_windows)
{
    HWND children[] = { create_child_window(t->window, 0), create_child_window(t->window, 32) };
    paint_with_gdi(t->window, WHOLE, RED);
    /* Wine copies a child's surface to its parent during the present, possibly before the driver has filled it. */
    for (int frame = 0; frame < 100 && screen_pixel(t->window, (POINT){ 8, 8 }) != GREEN; frame++)
        present_rect(t, GREEN, nullptr, children[0]);
    present_rect(t, BLUE, &AREA(8, 0, 40, 16), children[1]);
    expect_on_screen(t->window, (POINT){ 8, 8 }, GREEN);
    expect_on_screen(t->window, (POINT){ 44, 8 }, BLUE);
    expect_on_screen(t->window, (POINT){ 36, 8 }, RED);
    expect_on_screen(t->window, (POINT){ 52, 8 }, RED);
}

TEST(a_partial_present_does_not_draw_over_clipped_children)
{
    SetWindowLongA(t->window, GWL_STYLE, GetWindowLongA(t->window, GWL_STYLE) | WS_CLIPCHILDREN);
    paint_with_gdi(create_child_window(t->window, 0), WHOLE, RED);
    present_rect(t, GREEN, &LEFT_HALF, nullptr);
    expect_on_screen(t->window, (POINT){ 20, 8 }, GREEN);
    expect_on_screen(t->window, (POINT){ 8, 8 }, RED);
}

TEST(the_overlay_is_drawn_in_a_partial_present)
{
    RESTART_WITH(d3d9_fixture, t, "HUD=1");
    present_rect(t, GREEN, &AREA(16, 16, 64, 64), nullptr);
    expect_on_screen(t->window, (POINT){ 18, 18 }, GREEN);
    EXPECT(screen_pixel(t->window, (POINT){ 24, 24 }) != GREEN);
}

TEST(destroying_the_window_with_frames_queued_logs_nothing)
{
    test_capture_log();
    for (int frame = 0; frame < 3; frame++)
        present_rect(t, GREEN, nullptr, nullptr);
    DestroyWindow(t->window);
    present_rect(t, GREEN, nullptr, nullptr);
    present_rect(t, GREEN, &LEFT_HALF, nullptr);
    const char *log = test_captured_log();
    EXPECT_THAT(!strstr(log, "decant:"), "the log is: %s", log);
}

/* The window of a fullscreen device, and its gamma ramp. */
#include "harness/player.h"
#include "objects.h"

enum { MODE_WIDTH = 640, MODE_HEIGHT = 480 };

static void reset_to_fullscreen(struct d3d9_fixture *t)
{
    D3DPRESENT_PARAMETERS parameters = t->present;
    parameters.Windowed = FALSE;
    parameters.BackBufferWidth = MODE_WIDTH;
    parameters.BackBufferHeight = MODE_HEIGHT;
    DEVICE(t, Reset, &parameters);
}

static void expect_present_covers_screen(struct d3d9_fixture *t, D3DCOLOR color)
{
    clear(t, color);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    expect_on_screen(GetDesktopWindow(), (POINT){ 0, 0 }, color);
    expect_on_screen(GetDesktopWindow(), (POINT){ MODE_WIDTH - 1, MODE_HEIGHT - 1 }, color);
}

static LONG add_frame(HWND window)
{
    SetWindowLongA(window, GWL_STYLE, WS_OVERLAPPEDWINDOW | WS_VISIBLE);
    SetWindowPos(window, nullptr, 0, 0, 200, 200, SWP_FRAMECHANGED | SWP_NOZORDER);
    return GetWindowLongA(window, GWL_STYLE);
}

static bool has_frame(HWND window)
{
    RECT window_rect;
    RECT client_rect;
    GetWindowRect(window, &window_rect);
    GetClientRect(window, &client_rect);
    return client_rect.bottom < window_rect.bottom - window_rect.top;
}

TEST(a_fullscreen_window_keeps_its_style_and_shows_no_frame)
{
    LONG style = add_frame(t->window);
    reset_to_fullscreen(t);
    expect_present_covers_screen(t, GREEN);
    EXPECT_EQ(GetWindowLongA(t->window, GWL_STYLE), style);
    DEVICE(t, Reset, &t->present);
    EXPECT_EQ(GetWindowLongA(t->window, GWL_STYLE), style);
    EXPECT(has_frame(t->window));
}

TEST(a_device_window_that_is_not_the_focus_window_gets_its_frame_back)
{
    HWND window = t->present.hDeviceWindow = create_window(TARGET_SIZE, TARGET_SIZE);
    LONG style = add_frame(window);
    reset_to_fullscreen(t);
    expect_present_covers_screen(t, GREEN);
    DEVICE(t, Reset, &t->present);
    EXPECT_EQ(GetWindowLongA(window, GWL_STYLE), style);
    EXPECT(has_frame(window));
    DestroyWindow(window);
}

static void check_displaced_window(struct d3d9_fixture *t)
{
    RECT rect;
    reset_to_fullscreen(t);
    expect_present_covers_screen(t, RED);
    MoveWindow(t->window, 0, MODE_HEIGHT, MODE_WIDTH, 0, FALSE);
    expect_present_covers_screen(t, GREEN);
    add_frame(t->window);
    expect_present_covers_screen(t, BLUE);
    DEVICE(t, Reset, &t->present);
    GetWindowRect(t->window, &rect);
    EXPECT(EqualRect(&rect, &AREA(0, 0, 200, 200)));
    EXPECT(has_frame(t->window));
}

TEST(a_fullscreen_present_covers_the_screen_wherever_the_game_moves_its_window)
{
    check_displaced_window(t);
}

TEST(a_fullscreen_present_covers_the_screen_with_no_window_changes_requested)
{
    recreate_device(t, FIXTURE_BEHAVIOR | D3DCREATE_NOWINDOWCHANGES);
    check_displaced_window(t);
}

static void set_ramp(struct d3d9_fixture *t, int slope)
{
    D3DGAMMARAMP ramp;
    for (int i = 0; i < 256; i++)
        ramp.red[i] = ramp.green[i] = ramp.blue[i] = MIN(i * slope, UINT16_MAX);
    IDirect3DDevice9_SetGammaRamp(t->device, 0, 0, &ramp);
}

TEST(a_flat_gamma_ramp_or_a_step_leaves_the_previous_ramp)
{
    static const int slopes[] = { 0, 1, UINT16_MAX };
    reset_to_fullscreen(t);
    set_ramp(t, 2 * 0x101);
    for (uint32_t i = 0; i < COUNT_OF(slopes); i++) {
        set_ramp(t, slopes[i]);
        clear(t, 0xff203040 + i);
        DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
        expect_on_screen(t->window, (POINT){ 20, 20 }, 0xff406080 + 2 * i);
    }
}

/* The overlay, screenshots, the frame limiter and the frame log. */
#include <locale.h>

#include "harness/player.h"
#include "objects.h"
#include "util/thread.h"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb/stb_image.h>

#define RESTART(t, variables) RESTART_WITH(d3d9_fixture, t, variables)

static const POINT in_panel = { 8, 8 };

static void present(struct d3d9_fixture *t, D3DCOLOR color)
{
    clear(t, color);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
}

/* Presents a frame with the key down, and one after it. */
static void tap(struct d3d9_fixture *t, int key, D3DCOLOR color)
{
    hold_key(t->window, key, true);
    present(t, color);
    hold_key(t->window, key, false);
    present(t, color);
}

static bool shows_overlay(struct d3d9_fixture *t, D3DCOLOR color)
{
    present(t, color);
    expect_on_screen(t->window, (POINT){ 2, 2 }, color);
    return screen_pixel(t->window, in_panel) != color;
}

TEST(the_overlay_reaches_the_screen_and_not_the_games_buffers_or_state)
{
    RESTART(t, "HUD=1");
    IDirect3DSurface9 *front = new_plain_surface(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    set_texture(t, 0, create_texture(t, 1, 1, D3DFMT_A8R8G8B8, &(D3DCOLOR){ BLUE }));
    EXPECT(shows_overlay(t, GREEN));
    EXPECT_RGB(t, WHOLE, GREEN);
    DEVICE(t, GetFrontBufferData, 0, front);
    EXPECT_EQ(read_texel(front, in_panel.x, in_panel.y), GREEN);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, BLUE);
}

TEST(the_key_toggles_the_overlay_only_with_its_modifier)
{
    tap(t, VK_F11, RED);
    EXPECT(!shows_overlay(t, GREEN));
    hold_key(t->window, VK_SHIFT, true);
    tap(t, VK_F11, RED);
    EXPECT(shows_overlay(t, BLUE));
    tap(t, VK_F11, RED);
    EXPECT(!shows_overlay(t, YELLOW));
    hold_key(t->window, VK_SHIFT, false);
}

static void tap_from_render_thread(void *argument)
{
    struct d3d9_fixture *t = argument;
    for (int is_down = 1; is_down >= 0; is_down--) {
        present(t, RED);
        keybd_event(VK_HOME, 0, is_down ? 0 : KEYEVENTF_KEYUP, 0);
        Sleep(40);
    }
}

TEST(the_key_works_in_a_game_that_presents_from_another_thread)
{
    struct thread renderer;
    RESTART(t, "HUD_KEY=Home");
    hold_key(t->window, VK_HOME, false);
    REQUIRE(thread_start(&renderer, THREAD_NORMAL, tap_from_render_thread, t));
    thread_join(&renderer);
    hold_key(t->window, VK_HOME, false);
    EXPECT(shows_overlay(t, GREEN));
}

TEST(each_press_saves_an_opaque_screenshot_under_a_new_name)
{
    RESTART(t, "SCREENSHOT_KEY=p SCREENSHOT_DIR=shots");
    tap(t, 'P', RED);
    tap(t, 'P', RED);
    tap(t, 'P', 0x00102030);
    RESTART(t, "");
    struct found_files found = find_files("shots/test-d3d9_*.png");
    EXPECT_EQ(found.count, 3);
    int width;
    int height;
    uint8_t *pixels = stbi_load_from_memory((uint8_t *)found.bytes, (int)found.size, &width, &height, nullptr, 4);
    REQUIRE(pixels && width == TARGET_SIZE && height == TARGET_SIZE);
    EXPECT(!memcmp(pixels + 4 * (TARGET_SIZE * TARGET_SIZE - 1), "\x10\x20\x30\xff", 4));
    stbi_image_free(pixels);
}

static double thread_seconds(void)
{
    FILETIME unused;
    FILETIME kernel;
    FILETIME user;
    REQUIRE(GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user));
    return (kernel.dwLowDateTime + user.dwLowDateTime) / 1e7;
}

TEST(the_limiter_holds_frames_back_by_sleeping)
{
    RESTART(t, "FRAME_LIMIT=12,5");
    uint64_t start = clock_nanoseconds();
    present(t, GREEN);
    double used_before = thread_seconds();
    for (int frame = 0; frame < 10; frame++)
        present(t, GREEN);
    EXPECT(clock_nanoseconds() - start >= 799000000);
    EXPECT(thread_seconds() - used_before < 0.2);
}

TEST(the_frame_log_has_every_frame_while_the_game_still_runs_in_any_locale)
{
    RESTART(t, "FRAME_LOG_DIR=logs FRAME_LIMIT=50");
    REQUIRE(setlocale(LC_ALL, "German"));
    for (int frame = 0; frame < 6; frame++)
        present(t, GREEN);
    setlocale(LC_ALL, "C");
    const char *log = find_files("logs/test-d3d9_*.csv").bytes;
    EXPECT(strstr(log, " Direct3D 9,\nfps,frametime,"));
    REQUIRE(count_in(log, "\n") == 3 + 5);
    EXPECT_EQ(count_in(log, ","), 2 * 6 + 6 * 15);

    double total = 0;
    for (const char *row = strstr(log, "elapsed\n") + 8; *row; row = strchr(row, '\n') + 1) {
        char *rest;
        double rate = strtod(row, &rest);
        double milliseconds = strtod(rest + 1, nullptr);
        EXPECT_NEAR(rate * milliseconds, 1000, 10);
        total += milliseconds;
    }
    EXPECT_NEAR(strtod(strrchr(log, ',') + 1, nullptr) / 1e6, total, 0.01);
    EXPECT(total >= 99);
}

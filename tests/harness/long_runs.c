/* These read no pixels, so that they also run on the no-op device. */
#include "harness/long_runs.h"

#include "harness/footprint.h"

static struct game *game;
static struct assets *live[16];

static void play_frame(uint32_t index)
{
    struct assets **fresh = &live[test_random_below(COUNT_OF(live))];
    assets_free(*fresh);
    *fresh = assets_load(game, test_random());
    const struct assets *old = live[test_random_below(COUNT_OF(live))];
    game_draw_frame(game, *fresh, old ? old : *fresh);
}

static void unload(void)
{
    for (size_t i = 0; i < COUNT_OF(live); i++) {
        assets_free(live[i]);
        live[i] = nullptr;
    }
}

static void quit(void)
{
    unload();
    game_end(game);
}

TEST(frames_that_replace_resources_do_not_grow_the_process)
{
    game = game_start(false);
    expect_flat(test_length(400, 100000), play_frame);
    quit();
}

/* The resize comes last, so that nothing which was released is still held when the process is measured. */
static void play_and_resize(uint32_t index)
{
    int width = 1 + (int)test_random_below(640);
    int height = 1 + (int)test_random_below(480);
    play_frame(index);
    unload();
    game_resize(game, width, height, index % 2);
}

TEST(resizes_do_not_grow_the_process)
{
    game = game_start(false);
    expect_flat(test_length(48, 1000), play_and_resize);
    quit();
}

static void play_on_a_new_device(uint32_t index)
{
    game = game_start(false);
    play_frame(index);
    quit();
}

TEST(devices_leave_nothing_behind)
{
    expect_flat(test_length(8, 200), play_on_a_new_device);
}

static DWORD WINAPI keep_loading(void *unused)
{
    for (uint32_t i = 0; i < test_length(100, 10000); i++)
        assets_free(assets_load(game, i * 2654435761u));
    return 0;
}

TEST(four_threads_create_while_one_draws)
{
    HANDLE threads[4];
    game = game_start(true);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        threads[i] = CreateThread(nullptr, 0, keep_loading, nullptr, 0, nullptr);
    do
        play_frame(0);
    while (WaitForMultipleObjects(COUNT_OF(threads), threads, TRUE, 0) == WAIT_TIMEOUT);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        EXPECT(CloseHandle(threads[i]));
    quit();
}

[[noreturn]] static DWORD WINAPI load_for_ever(void *unused)
{
    for (;;)
        keep_loading(nullptr);
}

static void exit_while_busy(void)
{
    game = game_start(true);
    CreateThread(nullptr, 0, load_for_ever, nullptr, 0, nullptr);
    for (uint32_t i = 0; i < 1 + GetCurrentProcessId() % 7; i++)
        play_frame(i);
    ExitProcess(CLEAN_EXIT);
}

TEST(exit_with_live_objects_and_busy_threads_is_clean)
{
    expect_clean_exit("long_runs/exit_with_live_objects_and_busy_threads_is_clean", exit_while_busy);
}

static HMODULE load_plugin(void (*on_detach)(void))
{
    HMODULE plugin = LoadLibraryA(getenv("TEST_PLUGIN"));
    REQUIRE(plugin);
    *(void (**)(void))GetProcAddress(plugin, "on_detach") = on_detach;
    return plugin;
}

/* No thread can end while another is inside DllMain. */
TEST(a_dll_can_release_the_device_as_it_is_freed)
{
    game = game_start(false);
    play_frame(0);
    FreeLibrary(load_plugin(quit));
    for (size_t i = 0; i < COUNT_OF(live); i++)
        EXPECT(!live[i]);
}

/* The system has killed Decant's threads by now. More frames than can be queued would wait for them. */
static void draw_and_end(void)
{
    for (int i = 0; i < 100; i++)
        game_draw_frame(game, live[0], live[0]);
    quit();
    TerminateProcess(GetCurrentProcess(), CLEAN_EXIT);
}

static void exit_into_a_dll(void)
{
    game = game_start(false);
    live[0] = assets_load(game, 0);
    /* A thread that is killed inside the driver would keep the driver's locks. */
    for (int i = 0; i < 8; i++)
        game_draw_frame(game, live[0], live[0]);
    Sleep(500);
    load_plugin(draw_and_end);
    ExitProcess(EXIT_FAILURE);
}

TEST(a_dll_can_still_draw_as_the_process_exits)
{
    expect_clean_exit("long_runs/a_dll_can_still_draw_as_the_process_exits", exit_into_a_dll);
}

/* Names and values of settings, and the effects that show only in Vulkan's calls. */
#include "core/gpu_fixture.h"
#include "util/file.h"
#include "util/option_values.h"
#include "util/text.h"
#include "vk/device.h"

PLAIN_TEST(the_manual_has_a_row_for_each_setting_and_no_other)
{
    static char manual[32 * KIB];
    FILE *file = file_open(SETTINGS_MANUAL, "r");
    REQUIRE(file && fread(manual, 1, sizeof(manual) - 1, file));
    fclose(file);
    const char *at = strstr(manual, "\n| `GPU` |");
    REQUIRE(at++);
    for (enum option i = 0; i < OPTION_COUNT; i++) {
        const struct option_info *info = &option_table[i];
        char values[80];
        option_describe_values(i, values, sizeof(values));
        char *row = text_format("| `%s` | %s | %s | %s |\n", info->name, values, info->fallback, info->help);
        if (EXPECT_THAT(!strncmp(at, row, strlen(row)), "the next row should be\n%s", row))
            at += strlen(row);
        free(row);
    }
    EXPECT(*at != '|');
}

static struct option_value value;
static char nearest[80];

static bool parse(enum option option, const char *text)
{
    test_context("%s = %s", option_table[option].name, text);
    value = (struct option_value){};
    snprintf(value.text, sizeof(value.text), "%s", text);
    return option_parse(option, &value, nearest, sizeof(nearest));
}

PLAIN_TEST(values_are_read_as_people_type_them)
{
    for (enum option i = 0; i < OPTION_COUNT; i++)
        EXPECT(parse(i, option_table[i].fallback));
    EXPECT(parse(OPTION_FRAME_LIMIT, "59,94") && value.number == 59.94f);
    EXPECT(parse(OPTION_LOD_BIAS, "-.5") && value.number == -0.5f);
    EXPECT(parse(OPTION_VSYNC, "True") && value.integer == VSYNC_ON);
    EXPECT(parse(OPTION_MSAA, "0") && value.integer == MSAA_OFF);
    EXPECT(parse(OPTION_CACHE, "NO") && !value.integer);
    EXPECT(parse(OPTION_VENDOR_ID, "AMD") && value.integer == 0x1002);
    EXPECT(parse(OPTION_HUD_KEY, "ctrl + alt + home") && value.integer == (KEY_CTRL | KEY_ALT | 0x24));
    EXPECT(parse(OPTION_HUD_KEY, "None") && !value.integer);
}

PLAIN_TEST(a_bad_value_or_name_gives_the_nearest_good_one)
{
    static const struct {
        enum option option;
        const char *typed, *nearest;
    } cases[] = {
        { OPTION_FRAME_LIMIT, "60fps", "60" },  { OPTION_FRAME_LIMIT, "-1", "0" },
        { OPTION_FRAME_LIMIT, "nan", "0" },     { OPTION_ANISOTROPY, "32", "16" },
        { OPTION_VIDEO_MEMORY, "2,048", "2" },  { OPTION_MSAA, "4x", "4" },
        { OPTION_HUD, "ture", "on" },           { OPTION_VENDOR_ID, "nvidea", "nvidia" },
        { OPTION_DEVICE_ID, "12345", "ffff" },  { OPTION_HUD_KEY, "shft+f9", "Shift+F9" },
        { OPTION_HUD_KEY, "ctrl", "Ctrl+F11" }, { OPTION_LOG_LEVEL, "warning", "warn" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT(!parse(cases[i].option, cases[i].typed));
        EXPECT_THAT(!strcmp(nearest, cases[i].nearest), "the nearest is %s", nearest);
    }
    enum option option = OPTION_COUNT;
    EXPECT(!option_find("aniso", &option) && option == OPTION_ANISOTROPY);
    EXPECT(!option_find("DECANT_FPS_LIMIT", &option) && option == OPTION_FRAME_LIMIT);
}

PLAIN_TEST(what_is_offered_for_any_bad_value_is_valid)
{
    static const char *const pieces[] = { "+", "-", ",", ".", " ", "0", "9", "x", "f1", "ctrl", "none", "\xff" };
    for (int round = 0; round < 5000; round++) {
        char text[64] = "";
        enum option option = test_random_below(OPTION_COUNT);
        for (uint32_t count = 1 + test_random_below(7); count--;)
            snprintf(text + strlen(text), sizeof(text) - strlen(text), "%s",
                     pieces[test_random_below(COUNT_OF(pieces))]);
        if (!parse(option, text))
            EXPECT(parse(option, nearest));
    }
}

static PFN_vkCreateSwapchainKHR real_create_swapchain;
static VkPresentModeKHR last_mode;

static VkResult note_mode(VkDevice device, const VkSwapchainCreateInfoKHR *info, const VkAllocationCallbacks *allocator,
                          VkSwapchainKHR *swapchain)
{
    last_mode = info->presentMode;
    return real_create_swapchain(device, info, allocator, swapchain);
}

static void present_with(struct gpu *t, const char *variable, const char *text, uint32_t interval)
{
    setenv(variable, text, 1);
    options_load();
    struct gpu_present present = { .window = t,
                                   .window_size = { SIZE, SIZE },
                                   .source = make_view(t, t->target->desc.image, GPU_VIEW_SAMPLED),
                                   .source_area.extent = { SIZE, SIZE },
                                   .target_area.extent = { SIZE, SIZE },
                                   .interval = interval };
    stream_present(t->stream, &present, 16);
    gpu_await_presents(t->device);
}

TEST(vsync_overrides_the_games_interval)
{
    real_create_swapchain = t->device->vk.vkCreateSwapchainKHR;
    t->device->vk.vkCreateSwapchainKHR = note_mode;
    present_with(t, "DECANT_VSYNC", "on", 0);
    EXPECT_EQ(last_mode, VK_PRESENT_MODE_FIFO_KHR);
    present_with(t, "DECANT_VSYNC", "off", 1);
    EXPECT(last_mode != VK_PRESENT_MODE_FIFO_KHR);
}

static PFN_vkWaitSemaphores real_wait;

/* Nothing is ever found finished unless it is waited for. */
static VkResult wait_only_in_earnest(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    return timeout ? real_wait(device, info, timeout) : VK_TIMEOUT;
}

TEST(frame_latency_overrides_the_games)
{
    real_wait = t->device->vk.vkWaitSemaphores;
    t->device->vk.vkWaitSemaphores = wait_only_in_earnest;
    uint64_t first = t->stream->serial;
    present_with(t, "DECANT_FRAME_LATENCY", "2", 0);
    present_with(t, "DECANT_FRAME_LATENCY", "2", 0);
    EXPECT(!stream_is_done(t->stream, first));
    present_with(t, "DECANT_FRAME_LATENCY", "2", 0);
    EXPECT(stream_is_done(t->stream, first));
}

TEST(a_clear_needs_no_pass_of_its_own_while_another_target_is_drawn_to)
{
    struct gpu_view *mirror = make_view(t, make_filled_image(t, 0), GPU_VIEW_TARGET);
    clear(t, t->target, BLUE);
    set_color(t, t->stream, RED);
    for (int pass = 0; pass < 2; pass++) {
        RECORD(t->stream, set_targets, .colors = { pass ? t->target : mirror });
        draw_columns(t->stream, 0, 1);
    }
    present_with(t, "DECANT_VSYNC", "game", 2);
    EXPECT_EQ(gpu_device_activity(t->device).passes, 2);
    EXPECT_EQ(read_target(t)[0], RED);
    EXPECT_EQ(read_target(t)[1], BLUE);
}

TEST(activity_counts_one_frame_of_the_games_own_work)
{
    for (uint32_t draws = 5; draws > 2; draws--) {
        for (uint32_t i = 0; i < draws; i++)
            draw_columns(t->stream, 0, SIZE);
        present_with(t, "DECANT_VSYNC", "game", 2);
        struct gpu_activity activity = gpu_device_activity(t->device);
        EXPECT_EQ(activity.draws, draws);
        EXPECT_EQ(activity.passes, 1);
        EXPECT(activity.compiles > 0);
    }
}

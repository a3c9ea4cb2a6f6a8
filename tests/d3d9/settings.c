/* The effect of each setting. tests/core/options.c has those that show only in Vulkan's calls. */
#include "harness/exhaustion.h"
#include "harness/player.h"
#include "objects.h"

#define RESTART(t, variables) RESTART_WITH(d3d9_fixture, t, variables)

TEST(the_game_is_told_the_chosen_vendor_device_and_memory)
{
    D3DADAPTER_IDENTIFIER9 identifier;
    RESTART(t, "VENDOR_ID=NVIDIA DEVICE_ID=0x0614 VIDEO_MEMORY=256");
    REQUIRE_OK(IDirect3D9_GetAdapterIdentifier(t->direct3d, 0, 0, &identifier));
    EXPECT_EQ(identifier.VendorId, 0x10de);
    EXPECT_EQ(identifier.DeviceId, 0x614);
    EXPECT(!strncmp(identifier.Driver, "nv", 2));
    EXPECT_EQ(IDirect3DDevice9_GetAvailableTextureMem(t->device), 255 * MIB);
}

/* Red at its top level, which covers the target texel for pixel, and green below. */
static void use_two_tone_mipmaps(struct d3d9_fixture *t, D3DTEXTUREFILTERTYPE filter)
{
    IDirect3DTexture9 *texture = new_texture(t, TARGET_SIZE, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED);
    for (UINT level = 0; level < IDirect3DTexture9_GetLevelCount(texture); level++)
        fill_surface(level_of(texture, level), nullptr, level ? GREEN : RED, 0);
    set_texture(t, 0, texture);
    sampler_state(t, 0, D3DSAMP_MINFILTER, filter);
    sampler_state(t, 0, D3DSAMP_MAGFILTER, filter);
    sampler_state(t, 0, D3DSAMP_MIPFILTER, filter);
}

TEST(lod_bias_moves_smooth_textures_and_spares_point_sampled_ones)
{
    RESTART(t, "LOD_BIAS=1,5");
    use_two_tone_mipmaps(t, D3DTEXF_LINEAR);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, GREEN);
    use_two_tone_mipmaps(t, D3DTEXF_POINT);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, RED);
}

TEST(anisotropy_keeps_a_squeezed_texture_at_its_top_level)
{
    RECT squeezed = AREA(0, 0, TARGET_SIZE, TARGET_SIZE / 4);
    use_two_tone_mipmaps(t, D3DTEXF_LINEAR);
    draw_quad(t, squeezed, WHITE);
    EXPECT_RGB(t, squeezed, GREEN);
    RESTART(t, "ANISOTROPY=16");
    use_two_tone_mipmaps(t, D3DTEXF_LINEAR);
    draw_quad(t, squeezed, WHITE);
    EXPECT_RGB_NEAR(t, squeezed, RED, 32);
}

TEST(forced_msaa_smooths_an_edge_and_the_back_buffer_can_still_be_copied)
{
    RESTART(t, "MSAA=4");
    /* The band ends in the middle of the 33rd column. */
    draw_band(t, -2, 0, 0.5f, WHITE);
    EXPECT_RGB_NEAR(t, AREA(32, 1, 33, TARGET_SIZE), 0xff808080, 2);
    IDirect3DSurface9 *patch = new_plain_surface(t, 8, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    fill_surface(patch, nullptr, GREEN, 0);
    DEVICE(t, UpdateSurface, patch, nullptr, back_buffer(t, 0), &(POINT){ 48, 8 });
    EXPECT_RGB(t, AREA(48, 8, 56, 16), GREEN);
    EXPECT_RGB(t, AREA(1, 1, 32, TARGET_SIZE), WHITE);
}

static void expect_depth_test_works(struct d3d9_fixture *t)
{
    render_state(t, D3DRS_ZENABLE, D3DZB_TRUE);
    DEVICE(t, Clear, 0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, BLACK, 1, 0);
    draw_band(t, -1, 1, 0.25f, GREEN);
    draw_band(t, -1, 1, 0.75f, RED);
    EXPECT_RGB(t, AREA(1, 1, TARGET_SIZE, TARGET_SIZE), GREEN);
}

TEST(forced_msaa_keeps_depth_working_between_the_games_surfaces_and_the_back_buffer)
{
    IDirect3DSurface9 *depth;
    RESTART(t, "MSAA=4");
    DEVICE(t, SetRenderTarget, 0, new_target(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE));
    expect_depth_test_works(t);
    DEVICE(t, CreateDepthStencilSurface, TARGET_SIZE, TARGET_SIZE, D3DFMT_D24S8, 0, 0, FALSE, &depth, nullptr);
    DEVICE(t, SetRenderTarget, 0, back_buffer(t, 0));
    DEVICE(t, SetDepthStencilSurface, KEEP(depth));
    expect_depth_test_works(t);
}

TEST(msaa_off_overrides_the_games_choice)
{
    D3DSURFACE_DESC desc;
    RESTART(t, "MSAA=off");
    t->present.MultiSampleType = D3DMULTISAMPLE_4_SAMPLES;
    DEVICE(t, Reset, &t->present);
    REQUIRE_OK(IDirect3DSurface9_GetDesc(back_buffer(t, 0), &desc));
    EXPECT_EQ(desc.MultiSampleType, D3DMULTISAMPLE_NONE);
}

/* Shows a picture whose left half is red and right half green, in a window of 400 by 160. */
static void present_in_wide_window(struct d3d9_fixture *t, const char *variables)
{
    test_context("%s", variables);
    RESTART(t, variables);
    SetWindowPos(t->window, nullptr, 0, 0, 400, 160, SWP_NOZORDER);
    clear(t, GREEN);
    draw_quad(t, LEFT_HALF, RED);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    expect_on_screen(t->window, (POINT){ 220, 80 }, GREEN);
}

TEST(scaling_stretches_fits_or_multiplies_the_picture)
{
    present_in_wide_window(t, "SCALING=stretch");
    expect_on_screen(t->window, (POINT){ 0, 0 }, RED);
    EXPECT(screen_pixel(t->window, (POINT){ 199, 80 }) != RED);
    present_in_wide_window(t, "SCALING=fit");
    expect_on_screen(t->window, (POINT){ 120, 0 }, RED);
    expect_on_screen(t->window, (POINT){ 119, 0 }, BLACK);
    present_in_wide_window(t, "SCALING=integer SCALING_FILTER=nearest");
    expect_on_screen(t->window, (POINT){ 136, 16 }, RED);
    expect_on_screen(t->window, (POINT){ 135, 16 }, BLACK);
    expect_on_screen(t->window, (POINT){ 136, 15 }, BLACK);
    expect_on_screen(t->window, (POINT){ 199, 80 }, RED);
}

TEST(without_device_loss_switching_away_and_back_needs_no_reset)
{
    int desktop_width = GetSystemMetrics(SM_CXSCREEN);
    RESTART(t, "DEVICE_LOSS=off");
    t->present.Windowed = FALSE;
    t->present.BackBufferWidth = 640;
    t->present.BackBufferHeight = 480;
    DEVICE(t, Reset, &t->present);
    SendMessageA(t->window, WM_ACTIVATEAPP, FALSE, 0);
    EXPECT_EQ(GetSystemMetrics(SM_CXSCREEN), desktop_width);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    ShowWindow(t->window, SW_RESTORE);
    SendMessageA(t->window, WM_ACTIVATEAPP, TRUE, 0);
    DEVICE(t, TestCooperativeLevel);
    EXPECT_EQ(GetSystemMetrics(SM_CXSCREEN), 640);
}

/* Whether the memory of an early lock is still there after 96 MiB of other locks. */
static bool old_lock_survives(struct d3d9_fixture *t)
{
    uint32_t *first = nullptr;
    for (uint32_t i = 1; i <= 24; i++) {
        D3DLOCKED_RECT locked;
        IDirect3DTexture9 *texture = new_texture(t, 1024, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED);
        REQUIRE_OK(IDirect3DTexture9_LockRect(texture, 0, &locked, nullptr, 0));
        first = first ? first : locked.pBits;
        *(uint32_t *)locked.pBits = i;
        REQUIRE_OK(IDirect3DTexture9_UnlockRect(texture, 0));
    }
    return !IsBadReadPtr(first, sizeof(*first)) && *first == 1;
}

TEST(old_pointers_stay_valid_unless_address_space_is_scarce_and_keep_mapped_is_off)
{
    EXPECT(old_lock_survives(t));
    release_kept_objects();
    limit_address_space(768);
    EXPECT_EQ(old_lock_survives(t), !IS_32_BIT);
    RESTART(t, "KEEP_MAPPED=yes");
    EXPECT(old_lock_survives(t));
    return_memory();
}

TEST(the_shader_dump_holds_bytecode_and_spirv)
{
    static const char source[] = "ps_2_0\ndef c0, 0, 1, 0, 1\nmov oC0, c0";
    RESTART(t, "SHADER_DUMP_DIR=dump/d\xc3\xa9j\xc3\xa0");
    use_pixel_shader(t, source);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, GREEN);
    struct bytecode code = assemble_shader(source);
    struct found_files found = find_files("dump/d\xc3\xa9j\xc3\xa0/ps_*.d3dbc");
    EXPECT(found.count == 1 && found.size == code.size && !memcmp(found.bytes, code.data, code.size));
    EXPECT(!strncmp(find_files("dump/d\xc3\xa9j\xc3\xa0/ps_*.spv").bytes, "\x03\x02\x23\x07", 4));
}

/* That the settings and the overlay reach Direct3D 11. The Direct3D 9 tests go into their details. */
#include "harness/player.h"
#include "tools.h"
#include "util/thread.h"

#define RESTART(t, variables) RESTART_WITH(d3d11_fixture, t, variables)

static HWND present_green(struct d3d11_fixture *t, IDXGISwapChain4 *chain)
{
    ID3D11Texture2D *buffer;
    HWND window;
    REQUIRE_OK(IDXGISwapChain4_GetBuffer(chain, 0, &IID_ID3D11Texture2D, (void **)&buffer));
    ID3D11RenderTargetView *view = color_view(t, KEEP(buffer), nullptr);
    ID3D11DeviceContext_ClearRenderTargetView(t->context, view, ((float[]){ 0, 1, 0, 1 }));
    REQUIRE_OK(IDXGISwapChain4_Present(chain, 0, 0));
    EXPECT_EQ(read_texture_word(t, buffer, 0, 8, 8), GREEN);
    REQUIRE_OK(IDXGISwapChain4_GetHwnd(chain, &window));
    return window;
}

TEST(an_unknown_variable_is_logged_once_although_two_dlls_read_it)
{
    test_capture_log();
    RESTART(t, "VSINC=on");
    RESTART(t, "VSINC=on");
    EXPECT_EQ(count_in(test_captured_log(), "no setting DECANT_VSINC; the nearest is VSYNC"), 1);
}

TEST(the_game_is_told_the_chosen_vendor_device_and_memory)
{
    IDXGIAdapter *adapter;
    DXGI_ADAPTER_DESC desc;
    RESTART(t, "VENDOR_ID=1002 DEVICE_ID=73bf VIDEO_MEMORY=512");
    IDXGIDevice *device = AS(IDXGIDevice, t->device);
    REQUIRE_OK(IDXGIDevice_GetAdapter(device, &adapter));
    KEEP(adapter);
    REQUIRE_OK(IDXGIAdapter_GetDesc(adapter, &desc));
    EXPECT_EQ(desc.VendorId, 0x1002);
    EXPECT_EQ(desc.DeviceId, 0x73bf);
    EXPECT_EQ(desc.DedicatedVideoMemory, 512 * MIB);
}

static IDXGIAdapter3 *get_adapter(struct d3d11_fixture *t)
{
    IDXGIAdapter *adapter;
    IDXGIDevice *device = AS(IDXGIDevice, t->device);
    REQUIRE_OK(IDXGIDevice_GetAdapter(device, &adapter));
    return AS(IDXGIAdapter3, KEEP(adapter));
}

TEST(no_memory_size_has_zero_in_its_low_32_bits)
{
    RESTART(t, "VIDEO_MEMORY=4096");
    IDXGIAdapter3 *adapter = get_adapter(t);
    DXGI_ADAPTER_DESC desc;
    REQUIRE_OK(IDXGIAdapter3_GetDesc(adapter, &desc));
    EXPECT((uint32_t)desc.DedicatedVideoMemory && (uint32_t)desc.SharedSystemMemory);
}

TEST(the_budget_is_less_than_the_heap)
{
    IDXGIAdapter3 *adapter = get_adapter(t);
    DXGI_ADAPTER_DESC desc;
    DXGI_QUERY_VIDEO_MEMORY_INFO info;
    REQUIRE_OK(IDXGIAdapter3_GetDesc(adapter, &desc));
    REQUIRE_OK(IDXGIAdapter3_QueryVideoMemoryInfo(adapter, 0, DXGI_MEMORY_SEGMENT_GROUP_LOCAL, &info));
    EXPECT(info.AvailableForReservation && info.AvailableForReservation <= info.Budget);
    /* In 32 bits the description is limited to 2 GiB, and the budget is not. */
    EXPECT(IS_32_BIT || info.Budget < desc.DedicatedVideoMemory);
    EXPECT_HR(IDXGIAdapter3_SetVideoMemoryReservation(adapter, 0, DXGI_MEMORY_SEGMENT_GROUP_LOCAL,
                                                      info.AvailableForReservation),
              S_OK);
}

TEST(lod_bias_reaches_the_games_samplers_and_not_their_descriptions)
{
    RESTART(t, "LOD_BIAS=2");
    static const uint32_t black[4] = { BLACK, BLACK, BLACK, BLACK };
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_SHADER_RESOURCE);
    desc.Width = desc.Height = desc.MipLevels = 2;
    D3D11_SUBRESOURCE_DATA levels[] = { { black, 8, 0 }, { &(uint32_t){ GREEN }, 4, 0 } };
    ID3D11ShaderResourceView *view = shader_view(t, make_texture(t, desc, levels), nullptr);
    D3D11_SAMPLER_DESC smooth = { .Filter = D3D11_FILTER_MIN_MAG_MIP_LINEAR,
                                  .AddressU = D3D11_TEXTURE_ADDRESS_WRAP,
                                  .AddressV = D3D11_TEXTURE_ADDRESS_WRAP,
                                  .AddressW = D3D11_TEXTURE_ADDRESS_WRAP,
                                  .MaxLOD = D3D11_FLOAT32_MAX };
    ID3D11SamplerState *sampler;
    REQUIRE_OK(ID3D11Device_CreateSamplerState(t->device, &smooth, &sampler));
    KEEP(sampler);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
    ID3D11DeviceContext_PSSetSamplers(t->context, 0, 1, &sampler);
    shade_with(t, "Texture2D image; SamplerState smooth;", "image.Sample(smooth, position.xy / 2)");
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, GREEN);
    ID3D11SamplerState_GetDesc(sampler, &smooth);
    EXPECT(smooth.MipLODBias == 0);
}

TEST(scaling_overrides_the_swap_chains_own)
{
    HWND window;
    RESTART(t, "SCALING=fit");
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_SEQUENTIAL, 1));
    REQUIRE_OK(IDXGISwapChain4_GetHwnd(chain, &window));
    SetWindowPos(window, HWND_TOP, 0, 0, 400, 160, 0);
    present_green(t, chain);
    expect_on_screen(window, (POINT){ 120, 0 }, GREEN);
    expect_on_screen(window, (POINT){ 119, 0 }, BLACK);
}

TEST(the_overlay_the_limiter_and_the_frame_log_work_together)
{
    RESTART(t, "HUD=on FRAME_LIMIT=20 FRAME_LOG_DIR=logs");
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_SEQUENTIAL, 1));
    draw_quad(t, WHOLE, RED);
    uint64_t start = clock_nanoseconds();
    HWND window = nullptr;
    for (int frame = 0; frame < 5; frame++)
        window = present_green(t, chain);
    EXPECT(clock_nanoseconds() - start >= 199000000);
    expect_on_screen(window, (POINT){ 2, 2 }, GREEN);
    EXPECT(screen_pixel(window, (POINT){ 8, 8 }) != GREEN);
    const char *log = find_files("logs/test-d3d11_*.csv").bytes;
    EXPECT(strstr(log, " Direct3D 11,\n"));
    EXPECT_EQ(count_in(log, "\n"), 3 + 4);
    draw_quad(t, LEFT_HALF, BLUE);
    EXPECT_ONLY(t, LEFT_HALF, BLUE, RED);
}

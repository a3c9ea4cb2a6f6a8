#include "harness/d3d10_fixture.h"
#include "harness/player.h"

TEST(the_overlay_and_the_frame_log_reach_direct3d_10)
{
    RESTART_WITH(d3d10_fixture, t, "HUD=on FRAME_LOG_DIR=logs");
    DXGI_SWAP_CHAIN_DESC desc = { .BufferDesc.Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                  .SampleDesc.Count = 1,
                                  .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                  .BufferCount = 1,
                                  .OutputWindow = create_window(TARGET_SIZE, TARGET_SIZE),
                                  .Windowed = TRUE };
    IDXGIFactory *factory;
    IDXGISwapChain *chain;
    REQUIRE_OK(CreateDXGIFactory(&IID_IDXGIFactory, (void **)&factory));
    keep_object(factory);
    REQUIRE_OK(IDXGIFactory_CreateSwapChain(factory, (IUnknown *)t->device, &desc, &chain));
    keep_object(chain);
    ID3D10Resource *buffer;
    REQUIRE_OK(IDXGISwapChain_GetBuffer(chain, 0, &IID_ID3D10Resource, (void **)&buffer));
    keep_object(buffer);
    ID3D10RenderTargetView *view;
    REQUIRE_OK(ID3D10Device1_CreateRenderTargetView(t->device, buffer, nullptr, &view));
    keep_object(view);
    ID3D10Device1_ClearRenderTargetView(t->device, view, ((float[]){ 0, 1, 0, 1 }));
    REQUIRE_OK(IDXGISwapChain_Present(chain, 0, 0));
    REQUIRE_OK(IDXGISwapChain_Present(chain, 0, 0));
    expect_on_screen(desc.OutputWindow, (POINT){ 2, 2 }, GREEN);
    EXPECT(screen_pixel(desc.OutputWindow, (POINT){ 8, 8 }) != GREEN);
    EXPECT(strstr(find_files("logs/*.csv").bytes, " Direct3D 10,\n"));
}

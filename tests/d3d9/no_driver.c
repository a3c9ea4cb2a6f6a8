/* The runner hides every Vulkan driver from a file of this name. */
#include "harness/d3d9_fixture.h"

PLAIN_TEST(without_vulkan_there_is_no_adapter_and_one_error_line)
{
    HWND window = create_window(TARGET_SIZE, TARGET_SIZE);
    D3DPRESENT_PARAMETERS present = { .Windowed = TRUE, .SwapEffect = D3DSWAPEFFECT_DISCARD };
    IDirect3DDevice9 *device = nullptr;

    test_capture_log();
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    REQUIRE(direct3d);
    EXPECT_EQ(IDirect3D9_GetAdapterCount(direct3d), 0);
    EXPECT(FAILED(IDirect3D9_CreateDevice(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, window,
                                          D3DCREATE_HARDWARE_VERTEXPROCESSING, &present, &device)));
    expect_one_logged_error("Vulkan");

    EXPECT(!device);
    EXPECT_EQ(IDirect3D9_Release(direct3d), 0);
    DestroyWindow(window);
}

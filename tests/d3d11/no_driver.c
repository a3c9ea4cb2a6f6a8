/* The runner hides every Vulkan driver from a file of this name. */
#include "harness/d3d11_fixture.h"

PLAIN_TEST(without_vulkan_a_device_is_unsupported_with_one_error_line)
{
    ID3D11Device *device = nullptr;

    test_capture_log();
    EXPECT_HR(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION, &device,
                                nullptr, nullptr),
              DXGI_ERROR_UNSUPPORTED);
    expect_one_logged_error("Vulkan");

    EXPECT(!device);
}

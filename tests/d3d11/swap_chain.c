#include "harness/player.h"
#include "tools.h"

static ID3D11Texture2D *back_buffer(IDXGISwapChain4 *chain, UINT index)
{
    ID3D11Texture2D *texture;
    REQUIRE_OK(IDXGISwapChain4_GetBuffer(chain, index, &IID_ID3D11Texture2D, (void **)&texture));
    return KEEP(texture);
}

static bool is_fullscreen(IDXGISwapChain4 *chain)
{
    BOOL answer;
    REQUIRE_OK(IDXGISwapChain4_GetFullscreenState(chain, &answer, nullptr));
    return answer;
}

static HWND window_of(IDXGISwapChain4 *chain)
{
    HWND window;
    REQUIRE_OK(IDXGISwapChain4_GetHwnd(chain, &window));
    return window;
}

TEST(presenting_moves_the_buffers_up_and_unbinds_the_target)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL, 3));
    ID3D11Texture2D *first = back_buffer(chain, 0);
    ID3D11Texture2D *last = back_buffer(chain, 2);
    ID3D11RenderTargetView *view = color_view(t, first, nullptr);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &view, nullptr);
    draw_quad(t, WHOLE, GREEN);
    REQUIRE_OK(IDXGISwapChain4_Present(chain, 0, 0));
    EXPECT_EQ(read_texture_word(t, last, 0, 1, 1), GREEN);
    ID3D11DeviceContext_OMGetRenderTargets(t->context, 1, &view, nullptr);
    EXPECT(!view);

    REQUIRE_OK(IDXGISwapChain4_Present(chain, 0, 0));
    REQUIRE_OK(IDXGISwapChain4_Present(chain, 1, 0));
    EXPECT_EQ(read_texture_word(t, first, 0, 1, 1), GREEN);
    DXGI_FRAME_STATISTICS statistics;
    REQUIRE_OK(IDXGISwapChain4_GetFrameStatistics(chain, &statistics));
    EXPECT_EQ(statistics.PresentCount, 3);
}

TEST(buffers_are_resized_only_once_they_are_released)
{
    DXGI_SWAP_CHAIN_DESC1 desc = swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1);
    desc.SampleDesc.Count = 4;
    IDXGISwapChain4 *chain = make_swap_chain(t, desc);
    IUnknown *buffer;
    REQUIRE_OK(IDXGISwapChain4_GetBuffer(chain, 0, &IID_IUnknown, (void **)&buffer));
    REQUIRE_OK(IDXGISwapChain4_Present(chain, 0, 0));
    EXPECT_HR(IDXGISwapChain4_ResizeBuffers(chain, 0, 100, 0, DXGI_FORMAT_UNKNOWN, 0), DXGI_ERROR_INVALID_CALL);
    IUnknown_Release(buffer);
    REQUIRE_OK(IDXGISwapChain4_ResizeBuffers(chain, 0, 100, 0, DXGI_FORMAT_R16G16B16A16_FLOAT, 0));
    REQUIRE_OK(IDXGISwapChain4_Present(chain, 0, 0));

    D3D11_TEXTURE2D_DESC resized;
    ID3D11Texture2D *texture = back_buffer(chain, 0);
    ID3D11Texture2D_GetDesc(texture, &resized);
    EXPECT_EQ(resized.Width, 100);
    EXPECT_EQ(resized.Height, TARGET_SIZE);
}

TEST(the_latency_object_is_signalled_once_for_each_frame)
{
    DXGI_SWAP_CHAIN_DESC1 desc = swap_chain_desc(DXGI_SWAP_EFFECT_FLIP_DISCARD, 2);
    desc.Flags = DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT | DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING;
    IDXGISwapChain4 *chain = make_swap_chain(t, desc);
    HANDLE ready = IDXGISwapChain4_GetFrameLatencyWaitableObject(chain);
    for (int frame = 0; frame < 3; frame++) {
        EXPECT_EQ(WaitForSingleObject(ready, 10000), WAIT_OBJECT_0);
        EXPECT_EQ(WaitForSingleObject(ready, 0), WAIT_TIMEOUT);
        REQUIRE_OK(IDXGISwapChain4_Present(chain, 0, DXGI_PRESENT_ALLOW_TEARING));
    }
    EXPECT_HR(IDXGISwapChain4_Present(chain, 1, DXGI_PRESENT_ALLOW_TEARING), DXGI_ERROR_INVALID_CALL);
    CloseHandle(ready);
}

TEST(identity_rotation_and_srgb_are_accepted)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL, 2));
    UINT support = 0;
    EXPECT_HR(IDXGISwapChain4_SetRotation(chain, DXGI_MODE_ROTATION_IDENTITY), S_OK);
    EXPECT_HR(IDXGISwapChain4_CheckColorSpaceSupport(chain, DXGI_COLOR_SPACE_RGB_FULL_G22_NONE_P709, &support), S_OK);
    EXPECT(support & DXGI_SWAP_CHAIN_COLOR_SPACE_SUPPORT_FLAG_PRESENT);
}

static void press_alt_enter(HWND window)
{
    MSG message;
    PostMessageW(window, WM_SYSKEYDOWN, VK_RETURN, MAKELPARAM(1, KF_ALTDOWN));
    while (PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE))
        DispatchMessageW(&message);
}

TEST(alt_enter_toggles_fullscreen_unless_the_application_declines)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1));
    HWND window = window_of(chain);
    RECT area;
    press_alt_enter(window);
    GetClientRect(window, &area);
    EXPECT(is_fullscreen(chain));
    EXPECT_EQ(area.right, GetSystemMetrics(SM_CXSCREEN));
    press_alt_enter(window);
    GetClientRect(window, &area);
    EXPECT_EQ(area.right, TARGET_SIZE);

    IDXGIFactory7 *factory = device_factory(t);
    REQUIRE_OK(IDXGIFactory7_MakeWindowAssociation(factory, window, DXGI_MWA_NO_ALT_ENTER));
    press_alt_enter(window);
    EXPECT(!is_fullscreen(chain));
}

TEST(fullscreen_takes_the_frame_off_the_window_and_gives_it_back)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1));
    HWND window = window_of(chain);
    const LONG bare = WS_VISIBLE | WS_CLIPSIBLINGS;
    SetWindowLongW(window, GWL_STYLE, bare | WS_OVERLAPPEDWINDOW);
    REQUIRE_OK(IDXGISwapChain4_SetFullscreenState(chain, TRUE, nullptr));
    EXPECT_EQ(GetWindowLongW(window, GWL_STYLE), bare);
    REQUIRE_OK(IDXGISwapChain4_SetFullscreenState(chain, FALSE, nullptr));
    EXPECT_EQ(GetWindowLongW(window, GWL_STYLE), bare | WS_OVERLAPPEDWINDOW);
}

TEST(gamma_can_be_set_only_in_fullscreen_and_ends_with_it)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1));
    IDXGIOutput *output;
    REQUIRE_OK(IDXGISwapChain4_GetContainingOutput(chain, &output));
    KEEP(output);
    DXGI_GAMMA_CONTROL gamma = { .GammaCurve[0].Green = 0.5f };
    EXPECT_HR(IDXGIOutput_SetGammaControl(output, &gamma), DXGI_ERROR_INVALID_CALL);
    DXGI_GAMMA_CONTROL_CAPABILITIES caps;
    EXPECT_HR(IDXGIOutput_GetGammaControlCapabilities(output, &caps), DXGI_ERROR_INVALID_CALL);
    REQUIRE_OK(IDXGISwapChain4_SetFullscreenState(chain, TRUE, nullptr));
    REQUIRE_OK(IDXGIOutput_GetGammaControlCapabilities(output, &caps));
    REQUIRE_OK(IDXGIOutput_SetGammaControl(output, &gamma));
    REQUIRE_OK(IDXGISwapChain4_Present(chain, 0, 0));
    REQUIRE_OK(IDXGIOutput_GetGammaControl(output, &gamma));
    EXPECT_NEAR(gamma.GammaCurve[0].Green, 0.5, 0);
    REQUIRE_OK(IDXGISwapChain4_SetFullscreenState(chain, FALSE, nullptr));
    EXPECT_HR(IDXGIOutput_GetGammaControl(output, &gamma), DXGI_ERROR_INVALID_CALL);
    EXPECT_NEAR(gamma.GammaCurve[0].Green, 0, 0);
}

TEST(a_view_keeps_buffers_from_being_resized_while_it_is_held_but_not_while_it_is_bound)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1));
    ID3D11Resource *buffer;
    ID3D11RenderTargetView *view;
    REQUIRE_OK(IDXGISwapChain4_GetBuffer(chain, 0, &IID_ID3D11Resource, (void **)&buffer));
    REQUIRE_OK(ID3D11Device_CreateRenderTargetView(t->device, buffer, nullptr, &view));
    ID3D11Resource_Release(buffer);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &view, nullptr);
    EXPECT_HR(IDXGISwapChain4_ResizeBuffers(chain, 0, 9, 9, DXGI_FORMAT_UNKNOWN, 0), DXGI_ERROR_INVALID_CALL);
    ID3D11RenderTargetView_Release(view);
    EXPECT_HR(IDXGISwapChain4_ResizeBuffers(chain, 0, 9, 9, DXGI_FORMAT_UNKNOWN, 0), S_OK);
    ID3D11DeviceContext_OMGetRenderTargets(t->context, 1, &view, nullptr);
    EXPECT(!view);
}

TEST(another_window_that_comes_to_the_front_ends_fullscreen)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1));
    REQUIRE_OK(IDXGISwapChain4_SetFullscreenState(chain, TRUE, nullptr));
    EXPECT(is_fullscreen(chain));
    SetForegroundWindow(create_window(10, 10));
    EXPECT(!is_fullscreen(chain));
}

TEST(an_occlusion_event_is_set_when_the_window_is_restored)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1));
    IDXGIFactory7 *factory = device_factory(t);
    HANDLE event = CreateEventW(nullptr, FALSE, FALSE, nullptr);
    DWORD cookie;
    ShowWindow(window_of(chain), SW_MINIMIZE);
    EXPECT_HR(IDXGISwapChain4_Present(chain, 0, 0), DXGI_STATUS_OCCLUDED);
    REQUIRE_OK(IDXGIFactory7_RegisterOcclusionStatusEvent(factory, event, &cookie));
    ShowWindow(window_of(chain), SW_RESTORE);
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);)
        DispatchMessageW(&message);
    EXPECT_EQ(WaitForSingleObject(event, 0), WAIT_OBJECT_0);
    IDXGIFactory7_UnregisterOcclusionStatus(factory, cookie);
    CloseHandle(event);
}

static UINT64 memory_usage(IDXGIAdapter3 *adapter)
{
    DXGI_QUERY_VIDEO_MEMORY_INFO info;
    REQUIRE_OK(IDXGIAdapter3_QueryVideoMemoryInfo(adapter, 0, DXGI_MEMORY_SEGMENT_GROUP_LOCAL, &info));
    return info.CurrentUsage;
}

TEST(the_adapter_of_any_factory_counts_the_memory_that_devices_use)
{
    IDXGIFactory1 *factory;
    IDXGIAdapter *first;
    REQUIRE_OK(CreateDXGIFactory1(&IID_IDXGIFactory1, (void **)&factory));
    KEEP(factory);
    REQUIRE_OK(IDXGIFactory1_EnumAdapters(factory, 0, &first));
    IDXGIAdapter3 *adapter = AS(IDXGIAdapter3, KEEP(first));
    UINT64 before = memory_usage(adapter);
    create_buffer(t, D3D11_BIND_VERTEX_BUFFER, nullptr, 8 * MIB);
    EXPECT_NEAR(memory_usage(adapter) - before, 8 * MIB, MIB);
}

static DXGI_SWAP_CHAIN_DESC1 composition_desc(void)
{
    DXGI_SWAP_CHAIN_DESC1 desc = swap_chain_desc(DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL, 2);
    desc.Width = desc.Height = TARGET_SIZE;
    desc.AlphaMode = DXGI_ALPHA_MODE_PREMULTIPLIED;
    return desc;
}

static HRESULT create_for_composition(struct d3d11_fixture *t, DXGI_SWAP_CHAIN_DESC1 desc, IDXGISwapChain4 **chain)
{
    IDXGIFactory7 *factory = device_factory(t);
    return IDXGIFactory7_CreateSwapChainForComposition(factory, (IUnknown *)t->device, &desc, nullptr, (void *)chain);
}

static void paint(struct d3d11_fixture *t, IDXGISwapChain4 *chain, RECT area, uint32_t color)
{
    ID3D11RenderTargetView *view = color_view(t, back_buffer(chain, 0), nullptr);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &view, nullptr);
    draw_quad(t, area, color);
}

TEST(a_swap_chain_for_composition_flips_without_a_window)
{
    DXGI_SWAP_CHAIN_DESC1 desc = composition_desc();
    desc.Flags = DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT;
    IDXGISwapChain4 *chain;
    REQUIRE_OK(create_for_composition(t, desc, &chain));
    KEEP(chain);
    EXPECT_HR(IDXGISwapChain4_ResizeBuffers(chain, 0, 0, 0, 0, desc.Flags), DXGI_ERROR_INVALID_CALL);
    REQUIRE_OK(IDXGISwapChain4_ResizeBuffers(chain, 3, TARGET_SIZE, TARGET_SIZE, 0, desc.Flags));
    REQUIRE_OK(IDXGISwapChain4_SetSourceSize(chain, 8, 8));
    HANDLE ready = IDXGISwapChain4_GetFrameLatencyWaitableObject(chain);
    EXPECT_EQ(WaitForSingleObject(ready, 0), WAIT_OBJECT_0);
    paint(t, chain, WHOLE, GREEN);
    REQUIRE_OK(IDXGISwapChain4_Present(chain, 1, 0));
    EXPECT_EQ(WaitForSingleObject(ready, 10000), WAIT_OBJECT_0);
    CloseHandle(ready);
    EXPECT_EQ(read_texture_word(t, back_buffer(chain, 2), 0, 20, 20), GREEN);

    DXGI_MATRIX_3X2_F matrix;
    REQUIRE_OK(IDXGISwapChain4_SetMatrixTransform(chain, &((DXGI_MATRIX_3X2_F){ 2, 0, 0, 3, 4, 5 })));
    EXPECT_HR(IDXGISwapChain4_SetMatrixTransform(chain, &((DXGI_MATRIX_3X2_F){ 1, 1, 0, 1, 0, 0 })), E_INVALIDARG);
    REQUIRE_OK(IDXGISwapChain4_GetMatrixTransform(chain, &matrix));
    EXPECT(matrix._22 == 3 && matrix._32 == 5);

    HWND window;
    IDXGIOutput *output;
    EXPECT_HR(IDXGISwapChain4_GetHwnd(chain, &window), DXGI_ERROR_INVALID_CALL);
    EXPECT_HR(IDXGISwapChain4_SetFullscreenState(chain, TRUE, nullptr), DXGI_ERROR_INVALID_CALL);
    EXPECT_HR(IDXGISwapChain4_ResizeTarget(chain, &(DXGI_MODE_DESC){}), DXGI_ERROR_INVALID_CALL);
    EXPECT(FAILED(IDXGISwapChain4_GetContainingOutput(chain, &output)));
}

TEST(each_kind_of_swap_chain_refuses_what_does_not_suit_it)
{
    DXGI_SWAP_CHAIN_DESC1 descs[] = { composition_desc(), composition_desc(), composition_desc(), composition_desc() };
    descs[0].Width = 0;
    descs[1].SwapEffect = DXGI_SWAP_EFFECT_SEQUENTIAL;
    descs[2].Scaling = DXGI_SCALING_NONE;
    descs[3].AlphaMode = DXGI_ALPHA_MODE_STRAIGHT;
    IDXGISwapChain4 *chain;
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        EXPECT_HR(create_for_composition(t, descs[i], &chain), DXGI_ERROR_INVALID_CALL);

    IDXGIFactory7 *factory = device_factory(t);
    IUnknown *device = (IUnknown *)t->device;
    DXGI_SWAP_CHAIN_DESC1 desc = composition_desc();
    EXPECT_HR(IDXGIFactory7_CreateSwapChainForHwnd(factory, device, create_window(8, 8), &desc, nullptr, nullptr,
                                                   (void *)&chain),
              DXGI_ERROR_INVALID_CALL);
    desc.AlphaMode = DXGI_ALPHA_MODE_IGNORE;
    EXPECT_HR(IDXGIFactory7_CreateSwapChainForCoreWindow(factory, device, device, &desc, nullptr, (void *)&chain),
              DXGI_ERROR_INVALID_CALL);
}

TEST(a_partial_present_scrolls_the_last_frame_under_its_dirty_rectangles)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL, 2));
    paint(t, chain, WHOLE, RED);
    paint(t, chain, AREA(0, 56, 64, 64), GREEN);
    REQUIRE_OK(IDXGISwapChain4_Present(chain, 0, 0));

    RECT new_line = { 0, 56, 64, 64 };
    DXGI_PRESENT_PARAMETERS changes = { 1, &new_line, &AREA(0, 0, 64, 56), &(POINT){ 0, -9 } };
    paint(t, chain, WHOLE, BLUE);
    EXPECT_HR(IDXGISwapChain4_Present1(chain, 0, 0, &changes), DXGI_ERROR_INVALID_CALL);
    changes.pScrollOffset->y = -8;
    REQUIRE_OK(IDXGISwapChain4_Present1(chain, 0, 0, &changes));
    expect_on_screen(window_of(chain), (POINT){ 5, 56 }, BLUE);
    expect_on_screen(window_of(chain), (POINT){ 5, 48 }, GREEN);
    expect_on_screen(window_of(chain), (POINT){ 5, 47 }, RED);
}

TEST(the_background_colour_surrounds_an_unscaled_picture)
{
    DXGI_SWAP_CHAIN_DESC1 desc = swap_chain_desc(DXGI_SWAP_EFFECT_FLIP_DISCARD, 2);
    desc.Width = 32;
    desc.Scaling = DXGI_SCALING_NONE;
    IDXGISwapChain4 *chain = make_swap_chain(t, desc);
    REQUIRE_OK(IDXGISwapChain4_SetBackgroundColor(chain, &((DXGI_RGBA){ 0, 0, 1, 1 })));
    EXPECT_HR(IDXGISwapChain4_SetBackgroundColor(chain, &((DXGI_RGBA){ 2, 0, 0, 1 })), E_INVALIDARG);
    paint(t, chain, WHOLE, GREEN);
    REQUIRE_OK(IDXGISwapChain4_Present(chain, 0, 0));
    expect_on_screen(window_of(chain), (POINT){ 31, 5 }, GREEN);
    expect_on_screen(window_of(chain), (POINT){ 32, 5 }, BLUE);
}

TEST(a_present_that_must_not_wait_is_refused_while_the_gpu_is_behind)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_FLIP_DISCARD, 2));
    UINT accepted = 0;
    HRESULT result = S_OK;
    draw_quad(t, WHOLE, RED);
    /* Each frame takes the GPU far longer than it takes to record. */
    for (; result == S_OK && accepted < 1000; accepted += result == S_OK) {
        ID3D11DeviceContext_DrawInstanced(t->context, 4, 500, 0, 0);
        result = IDXGISwapChain4_Present(chain, 1, DXGI_PRESENT_DO_NOT_WAIT);
    }
    EXPECT_HR(result, DXGI_ERROR_WAS_STILL_DRAWING);
    UINT count;
    REQUIRE_OK(IDXGISwapChain4_GetLastPresentCount(chain, &count));
    EXPECT_EQ(count, accepted);
    EXPECT_RGB(t, WHOLE, RED);
}

TEST(a_rejected_present_without_vsync_still_shows_its_frame)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_FLIP_DISCARD, 2));
    ID3D11RenderTargetView *view = color_view(t, back_buffer(chain, 0), nullptr);
    HRESULT result = S_OK;
    UINT frame = 0;
    draw_quad(t, WHOLE, RED);
    for (; result == S_OK && frame < 255; frame++) {
        ID3D11DeviceContext_DrawInstanced(t->context, 4, 500, 0, 0);
        ID3D11DeviceContext_ClearRenderTargetView(t->context, view, ((float[]){ 0, frame % 2, !(frame % 2), 1 }));
        result = IDXGISwapChain4_Present(chain, 0, DXGI_PRESENT_DO_NOT_WAIT);
    }
    EXPECT_HR(result, DXGI_ERROR_WAS_STILL_DRAWING);
    expect_on_screen(window_of(chain), (POINT){ 5, 5 }, frame % 2 ? BLUE : GREEN);
}

TEST(frame_statistics_count_refreshes_and_reach_the_fullscreen_output)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1));
    IDXGIOutput *output;
    DXGI_FRAME_STATISTICS before;
    DXGI_FRAME_STATISTICS after;
    REQUIRE_OK(IDXGISwapChain4_GetContainingOutput(chain, &output));
    KEEP(output);
    EXPECT_HR(IDXGIOutput_GetFrameStatistics(output, &before), DXGI_ERROR_INVALID_CALL);
    REQUIRE_OK(IDXGISwapChain4_SetFullscreenState(chain, TRUE, nullptr));
    REQUIRE_OK(IDXGISwapChain4_Present(chain, 0, 0));
    REQUIRE_OK(IDXGISwapChain4_GetFrameStatistics(chain, &before));
    REQUIRE_OK(IDXGIOutput_WaitForVBlank(output));
    REQUIRE_OK(IDXGIOutput_GetFrameStatistics(output, &after));
    EXPECT_EQ(after.PresentCount, 1);
    EXPECT_EQ(after.PresentRefreshCount, before.PresentRefreshCount);
    EXPECT(after.SyncRefreshCount > before.SyncRefreshCount &&
           after.SyncQPCTime.QuadPart > before.SyncQPCTime.QuadPart);
    REQUIRE_OK(IDXGISwapChain4_SetFullscreenState(chain, FALSE, nullptr));
}

TEST(an_unknown_scanline_order_creates_a_windowed_swap_chain)
{
    DXGI_SWAP_CHAIN_DESC1 desc = swap_chain_desc(DXGI_SWAP_EFFECT_SEQUENTIAL, 2);
    DXGI_SWAP_CHAIN_FULLSCREEN_DESC fullscreen = { .ScanlineOrdering = 7 };
    IDXGIFactory7 *factory = device_factory(t);
    IDXGISwapChain1 *created;
    REQUIRE_OK(IDXGIFactory7_CreateSwapChainForHwnd(factory, (IUnknown *)t->device,
                                                    create_window(TARGET_SIZE, TARGET_SIZE), &desc, &fullscreen,
                                                    nullptr, &created));
    EXPECT(!is_fullscreen(AS(IDXGISwapChain4, KEEP(created))));
}

TEST(only_the_first_back_buffer_can_be_a_render_target)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_SEQUENTIAL, 2));
    EXPECT_HR(ID3D11Device_CreateRenderTargetView(t->device, RESOURCE(back_buffer(chain, 1)), nullptr, nullptr),
              E_INVALIDARG);
}

TEST(the_oldest_factory_export_skips_version_1_1_only)
{
    void *factory;
    EXPECT_HR(CreateDXGIFactory(&IID_IDXGIFactory1, &factory), E_NOINTERFACE);
    REQUIRE_OK(CreateDXGIFactory(&IID_IDXGIFactory2, &factory));
    AS(IDXGIFactory1, KEEP((IUnknown *)factory));
}

TEST(presenting_resumes_after_a_window_was_too_large_to_draw)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1));
    for (int i = 0; i < 2; i++) {
        DXGI_MODE_DESC mode = { .Width = TARGET_SIZE, .Height = i ? TARGET_SIZE : 30000 };
        REQUIRE_OK(IDXGISwapChain4_ResizeTarget(chain, &mode));
        paint(t, chain, WHOLE, GREEN);
        REQUIRE_OK(IDXGISwapChain4_Present(chain, 0, 0));
    }
    expect_on_screen(window_of(chain), (POINT){ 5, 5 }, GREEN);
}

/* Swap chains whose window belongs to another thread. */
#include "tools.h"

static HWND window;
static IDXGISwapChain1 *_Atomic windowed_chain; /* the window procedure makes it windowed whenever the window moves */
static _Atomic HRESULT nested_result;

static LRESULT CALLBACK handle_message(HWND handle, UINT message, WPARAM wparam, LPARAM lparam)
{
    IDXGISwapChain1 *chain = windowed_chain;
    if (message == WM_WINDOWPOSCHANGED && chain) {
        Sleep(10); /* lets a caller that does not wait finish first */
        nested_result = IDXGISwapChain1_SetFullscreenState(chain, FALSE, nullptr);
    }
    return DefWindowProcW(handle, message, wparam, lparam);
}

static DWORD WINAPI run_window(void *created_event)
{
    window =
        CreateWindowW(L"static", L"", WS_POPUP, 0, 0, TARGET_SIZE, TARGET_SIZE, nullptr, nullptr, nullptr, nullptr);
    SetWindowLongPtrW(window, GWLP_WNDPROC, (LONG_PTR)handle_message);
    SetEvent(created_event);
    for (MSG message; GetMessageW(&message, nullptr, 0, 0) > 0;)
        DispatchMessageW(&message);
    DestroyWindow(window);
    return 0;
}

TEST(a_nested_call_on_the_window_thread_does_not_undo_a_change_to_fullscreen)
{
    HANDLE created_event = CreateEventW(nullptr, FALSE, FALSE, nullptr);
    HANDLE thread = CreateThread(nullptr, 0, run_window, created_event, 0, nullptr);
    WaitForSingleObject(created_event, INFINITE);
    DXGI_SWAP_CHAIN_DESC1 desc = swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1);
    IDXGISwapChain1 *chain;
    REQUIRE_OK(IDXGIFactory7_CreateSwapChainForHwnd(device_factory(t), (IUnknown *)t->device, window, &desc, nullptr,
                                                    nullptr, &chain));
    windowed_chain = chain;
    REQUIRE_OK(IDXGISwapChain1_SetFullscreenState(chain, TRUE, nullptr));
    SendMessageW(window, WM_NULL, 0, 0);
    windowed_chain = nullptr;

    BOOL is_fullscreen;
    REQUIRE_OK(IDXGISwapChain1_GetFullscreenState(chain, &is_fullscreen, nullptr));
    EXPECT(is_fullscreen);
    EXPECT_HR(nested_result, DXGI_STATUS_MODE_CHANGE_IN_PROGRESS);
    REQUIRE_OK(IDXGISwapChain1_SetFullscreenState(chain, FALSE, nullptr));
    IDXGISwapChain1_Release(chain);
    PostMessageW(window, WM_QUIT, 0, 0);
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
    CloseHandle(created_event);
}

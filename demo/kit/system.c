#include "kit/system.h"

#include <d3dcompiler.h>
#include <stdio.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

void check_result(HRESULT result, const char *call)
{
    if (FAILED(result)) {
        fprintf(stderr, "%s failed with %#lx\n", call, result);
        exit(EXIT_FAILURE);
    }
}

void *import_function(const char *dll, const char *name)
{
    HMODULE module = LoadLibraryA(dll);
    check_result(module ? S_OK : HRESULT_FROM_WIN32(GetLastError()), dll);
    void *function = GetProcAddress(module, name);
    check_result(function ? S_OK : E_NOTIMPL, name);
    return function;
}

HWND open_window(const char *title, int width, int height)
{
    WNDCLASSA class = { .lpfnWndProc = DefWindowProcA,
                        .hCursor = LoadCursor(nullptr, IDC_ARROW),
                        .lpszClassName = "app" };
    RegisterClassA(&class);
    DWORD style = WS_CAPTION | WS_SYSMENU | WS_MINIMIZEBOX;
    RECT frame = { 0, 0, width, height };
    AdjustWindowRect(&frame, style, FALSE);
    HWND window = CreateWindowA("app", title, style | WS_VISIBLE, CW_USEDEFAULT, CW_USEDEFAULT,
                                frame.right - frame.left, frame.bottom - frame.top, nullptr, nullptr, nullptr, nullptr);
    check_result(window ? S_OK : E_FAIL, "CreateWindow");
    return window;
}

bool window_is_open(HWND window)
{
    MSG message;
    while (PeekMessageA(&message, nullptr, 0, 0, PM_REMOVE)) {
        if (message.message == WM_KEYDOWN && message.wParam == VK_ESCAPE)
            return false;
        DispatchMessageA(&message);
    }
    return IsWindow(window);
}

double seconds_now(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / frequency.QuadPart;
}

struct bytecode compile_hlsl(const char *source, const char *entry, const char *profile,
                             const D3D_SHADER_MACRO *defines)
{
    ID3DBlob *code = nullptr;
    ID3DBlob *messages = nullptr;
    HRESULT result = D3DCompile(source, strlen(source), entry, defines, nullptr, entry, profile,
                                D3DCOMPILE_PACK_MATRIX_ROW_MAJOR, 0, &code, &messages);
    if (FAILED(result) && messages)
        fputs(ID3D10Blob_GetBufferPointer(messages), stderr);
    check_result(result, "D3DCompile");
    return (struct bytecode){ ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code) };
}

void save_png(const char *path, const void *pixels, int width, int height, int pitch)
{
    uint8_t *rgb = allocate((size_t)width * height * 3);
    uint8_t *next = rgb;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            for (int channel = 2; channel >= 0; channel--)
                *next++ = ((const uint8_t *)pixels)[y * pitch + 4 * x + channel];
        }
    }
    check_result(stbi_write_png(path, width, height, 3, rgb, 0) ? S_OK : E_FAIL, "Writing the picture");
    free(rgb);
}

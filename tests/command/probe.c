/* A game in miniature. It loads Direct3D by name, as launchers do, says whose each DLL is, and clears a target. */
#include <windows.h>

#include <d3d11.h>
#include <d3d9.h>
#include <stdio.h>
#include <stdlib.h>

static void check(HRESULT result)
{
    if (FAILED(result)) {
        printf("error %#lx\n", result);
        exit(EXIT_FAILURE);
    }
}

/* From the loaded image: the file's name does not tell, since Wine can load its own in place of a file. */
static HMODULE load(const char *name)
{
    HMODULE module = LoadLibraryA(name);
    HRSRC resource = module ? FindResourceA(module, MAKEINTRESOURCEA(VS_VERSION_INFO), RT_VERSION) : nullptr;
    wchar_t *product;
    UINT length;
    bool is_named = resource && VerQueryValueW(LoadResource(module, resource),
                                               L"\\StringFileInfo\\040904b0\\ProductName", (void **)&product, &length);
    printf("%s %ls\n", name, is_named ? product : L"unknown");
    return module;
}

static void clear_with_9(HMODULE module)
{
    typeof(Direct3DCreate9) *create = (void *)GetProcAddress(module, "Direct3DCreate9");
    IDirect3D9 *direct3d = create(D3D_SDK_VERSION);
    HWND window = CreateWindowA("static", "probe", WS_POPUP, 0, 0, 16, 16, nullptr, nullptr, nullptr, nullptr);
    D3DPRESENT_PARAMETERS present = { .BackBufferFormat = D3DFMT_A8R8G8B8,
                                      .SwapEffect = D3DSWAPEFFECT_COPY,
                                      .Windowed = TRUE,
                                      .Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER };
    IDirect3DDevice9 *device;
    IDirect3DSurface9 *target;
    D3DLOCKED_RECT locked;
    check(IDirect3D9_CreateDevice(direct3d, 0, D3DDEVTYPE_HAL, window, D3DCREATE_HARDWARE_VERTEXPROCESSING, &present,
                                  &device));
    check(IDirect3DDevice9_Clear(device, 0, nullptr, D3DCLEAR_TARGET, 0xff336699, 1, 0));
    check(IDirect3DDevice9_Present(device, nullptr, nullptr, nullptr, nullptr));
    check(IDirect3DDevice9_GetRenderTarget(device, 0, &target));
    check(IDirect3DSurface9_LockRect(target, &locked, nullptr, D3DLOCK_READONLY));
    printf("pixel9 %08x\n", *(unsigned *)locked.pBits);
    check(IDirect3DSurface9_UnlockRect(target));
    IDirect3DSurface9_Release(target);
    IDirect3DDevice9_Release(device);
    IDirect3D9_Release(direct3d);
}

static void clear_with_11(HMODULE module)
{
    PFN_D3D11_CREATE_DEVICE create = (void *)GetProcAddress(module, "D3D11CreateDevice");
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    D3D_FEATURE_LEVEL level;
    const D3D_FEATURE_LEVEL levels[] = { 0xb100, 0xb000, 0xa100, 0xa000, 0x9300 };
    check(create(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, levels, ARRAYSIZE(levels), D3D11_SDK_VERSION, &device,
                 &level, &context));
    printf("level %d_%d\n", level >> 12, level >> 8 & 0xf);

    D3D11_TEXTURE2D_DESC desc = { .Width = 1,
                                  .Height = 1,
                                  .MipLevels = 1,
                                  .ArraySize = 1,
                                  .Format = DXGI_FORMAT_B8G8R8A8_UNORM,
                                  .SampleDesc.Count = 1,
                                  .BindFlags = D3D11_BIND_RENDER_TARGET };
    ID3D11Resource *target;
    ID3D11Resource *staging;
    ID3D11RenderTargetView *view;
    D3D11_MAPPED_SUBRESOURCE mapped;
    check(ID3D11Device_CreateTexture2D(device, &desc, nullptr, (ID3D11Texture2D **)&target));
    desc.BindFlags = 0;
    desc.Usage = D3D11_USAGE_STAGING;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    check(ID3D11Device_CreateTexture2D(device, &desc, nullptr, (ID3D11Texture2D **)&staging));
    check(ID3D11Device_CreateRenderTargetView(device, target, nullptr, &view));
    ID3D11DeviceContext_ClearRenderTargetView(context, view, ((float[]){ 0.2f, 0.4f, 0.6f, 1 }));
    ID3D11DeviceContext_CopyResource(context, staging, target);
    check(ID3D11DeviceContext_Map(context, staging, 0, D3D11_MAP_READ, 0, &mapped));
    printf("pixel11 %08x\n", *(unsigned *)mapped.pData);
    ID3D11DeviceContext_Unmap(context, staging, 0);
    ID3D11RenderTargetView_Release(view);
    ID3D11Resource_Release(staging);
    ID3D11Resource_Release(target);
    ID3D11DeviceContext_Release(context);
    ID3D11Device_Release(device);
}

/* With an argument, it only names the DLLs. */
int main(int count, char **arguments)
{
    printf("bits %d\n", (int)sizeof(void *) * 8);
    load("d3d8");
    HMODULE d3d9 = load("d3d9");
    load("d3d10core");
    HMODULE d3d11 = load("d3d11");
    load("dxgi");
    if (count == 1) {
        clear_with_9(d3d9);
        clear_with_11(d3d11);
    }
    return EXIT_SUCCESS;
}

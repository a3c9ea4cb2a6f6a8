/* What overlays and mods that hook entry points rely on. */
#include "harness/entry_trap.h"
#include "objects.h"

TEST(an_entry_trap_detects_a_direct_call)
{
    set_entry_trap(t->device->lpVtbl->BeginScene);
    DEVICE(t, BeginScene);
    EXPECT(clear_entry_trap());
    DEVICE(t, EndScene);
}

TEST(creation_does_not_pass_through_its_extended_form)
{
    IDirect3D9Ex *direct3d;
    IDirect3DDevice9 *device;
    IDirect3DSurface9 *surface;
    REQUIRE_OK(Direct3DCreate9Ex(D3D_SDK_VERSION, &direct3d));
    KEEP(direct3d);
    EXPECT_NO_ENTRY(direct3d->lpVtbl->CreateDeviceEx,
                    REQUIRE_OK(IDirect3D9Ex_CreateDevice(direct3d, 0, D3DDEVTYPE_HAL, t->window, FIXTURE_BEHAVIOR,
                                                         &t->present, &device)));
    const IDirect3DDevice9ExVtbl *methods = ((IDirect3DDevice9Ex *)KEEP(device))->lpVtbl;
    EXPECT_NO_ENTRY(methods->CreateRenderTargetEx, REQUIRE_OK(IDirect3DDevice9_CreateRenderTarget(
                                                       device, 4, 4, D3DFMT_A8R8G8B8, 0, 0, FALSE, &surface, nullptr)));
    EXPECT_NO_ENTRY(methods->Release, IDirect3DSurface9_Release(surface));
    EXPECT_NO_ENTRY(methods->ResetEx, REQUIRE_OK(IDirect3DDevice9_Reset(device, &t->present)));
    EXPECT_NO_ENTRY(methods->PresentEx, REQUIRE_OK(IDirect3DDevice9_Present(device, nullptr, nullptr, 0, nullptr)));
}

TEST(the_device_does_not_pass_through_the_methods_of_its_swap_chain)
{
    IDirect3DSwapChain9 *chain;
    D3DDISPLAYMODE mode;
    EXPECT_NO_ENTRY(t->device->lpVtbl->AddRef, DEVICE(t, GetSwapChain, 0, &chain));
    const IDirect3DSwapChain9Vtbl *methods = KEEP(chain)->lpVtbl;
    EXPECT_NO_ENTRY(methods->Present, DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr));
    EXPECT_NO_ENTRY(methods->GetBackBuffer, back_buffer(t, 0));
    EXPECT_NO_ENTRY(methods->GetDisplayMode, DEVICE(t, GetDisplayMode, 0, &mode));
    EXPECT_NO_ENTRY(t->device->lpVtbl->Present, REQUIRE_OK(methods->Present(chain, nullptr, nullptr, 0, nullptr, 0)));
}

TEST(a_texture_does_not_pass_through_the_methods_of_its_surfaces)
{
    D3DLOCKED_RECT locked;
    IDirect3DTexture9 *texture = new_texture(t, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED);
    const IDirect3DSurface9Vtbl *methods = level_of(texture, 0)->lpVtbl;
    EXPECT_NO_ENTRY(methods->LockRect, REQUIRE_OK(IDirect3DTexture9_LockRect(texture, 0, &locked, nullptr, 0)));
    EXPECT_NO_ENTRY(methods->UnlockRect, REQUIRE_OK(IDirect3DTexture9_UnlockRect(texture, 0)));
}

#ifdef __i386__
TEST(the_first_match_of_the_constructor_signature_names_the_device_vtable)
{
    enum { SIGNATURE_SIZE = 14 };
    const char *code = (const char *)GetModuleHandleA("d3d9.dll");
    const IMAGE_NT_HEADERS *headers = (const void *)(code + ((const IMAGE_DOS_HEADER *)code)->e_lfanew);
    const char *end = code + headers->OptionalHeader.BaseOfCode + headers->OptionalHeader.SizeOfCode - SIGNATURE_SIZE;
    for (; code < end; code++) {
        if (!memcmp(code, "\xc7\x06", 2) && !memcmp(code + 6, "\x89\x86", 2) && !memcmp(code + 12, "\x89\x86", 2))
            break;
    }
    REQUIRE(code < end);
    EXPECT(!memcmp(code + 2, &t->device->lpVtbl, sizeof(void *)));
}
#endif

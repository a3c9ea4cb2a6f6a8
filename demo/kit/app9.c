#include "kit/app.h"

struct app9 app9_open(HWND window, bool smooth, DWORD behavior_flags)
{
    struct app9 app = { .window = window };
    IDirect3D9 *direct3d = IMPORT("d3d9.dll", Direct3DCreate9)(D3D_SDK_VERSION);
    check_result(direct3d ? S_OK : E_FAIL, "Direct3DCreate9");
    D3DPRESENT_PARAMETERS present = {
        .BackBufferFormat = D3DFMT_X8R8G8B8,
        .MultiSampleType = smooth ? D3DMULTISAMPLE_4_SAMPLES : D3DMULTISAMPLE_NONE,
        .SwapEffect = D3DSWAPEFFECT_DISCARD,
        .Windowed = TRUE,
        .EnableAutoDepthStencil = TRUE,
        .AutoDepthStencilFormat = D3DFMT_D24S8,
        .PresentationInterval = smooth ? D3DPRESENT_INTERVAL_ONE : D3DPRESENT_INTERVAL_IMMEDIATE,
    };
    /* The clock needs double precision, which a 32-bit program would lose without FPU_PRESERVE. */
    behavior_flags |= D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE;
    CHECK(IDirect3D9_CreateDevice(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, app.window, behavior_flags, &present,
                                  &app.device));
    IDirect3D9_Release(direct3d);
    return app;
}

void app9_save(const struct app9 *app, const char *path)
{
    IDirect3DSurface9 *back_buffer;
    IDirect3DSurface9 *resolved;
    D3DSURFACE_DESC desc;
    D3DLOCKED_RECT locked;
    CHECK(IDirect3DDevice9_GetBackBuffer(app->device, 0, 0, D3DBACKBUFFER_TYPE_MONO, &back_buffer));
    CHECK(IDirect3DSurface9_GetDesc(back_buffer, &desc));
    CHECK(IDirect3DDevice9_CreateRenderTarget(app->device, desc.Width, desc.Height, desc.Format, D3DMULTISAMPLE_NONE, 0,
                                              TRUE, &resolved, nullptr));
    CHECK(IDirect3DDevice9_StretchRect(app->device, back_buffer, nullptr, resolved, nullptr, D3DTEXF_NONE));
    CHECK(IDirect3DSurface9_LockRect(resolved, &locked, nullptr, D3DLOCK_READONLY));
    save_png(path, locked.pBits, desc.Width, desc.Height, locked.Pitch);
    CHECK(IDirect3DSurface9_UnlockRect(resolved));
    IDirect3DSurface9_Release(resolved);
    IDirect3DSurface9_Release(back_buffer);
}

IDirect3DTexture9 *app9_texture(const struct app9 *app, int edge, const uint32_t *texels)
{
    IDirect3DTexture9 *texture;
    D3DLOCKED_RECT locked;
    CHECK(IDirect3DDevice9_CreateTexture(app->device, edge, edge, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &texture,
                                         nullptr));
    CHECK(IDirect3DTexture9_LockRect(texture, 0, &locked, nullptr, 0));
    for (int y = 0; y < edge; y++)
        memcpy((char *)locked.pBits + y * locked.Pitch, texels + y * edge, edge * sizeof(*texels));
    CHECK(IDirect3DTexture9_UnlockRect(texture, 0));
    return texture;
}

IDirect3DVertexBuffer9 *app9_vertices(const struct app9 *app, const void *data, UINT size)
{
    IDirect3DVertexBuffer9 *buffer;
    void *locked;
    CHECK(IDirect3DDevice9_CreateVertexBuffer(app->device, size, D3DUSAGE_WRITEONLY, 0, D3DPOOL_MANAGED, &buffer,
                                              nullptr));
    CHECK(IDirect3DVertexBuffer9_Lock(buffer, 0, 0, &locked, 0));
    memcpy(locked, data, size);
    CHECK(IDirect3DVertexBuffer9_Unlock(buffer));
    return buffer;
}

IDirect3DIndexBuffer9 *app9_indices(const struct app9 *app, const uint16_t *data, UINT count)
{
    IDirect3DIndexBuffer9 *buffer;
    void *locked;
    UINT size = count * sizeof(*data);
    CHECK(IDirect3DDevice9_CreateIndexBuffer(app->device, size, D3DUSAGE_WRITEONLY, D3DFMT_INDEX16, D3DPOOL_MANAGED,
                                             &buffer, nullptr));
    CHECK(IDirect3DIndexBuffer9_Lock(buffer, 0, 0, &locked, 0));
    memcpy(locked, data, size);
    CHECK(IDirect3DIndexBuffer9_Unlock(buffer));
    return buffer;
}

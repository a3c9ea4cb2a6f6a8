#include <windows.h>

#include <initguid.h>

#include "harness/d3d8_fixture.h"

void *d3d8_export(const char *name)
{
    void *function = (void *)GetProcAddress(LoadLibraryA("d3d8.dll"), name);
    REQUIRE(function);
    return function;
}

IDirect3D8 *create_direct3d(void)
{
    IDirect3D8 *direct3d = ((typeof(Direct3DCreate8) *)d3d8_export("Direct3DCreate8"))(D3D_SDK_VERSION);
    REQUIRE(direct3d);
    return direct3d;
}

void d3d8_fixture_open(struct d3d8_fixture *t)
{
    t->window = create_window(TARGET_SIZE, TARGET_SIZE);
    t->direct3d = create_direct3d();
    t->present = fixture_presentation(t->window);
    REQUIRE_OK(
        IDirect3D8_CreateDevice(t->direct3d, 0, D3DDEVTYPE_HAL, t->window, FIXTURE_BEHAVIOR, &t->present, &t->device));
    DEVICE(t, SetRenderState, D3DRS_LIGHTING, FALSE);
    DEVICE(t, SetRenderState, D3DRS_CULLMODE, D3DCULL_NONE);
    DEVICE(t, SetRenderState, D3DRS_ZENABLE, D3DZB_FALSE);
    DEVICE(t, Clear, 0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, BLACK, 1, 0);
}

void d3d8_fixture_close(struct d3d8_fixture *t)
{
    release_kept_objects();
    EXPECT_EQ(IDirect3DDevice8_Release(t->device), 0);
    IDirect3D8_Release(t->direct3d);
    DestroyWindow(t->window);
}

const struct picture *read_surface(struct d3d8_fixture *t, IDirect3DSurface8 *surface)
{
    IDirect3DSurface8 *copy;
    D3DLOCKED_RECT locked;
    DEVICE(t, CreateImageSurface, TARGET_SIZE, TARGET_SIZE, D3DFMT_A8R8G8B8, &copy);
    DEVICE(t, CopyRects, surface, &WHOLE, 1, copy, nullptr);
    REQUIRE_OK(IDirect3DSurface8_LockRect(copy, &locked, nullptr, D3DLOCK_READONLY));
    picture_copy(&t->picture, locked.pBits, locked.Pitch);
    IDirect3DSurface8_UnlockRect(copy);
    IDirect3DSurface8_Release(copy);
    return &t->picture;
}

const struct picture *read_picture(struct d3d8_fixture *t)
{
    IDirect3DSurface8 *target;
    DEVICE(t, GetRenderTarget, &target);
    read_surface(t, target);
    IDirect3DSurface8_Release(target);
    return &t->picture;
}

void clear(struct d3d8_fixture *t, D3DCOLOR color)
{
    DEVICE(t, Clear, 0, nullptr, D3DCLEAR_TARGET, color, 0, 0);
}

IDirect3DSurface8 *back_buffer(struct d3d8_fixture *t)
{
    IDirect3DSurface8 *surface;
    DEVICE(t, GetBackBuffer, 0, D3DBACKBUFFER_TYPE_MONO, &surface);
    return KEEP(surface);
}

IDirect3DTexture8 *create_texture_row(struct d3d8_fixture *t, UINT width, D3DFORMAT format, const void *data,
                                      size_t size)
{
    IDirect3DTexture8 *texture;
    D3DLOCKED_RECT locked;
    DEVICE(t, CreateTexture, width, 1, 1, 0, format, D3DPOOL_MANAGED, &texture);
    REQUIRE_OK(IDirect3DTexture8_LockRect(texture, 0, &locked, nullptr, 0));
    memcpy(locked.pBits, data, size);
    REQUIRE_OK(IDirect3DTexture8_UnlockRect(texture, 0));
    return KEEP(texture);
}

IDirect3DVertexBuffer8 *create_vertices(struct d3d8_fixture *t, const void *data, UINT size)
{
    IDirect3DVertexBuffer8 *buffer;
    BYTE *memory;
    DEVICE(t, CreateVertexBuffer, size, 0, 0, D3DPOOL_MANAGED, &buffer);
    REQUIRE_OK(IDirect3DVertexBuffer8_Lock(buffer, 0, 0, &memory, 0));
    memcpy(memory, data, size);
    REQUIRE_OK(IDirect3DVertexBuffer8_Unlock(buffer));
    return KEEP(buffer);
}

IDirect3DIndexBuffer8 *create_indices(struct d3d8_fixture *t, const WORD *data, UINT size)
{
    IDirect3DIndexBuffer8 *buffer;
    BYTE *memory;
    DEVICE(t, CreateIndexBuffer, size, 0, D3DFMT_INDEX16, D3DPOOL_MANAGED, &buffer);
    REQUIRE_OK(IDirect3DIndexBuffer8_Lock(buffer, 0, 0, &memory, 0));
    memcpy(memory, data, size);
    REQUIRE_OK(IDirect3DIndexBuffer8_Unlock(buffer));
    return KEEP(buffer);
}

void draw_quad(struct d3d8_fixture *t, RECT area, D3DCOLOR color)
{
    struct quad quad = make_quad(area, color);
    DEVICE(t, SetVertexShader, QUAD_FVF);
    draw_strip(t, quad.strip, sizeof(*quad.strip));
}

void draw_strip(struct d3d8_fixture *t, const void *vertices, UINT stride)
{
    DEVICE(t, BeginScene);
    DEVICE(t, DrawPrimitiveUP, D3DPT_TRIANGLESTRIP, 2, vertices, stride);
    DEVICE(t, EndScene);
}

#include "objects.h"

struct band band(float left, float right, float z, D3DCOLOR color)
{
    return (struct band){
        { { left, -1, z, color }, { left, 1, z, color }, { right, -1, z, color }, { right, 1, z, color } }
    };
}

void draw_band(struct d3d9_fixture *t, float left, float right, float z, D3DCOLOR color)
{
    struct band strip = band(left, right, z, color);
    draw_strip(t, COLORED, &strip, sizeof(struct colored_vertex));
}

IDirect3DTexture9 *new_texture(struct d3d9_fixture *t, UINT size, UINT levels, DWORD usage, D3DFORMAT format,
                               D3DPOOL pool)
{
    IDirect3DTexture9 *texture;
    DEVICE(t, CreateTexture, size, size, levels, usage, format, pool, &texture, nullptr);
    return KEEP(texture);
}

IDirect3DSurface9 *new_target(struct d3d9_fixture *t, UINT size, D3DFORMAT format, D3DMULTISAMPLE_TYPE samples)
{
    IDirect3DSurface9 *surface;
    DEVICE(t, CreateRenderTarget, size, size, format, samples, 0, !samples, &surface, nullptr);
    return KEEP(surface);
}

IDirect3DSurface9 *new_plain_surface(struct d3d9_fixture *t, UINT size, D3DFORMAT format, D3DPOOL pool)
{
    IDirect3DSurface9 *surface;
    DEVICE(t, CreateOffscreenPlainSurface, size, size, format, pool, &surface, nullptr);
    return KEEP(surface);
}

IDirect3DVertexBuffer9 *new_vertex_buffer(struct d3d9_fixture *t, UINT size, DWORD usage, D3DPOOL pool)
{
    IDirect3DVertexBuffer9 *buffer;
    DEVICE(t, CreateVertexBuffer, size, usage, 0, pool, &buffer, nullptr);
    return KEEP(buffer);
}

IDirect3DSurface9 *level_of(IDirect3DTexture9 *texture, UINT level)
{
    IDirect3DSurface9 *surface;
    REQUIRE_OK(IDirect3DTexture9_GetSurfaceLevel(texture, level, &surface));
    return KEEP(surface);
}

IDirect3DSurface9 *back_buffer(struct d3d9_fixture *t, UINT index)
{
    IDirect3DSurface9 *surface;
    DEVICE(t, GetBackBuffer, 0, index, D3DBACKBUFFER_TYPE_MONO, &surface);
    return KEEP(surface);
}

static D3DCOLOR *texel_at(const D3DLOCKED_RECT *locked, ptrdiff_t x, ptrdiff_t y)
{
    return (D3DCOLOR *)((char *)locked->pBits + y * locked->Pitch) + x;
}

void fill_surface(IDirect3DSurface9 *surface, const RECT *area, D3DCOLOR color, DWORD lock_flags)
{
    D3DSURFACE_DESC desc;
    D3DLOCKED_RECT locked;
    REQUIRE_OK(IDirect3DSurface9_GetDesc(surface, &desc));
    REQUIRE_OK(IDirect3DSurface9_LockRect(surface, &locked, area, lock_flags));
    RECT size = area ? *area : AREA(0, 0, (LONG)desc.Width, (LONG)desc.Height);
    for (int y = 0; y < size.bottom - size.top; y++) {
        for (int x = 0; x < size.right - size.left; x++)
            *texel_at(&locked, x, y) = color;
    }
    REQUIRE_OK(IDirect3DSurface9_UnlockRect(surface));
}

D3DCOLOR read_texel(IDirect3DSurface9 *surface, int x, int y)
{
    D3DLOCKED_RECT locked;
    REQUIRE_OK(IDirect3DSurface9_LockRect(surface, &locked, nullptr, D3DLOCK_READONLY));
    D3DCOLOR color = *texel_at(&locked, x, y);
    REQUIRE_OK(IDirect3DSurface9_UnlockRect(surface));
    return color;
}

void write_buffer(IDirect3DVertexBuffer9 *buffer, UINT offset, const void *data, UINT size, DWORD lock_flags)
{
    void *memory;
    REQUIRE_OK(IDirect3DVertexBuffer9_Lock(buffer, offset, size, &memory, lock_flags));
    memcpy(memory, data, size);
    REQUIRE_OK(IDirect3DVertexBuffer9_Unlock(buffer));
}

void recreate_device(struct d3d9_fixture *t, DWORD flags)
{
    release_kept_objects();
    EXPECT_EQ(IDirect3DDevice9_Release(t->device), 0);
    t->device = create_device(t, flags);
    render_state(t, D3DRS_LIGHTING, FALSE);
    render_state(t, D3DRS_ZENABLE, D3DZB_FALSE);
}

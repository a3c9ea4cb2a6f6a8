#include "shader_values.h"

static void draw_everywhere(struct d3d9_fixture *t, const float coordinates[VALUE_STAGES][4])
{
    struct {
        float x, y, z;
        float coordinates[VALUE_STAGES][4];
    } vertices[4] = {};
    for (size_t i = 0; i < COUNT_OF(vertices); i++) {
        vertices[i].x = i & 1 ? 1 : -1;
        vertices[i].y = i & 2 ? -1 : 1;
        vertices[i].z = 0.5f;
        if (coordinates)
            memcpy(vertices[i].coordinates, coordinates, sizeof(vertices[i].coordinates));
    }
    DWORD fvf = D3DFVF_XYZ | VALUE_STAGES << D3DFVF_TEXCOUNT_SHIFT;
    for (int stage = 0; stage < VALUE_STAGES; stage++)
        fvf |= D3DFVF_TEXCOORDSIZE4(stage);
    draw_strip(t, fvf, vertices, sizeof(*vertices));
}

void expect_shader_value(struct d3d9_fixture *t, const float coordinates[VALUE_STAGES][4], const float expected[4])
{
    enum { SIZE = 4 };
    const D3DFORMAT format = D3DFMT_A32B32G32R32F;
    IDirect3DSurface9 *target;
    IDirect3DSurface9 *copy;
    REQUIRE_OK(IDirect3DDevice9_CreateRenderTarget(t->device, SIZE, SIZE, format, 0, 0, FALSE, &target, nullptr));
    REQUIRE_OK(
        IDirect3DDevice9_CreateOffscreenPlainSurface(t->device, SIZE, SIZE, format, D3DPOOL_SYSTEMMEM, &copy, nullptr));
    REQUIRE_OK(IDirect3DDevice9_SetRenderTarget(t->device, 0, target));
    clear(t, 0);
    draw_everywhere(t, coordinates);

    D3DLOCKED_RECT locked;
    REQUIRE_OK(IDirect3DDevice9_GetRenderTargetData(t->device, target, copy));
    REQUIRE_OK(IDirect3DSurface9_LockRect(copy, &locked, &PIXEL(SIZE / 2, SIZE / 2), D3DLOCK_READONLY));
    const float *got = locked.pBits;
    bool is_right = true;
    for (size_t i = 0; i < 4; i++)
        is_right &= fabsf(got[i] - expected[i]) <= 0.005f;
    EXPECT_THAT(is_right, "got %g %g %g %g, not %g %g %g %g", got[0], got[1], got[2], got[3], expected[0], expected[1],
                expected[2], expected[3]);
    REQUIRE_OK(IDirect3DSurface9_UnlockRect(copy));
    IDirect3DSurface9_Release(copy);
    IDirect3DSurface9_Release(target);
}
